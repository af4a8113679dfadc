from slmcourse.problems import Instance, choice, problem, table, vector, written


@problem("Three fits from a solver", kind="flaw", minutes=10, marks=6)
def draw(rng):
    low, bad = rng.randint(3, 4), rng.randrange(3)
    high = low + rng.randint(3, 4)
    # The values at which each fit is the best of the three. The bad fit gets a neighbour's.
    ranges = [range(1, low), range(low + 1, high), range(high + 1, high + 4)]
    ranges[bad] = ranges[rng.choice([0, 2]) if bad == 1 else 1]
    lams = sorted(v for r in dict.fromkeys(ranges) for v in rng.sample(r, ranges.count(r)))
    S = sorted(rng.sample(range(1, 10), 3), reverse=True)
    E = [rng.randint(2, 9)]
    E += [E[0] + low * (S[0] - S[1]), E[0] + low * (S[0] - S[1]) + high * (S[1] - S[2])]
    values = [e + lams[bad] * s for e, s in zip(E, S, strict=True)]
    better = values.index(min(values))
    fits = [f"Fit {i}." for i in (1, 2, 3)]
    data = table(
        ["fit", 1, 2, 3], [r"$\lambda$", *lams], ["$E$", *E], [r"$\lVert\mathbf{w}\rVert^2$", *S]
    )

    def check():
        import numpy as np

        def unbeaten(i, lam):
            return E[i] + lam * S[i] <= np.min(np.add(E, lam * np.array(S)))

        good = [lam for lam in np.arange(0, 12, 0.25) if unbeaten(1, lam)]
        return [{fits[i] for i in range(3) if not unbeaten(i, lams[i])}, (good[0], good[-1])]

    return Instance(
        r"""
        A solver is asked to minimise $L = E + \lambda\lVert\mathbf{w}\rVert^2$, where $E$ is the
        total loss, for three values of $\lambda$ on one training set.

        <<data>>

        A student writes: "For true minimisers, a larger $\lambda$ gives no larger norm and no
        smaller loss. In the table the norm falls and the loss rises. So all three fits are
        minimisers."
        """,
        [
            written(
                "What is wrong with the reasoning, and what stronger test does the table allow?",
                solution=r"""
                The first sentence is true, but the student uses its converse: fits that are not
                minimisers can show the same pattern. A minimiser must be at least as good as every
                other classifier *on its own objective*, so we can try all three fits at each
                $\lambda$.
                """,
                marks=[
                    (1, "The pattern is necessary, not sufficient."),
                    (1, r"Compares fits at one $\lambda$."),
                ],
                slips=[r"Comparing values of $L$ that belong to different values of $\lambda$."],
            ),
            choice(
                "Which fit is certainly not a minimiser?",
                fits[bad],
                solution=r"""
                At $\lambda = <<lams[bad]>>$ the three classifiers have the objectives
                $<<values>>$. So fit <<better + 1>> beats the one that the solver returned.
                """,
                marks=[(1, "Evaluates the rivals' objectives."), (1, "The fit.")],
                slips=[
                    (fit, r"At its own $\lambda$, neither of the others beats it.")
                    for fit in fits
                    if fit != fits[bad]
                ],
                in_order=True,
            ),
            vector(
                r"Between which values of $\lambda$ is fit 2 at least as good as both the others?",
                [r"\lambda_{\min}", r"\lambda_{\max}"],
                [low, high],
                solution=r"""
                Against fit 1 it pays <<E[1] - E[0]>> in loss to save <<S[0] - S[1]>> in squared
                norm, which is worth it for $\lambda \ge <<low>>$. Fit 3 pays a further
                <<E[2] - E[1]>> to save <<S[1] - S[2]>>, which is better only for
                $\lambda > <<high>>$.
                """,
                marks=[(2, "One mark for each limit.")],
                slips=[
                    (
                        [lams[0], lams[2]],
                        "The limits are where two objectives are equal, not where the solver was run.",
                    )
                ],
            ),
        ],
        check,
        locals(),
    )
