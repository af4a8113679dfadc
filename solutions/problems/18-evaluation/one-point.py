from slmcourse.problems import Fraction, Instance, need, number, problem, written


@problem("The area from one point", kind="proof", minutes=18, marks=10, hard=True)
def draw(rng):
    false, true = rng.randint(1, 8), rng.randint(10, 19)
    need(false * true % 2 == 0)  # three decimals are then exact
    f, t = Fraction(false, 20), Fraction(true, 20)
    low, high, area = t * (1 - f), 1 - f * (1 - t), (1 + t - f) / 2

    def check():
        import numpy as np

        from slmlib import evaluation

        # Scores of 2 and 3 raise an alarm. Put the positives last, first or level on each side of the threshold.
        alarm, y = np.r_[np.arange(20) < true, np.arange(20) < false], np.repeat([1, -1], 20)
        ends = [evaluation.auc(2 * alarm + (y == first), y) for first in (-1, 1)]
        assert np.allclose(ends, [float(low), float(high)])
        return [evaluation.auc([np.mean(y[alarm == side] == 1) for side in alarm], y)]

    return Instance(
        r"""
        A model raises an alarm when its forecast is at least some threshold. On a test set, it then
        has a true positive rate of $<<float(t)>>$ and a false positive rate of $<<float(f)>>$. Its
        AUC, the area under its ROC curve, is the share of the pairs of a positive and a negative in
        which the positive has the higher forecast, with a tie counted as half.
        """,
        [
            written(
                r"Prove that $<<float(low)>> \le \mathrm{AUC} \le <<float(high)>>$.",
                solution=r"""
                If the positive raises an alarm and the negative does not, the threshold lies
                between their forecasts, and the pair is strictly in order. Such pairs make up
                $<<float(t)>> \cdot <<float(1 - f)>> = <<float(low)>>$ of all. If the negative
                raises an alarm and the positive does not, the pair is strictly out of order and
                counts nothing. These make up $<<float(f)>> \cdot <<float(1 - t)>> =
                <<float(1 - high)>>$, which leaves at most $<<float(high)>>$.
                """,
                marks=[
                    (2, "The pairs, or the rectangle, that give the lower bound."),
                    (1, "The same for the upper bound."),
                ],
                slips=[
                    "Joining the point to the corners by straight lines. A ROC curve may dip below them."
                ],
            ),
            written(
                """
                Suppose that the model is calibrated on this test set: among the examples that get
                any one forecast $q$, the share of positives is $q$. No forecast is 0 or 1. Prove
                that the ROC curve is concave.
                """,
                solution=r"""
                Let the test set have $N_+$ positives and $N_-$ negatives, and let $n$ examples get
                the forecast $q$. As the threshold passes $q$, the curve moves along one straight
                segment, up by $nq/N_+$ and to the right by $n(1 - q)/N_-$. Its slope is
                $$\frac{q}{1 - q} \cdot \frac{N_-}{N_+},$$
                which increases with $q$. From left to right the threshold passes ever smaller
                forecasts, so the slopes decrease, and the curve is concave.
                """,
                marks=[
                    (1, "Each forecast gives one straight segment."),
                    (2, "Its slope, from calibration."),
                    (1, "The slopes decrease from left to right."),
                ],
                slips=["Showing only that the curve rises. Every ROC curve does."],
            ),
            number(
                "Find the least AUC of a calibrated model with these rates, and describe a model that has it.",
                r"\mathrm{AUC}",
                area,
                exact="<<float(area)>>",
                solution=r"""
                A concave curve lies on or above the two chords from $(0, 0)$ to
                $<<(float(f), float(t))>>$ and on to $(1, 1)$. The area under them is $\frac12(1 +
                <<float(t)>> - <<float(f)>>) = <<float(area)>>$. A model with only two forecasts,
                the shares of positives among the alarms and among the rest, is calibrated. The
                first share is the larger, since $<<float(t)>> > <<float(f)>>$, so the model has
                exactly this curve.
                """,
                marks=[
                    (1, "Bounds the curve by its chords."),
                    (1, "The area."),
                    (1, "A model that attains it."),
                ],
                slips=[(low, "That needs a curve with a hollow, which calibration rules out.")],
            ),
        ],
        check,
        locals(),
    )
