"""The tasks of 03-optimisation."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from slmcourse.draws import each, magnitude, only, positive_definite, tidy
from slmcourse.tasks import Case, Formula, Group, task
from slmlib import optimize

Array = np.ndarray
Fn = Callable[..., Any]

NEWTON, STOCHASTIC = "04-newton-gradient", "05-stochastic-gradients"
RULED_OUT = ["scipy.optimize"]
TINY, HUGE = 1e-14, 1e12  # factors on an objective, beyond any threshold or starting value

BOWL = Formula("lambda w: w[0] ** 2 + 3 * w[1] ** 2")
HALVES = Formula("lambda w: 2 * w")
TO_THE_MEAN = Formula(
    "lambda w, batch: np.sum(w - x[batch], axis=0)", x=np.array([[1.0], [2.0], [3.0], [6.0]])
)


def vector(*entries: float) -> Array:
    return np.array(entries, dtype=float)


def objective(*bodies: str, scale: float = 1, **constants: Any) -> dict[str, Any]:
    """f, its gradient and its Hessian."""
    form = "lambda w: {}" if scale == 1 else f"lambda w: {scale:g} * ({{}})"
    return {
        name: Formula(form.format(body), **constants)
        for name, body in zip(("f", "gradient", "hessian"), bodies, strict=True)
    }


def rounded_v(scale: float = 1) -> dict[str, Any]:
    bodies = "np.hypot(1, w[0])", "w / np.hypot(1, w)", "np.diag(np.hypot(1, w) ** -3)"
    return objective(*bodies, scale=scale)


def bowl(scale: float = 1) -> dict[str, Any]:
    """On halves its arithmetic is exact, even through a Cholesky factor, so that ties are ties."""
    return objective("2 * w @ w", "4 * w", "4 * np.eye(len(w))", scale=scale)


def landscape(rng: Generator, size: int, scale: float = 1, lam: float = 0.5) -> dict[str, Any]:
    """Convex and nearly straight far out, where full Newton steps overshoot. It falls below 0."""
    return objective(
        "(np.hypot(1, A @ w) - A @ w).sum() + lam * w @ w - 50",
        "(A @ w / np.hypot(1, A @ w) - 1) @ A + 2 * lam * w",
        "A.T * np.hypot(1, A @ w) ** -3 @ A + 2 * lam * np.eye(len(w))",
        scale=scale,
        A=rng.normal(0.2, 1, (2 * size + 2, size)),
        lam=lam,
    )


def line(rng: Generator, size: int, where: str, scale: float = 1, longest: float = 0) -> Case:
    """`where` is the place of the lowest point on the whole line."""
    longest, gap = longest or tidy(rng, None, 3, 9.5), tidy(rng, None, 0.001, 0.003, 0.0005)
    best = {
        "inside": round(longest * rng.uniform(0.4, 0.9), 2),
        "early": round(longest * rng.uniform(0.1, 0.3), 2),
        "middle": longest / 2,  # where the values at two symmetric points tie
        "after 0": gap,
        "before the end": longest - gap,
        "behind": -tidy(rng, None, 0.5, 3),
        "beyond": longest + tidy(rng, None, 0.5, 3),
    }[where]
    if size == 1:
        d = tidy(rng, 1)
        return {"f": rounded_v(scale)["f"], "w": np.round(-best * d, 9), "d": d, "longest": longest}
    parts, w = landscape(rng, size, scale), rng.normal(0, 2, size)
    d = -parts["gradient"](w)
    lowest = w + optimize.exact_line_search(parts["f"], w, d) * d
    d *= rng.uniform(1.5, 3) / np.linalg.norm(d)
    return {"f": parts["f"], "w": lowest - best * d, "d": d, "longest": longest}


def lopsided_line(rng: Generator, is_early: bool) -> Case:
    """Steep towards the nearer end, so that the lower of two values may be the farther one."""
    f, near, speed = "lambda w: np.exp(w[0]) - w[0]", tidy(rng, None, 2, 3, 0.1), tidy(rng, 1, 2, 3)
    best, d = (near, -speed) if is_early else (10 - near, speed)
    return {"f": Formula(f), "w": np.round(-best * d, 9), "d": d, "longest": 10.0}


# A right answer may spend all of most_calls on every case, so the cases are few and cheap.
@task(
    points=2,
    see=f"{NEWTON}#exact-line-search",
    visible=[
        {"f": BOWL, "w": vector(3, 1), "d": vector(-1, -1), "longest": 4.0},
        {"f": BOWL, "w": vector(3, 0), "d": vector(-1, 0), "longest": 2.0},
        {"f": BOWL, "w": vector(1, 1), "d": vector(1, 0), "longest": 3.0},
        {"f": rounded_v()["f"], "w": vector(2), "d": vector(-0.3), "longest": 9.0},
    ],
    hidden=[
        Group(
            "a minimum well inside the interval",
            each(line, (1, "inside", 1, 1.0), (1, "middle"), (2, "early"), (4, "inside", 1, 10.0)),
            share=3,
        ),
        Group(
            "a minimum at either end",
            each(line, (1, "behind", 1, 10.0), (1, "beyond", 1, 10.0), (2, "beyond", 1, 1.0)),
        ),
        Group("f much steeper on one side of its minimum", each(lopsided_line, True, False)),
        Group("a minimum just inside an end", each(line, (1, "after 0"), (1, "before the end"))),
        Group(
            "tiny or huge values of f",
            each(line, (1, "inside", TINY), (1, "early", TINY), (1, "inside", HUGE)),
        ),
    ],
    rtol=0,
    atol=1e-4,
    ruled_out=RULED_OUT,
    most_calls=5000,
)
def exact_step(f: Fn, w: Array, d: Array, longest: float) -> float:
    return min(optimize.exact_line_search(f, w, d), longest)


@exact_step.mistake(
    "This is the step to the highest point of the interval, not the lowest. Check which way your "
    "comparison goes, and which part you keep."
)
def argmax(f: Fn, w: Array, d: Array, longest: float) -> float:
    return max(0.0, longest, key=lambda eta: f(w + eta * d))


@exact_step.mistake("This is the best step along w − ηd. The direction d already points the way.")
def backwards(f: Fn, w: Array, d: Array, longest: float) -> float:
    ends = np.array([0, longest])
    while np.ptp(ends) > 1e-6:
        cuts = np.linspace(ends[0], ends[1], 4)
        ends = cuts[[0, 2]] if f(w - cuts[1] * d) < f(w - cuts[2] * d) else cuts[[1, 3]]
    return ends.mean()


@exact_step.mistake("This is the best step between 0 and 1. The interval ends at `longest`.")
def up_to_one(f: Fn, w: Array, d: Array, longest: float) -> float:
    ends = np.array([0, 1.0])
    while np.ptp(ends) > 1e-6:
        cuts = np.linspace(ends[0], ends[1], 4)
        ends = cuts[[0, 2]] if f(w + cuts[1] * d) < f(w + cuts[2] * d) else cuts[[1, 3]]
    return ends.mean()


@exact_step.mistake("This is the best step along d scaled to length 1. Use d as it is.")
def unit_direction(f: Fn, w: Array, d: Array, longest: float) -> float:
    d = d / np.linalg.norm(d)
    ends = np.array([0, longest])
    while np.ptp(ends) > 1e-6:
        cuts = np.linspace(ends[0], ends[1], 4)
        ends = cuts[[0, 2]] if f(w + cuts[1] * d) < f(w + cuts[2] * d) else cuts[[1, 3]]
    return ends.mean()


@exact_step.mistake("This is the lowest point itself, w + ηd. The task asks for the step size η.")
def the_point(f: Fn, w: Array, d: Array, longest: float) -> Array:
    ends = np.array([0, longest])
    while np.ptp(ends) > 1e-6:
        cuts = np.linspace(ends[0], ends[1], 4)
        ends = cuts[[0, 2]] if f(w + cuts[1] * d) < f(w + cuts[2] * d) else cuts[[1, 3]]
    return w + ends.mean() * d


def search(
    rng: Generator, size: int, shrinks: int, shrink: float = 0, c: float = 0, scale: float = 1
) -> Case:
    """The step is shrink ** shrinks. Unless c is tiny, the trial before it lowers f too little."""
    shrink, c = shrink or tidy(rng, None, 0.55, 0.75, 0.05), c or tidy(rng, None, 0.55, 0.9, 0.05)
    # On a bowl, Armijo's condition holds up to 2 (1 − c) times the way to the lowest point.
    reach = 2 * (1 - c) / shrink ** (shrinks - rng.uniform(0.2, 0.8))
    parts, w = bowl(scale), tidy(rng, size)
    d = -w * tidy(rng, size, 0.5, 2)
    d *= -reach * (w @ d) / (d @ d)
    d = np.array([float(f"{entry:.3g}") for entry in d])
    return {"f": parts["f"], "w": w, "d": d, "g": parts["gradient"](w), "c": c, "shrink": shrink}


def steepest_search(rng: Generator, size: int) -> Case:
    while True:
        parts, w = landscape(rng, size, 4), rng.normal(0, 2, size)
        g, shrink = parts["gradient"](w), tidy(rng, None, 0.6, 0.8, 0.05)
        case = {"f": parts["f"], "w": w, "d": -g, "g": g, "shrink": shrink}
        c = tidy(rng, None, 0.2, 0.6, 0.05)
        if armijo_step(**case, c=c) < armijo_step(**case, c=1e-9):
            return case | {"c": c}


def tied_search(rng: Generator, shrinks: int, excess: float = 0) -> Case:
    """Equality at shrink ** shrinks, in exact arithmetic, unless d is longer by `excess`."""
    w, c, shrink = (
        tidy(rng, 1),
        float(rng.choice([1, 2, 3, 5])) / 8,
        0.5 ** int(rng.integers(1, 3)),
    )
    d = -w * 2 * (1 - c) / shrink**shrinks * (1 + excess)
    return {"f": bowl()["f"], "w": w, "d": d, "g": 4 * w, "c": c, "shrink": shrink}


@task(
    points=3,
    see=f"{NEWTON}#backtracking",
    visible=[
        {"f": BOWL, "w": vector(1, 0), "d": d, "g": vector(2, 0), "c": c, "shrink": shrink}
        for d, c, shrink in [
            (vector(-3, 0), 0.7, 0.5),
            (vector(-1, 0), 0.1, 0.5),
            (vector(-8, 1), 0.1, 0.1),
            (vector(-6, 0), 0.25, 0.5),
        ]
    ],
    hidden=[
        Group(
            "ordinary searches",
            each(search, (1, 0), (1, 1), (3, 0, 0.2, 1e-4), (2, 2, 0.2, 0.1), (4, 3), (1, 4)),
            share=3,
        ),
        Group("along the negative gradient", each(steepest_search, 1, 3)),
        Group(
            "a step that meets the condition with equality, or just misses",
            each(tied_search, 0, 2, (1, 2**-24)),
        ),
        Group(
            "searches of many trials, or with a tiny result",
            each(search, (1, 48, 0.9), (2, 35, 0.8), (1, 8, 0.1), (1, 17, 0.5)),
        ),
        Group(
            "tiny or huge values of f",
            each(search, (1, 2, 0, 0, TINY), (2, 1, 0, 0, TINY), (1, 3, 0, 0, HUGE)),
        ),
    ],
    ruled_out=RULED_OUT,
)
def armijo_step(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    return optimize.backtracking_line_search(f, w, d, g, c=c, shrink=shrink)


@armijo_step.mistake(
    "This is the first step at which f does not rise. Armijo asks for the fraction c of the "
    "promised decrease."
)
def any_decrease(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    return next(shrink**k for k in range(200) if f(w + shrink**k * d) <= f(w))


@armijo_step.mistake(
    "This is what you get if the term cηgᵀd has the wrong sign, which allows f to rise. The "
    "slope gᵀd is negative already."
)
def slope_subtracted(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    steps = shrink ** np.arange(200)
    return next(eta for eta in steps if f(w + eta * d) <= f(w) - c * eta * g @ d)


@armijo_step.mistake(
    "This is what you get with −‖g‖² for the slope along d, which is right only if d = −g."
)
def slope_of_steepest(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    steps = shrink ** np.arange(200)
    return next(eta for eta in steps if f(w + eta * d) <= f(w) - c * eta * g @ g)


@armijo_step.mistake(
    "This is what you get if the first trial is `shrink`, so that the full step 1 is never tried."
)
def skips_one(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    steps = shrink ** np.arange(1, 200)
    return next(eta for eta in steps if f(w + eta * d) <= f(w) + c * eta * g @ d)


@armijo_step.mistake("This is what you get if the step is always halved, whatever `shrink` is.")
def always_halves(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    steps = 0.5 ** np.arange(200)
    return next(eta for eta in steps if f(w + eta * d) <= f(w) + c * eta * g @ d)


@armijo_step.mistake(
    "This is what you get if a step that meets the condition with equality is refused."
)
def strict(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    steps = shrink ** np.arange(200)
    return next((eta for eta in steps if f(w + eta * d) < f(w) + c * eta * g @ d), 0.0)


@armijo_step.mistake(
    "This is the right step times `shrink`: the step shrinks once more after the trial that "
    "succeeds."
)
def one_shrink_more(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    steps = shrink ** np.arange(200)
    return shrink * next(eta for eta in steps if f(w + eta * d) <= f(w) + c * eta * g @ d)


@armijo_step.mistake(
    "This is what you get if the step shrinks at most once, and is not tried again."
)
def shrinks_once(f: Fn, w: Array, d: Array, g: Array, c: float, shrink: float) -> float:
    return 1.0 if f(w + d) <= f(w) + c * g @ d else shrink


def tolerance(norms: Array, is_loose: bool) -> float:
    """It stops a run at the last norm, so narrowly that another measure of length would not."""
    return float(f"{0.998 * norms[-2] if is_loose else 1.002 * norms[-1]:.4g}")


def descent(
    rng: Generator, size: int, needed: int, max_iter: int, is_loose: bool = False, scale: float = 1
) -> Case:
    """`needed` updates meet the tolerance."""
    if size <= 2:
        parts, w0, eta = bowl(scale), tidy(rng, size), tidy(rng, None, 0.05, 0.2, 0.025) / scale
    else:
        parts, w0 = landscape(rng, size, scale, lam=1.0), rng.normal(0, 2, size)
        # Half the safe step: the gradient shrinks at every update, but never abruptly.
        eta = 0.5 / np.linalg.norm(parts["hessian"](np.zeros(size)), 2)
    run = optimize.gradient_descent(
        parts["f"], parts["gradient"], w0, step=eta, tol=None, max_iter=needed
    )
    stopping = {"tol": tolerance(run.history.gradient_norm, is_loose), "max_iter": max_iter}
    return {"gradient": parts["gradient"], "w0": w0, "eta": eta} | stopping


def halving(rng: Generator, size: int, needed: int) -> dict[str, Any]:
    """If each update halves w on the bowl, the gradient's length is exactly tol after `needed`."""
    sides, length = (vector(1), 1) if size == 1 else (rng.permutation(vector(3, -4)), 5)
    unit = tidy(rng, None, -6, 6)
    return {"w0": unit * sides, "tol": 4 * length * abs(unit) / 2**needed, "max_iter": needed + 2}


def tied_descent(rng: Generator, size: int, needed: int, to_zero: bool = False) -> Case:
    steps = {"eta": 0.25, "tol": 0.0} if to_zero else {"eta": 0.125}
    return only(bowl(), "gradient") | halving(rng, size, needed) | steps


def unsuited_descent(rng: Generator, low: float, high: float, max_iter: int) -> Case:
    """Steps above 1/4 overshoot on the bowl, and those above 1/2 diverge."""
    case = {"w0": tidy(rng, 1), "eta": magnitude(rng, low, high), "tol": 0.001}
    return only(bowl(), "gradient") | case | {"max_iter": max_iter}


@task(
    points=3,
    see=f"{NEWTON}#gradient-descent",
    visible=[
        {"gradient": HALVES, "w0": w0, "eta": 0.25, "tol": tol, "max_iter": max_iter}
        for w0, tol, max_iter in [
            (vector(8), 0.1, 2),
            (vector(3, 4), 3.0, 6),
            (vector(0.1, 0), 1.0, 3),
            (vector(3, 4), 4.5, 4),
            (vector(2), 2.0, 3),
            (vector(1), 0.3, 5),
        ]
    ],
    hidden=[
        Group("runs that use up max_iter", each(descent, (1, 3, 1), (2, 3, 3), (3, 9, 6)), share=2),
        Group(
            "runs that meet the tolerance",
            each(descent, (1, 0, 2), (2, 1, 3), (2, 2, 4, True), (3, 0, 4), (5, 7, 12, True)),
            share=3,
        ),
        Group(
            "a gradient whose length is exactly tol",
            each(tied_descent, (1, 0), (2, 2), (1, 1, True)),
        ),
        Group(
            "steps that overshoot, diverge or barely move",
            each(unsuited_descent, (0.3, 0.45, 3), (5, 9, 8), (1e-11, 1e-10, 2), (1e-4, 1e-3, 120)),
        ),
        Group(
            "tiny or huge gradients", each(descent, (1, 2, 4, False, TINY), (2, 3, 5, True, HUGE))
        ),
    ],
    ruled_out=RULED_OUT,
)
def descent_path(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    run = optimize.gradient_descent(lambda w: 0, gradient, w0, step=eta, tol=tol, max_iter=max_iter)
    return run.history.w


@descent_path.mistake("This path climbs: it moves along the gradient, which points uphill.")
def ascent(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    path = [w0]
    while len(path) <= max_iter and np.linalg.norm(g := gradient(path[-1])) > tol:
        path.append(path[-1] + eta * g)
    return np.array(path)


@descent_path.mistake(
    "Every row is the last iterate. This is what you get if `w -= ...` or `w += ...` changes the "
    "one array that fills the list."
)
def one_array(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    w = w0.copy()
    path = [w]
    while len(path) <= max_iter and np.linalg.norm(g := gradient(w)) > tol:
        w -= eta * g
        path.append(w)
    return np.array(path)


@descent_path.mistake(
    "Every row after the first is the last iterate. This is what you get if `w -= ...` or `w += "
    "...` changes an array that is already in the list."
)
def one_array_after_the_start(
    gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int
) -> Array:
    path, w = [w0], w0.copy()
    while len(path) <= max_iter and np.linalg.norm(g := gradient(w)) > tol:
        w -= eta * g
        path.append(w)
    return np.array(path)


@descent_path.mistake(
    "The path has one update too many when it meets the tolerance. This is what you get if the "
    "gradient from before an update is tested only after it."
)
def tests_late(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    path = [w0]
    for _ in range(max_iter):
        path.append(path[-1] - eta * (g := gradient(path[-1])))
        if np.linalg.norm(g) <= tol:
            break
    return np.array(path)


@descent_path.mistake(
    "This path always makes max_iter updates, even once the gradient's length is within `tol`."
)
def never_stops(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    path = [w0]
    for _ in range(max_iter):
        path.append(path[-1] - eta * gradient(path[-1]))
    return np.array(path)


@descent_path.mistake(
    "The path stops one update short of max_iter. The starting point is not an update."
)
def counts_the_start(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    path = [w0]
    while len(path) < max_iter and np.linalg.norm(g := gradient(path[-1])) > tol:
        path.append(path[-1] - eta * g)
    return np.array(path)


@descent_path.mistake(
    "This is what you get if the run goes on when the gradient's length equals `tol`."
)
def below_tol(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    path = [w0]
    while len(path) <= max_iter and np.linalg.norm(g := gradient(path[-1])) >= tol:
        path.append(path[-1] - eta * g)
    return np.array(path)


@descent_path.mistake(
    "This is what you get if the gradient's largest entry is compared with `tol`, in place of "
    "its Euclidean length."
)
def largest_entry(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    path = [w0]
    while len(path) <= max_iter and abs(g := gradient(path[-1])).max() > tol:
        path.append(path[-1] - eta * g)
    return np.array(path)


@descent_path.mistake(
    "This is what you get if the square of the gradient's length is compared with `tol`."
)
def squared_length(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    path = [w0]
    while len(path) <= max_iter and (g := gradient(path[-1])) @ g > tol:
        path.append(path[-1] - eta * g)
    return np.array(path)


@descent_path.mistake(
    "This is what you get if the length of the update is compared with `tol`, in place of the "
    "gradient's."
)
def step_length(gradient: Fn, w0: Array, eta: float, tol: float, max_iter: int) -> Array:
    path = [w0]
    while len(path) <= max_iter and eta * np.linalg.norm(g := gradient(path[-1])) > tol:
        path.append(path[-1] - eta * g)
    return np.array(path)


def system(rng: Generator, size: int, scale: float = 1, slope: float = 1) -> Case:
    """The diagonal outweighs the rest of each row, which makes H positive definite."""
    upper = np.triu(tidy(rng, (size, size), -1, 1), 1)
    H = upper + upper.T + np.diag(size + tidy(rng, size, 0.5, 4))
    return {"g": slope * tidy(rng, size, -6, 6), "H": scale * H}


def uneven_system(rng: Generator, size: int) -> Case:
    H = positive_definite(rng, size, 1e-4, 10)
    if size == 2:
        H = np.diag(rng.permutation([magnitude(rng, 1e-5, 1e-4), magnitude(rng, 100, 1000)]))
    return {"g": tidy(rng, size), "H": H}


def system_with_zeros(rng: Generator, size: int, zeros: int) -> Case:
    case = system(rng, size)
    case["g"][rng.permutation(size)[:zeros]] = 0
    return case


@task(
    points=1,
    see=f"{NEWTON}#the-newton-step",
    visible=[
        {"g": vector(4, 5), "H": np.array([[2.0, 1.0], [1.0, 2.0]])},
        {"g": vector(6), "H": np.array([[4.0]])},
    ],
    hidden=[
        Group("one to five weights", each(system, 1, 2, 3, 5), share=3),
        Group("curvatures of very different sizes", each(uneven_system, 2, 3, 4)),
        Group(
            "tiny or huge entries",
            # A huge result has one entry: beside others, an exact 0 would drown in rounding.
            each(system, (1, TINY, 1), (2, TINY, TINY), (3, TINY, TINY), (2, HUGE, HUGE)),
        ),
        Group("zeros in the gradient", each(system_with_zeros, (2, 1), (2, 2), (3, 1))),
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
    "This is what you get if each entry of H is inverted, as by `H ** -1` or `1 / H`. That is "
    "not the inverse matrix."
)
def entrywise(g: Array, H: Array) -> Array:
    return -(1 / H) @ g


@newton_direction.mistake("This is −Hg. More curvature must give a shorter step, not a longer one.")
def not_inverted(g: Array, H: Array) -> Array:
    return -H @ g


@newton_direction.mistake(
    "This is what you get if only the diagonal of H is used. The other entries say how the "
    "weights interact."
)
def diagonal(g: Array, H: Array) -> Array:
    return -g / np.diag(H)


@newton_direction.mistake(
    "This is −H⁻¹ times g entry by entry, as `*` gives. The matrix product is `@`."
)
def star(g: Array, H: Array) -> Array:
    return -np.linalg.inv(H) * g


@newton_direction.mistake(
    "This is what you get if you solve with the Cholesky factor L alone. H is LLᵀ."
)
def half_cholesky(g: Array, H: Array) -> Array:
    return -np.linalg.solve(np.linalg.cholesky(H), g)


def newton_run(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float | None, max_iter: int
) -> optimize.History:
    step = partial(optimize.backtracking_line_search, c=c)
    return optimize.newton(f, gradient, hessian, w0, step=step, tol=tol, max_iter=max_iter).history


def far_start(
    rng: Generator, size: int, needed: int, max_iter: int, is_loose: bool = False, scale: float = 1
) -> Case:
    """`needed` updates meet the tolerance. The first is damped, and the second takes more."""
    while True:
        if size == 1:
            case = rounded_v(scale) | {"w0": tidy(rng, 1, -5, 5, 0.1)}
        else:
            case = landscape(rng, size, scale, lam=0.1) | {"w0": rng.normal(0, 3, size)}
        case["c"] = tidy(rng, None, 0.05, 0.4, 0.05)
        run = newton_run(**case, tol=1e-4 * scale, max_iter=needed)
        norms = run.gradient_norm
        # Closer to the minimum, rounding would decide Armijo's condition.
        is_clear = norms[-1] > 1e-4 * scale and (norms[1:] < 0.99 * norms[:-1]).all()
        if is_clear and run.step[0] < run.step[1]:
            return case | {"tol": tolerance(norms, is_loose), "max_iter": max_iter}


def start_between(rng: Generator, low: float, high: float, c: float, max_iter: int) -> Case:
    w0 = rng.choice([-1, 1]) * vector(magnitude(rng, low, high))
    return rounded_v() | {"w0": w0, "c": c, "tol": 0.01, "max_iter": max_iter}


def newton_on_the_bowl(rng: Generator, size: int, needed: int, c: float) -> Case:
    """With c = 1/2 the full step meets Armijo's condition with equality. With 0.6 it is halved."""
    return bowl() | halving(rng, size, needed) | {"c": c}


@task(
    points=4,
    see=f"{NEWTON}#damped-newton",
    visible=[
        rounded_v() | {"w0": vector(start), "c": c, "tol": 0.01, "max_iter": max_iter}
        for start, c, max_iter in [(2, 0.1, 2), (0.5, 0.1, 5), (0.9, 0.4, 1), (0.001, 0.1, 3)]
    ],
    hidden=[
        Group("far starts, stopped by max_iter", each(far_start, (1, 3, 2), (3, 3, 2)), share=2),
        Group(
            "far starts, stopped by the tolerance",
            each(far_start, (1, 2, 3), (3, 3, 6), (4, 4, 6, True)),
            share=3,
        ),
        Group(
            "starts very near the minimum, or very far from it",
            each(
                start_between,
                (0.001, 0.009, 0.1, 2),
                (0.91, 0.99, 1e-4, 1),  # only a tiny c accepts this full step
                (2000, 4000, 0.1, 1),  # over twenty halvings
            ),
        ),
        Group(
            "equality in Armijo's condition or in the stopping test",
            each(newton_on_the_bowl, (1, 0, 0.25), (2, 2, 0.6), (1, 2, 0.5)),
        ),
        Group(
            "tiny or huge values of f",
            each(far_start, (1, 2, 3, False, TINY), (1, 2, 3, True, HUGE)),
        ),
    ],
    uses=["armijo_step", "newton_direction"],
    ruled_out=RULED_OUT,
)
def newton_path(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int
) -> Array:
    return newton_run(f, gradient, hessian, w0, c, tol, max_iter).w


@newton_path.mistake(
    "This is pure Newton, whose every step is 1, and which can diverge. Backtracking should "
    "choose each step."
)
def undamped(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int
) -> Array:
    path = [w0]
    while len(path) <= max_iter and np.linalg.norm(g := gradient(w := path[-1])) > tol:
        path.append(w + newton_direction(g, hessian(w)))
    return np.array(path)


@newton_path.mistake(
    "This is what you get if the Hessian of the starting point is used at every iterate."
)
def stale_hessian(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int
) -> Array:
    path, H = [w0], hessian(w0)
    while len(path) <= max_iter and np.linalg.norm(g := gradient(w := path[-1])) > tol:
        d = newton_direction(g, H)
        path.append(w + armijo_step(f, w, d, g, c, 0.5) * d)
    return np.array(path)


@newton_path.mistake(
    "This path moves by −ηd, uphill. The direction d = −H⁻¹g holds the minus sign already."
)
def minus_twice(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int
) -> Array:
    path = [w0]
    while len(path) <= max_iter and np.linalg.norm(g := gradient(w := path[-1])) > tol:
        d = newton_direction(g, hessian(w))
        path.append(w - armijo_step(f, w, d, g, c, 0.5) * d)
    return np.array(path)


@newton_path.mistake(
    "The path has one update too many when it meets the tolerance. This is what you get if the "
    "gradient from before an update is tested only after it."
)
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


@newton_path.mistake(
    "The path stops one update short of max_iter. The starting point is not an update."
)
def newton_counts_the_start(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int
) -> Array:
    path = [w0]
    while len(path) < max_iter and np.linalg.norm(g := gradient(w := path[-1])) > tol:
        d = newton_direction(g, hessian(w))
        path.append(w + armijo_step(f, w, d, g, c, 0.5) * d)
    return np.array(path)


@newton_path.mistake(
    "This is what you get if each search starts from the last accepted step, so that the step "
    "can never grow back to 1."
)
def step_not_reset(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int
) -> Array:
    path, eta = [w0], 1.0
    while len(path) <= max_iter and np.linalg.norm(g := gradient(w := path[-1])) > tol:
        d = newton_direction(g, hessian(w))
        eta *= armijo_step(f, w, eta * d, g, c, 0.5)
        path.append(w + eta * d)
    return np.array(path)


@newton_path.mistake(
    "This is what you get if c and the shrink factor 1/2 change places in the search."
)
def swapped(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int
) -> Array:
    path = [w0]
    while len(path) <= max_iter and np.linalg.norm(g := gradient(w := path[-1])) > tol:
        d = newton_direction(g, hessian(w))
        path.append(w + armijo_step(f, w, d, g, 0.5, c) * d)
    return np.array(path)


@newton_path.mistake(
    "This is what you get if the search accepts almost any decrease, whatever c is given."
)
def ignores_c(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int
) -> Array:
    path = [w0]
    while len(path) <= max_iter and np.linalg.norm(g := gradient(w := path[-1])) > tol:
        d = newton_direction(g, hessian(w))
        path.append(w + armijo_step(f, w, d, g, 1e-4, 0.5) * d)
    return np.array(path)


@newton_path.mistake(
    "Every row is the last iterate. This is what you get if `w -= ...` or `w += ...` changes the "
    "one array that fills the list."
)
def newton_one_array(
    f: Fn, gradient: Fn, hessian: Fn, w0: Array, c: float, tol: float, max_iter: int
) -> Array:
    path = [w := w0.copy()]
    while len(path) <= max_iter and np.linalg.norm(g := gradient(w)) > tol:
        d = newton_direction(g, hessian(w))
        w += armijo_step(f, w, d, g, c, 0.5) * d
        path.append(w)
    return np.array(path)


def examples(rng: Generator, size: int, N: int, lam: float | None, scale: float) -> dict[str, Any]:
    """With one weight, squared distances from round numbers, which can be followed by hand."""
    if size == 1:
        body, x = "np.sum(w - x[batch], axis=0)", 0.5 * rng.permutation(np.arange(-6, 7))[:N, None]
    else:
        body = "(x[batch] @ w / np.hypot(1, x[batch] @ w) - 1) @ x[batch]"
        x = rng.normal(size=(N, size))
    source = f"lambda w, batch: {body}" if scale == 1 else f"lambda w, batch: {scale:g} * ({body})"
    lam = scale * tidy(rng, None, 0.2, 0.9, 0.1) if lam is None else lam
    return {"loss_gradient": Formula(source, x=x), "N": N, "lam": lam}


def indices(rng: Generator, N: int, M: int, repeats: int = 0) -> Array:
    return rng.permutation(np.resize(rng.permutation(N)[: M - repeats], M))


def estimate(
    rng: Generator,
    size: int,
    N: int,
    M: int,
    repeats: int = 0,
    lam: float | None = None,
    scale: float = 1,
) -> Case:
    w = tidy(rng, size, step=0.2)
    return examples(rng, size, N, lam, scale) | {"w": w, "batch": indices(rng, N, M, repeats)}


@task(
    points=3,
    see=f"{STOCHASTIC}#the-mini-batch-estimator",
    visible=[
        {"loss_gradient": TO_THE_MEAN, "w": vector(1), "batch": np.array(batch), "N": 4, "lam": lam}
        for batch, lam in [([0, 3], 0.5), ([2], 0.0), ([1, 1, 3], 1.0)]
    ],
    hidden=[
        Group(
            "ordinary batches with a penalty",
            each(estimate, (1, 3, 2), (1, 5, 3, 0, 2.5), (2, 6, 3), (4, 11, 4, 0, 1.0)),
            share=4,
        ),
        Group("no penalty", each(estimate, (1, 3, 2), (3, 7, 4), lam=0.0)),
        Group(
            "one example, or all of them",
            each(estimate, (1, 1, 1), (1, 3, 1), (1, 3, 3), (2, 5, 1), (3, 4, 4)),
        ),
        Group(
            "a batch with a repeated index",
            each(estimate, (1, 4, 3, 1), (1, 2, 3, 1), (2, 4, 4, 1), (3, 7, 5, 2)),
        ),
        Group(
            "small or huge gradients",
            each(estimate, (1, 3, 2, 0, None, 1e-4), (2, 5, 2, 0, None, HUGE)),
        ),
    ],
    ruled_out=RULED_OUT,
)
def minibatch_estimate(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return optimize.minibatch_gradient(
        loss_gradient, w, batch, N, penalty_gradient=lambda v: 2 * lam * v
    )


@minibatch_estimate.mistake(
    "This is what you get without the factor N/M. The batch must stand in for all N examples."
)
def unscaled(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return loss_gradient(w, batch) + 2 * lam * w


@minibatch_estimate.mistake(
    "This estimates the gradient of the mean loss, with the factor 1/M. Our objective sums the N "
    "losses."
)
def batch_mean(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return loss_gradient(w, batch) / len(batch) + 2 * lam * w


@minibatch_estimate.mistake(
    "This is what you get if the penalty is scaled by N/M too. It is exact, and stands outside."
)
def penalty_scaled(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return N / len(batch) * (loss_gradient(w, batch) + 2 * lam * w)


@minibatch_estimate.mistake("This is what you get without the penalty term 2λw.")
def no_penalty(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return N / len(batch) * loss_gradient(w, batch)


@minibatch_estimate.mistake(
    "This is what you get with λw for the gradient of λ‖w‖²: a factor is missing."
)
def half_penalty(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return N / len(batch) * loss_gradient(w, batch) + lam * w


@minibatch_estimate.mistake(
    "This is what you get if the penalty is added N times, once for each example."
)
def penalty_per_example(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return N * (loss_gradient(w, batch) / len(batch) + 2 * lam * w)


@minibatch_estimate.mistake(
    "This is what you get without the division by M. `loss_gradient` returns a sum, not a mean."
)
def sum_for_mean(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return N * loss_gradient(w, batch) + 2 * lam * w


@minibatch_estimate.mistake(
    "This is what you get with the factor M/N. A smaller batch needs a larger factor."
)
def upside_down(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return len(batch) / N * loss_gradient(w, batch) + 2 * lam * w


@minibatch_estimate.mistake("This is what you get if N/M is rounded down, as by `//`.")
def floor_division(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return N // len(batch) * loss_gradient(w, batch) + 2 * lam * w


@minibatch_estimate.mistake(
    "This is what you get if M counts only the distinct indices. A repeated index counts twice."
)
def distinct_count(loss_gradient: Fn, w: Array, batch: Array, N: int, lam: float) -> Array:
    return N / len(set(batch)) * loss_gradient(w, batch) + 2 * lam * w


def sgd_run(
    rng: Generator,
    size: int,
    N: int,
    lengths: list[int],
    decay: float | None = None,
    lam: float | None = None,
    scale: float = 1,
) -> dict[str, Any]:
    """A batch of four or more repeats an index."""
    return examples(rng, size, N, lam, scale) | {
        "w0": tidy(rng, size, step=0.2),
        "batches": [indices(rng, N, M, repeats=M // 4) for M in lengths],
        "eta0": tidy(rng, None, 0.02, 0.1, 0.01) / scale,
        "decay": tidy(rng, None, 0.2, 0.9, 0.1) if decay is None else decay,
    }


def extreme_sgd_run(rng: Generator, scale: float) -> Case:
    case = sgd_run(rng, 1, 3, [1, 2, 1], lam=None if scale else 0.0, scale=scale or 1)
    if not scale:  # the first estimate is exactly 0, and the second is not
        case["w0"] = case["loss_gradient"].constants["x"][case["batches"][0][0]]
    return case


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
        Group(
            "batches of equal size",
            each(sgd_run, (1, 3, [2]), (1, 3, [1, 1, 1], 2.0), (3, 7, [3] * 4, 1.0, 1.5)),
            share=3,
        ),
        Group(
            "batches of unequal size",
            each(sgd_run, (1, 3, [2, 1, 3]), (2, 5, [1, 4, 2]), (4, 7, [5, 2, 5, 2])),
            share=2,
        ),
        Group(
            "no decay, or no penalty",
            each(sgd_run, (1, 3, [2, 2], 0.0), (1, 3, [2, 2, 2], None, 0.0), (2, 4, [1] * 3, 0.0)),
        ),
        Group("many epochs", each(sgd_run, (1, 2, [1] * 5), (1, 3, [1] * 110, 5.0))),
        Group("estimates that are zero, tiny or huge", each(extreme_sgd_run, 0, TINY, HUGE)),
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
    "This is what you get if t counts from 1. It starts at 0, so that the first step is η₀.",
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
    "This is what you get if the previous step, and not η₀, is divided by 1 + at, so that the "
    "decay compounds.",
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
    "This is what you get if M is taken from the first batch. Each batch has its own size in the "
    "factor N/M.",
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
    "This is what you get if the step stays at η₀. It should fall as t counts the updates.",
    see=f"{STOCHASTIC}#step-schedules",
)
def never_decays(
    loss_gradient: Fn, w0: Array, batches: list, N: int, lam: float, eta0: float, decay: float
) -> Array:
    path = [w := w0]
    for batch in batches:
        path.append(w := w - eta0 * minibatch_estimate(loss_gradient, w, batch, N, lam))
    return np.array(path)


@sgd_path.mistake("This path climbs: it moves along the estimated gradient, which points uphill.")
def sgd_ascent(
    loss_gradient: Fn, w0: Array, batches: list, N: int, lam: float, eta0: float, decay: float
) -> Array:
    path = [w := w0]
    for t, batch in enumerate(batches):
        w = w + eta0 / (1 + decay * t) * minibatch_estimate(loss_gradient, w, batch, N, lam)
        path.append(w)
    return np.array(path)


@sgd_path.mistake(
    "This is what you get if every estimate is taken at w0, and not at the current iterate."
)
def estimates_at_the_start(
    loss_gradient: Fn, w0: Array, batches: list, N: int, lam: float, eta0: float, decay: float
) -> Array:
    path = [w := w0]
    for t, batch in enumerate(batches):
        w = w - eta0 / (1 + decay * t) * minibatch_estimate(loss_gradient, w0, batch, N, lam)
        path.append(w)
    return np.array(path)


@sgd_path.mistake(
    "This is what you get if each update uses `loss_gradient` as it is, without the factor and "
    "the penalty of minibatch_estimate."
)
def raw_gradient(
    loss_gradient: Fn, w0: Array, batches: list, N: int, lam: float, eta0: float, decay: float
) -> Array:
    path = [w := w0]
    for t, batch in enumerate(batches):
        w = w - eta0 / (1 + decay * t) * loss_gradient(w, batch)
        path.append(w)
    return np.array(path)


@sgd_path.mistake(
    "Every row is the last iterate. This is what you get if `w -= ...` or `w += ...` changes the "
    "one array that fills the list."
)
def sgd_one_array(
    loss_gradient: Fn, w0: Array, batches: list, N: int, lam: float, eta0: float, decay: float
) -> Array:
    path = [w := w0.copy()]
    for t, batch in enumerate(batches):
        w -= eta0 / (1 + decay * t) * minibatch_estimate(loss_gradient, w, batch, N, lam)
        path.append(w)
    return np.array(path)


@sgd_path.mistake(
    "Every row after the first is the last iterate. This is what you get if `w -= ...` or `w += "
    "...` changes an array that is already in the list."
)
def sgd_one_array_after_the_start(
    loss_gradient: Fn, w0: Array, batches: list, N: int, lam: float, eta0: float, decay: float
) -> Array:
    path, w = [w0], w0.copy()
    for t, batch in enumerate(batches):
        w -= eta0 / (1 + decay * t) * minibatch_estimate(loss_gradient, w, batch, N, lam)
        path.append(w)
    return np.array(path)
