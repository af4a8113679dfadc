"""Read a master, a jupytext file, and refuse a malformed one by file and name."""

import ast
import inspect
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import takewhile
from pathlib import Path

from slmcourse._assignments.cells import (
    CHECKS_CELL,
    Cell,
    Role,
    cell_name,
    part_of,
    role_of,
    solutions_in,
)
from slmcourse._assignments.definition import task_error
from slmcourse._errors import CourseError
from slmcourse.tasks import OpenTask, Task


def read_master(path: Path) -> list[Cell]:
    """The master's cells as written."""
    import jupytext

    label = f"solutions/{path.stem}/{path.name}"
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
    return cells


def check_master(path: Path, cells: list[Cell], tasks: Mapping[str, Task]) -> None:
    for name, problem in _problems(cells, tasks):
        raise task_error(path, name, problem)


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
        if role in (Role.ANSWER, Role.QUESTION) and not solutions_in(cell):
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
        above = reversed(cells[: names.index(task.id)])
        statement = takewhile(lambda cell: not part_of(cell), above)
        if isinstance(task, OpenTask) and not any(
            "{{thresholds}}" in c["source"] for c in statement
        ):
            yield task.id, "the text above its answer must show {{thresholds}}"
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


def with_goals(
    cells: list[Cell], tasks: Mapping[str, OpenTask], omitted: Collection[str]
) -> list[Cell]:
    """`{{thresholds}}` and `{{budget}}` stand for those of the open task that comes next."""
    written, task = [], None
    for cell in reversed(cells):
        task, text = tasks.get(part) if (part := part_of(cell)) else task, cell["source"]
        if task and cell["cell_type"] != "code":
            text = text.replace("{{thresholds}}", "" if task.id in omitted else _table(task))
            text = text.replace("{{budget}}", f"{task.most_calls:,}") if task.most_calls else text
        written.append(cell | {"source": text})
    return written[::-1]


def _table(task: OpenTask) -> str:
    steps = " | ".join(f"{least:g}" for least in task.thresholds)
    points = " | ".join(f"{round(task.points * s, 2):g}" for s in task.thresholds.values())
    rule = "|---" * (len(task.thresholds) + 1)
    return f"| {task.measure}, at least | {steps} |\n{rule}|\n| points | {points} |"
