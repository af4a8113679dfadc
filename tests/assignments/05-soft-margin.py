"""Other correct solutions of 05-soft-margin. Each is named task__idea, and must earn full marks."""

import heapq

import cvxpy as cp
import numpy as np
from scipy import optimize


def slack_primal__default_solver_point_by_point(X, y, C):
    w, xi = cp.Variable(X.shape[1]), cp.Variable(len(y))
    constraints = [y[i] * (X[i] @ w) >= 1 - xi[i] for i in range(len(y))]
    cost = cp.sum_squares(w) / 2 + C * cp.sum(xi)
    cp.Problem(cp.Minimize(cost), [*constraints, xi >= 0]).solve()
    return w.value, xi.value


def slack_primal__by_the_hinge_with_scs(X, y, C):
    w = cp.Variable(X.shape[1])
    slack = cp.pos(1 - cp.multiply(y, X @ w))
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(slack))).solve(solver=cp.SCS)
    return [w.value, slack.value]


def slack_primal__with_a_squared_norm(X, y, C):
    w, xi = cp.Variable(X.shape[1]), cp.Variable(len(y))
    cost = 0.5 * cp.norm(w) ** 2 + C * cp.sum(xi)
    cp.Problem(cp.Minimize(cost), [cp.multiply(y, X @ w) >= 1 - xi, xi >= 0]).solve()
    return w.value, xi.value


def hinge_form__default_solver(X, y, C):
    w, b = cp.Variable(X.shape[1]), cp.Variable(1)
    loss = cp.sum(cp.maximum(0, 1 - cp.multiply(y, X @ w + b)))
    problem = cp.Problem(cp.Minimize(loss + 0.5 / C * cp.sum_squares(w)))
    problem.solve()
    return w.value, problem.value


def hinge_form__point_by_point_with_a_squared_norm(X, y, C):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = sum(cp.pos(1 - label * (x @ w + b)) for x, label in zip(X, y, strict=True))
    value = cp.Problem(cp.Minimize(loss + cp.norm(w) ** 2 / (2 * C))).solve()
    return w.value, value


def hinge_form__by_slacks_with_scs(X, y, C):
    w, b, xi = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(len(y), nonneg=True)
    cost = cp.sum_squares(w) / 2 + C * cp.sum(xi)
    problem = cp.Problem(cp.Minimize(cost), [cp.multiply(y, X @ w + b) >= 1 - xi])
    problem.solve(solver=cp.SCS)
    return w.value, problem.value / C


def box_dual__default_solver(X, y, C, fit_intercept):
    alpha = cp.Variable(len(y))
    goal = cp.Maximize(cp.sum(alpha) - cp.sum_squares(X.T @ cp.multiply(alpha, y)) / 2)
    cp.Problem(goal, [alpha >= 0, alpha <= C] + [alpha @ y == 0] * fit_intercept).solve()
    return alpha.value


def box_dual__gram_matrix_with_scs(X, y, C, fit_intercept):
    alpha, Q = cp.Variable(len(y)), np.outer(y, y) * (X @ X.T)
    goal = cp.Minimize(cp.quad_form(alpha, cp.psd_wrap(Q)) / 2 - cp.sum(alpha))
    constraints = [alpha >= 0, alpha <= C] + [alpha @ y == 0] * fit_intercept
    cp.Problem(goal, constraints).solve(solver=cp.SCS)
    return alpha.value


def box_dual__primal_prices_moved_to_the_first_copy(X, y, C, fit_intercept):
    w, xi = cp.Variable(X.shape[1]), cp.Variable(len(y), nonneg=True)
    margins = cp.multiply(y, X @ w + (cp.Variable() if fit_intercept else 0)) >= 1 - xi
    goal = cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(xi))
    cp.Problem(goal, [margins]).solve(solver=cp.CLARABEL)
    alpha = margins.dual_value
    for i, j in zip(*np.triu_indices(len(y), 1), strict=True):
        if y[i] == y[j] and (X[i] == X[j]).all():
            moved = min(alpha[j], C - alpha[i])
            alpha[[i, j]] += moved, -moved
    return alpha


def box_dual__by_scipy(X, y, C, fit_intercept):
    signed = X * y[:, None]
    return optimize.minimize(
        lambda a: np.sum((a @ signed) ** 2) / 2 - a.sum(),
        np.zeros(len(y)),
        jac=lambda a: signed @ (a @ signed) - 1,
        method="SLSQP",
        bounds=optimize.Bounds(0, C),
        constraints=[optimize.LinearConstraint(y, 0, 0)] * fit_intercept,
        options={"ftol": 1e-10, "maxiter": 500},
    ).x


def kinds_of_points__by_a_table(w, b, X, y, tol):
    excess = y * (X @ w + b) - 1
    return np.array(["violating", "on_margin", "outside"])[1 + (excess > tol) - (excess < -tol)]


def kinds_of_points__in_an_array_of_objects(w, b, X, y, tol):
    margins = y * (X @ w + b)
    kinds = np.full(len(y), "outside", dtype=object)
    kinds[margins < 1] = "violating"
    kinds[np.abs(margins - 1) <= tol] = "on_margin"
    return kinds


def soft_margin_offset__free_ones_or_the_floor(alpha, X, y, C):
    r = y - X @ X.T @ (alpha * y)
    free = (alpha > 1e-6) & (alpha < C - 1e-6)
    if free.any():
        return r[free].mean()
    return max(r[i] for i in range(len(y)) if (y[i] > 0) == (alpha[i] < C / 2))


def soft_margin_offset__best_kink_of_the_loss(alpha, X, y, C):
    scores = X @ (X.T @ (alpha * y))
    return min(y - scores, key=lambda b: np.maximum(1 - y * (scores + b), 0).sum())


def soft_margin_offset__the_ceiling_by_sorting(alpha, X, y, C):
    return np.sort(y - X @ (alpha * y @ X))[np.sum(y > 0)]


def soft_margin_offset__by_the_default_solver(alpha, X, y, C):
    b = cp.Variable()
    cp.Problem(cp.Minimize(cp.sum(cp.pos(1 - cp.multiply(y, X @ (alpha * y @ X) + b))))).solve()
    return b.value


def soft_margin_offset__first_free_one_after_rounding_in_place(alpha, X, y, C):
    alpha[alpha < 1e-6], alpha[alpha > C - 1e-6] = 0, C
    ceilings = []
    for a, label, r in zip(alpha, y, y - X @ (alpha * y @ X), strict=True):
        if 0 < a < C:
            return r
        if (a == C) == (label > 0):
            ceilings.append(r)
    return min(ceilings)


def soft_margin_gap__by_the_gram_matrix(alpha, b, X, y, C):
    Q = np.outer(y, y) * (X @ X.T)
    primal = alpha @ Q @ alpha / 2 + C * sum(max(1 - m, 0) for m in Q @ alpha + y * b)
    return primal - (sum(alpha) - alpha @ Q @ alpha / 2)


def soft_margin_gap__one_term_per_point(alpha, b, X, y, C):
    excess = y * (X @ (alpha * y @ X) + b) - 1
    return np.where(excess > 0, alpha, alpha - C) @ excess


def smo_pair_step__in_terms_of_the_second_multiplier(alpha, K, y, i, j, C):
    error = K @ (alpha * y) - y
    if y[i] == y[j]:
        low, high = max(0, alpha[i] + alpha[j] - C), min(C, alpha[i] + alpha[j])
    else:
        low, high = max(0, alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])
    curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    second = min(max(alpha[j] + y[j] * (error[i] - error[j]) / curvature, low), high)
    result = list(alpha)
    result[i], result[j] = alpha[i] + y[i] * y[j] * (alpha[j] - second), second
    return result


def smo_pair_step__best_of_the_candidates(alpha, K, y, i, j, C):
    Q, way = np.outer(y, y) * K, np.zeros(len(y))
    way[[i, j]] = y[i], -y[j]
    lengths = [(wall - alpha[k]) / way[k] for k in (i, j) for wall in (0, C)]
    if way @ Q @ way > 0:
        lengths.append(way @ (1 - Q @ alpha) / (way @ Q @ way))
    candidates = [alpha + t * way for t in lengths]
    feasible = [a for a in candidates if a.min() > -1e-12 and a.max() < C + 1e-12]
    return max(feasible, key=lambda a: a.sum() - a @ Q @ a / 2)


def most_violating_pair__by_trying_all_pairs(alpha, K, y, C):
    gradient = 1 - y * (K @ (alpha * y))
    points = range(len(y))
    rising = [i for i in points if 0 <= alpha[i] + 1e-6 * y[i] <= C]
    falling = [j for j in points if 0 <= alpha[j] - 1e-6 * y[j] <= C]
    pairs = [(i, j) for i in rising for j in falling]
    return max(pairs, key=lambda p: y[p[0]] * gradient[p[0]] - y[p[1]] * gradient[p[1]])


def most_violating_pair__by_masked_arrays(alpha, K, y, C):
    error = K @ (alpha * y) - y
    empty, full = np.isclose(alpha, 0, atol=1e-6), np.isclose(alpha, C, rtol=0, atol=1e-6)
    at_top, at_bottom = full & (y > 0) | empty & (y < 0), full & (y < 0) | empty & (y > 0)
    return np.array(
        [np.ma.array(error, mask=at_top).argmin(), np.ma.array(error, mask=at_bottom).argmax()]
    )


def grow_working_set__by_the_primal_and_a_heap(X, y, C, start, batch):
    def join(working):
        w, _ = slack_primal(X[working], y[working], C)
        margins = {i: y[i] * (X[i] @ w) for i in set(range(len(y))) - set(working)}
        worst = heapq.nsmallest(batch, margins, key=margins.get)
        new = [i for i in worst if margins[i] < 0.99]
        return join(working + new) if new else working

    return join(start)


def grow_working_set__by_bounds_on_the_whole_dual(X, y, C, start, batch):
    Q, working = np.outer(y, y) * (X @ X.T), np.array(start)
    for _ in y:
        is_member = np.isin(np.arange(len(y)), working)
        gradient = optimize.minimize(
            lambda a: (a @ Q @ a / 2 - a.sum(), Q @ a - 1),
            0 * y,
            jac=True,
            bounds=optimize.Bounds(0, C * is_member),
            tol=1e-12,
        ).jac
        order = np.argsort(gradient)
        new = order[(gradient < -0.01)[order] & ~is_member[order]][:batch]
        if not new.size:
            return working
        working = np.append(working, new)


def l1_svm__positive_and_negative_parts(X, y, lam):
    n, d = X.shape
    signed = y[:, None] * np.c_[X, np.ones(n)]
    price = np.r_[np.full(d, lam), 0]
    z = optimize.linprog(
        np.r_[price, price, np.ones(n)], np.c_[-signed, signed, -np.eye(n)], -np.ones(n)
    ).x
    *w, b = z[: d + 1] - z[d + 1 : -n]
    return w, b


def l1_svm__prices_of_the_dual(X, y, lam):
    load = X.T * y
    dual = optimize.linprog(
        -np.ones(len(y)), np.r_[load, -load], np.full(2 * len(load), lam), [y], [0], bounds=(0, 1)
    )
    upper, lower = np.split(dual.ineqlin.marginals, 2)
    return lower - upper, -dual.eqlin.marginals[0]


def l1_svm__as_least_absolute_deviations(X, y, lam):
    # Twice a hinge is |1 - m| + 1 - m, and each weight is one more residual.
    n, d = X.shape
    signed = y[:, None] * np.c_[X, np.ones(n)]
    rows, targets = np.r_[signed, 2 * lam * np.eye(d, d + 1)], np.r_[np.ones(n), np.zeros(d)]
    z = optimize.milp(
        np.r_[-signed.sum(axis=0), np.ones(n + d)],
        constraints=[
            (np.c_[rows, np.eye(n + d)], targets, np.inf),
            (np.c_[rows, -np.eye(n + d)], -np.inf, targets),
        ],
        bounds=(-np.inf, np.inf),
    ).x
    return z[:d], z[d]
