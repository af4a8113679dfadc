"""What is handed out and published follows the one place where it is stated."""

import sys
import zipfile
from importlib.metadata import version

import pytest

from slmcourse._commands import book


def handed_out(room):
    with zipfile.ZipFile(room.course.handout(room.id)) as archive:
        return {n.partition("/")[2]: archive.read(n).decode() for n in archive.namelist()}


def test_points_in_the_text_come_from_the_tasks(classroom):
    classroom.edit_tasks("points=4", "points=10")
    classroom.edit_master('"points": 2', '"points": 1')
    for _ in range(4):
        classroom.edit_master("- [0.5]", "- [0.25]")
    assert classroom.slm("release", classroom.id).code == 0
    text = handed_out(classroom)[f"{classroom.id}.ipynb"]
    assert "the gradient (10 points)" in text and "question 1 (1 point)" in text
    assert "worth 24 points, and the written questions 5." in text and "points}}" not in text


def test_a_placeholder_that_stands_for_nothing_is_refused(small):
    small.edit_master("Say here", "Say {{points}} here")
    assert "no task or question of its own" in small.slm("release", small.id).err


@pytest.mark.parametrize(
    "marker", ["### BEGIN SOLUTION ", "###BEGIN SOLUTION", "### BEGIN SOLUTION (rubric)"]
)
def test_a_marker_that_nbgrader_accepts_is_read_everywhere(small, marker):
    small.edit_master("# ### BEGIN SOLUTION", f"# {marker}")
    small.hand_in("s")
    small.grade()
    assert "1 point for its purpose" in small.for_markers("s")
    assert "its purpose" not in handed_out(small)[f"{small.id}.ipynb"]


def test_the_courses_own_kit_is_handed_out_and_grades(small):
    with (small.course.kit / "datasets.py").open("a") as file:
        file.write("\nTWO = 2\n")
    small.edit_master("return a + a", "return datasets.TWO * a")
    small.edit_master("import check,", "import check, datasets,")
    small.hand_in("s", doubled="def doubled(a):\n    return datasets.TWO * a")
    small.grade()
    assert "TWO = 2" in handed_out(small)["slmkit/datasets.py"]
    assert small.points("s") == small.full


def test_hidden_folders_of_data_stay_behind(small):
    for name in ("data/a.txt", "data/.ipynb_checkpoints/b.txt", "data/__pycache__/c.pyc"):
        path = small.course.master(small.id).parent / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("1")
    small.slm("release", small.id)
    assert [name for name in handed_out(small) if name.startswith("data")] == ["data/a.txt"]


def test_a_handout_states_the_versions_that_grade(small):
    files = handed_out(small)
    assert f"numpy=={version('numpy')}\n" in files["requirements.txt"]
    assert (
        f"graded on Python {sys.version_info.major}.{sys.version_info.minor},"
        in files["README.txt"]
    )


def test_no_stale_handout_is_published(small, monkeypatch):
    for name in set(small.course.assignment_ids()[2:]) - {small.id}:
        small.course.released_notebook(name).unlink()
    published = []
    monkeypatch.setattr(book._book, "build", lambda root, handouts, **_: published.extend(handouts))
    assert "Releasing" not in small.slm("book").out
    (small.root / "course.toml").write_text('[book]\nurl = "https://example.org/"')
    small.slm("release", small.id)
    assert small.slm("book").out.count("Releasing") == 2
    for path in published:
        notebook = zipfile.ZipFile(path).read(f"{path.stem}/{path.stem}.ipynb")
        assert b"localhost" not in notebook and b"https://example.org/book/" in notebook
