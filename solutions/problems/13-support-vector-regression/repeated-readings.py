from slmcourse.problems import Fraction, Instance, need, number, problem, written


@problem("Repeated readings", kind="flaw", minutes=9, marks=6)
def draw(rng):
    copies, x, epsilon = rng.randint(2, 5), rng.randint(2, 3), rng.randint(1, 3)
    C, y = Fraction(1, rng.choice([1, 2])), rng.randint(6, 24)
    w = Fraction(y - epsilon, x)
    need(C * x < w < copies * C * x)

    def check():
        import numpy as np

        from slmlib import svm

        def slope(n, price):
            fit = svm.svr_dual(
                [[x]] * n, [y] * n, float(price), epsilon=epsilon, fit_intercept=False
            )
            return fit.w[0]

        # Outside the tube the slope is proportional to the price, so one small price finds it.
        before, small = slope(1, C), 0.01
        assert np.isclose(before, float(C * x))
        return [slope(copies, C), small * before / slope(copies, small)]

    return Instance(
        r"""
        Support vector regression minimises $\frac12\lVert\mathbf{w}\rVert^2 + C\sum_i [\lvert y_i -
        f(\mathbf{x}_i)\rvert - \varepsilon]_+$, here with $C = <<C>>$ and
        $\varepsilon = <<epsilon>>$. By mistake, every example is entered <<copies>> times. A
        student argues that this never changes the fit.

        1. Take the dual solution $\boldsymbol{\beta}$ for the original data, and give each copy of
           example $i$ the coefficient $\beta_i/<<copies>>$.
        2. These lie in $[-C, C]$ and have the same sum as before, so they are feasible.
        3. They give the same weights, so with the old offset, if any, every residual is as before.
        4. The copies inside the tube have the coefficient 0, and no coefficient has the opposite
           sign to its residual. So complementary slackness holds, and the old fit is optimal.
        """,
        [
            written(
                "Find the flaw. For which original fits is the argument sound?",
                solution=r"""
                Step 4 checks only a part of complementary slackness. An example strictly outside
                the tube must also have a coefficient of size $C$, and its copies have only
                $C/<<copies>>$. The argument is sound exactly when the original fit leaves no
                example outside the tube.
                """,
                marks=[
                    (2, "Step 4 omits the condition on the examples outside the tube."),
                    (1, "It is sound if there are none."),
                ],
                slips=["Objecting to step 2. Smaller coefficients stay in the box, and balanced."],
            ),
            number(
                """
                The model $f(x) = wx$ has no offset, and the only example is $x = <<x>>$,
                $y = <<y>>$. Entered once, it gives $w = <<C * x>>$. Find $w$ after the mistake.
                """,
                "w",
                w,
                solution=r"""
                While the copies lie above the tube, the objective has the derivative
                $w - <<copies>>Cx = w - <<copies * C * x>>$. This is still negative when they reach
                the edge, at $w = (<<y>> - <<epsilon>>)/<<x>>$. Beyond that slope the loss cannot
                fall, and the penalty rises.
                """,
                marks=[
                    (1, "Multiplies the loss by the number of copies."),
                    (1, "Stops at the edge."),
                ],
                slips=[
                    (copies * C * x, "The copies stop pulling once they are inside the tube."),
                    (C * x, "That is the student's claim, but this example lay outside the tube."),
                    (Fraction(y, x), "The penalty keeps the example on the edge, not on the line."),
                ],
            ),
            number(
                "Which value of $C$ on the repeated data always gives back the original fit?",
                "C",
                C / copies,
                solution="""
                The total loss is <<copies>> times what it was, so dividing $C$ by <<copies>>
                restores the objective. The student's coefficients then meet every condition.
                """,
                marks=[(1, "The value.")],
                slips=[(C * copies, "The copies have already made the loss weigh more.")],
            ),
        ],
        check,
        locals(),
    )
