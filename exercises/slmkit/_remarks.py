"""Sentences that tell a student what went wrong on a visible case."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from slmkit._calling import Observation
from slmkit._compare import Failure, WrongForm, conform
from slmkit._plain import Formula, Opaque

_LONGEST_VALUE = 400


def remark(
    arguments: Mapping[str, Any],
    seen: Observation,
    expected: Any,
    *,
    is_unique: bool = True,
    is_withheld: bool = False,
) -> str:
    """Say what the function did with these arguments, and what was due."""
    given = ", ".join(f"{name} = {_show(value, 10)}" for name, value in arguments.items())
    given, outcome = given if len(given) <= _LONGEST_VALUE else "the input below", seen.outcome
    right = "the right result is" if is_unique else "one right result is"
    if isinstance(outcome, Failure) and outcome.kind == "stopped":
        return f"It was stopped while working on {given}."
    if is_withheld:
        mended = "also with your earlier errors mended"
        return f"With {given} it fails, {mended}; {right} {show(expected, 7)}."
    if isinstance(outcome, Failure):
        place = f" in line {outcome.line}" if outcome.line else ""
        return f"With {given} your code raised {outcome.name}{place}: {outcome.message}"
    try:
        conform(outcome, expected)
    except WrongForm:
        if isinstance(outcome, list) and isinstance(expected, np.ndarray):
            # A list may stand for an array, so its shape is at fault.
            with suppress(ValueError, TypeError):
                outcome = np.array(outcome, dtype=expected.dtype)
        came, due = form(outcome), form(expected)
        if came != due:  # otherwise the difference lies deeper, and the values show it
            hint = (
                " Is the return statement missing?" if outcome is None and not seen.solver else ""
            )
            if all(map(_is_a_row, (outcome, expected))):
                hint = f" You returned {show(outcome, 7)}; {right} {show(expected, 7)}."
            return f"With {given} you returned {came}, but {due} is due.{hint}"
    if show(outcome, 7) == show(expected, 7):
        got, due = show(outcome, 15), show(expected, 15)
    else:
        got, due = (show(_without_noise(value, expected), 7) for value in (outcome, expected))
        got, due = (show(outcome, 7), show(expected, 7)) if got == due else (got, due)
    return f"With {given} you returned {got}; {right} {due}."


def _is_a_row(value: Any) -> bool:
    """Of two rows that differ in length, only the entries show what is missing or too much."""
    return isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim == 1)


def changes_its_argument(names: Sequence[str]) -> str:
    return (
        f"Your function changes its argument {' and '.join(names)}, so the caller's data is "
        "different afterwards. Work on a copy: `a = a / 2` makes one, and `a /= 2` does not."
    )


def pasteable(name: str, arguments: Mapping[str, Any]) -> str:
    """The call, as code that gives exactly this input."""
    items = [f"{key}={_code(value)}" for key, value in arguments.items()]
    if sum(map(len, items)) < 80:
        return f"{name}({', '.join(items)})"
    return "\n".join([f"{name}(", *(f"    {item}," for item in items), ")"])


def _code(value: Any) -> str:
    if isinstance(value, np.ndarray):
        if not value.size:
            return (
                f"np.zeros({value.shape}, dtype={'int' if value.dtype.kind in 'iu' else 'float'})"
            )
        return f"np.array({_code(value.tolist())})"
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Formula):
        if not value.constants:
            return value.source
        bound = ", ".join(f"{key}={_code(item)}" for key, item in value.constants.items())
        return f"(lambda {bound}: {value.source})()"
    if isinstance(value, float) and not np.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_code(k)}: {_code(item)}" for k, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(map(_code, value))
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    return "..." if callable(value) else repr(value)


def form(value: Any) -> str:
    """A value's type and shape, in words."""
    if value is None or isinstance(value, Opaque):
        return repr(value)
    if isinstance(value, bool):
        return "True or False"
    if isinstance(value, int | float):
        return "a single number"
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}" if value.ndim else "a single number"
    if isinstance(value, tuple) and 0 < len(value) <= 5:
        return f"a tuple ({', '.join(map(form, value))})"
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of length {len(value)}"
    if isinstance(value, str):
        return "a string"
    return "a dictionary" if isinstance(value, dict) else "a set"


def show(value: Any, digits: int) -> str:
    """A value as a student would type it, cut if it is long."""
    text = _show(value, digits)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + " …"


def _without_noise(value: Any, expected: Any) -> Any:
    """A solver leaves 1e-11 where 0 is meant."""
    if isinstance(value, tuple) and isinstance(expected, tuple):
        return tuple(map(_without_noise, value, expected))
    if all(isinstance(v, np.ndarray) and v.dtype.kind == "f" for v in (value, expected)):
        largest = np.max(abs(expected), where=np.isfinite(expected), initial=0)
        return np.where(abs(value) < 1e-8 * min(largest, 1), 0.0, value)
    return value


def _show(value: Any, digits: int) -> str:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        digits = max(digits, len(f"{abs(value):.0f}") + 1) if abs(value) < 1e15 else digits
        return repr(float(f"{value:.{digits}g}"))
    if isinstance(value, Formula):
        bound = ", ".join(f"{name} = {_show(v, digits)}" for name, v in value.constants.items())
        return f"({value.source}, where {bound})" if bound else f"({value.source})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_show(v, digits)}" for key, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(_show(item, digits) for item in value[:_LONGEST_VALUE])
        if isinstance(value, list):
            return f"[{items}]"
        return f"({items},)" if len(value) == 1 else f"({items})"
    if callable(value):
        return "a function"
    return repr(set(value) if isinstance(value, frozenset) else value)
