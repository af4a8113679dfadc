from itertools import pairwise

from slmcourse.problems import Fraction, Instance, Plot, choice, need, number, problem, signed_sum


@problem("Choosing a threshold on the curve", kind="picture", minutes=11, marks=7)
def draw(rng):
    across, up = sorted(rng.sample(range(1, 8), 3)), sorted(rng.sample(range(3, 10), 3))
    marked = [(Fraction(f, 10), Fraction(t, 10)) for f, t in zip(across, up, strict=True)]
    curve = [(0, 0), *marked, (1, 1)]
    slopes = [(t - s) / (f - e) for (e, s), (f, t) in pairwise(curve)]
    need(all(a > b for a, b in pairwise(slopes)))
    odds, miss = rng.choice([2, 3, 4, 9]), rng.choice([2, 3, 4, 5, 6, 8, 10])
    slope = Fraction(odds, miss)
    need(slope not in slopes and slopes[-1] < slope < slopes[0])
    best, asked = sum(s > slope for s in slopes) - 1, rng.randrange(3)
    costs = [odds * f + miss * (1 - t) for f, t in marked]
    areas = [(f - e) * (s + t) / 2 for (e, s), (f, t) in pairwise(curve)]
    fpr, tpr = marked[asked]
    pieces = signed_sum([float(a) for a in areas])

    figure = Plot(
        "A ROC curve runs straight from (0, 0) through K, L and M, at <<marked>>, to (1, 1).",
        (0, 1),
        (0, 1),
        labels=("false positive rate", "true positive rate"),
        steps=(0.1, 0.1),
    )
    figure.line(curve)
    figure.points(marked)
    for name, (f, t) in zip("KLM", marked, strict=True):
        figure.text((f - 0.01, t - 0.09), name)
    figure.solution()
    figure.boundary((slope, -1), marked[best][1] - slope * marked[best][0], "dashed")

    def check():
        import numpy as np

        from slmlib import evaluation

        plus, minus = (np.repeat([4, 3, 2, 1], np.diff([0, *ends, 10])) for ends in (up, across))
        minus = np.tile(minus, odds)
        scores, y = np.r_[plus, minus], np.repeat([1, -1], [10, 10 * odds])
        bills = [np.sum(minus >= t) + miss * np.sum(plus < t) for t in range(5, 0, -1)]
        cheapest = {
            f"Corner {name}"
            for name, bill in zip("-KLM-", bills, strict=True)
            if bill == min(bills)
        }
        return [evaluation.auc(scores, y), np.mean(y[scores >= 4 - asked] == 1), cheapest]

    return Instance(
        """
        A model gives only four different scores. The figure shows its ROC curve, whose corners K, L
        and M lie on points of the grid. The model will be used where there are <<odds>> negatives
        for every positive.
        """,
        [
            number(
                "Find the probability that a random positive outscores a random negative, with a tie counted as half.",
                r"\text{probability}",
                sum(areas),
                exact="<<float(sum(areas))>>",
                solution="""
                This is the area under the curve. From left to right, its four pieces have the areas
                $<<pieces>> = <<float(sum(areas))>>$.
                """,
                marks=[(1, "It is the area under the curve."), (1, "The area.")],
                slips=[
                    (
                        sum((f - e) * s for (e, s), (f, _) in pairwise(curve)),
                        "A sloping piece is a block of ties, which count half.",
                    ),
                    (
                        sum((f - e) * t for (e, _), (f, t) in pairwise(curve)),
                        "That counts every tie as a win.",
                    ),
                ],
            ),
            number(
                """Find the precision at the corner <<"KLM"[asked]>>.""",
                r"\text{precision}",
                tpr / (tpr + odds * fpr),
                solution=r"""
                The rates there are $\mathrm{TPR} = <<float(tpr)>>$ and
                $\mathrm{FPR} = <<float(fpr)>>$. Among 10 positives and <<10 * odds>> negatives we
                expect <<10 * tpr>> true alarms and <<10 * odds * fpr>> false ones. The precision is
                the true alarms' share of the total.
                """,
                marks=[
                    (1, "Weights the rates by the sizes of the classes."),
                    (1, "The precision."),
                ],
                slips=[
                    (
                        tpr / (tpr + fpr),
                        "That would be the precision if the classes were equally common.",
                    ),
                    (tpr, "That is the recall, a share of the positives and not of the alarms."),
                ],
            ),
            choice(
                """
                A false negative costs <<miss>>, a false positive 1, and a correct decision nothing.
                Which corner has the least expected cost?
                """,
                f"Corner {'KLM'[best]}",
                solution=r"""
                For each positive and its <<odds>> negatives, the cost is $<<odds>>\,\mathrm{FPR} +
                <<miss>>(1 - \mathrm{TPR})$. At K, L and M this is
                $<<[float(cost) for cost in costs]>>$. In the figure, a line of equal cost has the
                slope $<<slope>>$, and coming from the upper left it first touches <<"KLM"[best]>>.
                """,
                marks=[
                    (2, "The cost, or its slope, with both the prices and the prevalence."),
                    (1, "The corner."),
                ],
                slips=[
                    (
                        f"Corner {name}",
                        "Here a lower threshold would save more in misses than it adds in false alarms."
                        if j < best
                        else "Here a higher threshold would save more in false alarms than it adds in misses.",
                    )
                    for j, name in enumerate("KLM")
                    if j != best
                ],
                in_order=True,
            ),
        ],
        check,
        locals(),
        figure,
    )
