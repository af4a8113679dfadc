from slmcourse.problems import Fraction, Instance, Plot, choice, dot, need, number, problem

BELOW = [Fraction(n, 2) for n in (-2, -1, 1)]
ABOVE = [Fraction(n, 2) for n in (3, 4, 5, 6)]


def listed(letters):
    return ", ".join(sorted(letters))


@problem("Multipliers against margins", kind="picture", minutes=5, marks=4)
def draw(rng):
    C = rng.choice([3, 4, 5])
    (m1, m3), (m2, m4) = rng.sample(BELOW, 2), rng.sample(ABOVE, 2)
    a1, a2, free = [rng.randint(1, C - 1) for _ in range(3)]
    points = [(m1, a1), (m2, a2), (m3, C), (m4, 0), (1, free), (1, rng.choice([0, C]))]
    margins, alpha = zip(*points, strict=True)
    squared = dot(margins, alpha)  # the squared length of the weights
    need(squared > 0)
    names = ["KLMNPQ"[sorted(points).index(point)] for point in points]
    under, over = (C - a1) * (1 - m1), a2 * (m2 - 1)
    places = "; ".join(
        f"{name} at ({m}, {a})" for name, (m, a) in sorted(zip(names, points, strict=True))
    )

    figure = Plot(
        "Six examples, each with its margin and its multiplier: <<places>>.",
        (-1.4, 3.4),
        (-0.5, C + 0.7),
        labels=("margin m", "multiplier α"),
        steps=(0.5, 1),
        same_scale=False,
    )
    figure.points(points, "dot", names)
    figure.solution()
    figure.line([(-2, C), (1, C), (1, 0), (4, 0)], "dashed")
    figure.area([(m1, a1), (1, a1), (1, C), (m1, C)])
    figure.area([(m2, a2), (1, a2), (1, 0), (m2, 0)])

    def check():
        import numpy as np

        from slmlib import svm

        # Positive examples on a line that have these margins under these multipliers.
        X, y = np.array(margins, float)[:, None] / float(squared) ** 0.5, np.ones(6)
        steps = [svm.coordinate_step(alpha, X @ X.T, y, i, C=C) for i in range(6)]
        moving = [n for n, step in zip(names, steps, strict=True) if not np.allclose(step, alpha)]
        return [{listed(moving)}, svm.duality_gap(alpha, X, y, C=C, fit_intercept=False)]

    return Instance(
        r"""
        A solver for the soft margin, with $C = <<C>>$ and no offset, was stopped early. The figure
        shows the multiplier $\alpha_i$ of each of the six examples against its margin
        $m_i = y_i\mathbf{w}^\top\mathbf{x}_i$, under the weights
        $\mathbf{w} = \sum_i \alpha_i y_i\mathbf{x}_i$. Each slack is $\xi_i = \max(1 - m_i, 0)$.
        """,
        [
            choice(
                "Which examples break the KKT conditions?",
                listed(names[:2]),
                solution=r"""
                A margin below 1 demands $\alpha_i = C$, which <<names[0]>> lacks. A margin above 1
                demands $\alpha_i = 0$, which <<names[1]>> lacks. A margin of exactly 1 allows any
                multiplier in the box.
                """,
                marks=[(1, "The condition below margin 1."), (1, "The condition above it.")],
                slips=[
                    (listed(names[0:3:2]), "<<names[2]>> needs slack, but is rightly at $C$."),
                    (
                        listed([*names[:2], names[5]]),
                        "At margin 1, the multiplier may also lie at either end of the box.",
                    ),
                    (names[1], "<<names[0]>> has slack, so its multiplier would have to be $C$."),
                ],
            ),
            number(
                r"""
                The duality gap is $\sum_i \bigl(C\xi_i + \alpha_i(m_i - 1)\bigr)$. Find it.
                """,
                "G",
                under + over,
                solution=r"""
                An example that meets the conditions adds nothing. <<names[0]>> adds
                $(C - \alpha_i)(1 - m_i) = <<under>>$, and <<names[1]>> adds
                $\alpha_i(m_i - 1) = <<over>>$. These are the areas of the shaded rectangles.
                """,
                marks=[(1, "The term of either example."), (1, "The gap.")],
                slips=[
                    (C * (2 - m1 - m3), r"That is only the fee for the slack, $C\sum_i \xi_i$."),
                    (
                        under + over - C * (m2 + m4 - 2),
                        "Above margin 1 the slack is 0, not negative.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
        figure,
    )
