from itertools import product

from slmcourse.problems import Fraction, Instance, Plot, choice, dot, need, number, problem

GRID = list(product(range(1, 9), repeat=2))
# The bridge from v to u, and one step along the edge on which u lies.
# The diagonal ones are listed twice, since the other two have the same length.
SHAPES = 2 * [((2, 2), (1, -1)), ((3, 3), (1, -1))] + [((1, 2), (2, -1)), ((2, 1), (1, -2))]


def listed(letters):
    return ", ".join(sorted(letters))


@problem("Multipliers from a picture", kind="picture", minutes=10, marks=7)
def draw(rng):
    flip = rng.choice([1, -1]), rng.choice([1, -1])
    bridge, step = [(x * flip[0], y * flip[1]) for x, y in rng.choice(SHAPES)]
    i, j = rng.choice([(1, 2), (2, 1), (1, 3), (3, 1)])
    u = rng.randint(3, 6), rng.randint(3, 6)
    p, q, v = [(u[0] + k * a, u[1] + k * b) for k, (a, b) in [(i, step), (-j, step), (-1, bridge)]]
    need({p, q, v} <= set(GRID))
    squared, level = dot(bridge, bridge), dot(bridge, u)
    behind_u = [x for x in GRID if dot(bridge, x) >= level + squared / 2]
    behind_v = [x for x in GRID if dot(bridge, x) <= level - 1.3 * squared]
    need(behind_u and len(behind_v) > 3)
    X = [p, q, rng.choice(behind_u), v, *rng.sample(behind_v, 2)]
    need(min(dot(step, x) for x in X[4:]) < dot(step, v) < max(dot(step, x) for x in X[4:]))
    s = rng.choice([1, -1])
    y = [s] * 3 + [-s] * 3
    # Named from left to right, so that one picture has one set of names.
    names = ["KLMNPQ"[sorted(X).index(x)] for x in X]
    P, Q, R, V, *_ = names
    W = names[X.index(max(X[4:], key=lambda x: dot(bridge, x)))]
    total, weight = Fraction(2, squared), Fraction(j, i + j)
    nearer, reach = (P, i) if i < j else (Q, j)
    places = "; ".join(
        f"{name}, {'positive' if label > 0 else 'negative'}, at {x}"
        for name, label, x in sorted(zip(names, y, X, strict=True))
    )

    figure = Plot("Six examples on a grid: <<places>>.", (0, 9), (0, 9))
    styles = ["positive", "negative"][::s]
    figure.points(X[:3], styles[0], names[:3])
    figure.points(X[3:], styles[1], names[3:])
    figure.solution()
    figure.area(X[:3], styles[0])
    figure.area(X[3:], styles[1])
    figure.line([u, v])
    figure.points([u])
    figure.boundary(bridge, Fraction(squared, 2) - level, "dashed")

    def check():
        import numpy as np

        from slmlib import svm

        fit = svm.hard_margin_dual(X, y)
        # No other example is on an edge of the band, so the multipliers are unique.
        assert np.sum(fit.margins < 1 + 1e-6) == 3
        return [{listed(names[k] for k in fit.support)}, fit.objective, fit.alpha[0]]

    return Instance(
        r"""
        The figure shows a training set: circles have the label $+1$, and triangles $-1$. A
        hard-margin support vector machine with an offset is trained on it.

        Draw the convex hull of each class, and the shortest bridge between the two hulls. Both
        ends of the bridge lie on points of the grid. Then answer from your drawing, without
        solving the dual.
        """,
        [
            choice(
                "Which examples are the support vectors?",
                listed([P, Q, V]),
                solution=r"""
                The bridge runs from <<V>> to the point $\mathbf{u} = <<u>>$, where it meets the
                edge from <<P>> to <<Q>> at a right angle. Its ends are averages of these three
                examples and of no others.
                """,
                marks=[(1, "Draws the hulls and the bridge."), (1, "The three examples.")],
                slips=[
                    (
                        listed([nearer, V]),
                        "The bridge joins the hulls, and need not join two examples. Here it ends "
                        "inside an edge, so both ends of that edge carry a multiplier.",
                    ),
                    (
                        listed([nearer, V, W]),
                        "The bridge starts at the corner <<V>>, so <<W>> has no share in that end.",
                    ),
                    (
                        listed([P, Q, R, V]),
                        "<<R>> is a corner of its hull, but it lies beyond the edge of the band.",
                    ),
                ],
            ),
            number(
                r"Find the optimal value of the primal, $\frac12\lVert\mathbf{w}\rVert^2$.",
                r"\tfrac12\lVert\mathbf{w}\rVert^2",
                total,
                solution=r"""
                The bridge has the squared length
                $\delta^2 = <<abs(bridge[0])>>^2 + <<abs(bridge[1])>>^2 = <<squared>>$. It spans the
                band, so $\delta = 2/\lVert\mathbf{w}\rVert$, and the optimum is $2/\delta^2$.
                """,
                marks=[(1, r"Relates the optimum to the bridge's length."), (1, "The value.")],
                slips=[
                    (total / 4, r"The bridge is the whole band, $2/\lVert\mathbf{w}\rVert$ wide."),
                    (
                        Fraction(2, squared + reach**2 * dot(step, step)),
                        "This uses the distance from <<V>> to <<nearer>>. The hulls are closer.",
                    ),
                ],
            ),
            number(
                "Find the multiplier of example <<P>>.",
                r"\alpha_{\mathrm{<<P>>}}",
                total * weight,
                solution=r"""
                The end of the bridge is the average $\mathbf{u} = <<weight>>\mathbf{x}_{\mathrm{<<P>>}}
                + <<1 - weight>>\mathbf{x}_{\mathrm{<<Q>>}}$. The multipliers of each class sum to
                $2/\delta^2 = <<total>>$, and are shared in those proportions, so <<P>> gets
                $<<weight>> \cdot <<total>>$.
                """,
                marks=[
                    (1, "Writes the end of the bridge as an average."),
                    (1, r"Knows that a class's multipliers sum to $2/\delta^2$."),
                    (1, "The multiplier."),
                ],
                slips=[
                    (total * (1 - weight), "The example nearer the bridge has the larger share."),
                    (weight, r"That is the weight in the average. Multiply it by $2/\delta^2$."),
                    (total / 2, "The shares are equal only if the bridge meets the edge's middle."),
                ],
            ),
        ],
        check,
        locals(),
        figure,
    )
