from slmcourse.problems import Fraction, Instance, need, number, problem, tidy, vector

COSTS = [4, 5, 6, 8, 10, 12, 15, 20, 24, 30]


@problem(
    "The price of a second opinion",
    kind="computing",
    minutes=14,
    marks=9,
    hard=True,
    exam_only=True,
)
def draw(rng):
    (fp, fn), fee = rng.sample(COSTS, 2), rng.randint(2, 6)
    low, high = Fraction(fee, fn), 1 - Fraction(fee, fp)
    need(high - low >= Fraction(1, 6) and tidy(low, high, denominator=10))
    threshold = Fraction(fp, fp + fn)
    mean = fee * (1 + high - low) / 2

    def check():
        import numpy as np
        from scipy.optimize import brentq

        def unaided(p):
            return np.minimum(p * fn, (1 - p) * fp)

        peak = brentq(lambda p: p * fn - (1 - p) * fp, 0, 1)
        ends = [brentq(lambda p: unaided(p) - fee, peak, end) for end in (0, 1)]
        grid = (np.arange(20000) + 0.5) / 20000
        return [ends, np.minimum(unaided(grid), fee).mean(), unaided(peak)]

    return Instance(
        """
        A model gives each input its true probability $p$ of being positive. A false positive costs
        <<fp>>, a false negative costs <<fn>>, and a correct decision costs nothing. Besides
        predicting $+1$ or $-1$, we may refer the input to an expert, who charges <<fee>> and never
        errs. For each input we take the action with the least expected cost.
        """,
        [
            vector(
                "Between which two values of $p$ do we refer an input?",
                [r"p_{\min}", r"p_{\max}"],
                (low, high),
                solution=r"""
                Predicting $-1$ costs $<<fn>>p$ on average, and predicting $+1$ costs
                $<<fp>>(1 - p)$. The expert's <<fee>> is below the first for $p > <<low>>$, and
                below the second for $p < <<high>>$.
                """,
                marks=[
                    (1, "The expected costs of the actions."),
                    (1, "One end."),
                    (1, "The other."),
                ],
                slips=[
                    (
                        (1 - high, 1 - low),
                        "Predicting $-1$ risks a false negative, not a false positive.",
                    ),
                    ((low, 1 - high), "Predicting $+1$ is wrong with the probability $1 - p$."),
                ],
            ),
            number(
                "Over the inputs, $p$ is uniform on $[0, 1]$. Find the mean cost per input, fees included.",
                r"\text{mean cost}",
                mean,
                solution=r"""
                As a function of $p$, the least cost rises in a straight line from 0 to <<fee>>,
                stays level from $<<low>>$ to $<<high>>$, and falls to 0 at $p = 1$. Its mean is the
                area of this trapezoid, $<<fee>> \cdot \tfrac12(1 + <<high - low>>)$.
                """,
                marks=[
                    (1, "The least cost as a function of $p$."),
                    (1, "Integrates it."),
                    (1, "The value."),
                ],
                slips=[
                    (fee * (high - low), "The inputs that we decide ourselves cost something too."),
                    (fn * threshold / 2, "That is the mean cost without the expert."),
                ],
            ),
            number(
                "The expert raises the fee. Above which fee is no input worth referring?",
                r"\text{fee}",
                fn * threshold,
                solution=r"""
                Without the expert, the cost is the smaller of $<<fn>>p$ and $<<fp>>(1 - p)$. It is
                greatest where they are equal, at the usual threshold $p = <<threshold>>$. A fee
                above $<<fn>> \cdot <<threshold>>$ therefore exceeds our own cost at every input.
                """,
                marks=[
                    (1, "Looks for the dearest input, or lets the interval close."),
                    (1, "Finds that input's probability."),
                    (1, "The fee."),
                ],
                slips=[
                    (
                        min(fp, fn),
                        "The fee competes with the expected cost, not with that of an error.",
                    ),
                    (
                        Fraction(min(fp, fn), 2),
                        r"With unequal costs, the dearest input is not $p = \frac12$.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
