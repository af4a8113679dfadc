from itertools import product

from slmcourse.problems import Fraction, Instance, dot, need, number, problem, table, vector

GRID = list(product(range(-3, 5), repeat=2))


@problem("Measuring a margin", kind="computing", minutes=8, marks=6)
def draw(rng):
    w = [v * rng.choice([1, -1]) for v in rng.sample([3, 4], 2)]
    b, y = rng.choice([-5, -3, -2, -1, 1, 2, 3, 5]), rng.sample([1, 1, -1, -1], 4)
    X = [rng.choice([x for x in GRID if 2 <= s * (dot(w, x) + b) <= 14]) for s in y]
    margins = [s * (dot(w, x) + b) for x, s in zip(X, y, strict=True)]
    plus, minus = (min(m for m, s in zip(margins, y, strict=True) if s == side) for side in (1, -1))
    least, shift = min(margins), Fraction(minus - plus, 2)
    need(len(set(margins)) == 4 and least in (2, 3, 4) and shift.denominator == 1)
    widest = Fraction(plus + minus, 10)
    data = table(["$i$", 1, 2, 3, 4], [r"$\mathbf{x}_i$", *X], ["$y_i$", *y])

    def check():
        import numpy as np

        from slmlib import svm

        rho = svm.geometric_margin(w, X, y, b)
        best = max(range(-15, 16), key=lambda t: svm.geometric_margin(w, X, y, t))
        return [
            rho,
            np.array([*w, b]) * svm.half_width(w) / rho,
            (best, svm.geometric_margin(w, X, y, best)),
        ]

    return Instance(
        r"""
        The classifier with $\mathbf{w} = <<w>>$ and $b = <<b>>$ separates these examples. Its
        *geometric margin* $\rho$ is the distance from its boundary to the nearest of them.

        <<data>>
        """,
        [
            number(
                "Find its geometric margin.",
                r"\rho",
                Fraction(least, 5),
                solution=r"The functional margins are $<<margins>>$. Divide the least by $\lVert\mathbf{w}\rVert = 5$.",
                marks=[(1, "The functional margins."), (1, "The distance.")],
                slips=[
                    (least, r"That is a functional margin. Divide it by $\lVert\mathbf{w}\rVert$."),
                    (
                        Fraction(1, 5),
                        r"The margin is $1/\lVert\mathbf{w}\rVert$ only in canonical form.",
                    ),
                ],
            ),
            vector(
                "Write the same classifier in canonical form.",
                ["w_1", "w_2", "b"],
                [Fraction(v, least) for v in (*w, b)],
                solution="The smallest functional margin must be 1, so divide the weights and the offset by <<least>>.",
                marks=[(1, "The canonical form.")],
                slips=[
                    (
                        [*(Fraction(v, least) for v in w), b],
                        "Unless the offset is scaled too, the boundary moves.",
                    ),
                    (
                        [Fraction(v, 5) for v in (*w, b)],
                        "Canonical form fixes the smallest margin, not the length of the weights.",
                    ),
                ],
            ),
            vector(
                r"Keep $\mathbf{w} = <<w>>$. Find the offset with the greatest geometric margin, and that margin.",
                ["b", r"\rho"],
                [b + shift, widest],
                solution=r"""
                The least functional margin is <<plus>> among the positive examples, and <<minus>>
                among the negative ones. Raising $b$ adds to the first what it takes from the
                second, so the best change, $<<shift>>$, makes both <<(plus + minus) // 2>>.
                """,
                marks=[
                    (1, "Balances the nearest example of each class."),
                    (1, "The offset."),
                    (1, "The margin."),
                ],
                slips=[
                    ([b - shift, widest], "That moves the boundary towards the nearer class."),
                    ([b + shift, 2 * widest], "That is the whole band. The margin is half of it."),
                ],
            ),
        ],
        check,
        locals(),
    )
