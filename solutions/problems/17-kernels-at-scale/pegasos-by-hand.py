from slmcourse.problems import Fraction, Instance, dot, need, problem, table, vector

INPUTS = [(a, b) for a in range(-2, 4) for b in range(-2, 4) if a and b]


@problem("Three updates of Pegasos", kind="computing", minutes=10, marks=7)
def draw(rng):
    X, y, lam = rng.sample(INPUTS, 4), rng.sample([1, 1, -1, -1], 4), rng.choice([1, 4])
    drawn = rng.sample(range(4), 3)
    z = [[y[i] * v for v in X[i]] for i in drawn]
    rate = Fraction(2, lam)  # N / (2 lam)

    def update(w, t, pulls):
        return [
            (1 - Fraction(1, t)) * u + pulls * rate * v / t
            for u, v in zip(w, z[t - 1], strict=True)
        ]

    w1 = update((0, 0), 1, True)
    m2 = dot(w1, z[1])
    w2 = update(w1, 2, m2 < 1)
    m3 = dot(w2, z[2])
    w3 = update(w2, 3, m3 < 1)
    need((m2 - 1) * (m3 - 1) < 0 and all(w2) and all(w3))
    data = table(["$i$", 1, 2, 3, 4], [r"$\mathbf{x}_i$", *X], ["$y_i$", *y])

    def later(t, before, margin, after):
        if margin < 1:
            working = rf"below 1, so we also add $<<rate / {t}>> \cdot <<z[{t - 1}]>>$"
            slip = update(before, t, False), "The margin is below 1, so the example pulls."
        else:
            working = "above 1, so nothing is added"
            slip = update(before, t, True), "The margin is above 1, so this loss has no slope."
        unshrunk = [v + u / t for u, v in zip(before, after, strict=True)]
        return vector(
            f"Find the weights after update {t}.",
            rf"\mathbf{{w}}_{t}",
            after,
            solution=rf"""
            The penalty multiplies the weights by $<<Fraction({t - 1}, {t})>>$. At the old weights,
            example <<drawn[{t - 1}] + 1>> has the margin $<<m{t}>>$. This is {working}.
            """,
            marks=[(1, "Tests the margin at the old weights."), (1, "The new weights.")],
            slips=[slip, (unshrunk, "The penalty shrinks the weights in every update.")],
        )

    def check():
        from slmlib import scalable

        return list(scalable.pegasos(X, y, lam, [[i] for i in drawn]).iterates[1:])

    return Instance(
        r"""
        Pegasos minimises $L(\mathbf{w}) = \sum_i [1 - y_i\mathbf{w}^\top\mathbf{x}_i]_{+} +
        \lambda\lVert\mathbf{w}\rVert^2$, here with $\lambda = <<lam>>$ and four examples.

        <<data>>

        It starts at $\mathbf{w}_0 = \mathbf{0}$. Update $t = 1, 2, \dots$ draws one example, forms
        from it an unbiased estimate of a subgradient of $L$, and steps against that with the step
        size $1/(2\lambda t)$. The penalty's gradient is used exactly. The first examples drawn are
        <<drawn[0] + 1>>, <<drawn[1] + 1>> and <<drawn[2] + 1>>.
        """,
        [
            vector(
                "Write down the update, and find the weights after update 1.",
                r"\mathbf{w}_1",
                w1,
                solution=r"""
                One example stands for all four, so the estimate is
                $2\lambda\mathbf{w} - 4y_i\mathbf{x}_i$ if its margin is below 1, and
                $2\lambda\mathbf{w}$ otherwise. The update therefore multiplies the weights by
                $1 - 1/t$, and in the first case adds $\frac{2}{\lambda t}y_i\mathbf{x}_i$. At
                $\mathbf{w}_0$ every margin is 0, so $\mathbf{w}_1 = <<rate>> \cdot <<z[0]>>$.
                """,
                marks=[
                    (1, "The subgradient of the hinge."),
                    (1, "The factor $N = 4$."),
                    (1, "The weights."),
                ],
                slips=[
                    (
                        [v / 4 for v in w1],
                        "The losses are summed, so an unbiased estimate has the factor $N$.",
                    ),
                    (
                        [-v for v in w1],
                        r"The step goes against the subgradient, along $y_i\mathbf{x}_i$.",
                    ),
                ],
            ),
            later(2, w1, m2, w2),
            later(3, w2, m3, w3),
        ],
        check,
        locals(),
    )
