from itertools import accumulate, pairwise

from slmcourse.problems import Fraction, Instance, need, number, problem, table, written


@problem("Helping a rare class", kind="flaw", minutes=10, marks=7)
def draw(rng):
    N, times = rng.randint(8, 11), rng.randint(3, 5)
    total = N + 2 * (times - 1)
    gaps = [rng.randint(1, 5) for _ in range(N)]
    need(all(a != b for a, b in pairwise(gaps)))
    X = list(accumulate(gaps))
    rare = rng.sample(range(N), 2)
    y = [1 if i in rare else -1 for i in range(N)]
    nearest = [min((abs(z - x), j) for j, z in enumerate(X) if z != x)[1] for x in X]
    wrong = [i for i in range(N) if y[nearest[i]] != y[i]]
    alarms = [X[i] for i in wrong if y[i] < 0]
    need(alarms and set(rare) <= set(wrong))
    leaky, honest = Fraction(len(alarms), total), Fraction(len(wrong), N)
    all_missed = leaky + Fraction(2 * times, total)
    places = ", ".join(map(str, alarms))
    data = table(["$x_i$", *X], ["$y_i$", *y])

    def check():
        import numpy as np

        rows = np.array([*range(N), *rare * (times - 1)])
        inputs, labels = np.array(X)[rows], np.array(y)[rows]
        distances = np.abs(inputs[:, None] - inputs)

        def errors(hidden):
            return labels[np.where(hidden, np.inf, distances).argmin(axis=1)] != labels

        return [errors(np.eye(total)).mean(), errors(rows[:, None] == rows)[:N].mean()]

    return Instance(
        """
        The nearest-neighbour classifier predicts the label of the closest training row. A student
        tries it on <<N>> independent examples.

        <<data>>

        1. Positives are rare, so I enter each of them <<times>> times. That makes <<total>> rows.
        2. I cross-validate with <<total>> folds, of one row each.
        3. No row is used to train the classifier that predicts it, so the result is an honest
           estimate of the performance on new examples.
        4. No positive row is misclassified, so I expect to catch nearly all new positives.
        """,
        [
            number(
                "Find the cross-validated error rate that the student gets on the <<total>> rows.",
                r"E_{\mathrm{CV}}",
                leaky,
                solution="""
                A positive row that is left out has <<times - 1>> copies at the distance 0, so it is
                predicted correctly. A negative row is wrong if its nearest neighbour is positive,
                which happens only at $x = <<places>>$. That is <<len(alarms)>> of the <<total>>
                rows.
                """,
                marks=[(1, "Every positive row finds its own copy."), (1, "The rate.")],
                slips=[
                    (
                        Fraction(len(alarms), N),
                        "The student's estimate averages over the copies too.",
                    ),
                    (all_missed, "Leaving out one row leaves its copies in."),
                ],
            ),
            written(
                "Which step is the first to make a false claim? Say why, and repair the procedure.",
                solution="""
                Step 3. Cross-validation needs the held-out example to be independent of the
                training rows, and a copy is not: its label leaks, and any labels at all would give
                a recall of 1. Split the <<N>> examples first, and make copies only within each
                training set. The held-out examples then also keep their true share of positives.
                """,
                marks=[
                    (1, "Step 3: the rows are not independent."),
                    (1, "Explains how the copies give the label away."),
                    (1, "Splits before copying."),
                ],
                slips=[
                    "Blaming the small sample, or the number of folds. More data would leak too."
                ],
            ),
            number(
                "Find the leave-one-out error rate on the <<N>> examples of the table alone.",
                r"E_{\mathrm{CV}}",
                honest,
                solution="""
                The copies did not change which input is nearest to a negative, so the negatives
                fare as before. Both positives now have a negative as their nearest neighbour, and
                the recall is 0. That makes <<len(wrong)>> errors among <<N>>. The repaired
                procedure gives the same.
                """,
                marks=[(1, "Both positives are missed."), (1, "The rate.")],
                slips=[
                    (all_missed, "Each original example counts once."),
                    (Fraction(2, N), "The false alarms are errors too."),
                ],
            ),
        ],
        check,
        locals(),
    )
