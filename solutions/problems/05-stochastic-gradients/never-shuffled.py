from slmcourse.problems import Fraction, Instance, need, number, problem, signed_sum


@problem("A file that is never shuffled", kind="computing", minutes=15, marks=9, hard=True)
def draw(rng):
    N, r = rng.choice([4, 6, 10]), rng.choice([Fraction(1, 2), Fraction(1, 3), Fraction(2, 3)])
    p, q = rng.sample([v for v in range(-6, 10) if v], 2)
    gap, best, near = abs(q - p), Fraction(p + q, 2), rng.choice([Fraction(1, 2), Fraction(1, 4)])
    need(gap >= 4 and gap % 2 == 0)
    keep = 1 - r
    epoch, limit = keep * r * p + r * q, (keep * p + q) / (1 + keep)
    longest = 4 * near / (gap + 2 * near)
    update = signed_sum([keep, r], ["w", r"\bar x"])

    def check():
        import numpy as np
        from scipy.optimize import brentq

        def after_epoch(w, eta):
            for mean in (p, q):
                batch = mean + np.arange(N // 2) - (N // 2 - 1) / 2
                w -= eta * N / len(batch) * np.sum(w - batch)
            return w

        def settled(eta):
            return brentq(lambda w: after_epoch(w, eta) - w, -99, 99)

        step = brentq(lambda eta: abs(settled(eta) - best) - near, 1e-4, 1 / N)
        return [after_epoch(0.0, float(r / N)), settled(float(r / N)), step]

    return Instance(
        r"""
        We minimise $L(w) = \sum_{i=1}^N \frac12(w - x_i)^2$, with $N = <<N>>$. The first half of the
        $x_i$ have the mean $<<p>>$, and the second half $<<q>>$. Every epoch of stochastic gradient
        descent uses the first half as one batch, and then the second. An update subtracts $\eta$
        times the usual estimate, $N/M$ times the sum of the batch's $M$ derivatives.
        """,
        [
            number(
                r"With $\eta = <<r / N>>$, where is $w$ after one epoch from 0?",
                "w",
                epoch,
                solution=r"""
                A batch with the mean $\bar x$ gives the estimate $N(w - \bar x)$, so an update maps
                $w$ to $<<update>>$. The first gives $<<r * p>>$, and the second starts from there.
                """,
                marks=[
                    (1, "The update in terms of the batch's mean."),
                    (1, "The point after both updates."),
                ],
                slips=[
                    (r * (p + q), "The second batch's derivatives are taken at the new point."),
                    (r * p, "An epoch reads both batches."),
                ],
            ),
            number(
                r"With $\eta = <<r / N>>$, we record $w$ at the end of every epoch. Find the limit of these values.",
                r"w_\infty",
                limit,
                solution=r"""
                An epoch maps $w$ to $<<signed_sum([keep**2, epoch], ["w", ""])>>$. The factor is
                below 1, so the values converge to the fixed point of this map. It is not the
                minimiser, $<<best>>$: the batch that was read last counts for more.
                """,
                marks=[
                    (1, "The map for a whole epoch."),
                    (1, "Seeks its fixed point."),
                    (1, "The limit."),
                ],
                slips=[
                    (best, "That is the minimiser, which a fixed step in a fixed order misses."),
                    (p + q - limit, "That is the limit in the middle of an epoch."),
                ],
            ),
            number(
                r"Find the largest $\eta$ for which that limit is within $<<near>>$ of the minimiser.",
                r"\eta",
                longest / N,
                solution=r"""
                Put $r = N\eta$, and call the two means $p$ and $q$. The values converge for
                $0 < r < 2$, to the solution of $w = (1 - r)^2w + r(1 - r)p + rq$. This gives
                $$w_\infty - \frac{p + q}{2} = \frac{r}{2 - r} \cdot \frac{q - p}{2}.$$
                The size grows with $r$. It is $<<near>>$ when $r/(2 - r) = <<2 * near / gap>>$, at
                $r = <<longest>>$.
                """,
                marks=[
                    (2, "The fixed point for a general step."),
                    (1, "Its distance from the minimiser."),
                    (1, "The step size."),
                ],
                slips=[(longest, r"That is $N\eta$.")],
            ),
        ],
        check,
        locals(),
    )
