from slmcourse.problems import Fraction, Instance, need, number, problem, written


@problem("Unequal margins", kind="proof", minutes=20, marks=11, hard=True, exam_only=True)
def draw(rng):
    p, q = rng.sample(range(1, 8), 2)
    need((p + q) % 2 == 0)
    c, shift = Fraction(p + q, 2), Fraction(p - q, 2)
    b = rng.choice([-5, -4, -3, -2, 2, 3, 4, 5])

    def check():
        import numpy as np
        from scipy.optimize import minimize

        from slmlib import svm

        # Any data will do, once they are moved so that the usual machine has the stated offset.
        y = np.array([1, 1, 1, -1, -1, -1])
        X = np.random.default_rng([p, q]).uniform(-1, 1, (6, 2)) + 1.5 * y[:, None]
        usual = svm.hard_margin_dual(X, y)
        X += (usual.b - b) * usual.w / (usual.w @ usual.w)
        demands = np.where(y > 0, p, q)
        rows = y[:, None] * np.column_stack([X, np.ones(6)])
        new = minimize(
            lambda v: v[:2] @ v[:2] / 2,
            np.zeros(3),
            jac=lambda v: v * [1, 1, 0],
            constraints={
                "type": "ineq",
                "fun": lambda v: rows @ v - demands,
                "jac": lambda v: rows,
            },
            options={"ftol": 1e-12},
        )
        alpha = float(c) * usual.alpha
        reply = svm.weights_from_alpha(alpha, X, y)
        assert np.allclose(new.x[:2], reply)
        assert np.isclose(demands @ alpha - reply @ reply / 2, new.fun)
        return [new.x[2]]

    return Instance(
        r"""
        To keep the boundary further from one class than from the other, a designer changes the
        hard-margin problem. With the margins $m_i = y_i(\mathbf{w}^\top\mathbf{x}_i + b)$, it becomes
        $$\min_{\mathbf{w},\, b}\ \tfrac12\lVert\mathbf{w}\rVert^2
        \quad\text{subject to}\quad m_i \ge c_i \text{ for all } i,$$
        where $c_i = <<p>>$ for a positive example and $c_i = <<q>>$ for a negative one. The data are
        separable, and both classes occur. The usual problem, with every $c_i = 1$, has the solution
        $(\mathbf{w}^*, b^*)$ and the multipliers $\boldsymbol{\alpha}^*$. You may assume that
        strong duality and the KKT conditions hold for both problems.
        """,
        [
            written(
                "Derive the dual of the new problem from its Lagrangian.",
                solution=r"""
                The Lagrangian is $\mathcal{L} = \frac12\lVert\mathbf{w}\rVert^2 + \sum_i
                \alpha_i(c_i - m_i)$, with $\alpha_i \ge 0$. It is bounded below in $b$ only if
                $\sum_i \alpha_i y_i = 0$, and is then least at $\mathbf{w}(\boldsymbol{\alpha}) =
                \sum_i \alpha_i y_i\mathbf{x}_i$. Substituting this, the dual maximises
                $$\tilde g(\boldsymbol{\alpha}) = \sum_i c_i\alpha_i
                - \tfrac12\lVert\mathbf{w}(\boldsymbol{\alpha})\rVert^2$$
                subject to $\alpha_i \ge 0$ and $\sum_i \alpha_i y_i = 0$.
                """,
                marks=[
                    (1, "The Lagrangian."),
                    (1, "Minimises over $b$, and finds the balance."),
                    (1, r"Minimises over $\mathbf{w}$."),
                    (1, "States the dual with both constraints."),
                ],
                slips=["Putting the $c_i$ into the balance. They do not multiply $b$."],
            ),
            written(
                r"""
                Prove that the new weights are $k\mathbf{w}^*$ for a number $k$ that does not depend
                on the data, and find $k$.
                """,
                solution=r"""
                By balance, each class holds half of $\sum_i \alpha_i$. So for feasible multipliers
                $\sum_i c_i\alpha_i = \frac{<<p>> + <<q>>}{2}\sum_i \alpha_i = <<c>>\sum_i \alpha_i$.
                Write $\boldsymbol{\alpha} = <<c>>\boldsymbol{\beta}$, which is feasible exactly
                when $\boldsymbol{\beta}$ is. Then
                $$\tilde g(\boldsymbol{\alpha}) = <<c**2>>\Bigl(\sum_i \beta_i
                - \tfrac12\lVert\mathbf{w}(\boldsymbol{\beta})\rVert^2\Bigr),$$
                a positive multiple of the usual dual objective, which $\boldsymbol{\alpha}^*$
                maximises. So $<<c>>\boldsymbol{\alpha}^*$ solves the new dual, and by stationarity
                the new weights are $<<c>>\mathbf{w}^*$.
                """,
                marks=[
                    (2, "Uses balance to remove the $c_i$ from the objective."),
                    (1, "Rescales to the usual dual, whose feasible set is the same."),
                    (1, "Concludes by stationarity that $k = <<c>>$."),
                ],
                slips=[
                    "Showing only that the scaled weights are feasible, not that they are optimal."
                ],
            ),
            number(
                "Suppose that $b^* = <<b>>$. Find the new offset.",
                "b",
                c * b + shift,
                solution=r"""
                The support vectors are the same as before. A positive one has
                $\mathbf{w}^{*\top}\mathbf{x}_j = 1 - b^* = <<1 - b>>$, and by complementary
                slackness its new score is <<p>>. So $b = <<p>> - <<c>> \cdot <<1 - b>>$.
                """,
                marks=[
                    (1, "Keeps the support vectors."),
                    (1, "Gives one of them its new margin."),
                    (1, "The offset."),
                ],
                slips=[
                    (c * b, "Scaling the offset too would leave the boundary where it was."),
                    (c * b - shift, "The boundary moves away from the class that demands more."),
                    (b + shift, "The old offset is scaled with the weights before it is shifted."),
                ],
            ),
        ],
        check,
        locals(),
    )
