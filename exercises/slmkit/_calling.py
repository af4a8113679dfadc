"""Call a student's function once, and turn whatever happens into plain data."""

import itertools
import random
import re
import subprocess
import traceback
import warnings
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import BrokenExecutor
from types import ModuleType
from typing import Any

import numpy as np

from slmkit import _rules
from slmkit._compare import Failure
from slmkit._plain import decode, encode

_LONGEST_MESSAGE = 500
_OF_THE_MACHINE = (ImportError, OSError, subprocess.SubprocessError, BrokenExecutor)
_SAYS_SO = re.compile(r"\binstall|not available|was removed|can't start new thread", flags=re.I)


class TooManyCalls(Exception):
    """An answer has called the functions among its arguments more often than its task allows."""


def call(
    namespace: dict[str, Any],
    name: str,
    arguments: Sequence[Any],
    ruled_out: Collection[str],
    most_calls: int | None = None,
) -> Any:
    """The function's result, or a `Failure`. It gets copies, so it cannot spoil a later case."""
    function = namespace.get(name)
    if not callable(function):
        return Failure("undefined", name)
    _rules.called.clear()
    try:
        try:
            result = function(*_copies(arguments, most_calls))
        except Warning:  # the student's own filter made an error of it, but warnings cost nothing
            with warnings.catch_warnings(action="ignore"):
                result = function(*_copies(arguments, most_calls))
        outcome = decode(encode(result))
    except (Exception, SystemExit) as error:
        outcome = failure_from(error, namespace)
    broken = [rule for rule in _rules.called if rule in ruled_out]
    return Failure("ruled_out", broken[0]) if broken else outcome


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
    lacks_a_name = isinstance(error, AttributeError) and isinstance(error.obj, ModuleType)
    is_external = isinstance(error, _OF_THE_MACHINE) or lacks_a_name or _SAYS_SO.search(message)
    return Failure("raised", name, message, file, line, bool(is_external))


def fix_randomness() -> None:
    """Make an answer that draws from the global generators earn the same points every time."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
