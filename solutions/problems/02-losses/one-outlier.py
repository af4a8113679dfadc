from slmcourse.problems import Fraction, Instance, dot, need, number, problem, table, tidy, written


@problem("One example against three", kind="proof", minutes=15, marks=9, hard=True)
def draw(rng):
    x = sorted(rng.sample([-4, -3, -2, -1, 1, 2, 3, 4], 3))
    y = [1 if v > 0 else -1 for v in x]
    pull, lam = dot(x, y), rng.randint(1, 12)
    far = pull + rng.randint(2, 6)
    curvature = dot(x, x) + far**2 + lam
    best = Fraction(pull - far, curvature)
    need(x[0] < 0 < x[2] and far <= 12 and tidy(best, denominator=36))
    data = table(["$i$", 1, 2, 3, 4], ["$x_i$", *x, "$t$"], ["$y_i$", *y, -1])

    def check():
        from scipy.optimize import brentq

        from slmlib import linear, losses

        def slope(w, t, loss):
            X = [[v] for v in (*x, t)]
            up, down = (
                linear.regularised_objective([w + h], X, [*y, -1], loss, lam) for h in (1e-6, -1e-6)
            )
            return up - down

        assert slope(0, pull + 0.5, losses.hinge) > 0
        turn = brentq(lambda t: slope(0, t, losses.logistic), 0, 30, xtol=1e-7)
        return [turn, brentq(slope, -1, 1, args=(far, losses.squared_hinge), xtol=1e-7)]

    return Instance(
        r"""
        A classifier has the score $wx$, with no offset. Any $w > 0$ gets the first three of these
        examples right. The fourth is a faulty record, with $t > 0$.

        <<data>>

        We minimise $L(w) = \sum_i \ell(y_i w x_i) + \lambda w^2$, where $\lambda > 0$. Of the loss
        we know only that it is convex, and has a derivative $\ell'(0) < 0$ at the margin 0.
        """,
        [
            number(
                "Find the value $t_0$ of $t$ for which $L'(0) = 0$.",
                "t_0",
                pull,
                solution=r"""
                At $w = 0$ every margin is 0 and the penalty is flat. By the chain rule,
                $L'(0) = \ell'(0)\sum_i y_i x_i = \ell'(0)(<<pull>> - t)$.
                """,
                marks=[(1, "Differentiates at 0."), (1, "The value.")],
                slips=[
                    (sum(x), "Each input is multiplied by its label."),
                    (
                        3,
                        "The examples do not have a vote each. Each pulls in proportion to its input.",
                    ),
                ],
            ),
            written(
                "Prove that if $t > t_0$, every minimiser gets all of the first three examples wrong.",
                solution=r"""
                For $t > <<pull>>$ both factors of $L'(0)$ are negative, so $L'(0) > 0$. Each loss is
                a convex function of a linear function of $w$, and the penalty is convex, so $L$ is
                convex and lies above its tangent. Hence $L(w) \ge L(0) + L'(0)w \ge L(0)$ for all
                $w \ge 0$. But a small negative $w$ has $L(w) < L(0)$. So every minimiser is
                negative, and gives those three examples negative margins.
                """,
                marks=[
                    (1, "The sign of $L'(0)$."),
                    (1, "$L$ is convex, with the reason."),
                    (1, "Rules out every positive $w$."),
                    (1, "Rules out 0, and concludes."),
                ],
                slips=[
                    "Arguing from the slope alone. Without convexity there could be a deeper valley on the right."
                ],
            ),
            number(
                r"""
                Find the minimiser for $\ell(m) = \max(1 - m, 0)^2$, with $t = <<far>>$ and
                $\lambda = <<lam>>$.
                """,
                "w^*",
                best,
                solution=r"""
                While all margins are below 1, $L = \sum_i (1 - y_i w x_i)^2 + \lambda w^2$. Its
                derivative vanishes at $w = \sum_i y_i x_i / (\sum_i x_i^2 + \lambda)$, which is
                $<<pull - far>>/<<curvature>>$. The largest margin there is the fourth,
                $<<-far * best>>$, so the assumption holds.
                """,
                marks=[
                    (1, "Writes $L$ as a quadratic."),
                    (1, "Its minimiser."),
                    (1, "Checks that no margin exceeds 1."),
                ],
                slips=[
                    (-best, "The faulty record outweighs the others, so the weight is negative.")
                ],
            ),
        ],
        check,
        locals(),
    )
