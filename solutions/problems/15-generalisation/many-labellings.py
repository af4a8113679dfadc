from math import comb

from slmcourse.problems import Instance, number, problem, signed_sum, written


@problem("Counting labellings", kind="flaw", minutes=10, marks=7)
def draw(rng):
    k, N = rng.randint(2, 4), rng.randint(10, 20)
    n = k + rng.randint(3, 5)
    count = 2 * sum(comb(N - 1, j) for j in range(k + 1))
    claim = count.bit_length() - 1
    ways = [comb(n - 1, j) for j in range(k + 1)]
    terms = signed_sum(ways)

    def check():
        from itertools import pairwise, product

        def made(size):
            rows = product([1, -1], repeat=size)
            return sum(sum(a != b for a, b in pairwise(row)) <= k for row in rows)

        dimension = max(size for size in range(1, 8) if made(size) == 2**size)
        assert dimension < claim
        return [made(n), dimension]

    return Instance(
        r"""
        A class consists of all classifiers on the real line whose prediction, $+1$ or $-1$, changes
        at most <<k>> times from left to right. A student bounds its VC dimension.

        1. On <<N>> distinct inputs the class makes <<count>> different labellings. (This count is right.)
        2. To shatter <<claim>> inputs takes $2^<<claim>> = <<2**claim>>$ labellings.
        3. The class has at least that many, so it shatters some <<claim>> of these inputs.
        4. Its VC dimension is therefore at least <<claim>>.
        """,
        [
            written(
                "Which step is the first to fail, and why?",
                solution=r"""
                Step 3. Shattering needs $2^<<claim>>$ labellings that differ *on the chosen
                <<claim>> inputs*. Labellings that differ on all <<N>> may coincide there. Having
                that many is necessary, but not sufficient: by Sauer's lemma, the count of a class
                with a fixed VC dimension can grow like a polynomial in the number of inputs, and so
                pass any power of 2.
                """,
                marks=[(1, "Step 3."), (1, "Different labellings may agree on the subset.")],
                slips=["Objecting to step 4. One shattered set would be enough for a lower bound."],
            ),
            number(
                "How many labellings does the class make on <<n>> distinct inputs?",
                r"\text{labellings}",
                2 * sum(ways),
                solution=r"""
                A labelling is fixed by its first label, and by those of the <<n - 1>> gaps between
                neighbours in which it changes. We may choose up to <<k>> gaps, which gives
                $2\sum_{j=0}^<<k>> \binom{<<n - 1>>}{j} = 2(<<terms>>)$.
                """,
                marks=[(1, "Counts the sets of gaps."), (1, "The count, with both first labels.")],
                slips=[
                    (sum(ways), "The first label may be either."),
                    (2 * ways[-1], "The prediction may also change fewer times."),
                ],
            ),
            number(
                "Find the VC dimension, with a reason for both the lower and the upper bound.",
                "d",
                k + 1,
                solution="""
                Any <<k + 1>> distinct inputs have only <<k>> gaps, so the class gives them every
                labelling. On any <<k + 2>> inputs, the alternating labelling needs <<k + 1>>
                changes, so no such set is shattered.
                """,
                marks=[
                    (1, "A set that is shattered."),
                    (1, "A labelling that fails on every larger set."),
                    (1, "The dimension."),
                ],
                slips=[
                    (k, "The first label is free, besides the changes."),
                    (k + 2, "That is the least size that cannot be shattered."),
                ],
            ),
        ],
        check,
        locals(),
    )
