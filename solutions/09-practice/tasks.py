"""The tasks of 09-practice."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.random import Generator

from slmcourse import draws
from slmcourse.tasks import Case, Formula, Group, task
from slmlib import multiclass

Array = np.ndarray
Pair = tuple[Array, Array]

CAPPED = (
    "This is what you get if each probability is kept above {} before its logarithm is taken. "
    "That caps a point's loss at about {}, but it can run into the thousands."
)
CHAPTER = "14-practice"
SCALING = f"{CHAPTER}#scaling-the-features"


def numbers(rng: Generator, *shape: int) -> Array:
    """Round numbers where there are few enough for a student to work through."""
    return draws.tidy(rng, shape) if np.prod(shape) <= 8 else rng.normal(size=shape)


def shuffled(rng: Generator, sizes: Sequence[int]) -> Array:
    """Each k, sizes[k] times. The last k comes first, so the order of appearance misleads."""
    ordered = np.repeat(np.arange(len(sizes)), sizes)
    return np.append(ordered[-1], rng.permutation(ordered[:-1]))


def binary_problem(rng: Generator, d: int, sizes: Sequence[int]) -> Case:
    # Reversing the signs does not negate these fits, so K = 2 does need two of them.
    source = "lambda X, signs: (signs @ X + c, float(np.sum(signs)) + c)"
    if sum(sizes) > 4:
        source = (
            "lambda X, signs: (np.linalg.solve(X.T @ X + np.eye(X.shape[1]), X.T @ signs + c), "
            "float(np.mean(signs)) + c)"
        )
    fit = Formula(source, c=draws.tidy(rng) + 0.25)
    return {"fit": fit, "X": numbers(rng, sum(sizes), d), "y": shuffled(rng, sizes)}


SUMS = Formula("lambda X, signs: (signs @ X, float(np.sum(signs)))")
QUARTERS = Formula("lambda X, signs: (signs @ X / 4, float(np.sum(signs)) / 4 + 1)")


@task(
    points=2,
    see=f"{CHAPTER}#one-vs-rest",
    visible=[
        {"fit": SUMS, "X": np.array([[1.0], [2.0], [4.0], [8.0]]), "y": np.array([2, 0, 1, 0])},
        {
            "fit": QUARTERS,
            "X": np.array([[1.0, 0.0], [0.0, 2.0], [3.0, 1.0]]),
            "y": np.array([0, 1, 1]),
        },
    ],
    hidden=[
        Group(
            "three to twelve classes",
            draws.each(
                binary_problem, (1, [1, 2, 1]), (4, [3] * 4), (2, [9, 2, 4]), (3, [2, 3] * 6)
            ),
            share=2,
        ),
        Group("two classes", draws.each(binary_problem, (1, [2, 1]), (2, [2, 2]), (3, [2, 7]))),
        Group(
            "classes of a single point",
            draws.each(binary_problem, (1, [1, 1, 1]), (5, [1] * 5), (2, [1, 20, 1])),
        ),
    ],
    parts=("W", "b"),
    ruled_out=["sklearn.multiclass"],
)
def fit_one_vs_rest(fit: Callable[..., Any], X: Array, y: Array) -> Pair:
    weights, offsets = zip(*multiclass.one_vs_rest(fit, X, y).models, strict=True)
    return np.array(weights), np.array(offsets)


@fit_one_vs_rest.mistake("This is what you get if the other classes have the label 0, not −1.")
def zero_and_one(fit: Callable[..., Any], X: Array, y: Array) -> Pair:
    W, b = zip(*(fit(X, 1.0 * (y == k)) for k in np.unique(y)), strict=True)
    return np.array(W), np.array(b)


@fit_one_vs_rest.mistake(
    "This is what you get with the signs reversed. Class k is +1, and the rest are −1."
)
def rest_positive(fit: Callable[..., Any], X: Array, y: Array) -> Pair:
    W, b = zip(*(fit(X, np.where(y == k, -1.0, 1.0)) for k in np.unique(y)), strict=True)
    return np.array(W), np.array(b)


@fit_one_vs_rest.mistake("The last class is missing. Labels start at 0, so K is max(y) + 1.")
def last_class_missing(fit: Callable[..., Any], X: Array, y: Array) -> Pair:
    W, b = zip(*(fit(X, np.where(y == k, 1.0, -1.0)) for k in range(y.max())), strict=True)
    return np.array(W), np.array(b)


@fit_one_vs_rest.mistake(
    "This is what you get if earlier classes keep the label +1. Each class needs fresh signs."
)
def signs_not_reset(fit: Callable[..., Any], X: Array, y: Array) -> Pair:
    W, b = zip(*(fit(X, np.where(y <= k, 1.0, -1.0)) for k in np.unique(y)), strict=True)
    return np.array(W), np.array(b)


@fit_one_vs_rest.mistake("Your classes are in their order of appearance in y. Class 0 comes first.")
def by_appearance(fit: Callable[..., Any], X: Array, y: Array) -> Pair:
    W, b = zip(*(fit(X, np.where(y == k, 1.0, -1.0)) for k in dict.fromkeys(y)), strict=True)
    return np.array(W), np.array(b)


@fit_one_vs_rest.mistake(
    "This is what you get if every sign is +1, as when −1 is stored in an array of truth values."
)
def all_positive(fit: Callable[..., Any], X: Array, y: Array) -> Pair:
    W, b = zip(*(fit(X, np.ones(len(y))) for _ in np.unique(y)), strict=True)
    return np.array(W), np.array(b)


def duels(rng: Generator, n: int, k: int, *, unit: float = 1, zeros: bool = False) -> Case:
    scores = numbers(rng, n, k * (k - 1) // 2)
    if n > 1:  # each pair is won by either class
        scores[1] = np.copysign(scores[1], -scores[0])
    if zeros:
        scores[0] = 0.0 if n > 2 else np.where(np.arange(scores.shape[1]) % 2, scores[0], 0.0)
    return {"scores": scores / unit, "K": k}


@task(
    points=2,
    see=f"{CHAPTER}#one-vs-one",
    visible=[
        {"scores": np.array([[2.0, 0.5, -1.0], [1.0, -3.0, 0.5]]), "K": 3},
        {"scores": np.array([[0.0], [-0.5]]), "K": 2},
        {"scores": np.array([[-1.0, -2.0, 3.0, -0.5, 1.0, 2.0]]), "K": 4},
    ],
    hidden=[
        Group("two or three classes", draws.each(duels, (3, 2), (1, 3), (2, 3), (3, 3))),
        Group("four to twelve classes", draws.each(duels, (1, 4), (4, 4), (6, 5), (2, 12)), 2),
        Group("scores of exactly 0", draws.each(duels, (3, 2), (1, 3), (3, 4), zeros=True)),
        Group("scores very near 0", draws.each(duels, (2, 2), (2, 3), (3, 4), unit=1e14)),
    ],
)
def one_vs_one_votes(scores: Array, K: int) -> Array:
    judges = (SimpleNamespace(decision_function=lambda _, s=s: s) for s in scores.T)
    tournament = multiclass.one_vs_one(lambda X, y: next(judges), np.eye(K), np.arange(K))
    return tournament.votes(scores)


@one_vs_one_votes.mistake("Your votes go to the losers. A positive score is for the second class.")
def losers(scores: Array, K: int) -> Array:
    first, second = np.eye(K)[np.transpose(list(combinations(range(K), 2)))]
    return (scores >= 0) @ first + (scores < 0) @ second


@one_vs_one_votes.mistake(
    "This is what you get if a score of exactly 0 votes for the first class, not the second."
)
def zero_for_the_first(scores: Array, K: int) -> Array:
    first, second = np.eye(K)[np.transpose(list(combinations(range(K), 2)))]
    return (scores <= 0) @ first + (scores > 0) @ second


@one_vs_one_votes.mistake(
    "This is what you get with the pairs in the order (0, 1), (0, 2), (1, 2), (0, 3). All pairs "
    "with class 0 come first."
)
def pairs_by_second_class(scores: Array, K: int) -> Array:
    second, first = np.eye(K)[np.array(np.tril_indices(K, -1))]
    return (scores < 0) @ first + (scores >= 0) @ second


@one_vs_one_votes.mistake(
    "This is what you get if negative scores cast no vote. Each is one for its pair's first class."
)
def second_class_only(scores: Array, K: int) -> Array:
    return (scores >= 0) @ np.eye(K)[np.triu_indices(K, 1)[1]]


@one_vs_one_votes.mistake("This is what you get if a score of exactly 0 casts no vote at all.")
def zero_abstains(scores: Array, K: int) -> Array:
    first, second = np.eye(K)[np.array(np.triu_indices(K, 1))]
    return (scores < 0) @ first + (scores > 0) @ second


@one_vs_one_votes.mistake(
    "No class gets more than one vote from you. That happens with = for +=, and with += on an "
    "array of indices, which counts a repeated index once."
)
def at_most_one(scores: Array, K: int) -> Array:
    first, second = np.eye(K)[np.array(np.triu_indices(K, 1))]
    return np.minimum((scores < 0) @ first + (scores >= 0) @ second, 1)


@one_vs_one_votes.mistake(
    "This is what you get if every pair reads the first column. Each pair has its own."
)
def first_column(scores: Array, K: int) -> Array:
    return np.where(scores[:, :1] >= 0, np.arange(K), np.arange(K)[::-1])


@one_vs_one_votes.mistake(
    "This is what you get if the pair (k, l) reads column k + l − 1, which holds only up to three "
    "classes."
)
def column_by_sum(scores: Array, K: int) -> Array:
    first, second = np.triu_indices(K, 1)
    read = scores[:, first + second - 1]
    return (read < 0) @ np.eye(K)[first] + (read >= 0) @ np.eye(K)[second]


def moderate_scores(rng: Generator, n: int, k: int) -> Case:
    scores = numbers(rng, n, k)
    if k > 3:  # a probability of about a millionth, which rounding or a floor would change
        scores[0, 0] = scores[0, 1:].max() - 12
    return {"scores": scores}


def tied_scores(rng: Generator, n: int, k: int) -> Case:
    scores = np.array([draws.tied(rng, k, k - 1) for _ in range(n)])
    scores[0, scores[0].argsort()[-2]] = scores[0].max()
    scores[2:] = 0.0
    return {"scores": scores}


def distant_rows(rng: Generator, k: int, signs: Sequence[int]) -> Case:
    levels = draws.tidy(rng, len(signs), 1000, 9000, 1000) * signs
    return {"scores": levels[:, None] + [draws.tied(rng, k, k) for _ in signs]}


def wide_rows(rng: Generator, *rows: Sequence[int]) -> Case:
    """Scores so far apart that a shift by the mean, the median or the least still overflows."""
    scores = draws.tidy(rng, None, 2000, 3000, 100) * np.array(rows)
    return {"scores": rng.permuted(scores + draws.tidy(rng, scores.shape), axis=1)}


@task(
    points=2,
    see=f"{CHAPTER}#softmax-regression",
    visible=[
        {"scores": np.array([[0.0, 0.0, 0.0], [1.0, 2.0, 3.0]])},
        {"scores": np.array([[1000.0, 1001.0], [-1000.0, -1002.0]])},
        {"scores": np.array([[-3000.0, 1000.0, 1001.0]])},
    ],
    hidden=[
        Group("moderate scores", draws.each(moderate_scores, (2, 2), (1, 3), (4, 4), (6, 10)), 2),
        Group("tied scores", draws.each(tied_scores, (1, 4), (2, 3), (3, 5))),
        Group(
            "whole rows in the thousands",
            draws.each(distant_rows, (2, [1]), (2, [-1]), (2, [1, -1]), (5, [-1, 0, 1])),
            share=2,
        ),
        Group(
            "scores thousands apart within a row",
            draws.each(
                wide_rows, ([-1, 1, 1],), ([-3, -1, -1], [1, 3, 3]), ([-3, 0, 0, 0, 1],) * 2
            ),
        ),
    ],
    ruled_out=[
        "scipy.special.softmax",
        "scipy.special.log_softmax",
        "sklearn.utils.extmath.softmax",
    ],
)
def softmax_rows(scores: Array) -> Array:
    return multiclass.softmax(scores)


@softmax_rows.mistake(
    "This is what you get if the scores are exponentiated as they are: in the thousands, that "
    "gives ∞/∞ or 0/0. Shift each row first."
)
def unshifted(scores: Array) -> Array:
    return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)


@softmax_rows.mistake(
    "This is what you get if the largest score of the whole matrix is subtracted: a low row "
    "becomes 0/0. Each row needs its own shift."
)
def one_shift_for_all(scores: Array) -> Array:
    odds = np.exp(scores - scores.max())
    return odds / odds.sum(axis=1, keepdims=True)


@softmax_rows.mistake("Your columns sum to 1. It is each row, one point's classes, that must.")
def down_the_columns(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=0))
    return odds / odds.sum(axis=0)


@softmax_rows.mistake(
    "This is what you get if a row's shift leaves some of its scores large, as its mean or its "
    "least score does. Their exponentials still overflow."
)
def shifted_by_the_mean(scores: Array) -> Array:
    odds = np.exp(scores - scores.mean(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


@softmax_rows.mistake(
    "This is what you get if the scores are clipped. That erases the differences between large "
    "scores, on which the probabilities depend."
)
def clipped_scores(scores: Array) -> Array:
    odds = np.exp(np.clip(scores, -500, 500))
    return odds / odds.sum(axis=1, keepdims=True)


@softmax_rows.mistake(
    "This is what you get if each column's largest score is subtracted. Only a shift that is the "
    "same along a row leaves its probabilities unchanged."
)
def shifted_by_column(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=0))
    return odds / odds.sum(axis=1, keepdims=True)


@softmax_rows.mistake("This is what you get by dividing by the sum of all rows. Each has its own.")
def one_total(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum()


def model(rng: Generator, d: int, sizes: Sequence[int], lam: float | None = None) -> Case:
    """sizes[k] points of class k. The weights are small, so that no probability is minute."""
    W, X = numbers(rng, len(sizes), d), numbers(rng, sum(sizes), d)
    W[:, 0] = draws.tied(rng, len(sizes), len(sizes))
    lam = float(rng.choice([0.25, 0.5, 1.5, 2, 3])) if lam is None else lam
    return {"W": W / 2, "X": X, "y": shuffled(rng, sizes), "lam": lam}


def rescaled(rng: Generator, factor: float, lam: float) -> Case:
    """The usual scores, from large weights with a minute penalty or the reverse."""
    case = model(rng, 2, [2, 1, 2], lam)
    return {**case, "W": case["W"] * factor, "X": case["X"] / factor}


def zero_weights(rng: Generator) -> Case:
    """Where the optimiser starts, and all the scores tie."""
    return {**model(rng, 2, [2, 1, 1], 0.0), "W": np.zeros((3, 2))}


def ordinary_models(rng: Generator) -> Iterator[Case]:
    yield from draws.each(model, (1, [1, 1]), (2, [2, 1], 1.0), (4, [1] * 4), (3, [7, 1, 4]))(rng)
    yield from draws.each(rescaled, (1e4, 1e-9), (0.1, 200.0))(rng)


def unpenalised_models(rng: Generator) -> Iterator[Case]:
    yield from draws.each(model, (1, [1, 2]), (3, [3, 2, 1, 3]), lam=0.0)(rng)
    yield zero_weights(rng)


def distant_points(rng: Generator, d: int, sizes: Sequence[int], lam: float | None = None) -> Case:
    """All classes share the last weight, so that feature moves a point's scores together."""
    case = model(rng, d, sizes, lam)
    n = len(case["y"])
    case["W"][:, -1] = 1.0
    case["X"][:, -1] = draws.tidy(rng, n, 1000, 5000, 1000) * np.resize([1, -1, 0], n)
    return case


def far_rivals(rng: Generator, d: int, sizes: Sequence[int], lam: float | None = None) -> Case:
    """The first point's own score is thousands below the best, and the second's is the best."""
    case = model(rng, d, sizes, lam)
    W, X, y = case["W"], case["X"], case["y"]
    W[:, 0] = 0.5
    W[y[0], 0] = -1.0
    X[:2, 0] = draws.tidy(rng, 2, 4000, 8000, 500) * [1, -1 if y[1] == y[0] else 1]
    return case


MODELS = [
    {
        "W": np.array([[1.0, 0.0], [0.0, 2.0], [-1.0, 1.5]]),
        "X": np.array([[1.0, 1.0], [2.0, 0.0]]),
        "y": np.array([1, 0]),
        "lam": 0.5,
    },
    {
        "W": np.array([[1.0], [0.0]]),
        "X": np.array([[2000.0], [1.0]]),
        "y": np.array([1, 0]),
        "lam": 0.0,
    },
    {
        "W": np.array([[1.0, 1.0], [1.0, 0.0]]),
        "X": np.array([[1000.0, 1.0], [-1000.0, 2.0], [0.0, 1.0]]),
        "y": np.array([1, 0, 0]),
        "lam": 2.0,
    },
]
MODEL_GROUPS = [
    Group("ordinary data with a penalty", ordinary_models, share=3),
    Group("no penalty", unpenalised_models),
    Group(
        "classes that are missing from y",
        draws.each(model, (1, [1, 0]), (1, [0, 1]), (1, [1, 0, 1]), (2, [0, 3, 0, 2, 0])),
    ),
    Group(
        "scores in the thousands, close together at each point",
        draws.each(distant_points, (2, [1, 1]), (2, [1, 2], 0.0), (3, [2, 3, 1])),
    ),
    Group(
        "scores thousands apart at one point",
        draws.each(far_rivals, (1, [1, 1]), (1, [2, 1], 0.0), (3, [2, 3, 1])),
    ),
]


@task(points=3, see=f"{CHAPTER}#the-softmax-objective", visible=MODELS, hidden=MODEL_GROUPS)
def softmax_objective(W: Array, X: Array, y: Array, lam: float) -> float:
    return multiclass.softmax_objective(W, X, y, lam)


@softmax_objective.mistake(
    "Your result is infinite where a point's scores lie far apart. That happens if a probability "
    "is rounded to 0 before its logarithm is taken, or if a shift leaves some score large."
)
def logarithm_of_zero(W: Array, X: Array, y: Array, lam: float) -> float:
    return -np.log(softmax_rows(X @ W.T)[np.arange(len(y)), y]).sum() + lam * np.sum(W**2)


@softmax_objective.mistake(
    "This is what you get with the mean of the losses. Here they are summed."
)
def averaged(W: Array, X: Array, y: Array, lam: float) -> float:
    F = X @ W.T
    return np.mean(np.logaddexp.reduce(F, axis=1) - F[np.arange(len(y)), y]) + lam * np.sum(W**2)


@softmax_objective.mistake("This is what you get with half the penalty. Here it has no factor ½.")
def half_penalty(W: Array, X: Array, y: Array, lam: float) -> float:
    F = X @ W.T
    return np.sum(np.logaddexp.reduce(F, axis=1) - F[np.arange(len(y)), y]) + lam * np.sum(W**2) / 2


@softmax_objective.mistake(
    "This is what you get with one log-sum-exp over the whole matrix of scores. Each point needs "
    "its own."
)
def one_sum_for_all(W: Array, X: Array, y: Array, lam: float) -> float:
    F = X @ W.T
    return np.sum(np.logaddexp.reduce(F.ravel()) - F[np.arange(len(y)), y]) + lam * np.sum(W**2)


@softmax_objective.mistake(CAPPED.format("1e-15", 35))
def floor_of_1e_15(W: Array, X: Array, y: Array, lam: float) -> float:
    own = softmax_rows(X @ W.T)[np.arange(len(y)), y]
    return -np.log(own + 1e-15).sum() + lam * np.sum(W**2)


@softmax_objective.mistake(CAPPED.format("1e-12", 28))
def floor_of_1e_12(W: Array, X: Array, y: Array, lam: float) -> float:
    own = softmax_rows(X @ W.T)[np.arange(len(y)), y]
    return -np.log(own + 1e-12).sum() + lam * np.sum(W**2)


@softmax_objective.mistake(
    "This is what you get if the scores are exponentiated as they are. In the thousands, a sum "
    "of exponentials becomes ∞ or 0."
)
def overflowing(W: Array, X: Array, y: Array, lam: float) -> float:
    F = X @ W.T
    return np.sum(np.log(np.exp(F).sum(axis=1)) - F[np.arange(len(y)), y]) + lam * np.sum(W**2)


@softmax_objective.mistake(
    "This is what you get if the largest score of the whole matrix is subtracted: a low point's "
    "sum becomes 0. Each point needs its own shift."
)
def shifted_together(W: Array, X: Array, y: Array, lam: float) -> float:
    F = X @ W.T
    F = F - F.max()
    return np.sum(np.log(np.exp(F).sum(axis=1)) - F[np.arange(len(y)), y]) + lam * np.sum(W**2)


@softmax_objective.mistake(
    "This is what you get if a point's largest score is subtracted inside the logarithm, but not "
    "from its own score."
)
def shift_not_undone(W: Array, X: Array, y: Array, lam: float) -> float:
    F = X @ W.T
    logs = np.logaddexp.reduce(F, axis=1) - F.max(axis=1)
    return np.sum(logs - F[np.arange(len(y)), y]) + lam * np.sum(W**2)


@softmax_objective.mistake(
    "This is what you get if the penalty is added once per point, N times in all."
)
def penalised_n_times(W: Array, X: Array, y: Array, lam: float) -> float:
    F = X @ W.T
    losses = np.logaddexp.reduce(F, axis=1) - F[np.arange(len(y)), y]
    return losses.sum() + len(y) * lam * np.sum(W**2)


@softmax_objective.mistake(
    "This is what you get with np.linalg.norm(W, 2), which for a matrix is its largest singular "
    "value. The penalty sums the squares of all entries."
)
def spectral_norm(W: Array, X: Array, y: Array, lam: float) -> float:
    F = X @ W.T
    losses = np.logaddexp.reduce(F, axis=1) - F[np.arange(len(y)), y]
    return losses.sum() + lam * np.linalg.norm(W, 2) ** 2


@softmax_objective.mistake("This is what you get if the norm of W is not squared.")
def unsquared_norm(W: Array, X: Array, y: Array, lam: float) -> float:
    F = X @ W.T
    losses = np.logaddexp.reduce(F, axis=1) - F[np.arange(len(y)), y]
    return losses.sum() + lam * np.linalg.norm(W)


@softmax_objective.mistake(
    "This is what you get with F[:, y] for the own scores. That is an N × N matrix, not one score "
    "per point."
)
def all_own_scores(W: Array, X: Array, y: Array, lam: float) -> float:
    F = X @ W.T
    return np.logaddexp.reduce(F, axis=1).sum() - F[:, y].sum() + lam * np.sum(W**2)


@softmax_objective.mistake(
    "This is what you get if an (N, 1) array meets an (N,) array in the losses. Their difference "
    "is N × N, so the loss counts N times."
)
def broadcast_losses(W: Array, X: Array, y: Array, lam: float) -> float:
    F = X @ W.T
    losses = np.logaddexp.reduce(F, axis=1) - F[np.arange(len(y)), y]
    return len(y) * losses.sum() + lam * np.sum(W**2)


@task(
    points=3,
    see=f"{CHAPTER}#the-softmax-gradient",
    visible=MODELS,
    hidden=MODEL_GROUPS,
    uses=["softmax_rows"],
)
def softmax_gradient(W: Array, X: Array, y: Array, lam: float) -> Array:
    return multiclass.softmax_gradient(W, X, y, lam)


@softmax_gradient.mistake("This is what you get without the penalty term 2λW.")
def without_penalty(W: Array, X: Array, y: Array, lam: float) -> Array:
    return (softmax_rows(X @ W.T) - np.eye(len(W))[y]).T @ X


@softmax_gradient.mistake("The sum has the wrong sign: it is prediction minus truth, p − t.")
def truth_minus_prediction(W: Array, X: Array, y: Array, lam: float) -> Array:
    return (np.eye(len(W))[y] - softmax_rows(X @ W.T)).T @ X + 2 * lam * W


@softmax_gradient.mistake(
    "This is what you get if each point changes only the row of its own class. It also pushes "
    "every rival away, by that rival's probability."
)
def own_class_only(W: Array, X: Array, y: Array, lam: float) -> Array:
    return ((softmax_rows(X @ W.T) - 1) * np.eye(len(W))[y]).T @ X + 2 * lam * W


@softmax_gradient.mistake(
    "This is what you get with the penalty term λW. The derivative of a square brings a factor 2."
)
def penalty_without_two(W: Array, X: Array, y: Array, lam: float) -> Array:
    return (softmax_rows(X @ W.T) - np.eye(len(W))[y]).T @ X + lam * W


@softmax_gradient.mistake(
    "This is what you get if the term 2λW is added once per point, N times in all."
)
def penalty_per_point(W: Array, X: Array, y: Array, lam: float) -> Array:
    return (softmax_rows(X @ W.T) - np.eye(len(W))[y]).T @ X + 2 * len(y) * lam * W


@softmax_gradient.mistake(
    "This is what you get with the mean over the points. Here they are summed."
)
def mean_gradient(W: Array, X: Array, y: Array, lam: float) -> Array:
    return (softmax_rows(X @ W.T) - np.eye(len(W))[y]).T @ X / len(y) + 2 * lam * W


@softmax_gradient.mistake(
    "This is what you get with P[:, y] -= 1, which lowers whole columns. Each point has a 1 in "
    "its own class alone."
)
def whole_columns(W: Array, X: Array, y: Array, lam: float) -> Array:
    P = softmax_rows(X @ W.T)
    P[:, y] -= 1
    return P.T @ X + 2 * lam * W


@softmax_gradient.mistake(
    "This is what you get with G[y] -= X. Where a label repeats, that subtracts only the last of "
    "its points."
)
def repeats_lost(W: Array, X: Array, y: Array, lam: float) -> Array:
    G = softmax_rows(X @ W.T).T @ X
    G[y] -= X
    return G + 2 * lam * W


@softmax_gradient.mistake(
    "This is what you get if the probabilities become ∞/∞ or 0/0 at scores in the thousands. Each "
    "point needs its own shift, as in softmax_rows."
)
def overflowing_odds(W: Array, X: Array, y: Array, lam: float) -> Array:
    odds = np.exp(X @ W.T)
    return (odds / odds.sum(axis=1, keepdims=True) - np.eye(len(W))[y]).T @ X + 2 * lam * W


def features(rng: Generator, n: int, d: int) -> Array:
    """No value repeats in a column, so that no part of it is constant by accident."""
    if n * d <= 10:
        return np.column_stack([2 * draws.tied(rng, n, n) for _ in range(d)])
    return (rng.normal(size=(n, d)) + rng.normal(size=d)) * np.geomspace(0.1, 100, d)


def split(rng: Generator, n: int, m: int, d: int, *, unit: float = 1, origin: float = 0) -> Case:
    """The first feature is measured in this unit, from this origin."""
    X = features(rng, n + m, d)
    X[:, 0] = X[:, 0] / unit + origin
    return {"X_train": X[:n], "X_test": X[n:]}


def ordinary_splits(rng: Generator) -> Iterator[Case]:
    yield split(rng, 2, 1, 1, unit=20)
    yield from draws.each(split, (2, 2, 2), (3, 7, 3))(rng)
    case = split(rng, 30, 4, 3)
    # One feature has the mean 0, and one is almost always blank, with an outlier in the test set.
    case["X_train"][:, :2] = np.column_stack([draws.labels(rng, 30, 15), np.arange(30) == 7])
    case["X_test"][0, 1] = rng.integers(30, 90)
    yield case


def with_constants(rng: Generator, n: int, m: int, d: int, signs: Sequence[int]) -> Case:
    case = split(rng, n, m, d)
    columns = rng.choice(d, len(signs), replace=False)
    constants = rng.integers(2, 9, len(signs)) * signs
    case["X_train"][:, columns] = constants
    case["X_test"][0, columns] = constants + draws.tidy(rng, len(signs))
    return case


def extreme_splits(rng: Generator) -> Iterator[Case]:
    yield from draws.each(split, (2, 1, 1), (3, 2, 2), unit=2e9)(rng)
    yield split(rng, 3, 1, 2, unit=1e-5)
    # Whole numbers and four rows keep every formula for the variance exact.
    yield split(rng, 4, 1, 1, origin=2e6)


@task(
    points=2,
    see=SCALING,
    visible=[
        {
            "X_train": np.array([[1.0, 10.0], [3.0, 50.0]]),
            "X_test": np.array([[4.0, 30.0], [0.0, 40.0]]),
        },
        {"X_train": np.array([[5.0, 0.0], [5.0, 4.0]]), "X_test": np.array([[7.0, 3.0]])},
        {"X_train": np.array([[0.0, 1e-9], [0.5, 3e-9]]), "X_test": np.array([[1.0, 4e-9]])},
    ],
    hidden=[
        Group("features in different units", ordinary_splits, share=2),
        Group(
            "a feature that is constant in training",
            draws.each(
                with_constants,
                (2, 1, 2, [1]),
                (3, 2, 2, [0]),
                (1, 2, 2, [1, -1]),
                (7, 3, 5, [1, 0, -1]),
            ),
            share=2,
        ),
        Group("a feature whose spread is tiny or huge", extreme_splits),
    ],
    parts=("the training set", "the test set"),
    ruled_out=["sklearn.preprocessing"],
)
def standardise(X_train: Array, X_test: Array) -> Pair:
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(X_train)
    return scaler.transform(X_train), scaler.transform(X_test)


@standardise.mistake(
    "This is what you get if the test set is standardised by its own mean and deviation. Both "
    "come from the training set."
)
def each_by_itself(X_train: Array, X_test: Array) -> Pair:
    train, test = ((X - X.mean(0)) / np.where(X.std(0), X.std(0), 1) for X in (X_train, X_test))
    return train, test


@standardise.mistake(
    "This is what you get if the statistics include the test set, which is leakage."
)
def pooled(X_train: Array, X_test: Array) -> Pair:
    X = np.vstack([X_train, X_test])
    mean, spread = X.mean(0), np.where(X.std(0), X.std(0), 1)
    return (X_train - mean) / spread, (X_test - mean) / spread


@standardise.mistake(
    "This is what you get if a constant feature is divided by its deviation, which is 0."
)
def divided_by_zero(X_train: Array, X_test: Array) -> Pair:
    mean, spread = X_train.mean(0), X_train.std(0)
    return (X_train - mean) / spread, (X_test - mean) / spread


@standardise.mistake(
    "This is what you get if a tiny number is added to the deviations. Where a feature is constant "
    "in training, that blows up any other value in the test set."
)
def tiny_divisor(X_train: Array, X_test: Array) -> Pair:
    mean, spread = X_train.mean(0), X_train.std(0) + 1e-8
    return (X_train - mean) / spread, (X_test - mean) / spread


@standardise.mistake("This is what you get if the variance divides by N − 1. Here it divides by N.")
def sample_variance(X_train: Array, X_test: Array) -> Pair:
    mean, spread = X_train.mean(0), np.where(X_train.std(0), X_train.std(0, ddof=1), 1)
    return (X_train - mean) / spread, (X_test - mean) / spread


@standardise.mistake("This is what you get if every deviation below 1 is raised to 1, not only 0.")
def floor_at_one(X_train: Array, X_test: Array) -> Pair:
    mean, spread = X_train.mean(0), np.maximum(X_train.std(0), 1)
    return (X_train - mean) / spread, (X_test - mean) / spread


@standardise.mistake(
    "This is what you get if a feature with a tiny spread is taken for a constant one. Only a "
    "deviation of exactly 0 is replaced."
)
def tiny_taken_for_zero(X_train: Array, X_test: Array) -> Pair:
    mean, spread = X_train.mean(0), np.where(X_train.std(0) < 1e-8, 1, X_train.std(0))
    return (X_train - mean) / spread, (X_test - mean) / spread


@standardise.mistake("This is what you get by dividing by the variance, not by its square root.")
def by_the_variance(X_train: Array, X_test: Array) -> Pair:
    mean, spread = X_train.mean(0), np.where(X_train.std(0), X_train.var(0), 1)
    return (X_train - mean) / spread, (X_test - mean) / spread


@standardise.mistake(
    "This is what you get if a constant feature is left as it is. Its mean is still subtracted."
)
def constant_skipped(X_train: Array, X_test: Array) -> Pair:
    mean, spread = X_train.mean(0), np.where(X_train.std(0), X_train.std(0), 1)
    mean[X_train.std(0) == 0] = 0
    return (X_train - mean) / spread, (X_test - mean) / spread


@standardise.mistake(
    "This is what you get if a feature that is constant in training is set to 0 in the test set "
    "too. It may take other values there."
)
def constant_erased(X_train: Array, X_test: Array) -> Pair:
    mean, spread = X_train.mean(0), np.where(X_train.std(0), X_train.std(0), np.inf)
    return (X_train - mean) / spread, (X_test - mean) / spread


@standardise.mistake(
    "This is what you get if the test set is not centred, as when the mean is taken from a "
    "training set that has been centred already."
)
def left_uncentred(X_train: Array, X_test: Array) -> Pair:
    mean, spread = X_train.mean(0), np.where(X_train.std(0), X_train.std(0), 1)
    return (X_train - mean) / spread, X_test / spread


def folded(rng: Generator, d: int, folds: Sequence[int] | Array) -> Case:
    """The learners notice any change of scale or origin, but not the order of the rows."""
    n = len(folds)
    output = "X_test[:, 0] + c * X_train[:, 0] @ y_train + np.mean(y_train)"
    if n > 5:
        output = (
            "(1 / (1 + c * ((X_test[:, None] - X_train) ** 2).sum(axis=2)) "
            "+ X_test @ X_train.T / 10) @ (y_train + 1)"
        )
    learn = Formula(f"lambda X_train, y_train, X_test: {output}", c=draws.tidy(rng, None, 0.5, 2))
    y = rng.permutation(np.arange(n) % 3)
    return {"learn": learn, "X": features(rng, n, d), "y": y, "folds": np.array(folds)}


def shuffled_folds(rng: Generator) -> Iterator[Case]:
    # Sorting these by fold is not its own inverse.
    yield from draws.each(folded, (1, [1, 0, 1, 0]), (1, [2, 0, 0, 1]))(rng)
    yield folded(rng, 3, shuffled(rng, [2, 6, 1, 4]))
    case = folded(rng, 2, shuffled(rng, [4, 4]))
    twin = np.argmin(case["folds"])  # a repeated point, in another fold, stays in training
    case["X"][twin], case["y"][twin] = case["X"][0], case["y"][0]
    yield case


def constant_outside_a_fold(rng: Generator, d: int, folds: Sequence[int]) -> Case:
    case = folded(rng, d, folds)
    X, outside = case["X"], case["folds"] != 1
    X[outside, 0] = np.ceil(X[:, 0].max()) + rng.integers(2, 5)
    X[:, 2:] = rng.integers(2, 9)
    return case


@task(
    points=4,
    see=f"{CHAPTER}#cross-validation",
    visible=[
        {
            "learn": Formula(
                "lambda X_train, y_train, X_test: X_test[:, 0] + X_train[:, 0] @ y_train"
            ),
            "X": np.array([[0.0], [1.0], [2.0], [5.0]]),
            "y": np.array([0, 1, 1, 1]),
            "folds": np.array(folds),
        }
        for folds in ([0, 0, 1, 1], [1, 0, 1, 0], [2, 0, 1, 2])
    ],
    hidden=[
        Group(
            "folds in blocks",
            draws.each(
                folded, (1, [0, 0, 1, 1]), (2, np.arange(9) // 3), (3, np.repeat([0, 1], [2, 5]))
            ),
        ),
        Group("shuffled folds", shuffled_folds, share=2),
        Group(
            "one point per fold",
            draws.each(folded, (1, [0, 1, 2]), (1, [2, 0, 1]), (2, np.roll(np.arange(11), 3))),
        ),
        Group(
            "a feature that is constant in a training set",
            draws.each(
                constant_outside_a_fold, (1, [0, 1, 1]), (1, [0, 0, 1, 1]), (3, [1, 2, 0] * 2)
            ),
        ),
    ],
    uses=["standardise"],
    ruled_out=["sklearn.model_selection.cross_val_predict", "sklearn.preprocessing"],
)
def out_of_fold(learn: Callable[..., Array], X: Array, y: Array, folds: Array) -> Array:
    from sklearn.model_selection import PredefinedSplit

    outputs = np.zeros(len(y))
    for train, test in PredefinedSplit(folds).split():
        A, B = standardise(X[train], X[test])
        outputs[test] = learn(A, y[train], B)
    return outputs


@out_of_fold.mistake(
    "This is what you get by standardising with the statistics of all the points, so that each "
    "fold helps to set its own scale.",
    see=f"{CHAPTER}#experiment-learning-from-pure-noise",
)
def scaled_before_the_split(learn: Callable[..., Array], X: Array, y: Array, folds: Array) -> Array:
    outputs, Z = np.zeros(len(y)), standardise(X, X)[0]
    for v in np.unique(folds):
        outputs[folds == v] = learn(Z[folds != v], y[folds != v], Z[folds == v])
    return outputs


@out_of_fold.mistake("This is what you get if learn receives the raw features.", see=SCALING)
def never_scaled(learn: Callable[..., Array], X: Array, y: Array, folds: Array) -> Array:
    outputs = np.zeros(len(y))
    for v in np.unique(folds):
        outputs[folds == v] = learn(X[folds != v], y[folds != v], X[folds == v])
    return outputs


@out_of_fold.mistake("Your outputs are in the order of the folds. Put each in its point's place.")
def in_fold_order(learn: Callable[..., Array], X: Array, y: Array, folds: Array) -> Array:
    outputs = []
    for v in np.unique(folds):
        A, B = standardise(X[folds != v], X[folds == v])
        outputs.extend(learn(A, y[folds != v], B))
    return np.array(outputs)


@out_of_fold.mistake(
    "Your outputs are cut to whole numbers, as in an array of integers made like y or folds."
)
def truncated(learn: Callable[..., Array], X: Array, y: Array, folds: Array) -> Array:
    outputs = np.zeros_like(y)
    for v in np.unique(folds):
        A, B = standardise(X[folds != v], X[folds == v])
        outputs[folds == v] = learn(A, y[folds != v], B)
    return outputs


@out_of_fold.mistake("The last fold is never tested. Folds start at 0, so V is max(folds) + 1.")
def last_fold_missing(learn: Callable[..., Array], X: Array, y: Array, folds: Array) -> Array:
    outputs = np.zeros(len(y))
    for v in range(folds.max()):
        A, B = standardise(X[folds != v], X[folds == v])
        outputs[folds == v] = learn(A, y[folds != v], B)
    return outputs


@out_of_fold.mistake(
    "This is what you get if each test fold is standardised by its own statistics, not by the "
    "training set's."
)
def fold_by_itself(learn: Callable[..., Array], X: Array, y: Array, folds: Array) -> Array:
    outputs = np.zeros(len(y))
    for v in np.unique(folds):
        A, B = (standardise(Z, Z)[0] for Z in (X[folds != v], X[folds == v]))
        outputs[folds == v] = learn(A, y[folds != v], B)
    return outputs


@out_of_fold.mistake("This is what you get if learn receives the test fold unstandardised.")
def raw_test_fold(learn: Callable[..., Array], X: Array, y: Array, folds: Array) -> Array:
    outputs = np.zeros(len(y))
    for v in np.unique(folds):
        A, B = standardise(X[folds != v], X[folds == v])[0], X[folds == v]
        outputs[folds == v] = learn(A, y[folds != v], B)
    return outputs


@out_of_fold.mistake("This is what you get if the training set includes the fold that is tested.")
def trained_on_all(learn: Callable[..., Array], X: Array, y: Array, folds: Array) -> Array:
    outputs = np.zeros(len(y))
    for v in np.unique(folds):
        A, B = standardise(X, X[folds == v])
        outputs[folds == v] = learn(A, y, B)
    return outputs


def decisions(scores: Any, y: Any, cost_fp: float, cost_fn: float) -> Case:
    costs = {"cost_fp": float(cost_fp), "cost_fn": float(cost_fn)}
    return {"scores": np.array(scores, dtype=float), "y": np.array(y)} | costs


def ranked(rng: Generator, pattern: str, *costs: int, unit: float = 1) -> Case:
    """A word of the pattern gives the labels of the points that share a score, lowest first."""
    words = pattern.split()
    values = np.sort(draws.tied(rng, len(words), len(words))) / unit
    scores = np.repeat(values, [len(word) for word in words])
    y = np.array([1 if sign == "+" else -1 for sign in "".join(words)])
    order = rng.permutation(len(y))
    return decisions(scores[order], y[order], *rng.integers(1, 4) * np.array(costs))


def both_ways(*patterns: tuple[str, int, int]) -> draws.Draw:
    """Each case and its reverse, so that no order of the rows is lucky."""

    def draw(rng: Generator) -> Iterator[Case]:
        for case in draws.each(ranked, *patterns)(rng):
            yield case
            yield {**case, "scores": case["scores"][::-1].copy(), "y": case["y"][::-1].copy()}

    return draw


OVERLAP = "- + - - + + - +"  # at costs 2 and 3 the best makes both errors, between local minima


def overlapping_classes(rng: Generator) -> Iterator[Case]:
    yield from draws.each(ranked, ("- + - +", 1, 2), (OVERLAP, 2, 3))(rng)
    # With a prime cost above the size of the other class, no two thresholds tie.
    for n, positives, costs in ((30, 20, (23, 7)), (160, 20, (37, 211))):
        y = draws.labels(rng, n, positives).astype(int)
        yield decisions(rng.permutation(n) / n + (0.2 + 0.25 / n) * y, y, *costs)


def tied_thresholds(rng: Generator) -> Iterator[Case]:
    yield from both_ways(("+ - +", 1, 1), ("+ -", 1, 1), ("- + + - - - + +", 2, 3))(rng)
    # A set of these scores yields the negative one last, so its order is not lucky either.
    cost = rng.integers(1, 9)
    yield decisions([0, -rng.integers(1, 4), rng.integers(1, 5)], [-1, 1, 1], cost, cost)


def extreme_thresholds(rng: Generator) -> Iterator[Case]:
    yield from draws.each(ranked, ("- + - +", 1, 2), ("- - +", 2, 1), unit=1e13)(rng)
    case = ranked(rng, "- + + - +", 2, 3)  # shifted so that the best threshold is 0
    yield {**case, "scores": case["scores"] - np.sort(case["scores"])[1]}
    case = ranked(rng, "- + - +", 2, 1)
    yield {**case, "scores": (case["scores"] + 5) * 1e12}


@task(
    points=3,
    see=f"{CHAPTER}#choosing-a-threshold-from-data",
    visible=[
        decisions([0.9, 0.2, 0.6, 0.4, 0.1], [1, 1, -1, -1, -1], 1, 5),
        decisions([3, 1, 5, 2, 4], [1, 1, 1, -1, -1], 1, 1),
        decisions([-1, 2, 2], [-1, 1, -1], 3, 1),
    ],
    hidden=[
        Group("overlapping classes", overlapping_classes, share=3),
        Group("equally cheap thresholds", tied_thresholds, share=2),
        Group("repeated scores", both_ways(("+-", 2, 1), ("-- ++- +", 3, 2)), share=2),
        Group(
            "one prediction for all points is cheapest",
            draws.each(ranked, ("- + -", 3, 1), ("+ - +", 1, 3), ("+ - - -", 2, 9)),
        ),
        Group("scores that are 0, tiny or huge", extreme_thresholds),
    ],
    parts=("the threshold", "the cost"),
)
def cheapest_threshold(
    scores: Array, y: Array, cost_fp: float, cost_fn: float
) -> tuple[float, float]:
    from sklearn.metrics import roc_curve

    false_rate, true_rate, thresholds = roc_curve(y, scores, drop_intermediate=False)
    costs = cost_fp * np.rint(false_rate * np.sum(y < 0))
    costs += cost_fn * np.rint((1 - true_rate) * np.sum(y > 0))
    return float(thresholds[costs.argmin()]), float(costs.min())


@cheapest_threshold.mistake(
    "This is what you get with the two costs swapped. A false positive has the label −1 and the "
    "prediction +1."
)
def costs_swapped(scores: Array, y: Array, cost_fp: float, cost_fn: float) -> tuple[float, float]:
    t = np.append(np.inf, np.sort(scores)[::-1])[:, None]
    costs = cost_fn * (scores[y < 0] >= t).sum(1) + cost_fp * (scores[y > 0] < t).sum(1)
    return t[costs.argmin(), 0], costs.min()


@cheapest_threshold.mistake(
    "This is what you get if a score equal to the threshold predicts −1, not +1."
)
def strictly_above(scores: Array, y: Array, cost_fp: float, cost_fn: float) -> tuple[float, float]:
    t = np.append(np.inf, np.sort(scores)[::-1])[:, None]
    costs = cost_fp * (scores[y < 0] > t).sum(1) + cost_fn * (scores[y > 0] <= t).sum(1)
    return t[costs.argmin(), 0], costs.min()


@cheapest_threshold.mistake(
    "This is what you get without the candidate np.inf. Predicting −1 everywhere can be cheapest."
)
def no_infinity(scores: Array, y: Array, cost_fp: float, cost_fn: float) -> tuple[float, float]:
    t = np.sort(scores)[::-1, None]
    costs = cost_fp * (scores[y < 0] >= t).sum(1) + cost_fn * (scores[y > 0] < t).sum(1)
    return t[costs.argmin(), 0], costs.min()


@cheapest_threshold.mistake("Of equally cheap thresholds you return the smallest, not the largest.")
def smallest_tie(scores: Array, y: Array, cost_fp: float, cost_fn: float) -> tuple[float, float]:
    t = np.append(np.sort(scores), np.inf)[:, None]
    costs = cost_fp * (scores[y < 0] >= t).sum(1) + cost_fn * (scores[y > 0] < t).sum(1)
    return t[costs.argmin(), 0], costs.min()


@cheapest_threshold.mistake(
    "Of equally cheap thresholds you return the one that comes first in scores, not the largest."
)
def first_tie(scores: Array, y: Array, cost_fp: float, cost_fn: float) -> tuple[float, float]:
    t = np.append(scores, np.inf)[:, None]
    costs = cost_fp * (scores[y < 0] >= t).sum(1) + cost_fn * (scores[y > 0] < t).sum(1)
    return t[costs.argmin(), 0], costs.min()


@cheapest_threshold.mistake(
    "This is what you get if the cost is also taken between points with equal scores. No "
    "threshold can separate those."
)
def equal_scores_split(
    scores: Array, y: Array, cost_fp: float, cost_fn: float
) -> tuple[float, float]:
    order = np.argsort(-scores, kind="stable")
    changes = np.append(0, np.where(y[order] > 0, -cost_fn, cost_fp))
    costs = cost_fn * np.sum(y > 0) + changes.cumsum()
    return np.append(np.inf, scores[order])[costs.argmin()], costs.min()


@cheapest_threshold.mistake(
    "Your threshold is always np.inf, as if no other candidate were tried. One cause is an array "
    "+ [np.inf], which adds to each entry and appends nothing."
)
def only_infinity(scores: Array, y: Array, cost_fp: float, cost_fn: float) -> tuple[float, float]:
    return np.inf, cost_fn * np.sum(y > 0)


@cheapest_threshold.mistake(
    "This is what you get if no false positive is ever counted, as when the negative label is "
    "taken to be 0. Here it is −1."
)
def no_false_positives(
    scores: Array, y: Array, cost_fp: float, cost_fn: float
) -> tuple[float, float]:
    return scores[y > 0].min(), 0.0


@cheapest_threshold.mistake(
    "Where predicting −1 everywhere is cheapest, you return the largest score plus 1, not np.inf."
)
def one_above_the_top(
    scores: Array, y: Array, cost_fp: float, cost_fn: float
) -> tuple[float, float]:
    t = np.append(scores.max() + 1, np.sort(scores)[::-1])[:, None]
    costs = cost_fp * (scores[y < 0] >= t).sum(1) + cost_fn * (scores[y > 0] < t).sum(1)
    return t[costs.argmin(), 0], costs.min()
