"""Cases that students may see: drawn like the hidden ones, but from a public seed."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from slmcourse._assignments.suites import draw_group
from slmcourse._kit import Failure, Formula, call, encode, size
from slmcourse.tasks import Task

FIRST_DRAWS, FURTHER_DRAWS = range(4), range(4, 40)
_MOST_IN_A_NOTEBOOK, _LARGEST_IN_A_NOTEBOOK = 20, 150


@dataclass(frozen=True)
class Example:
    kind: str  # the name of its group
    case: dict[str, Any]
    due: Any


def draw_examples(
    task: Task, draws: range, kinds: Collection[str] = ()
) -> list[tuple[str, dict[str, Any]]]:
    """A case that comes up in every draw does not depend on the seed, and so is a hidden one."""
    groups = [group for group in task.hidden if group.name in kinds or not kinds]
    drawn = [(g.name, c) for n in draws for g in groups for c in draw_group(task, g, "public", n)]
    counts = Counter(key_of(case) for _, case in drawn)
    found = {key_of(case): (kind, case) for kind, case in drawn}
    return [example for key, example in found.items() if counts[key] < len(draws)]


def solve(task: Task, case: Mapping[str, Any]) -> Any:
    """None where the reference fails: these draws are not screened."""
    due = call({"f": task.reference}, "f", [*case.values()], (), task.most_calls)
    return None if isinstance(due, Failure) else due


def key_of(case: Mapping[str, Any]) -> str:
    return json.dumps(
        encode(case, lambda f: [f.source, encode(f.constants)] if isinstance(f, Formula) else None)
    )


def for_the_notebook(examples: Iterable[Example]) -> list[Example]:
    """A few small ones of each kind, from which `check` can tell more about an error."""
    by_kind: dict[str, list[Example]] = {}
    for example in sorted(examples, key=lambda example: size(example.case)):
        if size(example.case) + size(example.due) <= _LARGEST_IN_A_NOTEBOOK:
            by_kind.setdefault(example.kind, []).append(example)
    in_turn = (example for row in zip_longest(*by_kind.values()) for example in row if example)
    return list(in_turn)[:_MOST_IN_A_NOTEBOOK]
