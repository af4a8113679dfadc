from itertools import product

from slmcourse.problems import Fraction, Instance, dot, need, number, problem, table, tidy

GRID = list(product(range(-2, 4), repeat=2))


@problem("Trapping the optimum", kind="computing", minutes=10, marks=8)
def draw(rng):
    w = rng.choice([1, 2, -1, -2]), rng.choice([1, 2, -1, -2])
    b, least = rng.choice([-2, -1, 1, 2]), rng.choice([2, 3])
    positive = [x for x in GRID if least <= dot(w, x) + b <= least + 2]
    negative = [x for x in GRID if least <= -dot(w, x) - b <= least + 2]
    need(len(positive) > 1 and negative)
    X, y = [*rng.sample(positive, 2), rng.choice(negative)], [1, 1, -1]
    margins = [label * (dot(w, x) + b) for x, label in zip(X, y, strict=True)]
    alpha = rng.choice([(1, 1, 2), (1, 2, 3), (2, 1, 3)])
    reply = [dot([alpha[0], alpha[1], -alpha[2]], column) for column in zip(*X, strict=True)]
    total, squared = sum(alpha), dot(reply, reply)
    t = Fraction(total, squared)
    lower, upper = t * total / 2, Fraction(dot(w, w), 2 * least**2)
    need(min(margins) == least and all(reply) and squared <= 130)
    need(lower < upper and tidy(lower, upper, denominator=20))
    data = table(["$i$", 1, 2, 3], [r"$\mathbf{x}_i$", *X], ["$y_i$", *y])

    def check():
        import numpy as np
        from scipy.optimize import minimize_scalar

        from slmlib import svm

        best = minimize_scalar(lambda t: -svm.dual_objective(abs(t) * np.array(alpha), X, y))
        above = 0.5 / svm.geometric_margin(w, X, y, b) ** 2
        assert -best.fun - 1e-9 <= svm.hard_margin_primal(X, y).objective <= above + 1e-9
        return [svm.dual_objective(alpha, X, y), -best.fun, above]

    return Instance(
        r"""
        We want bounds on the optimal value of the hard-margin problem, with an offset, for these
        examples, without solving it.

        <<data>>

        The primal objective is $\frac12\lVert\mathbf{w}\rVert^2$, and the dual objective is
        $g(\boldsymbol{\alpha}) = \sum_i \alpha_i - \frac12\lVert\sum_i \alpha_i y_i\mathbf{x}_i\rVert^2$.
        The multipliers $\boldsymbol{\alpha} = <<alpha>>$ are feasible.
        """,
        [
            number(
                "Evaluate the dual objective at these multipliers.",
                r"g(\boldsymbol{\alpha})",
                total - Fraction(squared, 2),
                solution=r"""
                Here $\sum_i \alpha_i y_i\mathbf{x}_i = <<reply>>$, of squared length <<squared>>,
                so $g = <<total>> - \tfrac12 \cdot <<squared>>$. This lower bound is of no use, since
                the primal objective is never negative.
                """,
                marks=[(1, r"Finds $\sum_i \alpha_i y_i\mathbf{x}_i$."), (1, "The value.")],
                slips=[
                    (total - squared, r"The squared length has a factor $\frac12$."),
                    (Fraction(squared, 2) - total, r"That is $-g$, which solvers minimise."),
                ],
            ),
            number(
                r"Find the best lower bound that a multiple $t\boldsymbol{\alpha}$ gives.",
                r"\text{lower bound}",
                lower,
                solution=r"""
                For $t \ge 0$ the multipliers stay non-negative and balanced, and
                $g(t\boldsymbol{\alpha}) = <<total>>t - <<Fraction(squared, 2)>>t^2$. This is
                greatest at $t = <<t>>$, and by weak duality its value there is a lower bound.
                """,
                marks=[
                    (1, "Writes $g$ as a quadratic in $t$."),
                    (1, "Maximises it."),
                    (1, "The bound."),
                ],
                slips=[
                    (t, "That is the best $t$. The bound is the value of $g$ there."),
                    (2 * lower, r"That is $\sum_i t\alpha_i$. The squared length takes half back."),
                ],
            ),
            number(
                r"""
                The classifier $\mathbf{w} = <<w>>$, $b = <<b>>$ separates the examples. Find the
                best upper bound that a multiple $(c\mathbf{w}, cb)$ gives.
                """,
                r"\text{upper bound}",
                upper,
                solution=r"""
                The margins are $<<margins>>$, and they scale with $c$. The least feasible $c$ is
                therefore $<<Fraction(1, least)>>$, at which the primal objective is
                $\tfrac12 \cdot <<dot(w, w)>> \cdot <<Fraction(1, least)>>^2$. So the optimum lies
                between $<<lower>>$ and $<<upper>>$.
                """,
                marks=[
                    (1, "Computes the margins."),
                    (1, "Scales the smallest margin to 1."),
                    (1, "The bound."),
                ],
                slips=[
                    (
                        upper * least**2,
                        "That bound holds, but a smaller multiple is still feasible.",
                    ),
                    (upper * least, "The objective scales with $c^2$, not with $c$."),
                ],
            ),
        ],
        check,
        locals(),
    )
