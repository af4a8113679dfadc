from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from slmcourse._bank.drawing import Draw
from slmcourse._bank.files import chapters_in, in_ranges
from slmcourse._course import Course
from slmcourse._course.outline import Week
from slmcourse._errors import CourseError
from slmcourse._papers.paper import Paper
from slmcourse._papers.plan import SHEET, Plan
from slmcourse._papers.setting import set_paper
from slmcourse._workflows.prerequisites import check_outline


def _papers(plan: Plan, form: int, draws: Sequence[Draw]) -> dict[str, Paper]:
    return {"sheet.pdf": Paper("sheet", plan, draws), "tutor.pdf": Paper("tutor", plan, draws)}


def _name(course: Course, chapters: str | None) -> str:
    if chapters is None:
        raise CourseError(
            "Name the chapters that the sheet covers, as in `slm sheet --chapters 6-7`, or a "
            "sheet in sheets/ to print again. `slm problems` lists what each chapter has."
        )
    numbers = chapters_in(course, chapters)
    return f"chapter{'s' * (len(numbers) > 1)}-{in_ranges(numbers).replace(',', '-and-')}"


def _week(course: Course, number: int | None) -> Week:
    weeks = course.outline.weeks
    if number and number > len(weeks):
        raise CourseError(f"There is no week {number}: course.toml has {len(weeks)} weeks.")
    if not (week := weeks[number - 1] if number else course.outline.current_week()):
        raise CourseError("No week of course.toml is running or to come. Give --week N.")
    if not (week.sheet or week.lecture):
        raise CourseError(f"Week {week.number} has no sheet and no lecture. Give another --week.")
    return week


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    name, chapters = arguments.name, arguments.chapters
    if arguments.week and chapters:
        raise CourseError("--week takes its chapters from course.toml: give no --chapters.")
    if arguments.week or (not (name or chapters) and course.outline.weeks):
        check_outline(course)
        week = _week(course, arguments.week)
        name, chapters = name or f"week-{week.number}", ",".join(week.sheet or week.lecture)
    lines = set_paper(
        course,
        SHEET,
        name or _name(course, chapters),
        chapters=chapters,
        minutes=arguments.minutes,
        forms=1,
        papers_of=_papers,
    )
    print("\n".join(lines))
