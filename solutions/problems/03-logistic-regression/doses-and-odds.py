from slmcourse.problems import Fraction, Instance, number, problem

# The factor by which one step multiplies the odds, and the number of steps to even odds.
SHAPES = [(2, 2), (2, 3), (2, 4), (3, 2), (3, 3), (4, 2), (5, 2), (Fraction(3, 2), 2)]


@problem("Two doses", kind="computing", minutes=6, marks=4)
def draw(rng):
    k, steps = rng.choice(SHAPES)
    start, step, beyond = rng.randint(1, 6), rng.randint(2, 5), rng.randint(1, 2)
    odds = [Fraction(k) ** power for power in (-steps, 1 - steps, beyond)]
    first, second, third = [o / (1 + o) for o in odds]
    even = start + steps * step
    dose = even + beyond * step

    def check():
        import numpy as np
        from scipy.special import logit

        from slmlib import logistic

        w, b = np.polyfit([start, start + step], logit([float(first), float(second)]), 1)
        return [-b / w, logistic.probabilities([w], [[dose]], b)[0]]

    return Instance(
        r"""
        A logistic model gives the probability that a dose $x$ of a drug works as
        $\sigma(wx + b)$, where $\sigma(z) = 1/(1 + e^{-z})$. The probability is $<<first>>$ at the
        dose <<start>>, and $<<second>>$ at the dose <<start + step>>.
        """,
        [
            number(
                r"At which dose is the probability $\frac12$?",
                "x",
                even,
                solution=r"""
                The odds $p/(1 - p)$ at the two doses are $<<odds[0]>>$ and $<<odds[1]>>$. The
                log-odds are linear in the dose, so every further <<step>> units multiply the odds
                by $<<k>>$. From the dose <<start>> it takes <<steps>> such steps to reach odds of 1.
                """,
                marks=[(1, "Finds the factor between the odds."), (1, "The dose.")],
                slips=[
                    (
                        start + step * (Fraction(1, 2) - first) / (second - first),
                        "The log-odds are linear in the dose. The probability is not.",
                    ),
                    (steps * step, "That is the increase. Add the dose at which it began."),
                ],
            ),
            number(
                "Find the probability at the dose <<dose>>.",
                "p",
                third,
                solution=r"""
                This dose is <<steps + beyond>> steps above <<start>>, so the odds are
                $<<odds[0]>> \cdot <<k>>^<<steps + beyond>> = <<odds[2]>>$. Odds of $o$ mean
                $p = o/(1 + o)$.
                """,
                marks=[(1, "The odds."), (1, "The probability.")],
                slips=[
                    (odds[2], "These are the odds. A probability cannot exceed 1."),
                    (1 - third, "That is the probability that the drug fails."),
                ],
            ),
        ],
        check,
        locals(),
    )
