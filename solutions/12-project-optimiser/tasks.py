"""Project 12: a low logistic loss from few gradient calls.

Every site's table is X = Z S A. The sources Z are exactly uncorrelated, the matrix S is the site's
own, and the recipe A is the world's. The world's kind says where SᵀS has its zeros.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.fft import dct
from scipy.linalg import block_diag
from scipy.special import expit

from slmcourse.draws import positive_definite
from slmcourse.tasks import Case, Formula, Group, Problem, open_task, task
from slmkit import practice

Array = np.ndarray
Fn = Callable[..., Any]
World = dict[str, Any]

N, D = 200, 24
# Rounding both ends keeps a machine's last digits from growing over the iterations. The reshape
# refuses a matrix, which would buy many gradients with one call.
GRADIENT = (
    "lambda w: np.round(X.T @ (y * (np.tanh(y * (X @ np.round(np.reshape(w, X.shape[1]), 6)) / 2)"
    " - 1)) / (2 * len(y)), 8)"
)


def probes(rng: Generator) -> Iterator[Case]:
    for size, h in ((1, 0.5), (2, 0.1), (5, 0.01)):
        gradient = Formula("lambda w: A @ w + np.tanh(w)", A=positive_definite(rng, size, 0.5, 4))
        w, v = rng.normal(size=(2, size))
        yield {"gradient": gradient, "w": w, "g": gradient(w), "v": 3 * v, "h": h}


@task(
    points=2,
    see="04-newton-gradient#the-taylor-model",
    visible=[
        {
            "gradient": Formula("lambda w: A @ w", A=np.array([[2.0, 1.0], [1.0, 3.0]])),
            "w": np.array([1.0, 0.0]),
            "g": np.array([2.0, 1.0]),
            "v": np.array([0.0, 2.0]),
            "h": 0.25,
        }
    ],
    hidden=[Group("directions of any length, away from the minimum", probes)],
    most_calls=1,
)
def hessian_times(gradient: Fn, w: Array, g: Array, v: Array, h: float) -> Array:
    return (gradient(w + h * v) - g) / h


@hessian_times.mistake("This is the change in the gradient. Divide it by h.")
def not_divided(gradient: Fn, w: Array, g: Array, v: Array, h: float) -> Array:
    return gradient(w + h * v) - g


@hessian_times.mistake("The gradient at w is not zero: subtract g.")
def without_g(gradient: Fn, w: Array, g: Array, v: Array, h: float) -> Array:
    return gradient(w + h * v) / h


@hessian_times.mistake("Use v as it is, without scaling it to length 1.")
def unit_direction(gradient: Fn, w: Array, g: Array, v: Array, h: float) -> Array:
    return (gradient(w + h * v / np.linalg.norm(v)) - g) / h


def steps(rng: Generator) -> Iterator[Case]:
    for size in (2, 3, 6):
        s = rng.normal(size=size)
        yield {
            "P": positive_definite(rng, size, 0.5, 4),
            "s": s,
            "u": positive_definite(rng, size, 0.5, 4) @ s,
        }


def useless_steps(rng: Generator) -> Iterator[Case]:
    for size in (2, 4):
        P, s = positive_definite(rng, size, 0.5, 4), rng.normal(size=size)
        yield {"P": P, "s": s, "u": -rng.uniform(0.01, 0.02) * s}
        yield {"P": P, "s": s, "u": np.zeros(size)}
        yield {"P": P, "s": 1e-7 * s, "u": 1e-7 * positive_definite(rng, size, 0.5, 4) @ s}


@task(
    points=3,
    see="04-newton-gradient#the-newton-step",
    visible=[
        {"P": np.diag([1.0, 2.0]), "s": np.array([1.0, 0.0]), "u": np.array([2.0, 1.0])},
        {"P": np.eye(2), "s": np.array([1.0, 0.0]), "u": np.array([-1.0, 1.0])},
    ],
    hidden=[
        Group("positive curvature", steps, share=2),
        Group("curvature that is negative, zero or tiny", useless_steps),
    ],
)
def secant_update(P: Array, s: Array, u: Array) -> Array:
    if s @ u <= 0:
        return P
    rest = s - P @ u
    both = np.outer(rest, s) + np.outer(s, rest)
    return P + both / (s @ u) - (rest @ u) * np.outer(s, s) / (s @ u) ** 2


@secant_update.mistake("Your matrix maps u to 0. Add the term that makes it map u to s.")
def only_forgets(P: Array, s: Array, u: Array) -> Array:
    if s @ u <= 0:
        return P
    V = np.eye(len(s)) - np.outer(u, s) / (s @ u)
    return V.T @ P @ V


@secant_update.mistake("The two factors around P are swapped: the right one must map u to 0.")
def factors_swapped(P: Array, s: Array, u: Array) -> Array:
    if s @ u <= 0:
        return P
    V = np.eye(len(s)) - np.outer(u, s) / (s @ u)
    return V @ P @ V.T + np.outer(s, s) / (s @ u)


@secant_update.mistake("When sᵀu is not positive, return P as it is.")
def always_updates(P: Array, s: Array, u: Array) -> Array:
    V = np.eye(len(s)) - np.outer(u, s) / (s @ u)
    return V.T @ P @ V + np.outer(s, s) / (s @ u)


def world(rng: Generator) -> World:
    """Each kind calls for another method. `links` marks the entries of SᵀS that are not zero."""
    kind, places = str(rng.choice(["shared axes", "groups", "chain"])), np.arange(D)
    recipe, links = np.eye(D), np.abs(places[:, None] - places) <= 1
    if kind == "groups":
        links = places[:, None] // 3 == places // 3
    elif kind == "shared axes":
        running_totals, waves = np.triu(np.ones((D, D))) / 2, dct(np.eye(D), axis=0, norm="ortho")
        recipe, links = rng.choice([running_totals, waves]), np.eye(D, dtype=bool)
    recipe = recipe[:, rng.permutation(D)] * 10 ** rng.uniform(-0.3, 0.3, D)
    return {"kind": kind, "recipe": recipe, "links": links}


def rotation(rng: Generator, rows: int, columns: int) -> Array:
    Q, R = np.linalg.qr(rng.normal(size=(rows, columns)))
    return Q * np.sign(np.diag(R))


def site(mixing: Array, rng: Generator) -> Problem:
    """The lowest loss depends on the sources alone, where Newton's method is well conditioned."""
    while True:
        Z = np.sqrt(N) * rotation(rng, N, D)
        y = np.where(rng.random(N) < expit(Z @ rng.choice([-0.4, 0.4], D)), 1.0, -1.0)
        v = np.zeros(D)
        for _ in range(12):
            p = expit(-y * (Z @ v))
            v += np.linalg.solve((Z.T * (p * (1 - p))) @ Z + 1e-9 * np.eye(D), Z.T @ (y * p))
        lowest = np.logaddexp(0, -y * (Z @ v)).mean()
        if 0.33 < lowest < 0.42:  # equally hard, and far from separable
            gradient = Formula(GRADIENT, X=np.round(Z @ mixing, 9), y=y)
            return Problem({"gradient": gradient, "start": np.zeros(D)}, lowest, np.zeros(D))


def strangers(world: World, rng: Generator) -> Iterator[Problem]:
    for _ in range(6):
        sizes = np.logspace(-1, 0.5, D) * 10 ** rng.uniform(-0.3, 0.3)
        yield site(sizes[:, None] * rotation(rng, D, D), rng)


def three_strangers(world: World, rng: Generator) -> Iterator[Problem]:
    return islice(strangers(world, rng), 3)


def sites(world: World, rng: Generator) -> Iterator[Problem]:
    for _ in range(10):
        own = np.eye(D)
        if world["kind"] == "groups":
            own = block_diag(*[rotation(rng, 3, 3) for _ in range(D // 3)])
        elif world["kind"] == "chain":
            own += np.diag(rng.choice([-1, 1], D - 1) * rng.uniform(0.6, 0.9, D - 1), 1)
        sizes = rng.permutation(np.logspace(-0.8, 0.8, D))
        yield site(sizes[:, None] * own @ world["recipe"], rng)


def five_sites(world: World, rng: Generator) -> Iterator[Problem]:
    return islice(sites(world, rng), 5)


def digits_gained(w: Array, arguments: Case, lowest: float) -> float:
    X, y = (arguments["gradient"].constants[name] for name in ("X", "y"))
    gap = np.logaddexp(0, -y * (X @ np.clip(w, -1e100, 1e100))).mean() - lowest
    return np.log10((np.log(2) - lowest) / max(gap, 1e-6 * (np.log(2) - lowest)))


@open_task(
    points=6,
    see="04-newton-gradient#rates-and-conditioning",
    world=world,
    problems=strangers,
    practice=three_strangers,
    score=digits_gained,
    measure="digits gained",
    thresholds={1: 0.25, 2.5: 0.5, 4: 0.75, 5.5: 1},
    most_calls=40,
    uses=["hessian_times", "secant_update"],
    ruled_out=["scipy.optimize"],
)
def minimise_blind(gradient: Fn, start: Array) -> Array: ...


@minimise_blind.approach(at_most=0.25)
def gradient_descent(gradient: Fn, start: Array) -> Array:
    w, g = start, gradient(start)
    step = np.linalg.norm(g) / np.linalg.norm(hessian_times(gradient, w, g, g, 0.01))
    for _ in range(38):
        w = w - step * g
        g = gradient(w)
    return w


@minimise_blind.approach(at_most=0.5)
def secant_steps(gradient: Fn, start: Array) -> Array:
    w, g, P = start, gradient(start), np.eye(len(start))
    for _ in range(39):
        s = -P @ g
        new = gradient(w + s)
        w, g, P = w + s, new, secant_update(P, s, new - g)
    return w


@minimise_blind.approach(at_least=0.75)
def first_hessian_kept(gradient: Fn, start: Array) -> Array:
    w, g = start, gradient(start)
    H = np.array([hessian_times(gradient, w, g, v, 0.01) for v in np.eye(len(w))])
    for _ in range(15):
        w = w - 1.8 * np.linalg.solve(H, g)
        g = gradient(w)
    return w - 1.8 * np.linalg.solve(H, g)


@open_task(
    points=10,
    see="04-newton-gradient#dollars-or-cents",
    world=world,
    problems=sites,
    practice=five_sites,
    score=digits_gained,
    measure="digits gained",
    thresholds={1: 0.2, 1.5: 0.4, 2: 0.6, 3: 0.8, 5: 1},
    most_calls=12,
    uses=["hessian_times", "secant_update"],
    ruled_out=["scipy.optimize"],
)
def minimise_informed(gradient: Fn, start: Array) -> Array: ...


@minimise_informed.approach(at_most=0.2)
def plain_secant_steps(gradient: Fn, start: Array) -> Array:
    w, g = start, gradient(start)
    step = np.linalg.norm(g) / np.linalg.norm(hessian_times(gradient, w, g, g, 0.001))
    P = step * np.eye(len(w))
    for _ in range(10):
        s = -P @ g
        new = gradient(w + s)
        w, g, P = w + s, new, secant_update(P, s, new - g)
    return w - P @ g


@minimise_informed.approach(at_most=0.2)
def average_hessian(gradient: Fn, start: Array) -> Array:
    tables = [p.arguments["gradient"].constants["X"] for p in practice("minimise_informed")]
    P = np.linalg.inv(np.mean([X.T @ X / (4 * len(X)) for X in tables], axis=0))
    w, g = start, gradient(start)
    for _ in range(11):
        s = -P @ g
        new = gradient(w + s)
        w, g, P = w + s, new, secant_update(P, s, new - g)
    return w - P @ g


@minimise_informed.approach(at_least=0.6, elsewhere=0.2)
def structure_typed_in(gradient: Fn, start: Array, world: World) -> Array:
    B, links = np.linalg.inv(world["recipe"]), world["links"]
    w, g, count = start, gradient(start), links.sum(axis=0).max()
    B = B if count == 1 else np.sign(B)
    probes = [
        hessian_times(gradient, w, g, B[:, k::count].sum(axis=1), 0.003) for k in range(count)
    ]
    M = links * (B.T @ np.transpose(probes))[:, np.arange(len(w)) % count]
    for _ in range(11 - count):
        w = w - 1.8 * B @ np.linalg.solve(M, B.T @ g)
        g = gradient(w)
    return w - 1.8 * B @ np.linalg.solve(M, B.T @ g)


@minimise_informed.approach()
def always_assumes_shared_axes(gradient: Fn, start: Array) -> Array:
    from scipy.linalg import eigh

    tables = [p.arguments["gradient"].constants["X"] for p in practice("minimise_informed")]
    B = eigh(tables[0].T @ tables[0], sum(X.T @ X for X in tables) / 1000)[1]
    w, g = start, gradient(start)
    P = 2 * (B / np.abs(B.T @ hessian_times(gradient, w, g, B.sum(axis=1), 0.01))) @ B.T
    for _ in range(10):
        s = -P @ g
        new = gradient(w + s)
        w, g, P = w + s, new, secant_update(P, s, new - g)
    return w - P @ g
