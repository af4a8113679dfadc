from collections import Counter
from math import isqrt

from slmcourse.problems import Fraction, Instance, need, number, problem, table

# The length of each string and its kernel with itself. The two kernels multiply to a square.
SHAPES = [((6, 9), (9, 16)), ((7, 8), (9, 18))]


def spectrum(text, p):
    return Counter(text[i : i + p] for i in range(len(text) - p + 1))


def kernel(s, t, p):
    counts = spectrum(t, p)
    return sum(n * counts[u] for u, n in spectrum(s, p).items())


def string(rng, letters, length, own):
    while True:
        text = "".join(rng.choices(letters, [3, 3, 1], k=length))
        if kernel(text, text, 2) == own:
            return text


@problem("Two strands of DNA", kind="computing", minutes=8, marks=6)
def draw(rng):
    letters, shape = rng.sample("ACGT", 3), rng.choice(SHAPES)
    s, t = [string(rng, letters, length, own) for length, own in shape]
    (_, ss), (_, tt) = shape
    left, right = spectrum(s, 2), spectrum(t, 2)
    pairs, triples = kernel(s, t, 2), kernel(s, t, 3)
    need(triples > 1 and pairs**2 < ss * tt)
    parts, shared = sorted(left | right), sorted(spectrum(s, 3) & spectrum(t, 3))
    counts = table(
        ["", *parts], ["$s$", *[left[u] for u in parts]], ["$t$", *[right[u] for u in parts]]
    )
    products = " + ".join(rf"{spectrum(s, 3)[u]} \cdot {spectrum(t, 3)[u]}" for u in shared)

    def check():
        from slmlib import kernels

        two = kernels.Spectrum(2)
        return [k([s], [t]) for k in (two, kernels.Normalised(two), kernels.Spectrum(3))]

    return Instance(
        r"""
        The spectrum kernel $k_p$ has a feature for each string of length $p$, which counts how often
        that string occurs as a contiguous substring. Occurrences may overlap. Let $s$ be <<s>>, and
        let $t$ be <<t>>.
        """,
        [
            number(
                "Find their kernel for $p = 2$.",
                "k_2(s, t)",
                pairs,
                solution="""
                The kernel is the inner product of the two rows of counts.

                <<counts>>
                """,
                marks=[(1, "The two spectra."), (1, "Their inner product.")],
                slips=[
                    (len(left & right), "That counts the shared substrings, but not how often."),
                    ((left & right).total(), "The counts are multiplied. This takes the smaller."),
                ],
            ),
            number(
                "Normalise it, so that both feature vectors have length 1.",
                r"\tilde k_2(s, t)",
                Fraction(pairs, isqrt(ss * tt)),
                solution=r"""
                The squared counts sum to $k_2(s, s) = <<ss>>$ and $k_2(t, t) = <<tt>>$, so we divide
                by $\sqrt{<<ss>> \cdot <<tt>>} = <<isqrt(ss * tt)>>$.
                """,
                marks=[(1, "Each string's kernel with itself."), (1, "The normalised value.")],
                slips=[
                    (Fraction(pairs, ss * tt), "A length is the square root of $k_2(s, s)$."),
                    (
                        Fraction(pairs, left.total() * right.total()),
                        "That makes the counts sum to 1. It is their squares that must.",
                    ),
                ],
            ),
            number(
                "Find their kernel for $p = 3$, without normalising.",
                "k_3(s, t)",
                triples,
                solution="They share only <<', '.join(shared)>>, and the counts give $<<products>>$.",
                marks=[(1, "The shared substrings."), (1, "The value.")],
                slips=[
                    (len(shared), "A substring that occurs more than once makes several pairs.")
                ],
            ),
        ],
        check,
        locals(),
    )
