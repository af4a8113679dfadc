"""Put a verdict into words that give away no hidden case.

Whatever an answer raised or printed on hidden cases may quote them. So these sentences use
only the course's own words, the names of built-in exceptions, and line numbers.
"""

import builtins
from collections.abc import Callable

from slmcourse._grading.judge import Verdict
from slmcourse._grading.record import GroupResult, TaskResult
from slmkit._calling import TooManyCalls
from slmkit._compare import Failure


def exception_name(failure: Failure) -> str:
    is_built_in = isinstance(getattr(builtins, failure.name, None), type)
    return failure.name if is_built_in or failure.name == "LinAlgError" else "an exception"


def task_result(verdict: Verdict, locate: Callable[[Failure], str] = lambda _: "") -> TaskResult:
    """`locate` says where in the student's notebook a failure arose."""
    task = verdict.task
    total = sum(group.share for group in task.hidden)
    mistake = next((m for m in task.mistakes if m.function.__name__ == verdict.mistake), None)
    remarks = [_explain(verdict, verdict.failure, locate)] if verdict.failure else []
    if verdict.stand_ins:
        remarks.append(
            f"This task was graded with the reference version of {' and '.join(verdict.stand_ins)} "
            "in place of yours, so that no fault there is charged to this task."
        )
    return TaskResult(
        id=task.id,
        points=verdict.points,
        max_points=task.points,
        see=mistake.see if mistake else task.see,
        groups=[
            GroupResult(name=g.name, points=round(task.points * g.share / total, 2), passed=passed)
            for g, passed in zip(task.hidden, verdict.passed, strict=True)
        ],
        mistake=verdict.mistake,
        diagnosis=mistake.says if mistake else None,
        stand_ins=list(verdict.stand_ins),
        remarks=remarks,
    )


def _explain(verdict: Verdict, failure: Failure, locate: Callable[[Failure], str]) -> str:
    task = verdict.task
    if failure.kind == "undefined":
        return f"Your notebook does not define a function {task.id}."
    if verdict.is_unattempted:
        return "Not attempted: the function still raises NotImplementedError."
    if failure.kind == "unfinished":
        return f"It calls a function that still raises NotImplementedError{locate(failure)}."
    if failure.kind == "stopped":
        return f"Your function was stopped: {failure.message}."
    if failure.kind == "ruled_out":
        routine = failure.name if failure.name in task.ruled_out else "slmlib"
        return f"Your function calls {routine}, which this task rules out."
    if failure.name == TooManyCalls.__name__ and task.most_calls is not None:
        return f"It makes more than the {task.most_calls:,} calls that this task allows for a case."
    reasons = {
        "MemoryError": " It asked for more memory than the limit allows.",
        "EOFError": " There is no keyboard for input() to read while grading.",
        "SystemExit": " It calls exit().",
        "PermissionError": " An answer may use only the files in its own folder.",
    }
    name = exception_name(failure)
    return f"Your function raised {name}{locate(failure)}.{reasons.get(name, '')}"
