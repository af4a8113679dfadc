"""The audit of an open task: what each approach earns, world by world."""

import inspect
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.suites import Suite
from slmcourse._assignments.variants import approach_sources
from slmcourse._assignments.worlds import draw_problems, draw_world, practice_file, suite_of
from slmcourse._judging.judge import Verdict, judge
from slmcourse._judging.local import LocalAnswers, silence
from slmcourse._kit import Observation, practising_on
from slmcourse.tasks import OpenTask, Task

_ELSEWHERE = ", tuned to another world"
_NOISE, _STEADY = 1e-14, 0.011


@dataclass(frozen=True)
class World:
    structure: Any
    suites: dict[str, Suite]
    practice: bytes

    @classmethod
    def of(cls, assignment: Assignment, seed: str) -> "World":
        path, tasks = assignment.course.tasks_file(assignment.id), assignment.all_open_tasks
        suites = {name: suite_of(t, draw_problems(t, path, seed)) for name, t in tasks.items()}
        structure = draw_world(next(iter(tasks.values())), path, seed)
        return cls(structure, suites, practice_file("audit", suites))


@dataclass(frozen=True)
class Run:
    """One approach in one world."""

    approach: str
    seed: str
    result: float
    share: float
    due: tuple[float, float]
    is_due_on_average: bool = False  # two worlds may happen to be alike
    trouble: str = ""


class OpenBench:
    def __init__(
        self, namespace: dict[str, Any], task: OpenTask, solutions: Mapping[str, str]
    ) -> None:
        """`solutions` are the master's, and the others that must earn full marks."""
        self._namespace, self._task = namespace, task
        self._approaches = {a.function.__name__: a for a in task.approaches}
        self._sources = approach_sources(task) | dict(solutions)

    def runs(self, seed: str, world: World, other: World) -> Iterator[Run]:
        for name, source in self._sources.items():
            known = self._approaches.get(name)
            due = (known.at_least, known.at_most) if known else (1, 1)
            yield self._run(name, seed, self._verdict(source, world, world), due)
            if known and known.elsewhere is not None:
                verdict = self._verdict(source, world, other)
                run = self._run(name + _ELSEWHERE, seed, verdict, (0, known.elsewhere))
                yield replace(run, is_due_on_average=True, trouble="")  # there it may well fail

    def unsteady(self, world: World, runs: Sequence[Run]) -> Iterator[str]:
        """Another machine rounds differently, which must not move a result."""
        for run in [run for run in runs if run.approach in self._sources]:
            result = self._verdict(self._sources[run.approach], world, world, _Noisy).result or 0
            if abs(result - run.result) > _STEADY:
                yield f"rounding errors move {run.approach} from {run.result:g} to {result:g}"

    def _run(self, name: str, seed: str, verdict: Verdict, due: tuple[float, float]) -> Run:
        is_broken = verdict.result is None or (verdict.failure and verdict.failure.kind != "raised")
        is_broken = is_broken or (verdict.failure and verdict.failure.name == "NameError")
        share = verdict.points / self._task.points
        trouble = verdict.summary() if is_broken or (verdict.failure and not share) else ""
        return Run(name, seed, verdict.result or 0, round(share, 2), due, trouble=trouble)

    def _verdict(
        self, source: str, world: World, studied: World, kind: type[LocalAnswers] = LocalAnswers
    ) -> Verdict:
        namespace, name = dict(self._namespace), self._task.id
        with silence(), practising_on(studied.practice):
            exec(compile(source, "<approach>", "exec"), namespace)
            if "world" in inspect.signature(namespace[name]).parameters:
                namespace[name] = partial(namespace[name], world=studied.structure)
            return judge(world.suites[name], kind(namespace, []), {})


class _Noisy(LocalAnswers):
    """Changes the last digits of all that an answer returns, or passes to a function."""

    def run(
        self, task: Task, cases: Sequence[Mapping[str, Any]], stand_ins: Collection[str]
    ) -> list[Observation]:
        rng = np.random.default_rng(0)

        def noisy(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(noisy, value))
            if isinstance(value, np.ndarray) and value.dtype == float:
                errors = _NOISE * rng.normal(size=value.shape) * (value != np.round(value))
                return value * (1 + errors)
            return value

        def shaken(value: Any) -> Any:
            return (lambda *args: value(*noisy(args))) if callable(value) else value

        cases = [{name: shaken(value) for name, value in case.items()} for case in cases]
        seen = super().run(task, cases, stand_ins)
        return [replace(own, outcome=noisy(own.outcome)) for own in seen]


def by_approach(runs: Sequence[Run]) -> dict[str, list[Run]]:
    names = dict.fromkeys(run.approach for run in runs)
    return {name: [run for run in runs if run.approach == name] for name in names}


def due_in_words(run: Run) -> str:
    least, most = run.due
    span = f"{least:.0%}" if least == most else f"{least:.0%} to {most:.0%}"
    return span + " on average" * run.is_due_on_average


def problems_with(runs: Sequence[Run]) -> Iterator[str]:
    for name, own in by_approach(runs).items():
        (least, most), due = own[0].due, due_in_words(own[0])
        shares = {run.seed: run.share for run in own}
        if own[0].is_due_on_average:
            shares = {"over all seeds": fmean(shares.values())}
        for seed, share in shares.items():
            if not least - 1e-9 <= share <= most + 1e-9:
                yield f"{seed}: {name} earns {share:.0%}, but should earn {due}"
        yield from (f"{run.seed}: {name} {run.trouble}" for run in own if run.trouble)
