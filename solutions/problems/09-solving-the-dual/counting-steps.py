from slmcourse.problems import Fraction, Instance, number, problem, written


@problem("Counting the steps of SMO", kind="proof", minutes=17, marks=10, hard=True)
def draw(rng):
    few, many = rng.choice([5, 10, 15, 20, 25]), rng.choice([30, 40, 50, 60])
    positives, negatives = rng.sample([few, many], 2)
    C, R, epsilon = rng.choice([1, 2, 5]), rng.choice([2, 3]), Fraction(1, rng.choice([2, 5]))
    gain, ceiling = epsilon**2 / (8 * R**2), 2 * C * few

    def check():
        import numpy as np

        from slmlib import svm

        # The least gain is that of two opposite inputs, and the highest g that of equal inputs.
        X, y = np.array([[R], [-R]]), [1, -1]
        start = np.full(2, (2 - float(epsilon)) / (4 * R**2))
        after = svm.smo_step(start, X @ X.T, y, 0, 1, C=C)
        least = svm.dual_objective(after, X, y) - svm.dual_objective(start, X, y)
        labels = np.repeat([1, -1], [positives, negatives])
        return [svm.smo(np.ones((few + many, 1)), labels, C=C).objective / least]

    return Instance(
        r"""
        SMO maximises
        $g(\boldsymbol{\alpha}) = \sum_l \alpha_l - \frac12\lVert\sum_l \alpha_l y_l\mathbf{x}_l\rVert^2$
        subject to $0 \le \alpha_l \le C$ and $\sum_l \alpha_l y_l = 0$, starting from
        $\boldsymbol{\alpha} = \mathbf{0}$. A step of length $t$ on the pair $(i, j)$ changes $g$ by
        $tv - \frac12 t^2\lVert\mathbf{x}_i - \mathbf{x}_j\rVert^2$, where $v$ is the pair's violation.
        SMO takes the best $t$ that the box allows, and the step is *unclipped* if that is the peak
        of the parabola. SMO uses only pairs with $v \ge \varepsilon > 0$, and stops when none of
        them can move. All inputs are distinct, and have a length of at most $R$.
        """,
        [
            written(
                r"Prove that an unclipped step raises $g$ by at least $\varepsilon^2/(8R^2)$.",
                solution=r"""
                Let $\kappa = \lVert\mathbf{x}_i - \mathbf{x}_j\rVert^2$. The peak is at $t = v/\kappa$,
                and has the height $v^2/(2\kappa)$. By the triangle inequality $\kappa \le (2R)^2$,
                and $v \ge \varepsilon$.
                """,
                marks=[
                    (1, "The height of the peak."),
                    (2, r"Shows $\kappa \le 4R^2$, and concludes."),
                ],
                slips=[r"Taking $\kappa \le 2R^2$, which forgets that the inputs may be opposite."],
            ),
            written(
                r"The smaller class has $n$ examples. Prove that $g \le 2Cn$ at every feasible point.",
                solution=r"""
                The squared norm is not negative, so $g \le \sum_l \alpha_l$. By balance, that sum is
                twice the sum over the smaller class, whose $n$ multipliers are each at most $C$.
                """,
                marks=[(1, "Drops the norm."), (1, "Uses balance."), (1, "Uses the box.")],
                slips=["Using the box alone, which gives only $C$ times the number of examples."],
            ),
            number(
                r"""
                There are <<positives>> positive and <<negatives>> negative examples, with $C = <<C>>$,
                $R = <<R>>$ and $\varepsilon = <<epsilon>>$. What bound do these two results give on
                the number of unclipped steps?
                """,
                r"\text{steps}",
                ceiling / gain,
                solution=r"""
                The objective starts at 0 and cannot pass $2Cn = <<ceiling>>$. No step lowers it,
                since $t = 0$ is always allowed, and each unclipped one adds at least $<<gain>>$.
                """,
                marks=[(1, "Divides the total rise by the least gain."), (1, "The bound.")],
                slips=[
                    (2 * C * many / gain, "It is the smaller class that limits the multipliers."),
                    (ceiling / gain * epsilon, r"The gain has the square of $\varepsilon$."),
                ],
            ),
            written(
                "Why does this argument not yet prove that SMO stops?",
                solution=r"""
                It does not count the clipped steps. A multiplier may lie as close to a wall as we
                like, and a step that ends there gains at most $tv$ for a tiny $t$. So the argument
                has no lower bound on their gain, and does not exclude infinitely many of them.
                """,
                marks=[
                    (1, "Clipped steps are not counted."),
                    (1, "Their gain has no lower bound."),
                ],
                slips=["Arguing that a bounded, rising sequence must end. It need only converge."],
            ),
        ],
        check,
        locals(),
    )
