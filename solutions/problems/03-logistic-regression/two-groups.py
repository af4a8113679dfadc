from math import log

from slmcourse.problems import Fraction, Instance, need, number, problem, table, vector, written

SHARES = sorted({Fraction(a, n) for n in (3, 4, 5) for a in range(1, n)})


@problem("What the penalty does to two groups", kind="proof", minutes=18, marks=10, hard=True)
def draw(rng):
    p0, p1 = sorted(rng.sample(SHARES, 2))
    n0, n1 = (p.denominator * rng.randint(3, 8) for p in (p0, p1))
    moved = rng.randint(1, 3)
    k0, k1 = int(n0 * p0) - moved, int(n1 * p1) + moved
    need(k0 > 0 and k1 < n1 and n0 != n1)
    ratio = p1 / (1 - p1) / (p0 / (1 - p0))
    data = table(["$x$", 0, 1], ["examples", n0, n1], ["of which positive", k0, k1])

    def check():
        import numpy as np

        from slmlib import logistic

        X = np.repeat([[0], [1]], [n0, n1], axis=0)
        y = np.repeat([1, -1, 1, -1], [k0, n0 - k0, k1, n1 - k1])
        lam = moved / (2 * log(ratio))
        fit = logistic.fit(X, y, lam)
        low, high = fit.probabilities([[0], [1]])
        assert np.isclose(low, float(p0)) and k0 / n0 < low < high < k1 / n1
        return [high, [np.exp(fit.w[0]), lam * fit.w[0]]]

    return Instance(
        r"""
        A training set has one feature, with the values 0 and 1.

        <<data>>

        We minimise $L = \sum_i \ln(1 + e^{-m_i}) + \lambda w^2$, where $m_i = y_i(wx_i + b)$ and
        $\lambda > 0$. Write $p_0 = \sigma(b)$ and $p_1 = \sigma(w + b)$ for the fitted
        probabilities of the label $+1$ in the two groups.
        """,
        [
            number(
                r"For one value of $\lambda$, the fit has $p_0 = <<p0>>$. Find $p_1$.",
                "p_1",
                p1,
                solution=r"""
                The offset is not penalised, so $\partial L/\partial b = 0$ says that the model
                expects as many positives as there are: $<<n0>>p_0 + <<n1>>p_1 = <<k0 + k1>>$.
                """,
                marks=[(1, "The condition on the offset."), (1, "The probability.")],
                slips=[
                    (
                        Fraction(k1, n1),
                        "Only without a penalty does each group get its observed share.",
                    )
                ],
            ),
            vector(
                r"For that same fit, find $e^w$ and the product $\lambda w$.",
                ["e^w", r"\lambda w"],
                [ratio, Fraction(moved, 2)],
                solution=r"""
                The odds are $<<p0 / (1 - p0)>>$ and $<<p1 / (1 - p1)>>$, and $e^w$ is the second
                over the first. Only the group with $x = 1$ enters the derivative in $w$, so
                $<<n1>>p_1 - <<k1>> + 2\lambda w = 0$.
                """,
                marks=[
                    (1, "The ratio of the odds."),
                    (1, "The condition on the weight."),
                    (1, "The product."),
                ],
                slips=[
                    ([ratio, moved], r"The penalty's derivative is $2\lambda w$."),
                    (
                        [p1 / p0, Fraction(moved, 2)],
                        "The weight multiplies the odds, not the probability.",
                    ),
                ],
            ),
            written(
                r"""
                Prove that for every $\lambda > 0$ the fit has
                $<<Fraction(k0, n0)>> < p_0 < p_1 < <<Fraction(k1, n1)>>$.
                """,
                solution=r"""
                Both derivatives vanish at the minimum. That in $w$, and its difference from that in
                $b$, give
                $$p_1 = <<Fraction(k1, n1)>> - \frac{2\lambda w}{<<n1>>}, \qquad
                p_0 = <<Fraction(k0, n0)>> + \frac{2\lambda w}{<<n0>>}.$$
                Suppose that $w \le 0$. Then $p_1 \ge <<Fraction(k1, n1)>> > <<Fraction(k0, n0)>> \ge p_0$.
                But the sigmoid is increasing, so $w \le 0$ also gives $p_1 \le p_0$. Hence $w > 0$.
                That gives $p_0 < p_1$, and the two equations give the outer inequalities.
                """,
                marks=[
                    (2, r"Expresses each probability through $\lambda w$."),
                    (2, "Proves that $w > 0$."),
                    (1, "All three inequalities."),
                ],
                slips=["Assuming that $w > 0$ because it is so without a penalty."],
            ),
        ],
        check,
        locals(),
    )
