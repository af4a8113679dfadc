from math import log

from slmcourse.problems import Fraction, Instance, need, number, problem, table, written


@problem("What softmax gets exactly right", kind="proof", minutes=17, marks=10, hard=True)
def draw(rng):
    zeros, ones = rng.sample(range(1, 10), 3), rng.sample(range(1, 10), 3)
    c, k = rng.sample(range(3), 2)
    before, after = Fraction(zeros[c], zeros[k]), Fraction(ones[c], ones[k])
    ratio = after / before
    need(ratio != 1 and max(ratio.numerator, ratio.denominator) <= 12)
    data = table(["class", 0, 1, 2], ["$x = 0$", *zeros], ["$x = 1$", *ones])

    def check():
        import numpy as np

        from slmlib import multiclass

        X = np.repeat([0.0, 1.0], [sum(zeros), sum(ones)])[:, None]
        y = np.repeat([0, 1, 2] * 2, zeros + ones)
        penalised, fit = (multiclass.softmax_fit(X, y, lam) for lam in (1, 0))
        assert np.allclose(penalised.probabilities(X).sum(axis=0), np.add(zeros, ones))
        return [fit.W[c, 0] - fit.W[k, 0]]

    return Instance(
        r"""
        Softmax regression on one feature has the scores $f_k(x) = w_kx + b_k$, and minimises
        $$L = \sum_i \Bigl(\ln\sum_l e^{f_l(x_i)} - f_{y_i}(x_i)\Bigr) + \lambda\sum_k w_k^2 .$$
        The feature is 0 or 1, and the table counts the training examples of each kind. You may
        assume that a minimiser exists for these counts.

        <<data>>
        """,
        [
            written(
                r"""
                Prove that for every $\lambda \ge 0$, the fitted probabilities of a class, summed
                over the training examples, equal the number of examples in that class.
                """,
                solution=r"""
                Write $p_{ik} = e^{f_k(x_i)}/\sum_l e^{f_l(x_i)}$, and let $t_{ik}$ be 1 if
                $y_i = k$ and 0 otherwise. The loss of example $i$ has the derivative
                $p_{ik} - t_{ik}$ in its score for class $k$. The offset is not penalised, so at a
                minimiser $\partial L/\partial b_k = \sum_i (p_{ik} - t_{ik}) = 0$. The sum of the
                $t_{ik}$ is the number of examples in the class.
                """,
                marks=[
                    (1, "Differentiates the loss."),
                    (1, "Sets the derivative in $b_k$ to zero."),
                ],
                slips=["Summing over the classes. That gives 1 for any weights."],
            ),
            written(
                r"""
                Let $\lambda = 0$. Prove that in each row of the table, the fitted probabilities
                equal the classes' shares of that row. Deduce that there would be no minimiser if
                one count were 0.
                """,
                solution=r"""
                Now $\partial L/\partial w_k = \sum_i (p_{ik} - t_{ik})x_i = 0$ as well. Only the
                <<sum(ones)>> examples with $x = 1$ take part, and they share one probability. So
                $<<sum(ones)>>\,P(k \mid 1)$ is the count of class $k$ in that row. Subtracting this
                equation from that for $b_k$ leaves the same statement for the row $x = 0$. With a
                count of 0, a minimiser would need a probability of exactly 0. But an exponential is
                positive, so no finite scores give that.
                """,
                marks=[
                    (2, "The derivative in $w_k$ gives the row $x = 1$."),
                    (1, "Subtracts, to get the other row."),
                    (2, "A probability of 0 would be needed, and cannot be reached."),
                ],
                slips=["Assuming without proof that matching the shares is best."],
            ),
            number(
                r"For $\lambda = 0$, find $w_<<c>> - w_<<k>>$.",
                "w_<<c>> - w_<<k>>",
                log(ratio),
                exact=r"\ln <<ratio>>",
                solution=r"""
                A difference of scores is the logarithm of a ratio of probabilities, and at the
                minimiser that is a ratio of counts. So $f_<<c>> - f_<<k>>$ is $\ln <<before>>$ at
                $x = 0$, and $\ln <<after>>$ at $x = 1$. Subtracting the first from the second
                removes the offsets.
                """,
                marks=[
                    (1, "Differences of scores are logarithms of ratios."),
                    (1, "Uses both rows."),
                    (1, "The value."),
                ],
                slips=[
                    (
                        log(after),
                        "That is the difference of the scores at $x = 1$, offsets included.",
                    ),
                    (float(ratio), "The weights act on the logarithm of the ratio."),
                ],
            ),
        ],
        check,
        locals(),
    )
