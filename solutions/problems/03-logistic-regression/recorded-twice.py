from slmcourse.problems import Fraction, Instance, number, problem, vector, written


@problem("A feature recorded twice", kind="flaw", minutes=12, marks=7, exam_only=True)
def draw(rng):
    c, lam, u = rng.choice([2, 3, -2, -3]), rng.randint(2, 9), rng.choice([-4, -3, -2, 2, 3, 4])
    spread = 1 + c * c
    w = Fraction(u, spread), Fraction(c * u, spread)

    def check():
        import numpy as np

        from slmlib import logistic

        # Any data will do: the split of the weight and the equivalent penalty do not depend on them.
        x, y = np.array([[-2], [-1], [0], [1], [3]]), [-1, 1, -1, 1, 1]
        fit = logistic.fit(x * [1, c], y, lam)
        total = fit.w @ [1, c]
        slope = logistic.gradient([total, fit.b], x, y, fit_intercept=True)[0]
        return [fit.w * u / total, -slope / (2 * total)]

    return Instance(
        r"""
        Logistic regression minimises the total loss plus $\lambda\lVert\mathbf{w}\rVert^2$, with
        $\lambda = <<lam>>$ and an offset that is not penalised. It had one feature, $x$, and a
        weight that was not 0. By accident a second feature is added, which always equals $<<c>>x$.
        A student argues that no harm is done.

        1. The new weights $(w_1, w_2)$ give the same scores as the single weight
           $u = w_1 <<"+" if c > 0 else "-">> <<abs(c)>>w_2$.
        2. Every single weight $u$ can be matched, by taking $(u, 0)$.
        3. So the two models can produce exactly the same probabilities.
        4. So the two fits produce the same probabilities.
        """,
        [
            written(
                "Which step is the first that does not follow, and why?",
                solution=r"""
                Step 4. The models can produce the same losses, but a fit minimises the loss plus
                the penalty. The new model can get the same $u$ for a smaller penalty by sharing it
                between two weights, so the best $u$ changes.
                """,
                marks=[(1, "Step 4."), (1, "The same scores need not have the same penalty.")],
                slips=[
                    "Saying that the Hessian is singular. With a penalty it is positive definite."
                ],
            ),
            vector(
                "The new fit has $u = <<u>>$. Find its weights.",
                r"\mathbf{w}",
                w,
                solution=r"""
                The loss depends only on $u$, so the fit takes the shortest $\mathbf{w}$ whose inner
                product with $<<(1, c)>>$ is $u$. By the Cauchy–Schwarz inequality it is parallel to
                that vector, so $\mathbf{w} = \frac{u}{<<spread>>}<<(1, c)>>$.
                """,
                marks=[
                    (1, "Minimises the penalty for the given $u$."),
                    (1, "The direction."),
                    (1, "The weights."),
                ],
                slips=[
                    (
                        [Fraction(u, 1 + c)] * 2,
                        "Equal weights are shortest only for identical features.",
                    ),
                    (
                        [0, Fraction(u, c)],
                        "An L1 penalty would use the larger feature alone. This one shares.",
                    ),
                ],
            ),
            number(
                r"Which $\lambda$ would give the old model, with one feature, the probabilities of the new fit?",
                r"\lambda",
                Fraction(lam, spread),
                solution=r"""
                The shortest weights have $\lVert\mathbf{w}\rVert^2 = u^2/<<spread>>$. So the new
                fit minimises the old loss plus $<<lam>>u^2/<<spread>>$.
                """,
                marks=[(1, "The penalty as a function of $u$."), (1, "The value.")],
                slips=[
                    (lam * spread, "The second feature weakens the penalty."),
                    (Fraction(lam, 2), "Only an identical copy halves the penalty."),
                ],
            ),
        ],
        check,
        locals(),
    )
