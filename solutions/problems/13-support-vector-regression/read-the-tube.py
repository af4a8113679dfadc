from slmcourse.problems import (
    Fraction,
    Instance,
    Plot,
    choice,
    need,
    number,
    problem,
    signed_sum,
    solve,
    vector,
)

QUESTIONS = ["are the support vectors", "have a positive loss", "have the coefficient 0"]


@problem("Forces on a tube", kind="picture", minutes=11, marks=7)
def draw(rng):
    w, s, C = Fraction(rng.choice([1, -1]), 2), rng.choice([1, -1]), rng.choice([2, 3])
    b = rng.choice([2, 3] if w > 0 else [7, 8])
    edges = sorted(rng.sample([2, 4, 6, 8], 2))
    X = edges + rng.sample([x for x in range(1, 10) if x not in edges], 5)
    # Two examples on one edge, three outside the tube and two inside, all on the grid.
    sides = [s, s, -s]
    slacks = [rng.choice([1, 2]) - Fraction(x % 2, 2) for x in X[2:5]]
    r = [-s, -s, *(side * (1 + slack) for side, slack in zip(sides, slacks, strict=True))]
    r += [Fraction(x % 2 * rng.choice([1, -1]), 2) for x in X[5:]]
    points = [(x, w * x + b + residual) for x, residual in zip(X, r, strict=True)]
    moment = s * C * (X[2] + X[3] - X[4])
    beta = solve([[1, 1], edges], [-s * C, w - moment])
    need(all(0 < -s * v < C for v in beta) and all(0 < y < 10 for _, y in points))
    names = ["KLMNQRS"[sorted(X).index(x)] for x in X]
    P, Q, *_ = names
    groups = support, outside, inside, on_edges = [
        ", ".join(sorted(group)) for group in (names[:5], names[2:5], names[5:], names[:2])
    ]
    asked = rng.randrange(3)
    remarks = [
        "These are the support vectors. Those on an edge pull, but have no loss.",
        "These lie outside the tube. They have a loss and pull, but those on an edge pull too.",
        "These lie inside the tube, so they have no loss and do not pull.",
        "These lie on an edge. They pull without a loss, and those outside pull with one.",
    ]
    unknowns = [rf"\beta_{{\mathrm{{{name}}}}}" for name in (P, Q)]
    value = w**2 / 2 + C * sum(slacks)
    balance = signed_sum([1, 1], unknowns)
    stationarity = signed_sum(edges, unknowns)

    figure = Plot(
        "A line of slope <<w>> meets the vertical axis at <<b>>. Dashed lines run 1 above and 1 "
        "below it. The examples K, L, M, N, Q, R and S lie at <<sorted(points)>>.",
        (0, 10),
        (0, 10),
        labels=("input x", "target y"),
        same_scale=False,
    )
    for shift, style in [(0, "solid"), (1, "dashed"), (-1, "dashed")]:
        figure.boundary((w, -1), b + shift, style)
    figure.points(points, "dot", names)
    figure.solution()
    figure.points(points[:5], "ring")

    def check():
        from slmlib import svm

        fit = svm.svr_dual([[x] for x in X], [float(y) for _, y in points], C, epsilon=1)
        assert abs(fit.b - b) + abs(fit.w[0] - w) < 1e-6
        lossy = [i for i, (x, y) in enumerate(points) if abs(y - fit.w[0] * x - fit.b) > 1.001]
        meant = [fit.support, lossy, set(range(7)) - set(fit.support)][asked]
        found = ", ".join(sorted(names[i] for i in meant))
        return [{found}, fit.objective, fit.coefficients[:2]]

    return Instance(
        r"""
        The figure shows seven examples, all on points of the grid, and the line $f(x) = wx + b$
        that minimises $P = \frac12 w^2 + C\sum_i [\lvert y_i - f(x_i)\rvert - \varepsilon]_+$ for
        $C = <<C>>$. The edges of its tube are dashed. The dual coefficients satisfy
        $w = \sum_i \beta_i x_i$, and none on an edge of the tube is zero.
        """,
        [
            choice(
                "Which examples <<QUESTIONS[asked]>>?",
                groups[asked],
                solution="""
                Only the examples outside the tube (<<outside>>) have a loss. They and those on an
                edge (<<on_edges>>) are the support vectors. Those strictly inside (<<inside>>) have
                the coefficient 0.
                """,
                marks=[(1, "The examples.")],
                slips=[(groups[j], remarks[j]) for j in range(4) if j != asked],
            ),
            number(
                r"Read $w$ and $\varepsilon$ from the figure, and find the least value of $P$.",
                "P",
                value,
                solution=r"""
                The slope is $w = <<w>>$, and the tube reaches $\varepsilon = 1$ above and below the
                line. Measured vertically from the nearer edge, the slacks of <<names[2]>>,
                <<names[3]>> and <<names[4]>> are $<<slacks>>$. So
                $P = <<w**2 / 2>> + <<C>> \cdot <<sum(slacks)>>$.
                """,
                marks=[(1, "The three slacks."), (1, "The value.")],
                slips=[
                    (value + 3 * C, "A slack is measured from the edge, not from the line."),
                    (value - w**2 / 2, "The objective includes the penalty."),
                ],
            ),
            vector(
                "Find the coefficients of <<P>> and <<Q>>.",
                unknowns,
                beta,
                solution=r"""
                An example above the tube has $\beta_i = C$, and one below has $-C$. The three
                outside thus add $<<s * C>>$ to $\sum_i \beta_i$, which is 0 because of the offset,
                and $<<moment>>$ to $\sum_i \beta_i x_i$, which is $<<w>>$. That leaves
                $<<balance>> = <<-s * C>>$ and
                $<<stationarity>> = <<w - moment>>$.
                """,
                marks=[
                    (1, "The coefficients outside the tube, with their signs."),
                    (1, "The equation from balance."),
                    (1, "The equation from the slope."),
                    (1, "Both coefficients."),
                ],
                slips=[
                    ([Fraction(-s * C, 2)] * 2, "Balance fixes the sum, and the slope the shares."),
                    (
                        solve([[1, 1], edges], [s * C, w + moment]),
                        "An example above the tube pulls upwards, with a positive coefficient.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
        figure,
    )
