"""The tasks of 05-soft-margin."""

import itertools
from collections.abc import Iterator
from typing import Any

import cvxpy as cp
import numpy as np
from numpy.random import Generator
from scipy.optimize import linprog, minimize

from slmcourse import draws
from slmcourse.tasks import Case, Group, task
from slmlib import linear, svm

Array = np.ndarray
Range = tuple[float, float]

SOFT, SOLVING = "08-soft-margin", "09-solving-the-dual"
NEARLY = f"{SOFT}#pitfall-a-problem-that-is-nearly-the-same"
QP: dict[str, Any] = {"rtol": 2e-3, "atol": 2e-3, "ruled_out": ["sklearn.svm"]}
TINY, LOW, MIDDLE, HIGH, HUGE = (0.005, 0.02), (0.05, 0.4), (0.2, 0.8), (2.0, 5.0), (200.0, 2e3)
NEAR, FAR, NO_OFFSET = (0.5, 1.5), (11.0, 15.0), (0.0, 0.0)

# A point is written as its label and its kind, such as "+f". Here are each kind's margins.
KINDS = {
    "0": (1.5, 3.0),  # α = 0, outside
    "n": (1.05, 1.05),  # α = 0, only just outside
    "f": (1.0, 1.0),  # free
    "v": (0.95, 0.95),  # α = C, only just violating
    "C": (0.2, 0.6),  # α = C, inside the band
    "e": (-0.6, -0.2),  # α = C, an error
    "E": (-2.0, -1.5),  # α = C, an error beyond the other side of the band
}
OVERLAP = "+f -f +e -C +C -v +0 -0 -0"
LOPSIDED = "+f -f +E -v +v -v +v -C +0 +0 +0 +0"
# Dividing by one of these leaves a short decimal.
ROUND_NORMS = np.outer([0.01, 0.1, 1, 10], [1, 1.25, 2, 2.5, 4, 5]).ravel()


def on_a_line(x: list[float], y: list[int], **others: Any) -> dict[str, Any]:
    arrays = {k: np.array(v, float) if isinstance(v, list) else v for k, v in others.items()}
    return {"X": np.array(x, float)[:, None], "y": np.array(y, float)} | arrays


def multipliers(rng: Generator, points: str, *, balanced: bool = True) -> tuple[Array, Array]:
    """The points' labels, and their multipliers as shares of C."""
    y = np.array([1.0 if point[0] == "+" else -1.0 for point in points.split()])
    kinds = np.array([point[1] for point in points.split()])
    while True:
        shares = np.where(kinds == "f", rng.integers(1, 4, len(y)) / 4, ~np.isin(kinds, ["0", "n"]))
        if (shares @ y == 0) == balanced:
            return y, shares


def with_margins(
    rng: Generator, y: Array, shares: Array, m: Array, b: float, fees: Range, d: int
) -> dict[str, Any] | None:
    """Points at which w(α) and b have the margins m, if any fee allows it. Round ones if d = 1."""
    if (total := shares @ m) < 0.25:  # ‖w‖² = C · total
        return None
    if d == 1:
        exact = np.round(ROUND_NORMS**2 / total, 12)
        usable = [C for C in exact if fees[0] <= C <= fees[1] and float(f"{C:.3g}") == C]
        if not usable:
            return None
        C = float(rng.choice(usable))
    else:
        C = draws.magnitude(rng, *fees)
    # The first coordinate sets the margins, and the others cancel in the sum that makes w.
    across = rng.normal(size=(len(y), d - 1))
    across -= np.outer(shares * y, (shares * y) @ across) / (shares @ shares)
    axes = rng.normal(size=(d, d))
    axes[:, 0] = rng.uniform(0.5, 1, d) * (-1) ** np.arange(d)  # weights of both signs
    X = np.column_stack([(y * m - b) / np.sqrt(C * total), across]) @ np.linalg.qr(axes)[0].T
    X, order = np.round(X * rng.choice([-1, 1]), 12) + 0.0, rng.permutation(len(y))
    return {"X": X[order], "y": y[order], "C": C, "alpha": np.round(C * shares[order], 12), "b": b}


def planted(rng: Generator, points: str, fees: Range, d: int, b: float) -> dict[str, Any]:
    """A problem built around a known optimum. With b = 0 it is one without an offset."""
    low, high = np.rint(20 * np.array([KINDS[point[1]] for point in points.split()])).T
    while True:
        y, shares = multipliers(rng, points, balanced=b != 0)
        if case := with_margins(rng, y, shares, rng.integers(low, high + 1) / 20, b, fees, d):
            return case


def optima(
    names: str, *problems: tuple[str, Range, int], offsets: Range = NEAR, **fixed: Any
) -> draws.Draw:
    """The named arguments of planted problems, whose offsets alternate in sign."""

    def draw(rng: Generator) -> Iterator[Case]:
        for k, problem in enumerate(problems, rng.integers(2)):
            b = 0.0 if offsets == NO_OFFSET else (-1) ** k * draws.tidy(rng, None, *offsets)
            yield draws.only(planted(rng, *problem, float(b)), *names.split()) | fixed

    return draw


def through_the_origin(*problems: tuple[str, Range, int], **fixed: Any) -> draws.Draw:
    return optima("X y C", *problems, offsets=NO_OFFSET, **fixed)


@task(
    points=3,
    see=f"{SOFT}#slack-variables",
    visible=[
        on_a_line([0.5, -4], [1, -1], C=0.5),
        on_a_line([1, 2, -3, 0.5], [1, 1, -1, -1], C=2.0),
        on_a_line([0.2, -0.1, 0.2], [1, -1, 1], C=4.0),
    ],
    hidden=[
        Group(
            "overlapping classes",
            through_the_origin(
                ("+v +C -e", MIDDLE, 1), (OVERLAP + " +C", LOW, 3), ("+f -C +C +e -0 +0", HIGH, 2)
            ),
            share=2,
        ),
        Group("separable classes", through_the_origin(("+f -0", HIGH, 1), ("+C -C +C -0", LOW, 4))),
        Group(
            "a point far on the wrong side",
            through_the_origin(("+v +v +v -E", MIDDLE, 1), (LOPSIDED + " +C", HIGH, 2)),
        ),
        Group(
            "more features than points",
            through_the_origin(("+C -0", LOW, 3), ("+f +C -0", HIGH, 5)),
        ),
    ],
    parts=("w", "xi"),
    **QP,
)
def slack_primal(X: Array, y: Array, C: float) -> tuple[Array, Array]:
    solution = svm.soft_margin_primal(X, y, C=C, fit_intercept=False)
    return solution.w, solution.slack


@slack_primal.mistake(
    "This is what you get if slacks may be negative, so that easy points earn a refund. Check that "
    "both constraints reach the solver.",
    see=NEARLY,
)
def negative_slacks(X: Array, y: Array, C: float) -> tuple[Array, Array]:
    w = C * y @ X
    return w, 1 - y * (X @ w)


@slack_primal.mistake(
    "This is the solution for the fee C/2. You get it if ‖w‖² lacks its factor ½, or if the ½ "
    "multiplies the slacks too.",
    see=NEARLY,
)
def norm_without_half(X: Array, y: Array, C: float) -> Any:
    w, xi = cp.Variable(X.shape[1]), cp.Variable(len(y), nonneg=True)
    cost = cp.sum_squares(w) + C * cp.sum(xi)
    cp.Problem(cp.Minimize(cost), [cp.multiply(y, X @ w) >= 1 - xi]).solve(solver=cp.CLARABEL)
    return w.value, xi.value


@slack_primal.mistake(
    "This is what you get if the fee is charged on the squares of the slacks, and not on their sum."
)
def squared_slacks(X: Array, y: Array, C: float) -> Any:
    w, xi = cp.Variable(X.shape[1]), cp.Variable(len(y))
    cost = cp.sum_squares(w) / 2 + C * cp.sum_squares(xi)
    cp.Problem(cp.Minimize(cost), [cp.multiply(y, X @ w) >= 1 - xi]).solve(solver=cp.CLARABEL)
    return w.value, xi.value


@slack_primal.mistake(
    "This is what you get with ½‖w‖ in the objective: the norm is not squared.", see=NEARLY
)
def norm_not_squared(X: Array, y: Array, C: float) -> Any:
    w, xi = cp.Variable(X.shape[1]), cp.Variable(len(y), nonneg=True)
    cost, m = cp.norm(w) / 2 + C * cp.sum(xi), cp.multiply(y, X @ w)
    cp.Problem(cp.Minimize(cost), [m >= 1 - xi]).solve(solver=cp.CLARABEL)
    return w.value, xi.value


@slack_primal.mistake(
    "This is the solution for the fee C/N. You get it from the mean of the slacks, or if ½‖w‖² "
    "stands inside the sum and so counts N times.",
    see=NEARLY,
)
def mean_slack(X: Array, y: Array, C: float) -> Any:
    w, xi = cp.Variable(X.shape[1]), cp.Variable(len(y), nonneg=True)
    cost, m = cp.sum_squares(w) / 2 + C * cp.sum(xi) / len(y), cp.multiply(y, X @ w)
    cp.Problem(cp.Minimize(cost), [m >= 1 - xi]).solve(solver=cp.CLARABEL)
    return w.value, xi.value


@slack_primal.mistake("This is the solution for C = 1, whatever fee is given.")
def fee_of_one(X: Array, y: Array, C: float) -> Any:
    w, xi = cp.Variable(X.shape[1]), cp.Variable(len(y), nonneg=True)
    cost, m = cp.sum_squares(w) / 2 + cp.sum(xi), cp.multiply(y, X @ w)
    cp.Problem(cp.Minimize(cost), [m >= 1 - xi]).solve(solver=cp.CLARABEL)
    return w.value, xi.value


@slack_primal.mistake(
    "This is the solution with an offset b. In this task the boundary passes through the origin."
)
def with_an_offset(X: Array, y: Array, C: float) -> Any:
    w, xi = cp.Variable(X.shape[1]), cp.Variable(len(y), nonneg=True)
    cost, m = cp.sum_squares(w) / 2 + C * cp.sum(xi), cp.multiply(y, X @ w + cp.Variable())
    cp.Problem(cp.Minimize(cost), [m >= 1 - xi]).solve(solver=cp.CLARABEL)
    return w.value, xi.value


@task(
    points=2,
    see=f"{SOFT}#the-hinge-form",
    visible=[on_a_line([3, 1], [1, -1], C=5.0), on_a_line([4, 1, 2], [1, -1, -1], C=0.25)],
    hidden=[
        Group(
            "overlapping classes",
            optima("X y C", ("+f -f +C -e", MIDDLE, 1), (OVERLAP, LOW, 3), (LOPSIDED, HIGH, 2)),
            share=2,
        ),
        Group("separable classes", optima("X y C", ("+f -f -0", HIGH, 1), ("+f -f +C -C", LOW, 5))),
        Group(
            "no free support vector",
            optima("X y C", ("+C -C", LOW, 1), ("+v -v +C -e -n", HIGH, 2)),
        ),
        Group(
            "points far from the origin",
            optima("X y C", ("+f +f -C", HIGH, 1), (OVERLAP, MIDDLE, 2), offsets=FAR),
        ),
    ],
    parts=("w", "the least value"),
    **QP,
)
def hinge_form(X: Array, y: Array, C: float) -> tuple[Array, float]:
    solution = svm.hinge_primal(X, y, svm.lam_from_C(C))
    return solution.w, solution.objective


@hinge_form.mistake(
    "Weights of 0 at a cost of 0 mean that your problem lets the loss vanish whatever w is. Check "
    "that b is one number, that the label multiplies it, and that the hinge has its 1."
)
def offset_outside_the_label(X: Array, y: Array, C: float) -> tuple[Array, float]:
    return np.zeros(X.shape[1]), 0.0


@hinge_form.mistake("This is what you get with λ = 1/C. The norm in the other form has a factor ½.")
def lam_is_one_over_C(X: Array, y: Array, C: float) -> Any:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    cost = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b))) + cp.sum_squares(w) / C
    value = cp.Problem(cp.Minimize(cost)).solve(solver=cp.CLARABEL)
    return w.value, value


@hinge_form.mistake(
    "This is what you get with λ = C. A high fee means weak regularisation, and so a small λ."
)
def lam_is_C(X: Array, y: Array, C: float) -> Any:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    cost = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b))) + C * cp.sum_squares(w)
    value = cp.Problem(cp.Minimize(cost)).solve(solver=cp.CLARABEL)
    return w.value, value


@hinge_form.mistake(
    "This is what you get with λ = C/2, which is how Python reads 1 / 2 * C. A high fee means a "
    "small λ."
)
def lam_is_half_C(X: Array, y: Array, C: float) -> Any:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
    value = cp.Problem(cp.Minimize(loss + C / 2 * cp.sum_squares(w))).solve(solver=cp.CLARABEL)
    return w.value, value


@hinge_form.mistake(
    "The weights are right, but the value is that of ½‖w‖² + CΣξ, which is C times the hinge form."
)
def value_of_the_other_form(X: Array, y: Array, C: float) -> Any:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    cost = C * cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b))) + cp.sum_squares(w) / 2
    value = cp.Problem(cp.Minimize(cost)).solve(solver=cp.CLARABEL)
    return w.value, value


@hinge_form.mistake(
    "The weights are right, but your second result is an offset. The task asks for the least value "
    "of the objective."
)
def offset_for_the_value(X: Array, y: Array, C: float) -> Any:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
    cp.Problem(cp.Minimize(loss + cp.sum_squares(w) / (2 * C))).solve(solver=cp.CLARABEL)
    return w.value, b.value


@hinge_form.mistake("This is the solution without an offset. Here b is a variable too.")
def hinge_without_offset(X: Array, y: Array, C: float) -> Any:
    w = cp.Variable(X.shape[1])
    cost = cp.sum(cp.pos(1 - cp.multiply(y, X @ w))) + cp.sum_squares(w) / (2 * C)
    value = cp.Problem(cp.Minimize(cost)).solve(solver=cp.CLARABEL)
    return w.value, value


@hinge_form.mistake(
    "This is what you get if the penalty covers b as well as w, as it does when X gets a column of "
    "ones.",
    see=NEARLY,
)
def offset_penalised(X: Array, y: Array, C: float) -> Any:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
    value = cp.Problem(cp.Minimize(loss + (cp.sum_squares(w) + b**2) / (2 * C))).solve(
        solver=cp.CLARABEL
    )
    return w.value, value


@hinge_form.mistake(
    "This is what you get with the mean of the losses. The objective has their sum.", see=NEARLY
)
def mean_loss(X: Array, y: Array, C: float) -> Any:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
    value = cp.Problem(cp.Minimize(loss / len(y) + cp.sum_squares(w) / (2 * C))).solve(
        solver=cp.CLARABEL
    )
    return w.value, value


@hinge_form.mistake(
    "This is what you get if the penalty counts N times, as it does inside the sum over the points."
)
def penalty_per_point(X: Array, y: Array, C: float) -> Any:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
    value = cp.Problem(cp.Minimize(loss + len(y) * cp.sum_squares(w) / (2 * C))).solve(
        solver=cp.CLARABEL
    )
    return w.value, value


@hinge_form.mistake(
    "This is what you get with the penalty λ‖w‖: the norm is not squared.", see=NEARLY
)
def penalty_not_squared(X: Array, y: Array, C: float) -> Any:
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
    value = cp.Problem(cp.Minimize(loss + cp.norm(w) / (2 * C))).solve(solver=cp.CLARABEL)
    return w.value, value


def repeated(rng: Generator, points: str, fees: Range, d: int, b: float) -> Case:
    """Each support vector twice at half the fee, which gives the same classifier."""
    case = planted(rng, points, fees, d, b)
    rows = rng.permutation([*range(len(case["y"])), *np.flatnonzero(case["alpha"])])
    return {"X": case["X"][rows], "y": case["y"][rows], "C": case["C"] / 2, "fit_intercept": b != 0}


def repeated_points(rng: Generator) -> Iterator[Case]:
    yield repeated(rng, "+C -C", MIDDLE, 1, draws.tidy(rng, None, *NEAR))
    yield repeated(rng, OVERLAP, HIGH, 3, -draws.tidy(rng, None, *NEAR))
    yield repeated(rng, "+f +C +C -e -0", MIDDLE, 2, 0.0)


def shared_by_all_optima(alpha: Array, case: Case) -> tuple[Any, ...]:
    signed = alpha * case["y"]
    outside = np.abs(alpha - alpha.clip(0, case["C"])).max()
    return signed @ case["X"], alpha.sum(), outside, signed.sum() * case["fit_intercept"]


@task(
    points=3,
    see=f"{SOFT}#the-dual",
    visible=[
        on_a_line([3, 1, 0], [1, -1, -1], C=2.0, fit_intercept=True),
        on_a_line([3, 1, 0], [1, -1, -1], C=0.25, fit_intercept=True),
        on_a_line([2, 1], [1, -1], C=1.0, fit_intercept=False),
    ],
    hidden=[
        # Some problems are separable, so that a dual without the cap has a solution to recognise.
        Group(
            "with an offset",
            optima(
                "X y C",
                ("+f +f -C", MIDDLE, 1),
                (LOPSIDED, HIGH, 2),
                ("+f -f +C -C -0", LOW, 5),
                fit_intercept=True,
            ),
        ),
        Group(
            "without an offset",
            through_the_origin(
                ("+C -0", MIDDLE, 1),
                (OVERLAP + " +C", LOW, 3),
                ("+f -C -C +0", HIGH, 5),
                fit_intercept=False,
            ),
        ),
        Group("repeated points", repeated_points),
    ],
    certificate=shared_by_all_optima,
    parts=("the weights w(α)", "the sum of α", "the bounds on α", "the balance Σαy = 0"),
    **QP,
)
def box_dual(X: Array, y: Array, C: float, fit_intercept: bool) -> Array:
    return svm.soft_margin_dual(X, y, C=C, fit_intercept=fit_intercept).alpha


@box_dual.mistake("This is what you get if the double sum in the dual lacks its factor ½.")
def dual_without_half(X: Array, y: Array, C: float, fit_intercept: bool) -> Any:
    a = cp.Variable(len(y), nonneg=True)
    goal = cp.Maximize(cp.sum(a) - cp.sum_squares((X.T * y) @ a))
    cp.Problem(goal, [a <= C] + [y @ a == 0] * fit_intercept).solve(solver=cp.CLARABEL)
    return a.value


@box_dual.mistake(
    "This is what you get if the constraint Σαy = 0 never reaches the solver. With an offset it "
    "must be there when the problem is built."
)
def never_balanced(X: Array, y: Array, C: float, fit_intercept: bool) -> Any:
    a = cp.Variable(len(y), nonneg=True)
    goal = cp.Maximize(cp.sum(a) - cp.sum_squares((X.T * y) @ a) / 2)
    cp.Problem(goal, [a <= C]).solve(solver=cp.CLARABEL)
    return a.value


@box_dual.mistake(
    "This is what you get if Σαy = 0 is always imposed. It comes from the offset, so it depends on "
    "fit_intercept."
)
def always_balanced(X: Array, y: Array, C: float, fit_intercept: bool) -> Any:
    a = cp.Variable(len(y), nonneg=True)
    goal = cp.Maximize(cp.sum(a) - cp.sum_squares((X.T * y) @ a) / 2)
    cp.Problem(goal, [a <= C, y @ a == 0]).solve(solver=cp.CLARABEL)
    return a.value


@box_dual.mistake("This is what you get if the multipliers may be negative. The box has two sides.")
def no_floor(X: Array, y: Array, C: float, fit_intercept: bool) -> Any:
    a = cp.Variable(len(y))
    goal = cp.Maximize(cp.sum(a) - cp.sum_squares((X.T * y) @ a) / 2)
    cp.Problem(goal, [a <= C] + [y @ a == 0] * fit_intercept).solve(solver=cp.CLARABEL)
    return a.value


@box_dual.mistake("This is the hard margin, which you get if the multipliers are not capped at C.")
def no_cap(X: Array, y: Array, C: float, fit_intercept: bool) -> Any:
    a = cp.Variable(len(y), nonneg=True)
    goal = cp.Maximize(cp.sum(a) - cp.sum_squares((X.T * y) @ a) / 2)
    cp.Problem(goal, [y @ a == 0] * fit_intercept).solve(solver=cp.CLARABEL)
    return a.value


@box_dual.mistake(
    "This is what you get if C caps the sum of the multipliers. It caps each one by itself."
)
def cap_on_the_sum(X: Array, y: Array, C: float, fit_intercept: bool) -> Any:
    a = cp.Variable(len(y), nonneg=True)
    goal = cp.Maximize(cp.sum(a) - cp.sum_squares((X.T * y) @ a) / 2)
    cp.Problem(goal, [cp.sum(a) <= C] + [y @ a == 0] * fit_intercept).solve(solver=cp.CLARABEL)
    return a.value


@box_dual.mistake(
    "This is what you get with the cap C/N, which belongs to the mean of the slacks. Here the fee "
    "is charged on their sum."
)
def cap_over_N(X: Array, y: Array, C: float, fit_intercept: bool) -> Any:
    a = cp.Variable(len(y), nonneg=True)
    goal = cp.Maximize(cp.sum(a) - cp.sum_squares((X.T * y) @ a) / 2)
    cp.Problem(goal, [a <= C / len(y)] + [y @ a == 0] * fit_intercept).solve(solver=cp.CLARABEL)
    return a.value


@box_dual.mistake("This is what you get if the double sum lacks the labels yᵢyⱼ.")
def unsigned_double_sum(X: Array, y: Array, C: float, fit_intercept: bool) -> Any:
    a = cp.Variable(len(y), nonneg=True)
    goal = cp.Maximize(cp.sum(a) - cp.sum_squares(X.T @ a) / 2)
    cp.Problem(goal, [a <= C] + [y @ a == 0] * fit_intercept).solve(solver=cp.CLARABEL)
    return a.value


def around_the_margin(rng: Generator, tols: Range, excess: list[float], d: int = 1) -> Case:
    """Margins 1 + tol · excess with either label. Powers of 2 keep every sum exact."""
    tol = 2.0 ** int(rng.integers(*tols, endpoint=True))
    m = 1 + tol * np.array(excess)
    y = np.concatenate([np.ones(len(m)), -np.ones(len(m))]) if d > 1 else draws.labels(rng, len(m))
    m = rng.permutation(m) if d == 1 else np.concatenate([m, m])
    w, b, X = draws.tidy(rng, d), draws.tidy(rng), draws.tidy(rng, (len(y), d))
    w[0] = rng.choice([-2, -0.5, 0.5, 2])
    X[:, 0] += (y * m - b - X @ w) / w[0]
    order = rng.permutation(len(y))
    return {"w": w, "b": b, "X": X[order], "y": y[order], "tol": tol}


def no_tolerance(rng: Generator) -> Iterator[Case]:
    for tols, d in [((-2, -1), 1), ((-30, -24), 2)]:
        yield {**around_the_margin(rng, tols, [-1, 0, 1], d), "tol": 0.0}


LOOSE, TIGHT = (-3, -2), (-30, -20)  # as powers of 2
BOTH_SIDES = [-1.25, -0.75, 0, 0.75, 1.25]


@task(
    points=1,
    see=f"{SOFT}#three-kinds-of-points",
    visible=[
        on_a_line([2.5, 1.5, 1.25, 2, 0, 1.5], [1, 1, 1, -1, -1, -1], w=[2], b=-2.0, tol=0.001),
        on_a_line([0.95, 1.05, -1.2, -0.8], [1, 1, -1, -1], w=[1], b=0.0, tol=0.1),
        on_a_line([1.25, -0.75], [1, -1], w=[1], b=0.0, tol=0.25),
        on_a_line([1.000005, -1], [1, -1], w=[1], b=0.0, tol=1e-6),
    ],
    hidden=[
        Group(
            "margins near 1 and far from it",
            draws.each(
                around_the_margin,
                (LOOSE, [-2, 0.5, 4]),
                (LOOSE, [-0.5, -16]),
                (LOOSE, [2, 8]),
                (LOOSE, [*BOTH_SIDES, -4, -8, -16, -32, 400], 3),
                ((1, 1), BOTH_SIDES, 2),
            ),
            share=2,
        ),
        Group(
            "margins exactly tol from 1",
            draws.each(around_the_margin, (LOOSE, [-1, 1]), (LOOSE, [-2, -1, 1, 2], 2)),
        ),
        Group(
            "a tiny tolerance",
            draws.each(around_the_margin, ((-20, -17), [-0.5, 1.25]), (TIGHT, BOTH_SIDES, 2)),
        ),
        Group("a tolerance of 0", no_tolerance),
    ],
)
def kinds_of_points(w: Array, b: float, X: Array, y: Array, tol: float) -> list[str]:
    return svm.point_kinds(linear.margins(w, X, y, b), tol=tol).tolist()


@kinds_of_points.mistake(
    "This is what you get from the scores. The margin is the score times the label."
)
def by_the_score(w: Array, b: float, X: Array, y: Array, tol: float) -> Array:
    m = X @ w + b
    return np.select([m > 1 + tol, m < 1 - tol], ["outside", "violating"], "on_margin")


@kinds_of_points.mistake("This is what you get if the margins leave out the offset b.")
def offset_left_out(w: Array, b: float, X: Array, y: Array, tol: float) -> Any:
    m = y * (X @ w)
    return np.select([m > 1 + tol, m < 1 - tol], ["outside", "violating"], "on_margin")


@kinds_of_points.mistake(
    "This is what you get from y·wᵀx + b. The label multiplies the whole score, offset included."
)
def offset_not_signed(w: Array, b: float, X: Array, y: Array, tol: float) -> Any:
    m = y * (X @ w) + b
    return np.select([m > 1 + tol, m < 1 - tol], ["outside", "violating"], "on_margin")


@kinds_of_points.mistake(
    "This is what you get if the margins are divided by ‖w‖. Here they are not distances."
)
def by_the_distance(w: Array, b: float, X: Array, y: Array, tol: float) -> Any:
    m = y * (X @ w + b) / np.linalg.norm(w)
    return np.select([m > 1 + tol, m < 1 - tol], ["outside", "violating"], "on_margin")


@kinds_of_points.mistake(
    "This is what you get from the size of the score, whatever the label. A point on the wrong "
    "side has a negative margin."
)
def by_the_size_of_the_score(w: Array, b: float, X: Array, y: Array, tol: float) -> Any:
    m = np.abs(X @ w + b)
    return np.select([m > 1 + tol, m < 1 - tol], ["outside", "violating"], "on_margin")


@kinds_of_points.mistake(
    "This is what you get if a point is outside as soon as m > 1. The tolerance reaches to both "
    "sides of 1."
)
def tolerance_below_only(w: Array, b: float, X: Array, y: Array, tol: float) -> Array:
    m = y * (X @ w + b)
    return np.select([m > 1, m < 1 - tol], ["outside", "violating"], "on_margin")


@kinds_of_points.mistake(
    "This is what you get if a point is violating as soon as m < 1. The tolerance reaches to both "
    "sides of 1."
)
def tolerance_above_only(w: Array, b: float, X: Array, y: Array, tol: float) -> Any:
    m = y * (X @ w + b)
    return np.select([m > 1 + tol, m < 1], ["outside", "violating"], "on_margin")


@kinds_of_points.mistake(
    "This is what you get with |m − 1| < tol. A point at exactly tol from 1 is still on the margin."
)
def strict_tolerance(w: Array, b: float, X: Array, y: Array, tol: float) -> Any:
    m = y * (X @ w + b)
    return np.select(
        [(m > 1) & (m - 1 >= tol), 1 - m >= tol], ["outside", "violating"], "on_margin"
    )


@kinds_of_points.mistake(
    "This is what you get if the tolerance is 1e-5 too wide. np.isclose adds that much through its "
    "default rtol."
)
def tolerance_widened(w: Array, b: float, X: Array, y: Array, tol: float) -> Any:
    m = y * (X @ w + b)
    return np.select(
        [m > 1 + tol + 1e-5, m < 1 - tol - 1e-5], ["outside", "violating"], "on_margin"
    )


@kinds_of_points.mistake(
    "This is what you get if only misclassified points are violating. One inside the band violates "
    "the margin too."
)
def errors_only(w: Array, b: float, X: Array, y: Array, tol: float) -> Array:
    m = y * (X @ w + b)
    return np.select([m > 1 + tol, m < 0], ["outside", "violating"], "on_margin")


@kinds_of_points.mistake(
    "The kinds are right, but their names are cut to seven letters. A NumPy array of strings keeps "
    "the width with which it was made."
)
def names_cut_short(w: Array, b: float, X: Array, y: Array, tol: float) -> Any:
    m = y * (X @ w + b)
    return np.select([m > 1 + tol, m < 1 - tol], ["outside", "violating"], "on_margin").astype("U7")


def nudged(case: Case, step: float) -> Array:
    """The multipliers, with those at a bound moved into the box by `step`."""
    alpha = case["alpha"]
    return alpha + step * (alpha == 0) - step * (alpha == case["C"])


def noisy_optimum(rng: Generator, points: str, d: int, noise: Range, way: int = 1) -> Case:
    while True:
        case = planted(rng, points, MIDDLE, d, draws.tidy(rng, None, -1.5, 1.5))
        alpha, X, y = nudged(case, way * draws.magnitude(rng, *noise)), case["X"], case["y"]
        # Rounding the noise away and leaving it in must both be within the tolerance.
        if np.abs(X @ ((alpha - case["alpha"]) * y @ X)).max() < 1e-5:
            return draws.only(case, "X", "y", "C") | {"alpha": alpha}


FAINT, NEARLY_1E_6 = (1e-10, 1e-9), (6e-7, 9e-7)
GIVEN = "alpha X y C"


def beyond_the_interval(b: float, case: Case) -> float:
    return b - np.clip(b, *svm.offset_interval(case["alpha"], case["X"], case["y"], C=case["C"]))


@task(
    points=3,
    see=f"{SOFT}#recovering-the-offset",
    # In the last two no support vector is free, but the bounds meet, so the offset is unique.
    visible=[
        on_a_line([4, 0, 1, 1.5], [1, -1, -1, 1], alpha=[0.1, 0.1, 0.2, 0.2], C=0.2),
        on_a_line([6, 3, 1, 8], [1, 1, -1, 1], alpha=[1e-9, 0.5, 0.5, 1e-9], C=2.0),
        on_a_line([1, 4, 0, 1.5], [-1, 1, -1, 1], alpha=[0.2 - 1e-9, 0.1, 0.1, 0.2], C=0.2),
        on_a_line([3, 2.5, 1, 2], [1, 1, -1, -1], alpha=[0.4, 0.4, 0.4, 0.4], C=0.4),
        on_a_line([3, 3, 1], [1, 1, -1], alpha=[0.25, 0, 0.25], C=0.25),
    ],
    hidden=[
        Group(
            "free support vectors",
            optima(
                GIVEN,
                ("+f -f", HIGH, 1),
                ("+f +f -C", MIDDLE, 1),
                ("-f -f +C +0", LOW, 1),
                ("+f +f +f -C -e +0 -0", LOW, 3),
                (LOPSIDED, HIGH, 2),
            ),
            share=2,
        ),
        Group(
            "no free support vector",
            # Each label and each bound sets an end of a narrow interval.
            optima(
                GIVEN,
                ("+C -C", MIDDLE, 1),
                ("+v +n -C", MIDDLE, 1),
                ("-v -n +C", HIGH, 1),
                ("+n -n +C -e +C -C", HIGH, 2),
                ("+v -v +C -e +0 -0", LOW, 3),
                ("+v +n +C -e -C -0 +0", LOW, 2),
                ("-v -n -C +e +C +0 -0", HIGH, 2),
            ),
            share=2,
        ),
        Group(
            "a solver's noise in the multipliers",
            draws.each(
                noisy_optimum,
                ("+f +f -C -0", 1, NEARLY_1E_6),
                ("-f -f +C +0", 1, NEARLY_1E_6),
                ("+v +n -C -0", 1, FAINT),
                ("-v -n +C +0", 2, NEARLY_1E_6),
                ("+v -n +n -C", 2, FAINT, -1),
            ),
            share=2,
        ),
        Group(
            "extreme fees and large offsets",
            optima(
                GIVEN,
                ("+f +f -C", TINY, 1),
                (OVERLAP, TINY, 2),
                (LOPSIDED, HUGE, 2),
                offsets=(25, 40),
            ),
        ),
    ],
    rtol=0,
    atol=1e-4,
    certificate=beyond_the_interval,
    ruled_out=["sklearn.svm"],
)
def soft_margin_offset(alpha: Array, X: Array, y: Array, C: float) -> float:
    return svm.offset_from_alpha(alpha, X, y, C=C)


@soft_margin_offset.mistake(
    "This is what you get from the average over all support vectors, as for the hard margin. Those "
    "with α = C need not lie on the margin."
)
def all_support_vectors(alpha: Array, X: Array, y: Array, C: float) -> float:
    return np.mean((y - X @ (alpha * y @ X))[alpha > 1e-6])


@soft_margin_offset.mistake(
    "This is what you get from an average over the free support vectors when there are none. The "
    "points then only put bounds on b."
)
def free_ones_or_nothing(alpha: Array, X: Array, y: Array, C: float) -> float:
    return np.mean((y - X @ (alpha * y @ X))[(alpha > 1e-6) & (alpha < C - 1e-6)])


@soft_margin_offset.mistake(
    "With no free support vector your result is 0, which can break the bounds that the points put "
    "on b."
)
def zero_as_fallback(alpha: Array, X: Array, y: Array, C: float) -> Any:
    r, free = y - X @ (alpha * y @ X), (alpha > 1e-6) & (alpha < C - 1e-6)
    return r[free].mean() if free.any() else 0.0


@soft_margin_offset.mistake(
    "This is what you get if, with no free support vector, the bounded ones are averaged. That can "
    "break the bounds that the points put on b."
)
def average_as_fallback(alpha: Array, X: Array, y: Array, C: float) -> float:
    free = (alpha > 1e-6) & (alpha < C - 1e-6)
    return np.mean((y - X @ (alpha * y @ X))[free if free.any() else alpha > 1e-6])


@soft_margin_offset.mistake(
    "This is what you get if, with no free support vector, all the residuals are averaged. That "
    "can break the bounds that the points put on b."
)
def average_of_all_as_fallback(alpha: Array, X: Array, y: Array, C: float) -> Any:
    r, free = y - X @ (alpha * y @ X), (alpha > 1e-6) & (alpha < C - 1e-6)
    return r[free].mean() if free.any() else r.mean()


@soft_margin_offset.mistake(
    "This is what you get if, with no free support vector, only the points with α = C bound b. One "
    "with α = 0 does too, since its margin must be at least 1."
)
def zeros_ignored(alpha: Array, X: Array, y: Array, C: float) -> float:
    r, support = y - X @ (alpha * y @ X), alpha > 1e-6
    if (free := support & (alpha < C - 1e-6)).any():
        return r[free].mean()
    return (r[support & (y < 0)].max() + r[support & (y > 0)].min()) / 2


@soft_margin_offset.mistake(
    "This is what you get if a multiplier a rounding error from 0 or C passes for free. Allow 1e-6 "
    "at each bound."
)
def noise_taken_for_free(alpha: Array, X: Array, y: Array, C: float) -> float:
    r = y - X @ (alpha * y @ X)
    if (free := (alpha > 0) & (alpha < C)).any():
        return r[free].mean()
    is_floor = (alpha == 0) == (y > 0)
    return (r[is_floor].max() + r[~is_floor].min()) / 2


@soft_margin_offset.mistake(
    "This is what you get if the multipliers are compared with 0 and C exactly, so that noise "
    "makes a point bound b from both sides."
)
def noise_in_the_bounds(alpha: Array, X: Array, y: Array, C: float) -> Any:
    r, above, below = y - X @ (alpha * y @ X), alpha > 0, alpha < C
    return (r[np.where(y > 0, below, above)].max() + r[np.where(y > 0, above, below)].min()) / 2


@soft_margin_offset.mistake(
    "This is what you get if a multiplier a rounding error below C counts as below the cap. The "
    "1e-6 applies at both bounds."
)
def noise_at_the_cap(alpha: Array, X: Array, y: Array, C: float) -> Any:
    r, above, below = y - X @ (alpha * y @ X), alpha > 1e-6, alpha < C
    return (r[np.where(y > 0, below, above)].max() + r[np.where(y > 0, above, below)].min()) / 2


@soft_margin_offset.mistake(
    "This is the negative of an optimal offset. Check the sign of the residuals."
)
def offset_negated(alpha: Array, X: Array, y: Array, C: float) -> Any:
    r, above, below = y - X @ (alpha * y @ X), alpha > 1e-6, alpha < C - 1e-6
    return -(r[np.where(y > 0, below, above)].max() + r[np.where(y > 0, above, below)].min()) / 2


def unfinished(rng: Generator, n: int, d: int, scale: float = 1) -> dict[str, Any]:
    """Feasible multipliers. A scale multiplies X and divides C by its square."""
    C = float(f"{rng.choice([0.25, 0.5, 1.5, 2, 3]) / scale**2:.3g}")
    C = min(C, 1e4)  # beyond this, an answer's allowance of 1e-12 at the cap is rounded away
    while True:
        y = draws.labels(rng, n, int(rng.integers(1, n)))
        shares = rng.integers(0, 5, (20, n)) / 4
        if len(feasible := shares[(shares @ y == 0) & shares.any(axis=1)]):
            X = scale * rng.integers(-2, 3, (n, d)).astype(float)
            return {"alpha": np.round(C * feasible[0], 9), "X": X, "y": y, "C": C}


def far_from_optimal(rng: Generator, n: int, d: int, scale: float = 1) -> Case:
    """From four points on, one with α = 0 violates the margin and one with α > 0 is outside."""
    while True:
        case = unfinished(rng, n, d, scale) | {"b": draws.tidy(rng)}
        alpha, X, y = case["alpha"], case["X"], case["y"]
        m = y * (X @ (w := alpha * y @ X) + case["b"])
        if w.any() and (n < 4 or ((m[alpha == 0] < 0).any() and (m[alpha > 0] > 1).any())):
            return case


def at_the_start(rng: Generator, n: int, d: int, offsets: Range) -> Case:
    X, y = draws.tidy(rng, (n, d)), draws.labels(rng, n)
    b = draws.tidy(rng, None, *offsets) * y.sum()
    return {"alpha": np.zeros(n), "b": b, "X": X, "y": y, "C": draws.tidy(rng, None, 1.5, 5)}


def offset_astray(rng: Generator, points: str, fees: Range, d: int, error: float) -> Case:
    case = planted(rng, points, fees, d, draws.tidy(rng))
    return case | {"b": case["b"] + error}


@task(
    points=2,
    see=f"{SOLVING}#the-duality-gap-as-a-stopping-rule",
    visible=[
        on_a_line([3, 1, 6], [1, -1, 1], alpha=[0.25, 0.25, 0], b=-1.0, C=2.0),
        on_a_line([3, 1], [1, -1], alpha=[0.5, 0.5], b=-2.0, C=2.0),
        on_a_line([3, 1, 0], [1, -1, 1], alpha=[0.5, 0.5, 0], b=0.0, C=0.5),
    ],
    hidden=[
        Group(
            "multipliers far from the optimum",
            draws.each(far_from_optimal, (2, 1), (3, 1), (4, 1), (4, 4), (5, 6), (9, 3)),
            share=3,
        ),
        Group(
            "optimal multipliers with a good or a poor offset",
            draws.each(
                offset_astray,
                ("+f -f", HIGH, 1, 0.5),
                ("+f +f -C -0", MIDDLE, 1, 0.0),
                (OVERLAP, LOW, 3, -1e-3),
                (LOPSIDED, HIGH, 2, -2.5),
            ),
            share=2,
        ),
        Group("all multipliers at 0", draws.each(at_the_start, (3, 1, (1.5, 3)), (5, 2, (-3, 0)))),
        Group(
            "tiny and huge fees",
            draws.each(far_from_optimal, (2, 1, 100), (6, 2, 100), (2, 1, 0.01), (6, 2, 0.01)),
        ),
    ],
)
def soft_margin_gap(alpha: Array, b: float, X: Array, y: Array, C: float) -> float:
    w = svm.weights_from_alpha(alpha, X, y)
    return svm.primal_objective(w, X, y, b, C=C) - svm.dual_objective(alpha, X, y)


@soft_margin_gap.mistake(
    "This is what you get if the two terms ½‖w‖² cancel. The dual holds −½‖w‖², and the whole dual "
    "is subtracted."
)
def norms_cancelled(alpha: Array, b: float, X: Array, y: Array, C: float) -> float:
    return C * np.maximum(1 - y * (X @ (alpha * y @ X) + b), 0).sum() - alpha.sum()


@soft_margin_gap.mistake(
    "This is what you get if ½‖w‖² is counted once. Both objectives contain it."
)
def one_norm_missing(alpha: Array, b: float, X: Array, y: Array, C: float) -> Any:
    w = alpha * y @ X
    m = y * (X @ w + b)
    return w @ w / 2 + C * np.maximum(1 - m, 0).sum() - alpha.sum()


@soft_margin_gap.mistake(
    "This is what you get if ‖w‖² lacks its factor ½ in one of the two objectives."
)
def one_half_missing(alpha: Array, b: float, X: Array, y: Array, C: float) -> Any:
    w = alpha * y @ X
    m = y * (X @ w + b)
    return 1.5 * w @ w + C * np.maximum(1 - m, 0).sum() - alpha.sum()


@soft_margin_gap.mistake(
    "This is what you get with ½‖w‖ in one of the objectives: the norm is not squared."
)
def primal_norm_not_squared(alpha: Array, b: float, X: Array, y: Array, C: float) -> Any:
    w = alpha * y @ X
    m = y * (X @ w + b)
    return (w @ w + np.linalg.norm(w)) / 2 + C * np.maximum(1 - m, 0).sum() - alpha.sum()


@soft_margin_gap.mistake(
    "This is what you get if the slacks go negative where m > 1. Such a point has no slack."
)
def slacks_not_clipped(alpha: Array, b: float, X: Array, y: Array, C: float) -> float:
    w = alpha * y @ X
    return w @ w + C * np.sum(1 - y * (X @ w + b)) - alpha.sum()


@soft_margin_gap.mistake("This is what you get if the sum of the slacks lacks its factor C.")
def fee_forgotten(alpha: Array, b: float, X: Array, y: Array, C: float) -> float:
    w = alpha * y @ X
    return w @ w + np.maximum(1 - y * (X @ w + b), 0).sum() - alpha.sum()


@soft_margin_gap.mistake(
    "This is what you get with the mean of the slacks. The primal has their sum."
)
def mean_of_the_slacks(alpha: Array, b: float, X: Array, y: Array, C: float) -> Any:
    w = alpha * y @ X
    m = y * (X @ w + b)
    return w @ w + C * np.maximum(1 - m, 0).mean() - alpha.sum()


@soft_margin_gap.mistake(
    "This is what you get from the largest 1 − m alone. np.max(v, 0) reduces along axis 0, whereas "
    "np.maximum compares entry by entry."
)
def largest_shortfall(alpha: Array, b: float, X: Array, y: Array, C: float) -> Any:
    w = alpha * y @ X
    m = y * (X @ w + b)
    return w @ w + C * np.max(1 - m) - alpha.sum()


@soft_margin_gap.mistake(
    "This is what you get if only the support vectors pay for slack. Away from the optimum, a "
    "point with α = 0 can violate the margin too."
)
def support_vectors_only(alpha: Array, b: float, X: Array, y: Array, C: float) -> Any:
    w = alpha * y @ X
    m = y * (X @ w + b)
    return w @ w + C * np.maximum(1 - m, 0) @ (alpha > 0) - alpha.sum()


@soft_margin_gap.mistake("This is what you get if the margins leave out the offset b.")
def gap_without_offset(alpha: Array, b: float, X: Array, y: Array, C: float) -> Any:
    w = alpha * y @ X
    m = y * (X @ w)
    return w @ w + C * np.maximum(1 - m, 0).sum() - alpha.sum()


@soft_margin_gap.mistake(
    "This is what you get from the margins y·wᵀx + b. The label multiplies the whole score, offset "
    "included."
)
def gap_with_unsigned_offset(alpha: Array, b: float, X: Array, y: Array, C: float) -> Any:
    w = alpha * y @ X
    m = y * (X @ w) + b
    return w @ w + C * np.maximum(1 - m, 0).sum() - alpha.sum()


def by_gram(case: Case) -> dict[str, Any]:
    K = np.round(case["X"] @ case["X"].T, 9) + 0.0
    return {name: value for name, value in case.items() if name not in ("X", "b")} | {"K": K}


def ending(case: Case, i: int, j: int, slope: float, kappa: float) -> str:
    """What stops the best step: the peak, or the wall of i or of j. Empty if that is not clear."""
    alpha, y, C = case["alpha"], case["y"], case["C"]
    room_i = C - alpha[i] if slope * y[i] > 0 else alpha[i]
    room_j = alpha[j] if slope * y[j] > 0 else C - alpha[j]
    room, peak = min(room_i, room_j), abs(slope) / kappa if kappa else np.inf
    if 0.1 * C < peak < 0.9 * room:
        return "peak from a wall" if {alpha[i], alpha[j]} <= {0, C} else "peak"
    if peak < 1.2 * room or room_i == room_j:
        return ""
    wall = "blocked" if room == 0 else "i" if room_i < room_j else "j"
    return wall if kappa else f"{wall} flat"


def step(
    rng: Generator,
    labels: str,
    way: int,
    end: str,
    n: int = 3,
    scale: float = 1,
    most: float = np.inf,
) -> Case:
    """A pair with these labels and κ ≤ `most`, whose best t has the sign `way` and ends so."""
    while True:
        case = by_gram(unfinished(rng, n, 1 + (n > 4), scale))
        K, signs = case["K"], np.where(case["y"] > 0, "+", "-").tolist()
        r = case["y"] - K @ (case["alpha"] * case["y"])
        for i, j in itertools.permutations(range(n), 2):
            slope, kappa = r[i] - r[j], K[i, i] + K[j, j] - 2 * K[i, j]
            is_wanted = signs[i] + signs[j] == labels and way * slope > 0.01 and kappa <= most
            if is_wanted and ending(case, i, j, slope, kappa) == end:
                return case | {"i": i, "j": j}


@task(
    points=4,
    see=f"{SOLVING}#sequential-minimal-optimisation",
    visible=[
        by_gram(on_a_line([3, 1], [1, -1], alpha=[0.25, 0.25], i=0, j=1, C=1.0)),
        by_gram(on_a_line([3, 2, 1], [1, 1, -1], alpha=[0.25, 0.25, 0.5], i=0, j=1, C=1.0)),
        by_gram(on_a_line([2, 1, 0], [1, -1, -1], alpha=[0.5, 0.25, 0.25], i=1, j=0, C=1.0)),
        by_gram(on_a_line([2, 1, 0], [1, -1, -1], alpha=[0.5, 0.25, 0.25], i=0, j=1, C=1.0)),
        by_gram(on_a_line([3, 1, 0], [1, -1, -1], alpha=[1, 0.25, 0.75], i=1, j=2, C=2.0)),
        by_gram(on_a_line([2, 2], [1, -1], alpha=[0.25, 0.25], i=0, j=1, C=1.0)),
        by_gram(on_a_line([2, 2], [1, -1], alpha=[0.25, 0.25], i=1, j=0, C=1.0)),
    ],
    hidden=[
        Group(
            "the peak lies inside the box",
            draws.each(
                step,
                ("+-", 1, "peak from a wall", 4),
                ("-+", 1, "peak", 2),
                ("++", -1, "peak", 5),
                ("--", 1, "peak", 3),
                ("+-", -1, "peak", 5),
            ),
            share=2,
        ),
        Group(
            "a wall stops the step",
            # Either multiplier, with either label, reaches either wall.
            draws.each(
                step,
                ("++", 1, "i", 4),
                ("+-", -1, "i"),
                ("--", 1, "i"),
                ("-+", -1, "i", 5),
                ("-+", 1, "j"),
                ("++", -1, "j", 5),
                ("+-", 1, "j"),
                ("--", -1, "j", 4),
                ("+-", 1, "blocked"),
            ),
            share=3,
        ),
        Group(
            "one input with both labels",
            draws.each(
                step, ("+-", 1, "i flat"), ("-+", -1, "j flat"), ("+-", 1, "j flat", 4, 0.01)
            ),
            share=2,
        ),
        Group(
            "a tiny or a huge κ",
            draws.each(
                step,
                ("+-", 1, "peak", 3, 0.01),
                ("--", -1, "peak", 4, 0.005, 3e-5),
                ("-+", -1, "peak", 3, 50),
            ),
        ),
    ],
)
def smo_pair_step(alpha: Array, K: Array, y: Array, i: int, j: int, C: float) -> Array:
    return svm.smo_step(alpha, K, y, i, j, C)


@smo_pair_step.mistake(
    "This is what you get if the step goes to the peak even where that lies outside the box."
)
def never_clipped(alpha: Array, K: Array, y: Array, i: int, j: int, C: float) -> Array:
    r, moved = y - K @ (alpha * y), alpha.copy()
    moved[[i, j]] += np.array([y[i], -y[j]]) * (r[i] - r[j]) / (K[i, i] + K[j, j] - 2 * K[i, j])
    return moved


@smo_pair_step.mistake(
    "This is what you get if each multiplier is clipped by itself, which breaks Σαy = 0. When one "
    "reaches a wall, both must stop."
)
def clipped_separately(alpha: Array, K: Array, y: Array, i: int, j: int, C: float) -> Array:
    r, moved = y - K @ (alpha * y), alpha.copy()
    moved[[i, j]] += np.array([y[i], -y[j]]) * (r[i] - r[j]) / (K[i, i] + K[j, j] - 2 * K[i, j])
    return moved.clip(0, C)


@smo_pair_step.mistake(
    "This is what you get if only αᵢ limits the step. αⱼ must stay in the box too."
)
def only_i_clipped(alpha: Array, K: Array, y: Array, i: int, j: int, C: float) -> Any:
    r, moved, way = y - K @ (alpha * y), alpha.copy(), np.array([y[i], -y[j]])
    peak = (r[i] - r[j]) / max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    ends = np.sort(way * (np.array([[0], [C]]) - alpha[[i, j]]), axis=0)
    moved[[i, j]] += way * np.clip(peak, *ends[:, 0])
    return moved


@smo_pair_step.mistake(
    "This is what you get if only αⱼ limits the step. αᵢ must stay in the box too."
)
def only_j_clipped(alpha: Array, K: Array, y: Array, i: int, j: int, C: float) -> Any:
    r, moved, way = y - K @ (alpha * y), alpha.copy(), np.array([y[i], -y[j]])
    peak = (r[i] - r[j]) / max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    ends = np.sort(way * (np.array([[0], [C]]) - alpha[[i, j]]), axis=0)
    moved[[i, j]] += way * np.clip(peak, *ends[:, 1])
    return moved


@smo_pair_step.mistake(
    "This is what you get if the pair stays put when κ = 0. The dual is then a sloping line in t, "
    "with a higher end."
)
def flat_pair_skipped(alpha: Array, K: Array, y: Array, i: int, j: int, C: float) -> Array:
    r, moved, way = y - K @ (alpha * y), alpha.copy(), np.array([y[i], -y[j]])
    if (kappa := K[i, i] + K[j, j] - 2 * K[i, j]) > 0:
        ends = np.sort(way * (np.array([[0], [C]]) - alpha[[i, j]]), axis=0)
        moved[[i, j]] += way * np.clip((r[i] - r[j]) / kappa, ends[0].max(), ends[1].min())
    return moved


@smo_pair_step.mistake(
    "This is what you get if κ = 0 always gives the largest t. The line in t may slope either way."
)
def flat_pair_forwards(alpha: Array, K: Array, y: Array, i: int, j: int, C: float) -> Any:
    r, moved, way = y - K @ (alpha * y), alpha.copy(), np.array([y[i], -y[j]])
    kappa = K[i, i] + K[j, j] - 2 * K[i, j]
    peak = (r[i] - r[j]) / kappa if kappa > 0 else np.inf
    ends = np.sort(way * (np.array([[0], [C]]) - alpha[[i, j]]), axis=0)
    moved[[i, j]] += way * np.clip(peak, ends[0].max(), ends[1].min())
    return moved


@smo_pair_step.mistake(
    "This is what you get if κ has −2yᵢyⱼKᵢⱼ. The labels are already in the direction of the move, "
    "and κ has none."
)
def signed_curvature(alpha: Array, K: Array, y: Array, i: int, j: int, C: float) -> Any:
    r, moved, way = y - K @ (alpha * y), alpha.copy(), np.array([y[i], -y[j]])
    peak = (r[i] - r[j]) / max(K[i, i] + K[j, j] - 2 * y[i] * y[j] * K[i, j], 1e-12)
    ends = np.sort(way * (np.array([[0], [C]]) - alpha[[i, j]]), axis=0)
    moved[[i, j]] += way * np.clip(peak, ends[0].max(), ends[1].min())
    return moved


@smo_pair_step.mistake(
    "This is what you get if t has the wrong sign, so that the dual falls. Check the sign of the "
    "residuals and of their difference."
)
def downhill(alpha: Array, K: Array, y: Array, i: int, j: int, C: float) -> Any:
    r, moved, way = y - K @ (alpha * y), alpha.copy(), np.array([y[i], -y[j]])
    peak = (r[j] - r[i]) / max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    ends = np.sort(way * (np.array([[0], [C]]) - alpha[[i, j]]), axis=0)
    moved[[i, j]] += way * np.clip(peak, ends[0].max(), ends[1].min())
    return moved


@smo_pair_step.mistake(
    "This is what you get if the residuals use Kα. Each multiplier enters with its label."
)
def unsigned_residuals(alpha: Array, K: Array, y: Array, i: int, j: int, C: float) -> Array:
    r, moved, way = y - K @ alpha, alpha.copy(), np.array([y[i], -y[j]])
    peak = (r[i] - r[j]) / max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    ends = np.sort(way * (np.array([[0], [C]]) - alpha[[i, j]]), axis=0)
    moved[[i, j]] += way * np.clip(peak, ends[0].max(), ends[1].min())
    return moved


@smo_pair_step.mistake(
    "This is what you get if the residuals use (Kα)y, which is how Python reads K @ alpha * y. The "
    "labels belong inside the sum."
)
def labels_outside_the_sum(alpha: Array, K: Array, y: Array, i: int, j: int, C: float) -> Array:
    r, moved, way = y - K @ alpha * y, alpha.copy(), np.array([y[i], -y[j]])
    peak = (r[i] - r[j]) / max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    ends = np.sort(way * (np.array([[0], [C]]) - alpha[[i, j]]), axis=0)
    moved[[i, j]] += way * np.clip(peak, ends[0].max(), ends[1].min())
    return moved


@smo_pair_step.mistake(
    "This is what you get if t is never negative. When rᵢ < rⱼ, the dual rises that way."
)
def forwards_only(alpha: Array, K: Array, y: Array, i: int, j: int, C: float) -> Array:
    r, moved, way = y - K @ (alpha * y), alpha.copy(), np.array([y[i], -y[j]])
    peak = (r[i] - r[j]) / max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    room = np.where(way > 0, C - alpha[[i, j]], alpha[[i, j]]).min()
    moved[[i, j]] += way * np.clip(peak, 0, room)
    return moved


def ranked(rng: Generator, points: str, nudge: Range | None = None, b: float = 0) -> Case:
    """Points whose residuals fall in the order given, and lie around b."""
    while True:
        y, shares = multipliers(rng, points)
        r = np.sort(rng.choice(np.arange(-8, 9), len(y), replace=False))[::-1] / 4
        fees = HIGH if rng.integers(2) else MIDDLE
        if case := with_margins(rng, y, shares, 1 - y * r, b, fees, 1 + (len(y) > 5)):
            case = by_gram(case)
            alpha = nudged(case, draws.magnitude(rng, *nudge) if nudge else 0)
            if np.abs(case["K"] @ ((alpha - case["alpha"]) * case["y"])).max() < 0.1:  # no ties
                return case | {"alpha": alpha}


# The first point has no room to rise, and the last one none to fall.
CAPS_AT_THE_ENDS, ZEROS_AT_THE_ENDS = "+C +f -f -C", "-0 -f +f +0"
BARELY_FREE = (0.0015, 0.003)


@task(
    points=2,
    see=f"{SOLVING}#choosing-the-pair",
    visible=[
        by_gram(on_a_line([4, 0, 3, 2.5], [1, -1, -1, 1], alpha=[0.25, 0.25, 0, 0], C=1.0)),
        by_gram(on_a_line([2, 5, 1, 0, 3], [1, 1, -1, -1, 1], alpha=[0.25, 0, 0.25, 0, 0], C=0.25)),
        by_gram(on_a_line([3, 9, 0, 2], [1, 1, -1, -1], alpha=[0.25, 1e-9, 0.25, 0], C=1.0)),
        by_gram(on_a_line([1, 0, 4, 3], [1, -1, 1, -1], alpha=[1 - 1e-9, 1, 0.5, 0.5], C=1.0)),
    ],
    hidden=[
        Group(
            "multipliers at 0, at C and between",
            draws.each(
                ranked,
                "+0 -f +f",
                "-C +C -0",
                "+C +0 -0 -C",
                "-0 -C +C +0",
                "+C -0 +f +0 -f +0 -C",
                "-0 +C -f -0 +f -C +0",
            ),
            share=2,
        ),
        Group(
            "multipliers a rounding error from a bound",
            draws.each(
                ranked,
                (CAPS_AT_THE_ENDS, NEARLY_1E_6),
                (ZEROS_AT_THE_ENDS, NEARLY_1E_6),
                ("+C -0 -C +0 -0 +C +0 -C", FAINT),
            ),
        ),
        Group(
            "multipliers close to a bound, but free",
            draws.each(
                ranked,
                (CAPS_AT_THE_ENDS, BARELY_FREE),
                (ZEROS_AT_THE_ENDS, BARELY_FREE),
                "+C +f -0 -f +0 -C",  # so that ignoring the box earns nothing here
            ),
        ),
        Group(
            "residuals that all have one sign",
            draws.each(
                ranked,
                ("-0 +f -f", None, -3),
                ("-f +f +0", None, 3),
                (CAPS_AT_THE_ENDS, None, -2000),
                (ZEROS_AT_THE_ENDS, None, 2000),
            ),
        ),
    ],
    parts=("i", "j"),
)
def most_violating_pair(alpha: Array, K: Array, y: Array, C: float) -> tuple[int, int]:
    order = np.argsort(y - linear.scores(alpha * y, K)).tolist()
    rising = [k for k in order if (C - alpha[k] if y[k] > 0 else alpha[k]) > 1e-6]
    falling = [k for k in order if (alpha[k] if y[k] > 0 else C - alpha[k]) > 1e-6]
    return rising[-1], falling[0]


@most_violating_pair.mistake(
    "This is what you get from a choice among all points. One that stands at a wall may have no "
    "room to move the way that is needed."
)
def box_ignored(alpha: Array, K: Array, y: Array, C: float) -> Any:
    r = y - K @ (alpha * y)
    return r.argmax(), r.argmin()


@most_violating_pair.mistake(
    "This is what you get by asking whether α can rise or fall. It is αy that must, and for a "
    "negative label that is the other way."
)
def labels_ignored(alpha: Array, K: Array, y: Array, C: float) -> Any:
    r = y - K @ (alpha * y)
    up, down = alpha < C - 1e-6, alpha > 1e-6
    return np.where(up, r, -np.inf).argmax(), np.where(down, r, np.inf).argmin()


@most_violating_pair.mistake(
    "This is what you get if only free multipliers are candidates. One at a bound can still move "
    "away from it."
)
def free_ones_only(alpha: Array, K: Array, y: Array, C: float) -> Any:
    r, free = y - K @ (alpha * y), (alpha > 1e-6) & (alpha < C - 1e-6)
    return np.where(free, r, -np.inf).argmax(), np.where(free, r, np.inf).argmin()


@most_violating_pair.mistake(
    "This is what you get if the indices count within the selected points, and not in the whole "
    "data set."
)
def index_in_the_selection(alpha: Array, K: Array, y: Array, C: float) -> Any:
    r, up, down = y - K @ (alpha * y), alpha < C - 1e-6, alpha > 1e-6
    return r[np.where(y > 0, up, down)].argmax(), r[np.where(y > 0, down, up)].argmin()


@most_violating_pair.mistake(
    "This is what you get if excluded points get a residual of 0, as in a product with a mask. "
    "That 0 wins when all the candidates lie on its other side."
)
def masked_with_zero(alpha: Array, K: Array, y: Array, C: float) -> Any:
    r, below, above = y - K @ (alpha * y), alpha < C - 1e-6, alpha > 1e-6
    up, down = np.where(y > 0, below, above), np.where(y > 0, above, below)
    return (r * up).argmax(), (r * down).argmin()


@most_violating_pair.mistake(
    "This is what you get if the multipliers are compared with 0 and C exactly, so that one of "
    "1e-9 seems to have room to fall. Allow 1e-6 at each bound."
)
def exact_bounds(alpha: Array, K: Array, y: Array, C: float) -> Any:
    r = y - K @ (alpha * y)
    up, down = np.where(y > 0, alpha < C, alpha > 0), np.where(y > 0, alpha > 0, alpha < C)
    return np.where(up, r, -np.inf).argmax(), np.where(down, r, np.inf).argmin()


@most_violating_pair.mistake(
    "This is what you get if a multiplier a rounding error below C seems to have room to grow. The "
    "1e-6 applies at both bounds."
)
def exact_cap(alpha: Array, K: Array, y: Array, C: float) -> Any:
    r, below, above = y - K @ (alpha * y), alpha < C, alpha > 1e-6
    up, down = np.where(y > 0, below, above), np.where(y > 0, above, below)
    return np.where(up, r, -np.inf).argmax(), np.where(down, r, np.inf).argmin()


@most_violating_pair.mistake(
    "This is what you get if the residuals use Kα. Each multiplier enters with its label."
)
def residuals_without_labels(alpha: Array, K: Array, y: Array, C: float) -> Any:
    r, below, above = y - K @ alpha, alpha < C - 1e-6, alpha > 1e-6
    up, down = np.where(y > 0, below, above), np.where(y > 0, above, below)
    return np.where(up, r, -np.inf).argmax(), np.where(down, r, np.inf).argmin()


@most_violating_pair.mistake(
    "This is what you get if the residuals use (Kα)y, which is how Python reads K @ alpha * y. The "
    "labels belong inside the sum."
)
def brackets_missing(alpha: Array, K: Array, y: Array, C: float) -> Any:
    r, below, above = y - K @ alpha * y, alpha < C - 1e-6, alpha > 1e-6
    up, down = np.where(y > 0, below, above), np.where(y > 0, above, below)
    return np.where(up, r, -np.inf).argmax(), np.where(down, r, np.inf).argmin()


def rounds_of(X: Array, y: Array, C: float, start: list[int], batch: int) -> list[Array] | None:
    """The outsiders' slopes in each round, steepest first. None if noise could change a choice."""
    signed, working, rounds = y[:, None] * X, list(start), []
    while True:
        # Most draws are refused, and on so few points this is far quicker than cvxpy.
        Q, box = signed[working] @ signed[working].T, [(0, C)] * len(working)
        alpha = minimize(
            lambda a, Q: (a @ Q @ a / 2 - a.sum(), Q @ a - 1),
            np.zeros(len(Q)),
            args=(Q,),
            jac=True,
            bounds=box,
            method="SLSQP",
            tol=1e-13,
        ).x
        slopes = 1 - signed @ (alpha @ signed[working])
        outsiders = [int(i) for i in np.argsort(-slopes) if i not in working]
        rounds.append(ordered := slopes[outsiders])
        steep = ordered[ordered > 0.01]
        if np.any(np.abs(ordered - 0.01) < 0.0045) or np.any(np.diff(steep) > -0.0045):
            return None
        if not len(steep):
            return rounds
        working += outsiders[: min(batch, len(steep))]


def several_rounds(rng: Generator, n: int, d: int, batch: int) -> Case:
    """The first round has to choose, a second adds more, and some point never joins."""
    while True:
        y = draws.labels(rng, n)
        signed = draws.tidy(rng, (n, d), -0.5, 2, 0.01)
        start = [int(np.flatnonzero(y == label)[-1]) for label in (1, -1)]
        signed[start] += 1  # an easy start leaves much to do
        case = {"X": np.round(y[:, None] * signed, 2), "y": y, "C": draws.tidy(rng, None, 1.5, 4)}
        case |= {"start": sorted(start, reverse=True), "batch": batch}
        rounds = rounds_of(**case)
        if rounds and len(rounds) == 3 and np.sum(rounds[0] > 0.01) > batch and len(rounds[-1]):
            return case


def with_outsiders(rng: Generator, points: str, d: int, slopes: list[float], batch: int) -> Case:
    """The start is a planted problem, at whose optimum the other points have these slopes."""
    while True:
        inner = planted(rng, points, HIGH if "f" in points else MIDDLE, d, 0.0)
        w, labels = inner["alpha"] * inner["y"] @ inner["X"], draws.labels(rng, len(slopes))
        others = np.outer(labels * (1 - np.array(slopes)), w / (w @ w))
        X, y = np.vstack([inner["X"], np.round(others, 9)]), np.append(inner["y"], labels)
        order = rng.permutation(len(y))
        start = np.argsort(order)[: len(inner["y"])].tolist()
        case = {"X": X[order], "y": y[order], "C": inner["C"], "start": start, "batch": batch}
        if rounds_of(**case):
            return case


@task(
    points=3,
    see=f"{SOLVING}#column-generation",
    visible=[
        on_a_line([4, -2, 0.8, -0.5, 1.25], [1, -1, 1, -1, 1], C=5.0, batch=2) | {"start": [1, 0]},
        on_a_line([2, 1, -0.5, -3, 0.8, -0.4], [1, -1, -1, -1, 1, 1], C=0.5, batch=2)
        | {"start": [0, 1]},
        on_a_line([2, -4, 1.99, 1.97], [1, -1, 1, 1], C=1.0, batch=2) | {"start": [0, 1]},
    ],
    hidden=[
        Group("several rounds", draws.each(several_rounds, (5, 2, 1), (7, 3, 2)), share=2),
        Group(
            "violators in the working set, or no point left outside it",
            draws.each(
                with_outsiders, ("+v +C -e", 1, [0.32], 3), ("+v +C +C -e", 2, [0.32, -1.42], 1)
            ),
        ),
        Group(
            "slopes near the threshold, or nothing to add",
            # In the first, w is proportional to C, so any other fee changes who joins.
            draws.each(
                with_outsiders, ("+C -0", 1, [0.005, 0.015], 2), ("-f +0", 2, [0.005, -0.42], 1)
            ),
        ),
    ],
    uses=["box_dual"],
    ruled_out=["sklearn.svm"],
)
def grow_working_set(X: Array, y: Array, C: float, start: list[int], batch: int) -> list[int]:
    working = list(start)
    while True:
        w = svm.soft_margin_dual(X[working], y[working], C=C, fit_intercept=False).w
        m = linear.margins(w, X, y)
        if not (short := [int(i) for i in np.argsort(m) if m[i] < 0.99 and i not in working]):
            return working
        working += short[:batch]


@grow_working_set.mistake(
    "This is the set after one round. The new points change the classifier, so the outsiders must "
    "be examined again."
)
def one_round(X: Array, y: Array, C: float, start: list[int], batch: int) -> Any:
    m = y * (X @ (box_dual(X[start], y[start], C, False) * y[start] @ X[start]))
    return start + [i for i in np.argsort(m) if m[i] < 0.99 and i not in start][:batch]


@grow_working_set.mistake(
    "This is what you get if only misclassified points join. The dual can also gain from a point "
    "that is on the correct side, but inside the band."
)
def only_errors_join(X: Array, y: Array, C: float, start: list[int], batch: int) -> Any:
    W = list(start)
    while True:
        m = y * (X @ (box_dual(X[W], y[W], C, False) * y[W] @ X[W]))
        if not (new := [i for i in np.argsort(m) if m[i] < -0.01 and i not in W]):
            return W
        W += new[:batch]


@grow_working_set.mistake(
    "This is what you get if the promising points join in the order of their indices. The steepest "
    "come first."
)
def in_the_order_of_the_data(X: Array, y: Array, C: float, start: list[int], batch: int) -> Any:
    W = list(start)
    while True:
        m = y * (X @ (box_dual(X[W], y[W], C, False) * y[W] @ X[W]))
        if not (new := [i for i in range(len(y)) if m[i] < 0.99 and i not in W]):
            return W
        W += new[:batch]


@grow_working_set.mistake(
    "This is what you get if every promising point joins at once. A round admits at most batch."
)
def batch_ignored(X: Array, y: Array, C: float, start: list[int], batch: int) -> Any:
    W = list(start)
    while True:
        m = y * (X @ (box_dual(X[W], y[W], C, False) * y[W] @ X[W]))
        if not (new := [i for i in np.argsort(m) if m[i] < 0.99 and i not in W]):
            return W
        W += new


@grow_working_set.mistake(
    "This is what you get if members of the working set compete for the places in a batch. A "
    "violator stays steep at its cap, so leave the members out before you take the steepest."
)
def members_fill_the_batch(X: Array, y: Array, C: float, start: list[int], batch: int) -> Any:
    W = list(start)
    while True:
        m = y * (X @ (box_dual(X[W], y[W], C, False) * y[W] @ X[W]))
        if not (new := [i for i in np.argsort(m)[:batch] if m[i] < 0.99 and i not in W]):
            return W
        W += new


@grow_working_set.mistake(
    "This is what you get if a round always fills its batch. When fewer points are promising, only "
    "those join."
)
def batch_always_filled(X: Array, y: Array, C: float, start: list[int], batch: int) -> Any:
    W = list(start)
    while True:
        m = y * (X @ (box_dual(X[W], y[W], C, False) * y[W] @ X[W]))
        new = [i for i in np.argsort(m) if i not in W]
        if not new or m[new[0]] >= 0.99:
            return W
        W += new[:batch]


@grow_working_set.mistake(
    "This is what you get if any positive slope lets a point join. It must exceed 0.01."
)
def no_threshold(X: Array, y: Array, C: float, start: list[int], batch: int) -> Any:
    W = list(start)
    while True:
        m = y * (X @ (box_dual(X[W], y[W], C, False) * y[W] @ X[W]))
        if not (new := [i for i in np.argsort(m) if m[i] < 1 and i not in W]):
            return W
        W += new[:batch]


def two_classes(
    rng: Generator, n: int, d: int, lams: Range, apart: float = 1, shift: float = 0, more: int = 1
) -> dict[str, Any]:
    """Classes that differ along an axis of mixed signs. `more` is the label of the larger one."""
    y, axis = more * draws.labels(rng, n, n // 2 + 1), -more * (-1.0) ** np.arange(d)
    X = draws.tidy(rng, (n, d), -2, 2) + np.outer(apart * y + shift, axis)
    return {"X": X, "y": y, "lam": draws.magnitude(rng, *lams)}


def redundant_features(rng: Generator) -> Iterator[Case]:
    """A feature and its negative can share a weight in any proportion."""
    case = two_classes(rng, 3, 1, MIDDLE, apart=3)
    yield case | {"X": case["X"] * [1, -1, 0]}
    yield two_classes(rng, 4, 7, LOW, more=-1)


def awkward_units(rng: Generator) -> Iterator[Case]:
    yield two_classes(rng, 3, 1, MIDDLE, apart=3, shift=20)
    case = two_classes(rng, 9, 3, MIDDLE, apart=1.5, shift=-20, more=-1)
    yield case | {"X": np.round(case["X"] * [0.01, 1, 100], 9)}


def l1_objective(classifier: tuple[Array, float], case: Case) -> float:
    w, b = classifier
    slack = np.maximum(1 - case["y"] * (case["X"] @ w + b), 0)
    return slack.sum() + case["lam"] * np.abs(w).sum()


@task(
    points=3,
    see=f"{SOFT}#another-loss-another-penalty",
    visible=[
        on_a_line([3, 1], [1, -1], lam=0.25),
        on_a_line([1, 3, 4], [1, -1, -1], lam=3.0),
        {"X": np.array([[1.0, 1], [3, 2], [5, 1]]), "y": np.array([1.0, -1, -1]), "lam": 1.5},
    ],
    hidden=[
        Group(
            "overlapping and separable classes",
            draws.each(
                two_classes, (3, 1, MIDDLE, 3), (20, 2, HIGH, 0.5, 2, -1), (24, 4, LOW, 0.5, -2)
            ),
            share=2,
        ),
        Group("repeated or constant features, or more features than points", redundant_features),
        Group("features far from the origin, or in different units", awkward_units),
        Group(
            "a penalty that leaves no weight",
            draws.each(two_classes, (3, 1, HUGE), {"n": 6, "d": 2, "lams": HUGE, "more": -1}),
        ),
    ],
    rtol=1e-4,
    atol=1e-4,
    certificate=l1_objective,
    ruled_out=["cvxpy.Problem", "sklearn.svm"],
)
def l1_svm(X: Array, y: Array, lam: float) -> tuple[Array, float]:
    solution = svm.l1_primal(X, y, lam)
    return solution.w, solution.b


@l1_svm.mistake(
    "This is the optimum if no weight and no offset may be negative. Unless it is given bounds, "
    "linprog keeps every unknown at 0 or above."
)
def default_bounds(X: Array, y: Array, lam: float) -> Any:
    n, d = X.shape
    rows = np.column_stack([y[:, None] * X, y, np.eye(n)])
    z = linprog(np.r_[[lam] * d, 0, [1] * n], -rows, -np.ones(n)).x
    return z[:d], z[d]


@l1_svm.mistake(
    "This is the optimum if b may not be negative. linprog assumes that of each unknown whose "
    "bounds do not say otherwise."
)
def offset_not_negative(X: Array, y: Array, lam: float) -> Any:
    n, d = X.shape
    rows = np.column_stack([y[:, None] * X, -y[:, None] * X, y, np.eye(n)])
    z = linprog(np.r_[[lam] * 2 * d, 0, [1] * n], -rows, -np.ones(n)).x
    return z[:d] - z[d : 2 * d], z[2 * d]


@l1_svm.mistake("This is the optimum without an offset. Here b is an unknown too.")
def l1_without_offset(X: Array, y: Array, lam: float) -> Any:
    n, d = X.shape
    rows = np.column_stack([y[:, None] * X, -y[:, None] * X, np.eye(n)])
    z = linprog(np.r_[[lam] * 2 * d, [1] * n], -rows, -np.ones(n)).x
    return z[:d] - z[d : 2 * d], 0.0


@l1_svm.mistake(
    "This is the optimum if |b| is penalised like a weight, as it is when X gets a column of ones."
)
def l1_offset_penalised(X: Array, y: Array, lam: float) -> Any:
    n, d = X.shape
    rows = np.column_stack([y[:, None] * X, -y[:, None] * X, y, -y, np.eye(n)])
    z = linprog(np.r_[[lam] * (2 * d + 2), [1] * n], -rows, -np.ones(n)).x
    return z[:d] - z[d : 2 * d], z[2 * d] - z[2 * d + 1]


@l1_svm.mistake(
    "This is the optimum if λ is charged on the slacks, as C was. Here it multiplies the penalty."
)
def lam_on_the_slacks(X: Array, y: Array, lam: float) -> Any:
    n, d = X.shape
    rows = np.column_stack([y[:, None] * X, -y[:, None] * X, y, -y, np.eye(n)])
    z = linprog(np.r_[[1] * 2 * d, 0, 0, [lam] * n], -rows, -np.ones(n)).x
    return z[:d] - z[d : 2 * d], z[2 * d] - z[2 * d + 1]


@l1_svm.mistake("This is the optimum with the mean of the slacks. The objective has their sum.")
def l1_mean_slack(X: Array, y: Array, lam: float) -> Any:
    n, d = X.shape
    rows = np.column_stack([y[:, None] * X, -y[:, None] * X, y, -y, np.eye(n)])
    z = linprog(np.r_[[lam] * 2 * d, 0, 0, [1 / n] * n], -rows, -np.ones(n)).x
    return z[:d] - z[d : 2 * d], z[2 * d] - z[2 * d + 1]


@l1_svm.mistake(
    "This is what you get if negative weights cost nothing. An absolute value needs two "
    "inequalities, one for each sign."
)
def negative_weights_free(X: Array, y: Array, lam: float) -> Any:
    n, d = X.shape
    rows = np.column_stack([y[:, None] * X, -y[:, None] * X, y, -y, np.eye(n)])
    z = linprog(np.r_[[lam] * d, [0] * (d + 2), [1] * n], -rows, -np.ones(n)).x
    return z[:d] - z[d : 2 * d], z[2 * d] - z[2 * d + 1]


@l1_svm.mistake(
    "This is the negative of an optimal classifier. linprog wants constraints with ≤, so every "
    "term of a margin constraint changes its sign, the margin included."
)
def margins_not_negated(X: Array, y: Array, lam: float) -> Any:
    n, d = X.shape
    rows = np.column_stack([y[:, None] * X, -y[:, None] * X, y, -y, -np.eye(n)])
    z = linprog(np.r_[[lam] * 2 * d, 0, 0, [1] * n], rows, -np.ones(n)).x
    return z[:d] - z[d : 2 * d], z[2 * d] - z[2 * d + 1]
