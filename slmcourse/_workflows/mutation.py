"""The audit's trial of mutants: one that a large draw shows to be wrong must fail on every seed."""

import math
import random
import time
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from slmcourse._assignments.examples import solve
from slmcourse._assignments.mutants import TICK, Mutant, mutants, with_ticks
from slmcourse._assignments.suites import CLEAR_MISS, Suite, draw_group
from slmcourse._judging.local import silence
from slmcourse._kit import call, fix_randomness, miss, size

_LARGE_DRAWS = 15
_MOST_OF_ANOTHER_SOLUTION = 15  # the master's are all tried
_PATIENCE = 0.3  # seconds for one case


class _Endless(BaseException):
    """The grader would stop it, or it is merely slow. Either way it tells nothing of the cases."""


class MutantTrial:
    def __init__(
        self, namespace: dict[str, Any], earlier: Iterable[str], suites: Mapping[str, Suite]
    ) -> None:
        """`suites` are one task's, by their seed's label. `earlier` are the answers before it."""
        self._namespace, self._suites = namespace | {TICK: self._tick}, suites
        self._suite = next(iter(suites.values()))
        self._deadline = math.inf
        for source in earlier:  # a mutant can send these into an endless loop too
            exec(with_ticks(source), self._namespace)

    def results(self, solutions: Mapping[str, str]) -> Iterator[tuple[bool, str]]:
        """For each wrong mutant and seed: whether it loses points, and the words if it does not."""
        for number, (name, source) in enumerate(solutions.items()):
            found = mutants(source)
            if number:
                found = random.Random(name).sample(
                    found, min(len(found), _MOST_OF_ANOTHER_SOLUTION)
                )
            for mutant in found:
                try:
                    with silence():
                        survived, proof = self._try(mutant)
                except _Endless:
                    continue
                for seed in self._suites if proof else ():
                    words = f"{name} with {mutant.change} earns full marks, but is wrong {proof}"
                    yield seed not in survived, f"{seed}: {words}"

    def _try(self, mutant: Mutant) -> tuple[list[str], str]:
        """The seeds on which it earns full marks, and where it is clearly wrong, if anywhere."""
        namespace, task, visible = (
            dict(self._namespace),
            self._suite.task,
            self._suite.visible,
        )
        try:
            self._deadline = time.process_time() + _PATIENCE
            exec(mutant.code, namespace)
        except Exception:
            return [], "at once"
        for case, due in zip(visible.cases, visible.expected, strict=True):
            if miss(self._outcome(namespace, case), due, task.rtol, task.atol) > 1:
                return [], "on a visible case"
        survived = []
        for seed, suite in self._suites.items():
            pairs = list(zip(suite.hidden.cases, suite.hidden.expected, strict=True))
            rows = ((group.name, *pairs[i]) for group, indices in suite.groups for i in indices)
            if not self._first_wrong(namespace, rows, 1):
                survived.append(seed)
        if not survived:
            return [], "on hidden cases"
        return survived, self._first_wrong(namespace, self._large_draw, CLEAR_MISS)

    def _first_wrong(
        self, namespace: dict[str, Any], rows: Iterable[tuple[str, Any, Any]], margin: float
    ) -> str:
        for kind, case, due in rows:
            if max(self._suite.misses(case, due, self._outcome(namespace, case), due)) > margin:
                return f"on some cases of “{kind}”"
        return ""

    def _outcome(self, namespace: dict[str, Any], case: Mapping[str, Any]) -> Any:
        fix_randomness()
        self._deadline, task = time.process_time() + _PATIENCE, self._suite.task
        return call(namespace, task.id, list(case.values()), (), task.most_calls)

    def _tick(self) -> None:
        if time.process_time() > self._deadline:
            raise _Endless

    @cached_property
    def _large_draw(self) -> list[tuple[str, Any, Any]]:
        task = self._suite.task
        drawn = [
            (g.name, c)
            for n in range(_LARGE_DRAWS)
            for g in task.hidden
            for c in draw_group(task, g, "large", n)
        ]
        rows = [(kind, case, solve(task, case)) for kind, case in drawn]
        return sorted((row for row in rows if row[2] is not None), key=lambda row: size(row[1]))
