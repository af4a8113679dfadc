from itertools import permutations, product

from slmcourse.problems import (
    Fraction,
    Instance,
    choice,
    dot,
    need,
    number,
    problem,
    solve,
    table,
    tidy,
    written,
)

# The steps from the negative example to the positive ones, of which only the first is on an edge.
STEPS = [
    (d, e)
    for d, e in permutations(product(range(-3, 4), repeat=2), 2)
    if abs(d[0] * e[1] - d[1] * e[0]) in (1, 2) and 1 < dot(d, d) < dot(d, e)
]
AT_MOST, AT_LEAST = "It is at most <<claim>>.", "It is at least <<claim>>."


@problem("A certificate that proves too much", kind="flaw", minutes=12, marks=8)
def draw(rng):
    d, e = rng.choice(STEPS)
    dd, de, ee = dot(d, d), dot(d, e), dot(e, e)
    # The student takes either all three examples as support vectors, or the wrong pair.
    all_three, wrong_pair = solve([[dd, de], [de, ee]], [2, 2]), (0, Fraction(2, ee))
    need(tidy(all_three, wrong_pair, denominator=9) and all_three[0] <= 12)
    has_negative = rng.random() < 0.5
    a_near, a_far = all_three if has_negative else wrong_pair
    near, far = rng.sample([1, 2], 2)
    x3 = rng.randint(-2, 2), rng.randint(-2, 2)
    rows = sorted([(near, d, a_near), (far, e, a_far)])
    X = [(x3[0] + step[0], x3[1] + step[1]) for _, step, _ in rows] + [x3]
    y, alpha = [1, 1, -1], [a for _, _, a in rows] + [a_near + a_far]
    w = [a_near * p + a_far * q for p, q in zip(d, e, strict=True)]
    b = -1 - dot(w, x3)
    margins = [label * (dot(w, x) + b) for x, label in zip(X, y, strict=True)]
    claim, optimum = dot(w, w) / 2, Fraction(2, dd)
    data = table(["$i$", 1, 2, 3], [r"$\mathbf{x}_i$", *X], ["$y_i$", *y])
    if has_negative:
        fault = r"the classifier is feasible. But $\alpha_<<far>> < 0$, so the multipliers are not"
        bound = "The classifier is feasible, and the minimum is at most any feasible value."
    else:
        fault = r"$m_<<near>> < 1$ and the classifier is not feasible, although the multipliers are"
        bound = "The multipliers are feasible, so by weak duality their value is a lower bound."

    def check():
        import numpy as np

        from slmlib import svm

        given = np.array(alpha, float)
        assert np.allclose(svm.weights_from_alpha(given, X, y), np.array(w, float))
        assert np.isclose(svm.dual_objective(given, X, y), float(claim))
        assert (min(alpha) < 0) == has_negative == (min(margins) >= 1)
        fit = svm.hard_margin_dual(X, y)
        assert list(fit.support) == [near - 1, 2] and not np.isclose(fit.objective, float(claim))
        return [{AT_MOST if fit.objective < claim else AT_LEAST}, fit.objective]

    return Instance(
        r"""
        A student solves the hard-margin problem, with an offset, for these examples.

        <<data>>

        The student's arithmetic is right, but the conclusion is false.

        1. Take $\boldsymbol{\alpha} = <<alpha>>$, for which $\sum_i \alpha_i y_i = 0$.
        2. Then $\mathbf{w} = \sum_i \alpha_i y_i\mathbf{x}_i = <<w>>$, and the third example
           gives $b = <<b>>$.
        3. The primal objective is $\frac12\lVert\mathbf{w}\rVert^2 = <<claim>>$, and the dual
           objective is $\sum_i \alpha_i - \frac12\lVert\mathbf{w}\rVert^2 = <<claim>>$.
        4. There is no gap, so by weak duality the optimal value is $<<claim>>$.
        """,
        [
            written(
                "Say what the argument fails to check, and show that it matters here.",
                solution=rf"""
                Weak duality compares a *feasible* classifier with *feasible* multipliers. Step 4
                therefore needs every $m_i \ge 1$ and every $\alpha_i \ge 0$, and neither was
                checked. The margins are $<<margins>>$, so {fault}.
                """,
                marks=[
                    (1, "Weak duality needs both points to be feasible."),
                    (1, "Checks the margins and the signs of the multipliers."),
                    (1, "Names the constraint that fails."),
                ],
                slips=["Asking for strong duality. For a feasible pair, no gap would be enough."],
            ),
            choice(
                "Taken by itself, what does the sound half of the work prove of the optimal value?",
                AT_MOST if has_negative else AT_LEAST,
                solution=bound,
                marks=[(1, "Uses the point that is feasible."), (1, "The direction of the bound.")],
                slips=[
                    (
                        AT_LEAST if has_negative else AT_MOST,
                        "A feasible classifier bounds the optimum from above, and feasible "
                        "multipliers bound it from below. Only one of the two is feasible here.",
                    ),
                    ("Nothing.", "One feasible point gives a bound, whatever the other does."),
                ],
                in_order=True,
            ),
            number(
                "The true solution has two support vectors. Find the optimal value.",
                r"\tfrac12\lVert\mathbf{w}^*\rVert^2",
                optimum,
                solution=r"""
                One support vector is the only negative example, and the other must be the nearer
                positive one, $\mathbf{x}_<<near>>$. Their squared distance is $\delta^2 = <<dd>>$,
                and the optimum is $2/\delta^2$. The weights are then
                $<<[optimum * v for v in d]>>$, under which the remaining margin is
                $m_<<far>> = <<optimum * de - 1>>$, as feasibility demands.
                """,
                marks=[
                    (1, "Chooses the right pair."),
                    (1, r"Solves the dual for that pair, or uses $2/\delta^2$."),
                    (1, "The value."),
                ],
                slips=[
                    (2 * optimum, r"That is $\lVert\mathbf{w}^*\rVert^2$, without the half."),
                    (
                        Fraction(2, ee),
                        "That uses the further positive example, and leaves the nearer one with a "
                        "margin below 1.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
