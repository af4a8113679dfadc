from itertools import product

from slmcourse.problems import Fraction, Instance, dot, need, number, problem, table, vector

GRID = [x for x in product(range(-3, 4), repeat=2) if any(x)]


@problem("The perceptron by hand", kind="computing", minutes=11, marks=7)
def draw(rng):
    X, y = rng.sample(GRID, 3), rng.sample([1, -1, rng.choice([1, -1])], 3)
    w, updates = (0, 0), []
    for turn, i in product((1, 2), range(3)):
        if (m := y[i] * dot(w, X[i])) <= 0:
            w = w[0] + y[i] * X[i][0], w[1] + y[i] * X[i][1]
            updates.append((turn, i + 1, m, w))
    margins = [s * dot(w, x) for x, s in zip(X, y, strict=True)]
    least, reach = min(margins), max(dot(x, x) for x in X)
    need(least > 1 and len(updates) in (3, 4) and updates[-1][0] == 2)
    early = [after for turn, _, _, after in updates if turn == 1]
    bound = Fraction(reach * dot(w, w), least**2)
    data = table(["$i$", 1, 2, 3], [r"$\mathbf{x}_i$", *X], ["$y_i$", *y])
    trace = table(["pass", "example", "margin", r"new $\mathbf{w}$"], *updates)

    def check():
        import numpy as np

        from slmlib import optimize, svm

        # SGD on the loss max(-m, 0), with a step that cancels the factor N/M.
        rows = np.array(y)[:, None] * np.array(X, float)
        path = optimize.minibatch_descent(
            lambda _: 0.0,
            lambda v, B: -rows[B[0]] * (rows[B[0]] @ v <= 0),
            [0, 0],
            [[0], [1], [2]] * 4,
            4,
            step=0.25,
        ).history.w
        ratio = np.linalg.norm(X, axis=1).max() / svm.geometric_margin(path[-1], X, y)
        return [path[-1], np.diff(path, axis=0).any(axis=1).sum(), ratio**2]

    return Instance(
        r"""
        The perceptron, with no offset, starts at $\mathbf{w} = \mathbf{0}$ and passes through these
        examples in order, until a whole pass brings no mistake. A margin of exactly 0 is a mistake.

        <<data>>
        """,
        [
            vector(
                "Find its final weights.",
                r"\mathbf{w}",
                w,
                solution=r"""
                Each mistake adds $y_i\mathbf{x}_i$ to the weights.

                <<trace>>

                In the third pass the margins are $<<margins>>$, so it stops.
                """,
                marks=[
                    (1, "The rule for an update."),
                    (1, "The first pass."),
                    (1, "The final weights."),
                ],
                slips=[
                    (
                        early[-1],
                        "These are the weights after one pass, and they still make a mistake.",
                    )
                ],
            ),
            number(
                "How many mistakes does it make?",
                "T",
                len(updates),
                solution="There is one for each update, including the first, from zero.",
                marks=[(1, "The count.")],
                slips=[
                    (
                        len(updates) - 1,
                        "The first example has the margin 0, which counts as a mistake.",
                    )
                ],
            ),
            number(
                r"""
                Let $r$ be the greatest length of an input, and $\rho$ the geometric margin of the
                final weights. With these, what is the perceptron's mistake bound, which holds for
                *any* order of the examples? Do not round it.
                """,
                r"\text{bound}",
                bound,
                solution=r"""
                The bound $(r/\rho)^2$ holds for the margin of any separating hyperplane through the
                origin. Here $r^2 = <<reach>>$, and $\rho^2 = <<least>>^2/<<dot(w, w)>>$ is the square
                of the least functional margin over $\lVert\mathbf{w}\rVert^2$.
                """,
                marks=[
                    (1, r"The bound $(r/\rho)^2$."),
                    (1, "The geometric margin."),
                    (1, "The value."),
                ],
                slips=[
                    (
                        Fraction(reach, least**2),
                        "The bound needs the geometric margin, not the functional one.",
                    ),
                    (
                        reach * dot(w, w),
                        r"These weights are not canonical, so $\rho$ is not $1/\lVert\mathbf{w}\rVert$.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
