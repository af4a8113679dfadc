"""Which worked solutions the site may show: those that course.toml lists, once nobody is due."""

import sys
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.worked import Worked, worked_solution
from slmcourse._course import Course
from slmcourse._errors import CourseError, printable
from slmcourse._grades.late import Deadlines
from slmcourse._nbgrader import database
from slmcourse._nbgrader.decisions import read_decisions
from slmcourse._nbgrader.gradebook import Page
from slmcourse._records.decisions import in_force, of_kind
from slmcourse._records.times import in_utc
from slmcourse._workflows.class_data import class_data


def worked_to_publish(course: Course) -> dict[str, Worked]:
    names, known = sorted(set(course.settings.book.worked_solutions)), course.assignment_ids()
    for name in sorted(set(names) - set(known)):
        raise CourseError(
            f"course.toml: worked_solutions lists {name!r}, which is not an assignment. "
            f"There are: {', '.join(known)}."
        )
    # A bare checkout, as on the machine that publishes the site, has no class data.
    with class_data(course) if names and course.private.is_dir() else nullcontext():
        obstacles = {name: _obstacle(course, name) for name in names}
    for name, obstacle in obstacles.items():
        if obstacle:
            line = f"The worked solution of {name} is held back. {obstacle}"
            print(printable([line]), file=sys.stderr)
    return {n: worked_solution(Assignment(course, n)) for n in names if not obstacles[n]}


def _obstacle(course: Course, name: str) -> str:
    rules = course.settings.late
    deadlines = Deadlines(rules, name, course.assignment_ids(), lambda student: student)
    if deadlines.fault:
        return deadlines.fault
    granted = [
        d.until for d in of_kind(in_force(read_decisions(course), name), "extend") if d.until
    ]
    in_the_lms = deadlines.of("", _in_the_lms(course, name))
    if in_the_lms.doubt:
        return f"A student's own deadline is not known: {in_the_lms.doubt}."
    own = [in_the_lms, *(deadlines.of(student, ()) for student in rules.extensions.get(name, {}))]
    dates = [*(in_utc(until, rules.timezone) for until in granted), *(d.due for d in own if d.due)]
    if not dates:
        return ""
    end = max(dates) + timedelta(days=rules.bank_days, minutes=rules.grace_minutes)
    if datetime.now(UTC) > end:
        return ""
    return (
        "With extensions, grace and free late days, work may come in until "
        f"{end.astimezone(rules.timezone or UTC):%Y-%m-%d %H:%M %Z}. Build the book again then."
    )


def _in_the_lms(course: Course, name: str) -> list[str]:
    if not database.exists(course):
        return []
    with database.reading(course) as db:
        rows = Page(db, name).rows().values()
    return [date for row in rows for date in row.history.deadlines.values()]
