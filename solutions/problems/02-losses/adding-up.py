from itertools import product

from slmcourse.problems import Fraction, Instance, dot, need, number, problem, table, vector

GRID = list(product(range(-3, 4), repeat=2))


@problem("Adding up the losses", kind="computing", minutes=8, marks=5)
def draw(rng):
    doubled = [v * rng.choice([1, -1]) for v in rng.choice([(1, 2), (2, 1), (1, 4), (3, 2)])]
    b, lam = rng.choice([-2, -1, 1, 2]), rng.choice([2, 3, 4])
    # Twice the margins: a tie, a narrow success, an error, a clear success, and one more of either.
    wrong, clear = rng.sample(range(-4, 0), 2), rng.sample(range(3, 7), 2)
    targets = rng.sample([0, 1, wrong[0], clear[0], rng.choice([wrong[1], clear[1]])], 5)
    y = rng.sample([1, 1, -1, -1, rng.choice([1, -1])], 5)
    pools = [
        [x for x in GRID if dot(doubled, x) + 2 * b == s * m]
        for s, m in zip(y, targets, strict=True)
    ]
    need(all(pools))
    X = [rng.choice(pool) for pool in pools]
    need(len(set(X)) == 5)
    w, margins = [Fraction(v, 2) for v in doubled], [Fraction(m, 2) for m in targets]
    hinges, errors = [max(1 - m, 0) for m in margins], sum(m <= 0 for m in margins)
    squares, penalty = dot(hinges, hinges), lam * dot(w, w)
    data = table(["$i$", 1, 2, 3, 4, 5], [r"$\mathbf{x}_i$", *X], ["$y_i$", *y])

    def check():
        from slmlib import linear, losses

        m = linear.margins(w, X, y, b)
        objective = linear.regularised_objective(w, X, y, losses.squared_hinge, lam, b)
        return [[losses.zero_one(m).sum(), losses.hinge(m).sum()], objective]

    return Instance(
        r"""
        The classifier with $\mathbf{w} = <<w>>$ and $b = <<b>>$ is tried on five examples. A margin
        of exactly 0 counts as an error.

        <<data>>
        """,
        [
            vector(
                "Find its total zero-one loss and its total hinge loss.",
                [r"\text{zero-one}", r"\text{hinge}"],
                [errors, sum(hinges)],
                solution=r"""
                The margins $y_i(\mathbf{w}^\top\mathbf{x}_i + b)$ are $<<margins>>$, of which
                <<errors>> are not positive. The hinge losses $\max(1 - m_i, 0)$ are $<<hinges>>$.
                """,
                marks=[(1, "The margins."), (1, "The errors."), (1, "The total hinge loss.")],
                slips=[
                    ([errors - 1, sum(hinges)], "The example on the boundary counts as an error."),
                    (
                        [errors, sum(hinges) - Fraction(1, 2)],
                        "The hinge also charges a success whose margin is below 1.",
                    ),
                    (
                        [errors, 5 - sum(margins)],
                        "A margin above 1 costs nothing, but earns no refund.",
                    ),
                ],
            ),
            number(
                r"""
                Evaluate $L = \sum_i \ell(m_i) + \lambda\lVert\mathbf{w}\rVert^2$ for the squared
                hinge loss and $\lambda = <<lam>>$.
                """,
                "L",
                squares + penalty,
                solution=r"""
                The squares of the five hinge losses add up to $<<squares>>$. The penalty leaves out
                the offset, and is $<<lam>> \cdot <<dot(w, w)>>$.
                """,
                marks=[(1, "Squares each hinge loss."), (1, "Adds the penalty.")],
                slips=[
                    (
                        sum((1 - m) ** 2 for m in margins) + penalty,
                        "Take the maximum with 0 first, and square afterwards.",
                    ),
                    (squares + penalty + lam * b * b, "The offset is not penalised."),
                    (sum(hinges) ** 2 + penalty, "Square each loss, not their total."),
                ],
            ),
        ],
        check,
        locals(),
    )
