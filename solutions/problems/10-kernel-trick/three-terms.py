from slmcourse.problems import Instance, choice, need, problem, vector, written


def terms(a, c):
    """Kernels, and functions that are not: the formula, the function, the claim and the truth."""
    sound = [
        (f"(x - {c})(z - {c})", lambda x, z: (x - c) * (z - c), "has the form $h(x)h(z)$",
         f"It has the single feature $x - {c}$. A kernel may take negative values."),
        ("x^2z^2", lambda x, z: (x * z) ** 2, "is the product of the kernel $xz$ with itself",
         "A product of kernels is a kernel. This one has the single feature $x^2$."),
        (r"\lvert xz\rvert", lambda x, z: abs(x * z), "is the linear kernel of transformed inputs",
         r"It has the single feature $\lvert x\rvert$."),
        (f"(xz + {c})", lambda x, z: x * z + c, "is a sum of the linear kernel and a constant",
         "The constant is positive, so it is a kernel too."),
    ]  # fmt: skip
    faulty = [
        (rf"{a}\lvert x - z\rvert", lambda x, z: a * abs(x - z), "is symmetric and never negative",
         "A kernel needs positive semidefinite Gram matrices, and positive entries do not give that."),
        (f"{a}(x + z)^2", lambda x, z: a * (x + z) ** 2, "is a positive multiple of a square",
         "The rule for products needs both factors to be kernels, and $x + z$ is not one."),
        (f"(xz - {c})^2", lambda x, z: (x * z - c) ** 2, "is a polynomial kernel of degree 2",
         "A polynomial kernel needs a constant of at least 0. A negative constant is no kernel."),
        (f"{a}(x^2 + z^2)", lambda x, z: a * (x**2 + z**2), "is a positive multiple of a sum of squares",
         "The rule for sums needs each term to be a kernel, and $x^2$ alone is not even symmetric."),
    ]  # fmt: skip
    return sound, faulty


@problem("A sum of three terms", kind="flaw", minutes=10, marks=6)
def draw(rng):
    sound, faulty = terms(rng.randint(2, 5), rng.randint(1, 3))
    chosen, fault = rng.sample(sound, 2), rng.randint(1, 3)
    chosen.insert(fault - 1, rng.choice(faulty))
    formulas, functions, claims, truths = zip(*chosen, strict=True)
    u, v = sorted(rng.sample(range(-2, 3), 2))
    values = [[k(*pair) for pair in [(u, u), (u, v), (v, v)]] for k in functions]
    K11, K12, K22 = K = [sum(column) for column in zip(*values, strict=True)]
    determinant = K11 * K22 - K12**2
    need(determinant < 0 and min(K) > 0 and max(K) <= 40)
    total = " + ".join(formulas)
    steps = "\n".join(f"{n + 1}. ${formulas[n]}$ {claims[n]}, so it is a kernel." for n in range(3))

    def check():
        import numpy as np

        from slmlib import kernels

        grid = np.arange(-3, 4)
        grams = [k(grid[:, None], grid) for k in functions]
        wrong = {
            f"Step {n + 1}" for n in range(3) if not kernels.is_positive_semidefinite(grams[n])
        }
        small = sum(grams)[np.ix_([u + 3, v + 3], [u + 3, v + 3])]
        assert not kernels.is_positive_semidefinite(small)
        return [wrong, small.ravel()[[0, 1, 3]]]

    return Instance(
        r"""
        A student wants to prove that this is a kernel on the real numbers:
        $$k(x, z) = <<total>>.$$

        <<steps>>
        4. A sum of kernels is a kernel, so $k$ is one.
        """,
        [
            choice(
                "Which is the first step that is wrong?",
                f"Step {fault}",
                solution=truths[fault - 1],
                marks=[(2, "The step.")],
                slips=[
                    *[(f"Step {n + 1}", truths[n]) for n in range(3) if n + 1 != fault],
                    ("Step 4", "The rule is right: stack the terms' feature vectors."),
                ],
                in_order=True,
            ),
            vector(
                "Find the Gram matrix of $k$ for the inputs $x_1 = <<u>>$ and $x_2 = <<v>>$.",
                ["K_{11}", "K_{12}", "K_{22}"],
                K,
                solution="The three terms give $<<values[0]>>$, $<<values[1]>>$ and $<<values[2]>>$.",
                marks=[(1, "The three entries.")],
                slips=[(values[fault - 1], "That is the Gram matrix of the faulty term alone.")],
            ),
            written(
                "Decide whether $k$ is a kernel, with proof. Why is it not enough to point to the "
                "faulty step?",
                solution=r"""
                The determinant is $<<K11>> \cdot <<K22>> - <<K12>>^2 = <<determinant>>$, so this Gram
                matrix has a negative eigenvalue, and $k$ is not a kernel. A faulty proof may have a
                true conclusion, since the other terms might have made up for the bad one. For
                example, $-xz$ is not a kernel, but $2xz - xz$ is.
                """,
                marks=[
                    (1, "Shows that the matrix is not positive semidefinite."),
                    (1, "One such Gram matrix is enough to refute the claim."),
                    (1, "A sum can be a kernel although one of its terms is not."),
                ],
                slips=[
                    "Calling the matrix positive semidefinite because its entries are positive."
                ],
            ),
        ],
        check,
        locals(),
    )
