"""How a class's results on each open task lie against its thresholds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from slmcourse._assignments.assignment import Assignment
from slmcourse._grades.grade import Grade
from slmcourse.tasks import OpenTask


@dataclass(frozen=True)
class Spread:
    task: OpenTask
    results: list[tuple[float, str]]  # with the student, lowest first
    without_result: int

    @property
    def median(self) -> float:
        return median(result for result, _ in self.results)

    @property
    def right_edge(self) -> float:
        return 1.05 * max(self.results[-1][0], *self.task.thresholds)

    @property
    def reached(self) -> Counter[float]:
        """By threshold, how many students."""
        return Counter(t for t in self.task.thresholds for result, _ in self.results if result >= t)


def spreads(assignment: Assignment, scored: Sequence[Grade]) -> list[Spread]:
    found = []
    for name, task in assignment.open_tasks.items():
        results = sorted(
            (own.result, grade.student)
            for grade in scored
            for own in (grade.record.tasks if grade.record else ())
            if own.id == name and own.result is not None
        )
        found += [Spread(task, results, len(scored) - len(results))] if results else []
    return found
