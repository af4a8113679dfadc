from itertools import permutations, product

from slmcourse.problems import Fraction, Instance, Plot, dot, need, problem, solve, vector

NORMALS = [(1, 1), (1, 2), (2, 1), (1, -1), (-1, 1), (2, -1), (-1, 2), (1, 0), (0, 1)]
# A corner, and the normals of two lines through it, for which it is the nearest feasible point.
CORNERS = [
    (v, n, e)
    for v, (n, e) in product(product(range(2, 6), repeat=2), permutations(NORMALS, 2))
    if all(n)
    and dot(n, v) > 1 < dot(e, v)
    and (n[0] * v[1] - n[1] * v[0]) * (v[0] * e[1] - v[1] * e[0]) > 0
]
GRID = list(product(range(-1, 8), repeat=2))
STYLES = ["solid", "dashed", "dotted"]


@problem("The hard margin among the weights", kind="picture", minutes=11, marks=7)
def draw(rng):
    v, n, e = rng.choice(CORNERS)
    spare = rng.choice(
        [u for u in NORMALS if u not in (n, e) and dot(u, n) ** 2 < dot(u, u) * dot(n, n)]
    )
    normals, levels = [n, e, spare], [dot(n, v), dot(e, v), rng.randint(2, 5)]
    foot = [Fraction(levels[0] * u, dot(n, n)) for u in n]
    need(min(foot) > -1 and levels[2] < min(dot(spare, v), dot(spare, foot)))
    styles = rng.sample(STYLES, 3)
    marks = [[p for p in GRID if dot(u, p) == c] for u, c in zip(normals, levels, strict=True)]
    need(min(map(len, marks)) >= 3)
    x = [Fraction(-u, levels[0]) for u in n]
    lines = "; ".join(
        sorted(f"{s}, through {p[0]} and {p[-1]}" for s, p in zip(styles, marks, strict=True))
    )
    figure = Plot("Three lines: <<lines>>.", (-1, 7), (-1, 7), labels=("w₁", "w₂"))
    for u, c, style in zip(normals, levels, styles, strict=True):
        figure.boundary(u, -c, style)
    figure.solution()
    figure.points([v], "ring")
    figure.points([foot], "cross")

    def check():
        import numpy as np

        from slmlib import svm

        y = np.array([-1, 1, 1])
        X = y[:, None] * np.array([solve([p[0], p[-1]], [1, 1]) for p in marks], float)
        fits = [
            svm.hard_margin_primal(X[rows], y[rows], fit_intercept=False)
            for rows in ([0, 1, 2], [0, 2])
        ]
        return [X[0], fits[0].w, fits[1].w]

    return Instance(
        r"""
        With no offset, the hard-margin problem minimises $\frac12\lVert\mathbf{w}\rVert^2$ subject to
        $y_i\mathbf{w}^\top\mathbf{x}_i \ge 1$. The figure shows the plane of the *weights*. Each of
        three examples has a line, on which its margin is exactly 1. Each line passes through
        several points of the grid.
        """,
        [
            vector(
                "The example with the <<styles[0]>> line has the label $-1$. Find its input.",
                r"\mathbf{x}",
                x,
                solution=r"""
                The line passes through $<<marks[0][0]>>$ and $<<marks[0][-1]>>$, so on it
                $\mathbf{w}^\top<<n>> = <<levels[0]>>$. Divide by <<levels[0]>> to get $y\mathbf{x}$,
                and change the sign.
                """,
                marks=[(1, "The line's equation, with 1 on the right."), (1, "The input.")],
                slips=[
                    ([-u for u in x], r"That is $y\mathbf{x}$, and the label is $-1$."),
                    ([-u for u in n], "Scale the equation so that its right side is 1."),
                ],
            ),
            vector(
                "Find the solution.",
                r"\mathbf{w}^*",
                v,
                solution=r"""
                The origin gives every example the margin 0, so the feasible side of each line is
                the far one. We want the feasible point nearest the origin. It is the corner of the
                <<styles[0]>> and <<styles[1]>> lines (ringed), since along either edge of the
                feasible region the distance grows.
                """,
                marks=[
                    (1, "The feasible region."),
                    (1, "Seeks its point nearest the origin."),
                    (1, "The point."),
                ],
                slips=[
                    (
                        foot,
                        "This is the nearest point of one line, but it breaks the <<styles[1]>> constraint.",
                    )
                ],
            ),
            vector(
                "Find the solution when the example with the <<styles[1]>> line is removed.",
                r"\mathbf{w}^*",
                foot,
                solution=r"""
                The point of the <<styles[0]>> line nearest the origin is the foot of the
                perpendicular, $<<Fraction(levels[0], dot(n, n))>><<n>>$ (the cross). It is on the
                far side of the <<styles[2]>> line, so it is feasible, and therefore optimal.
                """,
                marks=[(1, "Drops a perpendicular from the origin."), (1, "The point.")],
                slips=[
                    (v, "The removed example was holding the solution there."),
                    (
                        solve([n, spare], [levels[0], levels[2]]),
                        "The nearest feasible point need not be a corner.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
        figure,
    )
