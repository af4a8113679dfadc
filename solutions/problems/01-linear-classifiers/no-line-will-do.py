from slmcourse.problems import Fraction, Instance, need, problem, signed_sum, tidy, vector, written


@problem("When no line will do", kind="proof", minutes=16, marks=10, hard=True)
def draw(rng):
    x3, rise = (rng.randint(-2, 2), rng.randint(-2, 1)), rng.choice([4, 6])
    d, e = [(rng.choice([-3, -2, -1, 1, 2, 3]), up) for up in rng.sample([1, 2, 3], 2)]
    x1, x2 = [(x3[0] + across, x3[1] + up) for across, up in (d, e)]
    low, high = [x3[0] + Fraction(rise * across, up) for across, up in (d, e)]
    need(low < high and d[0] < e[0] and tidy(low, high, denominator=1))
    h, middle = x3[1] + rise, x3[1] + Fraction(1, 2)
    w, b = (-e[1], e[0]), e[1] * x3[0] - e[0] * x3[1]
    line = signed_sum([*w, b], ["u", "v", ""])
    at_first = e[0] * d[1] - e[1] * d[0]

    def check():
        import numpy as np
        from scipy.optimize import linprog

        from slmlib import linear

        y = np.array([1, 1, -1, -1])

        def is_separable(t):
            rows = y[:, None] * np.c_[[x1, x2, x3, (t, h)], np.ones(4)]
            return linprog(np.zeros(3), -rows, -np.ones(4), bounds=(None, None)).success

        ends = [np.polyval(np.polyfit([x3[1], x[1]], [x3[0], x[0]], 1), h) for x in (x1, x2)]
        assert [is_separable(t + shift) for t in ends for shift in (-0.01, 0.01)] == [1, 0, 0, 1]
        X = [x1, x2, x3, (ends[1] + 1, h)]
        assert linear.margins([w[0], w[1] + 0.01], X, y, b - 0.01 * middle).min() > 0
        return [ends]

    return Instance(
        r"""
        The examples $\mathbf{x}_1 = <<x1>>$ and $\mathbf{x}_2 = <<x2>>$ are positive, and
        $\mathbf{x}_3 = <<x3>>$ and $\mathbf{x}_4 = (t, <<h>>)$ are negative. They are *separable* if
        some score $f(\mathbf{x}) = \mathbf{w}^\top\mathbf{x} + b$ gives all four a positive margin.
        A sketch will help.
        """,
        [
            written(
                r"""
                Prove that they are not separable if the segment from $\mathbf{x}_1$ to
                $\mathbf{x}_2$ meets the segment from $\mathbf{x}_3$ to $\mathbf{x}_4$.
                """,
                solution=r"""
                A common point is $\mathbf{z} = (1 - r)\mathbf{x}_1 + r\mathbf{x}_2$ with
                $0 \le r \le 1$. The shares add up to 1, so
                $f(\mathbf{z}) = (1 - r)f(\mathbf{x}_1) + r f(\mathbf{x}_2)$, offset included. A
                separating score makes this positive. On the other segment the same argument gives
                $f(\mathbf{z}) < 0$, which is a contradiction.
                """,
                marks=[
                    (1, "Writes the common point as an average."),
                    (1, "Its score is the same average of the scores."),
                    (1, "The contradiction."),
                ],
                slips=["Trying a few lines in a sketch. The proof must cover every score."],
            ),
            vector(
                r"""
                The segment from $\mathbf{x}_3$ to $\mathbf{x}_4$ meets the one from $\mathbf{x}_1$
                to $\mathbf{x}_2$ exactly when $t_{\min} \le t \le t_{\max}$. Find these limits.
                """,
                [r"t_{\min}", r"t_{\max}"],
                [low, high],
                solution=r"""
                At the limits the negative segment passes through $\mathbf{x}_1$ or $\mathbf{x}_2$.
                The steps from $\mathbf{x}_3$ to these are $<<d>>$ and $<<e>>$. To rise by <<rise>>,
                multiply them by $<<Fraction(rise, d[1])>>$ and $<<Fraction(rise, e[1])>>$, and then
                add $\mathbf{x}_3$.
                """,
                marks=[
                    (1, r"Extends the rays from $\mathbf{x}_3$."),
                    (2, "One mark for each limit."),
                ],
                slips=[
                    (
                        [x1[0], x2[0]],
                        r"Follow the rays from $\mathbf{x}_3$ through these examples, not vertical lines.",
                    )
                ],
            ),
            written(
                r"Prove that the examples are separable for every $t > t_{\max}$.",
                solution=r"""
                The score $g(u, v) = <<line>>$ is zero at
                $\mathbf{x}_2$ and $\mathbf{x}_3$. It is <<at_first>> at $\mathbf{x}_1$, and
                $<<signed_sum([-e[1], e[1] * high], ["t", ""])>> < 0$ at $\mathbf{x}_4$. It remains
                to turn this line a little. Put
                $f = g + \varepsilon(<<signed_sum([1, -middle], ["v", ""])>>)$.
                For every $\varepsilon > 0$ this is positive at $\mathbf{x}_2$ and
                negative at $\mathbf{x}_3$. If $\varepsilon$ is small enough, the other two scores
                keep their signs.
                """,
                marks=[
                    (1, "Starts from the limiting line, or another suitable one."),
                    (1, r"The signs at $\mathbf{x}_1$ and $\mathbf{x}_4$, for every such $t$."),
                    (2, "Makes all four margins strictly positive."),
                ],
                slips=[
                    "Quoting the first part. This is its converse, and needs its own proof.",
                    "Stopping at the limiting line, which leaves two margins at 0.",
                ],
            ),
        ],
        check,
        locals(),
    )
