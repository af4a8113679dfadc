"""Other correct solutions of 09-practice. Each is named task__idea, and must earn full marks."""

import math
import statistics

import numpy as np
from scipy import special


def fit_one_vs_rest__filling_arrays_backwards(fit, X, y):
    K = len(set(y))
    W, b = np.empty((K, X.shape[1])), np.empty(K)
    for k in reversed(range(K)):
        W[k], b[k] = fit(X, np.where(y == k, 1, -1))
    return W, b


def fit_one_vs_rest__from_a_code_matrix(fit, X, y):
    code = 2 * np.eye(y.max() + 1)[:, y] - 1
    return list(zip(*(fit(X, signs) for signs in code), strict=True))


def fit_one_vs_rest__calling_by_keyword(fit, X, y):
    pairs = [fit(X=X, signs=np.where(y == k, 1, -1)) for k in np.unique(y)]
    return [w for w, _ in pairs], [b for _, b in pairs]


def one_vs_one_votes__point_by_point(scores, K):
    pairs = [(k, m) for k in range(K) for m in range(k + 1, K)]
    winners = [[pair[int(s >= 0)] for pair, s in zip(pairs, row, strict=True)] for row in scores]
    return [[row.count(k) for k in range(K)] for row in winners]


def one_vs_one_votes__by_a_table_of_wins(scores, K):
    first, second = np.triu_indices(K, 1)
    beats = np.zeros((len(scores), K, K))
    beats[:, first, second] = scores < 0
    beats[:, second, first] = scores >= 0
    return beats.sum(axis=2)


def softmax_rows__by_logsumexp(scores):
    return np.exp(scores - special.logsumexp(scores, axis=1, keepdims=True))


def softmax_rows__by_differences_that_overflow(scores):
    return 1 / np.exp(scores[:, None, :] - scores[:, :, None]).sum(axis=2)


def softmax_objective__by_scipy(W, X, y, lam):
    logs = special.log_softmax(X @ W.T, axis=1)
    return lam * np.linalg.norm(W) ** 2 - np.take_along_axis(logs, y[:, None], axis=1).sum()


def softmax_objective__by_a_loop(W, X, y, lam):
    total = lam * sum(w @ w for w in W)
    for x, label in zip(X, y, strict=True):
        f = W @ x
        total += max(f) + math.log(sum(math.exp(s - max(f)) for s in f)) - f[label]
    return total


def softmax_gradient__by_outer_products(W, X, y, lam):
    gradient = 2 * lam * W
    for x, label in zip(X, y, strict=True):
        gradient += np.outer(special.softmax(W @ x), x)
        gradient[label] -= x
    return gradient


def softmax_gradient__class_by_class(W, X, y, lam):
    P = softmax_rows(X @ W.T)
    return [P[:, k] @ X - X[y == k].sum(axis=0) + 2 * lam * w for k, w in enumerate(W)]


def standardise__column_by_column_in_place(X_train, X_test):
    for d in range(X_train.shape[1]):
        column = X_train[:, d].tolist()
        for X in (X_train, X_test):
            X[:, d] = (X[:, d] - statistics.fmean(column)) / (statistics.pstdev(column) or 1)
    return X_train, X_test


def standardise__as_one_affine_map(X_train, X_test):
    mean = X_train.mean(axis=0)
    variance = ((X_train - mean) ** 2).mean(axis=0)
    A = np.diag(np.where(np.ptp(X_train, axis=0) < 1e-12, 1, variance) ** -0.5)
    return [X @ A - mean @ A for X in (X_train, X_test)]


def standardise__by_the_mean_of_the_squares(X_train, X_test):
    mean = X_train.mean(axis=0)
    spread = np.sqrt((X_train**2).mean(axis=0) - mean**2)
    spread[spread < 1e-12] = 1
    return (X_train - mean) / spread, (X_test - mean) / spread


def out_of_fold__one_point_at_a_time(learn, X, y, folds):
    outputs = []
    for i, fold in enumerate(folds):
        A, B = standardise(X[folds != fold], X[[i]])
        outputs.append(learn(A, y[folds != fold], B)[0])
    return outputs


def out_of_fold__sorted_by_fold_with_its_own_scaling(learn, X, y, folds):
    order = np.argsort(folds)
    blocks = np.split(order, np.cumsum(np.bincount(folds))[:-1])
    outputs = []
    for v, test in enumerate(blocks):
        train = np.concatenate(blocks[:v] + blocks[v + 1 :])
        spread = X[train].std(axis=0)
        Z = (X - X[train].mean(axis=0)) / (spread + (spread == 0))
        outputs.append(learn(Z[train], y[train], Z[test]))
    return np.concatenate(outputs)[np.argsort(order)]


def out_of_fold__calling_by_keyword(learn, X, y, folds):
    outputs = {}
    for v in set(folds):
        test = np.flatnonzero(folds == v)[::-1]
        A, B = standardise(X[folds != v], X[test])
        outputs.update(zip(test, learn(X_train=A, y_train=y[folds != v], X_test=B), strict=True))
    return [outputs[i] for i in range(len(y))]


def cheapest_threshold__by_a_sweep(scores, y, cost_fp, cost_fn):
    values, level = np.unique(-scores, return_inverse=True)
    changes = np.bincount(level, np.where(y > 0, -cost_fn, cost_fp))
    costs = cost_fn * np.sum(y > 0) + np.append(0, changes.cumsum())
    return np.append(np.inf, -values)[costs.argmin()], costs.min()


def cheapest_threshold__upwards_with_predictions(scores, y, cost_fp, cost_fn):
    best = [None, math.inf]
    for t in [*sorted(set(scores)), math.inf]:
        wrong = y[np.where(scores >= t, 1, -1) != y]
        cost = sum(cost_fn if label == 1 else cost_fp for label in wrong)
        if cost <= best[1]:
            best = [t, cost]
    return best
