"""The tasks of 04-hard-margin."""

from collections.abc import Callable, Iterator
from dataclasses import astuple
from typing import Any

import cvxpy as cp
import numpy as np
from numpy.random import Generator

from slmcourse.tasks import Case, Group, task
from slmlib import svm

Array = np.ndarray
Pair = tuple[Array, float]
Draw = Callable[[Generator], Iterator[Case]]
Shape = tuple[int, int, int]  # the numbers of points, features and support vectors

MARGIN, DUALITY = "06-maximum-margin", "07-duality"
MACHINES = ["sklearn.svm"]

LINE = {"X": np.array([[1.0], [3.0], [5.0]]), "y": np.array([-1.0, 1.0, 1.0])}
PLANE = {"X": np.array([[2.0, 1.0], [0.0, -1.0], [3.0, 3.0]]), "y": np.array([1.0, -1.0, 1.0])}
PROBLEMS = [
    LINE | {"fit_intercept": True},
    PLANE | {"fit_intercept": True},
    PLANE | {"fit_intercept": False},
]


def planted(rng: Generator, shape: Shape, *, offset: bool = True) -> dict[str, Any]:
    """A problem built around its solution, so that no multiplier or margin is near a tie."""
    n, d, k = shape
    normal = rng.normal(size=d)
    normal /= np.linalg.norm(normal)
    half_width = rng.uniform(0.5, 0.9)
    y = np.resize([1.0, -1.0], n) * rng.choice([-1, 1])
    margins = np.append(np.ones(k), rng.uniform(1.4, 3, n - k))
    sideways = rng.normal(size=(n, d)) @ (np.eye(d) - np.outer(normal, normal))
    alpha = np.append(rng.uniform(0.5, 1.5, k), np.zeros(n - k))
    sides = [alpha * (y == 1), alpha * (y == -1)] if offset else [alpha]
    for side in sides:  # the sideways parts must cancel in the sum that gives w
        sideways[side > 0] -= np.average(sideways, axis=0, weights=side)
    alpha = sum(side / side.sum() for side in sides) / (len(sides) * half_width**2)
    X = y[:, None] * (half_width * np.outer(margins, normal) + sideways)
    shift = offset * rng.choice([-1, 1]) * rng.uniform(1, 2)
    X += offset * 2 * sideways[-1]  # along the boundary, away from the origin
    order = rng.permutation(n)
    return {
        "X": X[order] + shift * normal,
        "y": y[order],
        "w": normal / half_width,
        "b": float(-shift / half_width),
        "alpha": alpha[order],
    }


def only(problem: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: problem[name] for name in names}


def classifiers(*shapes: Shape, scale: tuple[float, float], wrong: bool = False) -> Draw:
    def draw(rng: Generator) -> Iterator[Case]:
        for shape in shapes:
            case, factor = planted(rng, shape), rng.uniform(*scale)
            # A nudge below 1 leaves the boundary off centre, and one above 1 crosses a point.
            nudge = rng.choice([-1, 1]) * (rng.uniform(1.6, 3) if wrong else rng.uniform(0.1, 0.4))
            yield only(case, "X", "y") | {
                "w": factor * case["w"],
                "b": factor * (case["b"] + nudge),
            }

    return draw


MIXED = (15, 2, 3), (8, 1, 2), (4, 7, 3)


@task(
    points=2,
    see=f"{MARGIN}#the-margin-of-a-classifier",
    visible=[
        PLANE | {"w": np.array([3.0, 4.0]), "b": -2.0},
        LINE | {"w": np.array([2.0]), "b": -7.0},
        LINE | {"w": np.array([4.0]), "b": -2.0},
    ],
    hidden=[
        Group("classifiers that separate the data", classifiers(*MIXED, scale=(2, 5))),
        Group("classifiers that make errors", classifiers(*MIXED, scale=(0.1, 0.4), wrong=True)),
    ],
)
def geometric_margin(w: Array, X: Array, y: Array, b: float) -> float:
    return svm.geometric_margin(w, X, y, b)


@geometric_margin.mistake("This is the smallest mᵢ, a score. Divide by ‖w‖ to get a distance.")
def not_a_distance(w: Array, X: Array, y: Array, b: float) -> float:
    return np.min(y * (X @ w + b))


@geometric_margin.mistake("You divide by the squared norm of w. A distance needs the norm itself.")
def squared_norm(w: Array, X: Array, y: Array, b: float) -> float:
    return np.min(y * (X @ w + b)) / (w @ w)


@geometric_margin.mistake(
    "An absolute value hides the errors. Multiply by the label, so that a point on the wrong side "
    "counts as negative."
)
def unsigned(w: Array, X: Array, y: Array, b: float) -> float:
    return np.min(np.abs(X @ w + b)) / np.linalg.norm(w)


@geometric_margin.mistake("The label multiplies the whole score: y(wᵀx + b), not y wᵀx + b.")
def offset_outside(w: Array, X: Array, y: Array, b: float) -> float:
    return np.min(y * (X @ w) + b) / np.linalg.norm(w)


@task(
    points=2,
    see=f"{MARGIN}#fixing-the-scale",
    visible=[
        PLANE | {"w": np.array([3.0, 4.0]), "b": -2.0},
        LINE | {"w": np.array([0.5]), "b": -1.25},
    ],
    hidden=[
        Group("a smallest margin above 1", classifiers(*MIXED, scale=(3, 8))),
        Group("a smallest margin below 1", classifiers(*MIXED, scale=(0.1, 0.4))),
    ],
    uses=["geometric_margin"],
)
def canonical_form(w: Array, X: Array, y: Array, b: float) -> Pair:
    factor = svm.half_width(w) / svm.geometric_margin(w, X, y, b)
    return factor * w, factor * b


@canonical_form.mistake("This makes ‖w‖ equal to 1. In canonical form, the smallest margin is 1.")
def unit_normal(w: Array, X: Array, y: Array, b: float) -> Pair:
    return w / np.linalg.norm(w), b / np.linalg.norm(w)


@canonical_form.mistake("You rescale w but not b, and that moves the boundary.")
def offset_unscaled(w: Array, X: Array, y: Array, b: float) -> Pair:
    return w / np.min(y * (X @ w + b)), b


@canonical_form.mistake(
    "You divide by the geometric margin, a distance. The number that must become 1 is the "
    "smallest mᵢ."
)
def divided_by_distance(w: Array, X: Array, y: Array, b: float) -> Pair:
    rho = np.min(y * (X @ w + b)) / np.linalg.norm(w)
    return w / rho, b / rho


@canonical_form.mistake("You multiply by the smallest margin. To make it 1, divide by it.")
def multiplied(w: Array, X: Array, y: Array, b: float) -> Pair:
    smallest = np.min(y * (X @ w + b))
    return w * smallest, b * smallest


def problems(*kinds: tuple[Shape, bool]) -> Draw:
    def draw(rng: Generator) -> Iterator[Case]:
        for shape, offset in kinds:
            yield only(planted(rng, shape, offset=offset), "X", "y") | {"fit_intercept": offset}

    return draw


PROBLEM_GROUPS = [
    Group("with an offset", problems(((14, 3, 3), True), ((8, 1, 2), True))),
    Group("without an offset", problems(((12, 3, 3), False), ((6, 1, 1), False))),
    Group(
        "both versions, with D > N or many points on the edges",
        problems(((5, 7, 3), True), ((4, 6, 2), False), ((12, 2, 6), True)),
    ),
]


@task(
    points=4,
    see=f"{MARGIN}#the-hard-margin-problem",
    visible=PROBLEMS,
    hidden=PROBLEM_GROUPS,
    rtol=2e-3,
    atol=2e-3,
    ruled_out=MACHINES,
)
def hard_margin_primal(X: Array, y: Array, fit_intercept: bool) -> Pair:
    machine = svm.hard_margin_primal(X, y, fit_intercept=fit_intercept)
    return machine.w, machine.b


@hard_margin_primal.mistake(
    "You fit an offset even when fit_intercept is false.", see=f"{MARGIN}#without-an-offset"
)
def always_an_offset(X: Array, y: Array, fit_intercept: bool) -> Pair:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    cp.Problem(cp.Minimize(cp.sum_squares(w)), [cp.multiply(y, X @ w + b) >= 1]).solve("CLARABEL")
    return w.value, float(b.value)


@hard_margin_primal.mistake(
    "You solve the problem with an offset and then report b = 0. Without an offset the best w is "
    "different, so b must be 0 in the constraints.",
    see=f"{MARGIN}#without-an-offset",
)
def offset_dropped_afterwards(X: Array, y: Array, fit_intercept: bool) -> Pair:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    cp.Problem(cp.Minimize(cp.sum_squares(w)), [cp.multiply(y, X @ w + b) >= 1]).solve("CLARABEL")
    return w.value, float(b.value) if fit_intercept else 0.0


@hard_margin_primal.mistake(
    "Your objective includes b², as happens when the offset is the weight of a column of ones. "
    "Only w belongs in the norm."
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


def prices(*shapes: Shape, feasible: bool) -> Draw:
    def draw(rng: Generator) -> Iterator[Case]:
        for shape in shapes:
            case = planted(rng, shape)
            alpha = case["alpha"] * rng.uniform(0.3, 1.6) if feasible else rng.normal(size=shape[0])
            yield only(case, "X", "y") | {"alpha": alpha}

    return draw


@task(
    points=2,
    see=f"{DUALITY}#the-dual-problem",
    visible=[
        LINE | {"alpha": np.array([0.5, 0.5, 0.0])},
        PLANE | {"alpha": np.array([1.0, 2.0, -1.0])},
    ],
    hidden=[
        Group("feasible multipliers", prices(*MIXED, feasible=True)),
        Group("any multipliers", prices(*MIXED, feasible=False)),
    ],
)
def hard_margin_dual_value(alpha: Array, X: Array, y: Array) -> float:
    return svm.dual_objective(alpha, X, y)


@hard_margin_dual_value.mistake("The double sum needs its factor ½.")
def value_without_half(alpha: Array, X: Array, y: Array) -> float:
    return alpha.sum() - np.sum(((alpha * y) @ X) ** 2)


@hard_margin_dual_value.mistake("The labels yᵢyⱼ are missing from your double sum.")
def value_without_labels(alpha: Array, X: Array, y: Array) -> float:
    return alpha.sum() - np.sum((alpha @ X) ** 2) / 2


@hard_margin_dual_value.mistake(
    "You sum only the terms with i = j. Add up the vectors αᵢyᵢxᵢ first, and square afterwards."
)
def diagonal_only(alpha: Array, X: Array, y: Array) -> float:
    return alpha.sum() - np.sum(((alpha * y)[:, None] * X) ** 2) / 2


def shared_by_all_optima(alpha: Array, case: Case) -> tuple[float, float, float, Array]:
    imbalance = alpha @ case["y"] if case["fit_intercept"] else 0.0
    w = svm.weights_from_alpha(alpha, case["X"], case["y"])
    return min(alpha.min(), 0.0), imbalance, alpha.sum(), w


@task(
    points=4,
    see=f"{DUALITY}#the-dual-problem",
    visible=[*PROBLEMS, LINE | {"X": LINE["X"] / 2, "fit_intercept": True}],
    hidden=PROBLEM_GROUPS,
    rtol=2e-3,
    atol=2e-3,
    certificate=shared_by_all_optima,
    ruled_out=MACHINES,
)
def hard_margin_dual(X: Array, y: Array, fit_intercept: bool) -> Array:
    return svm.hard_margin_dual(X, y, fit_intercept=fit_intercept).alpha


@hard_margin_dual.mistake(
    "Your multipliers are half as large as they should be: the quadratic term needs its factor ½."
)
def dual_without_half(X: Array, y: Array, fit_intercept: bool) -> Array:
    a = cp.Variable(len(y), nonneg=True)
    gain = cp.sum(a) - cp.sum_squares((X.T * y) @ a)
    cp.Problem(cp.Maximize(gain), [y @ a == 0] if fit_intercept else []).solve("CLARABEL")
    return a.value


@hard_margin_dual.mistake("With an offset, the multipliers must balance: Σαᵢyᵢ = 0 is missing.")
def never_balanced(X: Array, y: Array, fit_intercept: bool) -> Array:
    a = cp.Variable(len(y), nonneg=True)
    cp.Problem(cp.Maximize(cp.sum(a) - cp.sum_squares((X.T * y) @ a) / 2)).solve("CLARABEL")
    return a.value


@hard_margin_dual.mistake(
    "The constraint Σαᵢyᵢ = 0 comes from the offset. Leave it out when fit_intercept is false."
)
def always_balanced(X: Array, y: Array, fit_intercept: bool) -> Array:
    a = cp.Variable(len(y), nonneg=True)
    gain = cp.sum(a) - cp.sum_squares((X.T * y) @ a) / 2
    cp.Problem(cp.Maximize(gain), [y @ a == 0]).solve("CLARABEL")
    return a.value


@hard_margin_dual.mistake(
    "You keep every αᵢ at or below 1. Only a soft margin has a ceiling: here a multiplier may "
    "grow as large as a narrow margin needs."
)
def with_a_ceiling(X: Array, y: Array, fit_intercept: bool) -> Array:
    a = cp.Variable(len(y), bounds=[0, 1])
    gain = cp.sum(a) - cp.sum_squares((X.T * y) @ a) / 2
    cp.Problem(cp.Maximize(gain), [y @ a == 0] if fit_intercept else []).solve("CLARABEL")
    return a.value


def as_solved(rng: Generator, shape: Shape, unit: float, noise: float) -> dict[str, Any]:
    """Optimal multipliers with a solver's noise, for features multiplied by `unit`."""
    case = planted(rng, shape)
    alpha = case["alpha"] / unit**2
    jitter = noise * alpha.max() * rng.uniform(-0.3, 1, len(alpha))
    return {"alpha": np.where(alpha > 0, alpha, jitter), "X": unit * case["X"], "y": case["y"]}


def noisy_multipliers(*settings: tuple[float, float]) -> Draw:
    def draw(rng: Generator) -> Iterator[Case]:
        for k, (unit, tol) in enumerate(settings, 3):
            alpha = as_solved(rng, (16, 5, k), unit, tol / 3)["alpha"]
            alpha[alpha.argmin()] = 3 * tol * alpha.max()  # a small but real multiplier
            yield {"alpha": alpha, "tol": tol}

    return draw


@task(
    points=1,
    see=f"{DUALITY}#pitfall-reading-too-much-into-the-multipliers",
    visible=[
        {"alpha": np.array([0.5, 1e-10, 0.25, -1e-12, 0.25]), "tol": 1e-5},
        {"alpha": np.array([1e-17, 2e-8, 2e-8]), "tol": 1e-5},
        {"alpha": np.array([900.0, 0.5, 0.0, 30.0]), "tol": 0.01},
    ],
    hidden=[
        Group("ordinary and tiny multipliers", noisy_multipliers((1, 1e-5), (1e4, 1e-3))),
        Group("ordinary and huge multipliers", noisy_multipliers((1, 1e-2), (1e-3, 1e-7))),
    ],
)
def support_indices(alpha: Array, tol: float) -> Array:
    return np.flatnonzero(alpha > tol * alpha.max())


@support_indices.mistake("Testing α > 0 also keeps the solver's rounding noise.")
def above_zero(alpha: Array, tol: float) -> Array:
    return np.flatnonzero(alpha > 0)


@support_indices.mistake("You compare with tol itself. Compare with tol times the largest α.")
def fixed_threshold(alpha: Array, tol: float) -> Array:
    return np.flatnonzero(alpha > tol)


@support_indices.mistake(
    "This is a truth value for each point. Return the indices of the true ones."
)
def mask(alpha: Array, tol: float) -> Array:
    return alpha > tol * alpha.max()


def solved(*shapes: Shape, unit: float) -> Draw:
    return lambda rng: (as_solved(rng, shape, unit, 1e-10) for shape in shapes)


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
    ],
    hidden=[
        Group("ordinary data", solved(*MIXED, unit=1), share=2),
        Group("large features and tiny multipliers", solved((12, 2, 3), (10, 4, 5), unit=1e4)),
    ],
    rtol=1e-4,
    atol=1e-6,
    uses=["support_indices"],
    ruled_out=MACHINES,
)
def classifier_from_alpha(alpha: Array, X: Array, y: Array) -> Pair:
    return svm.weights_from_alpha(alpha, X, y), svm.offset_from_alpha(alpha, X, y)


@classifier_from_alpha.mistake(
    "You average the offset over all points. The formula holds only for support vectors."
)
def over_all_points(alpha: Array, X: Array, y: Array) -> Pair:
    w = (alpha * y) @ X
    return w, np.mean(y - X @ w)


@classifier_from_alpha.mistake(
    "You take every point with α > 0 for a support vector, and that includes the rounding noise.",
    see=f"{DUALITY}#pitfall-reading-too-much-into-the-multipliers",
)
def noise_included(alpha: Array, X: Array, y: Array) -> Pair:
    w = (alpha * y) @ X
    return w, np.mean((y - X @ w)[alpha > 0])


@classifier_from_alpha.mistake(
    "You use b = 1 − wᵀx for every support vector. A negative one has the score −1."
)
def all_score_one(alpha: Array, X: Array, y: Array) -> Pair:
    w = (alpha * y) @ X
    return w, np.mean((1 - X @ w)[alpha > 1e-5 * alpha.max()])


@classifier_from_alpha.mistake("Your offset has the wrong sign: solve wᵀx + b = y for b.")
def offset_negated(alpha: Array, X: Array, y: Array) -> Pair:
    w = (alpha * y) @ X
    return w, (X @ w - y)[alpha.argmax()]


@classifier_from_alpha.mistake(
    "A fixed threshold finds no support vector when all multipliers are tiny, and the mean of "
    "nothing is NaN. Compare each α with the largest.",
    see=f"{DUALITY}#pitfall-reading-too-much-into-the-multipliers",
)
def none_found(alpha: Array, X: Array, y: Array) -> Pair:
    w = (alpha * y) @ X
    return w, np.mean((y - X @ w)[alpha > 1e-5])


def feasible_candidates(rng: Generator) -> Iterator[Case]:
    yield planted(rng, (10, 2, 3))
    for shape in MIXED:
        case, factor = planted(rng, shape), rng.uniform(1.3, 2)
        case["alpha"] += [rng.uniform(0.1, 0.3) for _ in case["y"]]
        positive = case["y"] > 0
        case["alpha"][positive] *= case["alpha"][~positive].sum() / case["alpha"][positive].sum()
        yield case | {"w": factor * case["w"], "b": factor * case["b"]}


def infeasible_candidates(rng: Generator) -> Iterator[Case]:
    for shape, sign in zip(MIXED, (-1, 1, -1), strict=True):
        case = planted(rng, shape)
        alpha = rng.normal(size=shape[0]) + sign * case["y"]
        yield case | {"alpha": alpha, "w": rng.normal(size=shape[1]), "b": rng.normal()}


@task(
    points=3,
    see=f"{DUALITY}#the-kkt-conditions",
    visible=[
        LINE | {"alpha": np.array([0.5, 0.5, 0.0]), "w": np.array([1.0]), "b": -2.0},
        LINE | {"alpha": np.array([1.0, 0.5, 0.5]), "w": np.array([2.0]), "b": -4.0},
        PLANE | {"alpha": np.array([2.0, 3.0, -0.5]), "w": np.array([0.25, 0.0]), "b": 0.5},
    ],
    hidden=[
        Group("optimal and feasible candidates", feasible_candidates),
        Group("infeasible candidates", infeasible_candidates),
    ],
)
def hard_margin_kkt(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    return np.array(astuple(svm.kkt_residuals(alpha, X, y, w=w, b=b)))


@hard_margin_kkt.mistake(
    "An inequality that holds with room to spare has the residual 0. Yours go negative."
)
def negative_residuals(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = w - (alpha * y) @ X, y * (X @ w + b) - 1
    return np.array(
        [max(abs(gap)), abs(alpha @ y), -min(room), -min(alpha), max(abs(alpha * room))]
    )


@hard_margin_kkt.mistake(
    "Stationarity, balance and slackness are equations, which can fail in either direction. Take "
    "absolute values."
)
def signed_equations(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = w - (alpha * y) @ X, y * (X @ w + b) - 1
    return np.array([max(gap), alpha @ y, max(0, *-room), max(0, *-alpha), max(alpha * room)])


@hard_margin_kkt.mistake(
    "For stationarity you return the length of the difference. The task asks for its largest "
    "absolute entry."
)
def euclidean(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = np.linalg.norm(w - (alpha * y) @ X), y * (X @ w + b) - 1
    return np.array([gap, abs(alpha @ y), max(0, *-room), max(0, *-alpha), max(abs(alpha * room))])


@hard_margin_kkt.mistake(
    "You add up the products αᵢ(mᵢ − 1), so they can cancel. Each must be zero by itself."
)
def slackness_summed(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = max(abs(w - (alpha * y) @ X)), y * (X @ w + b) - 1
    return np.array([gap, abs(alpha @ y), max(0, *-room), max(0, *-alpha), abs(alpha @ room)])


@hard_margin_kkt.mistake(
    "You take the maximum first and the absolute value afterwards, which misses a large negative "
    "entry. Swap the two."
)
def absolute_of_maximum(alpha: Array, X: Array, y: Array, w: Array, b: float) -> Array:
    gap, room = w - (alpha * y) @ X, y * (X @ w + b) - 1
    return np.abs([max(gap), alpha @ y, max(0, *-room), max(0, *-alpha), max(alpha * room)])
