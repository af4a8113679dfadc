from math import sqrt

from slmcourse.problems import Fraction, Instance, number, problem


@problem("The best of many", kind="computing", minutes=7, marks=5)
def draw(rng):
    odds, power = rng.choice([(10, 2), (10, 3), (10, 4), (20, 2), (20, 3)])
    shrink, allowance, error = rng.choice([2, 3]), rng.randint(2, 5), rng.randint(6, 19)
    M, growth, single = odds ** (power - 1), power * shrink**2, allowance * shrink

    def check():
        from math import log

        from scipy.optimize import brentq

        # The size of the first test set, which need not be whole, and then the union bound.
        N = log(odds) / (2 * (single / 100) ** 2)
        gap = brentq(lambda e: log(M) - 2 * growth * N * (e / 100) ** 2 + log(odds), 0, 100)
        return [error + gap, (error + gap) - (error - gap)]

    return Instance(
        r"""
        By Hoeffding's inequality, the risk of a fixed classifier exceeds its error on $N$
        independent test examples by $\varepsilon$ or more with probability at most
        $e^{-2N\varepsilon^2}$. For a first test set, this bound equals $\delta = 1/<<odds>>$ when
        $\varepsilon$ is <<single>> percentage points.

        We collect a second that is <<growth>> times as large. On it we try <<M>> classifiers, all
        fixed beforehand, and keep the one with the least error, which is <<error>>%.
        """,
        [
            number(
                r"""
                With probability at least $1 - \delta$, the winner's risk is at most its test error
                plus an allowance. Use the union bound to find this sum, in per cent.
                """,
                r"\text{bound in per cent}",
                error + allowance,
                solution=r"""
                The winner was chosen on the test set, so the bound must cover all $M = <<M>>$
                candidates. Each may fail with probability $\delta/M$, which gives the allowance
                $\sqrt{\ln(M/\delta)/(2N)}$. As $M/\delta = <<odds>>^<<power>>$, the logarithm is
                multiplied by <<power>>, and $N$ by <<growth>>. The allowance is therefore
                $<<single>>\sqrt{<<power>>/<<growth>>} = <<allowance>>$ points.
                """,
                marks=[
                    (1, r"Replaces $\delta$ by $\delta/M$."),
                    (1, "Scales the allowance."),
                    (1, "Adds it to the error."),
                ],
                slips=[
                    (error + single / sqrt(growth), "The winner was not fixed before the test."),
                    (error + Fraction(allowance, shrink), "The allowance has a square root."),
                ],
            ),
            number(
                """
                Suppose that every candidate's risk is within that allowance of its test error, on
                either side. By at most how many percentage points can the winner's risk exceed the
                least risk of a candidate?
                """,
                r"\text{excess}",
                2 * allowance,
                solution="""
                The winner's risk is at most <<error + allowance>>%. Every candidate has a test
                error of at least <<error>>%, and so a risk of at least <<error - allowance>>%.
                """,
                marks=[(1, "Bounds the other risks from below."), (1, "The difference.")],
                slips=[
                    (allowance, "The winner may have been lucky, and the best one unlucky too.")
                ],
            ),
        ],
        check,
        locals(),
    )
