from itertools import product
from math import exp

from slmcourse.problems import Fraction, Instance, Plot, number, problem

# The sizes of the two classes, a fee at which the smaller one needs slack, and the grid's step.
SHAPES = [
    (few, many, Fraction(fee, n), Fraction(1, n))
    for few, many, fee, n in product((1, 2, 3), (3, 4, 5), range(1, 8), (4, 5))
    if few < many and few + many > 4 and few * fee % many == 0 and fee + few * fee // many < 2 * n
]


@problem("Hills and hollows", kind="picture", minutes=11, marks=7)
def draw(rng):
    (few, many, C, step), s = rng.choice(SHAPES), rng.choice([1, -1])
    y = rng.sample([s] * many + [-s] * few, few + many)
    X = [2 * (i + 1) for i in range(len(y))]
    a = Fraction(few, many) * C
    b, mean = s * (1 - a), Fraction(sum(y), len(y))
    heights = [s * a if label == s else -s * C for label in y]
    tips = [(x, b + height) for x, height in zip(X, heights, strict=True)]
    norm, slack = many * a**2 + few * C**2, 1 - C + s * b
    wrong_fees = [(a, "The <<larger>> examples have margin 1, and need not be at the bound.")]
    if slack not in (a, C):
        wrong_fees.append((slack, "That is a violator's slack, and not its multiplier."))
    larger, smaller = ["positive", "negative"][::s]

    figure = Plot(
        """A curve is level at <<b>>, but for a narrow hill or hollow at each example. The tips
        are at <<tips>>, and the labels are <<y>>.""",
        (0, X[-1] + 2),
        (-1 - step, 1 + step),
        labels=("x", "f(x)"),
        steps=(2, step),
        same_scale=False,
    )
    level, bump = float(b), [(n / 10, exp(-6 * (n / 10) ** 2)) for n in range(-10, 10)]
    bumps = [
        (x + u, level + float(h) * v) for x, h in zip(X, heights, strict=True) for u, v in bump
    ]
    figure.line([(0, b), *bumps, (X[-1] + 2, b)])
    for tip, label in zip(tips, y, strict=True):
        figure.points([tip], "positive" if label > 0 else "negative")

    def check():
        import numpy as np

        from slmlib import kernels, svm

        inputs = [[x] for x in X]
        fit, hard = (
            svm.smo(inputs, y, C=fee, kernel=kernels.Gaussian(6.0), tol=1e-9)
            for fee in (float(C), 100)
        )
        assert np.allclose(fit.decision_function(inputs), [float(tip) for _, tip in tips])
        return [fit.b, fit.alpha.max(), fit.norm**2, hard.b]

    return Instance(
        r"""
        A soft-margin support vector machine with an offset is trained on the real line, with the
        kernel $k(x, z) = e^{-6(x - z)^2}$. The figure shows its score,
        $f(x) = \sum_j \alpha_j y_j\,k(x_j, x) + b$, where $0 \le \alpha_j \le C$. Every training
        example is marked on the curve, with a circle for the label $+1$ and a triangle for $-1$.
        Take the kernel of two different examples to be 0. All the heights that you need are
        multiples of $<<step>>$.
        """,
        [
            number(
                "Find the offset.",
                "b",
                b,
                solution="Away from the examples every kernel value vanishes, and the score is $b$.",
                marks=[(1, "Reads the level part of the curve.")],
                slips=[(0, "Far from the examples the sum vanishes, but the offset remains.")],
            ),
            number(
                "Find the fee $C$.",
                "C",
                C,
                solution=r"""
                An example scores $\alpha_i y_i + b$, so its multiplier is the distance of its tip
                from the level $b$. A <<smaller>> example has the margin $<<C - s * b>>$. That is
                below 1, so its multiplier is $C$.
                """,
                marks=[(1, "Finds a violator."), (1, "Measures its tip from the level $b$.")],
                slips=wrong_fees,
            ),
            number(
                "Find the squared length of the weights in feature space.",
                r"\lVert\mathbf{w}\rVert^2",
                norm,
                solution=r"""
                The Gram matrix is the identity, so
                $\lVert\mathbf{w}\rVert^2 = \sum_{i,j} \alpha_i\alpha_j y_i y_j K_{ij} = \sum_i \alpha_i^2
                = <<many>> \cdot <<a>>^2 + <<few>> \cdot <<C>>^2$.
                """,
                marks=[(1, "Reduces the double sum to the squares."), (1, "The value.")],
                slips=[(2 * few * C, r"That is $\sum_i \alpha_i$, which needs a hard margin.")],
            ),
            number(
                "The machine is trained again with $C = 100$, and uses no slack. Find its offset.",
                "b",
                mean,
                solution=r"""
                Each class needs support vectors, and its examples are interchangeable, so all have
                margin 1: $\alpha_i y_i + b = y_i$. Sum over the <<len(y)>> examples. Balance removes
                the multipliers, so $b$ is the mean label.
                """,
                marks=[(1, "Gives every example the margin 1."), (1, "Uses balance to find $b$.")],
                slips=[
                    (0, "With classes of unequal size, equal multipliers would not balance."),
                    (b, "The bounded multipliers can now grow, and the offset moves with them."),
                ],
            ),
        ],
        check,
        locals(),
        figure,
    )
