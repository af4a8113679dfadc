from slmcourse.problems import (
    Fraction,
    Instance,
    choice,
    number,
    problem,
    signed_sum,
    vector,
    written,
)

# Why each step, when it is done properly, is right.
REASONS = {
    1: r"Each constraint is written as something at most 0, and added with its multiplier. For "
    r"$\xi_i \ge 0$ that gives the term $-\mu_i\xi_i$.",
    2: r"The offset occurs only in the term $-b\sum_i \alpha_i y_i$.",
    3: r"The multiplier $\mu_i$ need vanish only where $\xi_i > 0$. In the dual it is any "
    r"non-negative number, which leaves $0 \le \alpha_i \le <<fee>>$.",
    4: r"The gradient of $<<lam>>\lVert\mathbf{w}\rVert^2$ is $<<2 * lam>>\mathbf{w}$, so "
    r"$\mathbf{w} = \mathbf{v}/<<2 * lam>>$.",
    5: r"Both $<<lam>>\lVert\mathbf{w}\rVert^2$ and $-\mathbf{w}^\top\mathbf{v}$ count, and together "
    r"they make $-\lVert\mathbf{v}\rVert^2/<<4 * lam>>$.",
}


@problem("A dual for another scaling", kind="flaw", minutes=13, marks=8)
def draw(rng):
    lam, fee = rng.sample(range(2, 10), 2)
    fault = rng.choice([1, 3, 4, 5])
    alpha, other = sorted([lam, fee])
    sign = "+" if fault == 1 else "-"
    box = {
        1: rf", so $\alpha_i \ge {fee}$",
        3: rf". By complementary slackness $\mu_i = 0$, so $\alpha_i = {fee}$",
    }.get(fault, rf", so $0 \le \alpha_i \le {fee}$")
    divisor, q = lam if fault == 4 else 2 * lam, Fraction(1, 4 * lam)
    claimed = {4: 0, 5: 2 * q}.get(fault, q)
    dual = signed_sum([1, -claimed], [r"\sum_i \alpha_i", r"\lVert\mathbf{v}\rVert^2"])

    def check():
        import numpy as np
        from scipy.optimize import minimize_scalar

        from slmlib import svm

        reply = minimize_scalar(lambda w: lam * w**2 - w)  # to v = 1
        # The pair in the first feature is the question's. That in the second is so close that
        # both its multipliers are C in the usual scaling.
        X = [[1, 0], [-1, 0], [0, 0.05], [0, -0.05]]
        w, close = svm.hinge_primal(X, [1, -1, 1, -1], lam / fee).w
        sound = [sign == "-", True, r"\le" in box, np.isclose(reply.x, 1 / divisor)]
        sound.append(np.isclose(-reply.fun, float(claimed)))
        return [{f"Step {sound.index(False) + 1}"}, [w / reply.x / 2, w], close / 0.1]

    return Instance(
        r"""
        A program minimises $<<lam>>\lVert\mathbf{w}\rVert^2 + <<fee>>\sum_i \xi_i$ subject to
        $m_i \ge 1 - \xi_i$ and $\xi_i \ge 0$, where $m_i = y_i(\mathbf{w}^\top\mathbf{x}_i + b)$.
        A student derives its dual, writing $\mathbf{v}$ for $\sum_i \alpha_i y_i\mathbf{x}_i$.

        1. With $\alpha_i \ge 0$ and $\mu_i \ge 0$, the Lagrangian is
           $<<lam>>\lVert\mathbf{w}\rVert^2 + <<fee>>\sum_i \xi_i + \sum_i \alpha_i(1 - \xi_i - m_i)
           <<sign>> \sum_i \mu_i\xi_i$.
        2. It is bounded below in $b$ only if $\sum_i \alpha_i y_i = 0$.
        3. It is bounded below in $\xi_i$ only if $<<fee>> - \alpha_i <<sign>> \mu_i = 0$<<box>>.
        4. It is least at $\mathbf{w} = \mathbf{v}/<<divisor>>$.
        5. Substituting these leaves the dual objective $<<dual>>$.
        """,
        [
            choice(
                "Which is the first step that is wrong?",
                f"Step {fault}",
                solution="Each of the other steps is sound, or only carries this error forward.",
                marks=[(1, "The step.")],
                slips=[
                    (
                        f"Step {n}",
                        f"It is sound. {why}" if n < fault else "The error comes earlier.",
                    )
                    for n, why in REASONS.items()
                    if n != fault
                ],
                in_order=True,
            ),
            written(
                "Say what is wrong with that step, and correct it.",
                solution=REASONS[fault],
                marks=[(1, "Names the error."), (1, "The corrected step.")],
                slips=["Quoting the usual dual. This objective is scaled differently."],
            ),
            vector(
                r"""
                Solve the correct dual for a positive example at $x = 1$ and a negative one at
                $x = -1$. Find the multiplier that they share, and the weight.
                """,
                [r"\alpha", "w"],
                [alpha, Fraction(alpha, lam)],
                solution=r"""
                The dual maximises $\sum_i \alpha_i - <<q>>\lVert\mathbf{v}\rVert^2$ with
                $0 \le \alpha_i \le <<fee>>$. Here $v = 2\alpha$, so the objective is
                $2\alpha - <<4 * q>>\alpha^2$, which peaks at <<lam>>. The best $\alpha$ in the box is
                <<alpha>>, and $w = v/<<2 * lam>>$.
                """,
                marks=[
                    (1, "The objective in one unknown."),
                    (1, "Uses the box."),
                    (1, "The weight."),
                ],
                slips=[
                    (
                        [other, Fraction(other, lam)],
                        "Take the peak or the bound, whichever is less.",
                    ),
                    ([alpha, 2 * alpha], "With this penalty, the weight is not $v$ itself."),
                ],
            ),
            number(
                r"""
                For which $C$ does $\frac12\lVert\mathbf{w}\rVert^2 + C\sum_i \xi_i$ give the same
                classifier as the program, on all data?
                """,
                "C",
                Fraction(fee, 2 * lam),
                solution="Dividing the objective by <<2 * lam>> does not move its minimiser.",
                marks=[(1, "Rescales the objective."), (1, "The value.")],
                slips=[
                    (Fraction(fee, lam), r"The usual penalty has a factor $\frac12$."),
                    (fee, "Only the ratio of the two terms matters, and the penalty differs too."),
                ],
            ),
        ],
        check,
        locals(),
    )
