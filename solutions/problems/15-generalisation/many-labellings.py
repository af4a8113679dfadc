from math import comb

from slmcourse.problems import Instance, number, problem, signed_sum, written


@problem("Counting labellings", kind="flaw", minutes=10, marks=7)
def draw(rng):
    k, N, free = rng.randint(2, 4), rng.randint(10, 20), rng.random() < 0.5
    # A free first label doubles the count. A fixed one leaves a further gap, before the first input.
    gaps, starts = k + rng.randint(2, 5), 1 + free
    n, d = gaps + free, k + free
    count = starts * sum(comb(N - free, j) for j in range(k + 1))
    claim = count.bit_length() - 1
    ways = [comb(gaps, j) for j in range(k + 1)]
    if free:
        start, hardest = "may start with either label", "an alternating labelling"
        counting = "A labelling is fixed by its first label, which doubles the count, and by the gaps between neighbours in which it changes."
        miscount = sum(ways), "The first label may be either."
        misjudged = [
            (k, "The first label is free, besides the changes."),
            (d + 1, "That is the least size that cannot be shattered."),
        ]
    else:
        start, hardest = "starts at $-1$", "the alternating labelling that begins with $+1$"
        counting = "A labelling is fixed by the gaps in which it changes, and one gap lies to the left of each input."
        costly = "A first label of $+1$ uses up one change."
        miscount = 2 * sum(comb(n - 1, j) for j in range(k + 1)), costly
        misjudged = [(d + 1, costly)]
    terms = signed_sum(ways)

    def check():
        from itertools import pairwise, product

        def made(size):
            rows = (row if free else (-1, *row) for row in product([1, -1], repeat=size))
            return sum(sum(a != b for a, b in pairwise(row)) <= k for row in rows)

        dimension = max(size for size in range(1, 8) if made(size) == 2**size)
        assert dimension < claim
        return [made(n), dimension]

    return Instance(
        r"""
        A class consists of all classifiers on the real line whose prediction, $+1$ or $-1$, read
        from left to right, <<start>> and changes no more than <<k>> times. A student bounds its VC
        dimension.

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
                that many is necessary, but not sufficient. Sauer's lemma forces a shattered set of
                this size only if the count exceeds $\sum_{j=0}^<<claim - 1>> \binom{<<N>>}{j}$,
                which it does not.
                """,
                marks=[(1, "Step 3."), (1, "Different labellings may agree on the subset.")],
                slips=["Objecting to step 4. One shattered set would be enough for a lower bound."],
            ),
            number(
                "How many labellings does the class make on <<n>> distinct inputs?",
                r"\text{labellings}",
                starts * sum(ways),
                solution=r"""
                <<counting>> We may choose up to <<k>> of these <<gaps>> gaps, in
                $\sum_{j=0}^<<k>> \binom{<<gaps>>}{j} = <<terms>> = <<sum(ways)>>$ ways.
                """,
                marks=[(1, "Counts the sets of gaps."), (1, "The count, minding the first label.")],
                slips=[
                    miscount,
                    (starts * ways[-1], "The prediction may also change fewer times."),
                ],
            ),
            number(
                "Find the VC dimension, with a reason for both the lower and the upper bound.",
                "d",
                d,
                solution="""
                No labelling of <<d>> distinct inputs needs more than <<k>> changes, so they are
                shattered. On any <<d + 1>> inputs, <<hardest>> needs <<k + 1>> changes, so no such
                set is shattered.
                """,
                marks=[
                    (1, "A set that is shattered."),
                    (1, "A labelling that fails on every larger set."),
                    (1, "The dimension."),
                ],
                slips=misjudged,
            ),
        ],
        check,
        locals(),
    )
