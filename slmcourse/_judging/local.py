"""Answers that run in this process: the course's own, and a student's under stock nbgrader."""

import io
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from slmcourse._errors import CourseError
from slmcourse._kit import Observation, fix_randomness, observe, watching
from slmcourse._namespace import names_reached, standing_in
from slmcourse.tasks import Task


@contextmanager
def silence() -> Iterator[None]:
    with warnings.catch_warnings(), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        warnings.simplefilter("ignore")
        yield


@contextmanager
def run_sources(sources: Sequence[str], master: Path) -> Iterator[dict[str, Any]]:
    """A notebook's namespace after these cells, in the master's folder, where its data lies."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    with chdir(master.parent):
        for source in sources:
            try:
                with silence():
                    exec(compile(source, "<master>", "exec"), namespace)
            except Exception as error:
                raise CourseError(
                    f"solutions/{master.stem}/{master.name}: the cell that starts with "
                    f"“{source.splitlines()[0]}” raises {type(error).__name__}: {error}"
                ) from None
        yield namespace


@dataclass(frozen=True)
class LocalAnswers:
    namespace: dict[str, Any]
    course_code: Sequence[str]  # where stand-ins come from
    also_ruled_out: Sequence[str] = ()
    filters: Sequence[Any] = ()  # of warnings, as the notebook set them

    def reached(self, name: str) -> set[str]:
        return names_reached(self.namespace, name)

    def run(
        self, task: Task, cases: Sequence[Mapping[str, Any]], stand_ins: Collection[str]
    ) -> list[Observation]:
        rules = [*task.ruled_out, *self.also_ruled_out]
        replaced = standing_in(self.namespace, stand_ins, self.course_code)
        outcomes = []
        with silence(), replaced if stand_ins else nullcontext(), watching(rules, self.namespace):
            warnings.filters = [*self.filters, *warnings.filters]
            for case in cases:
                fix_randomness()
                arguments = list(case.values())
                outcomes.append(observe(self.namespace, task.id, arguments, rules, task.most_calls))
        return outcomes
