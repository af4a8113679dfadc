"""The hidden test as stock nbgrader runs it, inside the student's kernel."""

import sys
from functools import cache
from pathlib import Path
from typing import Any

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import course_code
from slmcourse._course import Course
from slmcourse._grading.judge import Verdict, judge
from slmcourse._grading.local import LocalAnswers, silence
from slmcourse._grading.results import task_result
from slmcourse._links import link_to

_STARTED_IN = Path.cwd()


@cache
def _state(name: str) -> tuple[Assignment, dict[str, Verdict]]:
    return Assignment(Course.around(_STARTED_IN), name), {}


def points_in_kernel(name: str, task_id: str, namespace: dict[str, Any]) -> float:
    """A built-in float within range, with nothing on stderr: nbgrader misreads anything else."""
    with silence():
        assignment, verdicts = _state(name)
        library = sorted(m for m in sys.modules if m.startswith("slmlib.") and "._" not in m)
        earlier: dict[str, Verdict] = {}
        for task in assignment.tasks:
            if task == task_id or task not in verdicts:  # an earlier test cell may be missing
                code = course_code(assignment.source["cells"], before=task)
                answers = LocalAnswers(namespace, code, library)
                verdicts[task] = judge(assignment.suite(task), answers, earlier)
            if task == task_id:
                break
            earlier[task] = verdicts[task]
    result = task_result(verdicts[task_id])
    lines = result.lines()
    if not verdicts[task_id].is_full:
        link = link_to(assignment.course, result.see)
        lines.append(f"See {link.title}: {link.url}")
    print("\n".join(lines))
    return verdicts[task_id].points
