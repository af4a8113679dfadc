"""The tasks of 04-hard-margin."""

from collections.abc import Iterator
from dataclasses import astuple
from typing import Any

import cvxpy as cp
import numpy as np
from numpy.random import Generator

from slmcourse import draws
from slmcourse.tasks import Case, Group, task
from slmlib import svm

Array = np.ndarray
Pair = tuple[Array, float]
Problem = dict[str, Any]  # X and y, with the optimal w, b and alpha

MARGIN, DUALITY = "06-maximum-margin", "07-duality"
MACHINES = ["sklearn.svm"]

LINE = {"X": np.array([[1.0], [3.0], [5.0]]), "y": np.array([-1.0, 1.0, 1.0])}
PLANE = {"X": np.array([[2.0, 1.0], [0.0, -1.0], [3.0, 3.0]]), "y": np.array([1.0, -1.0, 1.0])}
PLANE_PROBLEMS = [PLANE | {"fit_intercept": True}, PLANE | {"fit_intercept": False}]


def tiny(rng: Generator, n: int, d: int, offset: bool) -> Problem:
    """Round numbers on a line or in the plane. The support vectors lie at `centre` ± `reach`."""
    lengths = [[0.5], [2], [2.5]] if d == 1 else [[0.5, 1], [1, 1], [1, 2], [2, 2]]
    reach = rng.permutation(rng.choice(lengths)) * rng.choice([-1, 1], d)
    w, k = reach / (reach @ reach), 1 + offset
    centre = offset * draws.tidy(rng, d, 0.5, 4) * np.sign(reach) * rng.choice([-1, 1])
    y = np.resize([1.0, -1.0], n) * rng.choice([-1, 1])
    X = np.outer(y * np.append(np.ones(k), draws.tidy(rng, n - k, 2, 5)), reach) + centre
    alpha = np.where(np.arange(n) < k, w @ w / k, 0)
    return {"X": X, "y": y, "w": w, "b": float(-w @ centre), "alpha": alpha}


def planted(rng: Generator, n: int, d: int, k: int, offset: bool, kind: str) -> Problem:
    """Built around its solution, so that no multiplier or margin is near a tie."""
    normal = rng.uniform(0.4, 1, d) * np.resize([1, -1], d) * rng.choice([-1, 1])
    normal /= np.linalg.norm(normal)
    half_width = rng.uniform(0.5, 0.9)
    y = np.resize([1.0, -1.0], n) * rng.choice([-1, 1])
    margins = np.append(np.ones(k), rng.uniform(1.4, 3, n - k))
    sideways = rng.normal(size=(n, d)) @ (np.eye(d) - np.outer(normal, normal))
    alpha = np.append(rng.uniform(0.5, 1.5, k), np.zeros(n - k))
    if kind == "lopsided":  # one point against all others
        y[2:] = y[0]
    if kind == "faint":  # a support vector that is barely needed
        alpha[2] = 0.015 * alpha[0]
    sides = [alpha * (y == 1), alpha * (y == -1)] if offset else [alpha]
    for side in sides:  # the sideways parts must cancel in the sum that gives w
        sideways[side > 0] -= np.average(sideways, axis=0, weights=side)
    alpha = sum(side / side.sum() for side in sides) / (len(sides) * half_width**2)
    X = y[:, None] * (half_width * np.outer(margins, normal) + sideways)
    shift = offset * rng.choice([-1, 1]) * rng.uniform(1, 2)
    X += shift * normal + offset * 2 * sideways[-1]  # the latter runs along the boundary
    if kind == "repeated":  # a support vector occurs twice, and the copies share its multiplier
        X[-1], y[-1], alpha[[0, -1]] = X[0], y[0], alpha[0] / 2
    w, b = normal / half_width, float(-shift / half_width)
    return {"X": X, "y": y, "w": w, "b": b, "alpha": alpha}


def problem(
    rng: Generator,
    shape: tuple[int, ...],
    half_width: float | None = None,
    kind: str = "",
    *,
    offset: bool = True,
) -> Problem:
    """`shape` counts points, features and support vectors. Without the last, numbers are round."""
    n, d, *k = shape
    case = planted(rng, n, d, k[0], offset, kind) if k else tiny(rng, n, d, offset)
    unit = half_width * np.linalg.norm(case["w"]) if half_width else 1
    case |= {"X": case["X"] * unit, "w": case["w"] / unit, "alpha": case["alpha"] / unit**2}
    return reordered(case, rng.permutation(n))


def reordered(case: Problem, order: Array) -> Problem:
    return case | {name: case[name][order] for name in ("X", "y", "alpha")}


def mirrored(case: Case) -> dict[str, Any]:
    """The same case with the two classes exchanged."""
    return {name: 0 - value if name in ("y", "w", "b") else value for name, value in case.items()}


def both_ways(draw: draws.Draw) -> draws.Draw:
    """Add the mirror image of the first case, so that no formula is right by a lucky sign."""

    def extended(rng: Generator) -> Iterator[Case]:
        first, *others = draw(rng)
        yield from (first, mirrored(first), *others)

    return extended


def classifier(
    rng: Generator,
    shape: tuple[int, ...],
    least: float | tuple[float, float],
    factor: float | tuple[float, float] = (2, 5),
    half_width: float | None = None,
) -> Case:
    """The optimum moved off centre until its smallest margin is `least`, times `factor`."""
    case = problem(rng, shape, half_width)
    least = draws.tidy(rng, None, *least, 0.125) if isinstance(least, tuple) else least
    factor = draws.magnitude(rng, *factor) if isinstance(factor, tuple) else factor
    w, b = factor * case["w"], factor * (case["b"] + rng.choice([-1, 1]) * (1 - least))
    # The deciding point comes first or last, where a loop may skip it.
    worst = np.argmin(case["y"] * (case["X"] @ w + b))
    case = reordered(case, np.roll(np.arange(shape[0]), -worst - shape[0] % 2))
    return draws.only(case, "X", "y") | {"w": w, "b": float(b)}


def classifiers(*variants: Any, **shared: Any) -> draws.Draw:
    return both_ways(draws.each(classifier, *variants, **shared))


def exact(rng: Generator, least: float, *, offset: bool = True) -> Case:
    """Three points whose smallest margin is exactly `least`. One weight is 0."""
    y, weight = draws.labels(rng, 3), rng.choice([-4, -2, -0.5, 0.5, 2, 4])
    b = draws.tidy(rng) if offset else 0.0
    margins = least + rng.permutation([0, *draws.tidy(rng, 2, 1, 4)])
    X = np.column_stack([draws.tidy(rng, 3), (y * margins - b) / weight])
    return {"X": X, "y": y, "w": np.array([0.0, weight]), "b": b}


def with_errors(rng: Generator) -> Iterator[Case]:
    yield from classifiers(((3, 1),), ((4, 7, 3),), ((15, 2, 6),), least=(-4, -2.5))(rng)
    case = classifier(rng, (3, 2), OFF_CENTRE)
    yield {**case, "y": -case["y"]}  # every point is on the wrong side


OFF_CENTRE = (0.375, 0.75)
MIXED = ((3, 1),), ((2, 2),), ((15, 2, 3),), ((4, 7, 3),)
EXTREME_WEIGHTS = Group(
    "tiny and huge weights",
    classifiers(
        ((3, 1), OFF_CENTRE, (1e-13, 1e-12)),
        ((6, 3, 3), OFF_CENTRE, (1e11, 1e12)),
        ((2, 1), OFF_CENTRE, (2, 5), 1e7),
    ),
)


@task(
    points=2,
    see=f"{MARGIN}#the-margin-of-a-classifier",
    visible=[
        PLANE | {"w": np.array([3.0, 4.0]), "b": -2.0},
        LINE | {"w": np.array([2.0]), "b": -7.0},
        LINE | {"w": np.array([4.0]), "b": -2.0},
        LINE | {"w": np.array([2.0]), "b": -9.0},
    ],
    hidden=[
        Group("classifiers that separate the data", classifiers(*MIXED, least=OFF_CENTRE), share=2),
        Group("classifiers that make errors", with_errors, share=2),
        Group(
            "a point on the boundary, or no offset",
            draws.each(exact, 0, {"least": 1.5, "offset": False}, {"least": -0.5, "offset": False}),
        ),
        EXTREME_WEIGHTS,
    ],
)
def geometric_margin(w: Array, X: Array, y: Array, b: float) -> float:
    return svm.geometric_margin(w, X, y, b)


@geometric_margin.mistake("This is the smallest mᵢ, a score. Divide by ‖w‖ to get a distance.")
def not_a_distance(w: Array, X: Array, y: Array, b: float) -> float:
    return np.min(y * (X @ w + b))


@geometric_margin.mistake(
    "This is what you get if you divide by the squared norm of w. A distance needs the norm itself."
)
def squared_norm(w: Array, X: Array, y: Array, b: float) -> float:
    return np.min(y * (X @ w + b)) / (w @ w)


@geometric_margin.mistake(
    "This is the distance to the nearest point, on whichever side it lies. An absolute value "
    "hides the errors: a point on the wrong side must count as negative."
)
def unsigned(w: Array, X: Array, y: Array, b: float) -> float:
    return np.min(np.abs(X @ w + b)) / np.linalg.norm(w)


@geometric_margin.mistake(
    "This is what you get from y wᵀx + b. The label multiplies the whole score."
)
def offset_outside(w: Array, X: Array, y: Array, b: float) -> float:
    return np.min(y * (X @ w) + b) / np.linalg.norm(w)


@geometric_margin.mistake(
    "This is the signed distance of the point nearest to the boundary. A point far out on the "
    "wrong side has a smaller one."
)
def nearest_point(w: Array, X: Array, y: Array, b: float) -> float:
    margins = y * (X @ w + b)
    return margins[np.abs(margins).argmin()] / np.linalg.norm(w)


@geometric_margin.mistake("This is what you get if b is counted in the norm. Only w belongs there.")
def offset_in_the_norm(w: Array, X: Array, y: Array, b: float) -> float:
    return np.min(y * (X @ w + b)) / np.sqrt(w @ w + b**2)


@geometric_margin.mistake("This is the margin for b = 0: the offset is missing from the scores.")
def offset_ignored(w: Array, X: Array, y: Array, b: float) -> float:
    return np.min(y * (X @ w)) / np.linalg.norm(w)


@geometric_margin.mistake("This is the smallest score over ‖w‖: the labels are missing.")
def labels_ignored(w: Array, X: Array, y: Array, b: float) -> float:
    return np.min(X @ w + b) / np.linalg.norm(w)


@geometric_margin.mistake(
    "This is what you get if every label meets every score, as when shapes (N, 1) and (N,) "
    "broadcast to (N, N)."
)
def every_label_with_every_score(w: Array, X: Array, y: Array, b: float) -> float:
    return np.min(y[:, None] * (X @ w + b)) / np.linalg.norm(w)


@geometric_margin.mistake(
    "This is the mean of the signed distances. The worst point alone decides."
)
def mean_distance(w: Array, X: Array, y: Array, b: float) -> float:
    return np.mean(y * (X @ w + b)) / np.linalg.norm(w)


@geometric_margin.mistake(
    "This is what you get if you divide by Σ|wⱼ|. Here ‖w‖ is the Euclidean length."
)
def sum_norm(w: Array, X: Array, y: Array, b: float) -> float:
    return np.min(y * (X @ w + b)) / np.abs(w).sum()


@task(
    points=2,
    see=f"{MARGIN}#fixing-the-scale",
    visible=[
        PLANE | {"w": np.array([3.0, 4.0]), "b": -2.0},
        LINE | {"w": np.array([0.5]), "b": -1.25},
    ],
    hidden=[
        Group(
            "a smallest margin above 1",
            classifiers(*MIXED[:3], least=OFF_CENTRE, factor=(4, 8)),
            share=2,
        ),
        Group(
            "a smallest margin below 1",
            classifiers(*MIXED[1:], least=OFF_CENTRE, factor=(0.1, 0.4)),
            share=2,
        ),
        Group(
            "a smallest margin of 1, or close to it",
            both_ways(
                draws.each(exact, 1.25, 1, 1 + 2**-11, {"least": 1 - 2**-11, "offset": False})
            ),
        ),
        EXTREME_WEIGHTS,
    ],
    parts=("w", "b"),
    uses=["geometric_margin"],
)
def canonical_form(w: Array, X: Array, y: Array, b: float) -> Pair:
    factor = svm.half_width(w) / svm.geometric_margin(w, X, y, b)
    return factor * w, factor * b


@canonical_form.mistake("This makes ‖w‖ equal to 1. In canonical form, the smallest margin is 1.")
def unit_normal(w: Array, X: Array, y: Array, b: float) -> Pair:
    return w / np.linalg.norm(w), b / np.linalg.norm(w)


@canonical_form.mistake("Your w is rescaled but your b is not, and that moves the boundary.")
def offset_unscaled(w: Array, X: Array, y: Array, b: float) -> Pair:
    return w / np.min(y * (X @ w + b)), b


@canonical_form.mistake(
    "This is what you get if you divide by the geometric margin, a distance. The number that must "
    "become 1 is the smallest mᵢ."
)
def divided_by_distance(w: Array, X: Array, y: Array, b: float) -> Pair:
    rho = np.min(y * (X @ w + b)) / np.linalg.norm(w)
    return w / rho, b / rho


@canonical_form.mistake(
    "This is what you get if you multiply by the smallest margin, which squares it. It must "
    "become 1."
)
def multiplied(w: Array, X: Array, y: Array, b: float) -> Pair:
    smallest = np.min(y * (X @ w + b))
    return w * smallest, b * smallest


@canonical_form.mistake(
    "Your classifier comes back unchanged when its smallest margin is above 1. That margin must "
    "become exactly 1."
)
def only_enlarged(w: Array, X: Array, y: Array, b: float) -> Pair:
    smallest = min(np.min(y * (X @ w + b)), 1)
    return w / smallest, b / smallest


@canonical_form.mistake(
    "This is what you get if the factor for b is computed from the w that is already rescaled. "
    "Both need the same factor."
)
def margin_found_twice(w: Array, X: Array, y: Array, b: float) -> Pair:
    w = w / np.min(y * (X @ w + b))
    return w, b / np.min(y * (X @ w + b))


@canonical_form.mistake("This is what you get if the margins are computed without b.")
def margin_without_offset(w: Array, X: Array, y: Array, b: float) -> Pair:
    smallest = np.min(y * (X @ w))
    return w / smallest, b / smallest


@canonical_form.mistake(
    "This puts the nearest points of both classes at margin 1, which moves the boundary. It must "
    "stay where it is, even off centre."
)
def centred(w: Array, X: Array, y: Array, b: float) -> Pair:
    low, high = np.max(X[y < 0] @ w), np.min(X[y > 0] @ w)
    return 2 * w / (high - low), -(high + low) / (high - low)


def training_set(rng: Generator, offset: bool, *form: Any) -> Case:
    return draws.only(problem(rng, *form, offset=offset), "X", "y") | {"fit_intercept": offset}


def with_an_offset(rng: Generator) -> Iterator[Case]:
    cases = problem(rng, (2, 2)), problem(rng, (12, 3, 3), kind="lopsided")
    for case, sign in zip(cases, rng.permutation([-1, 1]), strict=True):  # b takes both signs
        signed = case if sign * case["b"] > 0 else mirrored(case)
        yield draws.only(signed, "X", "y") | {"fit_intercept": True}


def problem_groups(narrowest: float, widest: float) -> list[Group]:
    """The scales stop where the default solvers of cvxpy and SciPy would become too inexact."""
    narrow_and_wide = (True, (3, 1), narrowest), (False, (3, 1), 0.1), (True, (3, 1), widest)
    return [
        Group("with an offset", with_an_offset, share=2),
        Group(
            "without an offset",
            draws.each(training_set, (False, (3, 1)), (False, (4, 6, 3))),
            share=2,
        ),
        Group("narrow and wide margins", draws.each(training_set, *narrow_and_wide)),
        Group(
            "two points alone, or repeated points and many on the edges",
            draws.each(training_set, (False, (2, 2)), (True, (12, 2, 5), None, "repeated")),
        ),
    ]


@task(
    points=4,
    see=f"{MARGIN}#the-hard-margin-problem",
    visible=[LINE | {"fit_intercept": True}, *PLANE_PROBLEMS],
    hidden=problem_groups(narrowest=0.005, widest=5),
    parts=("w", "b"),
    rtol=2e-3,
    atol=2e-3,
    ruled_out=MACHINES,
)
def hard_margin_primal(X: Array, y: Array, fit_intercept: bool) -> Pair:
    machine = svm.hard_margin_primal(X, y, fit_intercept=fit_intercept)
    return machine.w, machine.b


@hard_margin_primal.mistake(
    "Your result has an offset even when fit_intercept is false.", see=f"{MARGIN}#without-an-offset"
)
def always_an_offset(X: Array, y: Array, fit_intercept: bool) -> Pair:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    cp.Problem(cp.Minimize(cp.sum_squares(w)), [cp.multiply(y, X @ w + b) >= 1]).solve("CLARABEL")
    return w.value, float(b.value)


@hard_margin_primal.mistake(
    "This is what you get if you solve the problem with an offset and then report b = 0. Without "
    "an offset the best w is different, so b must be 0 in the constraints.",
    see=f"{MARGIN}#without-an-offset",
)
def offset_dropped_afterwards(X: Array, y: Array, fit_intercept: bool) -> Pair:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    cp.Problem(cp.Minimize(cp.sum_squares(w)), [cp.multiply(y, X @ w + b) >= 1]).solve("CLARABEL")
    return w.value, float(b.value) if fit_intercept else 0.0


@hard_margin_primal.mistake(
    "This is what you get if the objective includes b², as when the offset is the weight of a "
    "column of ones. Only w belongs in the norm."
)
def offset_penalised(X: Array, y: Array, fit_intercept: bool) -> Pair:
    v = cp.Variable(X.shape[1] + 1)
    design = np.column_stack([X, np.full(len(X), float(fit_intercept))])
    cp.Problem(cp.Minimize(cp.sum_squares(v)), [cp.multiply(y, design @ v) >= 1]).solve("CLARABEL")
    return v.value[:-1], v.value[-1]


@hard_margin_primal.mistake("Your offset has the wrong sign. The score is wᵀx + b, not wᵀx − b.")
def offset_subtracted(X: Array, y: Array, fit_intercept: bool) -> Pair:
    w, b = cp.Variable(X.shape[1]), cp.Variable() if fit_intercept else cp.Constant(0.0)
    cp.Problem(cp.Minimize(cp.sum_squares(w)), [cp.multiply(y, X @ w - b) >= 1]).solve("CLARABEL")
    return w.value, float(b.value)


@hard_margin_primal.mistake(
    "Your w is 0. That is the optimum if the constraints are missing, or ask only for mᵢ ≥ 0."
)
def margins_of_zero(X: Array, y: Array, fit_intercept: bool) -> Pair:
    return np.zeros(X.shape[1]), 0.0


def feasible_prices(rng: Generator, shape: tuple[int, ...]) -> Case:
    case = problem(rng, shape)
    factor = rng.choice([0.25, 0.5, 1.5, 3, 4])  # not 1, where Σα and ‖w‖² stand in for each other
    return draws.only(case, "X", "y") | {"alpha": factor * case["alpha"]}


def any_prices(rng: Generator, n: int, d: int, negative: int = 0, unit: float = 1) -> Case:
    """Unbalanced multipliers, of which so many are negative. `unit` multiplies the features."""
    X, y = draws.tidy(rng, (n, d)), draws.labels(rng, n)
    alpha = -draws.labels(rng, n, negative) * rng.choice(np.arange(1, 13) / 2, n, replace=False)
    alpha[0] *= 1 + (alpha @ y == 0)
    if n > 3:
        X[-1], y[-1] = X[0], y[0]
    return {"alpha": alpha / unit, "X": unit * X, "y": y}


@task(
    points=2,
    see=f"{DUALITY}#the-dual-problem",
    visible=[
        LINE | {"alpha": np.array([0.5, 0.5, 0.0])},
        PLANE | {"alpha": np.array([1.0, 2.0, -1.0])},
        LINE | {"alpha": np.array([2.0, 1.0, 1.0])},
    ],
    hidden=[
        Group("feasible multipliers", draws.each(feasible_prices, *MIXED), share=2),
        Group("unbalanced multipliers", draws.each(any_prices, (2, 1), (3, 3), (9, 2))),
        Group("negative multipliers", draws.each(any_prices, (2, 1, 1), (2, 2, 2), (8, 3, 3))),
        Group(
            "tiny and huge multipliers",
            draws.each(any_prices, (2, 1, 0, 1e10), (5, 2, 0, 1e6), (3, 1, 0, 1e-6)),
        ),
    ],
)
def hard_margin_dual_value(alpha: Array, X: Array, y: Array) -> float:
    return svm.dual_objective(alpha, X, y)


@hard_margin_dual_value.mistake("This is what you get without the factor ½ of the double sum.")
def value_without_half(alpha: Array, X: Array, y: Array) -> float:
    return alpha.sum() - np.sum(((alpha * y) @ X) ** 2)


@hard_margin_dual_value.mistake(
    "This is what you get if the labels yᵢyⱼ drop out of the double sum. Note that for a vector, "
    "y * y.T is all ones."
)
def value_without_labels(alpha: Array, X: Array, y: Array) -> float:
    return alpha.sum() - np.sum((alpha @ X) ** 2) / 2


@hard_margin_dual_value.mistake(
    "This is what you get from the terms with i = j alone. The double sum runs over all pairs."
)
def diagonal_only(alpha: Array, X: Array, y: Array) -> float:
    return alpha.sum() - np.sum(((alpha * y)[:, None] * X) ** 2) / 2


@hard_margin_dual_value.mistake(
    "This is what you get if the double sum is taken for the length of Σαᵢyᵢxᵢ. It is the squared "
    "length."
)
def norm_unsquared(alpha: Array, X: Array, y: Array) -> float:
    return alpha.sum() - np.linalg.norm((alpha * y) @ X) / 2


@hard_margin_dual_value.mistake(
    "This is what you get if each pair i ≠ j counts once. The double sum has both (i, j) and (j, "
    "i)."
)
def each_pair_once(alpha: Array, X: Array, y: Array) -> float:
    return alpha.sum() - (alpha * y) @ np.triu(X @ X.T) @ (alpha * y) / 2


@hard_margin_dual_value.mistake(
    "This is what you get if the double sum leaves out the negative multipliers. The formula uses "
    "all of them."
)
def positive_in_the_double_sum(alpha: Array, X: Array, y: Array) -> float:
    return alpha.sum() - np.sum(((alpha.clip(0) * y) @ X) ** 2) / 2


@hard_margin_dual_value.mistake(
    "This is what you get if half the double sum is added. It is subtracted."
)
def double_sum_added(alpha: Array, X: Array, y: Array) -> float:
    return alpha.sum() + np.sum(((alpha * y) @ X) ** 2) / 2


@hard_margin_dual_value.mistake(
    "This is what you get if the first term is the mean of the multipliers. It is their sum."
)
def mean_price(alpha: Array, X: Array, y: Array) -> float:
    return alpha.mean() - np.sum(((alpha * y) @ X) ** 2) / 2


@hard_margin_dual_value.mistake(
    "This is what you get if the first term is Σαᵢyᵢ. The labels belong only in the double sum."
)
def labels_in_the_first_sum(alpha: Array, X: Array, y: Array) -> float:
    return alpha @ y - np.sum(((alpha * y) @ X) ** 2) / 2


def shared_by_all_optima(alpha: Array, case: Case) -> tuple[float, float, float, Array]:
    imbalance = alpha @ case["y"] if case["fit_intercept"] else 0.0
    w = svm.weights_from_alpha(alpha, case["X"], case["y"])
    return min(alpha.min(), 0.0), imbalance, alpha.sum(), w


@task(
    points=4,
    see=f"{DUALITY}#the-dual-problem",
    visible=[LINE | {"X": LINE["X"] / 2, "fit_intercept": True}, *PLANE_PROBLEMS],
    hidden=problem_groups(narrowest=0.02, widest=100),
    parts=("the bound α ≥ 0", "the balance Σαy = 0 (with an offset)", "Σα", "w = Σαyx"),
    rtol=2e-3,
    atol=2e-3,
    certificate=shared_by_all_optima,
    ruled_out=MACHINES,
)
def hard_margin_dual(X: Array, y: Array, fit_intercept: bool) -> Array:
    return svm.hard_margin_dual(X, y, fit_intercept=fit_intercept).alpha


@hard_margin_dual.mistake(
    "Your multipliers are half as large as they should be, as when the quadratic term lacks its "
    "factor ½."
)
def dual_without_half(X: Array, y: Array, fit_intercept: bool) -> Array:
    a = cp.Variable(len(y), nonneg=True)
    gain = cp.sum(a) - cp.sum_squares((X.T * y) @ a)
    cp.Problem(cp.Maximize(gain), [y @ a == 0] if fit_intercept else []).solve("CLARABEL")
    return a.value


@hard_margin_dual.mistake(
    "This is what you get without the constraint Σαᵢyᵢ = 0. With an offset, the multipliers must "
    "balance."
)
def never_balanced(X: Array, y: Array, fit_intercept: bool) -> Array:
    a = cp.Variable(len(y), nonneg=True)
    cp.Problem(cp.Maximize(cp.sum(a) - cp.sum_squares((X.T * y) @ a) / 2)).solve("CLARABEL")
    return a.value


@hard_margin_dual.mistake(
    "This is what you get if Σαᵢyᵢ = 0 is imposed even when fit_intercept is false. Recall which "
    "variable gave that constraint."
)
def always_balanced(X: Array, y: Array, fit_intercept: bool) -> Array:
    a = cp.Variable(len(y), nonneg=True)
    gain = cp.sum(a) - cp.sum_squares((X.T * y) @ a) / 2
    cp.Problem(cp.Maximize(gain), [y @ a == 0]).solve("CLARABEL")
    return a.value


@hard_margin_dual.mistake(
    "This is what you get with the bound αᵢ ≤ 1. Only a soft margin has an upper bound: here a "
    "multiplier may grow as large as a narrow margin needs."
)
def with_a_ceiling(X: Array, y: Array, fit_intercept: bool) -> Array:
    a = cp.Variable(len(y), bounds=[0, 1])
    gain = cp.sum(a) - cp.sum_squares((X.T * y) @ a) / 2
    cp.Problem(cp.Maximize(gain), [y @ a == 0] if fit_intercept else []).solve("CLARABEL")
    return a.value


@hard_margin_dual.mistake(
    "These are the products αᵢyᵢ. The multipliers themselves are never negative."
)
def times_the_labels(X: Array, y: Array, fit_intercept: bool) -> Array:
    a = cp.Variable(len(y), nonneg=True)
    gain = cp.sum(a) - cp.sum_squares((X.T * y) @ a) / 2
    cp.Problem(cp.Maximize(gain), [y @ a == 0] if fit_intercept else []).solve("CLARABEL")
    return a.value * y


def multipliers(rng: Generator, tol: float, unit: float, *shares: float) -> Case:
    """The largest multiplier, of the order of `unit`, and others at these shares of it."""
    largest = draws.tidy(rng, None, 2, 40, 1) * unit
    return {"alpha": largest * rng.permutation([1, *shares]), "tol": tol}


def noisy_multipliers(rng: Generator, tol: float, unit: float, n: int) -> Case:
    """The first `n` of a list that has entries on both sides of the threshold, and ties."""
    shares = [1.25 * tol, 0.8 * tol, 1, 0.95, 0, -tol / 10, 0.95, *tol * rng.uniform(-0.3, 0.9, n)]
    return multipliers(rng, tol, unit, *shares[: n - 1])


@task(
    points=1,
    see=f"{DUALITY}#pitfall-reading-too-much-into-the-multipliers",
    visible=[
        {"alpha": np.array([0.5, 1e-10, 0.25, -1e-12, 0.25]), "tol": 1e-5},
        {"alpha": np.array([1e-17, 2e-8, 2e-8]), "tol": 1e-5},
        {"alpha": np.array([900.0, 0.5, 0.0, 30.0]), "tol": 0.01},
        {"alpha": np.array([3.0, -5.0, 2.0, 8.0, 7.0]), "tol": 0.25},
    ],
    hidden=[
        Group(
            "ordinary multipliers",
            draws.each(noisy_multipliers, (0.1, 1, 4), (1e-5, 1, 16), (0.75, 1, 5), (1e-13, 1, 8)),
            share=2,
        ),
        Group(
            "tiny and huge multipliers",
            draws.each(noisy_multipliers, (0.01, 1e-16, 3), (1e-3, 1e-9, 9), (1e-7, 1e9, 4)),
        ),
        Group(
            "multipliers at the threshold",  # powers of 2 keep products and quotients exact
            draws.each(
                multipliers,
                (0.25, 1, 0.25, 0.5),
                (0.5, 1, 0.5, 0.5 + 2**-20, 0.5 - 2**-20, 0.5, 1),
            ),
        ),
        Group(
            "negative entries, a single support vector, or nothing to drop",
            draws.each(
                multipliers, (0.1, 1, -0.5, 0), (0.2, 1, -1.5, 0.5, 0.25), (0.01, 1, 0.5, 1)
            ),
        ),
    ],
)
def support_indices(alpha: Array, tol: float) -> Array:
    return np.flatnonzero(alpha > tol * alpha.max())


@support_indices.mistake(
    "These are all entries above 0, and that keeps the solver's rounding noise."
)
def above_zero(alpha: Array, tol: float) -> Array:
    return np.flatnonzero(alpha > 0)


@support_indices.mistake(
    "This is what you get if you compare with tol itself. The threshold must follow the largest α."
)
def fixed_threshold(alpha: Array, tol: float) -> Array:
    return np.flatnonzero(alpha > tol)


@support_indices.mistake(
    "This is a truth value for each point. Return the indices of the true ones."
)
def mask(alpha: Array, tol: float) -> Array:
    return alpha > tol * alpha.max()


@support_indices.mistake(
    "Your result keeps a multiplier that equals the threshold. The inequality is strict."
)
def not_strict(alpha: Array, tol: float) -> Array:
    return np.flatnonzero(alpha >= tol * alpha.max())


@support_indices.mistake(
    "This is what you get if the threshold follows the sum of the multipliers. It follows the "
    "largest."
)
def share_of_the_sum(alpha: Array, tol: float) -> Array:
    return np.flatnonzero(alpha > tol * alpha.sum())


@support_indices.mistake(
    "This is what you get from |αᵢ|. A negative entry is never a support vector."
)
def by_size(alpha: Array, tol: float) -> Array:
    return np.flatnonzero(np.abs(alpha) > tol * alpha.max())


@support_indices.mistake("These are the multipliers that pass the test. Return their indices.")
def values(alpha: Array, tol: float) -> Array:
    return alpha[alpha > tol * alpha.max()]


@support_indices.mistake(
    "The indices are right, but wrapped in one more level, as in the tuple that np.where and "
    "np.nonzero return."
)
def wrapped(alpha: Array, tol: float) -> Array:
    return np.array(np.nonzero(alpha > tol * alpha.max()))


def as_solved(rng: Generator, *form: Any, noise: float = 1e-10) -> Case:
    """Optimal multipliers with a solver's noise. The first entry is noise, and positive."""
    case = problem(rng, *form)
    case = reordered(case, np.roll(np.arange(len(case["y"])), -case["alpha"].argmin()))
    alpha = case["alpha"]
    idle = np.flatnonzero(alpha == 0)
    signs = np.resize([1, 1, -1], len(idle))
    alpha[idle] = signs * draws.tidy(rng, len(idle), 0.5, 0.9, 0.1) * noise * alpha.max()
    return draws.only(case, "alpha", "X", "y")


def solved(*variants: Any, **shared: Any) -> draws.Draw:
    return both_ways(draws.each(as_solved, *variants, **shared))


@task(
    points=3,
    see=f"{DUALITY}#recovering-the-classifier",
    visible=[
        LINE | {"alpha": np.array([0.5, 0.5, 0.0])},
        PLANE | {"alpha": np.array([0.25, 0.25, 1e-11])},
        {
            "alpha": np.array([1e-19, 5e-9, 5e-9]),
            "X": np.array([[5e4], [3e4], [1e4]]),
            "y": np.array([1.0, 1.0, -1.0]),
        },
        {
            "alpha": np.array([0.5, 0.25, 0.25]),
            "X": np.array([[1.0, 0.0], [3.0, 1.0], [3.0, -1.0]]),
            "y": np.array([-1.0, 1.0, 1.0]),
        },
    ],
    hidden=[
        Group(
            "multipliers without noise",
            solved(((3, 1),), ((2, 2),), ((8, 2, 3), None, "repeated"), ((4, 4, 3),), noise=0),
        ),
        Group(
            "a solver's noise",
            solved(
                ((3, 1),), ((4, 7, 3),), ((12, 3, 3), None, "faint"), ((15, 2, 5), None, "lopsided")
            ),
            share=2,
        ),
        Group("large features and tiny multipliers", solved(((3, 1), 1e4), ((10, 4, 5), 1e4))),
        Group("small features and huge multipliers", solved(((3, 1), 1e-4), ((9, 2, 3), 1e-4))),
    ],
    parts=("w", "b"),
    rtol=1e-4,
    atol=1e-6,
    uses=["support_indices"],
    ruled_out=MACHINES,
)
def classifier_from_alpha(alpha: Array, X: Array, y: Array) -> Pair:
    return svm.weights_from_alpha(alpha, X, y), svm.offset_from_alpha(alpha, X, y)


@classifier_from_alpha.mistake(
    "This is what you get if the offset is averaged over all points. The formula holds only for "
    "support vectors."
)
def over_all_points(alpha: Array, X: Array, y: Array) -> Pair:
    w = (alpha * y) @ X
    return w, np.mean(y - X @ w)


@classifier_from_alpha.mistake(
    "This is what you get if every point with α > 0 counts as a support vector, and that includes "
    "the rounding noise.",
    see=f"{DUALITY}#pitfall-reading-too-much-into-the-multipliers",
)
def noise_included(alpha: Array, X: Array, y: Array) -> Pair:
    w = (alpha * y) @ X
    return w, np.mean((y - X @ w)[alpha > 0])


@classifier_from_alpha.mistake(
    "This is what you get from b = 1 − wᵀx for every support vector. A negative one has the score "
    "−1."
)
def all_score_one(alpha: Array, X: Array, y: Array) -> Pair:
    w = (alpha * y) @ X
    return w, np.mean((1 - X @ w)[alpha > 1e-5 * alpha.max()])


@classifier_from_alpha.mistake("Your offset has the wrong sign: solve wᵀx + b = y for b.")
def offset_negated(alpha: Array, X: Array, y: Array) -> Pair:
    w = (alpha * y) @ X
    return w, (X @ w - y)[alpha.argmax()]


@classifier_from_alpha.mistake(
    "This is what you get with a fixed threshold on α: it finds no support vector when all "
    "multipliers are tiny, and lets noise in when they are huge. Compare each α with the largest.",
    see=f"{DUALITY}#pitfall-reading-too-much-into-the-multipliers",
)
def none_found(alpha: Array, X: Array, y: Array) -> Pair:
    w = (alpha * y) @ X
    return w, np.mean((y - X @ w)[alpha > 1e-5])


@classifier_from_alpha.mistake(
    "This is what you get from b = 1 − wᵀx at the largest multiplier. If that point is negative, "
    "its score is −1."
)
def largest_scores_one(alpha: Array, X: Array, y: Array) -> Pair:
    w = (alpha * y) @ X
    return w, 1 - X[alpha.argmax()] @ w


@classifier_from_alpha.mistake(
    "This is what you get if b comes from the first point with α > 0. That multiplier may be "
    "rounding noise."
)
def first_above_zero(alpha: Array, X: Array, y: Array) -> Pair:
    w = (alpha * y) @ X
    return w, (y - X @ w)[alpha > 0][0]


@classifier_from_alpha.mistake(
    "This is what you get if b is the mean of −wᵀx over the support vectors. Their labels cancel "
    "only if both classes have equally many."
)
def labels_left_out_of_b(alpha: Array, X: Array, y: Array) -> Pair:
    w = (alpha * y) @ X
    return w, -np.mean((X @ w)[alpha > 1e-5 * alpha.max()])


@classifier_from_alpha.mistake(
    "This is what you get if the offsets from all support vectors are added up. Each of them is b "
    "already."
)
def offsets_summed(alpha: Array, X: Array, y: Array) -> Pair:
    w = (alpha * y) @ X
    return w, np.sum((y - X @ w)[alpha > 1e-5 * alpha.max()])


def feasible(rng: Generator, shape: tuple[int, ...], *, is_optimal: bool = False) -> Case:
    """Unless it is optimal, every inequality holds with room to spare."""
    case = problem(rng, shape)
    if is_optimal:
        return case
    y, factor = case["y"], draws.tidy(rng, None, 1.5, 3)
    alpha = draws.tidy(rng, len(y), 0.5, 2)
    alpha[np.argmax(y * (alpha @ y) < 0)] += abs(alpha @ y)  # restores the balance
    return case | {"alpha": alpha, "w": factor * case["w"], "b": factor * case["b"]}


def infeasible(rng: Generator, shape: tuple[int, ...], sign: int, *, side: int) -> Case:
    """The largest |α(m − 1)| is where α has this `sign`, and m − 1 the sign of `side`."""
    case = classifier(rng, shape, (-4, -2), rng.choice([0.5, 1.5, 2]))
    room = case["y"] * (case["X"] @ case["w"] + case["b"]) - 1
    alpha = draws.tidy(rng, shape[0], 0.5, 2) * np.resize([-1, -1, 1], shape[0])
    i = np.argmax(side * room)
    alpha[i] = sign * np.ceil(1 + 1.5 * np.abs(alpha * room).max() / abs(room[i]))
    return {**case, "alpha": alpha}


def infeasible_candidates(rng: Generator) -> Iterator[Case]:
    yield from draws.each(infeasible, ((2, 2), 1), ((9, 3, 4), -1), side=-1)(rng)
    yield from draws.each(infeasible, ((3, 1), -1), ((5, 7, 4), 1), side=1)(rng)
    # No point and no multiplier meets its constraint.
    case = problem(rng, (3, 2))
    yield case | {"y": -case["y"], "alpha": draws.tidy(rng, 3, -3, -0.5)}
    yield case | {"w": np.zeros(2), "b": 0.0}


def nearly_optimal(rng: Generator, shape: tuple[int, ...], error: float) -> Case:
    case = problem(rng, shape)
    alpha = case["alpha"] - error * draws.tidy(rng, shape[0], 1, 4) * (case["alpha"] == 0)
    return case | {"alpha": alpha, "b": case["b"] + error * draws.tidy(rng, None, 1, 4)}


@task(
    points=3,
    see=f"{DUALITY}#the-kkt-conditions",
    visible=[
        LINE | {"alpha": np.array([0.5, 0.5, 0.0]), "w": np.array([1.0]), "b": -2.0},
        LINE | {"alpha": np.array([1.0, 0.5, 0.5]), "w": np.array([2.0]), "b": -4.0},
        PLANE | {"alpha": np.array([2.0, 3.0, -0.5]), "w": np.array([0.25, 0.0]), "b": 0.5},
        LINE | {"alpha": np.array([-1.0, -0.5, 0.5]), "w": np.array([0.5]), "b": -1.0},
    ],
    hidden=[
        Group(
            "optimal and feasible candidates",
            both_ways(draws.each(feasible, *MIXED[1:], {"shape": (3, 1), "is_optimal": True})),
        ),
        Group("infeasible candidates", both_ways(infeasible_candidates), share=2),
        Group(
            "candidates that are nearly optimal",
            both_ways(
                draws.each(nearly_optimal, ((3, 1), 1e-3), ((3, 2), 2e-7), ((7, 3, 3), 1e-5))
            ),
        ),
    ],
    parts=("stationarity", "balance", "primal feasibility", "dual feasibility", "slackness"),
)
def hard_margin_kkt(alpha: Array, X: Array, y: Array, w: Array, b: float) -> tuple[float, ...]:
    # A tuple is credited item by item, and an array of shape (5,) may stand for it.
    return astuple(svm.kkt_residuals(alpha, X, y, w=w, b=b))


@hard_margin_kkt.mistake(
    "An inequality that holds with room to spare has the residual 0. Yours go negative."
)
def negative_residuals(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = w - (alpha * y) @ X, y * (X @ w + b) - 1
    return np.array(
        [max(abs(gap)), abs(alpha @ y), -min(room), -min(alpha), max(abs(alpha * room))]
    )


@hard_margin_kkt.mistake(
    "This is what you get without absolute values. Stationarity, balance and slackness are "
    "equations, which can fail in either direction."
)
def signed_equations(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = w - (alpha * y) @ X, y * (X @ w + b) - 1
    return np.array([max(gap), alpha @ y, max(0, *-room), max(0, *-alpha), max(alpha * room)])


@hard_margin_kkt.mistake(
    "Your stationarity residual is the length of the difference. The task asks for its largest "
    "absolute entry."
)
def euclidean(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = np.linalg.norm(w - (alpha * y) @ X), y * (X @ w + b) - 1
    return np.array([gap, abs(alpha @ y), max(0, *-room), max(0, *-alpha), max(abs(alpha * room))])


@hard_margin_kkt.mistake(
    "This is what you get if the products αᵢ(mᵢ − 1) are added up, so that they can cancel. Each "
    "must be zero by itself."
)
def slackness_summed(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = max(abs(w - (alpha * y) @ X)), y * (X @ w + b) - 1
    return np.array([gap, abs(alpha @ y), max(0, *-room), max(0, *-alpha), abs(alpha @ room)])


@hard_margin_kkt.mistake(
    "This is what you get if the maximum comes first and the absolute value afterwards, which "
    "misses a large negative entry."
)
def absolute_of_maximum(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = w - (alpha * y) @ X, y * (X @ w + b) - 1
    return np.abs([max(gap), alpha @ y, max(0, *-room), max(0, *-alpha), max(alpha * room)])


@hard_margin_kkt.mistake(
    "Your slackness residual misses a product αᵢ(mᵢ − 1) that is large and negative, as when the "
    "absolute value is taken after the maximum."
)
def negative_products_missed(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = max(abs(w - (alpha * y) @ X)), y * (X @ w + b) - 1
    return np.array([gap, abs(alpha @ y), max(0, *-room), max(0, *-alpha), abs(max(alpha * room))])


@hard_margin_kkt.mistake(
    "Your dual residual is negative when all αᵢ are positive, and should be 0. Note that "
    "np.max(v, 0) reads the 0 as an axis."
)
def negative_dual_residual(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = max(abs(w - (alpha * y) @ X)), y * (X @ w + b) - 1
    return np.array([gap, abs(alpha @ y), max(0, *-room), -min(alpha), max(abs(alpha * room))])


@hard_margin_kkt.mistake(
    "This is what you get if the violations of an inequality are added up. The residual is the "
    "largest one."
)
def violations_summed(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = max(abs(w - (alpha * y) @ X)), y * (X @ w + b) - 1
    return np.array(
        [
            gap,
            abs(alpha @ y),
            -sum(room.clip(max=0)),
            -sum(alpha.clip(max=0)),
            max(abs(alpha * room)),
        ]
    )


@hard_margin_kkt.mistake(
    "This is what you get if primal feasibility asks for mᵢ ≥ 0. It asks for mᵢ ≥ 1."
)
def only_errors_count(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = max(abs(w - (alpha * y) @ X)), y * (X @ w + b) - 1
    return np.array(
        [gap, abs(alpha @ y), max(0, *-room - 1), max(0, *-alpha), max(abs(alpha * room))]
    )


@hard_margin_kkt.mistake(
    "This is what you get if the margins use Σαᵢyᵢxᵢ for the weights. They are those of the w "
    "that you are given."
)
def margins_from_alpha(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = max(abs(w - (alpha * y) @ X)), y * (X @ ((alpha * y) @ X) + b) - 1
    return np.array([gap, abs(alpha @ y), max(0, *-room), max(0, *-alpha), max(abs(alpha * room))])
