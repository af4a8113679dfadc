from slmcourse.problems import (
    Fraction,
    Instance,
    dot,
    need,
    problem,
    signed_sum,
    tidy,
    vector,
    written,
)


@problem("Staying near an old model", kind="proof", minutes=17, marks=10, hard=True, exam_only=True)
def draw(rng):
    old, x = [rng.choices([-2, -1, 1, 2], k=3) for _ in range(2)]
    y, lam = rng.choice([1, -1]), Fraction(rng.choice([1, 2, 4, 8]), 4)
    m, squared = y * dot(old, x), dot(x, x)
    corner, peak = Fraction(1 - m, squared), Fraction(1, 2 * lam)
    need(m < 0 and corner != peak and squared <= 9 and tidy(corner, denominator=6))
    t, other = sorted([corner, peak])
    penalty = signed_sum([lam * squared], ["t^2"])
    verdict = (
        "The corner comes first, and beyond it only the penalty changes, which rises."
        if t == corner
        else "That comes before the corner, so it is the minimum."
    )

    def moved(t):
        return [p + t * y * q for p, q in zip(old, x, strict=True)]

    def check():
        import cvxpy as cp

        w = cp.Variable(3)
        objective = cp.pos(1 - y * (w @ x)) + float(lam) * cp.sum_squares(w - old)
        cp.Problem(cp.Minimize(objective)).solve(solver="CLARABEL")
        return [w.value]

    return Instance(
        r"""
        To adapt a classifier with the weights $\mathbf{w}_0$ to $N$ new examples, we minimise
        $$L(\mathbf{w}) = E(\mathbf{w}^\top\mathbf{x}_1, \dots, \mathbf{w}^\top\mathbf{x}_N)
        + \lambda\lVert\mathbf{w} - \mathbf{w}_0\rVert^2,$$
        where $E$ is any real function and $\lambda > 0$. There is no offset. You may use that any
        vector is the sum of a part in the span of the inputs and a part orthogonal to them, but
        not the representer theorem itself.
        """,
        [
            written(
                r"""
                Prove that every minimiser has the form $\mathbf{w}_0 + \sum_j \beta_j\mathbf{x}_j$.
                """,
                solution=r"""
                Split the *change*, $\mathbf{w} - \mathbf{w}_0 = \mathbf{v}_\parallel + \mathbf{v}_\perp$.
                As $\mathbf{v}_\perp^\top\mathbf{x}_i = 0$, the weights $\mathbf{w}$ and
                $\mathbf{w}_0 + \mathbf{v}_\parallel$ have the same scores, and so the same $E$. By
                Pythagoras' theorem,
                $$L(\mathbf{w}) = L(\mathbf{w}_0 + \mathbf{v}_\parallel) + \lambda\lVert\mathbf{v}_\perp\rVert^2.$$
                Since $\lambda > 0$, a minimiser must have $\mathbf{v}_\perp = \mathbf{0}$.
                """,
                marks=[
                    (1, r"Splits $\mathbf{w} - \mathbf{w}_0$."),
                    (1, "The scores are unchanged."),
                    (1, "Splits the penalty."),
                    (1, r"Uses $\lambda > 0$ for a strict inequality."),
                ],
                slips=[
                    r"Removing the orthogonal part of $\mathbf{w}$, which can raise this penalty."
                ],
            ),
            written(
                "What score does a minimiser give an input that is orthogonal to all the new "
                "examples, and why?",
                solution=r"""
                The old score $\mathbf{w}_0^\top\mathbf{z}$, where $\mathbf{z}$ is that input, because
                every term $\beta_j\mathbf{x}_j^\top\mathbf{z}$ vanishes.
                """,
                marks=[(1, "The old score, with the reason.")],
                slips=["Answering 0, which is right for the usual penalty."],
            ),
            vector(
                r"""
                Let $\mathbf{w}_0 = <<old>>$ and $\lambda = <<lam>>$. There is one new example,
                $\mathbf{x} = <<x>>$ with $y = <<y>>$, and $E$ is its hinge loss,
                $\max(1 - y\mathbf{w}^\top\mathbf{x}, 0)$. Find the minimiser.
                """,
                r"\mathbf{w}",
                moved(t),
                solution=r"""
                Write $\mathbf{w} = \mathbf{w}_0 + ty\mathbf{x}$. The old margin is $<<m>>$, and
                $\lVert\mathbf{x}\rVert^2 = <<squared>>$, so
                $$L = \max(<<1 - m>> - <<squared>>t, 0) + <<penalty>>.$$
                The hinge has its corner at $t = <<corner>>$. While it is positive, $L$ follows a
                parabola that is least at $t = <<peak>>$. <<verdict>> So $t = <<t>>$.
                """,
                marks=[
                    (2, "Reduces the objective to one unknown."),
                    (1, "The minimum of the parabola."),
                    (1, "Compares it with the corner of the hinge."),
                    (1, "The weights."),
                ],
                slips=[
                    (
                        moved(other),
                        "The step ends at the corner or the parabola's minimum, whichever is first.",
                    ),
                    ([t * y * q for q in x], "That is the change. Add the old weights."),
                ],
            ),
        ],
        check,
        locals(),
    )
