"""Time `slm grade` beside stock nbgrader, or a term's commands on classes of growing size.

python benchmarks/grading.py [ID ...] [--students 60] [--stock-students 60]
python benchmarks/grading.py --scale 250 2000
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
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from slmcourse._assignments.assignment import Assignment
from slmcourse._content import content_root, copy_content
from slmcourse._course import Course
from slmcourse._files import notebook_text, zipped
from slmcourse._nbgrader import database
from slmcourse._nbgrader.gradebook import Page
from slmcourse._workflows.simulation import hand_in, notebook_with, simulated_answers

ENVIRONMENT = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
# Appended to tasks.py, it renames a task's groups, from whose names the cases are drawn. An open
# task keeps its problems, but is graded again all the same.
NEW_CASES = """
from dataclasses import replace
vars({0})["hidden"] = [replace(group, name=group.name + ".") for group in {0}.hidden]
"""
WORDS = [f"word{number}" for number in range(300)]


def released(root: Path, name: str) -> Assignment:
    copy_content(content_root(), root)
    run(Course(root), "slmcourse", "release", name)
    return Assignment(Course(root), name)


def notebooks(assignment: Assignment, size: int) -> Iterator[dict[str, Any]]:
    """Distinct, undamaged submissions that mix correct solutions and named mistakes."""
    rng = random.Random(0)
    for number in range(size):
        answers = simulated_answers(assignment, rng)
        answers = {task: f"{source}\n# student {number}" for task, source in answers.items()}
        yield notebook_with(assignment, answers, " ".join(rng.choices(WORDS, k=80)))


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


def points(course: Course, name: str) -> dict[str, dict[str, float | None]]:
    with database.reading(course) as db:
        return {student: row.points for student, row in Page(db, name).rows().items()}


def compare(folder: Path, name: str, size: int, stock_size: int) -> str:
    assignment = released(folder / "ours", name)
    ours = assignment.course
    for number, notebook in enumerate(notebooks(assignment, size), 1):
        hand_in(assignment, f"simulated-{number:04}", notebook)
        if number == stock_size:
            stock = Course(shutil.copytree(ours.root, folder / "stock"))
    # nbgrader takes one student after another. Its second run skips them all, and only starts up.
    whole, start_up = (
        sum(run(stock, "nbgrader", step, name)[0] for step in ("autograde", "generate_feedback"))
        for _ in range(2)
    )
    slow = start_up + (whole - start_up) * size / stock_size

    def grade() -> float:
        return run(ours, "slmcourse", "grade", name, "--jobs", "2")[0]

    fast, found = grade(), points(ours, name)
    equal = sum(found[student] == own for student, own in points(stock, name).items())
    reviews = sum(None in (own[task] for task in assignment.tasks) for own in found.values())
    cells = [
        name,
        f"{slow:.0f} s",
        f"{fast:.1f} s",
        f"{slow / fast:.0f}×",
        f"{equal} of {stock_size}",
    ]
    if assignment.open_tasks:  # NEW_CASES changes nothing in an open task
        return row(*cells, str(reviews), "", "")
    with ours.tasks_file(name).open("a", encoding="utf-8") as file:
        file.write(NEW_CASES.format(max(assignment.tasks, key=assignment.parts.__getitem__)))
    again = grade()
    return row(*cells, str(reviews), f"{again:.1f} s", f"{fast / again:.1f}×")


def scale(folder: Path, name: str, size: int) -> str:
    """From a Canvas download, with a roster and times, to the filled sheet and the report."""
    assignment = released(folder, name)
    course, numbers = assignment.course, range(1, size + 1)
    uploads = zip(numbers, notebooks(assignment, size), strict=True)
    files = {f"simulated_{n}_{n}_hw.ipynb": notebook_text(own).encode() for n, own in uploads}
    (folder / "download.zip").write_bytes(zipped(files))
    header = f"Student,ID,SIS Login ID,Section,{name} (1)\nPoints Possible,,,,10.00\n"
    (folder / "sheet.csv").write_text(header + "".join(f"Simulated,{n},s{n},A,\n" for n in numbers))
    times = "".join(f"{n},2026-03-02 12:00Z\n" for n in numbers)
    (folder / "times.csv").write_text(f"student_id,submitted_at\n{times}")
    lists = ("--roster", "sheet.csv", "--times", "times.csv")
    collect = run(course, "slmcourse", "collect", name, "download.zip", *lists)
    grade = run(course, "slmcourse", "grade", name, "--jobs", "2")
    with database.transaction(course) as db:
        db.execute("UPDATE grade SET manual_score = 1 WHERE auto_score IS NULL")
    export = run(course, "slmcourse", "export", name, "--into", "sheet.csv")
    report = run(course, "slmcourse", "report", name)
    steps = (collect, grade, export, report)
    return row(f"{size:,}", *(f"{seconds:.1f} s, {memory:.0f} MB" for seconds, memory in steps))


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", metavar="ID")
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument(
        "--stock-students", type=int, metavar="N", help="time nbgrader on the first N, and scale up"
    )
    parser.add_argument("--scale", type=int, nargs="+", metavar="SIZE")
    arguments = parser.parse_args()
    if arguments.scale:
        print(row("students", "collect", "grade", "export", "report"))
    else:
        print(row("lab", "nbgrader", "slm grade", "ratio", "equal", "reviews", "one task", "gain"))
    for item in arguments.scale or arguments.ids or Course(content_root()).assignment_ids():
        with tempfile.TemporaryDirectory() as folder:
            if arguments.scale:
                line = scale(Path(folder), (arguments.ids or ["02-logistic"])[0], item)
            else:
                size = arguments.students
                line = compare(
                    Path(folder), item, size, min(arguments.stock_students or size, size)
                )
        print(line, flush=True)


if __name__ == "__main__":
    main()
