"""The hidden test as stock nbgrader runs it, inside the student's kernel."""

import os
import sys
import warnings
from functools import cache
from pathlib import Path
from typing import Any

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import course_code
from slmcourse._course import Course
from slmcourse._course.links import link_to
from slmcourse._examining.examine import stock_record
from slmcourse._examining.results import task_result
from slmcourse._files import write_atomically
from slmcourse._judging.explain import explain, is_explained_by_its_cause, known_example
from slmcourse._judging.judge import Verdict, judge
from slmcourse._judging.local import LocalAnswers, silence
from slmcourse._judging.remarks import Remark
from slmcourse._nbgrader.apart import results_from_another_process
from slmcourse._submissions.files import submission_of

_STARTED_IN = Path.cwd().resolve()
_explanations: dict[str, list[Remark]] = {}


@cache
def _state(name: str) -> tuple[Assignment, dict[str, Verdict]]:
    return Assignment(Course.around(_STARTED_IN), name), {}


def points_in_kernel(name: str, task_id: str, namespace: dict[str, Any]) -> float:
    """A built-in float within range, with nothing on stderr: nbgrader misreads anything else."""
    filters = list(warnings.filters)
    with silence():
        assignment, verdicts = _state(name)
    if assignment.open_tasks:
        points, lines = results_from_another_process(name, _STARTED_IN)[task_id]
        print("\n".join(lines))
        return float(points)
    with silence():
        library = sorted(m for m in sys.modules if m.startswith("slmlib.") and "._" not in m)
        earlier: dict[str, Verdict] = {}
        for task in assignment.tasks:
            if task == task_id or task not in verdicts:  # an earlier test cell may be missing
                code = course_code(assignment.cells, before=task)
                answers = LocalAnswers(namespace, code, library, filters)
                verdicts[task] = judge(
                    assignment.suite(task),
                    answers,
                    earlier,
                    assignment.course.settings.grading.percent_for_changed_argument,
                )
            if task == task_id:
                break
            earlier[task] = verdicts[task]
        verdict = verdicts[task_id]
        result = task_result(assignment, verdict)
        if not (verdict.is_full or is_explained_by_its_cause(verdict)):
            known = known_example(assignment.suite(task_id), verdict)
            _explanations[task_id] = known or list(explain(assignment, answers, verdict))
        result.remarks += _explanations.get(task_id, [])
        if len(verdicts) == len(assignment.tasks):
            _leave_record(assignment, verdicts)
    lines = result.lines()
    if not verdicts[task_id].is_full:
        link = link_to(assignment.course, result.see)
        lines.append(f"See {link.title}: {link.url}".removesuffix(": "))
    print("\n".join(lines))
    return verdicts[task_id].points


def _leave_record(assignment: Assignment, verdicts: dict[str, Verdict]) -> None:
    """By it, the next `slm` command knows what these points were given for."""
    course, student = assignment.course, _STARTED_IN.parent.name
    path = course.record(student, assignment.id)
    if path.parent == _STARTED_IN and os.environ.get("NBGRADER_EXECUTION") == "autograde":
        submission = submission_of(course, student, assignment.id)
        write_atomically(
            path, stock_record(assignment, submission, verdicts, _explanations).sealed()
        )
