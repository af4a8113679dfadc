from itertools import product

from slmcourse.problems import (
    Fraction,
    Instance,
    dot,
    need,
    problem,
    signed_sum,
    solve,
    tidy,
    vector,
)

WEIGHTS = [w for w in product(range(1, 5), range(-3, 4)) if w[1] and sum(w) % 2 == 0]


@problem("Three classes", kind="computing", minutes=15, marks=9, hard=True, exam_only=True)
def draw(rng):
    u, v = sorted(rng.sample(WEIGHTS, 2))
    need(u[0] < v[0] and u[0] * v[1] != u[1] * v[0])
    mean, h = (rng.randint(-3, 2), rng.randint(-3, 3)), rng.choice([-4, -3, -2, -1, 1, 2, 3, 4])
    halves = dot(u, u) // 2, dot(v, v) // 2
    p, q = -dot(u, mean) - halves[0], -dot(v, mean) - halves[1]
    meet = solve([u, v], [-p, -q])
    first, second = u[1] * h + p, v[1] * h + q
    low, high = Fraction(-first, u[0]), Fraction(first - second, v[0] - u[0])
    need(all(mean) and p and q and low < high and tidy(meet, low, high, denominator=2))
    names = ["x_1", "x_2", ""]
    f1, f2 = signed_sum([*u, p], names), signed_sum([*v, q], names)

    def check():
        import numpy as np
        from scipy.optimize import least_squares

        weights, probes = np.array([u, v, (0, 0)]), np.array([(0, 0), (1, 0), (0, 1)])

        def misfit(means):  # of the nearest-mean rule's scores, from squared distances alone
            squares = np.sum((probes[:, None] - means.reshape(3, 2)) ** 2, axis=2)
            return ((squares[:, 2:] - squares) / 2 - probes @ weights.T - [p, q, 0])[:, :2].ravel()

        fit = least_squares(misfit, weights.ravel(), method="lm")
        assert fit.cost < 1e-12 and np.linalg.matrix_rank(fit.jac) == 6
        means = fit.x.reshape(3, 2)
        t = np.arange(-60, 60, 0.25) + 0.125
        line = np.column_stack([t, np.full_like(t, h)])
        nearest = np.linalg.norm(line[:, None] - means, axis=2).argmin(axis=1)
        # The centre of the circle through the three means.
        centre = np.linalg.solve(np.c_[2 * means, np.ones(3)], np.sum(means**2, axis=1))[:2]
        return [centre, t[nearest == 0][[0, -1]] + [-0.125, 0.125], means[2]]

    return Instance(
        r"""
        A classifier for three classes predicts the one with the highest score, where
        $$f_1 = <<f1>>, \qquad f_2 = <<f2>>,
        \qquad f_3 = 0.$$
        """,
        [
            vector(
                "Find the input at which all three regions meet.",
                r"\mathbf{x}",
                meet,
                solution=r"""
                All three scores are equal there, so $<<signed_sum(u, names[:2])>> = <<-p>>$ and
                $<<signed_sum(v, names[:2])>> = <<-q>>$.
                """,
                marks=[(1, "Equates the three scores."), (1, "The point.")],
                slips=[
                    ([-x for x in meet], "The offsets change sign on crossing the equals sign.")
                ],
            ),
            vector(
                r"On the line $x_2 = <<h>>$, class 1 wins outright for $s < x_1 < t$. Find $s$ and $t$.",
                ["s", "t"],
                [low, high],
                solution=r"""
                On that line $f_1 = <<signed_sum([u[0], first], ["x_1", ""])>>$ and
                $f_2 = <<signed_sum([v[0], second], ["x_1", ""])>>$. Class 1 must beat both rivals.
                It beats class 3 for $x_1 > <<low>>$, and class 2 for $x_1 < <<high>>$.
                """,
                marks=[(1, "Compares class 1 with both rivals."), (2, "One mark for each end.")],
                slips=[
                    (
                        [low, Fraction(-second, v[0])],
                        "Class 2 takes over where $f_2$ passes $f_1$, not 0.",
                    )
                ],
            ),
            vector(
                r"""
                The classifier is a nearest-mean rule. We computed each class's
                $\boldsymbol{\mu}_k^\top\mathbf{x} - \frac12\lVert\boldsymbol{\mu}_k\rVert^2$, and
                subtracted that of class 3 from all three. Find the mean of class 3.
                """,
                r"\boldsymbol{\mu}_3",
                mean,
                solution=r"""
                The weights of $f_k$ are $\mathbf{w}_k = \boldsymbol{\mu}_k - \boldsymbol{\mu}_3$.
                Its offset is therefore
                $$b_k = \tfrac12\lVert\boldsymbol{\mu}_3\rVert^2
                - \tfrac12\lVert\boldsymbol{\mu}_3 + \mathbf{w}_k\rVert^2
                = -\mathbf{w}_k^\top\boldsymbol{\mu}_3 - \tfrac12\lVert\mathbf{w}_k\rVert^2.$$
                With $\boldsymbol{\mu}_3 = (x_1, x_2)$, this gives the linear equations
                $<<signed_sum(u, names[:2])>> = <<dot(u, mean)>>$ and
                $<<signed_sum(v, names[:2])>> = <<dot(v, mean)>>$.
                """,
                marks=[
                    (1, "Reads the weights as differences of means."),
                    (2, "Turns the offsets into two linear equations."),
                    (1, "The mean."),
                ],
                slips=[
                    (
                        meet,
                        "The meeting point is equally far from all three means, and is none of them.",
                    )
                ],
            ),
        ],
        check,
        locals(),
    )
