"""Named mistakes and other correct solutions, as source code for an answer cell."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from slmcourse._assignments.definition import task_error
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse.tasks import OpenTask, Task


def _as_answer(node: ast.FunctionDef, task_id: str) -> str:
    """The function under the task's name, recursive calls included."""
    for name in ast.walk(node):
        if isinstance(name, ast.Name) and name.id == node.name:
            name.id = task_id
    node.name, node.decorator_list, node.returns = task_id, [], None
    for argument in node.args.args:
        argument.annotation = None
    return ast.unparse(node)


def _source(function: Callable[..., Any], name: str) -> str:
    (node,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    assert isinstance(node, ast.FunctionDef)
    return _as_answer(node, name)


def mistake_sources(task: Task) -> dict[str, str]:
    return {m.function.__name__: _source(m.function, task.id) for m in task.mistakes}


def approach_sources(task: OpenTask) -> dict[str, str]:
    return {a.function.__name__: _source(a.function, task.id) for a in task.approaches}


@lru_cache(maxsize=64)
def score_source(task: OpenTask) -> str:
    """The grader runs this text, as `check` does, so that the two cannot differ."""
    return _source(task.score, "score")


def other_solutions(
    course: Course, assignment: str, tasks: Mapping[str, Task]
) -> dict[str, dict[str, str]]:
    """By task and name: the functions called `task__name` in tests/assignments/ID.py.

    Each comes with those of the file's imports and helper functions that it names.
    """
    path = course.other_solutions(assignment)
    found: dict[str, dict[str, str]] = {task: {} for task in tasks}
    try:
        body = ast.parse(path.read_bytes()).body if path.is_file() else []
    except SyntaxError as error:
        raise CourseError(
            f"tests/assignments/{path.name}, line {error.lineno}: {error.msg}."
        ) from None
    solutions = [n for n in body if isinstance(n, ast.FunctionDef) and "__" in n.name]
    shared = [node for node in body if node not in solutions]
    for node in solutions:
        task, _, name = node.name.partition("__")
        if task in course.outline.omitted_parts(assignment) and task not in tasks:
            continue
        if task not in tasks:
            raise task_error(path, task, f"{node.name} solves a task that tasks.py does not define")
        parts = [ast.unparse(helper) for helper in _needed_by(node, shared)]
        found[task][name] = "\n".join([*parts, _as_answer(node, task)])
    return found


def _needed_by(function: ast.stmt, shared: list[ast.stmt]) -> list[ast.stmt]:
    def names(node: ast.stmt) -> set[str]:
        return {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}

    def binds(node: ast.stmt) -> set[str]:
        if isinstance(node, ast.Import | ast.ImportFrom):
            return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
        return {node.name} if isinstance(node, ast.FunctionDef | ast.ClassDef) else names(node)

    wanted = names(function)
    for _ in shared:
        wanted = wanted.union(*(names(node) for node in shared if binds(node) & wanted))
    return [node for node in shared if binds(node) & wanted]
