from itertools import product

from slmcourse.problems import Fraction, Instance, Plot, choice, dot, need, number, problem

GRID = list(product(range(1, 9), repeat=2))
# The weights are v / k = a d + C e, with 0 < a < C. The step d joins the free pair of examples,
# and e the bounded pair.
SHAPES = [
    ((1, 1), 2, (3, 1), (-1, 0), 1),
    ((1, 1), 2, (4, 0), (-2, 1), Fraction(1, 2)),
    ((1, 1), 2, (4, 0), (-1, 1), Fraction(1, 2)),
    ((1, 1), 2, (5, -1), (-1, 1), Fraction(3, 4)),
    ((1, 1), 3, (4, 2), (-1, 0), Fraction(1, 3)),
    ((1, 1), 3, (5, 1), (-2, 0), Fraction(2, 3)),
    ((1, 1), 3, (6, 0), (0, 1), Fraction(1, 3)),
    ((1, 1), 3, (6, 0), (-1, 1), Fraction(1, 3)),
    ((1, 1), 4, (5, 3), (-2, -1), Fraction(1, 2)),
    ((1, 1), 4, (6, 2), (-2, 0), Fraction(1, 4)),
    ((1, 1), 4, (6, 2), (-1, 0), Fraction(1, 2)),
    ((1, 2), 2, (4, 0), (-2, 1), 1),
    ((1, 2), 3, (0, 3), (1, 0), Fraction(1, 3)),
    ((1, 2), 3, (6, 0), (-3, 1), Fraction(2, 3)),
    ((1, 2), 4, (4, 2), (-1, 1), Fraction(1, 4)),
    ((1, 2), 4, (0, 4), (1, -1), Fraction(1, 4)),
]


def listed(letters):
    return ", ".join(sorted(letters))


@problem("Reading the band", kind="picture", minutes=10, marks=6)
def draw(rng):
    *steps, C = rng.choice(SHAPES)
    k, order, flip = steps.pop(1), rng.choice([1, -1]), rng.choices([1, -1], k=2)
    v, d, e = [(flip[0] * step[::order][0], flip[1] * step[::order][1]) for step in steps]
    free = rng.choice([x for x in GRID if (x[0] + d[0], x[1] + d[1]) in GRID])
    bounded = rng.choice(GRID)
    level = dot(v, free) + k
    X = [(free[0] + d[0], free[1] + d[1]), free, (bounded[0] + e[0], bounded[1] + e[1]), bounded]
    low, high = sorted([dot(v, X[2]) - level, level - dot(v, X[3])])
    need(low < 0 < high < k and set(X) <= set(GRID))
    beyond = [[x for x in GRID if s * (dot(v, x) - level) > k] for s in (1, -1)]
    need(all(beyond))
    X, y = X + [rng.choice(side) for side in beyond], [1, -1] * 3
    need(len(set(X)) == 6)
    names = ["KLMNPQ"[sorted(X).index(x)] for x in X]
    wrong, short = names[2:4] if dot(v, X[2]) < level else names[3:1:-1]
    w, b = [Fraction(value, k) for value in v], Fraction(-level, k)
    slack, penalty = 2 - Fraction(low + high, k), dot(w, w) / 2
    places = "; ".join(
        f"{name}, {'positive' if label > 0 else 'negative'}, at {x}"
        for name, label, x in sorted(zip(names, y, X, strict=True))
    )

    figure = Plot(
        """Six examples: <<places>>. The inner product of a point with <<v>> is <<level>> on the
        boundary, <<level + k>> on the positive edge and <<level - k>> on the negative edge.""",
        (0, 9),
        (0, 9),
    )
    for score in (-1, 0, 1):
        figure.boundary(w, b - score, "dashed" if score else "solid")
    figure.points(X[::2], "positive", names[::2])
    figure.points(X[1::2], "negative", names[1::2])
    figure.solution()
    figure.points(X[2:4], "ring")

    def check():
        import numpy as np

        from slmlib import svm

        fit = svm.soft_margin_dual(X, y, C=float(C))
        assert np.allclose([*fit.w, fit.b], np.array([*w, b], float))
        capped = listed(names[i] for i in np.flatnonzero(np.isclose(fit.alpha, float(C))))
        return [{capped}, fit.slack.sum(), fit.objective]

    return Instance(
        r"""
        The figure shows the minimiser of $\frac12\lVert\mathbf{w}\rVert^2 + C\sum_i \xi_i$ for
        $C = <<C>>$, where $\xi_i = \max(1 - y_i f(\mathbf{x}_i), 0)$ and
        $f(\mathbf{x}) = \mathbf{w}^\top\mathbf{x} + b$. Circles have the label $+1$, and triangles
        $-1$. The score $f$ is 0 on the solid line, and $\pm1$ on the dashed edges. All examples lie
        on points of the grid.
        """,
        [
            choice(
                "For which examples does their position alone force the multiplier to equal $C$?",
                listed(names[2:4]),
                solution=r"""
                <<wrong>> and <<short>> fall short of their own edges. They need slack, so by
                complementary slackness their multipliers are $C$.
                """,
                marks=[(1, "The two violators.")],
                slips=[
                    (wrong, "<<short>> is classified correctly, but it needs slack too."),
                    (listed(names[:4]), "At margin 1, a multiplier may be anywhere from 0 to $C$."),
                    (
                        listed(names[:2]),
                        "These lie on their own edges, and may be below the bound.",
                    ),
                ],
            ),
            number(
                "Find the total slack.",
                r"\textstyle\sum_i \xi_i",
                slack,
                solution=r"""
                The three lines give $\mathbf{w} = <<w>>$ and $b = <<b>>$. So <<wrong>> has the
                margin $<<Fraction(low, k)>>$ and <<short>> has $<<Fraction(high, k)>>$. Their slacks
                are $<<1 - Fraction(low, k)>>$ and $<<1 - Fraction(high, k)>>$, and the rest are 0.
                """,
                marks=[(2, "Reads the two margins, in units of the score."), (1, "The total.")],
                slips=[
                    (1 - Fraction(low, k), "<<short>> lies inside the band, so it has slack too."),
                    (
                        2 - Fraction(high - low, k),
                        "<<wrong>> is on the wrong side, so its margin is negative.",
                    ),
                ],
            ),
            number(
                "Find the optimal value of the objective.",
                r"\text{objective}",
                penalty + C * slack,
                solution=r"""
                Here $\lVert\mathbf{w}\rVert^2 = <<2 * penalty>>$, so the objective is
                $<<penalty>> + <<C>> \cdot <<slack>>$.
                """,
                marks=[(1, r"Finds $\lVert\mathbf{w}\rVert^2$ from the band."), (1, "The value.")],
                slips=[
                    (2 * penalty + C * slack, r"The squared norm has a factor $\frac12$."),
                    (
                        penalty / 4 + C * slack,
                        r"From edge to edge the band is $2/\lVert\mathbf{w}\rVert$ wide.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
        figure,
    )
