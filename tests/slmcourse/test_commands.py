"""`slm init`, `slm demo`, and the declared dependencies."""

import ast
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

REPOSITORY = Path(__file__).parents[2]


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
