"""Time the term's export and report on simulated classes with 14 assignments.

python benchmarks/term.py FOLDER [--students 250 2000]

Each class is made in FOLDER, which takes minutes, and is used again by the next run.
"""

import argparse
import contextlib
import io
import random
import shutil
from datetime import datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from grading import notebooks, row, run

from slmcourse._assignments.assignment import Assignment
from slmcourse._cli import main as slm
from slmcourse._content import content_root, copy_content
from slmcourse._course import Course
from slmcourse._examining.examine import Examined, examine
from slmcourse._files import notebook_text, zipped
from slmcourse._nbgrader import database
from slmcourse._workflows import grade

ASSIGNMENTS, DISTINCT = 14, 6
RULES = """
[term.labs]
weight = 60
assignments = {labs}
best = 12
[term.exam]
weight = 40
out_of = 100
[letters]
P = 50
F = 0
[late]
timezone = "UTC"
percent_per_day = 10
bank_days = 4
[late.due]
"""


def quietly(*arguments: str) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        if slm(list(arguments)):
            raise SystemExit(f"slm {arguments[0]} failed")


def fourteen_labs(course: Course) -> list[str]:
    """The course's own, and copies of the first ones."""
    own = course.assignment_ids()[:ASSIGNMENTS]
    for number, name in enumerate(islice(cycle(own), ASSIGNMENTS - len(own)), 90):
        copy = f"{number}-copy"
        folder = shutil.copytree(course.master(name).parent, course.master(copy).parent)
        (folder / course.master(name).name).rename(course.master(copy))
    return course.assignment_ids()[:ASSIGNMENTS]


def teach(assignment: Assignment, students: list[str], due: datetime, rng: random.Random) -> None:
    """One in twenty hands in nothing, and one in ten is late. Equal work is examined once."""
    texts = [notebook_text(notebook).encode() for notebook in notebooks(assignment, DISTINCT)]
    days = {s: rng.choice([1, 3]) * (rng.random() < 0.1) for s in students if rng.random() > 0.05}
    Path("download.zip").write_bytes(zipped({f"{s}.ipynb": rng.choice(texts) for s in days}))
    times = "".join(f"{student},{due + timedelta(late)}\n" for student, late in days.items())
    Path("times.csv").write_text(f"student_id,submitted_at\n{times}")
    quietly("collect", assignment.id, "download.zip", "--times", "times.csv")
    seen: dict[str, Examined] = {}

    def once(assignment: Assignment, submission: Any, *others: Any) -> Examined:
        if submission.hash not in seen:
            seen[submission.hash] = examine(assignment, submission, *others)
        return seen[submission.hash]

    with patch.object(grade, "examine", once), patch.object(grade, "write_autograded"):
        grade.grade_class(assignment, jobs=1)


def make_class(root: Path, size: int) -> None:
    copy_content(content_root(), root)
    labs, rng = fourteen_labs(Course(root)), random.Random(0)
    students = [f"simulated-{number:04}" for number in range(size)]
    due = {name: datetime(2026, 1, 5, 12) + timedelta(weeks=n) for n, name in enumerate(labs)}
    dates = "".join(f"{name} = {date}\n" for name, date in due.items())
    with contextlib.chdir(root):
        Path("course.toml").write_text(RULES.format(labs=labs) + dates)
        Path("roster.csv").write_text("\n".join(["student_id", *students]))
        for name in labs:
            quietly("release", name)
            teach(Assignment(Course(root), name), students, due[name], rng)
        with database.transaction(Course(root)) as db:
            db.execute("UPDATE grade SET manual_score = 1 WHERE auto_score IS NULL")
        Path("marks").mkdir()
        marks = "".join(f"{student},{rng.randint(0, 100)}\n" for student in students)
        Path("marks/exam.csv").write_text(f"student_id,mark\n{marks}")
        quietly("export", "--term")  # takes the snapshot that new marks call for


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--students", type=int, nargs="+", default=[250, 2000])
    arguments = parser.parse_args()
    print(row("students", "`slm export --term`", "`slm report`"))
    for size in arguments.students:
        root = arguments.folder.resolve() / str(size)
        if not (root / "marks" / "exam.csv").exists():
            shutil.rmtree(root, ignore_errors=True)
            make_class(root, size)
        steps = [run(Course(root), "slmcourse", *c) for c in (["export", "--term"], ["report"])]
        print(row(f"{size:,}", *(f"{s:.1f} s, {mb:.0f} MB" for s, mb in steps)), flush=True)


if __name__ == "__main__":
    main()
