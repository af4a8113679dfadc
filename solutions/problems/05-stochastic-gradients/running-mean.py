from slmcourse.problems import Fraction, Instance, dot, need, number, problem, written


@problem(
    "A schedule that can be solved", kind="proof", minutes=17, marks=10, hard=True, exam_only=True
)
def draw(rng):
    x, lam, T = (
        sorted(rng.sample(range(-3, 9), 4)),
        rng.choice([1, 2, 3, 4]),
        rng.choice([10, 20, 50]),
    )
    need(sum(x) % 4 == 0 and sum(x))
    mean, mu = sum(x) // 4, 4 + 2 * lam
    errors = [v - mean for v in x]
    spread, shrink = Fraction(dot(errors, errors), 4), Fraction(4, mu)
    variance = shrink**2 * spread / T

    def check():
        import numpy as np
        from scipy.optimize import minimize_scalar

        def L(w):
            return np.sum((w - np.array(x)) ** 2) / 2 + lam * w * w

        # L is quadratic, so two points with the right mean and variance can stand for an iterate.
        points = np.array([7.0])
        for t in range(T):
            w = points[:, None]
            after = w - (4 * (w - x) + 2 * lam * w) / (mu * (t + 1))
            points = after.mean() + after.std() * np.array([-1, 1])
        best = minimize_scalar(L)
        return [best.x, np.mean([L(w) for w in points]) - best.fun]

    return Instance(
        r"""
        We minimise $L(w) = \sum_{i=1}^4 \frac12(w - x_i)^2 + \lambda w^2$, where the $x_i$ are
        $<<x>>$ and $\lambda = <<lam>>$. At each $t = 0, 1, 2, \dots$, stochastic gradient descent
        draws one of the four values, $z_t$, uniformly and independently. It forms the usual
        unbiased estimate of $L'(w_t)$, and takes the step size $\eta_t = 1/(<<mu>>(t + 1))$.
        """,
        [
            number(
                "Find the minimiser.",
                "w^*",
                shrink * mean,
                solution=r"The derivative is $L'(w) = <<mu>>w - <<sum(x)>>$.",
                marks=[(1, "The derivative."), (1, "The minimiser.")],
                slips=[
                    (mean, "The penalty pulls the minimiser towards 0."),
                    (Fraction(sum(x), 4 + lam), r"The penalty's derivative is $2\lambda w$."),
                ],
            ),
            written(
                r"""
                Prove that for $t \ge 1$, whatever the start, $w_t$ is $<<shrink>>$ times the mean of
                $z_0, \dots, z_{t-1}$.
                """,
                solution=r"""
                The estimate is $4(w_t - z_t) + <<2 * lam>>w_t = <<mu>>w_t - 4z_t$. Multiplying the
                update by $t + 1$ gives
                $$(t + 1)\,w_{t+1} = t\,w_t + <<shrink>>z_t.$$
                At $t = 0$ the start drops out. So by induction
                $t\,w_t = <<shrink>>(z_0 + \dots + z_{t-1})$, and we divide by $t$.
                """,
                marks=[
                    (1, "The estimate, with the factor 4 on the loss alone."),
                    (1, "The recursion."),
                    (1, "The first update forgets the start."),
                    (1, "The induction."),
                ],
                slips=["Leaving out the factor $N = 4$, or applying it to the penalty too."],
            ),
            number(
                r"Find the expected excess, $\mathbb{E}\,L(w_t) - L(w^*)$, at $t = <<T>>$.",
                r"\Delta_<<T>>",
                mu * variance / 2,
                solution=r"""
                The objective is a parabola with the curvature <<mu>>, so the excess is
                $<<mu // 2>>(w_t - w^*)^2$. A draw has the mean $<<mean>>$ and the variance
                $<<spread>>$. So $w_t$ has the mean $w^*$ and, as the draws are independent, the
                variance $<<shrink>>^2 \cdot <<spread>> \cdot \frac1t$. The expected excess is
                $<<mu // 2>>$ times this, and falls exactly like $1/t$.
                """,
                marks=[
                    (1, "The excess as a squared distance."),
                    (1, "The iterate's mean is the minimiser."),
                    (1, "Its variance."),
                    (1, "The value."),
                ],
                slips=[
                    (
                        variance,
                        "That is the mean squared distance. Multiply it by half the curvature.",
                    ),
                    (mu * variance / (2 * shrink), "A constant factor is squared in a variance."),
                ],
            ),
        ],
        check,
        locals(),
    )
