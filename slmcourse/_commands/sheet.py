from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from slmcourse._bank.drawing import Draw
from slmcourse._bank.files import chapters_in
from slmcourse._commands._chapters import name_after, week_meant
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._papers.paper import Paper
from slmcourse._papers.plan import SHEET, Plan
from slmcourse._papers.setting import set_paper


def _papers(plan: Plan, form: int, draws: Sequence[Draw]) -> dict[str, Paper]:
    return {"sheet.pdf": Paper("sheet", plan, draws), "tutor.pdf": Paper("tutor", plan, draws)}


def _name(course: Course, chapters: str | None) -> str:
    if chapters is None:
        raise CourseError(
            "Name the chapters that the sheet covers, as in `slm sheet --chapters 6-7`, or a "
            "sheet in sheets/ to print again. `slm problems` lists what each chapter has."
        )
    return name_after(chapters_in(course, chapters))


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    name, chapters = arguments.name, arguments.chapters
    if week := week_meant(course, arguments.week, name, chapters):
        if not (week.sheet or week.lecture):
            raise CourseError(
                f"Week {week.number} has no sheet and no lecture. Give another --week."
            )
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
