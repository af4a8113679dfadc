"""Gather every assignment's grades, and the marks from outside, into the term's totals."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._grades.late import in_order_of_deadline
from slmcourse._grades.term import Result, Share, Total, result_of, shares_of, total
from slmcourse._nbgrader.decisions import read_decisions
from slmcourse._records.decisions import in_force, of_kind
from slmcourse._records.roster import Roster
from slmcourse._workflows.grades import (
    assignments_handed_in,
    omitted_with_work,
    read_roster,
    read_term,
)

OutsideMarks = Callable[[Course, Share, Roster], Mapping[str, Result]]


@dataclass(frozen=True)
class Term:
    course: Course
    roster: Roster
    shares: list[Share]
    collected: list[str]  # those of the assignments that count and have work, by deadline
    uncounted: list[str]  # those that have work, and are in no share
    totals: dict[str, Total]

    @property
    def items(self) -> list[str]:
        return [item for share in self.shares for item in share.items]


def gather_term(course: Course, outside_marks: OutsideMarks) -> Term:
    """Hold the class data."""
    roster, handed_in = read_roster(course), assignments_handed_in(course)
    for conflict in course.outline.conflicts_of_the_term():
        raise CourseError(f"course.toml: {conflict}")
    if (omitted := omitted_with_work(course)) and not course.settings.term:
        raise CourseError(
            f"course.toml omits {', '.join(omitted)}, for which work was handed in, so the totals "
            "would change. Take that out of `omit`, or say under [term] what counts."
        )
    if not handed_in:
        raise CourseError("Nothing has been handed in yet: run `slm collect` first.")
    shares = shares_of(course.settings.term, course.assignment_ids(), handed_in)
    items = [item for share in shares for item in share.items]
    collected = in_order_of_deadline(course.settings.late, set(items) & set(handed_in))
    waiting = Result("open", reason="has not been collected")
    results = {student: dict.fromkeys(items, waiting) for student in sorted(roster.students)}
    for share in [share for share in shares if share.out_of]:
        for student, result in outside_marks(course, share, roster).items():
            results[student][share.name] = result
    decisions = read_decisions(course)
    for item in items:
        for decision in of_kind(in_force(decisions, item), "excuse"):
            for student in results.keys() & decision.students:
                results[student][item] = Result("excused")
    now = datetime.now(UTC)
    for grades in read_term(course, collected, decisions):
        grades.refuse_faulty_deadlines()
        for student, grade in grades.by_student.items():
            results[student][grades.assignment.id] = result_of(grade, now)
        del grades, grade  # or two assignments' records would be in memory at once
    totals = {s: total(shares, own, course.settings.letters) for s, own in results.items()}
    uncounted = [name for name in (*handed_in, *omitted) if name not in items]
    return Term(course, roster, shares, collected, uncounted, totals)
