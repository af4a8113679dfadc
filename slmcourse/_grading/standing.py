"""Where each student stands on an assignment: the one source of statuses and totals."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from slmcourse._course import Course, is_student_id
from slmcourse._grading import gradebook
from slmcourse._grading.gradebook import Mark
from slmcourse._grading.record import Record, read_record
from slmcourse._grading.submission import read_submission

Status = Literal["graded", "awaiting_marks", "needs_review", "missing"]


@dataclass(frozen=True)
class Standing:
    student: str
    status: Status
    marks: dict[str, Mark]
    record: Record | None = None  # None also for work that stock nbgrader graded
    reason: str = ""

    @property
    def has_score(self) -> bool:
        return self.status in ("graded", "awaiting_marks")

    @property
    def auto_score(self) -> float:
        return round(sum(mark.auto or 0 for mark in self.marks.values()), 6)

    @property
    def score(self) -> float:
        """Automatic points and marks together, before any late penalty."""
        return round(sum(mark.score or 0 for mark in self.marks.values()), 6)


def standings(course: Course, assignment: str) -> Iterator[Standing]:
    """One for every student whom the gradebook or the folder `submitted` knows."""
    marks = gradebook.marks(course, assignment)
    folders = (course.root / "submitted").glob("[!.]*")
    everyone = {*gradebook.students(course), *(f.name for f in folders if f.is_dir())}
    for student in sorted(everyone):
        yield _standing(course, assignment, student, marks.get(student, {}))


def _standing(course: Course, assignment: str, student: str, marks: dict[str, Mark]) -> Standing:
    folder = course.submitted(student, assignment)
    record = read_record(course.record(student, assignment))
    if not marks:
        if not folder.is_dir():
            return Standing(student, "missing", marks)
        reason = "It has not been graded yet."
        if not is_student_id(student):
            reason = "The name of its folder is not UTF-8. Rename it, and grade again."
        return Standing(student, "needs_review", marks, reason=reason)
    if record and folder.is_dir():
        handed_in = read_submission(folder, course.settings.limits.notebook_mb)
        if record.submission_hash != handed_in.hash:
            reason = "The submission has changed since it was graded."
            return Standing(student, "needs_review", marks, record, reason)
    unmarked = [name for name, mark in marks.items() if mark.score is None]
    if any(not marks[name].is_written for name in unmarked):
        reason = " ".join(record.problems) if record else "Grading did not finish."
        return Standing(student, "needs_review", marks, record, reason)
    if unmarked:
        return Standing(
            student, "awaiting_marks", marks, record, f"To mark: {', '.join(unmarked)}."
        )
    return Standing(student, "graded", marks, record)
