"""Put a verdict into words that give away no hidden case.

Whatever an answer raised or printed on hidden cases may quote them. So these sentences use
only the course's own words, the names of built-in exceptions, and line numbers.
"""

import builtins
from collections.abc import Callable, Iterator

from slmcourse._assignments import fingerprints
from slmcourse._assignments.assignment import Assignment
from slmcourse._judging.judge import Verdict
from slmcourse._judging.remarks import EXPLAINED_ERRORS, Remark
from slmcourse._kit import Failure, TooManyCalls, changes_its_argument, standing
from slmcourse._records.record import GroupResult, TaskResult
from slmcourse.tasks import OpenTask


def exception_name(failure: Failure) -> str:
    is_built_in = isinstance(getattr(builtins, failure.name, None), type)
    return failure.name if is_built_in or failure.name == "LinAlgError" else "an exception"


def task_result(
    assignment: Assignment, verdict: Verdict, locate: Callable[[Failure], str] = lambda _: ""
) -> TaskResult:
    """`locate` says where in the student's notebook a failure arose."""
    task, result = verdict.task, undecided(assignment, verdict.task.id)
    total = sum(group.share for group in task.hidden)
    result.points, result.mistake = verdict.points, verdict.mistake
    result.diagnosis, result.see = assignment.advice(task.id, verdict.mistake)
    result.stand_ins, result.behaviour = list(verdict.stand_ins), verdict.behaviour
    result.groups = [
        GroupResult(
            name=g.name,
            points=round(task.points * g.share / total, 6),
            passed=passed,
            for_parts=0 if passed else round(earned, 6),
        )
        for g, passed, earned in zip(task.hidden, verdict.passed, verdict.earned, strict=True)
    ]
    if verdict.failure:
        result.remarks += _explain(verdict, verdict.failure, locate(verdict.failure))
    if isinstance(task, OpenTask) and verdict.result is not None:
        result.result = verdict.result
        result.remarks += [Remark.of("failed_problem")] if verdict.failure else []
        result.remarks += [Remark.of("objection", text=text) for text in verdict.objections]
        said = {
            "result": f"{verdict.result:.2f}",
            "standing": standing(verdict.result, task.thresholds),
        }
        result.remarks.append(Remark.of("result", measure=task.measure, **said))
    if verdict.stand_ins:
        result.remarks.append(Remark.of("stand_ins", tasks=" and ".join(verdict.stand_ins)))
    if all(verdict.passed) and verdict.fails_visible:
        result.remarks.append(Remark.of("fails_visible"))
    if verdict.changed:
        result.remarks.append(Remark.of("changed", text=changes_its_argument(verdict.changed)))
    if verdict.percent_off:
        result.remarks.append(Remark.of("changed_cost", percent=f"{verdict.percent_off:g}"))
    if verdict.met_a_limit or verdict.changed:
        result.fingerprint = fingerprints.under_settings(result.fingerprint, assignment.course)
    return result


def undecided(assignment: Assignment, name: str) -> TaskResult:
    task, fingerprint = assignment.tasks[name], assignment.task_fingerprints[name]
    return TaskResult(
        id=name, points=None, max_points=task.points, see=task.see, fingerprint=fingerprint
    )


def verdict_of(assignment: Assignment, result: TaskResult) -> Verdict:
    """As much of a verdict as the judging of later tasks depends on."""
    kinds = {remark.kind for remark in result.remarks}
    return Verdict(
        assignment.tasks[result.id],
        tuple(group.passed for group in result.groups),
        Failure("stopped") if "stopped" in kinds else None,
        stand_ins=tuple(result.stand_ins),
        fails_visible="fails_visible" in kinds,
        changed=("an argument",) if "changed" in kinds else (),
    )


def _explain(verdict: Verdict, failure: Failure, place: str) -> Iterator[Remark]:
    task = verdict.task
    if failure.kind == "undefined":
        yield Remark.of("undefined", task=task.id)
    elif failure.kind == "unfinished":
        yield Remark.of("unattempted" if verdict.is_unattempted else "unfinished", place=place)
    elif failure.kind == "stopped":
        yield Remark.of("stopped", cause=failure.message)
    elif failure.kind == "ruled_out":
        yield Remark.of(
            "ruled_out", routine=failure.name if failure.name in task.ruled_out else "slmlib"
        )
    elif failure.name == TooManyCalls.__name__ and task.most_calls is not None:
        yield Remark.of("too_many_calls", most=f"{task.most_calls:,}")
    else:
        yield Remark.of("raised", error=exception_name(failure), place=place)
        if failure.name in EXPLAINED_ERRORS:
            yield Remark.of(failure.name)
