from slmcourse.problems import Fraction, Instance, dot, need, number, problem, written


@problem("The nearer mean", kind="proof", minutes=13, marks=8, exam_only=True)
def draw(rng):
    *features, new = [tuple(rng.choices([-1, 0, 1, 1, 2], k=4)) for _ in range(5)]
    K, values = [[dot(p, q) for q in features] for p in features], [dot(p, new) for p in features]
    plus, minus = [Fraction(K[i][i] + 2 * K[i][i + 1] + K[i + 1][i + 1], 4) for i in (0, 2)]
    b, votes = (minus - plus) / 2, Fraction(dot(values, [1, 1, -1, -1]), 2)
    need(len({*features, new}) == 5 and all(map(any, features)) and max(map(max, K)) <= 9)
    need(b and votes and b + votes)

    def check():
        import numpy as np

        means = np.reshape(features, (2, 2, 4)).mean(axis=1)
        return [np.diff(np.sum((means - point) ** 2, axis=1)) / 2 for point in (0, np.array(new))]

    return Instance(
        r"""
        A kernel $k$ has the feature map $\boldsymbol{\phi}$. Let $\mathbf{u}$ be the mean feature
        vector of the $p$ positive training examples, and $\mathbf{v}$ that of the $n$ negative ones.
        A classifier chooses the class with the nearer mean, by the sign of
        $$f(x) = \tfrac12\lVert\boldsymbol{\phi}(x) - \mathbf{v}\rVert^2
        - \tfrac12\lVert\boldsymbol{\phi}(x) - \mathbf{u}\rVert^2.$$
        """,
        [
            written(
                r"""
                Prove that $f(x) = \sum_j \beta_j\,k(x_j, x) + b$, where the sum is over the training
                examples. Give $\beta_j$ and $b$ without using $\boldsymbol{\phi}$.
                """,
                solution=r"""
                When the squares are expanded, $\lVert\boldsymbol{\phi}(x)\rVert^2$ cancels, and
                $$f(x) = (\mathbf{u} - \mathbf{v})^\top\boldsymbol{\phi}(x)
                + \tfrac12\lVert\mathbf{v}\rVert^2 - \tfrac12\lVert\mathbf{u}\rVert^2.$$
                Writing out the means in the first term gives $\beta_j = 1/p$ for a positive example
                and $\beta_j = -1/n$ for a negative one. The rest is $b$. In it,
                $\lVert\mathbf{u}\rVert^2$ is the sum of $k(x_i, x_j)$ over all positive $i$ and $j$,
                divided by $p^2$, and $\lVert\mathbf{v}\rVert^2$ is the same for the negative class.
                """,
                marks=[
                    (1, "Expands the squares, and cancels."),
                    (1, "The coefficients."),
                    (2, "Writes the squared length of a mean as a double sum, and gives $b$."),
                ],
                slips=["Taking the mean of the inputs first. The feature map is not linear."],
            ),
            number(
                r"""
                Examples 1 and 2 are positive, and 3 and 4 negative. Their Gram matrix is
                $$K = <<K>>.$$ Find the offset.
                """,
                "b",
                b,
                solution=r"""
                The means of the two diagonal blocks are $\lVert\mathbf{u}\rVert^2 = <<plus>>$ and
                $\lVert\mathbf{v}\rVert^2 = <<minus>>$, so
                $b = \frac12(<<minus>> - <<plus>>)$.
                """,
                marks=[(1, "The two squared lengths."), (1, "The offset.")],
                slips=[
                    (-b, "A long positive mean lowers the score."),
                    (
                        Fraction(K[2][2] + K[3][3] - K[0][0] - K[1][1], 4),
                        "The squared length of a mean is not the mean of the squared lengths.",
                    ),
                ],
            ),
            number(
                "A new input has the kernel values $<<values>>$ with the four examples. Find its score.",
                "f(x)",
                votes + b,
                solution=r"""
                The coefficients are $\pm\frac12$, so the sum is $<<votes>>$. Add the offset.
                """,
                marks=[(1, "The sum."), (1, "The score.")],
                slips=[
                    (votes, "Comparing the mean similarities alone leaves out the offset."),
                    (2 * votes + b, "Each class's kernel values are averaged, not summed."),
                ],
            ),
        ],
        check,
        locals(),
    )
