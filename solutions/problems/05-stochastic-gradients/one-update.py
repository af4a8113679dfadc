from slmcourse.problems import Fraction, Instance, choice, need, problem, vector

ENTRIES = [-3, -2, -1, 1, 2, 3]
# For a middling, a small and a large power in the schedule: a question that it answers, and why.
CASES = [
    (
        "meets both",
        "These steps meet both: their sum is infinite, and that of their squares finite.",
    ),
    (
        "fails the one that limits the total noise",
        "These steps can travel any distance, but their squares have an infinite sum.",
    ),
    (
        "fails the one that lets the iterates travel any distance",
        "These steps have a finite sum, so the iterates may stop short. Their total noise is finite.",
    ),
]


@problem("One update from a batch", kind="computing", minutes=8, marks=6)
def draw(rng):
    N, lam = rng.choice([30, 60, 90]), rng.choice([5, 10, 15])
    w, *batch = [(rng.choice(ENTRIES), rng.choice(ENTRIES)) for _ in range(4)]
    total = [sum(column) for column in zip(*batch, strict=True)]
    wait, slowed = rng.choice([5, 10, 20]), rng.choice([2, 4, 5])
    t, eta = wait * (slowed - 1), Fraction(1, 20 * slowed)

    def estimate(scale, weight):
        return [scale * g + weight * v for g, v in zip(total, w, strict=True)]

    def moved(step):
        return [v - step * g for v, g in zip(w, guess, strict=True)]

    guess = estimate(N // 3, 2 * lam)
    need(all(total) and all(guess))
    powers = [rng.choice(pair) for pair in (["2/3", "3/4"], ["1/2", "1/3"], ["3/2", "2"])]
    schedules = [rf"$\eta_t = \eta_0/(1 + t)^{{{p}}}$" for p in powers]
    asked = rng.randrange(3)

    def check():
        import numpy as np

        from slmlib import optimize

        def converges(power):  # Cauchy's condensation test
            return 2.0**40 * (1 + 2.0**40) ** -float(power) < 0.5

        rows = np.array(batch, float)
        g = optimize.minibatch_gradient(
            lambda _, B: rows[B].sum(axis=0),
            w,
            [0, 1, 2],
            N,
            penalty_gradient=lambda v: 2 * lam * v,
        )
        step = optimize.InverseTimeDecay(0.05, 1 / wait)(t)
        met = [(not converges(p), converges(2 * p)) for p in map(Fraction, powers)]
        fits = [(travels and calms, not calms, not travels)[asked] for travels, calms in met]
        return [g, w - step * g, {s for s, ok in zip(schedules, fits, strict=True) if ok}]

    return Instance(
        r"""
        Stochastic gradient descent minimises
        $L(\mathbf{w}) = \sum_{i=1}^N \ell_i(\mathbf{w}) + \lambda\lVert\mathbf{w}\rVert^2$, with
        $N = <<N>>$ and $\lambda = <<lam>>$. It stands at $\mathbf{w} = <<w>>$, and draws a batch of
        three examples uniformly. Their losses have the gradients $<<batch[0]>>$, $<<batch[1]>>$ and
        $<<batch[2]>>$.
        """,
        [
            vector(
                r"Find the batch's unbiased estimate of $\nabla L$.",
                [r"\hat g_1", r"\hat g_2"],
                guess,
                solution=r"""
                Each example stands for $N/M = <<N // 3>>$, and the penalty's gradient is exact. So
                $\hat{\mathbf{g}} = <<N // 3>><<total>> + <<2 * lam>><<w>>$.
                """,
                marks=[
                    (1, "Scales the batch's sum."),
                    (1, "Adds the penalty's gradient, unscaled."),
                    (1, "The estimate."),
                ],
                slips=[
                    (
                        estimate(1, 2 * lam),
                        "The batch stands for all the data, so its sum is multiplied by $N/M$.",
                    ),
                    (
                        estimate(N // 3, 2 * lam * N // 3),
                        "The penalty's term stays outside the factor $N/M$.",
                    ),
                    (estimate(N // 3, lam), r"The penalty's gradient is $2\lambda\mathbf{w}$."),
                ],
            ),
            vector(
                r"""
                The step size is $\eta_t = \eta_0/(1 + at)$, with $\eta_0 = \frac{1}{20}$ and
                $a = <<Fraction(1, wait)>>$, and now $t = <<t>>$. Find the next weights.
                """,
                r"\mathbf{w}",
                moved(eta),
                solution=r"Here $1 + at = <<slowed>>$, so we subtract $<<eta>><<guess>>$ from $<<w>>$.",
                marks=[(1, "The step size."), (1, "The weights.")],
                slips=[
                    (moved(-eta), "The update subtracts the estimate."),
                    (moved(eta * slowed), "That uses the first step size, with no decay."),
                ],
            ),
            choice(
                "Robbins and Monro set two conditions on the steps. Which schedule <<CASES[asked][0]>>?",
                schedules[asked],
                solution=r"""
                To travel any distance, the steps must have an infinite sum. For the power $p$, that
                means $p \le 1$. For the total noise to be finite, their squares must have a finite
                sum, which means $p > \frac12$.
                """,
                marks=[(1, "The schedule.")],
                slips=[(schedules[i], CASES[i][1]) for i in range(3) if i != asked],
            ),
        ],
        check,
        locals(),
    )
