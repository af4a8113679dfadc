from collections import Counter
from itertools import combinations

from slmcourse.problems import Fraction, Instance, choice, need, problem, table, vector, written

FALSE = "An occurrence that does not use the new letter keeps its weight."
TRUE = {
    "The two letters of an occurrence in $t$ still form one in $t'$.": "They stay in order.",
    "An occurrence that uses the new letter has a positive weight.": "A power of the decay is positive.",
    "No feature of $s$ is negative.": "Each is a sum of positive weights, or 0.",
}


def features(text, decay):
    """Those of the subsequence kernel, divided by the square of the decay."""
    found = Counter()
    for i, j in combinations(range(len(text)), 2):
        found[text[i] + text[j]] += decay ** (j - i - 1)
    return found


def kernel(first, second):
    return sum(weight * second[u] for u, weight in first.items())


@problem("An inserted letter", kind="flaw", minutes=12, marks=7)
def draw(rng):
    letters = rng.sample("ACGT", 3)
    s = "".join(rng.sample([*letters, rng.choice(letters)], 4))
    t, place = "".join(rng.sample(letters, 3)), rng.choice([1, 2])
    longer = t[:place] + rng.choice("ACGT") + t[place:]
    rows = [features(text, Fraction(1, 2)) for text in (s, t, longer)]
    before, after = kernel(rows[0], rows[1]), kernel(rows[0], rows[2])
    need(after < before and len(rows[0] & rows[1]) > 1)
    claims = rng.sample([FALSE, *TRUE], 4)
    fault = claims.index(FALSE) + 1
    steps = "\n".join(f"{n}. {claim}" for n, claim in enumerate(claims, 1))
    shared = sorted(rows[0] & rows[2])
    working = table(
        ["", *shared],
        *[
            [name, *[row[u] for u in shared]]
            for name, row in zip(["$s$", "$t$", "$t'$"], rows, strict=True)
        ],
    )

    def check():
        from slmlib import kernels

        found = 16 * kernels.Subsequence(2, decay=0.5)([s], [t, longer])[0]
        assert found[1] < found[0]  # so a premise is false, and the other three hold by definition
        return [{f"Step {n}" for n, claim in enumerate(claims, 1) if claim not in TRUE}, found]

    return Instance(
        r"""
        The subsequence kernel $k$ of length 2 has a feature for each string $u$ of two letters. An
        occurrence of $u$ is a pair of positions $i < j$ that show its letters in order, and has the
        weight $\delta^{j - i + 1}$. The feature is the sum of these weights. Let $\delta = \frac12$.

        A letter is inserted somewhere into a string $t$, which gives $t'$. A student claims that
        this cannot lower the kernel with any string $s$.

        <<steps>>
        5. By steps 1 to 4, no term of the inner product falls, so $k(s, t') \ge k(s, t)$.
        """,
        [
            choice(
                "Which is the first step that is wrong?",
                f"Step {fault}",
                solution="The other premises are true, and step 5 would follow from all four.",
                marks=[(1, "The step.")],
                slips=[
                    *[
                        (f"Step {n}", f"It is true. {TRUE[c]}")
                        for n, c in enumerate(claims, 1)
                        if c in TRUE
                    ],
                    ("Step 5", "It would follow if the four premises were true."),
                ],
                in_order=True,
            ),
            written(
                "Say why it is wrong. Where can a letter be inserted so that the claim always holds?",
                solution=r"""
                If the new letter falls between the two letters of an occurrence, the span grows by 1,
                and the weight is multiplied by $\delta$. At either end of $t$ it falls inside no
                occurrence, and there the argument is sound.
                """,
                marks=[(1, "The span can grow."), (1, "Either end of the string.")],
                slips=["Saying that occurrences are destroyed. That happens to substrings."],
            ),
            vector(
                r"""
                Let $s$ be <<s>>, $t$ be <<t>> and $t'$ be <<longer>>. Find both kernels, in units of
                $\delta^4$.
                """,
                [r"k(s, t)/\delta^4", r"k(s, t')/\delta^4"],
                [before, after],
                solution=r"""
                In units of $\delta^2$, an occurrence weighs 1, halved for each letter that it
                skips. These are the features that $s$ shares with the others. Take the
                inner product of the first row with each of the other two.

                <<working>>
                """,
                marks=[(2, "The features, with their weights."), (2, "The two kernels.")],
                slips=[
                    (
                        [kernel(features(s, 1), features(text, 1)) for text in (t, longer)],
                        "That counts the matching pairs without their weights.",
                    ),
                    (
                        [kernel(features(s, 0), features(text, 0)) for text in (t, longer)],
                        "That counts adjacent letters only, as the spectrum kernel does.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
