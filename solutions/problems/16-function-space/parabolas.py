from slmcourse.problems import Fraction, Instance, number, problem, signed_sum, vector


@problem("A space of parabolas", kind="computing", minutes=16, marks=9, hard=True, exam_only=True)
def draw(rng):
    c, z = rng.randint(3, 5), rng.choice([-2, -1, 1, 2])
    a = (
        c * rng.choice([-2, -1, 1, 2]),
        rng.choice([-6, -4, -2, 2, 4, 6]),
        rng.choice([-2, -1, 1, 2]),
    )
    B, slope = rng.randint(2, 5), rng.randint(2, 6)
    terms = Fraction(a[0] ** 2, c**2), Fraction(a[1] ** 2, 2 * c), a[2] ** 2
    t = Fraction(slope, 2 * c + 4 * z**2)
    plain = Fraction(slope, 1 + 4 * z**2)
    f = signed_sum(a, ["", "x", "x^2"])
    squares = signed_sum(terms)
    shape = signed_sum([2 * c, 2 * z], ["x", "x^2"])

    def check():
        import numpy as np

        # Work with three bumps, which span the space, and never with the features.
        centres = np.array([-1.0, 0, 1])
        K = (np.outer(centres, centres) + c) ** 2
        values, bump = np.polyval(a[::-1], centres), (centres * z + c) ** 2
        slopes = 2 * centres * (centres * z + c)
        beta = np.linalg.solve(K, slopes)
        cheapest = np.polyfit(centres, K @ beta * slope / (slopes @ beta), 2)[::-1]
        largest = B * np.sqrt(bump @ np.linalg.solve(K, bump))
        return [values @ np.linalg.solve(K, values), largest, cheapest]

    return Instance(
        r"""
        The reproducing kernel Hilbert space of $k(x, z) = (xz + <<c>>)^2$ on the real line consists
        of the functions $f(x) = a_0 + a_1x + a_2x^2$. All norms below are those of this space.
        """,
        [
            number(
                """
                Write down a feature map, and find the squared norm of
                $f(x) = <<f>>$.
                """,
                r"\lVert f\rVert^2",
                sum(terms),
                solution=r"""
                Expanding the kernel gives $<<c**2>> + <<2 * c>>xz + x^2z^2$, so
                $\boldsymbol{\phi}(x) = (<<c>>, \sqrt<<2 * c>>\,x, x^2)$. These features are
                independent, so $f$ has only one weight vector, $\mathbf{w} = (a_0/<<c>>,
                a_1/\sqrt<<2 * c>>, a_2)$. Its squared length is $<<squares>>$.
                """,
                marks=[(1, "The features."), (1, "The weights."), (1, "The squared norm.")],
                slips=[
                    (
                        sum(v**2 for v in a),
                        "The coefficients are not the weights: the features have factors.",
                    ),
                    (
                        (c * a[0]) ** 2 + 2 * c * a[1] ** 2 + a[2] ** 2,
                        "A larger feature needs a smaller weight, so divide by its factor.",
                    ),
                ],
            ),
            number(
                r"Find the largest value of $f(<<z>>)$ among all functions with $\lVert f\rVert \le <<B>>$.",
                "f(<<z>>)",
                B * (z**2 + c),
                solution=r"""
                By the reproducing property and the Cauchy–Schwarz inequality, $f(z) = \langle f,
                k_z\rangle \le \lVert f\rVert\sqrt{k(z, z)}$, with equality for a positive multiple
                of the bump $k_z$. At $z = <<z>>$ the root is <<z**2 + c>>.
                """,
                marks=[(1, "The bound, and why it is reached."), (1, "The value.")],
                slips=[(B * (z**2 + c) ** 2, "The norm of a bump is the root of $k(z, z)$.")],
            ),
            vector(
                "Find the function of least norm that has the slope $f'(<<z>>) = <<slope>>$.",
                ["a_0", "a_1", "a_2"],
                (0, 2 * c * t, 2 * z * t),
                solution=r"""
                The slope is an inner product too: $f'(<<z>>) = \mathbf{w}^\top\mathbf{v}$, where
                $\mathbf{v} = \boldsymbol{\phi}'(<<z>>) = (0, \sqrt<<2 * c>>, <<2 * z>>)$. Any part
                of $\mathbf{w}$ orthogonal to $\mathbf{v}$ only adds length, so
                $\mathbf{w} = t\mathbf{v}$ with $t = <<slope>>/\lVert\mathbf{v}\rVert^2 = <<t>>$.
                Then $f(x) = t\,\mathbf{v}^\top\boldsymbol{\phi}(x) = <<t>>(<<shape>>)$.
                """,
                marks=[
                    (1, "Writes the slope as a linear constraint on the weights."),
                    (2, "Minimises the norm under it."),
                    (1, "Returns from weights to coefficients."),
                ],
                slips=[
                    (
                        (0, slope, 0),
                        "The straight line has this slope, but sharing it with $x^2$ is cheaper.",
                    ),
                    (
                        (0, plain, 2 * z * plain),
                        "That minimises $a_1^2 + a_2^2$, which is not this space's norm.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
