"""`slm release`: from a master to the student's notebook, the hand-out and the gradebook."""

import json
import secrets
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from slmcourse._assignments import fingerprints
from slmcourse._assignments.assignment import Assignment, files_handed_out
from slmcourse._assignments.cells import Role, course_code, role_of, solutions_in, squeezed
from slmcourse._assignments.definition import task_error
from slmcourse._assignments.handout import handout, is_of_another_world
from slmcourse._assignments.notebook import source_notebook, written_questions
from slmcourse._assignments.questions import questions_in
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._files import digest, notebook_text, read_notebook, write_atomically
from slmcourse._judging.judge import judge
from slmcourse._judging.local import LocalAnswers, run_sources
from slmcourse._kit import practising_on
from slmcourse._nbgrader import database
from slmcourse._nbgrader.autograded import write_autograded
from slmcourse._nbgrader.gradebook import Page, graded_assignments
from slmcourse._nbgrader.notebooks import generate
from slmcourse._nbgrader.rubrics import read_rubrics, save_rubric
from slmcourse._records.rubrics import Rubric


def release(assignment: Assignment) -> None:
    """Check everything first, so that a refusal changes no file. Hold the class data."""
    course, name = assignment.course, assignment.id
    if assignment.open_tasks and not (course.kit / "_scoring.py").is_file():
        raise CourseError(
            f"{name} has an open task, which this course's exercises/slmkit is too old to check. "
            "`slm update` brings the new one."
        )
    draw_seed(course)
    source = source_notebook(assignment)
    _check_master_answers(assignment)
    registered, released = (source | {"cells": cells} for cells in generate(assignment, source))
    criteria = _checked_criteria(assignment)
    if not database.exists(course):
        database.create(course)
    with database.transaction(course) as db:
        page = Page(db, name)
        news = _news_of_parts(page.maxima, assignment) if page.has_work() else []
        is_news = page.maxima != assignment.parts or _questions_changed(assignment, source)
        page.register(registered, assignment.parts)
        rows, rubrics = page.rows(), read_rubrics(db, name)
        for question, master in criteria.items():
            marks = [m for row in rows.values() for m in row.history.every_mark(question)]
            ticked = {criterion for mark in marks for criterion in mark.criteria or ()}
            rubric = rubrics.get(question, Rubric()).following(master, ticked)
            save_rubric(db, name, question, rubric)
    for line in (*news, *_warnings(assignment)):
        print(line, file=sys.stderr)
    for student, row in rows.items() if is_news else ():
        write_autograded(assignment, student, row.history)
    _remember_text(assignment, released)
    _remember_versions(assignment, source)
    for file, content in (assignment.files | assignment.public_practice).items():
        write_atomically(course.released_notebook(name).parent / file, content)
    write_atomically(course.released_notebook(name), notebook_text(released))
    write_atomically(course.handout(name), handout(course, name))
    write_atomically(course.source_notebook(name), notebook_text(source))
    for cached in ("released", "handed_out", "earlier_text"):
        vars(assignment).pop(cached, None)


def _warnings(assignment: Assignment) -> Iterator[str]:
    course, name = assignment.course, assignment.id
    config = course.root / "nbgrader_config.py"
    if course.worked(name).is_file() and b"worked.md" not in config.read_bytes():
        yield (
            f'{name}: stock nbgrader would copy worked.md to students. Add "worked.md" to '
            f"`ignore` in {config.name}, as `slm update` does."
        )
    if is_of_another_world(course, name):
        yield (
            f"{name}: it now has other data than the last hand-out, since the seed or the "
            "function that draws the world has changed. Whoever has begun needs that change undone."
        )


def new_seed() -> str:
    return secrets.token_hex(16) + "\n"


def draw_seed(course: Course) -> None:
    """Opening the class data has shown that no grade rests on a seed that is missing."""
    if not course.seed:
        write_atomically(course.seed_file, new_seed())


def release_if_changed(assignment: Assignment) -> None:
    course, stamp = assignment.course, assignment.text_fingerprint
    paths = (course.source_notebook(assignment.id), course.released_notebook(assignment.id))
    is_current = all(_stamp_of(path) == stamp for path in paths)
    if not (course.seed and is_current and registered_points(assignment) == assignment.parts):
        release(assignment)
        print(f"Released {assignment.id} first: it was new or had changed.", file=sys.stderr)


def registered_points(assignment: Assignment) -> Mapping[str, float]:
    if not database.exists(assignment.course):
        return {}
    with database.reading(assignment.course) as db:
        return Page(db, assignment.id).maxima


def is_handout_stale(course: Course, name: str) -> bool:
    stamp = fingerprints.of_text(course, name, files_handed_out(course, name))
    return _stamp_of(course.released_notebook(name)) != stamp


def _stamp_of(notebook: Path) -> str | None:
    with suppress(FileNotFoundError, ValueError, KeyError):
        return json.loads(notebook.read_bytes())["metadata"]["slm"]["stamp"]
    return None


def _check_master_answers(assignment: Assignment) -> None:
    path, code = assignment.course.master(assignment.id), course_code(assignment.cells)

    def check(task: str) -> bool:
        with (
            practising_on(b"".join(assignment.practice.values())),
            run_sources(code, path) as namespace,
        ):
            verdict = judge(assignment.suite(task), LocalAnswers(namespace, []), {})
        if not verdict.is_full and verdict.points and verdict.result is not None:
            print(
                f"{assignment.id}: in this course's world the master's {task} scores only "
                f"{verdict.result:g}, so full marks may be out of reach. Lower the last threshold, "
                "or, before you hand it out, rename the function that draws the world.",
                file=sys.stderr,
            )
        elif not verdict.is_full:
            problem = f"the master's answer does not earn full marks ({verdict.summary()})"
            raise task_error(path, task, problem)
        return True

    for task, fingerprint in assignment.task_fingerprints.items():
        assignment.cached(f"{task}.checked", [fingerprint, *code], partial(check, task))


def _questions_changed(assignment: Assignment, source: dict[str, Any]) -> bool:
    """If so, the notes for the markers must be written again."""
    with suppress(FileNotFoundError, ValueError):
        old = read_notebook(assignment.course.source_notebook(assignment.id))
        return questions_in(old["cells"]) != questions_in(source["cells"])
    return True


def _checked_criteria(assignment: Assignment) -> dict[str, list[tuple[str, float]]]:
    """A faulty rubric is refused. Once work is graded it is only put aside, so grading goes on."""
    found, is_graded = {}, assignment.id in graded_assignments(assignment.course)
    for name, question in written_questions(assignment).items():
        found[name] = question.criteria
        if problem := next(question.problems(), None):
            error = task_error(assignment.course.master(assignment.id), name, problem)
            if not is_graded:
                raise error
            print(f"{error} Until that is mended, its marks must be typed.", file=sys.stderr)
            found[name] = []
    return found


def _news_of_parts(before: Mapping[str, float], assignment: Assignment) -> list[str]:
    lines = [
        f"{part} is new. A notebook from an earlier hand-out is not charged for it."
        for part in assignment.parts
        if part not in before
    ]
    lines += [
        f"{part} is gone. Its marks are kept, should it come back."
        for part in before
        if part not in assignment.parts
    ]
    if before.keys() - assignment.parts.keys() and assignment.parts.keys() - before.keys():
        lines.append("If that is a renaming, undo it: the old answers would count for nothing.")
    return [f"{assignment.id}: {line}" for line in lines]


def _remember_versions(assignment: Assignment, source: dict[str, Any]) -> None:
    """The notebook that is replaced too, since format version 1 kept no such list."""
    course, versions = assignment.course, assignment.versions
    with suppress(FileNotFoundError, ValueError):
        versions.learn(read_notebook(course.source_notebook(assignment.id)))
    versions.learn(source)
    write_atomically(course.earlier_handouts(assignment.id), versions.model_dump_json(indent=1))


def _remember_text(assignment: Assignment, released: dict[str, Any]) -> None:
    """So that the words of a hand-out that is replaced are never taken for a student's."""
    course, cells = assignment.course, list(released["cells"])
    for place in (course.released_notebook, course.source_notebook):
        with suppress(FileNotFoundError, ValueError):
            old = read_notebook(place(assignment.id))["cells"]
            cells += [cell for cell in old if not solutions_in(cell)]
    given = [c for c in cells if c["cell_type"] != "code" or role_of(c) is Role.EXPERIMENT]
    text = {digest([squeezed(cell["source"])]) for cell in given}
    lines = sorted(text | assignment.earlier_text)
    write_atomically(course.earlier_text(assignment.id), "\n".join(lines))
