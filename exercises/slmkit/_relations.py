"""How wrong results relate to the right ones: a sign, a factor, a shift, a shape, some entries.

One is stated only if it holds on every wrong result, and on enough numbers to be no accident.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = np.ndarray
_NAMED = {"ln 2": math.log(2), "1/ln 2": 1 / math.log(2), "√2": 2**0.5, "1/√2": 0.5**0.5,
          "ln 10": math.log(10), "1/ln 10": 1 / math.log(10)}  # fmt: skip
_POWERS = {1: "multiplied by", -1: "divided by", 2: "multiplied by the square of",
           -2: "divided by the square of", 0.5: "multiplied by the root of",
           -0.5: "divided by the root of"}  # fmt: skip
_MAPS: dict[str, Callable[[Array], Array]] = {
    "has the opposite sign": np.negative,
    "is the transpose of the right one": np.transpose,
    "is the right one in reverse order": lambda due: np.flip(due, 0) if due.ndim else due,
    "is the absolute value of the right one": np.abs,
    "is the square of the right one": np.square,
    "is the square root of the right one": np.sqrt,
    "is 1 minus the right one": lambda due: 1 - due,
    "is the reciprocal of the right one": lambda due: 1 / due,
    "is the exponential of the right one": np.exp,
    "is the logarithm of the right one": np.log,
    "is the right one cut off to whole numbers, as in an array of integers": np.trunc,
    "is the right one with its negative values replaced by 0": lambda due: due.clip(min=0),
    "has 0 and 1 where −1 and +1 are due": lambda due: np.where(abs(due) == 1, due > 0, np.nan),
    "is the sum of the right entries": np.sum,
    "is the mean of the right entries": np.mean,
    "is the right one without its first item": lambda due: np.atleast_1d(due)[1:],
    "is the right one without its last item": lambda due: np.atleast_1d(due)[:-1],
}
_INVERSE_MAPS: dict[str, Callable[[Array], Array]] = {
    "has the right size, but not always the right sign": np.abs,
    "is right but for one item too many at the start": lambda got: np.atleast_1d(got)[1:],
    "is right but for one item too many at the end": lambda got: np.atleast_1d(got)[:-1],
    "holds the terms whose sum is due": np.sum,
    "holds the terms whose mean is due": np.mean,
    "is right but for negative values where 0 is due": lambda got: got.clip(min=0),
}


@dataclass(frozen=True)
class Pair:
    case: Mapping[str, Any]
    got: Array
    due: Array


def numbers_in(value: Any) -> Array | None:
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


class Relations:
    """`pairs` are the wrong results. Each method yields the ends of sentences about them."""

    def __init__(self, pairs: Sequence[Pair], rtol: float, atol: float) -> None:
        self._pairs, self._rtol, self._atol = pairs, rtol, atol
        values = {f"{x:.6g}" for pair in pairs for x in pair.due.flat}
        self._is_varied = len(values) >= 2 and sum(pair.due.size for pair in pairs) >= 3
        self._is_varied |= len(values) >= 2 and len(pairs) >= 2

    def first(self) -> str | None:
        with np.errstate(all="ignore"):
            if self._always(lambda p: self._close(p.got.ravel(), p.due.ravel())):
                return "holds the right numbers, in the wrong shape"
            kinds = [self._maps(), self._shapes()] if self._is_varied else []
            if all(pair.got.shape == pair.due.shape and pair.due.size for pair in self._pairs):
                kinds += [self._not_finite()]
                if self._is_varied:
                    kinds += [self._factor(), self._shift(), self._entries(), self._loosely()]
            return next((words for kind in kinds for words in kind), None)

    def _close(self, first: Any, second: Any) -> bool:
        is_alike = np.shape(first) == np.shape(second)
        return is_alike and bool(np.allclose(first, second, 2 * self._rtol, 2 * self._atol))

    def _always(self, holds: Callable[[Pair], Any]) -> bool:
        return all(map(holds, self._pairs))

    def _maps(self) -> Iterator[str]:
        filled = [pair for pair in self._pairs if pair.due.size and pair.got.size]
        for words, change in _MAPS.items() if filled else ():
            if all(self._close(pair.got, change(pair.due)) for pair in filled):
                yield words
        for words, change in _INVERSE_MAPS.items() if filled else ():
            if all(self._close(change(pair.got), pair.due) for pair in filled):
                yield words

    def _shapes(self) -> Iterator[str]:
        if self._always(lambda p: self._close(np.sort(p.got, None), np.sort(p.due, None))):
            yield "holds the right numbers, in another order"
        if self._always(lambda p: p.due.ndim == 1 and p.got.shape == 2 * p.due.shape):
            yield "is a square matrix, as a column (N, 1) gives when it meets a vector (N,)"
        if self._always(lambda p: p.got.ndim == p.due.ndim > 0 and len(p.got) != len(p.due)):
            for words, sign in (("too many", 1), ("too few", -1)):
                if self._always(lambda p, s=sign: s * (len(p.got) - len(p.due)) > 0):  # type: ignore[misc]
                    agree = self._always(
                        lambda p: self._close(p.got[: len(p.due)], p.due[: len(p.got)])
                    )
                    yield f"{'starts right, but ' * agree}has {words} items"

    def _not_finite(self) -> Iterator[str]:
        if self._always(lambda p: not np.isfinite(p.got[np.isfinite(p.due)]).all()):
            yield (
                "holds NaN or infinity. Unless you put it there, look for an overflow, a "
                "division by 0, or the "
                "logarithm or root of a number that is not positive"
            )

    def _factor(self) -> Iterator[str]:
        ratios = np.array([np.vdot(p.got, p.due) / np.vdot(p.due, p.due) for p in self._pairs])
        if not all(self._close(p.got, r * p.due) for p, r in zip(self._pairs, ratios, strict=True)):
            return
        if self._always(lambda p: self._close(p.got, 0 * p.due)):
            yield "is 0"
        if self._fits(lambda p, _: np.median(ratios) * p.due, [1.0] * len(ratios)):
            yield f"is {_in_words(np.median(ratios))} times the right one"
        for name, amounts in self._amounts().items():
            for power, verb in _POWERS.items():
                for constant in (1, -1, 2, 0.5):
                    if self._fits(lambda p, factor: factor * p.due, constant * amounts**power):
                        also = "" if constant == 1 else f", and multiplied by {constant:g}"
                        yield f"is the right one {verb} {name}{also}"
        if sum(np.count_nonzero(np.unique(abs(p.due).round(6))) > 1 for p in self._pairs) >= 2:
            yield "is a multiple of the right one, by a factor that depends on the input"

    def _shift(self) -> Iterator[str]:
        shifts = np.array([np.mean(p.got - p.due) for p in self._pairs])
        if self._fits(lambda p, shift: p.due + shift, shifts):
            if self._fits(lambda p, _: p.due + np.median(shifts), shifts):
                shift = np.median(shifts)
                yield f"is too {'large' if shift > 0 else 'small'} by {_in_words(abs(shift))}"
            for name, amounts in self._amounts(products=True).items() if len(shifts) > 3 else ():
                if self._fits(
                    lambda p, shift: p.due + shift, np.nanmedian(shifts / amounts) * amounts
                ):
                    yield f"is off by an amount that is proportional to {name}"
            if sum(np.ptp(pair.due) > 0 for pair in self._pairs) >= 2:
                yield "is off by the same amount in every entry"
        for name in self._pairs[0].case:
            vectors = [numbers_in(pair.case.get(name)) for pair in self._pairs]
            along = [
                (p, v)
                for p, v in zip(self._pairs, vectors, strict=True)
                if v is not None and v.shape == p.due.shape
            ]
            if len(along) == len(vectors) and sum(v.size > 1 for _, v in along) >= 2:
                steps = [np.vdot(p.got - p.due, v) / np.vdot(v, v) * v for p, v in along]
                if self._fits(lambda p, step: p.due + step, steps):
                    yield f"differs from the right one by a multiple of {name}"

    def _fits(self, model: Callable[[Pair, Any], Array], values: Any) -> bool:
        """Within the tolerance, and by far better than the right result does."""
        for pair, value in zip(self._pairs, values, strict=True):
            guess = model(pair, value)
            is_sharp = np.max(abs(guess - pair.got)) <= 0.003 * np.max(abs(pair.due - pair.got))
            if not (is_sharp and self._close(pair.got, guess)):
                return False
        return True

    def _amounts(self, *, products: bool = False) -> dict[str, Array]:
        """Sizes, numbers and norms of the arguments, where they differ between the cases."""
        found = [_amounts_of(pair.case, products) for pair in self._pairs]
        shared = {
            n: np.array([f[n] for f in found], float)
            for n in found[0]
            if all(n in f for f in found)
        }
        return {name: amounts for name, amounts in shared.items() if np.ptp(amounts) > 0}

    def _entries(self) -> Iterator[str]:
        wrong = [~np.isclose(p.got, p.due, self._rtol, self._atol) for p in self._pairs]
        places = [_places(pair) for pair in self._pairs]
        flat, best = np.concatenate([w.ravel() for w in wrong]), {}
        for words in [words for words in places[0] if all(words in own for own in places)]:
            there = np.concatenate([own[words].ravel() for own in places])
            if not flat[~there].any() and flat[there].mean() >= 0.7:
                best[words] = chance(int((~there).sum()), int((~flat).sum()), flat.size)
        if best and min(best.values()) < 0.01:
            yield f"is wrong only {min(best, key=best.__getitem__)}"

    def _loosely(self) -> Iterator[str]:
        if self._always(lambda p: np.max(abs(p.got - p.due)) < 1e-3 * np.max(abs(p.due))):
            yield "is close, but outside the tolerance: something is rounded, nudged or cut short"
        errors = np.concatenate(
            [
                (p.got - p.due)[~np.isclose(p.got, p.due, self._rtol, self._atol)]
                for p in self._pairs
            ]
        )
        if len(self._pairs) >= 6 and abs(np.sign(errors).sum()) == errors.size:
            yield f"is too {'large' if errors[0] > 0 else 'small'}, and never the other way"


def chance(chosen: int, good: int, total: int) -> float:
    """The probability that `chosen` of `total` things, picked at random, are all `good` ones."""
    return math.prod(max(good - i, 0) / (total - i) for i in range(chosen))


def _in_words(number: float) -> str:
    names = (name for name, value in _NAMED.items() if abs(abs(number) / value - 1) < 1e-4)
    name = next(names, None)
    return f"{'−' * bool(number < 0)}{name} = {number:.4g}" if name else f"{number:.4g}"


def _amounts_of(case: Mapping[str, Any], products: bool) -> dict[str, float]:
    sizes, numbers, norms = {}, {}, {}
    for name, value in case.items():
        array = numbers_in(value)
        if array is not None and array.ndim == 0:
            numbers[name] = float(array)
        elif array is not None and array.ndim == 2:
            sizes[f"the number of rows of {name}"] = array.shape[0]
            sizes[f"the number of columns of {name}"] = array.shape[1]
        elif isinstance(value, np.ndarray | list | tuple | str):
            sizes[f"the length of {name}"] = len(value)
        if array is not None and array.ndim:
            norms[f"the norm of {name}"] = float(np.linalg.norm(array))
    amounts = sizes | numbers | norms
    if not products:
        return amounts | {f"N/(N − 1), for N {n}": s / (s - 1) for n, s in sizes.items() if s > 1}
    terms = numbers | norms | {f"the square of {n}": x * x for n, x in (numbers | norms).items()}
    terms |= {
        f"{a} times {b}": x * y for a, x in numbers.items() for b, y in terms.items() if a != b
    }
    repeated = {
        f"{a}, times 1 less than {b}": x * (s - 1)
        for a, x in terms.items()
        for b, s in sizes.items()
    }
    return amounts | terms | repeated


def _places(pair: Pair) -> dict[str, Array]:
    """Sets of entries, as masks of the result's shape."""
    due, places = pair.due, {}
    index = np.indices(due.shape)
    for axis, noun in enumerate({1: ["entry"], 2: ["row", "column"]}.get(due.ndim, [])):
        places[f"in the first {noun}"] = index[axis] == 0
        places[f"in the last {noun}"] = index[axis] == due.shape[axis] - 1
        for count, words in ((1, "second"), (2, "third")):
            places[f"from the {words} {noun} on"] = index[axis] >= count
    if due.ndim == 2 and len(due) == due.shape[1]:
        sides = {"on": np.equal, "off": np.not_equal, "above": np.less, "below": np.greater}
        places |= {f"{words} the diagonal": side(*index) for words, side in sides.items()}
    for name, value in (*pair.case.items(), ("the right value", due)):
        array = numbers_in(value)
        if array is not None and due.ndim and array.shape == due.shape:
            signs = {"negative": array < 0, "positive": array > 0, "0": array == 0}
            signs["beyond ±30"] = abs(array) > 30
            places |= {f"where {name} is {words}": mask for words, mask in signs.items()}
    return places
