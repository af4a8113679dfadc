from itertools import product

from slmcourse.problems import Fraction, Instance, Plot, dot, need, number, problem, vector, written

GRID = list(product(range(1, 8), repeat=2))


@problem("Where is the fit heading?", kind="picture", minutes=16, marks=10, hard=True)
def draw(rng):
    w = rng.choice([1, -1]), rng.choice([1, -1, 2, -2])
    centre, s = (rng.randint(3, 5), rng.randint(3, 5)), rng.choice([1, -1])
    b = -dot(w, centre)
    # Steps along the line, and labels that are symmetric about their middle.
    row = rng.choice([(s, -s, s), (s, -s, -s, -s, s), (s, -s, s, -s, s), (s, s, -s, s, s)])
    steps = range(-(len(row) // 2), len(row) // 2 + 1)
    X = [(centre[0] + t * w[1], centre[1] - t * w[0]) for t in steps]
    need(b and set(X) <= set(GRID))
    n, y = len(row), [*row, 1, 1, -1, -1]
    for side in (1, -1):
        X += rng.sample([x for x in GRID if 2 <= side * (dot(w, x) + b) <= 5], 2)
    share = Fraction(row.count(1), n)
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
            fit.probabilities(X[:1])[0],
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
                On the line from $<<X[0]>>$ to $<<X[n - 1]>>$, an example of one class lies between
                two of the other. Its score is a weighted average of theirs, so the three margins
                avoid being negative only if the score is 0 all along the line. The weights point
                towards the circles that are off the line.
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
                r"""
                Along a sequence of classifiers, the likelihood tends to its least upper bound. Find
                the limit of the probability that they give to the label $+1$ at $<<X[0]>>$.
                """,
                "p",
                share,
                solution=r"""
                Adding ever larger multiples of the classifier found above sends the four factors
                off the line to 1, and leaves the others alone. So the scores on the line must tend
                to the best fit to its <<n>> examples alone. That fit is unique, because their loss
                is strictly convex in the score's slope and offset along the line. Their labels are
                symmetric about the middle one, so the fit equals its own reflection, and is
                constant. The best constant probability is the share of circles, <<row.count(1)>>
                out of <<n>>.
                """,
                marks=[
                    (1, "The factors off the line tend to 1."),
                    (1, "What remains is the best fit on the line."),
                    (1, "By symmetry, or a zero gradient, that fit is constant."),
                    (1, "The best constant."),
                ],
                slips=[
                    (
                        (1 + s) // 2,
                        "The examples on the line cannot all be given their own label with certainty.",
                    ),
                    (Fraction(1, 2), "The line's examples do better with a score other than 0."),
                    (1 - share, "That is the probability of the label $-1$."),
                    (
                        Fraction(y.count(1), len(y)),
                        "The examples off the line are fitted perfectly in the limit, and do not count.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
        figure,
    )
