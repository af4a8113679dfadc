from slmcourse.problems import Fraction, Instance, choice, number, problem, written

REASONS = [
    r"""
    A hyperplane fits coin tosses half the time at two examples for each parameter, almost
    always at far fewer, and hardly ever at far more. Here there are <<N>> examples for <<D + 1>> parameters.
    """,
    r"""
    One standard deviation moves the score by the weight times that deviation. This is
    <<w1 * s1>> for the first feature, and <<w2 * s2>> for the second.
    """,
    r"""
    Always predicting $-1$ makes <<positives>> errors on the test set, and the classifier makes
    <<errors>>.
    """,
]


@problem("A report on a classifier", kind="flaw", minutes=6, marks=4)
def draw(rng):
    false = rng.randrange(3)
    N = rng.choice([200, 300, 400])
    D = N * rng.choice([2, 3]) if false == 0 else rng.choice([10, 15, 20])
    w2, s1 = rng.randint(1, 3), rng.randint(2, 4)
    w1, s2 = 4 * w2, s1 * (5 if false == 1 else 3)
    tests = rng.choice([200, 500])
    positives = tests * rng.choice([6, 8, 12, 14, 16]) // 100
    errors = positives * rng.choice([7, 8, 9] if false == 2 else [2, 3, 4]) // 10
    claims = [f"Claim {i}." for i in (1, 2, 3)]

    def check():
        import numpy as np
        from scipy.special import bdtr

        from slmlib import linear

        labels = np.repeat([1, -1], [positives, tests - positives])
        baseline = min(np.sum(labels != guess) for guess in (1, -1))
        moves = linear.scores([w1, w2], np.diag([s1, s2]))
        cover = bdtr(min(D, N - 1), N - 1, 0.5)
        holds = [cover < 1e-6, moves[0] > moves[1], errors < baseline / 2]
        return [{c for c, ok in zip(claims, holds, strict=True) if not ok}, baseline / tests]

    return Instance(
        r"""
        A report describes a linear classifier with <<D>> features, which are noisy real
        measurements. Its figures are right, but one of its three claims is false.

        1. It makes no error on its <<N>> training examples. Had their labels been coin tosses, a
           hyperplane could hardly ever have done that.
        2. The first feature has the weight <<w1>> and the standard deviation <<s1>>. The second has
           the weight <<w2>> and the standard deviation <<s2>>. A change of one standard deviation
           moves the score further in the first feature than in the second.
        3. Of <<tests>> test examples, <<positives>> are positive, and it gets <<errors>> wrong. That
           is under half the errors of any rule that ignores the input.
        """,
        [
            choice(
                "Which claim is false?",
                claims[false],
                solution="The other two are borne out by the figures that they quote.",
                marks=[(1, "The claim.")],
                slips=[(claims[i], REASONS[i]) for i in range(3) if i != false],
                in_order=True,
            ),
            written(
                "Use the report's figures to explain why.",
                solution=REASONS[false],
                marks=[(1, "Names the comparison that the claim needs."), (1, "Makes it.")],
                slips=["Doubting the claim in general terms. With other figures it could be true."],
            ),
            number(
                "What share of the test examples does the best rule that ignores the input get wrong?",
                r"\text{baseline}",
                Fraction(positives, tests),
                solution="It names the commoner class, and errs on the <<positives>> positive examples.",
                marks=[(1, "The share of the rarer class.")],
                slips=[
                    (
                        Fraction(1, 2),
                        "A coin errs half the time, but naming the commoner class does better.",
                    ),
                    (
                        1 - Fraction(positives, tests),
                        "That is the share that the baseline gets right.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
