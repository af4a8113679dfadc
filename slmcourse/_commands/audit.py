import multiprocessing
from argparse import Namespace
from collections import defaultdict
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path

from rich.console import Console
from rich.progress import track
from rich.table import Table
from threadpoolctl import threadpool_limits

from slmcourse._course import Course
from slmcourse._workflows.audit import MEASURES, Tally, audit
from slmcourse._workflows.prerequisites import check_outline

_SEEDS_PER_JOB = 5
_PROBLEMS_PER_TASK = 10


def _job(root: Path, name: str, seeds: list[tuple[str, str]], once: bool) -> dict[str, Tally]:
    with threadpool_limits(1):
        return audit(root, name, seeds, once=once)


def _run_jobs(
    executor: Executor, course: Course, names: list[str], seeds: list[tuple[str, str]]
) -> dict[tuple[str, str], Tally]:
    jobs = [
        (name, executor.submit(_job, course.root, name, seeds[i : i + _SEEDS_PER_JOB], i == 0))
        for name in names
        for i in range(0, len(seeds), _SEEDS_PER_JOB)
    ]
    console = Console(stderr=True)
    tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
    for name, job in track(jobs, "Auditing", console=console, disable=not console.is_terminal):
        for task, tally in job.result().items():
            tallies[name, task].add(tally)
    return tallies


def _distinct(problems: list[str]) -> list[str]:
    """Each once, with the first seed on which it arose."""
    return list({text.partition(": ")[2] or text: text for text in reversed(problems)}.values())[
        ::-1
    ]


def run(arguments: Namespace) -> int:
    course = Course.around(Path.cwd())
    check_outline(course)
    names = [course.resolve(name) for name in arguments.ids] or course.assignment_ids()
    seeds = [(f"seed {number}", f"audit {number}") for number in range(arguments.seeds)]
    if course.seed:  # the draw that students will meet matters most
        seeds[-1] = ("the course's own seed", course.seed)
    executor = ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("spawn"))
    try:
        tallies = _run_jobs(executor, course, list(dict.fromkeys(names)), seeds)
    finally:
        executor.shutdown(cancel_futures=True)
    total = Tally()
    headings = [measure.replace(" ", "\n", 2) for measure in MEASURES]
    table = Table("assignment", "task", *headings, box=None)
    for (name, task), tally in tallies.items():
        table.add_row(name, task, *(f"{tally.good[m]}/{tally.total[m]}" for m in MEASURES))
        total.add(tally)
    Console(width=140).print(table)
    print(f"\n{len(tallies)} tasks, {len(seeds)} seeds")
    for measure in MEASURES:
        good, count = total.good[measure], total.total[measure]
        print(
            f"{measure}: {good} of {count}"
            + (f" ({1000 * good // count / 10:g}%)" if count else "")
        )
    for (name, task), tally in tallies.items():
        for problem in _distinct(tally.problems)[:_PROBLEMS_PER_TASK]:
            print(f"PROBLEM in solutions/{name}, task {task}: {problem}")
    return int(bool(total.problems))
