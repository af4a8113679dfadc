from itertools import product

from slmcourse.problems import Instance, Plot, dot, need, number, problem, vector

GRID = list(product(range(1, 8), repeat=2))


@problem("Weights from a picture", kind="picture", minutes=10, marks=6)
def draw(rng):
    n = [v * rng.choice([1, -1]) for v in rng.choice([(1, 2), (2, 1)])]
    k, s, centre = rng.choice([2, 3]), rng.choice([1, -1]), (rng.randint(3, 5), rng.randint(3, 5))
    crosses = sorted((centre[0] + t * n[1], centre[1] - t * n[0]) for t in (1, -1))
    c = -dot(n, centre)
    w, b = [k * v for v in n], k * c
    # The first example is on the wrong side, but the other class lies further out still.
    bands = [(-2, -1), (3, 7), (-5, -4), (-9, -7)]
    pools = [[x for x in GRID if low <= s * (dot(n, x) + c) <= high] for low, high in bands]
    need(b and all(pools))
    X, y = [rng.choice(pool) for pool in pools], [s, s, -s, -s]
    names = ["KLMN"[sorted(X).index(x)] for x in X]
    score, other = dot(w, X[0]) + b, 3 if s > 0 else 1
    lowest, highest = (dot(w, X[i]) for i in (0, 2)[::s])
    far = dot(w, X[other]) + b
    places = "; ".join(
        f"{a}, label {t}, at {x}" for a, t, x in sorted(zip(names, y, X, strict=True))
    )
    figure = Plot("A line through <<crosses>>, and four examples: <<places>>.", (0, 8), (0, 8))
    styles = ["positive", "negative"][::s]
    figure.boundary(w, b)
    figure.points(crosses, "cross")
    figure.points(X[:2], styles[0], names[:2])
    figure.points(X[2:], styles[1], names[2:])
    figure.solution()
    figure.boundary(w, -lowest, "dashed")
    figure.boundary(w, -highest, "dashed")

    def check():
        import numpy as np

        from slmlib import linear

        theta = np.linalg.solve([[*x, 1] for x in (*crosses, X[0])], [0, 0, score])
        good = [t for t in np.arange(-90.5, 90) if linear.margins(w, X, y, t).min() > 0]
        margins = linear.margins(theta[:2], X, y, theta[2])
        return [theta, margins[other], (good[0] - 0.5, good[-1] + 0.5)]

    return Instance(
        r"""
        The line through the two crosses is the boundary of a classifier with the score
        $f(\mathbf{x}) = \mathbf{w}^\top\mathbf{x} + b$. Circles have the label $+1$, and triangles
        $-1$. Example <<names[0]>> has the margin $y f(\mathbf{x}) = <<s * score>>$.
        """,
        [
            vector(
                "Find the weights and the offset.",
                ["w_1", "w_2", "b"],
                [*w, b],
                solution=r"""
                The weights are perpendicular to the line from $<<crosses[0]>>$ to $<<crosses[1]>>$,
                and both crosses score 0. So $(w_1, w_2, b)$ is a multiple of $<<[*n, c]>>$, which
                gives <<names[0]>> the margin $<<s * score // k>>$. The multiple must be <<k>>.
                """,
                marks=[
                    (1, "A normal to the line."),
                    (1, "Its offset."),
                    (1, "The sign and scale."),
                ],
                slips=[
                    (
                        [-v for v in (*w, b)],
                        "A negative margin puts the example on the wrong side.",
                    ),
                    ([*n, c], "That is the right line, but the given margin also fixes the scale."),
                ],
            ),
            number(
                "Find the margin of example <<names[other]>>.",
                "m",
                -far,
                solution=r"At $<<X[other]>>$ the score is $<<far>>$, and the label is $-1$.",
                marks=[(1, "The score times the label.")],
                slips=[(far, "That is the score. The margin multiplies it by the label.")],
            ),
            vector(
                r"""
                With the same weights, all four margins are positive exactly when
                $b_{\min} < b < b_{\max}$. Find these two limits.
                """,
                [r"b_{\min}", r"b_{\max}"],
                [-lowest, -highest],
                solution=r"""
                The lowest $\mathbf{w}^\top\mathbf{x}$ of a circle is $<<lowest>>$, and adding $b$
                must make it positive. The highest of a triangle is $<<highest>>$, and adding $b$
                must make it negative. The dashed lines are the two limits.
                """,
                marks=[(1, "Finds the critical example of each class."), (1, "Both limits.")],
                slips=[([highest, lowest], "These limit the threshold, which is $-b$.")],
            ),
        ],
        check,
        locals(),
        figure,
    )
