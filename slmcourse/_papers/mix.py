"""Choosing problems that fill a given time with a balanced mix."""

from collections import Counter
from collections.abc import Collection, Sequence
from random import Random

from slmcourse._errors import CourseError
from slmcourse.problems._model import Problem

_LEAST_FILLED = 0.8
_SHARES = {"computing": 0.5, "picture": 0.15, "flaw": 0.15, "proof": 0.2}
_TRIES = 3000


def balanced(
    problems: Sequence[Problem], minutes: int, set_before: Collection[str], rng: Random
) -> list[Problem]:
    """The best of many random fillings, by chapter, with the hard problems last."""
    fillings = [_filling(problems, minutes, rng) for _ in range(_TRIES)]
    full = [chosen for chosen in fillings if _time(chosen) >= _LEAST_FILLED * minutes]
    if not full:
        shortest = min(problem.minutes for problem in problems)
        raise CourseError(
            f"The bank cannot fill {minutes} minutes from these chapters. Their {len(problems)} "
            f"problems take {_time(problems)} minutes in all, and the shortest {shortest}. "
            "Change --minutes or --chapters."
        )
    chapters = {problem.chapter for problem in problems}
    best = min(full, key=lambda chosen: _imbalance(chosen, minutes, chapters, set_before))
    return sorted(best, key=lambda problem: (problem.hard, problem.chapter, problem.minutes))


def _time(problems: Sequence[Problem]) -> int:
    return sum(problem.minutes for problem in problems)


def _filling(problems: Sequence[Problem], minutes: int, rng: Random) -> list[Problem]:
    """Takes one problem from each chapter before a second from any, in most tries."""
    turns: Counter[str] = Counter()
    ranked, chosen = [], []
    for problem in rng.sample(problems, len(problems)):
        turns[problem.chapter] += 1
        ranked.append((turns[problem.chapter] + 1.2 * rng.random(), problem))
    for _, problem in sorted(ranked, key=lambda pair: pair[0]):
        if problem.minutes <= minutes:
            minutes -= problem.minutes
            chosen.append(problem)
    return chosen


def _imbalance(
    chosen: Sequence[Problem], minutes: int, chapters: Collection[str], set_before: Collection[str]
) -> float:
    def share(problems: Sequence[Problem]) -> float:
        return _time(problems) / _time(chosen)

    kinds = sum(abs(share([p for p in chosen if p.kind == k]) - s) for k, s in _SHARES.items())
    return (
        3 * (1 - _time(chosen) / minutes)
        + 3 * (1 - len({p.chapter for p in chosen}) / len(chapters))
        + 2 * abs(share([p for p in chosen if p.hard]) - 1 / 3)
        + kinds
        + 2 * share([p for p in chosen if p.id in set_before])
        - min(share([p for p in chosen if p.exam_only]), 1 / 3)
    )
