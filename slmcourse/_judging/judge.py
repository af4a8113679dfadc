"""Decide a task's points from what an answer returns. Both graders come through `judge`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from slmcourse._assignments.suites import Suite
from slmcourse._kit import Failure, diagnose
from slmcourse.tasks import Task


class Answers(Protocol):
    """A student's functions, wherever they run."""

    def reached(self, name: str) -> set[str]:
        """The global names that the function mentions, directly or not."""

    def run(
        self, task: Task, cases: Sequence[Mapping[str, Any]], stand_ins: Collection[str]
    ) -> list[Any]:
        """A result or a `Failure` per case, with the course's versions of `stand_ins`."""


@dataclass(frozen=True)
class Verdict:
    task: Task
    passed: tuple[bool, ...]  # one entry per group
    failure: Failure | None = None
    mistake: str | None = None
    stand_ins: tuple[str, ...] = ()

    @property
    def is_full(self) -> bool:
        return all(self.passed)

    @property
    def was_stopped(self) -> bool:
        return self.failure is not None and self.failure.kind == "stopped"

    @property
    def met_a_limit(self) -> bool:
        return self.was_stopped or (self.failure is not None and self.failure.name == "MemoryError")

    @property
    def is_unattempted(self) -> bool:
        failure = self.failure
        kinds = ("undefined", "unfinished")
        return failure is not None and failure.kind in kinds and failure.name == self.task.id

    @property
    def points(self) -> float:
        if self.is_full:
            return float(self.task.points)
        shares = [group.share for group in self.task.hidden]
        earned = sum(share for share, passed in zip(shares, self.passed, strict=True) if passed)
        return min(round(self.task.points * earned / sum(shares), 2), float(self.task.points))

    def summary(self) -> str:
        """For the instructor's eyes: an exception's message may quote a hidden case."""
        groups = zip(self.task.hidden, self.passed, strict=True)
        text = "fails: " + "; ".join(group.name for group, passed in groups if not passed)
        if self.failure:
            text += f". {self.failure.kind} {self.failure.name} {self.failure.message}".rstrip()
        return text


def judge(suite: Suite, answers: Answers, earlier: Mapping[str, Verdict]) -> Verdict:
    """The best verdict among the answer as it is and with faulty earlier answers replaced."""
    task = suite.task

    def attempt(stand_ins: Collection[str]) -> Verdict:
        verdict = assess(suite, answers.run(task, suite.hidden.cases, stand_ins))
        return replace(verdict, stand_ins=tuple(name for name in earlier if name in stand_ins))

    called = answers.reached(task.id) & earlier.keys()
    faulty = {name for name in called if not earlier[name].is_full}
    faulty |= {needed for name in called for needed in earlier[name].stand_ins} & called
    # Calling a function that hung or crashed would only spend the time limit again.
    hopeless = any(earlier[name].was_stopped for name in faulty)
    best = attempt(faulty if hopeless else ())
    if best.is_full or best.is_unattempted:
        return best
    if faulty and not hopeless:
        retry = attempt(faulty)
        # On a tie the retry wins: its diagnosis is free of the earlier error.
        best = max(retry, best, key=lambda verdict: verdict.points)
    # An earlier answer can pass its own cases and still fail on what this task feeds it.
    if not best.is_full and not best.was_stopped and (used := called & set(task.uses) - faulty):
        best = max(best, attempt(faulty | used), key=lambda verdict: verdict.points)
    return best


def assess(suite: Suite, outcomes: Sequence[Any]) -> Verdict:
    """The verdict on one outcome per hidden case."""
    failures = [outcome for outcome in outcomes if isinstance(outcome, Failure)]
    for failure in failures:
        if failure.kind in ("ruled_out", "stopped"):
            return Verdict(suite.task, (False,) * len(suite.groups), failure)
    failed = {
        index
        for index, pair in enumerate(zip(outcomes, suite.hidden.expected, strict=True))
        if suite.distance(index, *pair) > 1
    }
    return Verdict(
        suite.task,
        tuple(failed.isdisjoint(indices) for _, indices in suite.groups),
        max(failures, key=lambda failure: failure.is_external, default=None),
        diagnose(outcomes, failed, suite.hidden.mistakes, suite.distance),
    )
