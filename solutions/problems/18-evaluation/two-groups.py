from math import log

from slmcourse.problems import Fraction, Instance, choice, need, number, problem, table, vector

# Positives and negatives for which n p (1 - p) is whole.
GROUPS = [
    (a * k, b * k) for a, b in [(2, 2), (3, 6), (6, 3), (4, 12), (12, 4)] for k in (1, 2, 3, 4)
]
HOLDS, EXCLUDES = "Yes, it contains 0.", "No, it lies above 0."


@problem(
    "An error bar for a weight", kind="computing", minutes=17, marks=10, hard=True, exam_only=True
)
def draw(rng):
    zeros, ones = rng.sample(GROUPS, 2)
    before, after = Fraction(*zeros), Fraction(*ones)
    ratio = after / before
    p0, p1 = (Fraction(group[0], sum(group)) for group in (zeros, ones))
    h0, h1 = p0 * zeros[1], p1 * ones[1]
    H, variance = [[h1, h1], [h1, h0 + h1]], 1 / h0 + 1 / h1
    need(ratio in (2, 3, 4, 6, 9) and abs(log(ratio) ** 2 / (4 * variance) - 1) > 0.15)
    holds = log(ratio) ** 2 < 4 * variance
    data = table(["examples", "$y = +1$", "$y = -1$"], ["$x = 0$", *zeros], ["$x = 1$", *ones])

    def check():
        import numpy as np

        from slmlib import evaluation, logistic

        X, y = (
            np.repeat([0.0, 0, 1, 1], zeros + ones)[:, None],
            np.repeat([1, -1, 1, -1], zeros + ones),
        )
        fit = logistic.fit(X, y)
        hessian = logistic.hessian([*fit.w, fit.b], X, y, fit_intercept=True)
        error = evaluation.standard_errors(hessian)[0]
        verdict = HOLDS if abs(fit.w[0]) < 2 * error else EXCLUDES
        return [fit.w, hessian[np.triu_indices(2)], error**2, {verdict}]

    return Instance(
        r"""
        Logistic regression, $P(y = +1 \mid x) = \sigma(wx + b)$, is fitted by maximum likelihood to
        independent examples with one feature, which is 0 or 1.

        <<data>>

        You may use that the fitted probability in each row equals that row's share of positives,
        and that $\ln 2 \approx 0.69$ and $\ln 3 \approx 1.10$.
        """,
        [
            number(
                "Find the fitted weight.",
                "w",
                log(ratio),
                exact=r"\ln <<ratio>>",
                tolerance=0.01,
                solution=r"""
                The score is the log-odds, so $b = \ln <<before>>$ and $w + b = \ln <<after>>$.
                Subtract the first from the second.
                """,
                marks=[(1, "The log-odds of both rows."), (1, "The weight.")],
                slips=[(log(p1 / p0), "The weight compares odds, not probabilities.")],
            ),
            vector(
                "Find the Hessian of the negative log-likelihood, summed over the examples, at the fit.",
                ["H_{ww}", "H_{wb}", "H_{bb}"],
                (h1, h1, h0 + h1),
                solution=r"""
                An example adds $p(1 - p)$ times $x^2$, $x$ and 1 to the three entries. The row
                $x = 0$ has $p = <<p0>>$, and its <<sum(zeros)>> examples add <<h0>> to $H_{bb}$
                alone. The row $x = 1$ has $p = <<p1>>$, and its <<sum(ones)>> examples add <<h1>>
                to every entry.
                """,
                marks=[
                    (1, "One example's contribution."),
                    (1, "The total of each row."),
                    (1, "The three entries."),
                ],
                slips=[
                    ((h1, h1, h0), "The offset acts on the examples of both rows."),
                    (
                        (h1, 0, h0 + h1),
                        "At $x = 1$ the weight and the offset act together, so $H_{wb}$ is not 0.",
                    ),
                ],
            ),
            number(
                "Use the Hessian to estimate the variance of the fitted weight, the square of its standard error.",
                r"\mathrm{SE}^2",
                variance,
                solution=r"""
                The covariance matrix is about the inverse of $H = <<H>>$, whose determinant
                is <<h0 * h1>>. So $(H^{-1})_{ww} = H_{bb}/\det H = <<h0 + h1>>/<<h0 * h1>>$.
                """,
                marks=[
                    (1, "The covariance is the inverse Hessian."),
                    (1, "Inverts it."),
                    (1, "The weight's entry."),
                ],
                slips=[
                    (
                        1 / h1,
                        "Invert first, and then take the diagonal: the offset is unknown too.",
                    ),
                    (1 / h0, "That is the variance of the offset."),
                ],
            ),
            choice(
                r"Does the confidence interval $w \pm 2\,\mathrm{SE}$ contain 0?",
                HOLDS if holds else EXCLUDES,
                solution=r"""
                Compare the squares: $w^2 \approx <<round(log(ratio) ** 2, 1)>>$ is
                <<"less" if holds else "more">> than $4\,\mathrm{SE}^2 = <<4 * variance>>$.
                """,
                marks=[
                    (1, "Compares the weight with two standard errors."),
                    (1, "The conclusion."),
                ],
                slips=[
                    (
                        EXCLUDES if holds else HOLDS,
                        "Compare $w$ with twice the root of the variance.",
                    )
                ],
                in_order=True,
            ),
        ],
        check,
        locals(),
    )
