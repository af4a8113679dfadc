from math import ceil

from slmcourse.problems import Fraction, Instance, number, problem, written


@problem("Features of one bit", kind="proof", minutes=17, marks=10, hard=True, exam_only=True)
def draw(rng):
    degrees = rng.choice([18, 30, 36, 45, 54, 60, 72, 108, 120, 126, 135, 144, 150, 162])
    k = 1 - Fraction(degrees, 90)
    inverse = k.denominator * rng.choice([2, 4, 5, 10])
    R = ceil((1 - k**2) * inverse**2)

    def check():
        import numpy as np

        turns = np.radians(np.arange(360) + 0.5)
        terms = np.sign(np.cos(turns)) * np.sign(np.cos(turns - np.radians(degrees)))
        assert np.isclose(terms.mean(), float(k))
        return [np.ceil(terms.var() * inverse**2 - 1e-9)]

    return Instance(
        r"""
        Draw $R$ vectors $\mathbf{v}_j$ whose entries are independent and standard normal. Give each
        input $\mathbf{x} \ne \mathbf{0}$ the $R$ features $\psi_j(\mathbf{x}) =
        \operatorname{sign}(\mathbf{v}_j^\top\mathbf{x})/\sqrt R$, and let $\hat k =
        \boldsymbol{\psi}(\mathbf{x})^\top\boldsymbol{\psi}(\mathbf{x}')$. Write $\vartheta$ for the
        angle between the two inputs, from 0 to $\pi$. You may use that the projection of
        $\mathbf{v}_j$ on a plane points in a uniformly random direction.
        """,
        [
            written(
                r"Prove that $\hat k$ has the mean $k(\mathbf{x}, \mathbf{x}') = 1 - 2\vartheta/\pi$.",
                solution=r"""
                Only the projection of $\mathbf{v}_j$ on a plane that holds both inputs affects the
                signs. Each input has the sign $+1$ on a half circle of directions, and one half
                circle is the other turned by $\vartheta$. So the signs differ on two arcs of length
                $\vartheta$, which have the probability $\vartheta/\pi$. Their product has the mean
                $(1 - \vartheta/\pi) - \vartheta/\pi$, and $\hat k$ is the average of $R$ such
                products.
                """,
                marks=[
                    (1, "Reduces to the plane of the inputs."),
                    (2, "The probability that the signs differ."),
                    (1, "The mean."),
                ],
                slips=["Counting one arc. The signs can differ in two ways."],
            ),
            written(
                "Deduce that $k$ is a kernel.",
                solution=r"""
                It is symmetric. For any inputs $\mathbf{x}_i$ and numbers $c_i$, linearity of the
                expectation gives
                $$\sum_{i,l} c_ic_l\,k(\mathbf{x}_i, \mathbf{x}_l)
                = \mathbb{E}\,\Bigl\lVert\sum_i c_i\boldsymbol{\psi}(\mathbf{x}_i)\Bigr\rVert^2 \ge 0 .$$
                So every Gram matrix is positive semidefinite.
                """,
                marks=[
                    (1, "Tests a Gram matrix with arbitrary coefficients."),
                    (2, "Writes the result as the mean of a square."),
                ],
                slips=[
                    r"Calling $\boldsymbol{\psi}$ a feature map for $k$. It is one for $\hat k$, which is random."
                ],
            ),
            number(
                r"""
                Two inputs make an angle of $<<degrees>>^\circ$. Find the least $R$ for which
                $\hat k$ has a standard deviation of at most $1/<<inverse>>$.
                """,
                "R",
                R,
                solution=r"""
                A product of signs has the square 1 and the mean $k = <<k>>$, so its variance is
                $1 - k^2 = <<1 - k**2>>$. The $R$ products are independent, so their average has the
                variance $(1 - k^2)/R$. We need $R \ge <<1 - k**2>> \cdot <<inverse>>^2$.
                """,
                marks=[
                    (1, "The variance of one product."),
                    (1, "Divides by $R$."),
                    (1, "The value."),
                ],
                slips=[
                    (
                        ceil((1 - k**2) ** 2 * inverse**2 / 2),
                        "That uses the variance of Fourier features.",
                    ),
                    (
                        ceil((1 - k**2) * inverse),
                        r"The standard deviation falls only like $1/\sqrt R$.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
