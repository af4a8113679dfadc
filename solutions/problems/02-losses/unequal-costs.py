from slmcourse.problems import Fraction, Instance, need, number, problem


@problem("When a miss costs more", kind="computing", minutes=12, marks=7, exam_only=True)
def draw(rng):
    c = rng.randint(2, 6)
    p = Fraction(rng.randint(1, 4), rng.choice([3, 4, 5, 7, 10]))
    seen = rng.choice([1, -1]) * Fraction(1, rng.randint(2, 5))
    need(p < Fraction(1, 2) and c * p != 1 - p)
    best = (c * p - (1 - p)) / (c * p + 1 - p)
    need(best != seen)
    odds = (1 + seen) / (c * (1 - seen))

    def check():
        from scipy.optimize import brentq

        from slmlib import losses

        def cost(loss, p, z):
            return loss([z, -z]) @ [c * p, 1 - p]

        def slope(p, z):
            return cost(losses.squared_hinge, p, z + 1e-6) - cost(losses.squared_hinge, p, z - 1e-6)

        return [
            brentq(lambda p: cost(losses.zero_one, p, 1) - cost(losses.zero_one, p, -1), 0, 1),
            brentq(lambda z: slope(float(p), z), -3, 3),
            brentq(lambda p: slope(p, float(seen)), 0, 1),
        ]

    return Instance(
        r"""
        Missing a positive example costs <<c>>, a false alarm costs 1, and a right answer costs
        nothing. So we weight the loss of every positive example by <<c>>. At an input whose label
        is $+1$ with probability $p$, the score $z$ then has the expected loss
        $$<<c>>p\,\ell(z) + (1 - p)\,\ell(-z), \qquad \ell(m) = \max(1 - m, 0)^2.$$
        """,
        [
            number(
                "Above which $p$ does predicting $+1$ have the lower expected cost?",
                "p",
                Fraction(1, c + 1),
                solution=r"""
                Predicting $+1$ costs $1 - p$ on average, and predicting $-1$ costs $<<c>>p$. The
                first is lower when $<<c + 1>>p > 1$.
                """,
                marks=[(1, "The two expected costs."), (1, "The threshold.")],
                slips=[
                    (
                        Fraction(c, c + 1),
                        "Costly misses make us readier to predict $+1$, not less ready.",
                    ),
                    (Fraction(1, c), "That is the threshold for the odds."),
                ],
            ),
            number(
                "Find the score with the least expected loss when $p = <<p>>$.",
                "z",
                best,
                solution=r"""
                Beyond $\pm1$ one term rises and the other stays at 0, so the best score lies in
                $[-1, 1]$. There the loss is $<<c>>p(1 - z)^2 + (1 - p)(1 + z)^2$. This is convex,
                and its derivative vanishes when $<<c>>p(1 - z) = (1 - p)(1 + z)$. Here
                $<<c>>p = <<c * p>>$ and $1 - p = <<1 - p>>$, and $z$ is their difference over their
                sum.
                """,
                marks=[
                    (1, "Confines the score to $[-1, 1]$."),
                    (1, "Differentiates."),
                    (1, "The score."),
                ],
                slips=[
                    (2 * p - 1, "That is the best score for equal costs."),
                    (
                        c * p - (1 - p),
                        "The two weights no longer add up to 1. Divide by their sum.",
                    ),
                ],
            ),
            number(
                "At another input the best score is $<<seen>>$. Find $p$ there.",
                "p",
                odds / (1 + odds),
                solution=r"""
                The same condition gives the odds,
                $\frac{p}{1 - p} = \frac{1 + z}{<<c>>(1 - z)} = <<odds>>$. Odds of $o$ mean
                $p = o/(1 + o)$.
                """,
                marks=[(1, "Solves the condition for $p$ or its odds."), (1, "The probability.")],
                slips=[
                    ((1 + seen) / 2, "This forgets the weight, and so overstates the probability.")
                ],
            ),
        ],
        check,
        locals(),
    )
