from itertools import product

from slmcourse.problems import Fraction, Instance, dot, need, number, problem, solve, table

FEATURES = [v for v in product([0, 1, 2], repeat=4) if 1 < sum(v) <= 4]
NAMES = [r"$\mathbf{z}_1$", r"$\mathbf{z}_2$", r"$\mathbf{x}$", r"$\mathbf{x}'$"]
LANDMARKS = [
    ((1, 1, 0, 0), (0, 1, 1, 0)),
    ((1, 1, 0, 0), (0, 1, 1, 1)),
    ((1, 1, 1, 0), (0, 1, 1, 1)),
    ((1, 1, 0, 0), (1, 1, 1, 1)),
    ((1, 1, 0, 0), (2, 0, 1, 0)),
]


@problem("Two landmarks, and a third", kind="computing", minutes=16, marks=9, hard=True)
def draw(rng):
    phi = [*rng.sample(rng.choice(LANDMARKS), 2), *rng.sample(FEATURES, 2)]
    K = [[dot(u, v) for v in phi] for u in phi]
    Z, k, other = [K[0][:2], K[1][:2]], K[2][:2], K[3][:2]
    c, d = solve(Z, k), solve(Z, other)
    estimate, e = dot(other, c), K[2][2] - dot(k, c)
    cross, far = K[2][3] - estimate, K[3][3] - dot(other, d)
    need(all(c) and all(d) and estimate and cross and cross**2 < e * far)
    left = far - cross**2 / e
    apart = sum(Fraction(k[j] * other[j], Z[j][j]) for j in (0, 1))
    data = table(["$k$", *NAMES], *([name, *row] for name, row in zip(NAMES, K, strict=True)))

    def check():
        import numpy as np

        from slmlib import kernels, scalable

        two, three = (scalable.nystroem_features(phi, phi[:R], kernels.Linear()) for R in (2, 3))
        lengths = np.square(phi).sum(axis=1)
        return [two[2] @ two[3], lengths[2] - two[2] @ two[2], lengths[3] - three[3] @ three[3]]

    return Instance(
        r"""
        The table gives a kernel's values on two landmarks and two other inputs.

        <<data>>

        The Nyström features are $\boldsymbol{\psi}(\mathbf{x}) =
        K_{ZZ}^{-1/2}\mathbf{k}(\mathbf{x})$, where $K_{ZZ}$ is the landmarks' Gram matrix and
        $\mathbf{k}(\mathbf{x})$ holds the values $k(\mathbf{z}_j, \mathbf{x})$. Their error is
        $e(\mathbf{x}, \mathbf{x}') = k(\mathbf{x}, \mathbf{x}') -
        \boldsymbol{\psi}(\mathbf{x})^\top\boldsymbol{\psi}(\mathbf{x}')$. You will not need the
        root of a matrix.
        """,
        [
            number(
                r"Find the approximation to $k(\mathbf{x}, \mathbf{x}')$.",
                r"\boldsymbol{\psi}(\mathbf{x})^\top\boldsymbol{\psi}(\mathbf{x}')",
                estimate,
                solution=r"""
                The two roots multiply to an inverse, so we need $\mathbf{k}(\mathbf{x}')^\top
                K_{ZZ}^{-1}\mathbf{k}(\mathbf{x})$. Solving $K_{ZZ}\mathbf{c} = <<k>>$ gives
                $\mathbf{c} = <<c>>$, whose inner product with $<<other>>$ is the answer.
                """,
                marks=[
                    (1, "Replaces the roots by an inverse."),
                    (1, "Solves the system."),
                    (1, "The value."),
                ],
                slips=[
                    (
                        dot(k, other),
                        "The landmarks' features are not orthonormal, so $K_{ZZ}^{-1}$ is needed.",
                    ),
                    (
                        apart,
                        "The landmarks overlap, so invert all of $K_{ZZ}$ and not only its diagonal.",
                    ),
                ],
            ),
            number(
                r"""
                Let $\boldsymbol{\phi}$ be an exact feature map of the kernel. Find the squared
                distance of $\boldsymbol{\phi}(\mathbf{x})$ from the span of
                $\boldsymbol{\phi}(\mathbf{z}_1)$ and $\boldsymbol{\phi}(\mathbf{z}_2)$.
                """,
                r"\text{squared distance}",
                e,
                solution=r"""
                The Nyström features are the coordinates of the projection on that span, whose
                squared length is $\mathbf{k}(\mathbf{x})^\top\mathbf{c} = <<dot(k, c)>>$. By
                Pythagoras' theorem the squared distance is $e(\mathbf{x}, \mathbf{x}) = <<K[2][2]>>
                - <<dot(k, c)>>$.
                """,
                marks=[
                    (1, r"The squared distance is $e(\mathbf{x}, \mathbf{x})$."),
                    (1, "The value."),
                ],
                slips=[
                    (
                        dot(k, c),
                        "That is the squared length of the projection, not of the remainder.",
                    )
                ],
            ),
            number(
                r"Now $\mathbf{x}$ becomes a third landmark. Find the new error $e(\mathbf{x}', \mathbf{x}')$.",
                r"e(\mathbf{x}', \mathbf{x}')",
                left,
                solution=r"""
                With two landmarks, $e$ is the inner product of the remainders that the projection
                leaves. As before, $K_{ZZ}^{-1}\mathbf{k}(\mathbf{x}') = <<d>>$ gives
                $e(\mathbf{x}', \mathbf{x}') = <<far>>$, and $e(\mathbf{x}, \mathbf{x}') =
                <<K[2][3]>> - <<estimate>> = <<cross>>$. The third landmark adds one direction to
                the span, that of its own remainder. Projecting on it removes $e(\mathbf{x},
                \mathbf{x}')^2/e(\mathbf{x}, \mathbf{x}) = <<cross**2 / e>>$ from $<<far>>$. Solving
                the system for three landmarks gives the same.
                """,
                marks=[
                    (1, "The old errors, or the system for three landmarks."),
                    (2, "Projects on the new direction, or solves that system."),
                    (1, "The value."),
                ],
                slips=[
                    (far, "That is the error with two landmarks."),
                    (
                        far - cross**2 / K[2][2],
                        "The new direction is the remainder, not the whole feature vector.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
