"""Other correct solutions of 06-kernels. Each is named task__idea, and must earn full marks."""

import itertools
import math

import cvxpy as cp
import numpy as np
from scipy import optimize, spatial


def quadratic_features__row_by_row(X, c):
    return [
        [v * v for v in x]
        + [math.sqrt(2) * u * v for u, v in itertools.combinations(x, 2)]
        + [math.sqrt(2 * c) * v for v in x]
        + [c]
        for x in X
    ]


def quadratic_features__from_outer_products(X, c):
    outer = np.einsum("nd,ne->nde", X, X)
    above = ~np.tri(X.shape[1], dtype=bool)
    blocks = [np.einsum("ndd->nd", outer), 2**0.5 * outer[:, above], (2 * c) ** 0.5 * X]
    return np.pad(np.hstack(blocks), [(0, 0), (0, 1)], constant_values=c)


def polynomial_gram__by_loops(A, B, degree, c):
    return [[(math.fsum(a * b) + c) ** degree for b in B] for a in A]


def polynomial_gram__by_the_binomial_theorem(A, B, degree, c):
    return sum(math.comb(degree, m) * c ** (degree - m) * (A @ B.T) ** m for m in range(degree + 1))


def gaussian_gram__by_loops(A, B, gamma):
    return [[math.exp(-gamma * math.dist(a, b) ** 2) for b in B] for a in A]


def gaussian_gram__centred_then_expanded(A, B, gamma):
    A, B = A - B.mean(axis=0), B - B.mean(axis=0)
    return np.exp(-gamma * (np.add.outer((A * A).sum(1), (B * B).sum(1)) - 2 * A @ B.T))


def gaussian_gram__on_rescaled_points(A, B, gamma):
    return np.exp(-spatial.distance.cdist(gamma**0.5 * A, gamma**0.5 * B, "sqeuclidean"))


def is_gram_matrix__by_cholesky(K):
    if not K.any():
        return True
    K = K / np.linalg.norm(K, 2)
    try:
        np.linalg.cholesky(K + 1e-8 * np.eye(len(K)))
    except np.linalg.LinAlgError:
        return False
    return np.allclose(K, K.T)


def is_gram_matrix__by_general_eigenvalues(K):
    values = np.linalg.eigvals(K).real
    return abs(K - K.T).max() <= 1e-8 * abs(K).max() and min(values) >= -1e-8 * max(abs(values))


def is_gram_matrix__by_the_symmetric_part(K):
    values = np.linalg.eigvalsh((K + K.T) / 2)
    return np.allclose(K, K.T, rtol=0, atol=1e-8 * abs(K).max()) & np.all(
        values >= -1e-8 * abs(values).max()
    )


def is_gram_matrix__by_allclose_with_a_scaled_atol(K):
    if not np.allclose(K, K.T, atol=1e-8 * abs(K).max()):
        return False
    return np.linalg.eigvalsh(K, "U")[0] >= -1e-8 * np.linalg.norm(K, 2)


def kernel_dual__default_solver(K, y, C):
    a = cp.Variable(len(y))
    gain = cp.sum(a) - cp.quad_form(cp.multiply(a, y), cp.psd_wrap(K)) / 2
    cp.Problem(cp.Maximize(gain), [a >= 0, a <= C, a @ y == 0]).solve()
    return a.value


def kernel_dual__square_root_and_scs(K, y, C):
    values, vectors = np.linalg.eigh(K)
    features = vectors * np.sqrt(values.clip(min=0))
    a = cp.Variable(len(y))
    cost = cp.sum_squares(features.T @ cp.multiply(a, y)) / 2 - cp.sum(a)
    cp.Problem(cp.Minimize(cost), [a >= 0, a <= C, a @ y == 0]).solve(solver=cp.SCS)
    return a.value


def kernel_dual__signed_unknowns_and_a_ridge(K, y, C):
    signed = cp.Variable(len(y))
    gain = y @ signed - cp.quad_form(signed, cp.psd_wrap(K + 1e-8 * np.eye(len(y)))) / 2
    box = [signed >= np.minimum(0, C * y), signed <= np.maximum(0, C * y)]
    cp.Problem(cp.Maximize(gain), [*box, cp.sum(signed) == 0]).solve(solver=cp.CLARABEL)
    return y * signed.value


def kernel_dual__twins_share_unevenly(K, y, C):
    a = cp.Variable(len(y), bounds=[0, C])
    cost = cp.quad_form(a, cp.psd_wrap(np.diag(y) @ K @ np.diag(y))) - 2 * cp.sum(a)
    cp.Problem(cp.Minimize(cost), [y @ a == 0]).solve()
    alpha = a.value
    for i, j in itertools.combinations(range(len(y)), 2):
        if y[i] == y[j] and np.array_equal(K[i], K[j]):
            moved = min(alpha[j], C - alpha[i])
            alpha[[i, j]] += moved, -moved
    return alpha


def kernel_dual__by_scipy(K, y, C):
    Q = K * np.outer(y, y)
    return optimize.minimize(
        lambda a: (a @ Q @ a / 2 - a.sum(), Q @ a - 1),
        np.zeros(len(y)),
        jac=True,
        method="SLSQP",
        bounds=[(0, C)] * len(y),
        constraints={"type": "eq", "fun": lambda a: a @ y, "jac": lambda a: y},
        options={"ftol": 1e-12, "maxiter": 500},
    ).x


def kernel_offset__from_the_freest_point(alpha, K, y, C):
    i = np.argmin(np.abs(alpha - C / 2))
    return y[i] - sum(alpha[j] * y[j] * K[j, i] for j in range(len(y)))


def kernel_offset__median_after_dropping_zeros(alpha, K, y, C):
    kept = alpha > 1e-4 * C
    alpha, K, y = alpha[kept], K[np.ix_(kept, kept)], y[kept]
    return np.median((y - (K * y) @ alpha)[alpha < (1 - 1e-4) * C])


def kernel_offset__after_snapping_to_the_bounds(alpha, K, y, C):
    alpha = np.select([alpha <= 1e-4 * C, alpha >= C - 1e-4 * C], [0, C], alpha)
    return np.mean([y[i] - K[i] @ (alpha * y) for i in range(len(y)) if 0 < alpha[i] < C])


def kernel_scores__one_support_vector_at_a_time(kernel, X_new, X, y, alpha, b):
    scores = np.full(len(X_new), b)
    for j in np.flatnonzero(alpha):
        scores += alpha[j] * y[j] * kernel(X_new, X[[j]])[:, 0]
    return scores


def kernel_scores__class_against_class(kernel, X_new, X, y, alpha, b):
    plus, minus = (alpha[side] @ kernel(X[side], X_new) for side in (y > 0, y < 0))
    return list(plus - minus + b)


def kernel_scores__one_pair_at_a_time(kernel, X_new, X, y, alpha, b):
    votes = list(zip(alpha * y, X, strict=True))
    return [b + sum(v * kernel(x[None], z[None])[0, 0] for v, x in votes) for z in X_new]
