from itertools import product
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
    written,
)

# The probability of the wrong label, in twentieths, and the margin as multiples of ln 2 and ln 3.
MARGINS = {2: (0, 2), 4: (2, 0), 5: (0, 1), 8: (-1, 1), 10: (0, 0), 12: (1, -1)}
SHAPES = [
    (q, y)
    for q in product(MARGINS, repeat=4)
    for y in [(1, 1, -1, -1), (1, 1, 1, -1)]
    if q[0] + q[1] + y[2] * q[2] == q[3] and len(set(q)) > 2
]
LOGS = [r"\ln 2", r"\ln 3"]


@problem("What the probabilities reveal", kind="computing", minutes=18, marks=11, hard=True)
def draw(rng):
    rows, s = list(zip(*rng.choice(SHAPES), strict=True)), rng.choice([1, -1])
    doubts, y = zip(*[(q, s * label) for q, label in rng.sample(rows, 4)], strict=True)
    lam = Fraction(1, rng.choice([10, 20, 40]))
    r = [Fraction(q * label, 20) for q, label in zip(doubts, y, strict=True)]
    p = [(label > 0) - residual for label, residual in zip(y, r, strict=True)]
    beta = [residual / (2 * lam) for residual in r]
    scores = [[label * n for n in MARGINS[q]] for q, label in zip(doubts, y, strict=True)]
    u, v = [dot(beta, column) for column in zip(*scores, strict=True)]
    need(u and v and u * log(2) + v * log(3) > 0)
    data = table(["$i$", 1, 2, 3, 4], ["$y_i$", *y], ["$p_i$", *p[:3], "?"])
    listed = ", ".join(f"${signed_sum(score, LOGS)}$" for score in scores)

    def check():
        import numpy as np

        from slmlib import logistic

        # An invertible Gram matrix that has this optimum.
        f, c = np.dot(scores, np.log([2, 3])), np.array(beta, float)
        K = np.outer(f, f) / (f @ c) + np.eye(4) - np.outer(c, c) / (c @ c)
        features = np.linalg.cholesky(K)
        fit = logistic.fit(features, y, float(lam))
        found = logistic.probabilities(fit.w, features, fit.b)
        assert np.allclose(found[:3], np.array(p[:3], float))
        halves = np.arange(-80, 81) / 2
        near = np.abs(halves[:, None] * log(2) + halves * log(3) - fit.w @ fit.w) < 1e-5
        return [
            found[3],
            np.linalg.solve(features.T, fit.w),
            set(map(tuple, halves[np.argwhere(near)])),
        ]

    return Instance(
        r"""
        Kernel logistic regression minimises
        $\sum_i \ln(1 + e^{-y_i f_i}) + \lambda\boldsymbol{\beta}^\top K\boldsymbol{\beta}$ over
        $\boldsymbol{\beta}$ and $b$, with the scores $f_i = (K\boldsymbol{\beta})_i + b$. Here
        $\lambda = <<lam>>$, and the Gram matrix $K$ is invertible, but has been lost. At the optimum,
        the model's probabilities $p_i = 1/(1 + e^{-f_i})$ of the label $+1$ are as follows.

        <<data>>

        Let $r_i$ be $1 - p_i$ for a positive example, and $-p_i$ for a negative one.
        """,
        [
            written(
                r"Show that $\sum_i r_i = 0$ and $2\lambda\boldsymbol{\beta} = \mathbf{r}$.",
                solution=r"""
                The derivative of the $i$-th loss in $f_i$ is $-y_i/(1 + e^{y_i f_i}) = -r_i$. So the
                objective has the derivative $-\sum_i r_i$ in $b$, and the gradient
                $K(2\lambda\boldsymbol{\beta} - \mathbf{r})$ in $\boldsymbol{\beta}$. Both vanish at
                the optimum, and $K$ is invertible.
                """,
                marks=[
                    (1, "The derivative of a loss in its score."),
                    (1, "The derivative in $b$."),
                    (1, r"The gradient in $\boldsymbol{\beta}$, and cancels $K$."),
                ],
                slips=["Cancelling $K$ without saying that it is invertible."],
            ),
            number(
                "Find the missing probability.",
                "p_4",
                p[3],
                solution="The first three residuals are $<<r[:3]>>$, so $r_4 = <<r[3]>>$.",
                marks=[(1, "The last residual."), (1, "The probability.")],
                slips=[(1 - p[3], "That is the probability of the label $-1$.")],
            ),
            vector(
                "Find the coefficients.",
                r"\boldsymbol{\beta}",
                beta,
                solution=r"Multiply the residuals by $1/(2\lambda) = <<1 / (2 * lam)>>$.",
                marks=[(2, "The coefficients, with their signs.")],
                slips=[
                    ([2 * value for value in beta], r"The residuals are divided by $2\lambda$."),
                    (
                        [abs(value) for value in beta],
                        "Here a coefficient has the sign of its label.",
                    ),
                ],
            ),
            vector(
                r"""
                Find the rational numbers $u$ and $v$ for which the squared norm
                $\boldsymbol{\beta}^\top K\boldsymbol{\beta}$ is $u\ln 2 + v\ln 3$.
                """,
                ["u", "v"],
                [u, v],
                solution=r"""
                Entry $i$ of $K\boldsymbol{\beta}$ is $f_i - b$, and the coefficients sum to 0. So the
                unknown offset drops out, and the squared norm is $\sum_i \beta_i f_i$. The scores are
                the log-odds $\ln(p_i/(1 - p_i))$, which are <<listed>>.
                """,
                marks=[
                    (1, r"Replaces $K\boldsymbol{\beta}$ by the scores minus the offset."),
                    (1, "Removes the offset."),
                    (1, "The scores, as log-odds."),
                    (1, "The two numbers."),
                ],
                slips=[
                    ([-u, -v], "The odds are $p_i/(1 - p_i)$, and not the reverse."),
                    ([lam * u, lam * v], r"That is the penalty, with its factor $\lambda$."),
                ],
            ),
        ],
        check,
        locals(),
    )
