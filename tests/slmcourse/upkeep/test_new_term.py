"""`slm new-term`: the archive, what is left of the class, and the dates."""

import os
import shutil
import subprocess
import tomllib
import zipfile
from datetime import date, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._workflows.new_term import archive
from slmcourse._workflows.new_term.settings import first_day, shifted, without_students

LONDON = ZoneInfo("Europe/London")
NEXT_SETTINGS = """\
# Our rules.
[late]
timezone = "Europe/London"  # as in Moodle
percent_per_day = 10

[late.due]
10-small = 2027-03-01 10:00:00  # before the lecture


# The shares come later.
[letters]
Pass = 50
Fail = 0
"""


def test_the_archive_gives_the_same_grades_and_the_course_forgets_the_class(
    taught, state, tmp_path
):
    papers = ("exams/june/A.pdf", "sheets/1.pdf", "marks/exam.csv", "marking/a.html", "uploads/a")
    for name in papers:
        taught.write(name, "u4711")
    taught.ok("report", taught.id)
    exported, page = taught.ok("export").out, taught.feedback("u4712")
    seed, cases = taught.course.seed, taught.assignment.task_fingerprints
    base = Path(".slm-base").read_bytes()

    assert "not final" not in taught.ok("new-term", "--yes").out
    (path,) = Path("archive").glob("*.zip")
    left = state(taught.root)
    del left[path.as_posix()]
    for word in (b"u4711", b"u4712", b"quaxly", b"zorbel", b"simone", b"broken leg", seed.encode()):
        assert not [n for n, own in left.items() if word in n.encode() + (own or b"").lower()]
    assert left["course.toml"].decode() == NEXT_SETTINGS and left[".slm-base"] == base
    assert "10-small: not released" in taught.ok("status").out
    fresh = Assignment(Course(taught.root), taught.id).task_fingerprints
    assert all(fresh[task] != cases[task] for task in cases)

    with zipfile.ZipFile(path) as packed:
        packed.extractall(tmp_path / "appeal")
    assert (tmp_path / "appeal/grades.csv").read_text("utf-8") == exported
    old = type(taught)(tmp_path / "appeal" / path.stem, taught.id)
    assert all((old.root / name).is_file() for name in papers)
    assert old.feedback("u4712") == page and old.ok("export").out == exported
    shutil.rmtree(old.root / "feedback"), shutil.rmtree(old.course.cache)
    assert "2 graded now" in old.grade("--force", "--jobs", "1").out
    assert old.feedback("u4712") == page and old.ok("export").out == exported


def test_it_shows_first_and_names_what_it_cannot_settle(taught, state):
    taught.write("my notes/june.txt", "Speak to QUAXLY, Simone.")
    taught.write("my notes/july.txt", "Order chalk.")
    taught.edit_tasks("(3, 6)", "(3, 7)")
    taught.ok("status")
    before = state(taught.root)
    shown = taught.ok("new-term", "--dry-run", "--start", "2026-10-06").out
    assert "+10-small = 2026-10-06 10:00:00" in shown and "another day of the week" in shown
    assert "my notes/june.txt" in shown and "july" not in shown and "2 in 10-small" in shown
    assert "2026-10-06, which has passed" in shown
    assert "has passed" not in taught.ok("new-term", "--dry-run", "--start", "2999-01-01").out
    assert "no terminal" in taught.slm("new-term").err
    assert state(taught.root) == before


def test_students_who_are_called_like_common_words_cost_no_comment(owner):
    comments = "# memory_mb = 1024\n# Moved in week 3, for each day.\n"
    owner.edit({"course.toml": f"{comments}# Ask 1025.\n", "_build/html/index.html": "old"})
    owner.edit({f"submitted/{student}/old/a": "" for student in ("3", "1024", "1025", "day")})
    result = owner.slm("new-term", "--yes")
    assert owner.read("course.toml") == comments and "name students" not in result.out
    assert not owner.has("_build/html")


@pytest.mark.parametrize("start, end", [("", "\r\n"), ("", "\r"), ("\ufeff", "\n")])
def test_settings_are_read_however_they_were_saved(owner, start, end):
    lines = ["[[week]]", "date = 2026-10-05", "[late.extensions]", "", "# The last line."]
    owner.edit({"course.toml": start + end.join(lines)})
    assert owner.slm("new-term", "--yes").code == 0
    assert owner.read("course.toml").splitlines() == ["[[week]]", "date = 2027-10-04", *lines[3:]]


def test_nothing_goes_unless_the_archive_holds_it(taught, state, monkeypatch):
    before, verify = state(taught.root), archive._differences

    def after_a_fault_of_the_disk(target, *rest):
        content = bytearray(target.read_bytes())
        content[content.index(b"gradebook.db") + 200] ^= 1
        target.write_bytes(content)
        return verify(target, *rest)

    monkeypatch.setattr(archive, "_differences", after_a_fault_of_the_disk)
    assert "does not hold" in taught.slm("new-term", "--yes").err
    assert state(taught.root) == before


@pytest.mark.skipif(not shutil.which("git"), reason="it needs git")
def test_archives_stay_out_of_git_and_never_replace_each_other(owner, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/private.txt").write_text("not the course's")
    owner.edit({os.fsdecode(b"marks/caf\xe9.csv"): "1"})
    Path("marks/link").symlink_to(tmp_path / "outside")
    assert owner.slm("new-term", "--yes").code == owner.slm("new-term", "--yes").code == 0
    assert (tmp_path / "outside/private.txt").exists()
    names = [n for path in Path("archive").glob("*.zip") for n in zipfile.ZipFile(path).namelist()]
    assert names.count("grades.csv") == 2 and sum("/marks/" in name for name in names) == 2
    subprocess.run(["git", "init", "-q"], check=True)
    listed = subprocess.run(["git", "status", "--short"], capture_output=True, text=True).stdout
    assert ".slm-base" in listed and "archive" not in listed


@pytest.mark.parametrize(
    "before, after",
    [
        ("2026-03-02", "2026-04-06"),
        ("2026-03-02T23:59:00", "2026-04-06T23:59:00"),
        ("'2026-03-02'", "'2026-04-06'"),
        ('" 2026-03-02 23:59"', '" 2026-04-06 23:59"'),
        ("2026-03-02T23:59:00Z", "2026-04-06 23:59:00+01:00"),
        ('"2026-10-05 09:00+01:00"', '"2026-11-09 09:00:00+00:00"'),
        ("2026-01-05T09:00:00Z", "2026-02-09T09:00:00Z"),
        ("[2026-03-02, {d = 2026-03-03}]", "[2026-04-06, {d = 2026-04-07}]"),
        ('"2026-03-02 was the day"', '"2026-03-02 was the day"'),
        ('"20260302T23:59"', '"2026-04-06 23:59:00"'),
        ("09:00:00", "09:00:00"),
    ],
)
def test_every_date_moves_and_keeps_its_local_time(before, after):
    text = "week = [\r\n  { date = @, lecture = [1] },  # 2026-03-02\r\n]\r\n[a.b]\r\nx = @  # kept\r\n[c]\r\n[a]\r\ny.z = @\r\n[[w]]\r\n[[w]]\r\nd = @\r\n"
    moved = shifted(text.replace("@", before), timedelta(weeks=5), LONDON)
    assert moved == text.replace("@", after)


def test_the_first_day_is_the_courses_own():
    text = "a = 2026-07-01T23:30:00Z\nb = '2026-07-09'"
    assert (first_day(text, LONDON), first_day(text, None)) == (date(2026, 7, 2), date(2026, 7, 1))


@pytest.mark.parametrize(
    "extensions",
    [
        "extensions.lab.ann = 2026-03-05 23:59:00\nextensions.two.ann = 2026-03-05 23:59:00",
        "extensions = { lab = { ann = 2026-03-05 23:59:00 } }  # ill",
        "[late.extensions.lab]\nann = 2026-03-05 23:59:00\n[book]\n[late.extensions.two]\nann = 1",
        "# lab = { ann = 2026-03-05 23:59:00 }",
    ],
)
def test_extensions_go_however_they_are_written(extensions):
    text = f'[late]\nx = "a#b"  # for ann\n{extensions}\n\n# Kept.\n[late.due]\nlab = 1\n'
    cleared = without_students(text, lambda comment: "ann" in comment)
    assert "ann" not in cleared and "ill" not in cleared and "# Kept." in cleared
    assert tomllib.loads(cleared)["late"] == {"x": "a#b", "due": {"lab": 1}}
