from slmcourse.problems import Fraction, Instance, Plot, need, number, problem, vector


@problem("A penalty on a graph", kind="picture", minutes=13, marks=8, hard=True)
def draw(rng):
    near = rng.randint(1, 3)
    far = near + rng.randint(1, 3)
    gentle = rng.randint(1, 3)
    steep = gentle + rng.randint(1, 3)
    # Positive examples at 1/near and 1/far make the corners, and a negative one at 1 the last slope.
    counts = (steep - gentle) * near, (gentle + 1) * far, 1
    N = sum(counts)
    best = rng.choice([near + Fraction(i, 2) for i in range(1, 2 * (far - near))])
    lam = gentle / (2 * best)
    need(N <= 18 and far <= 5)
    corners = [(0, N), (near, N - steep * near), (far, far + 1), (6, 7)]
    limits = Fraction(gentle, 2 * near), Fraction(steep, 2 * near)
    alt = "Straight pieces join the points <<corners>>."
    figure = Plot(alt, (0, 6), (0, N + 1), labels=("w", "E(w)"), same_scale=False)
    figure.line(corners)
    figure.points(corners)

    def check():
        import numpy as np

        from slmlib import losses

        signed = np.repeat([1 / near, 1 / far, -1], counts)
        w = np.arange(-24, 145) / 24
        E = losses.hinge(np.outer(w, signed)).sum(axis=1)
        assert np.allclose([np.interp(x, w, E) for x, _ in corners], [e for _, e in corners])
        # The corner must beat its close neighbours, and each of them bounds the penalty.
        close = near + np.array([1e-7, 0, -1e-7])
        values = losses.hinge(np.outer(close, signed)).sum(axis=1)
        return [
            len(signed),
            w[np.argmin(E + float(lam) * w**2)],
            -np.diff(values) / np.diff(close**2),
        ]

    return Instance(
        r"""
        A classifier with one feature and no offset has the score $wx$. The figure shows its total
        hinge loss $E(w) = \sum_i \max(1 - y_i w x_i, 0)$ on a training set. The dots lie on points
        of the grid. We minimise $L(w) = E(w) + \lambda w^2$.
        """,
        [
            number(
                "How many examples are there?",
                "N",
                N,
                solution="At $w = 0$ every margin is 0 and every loss is 1, so $N = E(0)$.",
                marks=[(1, "Reads $E(0)$.")],
                slips=[(2, "Many examples can reach the margin 1 at the same corner.")],
            ),
            number(
                r"Find the minimiser for $\lambda = <<lam>>$.",
                "w^*",
                best,
                solution=r"""
                The pieces have the slopes $<<-steep>>$, $<<-gentle>>$ and 1, and the penalty adds
                $2\lambda w$. On the middle piece the sum vanishes where
                $2 \cdot <<lam>> \cdot w = <<gentle>>$. This point does lie between <<near>> and
                <<far>>, and $L$ is convex, so it is the minimiser.
                """,
                marks=[
                    (1, "Reads the slopes."),
                    (1, "Balances a slope against that of the penalty."),
                    (1, "The minimiser, on the piece whose slope was used."),
                ],
                slips=[
                    (far, "That minimises the loss alone."),
                    (
                        steep / (2 * lam),
                        "This uses the first slope, but does not lie on the first piece.",
                    ),
                ],
            ),
            vector(
                r"""
                The minimiser is $w = <<near>>$ exactly when
                $\lambda_{\min} \le \lambda \le \lambda_{\max}$. Find these limits.
                """,
                [r"\lambda_{\min}", r"\lambda_{\max}"],
                limits,
                solution=r"""
                There is no derivative at a corner. It is the minimiser when $L$ does not rise on
                the way in or fall on the way out. The penalty has the slope $<<2 * near>>\lambda$
                there, so we need $<<-steep>> + <<2 * near>>\lambda \le 0$ and
                $<<-gentle>> + <<2 * near>>\lambda \ge 0$.
                """,
                marks=[
                    (2, "A condition on the slope at each side."),
                    (2, "One mark for each limit."),
                ],
                slips=[([2 * v for v in limits], r"The slope of $\lambda w^2$ is $2\lambda w$.")],
            ),
        ],
        check,
        locals(),
        figure,
    )
