from slmcourse.problems import Fraction, Instance, dot, need, number, problem, signed_sum, vector

TRIALS = [Fraction(1, 2**i) for i in range(8)]


@problem("Two line searches", kind="computing", minutes=10, marks=7)
def draw(rng):
    h, w = rng.sample(range(1, 11), 2), [rng.choice([-3, -2, -1, 1, 2, 3]) for _ in range(2)]
    c = rng.choice([Fraction(1, 4), Fraction(1, 3), Fraction(2, 5)])
    g = [a * v for a, v in zip(h, w, strict=True)]
    slope, curvature, value = dot(g, g), dot(h, [v * v for v in g]), Fraction(dot(g, w), 2)
    exact = Fraction(slope, curvature)
    longest = 2 * (1 - c) * exact
    accepted, lower = (next(t for t in TRIALS if t < limit) for limit in (longest, 2 * exact))
    need(slope <= 200 and exact.denominator <= 36 and accepted < lower < 1)
    need(longest not in TRIALS and 2 * exact not in TRIALS)
    objective = signed_sum([Fraction(a, 2) for a in h], ["w_1^2", "w_2^2"])
    along = [value, -slope, Fraction(curvature, 2)]

    def check():
        import numpy as np

        from slmlib import optimize

        def L(v):
            return np.dot(h, np.square(v)) / 2

        gradient = optimize.finite_difference_gradient(L, w)
        return [
            np.polyfit([0, 1, 2], [L(w - t * np.array(g)) for t in range(3)], 2)[::-1],
            optimize.exact_line_search(L, w, -gradient),
            optimize.backtracking_line_search(L, w, -gradient, gradient, c=float(c)),
        ]

    return Instance(
        r"""
        Gradient descent on $L(\mathbf{w}) = <<objective>>$ stands at $\mathbf{w} = <<w>>$, where the
        gradient is $\mathbf{g}$. It must choose a step size $\eta$ for the direction
        $\mathbf{d} = -\mathbf{g}$.
        """,
        [
            vector(
                r"Write $L(\mathbf{w} + \eta\mathbf{d})$ as $a_0 + a_1\eta + a_2\eta^2$.",
                ["a_0", "a_1", "a_2"],
                along,
                solution=r"""
                Here $\mathbf{g} = <<g>>$, and the Hessian is diagonal with the entries <<h[0]>> and
                <<h[1]>>. A quadratic equals its Taylor model, so the coefficients are
                $L(\mathbf{w})$, $-\lVert\mathbf{g}\rVert^2$ and $\frac12\mathbf{g}^\top H\mathbf{g}$.
                """,
                marks=[
                    (1, "The gradient."),
                    (1, "Substitutes, or uses the Taylor model."),
                    (1, "The coefficients."),
                ],
                slips=[
                    (
                        [value, slope, along[2]],
                        "The direction is the negative gradient, so the slope is negative.",
                    ),
                    ([value, -slope, curvature], r"The quadratic term has a factor $\frac12$."),
                ],
            ),
            number(
                "Which step does an exact line search take?",
                r"\eta",
                exact,
                solution=r"The derivative $<<-slope>> + <<curvature>>\eta$ vanishes there.",
                marks=[(1, "The step.")],
                slips=[(2 * exact, "There the objective is back at its starting value.")],
            ),
            number(
                r"""
                Backtracking tries $\eta = 1, \frac12, \frac14, \dots$ until
                $L(\mathbf{w} + \eta\mathbf{d}) \le L(\mathbf{w}) + c\,\eta\,\mathbf{g}^\top\mathbf{d}$.
                Which step does it accept for $c = <<c>>$?
                """,
                r"\eta",
                accepted,
                solution=r"""
                After subtracting $L(\mathbf{w})$ and dividing by $\eta$, the condition is
                $<<-slope>> + <<along[2]>>\eta \le <<-c * slope>>$, or $\eta \le <<longest>>$. The
                trial $<<lower>>$ lowers the objective, but not by enough. The next one passes.
                """,
                marks=[(2, "Solves the condition, or tests the trials in turn."), (1, "The step.")],
                slips=[
                    (
                        lower,
                        "This step lowers the objective, but by less than the condition demands.",
                    ),
                    (longest, "That is the longest step that would pass, but it is never tried."),
                ],
            ),
        ],
        check,
        locals(),
    )
