"""The two runs of a submission's code: on hidden cases for points, on visible ones for words.

An answer could keep a hidden case and quote it in any later message. So the second run has a
worker and a folder of its own, and is the only source of the free text that students see.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.suites import Suite
from slmcourse._grading.judge import Verdict, judge
from slmcourse._grading.meter import Undecided
from slmcourse._grading.program import Program
from slmcourse._grading.replies import Reply
from slmcourse._grading.session import Session
from slmcourse._grading.statements import Statement
from slmkit._compare import Failure, miss
from slmkit._remarks import remark


@dataclass
class Findings:
    """What the run on hidden cases showed."""

    verdicts: dict[str, Verdict] = field(default_factory=dict)
    reached: dict[str, set[str]] = field(default_factory=dict)  # by failed task: the names it uses
    replies: dict[Statement, Reply] = field(default_factory=dict)
    judged_at_the_end: set[str] = field(default_factory=set)
    warned: set[str] = field(default_factory=set)
    interruption: str = ""

    def failures(self) -> dict[Statement, Failure]:
        outcomes = {statement: reply.outcome for statement, reply in self.replies.items()}
        return {s: outcome for s, outcome in outcomes.items() if isinstance(outcome, Failure)}


def run_hidden(assignment: Assignment, program: Program, session: Session) -> Findings:
    """Judge each task where its test cell stands, as stock nbgrader does."""
    found, order = Findings(), list(assignment.tasks)

    def verdict_on(task: str) -> Verdict:
        before = order[: order.index(task)]
        earlier = {name: found.verdicts[name] for name in before if name in found.verdicts}
        verdict = judge(assignment.suite(task), session, earlier)
        if not verdict.is_full:
            found.reached[task] = found.reached.get(task, set()) | session.reached(task)
        return verdict

    # A failed task gets a second look if the student defined a part of it further down.
    provisional: dict[str, Verdict] = {}
    try:
        for step in program.steps():
            if isinstance(step, str):
                found.verdicts[step] = verdict_on(step)
                continue
            for task in [task for task, names in found.reached.items() if step.binds & names]:
                provisional[task] = found.verdicts[task]
            found.replies[step] = session.execute(step)
        for task in [task for task in order if task in provisional]:
            second = verdict_on(task)
            first = provisional.pop(task)
            if second.points > first.points or first.is_unattempted:
                found.verdicts[task] = second
                found.judged_at_the_end.add(task)
    except Undecided as error:
        found.interruption = str(error)
        for task in provisional:
            del found.verdicts[task]
    found.warned = {task for task, warning in session.warned.items() if warning}
    return found


def run_visible(
    assignment: Assignment, program: Program, session: Session, found: Findings
) -> dict[str, list[str]]:
    """Remarks by task. Nothing runs if there is nothing to explain."""
    to_try = {
        task
        for task, verdict in found.verdicts.items()
        if (task in found.warned or not verdict.is_full)
        and not (verdict.is_unattempted or verdict.was_stopped or verdict.stand_ins)
    }
    failures = found.failures()
    failed = [task for task, verdict in found.verdicts.items() if not verdict.is_full]
    # The failed statements that should have defined something which a failed task needs.
    victims = {s: [task for task in failed if s.binds & found.reached[task]] for s in failures}
    remarks: dict[str, list[str]] = defaultdict(list)
    if not to_try and not any(victims.values()):
        return remarks
    with suppress(Undecided):
        for step in program.steps():
            if isinstance(step, str):
                if step in to_try - found.judged_at_the_end:
                    remarks[step] += _try_visible(assignment.suite(step), session, found)
                continue
            was_stopped = step in failures and failures[step].kind == "stopped"
            outcome = failures[step] if was_stopped else session.execute(step).outcome
            for task in victims.get(step, ()) if isinstance(outcome, Failure) else ():
                verb = "was stopped" if outcome.kind == "stopped" else f"raised {outcome.name}"
                remarks[task].append(f"The code{program.locate(step)} {verb}: {outcome.message}")
        for task in sorted(to_try & found.judged_at_the_end):
            remarks[task] += _try_visible(assignment.suite(task), session, found)
    return remarks


def _try_visible(suite: Suite, session: Session, found: Findings) -> Iterator[str]:
    task, trial = suite.task, suite.visible
    outcomes = session.run(task, trial.cases, ())
    if not found.verdicts[task.id].is_full:
        for case, outcome, expected in zip(trial.cases, outcomes, trial.expected, strict=True):
            if miss(outcome, expected, task.rtol, task.atol) > 1:
                if not isinstance(outcome, Failure) or outcome.kind == "raised":
                    yield f"From the notebook's checks: {remark(case, outcome, expected)}"
                break
        else:
            yield "It passes the notebook's checks, but not all the kinds of input listed above."
    if task.id in found.warned:
        warning = f" (“{session.warned[task.id]}”)" if session.warned.get(task.id) else ""
        yield f"Your function gives a warning{warning}. The warning itself costs no points."
