"""The visible checks: a student's function against results recorded at release."""

import base64
import functools
import json
import os
import random
import re
import sys
import zlib
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from typing import Any

import numpy as np

from slmkit._calling import fix_randomness, observe
from slmkit._compare import Failure, count_parts, diagnose, miss, misses
from slmkit._hints import Tried, best_example, hints
from slmkit._plain import decode, decode_formula, encode, encode_formula
from slmkit._questions import reminder
from slmkit._remarks import changes_its_argument, pasteable, remark
from slmkit._rules import watching
from slmkit._scoring import Problem, read_practice, score_all, standing, world_mark

_FORMAT = 1
_packed: list[str] = []  # unpacked only when needed, which in a grader is seldom


@dataclass(frozen=True)
class Report:
    name: str
    passed: bool
    headline: str
    details: tuple[str, ...] = ()
    mistake: str | None = None
    attempted: bool = True
    is_valid: bool = False  # an open task's results, whatever they score

    def title(self) -> str:
        sign = "✓" if self.passed else "△" if self.is_valid else "✗" if self.attempted else "○"
        return f"{sign} {self.name}: {self.headline}"


def passed_in(output: str) -> set[str]:
    """The tasks that, by this output of `check` or `summary`, passed their checks."""
    return set(re.findall(r"^✓ (\w+): ", output, flags=re.M))


def pack(tasks: Mapping[str, Mapping[str, Any]]) -> str:
    """The text that a notebook hands to `load_checks`."""
    data = encode(tasks, encode_formula)
    return base64.b64encode(zlib.compress(json.dumps([_FORMAT, data]).encode(), 9)).decode()


def unpack(text: str) -> dict[str, dict[str, Any]]:
    version, data = json.loads(zlib.decompress(base64.b64decode(text)))
    if version > _FORMAT:
        raise RuntimeError("This notebook needs a newer slmkit: use the one from its download.")
    return decode(data, decode_formula)


def unpack_mistakes(mistakes: Mapping[str, Mapping[str, Any]]) -> dict[str, list[Any]]:
    """Each mistake's recorded outcomes, with a `Failure` where it raised."""
    return {
        name: [Failure("raised") if i in m["raises"] else o for i, o in enumerate(m["outcomes"])]
        for name, m in mistakes.items()
    }


def load_checks(text: str) -> None:
    """Take in the checks of one assignment. The first cell of its notebook calls this."""
    _packed[:] = [text]
    _loaded.cache_clear()


@functools.cache
def _loaded() -> dict[str, dict[str, Any]]:
    return unpack(_packed[0]) if _packed else {}


def check(name: str) -> None:
    """Try your function `name` on a few small cases, and print what is right or wrong."""
    mode = os.environ.get("NBGRADER_EXECUTION")
    if mode == "autograde":  # the hidden tests decide the points
        return
    report = _report(getattr(name, "__name__", name), sys._getframe(1).f_globals, quiet=False)
    print("\n  ".join([report.title(), *report.details]))
    if mode == "validate" and not (report.passed or report.is_valid):
        raise AssertionError(report.title())


def ready(*names: str) -> bool:
    """Whether all these functions pass their checks. If not, print which ones to finish."""
    namespace = sys._getframe(1).f_globals
    reports = [_report(name, namespace) for name in names]
    waiting = [report.name for report in reports if not (report.passed or report.is_valid)]
    if waiting:
        print(f"Skipped for now. Run this cell again once these pass: {', '.join(waiting)}.")
    return not waiting


def practice(name: str) -> list[Problem]:
    """The practice problems of an open task. Each has `arguments`, and the `truth` about it."""
    file = next((task["practice"] for task in _loaded().values() if "practice" in task), "")
    return read_practice(file, name)[1]


def summary() -> None:
    """Print one line for every task of the assignment, and warn of unanswered questions."""
    namespace = sys._getframe(1).f_globals
    reports = [_report(name, namespace) for name in _loaded()]
    if not reports:
        print("No checks are loaded: run the first code cell of the notebook.")
        return
    print("\n".join(report.title() for report in reports))
    print(
        f"\n{sum(report.passed for report in reports)} of {len(reports)} tasks pass their checks."
    )
    print("The points come from other cases, of the kinds that each task describes.")
    if words := reminder(_loaded(), namespace):
        print(words)


def _report(name: str, namespace: dict[str, Any], *, quiet: bool = True) -> Report:
    if name not in (tasks := _loaded()):
        advice = f"the tasks are {', '.join(tasks)}" if tasks else "run the first code cell"
        return Report(name, False, f"no such check is loaded; {advice}")
    with redirect_stdout(StringIO()) if quiet else nullcontext():
        return examine(name, tasks, namespace, with_hints=not quiet)


def examine(
    name: str,
    tasks: Mapping[str, Mapping[str, Any]],
    namespace: dict[str, Any],
    *,
    with_hints: bool = False,
) -> Report:
    """Run one task's visible cases."""
    task = tasks[name]
    if "practice" in task:
        return _practise(name, task, namespace)
    cases, expected = task["cases"], task["expected"]
    tried = _try(name, task, namespace, [("", *pair) for pair in zip(cases, expected, strict=True)])
    outcomes = [t.seen.outcome for t in tried]
    if blocked := _blocked(name, outcomes):
        return blocked

    def distance(_: int, result: Any, due: Any) -> float:
        return miss(result, due, task["rtol"], task["atol"])

    failed = [i for i, t in enumerate(tried) if t.is_wrong]
    changed = list(dict.fromkeys([*t.case][i] for t in tried for i in t.seen.changed))
    notes = [changes_its_argument(changed)] if changed else []
    headline = f"{len(cases) - len(failed)} of {len(cases)} checks passed"
    if not (example := best_example(tried)):
        warned = [t.seen.warning for t in tried if t.seen.warning]
        notes += [f"Note: your code warns “{text}”. That costs no points." for text in warned[:1]]
        return Report(name, True, headline, tuple(notes))
    call = pasteable(name, example.case).replace("\n", "\n  ")
    details = [remark(example.case, example.seen, example.due), f"To try it: {call}", *notes]
    with redirect_stdout(StringIO()):
        suspects = [used for used in task["uses"] if not examine(used, tasks, namespace).passed]
    mentioned = getattr(getattr(namespace[name], "__code__", None), "co_names", ())
    if suspects := [used for used in suspects if used in mentioned]:
        details.append(f"It calls {suspects[0]}, which does not pass yet: mend that first.")
        return Report(name, False, headline, tuple(details))
    mistake = diagnose(outcomes, failed, unpack_mistakes(task["mistakes"]), distance)
    if with_hints and not mistake:
        details += _hints(name, task, namespace, tried)
    if example.seen.warning and not mistake:
        details.append(f"It also warns, perhaps of the cause: “{example.seen.warning}”")
    details.append(task["says"][mistake] if mistake else task["see"])
    return Report(name, False, headline, tuple(details), mistake)


def _practise(name: str, task: Mapping[str, Any], namespace: dict[str, Any]) -> Report:
    """Score an open task on its practice problems, as the grader does on hidden ones."""
    try:
        world, problems = read_practice(task["practice"], name)
    except (OSError, LookupError) as error:
        return Report(name, False, str(error))
    rules, outcomes = task["ruled_out"], []
    states = random.getstate(), np.random.get_state()  # noqa: NPY002
    with redirect_stderr(sys.stdout), watching(rules, namespace):
        for problem in problems:
            fix_randomness()
            arguments = [*problem.arguments.values()]
            outcomes.append(observe(namespace, name, arguments, rules, task["most_calls"]).outcome)
    random.setstate(states[0])
    np.random.set_state(states[1])  # noqa: NPY002
    if blocked := _blocked(name, outcomes):
        return blocked
    scores, thresholds = score_all(task["score"], problems, outcomes), task["thresholds"]
    errors = [f"It raises {o.name}: {o.message}" for o in outcomes if isinstance(o, Failure)]
    faults = [f"{text} Such a problem scores 0." for text in scores.objections]
    faults += [f"{text.rstrip('.')}. Such a problem scores 0." for text in errors[:1]]
    steps = ", ".join(f"{least:g} for {share:.0%}" for least, share in thresholds.items())
    details = [
        *faults,
        f"By problem: {', '.join(f'{score:.2f}' for score in scores.each)}.",
        f"Thresholds: {steps}.",
        f"{standing(scores.result, thresholds)} The points come from hidden problems.",
    ]
    headline = f"{task['measure']} {scores.result:.2f} {world_mark(world)}"
    is_full = scores.result >= max(thresholds) and not faults
    return Report(name, is_full, headline, tuple(details), is_valid=not faults)


def _try(
    name: str, task: Mapping[str, Any], namespace: dict[str, Any], rows: Sequence[Sequence[Any]]
) -> list[Tried]:
    """`rows` hold a kind, a case and its result."""
    rules, parts = task["ruled_out"], count_parts(task["expected"])
    with redirect_stderr(sys.stdout), watching(rules, namespace):
        seen = [
            observe(namespace, name, [*row[1].values()], rules, task.get("most_calls"))
            for row in rows
        ]
    return [
        Tried(case, own, due, misses(own.outcome, due, task["rtol"], task["atol"], parts), kind)
        for (kind, case, due), own in zip(rows, seen, strict=True)
    ]


def _hints(
    name: str, task: Mapping[str, Any], namespace: dict[str, Any], tried: list[Tried]
) -> list[str]:
    """Further inputs, which decide nothing, give the hints more to go on."""
    with redirect_stdout(StringIO()):
        more = _try(name, task, namespace, task.get("examples", ()))
        again = _try(name, task, namespace, [(t.kind, t.case, t.due) for t in tried])
    outcomes = [t.seen.outcome for t in again]
    return hints(tried + more, outcomes, task["rtol"], task["atol"], task.get("parts", ()))


def _blocked(name: str, outcomes: list[Any]) -> Report | None:
    """A report for an answer whose results are beside the point."""
    for outcome in outcomes:
        if not isinstance(outcome, Failure):
            continue
        if outcome.kind == "undefined":
            return Report(name, False, "not defined yet; run its cell first", attempted=False)
        if outcome.kind == "unfinished" and outcome.name == name:
            advice = "Replace the line `raise NotImplementedError()` with your code."
            return Report(name, False, "not attempted", (advice,), attempted=False)
        if outcome.kind == "unfinished":
            return Report(name, False, f"waits for {outcome.name}", attempted=False)
        if outcome.kind == "ruled_out":
            return Report(name, False, f"it calls {outcome.name}, which this task rules out")
    return None
