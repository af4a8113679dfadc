"""The tasks of 08-representer-svr."""

from collections.abc import Sequence
from typing import Any

import cvxpy as cp
import numpy as np
from numpy.random import Generator
from scipy import linalg

from slmcourse.draws import Draw, beside, each, labels, magnitude, only, tidy
from slmcourse.tasks import Case, Group, task
from slmlib import kernels, logistic, losses, representer, svm

Array = np.ndarray

REPRESENTER, REGRESSION = "12-representer-theorem", "13-support-vector-regression"
SOLVED: dict[str, Any] = {"rtol": 1e-3, "atol": 1e-2, "ruled_out": ["sklearn.svm"]}

ONE_ROW = {"w": np.array([1.0, 3.0]), "X": np.array([[2.0, 1.0]])}
TWO_ROWS = {"w": np.array([1.0, -2.0, 3.0]), "X": np.array([[1.0, 0.0, 0.0], [1.0, 1.0, 0.0]])}
COUPLED = np.array([[2.0, 1.0], [1.0, 3.0]])


def rows_of_rank(rng: Generator, n: int, d: int, rank: int, scale: float, extra: str) -> Array:
    """Small whole numbers keep the dependence exact, and the rank is never in doubt."""
    while True:
        basis = tidy(rng, (rank, d), step=1)
        X = np.vstack([basis, tidy(rng, (n - rank, rank), -1, 1) @ basis])
        if extra:  # in front, where an answer that keeps the first rows takes it for independent
            X = np.vstack([X[0] * (extra == "repeat") + 0.0, X])
        X = np.round(scale * X, 12)
        lengths = np.linalg.svd(X, compute_uv=False)
        # SciPy's least squares has so low a cut-off that it sometimes counts rounding as rank.
        is_clear = all(linalg.lstsq(A, np.ones(len(A)))[2] == rank for A in (X, X.T, X @ X.T))
        is_oblique = rank == 1 or basis[0] @ basis[1] != 0
        if is_clear and is_oblique and lengths[rank - 1] > 0.1 * lengths[0]:
            return X


def span(
    rng: Generator, n: int, d: int, rank: int, scale: float = 1, size: float = 1, extra: str = ""
) -> Case:
    """`scale` is that of X, and `size` that of w. An `extra` row is a "repeat" or "zero"."""
    while True:
        w, X = tidy(rng, d), rows_of_rank(rng, n, d, rank, scale, extra)
        has_both_signs = d == 1 or w.min() < 0 < w.max()
        parts = representer.split(w, X)
        if has_both_signs and parts.parallel @ w > 0.1 and (rank == d or parts.residual > 0.3):
            return {"w": np.round(size * w, 12), "X": X}


def narrow_span(rng: Generator, d: int, is_short: bool) -> Case:
    """A direction that only a short row, or a small angle, adds. A coarse cut-off loses it."""
    case = span(rng, 2, d, 2)
    first, second = case["X"]
    second = np.round(0.004 * second + (0 if is_short else first), 12)
    return {"w": case["w"], "X": np.array([first, second])}


@task(
    points=2,
    see=f"{REPRESENTER}#splitting-the-weights",
    visible=[
        ONE_ROW,
        TWO_ROWS,
        {"w": ONE_ROW["w"], "X": np.array([[1.0, 1.0], [2.0, 2.0]])},
        {"w": ONE_ROW["w"], "X": np.array([[0.0, 0.0], [1.0, 0.0]])},
    ],
    hidden=[
        Group(
            "independent points",
            each(span, (1, 2, 1), (2, 3, 2), (2, 2, 2), (1, 1, 1), (6, 15, 6)),
            share=3,
        ),
        Group(
            "dependent points, or N > D",
            each(span, (2, 2, 1), (4, 6, 2), (6, 4, 3), (4, 2, 2), (2, 3, 2, 1, 1, "repeat")),
            share=3,
        ),
        Group("a point at the origin", each(span, (1, 2, 1), (2, 4, 2), extra="zero")),
        Group(
            "very small or very large numbers",
            each(span, (1, 2, 1, 1e-4), (3, 4, 2, 1e-4), (3, 4, 2, 1e3, 1e3), (2, 3, 2, 1, 1e-3)),
        ),
        Group("nearly parallel rows, or a short one", each(narrow_span, (3, False), (3, True))),
    ],
    atol=1e-6,
)
def span_projection(w: Array, X: Array) -> Array:
    return representer.split(w, X).parallel


@span_projection.mistake(
    "This is what you get by adding up the projections on the single rows. That works only for "
    "orthogonal rows: otherwise a direction that two rows share is counted twice."
)
def row_by_row(w: Array, X: Array) -> Array:
    return sum(x * (x @ w) / (x @ x) for x in X if x.any())


@span_projection.mistake(
    "This is XᵀXw, which has the scores Xw as its coefficients. They are the right side of the "
    "equations XXᵀβ = Xw, which are still to be solved."
)
def scores_as_coefficients(w: Array, X: Array) -> Array:
    return X.T @ X @ w


@span_projection.mistake("This is the orthogonal part. The task asks for the part in the span.")
def orthogonal_part(w: Array, X: Array) -> Array:
    return w - X.T @ np.linalg.lstsq(X.T, w, rcond=1e-10)[0]


@span_projection.mistake(
    "This is what you get from a basis with a vector for every row, as a plain QR factorisation "
    "gives. If a row depends on the others, that basis spans more than the rows do."
)
def too_many_basis_vectors(w: Array, X: Array) -> Array:
    Q = np.linalg.qr(X.T)[0]
    return Q @ (Q.T @ w)


@span_projection.mistake("These are the coefficients β. The projection is Xᵀβ.")
def coefficients_returned(w: Array, X: Array) -> Array:
    return np.linalg.lstsq(X.T, w, rcond=1e-10)[0]


@span_projection.mistake(
    "This is what you get by adding up the projections on the single rows. That works only for "
    "orthogonal rows, and a row of zeros gives NaN."
)
def row_by_row_with_nan(w: Array, X: Array) -> Array:
    return sum(x * (x @ w) / (x @ x) for x in X)


def comparison(rng: Generator, lam: float, *shape: Any, penalty: str) -> Case:
    """The largest score is on the wrong side, and the second largest on the right side."""
    case = span(rng, *shape)
    scores = case["X"] @ case["w"]
    y, order = labels(rng, len(scores)), np.argsort(-np.abs(scores))
    for i, side in zip(order, (-1.0, 1.0), strict=False):
        y[i] = side if scores[i] > 0 else -side
    return {**case, "y": y, "lam": lam and magnitude(rng, lam, 2 * lam), "penalty": penalty}


# λ, then the arguments of `span`. Rows scaled by 0.02 put all the margins between −1 and 1.
ORDINARY: list[Any] = [(0.2, 1, 2, 1), (2, 2, 3, 2), (0, 2, 3, 2), (0.2, 6, 5, 3), (2, 4, 2, 2)]
ORDINARY += [(0.2, 3, 4, 3, 0.02)]
EXTREME = (1e-4, 1, 2, 1, 1, 1e3), (1e3, 2, 3, 2, 1e3, 1e-4), (0.2, 3, 4, 2, 1e-4)


@task(
    points=3,
    see=f"{REPRESENTER}#the-theorem",
    visible=[
        TWO_ROWS | {"y": np.array([-1.0, 1.0]), "lam": 0.5, "penalty": "l2"},
        TWO_ROWS | {"y": np.array([-1.0, 1.0]), "lam": 0.5, "penalty": "l1"},
        ONE_ROW | {"y": np.array([1.0]), "lam": 1.0, "penalty": "l1"},
    ],
    hidden=[
        Group("the L2 penalty", each(comparison, *ORDINARY, penalty="l2"), share=3),
        Group("the L1 penalty", each(comparison, *ORDINARY, penalty="l1"), share=3),
        Group("the L2 penalty at extreme scales", each(comparison, *EXTREME, penalty="l2")),
        Group("the L1 penalty at extreme scales", each(comparison, *EXTREME, penalty="l1")),
    ],
    parts=("the distance", "L(w)", "L(w∥)"),
    atol=1e-6,
    uses=["span_projection"],
)
def representer_check(w: Array, X: Array, y: Array, lam: float, penalty: Any) -> tuple[float, ...]:
    report = representer.check(w, X, y, losses.hinge, lam, penalty=penalty)
    return report.residual, report.objective, report.projected_objective


@representer_check.mistake(
    "This is what you get if the L2 penalty is the norm itself. It is the squared norm."
)
def unsquared_penalty(w: Array, X: Array, y: Array, lam: float, penalty: str) -> tuple[Any, ...]:
    both = np.array([w, span_projection(w, X)])
    size = np.linalg.norm(both, 1 if penalty == "l1" else 2, axis=1)
    return np.linalg.norm(w - both[1]), *(np.maximum(1 - y * (both @ X.T), 0).sum(1) + lam * size)


@representer_check.mistake("Your first number is the square of the distance.")
def squared_distance(w: Array, X: Array, y: Array, lam: float, penalty: str) -> tuple[Any, ...]:
    both = np.array([w, span_projection(w, X)])
    size = np.sum(np.abs(both) if penalty == "l1" else both**2, axis=1)
    return np.sum((w - both[1]) ** 2), *(np.maximum(1 - y * (both @ X.T), 0).sum(1) + lam * size)


@representer_check.mistake(
    "Both of your objectives equal L(w). The projection has a penalty of its own, and that is the "
    "only term in which the two differ."
)
def penalty_of_w_twice(w: Array, X: Array, y: Array, lam: float, penalty: str) -> tuple[Any, ...]:
    size = np.sum(np.abs(w) if penalty == "l1" else w**2)
    value = np.maximum(1 - y * (X @ w), 0).sum() + lam * size
    return np.linalg.norm(w - span_projection(w, X)), value, value


@representer_check.mistake(
    "This is what you get with the mean of the hinge losses. The objective has their sum."
)
def mean_hinge(w: Array, X: Array, y: Array, lam: float, penalty: str) -> tuple[Any, ...]:
    both = np.array([w, span_projection(w, X)])
    size = np.sum(np.abs(both) if penalty == "l1" else both**2, axis=1)
    loss = np.maximum(1 - y * (both @ X.T), 0).mean(1)
    return np.linalg.norm(w - both[1]), *(loss + lam * size)


@representer_check.mistake(
    "This is what you get if the penalty is added once for each point. It stands outside the sum."
)
def penalty_per_point(w: Array, X: Array, y: Array, lam: float, penalty: str) -> tuple[Any, ...]:
    both = np.array([w, span_projection(w, X)])
    size = np.sum(np.abs(both) if penalty == "l1" else both**2, axis=1)
    loss = np.maximum(1 - y * (both @ X.T), 0).sum(1)
    return np.linalg.norm(w - both[1]), *(loss + len(y) * lam * size)


@representer_check.mistake(
    "This is what you get if the L1 penalty adds up the weights with their signs, so that they "
    "cancel."
)
def signed_l1(w: Array, X: Array, y: Array, lam: float, penalty: str) -> tuple[Any, ...]:
    both = np.array([w, span_projection(w, X)])
    size = np.sum(both if penalty == "l1" else both**2, axis=1)
    loss = np.maximum(1 - y * (both @ X.T), 0).sum(1)
    return np.linalg.norm(w - both[1]), *(loss + lam * size)


@representer_check.mistake(
    "Your first number is the difference of two lengths, ‖w‖ − ‖w∥‖. The distance is the length "
    "of a difference."
)
def difference_of_norms(w: Array, X: Array, y: Array, lam: float, penalty: str) -> tuple[Any, ...]:
    both = np.array([w, span_projection(w, X)])
    size = np.sum(np.abs(both) if penalty == "l1" else both**2, axis=1)
    loss = np.maximum(1 - y * (both @ X.T), 0).sum(1)
    return np.linalg.norm(w) - np.linalg.norm(both[1]), *(loss + lam * size)


@representer_check.mistake(
    "Under the L1 penalty your first number is an L1 norm. The distance is Euclidean under either "
    "penalty."
)
def manhattan_distance(w: Array, X: Array, y: Array, lam: float, penalty: str) -> tuple[Any, ...]:
    both = np.array([w, span_projection(w, X)])
    size = np.sum(np.abs(both) if penalty == "l1" else both**2, axis=1)
    loss = np.maximum(1 - y * (both @ X.T), 0).sum(1)
    return np.linalg.norm(w - both[1], 1 if penalty == "l1" else 2), *(loss + lam * size)


@representer_check.mistake(
    "This is what you get if a margin above 1 has a negative loss. The hinge is 0 there."
)
def uncut_hinge(w: Array, X: Array, y: Array, lam: float, penalty: str) -> tuple[Any, ...]:
    both = np.array([w, span_projection(w, X)])
    size = np.sum(np.abs(both) if penalty == "l1" else both**2, axis=1)
    loss = (1 - y * (both @ X.T)).sum(1)
    return np.linalg.norm(w - both[1]), *(loss + lam * size)


def gram(X: Array, kernel: str) -> Array:
    """A "linear" one is singular if N > D. A "ridge" makes it regular, and keeps it round."""
    if kernel == "Gaussian":
        return kernels.Gaussian(gamma=0.5)(X, X)
    return np.round(X @ X.T + (kernel == "ridge") * np.eye(len(X)), 12)


def two_classes(
    rng: Generator, positive: int, negative: int, lam: float, kernel: str, *, twin: bool = False
) -> Case:
    """With `twin`, one point occurs under both labels."""
    y = labels(rng, positive + negative, positive)
    X = tidy(rng, (len(y), 2), -1, 1) + 0.5 * y[:, None] + [1.0, 0.0]
    if twin:
        X[y.argmin()] = X[y.argmax()]
    return {"K": gram(X, kernel), "y": y, "lam": lam and magnitude(rng, lam, 1.5 * lam)}


def narrow_gap(rng: Generator, side: float, gap: float) -> Case:
    """Close points away from the origin need a large β and b. Below a gap of 0.25, λ matters."""
    x = tidy(rng, None, 0.5, 1, 0.1) + np.array([0.0, gap, tidy(rng, None, 0.7, 1, 0.1)])
    y, order = side * np.array([1.0, -1.0, -1.0]), rng.permutation(3)
    return {"K": gram(x[order, None], "linear"), "y": y[order], "lam": magnitude(rng, 0.016, 0.03)}


def hinge_certificate(result: tuple[Array, float], case: Case) -> tuple[Array, float]:
    """β is judged by its scores. Where those are right, the objective judges b."""
    beta, b = result
    scores = case["K"] @ beta
    return scores, losses.hinge(case["y"] * (scores + b)).sum() + case["lam"] * beta @ scores


@task(
    points=4,
    see=f"{REPRESENTER}#the-kernel-primal",
    visible=[
        {"K": 2 * np.eye(3), "y": np.array([1.0, 1.0, -1.0]), "lam": 1.0},
        {"K": COUPLED, "y": np.array([1.0, -1.0]), "lam": 0.25},
    ],
    hidden=[
        Group(
            "a regular Gram matrix",
            each(two_classes, (1, 2, 1.5, "ridge"), (7, 4, 0.3, "Gaussian"), (1, 1, 0.2, "ridge")),
            share=3,
        ),
        Group(
            "a singular Gram matrix, and a point with both labels",
            each(two_classes, (3, 2, 0.5, "linear"), (4, 7, 0.4, "Gaussian"), twin=True),
            share=2,
        ),
        Group("a weak penalty, and a large offset", each(narrow_gap, (1, 0.5), (-1, 0.2))),
        Group("a strong penalty", each(two_classes, (2, 2, 10, "ridge"), (1, 5, 5, "linear"))),
    ],
    parts=("β", "b"),
    certificate=hinge_certificate,
    **SOLVED,
)
def kernel_hinge_primal(K: Array, y: Array, lam: float) -> tuple[Array, float]:
    machine = svm.kernel_primal(K, y, lam, kernel="precomputed")
    return machine.coefficients, machine.b


@kernel_hinge_primal.mistake(
    "This is what you get with the penalty λβᵀβ. The squared norm of the weights is βᵀKβ.",
    see=f"{REPRESENTER}#pitfall-penalising-the-coefficients",
)
def coefficients_penalised(K: Array, y: Array, lam: float) -> tuple[Any, Any]:
    beta, b = cp.Variable(len(y)), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, K @ beta + b)))
    cp.Problem(cp.Minimize(loss + lam * cp.sum_squares(beta))).solve(solver=cp.CLARABEL)
    return beta.value, b.value


@kernel_hinge_primal.mistake(
    "This is what you get if β is kept non-negative, as multipliers are. These coefficients take "
    "either sign."
)
def sign_constraint(K: Array, y: Array, lam: float) -> tuple[Any, Any]:
    beta, b = cp.Variable(len(y), nonneg=True), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, K @ beta + b)))
    cp.Problem(cp.Minimize(loss + lam * cp.quad_form(beta, cp.psd_wrap(K)))).solve(cp.CLARABEL)
    return beta.value, b.value


@kernel_hinge_primal.mistake(
    "These are the α of the form w = Σαᵢyᵢφ(xᵢ). The task's coefficients include the label: βᵢ = "
    "αᵢyᵢ."
)
def labels_left_out(K: Array, y: Array, lam: float) -> tuple[Any, Any]:
    beta, b = cp.Variable(len(y)), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, K @ beta + b)))
    cp.Problem(cp.Minimize(loss + lam * cp.quad_form(beta, cp.psd_wrap(K)))).solve(cp.CLARABEL)
    return y * beta.value, b.value


@kernel_hinge_primal.mistake(
    "This is the optimum for half the given λ, as with a factor ½ on the penalty or with C = 1/λ. "
    "The penalty is λβᵀKβ."
)
def halved_penalty(K: Array, y: Array, lam: float) -> tuple[Any, Any]:
    beta, b = cp.Variable(len(y)), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, K @ beta + b)))
    cp.Problem(cp.Minimize(loss + lam / 2 * cp.quad_form(beta, cp.psd_wrap(K)))).solve(cp.CLARABEL)
    return beta.value, b.value


@kernel_hinge_primal.mistake(
    "This is the optimum for N times the given λ. You get it if the losses are averaged, or if "
    "the penalty is added once for each point."
)
def averaged_hinge(K: Array, y: Array, lam: float) -> tuple[Any, Any]:
    beta, b = cp.Variable(len(y)), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, K @ beta + b))) / len(y)
    penalty = cp.quad_form(beta, cp.psd_wrap(K))
    cp.Problem(cp.Minimize(loss + lam * penalty)).solve(cp.CLARABEL)
    return beta.value, b.value


@kernel_hinge_primal.mistake(
    "This is what you get with the penalty λ‖Kβ‖², which has K twice. The squared norm of the "
    "weights is βᵀKβ."
)
def scores_penalised(K: Array, y: Array, lam: float) -> tuple[Any, Any]:
    beta, b = cp.Variable(len(y)), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, K @ beta + b)))
    penalty = cp.sum_squares(K @ beta)
    cp.Problem(cp.Minimize(loss + lam * penalty)).solve(cp.CLARABEL)
    return beta.value, b.value


@kernel_hinge_primal.mistake(
    "This is what you get if b² is part of the penalty. The offset should be free."
)
def hinge_offset_penalised(K: Array, y: Array, lam: float) -> tuple[Any, Any]:
    beta, b = cp.Variable(len(y)), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, K @ beta + b)))
    penalty = cp.quad_form(beta, cp.psd_wrap(K)) + b**2
    cp.Problem(cp.Minimize(loss + lam * penalty)).solve(cp.CLARABEL)
    return beta.value, b.value


@kernel_hinge_primal.mistake(
    "This is what you get if each hinge loss is squared. The objective adds them as they are."
)
def squared_hinge(K: Array, y: Array, lam: float) -> tuple[Any, Any]:
    beta, b = cp.Variable(len(y)), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, K @ beta + b)) ** 2)
    penalty = cp.quad_form(beta, cp.psd_wrap(K))
    cp.Problem(cp.Minimize(loss + lam * penalty)).solve(cp.CLARABEL)
    return beta.value, b.value


@kernel_hinge_primal.mistake(
    "This is the best model with b = 0. The offset is an unknown too, and belongs in every score."
)
def no_offset(K: Array, y: Array, lam: float) -> tuple[Any, Any]:
    beta = cp.Variable(len(y))
    loss = cp.sum(cp.pos(1 - cp.multiply(y, K @ beta)))
    cp.Problem(cp.Minimize(loss + lam * cp.quad_form(beta, cp.psd_wrap(K)))).solve(cp.CLARABEL)
    return beta.value, 0.0


def expansion(rng: Generator, *setting: Any, size: float = 1) -> Case:
    """The `setting` is that of `two_classes`."""
    case = two_classes(rng, *setting)
    return {"beta": size * tidy(rng, len(case["y"]), -1, 1, 0.25) + 0.0, **case}


def far_margins(rng: Generator, reach: float, *setting: Any) -> Case:
    """One margin is below −`reach`, and another above `reach`."""
    while True:
        case = expansion(rng, *setting)
        margins = case["y"] * (case["K"] @ case["beta"])
        if (least := min(-margins.min(), margins.max())) > np.abs(margins).max() / 4:
            return {**case, "beta": case["beta"] * (reach / 10) * np.ceil(10 / least)}


@task(
    points=3,
    see=f"{REPRESENTER}#kernel-logistic-regression",
    visible=[
        {"beta": np.array([1.0, -0.5]), "K": COUPLED, "y": np.array([1.0, -1.0]), "lam": 0.5},
        {"beta": np.array([500.0, 0.0]), "K": COUPLED, "y": np.array([-1.0, 1.0]), "lam": 0.0},
    ],
    hidden=[
        Group(
            "moderate margins",
            each(
                expansion,
                (1, 1, 0.2, "ridge"),
                (1, 1, 0, "ridge"),
                (1, 2, 2, "linear"),
                (6, 4, 0.3, "Gaussian"),
                (2, 3, 0, "Gaussian"),
                (3, 2, 500, "linear"),
            ),
            share=4,
        ),
        Group(
            "one class, or one point",
            each(expansion, (1, 0, 0.2, "ridge"), (0, 1, 2, "ridge"), (0, 3, 0.2, "ridge")),
        ),
        Group("β = 0", each(expansion, (1, 1, 0.2, "ridge"), (2, 3, 2, "Gaussian"), size=0)),
        Group(
            "margins far from 0",
            each(
                far_margins,
                (40, 1, 1, 0, "ridge"),
                (1000, 1, 1, 0, "ridge"),
                (1000, 1, 1, 0.2, "ridge"),
                (2000, 3, 4, 1e-5, "linear"),
            ),
            share=3,
        ),
    ],
    parts=("the value", "the gradient"),
    atol=1e-6,
)
def kernel_logistic_objective(beta: Array, K: Array, y: Array, lam: float) -> tuple[float, Array]:
    value = logistic.objective(beta, K, y, 0.0) + lam * beta @ K @ beta
    return value, logistic.gradient(beta, K, y, 0.0) + 2 * lam * K @ beta


@kernel_logistic_objective.mistake(
    "This is ordinary logistic regression on the columns of K, with the penalty λβᵀβ. The penalty "
    "is λβᵀKβ.",
    see=f"{REPRESENTER}#pitfall-penalising-the-coefficients",
)
def gram_as_features(beta: Array, K: Array, y: Array, lam: float) -> tuple[float, Array]:
    m = y * (K @ beta)
    value = np.logaddexp(0, -m).sum() + lam * beta @ beta
    return value, 2 * lam * beta - K @ (y / (1 + np.exp(m)))


@kernel_logistic_objective.mistake(
    "The value is right, but the gradient lacks its factor K. Each coefficient moves every score."
)
def no_chain_rule(beta: Array, K: Array, y: Array, lam: float) -> tuple[float, Array]:
    m = y * (K @ beta)
    value = np.logaddexp(0, -m).sum() + lam * beta @ K @ beta
    return value, 2 * lam * beta - y / (1 + np.exp(m))


@kernel_logistic_objective.mistake(
    "The value is right, but the penalty's part of the gradient is half of what it should be. β "
    "occurs twice in λβᵀKβ."
)
def no_factor_two(beta: Array, K: Array, y: Array, lam: float) -> tuple[float, Array]:
    m = y * (K @ beta)
    value = np.logaddexp(0, -m).sum() + lam * beta @ K @ beta
    return value, K @ (lam * beta - y / (1 + np.exp(m)))


@kernel_logistic_objective.mistake(
    "For a badly misclassified point your value is infinite, as when e^(−m) overflows or its "
    "sigmoid rounds to 0. Compute ln(1 + e^(−m)) without forming either.",
    see="03-logistic-regression#pitfall-the-formula-overflows",
)
def infinite_value(beta: Array, K: Array, y: Array, lam: float) -> tuple[float, Array]:
    m = y * (K @ beta)
    value = np.log(1 + np.exp(-m)).sum() + lam * beta @ K @ beta
    return value, K @ (2 * lam * beta - y / (1 + np.exp(m)))


@kernel_logistic_objective.mistake(
    "The value is right, but the gradient lacks the labels. The margin is y times the score, so "
    "the chain rule brings out a factor y."
)
def unlabelled_gradient(beta: Array, K: Array, y: Array, lam: float) -> tuple[float, Array]:
    m = y * (K @ beta)
    value = np.logaddexp(0, -m).sum() + lam * beta @ K @ beta
    return value, K @ (2 * lam * beta - 1 / (1 + np.exp(m)))


@kernel_logistic_objective.mistake(
    "The value is right, but the penalty's part of the gradient is 2λβ. That is the gradient of "
    "λβᵀβ, and the penalty is λβᵀKβ."
)
def penalty_gradient_without_gram(
    beta: Array, K: Array, y: Array, lam: float
) -> tuple[float, Array]:
    m = y * (K @ beta)
    value = np.logaddexp(0, -m).sum() + lam * beta @ K @ beta
    return value, 2 * lam * beta - K @ (y / (1 + np.exp(m)))


@kernel_logistic_objective.mistake(
    "The value is right, but the loss's part of the gradient is taken with respect to the scores. "
    "The chain rule has one more step, from the scores to β."
)
def loss_gradient_without_gram(beta: Array, K: Array, y: Array, lam: float) -> tuple[float, Array]:
    m = y * (K @ beta)
    value = np.logaddexp(0, -m).sum() + lam * beta @ K @ beta
    return value, 2 * lam * K @ beta - y / (1 + np.exp(m))


@kernel_logistic_objective.mistake(
    "The value is right, but the loss's part of the gradient has the wrong sign. The loss falls "
    "as the margin grows."
)
def uphill_loss(beta: Array, K: Array, y: Array, lam: float) -> tuple[float, Array]:
    m = y * (K @ beta)
    value = np.logaddexp(0, -m).sum() + lam * beta @ K @ beta
    return value, K @ (2 * lam * beta + y / (1 + np.exp(m)))


@kernel_logistic_objective.mistake(
    "The value is right, but the gradient weights each point by σ(m). The points that pull "
    "hardest should be those with negative margins."
)
def weight_of_the_right_label(beta: Array, K: Array, y: Array, lam: float) -> tuple[float, Array]:
    m = y * (K @ beta)
    value = np.logaddexp(0, -m).sum() + lam * beta @ K @ beta
    return value, K @ (2 * lam * beta - y / (1 + np.exp(-m)))


@kernel_logistic_objective.mistake(
    "This is what you get with the mean of the losses. The objective has their sum."
)
def mean_logistic(beta: Array, K: Array, y: Array, lam: float) -> tuple[float, Array]:
    m = y * (K @ beta)
    value = np.logaddexp(0, -m).mean() + lam * beta @ K @ beta
    return value, K @ (2 * lam * beta - y / (1 + np.exp(m)) / len(y))


@kernel_logistic_objective.mistake(
    "This is what you get if the value has the penalty once for each point. It stands outside the "
    "sum."
)
def penalty_in_the_sum(beta: Array, K: Array, y: Array, lam: float) -> tuple[float, Array]:
    m = y * (K @ beta)
    value = np.sum(np.logaddexp(0, -m) + lam * beta @ K @ beta)
    return value, K @ (2 * lam * beta - y / (1 + np.exp(m)))


@kernel_logistic_objective.mistake(
    "This is what you get if 1e-15 is added inside the logarithm: no point can then cost more "
    "than 34.5. The true loss keeps growing as the margin falls.",
    see="03-logistic-regression#pitfall-the-formula-overflows",
)
def padded_logarithm(beta: Array, K: Array, y: Array, lam: float) -> tuple[float, Array]:
    m = y * (K @ beta)
    value = lam * beta @ K @ beta - np.log(1 / (1 + np.exp(-m)) + 1e-15).sum()
    return value, K @ (2 * lam * beta - y / (1 + np.exp(m)))


@kernel_logistic_objective.mistake(
    "The value is right, but a badly misclassified point makes the gradient NaN, as when e^(−m) / "
    "(1 + e^(−m)) becomes ∞/∞.",
    see="03-logistic-regression#pitfall-the-formula-overflows",
)
def infinite_quotient(beta: Array, K: Array, y: Array, lam: float) -> tuple[float, Array]:
    m = y * (K @ beta)
    value = np.logaddexp(0, -m).sum() + lam * beta @ K @ beta
    return value, K @ (2 * lam * beta - y * np.exp(-m) / (1 + np.exp(-m)))


def predictions(rng: Generator, n: int, width: float, scale: float = 1, level: float = 0) -> Case:
    """The first residuals lie above, below and inside the tube, whose ε is about `width`."""
    epsilon = width * tidy(rng, None, 0.5, 1, 0.25)
    residuals = tidy(rng, n, step=0.25)
    beyond = epsilon + tidy(rng, 2, 0.5, 3)
    residuals[:4] = np.array([beyond[0], -beyond[1], epsilon / 2, 0])[:n]
    f = tidy(rng, n) + level
    y, f = np.round(scale * rng.permutation([f + residuals, f], axis=1), 12)
    return {"y": y, "f": f, "epsilon": round(scale * epsilon, 12)}


def at_the_edge(rng: Generator, side: float) -> Case:
    epsilon, f = tidy(rng, None, 0.5, 3), tidy(rng, 3)
    return {"y": f + side * beside(rng, epsilon, 2**-14), "f": f, "epsilon": epsilon}


@task(
    points=1,
    see=f"{REGRESSION}#the-insensitive-loss",
    visible=[
        {"y": np.array([1.0, 2.0, 3.0]), "f": np.array([3.0, 2.25, 2.0]), "epsilon": 0.5},
        {"y": np.array([-1.0]), "f": np.array([0.5]), "epsilon": 0.0},
    ],
    hidden=[
        Group(
            "points above, below and inside the tube",
            each(predictions, (1, 0.5), (3, 0.5), (3, 4), (12, 1)),
            share=3,
        ),
        Group("no tube: ε = 0", each(predictions, (2, 0), (8, 0))),
        Group("points on the edge, and just beside it", each(at_the_edge, 1, -1)),
        Group(
            "very small or very large numbers",
            each(predictions, (3, 1, 1e-4), (3, 1, 1e6), (3, 1, 1, 1e6)),
        ),
    ],
    atol=1e-6,
)
def insensitive_loss(y: Array, f: Array, epsilon: float) -> Array:
    return losses.epsilon_insensitive(y - f, epsilon)


@insensitive_loss.mistake(
    "Only targets above the tube cost anything here. Those below it should cost as much."
)
def one_edge(y: Array, f: Array, epsilon: float) -> Array:
    return np.maximum(y - f - epsilon, 0)


@insensitive_loss.mistake(
    "Outside the tube your loss is the whole residual. Only the part beyond the edge counts."
)
def from_the_centre(y: Array, f: Array, epsilon: float) -> Array:
    return np.where(np.abs(y - f) > epsilon, np.abs(y - f), 0)


@insensitive_loss.mistake("Inside the tube your loss is negative. It should be 0 there.")
def refund_inside(y: Array, f: Array, epsilon: float) -> Array:
    return np.abs(y - f) - epsilon


@insensitive_loss.mistake(
    "Only targets below the tube cost anything here. Those above it should cost as much."
)
def other_edge(y: Array, f: Array, epsilon: float) -> Any:
    return np.maximum(f - y - epsilon, 0)


@insensitive_loss.mistake(
    "This is |y − f − ε|, which is 0 at one edge only. The size of the residual comes first, and "
    "ε is taken from that."
)
def shifted_centre(y: Array, f: Array, epsilon: float) -> Any:
    return np.abs(y - f - epsilon)


@insensitive_loss.mistake(
    "This is the sum of the losses. The task asks for the loss of each point."
)
def total_loss(y: Array, f: Array, epsilon: float) -> Any:
    return np.maximum(np.abs(y - f) - epsilon, 0).sum()


@insensitive_loss.mistake(
    "This is the largest excess, one number for all points. `np.max(a, 0)` gives that, since it "
    "reads the 0 as an axis."
)
def largest_excess(y: Array, f: Array, epsilon: float) -> Any:
    return np.max(np.abs(y - f) - epsilon, 0)


def planted(
    rng: Generator,
    shares: Sequence[float],
    side: int,
    kernel: str = "linear",
    *,
    d: int = 2,
    C: float = 2,
    epsilon: float = 0.5,
    offset: float = 2,
    spread: float = 1,
    twin: bool = False,
) -> Case:
    """A regression problem built backwards from its KKT conditions, which keeps it clear of ties.

    β is C times the `shares`, and `side` = −1 mirrors the problem. C, ε and b are about as given.
    With `twin`, the last point repeats the first.
    """
    C, epsilon = (round(v * float(rng.choice([0.6, 0.8, 1])), 12) for v in (C, epsilon))
    share, n = np.array(shares, dtype=float), len(shares)
    # Lopsided, so that neither the typical residual, nor the middle of the points inside the
    # tube, nor that of the points outside it, is a good offset.
    residuals = epsilon * np.sign(share)
    residuals[share == 1] *= 1.5
    residuals[share == -1] -= 3 * epsilon + tidy(rng, np.sum(share == -1), 0.5, 2)
    residuals[share == 0] = epsilon * np.resize([0.75, 0.75, 0.75, -0.75], np.sum(share == 0))
    while True:
        X = np.round(spread * tidy(rng, (n, d), -1.5, 1.5), 12)
        if twin:
            X[-1] = X[0]
        if len(np.unique(X, axis=0)) == n - twin and (not share.any() or (share @ X).all()):
            break
    order = rng.permutation(n)
    X, beta, residuals = X[order], side * C * share[order] + 0.0, side * residuals[order]
    K, b = gram(X, kernel), side * offset * tidy(rng, None, 0.5, 1.5, 0.25)
    y = np.round(K @ beta + b + residuals, 12)
    return {"beta": beta.round(12), "X": X, "K": K, "y": y, "C": C, "epsilon": epsilon}


def tubes(inputs: str, *variants: tuple[Any, ...], **shared: Any) -> Draw:
    """A variant holds the arguments of `planted`, the last of which may be a dict of options."""

    def make(rng: Generator, *given: Any) -> Case:
        *first, options = given if isinstance(given[-1], dict) else (*given, {})
        case = planted(rng, *first, **shared | options)
        return only(case, *inputs.split(), "y", "C", "epsilon")

    return each(make, *variants)


# Shares of C: ±1 outside the tube, 0 inside it, and others on an edge.
ONE_EDGE, BOTH_EDGES = (0.5, 0.5, -1), (0.5, -0.5, 0)
MIXED = (0.25, 0.5, -0.75, 1, 1, -1, -1, 0, 0, 0)
NONE_FREE, MANY_BOUND, ALL_INSIDE = (1, -1, 0, 0), (1, 1, -1, -1, 0, 0, 0), (0, 0, 0, 0)
TWINS = (0.25, 0.5, -1, 0.25)


def primal_certificate(result: tuple[Array, float], case: Case) -> tuple[Array, float]:
    """Where w is right, the objective judges b."""
    w, b = result
    loss = losses.epsilon_insensitive(case["y"] - case["X"] @ w - b, case["epsilon"])
    return w, w @ w / 2 + case["C"] * loss.sum()


@task(
    points=3,
    see=f"{REGRESSION}#the-primal",
    visible=[
        {"X": np.c_[[0.0, 1.0, 2.0]], "y": np.array([1.0, 2.0, 3.0]), "C": 1.0, "epsilon": 0.5},
        {"X": np.c_[[0.0, 0.0, 2.0]], "y": np.array([1.0, 1.0, 5.0]), "C": 0.25, "epsilon": 0.5},
        {"X": np.eye(3, 2), "y": np.array([2.0, 1.0, 0.0]), "C": 3.0, "epsilon": 0.25},
    ],
    hidden=[
        Group(
            "points inside, on and outside the tube",
            tubes("X", (ONE_EDGE, 1, {"d": 1}), (MIXED, -1, {"d": 3}), (ONE_EDGE, -1, {"d": 4})),
            share=3,
        ),
        Group(
            "an interval of offsets",
            tubes("X", (NONE_FREE, 1, {"d": 4}), (NONE_FREE, -1), (ALL_INSIDE, 1, {"epsilon": 5})),
        ),
        Group(
            "C, ε or the offset far from 1",
            tubes(
                "X",
                (ONE_EDGE, 1, {"C": 0.05, "spread": 4, "epsilon": 3}),
                (ONE_EDGE, -1, {"C": 20, "spread": 0.4, "epsilon": 0.05}),
                (BOTH_EDGES, 1, {"d": 1, "offset": 50}),
            ),
        ),
    ],
    parts=("w", "b"),
    certificate=primal_certificate,
    **SOLVED,
)
def linear_svr_primal(X: Array, y: Array, C: float, epsilon: float) -> tuple[Array, float]:
    line = svm.svr_primal(X, y, C, epsilon=epsilon)
    return line.w, line.b


@linear_svr_primal.mistake(
    "This is the optimum for half the given C, as when the penalty ‖w‖² lacks its ½."
)
def primal_without_half(X: Array, y: Array, C: float, epsilon: float) -> tuple[Any, Any]:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(cp.abs(y - X @ w - b) - epsilon))
    cp.Problem(cp.Minimize(cp.sum_squares(w) + C * loss)).solve(solver=cp.CLARABEL)
    return w.value, b.value


@linear_svr_primal.mistake(
    "This is the fit for the absolute loss, without a tube. You get it if ε is missing, or if a "
    "loss or slack can be negative, so that points inside the tube earn a refund."
)
def negative_slacks(X: Array, y: Array, C: float, epsilon: float) -> tuple[Any, Any]:
    w, b, slack = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(len(y))
    tube = [cp.abs(y - X @ w - b) <= epsilon + slack]
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(slack)), tube).solve(cp.CLARABEL)
    return w.value, b.value


@linear_svr_primal.mistake(
    "This is what you get if the offset is penalised along with the weights. It should be free."
)
def offset_penalised(X: Array, y: Array, C: float, epsilon: float) -> tuple[Any, Any]:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(cp.abs(y - X @ w - b) - epsilon))
    cp.Problem(cp.Minimize((cp.sum_squares(w) + b**2) / 2 + C * loss)).solve(solver=cp.CLARABEL)
    return w.value, b.value


@linear_svr_primal.mistake(
    "This is what you get with the penalty ½‖w‖. The norm should be squared."
)
def norm_not_squared(X: Array, y: Array, C: float, epsilon: float) -> tuple[Any, Any]:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(cp.abs(y - X @ w - b) - epsilon))
    cp.Problem(cp.Minimize(cp.norm(w) / 2 + C * loss)).solve(solver=cp.CLARABEL)
    return w.value, b.value


@linear_svr_primal.mistake(
    "This is the optimum for C/N. You get it if the losses are averaged, or if the penalty is "
    "added once for each point."
)
def averaged_loss(X: Array, y: Array, C: float, epsilon: float) -> tuple[Any, Any]:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(cp.abs(y - X @ w - b) - epsilon))
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * loss / len(y))).solve(solver=cp.CLARABEL)
    return w.value, b.value


@linear_svr_primal.mistake(
    "This is the optimum for 1/C, as when C multiplies the penalty. It is the price of the losses."
)
def price_on_the_penalty(X: Array, y: Array, C: float, epsilon: float) -> tuple[Any, Any]:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(cp.abs(y - X @ w - b) - epsilon))
    cp.Problem(cp.Minimize(C * cp.sum_squares(w) / 2 + loss)).solve(solver=cp.CLARABEL)
    return w.value, b.value


@linear_svr_primal.mistake(
    "This is the optimum for C = 1, whatever C is given. You get it if C is missing, or if it "
    "multiplies both terms."
)
def price_left_out(X: Array, y: Array, C: float, epsilon: float) -> tuple[Any, Any]:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(cp.abs(y - X @ w - b) - epsilon))
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + loss)).solve(solver=cp.CLARABEL)
    return w.value, b.value


@linear_svr_primal.mistake(
    "This is what you get if each point's excess is squared. The price is C for each unit."
)
def squared_excess(X: Array, y: Array, C: float, epsilon: float) -> tuple[Any, Any]:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(cp.abs(y - X @ w - b) - epsilon) ** 2)
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * loss)).solve(solver=cp.CLARABEL)
    return w.value, b.value


@linear_svr_primal.mistake(
    "This is the optimum for ε/2. The tube reaches ε to either side of the function."
)
def half_the_tube(X: Array, y: Array, C: float, epsilon: float) -> tuple[Any, Any]:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(cp.abs(y - X @ w - b) - epsilon / 2))
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * loss)).solve(solver=cp.CLARABEL)
    return w.value, b.value


@linear_svr_primal.mistake(
    "The weights are right, but the offset has the wrong sign, as from the residual y − Xw + b."
)
def offset_reversed(X: Array, y: Array, C: float, epsilon: float) -> tuple[Any, Any]:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(cp.abs(y - X @ w + b) - epsilon))
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * loss)).solve(solver=cp.CLARABEL)
    return w.value, b.value


def dual_certificate(beta: Array, case: Case) -> tuple[float, float, float, Array]:
    scores = case["K"] @ beta
    value = case["y"] @ beta - beta @ scores / 2 - case["epsilon"] * np.abs(beta).sum()
    return np.maximum(np.abs(beta).max() - case["C"], 0), beta.sum(), value, scores


@task(
    points=4,
    see=f"{REGRESSION}#the-dual",
    visible=[
        {"K": COUPLED, "y": np.array([3.0, 1.0]), "C": 2.0, "epsilon": 0.25},
        {"K": np.eye(4), "y": np.array([4.0, 0.0, 0.0, 1.0]), "C": 1.0, "epsilon": 0.5},
        {"K": np.eye(3), "y": np.array([1.0, -4.0, 1.0]), "C": 0.5, "epsilon": 0.25},
    ],
    hidden=[
        Group(
            "a regular Gram matrix",
            tubes("K", (ONE_EDGE, 1, "ridge"), (ONE_EDGE, -1, "ridge"), (MIXED, 1, "Gaussian")),
            share=2,
        ),
        Group(
            "a singular Gram matrix with a repeated point",
            tubes("K", (TWINS, 1), (TWINS, -1), ((0.25, -0.5, 1, -1, 0.25), 1), twin=True),
        ),
        Group(
            "C or ε far from 1",
            tubes(
                "K",
                (ONE_EDGE, 1, {"C": 0.05, "spread": 4}),
                (ONE_EDGE, -1, {"C": 20, "spread": 0.4, "epsilon": 0.05}),
                (ALL_INSIDE, 1, "ridge", {"epsilon": 5}),
            ),
        ),
    ],
    parts=("the bounds on β", "the balance Σβ = 0", "the objective", "Kβ"),
    certificate=dual_certificate,
    **SOLVED,
)
def kernel_svr_dual(K: Array, y: Array, C: float, epsilon: float) -> Array:
    return svm.svr_dual(K, y, C, epsilon=epsilon, kernel="precomputed").coefficients


@kernel_svr_dual.mistake(
    "This is what you get if the quadratic term is βᵀKβ, without its factor ½."
)
def dual_without_half(K: Array, y: Array, C: float, epsilon: float) -> Any:
    beta = cp.Variable(len(y))
    gain = y @ beta - cp.quad_form(beta, cp.psd_wrap(K)) - epsilon * cp.norm1(beta)
    cp.Problem(cp.Maximize(gain), [cp.abs(beta) <= C, cp.sum(beta) == 0]).solve(cp.CLARABEL)
    return beta.value


@kernel_svr_dual.mistake(
    "This solves the dual of a model without an offset, which lacks the balance Σβᵢ = 0."
)
def no_balance(K: Array, y: Array, C: float, epsilon: float) -> Any:
    beta = cp.Variable(len(y))
    gain = y @ beta - cp.quad_form(beta, cp.psd_wrap(K)) / 2 - epsilon * cp.norm1(beta)
    cp.Problem(cp.Maximize(gain), [cp.abs(beta) <= C]).solve(cp.CLARABEL)
    return beta.value


@kernel_svr_dual.mistake(
    "This is the optimum for ε = 0. You get it if ε is missing, or if it multiplies the "
    "differences of the multipliers, which add up to 0. It should multiply their sums, the |βᵢ|."
)
def epsilon_times_difference(K: Array, y: Array, C: float, epsilon: float) -> Any:
    beta = cp.Variable(len(y))
    gain = y @ beta - cp.quad_form(beta, cp.psd_wrap(K)) / 2 - epsilon * cp.sum(beta)
    cp.Problem(cp.Maximize(gain), [cp.abs(beta) <= C, cp.sum(beta) == 0]).solve(cp.CLARABEL)
    return beta.value


@kernel_svr_dual.mistake("Your signs are reversed: β is α⁺ − α⁻, and positive above the tube.")
def edges_swapped(K: Array, y: Array, C: float, epsilon: float) -> Any:
    beta = cp.Variable(len(y))
    gain = -y @ beta - cp.quad_form(beta, cp.psd_wrap(K)) / 2 - epsilon * cp.norm1(beta)
    cp.Problem(cp.Maximize(gain), [cp.abs(beta) <= C, cp.sum(beta) == 0]).solve(cp.CLARABEL)
    return beta.value


@kernel_svr_dual.mistake(
    "This is what you get if nothing keeps β above −C. The multipliers of both edges are bounded."
)
def no_lower_bound(K: Array, y: Array, C: float, epsilon: float) -> Any:
    beta = cp.Variable(len(y))
    gain = y @ beta - cp.quad_form(beta, cp.psd_wrap(K)) / 2 - epsilon * cp.norm1(beta)
    cp.Problem(cp.Maximize(gain), [beta <= C, cp.sum(beta) == 0]).solve(cp.CLARABEL)
    return beta.value


@kernel_svr_dual.mistake(
    "This is what you get if nothing keeps β below C. The multipliers of both edges are bounded."
)
def no_upper_bound(K: Array, y: Array, C: float, epsilon: float) -> Any:
    beta = cp.Variable(len(y))
    gain = y @ beta - cp.quad_form(beta, cp.psd_wrap(K)) / 2 - epsilon * cp.norm1(beta)
    cp.Problem(cp.Maximize(gain), [beta >= -C, cp.sum(beta) == 0]).solve(cp.CLARABEL)
    return beta.value


@kernel_svr_dual.mistake(
    "This is what you get if ε multiplies the Euclidean norm of β, the default of `cp.norm`. The "
    "sum of the multipliers is another norm."
)
def euclidean_tube(K: Array, y: Array, C: float, epsilon: float) -> Any:
    beta = cp.Variable(len(y))
    gain = y @ beta - cp.quad_form(beta, cp.psd_wrap(K)) / 2 - epsilon * cp.norm(beta)
    cp.Problem(cp.Maximize(gain), [cp.abs(beta) <= C, cp.sum(beta) == 0]).solve(cp.CLARABEL)
    return beta.value


@kernel_svr_dual.mistake(
    "This is the optimum for the bound C/N, which belongs to averaged losses. Here they are summed."
)
def box_of_the_mean(K: Array, y: Array, C: float, epsilon: float) -> Any:
    beta = cp.Variable(len(y))
    gain = y @ beta - cp.quad_form(beta, cp.psd_wrap(K)) / 2 - epsilon * cp.norm1(beta)
    cp.Problem(cp.Maximize(gain), [cp.abs(beta) <= C / len(y), cp.sum(beta) == 0]).solve(
        cp.CLARABEL
    )
    return beta.value


@kernel_svr_dual.mistake(
    "These are the sizes |βᵢ|, or α⁺ + α⁻. β is the difference of the multipliers, and negative "
    "below the tube."
)
def multipliers_added(K: Array, y: Array, C: float, epsilon: float) -> Any:
    beta = cp.Variable(len(y))
    gain = y @ beta - cp.quad_form(beta, cp.psd_wrap(K)) / 2 - epsilon * cp.norm1(beta)
    cp.Problem(cp.Maximize(gain), [cp.abs(beta) <= C, cp.sum(beta) == 0]).solve(cp.CLARABEL)
    return np.abs(beta.value)


def offset_certificate(b: float, case: Case) -> float:
    residuals = case["y"] - case["K"] @ case["beta"] - b
    return float(losses.epsilon_insensitive(residuals, case["epsilon"]).sum())


UNIT_BOX = {"C": 1.0, "epsilon": 0.5}


@task(
    points=2,
    see=f"{REGRESSION}#recovering-the-offset",
    visible=[
        {"beta": np.array([1.0, -0.5, -0.5]), "K": np.eye(3), "y": np.array([4.0, 0.0, 0.0])}
        | UNIT_BOX,
        {"beta": np.array([1.0, -1.0]), "K": COUPLED, "y": np.array([3.5, -0.5])} | UNIT_BOX,
        {"beta": np.array([0.5, 0.5, -1.0]), "K": np.eye(3), "y": np.array([3.0, 3.0, -3.0])}
        | UNIT_BOX,
        {"beta": np.zeros(3), "K": np.eye(3), "y": np.array([1.0, 2.0, 2.0])} | UNIT_BOX,
    ],
    hidden=[
        Group(
            "free support vectors",
            tubes(
                "beta K",
                (ONE_EDGE, 1, "ridge"),
                (ONE_EDGE, -1, "ridge"),
                (BOTH_EDGES, 1),
                (MIXED, -1, "Gaussian"),
                (TWINS, 1, {"twin": True}),
            ),
            share=3,
        ),
        Group(
            "support vectors, but no free one",
            tubes(
                "beta K",
                ((1, -1), 1),
                (NONE_FREE, 1),
                (NONE_FREE, -1),
                ((1, -1, 0, 0, 0, 0), 1, "ridge"),
                (MANY_BOUND, -1, "Gaussian"),
            ),
            share=2,
        ),
        Group("no support vector", tubes("beta K", ((0,), 1), (ALL_INSIDE, 1), (ALL_INSIDE, -1))),
        Group(
            "C, ε or the offset far from 1",
            tubes(
                "beta K",
                (ONE_EDGE, 1, {"C": 0.05, "epsilon": 0.05}),
                (ONE_EDGE, -1, {"C": 20, "epsilon": 5, "offset": 2000}),
                (MIXED, 1, {"C": 20, "epsilon": 5, "offset": 2000}),
                (NONE_FREE, 1, {"C": 0.05, "epsilon": 0.05}),
            ),
        ),
    ],
    certificate=offset_certificate,
    atol=1e-3,
    uses=["insensitive_loss"],
    ruled_out=["sklearn.svm"],
)
def svr_offset(beta: Array, K: Array, y: Array, C: float, epsilon: float) -> float:
    corners = np.add.outer(y - K @ beta, [-epsilon, epsilon])
    return float(np.sort(corners, axis=None)[len(y) - 1 : len(y) + 1].mean())


@svr_offset.mistake(
    "This is what you get by averaging over all support vectors. Those with |β| = C may lie "
    "outside the tube, and only the free ones are sure to be on its edge."
)
def all_support_vectors(beta: Array, K: Array, y: Array, C: float, epsilon: float) -> Any:
    return np.mean((y - K @ beta - epsilon * np.sign(beta))[beta != 0])


@svr_offset.mistake(
    "This offset puts the free support vectors on the curve. They lie on the edge of the tube, ε "
    "above or below it."
)
def on_the_curve(beta: Array, K: Array, y: Array, C: float, epsilon: float) -> Any:
    return np.mean((y - K @ beta)[(beta != 0) & (np.abs(beta) < C)])


@svr_offset.mistake(
    "Right when there is a free support vector, but NaN otherwise, as from an average over no "
    "points. The points inside and outside the tube still confine b to an interval."
)
def needs_a_free_point(beta: Array, K: Array, y: Array, C: float, epsilon: float) -> Any:
    return np.mean((y - K @ beta - epsilon * np.sign(beta))[(beta != 0) & (np.abs(beta) < C)])


@svr_offset.mistake(
    "This is the median of the N residuals, which is best for the absolute loss. With a tube, "
    "each point gives two numbers, one for each edge."
)
def median_residual(beta: Array, K: Array, y: Array, C: float, epsilon: float) -> Any:
    return np.median(y - K @ beta)


@svr_offset.mistake(
    "This is the mean of the residuals, which is best for the squared loss. Here a point far "
    "outside the tube pulls no harder than one just outside."
)
def mean_residual(beta: Array, K: Array, y: Array, C: float, epsilon: float) -> Any:
    return np.mean(y - K @ beta)


@svr_offset.mistake(
    "Right when there is a free support vector, but otherwise this is the mean of the residuals. "
    "That need not lie in the interval to which the points inside and outside the tube confine b."
)
def mean_without_free(beta: Array, K: Array, y: Array, C: float, epsilon: float) -> Any:
    r, free = y - K @ beta, (beta != 0) & (np.abs(beta) < C)
    return np.mean((r - epsilon * np.sign(beta))[free]) if free.any() else np.mean(r)


@svr_offset.mistake(
    "Right when there is a free support vector, but otherwise this is the median of the "
    "residuals. That need not lie in the interval to which the points inside and outside the tube "
    "confine b."
)
def median_without_free(beta: Array, K: Array, y: Array, C: float, epsilon: float) -> Any:
    r, free = y - K @ beta, (beta != 0) & (np.abs(beta) < C)
    return np.mean((r - epsilon * np.sign(beta))[free]) if free.any() else np.median(r)


@svr_offset.mistake(
    "Right when there is a free support vector, but otherwise this is 0. That need not lie in the "
    "interval to which the points inside and outside the tube confine b."
)
def zero_without_free(beta: Array, K: Array, y: Array, C: float, epsilon: float) -> Any:
    r, free = y - K @ beta, (beta != 0) & (np.abs(beta) < C)
    return np.mean((r - epsilon * np.sign(beta))[free]) if free.any() else 0.0


@svr_offset.mistake(
    "This is the best of the offsets that put a point on the upper edge of the tube. The sum also "
    "has corners where a point is on the lower edge."
)
def upper_corners_only(beta: Array, K: Array, y: Array, C: float, epsilon: float) -> Any:
    f = K @ beta
    return min(y - f - epsilon, key=lambda b: insensitive_loss(y, f + b, epsilon).sum())


@svr_offset.mistake(
    "This is the best of the offsets that put a point on the lower edge of the tube. The sum also "
    "has corners where a point is on the upper edge."
)
def lower_corners_only(beta: Array, K: Array, y: Array, C: float, epsilon: float) -> Any:
    f = K @ beta
    return min(y - f + epsilon, key=lambda b: insensitive_loss(y, f + b, epsilon).sum())
