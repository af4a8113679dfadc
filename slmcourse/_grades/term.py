"""A student's total for the term, in exact arithmetic."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Literal

from slmcourse._course.settings import Component
from slmcourse._errors import CourseError, nearest
from slmcourse._grades.grade import Grade, Need

_WAITS_FOR: dict[Need | None, str] = {
    "grading": "has yet to be graded",
    "marks": "awaits marks",
    "time": "has no time of submission",
    "earlier work": "waits for the late days of earlier work",
}


@dataclass(frozen=True, slots=True)
class Result:
    """What one assignment, or one outside mark, brings to the total."""

    state: Literal["final", "missing", "excused", "open"]
    percent: Fraction = Fraction(0)
    reason: str = ""  # why it is open
    bank_days: int = 0

    @property
    def counts(self) -> bool:
        return self.state in ("final", "missing")


@dataclass(frozen=True)
class Share:
    """A `Component` with its names looked up."""

    name: str
    weight: Fraction
    items: Sequence[str]
    drops: int = 0
    out_of: Fraction | None = None  # for marks from outside
    column: str | None = None


@dataclass(frozen=True)
class Total:
    results: Mapping[str, Result]
    shares: Mapping[str, Fraction | None]  # in per cent; None if open or wholly excused
    dropped: Sequence[str]
    percent: Fraction | None  # to two decimals
    letter: str
    reasons: Sequence[str]  # why there is no total
    so_far: Fraction | None  # of what is settled, with nothing dropped


def exact(number: float) -> Fraction:
    """The decimal that a person typed or reads, and not the binary number nearest to it."""
    return Fraction(repr(number))


def rounded(percent: Fraction) -> Fraction:
    """To two decimals, halves upward."""
    return Fraction(math.floor(100 * percent + Fraction(1, 2)), 100)


def shares_of(
    term: Mapping[str, Component], assignments: Collection[str], handed_in: Sequence[str]
) -> list[Share]:
    """Without rules, all assignments so far count alike. Raises for rules that conflict."""
    if not term:
        return [Share("assignments", Fraction(100), handed_in)]
    shares, seen = [], dict[str, str]()
    for name, rule in term.items():
        where, items = f"course.toml: [term.{name}]", rule.assignments or [name]
        if name in assignments and (rule.assignments or rule.out_of):
            raise CourseError(f"{where} is named after an assignment, so it takes only a weight.")
        if not (rule.assignments or rule.out_of or name in assignments):
            raise CourseError(
                f"{where} is no assignment. List its assignments, or give out_of for outside marks."
                + nearest(name, assignments)
            )
        for item in set(rule.assignments) - set(assignments):
            advice = nearest(item, assignments)
            raise CourseError(f"{where} lists {item!r}, which is not an assignment.{advice}")
        for item in items:
            if item in seen:
                raise CourseError(f"{where} counts {item}, and [term.{seen[item]}] has it already.")
            seen[item] = name
        drops, out_of = len(items) - (rule.best or len(items)), rule.out_of and exact(rule.out_of)
        shares.append(Share(name, exact(rule.weight), items, drops, out_of or None, rule.column))
    return shares


def result_of(grade: Grade, now: datetime) -> Result:
    if grade.status == "excused":
        return Result("excused")
    if grade.status == "graded":
        percent = 100 * exact(grade.score) / exact(grade.maximum)
        return Result("final", percent, bank_days=grade.spends.least)
    if grade.status != "missing":
        return Result("open", reason=_WAITS_FOR.get(grade.need, "needs review"))
    if grade.lateness.due and grade.lateness.due > now:
        return Result("open", reason="is not due yet")
    return Result("missing")


def total(
    shares: Sequence[Share], results: Mapping[str, Result], letters: Mapping[str, float]
) -> Total:
    """An excused item leaves its share, and uses up none of the drops."""
    means: dict[str, Fraction | None] = {}
    running, dropped = {}, []
    for share in shares:
        counted = [item for item in share.items if results[item].counts]
        counted.sort(key=lambda item: results[item].percent)
        running[share.name] = _mean([results[item].percent for item in counted])
        means[share.name] = None
        if all(results[item].state != "open" for item in share.items):
            drops = min(share.drops, max(len(counted) - 1, 0))
            means[share.name] = _mean([results[item].percent for item in counted[drops:]])
            dropped += counted[:drops]
    items = [item for share in shares for item in share.items]
    reasons = [f"{item} {results[item].reason}" for item in items if results[item].state == "open"]
    percent = None if reasons else _weighted(shares, means)
    if percent is None and not reasons:
        reasons = ["excused from everything"]
    letter = "" if percent is None else _letter(percent, letters)
    return Total(results, means, dropped, percent, letter, reasons, _weighted(shares, running))


def _letter(percent: Fraction, letters: Mapping[str, float]) -> str:
    highest_first = sorted(letters, key=lambda letter: -letters[letter])
    reached = (n for n in highest_first if percent >= exact(letters[n]) or not letters[n])
    return next(reached, "")


def _mean(percents: Sequence[Fraction]) -> Fraction | None:
    return sum(percents, Fraction(0)) / len(percents) if percents else None


def _weighted(shares: Sequence[Share], means: Mapping[str, Fraction | None]) -> Fraction | None:
    """The weight of a share that has no mean goes to the others."""
    known = [(share.weight, mean) for share in shares if (mean := means[share.name]) is not None]
    if not known:
        return None
    return rounded(sum((w * mean for w, mean in known), Fraction(0)) / sum(w for w, _ in known))
