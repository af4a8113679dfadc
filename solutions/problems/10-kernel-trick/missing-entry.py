from math import isqrt, sqrt

from slmcourse.problems import Instance, need, problem, vector, written

# What is left of the outer diagonal entries. Each product is a square.
RESTS = [(1, 4), (4, 1), (2, 2), (3, 3), (1, 9), (9, 1), (2, 8), (8, 2)]


@problem("A missing entry", kind="proof", minutes=18, marks=11, hard=True)
def draw(rng):
    n, (u, v) = rng.randint(2, 4), rng.choice(RESTS)
    i, j = rng.choices([-2, -1, 1, 2], k=2)
    first, last, centre, radius = n * i**2 + u, n * j**2 + v, n * i * j, isqrt(u * v)
    need(abs(centre) != radius)
    K = [[first, n * i, "t"], [n * i, n, n * j], ["t", n * j, last]]

    def check():
        import numpy as np

        from slmlib import kernels

        def allowed(t):
            filled = [[t if entry == "t" else entry for entry in row] for row in K]
            return kernels.is_positive_semidefinite(np.array(filled))

        found = [t for t in np.arange(-25, 25.5, 0.5) if allowed(t)]
        assert not allowed(found[0] - 0.01) and not allowed(found[-1] + 0.01)
        return [[found[0], found[-1]]]

    return Instance(
        r"""
        A function is a kernel if it has the form
        $k(x, z) = \boldsymbol{\phi}(x)^\top\boldsymbol{\phi}(z)$ for some feature map, or
        equivalently if all its Gram matrices are symmetric and positive semidefinite. Let $k$ be a
        kernel.
        """,
        [
            written(
                r"Prove that $k(x, z)^2 \le k(x, x)\,k(z, z)$ for all inputs.",
                solution=r"""
                The Gram matrix of $x$ and $z$ has no negative eigenvalue. Its determinant,
                $k(x, x)\,k(z, z) - k(x, z)^2$, is their product, and so is not negative. (The
                Cauchy-Schwarz inequality for the feature vectors is also a proof.)
                """,
                marks=[(2, "Uses the Gram matrix of two inputs, or their feature vectors.")],
                slips=[r"Assuming that $k(x, z) \le k(x, x)$, which fails for the linear kernel."],
            ),
            written(
                r"""
                Fix an input $o$ with $k(o, o) > 0$. Prove that
                $\tilde k(x, z) = k(x, z) - k(x, o)\,k(o, z)/k(o, o)$ is a kernel.
                """,
                solution=r"""
                Remove from each feature vector its component along $\boldsymbol{\phi}(o)$:
                $$\boldsymbol{\psi}(x) = \boldsymbol{\phi}(x) - \frac{k(x, o)}{k(o, o)}\,\boldsymbol{\phi}(o).$$
                Multiply out $\boldsymbol{\psi}(x)^\top\boldsymbol{\psi}(z)$. The first term is
                $k(x, z)$. Each of the other three is $k(x, o)\,k(o, z)/k(o, o)$, twice with a minus
                sign and once with a plus. So $\boldsymbol{\psi}$ is a feature map for $\tilde k$.
                """,
                marks=[
                    (2, r"Projects the features away from $\boldsymbol{\phi}(o)$."),
                    (2, r"Shows that the new inner product is $\tilde k$."),
                ],
                slips=["Citing the closure rules. A difference of kernels need not be a kernel."],
            ),
            vector(
                r"""
                Three inputs have the Gram matrix $$K = <<K>>.$$ Find the least and the greatest value
                that $t$ can have, over all kernels.
                """,
                [r"t_{\min}", r"t_{\max}"],
                [centre - radius, centre + radius],
                solution=r"""
                Take the second input as $o$. On the other two, $\tilde k$ has the diagonal values
                $<<first>> - <<n * i**2>> = <<u>>$ and $<<last>> - <<n * j**2>> = <<v>>$, and the cross
                value $t - <<centre>>$. By the first part, the square of that is at most <<u * v>>.
                Both ends occur, when the two vectors $\boldsymbol{\psi}$ point the same way or
                opposite ways.
                """,
                marks=[
                    (1, "Takes the second input as $o$."),
                    (1, r"The three values of $\tilde k$."),
                    (1, r"Applies the inequality to $\tilde k$."),
                    (2, "The two ends."),
                ],
                slips=[
                    (
                        [-sqrt(first * last), sqrt(first * last)],
                        "That tests only the first and third inputs. The second restricts $t$ further.",
                    ),
                    ([-radius, radius], r"Those are the bounds on $\tilde k$, not on $t$."),
                    (
                        [centre - u * v, centre + u * v],
                        "The inequality bounds a square. Take the root.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
