from itertools import product

from slmcourse.problems import Fraction, Instance, dot, need, number, problem, table, tidy, vector

GRID = [x for x in product(range(-2, 3), repeat=2) if dot(x, x) in (1, 2, 4, 5)]
SHORT = [x for x in GRID if dot(x, x) <= 2]


def one_pass(signed, C):
    """For each example in turn: its margin, the peak, its multiplier and the new weights."""
    w, rows = (0, 0), []
    for z in signed:
        peak = Fraction(1 - dot(w, z), dot(z, z))
        alpha = min(max(peak, 0), C)
        m, w = dot(w, z), (w[0] + alpha * z[0], w[1] + alpha * z[1])
        rows.append((m, peak, alpha, w))
    return rows


@problem("One pass of coordinate ascent", kind="computing", minutes=11, marks=7)
def draw(rng):
    first, third = rng.sample(GRID, 2)
    signed = [first, rng.choice([z for z in SHORT if dot(z, first) < 0]), third]
    C, y = rng.choice([Fraction(1, 2), 1]), rng.sample([1, -1, rng.choice([1, -1])], 3)
    X = [(label * z[0], label * z[1]) for z, label in zip(signed, y, strict=True)]
    rows = one_pass(signed, C)
    _, peaks, alpha, (*_, w) = zip(*rows, strict=True)
    need(peaks[0] < C < peaks[1] and 0 < peaks[2] < C and tidy(alpha, w, denominator=5))
    margins = [dot(w, z) for z in signed]
    slack, half = sum(max(1 - m, 0) for m in margins), dot(w, w) / 2
    P, g = half + C * slack, sum(alpha) - half
    need(len(set(X)) == 3 and g < P)
    data = table(["$i$", 1, 2, 3], [r"$\mathbf{x}_i$", *X], ["$y_i$", *y])
    working = table(
        ["$i$", "$m_i$", "peak", r"$\alpha_i$", r"new $\mathbf{w}$"],
        *[(i, *row) for i, row in enumerate(rows, 1)],
    )

    def check():
        import numpy as np

        from slmlib import svm

        found = np.zeros(3)
        for i in range(3):
            found = svm.coordinate_step(found, np.inner(X, X), y, i, C=float(C))
        return [found, svm.duality_gap(found, X, y, C=float(C), fit_intercept=False)]

    return Instance(
        r"""
        A soft-margin support vector machine without an offset has $C = <<C>>$ and these examples.

        <<data>>

        Its primal objective is
        $P = \frac12\lVert\mathbf{w}\rVert^2 + C\sum_i \max(1 - y_i\mathbf{w}^\top\mathbf{x}_i, 0)$.
        Its dual objective is $g = \sum_i \alpha_i - \frac12\lVert\mathbf{w}\rVert^2$, with
        $\mathbf{w} = \sum_i \alpha_i y_i\mathbf{x}_i$. A step of coordinate ascent maximises $g$
        over one multiplier in $[0, C]$, and holds the others fixed.
        """,
        [
            vector(
                r"Start from $\boldsymbol{\alpha} = \mathbf{0}$, and update $\alpha_1$, $\alpha_2$ and "
                r"$\alpha_3$ once each, in that order.",
                r"\boldsymbol{\alpha}",
                alpha,
                solution=r"""
                In $\alpha_i$, the slope of $g$ is $1 - m_i$, with $m_i$ the present margin, and its
                second derivative is $-\lVert\mathbf{x}_i\rVert^2$. From 0, the peak is therefore at
                $(1 - m_i)/\lVert\mathbf{x}_i\rVert^2$, which we clip to the box.

                <<working>>
                """,
                marks=[
                    (1, "The rule for a step."),
                    (1, "Updates the weights between steps."),
                    (1, "Clips the second multiplier."),
                    (1, "The three multipliers."),
                ],
                slips=[
                    (
                        [min(Fraction(1, dot(x, x)), C) for x in X],
                        "Each step uses the weights that the step before it left.",
                    ),
                    (
                        [row[2] for row in one_pass(signed, float("inf"))],
                        "The second peak lies beyond $C$, and must be clipped.",
                    ),
                ],
            ),
            number(
                "Find the duality gap after these three steps.",
                "P - g",
                P - g,
                solution=r"""
                Under $\mathbf{w} = <<w>>$ the margins are $<<margins>>$, and the total slack is
                $<<slack>>$. With $\frac12\lVert\mathbf{w}\rVert^2 = <<half>>$, this gives $P = <<P>>$
                and $g = <<g>>$.
                """,
                marks=[
                    (1, "The margins under the last weights."),
                    (1, "$P$."),
                    (1, "$g$ and the gap."),
                ],
                slips=[
                    (P - g - 2 * half, "The two squared norms do not cancel. They add up."),
                    (
                        half + C * sum(1 - row[0] for row in rows) - g,
                        "The margins have changed since each example was visited.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
