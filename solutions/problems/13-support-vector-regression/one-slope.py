from slmcourse.problems import Fraction, Instance, need, number, problem, table, vector


@problem("A line through the origin", kind="computing", minutes=16, marks=9, hard=True)
def draw(rng):
    w, epsilon, C = rng.randint(2, 6), rng.randint(2, 3), rng.randint(1, 4)
    above, edge, inside = X = rng.sample(range(1, 6), 3)
    need(above > edge > 1 and C * (above - edge) < w < C * above)
    pull = Fraction(w - C * above, edge)
    r = {above: epsilon + rng.randint(2, 4), edge: -epsilon, inside: rng.choice([1, -1])}
    X = sorted(X)
    y = [w * x + r[x] for x in X]
    beta = [{above: C, edge: pull, inside: 0}[x] for x in X]
    a, e = X.index(above) + 1, X.index(edge) + 1
    ends = Fraction(w, above), Fraction(w, above - edge)
    data = table(["$i$", 1, 2, 3], ["$x_i$", *X], ["$y_i$", *y])
    held = ", ".join(
        f"{Fraction(t - epsilon, x)} to {Fraction(t + epsilon, x)}"
        for x, t in zip(X, y, strict=True)
    )

    def check():
        from slmlib import svm

        def loss(v):
            return sum(max(abs(t - v * x) - epsilon, 0) for x, t in zip(X, y, strict=True))

        fit = svm.svr_dual([[x] for x in X], y, C, epsilon=epsilon, fit_intercept=False)
        # The prices at which a tiny step to the left, or to the right, breaks even.
        near = [w + Fraction(side, 10**8) for side in (-1, 1)]
        return [fit.w, fit.coefficients, [(v**2 - w**2) / 2 / (loss(w) - loss(v)) for v in near]]

    return Instance(
        r"""
        Support vector regression without an offset fits $f(x) = wx$ to three examples.

        <<data>>

        It minimises $P(w) = \frac12 w^2 + C\sum_i [\lvert y_i - wx_i\rvert - \varepsilon]_+$, with
        $\varepsilon = <<epsilon>>$ and $C = <<C>>$.
        """,
        [
            number(
                "For which slopes does each example lie in the tube? Use this to minimise $P$.",
                "w",
                w,
                solution=r"""
                Example $i$ is in the tube for $w$ between $(y_i - \varepsilon)/x_i$ and
                $(y_i + \varepsilon)/x_i$. These ranges are <<held>>. An example adds $-Cx_i$ to the
                derivative of $P$ below its range, and $Cx_i$ above it. Just to the left of
                $w = <<w>>$, only example <<a>> is outside, and the derivative is
                $<<w>> - <<C * above>> < 0$. Just to the right, example <<e>> is outside too, and it
                is $<<w>> - <<C * above>> + <<C * edge>> > 0$. As $P$ is convex, this corner is its
                minimiser.
                """,
                marks=[
                    (1, "The three ranges."),
                    (2, "The derivative of $P$ between its corners."),
                    (1, "Finds the corner where it changes sign."),
                ],
                slips=[
                    (C * above, "At that slope, example <<e>> has left the tube and pulls back."),
                    (w - Fraction(epsilon, edge), "A loss has its corner at the edge of the tube."),
                ],
            ),
            vector(
                r"Find the solution of the dual, for which $w = \sum_i \beta_i x_i$.",
                r"\boldsymbol{\beta}",
                beta,
                solution=r"""
                Example <<a>> lies above the tube, so $\beta_<<a>> = C$. The example strictly inside
                has the coefficient 0. Example <<e>>, on the lower edge, supplies the rest:
                $<<w>> = <<C * above>> + <<edge>>\beta_<<e>>$.
                """,
                marks=[(1, "The examples outside and inside."), (1, "The example on the edge.")],
                slips=[
                    (
                        [-C if v < 0 else v for v in beta],
                        "Without an offset there is no balance, and an example on an edge need "
                        "not pull with the full force.",
                    ),
                    ([abs(v) for v in beta], "A coefficient on the lower edge is not positive."),
                ],
            ),
            vector(
                "Find the least and the greatest $C$ for which the same slope is optimal.",
                [r"C_{\min}", r"C_{\max}"],
                ends,
                solution=r"""
                While the slope stays, so do the residuals. Then $\beta_<<a>> = C$ and
                $\beta_<<e>> = (<<w>> - <<above>>C)/<<edge>>$. The slope is optimal exactly when
                this is allowed on the lower edge, $-C \le \beta_<<e>> \le 0$. The right inequality
                gives $C \ge <<ends[0]>>$, and the left one $C \le <<ends[1]>>$.
                """,
                marks=[
                    (1, "Writes the free coefficient, or both derivatives, in terms of $C$."),
                    (1, "The least $C$."),
                    (1, "The greatest $C$."),
                ],
                slips=[
                    (
                        (Fraction(w, above + edge), ends[1]),
                        "The box is not enough: on the lower edge a coefficient cannot be positive.",
                    ),
                    (
                        (ends[0], Fraction(w + C * edge, above)),
                        "The lower end of the box, $-C$, moves with $C$ too.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
