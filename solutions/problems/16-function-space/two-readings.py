from slmcourse.problems import Instance, dot, need, number, problem, solve, tidy, vector


@problem("A posterior from two readings", kind="computing", minutes=11, marks=7)
def draw(rng):
    p, x, q = sorted(rng.sample(range(1, 8), 3))
    lam, y = rng.randint(1, 3), rng.sample([-4, -3, -2, -1, 1, 2, 3, 4, 5, 6], 2)
    K, A, k = [[p, p], [p, q]], [[p + lam, p], [p, q + lam]], (p, x)
    beta, c = solve(A, y), solve(A, k)
    mean, explained = dot(k, beta), dot(k, c)
    need(all(beta) and mean and tidy(beta, c) and not tidy(beta, denominator=1))

    def check():
        import numpy as np

        # The function is a random walk, so condition its independent steps on the readings.
        walk = np.tri(q)
        seen, asked = walk[[p - 1, q - 1]], walk[x - 1]
        covariance = np.linalg.inv(np.eye(q) + seen.T @ seen / lam)
        steps = covariance @ seen.T @ y / lam
        return [(y - seen @ steps) / lam, asked @ steps, asked @ covariance @ asked + lam]

    return Instance(
        r"""
        A Gaussian process $f$ on $x \ge 0$ has the mean 0 and the kernel $k(x, z) = \min(x, z)$. A
        reading is a value of $f$ plus independent Gaussian noise, with mean 0 and variance
        $\lambda = <<lam>>$. We read $y_1 = <<y[0]>>$ at $x_1 = <<p>>$, and $y_2 = <<y[1]>>$ at
        $x_2 = <<q>>$.
        """,
        [
            vector(
                r"The posterior mean is $\beta_1k(x_1, \cdot) + \beta_2k(x_2, \cdot)$. Find the coefficients.",
                r"\boldsymbol{\beta}",
                beta,
                solution=r"""
                They are those of kernel ridge regression, and solve
                $(K + \lambda I)\boldsymbol{\beta} = \mathbf{y}$ with $K + \lambda I = <<A>>$ and
                $\mathbf{y} = <<y>>$.
                """,
                marks=[(1, r"The matrix $K + \lambda I$."), (1, "Solves the system.")],
                slips=[
                    (solve(K, y), r"That passes through the readings. The noise adds $\lambda I$."),
                    (
                        solve([[v + lam for v in row] for row in K], y),
                        "The noise is independent, so it adds only to the diagonal.",
                    ),
                ],
            ),
            number(
                "Find the posterior mean of $f(<<x>>)$.",
                r"\text{mean}",
                mean,
                solution=r"""
                The kernel's values between <<x>> and the two inputs are $\mathbf{k} = <<k>>$, and
                the mean is $\mathbf{k}^\top\boldsymbol{\beta} = <<p>> \cdot <<beta[0]>> + <<x>>
                \cdot <<beta[1]>>$.
                """,
                marks=[(1, "The two kernel values."), (1, "The mean.")],
                slips=[(dot((p, q), beta), "The bump of the second input is still rising here.")],
            ),
            number(
                "Find the posterior variance of a new *reading* at $x = <<x>>$.",
                r"\text{variance}",
                x - explained + lam,
                solution=r"""
                Solving $(K + \lambda I)\mathbf{c} = \mathbf{k}$ gives $\mathbf{c} = <<c>>$. The
                value of $f$ has the variance $k(x, x) - \mathbf{k}^\top\mathbf{c} = <<x>> -
                <<explained>>$, and a new reading adds its own noise, $\lambda = <<lam>>$.
                """,
                marks=[
                    (1, r"Finds $\mathbf{k}^\top(K + \lambda I)^{-1}\mathbf{k}$."),
                    (1, "Subtracts it from the prior variance."),
                    (1, "Adds the noise."),
                ],
                slips=[
                    (x - explained, "That is the variance of $f$. A reading has noise too."),
                    (
                        explained + lam,
                        r"The readings remove $\mathbf{k}^\top\mathbf{c}$ from the variance.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
