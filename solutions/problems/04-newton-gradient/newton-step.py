from itertools import product

from slmcourse.problems import (
    Fraction,
    Instance,
    dot,
    need,
    number,
    problem,
    signed_sum,
    solve,
    table,
    tidy,
    vector,
)

GRID = [x for x in product(range(-2, 3), repeat=2) if any(x)]


@problem("One Newton step", kind="computing", minutes=13, marks=8)
def draw(rng):
    X, y = rng.sample(GRID, 3), rng.sample([1, -1, rng.choice([1, -1])], 3)
    twice = rng.choice([1, 2])
    u, v = zip(*X, strict=True)
    pull, uu, uv, vv = (dot(y, u), dot(y, v)), dot(u, u), dot(u, v), dot(v, v)
    need(all(pull) and uv)
    lam, g = Fraction(twice, 2), [Fraction(-p, 2) for p in pull]
    a, c, e = Fraction(uu, 4) + twice, Fraction(uv, 4), Fraction(vv, 4) + twice
    H = [[a, c], [c, e]]
    d = solve(H, [-p for p in g])
    need(all(d) and tidy(d, denominator=9) and not tidy(d, denominator=1))
    rows = [signed_sum([4 * h for h in row], ["d_1", "d_2"]) for row in H]
    data = table(["$i$", 1, 2, 3], [r"$\mathbf{x}_i$", *X], ["$y_i$", *y])

    def check():
        import numpy as np

        from slmlib import logistic, optimize

        slope, curvature = (
            f([0, 0], X, y, float(lam)) for f in (logistic.gradient, logistic.hessian)
        )
        step = optimize.newton_direction(slope, curvature)
        return [
            slope,
            curvature[np.triu_indices(2)],
            step,
            -optimize.taylor_model(0, slope, curvature, step),
        ]

    return Instance(
        r"""
        We minimise $L(\mathbf{w}) = \sum_i \ln(1 + e^{-y_i\mathbf{w}^\top\mathbf{x}_i}) +
        \lambda\lVert\mathbf{w}\rVert^2$, with $\lambda = <<lam>>$ and no offset, starting from
        $\mathbf{w} = \mathbf{0}$.

        <<data>>
        """,
        [
            vector(
                "Find the gradient at the start.",
                r"\mathbf{g}",
                g,
                solution=r"""
                Every probability is $\frac12$ and the penalty is flat, so
                $\mathbf{g} = -\frac12\sum_i y_i\mathbf{x}_i = -\frac12<<pull>>$.
                """,
                marks=[(1, r"Each example counts by $\frac12$."), (1, "The gradient.")],
                slips=[
                    ([-p for p in g], "That is the negative gradient."),
                    ([2 * p for p in g], r"Each term has the factor $\sigma(0) = \frac12$."),
                ],
            ),
            vector(
                "Find the Hessian at the start.",
                ["H_{11}", "H_{12}", "H_{22}"],
                [a, c, e],
                solution=r"""
                Every $p_i(1 - p_i)$ is $\frac14$, so
                $H = \frac14\sum_i \mathbf{x}_i\mathbf{x}_i^\top + 2\lambda I$. The sum has the
                diagonal entries <<uu>> and <<vv>>, and $<<uv>>$ off the diagonal.
                """,
                marks=[(1, "The sum over the examples."), (1, "The penalty's term.")],
                slips=[
                    (
                        [a - twice, c, e - twice],
                        "The penalty has no slope at zero, but it does have curvature.",
                    ),
                    ([a - lam, c, e - lam], r"The penalty adds $2\lambda$ to the diagonal."),
                ],
            ),
            vector(
                "Find the weights after one full Newton step.",
                r"\mathbf{w}",
                d,
                solution=r"""
                Multiplied by 4, the system $H\mathbf{d} = -\mathbf{g}$ reads
                $<<rows[0]>> = <<2 * pull[0]>>$ and $<<rows[1]>> = <<2 * pull[1]>>$. We started at
                zero, so its solution is the new $\mathbf{w}$.
                """,
                marks=[(1, "The linear system."), (1, "Its solution.")],
                slips=[
                    ([-p for p in d], r"The step is $-H^{-1}\mathbf{g}$, with a minus sign."),
                    ([-g[0] / a, -g[1] / e], "Dividing by the diagonal ignores $H_{12}$."),
                ],
            ),
            number(
                "By how much does the second-order Taylor model predict that this step lowers $L$?",
                r"\text{fall}",
                -dot(g, d) / 2,
                solution=r"""
                The model changes by $\mathbf{g}^\top\mathbf{d} + \frac12\mathbf{d}^\top H\mathbf{d}$.
                As $H\mathbf{d} = -\mathbf{g}$, this is half of $\mathbf{g}^\top\mathbf{d} = <<dot(g, d)>>$.
                """,
                marks=[(1, "Both terms of the model."), (1, "The fall.")],
                slips=[
                    (
                        -dot(g, d),
                        "That is the tangent's promise. The curvature takes half of it back.",
                    )
                ],
            ),
        ],
        check,
        locals(),
    )
