from itertools import pairwise

from slmcourse.problems import (
    Fraction,
    Instance,
    Plot,
    dot,
    need,
    number,
    problem,
    signed_sum,
    vector,
)


@problem("The norm of a broken line", kind="picture", minutes=10, marks=7)
def draw(rng):
    runs = [rng.randint(1, 3) for _ in range(3)]
    slopes = rng.sample([-2, -1, Fraction(-1, 2), Fraction(1, 2), 1, 2], 3)
    rises = [run * slope for run, slope in zip(runs, slopes, strict=True)]
    X, y = ([sum(steps[: j + 1]) for j in range(3)] for steps in (runs, rises))
    need(X[2] <= 7 and all(v % 1 == 0 and 0 < abs(v) <= 3 for v in y))
    corners = list(zip(X, y, strict=True))
    beta = [before - after for before, after in pairwise([*slopes, 0])]
    squared = dot(slopes, rises)
    kept = rng.choice([0, 1])
    need(y[kept] != y[2])
    first, second = Fraction(y[kept] ** 2, X[kept]), Fraction((y[2] - y[kept]) ** 2, X[2] - X[kept])
    terms = signed_sum([s * r for s, r in zip(slopes, rises, strict=True)])

    figure = Plot(
        "A broken line runs from the origin through the corners <<corners>>, and is level after the last.",
        (0, 8),
        (-4, 4),
        labels=("x", "f(x)"),
        same_scale=False,
    )
    figure.line([(0, 0), *corners, (8, y[2])])
    figure.points(corners)
    figure.solution()
    figure.line([(0, 0), corners[kept], corners[2]], "dashed")

    def check():
        import numpy as np

        from slmlib import rkhs

        K, values = np.minimum.outer(X, X), np.array(y, float)
        two = [kept, 2]
        small, full = K[np.ix_(two, two)], rkhs.ridge(K, values, 0)
        return [
            rkhs.norm(full, K) ** 2,
            full,
            rkhs.norm(rkhs.ridge(small, values[two], 0), small) ** 2,
        ]

    return Instance(
        r"""
        On $[0, 8]$, the space of the kernel $k(x, z) = \min(x, z)$ holds functions with $f(0) = 0$,
        and has the squared norm $\lVert f\rVert^2 = \int_0^8 f'(x)^2\,dx$. The figure shows one
        such function. Its corners, at $x_1 < x_2 < x_3$, lie on points of the grid.
        """,
        [
            number(
                "Find its squared norm.",
                r"\lVert f\rVert^2",
                squared,
                solution=r"""
                The three sloping pieces have the slopes $<<slopes>>$ and the widths $<<runs>>$.
                Each adds its squared slope times its width, which gives $<<terms>>$. The level
                piece adds nothing.
                """,
                marks=[(1, "Reads the slopes."), (1, "The integral.")],
                slips=[
                    (dot(slopes, slopes), "Each squared slope counts for the width of its piece."),
                    (dot(rises, rises), "A slope is the rise divided by the width."),
                ],
            ),
            vector(
                r"Write it as $f = \sum_j \beta_j k(x_j, \cdot)$.",
                r"\boldsymbol{\beta}",
                beta,
                solution=r"""
                The bump $k(x_j, \cdot)$ has the slope 1 up to $x_j$, and is level afterwards. So
                the slope of $f$ drops by $\beta_j$ at $x_j$, and each coefficient is the slope
                before its corner minus the slope after it. As a check,
                $\sum_j \beta_jf(x_j) = <<squared>>$ is the squared norm again.
                """,
                marks=[
                    (1, "The shape of a bump."),
                    (1, "Relates coefficients to slopes."),
                    (1, "The coefficients."),
                ],
                slips=[
                    (slopes, "On each piece, all the later bumps are rising too."),
                    (
                        [-v for v in beta],
                        "A positive coefficient makes the slope drop at its corner.",
                    ),
                ],
            ),
            number(
                """
                Find the least squared norm of a function $g$ in the space that agrees with $f$ at
                $x = <<X[kept]>>$ and at $x = <<X[2]>>$.
                """,
                r"\lVert g\rVert^2",
                first + second,
                solution=r"""
                A part orthogonal to the two bumps changes neither value and only adds to the norm.
                So $g$ is a sum of those bumps: it runs straight from the origin to
                $<<corners[kept]>>$, then to $<<corners[2]>>$, and stays level. A piece costs its
                squared rise over its width, which gives $<<first>> + <<second>>$.
                """,
                marks=[
                    (1, "The broken line through the two points, with a reason."),
                    (1, "The value."),
                ],
                slips=[
                    (squared, "Without the other corner, a straighter function is cheaper."),
                    (
                        first + Fraction(y[2] ** 2, X[2]),
                        "The second piece starts where the first one ends.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
        figure,
    )
