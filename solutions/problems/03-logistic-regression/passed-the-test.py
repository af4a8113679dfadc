from slmcourse.problems import Instance, choice, need, number, problem, written

# The student's penalty terms in the two derivatives, as TeX and as a function, and the fault.
BUGS = [
    (
        r"2\lambda w",
        r" + 2\lambda b",
        lambda w, b, lam: (2 * lam * w, 2 * lam * b),
        r"The offset is not penalised, so $2\lambda b$ does not belong.",
    ),
    (
        r"\lambda w",
        "",
        lambda w, b, lam: (lam * w, 0),
        r"The derivative of $\lambda w^2$ is $2\lambda w$, and the 2 is missing.",
    ),
    (
        "2w",
        "",
        lambda w, b, lam: (2 * w, 0),
        r"The derivative of $\lambda w^2$ is $2\lambda w$, and the $\lambda$ is missing.",
    ),
]


@problem("A gradient that passed its test", kind="flaw", minutes=8, marks=5)
def draw(rng):
    bug = rng.randrange(3)
    in_w, in_b, terms, fault = BUGS[bug]
    w, b, lam = rng.choice([-3, -2, 2, 3, 4]), rng.choice([-3, -1, 1, 2, 5]), rng.randint(3, 6)
    need(abs(w) != abs(b))
    tests = [(0, b, lam), (w, 0, 1), (w, b, 0)]  # each exposes the bug in its place, and no other
    options = [rf"$w = {u}$, $b = {v}$, $\lambda = {t}$" for u, v, t in tests]
    error = [terms(w, b, lam)[0] - 2 * lam * w, terms(w, b, lam)[1]]
    size = abs(sum(error))

    def check():
        import numpy as np

        from slmlib import logistic, optimize

        X, y = [[1], [2], [-1]], [1, -1, -1]

        def gap(w, b, lam):
            theirs = logistic.gradient([w, b], X, y, fit_intercept=True) + terms(w, b, lam)
            numerical = optimize.finite_difference_gradient(
                lambda theta: logistic.objective(theta, X, y, lam, fit_intercept=True), [w, b]
            )
            return np.linalg.norm(theirs - numerical)

        assert gap(0, 0, lam) < 1e-6
        return [
            {o for o, test in zip(options, tests, strict=True) if gap(*test) > 1e-4},
            gap(w, b, lam),
        ]

    return Instance(
        r"""
        For $L = \sum_i \ln(1 + e^{-m_i}) + \lambda w^2$, with $m_i = y_i(wx_i + b)$, a student derives
        $$\frac{\partial L}{\partial w} = -\sum_i \sigma(-m_i)\,y_i x_i + <<in_w>>, \qquad
        \frac{\partial L}{\partial b} = -\sum_i \sigma(-m_i)\,y_i <<in_b>>.$$
        The student writes: "At $w = 0$ and $b = 0$, with $\lambda = <<lam>>$, both formulas agree
        with central differences to nine digits. So they are right."
        """,
        [
            written(
                "Find the mistake in the formulas, and explain why the test missed it.",
                solution=fault
                + " At $w = b = 0$ the right and the wrong penalty terms all vanish, so the test checked only the sums.",
                marks=[(1, "The mistake."), (1, "The faulty term vanishes at the test point.")],
                slips=[
                    "Blaming the step of the differences. No step would reveal the fault at this point."
                ],
            ),
            choice(
                "Which of these tests would expose the mistake?",
                options[bug],
                solution="Only there do the student's penalty terms differ from the right ones.",
                marks=[(1, "The test.")],
                slips=[
                    (
                        option,
                        r"Here the student's penalty terms happen to equal the right ones, $2\lambda w$ and 0.",
                    )
                    for option in options
                    if option != options[bug]
                ],
            ),
            number(
                r"""
                At $w = <<w>>$ and $b = <<b>>$, with $\lambda = <<lam>>$, subtract the true gradient
                from the student's. Find the norm of the difference.
                """,
                r"\text{norm}",
                size,
                solution=r"""
                The sums cancel, whatever the data. The student's penalty terms are
                $<<terms(w, b, lam)>>$ and the true ones $<<(2 * lam * w, 0)>>$, a difference of
                $<<error>>$.
                """,
                marks=[(1, "Only the penalty terms differ."), (1, "The norm.")],
                slips=[
                    (
                        abs(2 * lam * w),
                        "That is the whole gradient of the penalty, not the error in it.",
                    )
                ],
            ),
        ],
        check,
        locals(),
    )
