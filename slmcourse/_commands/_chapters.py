"""What `slm sheet` and `slm quiz` share: the week that is meant, and a name for some chapters."""

from collections.abc import Sequence

from slmcourse._bank.files import in_ranges
from slmcourse._course import Course
from slmcourse._course.outline import Week
from slmcourse._errors import CourseError
from slmcourse._workflows.prerequisites import check_outline


def name_after(numbers: Sequence[int]) -> str:
    return f"chapter{'s' * (len(numbers) > 1)}-{in_ranges(numbers).replace(',', '-and-')}"


def week_meant(
    course: Course, number: int | None, name: str | None, chapters: str | None
) -> Week | None:
    """The one that is given, or if nothing at all is given, the current or next."""
    weeks = course.outline.weeks
    if number and chapters:
        raise CourseError("--week takes its chapters from course.toml: give no --chapters.")
    if not number and (name or chapters or not weeks):
        return None
    check_outline(course)
    if number and number > len(weeks):
        raise CourseError(f"There is no week {number}: course.toml has {len(weeks)} weeks.")
    if not (week := weeks[number - 1] if number else course.outline.current_week()):
        raise CourseError("No week of course.toml is running or to come. Give --week N.")
    return week
