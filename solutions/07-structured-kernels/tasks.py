"""The tasks of 07-structured-kernels."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from string import ascii_lowercase

import numpy as np
from numpy.random import Generator

from slmcourse import draws
from slmcourse.tasks import Case, Group, task
from slmlib import kernels

Array = np.ndarray

CHAPTER = "11-structured-kernels"
SPECTRUM = f"{CHAPTER}#the-spectrum-kernel"
RELABELLING = f"{CHAPTER}#the-weisfeiler-lehman-kernel"
VECTORIZER = ["sklearn.feature_extraction.text.CountVectorizer"]
DNA, PROTEIN, ELEMENTS = "ACGT", "ACDEFGHIKLMNPQRSTVWY", "BCFHIKNOPSUV"
SIGNS = " \n\t.*(-,7Né"


def word(rng: Generator, length: int, alphabet: str = DNA) -> str:
    return "".join(rng.choice(list(alphabet), length))


def distinct(rng: Generator, n: int, alphabet: str = ascii_lowercase) -> list[str]:
    return rng.choice(list(alphabet), n, replace=False).tolist()


def shuffled(rng: Generator, items: list | str) -> list:
    return [items[i] for i in rng.permutation(len(items))]


def with_run(rng: Generator, length: int, k: int, alphabet: str = DNA) -> str:
    """If there is room, one letter comes k + 1 times in a row, so that a k-mer overlaps itself."""
    if length <= k:
        return word(rng, length, alphabet)
    rest, cut = word(rng, length - k - 1, alphabet), rng.integers(length - k)
    return rest[:cut] + word(rng, 1, alphabet) * (k + 1) + rest[cut:]


def one_text(rng: Generator, length: int, k: int, alphabet: str = DNA) -> Case:
    return {"text": with_run(rng, length, k, alphabet), "k": k}


def cased_text(rng: Generator, length: int, k: int) -> Case:
    text = with_run(rng, length, k, PROTEIN)
    return {"text": text + text.lower(), "k": k}


def signed_text(rng: Generator, signs: str, k: int) -> Case:
    return {"text": f" {with_run(rng, k + 2, k, PROTEIN)}{''.join(shuffled(rng, signs))} ", "k": k}


def long_text(rng: Generator, length: int, k: int) -> Case:
    """A count may pass 255, and some k-mers differ only in their first or their last letter."""
    return {"text": word(rng, 4) + "N" + word(rng, 1) * length + "N" + word(rng, 4), "k": k}


@task(
    points=2,
    see=SPECTRUM,
    visible=[
        {"text": "TATAAAT", "k": 2},
        {"text": "aAa", "k": 1},
        {"text": "GAT", "k": 3},
        {"text": "GA", "k": 3},
        {"text": " a b", "k": 2},
    ],
    hidden=[
        Group("DNA with repeats", draws.each(one_text, (6, 2), (9, 1), (30, 3), (40, 4)), share=3),
        Group(
            "texts of k letters or fewer",
            draws.each(one_text, (3, 3), (1, 1), (2, 3), (3, 5), (0, 1), (0, 4), alphabet=PROTEIN),
        ),
        Group("upper and lower case", draws.each(cased_text, (3, 1), (6, 2))),
        Group(
            "spaces, line breaks and other characters",
            draws.each(signed_text, ("", 2), ("\n", 1), (SIGNS, 1), (SIGNS, 3)),
        ),
        Group("long runs and long k-mers", draws.each(long_text, (13, 12), (300, 2), (45, 40))),
    ],
    ruled_out=VECTORIZER,
)
def kmer_counts(text: str, k: int) -> dict[str, int]:
    return kernels.Spectrum(k).counts(text)


@kmer_counts.mistake(
    "This is what you get without the last window. A text of n letters has n − k + 1 of them."
)
def last_window_missed(text: str, k: int) -> dict[str, int]:
    return Counter(text[i : i + k] for i in range(len(text) - k))


@kmer_counts.mistake(
    "This is what you get if the last windows run off the end of the text, and are shorter than k."
)
def short_windows(text: str, k: int) -> dict[str, int]:
    return Counter(text[i : i + k] for i in range(len(text)))


@kmer_counts.mistake(
    "This is what you get if overlapping occurrences are skipped, as str.count does. AAA contains "
    "AA twice."
)
def overlaps_skipped(text: str, k: int) -> dict[str, int]:
    return {text[i : i + k]: text.count(text[i : i + k]) for i in range(len(text) - k + 1)}


@kmer_counts.mistake(
    "This is what you get if the window moves on by k letters. A k-mer may start at any letter."
)
def steps_of_k(text: str, k: int) -> dict[str, int]:
    return Counter(text[i : i + k] for i in range(0, len(text) - k + 1, k))


@kmer_counts.mistake(
    "The keys are right, but every count is 1. A k-mer that occurs again must add to its count."
)
def counts_of_one(text: str, k: int) -> dict[str, int]:
    return {text[i : i + k]: 1 for i in range(len(text) - k + 1)}


@kmer_counts.mistake("This is what you get without the first window, which starts at 0.")
def first_window_missed(text: str, k: int) -> dict[str, int]:
    return Counter(text[i : i + k] for i in range(1, len(text) - k + 1))


@kmer_counts.mistake(
    "This is what you get if a text of exactly k letters is taken to be too short. It has one "
    "k-mer."
)
def exact_length_refused(text: str, k: int) -> dict[str, int]:
    return Counter(text[i : i + k] for i in range(len(text) - k + 1) if len(text) > k)


@kmer_counts.mistake(
    "This is what you get if a text shorter than k counts as a k-mer. It has none."
)
def short_text_kept(text: str, k: int) -> dict[str, int]:
    return Counter(text[i : i + k] for i in range(max(len(text) - k + 1, 1)))


@kmer_counts.mistake(
    "This is what you get if the text is put into upper case. Here a and A differ."
)
def upper_case(text: str, k: int) -> dict[str, int]:
    return Counter(text[i : i + k].upper() for i in range(len(text) - k + 1))


@kmer_counts.mistake(
    "This is what you get if the spaces at the ends are stripped. They count like any letter."
)
def stripped(text: str, k: int) -> dict[str, int]:
    text = text.strip()
    return Counter(text[i : i + k] for i in range(len(text) - k + 1))


def lists(rng: Generator, n: int, m: int, k: int, extra: int = 1, alphabet: str = DNA) -> Case:
    """One k-mer occurs twice or more in every string, so that counts have to be multiplied."""
    run = word(rng, 1, alphabet) * (k + 1)
    texts = [
        word(rng, rng.integers(extra + 1), alphabet) + run + word(rng, extra + i, alphabet)
        for i in rng.permutation(n + m)
    ]
    return {"A": texts[:n], "B": texts[n:], "k": k}


def short_strings(rng: Generator) -> Iterator[Case]:
    text = "".join(distinct(rng, 3, PROTEIN))
    yield {"A": [text], "B": [text[:2], text], "k": 3}
    yield {"A": [text[0], text], "B": [text[0], text[:2]], "k": 2}
    yield {"A": ["", text], "B": [text[1:]], "k": 4}  # no k-mer at all
    yield {"A": [text * 3, "", text, text * 2], "B": [text * 2, "", text, text * 4], "k": 3}


def repeated_strings(rng: Generator) -> Iterator[Case]:
    (a,), (b,), k = lists(rng, 1, 1, 2, alphabet=PROTEIN).values()
    yield {"A": [a, a], "B": [b], "k": k}
    yield {"A": [a, b], "B": [a, b], "k": k}
    yield {"A": [b, a, b], "B": [a, b, b, a], "k": k}


def other_characters(rng: Generator) -> Iterator[Case]:
    text = with_run(rng, 4, 2, PROTEIN)
    yield {"A": [text], "B": [text.lower(), text], "k": 2}
    A, B = ([signed_text(rng, SIGNS, 1)["text"] + end for end in (text.lower(), "")] for _ in "AB")
    yield {"A": A, "B": [*B, text], "k": 1}


def long_strings(rng: Generator) -> Iterator[Case]:
    text = "".join(shuffled(rng, PROTEIN))
    yield {"A": [text[:12]], "B": [text[:11] + text[-1], text[-1] + text[1:12], text], "k": 12}
    yield {"A": [text * 2, text[3:]], "B": [text[::-1], text * 3, text[5:] + text], "k": 12}
    run = text[0] * 258  # the counts need more than 8 bits, and their product more than 16
    yield {"A": [run + text[1]], "B": [text[2] + run], "k": 2}


@task(
    points=3,
    see=SPECTRUM,
    visible=[
        {"A": ["TATAT", "GAT"], "B": ["ATATAT", "CAT", "T"], "k": 2},
        {"A": ["kernels"], "B": ["colonels"], "k": 3},
        {"A": ["AAA", "CC"], "B": ["AAC", "AAAA"], "k": 2},
    ],
    hidden=[
        Group(
            "DNA of different lengths",
            draws.each(lists, (1, 1, 2), (2, 2, 1), (3, 3, 2, 15), (2, 5, 3, 20), (4, 1, 1, 9)),
            share=4,
        ),
        Group("strings of k letters or fewer", short_strings),
        Group("the same string more than once", repeated_strings),
        Group("lower case, spaces and other characters", other_characters),
        Group("long k-mers and large counts", long_strings),
    ],
    uses=["kmer_counts"],
    ruled_out=VECTORIZER,
)
def spectrum_gram(A: list[str], B: list[str], k: int) -> Array:
    return kernels.Spectrum(k)(A, B)


@spectrum_gram.mistake(
    "This is what you get if each shared k-mer counts once. It contributes the product of its "
    "counts."
)
def distinct_kmers(A: list[str], B: list[str], k: int) -> Array:
    return np.array([[len(set(kmer_counts(a, k)) & set(kmer_counts(b, k))) for b in B] for a in A])


@spectrum_gram.mistake(
    "This is what you get from the smaller of the two counts, as & of two Counters gives. An inner "
    "product multiplies them."
)
def smaller_count(A: list[str], B: list[str], k: int) -> Array:
    left, right = ([Counter(kmer_counts(s, k)) for s in side] for side in (A, B))
    return np.array([[(a & b).total() for b in right] for a in left])


@spectrum_gram.mistake(
    "This is what you get if it matters how often a k-mer occurs in the string of A, but only "
    "whether it occurs in the string of B."
)
def one_side_counted(A: list[str], B: list[str], k: int) -> Array:
    return np.array(
        [[sum(n for u, n in kmer_counts(a, k).items() if u in b) for b in B] for a in A]
    )


@spectrum_gram.mistake(
    "This is what you get if it matters how often a k-mer occurs in the string of B, but only "
    "whether it occurs in the string of A."
)
def other_side_counted(A: list[str], B: list[str], k: int) -> Array:
    return np.array(
        [[sum(n for u, n in kmer_counts(b, k).items() if u in a) for b in B] for a in A]
    )


@spectrum_gram.mistake(
    "This is what you get if the two counts of a shared k-mer are added. An inner product "
    "multiplies them."
)
def counts_added(A: list[str], B: list[str], k: int) -> Array:
    left, right = ([kmer_counts(s, k) for s in side] for side in (A, B))
    return np.array([[sum(a[u] + b[u] for u in a if u in b) for b in right] for a in left])


@spectrum_gram.mistake(
    "This is what you get if the product of a k-mer's counts is added at each of its occurrences "
    "in the string of A. The sum has one term for each different k-mer."
)
def once_per_window(A: list[str], B: list[str], k: int) -> Array:
    left, right = ([kmer_counts(s, k) for s in side] for side in (A, B))
    return np.array([[sum(a[u] ** 2 * b.get(u, 0) for u in a) for b in right] for a in left])


@spectrum_gram.mistake(
    "This is what you get if overlapping occurrences in the string of B are skipped, as str.count "
    "does."
)
def searched_without_overlaps(A: list[str], B: list[str], k: int) -> Array:
    left = [kmer_counts(a, k) for a in A]
    return np.array([[sum(a[u] * b.count(u) for u in a) for b in B] for a in left])


@spectrum_gram.mistake(
    "This is what you get if the upper triangle of a square result is copied to the lower. Two "
    "different lists do not give a symmetric matrix."
)
def mirrored(A: list[str], B: list[str], k: int) -> Array:
    left, right = ([kmer_counts(s, k) for s in side] for side in (A, B))
    K = np.array([[sum(a[u] * b.get(u, 0) for u in a) for b in right] for a in left])
    return np.triu(K) + np.triu(K, 1).T if len(A) == len(B) else K


def parts_of(A: Array, B: Array) -> Case:
    """From feature vectors, so that all three arguments belong to one kernel."""
    return {"K": A @ B.T, "own_A": np.sum(A**2, axis=1), "own_B": np.sum(B**2, axis=1)}


def features(rng: Generator, n: int) -> Array:
    """Positive, and of different lengths above 1."""
    return draws.tidy(rng, (n, 2), 1, 3) + 3 * rng.permutation(n)[:, None] * [1, 0]


def scaled(rng: Generator, left: list[float], right: list[float]) -> Case:
    """An object for each factor: 0 empties it, and a negative one turns it round."""
    return parts_of(*(features(rng, len(f)) * np.c_[f] for f in (left, right)))


def extremes(rng: Generator, left: list[float], right: list[float]) -> Case:
    """The own values are exactly these."""
    cosines = draws.tidy(rng, (len(left), len(right)), 0.1, 0.5, 0.01)
    K = cosines * np.sqrt(np.outer(left, right))
    return {"K": K, "own_A": np.array(left), "own_B": np.array(right)}


def special_angles(rng: Generator) -> Iterator[Case]:
    yield scaled(rng, [1], [-1, 1])
    A = features(rng, 3)
    yield parts_of(A, A)
    yield parts_of(A, A[:, ::-1] * [1, -1])  # equal lengths, but at right angles on the diagonal
    yield parts_of(A[:1], A[:1, ::-1] * [[1, -1], [-1, 1]])  # K is 0, but no object is empty


def empty_objects(rng: Generator) -> Iterator[Case]:
    yield from draws.each(scaled, ([0, 1], [1]), ([1], [0, 1]), ([0], [0, 0]))(rng)
    yield scaled(rng, [1, 0, 1, 0], [0, 1, 0, 1, 1])
    A = features(rng, 3) * np.c_[[1, 0, 1]]
    yield parts_of(A, A)


@task(
    points=2,
    see=f"{CHAPTER}#normalisation",
    visible=[
        {"K": np.array(K, dtype=float), "own_A": np.array(a), "own_B": np.array(b)}
        for K, a, b in [
            ([[3, 5], [6, 4]], [1.0, 4.0], [9.0, 25.0]),
            ([[2, 0, 3]], [4.0], [4.0, 0.0, 9.0]),
            ([[0], [3]], [0.0, 4.0], [9.0]),
            ([[-0.5, 0.25]], [0.25], [16.0, 1.0]),
            ([[1e-6, 0.003, 0]], [1e-6], [4e-6, 25.0, 1.0]),
        ]
    ],
    hidden=[
        Group(
            "square and rectangular matrices",
            draws.each(
                scaled, *[([1] * n, [1] * m) for n, m in [(1, 1), (2, 2), (4, 4), (2, 5), (3, 1)]]
            ),
            share=3,
        ),
        Group("objects without any parts", empty_objects, share=2),
        Group("cosines of 1, of 0 and below 0", special_angles),
        Group(
            "own values below 1, tiny or huge",
            draws.each(
                extremes,
                ([0.25], [0.04, 0.25]),
                ([1e-6], [1e-6, 4e-6]),
                ([1e12, 1e-6], [1e-6, 1.0, 1e12]),
                ([4e10, 9e10], [1e12]),
            ),
        ),
    ],
)
def normalise_gram(K: Array, own_A: Array, own_B: Array) -> Array:
    # The library normalises a kernel, so give it one that looks up the objects by number.
    n = len(own_A)
    table = np.diag(np.append(own_A, own_B))
    table[:n, n:] = K
    lookup = kernels.Pairwise(lambda i, j: table[int(i[0]), int(j[0])])
    numbers = np.arange(len(table))[:, None]
    return kernels.Normalised(lookup)(numbers[:n], numbers[n:])


@normalise_gram.mistake(
    "This is what you get without the square root. k(x, x) is the squared length of a feature "
    "vector."
)
def root_forgotten(K: Array, own_A: Array, own_B: Array) -> Array:
    return np.nan_to_num(K / np.outer(own_A, own_B))


@normalise_gram.mistake(
    "This is what you get if an object without parts leads to 0 / 0. Its entries must be 0."
)
def zero_over_zero(K: Array, own_A: Array, own_B: Array) -> Array:
    return K / np.sqrt(np.outer(own_A, own_B))


@normalise_gram.mistake(
    "This is what you get from own_A * own_B, which pairs the two vectors entry by entry. Entry "
    "(i, j) needs own_A[i] and own_B[j]."
)
def lengths_paired_up(K: Array, own_A: Array, own_B: Array) -> Array:
    return np.nan_to_num(K / np.sqrt(own_A * own_B))


@normalise_gram.mistake(
    "This is what you get if own_B goes with the rows and own_A with the columns."
)
def sides_swapped(K: Array, own_A: Array, own_B: Array) -> Array:
    return np.nan_to_num(K / np.sqrt(np.outer(own_B, own_A)))


@normalise_gram.mistake(
    "This is what you get if denominators below 1 are raised to 1. Only 0 needs special care."
)
def floor_of_one(K: Array, own_A: Array, own_B: Array) -> Array:
    return K / np.maximum(np.sqrt(np.outer(own_A, own_B)), 1)


@normalise_gram.mistake(
    "This is what you get if own values below 1 are raised to 1. Only 0 needs special care."
)
def own_floor_of_one(K: Array, own_A: Array, own_B: Array) -> Array:
    return K / np.sqrt(np.outer(np.maximum(own_A, 1), np.maximum(own_B, 1)))


@normalise_gram.mistake(
    "This is what you get if 1e-12 is added under the root. The product of two own values can be "
    "that small itself."
)
def guard_under_the_root(K: Array, own_A: Array, own_B: Array) -> Array:
    return K / np.sqrt(np.outer(own_A, own_B) + 1e-12)


@normalise_gram.mistake(
    "This is what you get if negative entries become 0. A cosine can be negative."
)
def negatives_cut(K: Array, own_A: Array, own_B: Array) -> Array:
    return np.nan_to_num(K / np.sqrt(np.outer(own_A, own_B))).clip(0)


def aligned(rng: Generator, n: int, m: int, length: int, k: int, alphabet: str = DNA) -> Case:
    """A string in A, and copies that differ from it in the middle, at either end, or widely."""
    ancestor = with_run(rng, length, k, alphabet)
    spots = [[], [length // 2], [0], [length - 1]]
    if 2 * k >= length:  # a change in the middle would leave next to no match
        spots[1] = []
    spots += [rng.choice(length, 1 + length // 3) for _ in range(n + m - 4)]
    copies = []
    for changed in spots[: n + m]:
        letters = list(ancestor)
        for r in changed:
            letters[r] = word(rng, 1, alphabet.replace(ancestor[r], ""))
        copies.append("".join(letters))
    return {"A": shuffled(rng, copies[:1] + copies[m + 1 :]), "B": copies[1 : m + 1], "k": k}


def other_letters(rng: Generator) -> Iterator[Case]:
    text = with_run(rng, 4, 2, "EFHIKLMPQRS")
    yield {"A": [text], "B": [text[:3] + text[3].lower(), "N" + text[1:]], "k": 2}
    yield aligned(rng, 3, 4, 16, 2, "NXnx")


def repeated_and_shifted(rng: Generator) -> Iterator[Case]:
    a, b, c = distinct(rng, 3, DNA)
    text = a * 3 + b + c + word(rng, 2)
    A = [text, text[1:] + a, text, text[:3] + c + b + text[5:]]
    yield {"A": [text, text], "B": A[1:2], "k": 2}
    yield {"A": A, "B": A, "k": 2}
    yield {"A": A[:3], "B": [*A[::-1], text[::-1]], "k": 3}


@task(
    points=2,
    see=f"{CHAPTER}#experiment-where-to-look",
    visible=[
        {"A": ["GATTA", "TTAGA"], "B": ["CATTA", "GATAA", "ATTAG"], "k": 2},
        {"A": ["GAT"], "B": ["GAT", "GAC"], "k": 3},
        {"A": ["AAACGT", "CCACGT"], "B": ["AAAGGT", "ACACGA"], "k": 2},
    ],
    hidden=[
        Group(
            "mutated copies of one string",
            draws.each(
                aligned, (1, 1, 7, 2), (2, 2, 6, 2), (3, 3, 20, 3), (2, 5, 30, 4), (3, 1, 15, 2)
            ),
            share=3,
        ),
        Group(
            "k = 1, or k = the whole length",
            draws.each(
                aligned, (1, 2, 4, 1), (3, 4, 12, 1), (3, 2, 1, 1), (2, 3, 2, 2), (1, 3, 4, 4)
            ),
        ),
        Group("repeated and shifted strings", repeated_and_shifted),
        Group("lower case, and letters other than A, C, G and T", other_letters),
        Group(
            "long strings and long k-mers",
            draws.each(aligned, (1, 3, 14, 12), (2, 3, 90, 40), (1, 2, 300, 3)),
        ),
    ],
)
def positional_gram(A: list[str], B: list[str], k: int) -> Array:
    windows = [slice(r, r + k) for r in range(len(A[0]) - k + 1)]
    return np.sum([kernels.Spectrum(k)([a[w] for a in A], [b[w] for b in B]) for w in windows], 0)


@positional_gram.mistake(
    "This is what you get without the last position. The windows start at 0 to n − k inclusive."
)
def last_position_missed(A: list[str], B: list[str], k: int) -> Array:
    starts = range(len(A[0]) - k)
    return np.array([[sum(a[r : r + k] == b[r : r + k] for r in starts) for b in B] for a in A])


@positional_gram.mistake(
    "This is what you get if windows that run off the end, and are shorter than k, are compared "
    "too."
)
def past_the_end(A: list[str], B: list[str], k: int) -> Array:
    starts = range(len(A[0]))
    return np.array([[sum(a[r : r + k] == b[r : r + k] for r in starts) for b in B] for a in A])


@positional_gram.mistake("This is the spectrum kernel. Only k-mers at the same position match.")
def any_two_positions(A: list[str], B: list[str], k: int) -> Array:
    return spectrum_gram(A, B, k)


@positional_gram.mistake(
    "This is what you get by comparing single letters. All k letters of a window must agree."
)
def single_letters(A: list[str], B: list[str], k: int) -> Array:
    return np.array([[sum(x == z for x, z in zip(a, b, strict=True)) for b in B] for a in A])


@positional_gram.mistake(
    "This is what you get if the window moves on by k letters. Every position counts."
)
def blocks_of_k(A: list[str], B: list[str], k: int) -> Array:
    starts = range(0, len(A[0]) - k + 1, k)
    return np.array([[sum(a[r : r + k] == b[r : r + k] for r in starts) for b in B] for a in A])


@positional_gram.mistake(
    "This is what you get if a k-mer that matches at several positions counts once. Count the "
    "positions."
)
def distinct_matches(A: list[str], B: list[str], k: int) -> Array:
    starts = range(len(A[0]) - k + 1)
    left, right = ([[s[r : r + k] for r in starts] for s in side] for side in (A, B))
    return np.array([[len({a[r] for r in starts if a[r] == b[r]}) for b in right] for a in left])


@positional_gram.mistake(
    "This is what you get if every equal letter of a window adds 1. A window adds 1 if all its "
    "letters agree, and otherwise nothing."
)
def letters_in_windows(A: list[str], B: list[str], k: int) -> Array:
    places = [r + i for r in range(len(A[0]) - k + 1) for i in range(k)]
    return np.array([[sum(a[i] == b[i] for i in places) for b in B] for a in A])


@positional_gram.mistake(
    "This is what you get if one equal letter is enough for a window. All k must agree."
)
def any_letter(A: list[str], B: list[str], k: int) -> Array:
    starts = range(len(A[0]) - k + 1)
    same = np.array([list(a) for a in A])[:, None] == np.array([list(b) for b in B])
    return sum(same[:, :, r : r + k].any(axis=2) for r in starts)


@positional_gram.mistake(
    "This is what you get if the upper triangle of a square result is copied to the lower. Two "
    "different lists do not give a symmetric matrix."
)
def taken_as_symmetric(A: list[str], B: list[str], k: int) -> Array:
    starts = range(len(A[0]) - k + 1)
    K = np.array([[sum(a[r : r + k] == b[r : r + k] for r in starts) for b in B] for a in A])
    return np.triu(K) + np.triu(K, 1).T if len(A) == len(B) else K


def node(label: str, *children: tuple | str) -> tuple:
    """A string among the children stands for a leaf."""
    return label, tuple(node(c) if isinstance(c, str) else c for c in children)


def trees(rng: Generator, pairs: list[tuple], alone: int) -> Iterator[Case]:
    """The first few pairs by themselves, then all under two roots, both ways round."""
    yield from ({"s": s, "t": t} for s, t in pairs[:alone])
    left, right = ([pair[side] for pair in shuffled(rng, pairs)] for side in (0, 1))
    yield {"s": node("+", *left, *right[:1]), "t": node("*", *right)}
    yield {"s": node("+", *right), "t": node("*", *left)}


def related_trees(rng: Generator) -> Iterator[Case]:
    f, g, h, a, b, c = distinct(rng, 6)
    part = node(f, a, b)
    deeper = node(g, part, node(h, c))
    pairs = [
        (node(f, a, a), node(g, a, a)),
        (node(h, b, b), node(h, b, b)),
        (node(g, part, a), node(g, part, c)),
        (node(h, deeper, node(f, deeper, part)), node(h, deeper, node(f, part, node(f, a, c)))),
    ]
    return trees(rng, pairs, 3)


def reordered_trees(rng: Generator) -> Iterator[Case]:
    f, g, a, b = distinct(rng, 4)
    pairs = [(node(f, a, b), node(f, b, a)), (node(g, a, a, b), node(g, a, b, a))]
    return trees(rng, [*pairs, (node(g, node(f, a), b), node(g, b, node(f, a)))], 1)


def regrouped_trees(rng: Generator) -> Iterator[Case]:
    f, g, a, b = distinct(rng, 4)
    pairs = [
        (node(f, node(g, a, b)), node(f, node(g, a), b)),  # alike in preorder
        (node(f, a), node(f, a, a)),  # alike to zip, and as sets
        (node(f, a, node(g, b)), node(f, node(g, a, b))),  # alike in postorder
        (node(f, node(g, a), b), node(f, g, node(b, a))),  # alike level by level
        (node(g), node(g, a)),
    ]
    return trees(rng, pairs, 2)


def confusable_labels(rng: Generator) -> Iterator[Case]:
    f, a, b, c = distinct(rng, 4)
    pairs = [
        (node(f, a + b, c), node(f, a, b + c)),
        (node(f, a, b), node(f, a.upper(), b)),
        (node(f + a), node(f, a)),
        (node(f, a + b), node(f, b + a)),
        (node(f, "0", "1"), node(f, "1", "2")),  # these look like numbers from a code book
    ]
    return trees(rng, pairs, 1)


def extreme_trees(rng: Generator) -> Iterator[Case]:
    f, a, b = distinct(rng, 3)
    yield {"s": node(a), "t": node(a)}
    yield {"s": node(a), "t": node(f, a, b, a)}
    yield {"s": node(f, *a * 190, b), "t": node(f, *a * 191)}  # more pairs than int16 holds
    s, t, common = node(a), node(b), node(f)
    for label in word(rng, 12, f + a):  # s and t differ only at the very bottom
        s, t, common = node(label, s), node(label, t), node(label, common)
    yield {"s": node(f, s, common), "t": node(f, t, common)}


LEAF_A, LEAF_B = ("a", ()), ("b", ())
DIFFERENCE = ("-", (LEAF_A, LEAF_B))


@task(
    points=3,
    see=f"{CHAPTER}#the-subtree-kernel",
    visible=[
        {"s": DIFFERENCE, "t": DIFFERENCE},
        {"s": DIFFERENCE, "t": ("-", (LEAF_B, LEAF_A))},
        {"s": ("+", (DIFFERENCE, LEAF_A)), "t": ("+", (DIFFERENCE, DIFFERENCE))},
        {"s": LEAF_A, "t": LEAF_B},
        {"s": ("f", (LEAF_A, LEAF_B, ("g", (LEAF_A,)))), "t": ("f", (("g", (LEAF_A,)),))},
        {"s": node("f", "a", node("g", "b")), "t": node("f", "a", "g", "b")},
        {"s": node("f", "a", "a"), "t": node("f", "a")},
        {"s": node("f", node("g", "a")), "t": node("f", node("g", "b"))},
    ],
    hidden=[
        Group("trees with repeated subtrees", related_trees, share=3),
        Group("the same children in another order", reordered_trees),
        Group("the same labels in another shape", regrouped_trees),
        Group("labels of several characters, of either case, or digits", confusable_labels),
        Group("single leaves, and very wide or deep trees", extreme_trees),
    ],
)
def subtree_kernel(s: tuple, t: tuple) -> float:
    return kernels.Subtree()([s], [t]).item()


@subtree_kernel.mistake(
    "This is what you get by comparing the nodes' labels alone. All their descendants must agree "
    "too."
)
def labels_only(s: tuple, t: tuple) -> float:
    def parts(tree: tuple) -> list:
        return [tree[0], *(part for child in tree[1] for part in parts(child))]

    return sum(map(parts(t).count, parts(s)))


@subtree_kernel.mistake(
    "This is what you get if each shared subtree counts once. Every pair of occurrences counts."
)
def distinct_subtrees(s: tuple, t: tuple) -> float:
    def parts(tree: tuple) -> set:
        return {tree}.union(*map(parts, tree[1]))

    return len(parts(s) & parts(t))


@subtree_kernel.mistake("This is what you get without the leaves. Each of them is a subtree too.")
def leaves_left_out(s: tuple, t: tuple) -> float:
    def parts(tree: tuple) -> list:
        return [tree, *(part for child in tree[1] for part in parts(child))] if tree[1] else []

    return sum(map(parts(t).count, parts(s)))


@subtree_kernel.mistake(
    "This is what you get without the roots. The whole tree is one of its subtrees."
)
def root_left_out(s: tuple, t: tuple) -> float:
    def parts(tree: tuple) -> list:
        return [part for child in tree[1] for part in (child, *parts(child))]

    return sum(map(parts(t).count, parts(s)))


@subtree_kernel.mistake(
    "This is what you get from the roots and their children alone. Deeper nodes have subtrees too."
)
def no_recursion(s: tuple, t: tuple) -> float:
    return sum(map([t, *t[1]].count, [s, *s[1]]))


@subtree_kernel.mistake(
    "This is what you get if a node of s counts once, however many equal subtrees t has. Every "
    "pair counts."
)
def one_match_each(s: tuple, t: tuple) -> float:
    def parts(tree: tuple) -> list:
        return [tree, *(part for child in tree[1] for part in parts(child))]

    return sum(map(parts(t).__contains__, parts(s)))


@subtree_kernel.mistake(
    "This is what you get from the smaller of a subtree's two counts. Every pair of occurrences "
    "counts."
)
def fewer_occurrences(s: tuple, t: tuple) -> float:
    def parts(tree: tuple) -> list:
        return [tree, *(part for child in tree[1] for part in parts(child))]

    return (Counter(parts(s)) & Counter(parts(t))).total()


@subtree_kernel.mistake(
    "This is what you get by comparing a node's label and its children's labels. The deeper "
    "descendants must agree too."
)
def one_level(s: tuple, t: tuple) -> float:
    def parts(tree: tuple) -> list:
        return [
            (tree[0], [c[0] for c in tree[1]]),
            *(part for child in tree[1] for part in parts(child)),
        ]

    return sum(map(parts(t).count, parts(s)))


@subtree_kernel.mistake(
    "This is what you get if the order of children is ignored. a − b differs from b − a."
)
def order_ignored(s: tuple, t: tuple) -> float:
    def parts(tree: tuple) -> list:
        below = sorted(map(parts, tree[1]))
        return [(tree[0], [p[0] for p in below]), *(part for p in below for part in p)]

    return sum(map(parts(t).count, parts(s)))


@subtree_kernel.mistake(
    "This is what you get if a subtree is reduced to the sequence of its labels. Trees of "
    "different shapes can have the same sequence."
)
def shape_lost(s: tuple, t: tuple) -> float:
    def parts(tree: tuple) -> list:
        below = [parts(child) for child in tree[1]]
        return [" ".join([tree[0], *(p[0] for p in below)]), *(part for p in below for part in p)]

    return sum(map(parts(t).count, parts(s)))


def renumbered(rng: Generator, graph: tuple) -> tuple:
    labels, edges = graph
    place = rng.permutation(len(labels)).tolist()
    moved = [tuple(sorted((place[i], place[j]))) for i, j in edges]
    return tuple(labels[i] for i in np.argsort(place)), tuple(shuffled(rng, moved))


def chain(*labels: str, loose: str = "") -> tuple:
    """A path, followed by a node without neighbours for each letter of `loose`."""
    return (*labels, *loose), tuple(pairwise(range(len(labels))))


def ring(*labels: str) -> tuple:
    return labels, (*chain(*labels)[1], (0, len(labels) - 1))


def star(centre: str, *labels: str) -> tuple:
    return (centre, *labels), tuple((0, j + 1) for j in range(len(labels)))


def molecule(rng: Generator, n: int, atoms: str) -> tuple:
    """Connected, with a triangle. Node 2 has equal neighbours, and one that sorts before them."""
    edges = {(0, 1), (0, 2), (1, 2), (2, 3)}
    edges |= {(int(rng.integers(j - 3, j)), j) for j in range(4, n)}
    labels = max(atoms) * 2 + word(rng, 1, atoms) + min(atoms) + word(rng, n - 4, atoms)
    return tuple(labels), tuple(shuffled(rng, sorted(edges)))


def graph_cases(*graphs: tuple) -> Iterator[Case]:
    return ({"labels": labels, "edges": edges} for labels, edges in graphs)


def connected(rng: Generator) -> Iterator[Case]:
    a, b, c = atoms = "".join(sorted(distinct(rng, 3, ELEMENTS)))
    larger = molecule(rng, 7, atoms), renumbered(rng, molecule(rng, 14, atoms))
    return graph_cases(chain(a, c), star(b, c, c, a), ring(b, b, b), *larger)


def disconnected(rng: Generator) -> Iterator[Case]:
    a, b, c = distinct(rng, 3, ELEMENTS)
    pieces = (a, b, c, a, b, c, b, a), ((5, 6), (1, 2), (4, 5))  # loose: first, middle and last
    return graph_cases(chain(a), chain(a, loose=b + a), chain(a, b, loose=c), pieces)


def sorted_as_text(rng: Generator) -> Iterator[Case]:
    a, b, c = sorted(distinct(rng, 3))
    numbers = str(rng.integers(2, 10)), str(rng.integers(10, 20))
    mixed = shuffled(rng, [a, b.upper(), a + c, a + b, b, a + c, *numbers, c * 9])
    return graph_cases(
        chain(a, b + c), star(c, a, b.upper()), star(a, *numbers), star(b + a, *mixed)
    )


def crowded(rng: Generator) -> Iterator[Case]:
    return graph_cases(*(renumbered(rng, star(*word(rng, n, ELEMENTS))) for n in (6, 30)))


@task(
    points=2,
    see=RELABELLING,
    visible=[
        {"labels": ("O", "C", "C"), "edges": ((0, 1), (1, 2))},
        {"labels": ("H", "O", "H", "Na"), "edges": ((0, 1), (1, 2))},
        {"labels": ("C", "O", "Cl"), "edges": ((0, 2), (0, 1))},
    ],
    hidden=[
        Group("connected graphs", connected, share=3),
        Group("nodes without neighbours", disconnected),
        Group("labels of several characters, of either case, or digits", sorted_as_text),
        Group("nodes with many neighbours", crowded),
    ],
)
def wl_relabel(labels: tuple, edges: tuple) -> list[tuple]:
    around = kernels.Graph(labels, edges).neighbours()
    return [(own, tuple(sorted(labels[u] for u in around[v]))) for v, own in enumerate(labels)]


@wl_relabel.mistake(
    "This is what you get if each edge is followed one way only. (i, j) also makes i a neighbour "
    "of j."
)
def one_direction(labels: tuple, edges: tuple) -> list[tuple]:
    return [
        (own, tuple(sorted(labels[j] for i, j in edges if i == v))) for v, own in enumerate(labels)
    ]


@wl_relabel.mistake(
    "This is what you get if the neighbours' labels stay in the order of the edges. They must be "
    "sorted."
)
def unsorted(labels: tuple, edges: tuple) -> list[tuple]:
    return [
        (own, tuple(labels[i + j - v] for i, j in edges if v in (i, j)))
        for v, own in enumerate(labels)
    ]


@wl_relabel.mistake(
    "This is what you get if repeated labels are dropped, as in a set. Two carbons differ from one."
)
def repeats_dropped(labels: tuple, edges: tuple) -> list[tuple]:
    return [
        (own, tuple(sorted({labels[i + j - v] for i, j in edges if v in (i, j)})))
        for v, own in enumerate(labels)
    ]


@wl_relabel.mistake(
    "Every node gets the neighbours of all nodes. That happens if they share one list, as with "
    "[[]] * n."
)
def one_shared_list(labels: tuple, edges: tuple) -> list[tuple]:
    return [(own, tuple(sorted(labels[v] for edge in edges for v in edge))) for own in labels]


@wl_relabel.mistake(
    "This is what you get if the neighbours are in the order of their numbers. Sort their labels."
)
def sorted_by_number(labels: tuple, edges: tuple) -> list[tuple]:
    near = [[i + j - v for i, j in edges if v in (i, j)] for v in range(len(labels))]
    return [(own, tuple(labels[u] for u in sorted(near[v]))) for v, own in enumerate(labels)]


@wl_relabel.mistake(
    "This is what you get if a label such as Cl is split into its letters, as += and extend do "
    "with a string."
)
def split_into_letters(labels: tuple, edges: tuple) -> list[tuple]:
    near = [[i + j - v for i, j in edges if v in (i, j)] for v in range(len(labels))]
    return [
        (own, tuple(sorted("".join(labels[u] for u in near[v])))) for v, own in enumerate(labels)
    ]


@wl_relabel.mistake("The nodes without neighbours are missing. Each gets a new label too.")
def loose_nodes_dropped(labels: tuple, edges: tuple) -> list[tuple]:
    near = [[i + j - v for i, j in edges if v in (i, j)] for v in range(len(labels))]
    return [
        (own, tuple(sorted(labels[u] for u in near[v]))) for v, own in enumerate(labels) if near[v]
    ]


@wl_relabel.mistake("This is what you get if each node counts among its own neighbours.")
def own_neighbour(labels: tuple, edges: tuple) -> list[tuple]:
    near = [[i + j - v for i, j in edges if v in (i, j)] for v in range(len(labels))]
    return [(own, tuple(sorted(labels[u] for u in [v, *near[v]]))) for v, own in enumerate(labels)]


@wl_relabel.mistake(
    "This is what you get if nodes with the same label pool their neighbours. Each node has its "
    "own."
)
def pooled_by_label(labels: tuple, edges: tuple) -> list[tuple]:
    arrows = [(labels[u], labels[v]) for edge in edges for u, v in (edge, edge[::-1])]
    return [(own, tuple(sorted(to for start, to in arrows if start == own))) for own in labels]


def molecules(rng: Generator, n: int, m: int, rounds: int, size: int = 6) -> Case:
    atoms = "".join(distinct(rng, 2, ELEMENTS))
    A, B = ([molecule(rng, size - i % 3, atoms) for i in range(count)] for count in (n, m))
    B[-1] = renumbered(rng, A[0])  # this keeps matches alive in every round
    return {"A": A, "B": B, "rounds": rounds}


def ordinary(rng: Generator) -> Iterator[Case]:
    a, b = distinct(rng, 2, ELEMENTS)
    for rounds in (1, 2):
        yield {"A": [chain(a, a, b)], "B": [chain(b, a, a, a)], "rounds": rounds}
    # Each round carries the news of the last label one node further.
    yield {"A": [chain(*a * 7, b)], "B": [chain(*a * 8), chain(b, a, b), chain(b, a)], "rounds": 3}
    yield from draws.each(molecules, (2, 2, 1), (3, 2, 2, 8))(rng)


def no_rounds(rng: Generator) -> Iterator[Case]:
    a, b, c = distinct(rng, 3, ELEMENTS)
    yield {"A": [chain(a, a, b)], "B": [chain(c, a, a)], "rounds": 0}
    yield molecules(rng, 2, 3, 0)


def loose_nodes(rng: Generator) -> Iterator[Case]:
    a, b, c = distinct(rng, 3, ELEMENTS)
    yield {"A": [chain(a)], "B": [chain(b, loose=a + a)], "rounds": 1}
    yield {"A": [chain(a), chain(c)], "B": [chain(b, loose=a)], "rounds": 3}
    A = [chain(a, a, b, loose=a + c), renumbered(rng, chain(a, b, loose=b))]
    yield {"A": A, "B": [chain(c), chain(b, a, a, loose=a + b), chain(a, b)], "rounds": 2}


def run_together(rng: Generator) -> Iterator[Case]:
    a, b, c = sorted(distinct(rng, 3))
    yield {"A": [chain(a, b + c)], "B": [chain(a + b, c), star(a, b, c)], "rounds": 1}
    A = [chain(a, b, "0"), chain("1", "0", "2", loose=a.upper())]
    yield {"A": A, "B": [chain(a + b, loose="10"), chain(a, b), chain("0", "1")], "rounds": 2}
    # Without brackets, neighbours of degrees 2 and 2 look like those of degrees 1 and 3.
    fork = tuple(a * 5), ((0, 1), (1, 2), (2, 3), (2, 4))
    yield {"A": [chain(*a * 5)], "B": [fork], "rounds": 2}
    # Numbers from a code book collide too: 1 and 0 make 10 if joined, and 0 + 3 = 1 + 2.
    u = sorted(distinct(rng, 13))
    A = [chain(loose="".join(u)), star(u[4], u[0], u[3])]
    yield {"A": A, "B": [chain(u[0], u[1]), star(u[4], u[1], u[2])], "rounds": 1}


def regular_and_repeated(rng: Generator) -> Iterator[Case]:
    """No round splits the nodes of a ring, and yet each round counts."""
    a, b = distinct(rng, 2, ELEMENTS)
    yield {"A": [ring(*a * 3)], "B": [ring(*a * int(rng.integers(4, 7)))], "rounds": 3}
    A = [ring(a, a, b), chain(a, a, b), ring(a, a, b), chain(a, b, a)]
    yield {"A": A, "B": A, "rounds": 2}


def large_graphs(rng: Generator) -> Iterator[Case]:
    a, b = distinct(rng, 2, ELEMENTS)
    yield {"A": [star(*a * 6, b)], "B": [star(*a * 7), star(*a * 6)], "rounds": 1}
    yield {"A": [ring(*a * 30)], "B": [renumbered(rng, chain(*a * 29, b))], "rounds": 3}


ETHANOL = (("C", "C", "O"), ((0, 1), (1, 2)))
PROPANOL = (("O", "C", "C", "C"), ((0, 1), (1, 2), (2, 3)))


@task(
    points=4,
    see=RELABELLING,
    visible=[
        *({"A": [ETHANOL], "B": [ETHANOL, PROPANOL], "rounds": depth} for depth in (1, 0, 2)),
        {"A": [(("C", "O", "Cl"), ((0, 1),)), ETHANOL], "B": [(("Cl", "C"), ())], "rounds": 3},
        {"A": [chain("C", "O"), star(*"CON")], "B": [chain("N", "O"), star(*"CNO")], "rounds": 1},
    ],
    hidden=[
        Group("connected graphs", ordinary, share=5),
        Group("rounds = 0", no_rounds),
        Group("nodes without neighbours", loose_nodes),
        Group("labels or their numbers that look alike when joined", run_together),
        Group("rings, and the same graph twice", regular_and_repeated),
        Group("many nodes or many neighbours", large_graphs),
    ],
    uses=["wl_relabel"],
)
def wl_gram(A: list[tuple], B: list[tuple], rounds: int) -> Array:
    return kernels.WeisfeilerLehman(rounds)(A, B)


@wl_gram.mistake("This is what you get without round 0. The original labels count too.")
def round_zero_left_out(A: list[tuple], B: list[tuple], rounds: int) -> Array:
    K = np.zeros((len(A), len(B)))
    for _ in range(rounds):
        A, B = ([(wl_relabel(*g), g[1]) for g in side] for side in (A, B))
        K += [[sum(map(h[0].count, g[0])) for h in B] for g in A]
    return K


@wl_gram.mistake(
    "This is what you get by stopping one round early. The sum runs from 0 to `rounds` inclusive."
)
def last_round_left_out(A: list[tuple], B: list[tuple], rounds: int) -> Array:
    K = np.zeros((len(A), len(B)))
    for _ in range(rounds):
        K += [[sum(map(h[0].count, g[0])) for h in B] for g in A]
        A, B = ([(wl_relabel(*g), g[1]) for g in side] for side in (A, B))
    return K


@wl_gram.mistake(
    "This is what you get from the labels of the last round alone. The kernel adds up all rounds."
)
def last_round_only(A: list[tuple], B: list[tuple], rounds: int) -> Array:
    for _ in range(rounds):
        A, B = ([(wl_relabel(*g), g[1]) for g in side] for side in (A, B))
    return np.array([[sum(map(h[0].count, g[0])) for h in B] for g in A])


@wl_gram.mistake(
    "This is what you get if every round relabels the original graph. Each must start from the one "
    "before."
)
def first_round_repeated(A: list[tuple], B: list[tuple], rounds: int) -> Array:
    left, right = ([[*g[0], *wl_relabel(*g)] for g in side] for side in (A, B))
    plain = np.array([[sum(map(h[0].count, g[0])) for h in B] for g in A])
    return plain + rounds * (
        np.array([[sum(map(h.count, g)) for h in right] for g in left]) - plain
    )


@wl_gram.mistake(
    "This is what you get if the labels of round 1 are added to the counts again and again. Each "
    "round must relabel the result of the one before."
)
def first_round_piled_up(A: list[tuple], B: list[tuple], rounds: int) -> Array:
    left, right = ([[*g[0], *list(wl_relabel(*g)) * rounds] for g in side] for side in (A, B))
    return np.array([[sum(map(h.count, g)) for h in right] for g in left])


@wl_gram.mistake("This is what you get with one round too many. Round 0 needs no relabelling.")
def one_round_more(A: list[tuple], B: list[tuple], rounds: int) -> Array:
    K = np.zeros((len(A), len(B)))
    for _ in range(rounds + 2):
        K += [[sum(map(h[0].count, g[0])) for h in B] for g in A]
        A, B = ([(wl_relabel(*g), g[1]) for g in side] for side in (A, B))
    return K


@wl_gram.mistake(
    "This is what you get if each shared label counts once. It contributes the product of its "
    "counts."
)
def shared_labels_once(A: list[tuple], B: list[tuple], rounds: int) -> Array:
    K = np.zeros((len(A), len(B)))
    for _ in range(rounds + 1):
        K += [[len(set(g[0]) & set(h[0])) for h in B] for g in A]
        A, B = ([(wl_relabel(*g), g[1]) for g in side] for side in (A, B))
    return K


@wl_gram.mistake(
    "This is what you get from the smaller of a label's two counts. The kernel multiplies them."
)
def smaller_label_count(A: list[tuple], B: list[tuple], rounds: int) -> Array:
    K = np.zeros((len(A), len(B)))
    for _ in range(rounds + 1):
        K += [[(Counter(g[0]) & Counter(h[0])).total() for h in B] for g in A]
        A, B = ([(wl_relabel(*g), g[1]) for g in side] for side in (A, B))
    return K


@wl_gram.mistake(
    "This is what you get if a new label holds the neighbours' labels, but not the node's own."
)
def own_label_dropped(A: list[tuple], B: list[tuple], rounds: int) -> Array:
    K = np.zeros((len(A), len(B)))
    for _ in range(rounds + 1):
        K += [[sum(map(h[0].count, g[0])) for h in B] for g in A]
        A, B = ([([near for _, near in wl_relabel(*g)], g[1]) for g in side] for side in (A, B))
    return K


@wl_gram.mistake(
    "This is what you get if each graph numbers its new labels by itself. Equal numbers then need "
    "not mean equal labels."
)
def a_book_for_each_graph(A: list[tuple], B: list[tuple], rounds: int) -> Array:
    K = np.zeros((len(A), len(B)))
    for _ in range(rounds + 1):
        K += [[sum(map(h[0].count, g[0])) for h in B] for g in A]
        A, B = ([(wl_relabel(*g), g[1]) for g in side] for side in (A, B))
        A, B = (
            [([*map([*dict.fromkeys(g[0])].index, g[0])], g[1]) for g in side] for side in (A, B)
        )
    return K


@wl_gram.mistake(
    "This is what you get if A and B have separate code books. Equal numbers then need not mean "
    "equal labels."
)
def a_book_for_each_list(A: list[tuple], B: list[tuple], rounds: int) -> Array:
    def census(graphs: list[tuple]) -> list:
        book, rows = {}, []
        for labels, edges in graphs:
            found = list(labels)
            for r in range(rounds):
                labels = [book.setdefault((r, u), len(book)) for u in wl_relabel(labels, edges)]
                found += labels
            rows.append(found)
        return rows

    return np.array([[sum(map(h.count, g)) for h in census(B)] for g in census(A)])
