"""What each cell of an assignment's notebook is for."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache
from typing import Any

Cell = dict[str, Any]
CHECKS_CELL = "checks"
GIVEN = "given_"  # before the name of an omitted task, whose answer is handed out
# A number that was typed at the end of a heading is replaced too, so that it cannot drift.
POINTS = re.compile(r"\{\{points\}\}|^(#+ .*\()[\d.]+ points?(?=\) *$)", flags=re.M)
# As for nbgrader, a marker is any line that holds these words.
_SOLUTION = re.compile(
    r"^[^\n]*BEGIN SOLUTION[^\n]*\n(.*?)^[^\n]*END SOLUTION[^\n]*\n?", re.M | re.S
)


class Role(Enum):
    TEXT = auto()
    SETUP = auto()  # given code that answers may rely on
    ANSWER = auto()
    TEST = auto()
    EXPERIMENT = auto()  # given code that uses the answers, and that students may change
    QUESTION = auto()  # a written answer


def cell_name(cell: Cell) -> str:
    return cell["metadata"].get("nbgrader", {}).get("grade_id", "")


def role_of(cell: Cell) -> Role:
    flags = cell["metadata"].get("nbgrader", {})
    if flags.get("solution"):
        return Role.QUESTION if flags.get("grade") else Role.ANSWER
    if cell["cell_type"] != "code":
        return Role.TEXT
    if flags.get("grade"):
        return Role.TEST
    return Role.SETUP if flags.get("grade_id") else Role.EXPERIMENT


def solutions_in(cell: Cell) -> list[str]:
    """What stands between each pair of solution markers."""
    return _SOLUTION.findall(cell["source"])


def without_markers(cell: Cell) -> str:
    return _SOLUTION.sub(r"\1", cell["source"]).rstrip()


def part_of(cell: Cell) -> str | None:
    """The task or written question that this cell gives the points of."""
    role, name = role_of(cell), cell_name(cell)
    return {Role.TEST: name.removeprefix("test_"), Role.QUESTION: name}.get(role)


@lru_cache(maxsize=512)
def squeezed(source: str) -> str:
    return " ".join(source.split())


def course_code(cells: Iterable[Cell], *, before: str | None = None) -> list[str]:
    """The set-up and the answers of the instructor's notebook, up to the answer `before`."""
    sources = []
    for cell in cells:
        if cell_name(cell) == before:
            break
        if role_of(cell) in (Role.SETUP, Role.ANSWER) and cell_name(cell) != CHECKS_CELL:
            sources.append(cell["source"])
    return sources
