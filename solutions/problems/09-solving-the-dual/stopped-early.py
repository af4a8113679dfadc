from math import isqrt, sqrt

from slmcourse.problems import (
    Fraction,
    Instance,
    choice,
    dot,
    need,
    number,
    problem,
    tex,
    written,
)

INPUTS = [(3, 4), (4, -3), (-3, 4), (1, 2, 2), (2, -1, 2), (-2, 2, 1), (2, 3, 6), (4, 2, -4)]
REASONS = {
    1: "The size of a step says nothing about how far there is to go. What is known is that the "
    "optimum lies between $g$ and $P$.",
    2: "The two inequalities add up to a bound on the *squared* distance, so the distance is at "
    "most the square root of the gap.",
    3: r"A long input magnifies a change in the weights. By the Cauchy-Schwarz inequality, the "
    r"scores differ by at most the distance times $\lVert\mathbf{x}\rVert$.",
    4: "Further steps raise the dual objective, but may move any one score either way. So the "
    "score may fall by as much as step 3 allows.",
}


@problem("What an early stop guarantees", kind="flaw", minutes=9, marks=6)
def draw(rng):
    d, x = Fraction(rng.randint(2, 6), 10), rng.choice(INPUTS)
    g, score, fault = rng.randint(8, 30), rng.randint(2, 5), rng.randint(1, 4)
    G, length = d**2, isqrt(dot(x, x))
    need(score > d * length)
    P, gap = float(g + G), tex(float(G))
    distance = float({1: 0.02, 2: G}.get(fault, d))
    change = distance * (1 if fault == 3 else length)
    lowest = float(score) if fault == 4 else score - change
    if fault == 1:
        first = r"The last step gained only $0.0002$, so $P^* - g \le 0.0002$."
        second = "The inequality for $P^* - g$ then gives"
    else:
        first = (
            rf"The optimum lies between $g$ and $P$, so $P - P^*$ and $P^* - g$ add up to ${gap}$."
        )
        second = "Adding the two inequalities then gives"
    fourth = "Further steps only improve the classifier, so" if fault == 4 else "So"

    def check():
        import numpy as np

        from slmlib import svm

        # One example that points away from x has this gap, and makes every true bound tight.
        X, alpha = -np.array([x]) / np.linalg.norm(x), [1 - float(d)]
        assert np.isclose(svm.duality_gap(alpha, X, [1], C=1, fit_intercept=False), float(G))
        best = svm.coordinate_ascent(X, [1], C=1)
        error = svm.weights_from_alpha(alpha, X, [1]) - best.w
        found = best.objective - svm.dual_objective(alpha, X, [1]), sqrt(error @ error), error @ x
        claims = 0.0002 if "0.0002" in first else G, distance, change, score - lowest
        sound = [a <= b + 1e-9 for a, b in zip([*found, found[2]], claims, strict=True)]
        return [{f"Step {sound.index(False) + 1}"}, score - found[2]]

    return Instance(
        r"""
        Coordinate ascent on a soft margin without an offset is stopped early. Its last step raised
        the dual objective by $0.0002$, to $g = <<g>>$, and its weights $\mathbf{w}$ have the primal
        objective $P = <<P>>$. The optimum $P^*$ is reached at $\mathbf{w}^*$. You may use the two
        inequalities $P - P^* \ge \frac12\lVert\mathbf{w} - \mathbf{w}^*\rVert^2$ and
        $P^* - g \ge \frac12\lVert\mathbf{w} - \mathbf{w}^*\rVert^2$.

        A new input $\mathbf{x} = <<x>>$ gets the score $\mathbf{w}^\top\mathbf{x} = <<score>>$. A
        student argues as follows.

        1. <<first>>
        2. <<second>> $\lVert\mathbf{w} - \mathbf{w}^*\rVert \le <<distance>>$.
        3. Hence the scores that $\mathbf{w}$ and $\mathbf{w}^*$ give $\mathbf{x}$ differ by at most
           $<<change>>$.
        4. <<fourth>> $\mathbf{w}^{*\top}\mathbf{x} \ge <<lowest>>$.
        """,
        [
            choice(
                "Which is the first step that does not follow?",
                f"Step {fault}",
                solution="Each of the other steps follows from what comes before it.",
                marks=[(1, "The step.")],
                slips=[
                    (f"Step {n}", "It follows from the facts and the steps before it.")
                    for n in REASONS
                    if n != fault
                ],
                in_order=True,
            ),
            written(
                "Say why it does not follow, and what holds in its place.",
                solution=REASONS[fault],
                marks=[(1, "Names the error."), (1, "Says what does hold.")],
                slips=["Objecting only that the solver has not converged. A gap is still a bound."],
            ),
            number(
                "Repair the argument, using both inequalities. What lower bound does it give?",
                r"\text{bound on } \mathbf{w}^{*\top}\mathbf{x}",
                score - d * length,
                solution=r"""
                Adding the inequalities gives
                $\lVert\mathbf{w} - \mathbf{w}^*\rVert^2 \le P - g = <<gap>>$, so the distance is at
                most $<<float(d)>>$. Since $\lVert\mathbf{x}\rVert = <<length>>$, the score can fall
                by at most $<<float(d * length)>>$. The optimal classifier also predicts $+1$.
                """,
                marks=[(1, "Bounds the distance."), (1, "Bounds the change."), (1, "The bound.")],
                slips=[
                    (score - G * length, "The gap bounds the squared distance. Take its root."),
                    (score - d, r"The distance must be multiplied by $\lVert\mathbf{x}\rVert$."),
                    (score - sqrt(2 * G) * length, "That holds, but uses only one inequality."),
                ],
            ),
        ],
        check,
        locals(),
    )
