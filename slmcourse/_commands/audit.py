import multiprocessing
from argparse import Namespace
from collections import defaultdict
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path
from statistics import fmean, median

from rich.console import Console
from rich.table import Table
from threadpoolctl import threadpool_limits

from slmcourse._bank import audit as bank
from slmcourse._bank.files import ids_under, problem_ids
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._printing import find_chromium
from slmcourse._progress import tracked
from slmcourse._workflows.audit import MEASURES, Tally, audit
from slmcourse._workflows.open_audit import Run, by_approach, due_in_words, problems_with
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
    tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
    for name, job in tracked("Auditing the assignments", jobs, len(jobs)):
        for task, tally in job.result().items():
            tallies[name, task].add(tally)
    return tallies


def _distinct(problems: list[str]) -> list[str]:
    """Each once, with the first seed on which it arose."""
    return list({text.partition(": ")[2] or text: text for text in reversed(problems)}.values())[
        ::-1
    ]


def _approaches(runs: list[Run]) -> Table:
    headings = ("result: least", "median", "most", "share: least", "mean", "most", "due")
    table = Table("approach", *headings, box=None)
    for name, own in by_approach(runs).items():
        results, shares = [run.result for run in own], [run.share for run in own]
        cells = [f"{summary(results):.2f}" for summary in (min, median, max)]
        cells += [f"{summary(shares):.0%}" for summary in (min, fmean, max)]
        table.add_row(name, *cells, due_in_words(own[0]))
    return table


def run(arguments: Namespace) -> int:
    course = Course.around(Path.cwd())
    check_outline(course)
    places = [name for name in arguments.ids if "problems" in Path(name).parts[-3:]]
    labs = [course.resolve(name) for name in arguments.ids if name not in places]
    problems = [name for place in places for name in ids_under(course, place)]
    if not arguments.ids:
        labs, problems = course.assignment_ids(), problem_ids(course)
    failed = _audit_labs(course, labs, arguments) if labs else 0
    return failed | (_audit_bank(course, problems, arguments.seeds) if problems else 0)


def _audit_bank(course: Course, names: list[str], seeds: int) -> int:
    with threadpool_limits(1):
        findings = [
            bank.audit(course, name, seeds)
            for name in tracked("Auditing the problems", names, len(names))
        ]
    try:
        find_chromium()
    except CourseError as error:
        print(f"MathJax has not read the formulas. {error}")
    else:
        bank.add_tex_errors(findings)
    table = Table("problem", "drawn", "distinct", "checked", "faults", box=None)
    for f in findings:
        table.add_row(f.id, *map(str, (f.drawn, f.distinct, f.checked, len(f.faults))))
    Console(width=140, markup=False).print(table)
    print(f"\n{len(findings)} problems, {sum(f.checked for f in findings)} instances checked")
    faults = [fault for finding in findings for fault in finding.faults] + bank.stray_files(course)
    for fault in faults:
        print(f"PROBLEM in {fault}")
    return int(bool(faults))


def _audit_labs(course: Course, names: list[str], arguments: Namespace) -> int:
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
        tally.problems += problems_with(tally.runs)
        total.add(tally)
    Console(width=140).print(table)
    for (name, task), tally in tallies.items():
        if tally.runs:
            print(f"\n{name}, {task}, in {len(seeds)} worlds")
            Console(width=140).print(_approaches(tally.runs))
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
