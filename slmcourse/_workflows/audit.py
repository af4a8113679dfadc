"""`slm audit`: measure the grading on mistakes, correct solutions, trivial answers and mutants."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import cell_name, course_code
from slmcourse._assignments.definition import missing_evidence
from slmcourse._assignments.notebook import visible_checks
from slmcourse._assignments.suites import Suite, build_suite, trivial_answers
from slmcourse._assignments.variants import mistake_sources, other_solutions
from slmcourse._assignments.worked import worked_problems
from slmcourse._assignments.worlds import trivial_results
from slmcourse._course import Course
from slmcourse._course.links import IN_MASTER, link_to
from slmcourse._judging.judge import Verdict, assess, judge, measure
from slmcourse._judging.local import LocalAnswers, run_sources, silence
from slmcourse._kit import Observation, examine, pack, practising_on, unpack
from slmcourse._workflows.mutation import MutantTrial
from slmcourse._workflows.open_audit import OpenBench, Run, World
from slmcourse.tasks import OpenTask

CAUGHT, DIAGNOSED = "mistakes caught", "mistakes diagnosed"
PASSED, TRIVIAL = "correct solutions passed", "trivial answers refused"
MUTANTS = "wrong mutants caught"
MEASURES = (CAUGHT, DIAGNOSED, PASSED, TRIVIAL, MUTANTS)


@dataclass
class Tally:
    good: Counter[str] = field(default_factory=Counter)
    total: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)  # of an open task

    def count(self, measure: str, is_good: bool, problem: str) -> None:
        self.total[measure] += 1
        self.good[measure] += is_good
        if not is_good:
            self.problems.append(problem)

    def add(self, other: "Tally") -> None:
        self.good.update(other.good)
        self.total.update(other.total)
        self.problems += other.problems
        self.runs += other.runs


def audit(
    root: Path, assignment: str, seeds: Sequence[tuple[str, str]], *, once: bool
) -> dict[str, Tally]:
    """A tally per task, over (label, seed) pairs. `once` adds the checks that no seed affects."""
    course = Course(root)
    definition = Assignment(course, assignment)
    tasks, cells = definition.tasks, definition.cells
    others = other_solutions(course, assignment, tasks)
    tallies: dict[str, Tally] = defaultdict(Tally)
    checks: dict[str, Any] = {}
    # Mistakes and other solutions may call a task that the outline omits.
    code = [*course_code(cells), *definition.omitted_answers.values()]
    worlds = {label: World.of(definition, s) for label, s in seeds if definition.open_tasks}
    practice = next((world.practice for world in worlds.values()), b"")
    with practising_on(practice), run_sources(code, course.master(assignment)) as namespace:
        for task in tasks.values():
            master = next(cell["source"] for cell in cells if cell_name(cell) == task.id)
            bench = _Bench(namespace, {"the master": master} | others[task.id], tallies[task.id])
            if isinstance(task, OpenTask):
                other = World.of(definition, f"not {seeds[0][1]}")
                bench.try_open(task, worlds, other, once=once)
                tallies[task.id].problems += _dead_links(course, {task.see})
                continue
            suites = {
                label: build_suite(task, course.tasks_file(assignment), s) for label, s in seeds
            }
            for label, suite in suites.items():
                bench.try_hidden(suite, label)
            earlier = list(definition.master_answers.values())[: list(tasks).index(task.id)]
            for is_caught, problem in MutantTrial(namespace, earlier, suites).results(
                bench.solutions
            ):
                bench.tally.count(MUTANTS, is_caught, problem)
            if once:
                checks |= unpack(pack({task.id: visible_checks(definition, suite)}))
                bench.try_visible(suite, checks)
                bench.try_alone(suite, list(checks)[:-1], course_code(cells, before=task.id))
                places = {task.see, *(mistake.see for mistake in task.mistakes)}
                tallies[task.id].problems += _dead_links(course, places)
    if once:
        for name, problem in missing_evidence(definition.all_open_tasks):
            tallies[name].problems.append(problem)
        places = {place for cell in cells for place in IN_MASTER.findall(cell["source"])}
        tallies[next(iter(tasks))].problems += _dead_links(course, places)
        tallies[next(iter(tasks))].problems += worked_problems(definition)
    return dict(tallies)


def _dead_links(course: Course, places: set[str]) -> list[str]:
    return [f"the book has no {p}" for p in sorted(places) if not link_to(course, p).exists]


@dataclass
class _Bench:
    """Tries one task's variants as a student's answers, in the master's namespace."""

    namespace: dict[str, Any]
    solutions: dict[str, str]
    tally: Tally

    @contextmanager
    def _with(self, source: str) -> Iterator[dict[str, Any]]:
        before = dict(self.namespace)
        try:
            with silence():
                exec(compile(source, "<variant>", "exec"), self.namespace)
                yield self.namespace
        finally:
            self.namespace.clear()
            self.namespace.update(before)

    def _verdict(self, suite: Suite, source: str) -> Verdict:
        with self._with(source) as namespace:
            return judge(suite, LocalAnswers(namespace, []), {})

    def try_hidden(self, suite: Suite, seed: str) -> None:
        count = self.tally.count
        for name, source in self.solutions.items():
            verdict = self._verdict(suite, source)
            count(PASSED, verdict.is_full, f"{seed}: the solution {name} {verdict.summary()}")
        for name, source in mistake_sources(suite.task).items():
            verdict = self._verdict(suite, source)
            count(CAUGHT, not verdict.is_full, f"{seed}: the mistake {name} earns full marks")
            problem = (
                f"{seed}: the mistake {name} is taken for {verdict.mistake} and {verdict.summary()}"
            )
            count(DIAGNOSED, verdict.mistake == name, problem)
        for label, outcomes in trivial_answers(suite).items():
            points = assess(suite, [*map(Observation, (*suite.visible.expected, *outcomes))]).points
            count(TRIVIAL, points == 0, f"{seed}: returning {label} earns {points} points")

    def try_open(
        self,
        task: OpenTask,
        worlds: dict[str, World],
        other: World,
        *,
        once: bool,
    ) -> None:
        """A tuned approach has studied the world before, or `other` in the first."""
        bench, tally = OpenBench(self.namespace, task, self.solutions), self.tally
        for (seed, world), before in zip(worlds.items(), (other, *worlds.values()), strict=False):
            runs = list(bench.runs(seed, world, before))
            tally.runs += runs
            suite = world.suites[task.id]
            for label, outcomes in trivial_results(suite).items():
                points = measure(task, suite.hidden, [*map(Observation, outcomes)]).points
                tally.count(
                    TRIVIAL, points == 0, f"{seed}: returning {label} earns {points} points"
                )
            if once and before is other:
                tally.problems += bench.unsteady(world, runs)

    def try_visible(self, suite: Suite, checks: dict[str, Any]) -> None:
        """The student's own checks must pass every correct solution, and name every mistake."""
        variants = [(name, source, None) for name, source in self.solutions.items()]
        mistakes = [(name, source, name) for name, source in mistake_sources(suite.task).items()]
        for name, source, mistake in (*variants, *mistakes):
            with self._with(source) as namespace:
                report = examine(suite.task.id, checks, namespace)
            if (report.passed, report.mistake) != (mistake is None, mistake):
                said = " ".join([report.headline, *report.details])
                self.tally.problems.append(f"the visible checks misjudge {name}: {said}")

    def try_alone(self, suite: Suite, earlier: list[str], code: list[str]) -> None:
        """A correct solution keeps its points when no earlier task was attempted."""
        stubs = "\n".join(f"def {name}(*a, **k): raise NotImplementedError" for name in earlier)
        failed = dict.fromkeys(earlier, Verdict(suite.task, (False,)))
        for name, source in self.solutions.items():
            with self._with(f"{stubs}\n{source}") as namespace:
                verdict = judge(suite, LocalAnswers(namespace, code), failed)
            if not verdict.is_full:
                self.tally.problems.append(
                    f"without the earlier answers, {name} {verdict.summary()}"
                )
