"""Other correct solutions of 08-representer-svr. Each is named task__idea, and earns full marks."""

import math

import cvxpy as cp
import numpy as np
from scipy import linalg, optimize, special


def root_of(K):
    values, vectors = np.linalg.eigh(K)
    return vectors * np.sqrt(values.clip(min=0))


def span_projection__by_the_pseudoinverse(w, X):
    return np.linalg.pinv(X) @ X @ w


def span_projection__by_the_normal_equations(w, X):
    return np.linalg.lstsq(X @ X.T, X @ w, rcond=None)[0] @ X


def span_projection__by_scipy(w, X):
    return X.T @ linalg.lstsq(X.T, w)[0]


def span_projection__by_the_pseudoinverse_of_the_gram_matrix(w, X):
    return X.T @ np.linalg.pinv(X @ X.T) @ X @ w


def span_projection__by_removing_the_null_space(w, X):
    unseen = linalg.null_space(X)
    return w - unseen @ (unseen.T @ w)


def span_projection__by_gram_schmidt(w, X):
    basis = []
    for x in X:
        for u in basis:
            x = x - (u @ x) * u
        if np.linalg.norm(x) > 1e-9:
            basis.append(x / np.linalg.norm(x))
    return sum((u @ w) * u for u in basis)


def representer_check__by_loops(w, X, y, lam, penalty):
    def objective(v):
        total = sum(max(0, 1 - label * (v @ x)) for x, label in zip(X, y, strict=True))
        return total + lam * sum(abs(t) if penalty == "l1" else t * t for t in v)

    parallel = span_projection(w, X)
    return [math.dist(w, parallel), objective(w), objective(parallel)]


def representer_check__by_pythagoras(w, X, y, lam, penalty):
    rest = w - np.linalg.lstsq(X, X @ w, rcond=None)[0]
    loss = np.maximum(1 - y * (X @ w), 0).sum()
    sizes = [w @ w, w @ w - rest @ rest] if penalty == "l2" else np.abs([w, w - rest]).sum(axis=1)
    return np.array([np.sqrt(rest @ rest), loss + lam * sizes[0], loss + lam * sizes[1]])


def kernel_hinge_primal__by_the_default_solver(K, y, lam):
    beta, b = cp.Variable(len(y)), cp.Variable()
    loss = cp.sum(cp.maximum(1 - cp.multiply(y, K @ beta + b), 0))
    cp.Problem(cp.Minimize(loss + lam * cp.quad_form(beta, cp.psd_wrap(K)))).solve()
    return beta.value, b.value


def kernel_hinge_primal__with_slacks_by_scs(K, y, lam):
    beta, b, slack = cp.Variable(len(y)), cp.Variable(), cp.Variable(len(y), nonneg=True)
    cost = cp.sum_squares(root_of(K).T @ beta) / 2 + cp.sum(slack) / (2 * lam)
    cp.Problem(cp.Minimize(cost), [cp.multiply(y, K @ beta + b) >= 1 - slack]).solve(cp.SCS)
    return beta.value, b.value


def kernel_hinge_primal__by_the_dual_with_an_extreme_offset(K, y, lam):
    alpha = cp.Variable(len(y))
    gain = cp.sum(alpha) - cp.quad_form(alpha, cp.psd_wrap(K * np.outer(y, y))) / 2
    cp.Problem(cp.Maximize(gain), [alpha >= 0, alpha <= 0.5 / lam, y @ alpha == 0]).solve()
    beta = alpha.value * y
    scores = K @ beta
    return beta, min(y - scores, key=lambda b: np.maximum(1 - y * (scores + b), 0).sum())


def kernel_hinge_primal__with_other_coefficients(K, y, lam):
    beta, b = cp.Variable(len(y)), cp.Variable()
    loss = cp.sum(cp.pos(1 - np.diag(y) @ (K @ beta + b)))
    cp.Problem(cp.Minimize(loss + lam * cp.quad_form(beta, K, assume_PSD=True))).solve(cp.CLARABEL)
    return beta.value + 5 * linalg.null_space(K, rcond=1e-12).sum(axis=1), b.value


def kernel_logistic_objective__by_scipy(beta, K, y, lam):
    f = K @ beta
    value = lam * beta @ f - special.log_expit(y * f).sum()
    return value, K.T @ (special.expit(f) - (y > 0)) + lam * (K + K.T) @ beta


def kernel_logistic_objective__point_by_point(beta, K, y, lam):
    value, gradient = 0.0, np.zeros(len(y))
    for coefficient, row, label in zip(beta, K, y, strict=True):
        m = label * (row @ beta)
        value += max(-m, 0) + math.log1p(math.exp(-abs(m))) + lam * coefficient * (row @ beta)
        gradient += (2 * lam * coefficient - label * (1 - math.tanh(m / 2)) / 2) * row
    return [value, gradient]


def insensitive_loss__as_two_hinges(y, f, epsilon):
    return [max(a - b - epsilon, 0) + max(b - a - epsilon, 0) for a, b in zip(y, f, strict=True)]


def insensitive_loss__as_the_distance_to_the_tube(y, f, epsilon):
    return np.abs(y - np.clip(y, f - epsilon, f + epsilon))


def linear_svr_primal__with_two_slacks_by_the_default_solver(X, y, C, epsilon):
    w, b, slacks = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable((2, len(y)), nonneg=True)
    r = y - X @ w - b
    cost = cp.sum_squares(w) / 2 + C * cp.sum(slacks)
    cp.Problem(cp.Minimize(cost), [r <= epsilon + slacks[0], -r <= epsilon + slacks[1]]).solve()
    return w.value, b.value


def linear_svr_primal__without_slacks_by_the_default_solver(X, y, C, epsilon):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.maximum(cp.abs(X @ w + b - y), epsilon))
    cp.Problem(cp.Minimize(loss + cp.sum_squares(w) / (2 * C))).solve()
    return w.value, b.value


def linear_svr_primal__by_scs_with_the_lowest_offset(X, y, C, epsilon):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    r = y - X @ w - b
    loss = (cp.norm1(r - epsilon) + cp.norm1(r + epsilon)) / 2
    cp.Problem(cp.Minimize(cp.norm(w) ** 2 / 2 + C * loss)).solve(cp.SCS)
    corners = np.add.outer(y - X @ w.value, [-epsilon, epsilon])
    return w.value, np.sort(corners, axis=None)[len(y) - 1]


def linear_svr_primal__by_scipy(X, y, C, epsilon):
    N, D = X.shape
    line = np.column_stack([X, np.ones(N)])
    edges = np.block([[line, np.eye(N)], [-line, np.eye(N)]])
    found = optimize.minimize(
        lambda v: v[:D] @ v[:D] / 2 + C * v[D + 1 :].sum(),
        np.append(np.zeros(D + 1), np.abs(y)),
        method="SLSQP",
        bounds=[(None, None)] * (D + 1) + [(0, None)] * N,
        constraints=optimize.LinearConstraint(edges, np.append(y, -y) - epsilon),
    ).x
    return found[:D], found[D]


def kernel_svr_dual__in_pairs_by_the_default_solver(K, y, C, epsilon):
    up, down = cp.Variable(len(y), nonneg=True), cp.Variable(len(y), nonneg=True)
    beta = up - down
    gain = y @ beta - cp.quad_form(beta, cp.psd_wrap(K)) / 2 - epsilon * cp.sum(up + down)
    cp.Problem(cp.Maximize(gain), [up <= C, down <= C, cp.sum(up) == cp.sum(down)]).solve()
    return beta.value


def kernel_svr_dual__by_scs_with_repeats_merged(K, y, C, epsilon):
    variable = cp.Variable(len(y))
    cost = cp.sum_squares(root_of(K).T @ variable) / 2 + epsilon * cp.norm1(variable) - y @ variable
    cp.Problem(cp.Minimize(cost), [cp.abs(variable) <= C, cp.sum(variable) == 0]).solve(cp.SCS)
    beta = variable.value
    for i, j in zip(*np.triu_indices(len(y), 1), strict=True):
        if y[i] == y[j] and np.array_equal(K[i], K[j]) and abs(beta[i] + beta[j]) <= C:
            beta[i], beta[j] = beta[i] + beta[j], 0.0
    return beta


def kernel_svr_dual__by_scipy(K, y, C, epsilon):
    difference = np.hstack([np.eye(len(y)), -np.eye(len(y))])
    Q, linear = difference.T @ K @ difference, epsilon - y @ difference
    pairs = optimize.minimize(
        lambda a: (a @ Q @ a / 2 + linear @ a, Q @ a + linear),
        np.zeros(len(Q)),
        jac=True,
        method="SLSQP",
        bounds=optimize.Bounds(0, C),
        constraints=optimize.LinearConstraint(difference.sum(axis=0), 0, 0),
        options={"ftol": 1e-12, "maxiter": 500},
    )
    return difference @ pairs.x


def svr_offset__from_the_conditions(beta, K, y, C, epsilon):
    u = y - K @ beta
    free = np.flatnonzero((np.abs(beta) > 1e-6) & (np.abs(beta) < C - 1e-6))
    if len(free):
        return u[free[0]] - epsilon * np.sign(beta[free[0]])
    return np.where(beta < 0, u + epsilon, u - epsilon)[beta < C].max()


def svr_offset__by_trying_every_corner(beta, K, y, C, epsilon):
    f = K @ beta
    corners = [*(y - f + epsilon), *(y - f - epsilon)]
    return min(corners, key=lambda b: sum(insensitive_loss(y, f + b, epsilon)))


def svr_offset__by_the_default_solver(beta, K, y, C, epsilon):
    b = cp.Variable()
    cp.Problem(cp.Minimize(cp.sum(cp.pos(cp.abs(y - K @ beta - b) - epsilon)))).solve()
    return b.value


def svr_offset__by_the_middle_of_the_interval(beta, K, y, C, epsilon):
    u, is_zero = y - K @ beta, np.abs(beta) < 1e-4
    lowest = np.where(is_zero | (beta > 0), u - epsilon, u + epsilon)[beta < C - 1e-4].max()
    highest = np.where(is_zero | (beta < 0), u + epsilon, u - epsilon)[beta > 1e-4 - C].min()
    return (lowest + highest) / 2


def svr_offset__by_a_bounded_search(beta, K, y, C, epsilon):
    f = K @ beta
    bounds = (min(y - f) - epsilon, max(y - f) + epsilon)
    return optimize.minimize_scalar(
        lambda b: sum(insensitive_loss(y, f + b, epsilon)), bounds=bounds, method="bounded"
    ).x
