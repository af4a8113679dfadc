"""Numbers, vectors, sums and tables as one would write them by hand."""

from collections.abc import Iterable, Sequence
from numbers import Rational
from typing import Any


def tex(value: Any) -> str:
    """A number, a vector (a sequence) or a matrix (a sequence of rows). Text stays as it is."""
    if isinstance(value, str):
        return value
    if isinstance(value, Rational):
        top, bottom = int(value.numerator), int(value.denominator)
        return str(top) if bottom == 1 else rf"{'-' * (top < 0)}\tfrac{{{abs(top)}}}{{{bottom}}}"
    if isinstance(value, float):
        digits = f"{value:.3f}" if abs(value) >= 0.1 else f"{value:.4f}"
        return digits.rstrip("0").rstrip(".") if float(digits) else "0"
    entries = list(value)
    if entries and all(isinstance(e, Iterable) and not isinstance(e, str) for e in entries):
        rows = (" & ".join(map(tex, row)) for row in entries)
        return r"\begin{pmatrix} " + r" \\[2pt] ".join(rows) + r" \end{pmatrix}"
    return "(" + ", ".join(map(tex, entries)) + ")"


def signed_sum(coefficients: Iterable[Any], symbols: Iterable[str] | None = None) -> str:
    """(1, -3, 0, 2) and ("x", "y", "z", "") give x - 3y + 2. Without symbols, zeros stay."""
    numbers = list(coefficients)
    if symbols is None:
        terms = [(c, tex(abs(c))) for c in numbers]
    else:
        terms = [
            (c, s if s and abs(c) == 1 else tex(abs(c)) + r" \cdot " * s[:1].isdigit() + s)
            for c, s in zip(numbers, symbols, strict=True)
            if c
        ]
    text = "".join(f" {'-' if c < 0 else '+'} {term}" for c, term in terms)
    return ("-" if text.startswith(" -") else "") + text[3:] or "0"


def table(*rows: Sequence[Any]) -> str:
    """A Markdown table, whose first row is the heading. A cell is Markdown, or a value."""

    def line(cells: Iterable[Any]) -> str:
        return "|" + "|".join(c if isinstance(c, str) else f"${tex(c)}$" for c in cells) + "|"

    return "\n".join([line(rows[0]), line(":-:" for _ in rows[0]), *map(line, rows[1:])])
