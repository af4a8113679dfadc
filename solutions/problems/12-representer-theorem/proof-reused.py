from itertools import product

from slmcourse.problems import Fraction, Instance, choice, dot, need, problem, tex, vector, written

GRID = list(product(range(-2, 3), repeat=3))
NORMALS = [n for n in GRID if dot(n, n) in (3, 6)]
SHORT = [x for x in GRID if 0 < dot(x, x) <= 6]
PLANES = {n: [x for x in SHORT if dot(x, n) == 0] for n in NORMALS}
REASONS = {
    2: r"The term in $\mathbf{z}$ is not a function of the training scores. Since $\mathbf{z}$ is "
    r"not in the span, removing $\mathbf{w}_\perp$ can change it.",
    3: "Pythagoras' theorem holds for the Euclidean norm. A projection can lengthen a vector in the "
    "L1 norm.",
    4: r"The inequality is not strict, because $R$ is level on short vectors. So the projection of a "
    r"minimiser is a minimiser, but there may be others outside the span.",
}


@problem("A proof used again", kind="flaw", minutes=14, marks=8)
def draw(rng):
    # Few draws refute step 2 or 3, so these are tried more often.
    normal, (fault,) = rng.choice(NORMALS), rng.choices([2, 3, 4], [5, 7, 1])
    x1, x2 = rng.sample(PLANES[normal], 2)
    need(0 < dot(x1, x2) ** 2 < dot(x1, x1) * dot(x2, x2))
    beta, bound = rng.choices([-3, -2, -1, 1, 2, 3], k=2), rng.choice([40, 50, 60])
    parallel = [dot(beta, column) for column in zip(x1, x2, strict=True)]
    w = [p + n for p, n in zip(parallel, normal, strict=True)]
    scores, K = [dot(w, x1), dot(w, x2)], [[dot(p, q) for q in (x1, x2)] for p in (x1, x2)]
    need(all(scores) and dot(w, w) < 40)
    y = [1 if score > 0 else -1 for score in scores]
    z = rng.choice([x for x in SHORT if dot(x, x) == 2])
    extra, penalty, value = {
        2: (r"(\mathbf{w}^\top\mathbf{z})^2 + ", r"\lVert\mathbf{w}\rVert^2", lambda v: dot(v, z) ** 2 + dot(v, v)),
        3: ("", r"\lvert w_1\rvert + \lvert w_2\rvert + \lvert w_3\rvert", lambda v: sum(map(abs, v))),
        4: ("", rf"\max(\lVert\mathbf{{w}}\rVert^2, {bound})", lambda v: max(dot(v, v), bound)),
    }[fault]  # fmt: skip
    values = [value(w), value(parallel)]
    need(fault == 4 or values[0] < values[1])
    given = rf" The vector $\mathbf{{z}} = {tex(z)}$ is fixed." if fault == 2 else ""
    sign = r"\le" if fault == 4 else "<"

    def check():
        import numpy as np

        from slmlib import linear, representer

        split = representer.split(w, [x1, x2])
        assert linear.margins(w, [x1, x2], y).min() >= 1  # so there is no hinge loss
        pair = np.array(w), split.parallel
        E = [(v @ z) ** 2 if extra else 0 for v in pair]
        R = [value(v) - e for v, e in zip(pair, E, strict=True)]
        sound = [True, np.isclose(*E), R[1] <= R[0] + 1e-9, R[1] < R[0] - 1e-9]
        return [{f"Step {sound.index(False) + 1}"}, split.parallel, np.add(E, R)]

    return Instance(
        r"""
        The inputs $\mathbf{x}_1 = <<x1>>$ and $\mathbf{x}_2 = <<x2>>$ have the labels
        $y_1 = <<y[0]>>$ and $y_2 = <<y[1]>>$. The objective is $L = E + R$, where
        $$E(\mathbf{w}) = <<extra>>\sum_i \max(1 - y_i\mathbf{w}^\top\mathbf{x}_i, 0), \qquad
        R(\mathbf{w}) = <<penalty>>.$$<<given>> A student adapts the proof of the representer theorem.

        1. Any $\mathbf{w}$ is $\mathbf{w}_\parallel + \mathbf{w}_\perp$, with $\mathbf{w}_\parallel$ in
           the span of $\mathbf{x}_1$ and $\mathbf{x}_2$, and $\mathbf{w}_\perp$ orthogonal to both.
        2. The training scores ignore $\mathbf{w}_\perp$, so $E(\mathbf{w}_\parallel) = E(\mathbf{w})$.
        3. If $\mathbf{w}_\perp \ne \mathbf{0}$, the projection is shorter, so
           $R(\mathbf{w}_\parallel) <<sign>> R(\mathbf{w})$.
        4. Hence every minimiser of $L$ lies in the span.
        """,
        [
            choice(
                "Which is the first step that is wrong?",
                f"Step {fault}",
                solution="The steps before it hold for this objective.",
                marks=[(1, "The step.")],
                slips=[
                    (
                        f"Step {n}",
                        "It holds for this objective." if n < fault else "An earlier step fails.",
                    )
                    for n in range(1, 5)
                    if n != fault
                ],
                in_order=True,
            ),
            written(
                "Say why that step fails here.",
                solution=REASONS[fault],
                marks=[(2, "Says what the step needs, and why this objective lacks it.")],
                slips=["Blaming the corner of the hinge. The theorem needs no derivative."],
            ),
            vector(
                r"Find the projection of $\mathbf{w} = <<w>>$ on the span.",
                r"\mathbf{w}_\parallel",
                parallel,
                solution=r"""
                It is $\beta_1\mathbf{x}_1 + \beta_2\mathbf{x}_2$, and has the same scores as
                $\mathbf{w}$. So $K\boldsymbol{\beta} = <<scores>>$, with the Gram matrix $K = <<K>>$,
                and $\boldsymbol{\beta} = <<beta>>$. What is left, $<<normal>>$, is orthogonal to both
                inputs.
                """,
                marks=[(2, "Sets up and solves the two equations."), (1, "The projection.")],
                slips=[
                    (normal, "That is the orthogonal part."),
                    (
                        [
                            Fraction(scores[0] * p, K[0][0]) + Fraction(scores[1] * q, K[1][1])
                            for p, q in zip(x1, x2, strict=True)
                        ],
                        "Projecting on each input separately works only if they are orthogonal.",
                    ),
                ],
            ),
            vector(
                "Evaluate the objective at these weights and at their projection.",
                [r"L(\mathbf{w})", r"L(\mathbf{w}_\parallel)"],
                values,
                solution=r"""
                Both have the margins $<<[abs(score) for score in scores]>>$, and so no hinge loss. The
                rest of the objective is <<values[0]>> at $\mathbf{w}$ and <<values[1]>> at the
                projection, which is therefore no improvement.
                """,
                marks=[(1, "The value at the weights."), (1, "The value at the projection.")],
                slips=[
                    ([dot(w, w), dot(parallel, parallel)], "Those are the squared lengths alone.")
                ],
            ),
        ],
        check,
        locals(),
    )
