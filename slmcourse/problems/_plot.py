"""A problem's figure, as SVG: matplotlib would be too slow for the hundreds that a book needs."""

import math
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any

_Point = Sequence[Any]
_INK, _BLUE, _ORANGE = "#222", "#0072B2", "#D55E00"
_TOP, _RIGHT, _BOTTOM = 12, 14, 40
_MARKERS = {
    "positive": f'<circle r="4.6" fill="{_BLUE}"/>',
    "negative": f'<path d="M0-6 5.5 4H-5.5Z" fill="{_ORANGE}"/>',
    "dot": f'<circle r="3" fill="{_INK}"/>',
    "cross": f'<path d="M-4-4 4 4M-4 4 4-4" stroke="{_INK}" stroke-width="1.8"/>',
    "ring": f'<circle r="8" fill="none" stroke="{_INK}"/>',
}
_DASHES = {"solid": "none", "dashed": "6 4", "dotted": "1.5 3", "dashdot": "8 3 1.5 3"}
_SHADES = {"positive": _BLUE, "negative": _ORANGE, "plain": "#767676"}


def _pick(styles: dict[str, str], style: str) -> str:
    if style not in styles:
        raise ValueError(f"the style {style!r} is none of {', '.join(styles)}")
    return styles[style]


def _text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}"{more}>{escape(words.replace("-", "−"))}</text>'


class Plot:
    """Axes over the ranges `x` and `y`, with a numbered grid at `steps`.

    `alt` must let someone who cannot see the figure solve the problem. Labels are plain text.
    Shapes and dashes tell the styles apart, so that the figure survives a photocopier.
    """

    def __init__(
        self,
        alt: str,
        x: _Point,
        y: _Point,
        *,
        labels: Sequence[str] = ("x₁", "x₂"),
        steps: _Point = (1, 1),
        same_scale: bool = True,
    ) -> None:
        if not (isinstance(alt, str) and alt.strip() and x[0] < x[1] and y[0] < y[1]):
            raise ValueError("a Plot needs an alt text, and two ranges from low to high")
        self.alt, self._labels = alt, labels
        self._x, self._y = (float(x[0]), float(x[1])), (float(y[0]), float(y[1]))
        self._steps = float(steps[0]), float(steps[1])
        spans = self._x[1] - self._x[0], self._y[1] - self._y[0]
        scales = 360 / spans[0], 240 / spans[1]
        self._scales = (min(scales),) * 2 if same_scale else scales
        self._width, self._height = spans[0] * self._scales[0], spans[1] * self._scales[1]
        self._marks: list[tuple[bool, bool, str]] = []  # in the solution only, clipped, SVG
        self._is_solution = False

    def solution(self) -> None:
        """What is drawn from here on appears only beside the worked solution."""
        self._is_solution = True

    def points(
        self, points: Iterable[_Point], style: str = "dot", names: Iterable[str] = ()
    ) -> None:
        """The styles are positive (a circle), negative (a triangle), dot, cross and ring."""
        marker, points = _pick(_MARKERS, style), list(points)
        for point in points:
            x, y = self._at(point)
            if not (-1 < x < self._width + 1 and -1 < y < self._height + 1):
                raise ValueError(f"the point {tuple(point)} lies outside the plot")
            self._add(f'<g transform="translate({x:.1f} {y:.1f})">{marker}</g>', clipped=False)
        for point, name in zip(points, names, strict=False):
            self.text(point, name)

    def text(self, point: _Point, words: str) -> None:
        """A label just above and to the right of the point."""
        x, y = self._at(point)
        halo = ' font-size="14" stroke="#fff" stroke-width="3" paint-order="stroke"'
        self._add(_text(x + 7, y - 7, words, halo), clipped=False)

    def line(self, points: Iterable[_Point], style: str = "solid") -> None:
        """Joins the points. The styles are solid, dashed, dotted and dashdot."""
        look = f'stroke="{_INK}" stroke-width="1.5" stroke-dasharray="{_pick(_DASHES, style)}"'
        self._add(f'<polyline points="{self._path(points)}" fill="none" {look}/>')

    def curve(self, function: Callable[[float], Any], style: str = "solid") -> None:
        low, high = self._x
        inputs = (low + (high - low) * i / 120 for i in range(121))
        self.line([(x, function(x)) for x in inputs], style)

    def boundary(self, w: _Point, b: Any, style: str = "solid") -> None:
        """The line on which w · x + b = 0."""
        if abs(w[1]) >= abs(w[0]):
            self.line([(x, -(b + w[0] * x) / w[1]) for x in self._x], style)
        else:
            self.line([(-(b + w[1] * y) / w[0], y) for y in self._y], style)

    def area(self, corners: Iterable[_Point], style: str = "plain") -> None:
        """A shaded polygon. The styles are positive, negative and plain."""
        colour = _pick(_SHADES, style)
        look = f'fill="{colour}" fill-opacity=".14" stroke="{colour}"'
        self._add(f'<polygon points="{self._path(corners)}" {look}/>')

    @property
    def has_solution(self) -> bool:
        return any(is_solution for is_solution, _, _ in self._marks)

    def svg(self, *, solved: bool = False) -> str:
        marks = [mark[1:] for mark in self._marks if solved or not mark[0]]
        size = f'width="{self._width:.1f}" height="{self._height:.1f}"'
        # Room for the longest number on the y axis, and beyond it for the axis's label.
        left = 29 + 7 * max([3, *(len(f"{tick:g}") for tick in self._ticks(1))])
        width, height = round(self._width + left + _RIGHT), round(self._height + _TOP + _BOTTOM)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(self.alt)}" '
            f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" fill="{_INK}" '
            'font-family="Helvetica, Arial, sans-serif" font-size="12">'
            f'<rect width="{width}" height="{height}" fill="#fff"/>'
            f'<g transform="translate({left} {_TOP})">{self._axes(left)}'
            f'<rect {size} fill="none" stroke="#767676"/>'
            f"<svg {size}>{''.join(svg for clipped, svg in marks if clipped)}</svg>"
            f"{''.join(svg for clipped, svg in marks if not clipped)}</g></svg>"
        )

    def _add(self, svg: str, *, clipped: bool = True) -> None:
        self._marks.append((self._is_solution, clipped, svg))

    def _at(self, point: _Point) -> tuple[float, float]:
        x, y = map(float, point)
        return (x - self._x[0]) * self._scales[0], (self._y[1] - y) * self._scales[1]

    def _path(self, points: Iterable[_Point]) -> str:
        return " ".join("{:.1f},{:.1f}".format(*self._at(point)) for point in points)

    def _ticks(self, axis: int) -> list[float]:
        (low, high), step = (self._x, self._y)[axis], self._steps[axis]
        first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
        return [i * step for i in range(first, last + 1)]

    def _axes(self, left: int) -> str:
        middle, end = ' text-anchor="middle"', ' text-anchor="end"'
        lines, words = [], []
        for tick in self._ticks(0):
            x, _ = self._at((tick, 0))
            lines.append((tick, f"M{x:.1f} 0v{self._height:.1f}"))
            words.append(_text(x, self._height + 16, f"{tick:g}", middle))
        for tick in self._ticks(1):
            _, y = self._at((0, tick))
            lines.append((tick, f"M0 {y:.1f}h{self._width:.1f}"))
            words.append(_text(-7, y + 4, f"{tick:g}", end))
        name = f'{middle} font-size="14"'
        words.append(_text(self._width / 2, self._height + 34, self._labels[0], name))
        words.append(
            _text(-self._height / 2, 14 - left, self._labels[1], f'{name} transform="rotate(-90)"')
        )
        grid = (f'<path d="{d}" stroke="{"#d4d4d4" if tick else "#999"}"/>' for tick, d in lines)
        return "".join((*grid, *words))
