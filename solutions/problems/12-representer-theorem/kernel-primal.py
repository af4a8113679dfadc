from slmcourse.problems import Fraction, Instance, dot, need, number, problem, vector


@problem("The kernel primal at a point", kind="computing", minutes=6, marks=4)
def draw(rng):
    features = [tuple(rng.choices([-1, 0, 1, 1], k=4)) for _ in range(3)]
    K = [[dot(p, q) for q in features] for p in features]
    y, beta = rng.sample([1, -1, rng.choice([1, -1])], 3), rng.choices([-2, -1, 1, 2], k=3)
    b, lam = rng.choice([-2, -1, 1, 2]), Fraction(1, rng.choice([2, 4, 5]))
    sums = [dot(row, beta) for row in K]
    margins = [label * (value + b) for value, label in zip(sums, y, strict=True)]
    need(len(set(features)) == 3 and all(map(any, features)) and -4 <= min(margins) < 0)
    need(max(margins) > 1 and [K[0][1], K[0][2], K[1][2]].count(0) < 2)
    loss, norm = sum(max(1 - m, 0) for m in margins), dot(beta, sums)
    signed = [value * label for value, label in zip(beta, y, strict=True)]

    def check():
        import numpy as np

        from slmlib import linear, losses, representer

        w = np.dot(beta, features)
        report = representer.check(w, features, y, losses.hinge, float(lam), b=b)
        return [linear.margins(w, features, y, b), report.objective]

    return Instance(
        r"""
        Three examples have the labels $\mathbf{y} = <<y>>$, and under a kernel with the feature map
        $\boldsymbol{\phi}$ their Gram matrix is $$K = <<K>>.$$ A classifier has the weights
        $\mathbf{w} = \sum_j \beta_j\boldsymbol{\phi}(\mathbf{x}_j)$, with
        $\boldsymbol{\beta} = <<beta>>$, and the offset $b = <<b>>$.
        """,
        [
            vector(
                r"Find the margins $m_i = y_i(\mathbf{w}^\top\boldsymbol{\phi}(\mathbf{x}_i) + b)$.",
                r"\mathbf{m}",
                margins,
                solution=r"""
                The inner products with the weights are $K\boldsymbol{\beta} = <<sums>>$. Add the
                offset, and multiply by the labels.
                """,
                marks=[(1, r"Finds $K\boldsymbol{\beta}$."), (1, "The margins.")],
                slips=[
                    (
                        [label * (dot(row, signed) + b) for row, label in zip(K, y, strict=True)],
                        r"Unlike a multiplier, a coefficient $\beta_j$ already contains its sign.",
                    ),
                    ([value + b for value in sums], "Those are the scores, without the labels."),
                ],
            ),
            number(
                r"""
                Evaluate $L = \sum_i \max(1 - m_i, 0) + \lambda\lVert\mathbf{w}\rVert^2$ for
                $\lambda = <<lam>>$.
                """,
                "L",
                loss + lam * norm,
                solution=r"""
                The hinge losses sum to <<loss>>, and
                $\lVert\mathbf{w}\rVert^2 = \boldsymbol{\beta}^\top K\boldsymbol{\beta} = <<norm>>$.
                """,
                marks=[
                    (1, r"Finds $\lVert\mathbf{w}\rVert^2$ from the Gram matrix."),
                    (1, "The value."),
                ],
                slips=[
                    (
                        loss + lam * dot(beta, beta),
                        "That penalises the coefficients, not the weights.",
                    ),
                    (
                        loss + lam * dot(sums, sums),
                        r"$\lVert K\boldsymbol{\beta}\rVert^2$ has one $K$ too many.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
