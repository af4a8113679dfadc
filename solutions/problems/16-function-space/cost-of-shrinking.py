from slmcourse.problems import Fraction, Instance, number, problem, written


@problem("How far ridge regression misses", kind="proof", minutes=17, marks=10, hard=True)
def draw(rng):
    B, N, inverse = (
        rng.randint(2, 6),
        rng.choice([50, 100, 150, 200, 300, 400, 900]),
        rng.choice([2, 5, 10]),
    )
    error = Fraction(1, inverse)
    lam = 4 * N * error**2 / B**2

    def check():
        import numpy as np
        from scipy.optimize import minimize_scalar

        from slmlib import rkhs

        # The worst case has all inputs equal, so search over the one eigenvalue of their Gram matrix.
        def total(mu):
            beta = rkhs.ridge([[mu]], [B * np.sqrt(mu)], 1.0)
            return beta @ beta

        worst = minimize_scalar(lambda mu: -total(mu), bounds=(0.01, 20))
        return [N * float(error) ** 2 / -worst.fun]

    return Instance(
        r"""
        The targets of $N = <<N>>$ examples are the exact values $y_i = g(\mathbf{x}_i)$ of a
        function $g$ in a kernel's space, with $\lVert g\rVert \le <<B>>$. Kernel ridge regression
        with $\lambda > 0$ fits $f = \sum_i \beta_i k(\mathbf{x}_i, \cdot)$, where $(K + \lambda
        I)\boldsymbol{\beta} = \mathbf{y}$. Its residuals are $r_i = y_i - f(\mathbf{x}_i)$.
        """,
        [
            written(
                r"Prove that $\sum_i r_i^2 = \lambda\langle f, g - f\rangle$.",
                solution=r"""
                The fitted values are $K\boldsymbol{\beta}$, so the system says that
                $r_i = \lambda\beta_i$. By the reproducing property, $\langle k(\mathbf{x}_i,
                \cdot), g - f\rangle = g(\mathbf{x}_i) - f(\mathbf{x}_i) = r_i$. Multiply by
                $\lambda\beta_i$ and sum over $i$. The left side becomes
                $\lambda\langle f, g - f\rangle$, and the right side $\sum_i r_i^2$.
                """,
                marks=[
                    (1, r"Shows that $r_i = \lambda\beta_i$."),
                    (2, "Applies the reproducing property to $g - f$."),
                    (1, "Sums."),
                ],
                slips=["Writing $g$ as a sum of the training bumps. It need not be one."],
            ),
            written(
                r"""
                Deduce that $\lVert f\rVert \le \lVert g\rVert$, and that
                $\sum_i r_i^2 \le \frac14\lambda\lVert g\rVert^2$.
                """,
                solution=r"""
                By the Cauchy–Schwarz inequality,
                $$0 \le \sum_i r_i^2 \le \lambda\lVert f\rVert\bigl(\lVert g\rVert - \lVert f\rVert\bigr).$$
                So either $f = 0$ or the bracket is not negative, and in both cases
                $\lVert f\rVert \le \lVert g\rVert$. The parabola $t(\lVert g\rVert - t)$ is
                greatest at $t = \frac12\lVert g\rVert$, where it equals $\frac14\lVert g\rVert^2$.
                """,
                marks=[
                    (1, "Applies the Cauchy–Schwarz inequality."),
                    (1, "The bound on the norm."),
                    (2, r"Maximises over $\lVert f\rVert$."),
                ],
                slips=[
                    r"Comparing the objectives of $f$ and $g$. That loses the factor $\frac14$."
                ],
            ),
            number(
                r"""
                Find the largest $\lambda$ for which the bound $\sum_i r_i^2 \le
                \frac14\lambda\lVert g\rVert^2$ guarantees a root mean square residual of at most
                $<<float(error)>>$.
                """,
                r"\lambda",
                lam,
                solution=r"""
                We need $\sum_i r_i^2 \le <<N>> \cdot <<float(error)>>^2 = <<N * error**2>>$, and
                the bound is at most $\frac14\lambda \cdot <<B**2>>$. Set the two equal.
                """,
                marks=[(1, "Turns the root mean square into a sum."), (1, "The value.")],
                slips=[
                    (lam / N, "The bound is on the sum of the squares, not on their mean."),
                    (lam * B, r"The bound has the square of $\lVert g\rVert$."),
                ],
            ),
        ],
        check,
        locals(),
    )
