from slmcourse.problems import Fraction, Instance, dot, need, problem, tidy, vector, written


@problem("Stretching one feature", kind="proof", minutes=17, marks=10, hard=True, exam_only=True)
def draw(rng):
    c, x2 = rng.choice([2, 3]), (rng.randint(-2, 2), rng.randint(-2, 2))
    d = rng.choice([-2, -1, 1, 2]), rng.choice([-4, -3, -2, -1, 1, 2, 3, 4])
    x1, stretched = (x2[0] + d[0], x2[1] + d[1]), (c * d[0], d[1])
    new, old = ([Fraction(2 * v, dot(step, step)) for v in step] for step in (stretched, d))
    w = c * new[0], new[1]
    need(tidy(new, denominator=13))

    def check():
        from slmlib import svm

        fit = svm.hard_margin_primal([(c * a, b) for a, b in (x1, x2)], [1, -1])
        assert svm.half_width(old) < fit.half_width < c * svm.half_width(old)
        return [fit.w * [c, 1]]

    return Instance(
        r"""
        A separable training set in the plane, with both classes, has the widest geometric margin
        $\rho$ among classifiers with an offset. A change of units multiplies the first feature of
        every input by <<c>>. In the new units the widest margin is $\rho'$.
        """,
        [
            vector(
                r"""
                Suppose that the set is a positive example at $<<x1>>$ and a negative one at
                $<<x2>>$, in the old units. Solve the hard-margin problem in the new units. Then give
                the weights that produce the same scores from inputs in the *old* units.
                """,
                r"\mathbf{w}",
                w,
                solution=r"""
                In the new units the examples differ by $\mathbf{d} = <<stretched>>$, so the weights
                are $2\mathbf{d}/\lVert\mathbf{d}\rVert^2 = <<new>>$. The first multiplies
                $<<c>>x_1$, so on the old feature it is <<c>> times as large. Training in the old
                units gives $<<old>>$, which is another direction.
                """,
                marks=[(2, "The weights in the new units."), (1, "Converts them.")],
                slips=[
                    (new, "These weights are for inputs in the new units."),
                    (old, "The widest margin depends on the units, so the classifier changes."),
                    (
                        (new[0] / c, new[1]),
                        "The old feature is smaller, so it needs the larger weight.",
                    ),
                ],
            ),
            written(
                r"Prove that for every such training set, $\rho \le \rho' \le <<c>>\rho$.",
                solution=r"""
                The classifier $(w_1, w_2, b)$ in the old units gives the same scores as
                $(w_1/<<c>>, w_2, b)$ in the new. So one is feasible for the hard-margin problem
                exactly when the other is. Their weights $\mathbf{w}$ and $\mathbf{w}'$ satisfy
                $\lVert\mathbf{w}'\rVert \le \lVert\mathbf{w}\rVert \le <<c>>\lVert\mathbf{w}'\rVert$.

                The old solution has the length $1/\rho$. Its partner is feasible and no longer, so
                $1/\rho' \le 1/\rho$. The new solution has the length $1/\rho'$. Its partner is
                feasible and at most <<c>> times as long, so $1/\rho \le <<c>>/\rho'$.
                """,
                marks=[
                    (1, "Pairs the classifiers that have the same scores."),
                    (1, "Compares their lengths."),
                    (1, "The widest margin is one over the least feasible length."),
                    (2, "One mark for each inequality."),
                ],
                slips=[
                    "Assuming that the partner of one solution is the other solution. It is only feasible."
                ],
            ),
            written(
                "For each of the two inequalities, give a training set that makes it an equality.",
                solution=r"""
                Opposite labels at $(0, 1)$ and $(0, -1)$ are not moved, so $\rho' = \rho = 1$. At
                $(1, 0)$ and $(-1, 0)$ they move apart, and $\rho = 1$ becomes $\rho' = <<c>>$.
                """,
                marks=[(2, "One mark for each set, with its margins.")],
            ),
        ],
        check,
        locals(),
    )
