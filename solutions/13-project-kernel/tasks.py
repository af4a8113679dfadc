"""Project 13: a kernel for strings whose structure must be found.

A receptor adds up a table of its own over a string's contacts, which are pairs of places. The world
says which letters are interchangeable, which word is the landmark, and where the contacts lie. A
table's rows and columns sum to zero, so that one letter of a contact says nothing on its own.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator

from slmcourse.draws import each, labels
from slmcourse.tasks import Case, Group, Problem, open_task, task

Array = np.ndarray
Contacts = list[tuple[int, int]]
World = dict[str, Any]

LETTERS = "ABCDEFGHIJKL"
TRAINING, TEST = 40, 160
POOL = 2 * (TRAINING + TEST)
MARK, SHORTEST, LONGEST = 6, 16, 26  # the lengths of the landmark, and of each side of it
CONTRASTS = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])


def some_contacts(rng: Generator, length: int, alphabet: str, overhang: int = 0) -> Case:
    inside = rng.integers(length, size=(length + 3, 2)).tolist()
    edges = [(0, length - 1), (length - 1, 0), tuple(inside[0])]
    outside = [(-1, 0), (0, -1), (length, 0), (0, length), (-length - 2, length + 2)] * overhang
    return {
        "text": "".join(rng.choice(list(alphabet), length)),
        "contacts": [*map(tuple, inside), *outside, *edges],
        "alphabet": alphabet,
    }


@task(
    points=2,
    see="10-kernel-trick#feature-maps",
    visible=[
        {"text": "ABBAB", "contacts": [(0, 1), (3, 4), (1, 2)], "alphabet": "ABC"},
        {"text": "xyy", "contacts": [(-1, 1), (2, 0), (1, 3)], "alphabet": "yx"},
    ],
    hidden=[
        Group(
            "contacts in any order, some repeated",
            each(some_contacts, (3, "BA"), (12, "zxy"), (40, LETTERS)),
        ),
        Group(
            "places beyond either end",
            each(some_contacts, (2, "AB"), (9, "2013"), (35, LETTERS), overhang=1),
        ),
    ],
)
def contact_counts(text: str, contacts: Contacts, alphabet: str) -> Array:
    places = range(len(text))
    shown = [text[i] + text[j] for i, j in contacts if i in places and j in places]
    return np.array([[shown.count(a + b) for b in alphabet] for a in alphabet], dtype=float)


@contact_counts.mistake("Python counts a negative place from the end. Skip such a contact.")
def wraps_round(text: str, contacts: Contacts, alphabet: str) -> Array:
    places = range(-len(text), len(text))
    shown = [text[i] + text[j] for i, j in contacts if i in places and j in places]
    return np.array([[shown.count(a + b) for b in alphabet] for a in alphabet])


@contact_counts.mistake("Your table is transposed: a contact's first place gives the row.")
def transposed(text: str, contacts: Contacts, alphabet: str) -> Array:
    places = range(len(text))
    shown = [text[j] + text[i] for i, j in contacts if i in places and j in places]
    return np.array([[shown.count(a + b) for b in alphabet] for a in alphabet])


@contact_counts.mistake(
    "Each pair of letters is counted at most once. With arrays as indices, += adds only once to an "
    "entry that is named twice: use a loop, or np.add.at."
)
def counted_once(text: str, contacts: Contacts, alphabet: str) -> Array:
    places = range(len(text))
    shown = [text[i] + text[j] for i, j in contacts if i in places and j in places]
    return np.array([[float(a + b in shown) for b in alphabet] for a in alphabet])


def labelled_gram(rng: Generator, size: int, positives: int, scale: float = 1) -> Case:
    y = labels(rng, size, positives)
    features = rng.normal(1, 1, (size, 3)) + y[:, None] / 2
    return {"K": scale * features @ features.T, "y": y}


@task(
    points=3,
    see="10-kernel-trick#only-inner-products-matter",
    visible=[
        {"K": np.outer([3.0, 2, 1, 0], [3.0, 2, 1, 0]), "y": np.array([1.0, 1, -1, -1])},
        {"K": np.diag([1.0, 2, 4]), "y": np.array([1.0, -1, -1])},
    ],
    hidden=[
        Group("classes of equal size", each(labelled_gram, (4, 2), (10, 5, 1e-3), (30, 15, 1e3))),
        Group("classes of unequal size", each(labelled_gram, (3, 1), (9, 7), (25, 6))),
    ],
)
def alignment(K: Array, y: Array) -> float:
    H = np.eye(len(y)) - 1 / len(y)
    ours, ideal = H @ K @ H, H @ np.outer(y, y) @ H
    return float(np.sum(ours * ideal) / (np.linalg.norm(ours) * np.linalg.norm(ideal)))


@alignment.mistake("The feature vectors are not centred. Subtract their mean, using K alone.")
def not_centred(K: Array, y: Array) -> float:
    u = y - y.mean()
    return u @ K @ u / (np.linalg.norm(K) * (u @ u))


@alignment.mistake("Centre the labels too: their mean is 0 only for classes of equal size.")
def labels_not_centred(K: Array, y: Array) -> float:
    centred = K - K.mean(axis=0) - K.mean(axis=1)[:, None] + K.mean()
    return y @ centred @ y / (np.linalg.norm(centred) * (y @ y))


@alignment.mistake(
    "Subtracting the mean entry of K does not centre the feature vectors. Multiply out the inner "
    "product of two centred vectors: it has four terms."
)
def mean_entry_subtracted(K: Array, y: Array) -> float:
    u = y - y.mean()
    return u @ K @ u / (np.linalg.norm(K - K.mean()) * (u @ u))


def world(rng: Generator) -> World:
    """The two places of a contact count from the landmark, or else from the start and the end."""
    kind = str(rng.choice(["one side", "frame", "hairpin", "ring"]))
    gap, first = int(rng.integers(3, 9)), int(rng.integers(2, 7))
    second, is_reversed = first + int(rng.integers(-2, 3)), bool(rng.integers(2))
    side = range(-LONGEST, -gap) if is_reversed else range(MARK, MARK + LONGEST - gap)
    contacts = {
        "one side": [(i, i + gap) for i in side],
        "frame": [(i, i + gap) for i in range(first % 3 - LONGEST, MARK + LONGEST - gap, 3)],
        "hairpin": [(-1 - first - j, MARK + second + j) for j in range(8)],
        "ring": [(first + j, -1 - second - (j if is_reversed else 7 - j)) for j in range(8)],
    }
    return {
        "kind": kind,
        "groups": "".join(rng.permutation(list("000111222333"))),
        "mark": "".join(rng.permutation(list("00112233"))[:MARK]),
        "contacts": contacts[kind],
    }


def assay(
    world: World, rng: Generator, rows: Array, ends: Array, pairs: Array, is_there: Any = True
) -> Problem:
    """The best and the worst binders among rows of groups, each cut at its `ends`, and spelt out.

    `pairs` has the groups that meet, by row, contact and side. Whole numbers rank alike everywhere.
    """
    table = CONTRASTS @ np.rint(rng.normal(0, 100, (3, 3))).astype(int) @ CONTRASTS.T
    ranked = np.argsort((table[pairs[..., 0], pairs[..., 1]] * is_there).sum(axis=1), stable=True)
    y = np.hstack([rng.permutation(np.resize([1.0, -1.0], size)) for size in (TRAINING, TEST)])
    chosen, half = np.zeros(len(y), dtype=int), len(y) // 2
    chosen[y < 0], chosen[y > 0] = rng.permutation(ranked[:half]), rng.permutation(ranked[-half:])
    members = np.argsort(list(world["groups"]), stable=True).reshape(4, 3) + ord("A")
    spelt = members[rows, rng.integers(3, size=rows.shape)].astype(np.uint8)
    strings = [spelt[n, slice(*ends[n])].tobytes().decode() for n in chosen]
    return Problem({"strings": strings}, y, np.zeros((len(y), len(y)), dtype=bool))


def fragments(world: World, rng: Generator) -> Iterator[Problem]:
    for _ in range(10):
        rows = rng.integers(4, size=(POOL, 10))
        ends = np.tile([0, 10], (POOL, 1))
        yield assay(world, rng, rows, ends, sliding_window_view(rows, 2, axis=1))


def chains(world: World, rng: Generator) -> Iterator[Problem]:
    mark = [int(group) for group in world["mark"]]
    for _ in range(10):
        rows = rng.integers(4, size=(2 * POOL, 2 * LONGEST + MARK))
        rows[:, LONGEST : LONGEST + MARK] = mark
        marks = (sliding_window_view(rows, MARK, axis=1) == mark).all(axis=2).sum(axis=1)
        rows = rows[marks == 1][:POOL]
        sides = rng.integers(SHORTEST, LONGEST + 1, (POOL, 2))
        ends = [LONGEST, LONGEST + MARK] + sides * [-1, 1]
        origins = ends if world["kind"] == "ring" else np.full((POOL, 2), LONGEST)
        places = origins[:, None] + world["contacts"]
        is_there = (places[..., 0] >= ends[:, :1]) & (places[..., 1] < ends[:, 1:])
        yield assay(world, rng, rows, ends, rows[np.arange(POOL)[:, None, None], places], is_there)


def six_on_fragments(world: World, rng: Generator) -> Iterator[Problem]:
    return islice(fragments(world, rng), 6)


def six_on_chains(world: World, rng: Generator) -> Iterator[Problem]:
    return islice(chains(world, rng), 6)


def per_cent_right(K: Array, arguments: Case, y: Array) -> float | str:
    import warnings

    from sklearn.svm import SVC

    K = K / (np.abs(K).max() or 1)
    if np.abs(K - K.T).max() > 1e-5:
        return "Your matrix is not symmetric, so it is not the Gram matrix of a kernel."
    K = (K + K.T) / 2
    eigenvalues = np.linalg.eigvalsh(K)
    if eigenvalues[0] < -1e-6 * eigenvalues[-1]:
        return (
            "Your matrix has a negative eigenvalue, beyond rounding, so it is not the Gram matrix "
            "of a kernel. Build it from features, or from sums and products of kernels."
        )
    K = K[:, :40] - K[:40, :40].mean(axis=0)
    K -= K.mean(axis=1, keepdims=True)
    variance = K.diagonal().mean()
    if variance < 1e-12:
        return "Your kernel gives all the training strings the same features."
    K = np.round(K / variance, 6)  # so that a machine's last digits cannot steer the solver
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a fit that runs out of steps still counts
        machine = SVC(C=3, kernel="precomputed", tol=1e-4, max_iter=100_000).fit(K[:40], y[:40])
    return 100 * np.mean(machine.predict(K[40:]) == y[40:])


@open_task(
    points=5,
    see="10-kernel-trick#feature-maps",
    world=world,
    problems=fragments,
    practice=six_on_fragments,
    score=per_cent_right,
    measure="per cent right",
    thresholds={86: 0.25, 90: 0.5, 93: 0.75, 96: 1},
    uses=["contact_counts", "alignment"],
)
def fragment_gram(strings: list[str]) -> Array: ...


@fragment_gram.approach(at_most=0)
def spectrum_of_pairs(strings: list[str]) -> Array:
    neighbours = [(i, i + 1) for i in range(9)]
    F = np.array([np.ravel(contact_counts(s, neighbours, LETTERS)) for s in strings])
    return F @ F.T


@fragment_gram.approach(at_least=0.75, elsewhere=0.25)
def one_letter_left_out_of_its_group(strings: list[str], world: World) -> Array:
    code = str.maketrans(LETTERS, "4" + world["groups"][1:])
    texts, neighbours = [s.translate(code) for s in strings], [(i, i + 1) for i in range(9)]
    F = np.array([np.ravel(contact_counts(text, neighbours, "01234")) for text in texts])
    return F @ F.T


@open_task(
    points=10,
    see="10-kernel-trick#new-kernels-from-old",
    world=world,
    problems=chains,
    practice=six_on_chains,
    score=per_cent_right,
    measure="per cent right",
    thresholds={58: 0.2, 65: 0.4, 76: 0.6, 86: 0.8, 95: 1},
    uses=["contact_counts", "alignment"],
)
def chain_gram(strings: list[str]) -> Array: ...


@chain_gram.approach(at_most=0)
def spectrum_and_positional(strings: list[str]) -> Array:
    F = np.zeros((len(strings), 12**2 + 12 * 60))
    for row, text in zip(F, strings, strict=True):
        codes = np.frombuffer(text.encode(), np.uint8).astype(int) - ord("A")
        row[: 12**2] = np.bincount(12 * codes[:-1] + codes[1:], minlength=12**2)
        row[12**2 + 12 * np.arange(len(codes)) + codes] = 1
    return F @ F.T


@chain_gram.approach(at_most=0.2)
def subsequences_of_groups(strings: list[str], world: World) -> Array:
    code, places = str.maketrans(LETTERS, world["groups"]), np.arange(60)
    padded = np.array([list(s.translate(code).ljust(60)) for s in strings])
    shows = 1.0 * (padded[..., None] == list("0123"))
    decay = np.triu(0.8 ** (places - places[:, None]), 1)
    F = (shows.transpose(0, 2, 1) @ decay @ shows).reshape(len(strings), -1)
    F /= np.linalg.norm(F, axis=1, keepdims=True)
    return F @ F.T


@chain_gram.approach(at_least=0.2, at_most=0.8)
def the_whole_line_of_contacts(strings: list[str], world: World) -> Array:
    """The kind is known, but not which part of its line the contacts fill."""
    code, ((p, q), (r, s)) = str.maketrans(LETTERS, world["groups"]), world["contacts"][:2]
    line = [(p + j * (1 if r > p else -1), q + j * (1 if s > q else -1)) for j in range(-60, 60)]
    is_ring, F = world["kind"] == "ring", []
    line = [
        (i, j) for i, j in line if (0 <= i < 19 and -19 <= j < 0 if is_ring else -27 < i < j < 32)
    ]
    for text in (string.translate(code) for string in strings):
        a, b = (0, len(text)) if is_ring else 2 * [text.find(world["mark"])]
        F.append(np.ravel(contact_counts(text, [(a + i, b + j) for i, j in line], "0123")))
    return np.array(F) @ np.transpose(F)


@chain_gram.approach(at_least=0.8, elsewhere=0.2)
def one_contact_in_eight_missed(strings: list[str], world: World) -> Array:
    code, F = str.maketrans(LETTERS, world["groups"]), []
    found = [contact for number, contact in enumerate(world["contacts"]) if number % 8 != 7]
    for text in (string.translate(code) for string in strings):
        a, b = (0, len(text)) if world["kind"] == "ring" else 2 * [text.find(world["mark"])]
        F.append(np.ravel(contact_counts(text, [(a + i, b + j) for i, j in found], "0123")))
    return np.array(F) @ np.transpose(F)
