"""A written question as its master states it: the text, the model answer and the criteria."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from slmcourse._assignments.cells import Cell, Role, cell_name, role_of, solutions_in

# An item of a list that starts with its points in brackets, and any indented lines below it.
_CRITERION = re.compile(r"^[-*] +\[([^\]\n]*)\](?![(\[])(.*(?:\n +\S.*)*)\n?", flags=re.M)
_HEADING = re.compile(r"^#+ +(.*?)(?: *\([\d.]+ points?\))? *$\n?", flags=re.M)
_MOST_CRITERIA = 10  # one for each number key


@dataclass(frozen=True)
class Question:
    id: str
    points: float
    title: str
    text: str
    model_answer: str  # with the rubric, if that is prose
    criteria: list[tuple[str, float]]  # NaN where the points are no number

    def problems(self) -> Iterator[str]:
        texts, points = [text for text, _ in self.criteria], [p for _, p in self.criteria]
        if not all(texts) or not all(p and math.isfinite(p) for p in points):
            yield "write each criterion as `- [0.5] Its words.`, with points other than 0"
        if len(set(texts)) < len(texts) or len(texts) > _MOST_CRITERIA:
            yield f"it may have up to {_MOST_CRITERIA} criteria, each with words of its own"
        if points and not math.isclose(total := sum(p for p in points if p > 0), self.points):
            yield f"its criteria add up to {total:g} points, but it is worth {self.points:g}"


def questions_in(cells: Sequence[Cell]) -> dict[str, Question]:
    """A question's text is the cell above it, from its last heading on."""
    found = {}
    for above, cell in zip([None, *cells], cells, strict=False):
        if role_of(cell) is not Role.QUESTION:
            continue
        name, solution = cell_name(cell), "\n".join(solutions_in(cell))
        text, title = above["source"] if above and role_of(above) is Role.TEXT else "", ""
        if headings := list(_HEADING.finditer(text)):
            text, title = text[headings[-1].end() :], headings[-1][1]
        criteria = [
            (" ".join(words.split()), _number(p)) for p, words in _CRITERION.findall(solution)
        ]
        model = re.sub(r"\*Rubric\.\*\s*\Z", "", _CRITERION.sub("", solution)).strip()
        found[name] = Question(
            name,
            cell["metadata"]["nbgrader"]["points"],
            title or name.replace("_", " ").capitalize(),
            text.strip() or cell["source"].partition("BEGIN SOLUTION")[0].rstrip("# \n"),
            model,
            criteria,
        )
    return found


def _number(text: str) -> float:
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan
