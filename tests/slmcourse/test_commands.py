"""`slm init`, `slm demo`, and the wheel."""

import ast
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

REPOSITORY = Path(__file__).parents[2]
UV = os.environ.get("UV") or shutil.which("uv")


def test_every_package_that_is_imported_is_declared():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    folders = ("slmcourse", "slmlib", "exercises/slmkit", "solutions")
    paths = [path for folder in folders for path in (REPOSITORY / folder).rglob("*.py")]
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = {n.module for n in nodes if isinstance(n, ast.ImportFrom) and n.module}
    modules |= {alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names}
    owners = packages_distributions()
    outside = {m.partition(".")[0] for m in modules if not m.startswith("slm")} & owners.keys()
    assert len(outside) > 20
    assert not [m for m in outside if not declared & set(map(canonicalize_name, owners[m]))]


def test_init_refuses_a_folder_that_holds_something(tmp_path, slm):
    (tmp_path / "notes.txt").write_text("mine")
    assert "not empty" in slm("init", tmp_path).err
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_commands_name_what_is_missing(course, slm, tmp_path, monkeypatch):
    assert "02-logistic" in slm("grade", "2").err
    assert "Nobody has handed in" in slm("grade", "02-logistic").err
    (course.root / "course.toml").write_text("[limits]\ntask_secs = 3")
    assert "limits.task_secs: there is no such setting" in slm("release", "02-logistic").err
    monkeypatch.chdir(tmp_path)
    assert "not in a course folder" in slm("release").err


def test_the_demo_leaves_real_class_data_alone(classroom):
    classroom.hand_in("real")
    classroom.grade()

    def class_data():
        files = (p for p in classroom.root.rglob("*") if p.is_file() and "slm-demo" not in p.parts)
        return {path: path.read_bytes() for path in files}

    before = class_data()
    result = classroom.slm("demo", "--no-book")
    assert result.code == 0
    assert class_data() == before
    assert not (classroom.root / "slm-demo" / "submitted" / "real").exists()
    listed = [
        line.split(":", 1)[1].strip() for line in result.out.splitlines() if "feedback: " in line
    ]
    assert "Feedback for simulated-" in Path(listed[0]).read_text("utf-8")


def test_the_demo_does_not_replace_a_folder_of_the_users(course, slm):
    (course.root / "slm-demo").mkdir()
    assert "was not made by `slm demo`" in slm("demo", "--no-book").err


@pytest.mark.skipif(UV is None, reason="uv builds the wheel")
def test_the_wheel_works_without_the_checkout(tmp_path):
    subprocess.run([UV, "build", "-q", "--wheel", "-o", tmp_path, REPOSITORY], check=True)
    wheel = zipfile.ZipFile(next(tmp_path.glob("*.whl")))
    private = ("gradebook", "/.slm/", "__pycache__", "/submitted/", "/_build/")
    assert not [n for n in wheel.namelist() if "_packaged" in n and any(p in n for p in private)]
    assert not [n for n in wheel.namelist() if "/solutions/" in n and n.endswith(".ipynb")]
    installed = tmp_path / "site-packages"
    wheel.extractall(installed)
    (installed / "slmcourse" / "_packaged" / "course.toml").write_text("")  # not the owner's
    # Without `site`, the editable install is out of sight, and only its dependencies remain.
    path = os.pathsep.join([str(installed), sysconfig.get_path("purelib")])
    script = f"import sys; sys.prefix = {sys.prefix!r}; from slmcourse._cli import main; sys.exit(main())"

    def slm(folder, *arguments):
        command = [sys.executable, "-S", "-c", script, *arguments]
        environment = os.environ | {"PYTHONPATH": path}
        result = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    assert slm(tmp_path, "--version") == f"slm {project['version']}\n"
    slm(tmp_path, "init", "mine")
    (tmp_path / "mine" / ".slm-base").unlink()  # so that it needs the digests of 0.1.0
    assert "Conflicts" not in slm(tmp_path / "mine", "update", "--yes")
    assert (tmp_path / "mine" / "book" / "03-logistic-regression.md").is_file()
    assert (tmp_path / "mine" / "exercises" / "slmkit" / "datasets.py").is_file()
    slm(tmp_path, "demo", "--no-book")
    grades = slm(tmp_path / "slm-demo", "export", "02-logistic")
    assert "simulated-all-correct,02-logistic,awaiting_marks,18,18" in grades
