from slmcourse.problems import (
    Fraction,
    Instance,
    need,
    number,
    problem,
    signed_sum,
    solve,
    table,
    tidy,
    vector,
)

GAPS = [(1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (1, 4), (4, 1)]


@problem("One example between two", kind="computing", minutes=18, marks=11, hard=True)
def draw(rng):
    (left, right), x2, s = rng.choice(GAPS), rng.randint(-2, 2), rng.choice([1, -1])
    x1, x3, c = x2 - left, x2 + right, rng.choice([Fraction(1, 2), 1, 2, 3, 4])
    X, y = [x1, x2, x3], [s, -s, s]
    p = Fraction(2 * s, left * right)
    q, b = -p * (x1 + x3), s + p * x1 * x3
    squares = [x**2 for x in X]
    beta = solve([squares, X, [1, 1, 1]], [p, q / (2 * c), 0])
    alpha = [value * label for value, label in zip(beta, y, strict=True)]
    norm = p**2 + q**2 / (2 * c)
    need(q and min(alpha) > 0 and max(alpha) < 20 and tidy(alpha, norm, denominator=18))
    data = table(["$i$", 1, 2, 3], ["$x_i$", *X], ["$y_i$", *y])
    roots = "".join(f"({signed_sum([1, -x], ['x', ''])})" if x else "x" for x in (x1, x3))
    unknowns = [r"\alpha_1", r"\alpha_3"]
    by_x, by_square = [[s * (row[0] - row[1]), s * (row[2] - row[1])] for row in (X, squares)]

    def check():
        import numpy as np

        from slmlib import kernels, svm

        kernel = kernels.Polynomial(2, coef0=float(c))
        fit = svm.hard_margin_dual([[x] for x in X], y, kernel=kernel)
        assert len(fit.support) == 3
        scores = fit.decision_function([[5], [6], [7]])
        return [np.polyfit([5, 6, 7], scores, 2), fit.norm**2, fit.alpha]

    return Instance(
        r"""
        No threshold separates these examples on the real line.

        <<data>>

        A hard-margin support vector machine with the kernel $k(x, z) = (xz + <<c>>)^2$ does. Its
        score is $f(x) = \sum_i \alpha_i y_i\,k(x_i, x) + b$, with $\sum_i \alpha_i y_i = 0$. All
        three examples turn out to be support vectors. You will not need the Gram matrix.
        """,
        [
            vector(
                "The score has the form $f(x) = px^2 + qx + r$. Find its coefficients.",
                ["p", "q", "r"],
                [p, q, b],
                solution=r"""
                With a hard margin every support vector scores its own label, and three values fix
                a parabola. The outer two give $f(x) = p\,<<roots>> + <<s>>$, and
                $f(<<x2>>) = <<-s>>$ gives $p = <<p>>$. Multiply out.
                """,
                marks=[
                    (2, "Sees that $f(x_i) = y_i$ fixes the parabola."),
                    (1, "The coefficients."),
                ],
                slips=[
                    (
                        [p / 2, q / 2, b - p * x1 * x3 / 2],
                        "The middle example scores its label, not 0.",
                    ),
                    ([p, -q, b], "Check the sign of the middle term when multiplying out."),
                ],
            ),
            number(
                "Find the squared length of the weight vector in the kernel's feature space.",
                r"\lVert\mathbf{w}\rVert^2",
                norm,
                solution=r"""
                Since $k(x, z) = <<signed_sum([1, 2 * c, c**2], ["x^2z^2", "xz", ""])>>$, the features
                are $x^2$, $\sqrt{2c}\,x$ and $c$, with $c = <<c>>$. By balance the constant feature has
                the weight 0. The others have the weights $p$ and $q/\sqrt{2c}$, so
                $\lVert\mathbf{w}\rVert^2 = p^2 + q^2/(2c)$.
                """,
                marks=[
                    (1, "The features, with their factors."),
                    (1, "The constant feature has no weight."),
                    (1, "Converts the coefficients to weights."),
                    (1, "The value."),
                ],
                slips=[
                    (p**2 + q**2 / c, "The cross term of the kernel has a factor 2."),
                    (norm + (b / c) ** 2, "The constant $r$ is the offset, which is not a weight."),
                ],
            ),
            vector(
                "Find the multipliers.",
                r"\boldsymbol{\alpha}",
                alpha,
                solution=r"""
                Balance gives $\alpha_2 = \alpha_1 + \alpha_3$. In the score, the coefficient of $x^2$
                is $p = \sum_i \alpha_i y_i x_i^2$, and that of $x$ is
                $q = 2c\sum_i \alpha_i y_i x_i$. So $<<signed_sum(by_square, unknowns)>> = <<p>>$ and
                $<<signed_sum(by_x, unknowns)>> = <<q / (2 * c)>>$. As a check, the three multipliers
                are positive and sum to $\lVert\mathbf{w}\rVert^2$.
                """,
                marks=[
                    (1, "Uses balance."),
                    (2, "Compares the coefficients of $x^2$ and of $x$."),
                    (1, "The multipliers."),
                ],
                slips=[
                    (beta, r"Those are the products $\alpha_i y_i$. A multiplier is not negative.")
                ],
            ),
        ],
        check,
        locals(),
    )
