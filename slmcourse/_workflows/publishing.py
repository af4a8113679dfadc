"""What the site may show: labs once their week has begun, worked solutions once nobody is due."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from datetime import UTC, date, datetime, timedelta

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.worked import Worked, worked_solution
from slmcourse._course import Course
from slmcourse._errors import CourseError, nearest, printable
from slmcourse._grades.late import Deadlines
from slmcourse._nbgrader import database
from slmcourse._nbgrader.decisions import read_decisions
from slmcourse._nbgrader.gradebook import Page
from slmcourse._records.decisions import in_force, of_kind
from slmcourse._records.times import in_utc
from slmcourse._workflows.class_data import class_data


def why_held_back(until: date | None) -> str:
    return f"held back until {until}." if until else "held back, since no week has it."


def next_for_the_site(course: Course) -> Iterator[str]:
    """A built site does not change by itself when a lab's week begins."""
    if not course.settings.course.hold_back_labs:
        return
    held, downloads = course.outline.held_back(), course.root / "_build" / "html" / "downloads"
    offered = {path.stem for path in downloads.glob("*.zip")}
    due = [n for n in course.assignment_ids() if course.released_notebook(n).is_file()]
    if early := sorted(offered & held.keys()):
        yield f"The site offers {', '.join(early)} too early. Next: slm book, and publish it again"
    if late := [name for name in due if name not in held and name not in offered]:
        yield f"The site lacks {', '.join(late)}, now due. Next: slm book, and publish it again"
    if day := min(filter(None, held.values()), default=None):
        names = ", ".join(name for name in held if held[name] == day)
        yield f"On {day}, run `slm book` and publish the site again, for {names}."


def worked_to_publish(course: Course) -> dict[str, Worked]:
    names, known = sorted(set(course.settings.book.worked_solutions)), course.all_assignment_ids()
    for name in sorted(set(names) - set(known)):
        raise CourseError(
            f"course.toml: worked_solutions lists {name!r}, which is not an assignment."
            + nearest(name, known)
        )
    names = [name for name in names if name not in course.outline.omitted]
    # A bare checkout, as on the machine that publishes the site, has no class data.
    with class_data(course) if names and course.private.is_dir() else nullcontext():
        obstacles = {name: _obstacle(course, name) for name in names}
    for name, obstacle in obstacles.items():
        if obstacle:
            line = f"The worked solution of {name} is held back. {obstacle}"
            print(printable([line]), file=sys.stderr)
    return {n: worked_solution(Assignment(course, n)) for n in names if not obstacles[n]}


def _obstacle(course: Course, name: str) -> str:
    if name in course.outline.held_back():
        return "So is the lab itself."
    rules = course.settings.late
    deadlines = Deadlines(rules, name, course.all_assignment_ids(), lambda student: student)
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
