from itertools import product

from slmcourse.problems import Fraction, Instance, Plot, dot, need, number, problem, vector, written

GRID = list(product(range(1, 8), repeat=2))


@problem("How likely can the labels be?", kind="picture", minutes=16, marks=10, hard=True)
def draw(rng):
    w = rng.choice([1, -1]), rng.choice([1, -1, 2, -2])
    centre, s = (rng.randint(3, 5), rng.randint(3, 5)), rng.choice([1, -1])
    b = -dot(w, centre)
    # Steps along the line, and labels that are symmetric about their middle.
    row = rng.choice([{-1: s, 0: -s, 1: s}, {-1: s, 0: -s, 1: -s, 2: s}])
    X = [(centre[0] + t * w[1], centre[1] - t * w[0]) for t in row]
    need(b and set(X) <= set(GRID))
    n, y = len(row), [*row.values(), 1, 1, -1, -1]
    for side in (1, -1):
        X += rng.sample([x for x in GRID if 2 <= side * (dot(w, x) + b) <= 5], 2)
    share = Fraction(y[:n].count(1), n)
    best = share ** y[:n].count(1) * (1 - share) ** y[:n].count(-1)
    circles, triangles = (
        sorted(x for x, t in zip(X, y, strict=True) if t == side) for side in (1, -1)
    )
    figure = Plot("Circles at <<circles>>, and triangles at <<triangles>>.", (0, 8), (0, 8))
    figure.points(circles, "positive")
    figure.points(triangles, "negative")
    figure.solution()
    figure.boundary(w, b, "dashed")

    def check():
        import numpy as np
        from scipy.linalg import null_space

        from slmlib import linear, logistic

        # Mixed labels along a line force their scores to zero, which leaves one direction.
        (theta,) = null_space(np.c_[X[:n], np.ones(n)]).T
        both = [tuple(sign * theta / theta[0]) for sign in (1, -1)]
        fit = logistic.fit(X, y, 1e-9)
        return [
            {t for t in both if linear.margins(t[:2], X, y, t[2]).min() > -1e-9},
            np.exp(logistic.log_likelihood(fit.w, X, y, fit.b)),
        ]

    return Instance(
        r"""
        Logistic regression, with an offset and no penalty, is fitted to the examples in the figure.
        Circles have the label $+1$, and triangles $-1$. All lie on points of the grid. The
        likelihood is $\prod_i \sigma(m_i)$, where $m_i = y_i(\mathbf{w}^\top\mathbf{x}_i + b)$.
        """,
        [
            vector(
                r"Find the classifier with $\lvert w_1\rvert = 1$ that gives no example a negative margin.",
                ["w_1", "w_2", "b"],
                [*w, b],
                solution=r"""
                On the line from $<<X[0]>>$ to $<<X[n - 1]>>$, one class lies between two examples
                of the other. A linear score cannot change sign twice along a line, so it must be 0
                all along this one. The weights point towards the circles that are off the line.
                """,
                marks=[(1, "The line."), (1, "Its equation."), (1, "The sign.")],
                slips=[([-v for v in (*w, b)], "The circles need the positive scores.")],
            ),
            written(
                "The data are not separable. Prove that the likelihood nevertheless has no maximiser.",
                solution=r"""
                Take any parameters, and add those just found. Margins are linear in the parameters,
                so the <<n>> on the line stay as they were, and the other four rise. The sigmoid is
                strictly increasing, so the likelihood rises. Thus every point can be improved.
                """,
                marks=[
                    (1, "Adds that classifier to arbitrary parameters."),
                    (1, "No margin falls, and some rise."),
                    (1, "Concludes."),
                ],
                slips=[
                    "Scaling up that one classifier. This does not show that no other is a maximiser."
                ],
            ),
            number(
                "Find the least upper bound of the likelihood.",
                r"\sup\text{ likelihood}",
                best,
                solution=r"""
                Adding ever larger multiples of that classifier sends the four factors off the line
                to 1, and leaves the others alone. So we need the best fit on the line. Its labels
                are symmetric about their middle, so reflecting a fit gives one as good, and by
                convexity their average, a constant score, is no worse. The best constant
                probability is the share of circles there, $<<share>>$, which gives
                $<<share>>^<<y[:n].count(1)>> \cdot <<1 - share>>^<<y[:n].count(-1)>>$.
                """,
                marks=[
                    (1, "The factors off the line tend to 1."),
                    (1, "By symmetry, or a zero gradient, the best score on the line is constant."),
                    (1, "The best constant."),
                    (1, "The bound."),
                ],
                slips=[
                    (
                        1,
                        "The examples on the line cannot all be given their own label with certainty.",
                    ),
                    (
                        Fraction(1, 2 ** len(y)),
                        "That is the likelihood at zero parameters, which can be improved.",
                    ),
                    *[
                        (
                            Fraction(1, 8),
                            "The line's three examples do better with a score other than 0.",
                        )
                    ]
                    * (n == 3),
                ],
            ),
        ],
        check,
        locals(),
        figure,
    )
