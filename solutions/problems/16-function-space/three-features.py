from slmcourse.problems import (
    Fraction,
    Instance,
    dot,
    need,
    number,
    problem,
    signed_sum,
    vector,
    written,
)


@problem("A norm from the weights", kind="flaw", minutes=10, marks=7)
def draw(rng):
    p, q = rng.choice([1, 2]), rng.choice([-2, -1, 1, 2])
    a, b = (rng.choice([-4, -3, -2, -1, 1, 2, 3, 4, 5]) for _ in range(2))
    given, idle = (a, b, 0), (p, q, -1)
    t = Fraction(dot(given, idle), dot(idle, idle))
    need(t and t.denominator <= 3)
    w = [u - t * v for u, v in zip(given, idle, strict=True)]
    claim, third, f = a**2 + b**2, signed_sum([p, q], ["", "x"]), signed_sum([a, b], ["", "x"])

    def check():
        import numpy as np

        from slmlib import rkhs

        features = np.array([[1, x, p + q * x] for x in (0, 1)])
        K = features @ features.T
        beta = rkhs.ridge(K, [a, a + b], 0)
        return [beta @ features, rkhs.norm(beta, K) ** 2]

    return Instance(
        r"""
        A kernel on the real line is $k(x, z) = \boldsymbol{\phi}(x)^\top\boldsymbol{\phi}(z)$, with
        $\boldsymbol{\phi}(x) = (1,\ x,\ <<third>>)$. A student wants the norm of $f(x) = <<f>>$ in
        the kernel's function space.

        1. The space consists of the functions $\mathbf{w}^\top\boldsymbol{\phi}$, and
           $\mathbf{w} = <<given>>$ gives $f$.
        2. A function is as long as its weights, so $\lVert f\rVert^2 = <<claim>>$.
        3. A penalty of $\lambda\lVert f\rVert^2$ therefore charges $<<claim>>\lambda$ for this function.
        """,
        [
            written(
                r"Which step is the first to fail, and why? What does the work prove about $\lVert f\rVert^2$?",
                solution=r"""
                Step 2. The third feature is a combination of the other two, so many weights give
                the same function, and they have different lengths. The norm is the length of the
                *shortest*. The student has found one candidate, which proves only that
                $\lVert f\rVert^2 \le <<claim>>$.
                """,
                marks=[
                    (1, "Step 2: the weights are not unique."),
                    (1, "The norm belongs to the shortest."),
                    (1, "The student's number is an upper bound."),
                ],
                slips=["Denying that $k$ is a kernel. Any features give one, dependent or not."],
            ),
            vector(
                r"Find the weights that give $f$ and whose length is $\lVert f\rVert$.",
                r"\mathbf{w}",
                w,
                solution=r"""
                The weights $\mathbf{n} = <<idle>>$ give the zero function, so the weights for $f$
                are $<<given>> - t\mathbf{n}$. The shortest is orthogonal to $\mathbf{n}$, which
                needs $t = <<dot(given, idle)>>/<<dot(idle, idle)>>$.
                """,
                marks=[
                    (1, "Finds all weights that give $f$."),
                    (1, "Minimises their length."),
                    (1, "The weights."),
                ],
                slips=[
                    (
                        [t * v for v in idle],
                        "That is the part to remove. It gives the zero function.",
                    ),
                    (
                        [u + t * v for u, v in zip(given, idle, strict=True)],
                        "These give $f$, but are longer still.",
                    ),
                ],
            ),
            number(
                "Find the true squared norm.",
                r"\lVert f\rVert^2",
                dot(w, w),
                solution=r"""
                The part removed has the squared length $t^2\lVert\mathbf{n}\rVert^2 =
                <<claim - dot(w, w)>>$. By Pythagoras' theorem, that leaves
                $<<claim>> - <<claim - dot(w, w)>>$.
                """,
                marks=[(1, "The squared length of the weights found.")],
                slips=[(dot(w[:2], w[:2]), "The third weight counts too.")],
            ),
        ],
        check,
        locals(),
    )
