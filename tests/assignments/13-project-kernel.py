"""Other solutions that earn full marks in 13-project-kernel."""

from collections import Counter
from itertools import product

import numpy as np

from slmkit import practice

LETTERS = "ABCDEFGHIJKL"


def contact_counts__by_counter(text, contacts, alphabet):
    at = dict(enumerate(text))
    seen = Counter((at.get(i), at.get(j)) for i, j in contacts)
    return [[seen[a, b] for b in alphabet] for a in alphabet]


def contact_counts__by_indicators(text, contacts, alphabet):
    shows = np.array(list(text))[:, None] == list(alphabet)
    places = np.array([c for c in contacts if min(c) >= 0 and max(c) < len(text)])
    return shows[places[:, 0]].T.astype(int) @ shows[places[:, 1]]


def alignment__as_a_correlation(K, y):
    H = np.eye(len(y)) - np.ones_like(K) / len(y)
    return np.corrcoef(np.ravel(H @ K @ H), np.ravel(H @ np.outer(y, y) @ H))[0, 1]


def alignment__in_two_passes(K, y):
    K = K - K.mean(axis=0)
    K = K - K.mean(axis=1, keepdims=True)
    return y @ K @ y / np.linalg.norm(K) / (len(y) * np.var(y))


def indicators(strings):
    return np.array(strings).view("U1").reshape(len(strings), -1, 1) == list(LETTERS)


def letter_vectors():
    """Three coordinates for each letter, from the tables' leading singular vectors."""
    tables = []
    for assay in practice("fragment_gram"):
        X = 1.0 * indicators(assay.arguments["strings"])
        tables.append(np.tensordot(assay.truth, X[:, :-1].transpose(0, 2, 1) @ X[:, 1:], 1))
    return np.linalg.svd(np.hstack([*tables, *np.transpose(tables, (0, 2, 1))]))[0][:, :3]


def fragment_gram__letters_as_vectors(strings):
    """Forms no groups."""
    if not hasattr(fragment_gram__letters_as_vectors, "vectors"):
        fragment_gram__letters_as_vectors.vectors = letter_vectors()
    X = indicators(strings) @ fragment_gram__letters_as_vectors.vectors
    F = (X[:, :-1].transpose(0, 2, 1) @ X[:, 1:]).reshape(len(X), -1)
    return F @ F.T


def suspects():
    """Lists of contacts, as columns of `laid_out`."""
    for d in range(1, 11):
        yield from ([(i, i + d) for i in side] for side in (range(26 - d), range(32, 58 - d)))
        yield from ([(i, i + d) for i in range(phase, 58 - d, 3)] for phase in range(3))
    for a, b in product(range(9), repeat=2):
        yield [(25 - a - j, 32 + b + j) for j in range(8)]
        yield [(58 + a + j, 89 - b - j) for j in range(8)]
        yield [(58 + a + j, 82 - b + j) for j in range(8)]


def laid_out(strings, code, mark):
    """Each chain around its landmark, then its two ends, in three signs for each group."""
    texts = [string.translate(code) for string in strings]
    rows = [t.rjust(len(t) + 26 - t.index(mark)).ljust(58) + t[:16] + t[-16:] for t in texts]
    signs = np.array([[1.0, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    return (indicators(rows) @ np.eye(12)[:, :4]) @ signs


def best_suspect():
    vectors = letter_vectors()
    firsts = np.argsort(-vectors @ vectors.T)[:, :3].min(axis=1).tolist()
    code = str.maketrans(LETTERS, "".join(LETTERS[sorted({*firsts}).index(f)] for f in firsts))
    known = practice("chain_gram")
    texts = [string.translate(code) for string in known[0].arguments["strings"]]
    (mark,) = {w for i in range(16, 27) if all((w := texts[0][i : i + 6]) in t for t in texts)}
    tables, seen = [], 0
    for assay in known:
        X = laid_out(assay.arguments["strings"], code, mark)
        flat = X.reshape(len(X), -1)
        tables.append(((flat.T * assay.truth) @ flat).reshape(90, 3, 90, 3))
        seen += np.abs(X[..., 0]).T @ np.abs(X[..., 0])
    tables = np.array(tables)

    def evidence(P, Q):
        return np.sum(tables[:, P, :, Q].sum(axis=0) ** 2) / seen[P, Q].sum()

    return code, mark, max(map(np.transpose, suspects()), key=lambda pair: evidence(*pair))


def chain_gram__from_a_list_of_suspects(strings):
    if not hasattr(chain_gram__from_a_list_of_suspects, "found"):
        chain_gram__from_a_list_of_suspects.found = best_suspect()
    code, mark, (P, Q) = chain_gram__from_a_list_of_suspects.found
    X = laid_out(strings, code, mark)
    F = (X[:, P].transpose(0, 2, 1) @ X[:, Q]).reshape(len(X), -1)
    return F @ F.T
