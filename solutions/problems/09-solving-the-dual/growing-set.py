from itertools import product

from slmcourse.problems import Fraction, Instance, Plot, choice, dot, need, number, problem

GRID = list(product(range(1, 9), repeat=2))
# The steps from one example to its partner in the first round, and to its partner in the second.
# The second is the shorter, and lies at an angle to the first, so that the band turns.
SHAPES = [
    (d, e)
    for d in [(4, 2), (4, 4), (5, 0), (5, 5), (6, 0), (6, 2), (6, 3)]
    for e in product(range(5), range(-2, 4))
    if 1 < dot(e, e) < dot(d, e) < 0.7 * dot(d, d) and dot(d, e) ** 2 < 0.9 * dot(d, d) * dot(e, e)
]
STOPS = "The method stops."


@problem("Column generation by eye", kind="picture", minutes=12, marks=7)
def draw(rng):
    order, flip, s = rng.choice([1, -1]), rng.choices([1, -1], k=2), rng.choice([1, -1])
    d, e = [(flip[0] * v[::order][0], flip[1] * v[::order][1]) for v in rng.choice(SHAPES)]
    base = rng.randint(2, 7), rng.randint(2, 7)
    X = [base, *[(base[0] + step[0], base[1] + step[1]) for step in (d, e)]]
    need(set(X) <= set(GRID))

    def margin(x, side, step):
        along = step[0] * (x[0] - base[0]) + step[1] * (x[1] - base[1])
        return side * (2 * along / (step[0] ** 2 + step[1] ** 2) - 1)

    # Of the others, one is close to its second edge, on either side. One fails only the first test
    # (and by less), and one fails neither.
    stops = rng.random() < 0.3
    low, high = (1.2, 2.5) if stops else (-1, 0.7)
    spots = [(x, c, margin(x, c, d), margin(x, c, e)) for x in GRID for c in (1, -1) if x not in X]
    least = margin(X[2], 1, d)
    groups = [
        [(x, c) for x, c, first, second in spots if first > 1.1 and low < second < high],
        [(x, c) for x, c, first, second in spots if least + 0.3 < first < 0.9 and second > 1.2],
        [(x, c) for x, c, first, second in spots if first > 1.1 and second > 1.2],
    ]
    need(all(groups))
    others = [rng.choice(group) for group in groups]
    X, y = X + [x for x, _ in others], [-s, s, s, *(s * c for _, c in others)]
    need(len(set(X)) == 6)
    names = ["KLMNPQ"[sorted(X).index(x)] for x in X]
    V, old, new, late, near, idle = names
    value = Fraction(2, dot(e, e))
    if stops:
        last, other = STOPS, ("<<late>> joins.", "It lies beyond its edge of both bands.")
        verdict = "Every outsider lies beyond its new edge, so this solves the whole problem."
    else:
        last, other = (
            "<<late>> joins.",
            (STOPS, "An example that passed one test can fail the next."),
        )
        verdict = f"{late} passed the first test, but now falls short."
    places = "; ".join(
        f"{name}, {'positive' if label > 0 else 'negative'}, at {x}"
        for name, label, x in sorted(zip(names, y, X, strict=True))
    )

    figure = Plot("Six examples: <<places>>. <<V>> and <<old>> are ringed.", (0, 9), (0, 9))
    for x, label, name in sorted(zip(X, y, names, strict=True)):
        figure.points([x], "positive" if label > 0 else "negative", name)
    figure.points(sorted(X[:2]), "ring")
    figure.solution()
    for step, style in [(d, "dotted"), (e, "dashed")]:
        for level in (0, dot(step, step)):
            figure.boundary(step, -dot(step, base) - level, style)

    def check():
        import numpy as np

        from slmlib import svm

        joined = []
        for size in (2, 3):
            fit = svm.smo(X[:size], y[:size], C=10, tol=1e-9)
            margins = (y * fit.decision_function(X))[size:]
            assert fit.slack.max() < 1e-6
            worst = np.flatnonzero(np.isclose(margins, min(margins)) & (margins < 1))
            joined.append({f"{names[size + i]} joins." for i in worst} or {STOPS})
        return [joined[0], fit.objective, joined[1]]

    return Instance(
        r"""
        Column generation trains a support vector machine with an offset on the examples in the
        figure. Circles have the label $+1$, and triangles $-1$. Each round solves the problem on
        the working set alone. If an example outside the set then has a margin $y_i f(\mathbf{x}_i)$
        below 1, the one with the smallest margin joins. Otherwise the method stops.

        The first working set is the ringed pair. The fee $C$ is so large that the first two rounds
        use no slack. Draw the band of each round.
        """,
        [
            choice(
                "What happens after the first round?",
                "<<new>> joins.",
                solution=r"""
                The edges of the first band (dotted) pass through <<V>> and <<old>>, at right angles
                to the segment between them. Both <<new>> and <<near>> fall short of their edge, and
                <<new>> by more.
                """,
                marks=[(1, "Draws the first band."), (1, "The example.")],
                slips=[
                    ("<<near>> joins.", "Its margin is below 1, but it is not the smallest."),
                    ("<<late>> joins.", "It lies beyond its edge of the first band."),
                    ("<<idle>> joins.", "It lies beyond its edge of the first band."),
                ],
                in_order=True,
            ),
            number(
                r"Find the optimal value $\frac12\lVert\mathbf{w}\rVert^2$ of the second round.",
                r"\tfrac12\lVert\mathbf{w}\rVert^2",
                value,
                solution=r"""
                The point of the segment from <<new>> to <<old>> that is nearest <<V>> is <<new>>
                itself. So the second band (dashed) rests on <<V>> and <<new>>, and its squared width
                is <<dot(e, e)>>. This equals $4/\lVert\mathbf{w}\rVert^2$.
                """,
                marks=[(1, "The new support vectors."), (1, "The width."), (1, "The value.")],
                slips=[
                    (Fraction(2, dot(d, d)), "That is the value of the first round."),
                    (value / 4, r"From edge to edge the band is $2/\lVert\mathbf{w}\rVert$ wide."),
                ],
            ),
            choice(
                "What happens after the second round?",
                last,
                solution="The band has turned. <<verdict>>",
                marks=[(1, "Tests every outsider again."), (1, "The conclusion.")],
                slips=[
                    ("<<near>> joins.", "It was inside the first band, but is beyond the second."),
                    ("<<idle>> joins.", "It lies beyond its edge of both bands."),
                    ("<<new>> joins.", "It is in the working set already."),
                    other,
                ],
                in_order=True,
            ),
        ],
        check,
        locals(),
        figure,
    )
