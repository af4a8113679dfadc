"""Open tasks: their problems, the practice file, and the one way from results to a score."""

import base64
import json
import math
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from slmkit._compare import Failure, WrongForm, conform
from slmkit._plain import decode, decode_formula, encode, encode_formula

_given: list[bytes] = []  # stands in for the file, while the course's own answers are tried


class Problem(NamedTuple):
    """One call of an open task's function.

    The answer gets `arguments`, by the names of its parameters. Only the score gets `truth`.
    `form` is a value of the shape that is due, such as `np.zeros(n)` or a tuple of such.
    """

    arguments: Mapping[str, Any]
    truth: Any
    form: Any


class Unscorable(Exception):
    """The course's scoring failed, which is no fault of the answer."""


@dataclass(frozen=True)
class Scores:
    each: list[float]
    objections: list[str]  # why results were refused, without repeats

    @property
    def result(self) -> float:
        """The mean to two decimals. A mean of fractions can be an exact half, which goes up."""
        return math.floor(100 * math.fsum(self.each) / len(self.each) + 0.5 + 1e-6) / 100


def scorer(source: str) -> Callable[..., Any]:
    """The function `score` from its text, with nothing around it but NumPy."""
    namespace: dict[str, Any] = {"np": np}
    exec(compile(source, "<score>", "exec"), namespace)
    return namespace["score"]


def score_all(source: str, problems: Sequence[Problem], outcomes: Sequence[Any]) -> Scores:
    """A problem scores 0 at the least, and so does one without a valid result."""
    score = scorer(source)
    found = [_score_one(score, *pair) for pair in zip(problems, outcomes, strict=True)]
    objections = dict.fromkeys(value for value in found if isinstance(value, str))
    return Scores([0.0 if isinstance(value, str) else value for value in found], [*objections])


def _score_one(score: Callable[..., Any], problem: Problem, outcome: Any) -> float | str:
    if isinstance(outcome, Failure):
        return 0.0
    try:
        result = conform(outcome, problem.form)
    except WrongForm:
        return f"It must return {_shape_of(problem.form)}."
    if not _is_finite(result):
        return "Its result holds NaN or infinity. Look for an overflow or a division by zero."
    try:
        with np.errstate(all="ignore"):
            value = score(result, problem.arguments, problem.truth)
        if isinstance(value, str):
            return value
        if not float(value) < math.inf:
            raise ValueError(f"the score is {value}")
    except Exception as error:
        raise Unscorable(f"{type(error).__name__}: {error}") from error
    return max(float(value), 0.0)


def _shape_of(form: Any) -> str:
    if isinstance(form, tuple | list):
        return f"{len(form)} items: {', then '.join(map(_shape_of, form))}"
    return f"an array of shape {np.shape(form)}" if np.ndim(form) else "a single number"


def _is_finite(result: Any) -> bool:
    if isinstance(result, tuple | list):
        return all(map(_is_finite, result))
    return bool(np.isfinite(result).all())


def standing(result: float, thresholds: Mapping[float, float]) -> str:
    """What a result earns, and what would earn more."""
    share = max((share for least, share in thresholds.items() if result >= least), default=0)
    if share == 1:
        return "That reaches the highest threshold."
    step = min(least for least in thresholds if least > result)
    earned = f"{share:.0%}" if share else "none"
    return (
        f"That is worth {earned} of the points. "
        f"The next threshold is {step:g}, for {thresholds[step]:.0%}."
    )


def pack_problems(value: Any) -> str:
    text = json.dumps(encode(value, encode_formula))
    return base64.b64encode(zlib.compress(text.encode(), 1)).decode()


def unpack_problems(text: str | bytes) -> Any:
    return decode(_parsed(text), decode_formula)


@lru_cache(maxsize=1)  # an answer may ask for the practice problems in every call
def _parsed(text: str | bytes) -> Any:
    return json.loads(zlib.decompress(base64.b64decode(text)))


@contextmanager
def practising_on(content: bytes) -> Iterator[None]:
    _given.append(content)
    try:
        yield
    finally:
        _given.pop()


def read_practice(file: str, task: str) -> tuple[str, list[Problem]]:
    """The name of the world, and a task's problems."""
    if not (file or _given):
        raise LookupError(f"No open task {task!r} is loaded. Has the first code cell been run?")
    folder, beside_kit = Path(file).stem, Path(sys.modules["slmkit"].__path__[0]).parent
    places = (Path(file), Path(folder, file), beside_kit / file, beside_kit / folder / file)
    path = next((place for place in places if place.is_file()), None)
    if not (_given or path):
        raise FileNotFoundError(f"{file} is missing. Copy it from the download to this folder.")
    try:
        world, problems = unpack_problems(path.read_bytes() if path and not _given else _given[-1])
    except (ValueError, zlib.error):
        raise OSError(f"{file} is damaged. Copy it again from the download.") from None
    if task not in problems:
        raise LookupError(f"{file} has problems for {', '.join(problems)}, and none for {task!r}.")
    return world, [Problem(*problem) for problem in problems[task]]


def world_mark(world: str) -> str:
    return f"[practice data: {world}]"


def worlds_in(text: str) -> set[str]:
    return set(re.findall(r"\[practice data: (\w{1,16})\]", text))


def results_in(output: str) -> dict[str, float]:
    """By open task, the best result that this output of `check` or `summary` shows."""
    found = re.findall(r"^[✓△✗] (\w+): .{1,200} (\d{1,20}\.\d\d) \[practice data", output, re.M)
    return dict(sorted((task, float(result)) for task, result in found))
