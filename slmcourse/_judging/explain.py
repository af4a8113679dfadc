"""Show a student why an answer lost points: a failing input, and what can be proved of the error.

Only visible cases and public examples are used, so the answer must run where it has seen no
hidden case.
"""

from collections.abc import Iterator, Sequence

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.examples import Example, key_of
from slmcourse._assignments.suites import Suite
from slmcourse._judging.judge import Answers, Verdict
from slmcourse._judging.remarks import Remark
from slmcourse._kit import (
    Failure,
    Observation,
    Tried,
    best_example,
    hints,
    miss,
    pasteable,
    remark,
    size,
)
from slmcourse.tasks import OpenTask

_CALLED_TWICE = 8


def is_explained_by_its_cause(verdict: Verdict) -> bool:
    """No input is to blame for an answer that is missing, or that breaks a rule."""
    failure = verdict.failure
    if isinstance(verdict.task, OpenTask):  # only an error's message is worth a second run
        return failure is None or failure.kind != "raised" or bool(verdict.stand_ins)
    return verdict.is_unattempted or (failure is not None and failure.kind == "ruled_out")


def known_example(suite: Suite, verdict: Verdict) -> list[Remark]:
    """Without running anything, if a visible case is known to give what a named mistake gives."""
    trial, task = suite.visible, suite.task
    if verdict.was_stopped and verdict.failure and verdict.known_cases:
        outcomes = [verdict.failure] * len(trial.cases)
    elif verdict.mistake and verdict.known_cases:
        outcomes = trial.mistakes[verdict.mistake]
    else:
        return []
    tried = [
        Tried(trial.cases[i], Observation(outcomes[i]), trial.expected[i], [2])
        for i in verdict.known_cases
    ]
    return list(_shown(task.id, best_example(tried), is_unique=True))


def explain(assignment: Assignment, answers: Answers, verdict: Verdict) -> Iterator[Remark]:
    task = verdict.task
    suite = assignment.suite(task.id)
    if isinstance(task, OpenTask):
        outcomes = [own.outcome for own in answers.run(task, suite.visible.cases, ())]
        for error in [o for o in outcomes if isinstance(o, Failure) and o.kind == "raised"][:1]:
            yield Remark.of("on_practice", error=error.name, message=error.message)
        return
    failed = [g.name for g, passed in zip(task.hidden, verdict.passed, strict=True) if not passed]
    visible = [
        Example("", *pair) for pair in zip(suite.visible.cases, suite.visible.expected, strict=True)
    ]
    tried, again = _try(suite, answers, verdict, [*visible, *assignment.examples(task.id)])
    if failed and not best_example(tried):
        tried += _try(suite, answers, verdict, assignment.further_examples(task.id, failed))[0]
    if not (example := best_example(tried)):
        yield Remark.of("no_failing_case")
        return
    is_unique = task.certificate is None or not example.kind
    # Beside the course's own code, an answer could spell that code out in what it returns.
    yield from _shown(task.id, example, is_unique=is_unique, is_withheld=bool(verdict.stand_ins))
    if not (verdict.mistake or verdict.was_stopped):
        for hint in hints(
            tried, again if task.certificate is None else (), task.rtol, task.atol, task.parts
        ):
            yield Remark.of("hint", text=hint)
        if example.seen.warning and not verdict.stand_ins:
            yield Remark.of("warning_on_failure", text=example.seen.warning)


def _try(
    suite: Suite, answers: Answers, verdict: Verdict, examples: Sequence[Example]
) -> tuple[list[Tried], list[object]]:
    """Smallest first, so that slow code gets through those at least."""
    task, hidden = suite.task, set(map(key_of, suite.hidden.cases))
    examples = [e for e in examples if not e.kind or key_of(e.case) not in hidden]
    examples.sort(key=lambda example: size(example.case))
    cases = [example.case for example in examples]
    seen = answers.run(task, cases + cases[:_CALLED_TWICE], verdict.stand_ins)
    tried = []
    for example, observation in zip(examples, seen, strict=False):
        outcome = observation.outcome
        was_stopped = isinstance(outcome, Failure) and outcome.kind == "stopped"
        misses = suite.misses(example.case, example.due, outcome, example.due)
        if not example.kind and max(misses) <= 1 < miss(outcome, example.due, task.rtol, task.atol):
            misses = [2] * len(misses)  # as `check` judges it
        if verdict.was_stopped or not was_stopped:
            tried.append(Tried(example.case, observation, example.due, misses, example.kind))
        if was_stopped:
            break
    return tried, [observation.outcome for observation in seen[len(cases) :]]


def _shown(
    task: str, example: Tried | None, *, is_unique: bool, is_withheld: bool = False
) -> Iterator[Remark]:
    if example:
        text = remark(
            example.case, example.seen, example.due, is_unique=is_unique, is_withheld=is_withheld
        )
        yield Remark.of("failing_case", text=text)
        yield Remark.of("paste", text=pasteable(task, example.case))
