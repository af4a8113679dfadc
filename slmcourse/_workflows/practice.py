"""`slm try`: grade one notebook for a learner alone, and store nothing."""

import re
import warnings
from dataclasses import dataclass
from pathlib import Path

from slmcourse._assignments import fingerprints
from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import squeezed
from slmcourse._assignments.notebook import source_notebook
from slmcourse._assignments.worlds import PUBLIC
from slmcourse._course.practice import Practice
from slmcourse._course.settings import Book
from slmcourse._errors import CourseError, printable
from slmcourse._examining.examine import examine
from slmcourse._files import digest
from slmcourse._grades.facts import Scheme
from slmcourse._grades.grade import Grade, grade_of_record
from slmcourse._nbgrader.notebooks import generate
from slmcourse._sandbox.workers import Workers
from slmcourse._submissions.files import (
    HandedNotebook,
    Submission,
    Unreadable,
    parse_notebook,
    worlds_of,
)
from slmcourse._submissions.rebuild import Rebuilt
from slmcourse._submissions.recognise import recognise
from slmcourse._workflows.grade import report_confinement
from slmcourse._workflows.release import is_handout_stale

_GIVEN_ID = re.compile(r"[0-9a-f]{12}")  # as release makes them, and no editor does
_BOOK = re.compile(r"\]\((https?://[^\s()]*/)book/[\w-]+\.html")
_IMPORTED = re.compile(r"^[ \t]*(?:from|import)[ \t]+([\w, \t]+)", flags=re.M)


@dataclass(frozen=True)
class Tried:
    assignment: Assignment
    grade: Grade
    rebuilt: Rebuilt


def try_notebook(course: Practice, path: Path) -> Tried:
    limit_mb = course.settings.limits.notebook_mb
    try:
        content = _read(path, limit_mb)
        notebook = parse_notebook(content)
        name = recognise(course, notebook)
    except Unreadable as error:
        advice = " Unpack it, and name the .ipynb file inside." * (path.suffix.lower() == ".zip")
        stop = "" if str(error).endswith("?") else "."
        raise CourseError(printable([f"{path} {error}{stop}{advice}"])) from None
    assignment = Assignment(course, name)
    if assignment.open_tasks and (not course.has_secret or worlds_of(notebook) == {PUBLIC}):
        course.draw_from(PUBLIC)
    submission = Submission({f"{name}.ipynb": content} | _own_modules(path, notebook, limit_mb), {})
    with warnings.catch_warnings(action="ignore"), Workers(assignment) as workers:
        if is_handout_stale(course, name):  # as `slm grade` would release it, but in memory
            source = source_notebook(assignment)
            assignment.released = source | {"cells": generate(assignment, source)[-1]}
        if notebook.stamp != assignment.text_fingerprint:
            _learn_handout(assignment, notebook)
        current = fingerprints.accepted(assignment.task_fingerprints, course)
        report_confinement(workers, is_required=False)
        examined = examine(assignment, submission, workers)
    course.link_into(_book_within_reach(course, notebook))
    grade = grade_of_record(Scheme(name, assignment.parts, current), examined.record)
    return Tried(assignment, grade, examined.rebuilt)


def _read(path: Path, limit_mb: float) -> bytes:
    if path.is_dir():
        inside = ", ".join(sorted(found.name for found in path.glob("*.ipynb"))[:5])
        raise Unreadable(f"is a folder. Name a notebook{inside and f' in it: {inside}'}")
    if not path.is_file():
        raise Unreadable("is not an ordinary file" if path.exists() else "does not exist")
    if (size := path.stat().st_size / 2**20) > limit_mb:
        raise Unreadable(
            f"is {size:.0f} MB, past the limit of {limit_mb:g} MB. If it is a lab, clear its "
            "outputs and save it again"
        )
    return path.read_bytes()


def _own_modules(path: Path, notebook: HandedNotebook, limit_mb: float) -> dict[str, bytes]:
    """The Python files beside the notebook that it imports, as if they were handed in with it."""
    found: dict[str, bytes] = {}
    sources = [cell.source for cell in notebook.cells if cell.kind == "code"]
    while sources:
        for name in re.findall(r"\b\w{1,100}\b", " ".join(_IMPORTED.findall(sources.pop()))):
            module = path.with_name(f"{name}.py")
            is_new = module.name not in found and module.is_file()
            if is_new and module.stat().st_size <= limit_mb * 2**20:
                found[module.name] = module.read_bytes()
                sources.append(found[module.name].decode("utf-8", "replace"))
    return found


def _learn_handout(assignment: Assignment, notebook: HandedNotebook) -> None:
    """A course remembers its earlier hand-outs. Here the notebook itself must tell of its own."""
    given = [c for c in notebook.cells if c.kind != "code" and _GIVEN_ID.fullmatch(c.id)]
    assignment.earlier_text |= {digest([squeezed(cell.source)]) for cell in given}
    names = [cell.grade_id for cell in notebook.cells if cell.grade_id]
    if notebook.stamp and names:
        # One of a task's two cells shows that the hand-out had the task.
        names += [other for n in names for other in (f"test_{n}", n.removeprefix("test_"))]
        assignment.versions.cells.setdefault(notebook.stamp, names)


def _book_within_reach(course: Practice, notebook: HandedNotebook) -> str:
    """The course's own site, or the one that the notebook links to, or one that is built here."""
    given = [cell.source for cell in notebook.cells if cell.kind != "code" and not cell.grade_id]
    urls = [course.settings.book.url, *_BOOK.findall("\n".join(given))]
    if (site := course.root / "_build" / "html").is_dir():
        urls.append(site.as_uri())
    return next((url for url in urls if url != Book().url), Book().url)
