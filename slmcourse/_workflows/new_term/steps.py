"""Plan a new term, and begin it."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count
from pathlib import Path

from slmcourse._assignments.handout import LIBRARIES, PYTHON, pinned
from slmcourse._content import content_root, read_content, release_version
from slmcourse._course import Course
from slmcourse._course.journal import JOURNAL, changing
from slmcourse._errors import CourseError
from slmcourse._workflows.new_term.archive import ARCHIVES, files_to_archive, write_archive
from slmcourse._workflows.new_term.people import People, words_in
from slmcourse._workflows.new_term.settings import first_day, shifted, without_students
from slmcourse._workflows.release import new_seed
from slmcourse._workflows.update.base import read_base

_OF_ONE_TERM = (
    "submitted", "autograded", "feedback", "gradebook.db*", "roster.csv", "marking", "marks",
    "reports", "uploads", "exams", "sheets", "handouts", "_build/html", "_build/handouts", ".slm/*",
)  # fmt: skip
_STAYS = (".slm/lock", ".slm/seed", JOURNAL)
_NOT_SEARCHED = ("exercises/", "slmcourse/", "slmlib/", "tests/", "benchmarks/", ".slm-base")
_SEARCHED_BYTES = 2_000_000
_README = """\
The course and its class data, as they were on {today}.

grades.csv has every grade. For an appeal, go into the folder {folder}, which is a
course of its own, with its own seed. Each student's pages are in feedback/, and every command
works there: slm export, slm grade ID --force, slm mark ID, slm adjust.

It holds personal data and the answers. Keep it private, and delete it when your rules say so.

Archived with slm {version}, Python {python} and
{libraries}"""


@dataclass(frozen=True)
class NewTerm:
    archive: str
    size: int  # in bytes, before packing
    students: int
    cleared: list[str]
    shift: timedelta | None  # None if there is no date
    settings_before: str
    settings: str
    strays: list[str]  # the owner's own files that seem to name students


def plan_new_term(course: Course, start: date | None) -> NewTerm:
    """Hold the class data."""
    root, people, zone = course.root, People(course), course.settings.late.timezone
    shipped, files = read_content(content_root()), files_to_archive(root)
    before = _settings_text(course)
    common = words_in(shipped.get("course.toml", b"").decode("utf-8", "replace"))
    text = without_students(before, lambda comment: people.may_be_meant_in(comment, common))
    first = first_day(text, zone)
    if start and not first:
        raise CourseError("course.toml has no date that --start could move.")
    shift = (start - first if start else timedelta(weeks=52)) if first else None
    cleared = _cleared(course)
    names = (f"{ARCHIVES}/term-{date.today()}{f'-{n}' * (n > 1)}.zip" for n in count(1))
    return NewTerm(
        archive=next(name for name in names if not (root / name).exists()),
        size=sum(path.lstat().st_size for path in files.values()),
        students=people.count,
        cleared=cleared,
        shift=shift,
        settings_before=before,
        settings=shifted(text, shift, zone) if shift else text,
        strays=[
            name
            for name, content in _own_files(course, files, cleared, shipped)
            if people.are_named_in(f"{name} {content.decode('utf-8', 'replace')}")
        ],
    )


def _settings_text(course: Course) -> str:
    path = course.settings_file
    text = path.read_bytes().decode("utf-8-sig") if path.is_file() else ""
    return re.sub("\r(?!\n)", "\n", text)


def _cleared(course: Course) -> list[str]:
    root = course.root
    paths = [path for pattern in _OF_ONE_TERM for path in sorted(root.glob(pattern))]
    # From these, the next release would learn of a hand-out that no new student can hold.
    paths += [course.source_notebook(folder.name) for folder in (root / "solutions").glob("*/")]
    names = [path.relative_to(root).as_posix() for path in paths if os.path.lexists(path)]
    return [name for name in names if name not in _STAYS]


def _own_files(
    course: Course, files: Mapping[str, Path], cleared: list[str], shipped: Mapping[str, bytes]
) -> Iterator[tuple[str, bytes]]:
    """The start of each file that stays, and that the owner has made or edited."""
    skipped = (*_NOT_SEARCHED, *(f"{name}/" for name in (*cleared, "course.toml", ".slm")))
    base = read_base(course.root)
    for name, path in files.items():
        if path.is_file() and not path.is_symlink() and not f"{name}/".startswith(skipped):
            with path.open("rb") as file:
                start = file.read(_SEARCHED_BYTES)
            if start != shipped.get(name) and not base.is_unedited(name, start):
                yield name, start


def begin_new_term(course: Course, term: NewTerm, grades: str) -> None:
    """Hold the lock. `grades` is a table for whoever opens the archive without slm."""
    folder = Path(term.archive).stem
    readme = _README.format(
        today=date.today(),
        folder=folder,
        version=release_version(),
        python=PYTHON,
        libraries=pinned(LIBRARIES),
    )
    with changing(course.root) as change:
        change.write(f"{ARCHIVES}/.gitignore", b"*\n")  # whatever the course's own rules are
        notes = {"README.txt": readme, "grades.csv": grades}
        write_archive(change.draft(term.archive), folder, course.root, notes)
        if _settings_text(course) != term.settings_before:
            raise CourseError(
                "course.toml has just been edited. Nothing was changed. Run the command again."
            )
        for name in _cleared(course):
            change.remove(name)
        if term.settings != term.settings_before:
            change.write("course.toml", term.settings.encode())
        change.write(".slm/seed", new_seed().encode())
