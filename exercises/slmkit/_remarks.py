"""Sentences that tell a student what went wrong on a visible case."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from slmkit._compare import Failure, WrongForm, conform
from slmkit._plain import Formula, Opaque

_LONGEST_VALUE = 400


def remark(arguments: Mapping[str, Any], outcome: Any, expected: Any) -> str:
    """Say what the function did with these arguments, and what was due."""
    given = ", ".join(f"{name} = {show(value, 10)}" for name, value in arguments.items())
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
            hint = " Is the return statement missing?" if outcome is None else ""
            return f"With {given} you returned {came}, but {due} is due.{hint}"
    digits = 4 if show(outcome, 4) != show(expected, 4) else 10
    return (
        f"With {given} you returned {show(outcome, digits)}; "
        f"the right result is {show(expected, digits)}."
    )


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


def _show(value: Any, digits: int) -> str:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, float):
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
    return repr(set(value) if isinstance(value, frozenset) else value)
