from slmcourse.problems import (
    Fraction,
    Instance,
    dot,
    need,
    number,
    problem,
    table,
    vector,
    written,
)


@problem("The nearest mean", kind="computing", minutes=11, marks=7)
def draw(rng):
    plus, minus, d, e, f = [(rng.randint(-n, n), rng.randint(-n, n)) for n in (3, 3, 3, 2, 2)]
    w = [p - q for p, q in zip(plus, minus, strict=True)]
    b = Fraction(dot(minus, minus) - dot(plus, plus), 2)
    need(all(w) and b and b.denominator == 1 and dot(w, w) <= 20)
    X = [(plus[0] + t * d[0], plus[1] + t * d[1]) for t in (1, -1)]
    X += [(minus[0] + u, minus[1] + v) for u, v in (e, f, (-e[0] - f[0], -e[1] - f[1]))]
    y = [1, 1, -1, -1, -1]
    margins = [label * (dot(w, x) + b) for x, label in zip(X, y, strict=True)]
    least = min(margins)
    need(len(set(X)) == 5 and least < 0 < sorted(margins)[1])
    middle = [Fraction(p + q, 2) for p, q in zip(plus, minus, strict=True)]
    data = table(["$i$", 1, 2, 3, 4, 5], [r"$\mathbf{x}_i$", *X], ["$y_i$", *y])

    def check():
        import numpy as np

        from slmlib import linear

        def score(x):  # half the difference of the squared distances
            return (np.sum((x - np.mean(X[2:], 0)) ** 2) - np.sum((x - np.mean(X[:2], 0)) ** 2)) / 2

        offset = score(np.zeros(2))
        weights = np.array([score(x) - offset for x in np.eye(2)])
        found = linear.margins(weights, X, y, offset)
        assert np.isclose(found[:2].mean(), weights @ weights / 2)
        return [[*weights, offset], found.min()]

    return Instance(
        r"""
        The nearest-mean rule gives an input the class whose mean, $\boldsymbol{\mu}_{+}$ or
        $\boldsymbol{\mu}_{-}$, is nearer. It is a linear classifier, which we scale so that
        $\mathbf{w} = \boldsymbol{\mu}_{+} - \boldsymbol{\mu}_{-}$. Here is its training set.

        <<data>>
        """,
        [
            vector(
                "Find the weights and the offset.",
                ["w_1", "w_2", "b"],
                [*w, b],
                solution=r"""
                The means are $<<plus>>$ and $<<minus>>$, so $\mathbf{w} = <<w>>$. Their midpoint,
                $<<middle>>$, is equally far from both and must score 0. So $b$ is minus its inner
                product with $\mathbf{w}$.
                """,
                marks=[
                    (1, "The weights."),
                    (1, "Puts the midpoint on the boundary."),
                    (1, "The offset."),
                ],
                slips=[
                    ([*w, -b], "The offset has the wrong sign: the midpoint must score 0."),
                    ([*w, 2 * b], "The midpoint is half the sum of the means."),
                ],
            ),
            number(
                r"Find the smallest of the margins $m_i = y_i(\mathbf{w}^\top\mathbf{x}_i + b)$.",
                r"\min_i m_i",
                least,
                solution=r"""
                The margins are $<<margins>>$. The rule gets example <<margins.index(least) + 1>>
                wrong, although it was trained on it.
                """,
                marks=[(1, "The five margins."), (1, "The smallest.")],
                slips=[
                    (min(dot(w, x) + b for x in X), "That is the smallest score. Use the labels.")
                ],
            ),
            written(
                r"""
                Prove that on any training set with two different means, the rule gives at least
                one positive example a positive margin.
                """,
                solution=r"""
                The score is linear, so the positive examples' average score is the score of
                $\boldsymbol{\mu}_{+}$. That point is the midpoint plus $\frac12\mathbf{w}$, so it
                scores $\frac12\lVert\mathbf{w}\rVert^2 > 0$. Some example reaches the average.
                """,
                marks=[
                    (1, "The average score is the mean's score."),
                    (1, "That score is positive."),
                ],
                slips=["Treating the mean as an example. It need not be in the training set."],
            ),
        ],
        check,
        locals(),
    )
