from slmcourse.problems import Fraction, Instance, need, problem, vector, written


@problem("Two fees compared", kind="proof", minutes=16, marks=10, hard=True, exam_only=True)
def draw(rng):
    # The numbers are those of a real training set, which check() builds.
    pairs, clashes, extra = rng.randint(1, 4), rng.randint(1, 4), rng.choice([1, 2])
    C1 = rng.choice([1, 2, 3])
    C2 = C1 * rng.choice([3, 4, 6])
    n1, n2, S1 = pairs * C1 + extra, 4 * pairs * C1 + extra, pairs + 2 * clashes
    rise = Fraction(n2 - n1, 2)
    low, high = S1 - rise / C1, S1 - rise / C2
    need(low > 0)

    def check():
        import numpy as np

        from slmlib import svm

        axes = np.diag([0.5 / C1**0.5] * pairs + [1 / extra**0.5])
        half = np.vstack([axes, np.zeros((clashes, pairs + 1))])
        X, y = np.vstack([half, -half]), np.repeat([1, -1], len(half))
        one, two = (svm.smo(X, y, C=C, tol=1e-9) for C in (C1, C2))
        assert np.allclose([one.norm**2, two.norm**2, one.slack.sum()], [n1, n2, S1])
        assert low <= two.slack.sum() <= high
        return [[(svm.primal_objective(one.w, X, y, one.b, C=C) - n2 / 2) / C for C in (C1, C2)]]

    return Instance(
        r"""
        For a classifier $(\mathbf{w}, b)$ on a fixed training set, let
        $S = \sum_i \max(1 - y_i(\mathbf{w}^\top\mathbf{x}_i + b), 0)$ be the total slack. The soft
        margin minimises $\frac12\lVert\mathbf{w}\rVert^2 + CS$. It is solved for two fees,
        $0 < C_1 < C_2$, and the solutions have the weights $\mathbf{w}_1$ and $\mathbf{w}_2$ and the
        total slacks $S_1$ and $S_2$.
        """,
        [
            written(
                r"""
                Prove that
                $C_1(S_1 - S_2) \le \frac12\lVert\mathbf{w}_2\rVert^2 - \frac12\lVert\mathbf{w}_1\rVert^2
                \le C_2(S_1 - S_2)$.
                """,
                solution=r"""
                The total slack of a classifier does not depend on the fee, so each solution
                competes in the other's problem, and cannot win there:
                $$\tfrac12\lVert\mathbf{w}_1\rVert^2 + C_1S_1 \le \tfrac12\lVert\mathbf{w}_2\rVert^2 + C_1S_2,$$
                $$\tfrac12\lVert\mathbf{w}_2\rVert^2 + C_2S_2 \le \tfrac12\lVert\mathbf{w}_1\rVert^2 + C_2S_1.$$
                Rearranged, these are the left and the right inequality.
                """,
                marks=[(2, "Tries each solution in the other's problem."), (1, "Rearranges.")],
                slips=["Comparing the two optimal values, which belong to different objectives."],
            ),
            written(
                "Deduce that raising the fee never adds to the total slack, and never widens the band.",
                solution=r"""
                The outer terms give $(C_2 - C_1)(S_1 - S_2) \ge 0$, so $S_2 \le S_1$. The left
                inequality then shows that $\lVert\mathbf{w}_2\rVert \ge \lVert\mathbf{w}_1\rVert$,
                and the band is $2/\lVert\mathbf{w}\rVert$ wide.
                """,
                marks=[
                    (2, r"Compares the outer terms, and uses $C_1 < C_2$."),
                    (1, "Deduces that the norm does not fall."),
                    (1, "Relates the norm to the width."),
                ],
                slips=["Dividing by $S_1 - S_2$, whose sign is the thing to be proved."],
            ),
            vector(
                r"""
                At $C_1 = <<C1>>$ a solver reports $\lVert\mathbf{w}_1\rVert^2 = <<n1>>$ and
                $S_1 = <<S1>>$. At $C_2 = <<C2>>$ it reports $\lVert\mathbf{w}_2\rVert^2 = <<n2>>$.
                What bounds on $S_2$ do the two inequalities give?
                """,
                [r"\text{lower}", r"\text{upper}"],
                [low, high],
                solution=r"""
                The middle term is $<<rise>>$. Dividing it by each fee shows that $S_1 - S_2$ lies
                between $<<rise / C2>>$ and $<<rise / C1>>$. Subtract these from $S_1 = <<S1>>$.
                """,
                marks=[(1, "Bounds the fall in the slack."), (2, "The two bounds, in order.")],
                slips=[
                    ([rise / C2, rise / C1], "Those are the bounds on the fall, $S_1 - S_2$."),
                    ([2 * low - S1, 2 * high - S1], r"The squared norms have a factor $\frac12$."),
                ],
            ),
        ],
        check,
        locals(),
    )
