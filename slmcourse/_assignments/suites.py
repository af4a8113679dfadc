"""Draw a task's hidden cases, and screen them until they tell right from wrong."""

import hashlib
import itertools
import math
import pkgutil
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from slmcourse._assignments.definition import in_order, task_error
from slmcourse._kit import (
    Failure,
    call,
    conform,
    count_parts,
    decode,
    encode,
    miss,
    misses,
    unpack_mistakes,
)
from slmcourse.tasks import Case, Group, Task

CLEAR_MISS = 10  # in multiples of the tolerance
_MOST_DRAWS = 25


@dataclass(frozen=True)
class Trial:
    """Cases, with what the reference and each named mistake make of them."""

    cases: list[dict[str, Any]]
    expected: list[Any]
    mistakes: dict[str, list[Any]]


@dataclass(frozen=True)
class Suite:
    task: Task
    visible: Trial
    hidden: Trial
    groups: list[tuple[Group, range]]
    draw: int  # how many draws the screen refused before this one

    @cached_property
    def parts(self) -> int:
        task = self.task
        return max(len(task.parts), 1) if task.certificate else count_parts(self.hidden.expected)

    def distance(self, index: int, result: Any, other: Any) -> float:
        """How far two results on a hidden case are apart, in multiples of the tolerance."""
        return max(
            self.misses(self.hidden.cases[index], self.hidden.expected[index], result, other)
        )

    def misses(self, case: Case, like: Any, result: Any, other: Any) -> list[float]:
        """The distance part by part, on any case. `like` is the reference's result."""
        task, pair = self.task, (result, other)
        if task.certificate is not None:
            try:
                with np.errstate(all="ignore"):
                    first, second = (task.certificate(conform(r, like), case) for r in pair)
                pair = decode(encode((first, second)))
            except Exception:  # a result so wrong, in form or as NaN, that it has no certificate
                return [0.0 if miss(*pair, task.rtol, task.atol) <= 1 else math.inf] * self.parts
        return misses(*pair, task.rtol, task.atol, self.parts)

    def right_parts(self, outcomes: Sequence[Any]) -> list[set[int]]:
        """By hidden case."""
        rows = zip(self.hidden.cases, self.hidden.expected, outcomes, strict=True)
        found = (self.misses(case, due, outcome, due) for case, due, outcome in rows)
        return [{part for part, distance in enumerate(own) if distance <= 1} for own in found]

    @cached_property
    def free_parts(self) -> list[set[int]]:
        """By group, the parts that a trivial answer gets right, which earn nothing alone."""
        trivial = [self.right_parts(outcomes) for outcomes in trivial_answers(self).values()]
        return [
            {part for right in trivial for part in set.intersection(*(right[i] for i in indices))}
            for _, indices in self.groups
        ]


@contextmanager
def blaming(task: Task, path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        kind = "" if isinstance(error, Unfit) else f"{type(error).__name__}: "
        raise task_error(path, task.id, f"{kind}{error}") from error


def build_suite(task: Task, path: Path, seed: str) -> Suite:
    """The first draw that passes the screen."""
    with blaming(task, path):
        return _screened(task, seed)


def pack_suite(suite: Suite) -> Any:
    """What `restore_suite` needs, so that a later run is spared the solving."""
    return encode([suite.draw, pack_outcomes(suite.visible), pack_outcomes(suite.hidden)])


def pack_outcomes(trial: Trial) -> dict[str, Any]:
    """A trial's results as plain data."""
    mistakes = {
        name: {
            "outcomes": [None if isinstance(outcome, Failure) else outcome for outcome in outcomes],
            "raises": [i for i, outcome in enumerate(outcomes) if isinstance(outcome, Failure)],
        }
        for name, outcomes in trial.mistakes.items()
    }
    return {"expected": trial.expected, "mistakes": mistakes}


def restore_suite(task: Task, path: Path, seed: str, data: Any) -> Suite:
    attempt, *packed = decode(data)
    with blaming(task, path):
        cases, groups = _draw(task, seed, attempt)
    visible, hidden = (
        Trial(given, trial["expected"], unpack_mistakes(trial["mistakes"]))
        for given, trial in zip((_visible_cases(task), cases), packed, strict=True)
    )
    return Suite(task, visible, hidden, groups, attempt)


class Unfit(Exception):
    """What is wrong with a task, in words for its author."""


def _visible_cases(task: Task) -> list[dict[str, Any]]:
    return [in_order(task, case) for case in task.visible]


def draw_group(task: Task, group: Group, seed: str, attempt: int) -> list[dict[str, Any]]:
    entropy = hashlib.sha256(f"{seed}/{task.id}/{group.name}/{attempt}".encode()).digest()
    rng = np.random.default_rng(int.from_bytes(entropy))
    return [in_order(task, case) for case in group.draw(rng)]


def _draw(
    task: Task, seed: str, attempt: int
) -> tuple[list[dict[str, Any]], list[tuple[Group, range]]]:
    cases: list[dict[str, Any]] = []
    groups = []
    for group in task.hidden:
        drawn = draw_group(task, group, seed, attempt)
        if len(drawn) < 2:
            raise Unfit(f"the group {group.name!r} must draw two cases or more")
        groups.append((group, range(len(cases), len(cases) + len(drawn))))
        cases += drawn
    return cases, groups


def _try(task: Task, cases: list[dict[str, Any]]) -> Trial:
    def outcomes(function: Callable[..., Any]) -> list[Any]:
        return [call({"f": function}, "f", [*c.values()], (), task.most_calls) for c in cases]

    expected = outcomes(task.reference)
    for result in expected:
        if isinstance(result, Failure):
            raise Unfit(f"the reference raises {result.name}: {result.message}")
        if result is None or miss(result, result, task.rtol, task.atol) > 0:
            raise Unfit(f"the reference must return numbers, text or containers, not {result!r}")
    return Trial(
        cases, expected, {m.function.__name__: outcomes(m.function) for m in task.mistakes}
    )


def _screened(task: Task, seed: str) -> Suite:
    for rule in task.ruled_out:
        try:
            pkgutil.resolve_name(rule)
        except (ImportError, AttributeError, ValueError):
            raise Unfit(f"it rules out {rule}, which does not exist") from None
    visible = _try(task, _visible_cases(task))
    for attempt in range(_MOST_DRAWS):
        cases, groups = _draw(task, seed, attempt)
        suite = Suite(task, visible, _try(task, cases), groups, attempt)
        if task.certificate:  # here its errors are the author's, and must not be swallowed
            for case, result in zip(cases, suite.hidden.expected, strict=True):
                proof = task.certificate(conform(result, result), case)
                if task.parts and len(proof) != len(task.parts):
                    raise Unfit("parts must name each item of the certificate")
        elif task.parts and len(task.parts) != suite.parts:
            raise Unfit("parts must name each item of the tuple that it returns")
        flaw = next(_flaws(suite), None)
        if flaw is None:
            return suite
    raise Unfit(f"in {_MOST_DRAWS} draws of the hidden cases, the last one too, {flaw}")


def _flaws(suite: Suite) -> Iterator[str]:
    hidden = suite.hidden
    everything = range(len(hidden.cases))

    def apart(first: Sequence[Any], second: Sequence[Any], indices: Sequence[int]) -> bool:
        return any(
            isinstance(first[i], Failure) != isinstance(second[i], Failure)
            or (
                not isinstance(first[i], Failure)
                and suite.distance(i, first[i], second[i]) >= CLEAR_MISS
            )
            for i in indices
        )

    for name, outcomes in hidden.mistakes.items():
        valued = [i for i, o in enumerate(outcomes) if not (o is None or isinstance(o, Failure))]
        if not apart(outcomes, hidden.expected, valued):
            raised = [
                f" (it raises {o.name}: {o.message})" for o in outcomes if isinstance(o, Failure)
            ]
            yield f"the mistake {name} returns no clearly wrong value{''.join(raised[:1])}"
    for first, second in itertools.combinations(hidden.mistakes, 2):
        if not apart(hidden.mistakes[first], hidden.mistakes[second], everything):
            yield f"the mistakes {first} and {second} cannot be told apart"
    for label, outcomes in trivial_answers(suite).items():
        for group, indices in suite.groups:
            if not apart(outcomes, hidden.expected, indices):
                yield f"an answer that returns {label} passes the group {group.name!r}"


def trivial_answers(suite: Suite) -> dict[str, list[Any]]:
    """What answers that compute nothing return on the hidden cases."""
    hidden = suite.hidden
    answers = {f"{n} everywhere": [filled(e, n) for e in hidden.expected] for n in (-1, 0, 1)}
    for group, indices in suite.groups:
        constant = hidden.expected[indices[0]]
        answers[f"a constant from {group.name!r}"] = [constant] * len(hidden.cases)
    for number, constant in enumerate(suite.visible.expected, 1):
        answers[f"the result of visible case {number}"] = [constant] * len(hidden.cases)
    for name in hidden.cases[0]:
        answers[f"its argument {name}"] = [decode(encode(c.get(name))) for c in hidden.cases]
    return answers


def filled(like: Any, number: int) -> Any:
    if isinstance(like, tuple | list):
        return [filled(item, number) for item in like]
    return np.full(np.shape(like), number)
