"""The visible checks: a student's function against results recorded at release."""

import base64
import json
import os
import re
import sys
import warnings
import zlib
from collections.abc import Mapping
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from typing import Any

from slmkit._calling import call
from slmkit._compare import Failure, diagnose, miss
from slmkit._plain import decode, decode_formula, encode, encode_formula
from slmkit._remarks import remark
from slmkit._rules import watching

_FORMAT = 1
_tasks: dict[str, dict[str, Any]] = {}


@dataclass(frozen=True)
class Report:
    name: str
    passed: bool
    headline: str
    details: tuple[str, ...] = ()
    mistake: str | None = None
    attempted: bool = True

    def title(self) -> str:
        sign = "✓" if self.passed else "✗" if self.attempted else "○"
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
    _tasks.clear()
    _tasks.update(unpack(text))


def check(name: str) -> None:
    """Try your function `name` on a few small cases, and print what is right or wrong."""
    mode = os.environ.get("NBGRADER_EXECUTION")
    if mode == "autograde":  # the hidden tests decide the points
        return
    report = _report(getattr(name, "__name__", name), sys._getframe(1).f_globals, quiet=False)
    print("\n  ".join([report.title(), *report.details]))
    if mode == "validate" and not report.passed:
        raise AssertionError(report.title())


def ready(*names: str) -> bool:
    """Whether all these functions pass their checks. If not, print which ones to finish."""
    namespace = sys._getframe(1).f_globals
    waiting = [name for name in names if not _report(name, namespace).passed]
    if waiting:
        print(f"Skipped for now. Run this cell again once these pass: {', '.join(waiting)}.")
    return not waiting


def summary() -> None:
    """Print one line for every task of the assignment."""
    namespace = sys._getframe(1).f_globals
    reports = [_report(name, namespace) for name in _tasks]
    if not reports:
        print("No checks are loaded: run the first code cell of the notebook.")
        return
    print("\n".join(report.title() for report in reports))
    print(
        f"\n{sum(report.passed for report in reports)} of {len(reports)} tasks pass their checks."
    )
    print("The points come from other cases, of the kinds that each task describes.")


def _report(name: str, namespace: dict[str, Any], *, quiet: bool = True) -> Report:
    if name not in _tasks:
        advice = f"the tasks are {', '.join(_tasks)}" if _tasks else "run the first code cell"
        return Report(name, False, f"no such check is loaded; {advice}")
    with redirect_stdout(StringIO()) if quiet else nullcontext():
        return examine(name, _tasks, namespace)


def examine(name: str, tasks: Mapping[str, Mapping[str, Any]], namespace: dict[str, Any]) -> Report:
    """Run one task's visible cases."""
    task = tasks[name]
    cases, expected, ruled_out = task["cases"], task["expected"], task["ruled_out"]
    with (
        warnings.catch_warnings(record=True) as caught,
        redirect_stderr(sys.stdout),
        watching(ruled_out, namespace),
    ):
        warnings.simplefilter("always", append=True)  # the student's own filters come first
        outcomes = [
            call(namespace, name, list(case.values()), ruled_out, task.get("most_calls"))
            for case in cases
        ]
    if blocked := _blocked(name, outcomes):
        return blocked

    def distance(_: int, result: Any, due: Any) -> float:
        return miss(result, due, task["rtol"], task["atol"])

    failed = [i for i, outcome in enumerate(outcomes) if distance(i, outcome, expected[i]) > 1]
    notes = [f"Note: your code warns “{w.message}”. That costs no points." for w in caught[:1]]
    headline = f"{len(cases) - len(failed)} of {len(cases)} checks passed"
    if not failed:
        return Report(name, True, headline, tuple(notes))
    details = [remark(cases[failed[0]], outcomes[failed[0]], expected[failed[0]])]
    with redirect_stdout(StringIO()):
        suspects = [used for used in task["uses"] if not examine(used, tasks, namespace).passed]
    mentioned = getattr(getattr(namespace[name], "__code__", None), "co_names", ())
    if suspects := [used for used in suspects if used in mentioned]:
        details.append(f"It calls {suspects[0]}, which does not pass yet: mend that first.")
        return Report(name, False, headline, tuple(details))
    mistake = diagnose(outcomes, failed, unpack_mistakes(task["mistakes"]), distance)
    details.append(task["says"][mistake] if mistake else task["see"])
    return Report(name, False, headline, tuple(details), mistake)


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
