"""Arithmetic in fractions, as a student does it with a pen."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from numbers import Rational
from typing import Any


def dot(a: Iterable[Any], b: Iterable[Any]) -> Any:
    return sum(x * y for x, y in zip(a, b, strict=True))


def solve(matrix: Sequence[Sequence[Any]], right: Sequence[Any]) -> tuple[Fraction, ...]:
    """The x with `matrix` x = `right`. A singular matrix raises ZeroDivisionError."""
    rows = [[Fraction(v) for v in (*row, r)] for row, r in zip(matrix, right, strict=True)]
    for i in range(len(rows)):
        rows[i:] = sorted(rows[i:], key=lambda row: row[i] == 0)
        pivot = [v / rows[i][i] for v in rows[i]]
        rows = [[v - row[i] * p for v, p in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return tuple(row[-1] for row in rows)


def tidy(*values: Any, denominator: int = 12) -> bool:
    """Whether all are whole or have at most this denominator. Vectors and matrices may be given."""
    return all(
        tidy(*value, denominator=denominator)
        if isinstance(value, Iterable)
        else isinstance(value, Rational) and int(value.denominator) <= denominator
        for value in values
    )
