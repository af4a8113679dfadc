"""Other solutions that earn full marks in 12-project-optimiser."""

import numpy as np

from slmkit import practice


def hessian_times__slope_of_a_chord(gradient, w, g, v, h):
    there = np.asarray(gradient(np.add(w, np.multiply(h, v))))
    return there / h - g / h


def hessian_times__by_entry(gradient, w, g, v, h):
    return [(after - before) / h for after, before in zip(gradient(w + v * h), g, strict=True)]


def secant_update__expanded(P, s, u):
    c, Pu = s @ u, P @ u
    if not c > 0:
        return P.copy()
    return P + (c + u @ Pu) * np.outer(s, s) / c**2 - (np.outer(Pu, s) + np.outer(s, Pu)) / c


def secant_update__through_the_hessian(P, s, u):
    if s @ u <= 0:
        return P
    H = np.linalg.inv(P)
    return np.linalg.inv(H - np.outer(H @ s, H @ s) / (s @ H @ s) + np.outer(u, u) / (s @ u))


def two_loops(gradient, w, g, first_guess, calls):
    """L-BFGS, which keeps its steps and no matrix."""
    pairs = []
    while True:
        q, weights = g, []
        for s, u in reversed(pairs):
            weights.append(s @ q / (s @ u))
            q = q - weights[-1] * u
        q = first_guess(q)
        for (s, u), weight in zip(pairs, reversed(weights), strict=True):
            q = q + (weight - u @ q / (s @ u)) * s
        if not calls:
            return w - q
        new = gradient(w - q)
        pairs += [(-q, new - g)] if q @ (g - new) > 0 else []
        w, g, calls = w - q, new, calls - 1


def minimise_blind__limited_memory(gradient, start):
    g = gradient(start)
    H = np.array([(gradient(start + 0.01 * v) - g) / 0.01 for v in np.eye(len(g))])
    return two_loops(gradient, start, g, lambda q: 1.5 * np.linalg.solve(H, q), 15)


def minimise_informed__least_squares(gradient, start):
    """Fits the unknown entries of the Hessian to three probes, or a diagonal one to one probe."""
    tables = [site.arguments["gradient"].constants["X"] for site in practice("minimise_informed")]
    total, g = sum(np.abs(X.T @ X) for X in tables), gradient(start)
    rows, columns = np.nonzero(np.triu(total > 0.01))
    if len(rows) > 3 * len(g):
        whiten = np.linalg.inv(np.linalg.cholesky(sum(X.T @ X for X in tables) / 1000)).T
        B = whiten @ np.linalg.eigh(whiten.T @ tables[1].T @ tables[1] @ whiten)[1]
        diagonal = np.abs(B.T @ (gradient(start + 0.01 * B.sum(axis=1)) - g)) / 0.01
        return two_loops(gradient, start, g, lambda q: 2 * B @ (B.T @ q / diagonal), 10)
    units = np.zeros((len(rows), len(g), len(g)))
    units[np.arange(len(rows)), rows, columns] = units[np.arange(len(rows)), columns, rows] = 1
    V = np.round(0.002 * np.random.default_rng(0).normal(size=(len(g), 3)), 6)
    changes = np.transpose([gradient(start + v) - g for v in V.T])
    entries = np.linalg.lstsq((units @ V).reshape(len(rows), -1).T, changes.ravel())[0]
    H = np.tensordot(entries, units, 1)
    return two_loops(gradient, start, g, lambda q: 2 * np.linalg.solve(H, q), 8)
