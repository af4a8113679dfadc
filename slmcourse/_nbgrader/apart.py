"""A project under stock nbgrader: graded as `slm grade` does it, outside the student's kernel.

The kernel thus never holds the seed, a hidden problem or a label. It is told points and remarks.
"""

import json
import os
import subprocess
import sys
import warnings
from functools import cache
from pathlib import Path

from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._examining.examine import examine
from slmcourse._files import write_atomically
from slmcourse._records.record import STOCK
from slmcourse._sandbox.workers import Workers
from slmcourse._submissions.files import Submission, submission_of

_SECONDS = 100  # by the clock: nbgrader interrupts a cell after 120


@cache
def results_from_another_process(name: str, folder: Path) -> dict[str, tuple[float, list[str]]]:
    """By task, the points and the lines to print."""
    command = [sys.executable, "-P", "-m", __name__, name]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    if done.returncode:  # its traceback could quote hidden data
        raise CourseError(f"The grader failed. `slm grade {name}` will say why.")
    return json.loads(done.stdout.splitlines()[-1])


def _grade(name: str, folder: Path) -> dict[str, tuple[float, list[str]]]:
    course, student = Course.around(folder), folder.parent.name
    assignment, path = Assignment(course, name), course.record(student, name)
    is_handed_in = path.parent == folder and os.environ.get("NBGRADER_EXECUTION") == "autograde"
    if is_handed_in:
        submission = submission_of(course, student, name)
    else:  # `nbgrader validate`, on the instructor's notebook
        submission = Submission({f"{name}.ipynb": (folder / f"{name}.ipynb").read_bytes()}, {})
    with Workers(assignment, seconds=_SECONDS) as workers:
        record = examine(assignment, submission, workers).record
    if is_handed_in:
        write_atomically(path, record.model_copy(update={"grader": STOCK}).sealed())
    review = ["Not graded: a person must look at this task.", *record.problems]
    return {t.id: (t.points or 0, review if t.points is None else t.lines()) for t in record.tasks}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(json.dumps(_grade(sys.argv[1], Path.cwd().resolve())))
