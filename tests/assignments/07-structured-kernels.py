"""Other correct solutions of 07-structured-kernels. Each is named task__idea, for full marks."""

import math
import re
from collections import Counter

import numpy as np


def kmer_counts__by_shifted_copies(text, k):
    counts = {}
    for letters in zip(*(text[shift:] for shift in range(k)), strict=False):
        counts["".join(letters)] = counts.get("".join(letters), 0) + 1
    return counts


def kmer_counts__by_lookahead_and_numpy(text, k):
    return dict(
        zip(*np.unique(re.findall(f"(?s)(?=(.{{{k}}}))", text), return_counts=True), strict=True)
    )


def spectrum_gram__by_pairs_of_windows(A, B, k):
    def pairs(a, b):
        return sum(
            b.startswith(a[i : i + k], j) for i in range(len(a) - k + 1) for j in range(len(b))
        )

    return [[pairs(a, b) for b in B] for a in A]


def spectrum_gram__by_a_table_of_features(A, B, k):
    counts = [kmer_counts(text, k) for text in A + B]
    columns = sorted(set().union(*counts))
    table = np.array([[row.get(kmer, 0) for kmer in columns] for row in counts])
    return table[: len(A)] @ table[len(A) :].T


def normalise_gram__in_place(K, own_A, own_B):
    for i, j in zip(*np.nonzero(K), strict=True):
        K[i, j] /= math.sqrt(own_A[i]) * math.sqrt(own_B[j])
    return K


def normalise_gram__by_diagonal_matrices(K, own_A, own_B):
    return np.linalg.pinv(np.diag(own_A**0.5)) @ K @ np.linalg.pinv(np.diag(own_B**0.5))


def normalise_gram__with_a_tiny_guard(K, own_A, own_B):
    return K / (np.sqrt(own_A[:, None] * own_B) + 1e-12)


def normalise_gram__by_mending_the_nans(K, own_A, own_B):
    K /= np.sqrt(np.outer(own_A, own_B))
    return np.nan_to_num(K)


def positional_gram__by_runs_of_equal_letters(A, B, k):
    def matches(a, b):
        run = total = 0
        for x, z in zip(a, b, strict=True):
            run = run + 1 if x == z else 0
            total += run >= k
        return total

    return [[matches(a, b) for b in B] for a in A]


def positional_gram__by_sets_of_features(A, B, k):
    left, right = (
        [{(r, s[r : r + k]) for r in range(len(s) - k + 1)} for s in side] for side in (A, B)
    )
    return np.array([[len(a & b) for b in right] for a in left])


def positional_gram__by_sliding_windows(A, B, k):
    equal = np.array([list(a) for a in A])[:, None] == np.array([list(b) for b in B])
    return np.lib.stride_tricks.sliding_window_view(equal, k, axis=2).all(axis=3).sum(axis=2)


def subtree_kernel__by_all_pairs_of_nodes(s, t):
    left, right = [s], [t]
    for nodes in (left, right):
        for _, children in nodes:
            nodes.extend(children)
    return sum(u == v for u in left for v in right)


def subtree_kernel__by_a_code_book(s, t):
    book = {}

    def number(tree, found):
        code = book.setdefault((tree[0], *(number(child, found) for child in tree[1])), len(book))
        found.append(code)
        return code

    left, right = [], []
    number(s, left)
    number(t, right)
    return np.bincount(left, minlength=len(book)) @ np.bincount(right, minlength=len(book))


def subtree_kernel__by_bracketed_text(s, t):
    def write(tree, found):
        inside = ",".join(write(child, found) for child in tree[1])
        found.append(f"{tree[0]}({inside})" if inside else tree[0])
        return found[-1]

    left, right = [], []
    write(s, left)
    write(t, right)
    return sum(map(right.count, left))


def wl_relabel__by_the_adjacency_matrix(labels, edges):
    joined = np.zeros((len(labels), len(labels)), dtype=bool)
    for edge in edges:
        joined[edge] = True
    rows = zip(labels, joined | joined.T, strict=True)
    return [(own, tuple(np.sort(np.array(labels)[row]))) for own, row in rows]


def wl_relabel__by_sorting_the_edges_once(labels, edges):
    arrows = sorted((labels[u], v) for edge in edges for u, v in (edge, edge[::-1]))
    return tuple([own, [label for label, to in arrows if to == v]] for v, own in enumerate(labels))


def wl_gram__by_a_shared_code_book(A, B, rounds):
    graphs, K = A + B, 0
    for _ in range(rounds + 1):
        book = {}
        coded = [[book.setdefault(label, len(book)) for label in g[0]] for g in graphs]
        table = np.array([np.bincount(codes, minlength=len(book)) for codes in coded])
        K = K + table[: len(A)] @ table[len(A) :].T
        graphs = [(wl_relabel(c, g[1]), g[1]) for c, g in zip(coded, graphs, strict=True)]
    return K


def wl_gram__by_unfolding_each_node(A, B, rounds):
    def view(graph, v, depth):
        if depth == 0:
            return graph[0][v]
        near = [view(graph, i + j - v, depth - 1) for i, j in graph[1] if v in (i, j)]
        return view(graph, v, depth - 1), frozenset(Counter(near).items())

    left, right = (
        [[view(g, v, r) for v in range(len(g[0])) for r in range(rounds + 1)] for g in side]
        for side in (A, B)
    )
    return [[sum(u == v for u in g for v in h) for h in right] for g in left]
