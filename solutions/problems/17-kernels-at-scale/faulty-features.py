from slmcourse.problems import Fraction, Instance, choice, problem, vector, written

# Each step as it should be, and as the student may have it.
STEPS = [
    (
        r"Draw $R$ independent normal frequencies $\omega_j$ with mean 0 and variance $2\gamma$.",
        r"Draw $R$ independent normal frequencies $\omega_j$ with mean 0 and variance $1/(2\gamma)$.",
    ),
    (
        r"Give $x$ the $2R$ features $\cos(\omega_jx)$ and $\sin(\omega_jx)$, each divided by $\sqrt R$.",
        r"Give $x$ the $2R$ features $\cos(\omega_jx)$ and $\sin(\omega_jx)$, each divided by $R$.",
    ),
    (
        "Compute the features of a new input $x'$ in the same way, with the stored frequencies.",
        "Compute the features of a new input $x'$ in the same way, with a fresh draw of frequencies.",
    ),
]
FAULTS = [
    r"The variance must be $2\gamma$. The student's is that of the bell curve itself, but a narrower bell needs higher frequencies.",
    r"The divisor must be $\sqrt R$, since it appears twice in an inner product.",
    "Both inputs must use the same frequencies, or their features do not measure the same waves.",
]
MEANS = [
    r"Each frequency adds $\cos(\omega_j(x - x'))/R$. With the variance $1/(2\gamma)$, the sum has the mean $e^{-(x - x')^2/(4\gamma)}$.",
    r"Each frequency adds $\cos(\omega_j(x - x'))/R^2$, so the sum has the mean $e^{-\gamma(x - x')^2}/R$.",
    r"The two feature vectors are independent, so their means multiply. The sines have the mean 0, and the cosines leave $e^{-\gamma x^2}e^{-\gamma x'^2}$.",
]


@problem("A recipe for random features", kind="flaw", minutes=10, marks=7)
def draw(rng):
    wrong, R = rng.randrange(3), rng.choice([4, 5, 10, 20, 25])
    gamma = rng.choice([Fraction(1, 4), 1, Fraction(3, 2), 2])
    x, z = rng.sample([-2, -1, 1, 2, 3], 2)
    one, two, three = (pair[j == wrong] for j, pair in enumerate(STEPS))
    squared = Fraction((x - z) ** 2)
    c, a = [
        (1, squared / (4 * gamma)),
        (Fraction(1, R), gamma * squared),
        (1, gamma * (x**2 + z**2)),
    ][wrong]

    def check():
        import numpy as np

        # Integrate over a frequency. Moving the inputs towards 0 keeps the mean large enough to see.
        nodes, weights = np.polynomial.hermite_e.hermegauss(40)
        omega = nodes * float(2 * gamma) ** (-0.5 if wrong == 0 else 0.5)
        weights, divisor = weights / weights.sum(), R if wrong == 1 else np.sqrt(R)

        def mean(scale):
            u, v = (
                np.array([np.cos(omega * t), np.sin(omega * t)]) / divisor
                for t in (scale * x, scale * z)
            )
            return R * ((u @ weights) @ (v @ weights) if wrong == 2 else np.sum(u * v @ weights))

        assert not np.isclose(mean(0.1), np.exp(-float(gamma * squared) / 100))
        return [{f"Step {wrong + 1}"}, (mean(0), 100 * np.log(mean(0) / mean(0.1)))]

    return Instance(
        r"""
        A student wants features whose inner product is an unbiased estimate of the kernel
        $k(x, x') = e^{-\gamma(x - x')^2}$ on the real line, and proposes this recipe.

        1. <<one>>
        2. <<two>>
        3. <<three>>

        Exactly one step departs from the right construction. You may use that
        $\mathbb{E}\cos(sZ) = e^{-s^2/2}$ for a standard normal $Z$.
        """,
        [
            choice(
                "Which step is it?",
                f"Step {wrong + 1}",
                solution="<<FAULTS[wrong]>>",
                marks=[(1, "The step.")],
                slips=[
                    (f"Step {j + 1}", "That step is as it should be.")
                    for j in range(3)
                    if j != wrong
                ],
                in_order=True,
            ),
            vector(
                r"""
                Let $\gamma = <<gamma>>$, $R = <<R>>$, $x = <<x>>$ and $x' = <<z>>$. With the recipe
                as it stands, the inner product has the mean $ce^{-a}$, for rational numbers $c$ and
                $a$. Find them.
                """,
                ["c", "a"],
                (c, a),
                solution="<<MEANS[wrong]>>",
                marks=[
                    (1, "Writes out the inner product."),
                    (1, "Takes its mean."),
                    (1, "Both numbers."),
                ],
                slips=[
                    ((1, gamma * squared), "That is the kernel, which the faulty recipe misses."),
                    ((c, 2 * a), r"The exponent is half the variance of the phase."),
                ],
            ),
            written(
                "Correct the step, and prove that the estimate is then unbiased.",
                solution=r"""
                The step should read: <<STEPS[wrong][0]>> Since
                $\cos s\cos t + \sin s\sin t = \cos(s - t)$, the inner product is then the average
                of the $R$ terms $\cos(\omega_j(x - x'))$. Each phase is normal, with mean 0 and
                variance $2\gamma(x - x')^2$. So each term has the mean $e^{-\gamma(x - x')^2}$, and
                so has their average.
                """,
                marks=[
                    (1, "The correction."),
                    (1, "Reduces the inner product to cosines."),
                    (1, "The mean of one term."),
                ],
                slips=[
                    "Letting $R$ grow. The estimate is unbiased for every $R$, and growth only lowers its variance."
                ],
            ),
        ],
        check,
        locals(),
    )
