"""Other correct solutions of 11-scale-and-calibration, each named task__idea."""

import math

import numpy as np
from scipy import linalg, optimize, special, stats


def soft_targets(y):
    plus, minus = list(y).count(1), list(y).count(-1)
    return np.array([(plus + 1) / (plus + 2) if label > 0 else 1 / (minus + 2) for label in y])


def pegasos__by_loops(X, y, lam, batches):
    history = [np.zeros(len(X[0]))]
    for step in range(len(batches)):
        w = history[-1]
        g = 2 * lam * w
        for j in batches[step]:
            if y[j] * np.dot(w, X[j]) < 1:
                g -= y[j] * X[j] * len(y) / len(batches[step])
        history.append(w - g / (2 * lam * (step + 1)))
    return [history.pop(), sum(history) / len(history)]


def pegasos__as_a_running_mean_of_pulls(X, y, lam, batches):
    signed, pulls, iterates = X * y[:, None], [], [0 * X[0]]
    for batch in batches:
        chosen = signed[batch]
        pulls.append(chosen[chosen @ iterates[-1] < 1].sum(axis=0) / len(batch))
        iterates.append(np.mean(pulls, axis=0) * len(X) / (2 * lam))
    return iterates[-1], np.mean(iterates[:-1], axis=0)


def nystroem_features__by_singular_values(K_xz, K_zz):
    U, s, _ = np.linalg.svd(K_zz)
    scales = [1 / math.sqrt(value) if value > 1e-7 else 0 for value in s]
    return K_xz @ U @ np.diag(scales) @ U.T


def nystroem_features__with_a_floor(K_xz, K_zz):
    values, vectors = linalg.eigh(K_zz)
    return K_xz @ vectors @ np.diag(np.maximum(values, 1e-10) ** -0.5) @ vectors.T


def fourier_features__by_loops(X, normals, gamma):
    a, c = math.sqrt(2 * gamma), len(normals) ** -0.5
    return [[c * wave(a * (g @ x)) for wave in (math.cos, math.sin) for g in normals] for x in X]


def fourier_features__by_complex_numbers(X, normals, gamma):
    z = np.exp(1j * X @ (normals * (2 * gamma) ** 0.5).T) / np.sqrt(normals.shape[0])
    return np.c_[z.real, z.imag]


def roc_area__by_all_pairs(scores, y):
    gaps = np.subtract.outer(scores[y > 0], scores[y < 0])
    return (gaps > 0).mean() + 0.5 * (gaps == 0).mean()


def roc_area__by_ranks(scores, y):
    plus = int((y > 0).sum())
    return (stats.rankdata(scores)[y > 0].sum() - plus * (plus + 1) / 2) / plus / (len(y) - plus)


def roc_area__by_trapezoids(scores, y):
    area = x0 = y0 = 0
    for threshold in sorted(set(scores), reverse=True):
        x1, y1 = np.mean(scores[y < 0] >= threshold), np.mean(scores[y > 0] >= threshold)
        area += (x1 - x0) * (y0 + y1) / 2
        x0, y0 = x1, y1
    return area


def platt_objective__by_log_sigmoids(params, scores, y):
    design, o = np.c_[scores, np.ones_like(scores)], soft_targets(y)
    z = design @ params
    likelihood = o @ special.log_expit(z) + (1 - o) @ special.log_expit(-z)
    return -likelihood, design.T @ (np.exp(special.log_expit(z)) - o)


def platt_objective__by_loops(params, scores, y):
    (a, b), value, da, db = params, 0, 0, 0
    for s, o in zip(scores, soft_targets(y), strict=True):
        z = a * s + b
        value += max(z, 0) + math.log1p(math.exp(-abs(z))) - o * z
        slope = (1 + math.tanh(z / 2)) / 2 - o
        da, db = da + slope * s, db + slope
    return value, [da, db]


def platt_scaling__by_newton_which_needs_no_scale(scores, y):
    design, o = np.c_[scores - scores.mean(), np.ones(len(y))], soft_targets(y)
    w = np.zeros(2)
    for _ in range(12):
        q = special.expit(design @ w)
        w = w - np.linalg.solve(design.T * (q * (1 - q)) @ design, design.T @ (q - o))
    return w[0], w[1] - w[0] * scores.mean()


def platt_scaling__on_the_unit_interval(scores, y):
    low, width = scores.min(), np.ptp(scores)
    a, b = optimize.minimize(
        lambda p: platt_objective(p, (scores - low) / width, y), [0, 0], jac=True, method="L-BFGS-B"
    ).x
    return np.array([a / width, b - a / width * low])
