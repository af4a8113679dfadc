"""Decide a task's points from what an answer returns. Both graders come through `judge`."""

import inspect
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from slmcourse._assignments.fingerprints import of_behaviour
from slmcourse._assignments.suites import Suite, Trial
from slmcourse._assignments.variants import score_source
from slmcourse._assignments.worlds import problems_in
from slmcourse._kit import Failure, Observation, Unscorable, diagnose, miss, score_all
from slmcourse.tasks import OpenTask, Task


class Answers(Protocol):
    """A student's functions, wherever they run."""

    def reached(self, name: str) -> set[str]:
        """The global names that the function mentions, directly or not."""

    def run(
        self, task: Task, cases: Sequence[Mapping[str, Any]], stand_ins: Collection[str]
    ) -> list[Observation]:
        """One per case, with the course's versions of `stand_ins`."""


@dataclass(frozen=True)
class Verdict:
    task: Task
    passed: tuple[bool, ...]  # one entry per group
    failure: Failure | None = None
    mistake: str | None = None
    stand_ins: tuple[str, ...] = ()
    credit: tuple[float, ...] = ()  # by group, the share of a failed one that its right parts earn
    fails_visible: bool = False
    known_cases: tuple[int, ...] = ()  # visible ones that stop it, or on which it equals `mistake`
    changed: tuple[str, ...] = ()  # the arguments that it alters
    percent_off: float = 0  # for that
    behaviour: str = ""
    warning: str = ""  # its first, which may quote a hidden case
    result: float | None = None  # an open task's mean score
    objections: tuple[str, ...] = ()  # why its results were refused
    scoring_error: str = ""  # the course's own, which may quote a hidden case

    @property
    def is_full(self) -> bool:
        return all(self.passed) and not self.fails_visible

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
    def earned(self) -> list[float]:
        """The points from each group."""
        shares = [group.share for group in self.task.hidden]
        credit = self.credit or (0.0,) * len(shares)
        rows = zip(shares, self.passed, credit, strict=True)
        return [self.task.points * s * max(passed, part) / sum(shares) for s, passed, part in rows]

    @property
    def points(self) -> float:
        full, shares = float(self.task.points), [group.share for group in self.task.hidden]
        points = full if self.is_full else sum(self.earned)
        if all(self.passed) and self.fails_visible:  # the checks count as one more small group
            points *= sum(shares) / (sum(shares) + min(shares))
        points *= 1 - self.percent_off / 100
        return full if points == full else min(round(points, 2), max(full - 0.01, 0))

    def summary(self) -> str:
        """For the instructor's eyes: an exception's message may quote a hidden case."""
        groups = zip(self.task.hidden, self.passed, strict=True)
        text = "fails: " + "; ".join(group.name for group, passed in groups if not passed)
        text += " (and a visible check)" * self.fails_visible
        text += "".join(f". {words}" for words in (*self.objections, self.scoring_error) if words)
        if self.failure:
            text += f". {self.failure.kind} {self.failure.name} {self.failure.message}".rstrip()
        return text


def judge(
    suite: Suite, answers: Answers, earlier: Mapping[str, Verdict], percent_off: float = 0
) -> Verdict:
    """`percent_off` is what it costs to change an argument. That too is charged only once."""
    # The master's answer to an open task would earn the points, and not merely mend an error.
    unaided = {n for n, v in earlier.items() if v.task.id == n and isinstance(v.task, OpenTask)}
    called = answers.reached(suite.task.id) & earlier.keys() - unaided
    verdict = _best(suite, answers, earlier, called)
    is_charged = verdict.changed and not any(earlier[name].changed for name in called)
    return replace(verdict, percent_off=percent_off) if is_charged else verdict


def _best(
    suite: Suite, answers: Answers, earlier: Mapping[str, Verdict], called: set[str]
) -> Verdict:
    """The best verdict among the answer as it is and with faulty earlier answers replaced."""
    task = suite.task

    def attempt(stand_ins: Collection[str]) -> Verdict:
        if isinstance(task, OpenTask):
            verdict = measure(task, suite.hidden, answers.run(task, suite.hidden.cases, stand_ins))
        else:
            cases = suite.visible.cases + suite.hidden.cases
            verdict = assess(suite, answers.run(task, cases, stand_ins))
        return replace(verdict, stand_ins=tuple(name for name in earlier if name in stand_ins))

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
        best = max(retry, best, key=lambda verdict: (verdict.points, verdict.result or 0))
    if best.result is not None and not best.failure:  # a modest result is no sign of an error
        return best
    # An earlier answer can pass its own cases and still fail on what this task feeds it.
    if not best.is_full and not best.was_stopped and (used := called & set(task.uses) - faulty):
        best = max(best, attempt(faulty | used), key=lambda verdict: verdict.points)
    return best


def measure(task: OpenTask, trial: Trial, seen: Sequence[Observation]) -> Verdict:
    """The verdict on an open task, from one observation per problem."""
    outcomes, nothing = [own.outcome for own in seen], (False,) * len(task.hidden)
    failures = [outcome for outcome in outcomes if isinstance(outcome, Failure)]
    for failure in failures:
        if failure.kind != "raised":
            return Verdict(task, nothing, failure, behaviour=failure.kind)
    try:
        scores = score_all(score_source(task), problems_in(trial), outcomes)
    except Unscorable as error:
        return Verdict(task, nothing, scoring_error=f"its score raises {error}")
    passed = tuple(scores.result >= least for least in task.thresholds)
    return Verdict(
        task,
        passed,
        max(failures, key=lambda f: (f.name == "MemoryError", f.is_external), default=None),
        behaviour="" if all(passed) else f"{sum(passed)} thresholds",
        result=scores.result,
        objections=tuple(scores.objections),
    )


def assess(suite: Suite, seen: Sequence[Observation]) -> Verdict:
    """The verdict on one observation per case: the visible ones, then the hidden ones."""
    task, visible, outcomes = suite.task, suite.visible, [own.outcome for own in seen]
    shown, hidden = outcomes[: len(visible.cases)], outcomes[len(visible.cases) :]
    failures = [outcome for outcome in (*hidden, *shown) if isinstance(outcome, Failure)]
    for place, failure in enumerate(outcomes):
        if isinstance(failure, Failure) and failure.kind in ("ruled_out", "stopped"):
            known = (place,) if place < len(shown) else ()
            return Verdict(
                task,
                (False,) * len(suite.groups),
                failure,
                fails_visible=bool(known),
                known_cases=known,
                behaviour=failure.kind,
            )

    def differs(first: Any, second: Any) -> bool:
        return miss(first, second, task.rtol, task.atol) > 1

    right = suite.right_parts(hidden)
    failed = {index for index, parts in enumerate(right) if len(parts) < suite.parts}
    by_group = [set.intersection(*(right[i] for i in indices)) for _, indices in suite.groups]
    is_partial = any(0 < len(parts) < suite.parts for parts in by_group)
    free = suite.free_parts if is_partial else by_group
    mistake = diagnose(hidden, failed, suite.hidden.mistakes, suite.distance)
    failing = [
        i for i, pair in enumerate(zip(shown, visible.expected, strict=True)) if differs(*pair)
    ]
    names = inspect.signature(task.reference).parameters
    return Verdict(
        task,
        tuple(len(parts) == suite.parts for parts in by_group),
        max(failures, key=lambda failure: failure.is_external, default=None),
        mistake,
        credit=tuple(
            len(own - given) / suite.parts for own, given in zip(by_group, free, strict=True)
        ),
        fails_visible=bool(failing),
        known_cases=tuple(
            i for i in failing if mistake and not differs(shown[i], visible.mistakes[mistake][i])
        ),
        changed=tuple(n for i, n in enumerate(names) if any(i in own.changed for own in seen)),
        behaviour=of_behaviour(task, outcomes) if (failed or failing) and not mistake else "",
        warning=next((own.warning for own in seen if own.warning), ""),
    )
