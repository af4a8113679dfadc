from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from slmcourse._bank.drawing import Draw
from slmcourse._bank.files import chapters_in, in_ranges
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
    numbers = chapters_in(course, chapters)
    return f"chapter{'s' * (len(numbers) > 1)}-{in_ranges(numbers).replace(',', '-and-')}"


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    lines = set_paper(
        course,
        SHEET,
        arguments.name or _name(course, arguments.chapters),
        chapters=arguments.chapters,
        minutes=arguments.minutes,
        forms=1,
        papers_of=_papers,
    )
    print("\n".join(lines))
