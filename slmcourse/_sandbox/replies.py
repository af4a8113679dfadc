"""What a worker says. A student's code can write to the socket too, so none of it is trusted."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from slmcourse._kit import Failure, Observation, Opaque, decode, encode

_MOST_ENTRIES = 20_000_000


@dataclass(frozen=True)
class Reply:
    seen: Observation
    output: str = ""

    @property
    def outcome(self) -> Any:
        return self.seen.outcome


class Message(BaseModel):
    """The reply to a request, or a call of one of the functions that came with it."""

    output: str = ""
    warning: str = ""
    changed: tuple[int, ...] = ()
    solver: Literal["", "unbounded", "infeasible"] = ""
    value: Any = None
    failure: Failure | None = None
    callback: int | None = None
    arguments: Any = None

    def reply(self) -> Reply:
        if self.failure and self.failure.kind == "stopped":
            raise ValueError("only the judge stops a worker")
        outcome = self.failure or _decode_within_bounds(self.value)
        return Reply(
            Observation(outcome, self.changed, self.solver, self.warning[:200]), self.output
        )

    def call(self, function: Callable[..., Any]) -> dict[str, Any]:
        try:
            args, kwargs = _decode_within_bounds(self.arguments)
            return {"value": encode(function(*args, **kwargs))}
        except Exception as error:
            return {"error": type(error).__name__, "message": str(error)}


def _decode_within_bounds(data: Any) -> Any:
    """A short message can fill the judge's memory: NumPy pads every string to the longest."""
    entries, longest = _extent(data)
    return decode(data) if entries * longest <= _MOST_ENTRIES else Opaque("a huge value")


def _extent(data: Any) -> tuple[int, int]:
    """The number of entries, empty rows among them, and the length of the longest text."""
    if isinstance(data, dict):
        if "array" in data:
            return math.prod(max(size, 1) for size in data["array"][1]), 1
        data = list(data.values())
    if isinstance(data, list) and data:
        counts, lengths = zip(*map(_extent, data), strict=True)
        return sum(counts), max(lengths)
    return 1, max(len(data), 1) if isinstance(data, str) else 1
