from itertools import product

from slmcourse.problems import Fraction, Instance, dot, need, number, problem, table, vector

GRID = list(product(range(-1, 2), repeat=2))


def listed(indices):
    return "{}, {} and {}".format(*(k + 1 for k in indices))


@problem("One step of SMO", kind="computing", minutes=14, marks=9)
def draw(rng):
    C, s = rng.choice([3, 4, 5]), rng.choice([1, -1])
    a = rng.randint(1, C - 1)
    rows = [(s, C), (s, 0), (-s, a), (-s, C - a)]
    y, alpha = zip(*rng.sample(rows, 4), strict=True)
    X = rng.sample(GRID, 4)
    signed = [value * label for value, label in zip(alpha, y, strict=True)]
    w = [dot(signed, column) for column in zip(*X, strict=True)]
    need(max(map(abs, w)) <= 7)
    r = [label - dot(w, x) for x, label in zip(X, y, strict=True)]
    # How far each signed multiplier can rise, and how far it can fall.
    up = [C * (label > 0) - value for value, label in zip(signed, y, strict=True)]
    down = [C - room for room in up]
    rising, falling = [k for k in range(4) if up[k]], [k for k in range(4) if down[k]]
    i, j = max(rising, key=r.__getitem__), min(falling, key=r.__getitem__)
    extremes = r.index(max(r)), r.index(min(r))
    slope, kappa = r[i] - r[j], sum((p - q) ** 2 for p, q in zip(X[i], X[j], strict=True))
    t = min(up[i], down[j])
    need(len(set(r)) == 4 and extremes != (i, j) and up[i] != down[j] and slope > kappa * t)
    peak, gain = Fraction(slope, kappa), t * slope - Fraction(kappa * t**2, 2)
    data = table(
        ["$l$", 1, 2, 3, 4], [r"$\mathbf{x}_l$", *X], ["$y_l$", *y], [r"$\alpha_l$", *alpha]
    )

    def moved(t):
        return [alpha[k] + y[k] * t * ((k == i) - (k == j)) for k in range(4)]

    def check():
        import numpy as np

        from slmlib import svm

        A, start = np.array(X), np.array(alpha, float)
        ways = np.diag(y)
        slopes = [svm.dual_objective(start + way / 2, X, y) for way in (*ways, *-ways)]
        slopes = np.subtract(slopes[:4], slopes[4:])
        trials = {(p, q): start + ways[p] - ways[q] for p in range(4) for q in range(4)}
        allowed = [pair for pair, trial in trials.items() if 0 <= min(trial) <= max(trial) <= C]
        p, q = max(allowed, key=lambda pair: slopes[pair[0]] - slopes[pair[1]])
        after = svm.smo_step(start, A @ A.T, y, p, q, C=C)
        rise = svm.dual_objective(after, X, y) - svm.dual_objective(start, X, y)
        return [slopes, (p + 1, q + 1), after, rise]

    return Instance(
        r"""
        SMO is solving the soft-margin dual with an offset and $C = <<C>>$. It has reached these
        multipliers.

        <<data>>

        The residuals are $r_l = y_l - \mathbf{w}^\top\mathbf{x}_l$, where
        $\mathbf{w} = \sum_l \alpha_l y_l\mathbf{x}_l$. A step on the pair $(i, j)$ raises
        $\alpha_i y_i$ by $t > 0$ and lowers $\alpha_j y_j$ by $t$. It changes the dual objective by
        $t(r_i - r_j) - \frac12 t^2\lVert\mathbf{x}_i - \mathbf{x}_j\rVert^2$.
        """,
        [
            vector(
                "Find the residuals.",
                r"\mathbf{r}",
                r,
                solution=r"The weights are $\mathbf{w} = <<w>>$. Subtract each score from its label.",
                marks=[(1, "The weights."), (1, "The residuals.")],
                slips=[
                    (
                        [y[k] * r[k] for k in range(4)],
                        r"That is the slope in $\alpha_l$, $y_l r_l$.",
                    ),
                    ([-value for value in r], "A residual is the label minus the score."),
                ],
            ),
            vector(
                "Of the pairs that the box allows to move, which has the largest $r_i - r_j$?",
                ["i", "j"],
                [i + 1, j + 1],
                solution=r"""
                The signed multipliers $\alpha_l y_l$ of examples <<listed(rising)>> can
                rise, and the largest residual among them is $r_<<i + 1>> = <<r[i]>>$. Those of
                <<listed(falling)>> can fall, and the least is $r_<<j + 1>> = <<r[j]>>$.
                """,
                marks=[(1, "Finds which can rise and which can fall."), (1, "The pair.")],
                slips=[
                    ([k + 1 for k in extremes], "That pair is steeper, but would leave the box."),
                    ([j + 1, i + 1], "The example that rises, $i$, has the larger residual."),
                ],
            ),
            vector(
                "Take the best feasible step on that pair. Find all four multipliers after it.",
                r"\boldsymbol{\alpha}",
                moved(t),
                solution=r"""
                The slope is <<slope>> and the squared distance <<kappa>>, so the parabola peaks at
                $t = <<peak>>$. The box allows $t \le <<up[i]>>$ for example <<i + 1>> and
                $t \le <<down[j]>>$ for example <<j + 1>>. So both move by $t = <<t>>$.
                """,
                marks=[(1, "The peak."), (2, "Clips $t$ at the nearer wall."), (1, "The result.")],
                slips=[
                    (moved(peak), "That is the peak of the parabola, which lies outside the box."),
                    (
                        [min(max(value, 0), C) for value in moved(peak)],
                        "Clipping each multiplier by itself breaks the balance. Clip $t$.",
                    ),
                ],
            ),
            number(
                "By how much does the dual objective rise?",
                r"\text{rise}",
                gain,
                solution=r"It rises by $<<t>> \cdot <<slope>> - \tfrac12 \cdot <<t>>^2 \cdot <<kappa>>$.",
                marks=[(1, "The rise, at the step taken.")],
                slips=[(peak * slope / 2, "Only an unclipped step gains the height of the peak.")],
            ),
        ],
        check,
        locals(),
    )
