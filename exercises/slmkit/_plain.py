"""Plain data: the values that pass between a student's function and whatever judges it.

`decode` builds numbers, text, arrays and containers, and runs nothing.
"""

import base64
import numbers
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

_LARGEST_ARRAY = 1_000_000  # entries; no task deals in more, and a larger one only costs time
_DTYPES = {"b": "?", "i": "<i8", "u": "<i8", "f": "<f8"}
_CONTAINERS: dict[str, Callable[[Any], Any]] = {"tuple": tuple, "set": frozenset, "dict": dict}


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not plain data."""

    description: str

    def __repr__(self) -> str:
        return self.description


class Formula:
    """A function given as text, so that a check can carry it and show it to the student."""

    def __init__(self, source: str, /, **constants: Any) -> None:
        self.source = source
        self.constants = constants
        self._function = eval(source, {"np": np, **constants})

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(*args, **kwargs)


def encode(value: Any, function: Callable[[Any], Any] | None = None) -> Any:
    """Turn a value into what `json` can write. `function` gives a callable's representation."""
    if isinstance(value, np.generic):
        value = float(value) if isinstance(value, np.floating) else value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, numbers.Complex) and value.imag == 0:
        return float(value.real)
    if isinstance(value, list | range):
        return [encode(item, function) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [encode(item, function) for item in value]}
    if isinstance(value, Set):
        return {"set": [encode(item, function) for item in sorted(value, key=repr)]}
    if isinstance(value, Mapping):
        return {"dict": [[encode(key), encode(item, function)] for key, item in value.items()]}
    if isinstance(value, Opaque):
        return {"opaque": value.description}
    if type(value).__module__.startswith("cvxpy"):
        return {"opaque": "a cvxpy expression (its numbers are in .value)"}
    if type(value).__module__.startswith("scipy.sparse"):
        return _encode_array(value.toarray())
    if hasattr(value, "__array__") and not isinstance(value, type):
        return _encode_array(np.asarray(value))
    if callable(value):
        return {"function": function(value)} if function else {"opaque": "a function"}
    return {"opaque": f"an object of type {type(value).__name__}"}


def _encode_array(array: np.ndarray) -> Any:
    if array.size > _LARGEST_ARRAY:
        return {"opaque": f"an array of shape {array.shape}"}
    if array.dtype.kind == "c" and not array.imag.any():
        array = array.real
    if array.dtype.kind == "U":
        return {"text": array.tolist()}
    if array.dtype.kind not in _DTYPES:
        return encode(array.tolist())
    data = base64.b64encode(array.astype(_DTYPES[array.dtype.kind]).tobytes()).decode()
    return {"array": [array.dtype.kind, list(array.shape), data]}


def decode(data: Any, function: Callable[[Any], Any] | None = None) -> Any:
    """The inverse of `encode`. Without `function`, callables are refused."""
    if isinstance(data, list):
        return [decode(item, function) for item in data]
    if not isinstance(data, dict):
        return data
    ((tag, body),) = data.items()
    if tag in _CONTAINERS:
        return _CONTAINERS[tag](decode(item, function) for item in body)
    if tag == "array":
        kind, shape, text = body
        return np.frombuffer(base64.b64decode(text), _DTYPES[kind]).reshape(shape).copy()
    if tag == "text":
        return np.array(body, dtype=str)
    if tag == "opaque":
        return Opaque(str(body))
    if tag == "function" and function:
        return function(body)
    raise ValueError(f"not plain data: {tag}")


def encode_formula(formula: Formula) -> list[Any]:
    return [formula.source, encode(formula.constants)]


def decode_formula(body: list[Any]) -> Formula:
    """This evaluates the text, so it is for the course's own formulas only."""
    return Formula(body[0], **decode(body[1]))
