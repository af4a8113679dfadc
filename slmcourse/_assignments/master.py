"""Turn a master, a jupytext file, into the instructor's notebook."""

import ast
import inspect
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from slmcourse._assignments.assignment import Assignment, digest
from slmcourse._assignments.cells import CHECKS_CELL, Cell, Role, cell_name, role_of
from slmcourse._assignments.definition import task_error
from slmcourse._assignments.suites import Suite, pack_outcomes
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._links import IN_MASTER, link_to
from slmcourse.tasks import Formula, Task
from slmkit._checks import pack
from slmkit._plain import encode

_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}

_SOLUTION = re.compile("BEGIN SOLUTION.*END SOLUTION", flags=re.S)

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


def read_master(course: Course, assignment: str, tasks: Mapping[str, Task]) -> list[Cell]:
    """The master's cells as written, checked against the tasks."""
    import jupytext

    path = course.master(assignment)
    label = f"solutions/{assignment}/{path.name}"
    if not path.is_file():
        raise CourseError(f"{label} is missing.")
    notebook = jupytext.reads(path.read_text("utf-8-sig"), fmt="py:percent")
    cells = [
        {"cell_type": cell.cell_type, "source": cell.source, "metadata": dict(cell.metadata)}
        for cell in notebook.cells
    ]
    for cell in cells:
        if not isinstance(cell["metadata"].get("nbgrader", {}), dict) or any(
            key.startswith("incorrectly") for key in cell["metadata"]
        ):
            start = cell["source"].partition("\n")[0]
            raise CourseError(f"{label}: the header of the cell “{start}” is not valid JSON.")
    for name, problem in _problems(cells, tasks):
        raise task_error(path, name, problem)
    return cells


def _problems(cells: list[Cell], tasks: Mapping[str, Task]) -> Iterator[tuple[str, str]]:
    names = [cell_name(cell) for cell in cells]
    for name, count in Counter([*filter(None, names), CHECKS_CELL]).items():
        if count > 1 or not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
            yield name, "a grade_id must be unique, and made of letters, digits, _ and -"
    for cell in cells:
        name, role = cell_name(cell) or "(no grade_id)", role_of(cell)
        if role is Role.ANSWER and name not in tasks:
            yield name, "tasks.py does not define it"
        if role is Role.TEST and name not in {f"test_{task}" for task in tasks}:
            yield name, "a test cell's grade_id must be test_ and the name of a task"
        if role in (Role.ANSWER, Role.QUESTION) and not _SOLUTION.search(cell["source"]):
            yield name, "its cell needs the lines ### BEGIN SOLUTION and ### END SOLUTION"
        if role not in (Role.ANSWER, Role.QUESTION) and "BEGIN SOLUTION" in cell["source"]:
            yield name, 'a cell with a solution needs "solution": true in its header'
        if role is Role.QUESTION:
            points = cell["metadata"]["nbgrader"].get("points")
            if not (cell_name(cell) and isinstance(points, int | float) and points > 0):
                yield name, "a written question needs a grade_id and positive points"
        if cell["cell_type"] == "code" and re.search(r"(import|from)\s+slmlib", cell["source"]):
            yield name, "a master must not import slmlib, which students do not have"
    for task in tasks.values():
        if task.id not in names or role_of(cells[names.index(task.id)]) is not Role.ANSWER:
            yield task.id, "the master has no answer cell with this grade_id"
        if f"test_{task.id}" not in names[names.index(task.id) :]:
            yield task.id, f"the master needs a cell test_{task.id} below the answer"
        if role_of(cells[names.index(f"test_{task.id}")]) is not Role.TEST:
            yield task.id, f'the cell test_{task.id} needs "grade": true in its header'
        if problem := _signature_problem(cells[names.index(task.id)]["source"], task):
            yield task.id, problem
    for due, found in zip(tasks, [name for name in names if name in tasks], strict=True):
        if due != found:
            yield found, "the tasks stand in another order here than in tasks.py"


def _signature_problem(source: str, task: Task) -> str | None:
    try:
        body = ast.parse(source).body
    except SyntaxError as error:
        return f"its answer has a syntax error in line {error.lineno} of the cell"
    due = list(inspect.signature(task.reference).parameters)
    for node in body:
        if isinstance(node, ast.FunctionDef):
            found = (node.name, [argument.arg for argument in node.args.args])
            if found == (task.id, due):
                return None
    return f"its cell must define {task.id}({', '.join(due)}), as tasks.py does"


def visible_checks(course: Course, suite: Suite) -> dict[str, Any]:
    """What `slmkit.check` needs to know of a task."""
    task = suite.task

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
    return checks if task.most_calls is None else checks | {"most_calls": task.most_calls}


def source_notebook(assignment: Assignment) -> dict[str, Any]:
    """The master with its checks, hidden tests, points, links and pinned cell ids filled in."""
    course = assignment.course
    cells = read_master(course, assignment.id, assignment.tasks)
    checks = {name: visible_checks(course, assignment.suite(name)) for name in assignment.tasks}
    data = "\n".join(f'    "{line}"' for line in textwrap.wrap(pack(checks), 2000))
    first_code = next(i for i, cell in enumerate(cells) if cell["cell_type"] == "code")
    folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    cells.insert(
        first_code,
        {
            "cell_type": "code",
            "source": _CHECKS.format(assignment=assignment.id, data=data),
            "metadata": folded | {"nbgrader": {"grade_id": CHECKS_CELL}},
        },
    )
    seen: Counter[str] = Counter()
    for cell in cells:
        seen[cell["source"]] += 1
        cell["id"] = cell_name(cell) or digest([cell["source"], str(seen[cell["source"]])])[:12]
        _complete(cell, assignment)
    metadata = {
        "kernelspec": _KERNEL,
        "language_info": {"name": "python"},
        "slm": {"assignment": assignment.id},
    }
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _complete(cell: Cell, assignment: Assignment) -> None:
    role, metadata = role_of(cell), cell["metadata"]
    for layout in [key for key in metadata if key.startswith("lines_to_")]:
        del metadata[layout]
    if cell["cell_type"] == "code":
        cell.update(outputs=[], execution_count=None)
    else:
        cell["source"] = IN_MASTER.sub(
            lambda m: link_to(assignment.course, m[1]).url, cell["source"]
        )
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
