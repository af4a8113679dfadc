"""Other correct solutions of 02-logistic. Each is named task__idea, and must earn full marks."""

import math

import numpy as np
from scipy import special


def sigmoid__plain_formula_that_warns(z):
    return 1 / (1 + np.exp(-z))


def sigmoid__by_tanh(z):
    return 0.5 * (1 + np.tanh(z / 2))


def sigmoid__entry_by_entry(z):
    def one(t):
        return 1 / (1 + math.exp(-t)) if t >= 0 else math.exp(t) / (1 + math.exp(t))

    return np.vectorize(one)(z)


def sigmoid__clipped_where_it_is_flat(z):
    return 1 / (1 + np.exp(-np.clip(z, -500, 500)))


def sigmoid__both_forms_though_one_is_nan(z):
    return np.where(z >= 0, 1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z)))


def probabilities__as_a_list(w, X, b):
    return [float(sigmoid(sum(wd * xd for wd, xd in zip(w, x, strict=True)) + b)) for x in X]


def probabilities__by_softmax(w, X, b):
    return special.softmax(np.column_stack([X @ w + b, np.zeros(len(X))]), axis=1)[:, 0]


def log_likelihood__by_cases(w, X, y):
    total = 0.0
    for x, label in zip(X, y, strict=True):
        m = label * (w @ x)
        total += -math.log1p(math.exp(-m)) if m > 0 else m - math.log1p(math.exp(m))
    return total


def log_likelihood__by_scipy(w, X, y):
    return special.log_expit(y * (X @ w)).sum()


def log_likelihood__with_labels_zero_and_one(w, X, y):
    score = X @ w
    return (y + 1) / 2 @ score - np.sum(np.maximum(score, 0) - np.log(sigmoid(np.abs(score))))


def logistic_objective__from_scratch(w, X, y, lam):
    margin = y * (X @ w)
    loss = np.maximum(-margin, 0) + np.log1p(np.exp(-np.abs(margin)))
    return np.float32(loss.sum() + lam * np.linalg.norm(w) ** 2)


def logistic_objective__point_by_point(w, X, y, lam):
    losses = [-log_likelihood(w, X[i : i + 1], y[i : i + 1]) for i in range(len(y))]
    return math.fsum(losses) + lam * math.fsum(w * w)


def logistic_objective__as_cross_entropy(w, X, y, lam):
    score = X @ w
    return np.sum(np.logaddexp(0, score) - (y > 0) * score) + lam * w @ w


def logistic_gradient__by_a_loop(w, X, y, lam):
    gradient = 2 * lam * w
    for x, label in zip(X, y, strict=True):
        gradient -= (1 - sigmoid(label * (w @ x))) * label * x
    return gradient


def logistic_gradient__by_residuals(w, X, y, lam):
    return X.T @ (probabilities(w, X, 0.0) - (y > 0)) + 2 * lam * w


def logistic_gradient__by_scipy(w, X, y, lam):
    signed = X * y[:, None]
    return 2 * lam * w - special.expit(-signed @ w) @ signed


def numerical_gradient__in_place(f, w, h):
    result = np.zeros_like(w)
    for d, value in enumerate(w.copy()):
        w[d] = value + h
        above = f(w)
        w[d] = value - h
        result[d] = (above - f(w)) / (2 * h)
        w[d] = value
    return result


def numerical_gradient__by_stepping_to_and_fro(f, w, h):
    v, result = w.copy(), []
    for d in range(len(w)):
        v[d] += h
        above = f(v)
        v[d] -= 2 * h
        result.append((above - f(v)) / (2 * h))
        v[d] += h
    return result


def numerical_gradient__along_an_axis(f, w, h):
    steps = np.diag(np.full(len(w), h))
    return (np.apply_along_axis(f, 1, w + steps) - np.apply_along_axis(f, 1, w - steps)) / 2 / h


def logistic_hessian__by_outer_products(w, X, y, lam):
    H = 2 * lam * np.eye(len(w))
    for x, p in zip(X, probabilities(w, X, 0.0), strict=True):
        H += p * (1 - p) * np.outer(x, x)
    return H


def logistic_hessian__with_a_diagonal_matrix(w, X, y, lam):
    p = 0.5 + np.tanh(X @ w / 2) / 2
    return X.T @ np.diag(p - p**2) @ X + 2 * lam * np.eye(len(w))


def logistic_hessian__by_cosh(w, X, y, lam):
    weights = 0.25 / np.cosh(y * (X @ w) / 2) ** 2
    return np.einsum("i,ij,ik->jk", weights, X, X) + np.diag([2 * lam] * len(w))
