"""Load an assignment's `tasks.py`, and refuse a malformed task by file and name."""

import builtins
import dis
import inspect
import linecache
import math
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._kit import EXEMPT, use_kit
from slmcourse.tasks import Case, Group, OpenTask, Task

_LITTLE, _MOST = 0.25, 0.6  # shares of the points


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
    if isinstance(task, OpenTask):
        yield from _open_problems(task, earlier)
    elif not task.visible:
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
        elif isinstance(earlier[used], OpenTask):
            yield f"it uses {used!r}, but the master never stands in for an open task"
    names = [mistake.function.__name__ for mistake in task.mistakes]
    if len(set(names)) < len(names):
        yield "two mistakes have the same name"
    kinds = {parameter.kind for parameter in inspect.signature(task.reference).parameters.values()}
    if kinds - {inspect.Parameter.POSITIONAL_OR_KEYWORD}:
        yield "its function must have plain parameters only: no *, ** or /"


def _open_problems(task: OpenTask, earlier: dict[str, Task]) -> Iterator[str]:
    for option, count in (("world", 1), ("problems", 2), ("practice", 2), ("score", 3)):
        function = getattr(task, option)
        is_named = isinstance(function, FunctionType) and function.__name__.isidentifier()
        if not is_named or function.__code__.co_argcount != count:
            yield f"{option} must be a function, made by def, of {count} parameter(s)"
    if any(isinstance(t, OpenTask) and t.world is not task.world for t in earlier.values()):
        yield "all open tasks of a project must have the same world"
    code = task.score.__code__
    for name in sorted({*_globals_in(code), *code.co_freevars} - {"np", *vars(builtins)}):
        yield f"its score uses {name}, but may use only np and what it imports or defines itself"
    if not isinstance(task.measure, str) or not task.measure:
        yield "measure must say what the score is called"
    steps, shares = [*task.thresholds], [*task.thresholds.values()]
    if not all(_is_positive(step) and round(step, 2) == step for step in steps):
        yield "each threshold must be a positive number of at most two decimals"
    is_rising = steps == sorted(steps) and all(group.share > 0 for group in task.hidden)
    if not is_rising or shares[-1:] != [1]:
        yield "thresholds and their shares must both rise, and the last share must be 1"
    if task.mistakes:
        yield "an open task has approaches, and no mistakes"
    due, approaches = [*inspect.signature(task.reference).parameters], task.approaches
    for approach in approaches:
        name = approach.function.__name__
        if [*inspect.signature(approach.function).parameters] not in (due, [*due, "world"]):
            yield f"the approach {name} must take {', '.join(due)}, and then at most world"
        bounds = (approach.at_least, approach.at_most, approach.elsewhere or 0)
        if not all(isinstance(b, int | float) and 0 <= b <= 1 for b in bounds):
            yield f"the shares of the approach {name} must lie between 0 and 1"
        if approach.at_least > approach.at_most:
            yield f"the approach {name} has at_least above at_most"
    if len({approach.function.__name__ for approach in approaches}) < len(approaches):
        yield "two approaches have the same name"


def missing_evidence(tasks: dict[str, OpenTask]) -> Iterator[tuple[str, str]]:
    """What a project's approaches leave unshown, with the task concerned."""
    for name, task in tasks.items():
        if not any(approach.at_most <= _LITTLE for approach in task.approaches):
            yield name, f"it needs a stock baseline: an approach with at_most={_LITTLE} or less"
        if not any(approach.at_least >= _MOST for approach in task.approaches):
            yield name, f"it needs a sound approach: one with at_least={_MOST} or more"
    tuned = [a for task in tasks.values() for a in task.approaches if a.elsewhere is not None]
    if tasks and not any(a.at_least >= _MOST > (a.elsewhere or 0) for a in tuned):
        yield [*tasks][-1], f"the project needs a sound approach with elsewhere below {_MOST}"


def _globals_in(code: CodeType) -> Iterator[str]:
    yield from (i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_in(constant)


def in_order(task: Task, case: Case) -> dict[str, Any]:
    """A case in the order of the parameters: answers are called by position."""
    signature = inspect.signature(task.reference)
    if not isinstance(case, dict):
        raise TypeError(f"a case must be a dictionary of arguments, not a {type(case).__name__}")
    arguments = signature.bind(**case).arguments
    if list(arguments) != list(signature.parameters)[: len(arguments)]:
        raise TypeError("a case may leave out only the last parameters")
    return dict(arguments)
