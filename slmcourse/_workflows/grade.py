"""`slm grade`: grade a class in parallel, with one writer for the results."""

import sys
import warnings
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from slmcourse._assignments.assignment import Assignment
from slmcourse._course.folder import is_student_id
from slmcourse._errors import CourseError
from slmcourse._examining.examine import Examined, examine, for_review, this_grader
from slmcourse._files import write_atomically
from slmcourse._grades.grade import Grade
from slmcourse._nbgrader import database
from slmcourse._nbgrader.autograded import write_autograded
from slmcourse._nbgrader.gradebook import Page
from slmcourse._progress import tracked
from slmcourse._records.marks import Basis
from slmcourse._records.times import UnknownTime
from slmcourse._sandbox.workers import Workers
from slmcourse._workflows.grades import Grades, read_grades, submission_behind
from slmcourse._workflows.release import release_if_changed

Move = tuple[str, float | None, float | None]  # a task, and its points before and after


@dataclass
class Run:
    graded: int
    unchanged: int
    moved: dict[str, list[Move]] = field(default_factory=dict)


def grade_class(
    assignment: Assignment,
    *,
    jobs: int,
    students: Collection[str] = (),
    force: bool = False,
    require_sandbox: bool = False,
) -> Run:
    """Hold the class data."""
    # Warnings come from parsing students' code, and from their callbacks.
    with warnings.catch_warnings(action="ignore"), Workers(assignment) as workers:
        if not assignment.course.students_who_submitted(assignment.id):
            raise CourseError(
                f"Nobody has handed in {assignment.id}: no folder submitted/STUDENT/"
                f"{assignment.id} exists. `slm collect` makes them."
            )
        release_if_changed(assignment)  # while the workers' server loads
        chosen = _attempts_of(read_grades(assignment), students)
        due = [g for g in chosen if force or g.need == "grading" or not _is_by_us(assignment, g)]
        run = Run(len(due), len(chosen) - len(due))
        if due:
            report_confinement(workers, require_sandbox)
        results = _examine_all(assignment, due, workers, jobs, force=force)
        for grade, examined in tracked(f"Grading {assignment.id}", results, len(due)):
            _store(assignment, grade, examined)
            before = {
                t: p for t, p in grade.facts.points.items() if t not in examined.record.never_had
            }
            moves = [
                (t.id, before[t.id], t.points) for t in examined.record.tasks if t.id in before
            ]
            run.moved[grade.facts.label] = [move for move in moves if move[1] != move[2]]
    return run


def report_confinement(workers: Workers, is_required: bool) -> None:
    if missing := workers.unconfined():
        fact = f"This system cannot confine {', nor '.join(missing)}."
        if is_required:
            raise CourseError(f"{fact} Nothing was graded, because of --require-sandbox.")
        print(f"Not confined: {fact} Grading goes on; see docs/grading.md.", file=sys.stderr)


def _attempts_of(grades: Grades, students: Collection[str]) -> list[Grade]:
    """Each once: all in submitted/, and earlier ones that may count."""
    found: dict[tuple[str, int], Grade] = {}
    for student in students or grades.by_student:
        own = grades.by_student.get(student)
        if students and not (own and own.attempts):
            raise CourseError(f"There is no folder submitted/{student}/{grades.assignment.id}.")
        assert own
        present = [attempt for attempt in own.attempts if not attempt.facts.shelf]
        found |= {attempt.facts.place: attempt for attempt in (*present, *own.in_play)}
    ordered = (found[place] for place in sorted(found))
    return [own for own in ordered if own.facts.submission and is_student_id(own.facts.folder)]


def _is_by_us(assignment: Assignment, grade: Grade) -> bool:
    """Work by stock nbgrader or by other software is graded again, although its grade stands."""
    facts = grade.facts
    has_notebook = (
        facts.shelf or assignment.course.autograded(facts.folder, assignment.id).is_file()
    )
    return bool(facts.record and facts.record.grader == this_grader(assignment) and has_notebook)


def _examine_all(
    assignment: Assignment, due: Sequence[Grade], workers: Workers, jobs: int, *, force: bool
) -> Iterator[tuple[Grade, Examined]]:
    """Results as they finish. Few are pending at a time, so memory does not grow with the class."""
    waiting = iter(due)
    pending: dict[Future[Examined], Grade] = {}
    executor = ThreadPoolExecutor(jobs)
    try:
        while True:
            for grade in islice(waiting, 2 * jobs - len(pending)):
                is_afresh = force or not _is_by_us(assignment, grade)
                pending[executor.submit(_examine, assignment, grade, workers, is_afresh)] = grade
            if not pending:
                return
            for future in wait(pending, return_when=FIRST_COMPLETED).done:
                yield pending.pop(future), future.result()
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


def _examine(assignment: Assignment, grade: Grade, workers: Workers, is_afresh: bool) -> Examined:
    submission = submission_behind(assignment, grade)
    is_same = (
        not is_afresh and grade.need == "grading" and submission.hash == grade.facts.submission
    )
    try:
        return examine(
            assignment, submission, workers, grade.facts.record if is_same else None, grade.outdated
        )
    except Exception as error:  # whatever it was, the rest of the class is still graded
        print(f"The grader failed on {grade.facts.folder!r}: {error!r}", file=sys.stderr)
        cause = type(error).__name__
        if isinstance(error, OSError):
            cause += f" ({error.strerror}) in its temporary folder"
        return for_review(assignment, submission, f"The grader failed on it with {cause}.")


def _store(assignment: Assignment, grade: Grade, examined: Examined) -> None:
    """The record comes last. Until then it differs from the gradebook's, and the work is redone."""
    course, facts, handed_in = assignment.course, grade.facts, None
    with suppress(UnknownTime):
        handed_in = facts.receipt.handed_in_at(course.settings.late.timezone)
    record = examined.record.sealed()
    with database.transaction(course) as db:
        page = Page(db, assignment.id)
        if not facts.shelf:
            row = page.save(facts.folder, examined.record, handed_in)
            write_autograded(assignment, facts.folder, row.history, examined)
        elif facts.record:
            history = page.history(facts.folder)
            history.carry_aside(Basis.of(facts.record), Basis.of(examined.record))
            page.note(facts.folder, history)
    write_atomically(course.record(facts.folder, assignment.id, facts.shelf), record)
