"""Call a student's function once, and turn whatever happens into plain data."""

import difflib
import itertools
import random
import re
import subprocess
import sys
import traceback
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Literal

import numpy as np

from slmkit import _rules
from slmkit._compare import Failure, miss
from slmkit._plain import decode, encode

_LONGEST_MESSAGE = 500
_OF_THE_MACHINE = (ImportError, OSError, subprocess.SubprocessError, BrokenExecutor)
_SAYS_SO = re.compile(r"\binstall|not available|was removed|can't start new thread", flags=re.I)


class TooManyCalls(Exception):
    """An answer has called the functions among its arguments more often than its task allows."""


@dataclass(frozen=True)
class Observation:
    """One call: its result or `Failure`, and what else it did."""

    outcome: Any
    changed: tuple[int, ...] = ()  # the positions of the arguments that it altered
    solver: Literal["", "unbounded", "infeasible"] = ""
    warning: str = ""


def observe(
    namespace: dict[str, Any],
    name: str,
    arguments: Sequence[Any],
    ruled_out: Collection[str],
    most_calls: int | None = None,
) -> Observation:
    """Warnings are noted, unless the student's own filters make errors of them.

    Under a budget they never do, since the second try would spend the calls again.
    """
    copies: list[Any] = []
    errors = [rule for rule in warnings.filters if rule[0] == "error" and most_calls is None]
    with warnings.catch_warnings(record=True) as caught, _solver_statuses() as statuses:
        warnings.simplefilter("always")
        warnings.filters = [*errors, *warnings.filters]
        outcome = call(namespace, name, arguments, ruled_out, most_calls, copies)
    pairs = enumerate(zip(arguments, copies, strict=False))
    changed = tuple(i for i, (before, after) in pairs if _has_changed(before, after))
    status = statuses[-1].removesuffix("_inaccurate") if statuses else ""
    solver: Any = status if status in ("unbounded", "infeasible") else ""
    warning = " ".join(str(caught[0].message).split())[:200] if caught else ""
    return Observation(outcome, changed, solver, warning)


def call(
    namespace: dict[str, Any],
    name: str,
    arguments: Sequence[Any],
    ruled_out: Collection[str],
    most_calls: int | None = None,
    copies: list[Any] | None = None,
) -> Any:
    """The function's result, or a `Failure`. It gets `copies`, so it cannot spoil a later case."""
    function, copies = namespace.get(name), [] if copies is None else copies
    if not callable(function):
        return Failure("undefined", name)
    _rules.called.clear()
    try:
        copies[:] = _copies(arguments, most_calls)
        try:
            result = function(*copies)
        except Warning:  # the student's own filter made an error of it, but warnings cost nothing
            with warnings.catch_warnings(action="ignore"):
                result = function(*_copies(arguments, most_calls))
        outcome = decode(encode(result))
    except (Exception, SystemExit) as error:
        outcome = failure_from(error, namespace)
    broken = [rule for rule in _rules.called if rule in ruled_out]
    return Failure("ruled_out", broken[0]) if broken else outcome


def _has_changed(before: Any, after: Any) -> bool:
    """A step there and back, which leaves only rounding, is no change."""
    if isinstance(before, np.ndarray) and np.array_equal(before, after):
        return False
    if not isinstance(before, np.ndarray | list | tuple | dict):
        return False
    try:
        old, new = encode(before), encode(after)
    except RecursionError:
        return True
    return old != new and miss(decode(new), decode(old), 1e-12, 1e-14) > 1


@contextmanager
def _solver_statuses() -> Iterator[list[str]]:
    statuses: list[str] = []
    problem: Any = getattr(sys.modules.get("cvxpy"), "Problem", None)
    if problem is None:
        yield statuses
        return
    solve = problem.solve

    def noting(self: Any, *args: Any, **kwargs: Any) -> Any:
        value = solve(self, *args, **kwargs)
        statuses.append(str(self.status))
        return value

    problem.solve = noting
    try:
        yield statuses
    finally:
        problem.solve = solve


def _copies(arguments: Sequence[Any], most_calls: int | None) -> list[Any]:
    count = itertools.count(1)

    def rationed(function: Callable[..., Any]) -> Callable[..., Any]:
        def counting(*args: Any, **kwargs: Any) -> Any:
            if most_calls is not None and next(count) > most_calls:
                raise TooManyCalls(f"this task allows {most_calls:,} calls for each case")
            return function(*args, **kwargs)

        return function if most_calls is None else counting

    return decode(encode(list(arguments), lambda f: f), rationed)


def failure_from(error: BaseException, namespace: dict[str, Any]) -> Failure:
    """Describe an exception by the innermost line of the student's own code."""
    frames = list(traceback.walk_tb(error.__traceback__))
    own = [(frame.f_code, line) for frame, line in frames if frame.f_globals is namespace]
    file, line = (own[-1][0].co_filename, own[-1][1]) if own else ("", 0)
    if isinstance(error, NotImplementedError) and frames[-1][0].f_globals is namespace:
        return Failure("unfinished", own[-1][0].co_name, "", file, line)
    name = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    message = str(error)[:_LONGEST_MESSAGE]
    is_external = isinstance(error, _OF_THE_MACHINE) or _lacks(error) or _SAYS_SO.search(message)
    return Failure("raised", name, message, file, line, bool(is_external))


def _lacks(error: BaseException) -> bool:
    """Whether a module lacks a name, as another version may, and that name is no mere typo."""
    if not (isinstance(error, AttributeError) and isinstance(error.obj, ModuleType)):
        return False
    return not difflib.get_close_matches(error.name or "", dir(error.obj), cutoff=0.85)


def fix_randomness() -> None:
    """Make an answer that draws from the global generators earn the same points every time."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
