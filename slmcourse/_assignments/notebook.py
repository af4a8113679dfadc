"""Turn a master into the instructor's notebook."""

import copy
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import (
    CHECKS_CELL,
    POINTS,
    Cell,
    Role,
    cell_name,
    part_of,
    role_of,
)
from slmcourse._assignments.examples import for_the_notebook
from slmcourse._assignments.questions import Question, questions_in
from slmcourse._assignments.suites import Suite, pack_outcomes
from slmcourse._assignments.variants import score_source
from slmcourse._assignments.worlds import PUBLIC, practice_name
from slmcourse._course.links import link_to, with_links
from slmcourse._errors import CourseError
from slmcourse._files import digest
from slmcourse._kit import Formula, encode, pack, world_mark
from slmcourse.tasks import OpenTask

_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}

_CHECKS = """\
# @title Run this cell first: it loads the checks.
import sys

sys.path += ["..", "{assignment}"]  # where slmkit may lie, if not beside this notebook
from slmkit import check, load_checks, ready, summary

load_checks(
{data}
)"""

_HIDDEN = """
### BEGIN HIDDEN TESTS
from slmcourse.tasks import hidden_points

hidden_points("{assignment}", "{task}", globals())
### END HIDDEN TESTS"""


def visible_checks(assignment: Assignment, suite: Suite) -> dict[str, Any]:
    """What `slmkit.check` needs to know of a task."""
    course, task = assignment.course, suite.task
    if isinstance(task, OpenTask):
        return {
            "practice": practice_name(assignment.id),
            "score": score_source(task),
            "measure": task.measure,
            "thresholds": dict(task.thresholds),
            "ruled_out": list(task.ruled_out),
            "most_calls": task.most_calls,
        }

    def only_formulas(function: Callable[..., Any]) -> None:
        if not isinstance(function, Formula):
            raise CourseError(
                f"tasks.py, task {task.id}: a visible case's function must be a Formula."
            )

    def see(place: str) -> str:
        return f"See {link_to(course, place).title}."

    encode(suite.visible.cases, only_formulas)
    checks = pack_outcomes(suite.visible) | {
        "cases": suite.visible.cases,
        "says": {m.function.__name__: f"{m.says} {see(m.see)}" for m in task.mistakes},
        "see": see(task.see),
        "rtol": task.rtol,
        "atol": task.atol,
        "uses": list(task.uses),
        "ruled_out": list(task.ruled_out),
    }
    # `check` has no certificate, without which only the visible cases' results are unique.
    examples = for_the_notebook(assignment.examples(task.id))
    checks["examples"] = [] if task.certificate else [(e.kind, e.case, e.due) for e in examples]
    checks["parts"] = list(task.parts)
    return checks if task.most_calls is None else checks | {"most_calls": task.most_calls}


def source_notebook(assignment: Assignment) -> dict[str, Any]:
    """The master with its checks, hidden tests, points, links and pinned cell ids filled in."""
    cells = copy.deepcopy(assignment.cells)
    for note in _write_points(cells, assignment):
        advice = "If the text states totals, write {{task points}} and {{written points}} there."
        print(f"{assignment.id}: {note}. {advice}", file=sys.stderr)
    checks = {name: visible_checks(assignment, assignment.suite(name)) for name in assignment.tasks}
    data = "\n".join(f'    "{line}"' for line in textwrap.wrap(pack(checks), 2000))
    first_code = next(i for i, cell in enumerate(cells) if cell["cell_type"] == "code")
    loading = _CHECKS.format(assignment=assignment.id, data=data)
    if assignment.open_tasks:
        loading += f"\n# Keep this line, which tells the grader what you had: {world_mark(PUBLIC)}"
    folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    cells.insert(
        first_code,
        {
            "cell_type": "code",
            "source": loading,
            "metadata": folded | {"nbgrader": {"grade_id": CHECKS_CELL}},
        },
    )
    seen: Counter[str] = Counter()
    for cell in cells:
        text = cell.pop("was", cell["source"])  # so that an omission changes no experiment's id
        seen[text] += 1
        cell["id"] = cell_name(cell) or digest([text, str(seen[text])])[:12]
        _complete(cell, assignment)
    metadata = {
        "kernelspec": _KERNEL,
        "language_info": {"name": "python"},
        "slm": {"assignment": assignment.id, "stamp": assignment.text_fingerprint},
    }
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


@lru_cache(maxsize=1)
def written_questions(assignment: Assignment) -> dict[str, Question]:
    """In the words that students read, with points and links filled in."""
    cells = cells_with_points(assignment)
    return questions_in([c | {"source": with_links(assignment.course, c["source"])} for c in cells])


def cells_with_points(assignment: Assignment) -> list[Cell]:
    cells = copy.deepcopy(assignment.cells)
    _write_points(cells, assignment)
    return cells


def _write_points(cells: list[Cell], assignment: Assignment) -> list[str]:
    """`{{points}}` stands for the next task's or question's. Returns notes on typed numbers."""
    written = sum(assignment.questions.values())
    totals = {"task points": sum(assignment.parts.values()) - written, "written points": written}
    points, typed = None, []
    for cell in reversed(cells):
        points = assignment.parts.get(part_of(cell) or "", points)
        if cell["cell_type"] == "code":
            continue
        for name, total in totals.items():
            cell["source"] = cell["source"].replace("{{" + name + "}}", f"{total:g}")
        if points and (found := list(POINTS.finditer(cell["source"]))):
            last, text = found[-1], cell["source"]
            words = f"{last[1] or ''}{points:g} point{'s' * (points != 1)}"
            if last[1] and last[0] != words:
                typed.append(
                    f"“{last[0].lstrip('# ')})” was typed by hand, and now reads {points:g}"
                )
            cell["source"], points = text[: last.start()] + words + text[last.end() :], None
        if left := re.search(r"\{\{(points|thresholds|budget)\}\}", cell["source"]):
            raise CourseError(
                f"The master of {assignment.id} has a {left[0]} with no task or question of "
                f"its own, in the cell “{cell['source'].splitlines()[0]}”."
            )
    return typed


def _complete(cell: Cell, assignment: Assignment) -> None:
    role, metadata = role_of(cell), cell["metadata"]
    for layout in [key for key in metadata if key.startswith("lines_to_")]:
        del metadata[layout]
    if cell["cell_type"] == "code":
        cell.update(outputs=[], execution_count=None)
    else:
        cell["source"] = with_links(assignment.course, cell["source"])
    if not cell_name(cell):
        return
    metadata["nbgrader"] = dict(metadata["nbgrader"]) | {
        "schema_version": 3,
        "grade": role in (Role.TEST, Role.QUESTION),
        "solution": role in (Role.ANSWER, Role.QUESTION),
        "locked": role not in (Role.ANSWER, Role.QUESTION),
        "task": False,
    }
    if role is Role.TEST:
        task = assignment.tasks[cell_name(cell).removeprefix("test_")]
        metadata["nbgrader"]["points"] = task.points
        cell["source"] += _HIDDEN.format(assignment=assignment.id, task=task.id)
