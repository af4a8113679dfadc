from itertools import product

from slmcourse.problems import Fraction, Instance, dot, need, number, problem, tidy, vector

GRID = [x for x in product(range(-2, 3), repeat=2) if 0 < dot(x, x) <= 5]


@problem("A kernel machine on two examples", kind="computing", minutes=11, marks=7)
def draw(rng):
    (x1, x2, z), c = rng.sample(GRID, 3), rng.choice([1, 2])
    inner = [dot(x1, x1), dot(x1, x2), dot(x2, x2)]
    K11, K12, K22 = K = [(value + c) ** 2 for value in inner]
    k1, k2 = [(dot(x, z) + c) ** 2 for x in (x1, x2)]
    kappa = K11 + K22 - 2 * K12
    alpha = Fraction(2, kappa)
    b = 1 - alpha * (K11 - K12)
    score = alpha * (k1 - k2) + b
    need(K12 not in (0, K11, K22) and b and score and tidy(alpha, denominator=20))

    def check():
        from slmlib import kernels, svm

        kernel = kernels.Polynomial(2, coef0=c)
        fit = svm.hard_margin_dual([x1, x2], [1, -1], kernel=kernel)
        features = kernel.features([x1, x2])
        entries = (features @ features.T).ravel()[[0, 1, 3]]
        return [entries, fit.alpha[0], fit.b, fit.decision_function([z])]

    return Instance(
        r"""
        A hard-margin support vector machine with an offset uses the kernel
        $k(\mathbf{x}, \mathbf{z}) = (\mathbf{x}^\top\mathbf{z} + <<c>>)^2$. It is trained on a
        positive example $\mathbf{x}_1 = <<x1>>$ and a negative one, $\mathbf{x}_2 = <<x2>>$. Its
        dual maximises $\sum_i \alpha_i - \frac12\sum_{i,j} \alpha_i\alpha_j y_i y_j K_{ij}$ subject
        to $\alpha_i \ge 0$ and $\sum_i \alpha_i y_i = 0$, where $K$ is the Gram matrix.
        """,
        [
            vector(
                "Find the entries of the Gram matrix.",
                ["K_{11}", "K_{12}", "K_{22}"],
                K,
                solution="The inner products are $<<inner>>$. Add <<c>> to each, and square.",
                marks=[(1, "The three entries.")],
                slips=[
                    ([value**2 + c for value in inner], "The constant is added before squaring.")
                ],
            ),
            number(
                "Solve the dual.",
                r"\alpha_1",
                alpha,
                solution=r"""
                By balance $\alpha_2 = \alpha_1$, so the objective is
                $2\alpha_1 - \frac12\alpha_1^2(K_{11} - 2K_{12} + K_{22})$. The bracket is the squared
                distance in feature space, here <<kappa>>, and the peak is at 2 divided by it.
                """,
                marks=[(1, "Writes the objective in one unknown."), (1, "Maximises it.")],
                slips=[
                    (Fraction(2, kappa + 4 * K12), "The cross term carries $y_1y_2 = -1$."),
                    (Fraction(2, kappa + K12), "The double sum has both $K_{12}$ and $K_{21}$."),
                    (alpha / 2, r"Both multipliers count in $\sum_i \alpha_i$."),
                ],
            ),
            number(
                "Find the offset.",
                "b",
                b,
                solution=r"""
                The first example is a support vector, so it scores 1. Hence
                $b = 1 - \alpha_1(K_{11} - K_{12}) = 1 - <<alpha>> \cdot <<K11 - K12>>$.
                """,
                marks=[(1, "Gives a support vector its label as its score."), (1, "The offset.")],
                slips=[
                    (1 - alpha * (K11 + K12), "The negative example's term carries its label."),
                    (1 - alpha * K11, "Both support vectors count in every score."),
                ],
            ),
            number(
                r"Find the score of the new input $\mathbf{z} = <<z>>$.",
                r"f(\mathbf{z})",
                score,
                solution=r"""
                Its kernel values with the two examples are <<k1>> and <<k2>>, so
                $f(\mathbf{z}) = <<alpha>> \cdot (<<k1>> - <<k2>>) + <<b>>$.
                """,
                marks=[(1, "The two kernel values."), (1, "The score.")],
                slips=[
                    (score - b, "The score includes the offset."),
                    (
                        alpha * (dot(x1, z) - dot(x2, z)) + b,
                        "Prediction uses the kernel too, not the plain inner product.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
