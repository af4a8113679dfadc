from slmcourse.problems import Fraction, Instance, need, problem, vector, written


@problem(
    "A tube that chooses its width", kind="proof", minutes=18, marks=10, hard=True, exam_only=True
)
def draw(rng):
    n = rng.choice([3, 5])
    y, rank = sorted(rng.sample(range(1, 25), 8)), n // 2
    low, high = y[rank], y[-1 - rank]
    need((low + high) % 2 == 0)

    def tube(j):
        return Fraction(y[j] + y[-1 - j], 2), Fraction(y[-1 - j] - y[j], 2)

    def check():
        def cost(b, epsilon):
            return sum(max(abs(t - b) - epsilon, 0) for t in y) + n * epsilon

        tubes = [((p + q) / 2, (q - p) / 2) for p in range(26) for q in range(p, 26)]
        least = min(cost(*pair) for pair in tubes)
        return [{pair for pair in tubes if cost(*pair) == least}]

    return Instance(
        r"""
        In a variant of support vector regression, the half-width $\varepsilon \ge 0$ is fitted too,
        and has a price. With the residuals $r_i = y_i - \mathbf{w}^\top\mathbf{x}_i - b$ and
        $C > 0$, we minimise
        $$\tfrac12\lVert\mathbf{w}\rVert^2
        + C\Bigl(<<n>>\varepsilon + \sum_i [\lvert r_i\rvert - \varepsilon]_+\Bigr)$$
        over $\mathbf{w}$, $b$ and $\varepsilon$. Consider a minimiser with $\varepsilon > 0$.
        """,
        [
            written(
                r"""
                Prove that at most <<rank>> of the examples can lie strictly above the tube, with
                $r_i > \varepsilon$. (Move one edge of the tube, and keep the other.)
                """,
                solution=r"""
                Keep $\mathbf{w}$, and add a small $t > 0$ to both $b$ and $\varepsilon$. The upper
                edge rises by $2t$, and the lower edge stays. If $A$ examples lie strictly above the
                tube, and $t$ is so small that they stay there, each of their losses falls by $2t$.
                No other loss changes, so the objective changes by $Ct(<<n>> - 2A)$. At a minimiser
                this is not negative. So $A \le <<Fraction(n, 2)>>$, and $A$ is a whole number.
                """,
                marks=[
                    (1, r"Changes $b$ and $\varepsilon$ together."),
                    (2, "The change of the objective, for a small enough step."),
                    (1, "Concludes from optimality."),
                ],
                slips=[r"Changing $\varepsilon$ alone. That bounds only the total on both sides."],
            ),
            written(
                "Prove that some example lies exactly on the upper edge.",
                solution=r"""
                Subtract a small $t$ from both $b$ and $\varepsilon$, which is allowed since
                $\varepsilon > 0$. The upper edge falls by $2t$, and we keep $t$ so small that it
                passes no example inside the tube. If $E$ examples lay on it, their losses rise by
                $2t$, like those of the $A$ above. The objective changes by $Ct(2A + 2E - <<n>>)$,
                which cannot be negative, so $A + E \ge <<rank + 1>>$. With $A \le <<rank>>$, this
                gives $E \ge 1$.
                """,
                marks=[
                    (1, r"Lowers the edge, and notes that $\varepsilon > 0$ allows it."),
                    (1, "Counts the examples on the edge too."),
                    (1, "Combines the two counts."),
                ],
                slips=["Setting a derivative to zero. The minimiser lies at a corner."],
            ),
            vector(
                r"""
                Suppose that every input is $\mathbf{0}$, and that the targets are $<<y>>$. Find the
                offset and the half-width.
                """,
                ["b", r"\varepsilon"],
                tube(rank),
                solution=r"""
                The weights affect only the penalty, so they are zero. The counts $A \le <<rank>>$
                and $A + E \ge <<rank + 1>>$ put the upper edge at the target with exactly <<rank>>
                above it, so $b + \varepsilon = <<high>>$. By the same argument from below,
                $b - \varepsilon = <<low>>$. No small move improves this tube, and the objective is
                convex, so it is the minimiser.
                """,
                marks=[(1, "The upper edge."), (1, "The lower edge."), (1, "Both values.")],
                slips=[
                    (tube(0), "A tube that holds every target pays too much for its width."),
                    ((tube(rank)[0], high - low), r"The tube is $2\varepsilon$ wide."),
                ],
            ),
        ],
        check,
        locals(),
    )
