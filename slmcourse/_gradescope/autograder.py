"""What runs inside Gradescope's container: one submission in, results.json out."""

import json
import os
import sys
import warnings
from pathlib import Path
from typing import Any

import psutil

from slmcourse._assignments import fingerprints
from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._examining.examine import examine
from slmcourse._files import notebook_text, write_atomically
from slmcourse._grades.facts import Scheme
from slmcourse._grades.grade import Grade, Part, grade_of_record
from slmcourse._records.record import Record, TaskResult
from slmcourse._sandbox.workers import Workers, has_landlock
from slmcourse._submissions.files import Submission, read_submission
from slmcourse._workflows.simulation import notebook_with

_SECONDS = 480  # by the clock, so that results are written within Gradescope's ten minutes
_NOBODY = 65534
_GIVE_UP_ROOT = f"""import os
os.chown(".", {_NOBODY}, {_NOBODY}); os.setgroups([]); os.setgid({_NOBODY}); os.setuid({_NOBODY})"""


def _grade(assignment: Assignment, submission: Submission) -> Grade:
    """Of the tasks alone: written answers and late penalties are left to Gradescope."""
    current = fingerprints.accepted(assignment.task_fingerprints, assignment.course)
    scheme = Scheme(assignment.id, {task: assignment.parts[task] for task in current}, current)
    record = _examine(assignment, submission).model_copy(update={"questions": []})
    return grade_of_record(scheme, record)


def _examine(assignment: Assignment, submission: Submission) -> Record:
    if os.getuid() != 0 or has_landlock():
        with Workers(assignment, seconds=_SECONDS) as workers:
            print("Not confined:", ", ".join(workers.unconfined()) or "nothing")
            return examine(assignment, submission, workers).record
    # Without Landlock, only being another user keeps answers from the solutions and the result.
    mask = os.umask(0)  # that user writes in the folders which are made for its workers
    try:
        with Workers(assignment, _GIVE_UP_ROOT, seconds=_SECONDS) as workers:
            workers.unconfined()  # returns once the workers' server is running
            if any(child.uids().effective == 0 for child in psutil.Process().children()):
                sys.exit("Answers would run as root, so nothing was graded.")
            print("There is no Landlock here, so answers run as the user nobody.")
            return examine(assignment, submission, workers).record
    finally:
        os.umask(mask)


def _test(task: TaskResult, part: Part, plan: dict[str, Any]) -> dict[str, Any]:
    lines = task.lines()
    if part.score is None:
        lines.append("Not graded: a person must look at this task.")
    elif part.score < part.maximum:
        lines.append("See {title}: {url}".format(**plan["links"][task.see]).removesuffix(": "))
    return {
        "name": task.id,
        "score": part.score or 0,
        "max_score": part.maximum,
        "output": "\n".join(lines),
        "visibility": plan["visibility"],
    }


def _results(result: Grade, plan: dict[str, Any]) -> dict[str, Any]:
    record = result.record
    assert record
    verdict = (
        "Your notebook was read and graded. Written answers are marked separately."
        if result.has_score
        else "NOT GRADED in full, so the score is not your grade. Hand it in again, or tell your "
        "instructor."
    )
    return {
        "output": "\n".join([verdict, *record.problems, *record.repairs]),
        "output_format": "text",
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": result.status},
        "tests": [_test(task, result.parts[task.id], plan) for task in record.tasks],
    }


def main(root: Path, *, prepare: bool) -> None:
    warnings.simplefilter("ignore")
    course = Course(root / "source" / "course")
    plan = json.loads((course.root / "plan.json").read_bytes())
    write_atomically(course.seed_file, plan["seed"])
    assignment = Assignment(course, plan["assignment"])
    if prepare:
        notebook = notebook_text(notebook_with(assignment, assignment.master_answers))
        record = _examine(assignment, Submission({f"{assignment.id}.ipynb": notebook.encode()}, {}))
        short = [task for task in record.tasks if task.points != task.max_points]
        if failed := [task for task in short if not task.result]:  # release warns of a low result
            sys.exit(f"The master's answers lose points here: {record.problems} {failed}")
        return
    submission = read_submission(root / "submission", course.settings.limits.notebook_mb)
    results = _results(_grade(assignment, submission), plan)
    write_atomically(root / "results" / "results.json", json.dumps(results, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]), prepare="--prepare" in sys.argv)
