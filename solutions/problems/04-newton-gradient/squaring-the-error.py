from slmcourse.problems import Fraction, Instance, need, number, problem, written


@problem(
    "Newton's method on a logarithm",
    kind="computing",
    minutes=15,
    marks=9,
    hard=True,
    exam_only=True,
)
def draw(rng):
    a, c = rng.sample(range(2, 10), 2)
    q, digits = rng.choice([2, 3]), rng.choice([20, 50, 100, 200])
    best, error = Fraction(c, a), Fraction(rng.choice([1, -1]), q)
    start = best * (1 - error)
    need(start.denominator <= 4)
    slope, curvature = a - c / start, c / start**2
    updates = digits.bit_length()

    def check():
        def step(w):  # exact, so that two hundred digits can be counted
            return w - (a - c / w) / (c / w**2)

        path = [start]
        while abs(1 - path[-1] / best) >= Fraction(1, q**digits):
            path.append(step(path[-1]))
        edge = next(w for w in (Fraction(i, a) for i in range(1, 40)) if step(w) <= 0)
        return [path[1], len(path) - 1, edge]

    return Instance(
        r"""
        The function $L(w) = <<a>>w - <<c>>\ln w$ is strictly convex on $w > 0$, with the minimiser
        $w^* = <<best>>$. We apply Newton's method with full steps. The *relative error* of an
        iterate is $e_t = 1 - w_t/w^*$.
        """,
        [
            number(
                "Take one step from $w_0 = <<start>>$.",
                "w_1",
                best * (1 - error**2),
                solution=r"""
                Here $L'(w) = <<a>> - <<c>>/w = <<slope>>$ and $L''(w) = <<c>>/w^2 = <<curvature>>$.
                Subtract their quotient from $w_0$.
                """,
                marks=[(1, "Both derivatives."), (1, "The new point.")],
                slips=[
                    (start + slope / curvature, "The step is minus the slope over the curvature.")
                ],
            ),
            written(
                "Prove that $e_{t+1} = e_t^2$ whenever $w_t > 0$.",
                solution=r"""
                The step gives $w_{t+1} = w_t - (<<a>>w_t^2 - <<c>>w_t)/<<c>> = 2w_t - w_t^2/w^*$.
                So $e_{t+1} = 1 - 2w_t/w^* + (w_t/w^*)^2$, which is the square of $e_t$.
                """,
                marks=[(1, "The update for a general point."), (1, "Recognises the square.")],
                slips=["Quoting quadratic convergence, which gives an inequality and no identity."],
            ),
            number(
                r"From $w_0 = <<start>>$, how many steps are needed for $\lvert e_t\rvert < <<q>>^<<-digits>>$?",
                "t",
                updates,
                solution=r"""
                We have $e_0 = <<error>>$, and each step doubles the exponent, so we need
                $2^t > <<digits>>$. The first such power is <<2**updates>>.
                """,
                marks=[(1, "The exponent doubles."), (1, "The count.")],
                slips=[
                    (digits // 2 + 1, "Repeated squaring gives the exponent $2^t$, not $2t$."),
                    (updates - 1, "That is the last iterate that is not accurate enough."),
                ],
            ),
            number(
                r"The method converges exactly when $0 < w_0 < w_{\max}$. Find this limit, and say what happens beyond it.",
                r"w_{\max}",
                2 * best,
                solution=r"""
                Repeated squaring tends to 0 exactly when $\lvert e_0\rvert < 1$, that is, when
                $0 < w_0 < 2w^*$. From further out $e_1 \ge 1$, so $w_1 \le 0$: the curvature is so
                small that the first step leaves the domain.
                """,
                marks=[
                    (1, r"The condition $\lvert e_0\rvert < 1$."),
                    (1, "The limit."),
                    (1, "The step leaves the domain."),
                ],
                slips=[
                    (
                        best,
                        "A negative error is squared too, so some starts above the minimiser converge.",
                    )
                ],
            ),
        ],
        check,
        locals(),
    )
