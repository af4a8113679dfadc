"""What a result or a hand-out was made from. Whatever is out of date, it is by one of these.

A task's fingerprint covers all that can move its points, and none of its words. A submission's
covers its files. The text's covers what a hand-out is made from, and never affects a grade.
"""

import functools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, MethodType
from typing import Any

import numpy as np

from slmcourse._assignments.suites import Suite
from slmcourse._assignments.variants import score_source
from slmcourse._content import package_folder
from slmcourse._course import Course
from slmcourse._files import digest, files_in
from slmcourse._kit import Failure, Formula, conform
from slmcourse.tasks import OpenTask, Task

_GRADING_CODE = ("_assignments", "_judging", "_submissions", "_sandbox", "_worker", "_examining")


def of_submission(files: Mapping[str, bytes], unread: Mapping[str, str]) -> str:
    return digest([*files, *files.values(), repr(unread)])


def of_text(course: Course, assignment: str, data: Mapping[str, bytes]) -> str:
    paths = (course.master(assignment), course.tasks_file(assignment))
    sources = [path.read_bytes().replace(b"\r\n", b"\n") for path in paths]
    unlinked = [n for n in sorted(course.outline.omitted) if n.encode() in b"".join(sources)]
    omitted = [*unlinked, *course.outline.omitted_parts(assignment)]
    return digest([*sources, *omitted, *data, *data.values(), course.settings.book.url])


def of_task(suite: Suite, path: Path, setting: str) -> str:
    """By the cases and results themselves, so that new software alone outdates no grade."""
    task, trials = suite.task, (suite.visible, suite.hidden)
    results = suite.hidden.expected
    if certify := task.certificate:  # the results themselves need not be unique
        pairs = zip(results, suite.hidden.cases, strict=True)
        results = [certify(conform(result, result), case) for result, case in pairs]
    groups = [(group.name, group.share, len(indices)) for group, indices in suite.groups]
    inputs = [setting, float(task.points), groups, [trial.cases for trial in trials], _rules(task)]
    exact = _Describer(path, rtol=1e-7, atol=1e-9).words(inputs)
    rough = _Describer(path, task.rtol, task.atol).words([results, suite.visible.expected])
    return digest([*exact, *rough])


def of_world(world: Any, seed: str) -> str:
    return digest([seed, *_Describer(Path(), rtol=1e-7, atol=1e-9).words(world)])[:8]


def of_behaviour(task: Task, outcomes: Iterable[Any]) -> str:
    """Equal for results that differ only by rounding, but for the rare one on an edge."""
    plain = [(o.kind, o.name) if isinstance(o, Failure) else o for o in outcomes]
    return digest(_Describer(Path(), 100 * task.rtol, 100 * task.atol).words(plain))


def under_settings(fingerprint: str, course: Course) -> str:
    """For an answer that met a limit or changed an argument: the settings decide its points too."""
    return digest([fingerprint, course.settings.for_the_grader()])


def accepted(tasks: Mapping[str, str], course: Course) -> dict[str, tuple[str, str]]:
    """By task, the fingerprints of a result that is up to date."""
    return {task: (own, under_settings(own, course)) for task, own in tasks.items()}


def of_recipe(task: Task, path: Path) -> str:
    """All the code from which a task's cases and results are worked out: a key for the cache."""
    draws = [(group.name, group.draw) for group in task.hidden]
    if isinstance(task, OpenTask):
        sources: list[Any] = [task.world, task.practice, task.problems]
        draws = [(source.__name__, source) for source in sources]
    describer = _Describer(path, is_recipe=True)
    return digest(describer.words([task, task.visible, draws, _rules(task)]))


def of_software(course: Course) -> str:
    kit = files_in(course.kit)
    return digest([_installed_code(), *kit, *kit.values()])


@functools.cache
def _installed_code() -> str:
    folders = [package_folder("slmlib"), package_folder("slmkit")]
    folders += [package_folder("slmcourse") / name for name in _GRADING_CODE]
    sources = [path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py"))]
    sources += [path.read_bytes() for path in sorted(package_folder("slmcourse").glob("*.py"))]
    return digest([np.__version__, *sources])


def _rules(task: Task) -> list[Any]:
    mistakes = {mistake.function.__name__: mistake.function for mistake in task.mistakes}
    limits = [repr((task.rtol, task.atol)), task.uses, task.ruled_out, task.most_calls]
    if isinstance(task, OpenTask):
        return [*limits, repr(task.thresholds), score_source(task)]
    return [*limits, len(task.parts), task.certificate, mistakes]


class _Describer:
    """Spells out data, and the functions of `tasks.py` with all that they use of that file.

    With tolerances, numbers are rounded to them, since last digits vary between machines.
    """

    def __init__(
        self, path: Path, rtol: float = 0, atol: float = 0, *, is_recipe: bool = False
    ) -> None:
        self._path, self._rtol, self._atol, self._is_recipe = path, rtol, atol, is_recipe
        self._seen: list[FunctionType] = []

    def words(self, value: Any) -> Iterator[str | bytes]:
        if isinstance(value, np.ndarray | np.generic | float):
            yield from self._numbers(np.asarray(value))
        elif value is None or isinstance(value, int | complex | str | bytes | range):
            yield repr(value)
        elif isinstance(value, Mapping):
            yield from self._all("dict", value.items())
        elif isinstance(value, set | frozenset):
            yield from self._all("set", sorted(value, key=repr))
        elif isinstance(value, list | tuple):
            yield from self._all("list", value)
        elif isinstance(value, Formula):
            yield from self._all("formula", [value.source, value.constants])
        elif isinstance(value, functools.partial):
            yield from self._all("partial", [value.func, value.args, value.keywords])
        elif isinstance(value, Task):
            yield from self._all(value.id, [value.reference] if self._is_recipe else [])
        elif callable(value) and callable(wrapped := getattr(value, "__wrapped__", None)):
            yield from self._all("decorated", [wrapped])
        elif isinstance(value, CodeType):
            yield from self._all("code", [value.co_code, value.co_names, value.co_consts])
        elif isinstance(value, FunctionType):
            yield from self._function(value)
        else:
            yield from self._foreign(value)

    def _all(self, kind: str, values: Iterable[Any]) -> Iterator[str | bytes]:
        yield kind
        for value in values:
            yield from self.words(value)
        yield "end"

    def _numbers(self, array: np.ndarray) -> Iterator[str | bytes]:
        if array.dtype.kind == "f" and self._atol:
            steps = np.abs(array.astype(float)) / self._atol
            steps = np.log1p(steps * self._rtol) / self._rtol if self._rtol else steps
            array = np.nan_to_num(np.sign(array) * np.round(steps), nan=0.5) + 0.0
        yield str(array.shape)
        yield array.tobytes() if array.dtype.kind == "f" else repr(array.tolist())

    def _function(self, function: FunctionType) -> Iterator[str | bytes]:
        if function in self._seen:
            yield f"function {self._seen.index(function)}"
            return
        self._seen.append(function)
        code, known = function.__code__, function.__globals__
        if code.co_filename != str(self._path) and "<" not in function.__qualname__:
            yield function.__qualname__  # a library's, and the same whoever imports it
            return
        if function.__doc__:
            code = code.replace(co_consts=(None, *code.co_consts[1:]))
        closure = [cell.cell_contents for cell in function.__closure__ or ()]
        used = {name: known[name] for name in _names_in(code) if name in known}
        defaults = [function.__defaults__, function.__kwdefaults__]
        yield from self._all("function", [code, defaults, closure, used])

    def _foreign(self, value: Any) -> Iterator[str | bytes]:
        """A library's module or class goes by its name."""
        name = getattr(value, "__name__", "")
        yield name or type(value).__name__
        is_own = str(getattr(value, "__module__", "")).startswith("_tasks_")
        if self._is_recipe and (is_own or not name or isinstance(value, MethodType)):
            yield self._path.read_bytes()  # any line of the file may have shaped it


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
