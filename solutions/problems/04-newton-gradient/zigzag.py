from slmcourse.problems import Fraction, Instance, number, problem, signed_sum, written


@problem("The best steps down a valley", kind="proof", minutes=16, marks=10, hard=True)
def draw(rng):
    kappa, mu = rng.choice([3, 4, 5, 7, 9]), rng.choice([1, 2, 3])
    beta, scale = kappa * mu, rng.choice([1, 2, 3, -1, -2])
    start = scale * kappa, scale * rng.choice([1, -1])
    eta, r = Fraction(2, mu + beta), Fraction(kappa - 1, kappa + 1)
    objective = signed_sum([Fraction(mu, 2), Fraction(beta, 2)], ["w_1^2", "w_2^2"])

    def check():
        import numpy as np

        from slmlib import optimize

        h = np.array([mu, beta])

        def L(w):
            return h @ np.square(w) / 2

        run = optimize.gradient_descent(
            L, lambda w: h * w, start, step=optimize.exact_line_search, tol=None, max_iter=3
        )
        assert np.allclose(run.history.w[3], float(r) ** 3 * np.array(start) * [1, -1], atol=1e-4)

        def misses(c):  # the distance from the minimum after one exact step in the new units
            v, H = np.multiply(start, [1, c]), h / [1, c * c]
            g = H * v
            return np.linalg.norm(v - g * (g @ g) / (g @ (H * g)))

        found = {c2 for c2 in range(1, 100) if misses(np.sqrt(c2)) < 1e-9}
        return [run.history.step[0], run.history.objective[3] / run.history.objective[2], found]

    return Instance(
        r"""
        Gradient descent with exact line search minimises $L(\mathbf{w}) = <<objective>>$, starting
        from $\mathbf{w} = <<start>>$.
        """,
        [
            number(
                "Find the first step size.",
                r"\eta",
                eta,
                solution=r"""
                The gradient is $\mathbf{g} = <<(mu * start[0], beta * start[1])>>$. Along
                $-\mathbf{g}$ a quadratic is lowest at
                $\eta = \lVert\mathbf{g}\rVert^2/\mathbf{g}^\top H\mathbf{g}$. The two entries of
                $\mathbf{g}$ have the same size, which cancels and leaves $2/(<<mu>> + <<beta>>)$.
                """,
                marks=[(1, "Minimises along the negative gradient."), (1, "The step size.")],
                slips=[
                    (Fraction(1, beta), r"That is the safe step $1/\beta$. The best one is longer.")
                ],
            ),
            written(
                r"""
                Prove that there is a number $r$ such that every update of this run maps
                $(w_1, w_2)$ to $(rw_1, -rw_2)$.
                """,
                solution=r"""
                Use induction on the property $\lvert w_1\rvert = <<kappa>>\lvert w_2\rvert \ne 0$,
                which holds at the start. At any such point the gradient's entries have the same
                size, so the exact step is again $\eta = <<eta>>$. It multiplies $w_1$ by
                $1 - <<mu * eta>> = <<r>>$, and $w_2$ by $1 - <<beta * eta>> = <<-r>>$. These
                factors have the same size, so the new point has the property too.
                """,
                marks=[
                    (1, "Finds a property that the updates keep."),
                    (1, "It gives the same step size every time."),
                    (1, "The two factors."),
                    (1, "Closes the induction."),
                ],
                slips=[
                    "Assuming that the step size stays the same. The line search chooses it afresh."
                ],
            ),
            number(
                "By what factor does each update multiply $L$?",
                r"\text{factor}",
                r * r,
                solution=r"Both coordinates shrink in size by $<<r>>$, and $L$ is a sum of their squares.",
                marks=[(1, "Squares the coordinates' factor."), (1, "The value.")],
                slips=[
                    (r, "That is the factor for the distance to the minimum."),
                    (
                        1 - Fraction(1, kappa),
                        r"The theorem's $1 - 1/\kappa$ is only an upper bound.",
                    ),
                ],
            ),
            number(
                r"""
                We change units, and run the method on $v_1 = w_1$ and $v_2 = cw_2$. For which $c^2$
                does its first update reach the minimum?
                """,
                "c^2",
                kappa,
                solution=r"""
                The curvatures become <<mu>> and $<<beta>>/c^2$. Neither coordinate starts at 0, so
                the negative gradient points at the minimum only if these are equal, which makes
                the contours circles.
                """,
                marks=[(1, "The new curvatures must be equal."), (1, "The value.")],
                slips=[
                    (
                        Fraction(1, kappa),
                        "Substitute $w_2 = v_2/c$. This choice makes the valley narrower.",
                    ),
                    (kappa**2, "The curvature is divided by $c^2$, not by $c$."),
                ],
            ),
        ],
        check,
        locals(),
    )
