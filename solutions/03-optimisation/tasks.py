"""The tasks of 03-optimisation."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from slmcourse.tasks import Case, Formula, Group, task
from slmlib import optimize

Array = np.ndarray
Fn = Callable[..., Any]
Draw = Callable[[Generator], Iterator[Case]]

NEWTON, STOCHASTIC = "04-newton-gradient", "05-stochastic-gradients"
RULED_OUT = ["scipy.optimize"]

BOWL = Formula("lambda w: w[0] ** 2 + 3 * w[1] ** 2")
HALVES = Formula("lambda w: 2 * w")
ROUNDED_V = {
    "f": Formula("lambda w: np.hypot(1, w[0])"),
    "gradient": Formula("lambda w: w / np.hypot(1, w)"),
    "hessian": Formula("lambda w: np.diag(np.hypot(1, w) ** -3)"),
}
TO_THE_MEAN = Formula(
    "lambda w, batch: np.sum(w - x[batch], axis=0)", x=np.array([[1.0], [2.0], [3.0], [6.0]])
)


def vector(*entries: float) -> Array:
    return np.array(entries, dtype=float)


def landscape(rng: Generator, size: int, lam: float) -> dict[str, Any]:
    """A convex objective that is nearly straight far out, where full Newton steps overshoot."""
    A = rng.normal(0.2, 1, (4 * size + 4, size))
    sources = {
        "f": "np.sum(np.hypot(1, A @ w) - A @ w) + lam * w @ w",
        "gradient": "(A @ w / np.hypot(1, A @ w) - 1) @ A + 2 * lam * w",
        "hessian": "A.T * np.hypot(1, A @ w) ** -3 @ A + 2 * lam * np.eye(len(w))",
    }
    return {name: Formula(f"lambda w: {body}", A=A, lam=lam) for name, body in sources.items()}


def lines(*kinds: tuple[int, str]) -> Draw:
    def draw(rng: Generator) -> Iterator[Case]:
        for size, kind in kinds:
            parts, w = landscape(rng, size, 0.5), rng.normal(0, 2, size)
            d, longest = -parts["gradient"](w), rng.uniform(5, 10)
            share = rng.uniform(1.3, 2) if kind == "beyond" else rng.uniform(0.15, 0.85)
            d *= optimize.exact_line_search(parts["f"], w, d) / (share * longest)
            yield {"f": parts["f"], "w": w, "d": -d if kind == "uphill" else d, "longest": longest}

    return draw


@task(
    points=2,
    see=f"{NEWTON}#exact-line-search",
    visible=[
        {"f": BOWL, "w": vector(3, 1), "d": vector(-1, -1), "longest": 4.0},
        {"f": BOWL, "w": vector(3, 0), "d": vector(-1, 0), "longest": 2.0},
        {"f": BOWL, "w": vector(1, 1), "d": vector(1, 0), "longest": 3.0},
        {"f": ROUNDED_V["f"], "w": vector(2), "d": vector(-0.3), "longest": 9.0},
    ],
    hidden=[
        Group("a minimum inside the interval", lines(*[(1, "inside"), (4, "inside")] * 4), share=3),
        Group("a minimum at either end", lines(*[(2, "beyond"), (3, "uphill")] * 2)),
    ],
    rtol=0,
    atol=1e-4,
    ruled_out=RULED_OUT,
    most_calls=5000,
)
def exact_step(f: Fn, w: Array, d: Array, longest: float) -> float:
    return min(optimize.exact_line_search(f, w, d), longest)


@exact_step.mistake(
    "This is the highest point on the line. A loss is minimised: argmin, not argmax."
)
def argmax(f: Fn, w: Array, d: Array, longest: float) -> float:
    return max(0.0, longest, key=lambda eta: f(w + eta * d))


@exact_step.mistake("You search along w − ηd. The direction already points the way: use w + ηd.")
def backwards(f: Fn, w: Array, d: Array, longest: float) -> float:
    ends = np.array([0, longest])
    while np.ptp(ends) > 1e-6:
        cuts = np.linspace(ends[0], ends[1], 4)
        ends = cuts[[0, 2]] if f(w - cuts[1] * d) < f(w - cuts[2] * d) else cuts[[1, 3]]
    return ends.mean()


@exact_step.mistake("You search only up to 1. The interval ends at `longest`.")
def up_to_one(f: Fn, w: Array, d: Array, longest: float) -> float:
    ends = np.array([0, 1.0])
    while np.ptp(ends) > 1e-6:
        cuts = np.linspace(ends[0], ends[1], 4)
        ends = cuts[[0, 2]] if f(w + cuts[1] * d) < f(w + cuts[2] * d) else cuts[[1, 3]]
    return ends.mean()


def searches(*kinds: tuple[int, str]) -> Draw:
    def draw(rng: Generator) -> Iterator[Case]:
        for size, kind in kinds:
            while True:
                parts, w = landscape(rng, size, 0.5), rng.normal(0, 2, size)
                g = parts["gradient"](w)
                d = -g * (1 if kind == "steepest" else rng.uniform(0.1, 1, size))
                d *= {"short": 0.01, "long": 30}.get(kind, 1)
                case = {"f": parts["f"], "w": w, "d": d, "g": g, "shrink": rng.uniform(0.3, 0.7)}
                c = rng.uniform(0.2, 0.6)
                lax, *near = (armijo_step(**case, c=x) for x in (1e-9, 0.99 * c, 1.01 * c))
                # Away from a tie, and with a result that a mere decrease would not give.
                if near[0] == near[1] and (near[0] == 1 if kind == "short" else near[0] < lax):
                    yield case | {"c": c}
                    break

    return draw


@task(
    points=3,
    see=f"{NEWTON}#backtracking",
    visible=[
        {"f": BOWL, "w": vector(1, 0), "d": d, "g": vector(2, 0), "c": c, "shrink": shrink}
        for d, c, shrink in [
            (vector(-3, 0), 0.7, 0.5),
            (vector(-1, 0), 0.1, 0.5),
            (vector(-8, 1), 0.1, 0.1),
        ]
    ],
    hidden=[
        Group("along the negative gradient", searches((1, "steepest"), (4, "steepest"))),
        Group("other directions, long and short", searches((3, "long"), (2, "short")), share=2),
    ],
    ruled_out=RULED_OUT,
)
def armijo_step(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    return optimize.backtracking_line_search(f, w, d, g, c=c, shrink=shrink)


@armijo_step.mistake("You accept any decrease. Armijo asks for the fraction c of the promised one.")
def any_decrease(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    return next(shrink**k for k in range(200) if f(w + shrink**k * d) <= f(w))


@armijo_step.mistake("The slope gᵀd is negative already. By subtracting it you allow f to rise.")
def slope_subtracted(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    steps = shrink ** np.arange(200)
    return next(eta for eta in steps if f(w + eta * d) <= f(w) - c * eta * g @ d)


@armijo_step.mistake("You use −‖g‖² for the slope, which is right only if d = −g. It is gᵀd.")
def slope_of_steepest(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    steps = shrink ** np.arange(200)
    return next(eta for eta in steps if f(w + eta * d) <= f(w) - c * eta * g @ g)


@armijo_step.mistake("You shrink before the first trial, so the full step 1 is never tried.")
def skips_one(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    steps = shrink ** np.arange(1, 200)
    return next(eta for eta in steps if f(w + eta * d) <= f(w) + c * eta * g @ d)


@armijo_step.mistake("You always halve the step. Multiply it by `shrink`.")
def always_halves(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    steps = 0.5 ** np.arange(200)
    return next(eta for eta in steps if f(w + eta * d) <= f(w) + c * eta * g @ d)


def descents(*runs: tuple[int, int, int]) -> Draw:
    """Each run is (D, the number of updates that meets the tolerance, max_iter)."""

    def draw(rng: Generator) -> Iterator[Case]:
        for size, needed, max_iter in runs:
            parts, w0 = landscape(rng, size, 1.0), rng.normal(0, 2, size)
            # Half the safe step: the gradient shrinks at every update, but never abruptly.
            eta = 0.5 / np.linalg.norm(parts["hessian"](np.zeros(size)), 2)
            run = optimize.gradient_descent(
                parts["f"], parts["gradient"], w0, step=eta, tol=None, max_iter=needed
            )
            norms = run.history.gradient_norm
            tol = norms[-2:].mean() if needed else 1.5 * norms[0]
            stopping = {"tol": tol, "max_iter": max_iter}
            yield {"gradient": parts["gradient"], "w0": w0, "eta": eta} | stopping

    return draw


@task(
    points=3,
    see=f"{NEWTON}#gradient-descent",
    visible=[
        {"gradient": HALVES, "w0": w0, "eta": 0.25, "tol": tol, "max_iter": max_iter}
        for w0, tol, max_iter in [
            (vector(8), 0.1, 2),
            (vector(3, 4), 3.0, 6),
            (vector(0.1, 0), 1.0, 3),
        ]
    ],
    hidden=[
        Group("runs that use up max_iter", descents((1, 5, 1), (3, 9, 6))),
        Group("runs that meet the tolerance", descents((2, 4, 10), (5, 7, 12), (3, 0, 4)), share=2),
    ],
    ruled_out=RULED_OUT,
)
def descent_path(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    run = optimize.gradient_descent(lambda w: 0, gradient, w0, step=eta, tol=tol, max_iter=max_iter)
    return run.history.w


@descent_path.mistake("You climb. The gradient points uphill, so the update subtracts it.")
def ascent(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    path = [w0]
    while len(path) <= max_iter and np.linalg.norm(g := gradient(path[-1])) > tol:
        path.append(path[-1] + eta * g)
    return np.array(path)


@descent_path.mistake(
    "Every row is the last iterate: `w -= ...` changes the one array that fills your list. "
    "Write `w = w - ...`, or store copies."
)
def one_array(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    w = w0.copy()
    path = [w]
    while len(path) <= max_iter and np.linalg.norm(g := gradient(w)) > tol:
        w -= eta * g
        path.append(w)
    return np.array(path)


@descent_path.mistake("You make one update too many: test the gradient before you step.")
def tests_late(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    path = [w0]
    for _ in range(max_iter):
        path.append(path[-1] - eta * (g := gradient(path[-1])))
        if np.linalg.norm(g) <= tol:
            break
    return np.array(path)


@descent_path.mistake("You never stop early. Compare the length of the gradient with `tol`.")
def never_stops(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    path = [w0]
    for _ in range(max_iter):
        path.append(path[-1] - eta * gradient(path[-1]))
    return np.array(path)


@descent_path.mistake("You stop one update short of max_iter. The starting point is not an update.")
def counts_the_start(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    path = [w0]
    while len(path) < max_iter and np.linalg.norm(g := gradient(path[-1])) > tol:
        path.append(path[-1] - eta * g)
    return np.array(path)


def systems(*sizes: int, spread: float) -> Draw:
    def draw(rng: Generator) -> Iterator[Case]:
        for size in sizes:
            root = rng.normal(size=(size + 4, size)) * np.geomspace(1, spread, size)
            yield {"g": rng.normal(0, 3, size), "H": root.T @ root}

    return draw


@task(
    points=1,
    see=f"{NEWTON}#the-newton-step",
    visible=[
        {"g": vector(4, 5), "H": np.array([[2.0, 1.0], [1.0, 2.0]])},
        {"g": vector(6), "H": np.array([[4.0]])},
    ],
    hidden=[
        Group("one to five weights", systems(1, 2, 5, spread=1)),
        Group("curvatures of very different sizes", systems(2, 4, spread=30)),
    ],
    ruled_out=RULED_OUT,
)
def newton_direction(g: Array, H: Array) -> Array:
    return optimize.newton_direction(g, H)


@newton_direction.mistake(
    "This is H⁻¹g, which leads uphill. The direction includes the minus sign."
)
def uphill(g: Array, H: Array) -> Array:
    return np.linalg.inv(H) @ g


@newton_direction.mistake(
    "`H ** -1` and `1 / H` invert each entry, which is not the inverse matrix."
)
def entrywise(g: Array, H: Array) -> Array:
    return -(1 / H) @ g


def far_starts(*runs: tuple[int, int]) -> Draw:
    def draw(rng: Generator) -> Iterator[Case]:
        for size, max_iter in runs:
            while True:
                case: dict[str, Any] = landscape(rng, size, 0.1) | {"w0": rng.normal(0, 3, size)}
                c, tol = rng.uniform(0.1, 0.4), rng.uniform(0.005, 0.02)
                low, high = (newton_run(**case, c=x * c, tol=x * tol).step for x in (0.99, 1.01))
                # Away from ties, with a damped first step and a longer second one.
                if np.array_equal(low, high) and 3 <= len(low) <= 8 and low[0] < low[1]:
                    yield case | {"c": c, "tol": tol, "max_iter": max_iter}
                    break

    return draw


def newton_run(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int = 20
) -> optimize.History:
    search = partial(optimize.backtracking_line_search, c=c)
    return optimize.newton(
        f, gradient, hessian, w0, step=search, tol=tol, max_iter=max_iter
    ).history


@task(
    points=4,
    see=f"{NEWTON}#damped-newton",
    visible=[
        ROUNDED_V | {"w0": vector(start), "c": c, "tol": 0.01, "max_iter": max_iter}
        for start, c, max_iter in [(2, 0.1, 2), (0.5, 0.1, 5), (0.9, 0.4, 1), (0.001, 0.1, 3)]
    ],
    hidden=[
        Group("far starts, stopped by max_iter", far_starts((1, 2), (3, 2))),
        Group("far starts, stopped by the tolerance", far_starts((2, 10), (4, 10))),
    ],
    uses=["armijo_step", "newton_direction"],
    ruled_out=RULED_OUT,
)
def newton_path(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int
) -> Array:
    return newton_run(f, gradient, hessian, w0, c, tol, max_iter).w


@newton_path.mistake("This is pure Newton, which can diverge. Scale each step by backtracking.")
def undamped(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int
) -> Array:
    path = [w0]
    while len(path) <= max_iter and np.linalg.norm(g := gradient(w := path[-1])) > tol:
        path.append(w + newton_direction(g, hessian(w)))
    return np.array(path)


@newton_path.mistake("You keep the Hessian of the starting point. Compute it at every iterate.")
def stale_hessian(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int
) -> Array:
    path, H = [w0], hessian(w0)
    while len(path) <= max_iter and np.linalg.norm(g := gradient(w := path[-1])) > tol:
        d = newton_direction(g, H)
        path.append(w + armijo_step(f, w, d, g, c, 0.5) * d)
    return np.array(path)


@newton_path.mistake("You subtract ηd, but d = −H⁻¹g holds the minus sign already.")
def minus_twice(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int
) -> Array:
    path = [w0]
    while len(path) <= max_iter and np.linalg.norm(g := gradient(w := path[-1])) > tol:
        d = newton_direction(g, hessian(w))
        path.append(w - armijo_step(f, w, d, g, c, 0.5) * d)
    return np.array(path)


@newton_path.mistake("You make one update too many: test the gradient before you step.")
def newton_tests_late(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int
) -> Array:
    path = [w := w0]
    for _ in range(max_iter):
        d = newton_direction(g := gradient(w), hessian(w))
        path.append(w := w + armijo_step(f, w, d, g, c, 0.5) * d)
        if np.linalg.norm(g) <= tol:
            break
    return np.array(path)


def examples(rng: Generator, size: int, penalised: bool = True) -> dict[str, Any]:
    A = rng.normal(size=(int(rng.integers(9, 16)), size))
    source = "lambda w, batch: (A[batch] @ w / np.hypot(1, A[batch] @ w) - 1) @ A[batch]"
    lam = rng.uniform(0.5, 2) if penalised else 0.0
    return {"loss_gradient": Formula(source, A=A), "N": len(A), "lam": lam}


def ordinary_batches(rng: Generator) -> Iterator[Case]:
    for size, M in [(1, 3), (4, 5)]:
        case = examples(rng, size)
        yield case | {"w": rng.normal(size=size), "batch": rng.permutation(case["N"])[:M]}


def extreme_batches(rng: Generator) -> Iterator[Case]:
    for kind in range(3):
        case = examples(rng, 3, penalised=kind < 2)
        order = rng.permutation(case["N"])
        yield case | {"w": rng.normal(size=3), "batch": [order[:1], order, order[[0, 1, 0]]][kind]}


@task(
    points=3,
    see=f"{STOCHASTIC}#the-mini-batch-estimator",
    visible=[
        {"loss_gradient": TO_THE_MEAN, "w": vector(1), "batch": np.array(batch), "N": 4, "lam": lam}
        for batch, lam in [([0, 3], 0.5), ([2], 0.0), ([1, 1, 3], 1.0)]
    ],
    hidden=[
        Group("ordinary batches with a penalty", ordinary_batches, share=2),
        Group("one example, all examples, or a repeated one", extreme_batches),
    ],
    ruled_out=RULED_OUT,
)
def minibatch_estimate(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return optimize.minibatch_gradient(
        loss_gradient, w, batch, N, penalty_gradient=lambda v: 2 * lam * v
    )


@minibatch_estimate.mistake(
    "The factor N/M is missing: the batch must stand in for all N examples."
)
def unscaled(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return loss_gradient(w, batch) + 2 * lam * w


@minibatch_estimate.mistake("You estimate the mean loss. Ours is a sum, so the factor is N/M.")
def batch_mean(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return loss_gradient(w, batch) / len(batch) + 2 * lam * w


@minibatch_estimate.mistake("You scale the penalty by N/M too. It is exact, and stands outside.")
def penalty_scaled(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return N / len(batch) * (loss_gradient(w, batch) + 2 * lam * w)


@minibatch_estimate.mistake("This is what you get without the penalty term 2λw.")
def no_penalty(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return N / len(batch) * loss_gradient(w, batch)


def sgd_runs(*runs: tuple[int, int, bool]) -> Draw:
    """Each run is (D, M, whether the step decays), and goes on into a second epoch."""

    def draw(rng: Generator) -> Iterator[Case]:
        for size, M, decays in runs:
            case = examples(rng, size)
            batches = optimize.random_batches(case["N"], M, 2, rng=rng)[: case["N"] // M + 3]
            steps = {"eta0": rng.uniform(0.01, 0.03), "decay": decays * rng.uniform(0.2, 1)}
            yield case | steps | {"w0": rng.normal(size=size), "batches": batches}

    return draw


@task(
    points=4,
    see=f"{STOCHASTIC}#stochastic-gradient-descent",
    visible=[
        {"loss_gradient": TO_THE_MEAN, "w0": vector(0), "N": 4, "batches": [*map(np.array, rows)]}
        | {"lam": lam, "eta0": eta0, "decay": decay}
        for rows, lam, eta0, decay in [
            ([[0], [2], [3], [1]], 0.0, 0.25, 1.0),
            ([[0, 1, 2], [3]], 0.5, 0.1, 0.0),
        ]
    ],
    hidden=[
        Group("batches of unequal size", sgd_runs((2, 8, True), (4, 4, True)), share=3),
        Group("single examples, with and without decay", sgd_runs((1, 1, True), (3, 1, False))),
    ],
    uses=["minibatch_estimate"],
    ruled_out=RULED_OUT,
)
def sgd_path(
    loss_gradient: Fn, w0: Array, batches: list, N: int, lam: float, eta0: float, decay: float
) -> Array:
    step = optimize.InverseTimeDecay(eta0, decay)
    return optimize.minibatch_descent(
        lambda w: 0,
        loss_gradient,
        w0,
        batches,
        N,
        step=step,
        penalty_gradient=lambda w: 2 * lam * w,
    ).history.w


@sgd_path.mistake(
    "You count t from 1. It starts at 0, so that the first step is η₀.",
    see=f"{STOCHASTIC}#step-schedules",
)
def counts_from_one(
    loss_gradient: Fn, w0: Array, batches: list, N: int, lam: float, eta0: float, decay: float
) -> Array:
    path = [w := w0]
    for t, batch in enumerate(batches, 1):
        w = w - eta0 / (1 + decay * t) * minibatch_estimate(loss_gradient, w, batch, N, lam)
        path.append(w)
    return np.array(path)


@sgd_path.mistake(
    "You divide the previous step by 1 + at, so the decay compounds. Divide η₀ each time.",
    see=f"{STOCHASTIC}#step-schedules",
)
def compounds(
    loss_gradient: Fn, w0: Array, batches: list, N: int, lam: float, eta0: float, decay: float
) -> Array:
    path = [w := w0]
    for t, batch in enumerate(batches):
        eta0 /= 1 + decay * t
        path.append(w := w - eta0 * minibatch_estimate(loss_gradient, w, batch, N, lam))
    return np.array(path)


@sgd_path.mistake(
    "You take M from the first batch. Each batch has its own size in the factor N/M.",
    see=f"{STOCHASTIC}#epochs",
)
def first_size(
    loss_gradient: Fn, w0: Array, batches: list, N: int, lam: float, eta0: float, decay: float
) -> Array:
    path = [w := w0]
    for t, batch in enumerate(batches):
        g = N / len(batches[0]) * loss_gradient(w, batch) + 2 * lam * w
        path.append(w := w - eta0 / (1 + decay * t) * g)
    return np.array(path)


@sgd_path.mistake(
    "Your step stays at η₀. Divide it by 1 + at, and let t count the updates.",
    see=f"{STOCHASTIC}#step-schedules",
)
def never_decays(
    loss_gradient: Fn, w0: Array, batches: list, N: int, lam: float, eta0: float, decay: float
) -> Array:
    path = [w := w0]
    for batch in batches:
        path.append(w := w - eta0 * minibatch_estimate(loss_gradient, w, batch, N, lam))
    return np.array(path)
