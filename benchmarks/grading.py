"""Time `slm grade` beside stock nbgrader, or alone on classes of growing size.

python benchmarks/grading.py [ID ...] [--students 60] [--keep FOLDER]
python benchmarks/grading.py --scale 100 300 1000
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from slmcourse._assignments.assignment import Assignment
from slmcourse._content import content_root, copy_content
from slmcourse._course import Course
from slmcourse._grading import gradebook
from slmcourse._workflows.release import release
from slmcourse._workflows.simulation import hand_in, notebook_with, simulated_answers

ENVIRONMENT = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}


def simulated_class(root: Path, name: str, size: int) -> Course:
    """Distinct, undamaged submissions that mix correct solutions and named mistakes."""
    copy_content(content_root(), root)
    assignment = Assignment(Course(root), name)
    release(assignment)
    rng = random.Random(0)
    for number in range(size):
        answers = simulated_answers(assignment, rng)
        answers = {task: f"{source}\n# student {number}" for task, source in answers.items()}
        notebook = notebook_with(assignment, answers, f"Simulated answer {number}.")
        hand_in(assignment, f"simulated-{number:04}", notebook)
    return assignment.course


def run(course: Course, *command: str) -> tuple[float, float]:
    """A whole command's wall time, and the peak memory of its main process in MB."""
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = psutil.Popen(
            [sys.executable, "-m", *command],
            cwd=course.root,
            env=ENVIRONMENT,
            stdout=log,
            stderr=log,
        )
        peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
        seconds = time.perf_counter() - started
        if process.returncode:
            log.seek(0)
            raise subprocess.SubprocessError(log.read().decode(errors="replace"))
    return seconds, peak / 2**20


def stock_run(folder: Path, name: str, size: int) -> tuple[Course, Course, float]:
    """A class, its copy graded by nbgrader, and the time taken; reused if `folder` has them."""
    ungraded, stock = Course(folder / "ungraded"), Course(folder / "stock")
    timing = folder / "seconds.txt"
    if not timing.exists():
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(simulated_class(ungraded.root, name, size).root, stock.root)
        steps = ("autograde", "generate_feedback")
        timing.write_text(str(sum(run(stock, "nbgrader", step, name)[0] for step in steps)))
    return ungraded, stock, float(timing.read_text())


def compare(folder: Path, name: str, size: int, kept: Path | None) -> str:
    ungraded, stock, slow = stock_run((kept or folder) / f"{name}-{size}", name, size)
    ours = Course(shutil.copytree(ungraded.root, folder / "ours"))
    release(Assignment(ours, name))  # a kept class may have been released by other code
    fast, _ = run(ours, "slmcourse", "grade", name, "--jobs", "2")
    points, stock_points = gradebook.marks(ours, name), gradebook.marks(stock, name)
    equal = sum(points[student] == stock_points.get(student) for student in points)
    return f"| {name} | {slow:.0f} s | {fast:.1f} s | {slow / fast:.1f}× | {equal} of {size} |"


def scale(folder: Path, name: str, size: int) -> str:
    course = simulated_class(folder, name, size)
    seconds, memory = run(course, "slmcourse", "grade", name, "--jobs", "2")
    return f"| {size} | {seconds:.1f} s | {1000 * seconds / size:.0f} ms | {memory:.0f} MB |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", metavar="ID")
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--scale", type=int, nargs="+", metavar="SIZE")
    parser.add_argument(
        "--keep",
        type=lambda text: Path(text).resolve(),
        metavar="FOLDER",
        help="keep each class and its nbgrader run here, and reuse them while tuning slm grade",
    )
    arguments = parser.parse_args()
    rows: list[tuple[Callable[[Path, str, int], str], str, int]]
    if arguments.scale:
        print("| submissions | time | per submission | peak memory |\n|---|---|---|---|")
        rows = [(scale, (arguments.ids or ["02-logistic"])[0], size) for size in arguments.scale]
    else:
        print("| assignment | nbgrader | slm grade | ratio | equal points |\n|---|---|---|---|---|")
        names = arguments.ids or Course(content_root()).assignment_ids()
        rows = [(partial(compare, kept=arguments.keep), name, arguments.students) for name in names]
    for measure, name, size in rows:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(Path(folder), name, size), flush=True)


if __name__ == "__main__":
    main()
