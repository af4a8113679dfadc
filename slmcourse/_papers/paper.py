"""The forms of a paper, and their printing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from slmcourse._bank.browser import mathjax_scripts, opened
from slmcourse._bank.drawing import Draw, Purpose, distinct
from slmcourse._bank.text import as_html, as_line
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._files import digest, write_atomically
from slmcourse._papers.plan import Plan
from slmcourse._printing import as_pdf, printer
from slmcourse.problems._model import Problem

_SPARE = 12  # instances to choose a form's from
_BEFORE_A_STOP = re.compile(r'<span class="math">\\\([^<]*</span>[.,;:?)]+')


@dataclass(frozen=True)
class Paper:
    style: Literal["exam", "key", "sheet", "tutor", "preview"]
    plan: Plan
    draws: Sequence[Draw]
    form: str = ""

    @property
    def code(self) -> str:
        """Printed on a paper and on its key, so that a key for other numbers is noticed."""
        return digest(draw.problem.id + draw.key for draw in self.draws)[:6].upper()


def forms_of(problem: Problem, purpose: Purpose, seed: str, count: int) -> list[Draw]:
    """An instance for each form, with answers as unlike as may be. A further form changes none."""
    supply = distinct(problem, purpose, seed)
    chosen, spare = list(islice(supply, 1)), list[Draw]()
    if not chosen:
        raise CourseError(
            f"{problem.file} has no instance that is kept for this purpose. A problem whose "
            "numbers never vary is public, unless it has exam_only=True."
        )
    if not chosen[0].key:
        return chosen * count

    def shared_answers(draw: Draw) -> int:
        pairs = (zip(draw.instance.parts, c.instance.parts, strict=False) for c in chosen)
        return sum(a.answer == b.answer for pair in pairs for a, b in pair)

    while len(chosen) < count:
        spare += islice(supply, _SPARE - len(spare))
        if not spare:
            raise CourseError(
                f"{problem.file} has only {len(chosen)} instances for exams, too few for "
                f"{count} forms. Ask for fewer forms, or choose another problem."
            )
        chosen.append(spare.pop(min(range(len(spare)), key=lambda i: shared_answers(spare[i]))))
    return chosen


def _course_title(course: Course) -> str:
    config = yaml.safe_load((course.root / "_config.yml").read_bytes())
    return course.settings.course.title or str((config or {}).get("title", ""))


def _with_stops_held(html: Markup) -> Markup:
    """Or a browser may break the line between a formula and its full stop."""
    return Markup(_BEFORE_A_STOP.sub(r'<span style="white-space: nowrap">\g<0></span>', str(html)))


def as_page(course: Course, paper: Paper) -> str:
    environment = Environment(
        loader=PackageLoader("slmcourse._papers"), autoescape=True, undefined=StrictUndefined
    )
    environment.filters.update(
        html=lambda text: _with_stops_held(as_html(text)),
        line=lambda text: _with_stops_held(as_line(text)),
        css=lambda text: "".join(f"\\{ord(c):06x}" for c in text),
        letter=lambda index: chr(ord("a") + index),
    )
    return environment.get_template("paper.html").render(
        paper=paper, course=_course_title(course), mathjax=mathjax_scripts()
    )


def print_papers(course: Course, papers: Mapping[Path, Paper]) -> None:
    """No file is replaced until all are printed, so that papers and keys stay together."""
    printed = {}
    with printer("the paper") as page:
        for path, paper in papers.items():
            with opened(page, as_page(course, paper)):
                for name, fault in page.evaluate("finish()"):
                    place = f"solutions/problems/{name}.py" if name else "The instructions"
                    raise CourseError(f"{place}: {fault}.")
                # Without the time of printing, the same paper is the same file.
                printed[path] = re.sub(rb"Date \(D:\d{14}", b"Date (D:20200101000000", as_pdf(page))
    for path, content in printed.items():
        write_atomically(path, content)
