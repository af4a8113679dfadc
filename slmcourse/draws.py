"""Pieces from which a `tasks.py` draws its cases, edges included.

A student who loses a point is shown the smallest failing case from a public draw of the same
groups. So each group should yield a tiny case of `tidy` numbers beside its larger ones.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from slmcourse.tasks import Case

__all__ = [
    "Draw", "beside", "colliding_labels", "each", "labels", "magnitude", "of_rank", "only",
    "positive_definite", "tidy", "tied",
]  # fmt: skip

Draw = Callable[[Generator], Iterator[Case]]
# Joined without a separator, sorted as text, or split at one, these get mixed up.
_COLLIDING = ("a", "b", "ab", "ba", "A", "1", "11", "2", "12", "a,b", "a b", "(a)")


def each(make: Callable[..., Case], *variants: Any, **shared: Any) -> Draw:
    """One case per variant: ``make(rng, *variant, **shared)``, or with a dictionary's options."""

    def draw(rng: Generator) -> Iterator[Case]:
        for variant in variants:
            if isinstance(variant, dict):
                yield make(rng, **shared | variant)
            else:
                yield make(rng, *(variant if isinstance(variant, tuple) else [variant]), **shared)

    return draw


def only(case: Case, *names: str) -> dict[str, Any]:
    return {name: case[name] for name in names}


def tidy(
    rng: Generator, shape: Any = None, low: float = -3, high: float = 3, step: float = 0.5
) -> Any:
    """Multiples of `step` other than 0, which hides a wrong factor. With halves, sums are exact."""
    grid = np.arange(np.ceil(low / step), np.floor(high / step) + 1)
    drawn = np.round(step * rng.choice(grid[grid != 0], shape), 12)
    return float(drawn) if shape is None else drawn


def labels(rng: Generator, n: int, positives: int | None = None) -> np.ndarray:
    """Labels −1.0 and +1.0 in random order: about half of each, unless `positives` is given."""
    if positives is None:
        positives = (n + int(rng.integers(2))) // 2
    return rng.permutation(np.where(np.arange(n) < positives, 1.0, -1.0))


def magnitude(rng: Generator, low: float, high: float) -> float:
    """A number of two digits between `low` and `high`, as likely in each decade."""
    return float(f"{np.exp(rng.uniform(np.log(low), np.log(high))):.2g}")


def tied(rng: Generator, n: int, distinct: int) -> np.ndarray:
    """`n` halves in random order, which take exactly `distinct` values."""
    values = 0.5 * rng.choice(np.arange(-distinct - 4, distinct + 5), distinct, replace=False)
    return rng.permutation(np.resize(values, n))


def beside(rng: Generator, edge: float, gap: float, *, on_it: bool = True) -> np.ndarray:
    """Just below an edge, just above it and on it, in random order."""
    return rng.permutation(edge + np.array([-gap, gap, 0.0][: 2 + on_it]))


def colliding_labels(rng: Generator, n: int) -> list[str]:
    """Different strings whose concatenations are equal, such as a + b and ab."""
    return [str(label) for label in rng.choice(_COLLIDING, n, replace=n > len(_COLLIDING))]


def of_rank(rng: Generator, n: int, d: int, rank: int) -> np.ndarray:
    """An n × d matrix of exactly this rank, whose other singular values lie between 1 and 3."""
    left, right = (np.linalg.qr(rng.normal(size=(size, size)))[0][:, :rank] for size in (n, d))
    return (left * rng.uniform(1, 3, rank)) @ right.T


def positive_definite(rng: Generator, d: int, least: float, largest: float) -> np.ndarray:
    """A symmetric matrix whose eigenvalues run from `least` to `largest`."""
    rotation = np.linalg.qr(rng.normal(size=(d, d)))[0]
    matrix = (rotation * np.geomspace(least, largest, d)) @ rotation.T
    return (matrix + matrix.T) / 2
