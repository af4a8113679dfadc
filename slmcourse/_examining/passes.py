"""The two runs of a submission's code: on hidden cases for points, on public ones for words.

An answer could keep a hidden case and quote it in any later message. So the second run has a
worker and a folder of its own, and is the only source of the free text that students see.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from slmcourse._assignments.assignment import Assignment
from slmcourse._judging.explain import explain, is_explained_by_its_cause, known_example
from slmcourse._judging.judge import Verdict, judge, measure
from slmcourse._judging.remarks import Remark
from slmcourse._kit import Failure
from slmcourse._sandbox.meter import Undecided
from slmcourse._sandbox.replies import Reply
from slmcourse._sandbox.session import Session
from slmcourse._submissions.program import Program
from slmcourse._submissions.statements import Statement
from slmcourse.tasks import OpenTask

# NumPy's commonest warnings. These words have no room for a hidden case, and need no second run.
_OF_ARITHMETIC = re.compile(
    r"(overflow|underflow|invalid value|divide by zero) encountered in (scalar )?"
    r"(exp|log|log1p|sqrt|power|square|add|subtract|multiply|divide|matmul|cosh)"
)


@dataclass
class Findings:
    """What the two runs showed."""

    verdicts: dict[str, Verdict] = field(default_factory=dict)
    reached: dict[str, set[str]] = field(default_factory=dict)  # by failed task: the names it uses
    replies: dict[Statement, Reply] = field(default_factory=dict)
    judged_at_the_end: set[str] = field(default_factory=set)
    interruption: str = ""
    kept: set[str] = field(default_factory=set)  # not judged again
    remarks: dict[str, list[Remark]] = field(default_factory=lambda: defaultdict(list))
    unconfirmed: dict[str, float] = field(default_factory=dict)  # saved results, not reached here

    def failures(self) -> dict[Statement, Failure]:
        outcomes = {statement: reply.outcome for statement, reply in self.replies.items()}
        return {s: outcome for s, outcome in outcomes.items() if isinstance(outcome, Failure)}


def run_hidden(
    assignment: Assignment,
    program: Program,
    session: Session,
    old: Mapping[str, Verdict],
    outdated: Collection[str],
) -> Findings:
    """Judge each task where its test cell stands, as stock nbgrader does.

    An `old` verdict stands unless it is `outdated`, or an earlier one that it may rest on moves.
    """
    found, order = Findings(), list(assignment.tasks)

    def bearing(verdict: Verdict | None) -> object:
        return verdict and (
            verdict.is_full,
            verdict.was_stopped,
            verdict.stand_ins,
            bool(verdict.changed),
        )

    def stands(task: str) -> bool:
        is_undisturbed = all(bearing(v) == bearing(old.get(t)) for t, v in found.verdicts.items())
        return task in old and task not in outdated and is_undisturbed

    def verdict_on(task: str) -> Verdict:
        before = order[: order.index(task)]
        # A removed task counts as failed, so that an error in it is not charged to another.
        earlier = dict.fromkeys(assignment.retired, Verdict(assignment.tasks[task], (False,)))
        earlier |= {name: found.verdicts[name] for name in before if name in found.verdicts}
        verdict = judge(
            assignment.suite(task),
            session,
            earlier,
            assignment.course.settings.grading.percent_for_changed_argument,
        )
        if not verdict.is_full:
            found.reached[task] = found.reached.get(task, set()) | session.reached(task)
        return verdict

    # A failed task gets a second look if the student defined a part of it further down.
    provisional: dict[str, Verdict] = {}
    try:
        for step in program.steps():
            if isinstance(step, str):
                found.kept |= {step} if stands(step) else set()
                found.verdicts[step] = old[step] if step in found.kept else verdict_on(step)
                rest = order[order.index(step) + 1 :]
                # A failed task needs the whole notebook: it may get a second look.
                if rest and all(map(stands, rest)) and not found.reached:
                    found.kept.update(rest)
                    found.verdicts |= {task: old[task] for task in rest}
                    break
                continue
            is_news = not step.is_import or step.source not in (s.source for s in found.replies)
            for task in [t for t, names in found.reached.items() if is_news and step.binds & names]:
                provisional[task] = found.verdicts[task]
            found.replies[step] = session.execute(step)
        for task in [task for task in order if task in provisional]:
            session.forget_course_code()
            second = verdict_on(task)
            first = provisional.pop(task)
            if second.points > first.points or first.is_unattempted or _lacked_a_name(first):
                found.verdicts[task] = second
                found.judged_at_the_end.add(task)
    except Undecided as error:
        found.interruption = str(error)
        for task in provisional:
            del found.verdicts[task]
    return found


def _lacked_a_name(verdict: Verdict) -> bool:
    return verdict.failure is not None and verdict.failure.name == "NameError"


def run_visible(
    assignment: Assignment,
    program: Program,
    session: Session,
    found: Findings,
    saved: Mapping[str, float],
) -> None:
    """Add remarks to `found`. Nothing runs if there is nothing to find out.

    A result that the notebook has `saved` is tried again, if it promised more than was earned.
    """
    verdicts = {task: v for task, v in found.verdicts.items() if task not in found.kept}
    failed = [task for task, verdict in verdicts.items() if not verdict.is_full]
    to_try = set()
    for task in [task for task, verdict in verdicts.items() if verdict.is_full and verdict.warning]:
        if _OF_ARITHMETIC.fullmatch(warning := verdicts[task].warning):
            found.remarks[task].append(Remark.of("warning", quote=f" (“{warning}”)"))
        elif not verdicts[task].stand_ins:
            to_try.add(task)
    for task in [task for task in failed if not is_explained_by_its_cause(verdicts[task])]:
        found.remarks[task] += known_example(assignment.suite(task), verdicts[task])
        to_try |= set() if found.remarks[task] else {task}
    promised = {task for task in failed if _falls_short(verdicts[task], saved.get(task, 0))}

    def look_into(task: str) -> None:
        if task in to_try:
            found.remarks[task] += _try_public(assignment, session, verdicts[task])
        if task in promised:
            own, trial = assignment.open_tasks[task], assignment.suite(task).visible
            if _falls_short(measure(own, trial, session.run(own, trial.cases, ())), saved[task]):
                found.unconfirmed[task] = saved[task]

    failures = found.failures()
    # The failed statements that should have defined something which a failed task needs.
    victims = {s: [task for task in failed if s.binds & found.reached[task]] for s in failures}
    if not (to_try or promised or any(victims.values())):
        return
    with suppress(Undecided):
        for step in program.steps():
            if isinstance(step, str):
                if step not in found.judged_at_the_end:
                    look_into(step)
                continue
            was_stopped = step in failures and failures[step].kind == "stopped"
            outcome = failures[step] if was_stopped else session.execute(step).outcome
            for task in victims.get(step, ()) if isinstance(outcome, Failure) else ():
                kind = "statement_stopped" if outcome.kind == "stopped" else "statement_raised"
                found.remarks[task].append(
                    Remark.of(
                        kind,
                        place=program.locate(step),
                        error=outcome.name,
                        message=outcome.message,
                    )
                )
        for task in sorted(found.judged_at_the_end):
            look_into(task)


def _falls_short(verdict: Verdict, result: float) -> bool:
    """Whether an open task misses a threshold that this result reaches."""
    steps = verdict.task.thresholds if isinstance(verdict.task, OpenTask) else ()
    return any((verdict.result or 0) < least <= result for least in steps)


def _try_public(assignment: Assignment, session: Session, verdict: Verdict) -> list[Remark]:
    if not verdict.is_full:
        remarks = list(explain(assignment, session, verdict))
        session.forget_course_code()
        return remarks
    seen = session.run(verdict.task, assignment.suite(verdict.task.id).visible.cases, ())
    quote = next((f" (“{own.warning}”)" for own in seen if own.warning), "")
    return [Remark.of("warning", quote=quote)]
