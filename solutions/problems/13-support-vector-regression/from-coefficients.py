from slmcourse.problems import Fraction, Instance, dot, need, number, problem, signed_sum, table

INPUTS = [1, 2, 3, 4]


def bumps(x):
    return [max(2 - abs(x - z), 0) for z in INPUTS]


@problem("From coefficients to a curve", kind="computing", minutes=11, marks=7)
def draw(rng):
    C, epsilon, s = rng.randint(3, 5), rng.randint(2, 3), rng.choice([1, -1])
    share, excess = rng.randint(1, C - 1), rng.randint(1, 3)
    b = rng.choice([-4, -3, -2, -1, 1, 2, 3, 4])
    # Each example's coefficient and residual: outside the tube, twice on an edge, and inside.
    rows = [(C, epsilon + excess), (-share, -epsilon), (share - C, -epsilon), (0, 1)]
    order = rng.sample(range(4), 4)
    beta, r = ([s * rows[k][column] for k in order] for column in (0, 1))
    out, lost, free = (order.index(k) for k in range(3))
    K = [bumps(x) for x in INPUTS]
    sums = [dot(row, beta) for row in K]
    y = [v + b + residual for v, residual in zip(sums, r, strict=True)]
    new = Fraction(rng.choice([3, 5, 7]), 2)
    score, squared = dot(bumps(new), beta) + b, dot(beta, sums)
    need(score)
    value = Fraction(squared, 2) + C * excess
    shown = ["?" if i == lost else v for i, v in enumerate(beta)]
    data = table(["$x_i$", *INPUTS], ["$y_i$", *y], [r"$\beta_i$", *shown])
    terms = signed_sum([*(v * c for v, c in zip(bumps(new), beta, strict=True)), b])

    def check():
        from slmlib import svm

        fit = svm.svr_dual(K, y, C, epsilon=epsilon, kernel="precomputed")
        return [fit.b, fit.predict([[float(v) for v in bumps(new)]])[0], fit.objective]

    return Instance(
        r"""
        Support vector regression minimises $\frac12\lVert\mathbf{w}\rVert^2 + C\sum_i
        [\lvert y_i - f(x_i)\rvert - \varepsilon]_+$, here with $C = <<C>>$,
        $\varepsilon = <<epsilon>>$, an unpenalised offset, and the kernel
        $k(x, z) = [2 - \lvert x - z\rvert]_+$. The solution for four examples is
        $f(x) = \sum_j \beta_j k(x_j, x) + b$, but one coefficient has been lost.

        <<data>>
        """,
        [
            number(
                "Recover the lost coefficient, and use it to find the offset.",
                "b",
                b,
                solution=r"""
                The coefficients sum to zero, so $\beta_<<lost + 1>> = <<beta[lost]>>$. The sums
                $\sum_j \beta_j k(x_j, x_i)$ are then $K\boldsymbol{\beta} = <<sums>>$. Example
                <<free + 1>> is free, since $0 < \lvert\beta_<<free + 1>>\rvert < C$. Its residual
                therefore has the size $\varepsilon$ and the sign of its coefficient, and
                $b = <<y[free]>> - <<sums[free]>> - <<r[free]>>$.
                """,
                marks=[
                    (1, "The lost coefficient, by balance."),
                    (1, "Puts a free support vector on the edge that its sign demands."),
                    (1, "The offset."),
                ],
                slips=[
                    (b + r[free], "A free support vector lies on an edge, not on the curve."),
                    (
                        b + 2 * r[free],
                        "A positive coefficient belongs to the upper edge, and a negative one to the lower.",
                    ),
                    (b + s * excess, r"An example with $\lvert\beta_i\rvert = C$ may lie outside."),
                ],
            ),
            number(
                "Predict the target at $x = <<float(new)>>$.",
                "f(<<float(new)>>)",
                score,
                solution=r"""
                The four kernel values are $<<bumps(new)>>$, so the prediction is
                $<<terms>>$.
                """,
                marks=[(1, "The prediction, with the offset found.")],
                slips=[(score - b, "The prediction includes the offset.")],
            ),
            number(
                "Find the least value of the objective.",
                "P",
                value,
                solution=r"""
                The squared norm is $\boldsymbol{\beta}^\top K\boldsymbol{\beta} = <<squared>>$. The
                residuals are $<<r>>$, so only example <<out + 1>> lies outside the tube. Its loss
                is <<excess>>, and $P = \tfrac12 \cdot <<squared>> + <<C>> \cdot <<excess>>$. The
                dual objective has the same value.
                """,
                marks=[(1, "The squared norm."), (1, "The losses."), (1, "The value.")],
                slips=[
                    (value + C * epsilon, "A loss is measured from the edge, not from the curve."),
                    (squared + C * excess, r"The squared norm has a factor $\frac12$."),
                ],
            ),
        ],
        check,
        locals(),
    )
