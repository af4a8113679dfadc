"""The tasks of 10-generalisation."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from slmcourse import draws
from slmcourse.draws import each, magnitude, tidy
from slmcourse.tasks import Case, Formula, Group, task
from slmlib import generalisation, linear, rkhs

Array = np.ndarray

BOUNDS, SPACE = "15-generalisation", "16-function-space"
ATOL = 1e-5  # the root of a rounding error can reach 1e-6
COUPLED = np.array([[2.0, 1.0], [1.0, 3.0]])
LOPSIDED = np.array([[1.0, 3.0], [3.0, 10.0]])
HAIR = 1e-13
TWINS = np.ones((2, 2)) - HAIR * np.eye(2)


def contest(rng: Generator, m: int, n: int, delta: float = 0.3, scale: float = 1) -> dict[str, Any]:
    """The middle row wins. It errs once, and each of the others twice or more."""
    y = draws.labels(rng, n)
    scores = scale * y * tidy(rng, (m, n), 0, 3, 0.5 if n < 9 else 0.001)
    for j, row in enumerate(scores):
        row[rng.permutation(n)[: 1 if j == m // 2 else rng.integers(2, n + 1)]] *= -1
    return {"scores": scores, "y": y, "delta": magnitude(rng, delta, 2 * delta)}


def zero_scores(rng: Generator) -> Iterator[Case]:
    for m, n, label in [(1, 3, 1), (2, 4, -1), (4, 20, 1), (3, 15, -1)]:
        case = contest(rng, m, n)
        case["scores"][:, case["y"] == label] = 0
        yield case
    yield contest(rng, 3, 12, scale=1e-12)


def equal_rows(rng: Generator) -> Iterator[Case]:
    for n in (3, 25):
        case = contest(rng, 2, n)
        yield case | {"scores": case["scores"][[1, 0, 1]]}
    yield contest(rng, 1, 1)
    yield contest(rng, 1, 30)


@task(
    points=2,
    see=f"{BOUNDS}#what-a-test-set-proves",
    visible=[
        {
            "scores": np.array([[-1.0, -2.0, 1.0, 1.0], [2.0, 0.5, -1.0, 3.0]]),
            "y": np.array([1.0, 1.0, -1.0, -1.0]),
            "delta": 0.1,
        },
        {"scores": np.array([[0.0, 0.0, 0.0]]), "y": np.array([1.0, 1.0, -1.0]), "delta": 0.05},
    ],
    hidden=[
        Group(
            "several classifiers",
            each(contest, (3, 4), (5, 40, 0.02), (12, 5, 0.45), (4, 30, 1e-12)),
            share=2,
        ),
        Group("scores that are 0 or tiny", zero_scores),
        Group("one classifier, one example, or equal rows", equal_rows),
    ],
    atol=ATOL,
)
def holdout_bound(scores: Array, y: Array, delta: float) -> float:
    least = min(np.mean(linear.sign(row) != y) for row in scores)
    return generalisation.hoeffding_bound(least, len(y), n_classifiers=len(scores), delta=delta)


@holdout_bound.mistake(
    "This is the bound for one classifier that was fixed in advance. The winner was chosen on "
    "these very examples, so δ has to cover all M."
)
def no_union_bound(scores: Array, y: Array, delta: float) -> Any:
    least = np.mean((scores >= 0) != (y > 0), axis=1).min()
    return least + np.sqrt(np.log(1 / delta) / (2 * len(y)))


@holdout_bound.mistake(
    "This is the two-sided bound, with ln(2M/δ). It is valid but not the least: an upper bound "
    "needs only one tail."
)
def both_tails(scores: Array, y: Array, delta: float) -> Any:
    least = np.mean((scores >= 0) != (y > 0), axis=1).min()
    return least + np.sqrt(np.log(2 * len(scores) / delta) / (2 * len(y)))


@holdout_bound.mistake("You divide by N under the root. The exponent of the inequality has 2N.")
def exponent_without_two(scores: Array, y: Array, delta: float) -> Any:
    least = np.mean((scores >= 0) != (y > 0), axis=1).min()
    return least + np.sqrt(np.log(len(scores) / delta) / len(y))


@holdout_bound.mistake("You multiply by N under the root, as `/ 2 * N` does. It needs brackets.")
def times_n(scores: Array, y: Array, delta: float) -> Any:
    least = np.mean((scores >= 0) != (y > 0), axis=1).min()
    return least + np.sqrt(np.log(len(scores) / delta) / 2 * len(y))


@holdout_bound.mistake("This is the allowance ε alone. The bound adds it to the winner's error.")
def allowance_alone(scores: Array, y: Array, delta: float) -> Any:
    return np.sqrt(np.log(len(scores) / delta) / (2 * len(y)))


@holdout_bound.mistake("This starts from the mean error of all classifiers, not from the winner's.")
def mean_error(scores: Array, y: Array, delta: float) -> Any:
    return np.mean((scores >= 0) != (y > 0)) + np.sqrt(np.log(len(scores) / delta) / (2 * len(y)))


@holdout_bound.mistake(
    "You count a score of 0 as an error for both labels, as `np.sign` or a margin ≤ 0 does. It "
    "predicts +1."
)
def zero_is_wrong(scores: Array, y: Array, delta: float) -> Any:
    least = np.mean(np.sign(scores) != y, axis=1).min()
    return least + np.sqrt(np.log(len(scores) / delta) / (2 * len(y)))


@holdout_bound.mistake(
    "You count a score of 0 as right for both labels, as a margin < 0 does. It predicts +1."
)
def zero_is_right(scores: Array, y: Array, delta: float) -> Any:
    least = np.mean(y * scores < 0, axis=1).min()
    return least + np.sqrt(np.log(len(scores) / delta) / (2 * len(y)))


def gram(rng: Generator, n: int, rank: int | None = None) -> Array:
    """Round numbers if it is tiny. Its eigenvalues other than 0 are far from 0."""
    if rank is not None:
        points = draws.of_rank(rng, n, rank, rank)
        return points @ points.T
    if n > 2:
        return draws.positive_definite(rng, n, 0.3, 6)
    return np.diag(tidy(rng, n, 1.5, 4)) + tidy(rng, None, -1, 1) * (1 - np.eye(n))


def cancelling(rng: Generator, pairs: int) -> tuple[Array, Array]:
    """Each input occurs twice. Returns K, and signs whose bumps add up to 0."""
    points, signs = np.tile(tidy(rng, (pairs, 2), -2, 2), (2, 1)), draws.labels(rng, pairs)
    return points @ points.T - HAIR * np.eye(2 * pairs), np.append(signs, -signs)


def bumps(rng: Generator, n: int, size: float = 1, rank: int | None = None) -> Case:
    return {"beta": size * draws.labels(rng, n) * tidy(rng, n, 1, 3), "K": gram(rng, n, rank)}


def singular_bumps(rng: Generator) -> Iterator[Case]:
    for pairs in (1, 3):
        K, signs = cancelling(rng, pairs)
        yield {"beta": tidy(rng, None, -2, 2) * signs, "K": K}
    yield bumps(rng, 8, rank=3)


@task(
    points=2,
    see=f"{SPACE}#functions-as-vectors",
    visible=[
        {"beta": np.array([2.0, -3.0]), "K": COUPLED},
        {"beta": np.array([1.0, -1.0]), "K": TWINS},
    ],
    hidden=[
        Group("coefficients of both signs", each(bumps, 2, 5, 12), share=2),
        Group("one bump, or tiny or huge coefficients", each(bumps, 1, (3, 1e-3), (4, 2000))),
        Group("a singular Gram matrix, and bumps that cancel", singular_bumps),
    ],
    atol=ATOL,
)
def rkhs_norm(beta: Array, K: Array) -> float:
    return rkhs.norm(beta, K)


@rkhs_norm.mistake("This is the squared norm. Take its root.")
def squared_norm(beta: Array, K: Array) -> Any:
    return beta @ K @ beta


@rkhs_norm.mistake(
    "This is the length of the vector β. It is the function's norm only if K is the identity."
)
def length_of_coefficients(beta: Array, K: Array) -> Any:
    return np.linalg.norm(beta)


@rkhs_norm.mistake(
    "This is the length of Kβ, the function's values at the inputs. It has K twice under the root."
)
def length_of_values(beta: Array, K: Array) -> Any:
    return np.linalg.norm(K @ beta)


@rkhs_norm.mistake(
    "You use only the diagonal of K. Bumps are not orthogonal, so the cross terms count."
)
def no_cross_terms(beta: Array, K: Array) -> Any:
    return np.sqrt(beta**2 @ np.diag(K))


@rkhs_norm.mistake(
    "The formula is right, but when bumps cancel, rounding can put a tiny negative number under "
    "the root. That gives NaN where the norm is 0."
)
def root_of_a_negative(beta: Array, K: Array) -> Any:
    return np.sqrt(beta @ K @ beta)


def ball(rng: Generator, n: int, t: int, least: float = 1.5, rank: int | None = None) -> Case:
    signs = rng.choice([-1.0, 1.0], (t, n))
    signs[0, :2], signs[-1, :2] = [1, 1][:n], [-1, 1][:n]  # so that the draws differ in reach
    return {"K": gram(rng, n, rank), "B": magnitude(rng, least, 3 * least), "signs": signs}


def singular_balls(rng: Generator) -> Iterator[Case]:
    for pairs in (1, 3):
        K, signs = cancelling(rng, pairs)
        yield {"K": K, "B": tidy(rng, None, 1.5, 4), "signs": np.array([signs, np.abs(signs)])}
    yield ball(rng, 9, 4, rank=2)


@task(
    points=3,
    see=f"{BOUNDS}#rademacher-complexity",
    visible=[
        {"K": COUPLED, "B": 3.0, "signs": np.array([[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0]])},
        {"K": TWINS, "B": 0.5, "signs": np.array([[1.0, -1.0], [-1.0, -1.0]])},
    ],
    hidden=[
        Group("several draws", each(ball, (2, 3), (10, 6, 0.05), (6, 15, 20)), share=2),
        Group("one draw, one example, or T = N", each(ball, (2, 1), (1, 3), (7, 1), (5, 5))),
        Group("a singular Gram matrix, and bumps that cancel", singular_balls),
    ],
    atol=ATOL,
    uses=["rkhs_norm"],
)
def ball_complexity(K: Array, B: float, signs: Array) -> float:
    return B * sum(rkhs.norm(s, K) for s in signs) / signs.size


@ball_complexity.mistake(
    "You average before you take the root, which gives an upper bound. The best function is chosen "
    "anew for each draw, so each row has its own root."
)
def root_of_the_mean(K: Array, B: float, signs: Array) -> Any:
    return B * np.sqrt(np.mean(np.sum(signs @ K * signs, axis=1))) / len(K)


@ball_complexity.mistake(
    "This is the upper bound B√(tr K)/N, which does not look at the signs. The task asks for the "
    "mean of the maxima themselves."
)
def trace_bound(K: Array, B: float, signs: Array) -> Any:
    return B * np.sqrt(np.trace(K)) / len(K)


@ball_complexity.mistake(
    "You average sᵀKs, without its root. That is the agreement of Σ sᵢk(xᵢ, ·) itself, which has "
    "yet to be scaled to the norm B."
)
def no_root(K: Array, B: float, signs: Array) -> Any:
    return B * np.mean(np.sum(signs @ K * signs, axis=1)) / len(K)


@ball_complexity.mistake("The factor 1/N is missing: the agreement is a mean over the examples.")
def summed_agreement(K: Array, B: float, signs: Array) -> Any:
    return B * np.mean([rkhs_norm(s, K) for s in signs])


@ball_complexity.mistake("This is the complexity of the unit ball. The functions may have norm B.")
def unit_ball(K: Array, B: float, signs: Array) -> Any:
    return np.mean([rkhs_norm(s, K) for s in signs]) / len(K)


@ball_complexity.mistake(
    "This is the largest agreement over the draws. The maximum is over functions; the draws are "
    "averaged."
)
def luckiest_draw(K: Array, B: float, signs: Array) -> Any:
    return B * max(rkhs_norm(s, K) for s in signs) / len(K)


@ball_complexity.mistake(
    "The formula is right, but when a draw's bumps cancel, rounding can put a tiny negative number "
    "under the root. That gives NaN where the agreement is 0."
)
def unguarded_root(K: Array, B: float, signs: Array) -> Any:
    return B * np.mean(np.sqrt(np.sum(signs @ K * signs, axis=1))) / len(K)


def trained(
    rng: Generator, n: int, m: int, first: tuple[float, ...] = (), delta: float = 0.05
) -> Case:
    """One margin is on the ramp's slope at every length, and the lengths are not in order."""
    norm = tidy(rng, None, 2.5, 4)
    margins = tidy(rng, n, -2, 3) if n < 5 else rng.normal(1, 1.5, n)
    margins[: len(first)], margins[-1] = first, 0.25
    lengths = [tidy(rng, None, 4.5, 7.5, 1.5) + 0.25, 0.5, *rng.uniform(0.1, 40, m)][:m]
    return {
        "margins": margins,
        "norm": norm,
        "radius": float(rng.choice([0.5, 1.5, 3])),
        "lengths": np.array(lengths),
        "delta": magnitude(rng, delta, 2 * delta),
    }


@task(
    points=3,
    see=f"{BOUNDS}#the-margin-bound",
    visible=[
        {
            "margins": np.array([-1.0, 0.25, 1.0, 3.0]),
            "norm": 2.0,
            "radius": 0.5,
            "lengths": np.array([4.0, 1.0]),
            "delta": 0.1,
        },
        {
            "margins": np.array([0.0, 0.5]),
            "norm": 1.0,
            "radius": 1.0,
            "lengths": np.array([1.5]),
            "delta": 0.05,
        },
    ],
    hidden=[
        Group(
            "several lengths",
            each(trained, (3, 2, (2,)), (30, 5, (3,), 1e-4), (6, 6, (3,), 0.4)),
            share=2,
        ),
        Group(
            "margins that are negative, 0 or huge",
            each(trained, (3, 2, (-2, 0)), (12, 3, (-4000, 0, 3000, -1e-3))),
        ),
        Group("one length or one example", each(trained, (1, 1), (1, 3), (20, 1))),
    ],
    atol=ATOL,
)
def margin_bounds(
    margins: Array, norm: float, radius: float, lengths: Array, delta: float
) -> Array:
    n, shared = len(margins), {"n_classifiers": len(lengths), "delta": delta}
    losses = [generalisation.ramp(B * margins / norm).mean() for B in lengths]
    bounds = [generalisation.hoeffding_bound(loss, n, **shared) for loss in losses]
    return np.array(bounds) + 2 * radius * lengths / np.sqrt(n)


@margin_bounds.mistake(
    "You use the margins of f at every length. The function in the ball is a multiple of f, and "
    "its margins are multiplied too."
)
def not_rescaled(margins: Array, norm: float, radius: float, lengths: Array, delta: float) -> Any:
    n, loss = len(margins), np.clip(1 - margins, 0, 1).mean()
    return loss + (2 * lengths * radius + np.sqrt(np.log(len(lengths) / delta) / 2)) / np.sqrt(n)


@margin_bounds.mistake(
    "You multiply the margins by B, which gives a function of norm B‖f‖. Divide by the norm too."
)
def norm_ignored(margins: Array, norm: float, radius: float, lengths: Array, delta: float) -> Any:
    n, loss = len(margins), np.clip(1 - np.outer(lengths, margins), 0, 1).mean(axis=1)
    return loss + (2 * lengths * radius + np.sqrt(np.log(len(lengths) / delta) / 2)) / np.sqrt(n)


@margin_bounds.mistake(
    "You scale the margins by ‖f‖/B. That is upside down: a longer function has larger margins."
)
def upside_down(margins: Array, norm: float, radius: float, lengths: Array, delta: float) -> Any:
    n, loss = len(margins), np.clip(1 - np.outer(norm / lengths, margins), 0, 1).mean(axis=1)
    return loss + (2 * lengths * radius + np.sqrt(np.log(len(lengths) / delta) / 2)) / np.sqrt(n)


@margin_bounds.mistake("This uses the hinge loss. The ramp is cut off at 1.")
def hinge_loss(margins: Array, norm: float, radius: float, lengths: Array, delta: float) -> Any:
    n, loss = len(margins), np.maximum(1 - np.outer(lengths / norm, margins), 0).mean(axis=1)
    return loss + (2 * lengths * radius + np.sqrt(np.log(len(lengths) / delta) / 2)) / np.sqrt(n)


@margin_bounds.mistake(
    "Each of your bounds may fail with probability δ. To hold together, they must share it."
)
def not_shared(margins: Array, norm: float, radius: float, lengths: Array, delta: float) -> Any:
    n, loss = len(margins), np.clip(1 - np.outer(lengths / norm, margins), 0, 1).mean(axis=1)
    return loss + (2 * lengths * radius + np.sqrt(np.log(1 / delta) / 2)) / np.sqrt(n)


@margin_bounds.mistake(
    "This shares δ as the book does, among all whole numbers B. Here it is shared equally among "
    "the M lengths."
)
def whole_numbers(margins: Array, norm: float, radius: float, lengths: Array, delta: float) -> Any:
    n, loss = len(margins), np.clip(1 - np.outer(lengths / norm, margins), 0, 1).mean(axis=1)
    confidence = np.sqrt(np.log(lengths * (lengths + 1) / delta) / 2)
    return loss + (2 * lengths * radius + confidence) / np.sqrt(n)


@margin_bounds.mistake(
    "Your middle term has the norm of f. It belongs to the ball, and so has the length B."
)
def norm_for_length(
    margins: Array, norm: float, radius: float, lengths: Array, delta: float
) -> Any:
    n, loss = len(margins), np.clip(1 - np.outer(lengths / norm, margins), 0, 1).mean(axis=1)
    return loss + (2 * norm * radius + np.sqrt(np.log(len(lengths) / delta) / 2)) / np.sqrt(n)


BUDGET = 8
# An example of each kind: its multiplier, its training margin, and its margin when left out.
KINDS = {
    "idle": lambda rng: (0, *[tidy(rng, None, 1.5, 4)] * 2),
    "survives": lambda rng: (tidy(rng, None, 0.5, 1.5), 1, tidy(rng, None, 0, 0.75, 0.25)),
    "falls": lambda rng: (tidy(rng, None, 0.5, 1.5), 1, tidy(rng, None, -1, 0, 0.25)),
    "inside, survives": lambda rng: (2, 0.75, 0.25),
    "inside, falls": lambda rng: (2, 0.25, tidy(rng, None, -2, 0)),
    "wrong": lambda rng: (2, tidy(rng, None, -1, 0, 0.25), tidy(rng, None, -3, -1)),
    "zero before": lambda rng: (2, 0, -0.5),
    "zero after": lambda rng: (1, 1, 0),
    "barely right": lambda rng: (2, 1e-4, 1e-5),
    "idle, reads low": lambda rng: (0, 0.999, 0.999),
    "falls, reads high": lambda rng: (1, 1.001, -0.5),
    "faint": lambda rng: (1e-6, 1, -0.5),  # possible, for a feature vector that is very long
}
PLAIN = ("survives", "falls", "inside, survives", "inside, falls")
EDGES = ("zero after", "barely right", "falls, reads high", "faint")


def machine(rng: Generator, kinds: list[str]) -> Case:
    alpha, margins, after = rng.permutation([KINDS[kind](rng) for kind in kinds]).T.astype(float)

    def retrain(i: int) -> float:
        return float(after[i])

    # Where the budget binds, the answers must not travel with the case.
    readable = Formula("lambda i: float(after[i])", after=after)
    return {
        "alpha": alpha,
        "margins": margins,
        "retrain": retrain if len(kinds) > BUDGET else readable,
    }


def machines(*lists: list[str]) -> draws.Draw:
    return lambda rng: (machine(rng, kinds) for kinds in lists)


def shown(alpha: list[float], margins: list[float], after: list[float]) -> Case:
    retrain = Formula("lambda i: float(after[i])", after=np.array(after, dtype=float))
    return {"alpha": np.array(alpha, float), "margins": np.array(margins, float)} | {
        "retrain": retrain
    }


@task(
    points=3,
    see=f"{BOUNDS}#leaving-one-out",
    visible=[
        shown([0, 1, 0.5, 2, 2], [2, 1, 1, 0.5, -1], [2, -0.5, 0.25, -1, -2]),
        shown([1, 2, 1], [1, 0, 1.001], [0, -1, -0.5]),
        shown(
            [0, 2, 2] + [1] * 8,
            [3, -1, 0] + [1] * 8,
            [3, -2, -1] + [0.5, -0.5] * 4,
        ),
    ],
    hidden=[
        Group(
            "no training errors",
            machines(["idle", "falls", "survives"], ["idle"] * 52 + [*PLAIN] * 2, ["falls"]),
        ),
        Group(
            "many training errors",
            machines(["wrong", *PLAIN], ["idle", "wrong"] * 12 + [*PLAIN] * 2, ["wrong"] * 10),
        ),
        Group(
            "margins of 0 or nearly 1, and a tiny multiplier",
            machines(
                ["zero before", "idle, reads low", *EDGES],
                ["zero before", "idle, reads low"] * 3 + [*PLAIN, *EDGES],
            ),
        ),
    ],
    most_calls=BUDGET,
)
def left_out_errors(alpha: Array, margins: Array, retrain: Callable[[int], float]) -> Array:
    return np.array([a > 0 and (margins[i] <= 0 or retrain(i) <= 0) for i, a in enumerate(alpha)])


@left_out_errors.mistake(
    "You mark every support vector. That is the bound: some of them are still classified "
    "correctly when left out, and only retraining tells which."
)
def every_support_vector(alpha: Array, margins: Array, retrain: Callable[[int], float]) -> Any:
    return alpha > 0


@left_out_errors.mistake(
    "These are the training errors. A support vector on the right side may also fall when it is "
    "left out."
)
def training_errors(alpha: Array, margins: Array, retrain: Callable[[int], float]) -> Any:
    return margins <= 0


@left_out_errors.mistake(
    "You retrain only for margins below 1. A support vector on the edge of the margin also holds "
    "the machine in place: go by the multipliers."
)
def only_violators(alpha: Array, margins: Array, retrain: Callable[[int], float]) -> Any:
    return np.array([m < 1 and (m <= 0 or retrain(i) <= 0) for i, m in enumerate(margins)])


@left_out_errors.mistake(
    "You pick the support vectors by a margin of at most 1, and miss one that the solver has put "
    "a little above 1. Go by the multipliers."
)
def by_margins(alpha: Array, margins: Array, retrain: Callable[[int], float]) -> Any:
    return np.array([m <= 1 and (m <= 0 or retrain(i) <= 0) for i, m in enumerate(margins)])


@left_out_errors.mistake(
    "You skip the training errors, rightly, but leave them marked as correct. They are errors."
)
def skipped_as_right(alpha: Array, margins: Array, retrain: Callable[[int], float]) -> Any:
    return np.array([a > 0 and margins[i] > 0 and retrain(i) <= 0 for i, a in enumerate(alpha)])


@left_out_errors.mistake("A margin of exactly 0 after retraining counts as an error too.")
def strict_inequality(alpha: Array, margins: Array, retrain: Callable[[int], float]) -> Any:
    return np.array([a > 0 and (margins[i] <= 0 or retrain(i) < 0) for i, a in enumerate(alpha)])


def readings(
    rng: Generator,
    n: int,
    lam: float = 0.2,
    heaviest: float = 4,
    zeros: int = 0,
    rank: int | None = None,
) -> dict[str, Any]:
    weights = np.geomspace(heaviest, 0.5, n) * tidy(rng, None, 0.75, 1.25, 0.25)
    weights[n - zeros :] = 0
    return {
        "K": gram(rng, n, rank),
        "y": tidy(rng, n) if n < 3 else rng.normal(1, 3, n),
        "weights": rng.permutation(weights),
        "lam": magnitude(rng, lam, 2 * lam),
    }


def zero_weights(rng: Generator) -> Iterator[Case]:
    yield from each(readings, (2, 2, 4, 1), (8, 0.2, 4, 3), (3, 2, 4, 3))(rng)
    # A solver often survives an infinite λ/0 on the diagonal, but not if it pivots on that row.
    yield readings(rng, 2) | {"K": LOPSIDED, "weights": np.array([tidy(rng, None, 1, 4), 0])}


def singular_readings(rng: Generator) -> Iterator[Case]:
    yield readings(rng, 2) | {"K": np.full((2, 2), tidy(rng, None, 1.5, 3))}
    twice = np.ix_(*[[0, 1, 2, 3, 0, 2]] * 2)
    yield readings(rng, 6, 2) | {"K": gram(rng, 4)[twice]}
    yield readings(rng, 10, zeros=2, rank=3)


TARGETS = np.array([3.0, -1.0])


@task(
    points=4,
    see=f"{SPACE}#kernel-ridge-regression",
    visible=[
        {"K": COUPLED, "y": TARGETS, "weights": np.array([4.0, 0.5]), "lam": 2.0},
        {"K": LOPSIDED, "y": TARGETS, "weights": np.array([1.0, 0.0]), "lam": 1.0},
    ],
    hidden=[
        Group("unequal weights", each(readings, 2, 1, (6, 2), (15, 0.3)), share=3),
        Group("weights of 0", zero_weights),
        Group("a singular Gram matrix", singular_readings),
        Group("λ or the weights far from 1", each(readings, (2, 50), (5, 1e-3), (7, 20, 400))),
    ],
    certificate=lambda beta, case: case["K"] @ beta,
    atol=ATOL,
)
def weighted_ridge(K: Array, y: Array, weights: Array, lam: float) -> Array:
    root = np.sqrt(weights)
    return root * rkhs.ridge(np.outer(root, root) * K, root * y, lam)


@weighted_ridge.mistake("This is plain kernel ridge regression, in which every weight is 1.")
def unweighted(K: Array, y: Array, weights: Array, lam: float) -> Any:
    return np.linalg.solve(K + lam * np.eye(len(y)), y)


@weighted_ridge.mistake(
    "You scale the columns of K, as `weights * K` does. Each weight belongs to one reading's "
    "equation, which is a row."
)
def columns_scaled(K: Array, y: Array, weights: Array, lam: float) -> Any:
    return np.linalg.solve(weights * K + lam * np.eye(len(y)), weights * y)


@weighted_ridge.mistake(
    "Your matrix has the weights, but your right side has not. A weight multiplies the whole "
    "residual, target included."
)
def targets_unweighted(K: Array, y: Array, weights: Array, lam: float) -> Any:
    return np.linalg.solve(weights[:, None] * K + lam * np.eye(len(y)), y)


@weighted_ridge.mistake(
    "This penalises the length of β, as in (KWK + λI)β = KWy. The squared norm of f is βᵀKβ."
)
def coefficients_penalised(K: Array, y: Array, weights: Array, lam: float) -> Any:
    return np.linalg.solve(K * weights @ K + lam * np.eye(len(y)), K @ (weights * y))


@weighted_ridge.mistake(
    "The system (K + λW⁻¹)β = y is right for positive weights, but divides by a weight of 0. "
    "Multiply it by W, or leave those readings out."
)
def divided_by_the_weights(K: Array, y: Array, weights: Array, lam: float) -> Any:
    return np.linalg.solve(K + np.diag(lam / weights), y)


@weighted_ridge.mistake("You add λ to every entry of the matrix. It belongs on the diagonal.")
def lambda_everywhere(K: Array, y: Array, weights: Array, lam: float) -> Any:
    return np.linalg.solve(weights[:, None] * K + lam, weights * y)


@weighted_ridge.mistake(
    "This is the solution for 2λ. Both terms of the objective are squares, so the factors of 2 in "
    "the gradient cancel."
)
def doubled_penalty(K: Array, y: Array, weights: Array, lam: float) -> Any:
    return np.linalg.solve(weights[:, None] * K + 2 * lam * np.eye(len(y)), weights * y)


@weighted_ridge.mistake(
    "This is the solution for the squares of the weights. A weight multiplies the squared "
    "residual, and is not inside the square."
)
def squared_weights(K: Array, y: Array, weights: Array, lam: float) -> Any:
    return np.linalg.solve(weights[:, None] ** 2 * K + lam * np.eye(len(y)), weights**2 * y)
