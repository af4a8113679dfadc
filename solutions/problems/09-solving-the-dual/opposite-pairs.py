from itertools import product

from slmcourse.problems import (
    Fraction,
    Instance,
    dot,
    need,
    number,
    problem,
    table,
    tidy,
    vector,
    written,
)

GRID = list(product(range(-2, 3), repeat=2))


@problem("Three pairs to try", kind="flaw", minutes=15, marks=9, hard=True, exam_only=True)
def draw(rng):
    d, e = rng.sample(GRID, 2)  # from the third example to the second, and to the first
    between = d[0] - e[0], d[1] - e[1]
    kappa = dot(between, between)
    need(0 < dot(d, between) < kappa and dot(d, d) > 1)
    C = Fraction(1, rng.choice([2, 3, 4, 5]))
    x3 = rng.randint(-1, 2), rng.randint(-1, 2)
    X, y = [(x3[0] + step[0], x3[1] + step[1]) for step in (e, d, (0, 0))], [1, 1, -1]
    w = [C * value for value in d]
    r = [label - dot(w, x) for x, label in zip(X, y, strict=True)]
    t = (r[0] - r[1]) / kappa
    need(r[1] > r[2] and tidy(t, C - t, denominator=20))
    data = table(["$l$", 1, 2, 3], [r"$\mathbf{x}_l$", *X], ["$y_l$", *y], [r"$\alpha_l$", 0, C, C])

    def check():
        import numpy as np

        from slmlib import svm

        start, K = np.array([0, C, C], float), np.inner(X, X)
        for i in (0, 1):
            assert np.allclose(svm.smo_step(start, K, y, i, 2, C=float(C)), start)
        ahead, behind = (
            svm.dual_objective(start + h * np.array([1, -1, 0]), X, y) for h in (1, -1)
        )
        return [(ahead - behind) / 2, svm.smo_step(start, K, y, 0, 1, C=float(C))]

    return Instance(
        r"""
        The soft-margin dual with an offset and $C = <<C>>$ has these feasible multipliers.

        <<data>>

        Let $\mathbf{w} = \sum_l \alpha_l y_l\mathbf{x}_l$ and
        $r_l = y_l - \mathbf{w}^\top\mathbf{x}_l$. Raising $\alpha_i y_i$ by $t$ and lowering
        $\alpha_j y_j$ by $t$ changes the dual objective $g$ by
        $t(r_i - r_j) - \frac12 t^2\lVert\mathbf{x}_i - \mathbf{x}_j\rVert^2$. A student claims,
        wrongly, that the multipliers are optimal.

        1. If $\alpha_2$ is fixed, $\alpha_1$ and $\alpha_3$ must rise together or fall together. The
           box forbids both, so this pair gains nothing.
        2. If $\alpha_1$ is fixed, $\alpha_2$ and $\alpha_3$ can only fall together. Since
           $r_3 - r_2 = <<r[2] - r[1]>>$, this pair gains nothing.
        3. Moving $t$ from $\alpha_2$ to $\alpha_1$ is the same as raising $\alpha_1$ and $\alpha_3$,
           and then lowering $\alpha_2$ and $\alpha_3$. So by steps 1 and 2, it gains nothing either.
        4. No pair can gain, so the multipliers are optimal.
        """,
        [
            written(
                "Find the step that does not follow, and explain why it does not.",
                solution=r"""
                It is step 3. Its first half, raising $\alpha_1$ and $\alpha_3$, leaves the box. Step 1
                shows that this move is *forbidden*, and not that it lowers $g$. In fact its slope
                is $r_1 - r_3 = <<r[0] - r[2]>>$, which outweighs the slope $<<r[2] - r[1]>>$ of the
                second half. The second half also brings $\alpha_3$ back, so the whole move is
                feasible. Pairs from one class must therefore be tried as well.
                """,
                marks=[
                    (1, "Names step 3."),
                    (2, "Step 1 says nothing about $g$ along a move that leaves the box."),
                    (1, "The two halves together are feasible, although the first is not."),
                ],
                slips=["Blaming step 4. If no pair can gain, the KKT conditions do hold."],
            ),
            number(
                "One pair can gain. At what rate does $g$ start to rise with $t$, on that pair?",
                r"\text{rate}",
                r[0] - r[1],
                solution=r"""
                Here $\mathbf{w} = C(\mathbf{x}_2 - \mathbf{x}_3) = <<w>>$, so the residuals are
                $<<r>>$. Steps 1 and 2 leave only the move from $\alpha_2$ to $\alpha_1$, whose rate
                is $r_1 - r_2$.
                """,
                marks=[(1, "The weights and the residuals."), (1, "The rate.")],
                slips=[
                    (
                        r[0] - r[2],
                        r"That is the slope as $\alpha_1$ and $\alpha_3$ rise, which the box forbids.",
                    ),
                    (r[1] - r[0], "The multiplier that rises is the first."),
                ],
            ),
            vector(
                "Take the best feasible step on this pair. Find the multipliers after it.",
                r"\boldsymbol{\alpha}",
                [t, C - t, C],
                solution=r"""
                The squared distance between $\mathbf{x}_1$ and $\mathbf{x}_2$ is <<kappa>>. Dividing
                the rate by it gives the peak, $t = <<t>>$. This is below $C$, so it needs no clipping.
                """,
                marks=[(1, "The peak."), (1, "Checks it against the box."), (1, "The result.")],
                slips=[
                    ([C, 0, C], "The parabola peaks before the wall, and falls after that."),
                    (
                        [t / 2, C - t / 2, C],
                        r"The $\frac12$ cancels when the square is differentiated.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
