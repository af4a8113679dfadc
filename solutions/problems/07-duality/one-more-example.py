from slmcourse.problems import Fraction, Instance, dot, need, number, problem, written


@problem("One more example", kind="proof", minutes=9, marks=6)
def draw(rng):
    w, x = [[rng.choice([-3, -2, -1, 1, 2, 3]) for _ in range(2)] for _ in range(2)]
    y = rng.choice([1, -1])
    m, squared = y * dot(w, x), dot(x, x)
    need(-5 <= m < 0 and squared in (2, 5, 8, 10) and w[0] * x[1] != w[1] * x[0])
    old, rise = Fraction(dot(w, w), 2), Fraction((1 - m) ** 2, 2 * squared)

    def check():
        from scipy.optimize import minimize_scalar

        from slmlib import svm

        # One positive example is enough to give the stated weights.
        X, labels = [[v / dot(w, w) for v in w], x], [1, y]
        best = minimize_scalar(lambda t: -svm.dual_objective([dot(w, w), abs(t)], X, labels))
        assert svm.hard_margin_dual(X, labels, fit_intercept=False).objective >= -best.fun
        return [-best.fun]

    return Instance(
        r"""
        A hard-margin support vector machine without an offset minimises
        $\frac12\lVert\mathbf{w}\rVert^2$ subject to $y_i\mathbf{w}^\top\mathbf{x}_i \ge 1$. Its dual
        maximises
        $g(\boldsymbol{\alpha}) = \sum_i \alpha_i - \frac12\lVert\sum_i \alpha_i y_i\mathbf{x}_i\rVert^2$
        over $\alpha_i \ge 0$. The two have the same optimal value, and their solutions satisfy
        $\mathbf{w}^* = \sum_i \alpha_i^* y_i\mathbf{x}_i$.

        After training, an example $(\mathbf{x}, y)$ arrives with the margin
        $m = y\mathbf{w}^{*\top}\mathbf{x} < 1$. We add it and train again. A hyperplane through
        the origin still separates the data.
        """,
        [
            written(
                r"""
                Prove that the optimal value rises by at least $(1 - m)^2/(2\lVert\mathbf{x}\rVert^2)$.
                """,
                solution=r"""
                Keep the old multipliers, and give the new example the multiplier $t \ge 0$. This
                is feasible in the new dual, where its value is
                $$\sum_i \alpha_i^* + t - \tfrac12\lVert\mathbf{w}^* + ty\mathbf{x}\rVert^2
                = g(\boldsymbol{\alpha}^*) + t(1 - m) - \tfrac12 t^2\lVert\mathbf{x}\rVert^2.$$
                Take $t = (1 - m)/\lVert\mathbf{x}\rVert^2$, which is positive. The last two terms
                then make $(1 - m)^2/(2\lVert\mathbf{x}\rVert^2)$. The first is the old optimal
                value, and by weak duality the new one is at least the total.
                """,
                marks=[
                    (1, "Extends the old multipliers by one unknown."),
                    (1, "Expands the new dual objective."),
                    (1, "Maximises it, and notes that the multiplier is not negative."),
                    (1, "Concludes by weak duality."),
                ],
                slips=["Building a feasible classifier. That bounds the optimum from above."],
            ),
            number(
                r"""
                Let $\mathbf{w}^* = <<w>>$, $\mathbf{x} = <<x>>$ and $y = <<y>>$. What lower bound
                does this give on the new optimal value?
                """,
                r"\text{lower bound}",
                old + rise,
                solution=r"""
                The old value is $\frac12\lVert\mathbf{w}^*\rVert^2 = <<old>>$. With $m = <<m>>$ and
                $\lVert\mathbf{x}\rVert^2 = <<squared>>$, it rises by at least $<<rise>>$.
                """,
                marks=[(1, "The margin and the rise."), (1, "Adds the old value.")],
                slips=[
                    (rise, "That is the rise. Add the old optimal value."),
                    (
                        2 * old + rise,
                        r"The old value is only half of $\lVert\mathbf{w}^*\rVert^2$.",
                    ),
                    (
                        old + Fraction((1 + m) ** 2, 2 * squared),
                        "The new example is misclassified, so its margin is negative.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
