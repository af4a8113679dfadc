from itertools import product
from math import sqrt

from slmcourse.problems import Fraction, Instance, dot, number, problem, signed_sum, vector

# Seen from the negative example, the first lies at (r + s, k) and the third at (u, h). The third's
# path cuts the circle that has the other two as its diameter at u = r and u = s.
SHAPES = [
    (r, s, k, h)
    for r, s, k, h in product(range(1, 4), range(2, 6), range(1, 6), (-1, -2))
    if r < s and r * s == h * (h - k) and (r + s) ** 2 + k**2 in (10, 20, 40, 50)
]


@problem("An example on the move", kind="computing", minutes=18, marks=10, hard=True)
def draw(rng):
    r, s, k, h = rng.choice(SHAPES)
    up = rng.choice([1, -1])
    d, h = (r + s, up * k), up * h
    x2 = left, bottom = rng.choice([-3, -2, -1, 1, 2]), rng.randint(-2, 2)
    x1, height, squared = (left + d[0], bottom + d[1]), bottom + h, dot(d, d)
    w = [Fraction(2 * v, squared) for v in d]
    b = -1 - dot(w, x2)
    enters = left + Fraction(squared - d[1] * h, d[0])
    blocked = left + Fraction(d[0] * h, d[1])
    as_near = sqrt(squared - h**2)
    u = signed_sum([1, -left], ["t", ""])

    def check():
        import numpy as np
        from scipy.optimize import brentq

        from slmlib import svm

        def fit(t):
            return svm.hard_margin_dual([x1, x2, (t, height)], [1, -1, 1])

        def share(t):  # of the third example, in the point nearest x2 on the positives' line
            edge = np.subtract((t, height), x1)
            return edge @ np.subtract(x2, x1) / (edge @ edge)

        def area(t):
            return np.linalg.det([[*x1, 1], [*x2, 1], [t, height, 1]])

        middle = left + (r + s) / 2
        assert list(fit(middle).support) == [1, 2]
        ends = [brentq(lambda t: share(t) - 1, middle, far) for far in (-50, 50)]
        return [fit(30).w, brentq(share, middle, 50), ends, brentq(area, -50, 50)]

    return Instance(
        r"""
        A hard-margin support vector machine with an offset is trained on three examples. The first,
        $\mathbf{x}_1 = <<x1>>$, is positive, and the second, $\mathbf{x}_2 = <<x2>>$, is negative.
        The third, $\mathbf{x}_3 = (t, <<height>>)$, is positive. It starts far to the right, and
        moves to the left as $t$ falls. A sketch will help.
        """,
        [
            vector(
                r"While $t$ is large, $\alpha_3 = 0$. Find the weights.",
                r"\mathbf{w}",
                w,
                solution=r"""
                The shortest bridge between the hulls is $\mathbf{x}_1 - \mathbf{x}_2 = <<d>>$,
                with $\delta^2 = <<squared>>$, and $\mathbf{w}$ is $2/\delta^2$ times that.
                """,
                marks=[(1, "Uses the bridge, or the dual of two examples."), (1, "The weights.")],
                slips=[([v / 2 for v in w], "The scores of the two examples must differ by 2.")],
            ),
            number(
                "Below which value of $t$ is that classifier no longer optimal?",
                "t",
                enters,
                solution=r"""
                With $\alpha_3 = 0$, the KKT conditions hold exactly as long as $m_3 \ge 1$. The
                offset is $b = -1 - \mathbf{w}^\top\mathbf{x}_2 = <<b>>$, so
                $m_3 = <<signed_sum([w[0], w[1] * height + b], ["t", ""])>>$, which is 1 at
                $t = <<enters>>$.
                """,
                marks=[(1, "Sets the third margin to 1."), (1, "The value.")],
                slips=[
                    (
                        enters - 1 / w[0],
                        "There the example crosses the boundary. It matters from the band's edge on.",
                    )
                ],
            ),
            vector(
                r"Further left, $\alpha_1 = 0$ exactly when $t_1 \le t \le t_2$. Find this interval.",
                ["t_1", "t_2"],
                (left + r, left + s),
                solution=r"""
                If $\alpha_1 = 0$, the bridge is $\mathbf{z} = \mathbf{x}_3 - \mathbf{x}_2 =
                (u, <<h>>)$, where $u = <<u>>$, and
                $\mathbf{w} = 2\mathbf{z}/\lVert\mathbf{z}\rVert^2$. This is optimal exactly when
                $m_1 \ge 1$, which means that $\mathbf{x}_1$ scores at least as much as
                $\mathbf{x}_3$:
                $$\mathbf{z}^\top(\mathbf{x}_1 - \mathbf{x}_3)
                = <<signed_sum([-1, r + s, -r * s], ["u^2", "u", ""])>>
                = -(u - <<r>>)(u - <<s>>) \ge 0.$$
                So $<<r>> \le u \le <<s>>$. The third example is then in the disc whose diameter
                joins the other two.
                """,
                marks=[
                    (1, "Finds the classifier of the second and third examples."),
                    (1, r"Demands $m_1 \ge 1$."),
                    (1, "Reaches a quadratic inequality."),
                    (1, "The interval."),
                ],
                slips=[
                    (
                        (left - as_near, left + as_near),
                        "Being nearer to the negative example is not enough. The bridge can still "
                        "end between the two positive ones.",
                    ),
                    ((r, s), r"These are measured from $\mathbf{x}_2$, not from the origin."),
                ],
            ),
            number(
                "For one value of $t$ the dual is unbounded. Find it.",
                "t",
                blocked,
                solution=r"""
                The dual is unbounded when the hulls meet, that is, when $\mathbf{x}_2$ lies between
                the positive examples. Then $\mathbf{x}_3 - \mathbf{x}_2$ is a negative multiple of
                $<<d>>$. The second coordinates show that the factor is $<<Fraction(h, d[1])>>$, so
                $<<u>> = <<blocked - left>>$.
                """,
                marks=[(1, "Sees that the hulls must meet."), (1, "The value.")],
                slips=[
                    (left, "There the examples still form a triangle, so a line separates them.")
                ],
            ),
        ],
        check,
        locals(),
    )
