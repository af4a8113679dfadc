from itertools import permutations, product

from slmcourse.problems import (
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
    written,
)

# The steps from the third point to the first two, for which the foot of the bridge lies between.
STEPS = [
    (d, e)
    for d, e in permutations(product(range(-3, 4), repeat=2), 2)
    if abs(d[0] * e[1] - d[1] * e[0]) in (2, 3, 4, 6)
    and 0 != dot(d, e) < min(dot(d, d), dot(e, e))
    and dot(d, d) != dot(e, e)
]


@problem("A dual with four points", kind="computing", minutes=15, marks=10)
def draw(rng):
    d, e = rng.choice(STEPS)
    s = rng.choice([1, -1])
    x3, x4 = [(rng.randint(-n, n), rng.randint(-n, n)) for n in (2, 4)]
    X = [(x3[0] + d[0], x3[1] + d[1]), (x3[0] + e[0], x3[1] + e[1]), x3, x4]
    y = [s, s, -s, -s]
    dd, de, ee = dot(d, d), dot(d, e), dot(e, e)
    a1, a2 = solve([[dd, de], [de, ee]], [2, 2])
    alpha = (a1, a2, a1 + a2)
    w = [s * (a1 * p + a2 * q) for p, q in zip(d, e, strict=True)]
    b = -s - dot(w, x3)
    m4 = -s * (dot(w, x4) + b)
    need(all(w) and b and m4 > 1 and tidy(alpha, w, denominator=9) and not tidy(w, denominator=1))
    data = table(["$i$", 1, 2, 3, 4], [r"$\mathbf{x}_i$", *X], ["$y_i$", *y])
    unknowns = [r"\alpha_1", r"\alpha_2"]
    squares = [r"\alpha_1^2", r"\alpha_1\alpha_2", r"\alpha_2^2"]
    terms = signed_sum([s * a1, s * a2, -s * (a1 + a2)], map(tex, X[:3]))
    unsigned = [dot(alpha, column) for column in zip(*X[:3], strict=True)]

    def check():
        import numpy as np

        from slmlib import svm

        # Independent columns on the edges of the band leave only one choice of multipliers.
        assert np.linalg.matrix_rank([[*x, 1] for x in X[:3]]) == 3
        fit = svm.hard_margin_dual(X, y)
        assert np.isclose(fit.margins[3], float(m4))
        return [fit.alpha[:3], fit.w, fit.b]

    return Instance(
        r"""
        A hard-margin support vector machine with an offset is trained on four examples.

        <<data>>

        Its dual maximises
        $g(\boldsymbol{\alpha}) = \sum_i \alpha_i - \frac12\lVert\sum_i \alpha_i y_i\mathbf{x}_i\rVert^2$
        subject to $\alpha_i \ge 0$ and $\sum_i \alpha_i y_i = 0$. A sketch suggests that
        $\alpha_4 = 0$. Assume this until the last part.
        """,
        [
            vector(
                r"Write $g$ as a function of $\alpha_1$ and $\alpha_2$ alone, and solve the dual.",
                [*unknowns, r"\alpha_3"],
                alpha,
                solution=r"""
                Balance gives $\alpha_3 = \alpha_1 + \alpha_2$. Up to its sign, the sum inside the
                norm is then $\alpha_1(\mathbf{x}_1 - \mathbf{x}_3) + \alpha_2(\mathbf{x}_2 -
                \mathbf{x}_3) = \alpha_1<<d>> + \alpha_2<<e>>$, so
                $$g = 2\alpha_1 + 2\alpha_2
                - \tfrac12\bigl(<<signed_sum([dd, 2 * de, ee], squares)>>\bigr).$$
                This is concave, and its derivatives vanish where
                $<<signed_sum([dd, de], unknowns)>> = 2$ and
                $<<signed_sum([de, ee], unknowns)>> = 2$. The solution is $\alpha_1 = <<a1>>$ and
                $\alpha_2 = <<a2>>$, and neither is negative.
                """,
                marks=[
                    (1, r"Uses balance to eliminate $\alpha_3$."),
                    (2, "Expands $g$, cross term included."),
                    (1, "Sets both derivatives to zero."),
                    (1, "The three multipliers."),
                ],
                slips=[
                    (
                        [a / 2 for a in alpha],
                        r"Either the $\frac12$ was lost, or $\alpha_3$ was left out of the sum "
                        r"$\sum_i \alpha_i$.",
                    ),
                    (
                        (*(apart := solve([[dd, 0], [0, ee]], [2, 2])), sum(apart)),
                        r"The squared norm also has a cross term, in $\alpha_1\alpha_2$.",
                    ),
                ],
            ),
            vector(
                "Find the weights.",
                r"\mathbf{w}",
                w,
                solution=r"""
                By stationarity, $\mathbf{w} = \sum_i \alpha_i y_i\mathbf{x}_i =
                <<terms>>$.
                """,
                marks=[(1, "Applies stationarity to the multipliers found."), (1, "The weights.")],
                slips=[
                    (unsigned, "Each term of the sum carries its label $y_i$."),
                    ([-v for v in w], "The weights point towards the positive class."),
                ],
            ),
            number(
                "Find the offset.",
                "b",
                b,
                solution=r"""
                A support vector has margin 1, so
                $b = y_3 - \mathbf{w}^\top\mathbf{x}_3 = <<-s>> - <<dot(w, x3)>>$.
                """,
                marks=[(1, "The offset, from any support vector.")],
                slips=[
                    (b + 2 * s, "A support vector scores its own label, and this used the other."),
                    (
                        -s - dot(w, x4),
                        "The fourth example is not on an edge of the band, so it cannot give $b$.",
                    ),
                ],
            ),
            written(
                r"Prove that the assumption $\alpha_4 = 0$ was right.",
                solution=r"""
                The fourth margin is $m_4 = <<m4>>$, which exceeds 1, and the other three equal 1.
                So the classifier is feasible, and $\alpha_i(m_i - 1) = 0$ for every $i$. The
                multipliers are non-negative and balanced, and they give $\mathbf{w}$. All the KKT
                conditions hold, and that is enough for an optimum.
                """,
                marks=[(1, r"Shows that $m_4 \ge 1$."), (1, "Concludes by the KKT conditions.")],
                slips=["Checking only that the fourth example is on the right side, $m_4 > 0$."],
            ),
        ],
        check,
        locals(),
    )
