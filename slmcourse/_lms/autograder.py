"""What runs inside Gradescope's container: one submission in, results.json out."""

import json
import os
import sys
import warnings
from pathlib import Path
from typing import Any

import landlockpy
import psutil

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.simulation import master_answers, notebook_with
from slmcourse._course import Course
from slmcourse._files import notebook_text, write_atomically
from slmcourse._grading.examine import grade_submission, start_workers
from slmcourse._grading.record import Record, TaskResult
from slmcourse._grading.submission import Submission, read_submission

_NOBODY = 65534
_GIVE_UP_ROOT = f"""import os
os.chown(".", {_NOBODY}, {_NOBODY}); os.setgroups([]); os.setgid({_NOBODY}); os.setuid({_NOBODY})"""


def _grade(assignment: Assignment, submission: Submission) -> Record:
    for task in assignment.tasks:
        assignment.suite(task)
    if os.getuid() != 0 or landlockpy.supported():
        with start_workers(assignment) as workers:
            print("Not confined:", ", ".join(workers.unconfined()) or "nothing")
            return grade_submission(assignment, submission, workers).record
    # Without Landlock, only being another user keeps answers from the solutions and the result.
    mask = os.umask(0)  # that user writes in the folders which are made for its workers
    try:
        with start_workers(assignment, _GIVE_UP_ROOT) as workers:
            workers.unconfined()  # returns once the workers' server is running
            if any(child.uids().effective == 0 for child in psutil.Process().children()):
                sys.exit("Answers would run as root, so nothing was graded.")
            print("There is no Landlock here, so answers run as the user nobody.")
            return grade_submission(assignment, submission, workers).record
    finally:
        os.umask(mask)


def _test(task: TaskResult, plan: dict[str, Any]) -> dict[str, Any]:
    lines = task.lines()
    if task.points is None:
        lines.append("Not graded: a person must look at this task.")
    elif task.points < task.max_points:
        lines.append("See {title}: {url}".format(**plan["links"][task.see]))
    return {
        "name": task.id,
        "score": task.points or 0,
        "max_score": task.max_points,
        "output": "\n".join(lines),
        "visibility": plan["visibility"],
    }


def _results(record: Record, plan: dict[str, Any]) -> dict[str, Any]:
    is_decided = all(task.points is not None for task in record.tasks)
    verdict = (
        "Your notebook was read and graded. Written answers are marked separately."
        if is_decided
        else "NOT GRADED in full, so the score is not your grade. Hand it in again, or tell your "
        "instructor."
    )
    return {
        "output": "\n".join([verdict, *record.problems, *record.repairs]),
        "output_format": "text",
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": "graded" if is_decided else "needs_review"},
        "tests": [_test(task, plan) for task in record.tasks],
    }


def main(root: Path, *, prepare: bool) -> None:
    warnings.simplefilter("ignore")
    course = Course(root / "source" / "course")
    plan = json.loads((course.root / "plan.json").read_bytes())
    write_atomically(course.private / "seed", plan["seed"])
    assignment = Assignment(course, plan["assignment"])
    if prepare:
        notebook = notebook_text(notebook_with(assignment, master_answers(assignment)))
        record = _grade(assignment, Submission({f"{assignment.id}.ipynb": notebook.encode()}, {}))
        if failed := [task for task in record.tasks if task.points != task.max_points]:
            sys.exit(f"The master's answers lose points here: {record.problems} {failed}")
        return
    submission = read_submission(root / "submission", course.settings.limits.notebook_mb)
    results = _results(_grade(assignment, submission), plan)
    write_atomically(root / "results" / "results.json", json.dumps(results, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]), prepare="--prepare" in sys.argv)
