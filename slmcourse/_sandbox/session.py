"""One submission's code, run in a worker that is replaced whenever it is lost."""

import itertools
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import course_code
from slmcourse._kit import Failure, Formula, Observation, TooManyCalls, encode, encode_formula
from slmcourse._sandbox.meter import Killed, Stopped, Undecided
from slmcourse._sandbox.replies import Reply
from slmcourse._sandbox.workers import Worker, Workers
from slmcourse._submissions.statements import Statement
from slmcourse.tasks import OpenTask, Task

_Result = TypeVar("_Result")
_LARGEST_CONSTANT = 100_000  # entries


class Session:
    def __init__(
        self, assignment: Assignment, workers: Workers, files: Mapping[str, bytes]
    ) -> None:
        self._assignment, self._workers, self._files = assignment, workers, files
        self._worker: Worker | None = None
        self._history: list[Statement] = []
        self._seconds = 0.0
        self._holds_course_code = False
        self._has_met: set[str] = set()  # the open tasks that this worker has run

    def close(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None
        self._holds_course_code = False
        self._has_met.clear()

    def forget_course_code(self) -> None:
        """An answer can keep a stand-in, to pass it off as its own or to quote it."""
        if self._holds_course_code:
            self.close()

    def execute(self, statement: Statement) -> Reply:
        def run_it(worker: Worker) -> Reply:
            reply = worker.ask(statement.request())
            if not statement.is_definition:
                worker.meter.check_leftovers()
            return reply

        try:
            reply = self._attempt(run_it)
        except Stopped as stop:
            return Reply(
                Observation(Failure("stopped", "", str(stop), statement.file, statement.line))
            )
        if _ran_out_of_memory(reply.outcome):
            self.close()
        else:
            self._history.append(statement)
        return reply

    def reached(self, name: str) -> set[str]:
        try:
            names = self._attempt(lambda worker: worker.ask({"do": "reach", "name": name})).outcome
        except Stopped:
            return set()
        return set(map(str, names)) if isinstance(names, list) else set()

    def run(
        self, task: Task, cases: Sequence[Mapping[str, Any]], stand_ins: Collection[str]
    ) -> list[Observation]:
        """From the case on which the worker was lost, all are stopped."""
        seen: list[Observation] = []
        if task.id in self._has_met:  # a second try must not build on the first one's calls
            self.close()

        def call_all(worker: Worker) -> None:
            seen.clear()
            self._has_met |= {task.id} & self._assignment.open_tasks.keys()
            if stand_ins:
                self._holds_course_code = True
                code = course_code(self._assignment.cells, before=task.id)
                if not self._assignment.retired.keys().isdisjoint(stand_ins):
                    code += self._assignment.retired.values()
                worker.ask({"do": "stand_in", "names": sorted(stand_ins), "sources": code})
            seen.extend(_call(worker, task, case).seen for case in cases)
            if stand_ins:
                worker.ask({"do": "stand_down"})
            worker.meter.check_leftovers()

        try:
            self._attempt(call_all)
        except Stopped as stop:
            del seen[len(cases) - 1 :]
            return seen + [Observation(Failure("stopped", "", str(stop)))] * (
                len(cases) - len(seen)
            )
        if any(_ran_out_of_memory(own.outcome) for own in seen):
            self.close()
        return [replace(own, outcome=_recognise_slmlib(own.outcome)) for own in seen]

    def _attempt(self, action: Callable[[Worker], _Result]) -> _Result:
        """Only code that is killed twice is taken to be the cause of it."""
        with suppress(Killed), self._allowance() as worker:
            return action(worker)
        with self._allowance() as worker:
            return action(worker)

    @contextmanager
    def _allowance(self) -> Iterator[Worker]:
        """A live worker with one task's allowance of time."""
        limit = self._workers.limits.submission_seconds
        if self._seconds > limit:
            raise Undecided(f"the notebook ran past the time limit of {limit:g} seconds in all")
        worker = self._worker or self._revive()
        worker.meter.restart()
        try:
            yield worker
        except Stopped:
            self._seconds += worker.meter.spent()
            self.close()
            raise
        self._seconds += worker.meter.spent()

    def _revive(self) -> Worker:
        self._worker = worker = self._workers.start(self._files)
        for statement in self._history:
            try:
                worker.meter.restart()
                worker.ask(statement.request())
            except Killed:
                raise Undecided("the system killed its process again and again") from None
            except Stopped:  # it got through before, so it was a near thing: do without it
                self._history.remove(statement)
                self.close()
                return self._revive()
        return worker


def _call(worker: Worker, task: Task, case: Mapping[str, Any]) -> Reply:
    callbacks: list[Callable[..., Any]] = []
    count = itertools.count(1)

    def counted(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if task.most_calls is not None and next(count) > task.most_calls:
            raise TooManyCalls("the budget is spent")
        with np.errstate(all="ignore"):  # an answer that diverges is no news for the instructor
            return function(*args, **kwargs)

    def handle(function: Callable[..., Any]) -> Any:
        if isinstance(task, OpenTask):  # its constants are secret, and a worker's count is not safe
            function = partial(counted, function)
        if type(function) is Formula and all(map(_travels_unchanged, function.constants.values())):
            return encode_formula(function)
        callbacks.append(function)
        return len(callbacks) - 1

    request = {"do": "call", "name": task.id, "arguments": encode(list(case.values()), handle)}
    rules = {"ruled_out": list(task.ruled_out), "most_calls": task.most_calls}
    return worker.ask(request | rules, callbacks)


def _travels_unchanged(constant: Any) -> bool:
    """If so, a formula runs in the worker: within its limits, and with no round trip per call."""
    if type(constant) is np.ndarray:
        return constant.size <= _LARGEST_CONSTANT and constant.dtype in (float, np.int64, bool)
    return isinstance(constant, int | float | str)


def _ran_out_of_memory(outcome: Any) -> bool:
    return isinstance(outcome, Failure) and outcome.name == "MemoryError"


def _recognise_slmlib(outcome: Any) -> Any:
    if isinstance(outcome, Failure) and outcome.message.startswith("slmlib is ruled out"):
        return replace(outcome, kind="ruled_out", name="slmlib")
    return outcome
