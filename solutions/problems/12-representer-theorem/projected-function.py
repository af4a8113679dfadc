from itertools import accumulate

from slmcourse.problems import Fraction, Instance, Plot, dot, need, number, problem, vector


@problem("Projecting a function", kind="picture", minutes=12, marks=7)
def draw(rng):
    slopes, (x1, x2) = rng.choices([-2, -1, 0, 1, 2], k=5), rng.choice([(2, 4), (1, 3), (2, 3)])
    f = [0, *accumulate(slopes)]
    first, second = Fraction(f[x1], x1), Fraction(f[x2] - f[x1], x2 - x1)
    need(first and second and first != second and f[x2] and f[5] != f[x2] and max(map(abs, f)) <= 3)
    beta, lam = [first - second, second], rng.choice([2, 3, 4])
    whole, kept = dot(slopes, slopes), x1 * first**2 + (x2 - x1) * second**2
    need(dot(slopes[:x2], slopes[:x2]) > kept)

    figure = Plot(
        """A broken line has the heights <<f>> at 0, 1, 2, 3, 4 and 5, and is level after that. It is
        marked at <<x1>> and <<x2>>.""",
        (0, 7),
        (-3.5, 3.5),
        labels=("x", "score f(x)"),
        same_scale=False,
    )
    figure.line([*enumerate(f), (7, f[5])])
    figure.points([(x1, f[x1]), (x2, f[x2])])
    figure.solution()
    figure.line([(0, 0), (x1, f[x1]), (x2, f[x2]), (7, f[x2])], "dashed")

    def check():
        import numpy as np

        from slmlib import kernels, losses, representer

        kernel, knots = kernels.Pairwise(lambda x, z: min(x[0], z[0])), np.arange(1, 6)[:, None]
        heights, X = np.linalg.solve(kernel(knots, knots), f[1:]), [[x1], [x2]]
        report = representer.check_kernel(
            heights, knots, X, [1, -1], losses.hinge, lam, kernel=kernel
        )
        saving = report.objective - report.projected_objective
        return [report.coefficients, kernel([[6]], X) @ report.coefficients, saving]

    return Instance(
        r"""
        For inputs $x \ge 0$, the kernel $k(x, z) = \min(x, z)$ gives score functions that are broken
        lines through the origin. You may use that the squared norm of such a function's weights is
        $\int_0^\infty f'(x)^2\,dx$. There is no offset.

        The figure shows one such function, which stays level beyond the picture. The only training
        inputs are $x_1 = <<x1>>$ and $x_2 = <<x2>>$. Let
        $f_\parallel(x) = \beta_1 k(x_1, x) + \beta_2 k(x_2, x)$ be its projection on their span in
        feature space.
        """,
        [
            vector(
                r"Draw $f_\parallel$ on the figure, and find its coefficients.",
                r"\boldsymbol{\beta}",
                beta,
                solution=r"""
                The part that the projection removes scores 0 at the training inputs, so
                $f_\parallel$ passes through the two marked points, and bends only there. Its slope is
                $\beta_1 + \beta_2 = <<first>>$ before $x_1$, and $\beta_2 = <<second>>$ from $x_1$ to
                $x_2$.
                """,
                marks=[
                    (1, "The projection keeps the training scores."),
                    (1, r"Relates the slopes to the coefficients, or solves with $K$."),
                    (1, "The coefficients."),
                ],
                slips=[
                    ([f[x1], f[x2]], r"Those are the scores, $K\boldsymbol{\beta}$."),
                    ([first, second], "Those are the slopes. Before $x_1$, both terms are rising."),
                ],
            ),
            number(
                "What score does the projection give the new input 6?",
                r"f_\parallel(6)",
                f[x2],
                solution="Beyond $x_2$ both terms are constant, so the score stays at $f(x_2)$.",
                marks=[(1, "The score.")],
                slips=[
                    (
                        f[5],
                        "The projection keeps the scores of the training inputs, not of new ones.",
                    ),
                    (
                        f[x2] + second * (6 - x2),
                        "The last piece does not go on. The kernel levels off.",
                    ),
                ],
            ),
            number(
                r"""
                The objective is a loss of the two training scores, plus <<lam>> times the squared
                norm. By how much does it fall when $f$ is replaced by $f_\parallel$?
                """,
                r"\text{fall}",
                lam * (whole - kept),
                solution=r"""
                The loss stays the same, whatever it is. The slopes of $f$ on the unit intervals are
                $<<slopes>>$, and their squares sum to <<whole>>. For $f_\parallel$ the integral is
                $<<x1>> \cdot <<first>>^2 + <<x2 - x1>> \cdot <<second>>^2 = <<kept>>$. Multiply the
                difference by <<lam>>.
                """,
                marks=[
                    (1, "The loss is unchanged."),
                    (1, "The two squared norms."),
                    (1, "The fall."),
                ],
                slips=[
                    (whole - kept, "That is the fall in the squared norm, without its weight."),
                    (
                        lam * (whole - dot(beta, beta)),
                        r"The squared norm is not $\boldsymbol{\beta}^\top\boldsymbol{\beta}$.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
        figure,
    )
