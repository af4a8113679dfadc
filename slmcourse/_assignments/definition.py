"""Load an assignment's `tasks.py`, and refuse a malformed task by file and name."""

import inspect
import linecache
import math
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._kit import EXEMPT, use_kit
from slmcourse.tasks import Case, Group, Task


def task_error(path: Path, task_id: str, problem: str) -> CourseError:
    return CourseError(f"{Path(*path.parts[-3:]).as_posix()}, task {task_id}: {problem}.")


def load_tasks(course: Course, assignment: str) -> dict[str, Task]:
    """The tasks, in the order of their definition."""
    path = course.tasks_file(assignment)
    label = f"solutions/{assignment}/tasks.py"
    if not path.is_file():
        raise CourseError(f"{label} is missing.")
    use_kit(course.kit)
    module = ModuleType(f"_tasks_{assignment}")
    vars(module).update({"__file__": str(path), EXEMPT: True})
    sys.modules[module.__name__] = module
    linecache.checkcache(str(path))
    try:
        # Not imported: a cached .pyc can miss an edit made within the same second.
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    except Exception as error:
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)
        ]
        line = lines[0] if lines else getattr(error, "lineno", None)
        raise CourseError(
            f"{label}, line {line}{_next_definition(path, line)}: {type(error).__name__}: {error}"
        ) from None
    tasks: dict[str, Task] = {}
    for task in [value for value in vars(module).values() if isinstance(value, Task)]:
        for problem in _problems(task, tasks):
            raise task_error(path, task.id, problem)
        tasks[task.id] = task
    if not tasks:
        raise CourseError(f"{label} defines no task.")
    return tasks


def _next_definition(path: Path, line: int | None) -> str:
    """An error in a decorator's arguments belongs to the function below it."""
    lines = linecache.getlines(str(path))[(line or 1) - 1 :]
    names = [text[4:].partition("(")[0] for text in lines if text.startswith("def ")]
    return f" (at or above {names[0]})" if names else ""


def _is_positive(value: Any) -> bool:
    return isinstance(value, int | float) and 0 < value < math.inf


def _problems(task: Task, earlier: dict[str, Task]) -> Iterator[str]:
    if not (task.id.isascii() and task.id.isidentifier()):
        yield "its name must consist of ASCII letters, digits and underscores"
    if not _is_positive(task.points):
        yield f"points must be a positive number, not {task.points!r}"
    if not _is_positive(task.atol) or not (task.rtol == 0 or _is_positive(task.rtol)):
        yield "atol must be positive, and rtol at least 0"
    if task.most_calls is not None and not _is_positive(task.most_calls):
        yield f"most_calls must be a positive number, not {task.most_calls!r}"
    if not isinstance(task.see, str) or not task.see:
        yield "see must name a place in the book, as page#heading"
    for option in ("visible", "hidden", "uses", "ruled_out", "parts"):
        if not isinstance(getattr(task, option), list | tuple):
            yield f"{option} must be a list"
    if not task.visible:
        yield "it needs at least one visible case"
    if not task.hidden or not all(isinstance(group, Group) for group in task.hidden):
        yield "hidden must list at least one Group, and nothing else"
    if len({group.name for group in task.hidden}) < len(task.hidden):
        yield "two groups have the same name"
    for group in task.hidden:
        if not _is_positive(group.share) or not callable(group.draw):
            yield f"the group {group.name!r} needs a function to draw with and a positive share"
    for used in task.uses:
        if used not in earlier:
            yield f"it uses {used!r}, which is not an earlier task"
    names = [mistake.function.__name__ for mistake in task.mistakes]
    if len(set(names)) < len(names):
        yield "two mistakes have the same name"
    kinds = {parameter.kind for parameter in inspect.signature(task.reference).parameters.values()}
    if kinds - {inspect.Parameter.POSITIONAL_OR_KEYWORD}:
        yield "its function must have plain parameters only: no *, ** or /"


def in_order(task: Task, case: Case) -> dict[str, Any]:
    """A case in the order of the parameters: answers are called by position."""
    signature = inspect.signature(task.reference)
    if not isinstance(case, dict):
        raise TypeError(f"a case must be a dictionary of arguments, not a {type(case).__name__}")
    arguments = signature.bind(**case).arguments
    if list(arguments) != list(signature.parameters)[: len(arguments)]:
        raise TypeError("a case may leave out only the last parameters")
    return dict(arguments)
