from slmcourse.problems import Fraction, Instance, number, problem, written


@problem("A more demanding perceptron", kind="proof", minutes=18, marks=11, hard=True)
def draw(rng):
    r = rng.randint(3, 6)
    theta = rng.randint(2, 8)
    share = rng.choice([Fraction(1, 3), Fraction(2, 5), Fraction(3, 8), Fraction(3, 7)])
    K, needed = r * r + 2 * theta, share * r * r / (1 - 2 * share)

    def check():
        import numpy as np
        from scipy.optimize import brentq

        from slmlib import svm

        # Inputs of length r, of which the second has exactly the margin theta after one update.
        angles = np.arccos(theta / r**2) * np.array([0, 1, 1.2, -0.3])
        X = r * np.c_[np.cos(angles), np.sin(angles)]
        rho = r * np.cos(np.ptp(angles) / 2)
        w, gains = np.zeros(2), []
        while (X @ w).min() <= theta:
            for x in X:
                if w @ x <= theta + 1e-9:
                    gains.append((w + x) @ (w + x) - w @ w)
                    w = w + x
        assert len(gains) <= K / rho**2 and svm.geometric_margin(w, X, [1] * 4) > theta * rho / K

        def most(limit):  # search the inputs and the weights that would call for an update
            length, margin = np.meshgrid(np.linspace(0.5, r, 9), np.linspace(-limit, limit, 9))
            before = margin / length + 1j  # the plane as complex numbers, with the input real
            return np.max(abs(before + length) ** 2 - abs(before) ** 2)

        assert np.isclose(max(gains), most(theta))
        return [max(gains), brentq(lambda t: t / most(t) - share, 0, 1000)]

    return Instance(
        r"""
        Every input has a length of at most <<r>>, and a unit vector $\mathbf{u}$ has
        $y_i\mathbf{u}^\top\mathbf{x}_i \ge \rho > 0$ for all $i$. A variant of the perceptron starts
        at $\mathbf{w} = \mathbf{0}$, and adds $y_i\mathbf{x}_i$ to $\mathbf{w}$ whenever
        $y_i\mathbf{w}^\top\mathbf{x}_i \le \theta$, where $\theta = <<theta>>$. It stops when no
        example calls for an update.
        """,
        [
            number(
                r"Over all such data and all $\rho$, find the greatest amount $K$ that one update can add to $\lVert\mathbf{w}\rVert^2$.",
                "K",
                K,
                solution=r"""
                An update adds $2y_i\mathbf{w}^\top\mathbf{x}_i + \lVert\mathbf{x}_i\rVert^2$, which is
                at most $2 \cdot <<theta>> + <<r>>^2$. The second update can add that much, if the
                first two examples are positive, with the length <<r>> and the inner product <<theta>>.
                """,
                marks=[(1, "Expands the new squared length."), (1, "Bounds both terms.")],
                slips=[
                    (r * r, "The cross term can now be positive."),
                    (r * r + theta, "The cross term has a factor 2."),
                ],
            ),
            written(
                r"Prove that it makes at most $K/\rho^2$ updates.",
                solution=r"""
                Each update adds at least $\rho$ to $\mathbf{u}^\top\mathbf{w}$, and at most $K$ to
                $\lVert\mathbf{w}\rVert^2$. After $T$ updates the Cauchy–Schwarz inequality gives
                $T\rho \le \mathbf{u}^\top\mathbf{w} \le \lVert\mathbf{w}\rVert \le \sqrt{TK}$, and
                so $T \le K/\rho^2$.
                """,
                marks=[
                    (1, r"The progress along $\mathbf{u}$."),
                    (1, "The bound on the length."),
                    (1, "Joins the two."),
                ],
            ),
            written(
                r"Prove that its final weights have a geometric margin of at least $\theta\rho/K$.",
                solution=r"""
                At the end every functional margin exceeds $\theta$, so the geometric margin exceeds
                $\theta/\lVert\mathbf{w}\rVert$. Putting the bound on $T$ into that on the length
                gives $\lVert\mathbf{w}\rVert \le \sqrt{TK} \le K/\rho$.
                """,
                marks=[
                    (1, "Uses the rule for stopping."),
                    (2, "Bounds the final length."),
                    (1, "Concludes."),
                ],
                slips=[r"Bounding the length by $T$ times the longest input, which is too weak."],
            ),
            number(
                r"Another $\theta$, with its own $K$, makes the guarantee $\theta\rho/K$ equal to $<<share>>\rho$. Find this $\theta$.",
                r"\theta",
                needed,
                solution=r"""
                Solve $\theta/(<<r * r>> + 2\theta) = <<share>>$. However large $\theta$ is, the
                guarantee stays below $\frac12\rho$.
                """,
                marks=[(1, r"Lets $K$ depend on $\theta$."), (1, "The value.")],
                slips=[(share * K, r"The bound $K$ grows with $\theta$.")],
            ),
        ],
        check,
        locals(),
    )
