from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

from slmcourse._bank.drawing import Draw
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._papers.paper import Paper
from slmcourse._papers.plan import EXAM, Plan
from slmcourse._papers.setting import set_paper


def _papers(plan: Plan, form: int, draws: Sequence[Draw]) -> dict[str, Paper]:
    letter = ascii_uppercase[form]
    return {
        f"{letter}.pdf": Paper("exam", plan, draws, letter),
        f"{letter}-key.pdf": Paper("key", plan, draws, letter),
    }


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    folder = EXAM.folder(course, arguments.name)
    earlier = [letter for letter in ascii_uppercase if (folder / f"{letter}-key.pdf").is_file()]
    forms = arguments.forms or len(earlier) or 2
    if forms > len(ascii_uppercase):
        raise CourseError("Forms are named A to Z, so there can be at most 26.")
    lines = set_paper(
        course,
        EXAM,
        arguments.name,
        chapters=arguments.chapters,
        minutes=arguments.minutes,
        forms=forms,
        papers_of=_papers,
    )
    if left := [letter for letter in earlier if letter not in ascii_uppercase[:forms]]:
        lines.append(f"Left from an earlier run, and perhaps out of date: {', '.join(left)}.")
    print("\n".join(lines))
