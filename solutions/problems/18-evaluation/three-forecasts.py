from slmcourse.problems import Fraction, Instance, choice, dot, need, number, problem, table

RISES, STAYS, FALLS = "It rises.", "It stays the same.", "It falls."
EXACT = 0.0004  # the answers have three decimals, and are small


@problem("Repairing a forecaster", kind="computing", minutes=10, marks=7)
def draw(rng):
    q = [Fraction(n, 10) for n in sorted(rng.sample(range(1, 10), 3))]
    c = [Fraction(n, 10) for n in rng.sample(range(1, 10), 3)]
    misses = [abs(a - b) for a, b in zip(q, c, strict=True)]
    need(min(misses) > 0 and max(misses) <= Fraction(3, 10))
    sizes = rng.sample(rng.choice([(20, 30, 50), (20, 40, 40), (30, 30, 40)]), 3)
    shares, positives = (
        [Fraction(n, 100) for n in sizes],
        [n * v for n, v in zip(sizes, c, strict=True)],
    )
    squares, spreads = [m**2 for m in misses], [v * (1 - v) for v in c]
    error, refinement = dot(shares, squares), dot(shares, spreads)
    keeps_order = c == sorted(c)
    need(not keeps_order or rng.random() < 0.5)
    if keeps_order:
        effect = "The shares of positives are in the order of the forecasts, so no pair changes its order."
    else:
        effect = (
            "Some group with a lower forecast has a larger share of positives, and the repair moves it ahead. Between "
            "two such groups, more pairs are put into order than out of it."
        )
    data = table(
        ["forecast $q$", *map(float, q)], ["examples", *sizes], ["positives among them", *positives]
    )

    def check():
        import numpy as np

        from slmlib import evaluation

        y = np.concatenate(
            [np.where(np.arange(n) < int(k), 1, -1) for n, k in zip(sizes, positives, strict=True)]
        )
        old = np.repeat(np.array(q, float), sizes)
        new = np.array([np.mean(y[old == value] == 1) for value in old])
        before, after = evaluation.brier_score(old, y), evaluation.brier_score(new, y)
        gain = round(evaluation.auc(new, y) - evaluation.auc(old, y), 9)
        return [after, before, {RISES if gain > 0 else FALLS if gain < 0 else STAYS}]

    return Instance(
        """
        A model gives one of three forecasts $q$ for the probability of $+1$. These are its results
        on 100 examples.

        <<data>>

        The Brier score is the mean of $(q - o)^2$, where the outcome $o$ is 1 for a positive and 0
        for a negative. We repair the model by replacing each forecast with the share $c$ of
        positives in its group. All questions are about these 100 examples.
        """,
        [
            number(
                "Find the Brier score of the repaired model.",
                r"\text{Brier score}",
                refinement,
                exact="<<float(refinement)>>",
                tolerance=EXACT,
                solution=r"""
                The shares are $c = <<[float(v) for v in c]>>$. Within a group, the mean of
                $(c - o)^2$ is the variance $c(1 - c)$, which gives
                $<<[float(v) for v in spreads]>>$. Weighted by the sizes of the groups, these
                average $<<float(refinement)>>$. This is the refinement.
                """,
                marks=[
                    (1, "The three shares."),
                    (1, "The score within a group."),
                    (1, "The weighted mean."),
                ],
                slips=[
                    (0, "A calibrated forecast still differs from each single outcome."),
                    (sum(spreads) / 3, "The groups count in proportion to their sizes."),
                ],
            ),
            number(
                "Find the Brier score of the original model.",
                r"\text{Brier score}",
                refinement + error,
                exact="<<float(refinement + error)>>",
                tolerance=EXACT,
                solution=r"""
                Add the calibration error, the mean of $(q - c)^2$. The three squares are
                $<<[float(v) for v in squares]>>$, with the weighted mean $<<float(error)>>$. The
                total is $<<float(refinement + error)>>$.
                """,
                marks=[(1, "The calibration error, or the direct sum."), (1, "The score.")],
                slips=[
                    (error, "That is the calibration error alone. Add the refinement."),
                    (refinement + dot(shares, misses), "The differences $q - c$ are squared."),
                ],
            ),
            choice(
                "What does the repair do to the area under the ROC curve?",
                STAYS if keeps_order else RISES,
                solution="The area depends only on the order of the forecasts. <<effect>>",
                marks=[(1, "Compares the two orders."), (1, "The conclusion.")],
                slips=[
                    (RISES, "Better probabilities in the same order give the same curve.")
                    if keeps_order
                    else (
                        STAYS,
                        "Only an increasing change keeps the curve, and this one reorders the groups.",
                    ),
                    (
                        FALLS,
                        "No order of the groups has a larger area than that by their shares of positives.",
                    ),
                ],
                in_order=True,
            ),
        ],
        check,
        locals(),
    )
