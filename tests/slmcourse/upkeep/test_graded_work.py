"""What an update says of graded work is what then happens to it."""

import zipfile
from pathlib import Path

import pytest

from slmcourse._content import content_root, copy_content, read_content
from slmcourse._course import Course
from slmcourse._workflows.update import steps
from slmcourse._workflows.update.base import BASE, packed, read_base

MASTER, TASKS = "solutions/10-small/10-small.py", "solutions/10-small/tasks.py"


@pytest.fixture
def update(taught, tmp_path, monkeypatch):
    """To a release that differs from the course by one replacement."""

    def run(name, old, new):
        release = tmp_path / "release"
        copy_content(taught.root, release)
        (taught.root / BASE).write_bytes(packed("0.0.1", read_content(release)))
        text = (release / name).read_text("utf-8")
        assert old in text
        (release / name).write_text(text.replace(old, new), "utf-8")
        monkeypatch.setattr(steps, "content_root", lambda: release)
        return " ".join(taught.ok("update", "--yes").out.split())

    return run


def test_other_words_change_no_grade(taught, update):
    before = taught.export()
    assert "10-small: no grade changes." in update(MASTER, "## Task 2", "## The second task")
    assert taught.export() == before


def test_other_cases_are_named_and_the_undo_brings_the_grades_back(taught, update):
    before = taught.export()
    shown = update(TASKS, "(3, 6)", "(3, 7)")
    assert "2 of 2 submissions must be graded again; other cases or rules in doubled." in shown
    assert taught.standing("u4711") == ("needs_review", "")
    assert "10-small: no grade changes." in taught.ok("update", "--undo", "--yes").out
    assert taught.export() == before


def test_other_points_are_named(update):
    shown = update(TASKS, "points=3", "points=5")
    assert "set marks aside, for doubled; the maximum goes from 7 to 9." in shown


def test_a_change_of_the_kit_counts_where_the_cases_use_it(taught, update):
    taught.write("exercises/slmkit/sizes.py", "SIZES = (3, 6)\n")
    taught.edit_tasks("in (3, 6)", "in SIZES")
    taught.edit_tasks("\ndef pairs", "\nfrom slmkit.sizes import SIZES\ndef pairs")
    assert taught.standing("u4711") == ("graded", "6.5")
    shown = update("exercises/slmkit/sizes.py", "6", "7")
    assert "other cases or rules in doubled" in shown and "slmkit changes (sizes.py)" in shown
    assert taught.standing("u4711") == ("needs_review", "")


@pytest.fixture
def first_release(tmp_path, monkeypatch):
    """Part of a course that commit d78677c made, with a graded class."""
    zipfile.ZipFile(Path(__file__).parents[1] / "stored/version-1.zip").extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_course_without_a_base_is_recognised(first_release):
    base = read_base(first_release)
    assert base.is_unedited("_toc.yml", Path("_toc.yml").read_bytes().replace(b"\n", b"\r\n"))
    assert "book/14-practice.md" in base.given and "book/15-generalisation.md" not in base.given


def test_a_course_without_a_base_is_updated_and_comes_back(first_release, slm):
    lab, shipped = "02-logistic", read_content(content_root())
    if f"solutions/{lab}/tasks.py" not in shipped:
        pytest.skip(f"the course has no {lab}")
    for name in ("_config.yml", "LICENSE", ".gitignore"):
        Path(name).write_bytes(Path(name).read_bytes() + b"# Mine\n")
    before = read_content(first_release)
    result = slm("update", "--yes")
    assert f"{lab}: 8 of 8 submissions must be graded again" in result.out
    after = read_content(first_release)
    for name in ("_toc.yml", f"solutions/{lab}/tasks.py", "exercises/slmkit/_hints.py"):
        assert after[name] == shipped[name] != before.get(name)
    for name in ("_config.yml", "LICENSE", "course.toml", "solutions/10-own/tasks.py"):
        assert after[name] == before[name]
    assert Path("_config.yml.slm-new").read_bytes() == shipped["_config.yml"]
    assert not Path("LICENSE.slm-new").exists()
    assert {b"# Mine", b"/marks/"} <= set(after[".gitignore"].splitlines())
    assert not Course(first_release).master("01-losses").exists()
    assert slm("update", "--undo", "--yes").code == 0
    assert read_content(first_release) == before and not Path(BASE).exists()
    assert slm("export").out == Path("exported.csv").read_text("utf-8")
