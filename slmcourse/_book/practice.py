"""The bank's public instances, as scripts that a chapter's page loads when a reader asks.

Sphinx is given only each chapter's list of titles. A problem is drawn again only if it has changed.
"""

import json
from dataclasses import dataclass, replace
from functools import cache
from html import escape
from numbers import Rational
from pathlib import Path, PurePosixPath
from typing import Any

from slmcourse import _bank, problems
from slmcourse._bank import text
from slmcourse._bank.drawing import PUBLIC_SEED, instances
from slmcourse._bank.files import folder_of, load, problem_ids
from slmcourse._book.plain_math import plain_math
from slmcourse._book.sources import PRACTICE, Sources, digest
from slmcourse._course import Course
from slmcourse._files import files_in, write_atomically
from slmcourse.problems._model import TOLERANCE, Instance, Part, Problem

VERSIONS = 8
_KINDS = {
    "computing": "Work it out",
    "picture": "From a picture",
    "flaw": "Find the flaw",
    "proof": "Prove it",
}
# Most texts are the same in every instance.
_html, _line = cache(text.as_html), cache(text.as_line)


@dataclass(frozen=True)
class Practice:
    lists: dict[str, str]  # HTML, by chapter
    scripts: dict[str, str]  # by problem

    def added_to(self, sources: Sources) -> Sources:
        lists = {f"{PRACTICE}{name}.html": html.encode() for name, html in self.lists.items()}
        return replace(sources, others=sources.others | lists)

    def write(self, site: Path) -> None:
        for name, script in self.scripts.items():
            write_atomically(site / "_static" / "practice" / f"{name}.js", script)


def draw_practice(course: Course, sources: Sources, store: Path, environment: str) -> Practice:
    """For the chapters among the `sources`. `store` keeps what was drawn for the next build."""
    pages = {PurePosixPath(page).stem for page in sources.pages}
    chapters = [number for number, name in course.chapters().items() if name in pages]
    folders = (Path(module.__path__[0]) for module in (_bank, problems))
    code = digest(environment, Path(__file__).read_bytes(), *map(files_in, folders))
    outdated = set(store.glob("*.json"))
    drawn: list[dict[str, Any]] = []
    for name in problem_ids(course, chapters):
        path = store / f"{digest(code, name, (folder_of(course) / f'{name}.py').read_bytes())}.json"
        if not path.is_file():
            write_atomically(path, json.dumps(_drawn(load(course, name))))
        outdated.discard(path)
        drawn += filter(None, [json.loads(path.read_bytes())])
    for path in outdated:
        path.unlink()
    lists: dict[str, str] = {}
    for each in sorted(drawn, key=lambda each: each["difficulty"]):
        lists[each["chapter"]] = lists.get(each["chapter"], "") + each["heading"]
    return Practice(lists, {each["id"]: each["script"] for each in drawn})


def _drawn(problem: Problem) -> dict[str, Any] | None:
    """None for a problem that has nothing public."""
    if not (public := instances(problem, "public", PUBLIC_SEED, VERSIONS)):
        return None
    versions = json.dumps([_version(instance) for instance in public], separators=(",", ":"))
    return {
        "id": problem.id,
        "chapter": problem.chapter,
        "difficulty": [problem.hard, problem.minutes],
        "heading": _heading(problem),
        # A page that was opened from a file may load a script, but may not fetch data.
        "script": f"document.currentScript.versions = {versions};\n",
    }


def _heading(problem: Problem) -> str:
    # A typeset formula takes the focus, which nothing inside a button may do.
    title = _line(text.FORMULA.sub(lambda formula: plain_math(formula[2]), problem.title))
    facts = [_KINDS[problem.kind], f"{problem.minutes} min", *["harder"] * problem.hard]
    return (
        f'<div class="practice-problem" data-problem="{escape(problem.id)}">'
        f'<h3><button type="button" aria-expanded="false"><span>{title}</span> '
        f"<small>{' · '.join(facts)}</small></button></h3></div>\n"
    )


def _version(instance: Instance) -> dict[str, Any]:
    figure = instance.figure
    return {
        "statement": _html(instance.statement),
        "figure": figure.svg() if figure else "",
        "solvedFigure": figure.svg(solved=True) if figure and figure.has_solution else "",
        "parts": [_part(part) for part in instance.parts],
    }


def _part(part: Part) -> dict[str, Any]:
    """An answer is a list of numbers, or the index of an option."""

    def typed(answer: Any) -> Any:
        return [*map(float, answer)] if part.is_numeric else part.options.index(answer)

    shown: dict[str, Any] = {
        "form": part.form,
        "prompt": _html(part.prompt),
        "working": _working(part),
    }
    if part.form == "written":
        return shown
    shown["answer"] = typed(part.answer)
    shown["slips"] = [{"answer": typed(s.answer), "why": _line(s.why)} for s in part.slips]
    if part.form == "choice":
        return shown | {"options": [_line(option) for option in part.options]}
    return shown | {
        "boxes": [{"label": _line(f"${e} =$"), "name": plain_math(e)} for e in part.entries],
        "tolerance": part.tolerance,
        "exact": [isinstance(v, Rational) and part.tolerance <= TOLERANCE for v in part.answer],
    }


def _working(part: Part) -> str:
    def listed(title: str, items: list[str]) -> str:
        return f"<p><b>{title}</b></p><ul><li>{'<li>'.join(items)}</ul>" if items else ""

    steps = [f"{_line(step)} ({n}&nbsp;mark{'s' * (n > 1)})" for n, step in part.scheme]
    working = f"{_html(part.solution)}{listed('What earns the marks', steps)}"
    if part.form == "written":
        return working + listed("Slips to look for", [_line(slip.why) for slip in part.slips])
    return f"<p><b>Answer:</b> {_line(part.shown(part.answer))}</p>{working}"
