from math import log

from slmcourse.problems import (
    Fraction,
    Instance,
    dot,
    need,
    number,
    problem,
    signed_sum,
    table,
    vector,
)


@problem("Likelihood, gradient and Hessian", kind="computing", minutes=14, marks=9)
def draw(rng):
    k, centre, s = rng.choice([2, 3]), rng.choice([-2, -1, 1, 2]), rng.choice([1, -1])
    x, y = [centre - 1, centre, centre + 1], [rng.choice([1, -1]) for _ in range(3)]
    need(len(set(y)) == 2)
    lam = rng.randint(1, 3)
    odds = [Fraction(k) ** (s * (v - centre)) for v in x]
    p = [o / (1 + o) for o in odds]
    own = [v if label > 0 else 1 - v for v, label in zip(p, y, strict=True)]
    q = [1 - v for v in own]
    pulls = [-a * label for a, label in zip(q, y, strict=True)]
    need(dot(pulls, x) and sum(pulls))
    swapped = [-a * label for a, label in zip(own, y, strict=True)]
    a = [v * (1 - v) for v in p]
    H = dot(a, [v * v for v in x]), dot(a, x), sum(a)
    w, b = (signed_sum([v], [rf"\ln {k}"]) for v in (s, -s * centre))
    data = table(["$i$", 1, 2, 3], ["$x_i$", *x], ["$y_i$", *y])

    def check():
        import numpy as np

        from slmlib import logistic

        X, theta = [[v] for v in x], [s * log(k), -s * centre * log(k)]
        return [
            np.exp(logistic.log_likelihood(theta[:1], X, y, theta[1])),
            logistic.gradient(theta, X, y, fit_intercept=True),
            logistic.hessian(theta, X, y, lam, fit_intercept=True)[np.triu_indices(2)],
        ]

    return Instance(
        r"""
        Logistic regression with one feature has the margins $m_i = y_i(wx_i + b)$ and the total
        loss $E = \sum_i \ln(1 + e^{-m_i})$. Work at $w = <<w>>$ and $b = <<b>>$, on these examples.

        <<data>>
        """,
        [
            number(
                "Find the likelihood of the three labels.",
                r"\text{likelihood}",
                own[0] * own[1] * own[2],
                solution=r"""
                The odds $e^{wx_i + b}$ are $<<odds>>$, so the label $+1$ has the probabilities
                $\mathbf{p} = <<p>>$. The labels that were seen have $<<own>>$, and we multiply these.
                """,
                marks=[
                    (1, "The probabilities of the label $+1$."),
                    (1, "Uses each example's own label."),
                    (1, "The product."),
                ],
                slips=[
                    (
                        sum(own),
                        "Independent labels multiply their probabilities. It is the logarithms that add.",
                    )
                ],
            ),
            vector(
                "Find the gradient of $E$.",
                [r"\partial E/\partial w", r"\partial E/\partial b"],
                [dot(pulls, x), sum(pulls)],
                solution=r"""
                The wrong labels have the probabilities $\mathbf{q} = <<q>>$, so the factors
                $-q_i y_i$ are $<<pulls>>$. Their sum is the derivative in $b$. For that in $w$,
                multiply each by $x_i$ first.
                """,
                marks=[(1, "The factors $-q_i y_i$."), (2, "One mark for each derivative.")],
                slips=[
                    (
                        [-dot(pulls, x), -sum(pulls)],
                        "That is the negative gradient, which points downhill.",
                    ),
                    (
                        [dot(swapped, x), sum(swapped)],
                        "An example counts by the probability of its wrong label.",
                    ),
                ],
            ),
            vector(
                r"Find the Hessian of $E + \lambda w^2$ for $\lambda = <<lam>>$.",
                ["H_{ww}", "H_{wb}", "H_{bb}"],
                [H[0] + 2 * lam, *H[1:]],
                solution=r"""
                The curvatures $p_i(1 - p_i)$ are $<<a>>$. Summing them against $x_i^2$, $x_i$ and 1
                gives $<<H>>$. The penalty adds $2\lambda = <<2 * lam>>$ to the first entry alone.
                """,
                marks=[(1, "The curvatures."), (1, "The three sums."), (1, "The penalty's term.")],
                slips=[
                    ([H[0] + 2 * lam, H[1], H[2] + 2 * lam], "The offset is not penalised."),
                    (
                        [H[0] + lam, *H[1:]],
                        r"The second derivative of $\lambda w^2$ is $2\lambda$.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
