"""What release, the site, the checks and the audit do with a project."""

import io
import shutil
import sys
import zipfile

import pytest

from slmcourse._commands import book
from slmcourse._kit import unpack_problems, worlds_in
from slmkit import _checks
from slmkit._scoring import Scores


def worlds(room, content):
    """As the notebook and the practice file of a hand-out name them."""
    archive, stem = zipfile.ZipFile(io.BytesIO(content)), f"{room.id}/{room.id}"
    named, _ = unpack_problems(archive.read(f"{stem}.practice"))
    return {named, *worlds_in(archive.read(f"{stem}.ipynb").decode())}


def test_the_seed_changes_the_handout_and_nothing_that_enters_git(project):
    def released():
        folder = project.course.released_notebook(project.id).parent
        files = {path.name: path.read_bytes() for path in folder.iterdir()}
        return files, worlds(project, project.course.handout(project.id).read_bytes())

    files, first = released()
    assert "nothing handed in" in project.ok("status").out
    project.course.seed_file.write_text("next year's")
    assert "from another seed. Next: slm release" in project.ok("status").out
    assert "other data than the last hand-out" in project.ok("release", project.id).err
    again, second = released()
    assert files == again and len(files) == 2
    assert len(first) == len(second) == 1 and len(first | second | {"public"}) == 3
    text = "".join(cell["source"] for cell in project.assignment.released["cells"])
    assert "| accuracy, at least | 0.7 | 0.99 |" in text and "| points | 1 | 4 |" in text


def test_a_site_has_the_courses_world_and_a_bare_checkouts_the_public_one(project, monkeypatch):
    published = []
    monkeypatch.setattr(book._book, "build", lambda root, handouts, **_: published.extend(handouts))
    next(project.root.glob("exercises/*/20-*.practice")).unlink()  # as stock nbgrader does
    assert "public" not in project.ok("book").out
    assert worlds(project, published.pop().read_bytes()) == {project.assignment.world}
    shutil.rmtree(project.course.private)
    project.course.gradebook.unlink()
    project.write("course.toml", '[book]\nurl = "https://example.org/"')  # so it is released again
    assert f"offers {project.id} with public data" in project.ok("book").out
    assert worlds(project, published.pop().read_bytes()) == {"public"}


def test_check_scores_the_practice_file_and_names_what_is_wrong(
    project, tmp_path, monkeypatch, capsys
):
    zipfile.ZipFile(project.course.handout(project.id)).extractall(tmp_path)
    monkeypatch.chdir(tmp_path / project.id)
    monkeypatch.setattr("sys.path", [*sys.path])
    namespace, file = {}, tmp_path / project.id / f"{project.id}.practice"
    for cell in project.notebook(gram="def gram(X):\n    return X @ X.T")["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], namespace)
    out = capsys.readouterr().out
    assert "△ gram: accuracy 0." in out and "worth 25% of the points" in out
    assert f"✓ guess: closeness 1.00 [practice data: {project.assignment.world}]" in out
    exec("def guess(ask): return ask() + ask() + ask()\ncheck('guess')", namespace)
    assert "allows 2 calls" in capsys.readouterr().out
    file.write_bytes(file.read_bytes()[:100])
    exec("check('gram')", namespace)
    assert "is damaged" in capsys.readouterr().out
    _checks.load_checks(_checks.pack({}))


def test_a_mean_on_the_edge_of_a_threshold_does_not_hang_on_its_last_digits():
    assert {Scores([0.895 + error], []).result for error in (-1e-12, 0, 1e-12)} == {0.9}
    assert Scores([0.8949], []).result == 0.89


def test_the_audit_shows_each_approach_and_refuses_a_false_claim(project):
    assert (
        "typed_in, tuned to another world"
        in project.ok("audit", project.id, "--seeds", 3, "--jobs", 1).out
    )
    project.edit_tasks("{0.7: 0.25, 0.99: 1}", "{0.6: 1}")
    project.edit_tasks("int(rng.integers(40))", "7")
    result = project.slm("audit", project.id, "--seeds", 2, "--jobs", 1)
    assert result.code == 1 and "linear earns 100%, but should earn 0% to 25%" in result.out
    assert "tuned to another world earns 100%" in result.out


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("{0.7: 0.25, 0.99: 1}", "{0.99: 0.25, 0.7: 1}", "must both rise"),
        ("{0.99: 1}", "{0.995: 1}", "two decimals"),
        ("result[0] - secret", "result[0] - tables", "its score uses tables"),
        ("rng.uniform(1, 2, size=3)", "[1.5]", "a hidden problem is a practice problem too"),
        ('Formula("lambda: secret", secret=secret)', "lambda: secret", "must be a Formula"),
        ("return 1 - abs", "return 1 / 0 - abs", "ZeroDivisionError"),
    ],
)
def test_a_faulty_open_task_is_refused_with_its_cause(project, old, new, words):
    before = project.course.handout(project.id).read_bytes()
    project.edit_tasks(old, new)
    assert words in project.refused("release", project.id)
    assert project.course.handout(project.id).read_bytes() == before


def test_an_old_kit_is_named(project):
    (project.course.kit / "_scoring.py").unlink()
    assert "too old" in project.refused("release", project.id)


def test_a_config_by_which_nbgrader_would_copy_the_worked_solution_is_named(project):
    project.write(f"solutions/{project.id}/worked.md", "The answer.")
    assert "worked.md" not in project.ok("release", project.id).err
    project.write("nbgrader_config.py", 'c.CourseDirectory.ignore = ["tasks.py"]')
    assert "would copy worked.md" in project.ok("release", project.id).err


def test_an_omitted_open_task_keeps_its_practice_problems_and_loses_its_thresholds(project):
    project.edit_master('check("guess")', 'check("guess")\n\n# %% [markdown]\n# Recall `gram`.')
    project.write("course.toml", f'[course]\nomit = ["{project.id}/gram"]')
    project.ok("release", project.id)
    archive, stem = (
        zipfile.ZipFile(project.course.handout(project.id)),
        f"{project.id}/{project.id}",
    )
    text = archive.read(f"{stem}.ipynb").decode()
    assert "given function" in text and text.count(", at least |") == 1 and "{{" not in text
    assert unpack_problems(archive.read(f"{stem}.practice"))[1].keys() == {"gram", "guess"}
