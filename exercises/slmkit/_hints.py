"""What can be proved about an error that nobody has named, from results on a set of inputs.

`check` and the feedback both come here. Every sentence states a fact about the inputs that were
tried. Where the facts could be an accident, nothing is said.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from slmkit._calling import Observation
from slmkit._compare import Failure, miss
from slmkit._relations import Pair, Relations, chance, numbers_in

_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_ACCIDENT = 0.002  # the largest probability of a pattern by chance at which it is reported
_SOLVER = {
    "unbounded": "The solver reports that your problem is unbounded: its objective can improve "
    "without end. Check that no constraint is missing, and each sign.",
    "infeasible": "The solver reports that your problem is infeasible: no point meets all its "
    "constraints. Check each of them, and its direction.",
}
_STAR = (
    "cvxpy warns that it read a `*` as a matrix product. For a product entry by entry, use "
    "`cp.multiply`."
)


@dataclass(frozen=True)
class Tried:
    case: Mapping[str, Any]
    seen: Observation
    due: Any
    misses: Sequence[float]  # by part, in multiples of the tolerance
    kind: str = ""  # the name of its group

    @property
    def is_wrong(self) -> bool:
        return max(self.misses) > 1


def size(value: Any) -> int:
    """How much there is to read in an input. A round number of ordinary size counts least."""
    if isinstance(value, Mapping):
        return sum(map(size, value.values()))
    if isinstance(value, list | tuple | frozenset | set):
        return 1 + sum(map(size, value))
    if callable(value):
        return 5 + size(value.constants) if hasattr(value, "constants") else 1000
    if (array := numbers_in(value)) is None:
        return 1 + len(str(value)) // 3
    return sum(1 if abs(x) < 1e5 and float(f"{round(x, 4):.4g}") == x else 3 for x in array.flat)


def best_example(tried: Sequence[Tried]) -> Tried | None:
    """The smallest wrong one, unless one not much larger shows the error more plainly."""
    wrong = sorted((t for t in tried if t.is_wrong), key=lambda t: size(t.case))
    near = (t for t in wrong if size(t.case) <= 2 * size(wrong[0].case) + 5)
    plain = (t for t in near if miss(t.seen.outcome, t.due, 0.15, 0.01) > 1)
    return next(plain, wrong[0] if wrong else None)


def hints(
    tried: Sequence[Tried], again: Sequence[Any], rtol: float, atol: float, parts: Sequence[str]
) -> list[str]:
    """`again` holds the outcomes of a second call on the first few of these inputs."""
    with suppress(Exception), np.errstate(all="ignore"):  # a result can be anything at all
        return _hints(tried, again, rtol, atol, parts)
    return []


def _hints(
    tried: Sequence[Tried], again: Sequence[Any], rtol: float, atol: float, parts: Sequence[str]
) -> list[str]:
    wrong = [t for t in tried if t.is_wrong]
    for first, second in zip(tried, again, strict=False):
        values = (first.seen.outcome, second)
        if (
            not any(isinstance(v, Failure) for v in values)
            and miss(second, values[0], rtol, atol) > 1
            and miss(second, second, rtol, atol) == 0
        ):
            return [
                "Called twice with the same input, it gives different results. So it uses chance, "
                "or keeps something between calls, in a global variable or a default argument."
            ]
    found = [_STAR] if any("use of ``*``" in t.seen.warning for t in wrong) else []
    found += [_SOLVER[s] for s in _SOLVER if any(t.seen.solver == s for t in wrong)][:1]
    valued = [t for t in wrong if not isinstance(t.seen.outcome, Failure) and not t.seen.solver]
    if valued and not found:
        found += _about_results(valued, rtol, atol, parts)
    return [*found, *_about_inputs(tried)]


def _about_results(
    wrong: Sequence[Tried], rtol: float, atol: float, parts: Sequence[str]
) -> Iterator[str]:
    count = len(wrong[0].misses)
    names = parts if len(parts) == count else [f"the {n} part" for n in _ORDINALS[:count]]
    bad = [k for k in range(count) if any(t.misses[k] > 1 for t in wrong)]
    if good := [name for k, name in enumerate(names) if k not in bad]:
        faulty = ", ".join(names[k] for k in bad)
        yield f"Always right, within the tolerance: {', '.join(good)}. Wrong: {faulty}."
    rows = [(t.case, t.seen.outcome, t.due) for t in wrong]
    subjects = {"your result": rows}
    if all(_are_parallel(got, due) for _, got, due in rows):
        if all(miss(got[::-1], due, rtol, atol) <= 1 for _, got, due in rows):
            yield "The parts of your result are right, but in reverse order."
            return
        length = len(rows[0][2])
        names = names if length == count else [f"the {n} part" for n in _ORDINALS[:length]]
        subjects = {
            n: [(c, got[k], due[k]) for c, got, due in rows]
            for k, n in enumerate(names)
            if length != count or k in bad
        }
    for subject, own in subjects.items():
        own = [row for row in own if miss(row[1], row[2], rtol, atol) > 1]
        if own and (words := _relation(own, rtol, atol)):
            inputs = f"all {len(own)} inputs" if len(own) > 1 else "the input"
            yield f"On {inputs} where it is wrong, {subject} {words}."


def _are_parallel(got: Any, due: Any) -> bool:
    is_pair = isinstance(due, tuple) and isinstance(got, tuple | list)
    return is_pair and 1 < len(due) == len(got) <= len(_ORDINALS)


def _relation(rows: Sequence[tuple[Any, Any, Any]], rtol: float, atol: float) -> str | None:
    if all(isinstance(got, dict | frozenset) and type(got) is type(due) for _, got, due in rows):
        noun = "keys" if isinstance(rows[0][2], dict) else "items"
        lacks = any(set(due) - set(got) for _, got, due in rows)
        adds = any(set(got) - set(due) for _, got, due in rows)
        if lacks or adds:
            kinds = [f"lacks some {noun}"] * lacks + [f"has {noun} that do not belong"] * adds
            return " and ".join(kinds) if lacks != adds else f"has other {noun} than are due"
        rows = [(case, [got[key] for key in due], list(due.values())) for case, got, due in rows]
        words = _relation(rows, rtol, atol)
        return f"has the right keys, but {words or 'other values'}"
    arrays = [(case, numbers_in(got), numbers_in(due)) for case, got, due in rows]
    pairs = [Pair(c, got, due) for c, got, due in arrays if got is not None and due is not None]
    return Relations(pairs, rtol, atol).first() if len(pairs) == len(rows) else None


def _about_inputs(tried: Sequence[Tried]) -> Iterator[str]:
    """A property of the input that decides whether the result is right."""
    wrong = np.array([t.is_wrong for t in tried])
    found = [_properties(t.case) for t in tried]
    ranked = []
    for words in [words for words in found[0] if all(words in own for own in found)]:
        has = np.array([own[words] for own in found])
        for side, phrase in zip((has, ~has), words, strict=True):
            is_telling = len({repr(t.due) for t, s in zip(tried, side, strict=True) if s}) > 1
            if is_telling and not wrong[side].any() and wrong[~side].any():
                odds = chance(int(side.sum()), int((~wrong).sum()), len(tried))
                if odds < _ACCIDENT and wrong[~side].mean() >= 0.75:
                    ranked.append((odds, phrase, int(side.sum()), int((~side).sum())))
    kinds = list(dict.fromkeys(t.kind for t in tried if t.kind))
    failing = [k for k in kinds if any(t.is_wrong and t.kind == k for t in tried)]
    if ranked:
        odds, _, right, others = min(ranked)
        phrases = [phrase for other, phrase, *_ in ranked if other == odds][:2]
        yield (
            f"It is right on all {right} inputs tried where {' and '.join(phrases)}, and wrong on "
            f"{wrong.sum()} of the {others} others."
        )
    elif failing and len(failing) <= min(len(kinds) - 1, 2):
        quoted = " or ".join(f"“{kind}”" for kind in failing)
        yield f"Of the {len(kinds)} kinds of input tried, it goes wrong only on {quoted}."


def _properties(case: Mapping[str, Any]) -> dict[tuple[str, str], bool]:
    """By the words for having a property and for lacking it."""
    found: dict[tuple[str, str], Any] = {}
    lengths = {}
    for name, value in case.items():
        array = numbers_in(value)
        if isinstance(value, bool):
            found[f"{name} is True", f"{name} is False"] = value
        elif array is not None and array.ndim == 0:
            for number in (0, 1):
                found[f"{name} = {number}", f"{name} is not {number}"] = array == number
            found[f"{name} < 0", f"{name} ≥ 0"] = array < 0
            found[f"{name} < 1", f"{name} ≥ 1"] = array < 1
        elif array is not None and array.size:
            lengths[name], rows = len(array), "row" if array.ndim > 1 else "entry"
            found[f"{name} has one {rows}", f"{name} has more than one {rows}"] = len(array) == 1
            found[f"{name} has no negative entry", f"{name} has a negative entry"] = (
                array.min() >= 0
            )
            found[f"{name} has no positive entry", f"{name} has a positive entry"] = (
                array.max() <= 0
            )
            found[f"{name} has an entry 0", f"{name} has no entry 0"] = not array.all()
            found[f"{name} stays within ±30", f"{name} goes beyond ±30"] = abs(array).max() <= 30
            has_repeats = len(np.unique(array, axis=0)) < len(array)
            found[f"{name} has a repeated {rows}", f"{name} has no repeated {rows}"] = has_repeats
            if array.ndim == 1:
                found[f"{name} is sorted", f"{name} is not sorted"] = (np.diff(array) >= 0).all()
            elif array.ndim == 2:
                found[f"{name} has one column", f"{name} has several columns"] = array.shape[1] == 1
    for (first, m), (second, n) in combinations(lengths.items(), 2):
        both = f"{first} and {second}"
        found[f"{both} have the same length", f"{both} differ in length"] = m == n
    return {words: bool(holds) for words, holds in found.items()}
