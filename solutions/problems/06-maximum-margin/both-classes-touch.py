from itertools import product

from slmcourse.problems import Fraction, Instance, dot, need, problem, table, vector, written

STEPS = [d for d in product(range(-4, 5), repeat=2) if all(d)]
# The step between the two support vectors, and the student's direction, which is another.
SHAPES = [
    (d, u)
    for d, u in product(STEPS, [(1, 0), (0, 1), (1, 1), (1, -1)])
    if abs(dot(u, d)) in (1, 2) and dot(d, d) in (5, 8, 10, 20) and u[0] * d[1] != u[1] * d[0]
]


@problem("Both classes touch the band", kind="flaw", minutes=11, marks=7)
def draw(rng):
    (d, u), e = rng.choice(SHAPES), rng.choice(STEPS)
    theirs, w = [Fraction(2 * v, dot(u, d)) for v in u], [Fraction(2 * v, dot(d, d)) for v in d]
    need(dot(theirs, e) > 2 < dot(w, e))
    x2 = rng.randint(-2, 2), rng.randint(-2, 2)
    X, y = [(x2[0] + d[0], x2[1] + d[1]), x2, (x2[0] + e[0], x2[1] + e[1])], [1, -1, 1]
    offset, b = -1 - dot(theirs, x2), -1 - dot(w, x2)
    data = table(["$i$", 1, 2, 3], [r"$\mathbf{x}_i$", *X], ["$y_i$", *y])

    def check():
        import numpy as np

        from slmlib import linear, svm

        assert np.allclose(linear.margins(theirs, X, y, offset), [1, 1, float(dot(theirs, e) - 1)])
        fit = svm.hard_margin_primal(X, y)
        assert list(fit.support) == [0, 1] and fit.half_width > svm.half_width(theirs)
        return [[*fit.w, fit.b]]

    return Instance(
        r"""
        The hard-margin problem minimises $\frac12\lVert\mathbf{w}\rVert^2$ subject to
        $m_i = y_i(\mathbf{w}^\top\mathbf{x}_i + b) \ge 1$. A student claims to have solved it for
        these examples.

        <<data>>

        1. The classifier $\mathbf{w} = <<theirs>>$, $b = <<offset>>$ has the margins
           $<<(1, 1, dot(theirs, e) - 1)>>$, so it is feasible.
        2. Each class has an example with the margin 1, so no other offset is feasible with these
           weights, and no shorter multiple of them is feasible at all.
        3. So no feasible classifier has shorter weights.
        """,
        [
            written(
                "Which step is the first that does not follow, and what does it overlook?",
                solution="""
                Step 3. The second step shows that the band cannot be widened by sliding it or by
                rescaling the weights. It may still be widened by *turning* it. Both classes touch
                the band at the solution, but any separating direction can be made to do that.
                """,
                marks=[(1, "Step 3."), (1, "Other directions have not been ruled out.")],
                slips=[
                    "Asking for the third margin to be 1 as well. A constraint need not be tight."
                ],
            ),
            vector(
                "Solve the problem for the first two examples alone.",
                ["w_1", "w_2", "b"],
                [*w, b],
                solution=r"""
                Adding their constraints gives $\mathbf{w}^\top\mathbf{d} \ge 2$, where
                $\mathbf{d} = \mathbf{x}_1 - \mathbf{x}_2 = <<d>>$. The shortest such weights are
                $2\mathbf{d}/\lVert\mathbf{d}\rVert^2$, with $\lVert\mathbf{d}\rVert^2 = <<dot(d, d)>>$.
                Then $m_2 = 1$ gives $b = -1 - <<dot(w, x2)>>$.
                """,
                marks=[(1, "The direction."), (1, "The scale."), (1, "The offset.")],
                slips=[
                    (
                        [v / 2 for v in (*w, b)],
                        "The score must climb by 2 between the examples, from $-1$ to $+1$.",
                    ),
                    ([*w, b + 2], "The negative example must score $-1$."),
                ],
            ),
            written(
                "Prove that this also solves the problem for all three.",
                solution=r"""
                It gives the third example the margin $<<dot(w, e) - 1>>$, so it is feasible. Any
                classifier that is feasible for all three is feasible for the first two, and so has
                weights at least as long.
                """,
                marks=[
                    (1, "Checks the third margin."),
                    (1, "A further constraint cannot lower the minimum."),
                ],
                slips=["Showing only that it beats the student's classifier."],
            ),
        ],
        check,
        locals(),
    )
