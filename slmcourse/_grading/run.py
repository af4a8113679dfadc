"""`slm grade`: grade a class in parallel, with one writer for the results."""

import sys
import warnings
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice

from rich.console import Console
from rich.progress import track

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.release import is_released, release
from slmcourse._course import is_student_id
from slmcourse._errors import CourseError
from slmcourse._files import notebook_text, write_atomically
from slmcourse._grading import gradebook
from slmcourse._grading.examine import (
    Graded,
    for_review,
    grade_submission,
    grader_hash,
    start_workers,
)
from slmcourse._grading.feedback import write_feedback
from slmcourse._grading.record import read_record
from slmcourse._grading.standing import standings
from slmcourse._grading.submission import read_submission
from slmcourse._grading.summary import Summary
from slmcourse._grading.workers import Workers


def grade_class(
    assignment: Assignment,
    *,
    jobs: int,
    students: Collection[str] = (),
    force: bool = False,
    require_sandbox: bool = False,
) -> Summary:
    course = assignment.course
    with course.locked(), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # from parsing students' code, and from their callbacks
        chosen = _choose(assignment, students)
        if not is_released(assignment):
            release(assignment)
            print(f"Released {assignment.id} first: it was new or had changed.", file=sys.stderr)
        marks = gradebook.marks(course, assignment.id)
        due = [s for s in chosen if force or s not in marks or not _is_current(assignment, s)]
        summary = Summary(assignment, graded=len(due), unchanged=len(chosen) - len(due))
        if due:
            with start_workers(assignment) as workers:
                for task in assignment.tasks:  # while the workers' server loads
                    assignment.suite(task)
                report_confinement(workers, require_sandbox)
                console = Console(stderr=True)
                for student, graded in track(
                    _grade_all(assignment, due, workers, jobs),
                    description=f"Grading {assignment.id}",
                    total=len(due),
                    console=console,
                    disable=not console.is_terminal,
                ):
                    before = read_record(course.record(student, assignment.id))
                    summary.note_changes(student, before, graded.record, marks.get(student, {}))
                    _store(assignment, student, graded)
        for standing in standings(course, assignment.id):
            write_feedback(course, standing)
            summary.count(standing)
    return summary


def report_confinement(workers: Workers, is_required: bool) -> None:
    if missing := workers.unconfined():
        fact = f"This system cannot confine {', nor '.join(missing)}."
        if is_required:
            raise CourseError(f"{fact} Nothing was graded, because of --require-sandbox.")
        print(f"Not confined: {fact} Grading goes on; see docs/grading.md.", file=sys.stderr)


def _choose(assignment: Assignment, students: Collection[str]) -> list[str]:
    everyone = assignment.course.students_who_submitted(assignment.id)
    if unknown := sorted(set(students) - set(everyone)):
        raise CourseError(f"There is no folder submitted/{unknown[0]}/{assignment.id}.")
    if not everyone:
        raise CourseError(
            f"Nobody has handed in {assignment.id}: no folder submitted/STUDENT/{assignment.id} "
            "exists. `slm collect` makes them."
        )
    return [s for s in filter(is_student_id, everyone) if not students or s in students]


def _is_current(assignment: Assignment, student: str) -> bool:
    course = assignment.course
    record = read_record(course.record(student, assignment.id))
    if record is None or record.grader_hash != grader_hash(assignment):
        return False
    folder = course.submitted(student, assignment.id)
    submission = read_submission(folder, course.settings.limits.notebook_mb)
    is_complete = course.autograded(student, assignment.id).is_file()
    return is_complete and record.submission_hash == submission.hash


def _grade_all(
    assignment: Assignment, students: Sequence[str], workers: Workers, jobs: int
) -> Iterator[tuple[str, Graded]]:
    """Results as they finish. Few are pending at a time, so memory does not grow with the class."""
    waiting = iter(students)
    pending: dict[Future[Graded], str] = {}
    executor = ThreadPoolExecutor(jobs)
    try:
        while True:
            for student in islice(waiting, 2 * jobs - len(pending)):
                pending[executor.submit(_grade_one, assignment, student, workers)] = student
            if not pending:
                return
            for future in wait(pending, return_when=FIRST_COMPLETED).done:
                yield pending.pop(future), future.result()
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


def _grade_one(assignment: Assignment, student: str, workers: Workers) -> Graded:
    course = assignment.course
    submission = read_submission(
        course.submitted(student, assignment.id), course.settings.limits.notebook_mb
    )
    try:
        return grade_submission(assignment, submission, workers)
    except Exception as error:  # whatever it was, the rest of the class is still graded
        graded = for_review(assignment, f"The grader failed on it with {type(error).__name__}.")
        graded.record.submission_hash = submission.hash
        print(f"The grader failed on {student!r}: {error!r}", file=sys.stderr)
        return graded


def _store(assignment: Assignment, student: str, graded: Graded) -> None:
    """The record comes last: without it, the next run does this student again."""
    course, record = assignment.course, graded.record
    path = course.record(student, assignment.id)
    if outdated := read_record(path):
        outdated.submission_hash = outdated.grader_hash = ""
        write_atomically(path, outdated.model_dump_json(indent=1))
    write_atomically(course.autograded(student, assignment.id), notebook_text(graded.notebook))
    gradebook.save(course, student, record, _handed_in(assignment, student))
    write_atomically(path, record.model_dump_json(indent=1))


def _handed_in(assignment: Assignment, student: str) -> datetime | None:
    path = assignment.course.submitted(student, assignment.id) / "timestamp.txt"
    with suppress(OSError, ValueError):
        moment = datetime.fromisoformat(path.read_text("utf-8").strip().removesuffix(" UTC"))
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None
