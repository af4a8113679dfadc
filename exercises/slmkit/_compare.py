"""How far a result is from the right one, and which named mistake it matches."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np


@dataclass(frozen=True)
class Failure:
    """What a call gave instead of a result."""

    kind: Literal["undefined", "unfinished", "raised", "ruled_out", "stopped"]
    name: str = ""  # the exception's type, the routine, or the unfinished function
    message: str = ""
    file: str = ""
    line: int = 0
    is_external: bool = False  # the machine lacked or refused something


class WrongForm(Exception):
    """The result's type or shape is not the one that is due."""


def conform(result: Any, like: Any) -> Any:
    """Give `result` the form of `like`: a list becomes an array, a NumPy scalar a float."""
    if isinstance(like, dict | str) or like is None:
        if type(result) is not type(like):
            raise WrongForm
        return result
    if isinstance(like, frozenset):
        if not isinstance(result, frozenset | list | tuple | np.ndarray):
            raise WrongForm
        try:
            return frozenset(result)
        except TypeError:
            raise WrongForm from None
    if isinstance(like, tuple | list):
        if isinstance(result, np.ndarray):
            result = result.tolist()
        if not isinstance(result, tuple | list) or len(result) != len(like):
            raise WrongForm
        return type(like)(map(conform, result, like))
    if not isinstance(like, np.ndarray | int | float):
        raise WrongForm
    try:
        array = np.asarray(result)
    except ValueError:
        raise WrongForm from None
    is_text = np.asarray(like).dtype.kind == "U"
    if array.shape != np.shape(like) or (array.size and array.dtype.kind not in _kinds(is_text)):
        raise WrongForm
    return array if is_text else array.astype(float)[()]


def _kinds(is_text: bool) -> str:
    return "U" if is_text else "biuf"


def miss(result: Any, expected: Any, rtol: float, atol: float) -> float:
    """The largest error as a multiple of the tolerance: 1 or less counts as equal."""
    try:
        result = conform(result, expected)
    except WrongForm:
        return math.inf
    if isinstance(expected, dict):
        if result.keys() != expected.keys():
            return math.inf
        return miss([result[key] for key in expected], list(expected.values()), rtol, atol)
    if isinstance(expected, tuple | list):
        parts = zip(result, expected, strict=True)
        return max((miss(got, due, rtol, atol) for got, due in parts), default=0.0)
    if expected is None or isinstance(expected, str | frozenset):
        return 0.0 if result == expected else math.inf
    due = np.asarray(expected)
    if due.dtype.kind == "U":
        return 0.0 if np.all(result == due) else math.inf
    with np.errstate(all="ignore"):
        # Equal NaNs and infinities match, since a named mistake may produce them.
        same = (result == due) | (np.isnan(result) & np.isnan(due))
        errors = np.abs(result - due) / (atol + rtol * np.abs(due))
    return float(np.max(np.where(same, 0.0, np.where(np.isnan(errors), np.inf, errors)), initial=0))


def misses(result: Any, expected: Any, rtol: float, atol: float, parts: int) -> list[float]:
    """`miss` for each part of a result that has several."""
    if isinstance(result, np.ndarray) and result.ndim and parts > 1:
        result = list(result)
    is_split = all(isinstance(v, tuple | list) and len(v) == parts > 1 for v in (result, expected))
    if is_split:
        return [miss(got, due, rtol, atol) for got, due in zip(result, expected, strict=True)]
    return [miss(result, expected, rtol, atol)] * parts


def count_parts(results: Sequence[Any]) -> int:
    """Results have parts if all are tuples of one small length."""
    lengths = {len(result) if isinstance(result, tuple) else 1 for result in results}
    return length if len(lengths) == 1 and 1 < (length := lengths.pop()) <= 5 else 1


def diagnose(
    outcomes: Sequence[Any],
    failed: Iterable[int],
    mistakes: Mapping[str, Sequence[Any]],
    distance: Callable[[int, Any, Any], float],
) -> str | None:
    """The one mistake whose outcomes equal the student's on every case, if there is one."""
    # Many different faults raise the same exception or return None: only values tell them apart.
    if all(outcomes[i] is None or isinstance(outcomes[i], Failure) for i in failed):
        return None

    def agree(index: int, ours: Any, theirs: Any) -> bool:
        if isinstance(ours, Failure) or isinstance(theirs, Failure):
            return isinstance(ours, Failure) and isinstance(theirs, Failure)
        return distance(index, ours, theirs) <= 1

    matches = [
        name
        for name, wrong in mistakes.items()
        if all(agree(i, *pair) for i, pair in enumerate(zip(outcomes, wrong, strict=True)))
    ]
    return matches[0] if len(matches) == 1 else None
