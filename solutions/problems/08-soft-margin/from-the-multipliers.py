from itertools import product

from slmcourse.problems import (
    Fraction,
    Instance,
    dot,
    need,
    number,
    problem,
    signed_sum,
    solve,
    table,
    tex,
    tidy,
    vector,
)

GRID = list(product(range(-3, 4), repeat=2))
# Twice the weights, and the step from the free negative example to the free positive one.
SHAPES = [(v, d) for v in product([-2, -1, 1, 2], repeat=2) for d in GRID if dot(v, d) == 4]


@problem("From the multipliers to the slacks", kind="computing", minutes=10, marks=6)
def draw(rng):
    v, d = rng.choice(SHAPES)
    e = rng.randint(-2, 2), rng.randint(-2, 2)  # the same step for the bounded pair
    need(dot(v, e) < 2 and d[0] * e[1] != d[1] * e[0])
    a, C = [value / 2 for value in solve(list(zip(d, e, strict=True)), v)]
    need(0 < a < C <= 4 and tidy(a, C, denominator=4))
    free = rng.randint(-2, 2), rng.randint(-2, 2)
    w, b = [Fraction(value, 2) for value in v], -1 - Fraction(dot(v, free), 2)
    inside = [x for x in GRID if 0 < dot(v, x) - dot(v, free) < 4 - dot(v, e)]
    outside = [x for x in GRID if dot(v, x) < dot(v, free)]
    need(b and inside and outside)
    bounded = rng.choice(inside)
    rows = [
        ((free[0] + d[0], free[1] + d[1]), 1, a),
        (free, -1, a),
        ((bounded[0] + e[0], bounded[1] + e[1]), 1, C),
        (bounded, -1, C),
        (rng.choice(outside), -1, 0),
    ]
    X, y, alpha = zip(*rng.sample(rows, 5), strict=True)
    need(len(set(X)) == 5)
    margins = [label * (dot(w, x) + b) for x, label in zip(X, y, strict=True)]
    slack = [max(1 - m, 0) for m in margins]
    signed = [value * label for value, label in zip(alpha, y, strict=True)]
    i, j = alpha.index(a), alpha.index(C)
    data = table(
        ["$i$", *range(1, 6)], [r"$\mathbf{x}_i$", *X], ["$y_i$", *y], [r"$\alpha_i$", *alpha]
    )
    terms = signed_sum(signed, map(tex, X))

    def check():
        import numpy as np

        from slmlib import svm

        fit = svm.soft_margin_dual(X, y, C=float(C))
        assert np.allclose(fit.alpha, np.array(alpha, float))
        return [fit.w, fit.b, fit.slack]

    return Instance(
        r"""
        A soft-margin support vector machine minimises
        $\frac12\lVert\mathbf{w}\rVert^2 + C\sum_i \xi_i$ subject to
        $y_i(\mathbf{w}^\top\mathbf{x}_i + b) \ge 1 - \xi_i$ and $\xi_i \ge 0$. The table shows its
        training set, and the optimal multipliers of the margin constraints for $C = <<C>>$.

        <<data>>
        """,
        [
            vector(
                "Find the weights.",
                r"\mathbf{w}",
                w,
                solution=r"$\mathbf{w} = \sum_i \alpha_i y_i\mathbf{x}_i = <<terms>>$.",
                marks=[(1, "Sums over all four support vectors."), (1, "The weights.")],
                slips=[
                    ([a * value for value in d], "The examples at $C$ are support vectors too."),
                    (
                        [dot(alpha, column) for column in zip(*X, strict=True)],
                        "Each term of the sum carries its label.",
                    ),
                ],
            ),
            number(
                "Find the offset.",
                "b",
                b,
                solution=r"""
                Example <<i + 1>> is free, since $0 < \alpha_<<i + 1>> < C$. So its margin is 1, and
                $b = y_<<i + 1>> - \mathbf{w}^\top\mathbf{x}_<<i + 1>> = <<y[i]>> - <<dot(w, X[i])>>$.
                """,
                marks=[(1, "Chooses a free support vector."), (1, "The offset.")],
                slips=[
                    (y[k] - dot(w, X[k]), f"Example {k + 1} is at $C$, so may be off the margin.")
                    for k in (j, alpha.index(C, j + 1))
                ],
            ),
            vector(
                "Find the five slacks.",
                r"\boldsymbol{\xi}",
                slack,
                solution=r"The margins $m_i$ are $<<margins>>$, and $\xi_i = \max(1 - m_i, 0)$.",
                marks=[(1, "Computes the margins of the examples at $C$."), (1, "The slacks.")],
                slips=[
                    ([1 - m for m in margins], "A slack is never negative."),
                    (
                        [max(-m, 0) for m in margins],
                        "Slack is measured from the edge of the band, not from the boundary.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
