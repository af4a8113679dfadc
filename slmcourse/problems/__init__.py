"""What a problem in `solutions/problems/` is written with. docs/problems.md has an example."""

from fractions import Fraction

from slmcourse.problems._exact import dot, solve, tidy
from slmcourse.problems._model import Instance, choice, need, number, problem, vector, written
from slmcourse.problems._plot import Plot
from slmcourse.problems._tex import signed_sum, table, tex

__all__ = [
    "Fraction",
    "Instance",
    "Plot",
    "choice",
    "dot",
    "need",
    "number",
    "problem",
    "signed_sum",
    "solve",
    "table",
    "tex",
    "tidy",
    "vector",
    "written",
]
