import shutil

import pytest

from slmcourse._commands import init
from slmcourse._workflows.update import steps

LINES = "".join(f"Line {number}.\n" for number in range(1, 10))
FIRST = {
    ".gitignore": "/submitted/\n/.slm/\n",
    "nbgrader_config.py": "",
    "course.toml": "[limits]\n# processes = 8\n# file_mb = 64\n\n[late]\n# grace_minutes = 0\n",
    "_toc.yml": "root: book/01-one\n",
    "book/01-one.md": LINES,
    "book/02-two.md": LINES,
    "book/picture.png": b"\x89PNG\0one",
    "docs/guide.md": LINES,
    "solutions/01-lab/01-lab.py": LINES,
    "solutions/01-lab/tasks.py": LINES,
    "exercises/01-lab/01-lab.ipynb": '{"cells": []}',
    "exercises/slmkit/__init__.py": "",
}


def write(root, files):
    """None deletes a file."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.unlink()
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)


def state_of(root):
    """Every file and folder, but for the lock."""
    found = {
        p.relative_to(root).as_posix(): p.is_file() and p.read_bytes() for p in root.rglob("*")
    }
    return {name: own for name, own in found.items() if name not in (".slm", ".slm/lock")}


class Owner:
    """A course, and the release that is installed, which the test may change."""

    def __init__(self, slm, root, release, monkeypatch):
        self.slm, self.root, self.release, self.version = slm, root, release, "1.9.0"
        for module in (init, steps):
            monkeypatch.setattr(module, "content_root", lambda: release)
            monkeypatch.setattr(module, "release_version", lambda: self.version)

    def publish(self, files, version="1.10.0"):
        write(self.release, files)
        self.version = version

    def edit(self, files):
        write(self.root, files)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def has(self, name):
        return (self.root / name).exists()

    def state(self):
        return state_of(self.root)

    def update(self, *options):
        result = self.slm("update", "--yes", *options)
        assert result.code == 0, result.err
        return " ".join(result.out.split())

    def refused(self, *arguments):
        before, result = self.state(), self.slm(*arguments)
        assert result.code == 1 and self.state() == before, result
        return result.err


@pytest.fixture
def owner(slm, tmp_path, monkeypatch):
    """Of a course of a few lines."""
    own = Owner(slm, tmp_path / "course", tmp_path / "release", monkeypatch)
    write(own.release, FIRST)
    assert slm("init", own.root).code == 0
    monkeypatch.chdir(own.root)
    return own


@pytest.fixture(scope="session")
def state():
    return state_of


@pytest.fixture(scope="session")
def taught_course(new_small):
    """Only the small lab, from a release of its own. Of 7 points, u4711 has 6.5, and u4712 2.6."""
    room = new_small()
    for folder in [*room.root.glob("solutions/*"), *room.root.glob("exercises/*")]:
        if folder.name not in (room.id, "slmkit"):
            shutil.rmtree(folder)
    room.write("course.toml", SETTINGS)
    room.write("roster.csv", "student_id,name\nu4711,Simone Quaxly\nu4712,Simeon Zorbel\n")
    times = "student_id,submitted_at\nu4711,2026-03-04 11:00\nu4712,2026-03-03 11:00\n"
    notebooks = {
        "u4711.ipynb": room.notebook("Good."),
        "u4712.ipynb": room.notebook("Fair.", doubled="def doubled(a): return a"),
    }
    room.collect(notebooks, "--times", room.write("times.csv", times))
    room.grade("--jobs", "1")
    room.give_mark("Good.", 1.5), room.give_mark("Fair.", 1)
    room.ok("adjust", room.id, "--points", "1", "--student", "u4712", "--reason", "Zorbel's typo")
    shutil.rmtree(room.root / "download-0")
    (room.root / "times.csv").unlink()
    assert [room.standing(s) for s in ("u4711", "u4712")] == [("graded", "6.5"), ("graded", "2.6")]
    return room


SETTINGS = """\
# Our rules.
[late]
timezone = "Europe/London"  # as in Moodle
percent_per_day = 10

[late.due]
10-small = 2026-03-02 10:00:00  # before the lecture

# Simone is in hospital.
[late.extensions]
# A broken leg.
10-small = { u4711 = 2026-03-05 23:59:00 }

# The shares come later.
[letters]
Pass = 50
Fail = 0
"""


@pytest.fixture
def taught(taught_course, tmp_path, monkeypatch):
    root = shutil.copytree(taught_course.root, tmp_path / "taught")
    monkeypatch.chdir(root)
    return type(taught_course)(root, taught_course.id)
