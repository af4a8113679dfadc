from math import comb

from slmcourse.problems import Instance, choice, problem, signed_sum, vector, written

# Each step as it should be, and as the student may have it.
STEPS = [
    (
        "Count for each classifier the examples on which it alone errs. If the true errors are equal, then given their total, these split like tosses of a fair coin.",
        "Count for each classifier all the examples on which it errs. If the true errors are equal, then given their total, these split like tosses of a fair coin.",
    ),
    (
        "The p-value is the probability that such tosses split at least as unevenly as ours, in either direction.",
        "The p-value is the probability that such tosses split exactly as unevenly as ours, in either direction.",
    ),
    (
        "If the p-value is above 0.05, then this test set has not shown a difference at that level.",
        "If the p-value is above 0.05, then this test set has shown that the true errors are equal, at that level.",
    ),
]
FAULTS = [
    "A shared error adds one to both counts, so the errors are not independent tosses. It says nothing about which classifier is better. Count only the examples on which exactly one errs.",
    "A p-value includes all the more extreme outcomes too. With many tosses every single split is unlikely, even the most even one, so the student would find differences that are not there.",
    "A large p-value says that the result is compatible with equal errors. With so few disagreements it is also compatible with unequal ones. Report that no difference was shown, or give an interval.",
]


@problem("Is it luck?", kind="flaw", minutes=9, marks=6)
def draw(rng):
    wrong, N, shared = rng.randrange(3), rng.choice([100, 150, 200, 250]), rng.randint(6, 19)
    n, fewer = rng.randint(8, 12), rng.randint(1, 3)
    n1, n2 = rng.sample([fewer, n - fewer], 2)
    e1, e2, right = shared + n1, shared + n2, N - shared - n
    ways = [comb(n, j) for j in range(fewer + 1)]
    m = 2 * sum(ways)
    one, two, three = (pair[j == wrong] for j, pair in enumerate(STEPS))
    tail = signed_sum(ways)

    def check():
        import numpy as np

        from slmlib import evaluation

        rows = np.arange(N)
        first, second = rows < e1, (N - right - e2 <= rows) & (rows < N - right)
        assert np.sum(~first & ~second) == right
        faulty = {
            f"Step {j + 1}" for j, step in enumerate((one, two, three)) if step != STEPS[j][0]
        }
        tosses = np.sum(first != second)
        return [faulty, (tosses, evaluation.mcnemar_test(first, second).p_value * 2**tosses)]

    return Instance(
        """
        Two fixed classifiers are tested on the same <<N>> independent examples. The first makes
        <<e1>> errors and the second <<e2>>, and on <<right>> examples both are right. A student
        plans to test whether their true errors differ.

        1. <<one>>
        2. <<two>>
        3. <<three>>
        """,
        [
            choice(
                "Exactly one step is wrong. Which?",
                f"Step {wrong + 1}",
                solution="Step <<wrong + 1>> should read: <<STEPS[wrong][0]>>",
                marks=[(1, "The step.")],
                slips=[
                    (f"Step {j + 1}", "That step is as it should be.")
                    for j in range(3)
                    if j != wrong
                ],
                in_order=True,
            ),
            written(
                "Explain why it is wrong, and correct it.",
                solution="<<FAULTS[wrong]>>",
                marks=[(1, "The reason."), (1, "The correction.")],
                slips=[
                    "Objecting that the test set is shared. Pairing is what gives this test its power."
                ],
            ),
            vector(
                """
                Done correctly, this is McNemar's exact test. With $n$ tosses, its two-sided p-value
                is $m/2^n$. Find $n$ and $m$.
                """,
                ["n", "m"],
                (n, m),
                solution=r"""
                At least one classifier errs on <<N - right>> examples, so both do on
                $<<e1>> + <<e2>> - <<N - right>> = <<shared>>$. The first errs alone on <<n1>>, and
                the second on <<n2>>, which makes <<n>> tosses. Of their $2^<<n>>$ equally likely
                outcomes, the two tails hold $2(<<tail>>) = <<m>>$. The p-value is about
                $<<round(m / 2**n, 3)>>$.
                """,
                marks=[
                    (1, "The two counts of disagreements."),
                    (1, "Sums a tail."),
                    (1, "Doubles it."),
                ],
                slips=[
                    (
                        (n, m // 2),
                        "That is one tail. Either classifier might have been the better.",
                    ),
                    ((n, 2 * ways[-1]), "The more uneven splits count too."),
                ],
            ),
        ],
        check,
        locals(),
    )
