"""Other correct solutions of 04-hard-margin. Each is named task__idea, and must earn full marks."""

import math

import cvxpy as cp
import numpy as np
from scipy import optimize


def geometric_margin__by_a_loop(w, X, y, b):
    return min(label * (w @ x + b) / math.hypot(*w) for x, label in zip(X, y, strict=True))


def geometric_margin__by_projections(w, X, y, b):
    unit = w / np.linalg.norm(w)
    heights = (X + b * w / (w @ w)) @ unit
    return min(heights[y > 0].min(), -heights[y < 0].max())


def canonical_form__through_the_distance(w, X, y, b):
    scale = geometric_margin(w, X, y, b) * np.linalg.norm(w)
    return [list(w / scale), b / scale]


def canonical_form__in_place(w, X, y, b):
    nearest = np.abs(X @ w + b).min()
    w /= nearest
    return w, b / nearest


def hard_margin_primal__default_solver(X, y, fit_intercept):
    w, b = cp.Variable(X.shape[1]), cp.Variable() if fit_intercept else 0
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2), [cp.multiply(y, X @ w + b) >= 1]).solve()
    return w.value, b.value if fit_intercept else 0


def hard_margin_primal__plain_norm_point_by_point(X, y, fit_intercept):
    w, b = cp.Variable(X.shape[1]), cp.Variable() if fit_intercept else cp.Constant(0)
    rules = [label * (x @ w + b) >= 1 for x, label in zip(X, y, strict=True)]
    cp.Problem(cp.Minimize(cp.norm(w)), rules).solve()
    return w.value, b.value


def hard_margin_primal__zero_hinge_by_scs(X, y, fit_intercept):
    w, b = cp.Variable(X.shape[1]), cp.Variable() if fit_intercept else cp.Constant(0)
    no_loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b))) <= 0
    cp.Problem(cp.Minimize(cp.sum_squares(w)), [no_loss]).solve(solver=cp.SCS)
    return w.value, b.value


def hard_margin_primal__by_scipy(X, y, fit_intercept):
    D = X.shape[1]
    A = y[:, None] * (np.column_stack([X, np.ones(len(y))]) if fit_intercept else X)
    best = np.zeros(A.shape[1])
    for _ in range(2):  # SLSQP stops early if a step happens to leave the objective unchanged
        best = optimize.minimize(
            lambda v: v[:D] @ v[:D] / 2,
            best,
            method="SLSQP",
            constraints={"type": "ineq", "fun": lambda v: A @ v - 1},
        ).x
    return best[:D], best[D] if fit_intercept else 0


def hard_margin_dual_value__double_loop(alpha, X, y):
    pairs = [(i, j) for i in range(len(y)) for j in range(len(y))]
    return sum(alpha) - sum(alpha[i] * alpha[j] * y[i] * y[j] * X[i] @ X[j] for i, j in pairs) / 2


def hard_margin_dual_value__gram_matrix(alpha, X, y):
    return alpha @ (1 - (np.outer(y, y) * (X @ X.T)) @ alpha / 2)


def hard_margin_dual__default_solver(X, y, fit_intercept):
    alpha = cp.Variable(len(y))
    gain = cp.sum(alpha) - cp.sum_squares(X.T @ cp.multiply(alpha, y)) / 2
    cp.Problem(cp.Maximize(gain), [alpha >= 0] + [alpha @ y == 0] * fit_intercept).solve()
    return alpha.value


def hard_margin_dual__gram_matrix_and_default_solver(X, y, fit_intercept):
    alpha, Q = cp.Variable(len(y)), np.outer(y, y) * (X @ X.T)
    cost = cp.quad_form(alpha, cp.psd_wrap(Q)) / 2 - cp.sum(alpha)
    cp.Problem(cp.Minimize(cost), [alpha >= 0] + [alpha @ y == 0] * fit_intercept).solve()
    return alpha.value


def hard_margin_dual__gram_matrix_with_a_small_ridge(X, y, fit_intercept):
    alpha, Q = cp.Variable(len(y)), np.outer(y, y) * (X @ X.T) + 1e-8 * np.eye(len(y))
    cost = cp.quad_form(alpha, cp.psd_wrap(Q)) / 2 - cp.sum(alpha)
    cp.Problem(cp.Minimize(cost), [alpha >= 0] + [alpha @ y == 0] * fit_intercept).solve("CLARABEL")
    return alpha.value


def hard_margin_dual__by_scipy(X, y, fit_intercept):
    Q = np.outer(y, y) * (X @ X.T)
    return optimize.minimize(
        lambda a: a @ Q @ a / 2 - a.sum(),
        np.zeros(len(y)),
        jac=lambda a: Q @ a - 1,
        method="SLSQP",
        bounds=[(0, None)] * len(y),
        constraints=[{"type": "eq", "fun": lambda a: a @ y}] * fit_intercept,
    ).x


def hard_margin_dual__prices_of_the_primal_by_scs(X, y, fit_intercept):
    w, b = cp.Variable(X.shape[1]), cp.Variable() if fit_intercept else 0
    margins = cp.multiply(y, X @ w + b) >= 1
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2), [margins]).solve(solver=cp.SCS)
    return margins.dual_value


def hard_margin_dual__sparse_multipliers_from_the_primal(X, y, fit_intercept):
    w, b = hard_margin_primal(X, y, fit_intercept)
    on_edge = y * (X @ w + b) < 1.01
    conditions = np.vstack([X.T * y, y * fit_intercept])
    alpha = np.zeros(len(y))
    alpha[on_edge] = optimize.nnls(conditions[:, on_edge], np.append(w, 0))[0]
    return alpha


def support_indices__as_a_list(alpha, tol):
    return [i for i, value in enumerate(alpha) if value > tol * max(alpha)]


def support_indices__by_sorting(alpha, tol):
    order = np.argsort(alpha)
    return np.sort(order[np.searchsorted(alpha[order], tol * alpha[order[-1]], side="right") :])


def classifier_from_alpha__largest_multiplier(alpha, X, y):
    w = sum(a * label * x for a, label, x in zip(alpha, y, X, strict=True))
    return w, y[alpha.argmax()] - w @ X[alpha.argmax()]


def classifier_from_alpha__midway_between_the_classes(alpha, X, y):
    kept = support_indices(alpha, 1e-3)
    w = (alpha * y)[kept] @ X[kept]
    return w, -((X[y > 0] @ w).min() + (X[y < 0] @ w).max()) / 2


def classifier_from_alpha__weighted_by_the_multipliers(alpha, X, y):
    w = np.einsum("i,i,id->d", alpha, y, X)
    return w, np.average(y - X @ w, weights=alpha)


def hard_margin_kkt__by_a_loop(alpha, X, y, w, b):
    primal = dual = slackness = balance = 0.0
    rest = w.copy()
    for a, x, label in zip(alpha, X, y, strict=True):
        m = label * (w @ x + b)
        primal, dual = max(primal, 1 - m), max(dual, -a)
        slackness = max(slackness, abs(a * (m - 1)))
        rest, balance = rest - a * label * x, balance + a * label
    return max(abs(rest)), abs(balance), primal, dual, slackness


def hard_margin_kkt__by_norms(alpha, X, y, w, b):
    m = y * (X @ w + b)
    parts = (
        w - (alpha * y) @ X,
        [alpha @ y],
        (m - 1).clip(max=0),
        alpha.clip(max=0),
        alpha * (m - 1),
    )
    return np.array([np.linalg.norm(part, np.inf) for part in parts])
