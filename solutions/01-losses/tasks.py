"""The tasks of 01-losses."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from slmcourse import draws
from slmcourse.draws import each, magnitude, tidy
from slmcourse.tasks import Case, Formula, Group, task
from slmlib import linear, losses

Array = np.ndarray
Loss = Callable[[Array], Array]

SCORE = "01-linear-classifiers#the-score"
MARGIN = "01-linear-classifiers#the-margin"
BOUNDS = "02-losses#convex-upper-bounds"

SMALL = {"w": np.array([3.0, 4.0]), "X": np.array([[1.0, 1], [0, -1], [2, 0.5]]), "b": -2.0}
SQUARE = {"w": np.array([1.0, -2.0]), "X": np.array([[1.0, 2], [4, 0]]), "b": 0.5}
TIED = {"w": np.array([2.0]), "X": np.array([[0.0], [0.25], [1], [3]]), "b": -2.0}


def classifier(rng: Generator, n: int, d: int, norm: float = 2.5) -> dict[str, Any]:
    """Round numbers if it is tiny. Otherwise w has about this norm, and entries of both signs."""
    if n * d <= 6:
        return {"w": tidy(rng, d), "X": tidy(rng, (n, d)), "b": tidy(rng)}
    w = draws.labels(rng, d) * rng.uniform(0.3, 1, d)
    w *= norm * rng.uniform(0.8, 1.2) / np.linalg.norm(w)
    X, b = rng.normal(0, 2, (n, d)), float(rng.choice([-norm, norm]) * rng.uniform(0.5, 1))
    # Two points on opposite sides, so near that any wrong multiple of b changes a prediction.
    X[:2] += np.outer(-b * rng.uniform([0.6, 1.1], [0.9, 1.4]) - X[:2] @ w, w / (w @ w))
    return {"w": w, "X": X, "b": b}


def zeros(rng: Generator) -> Iterator[Case]:
    yield classifier(rng, 2, 2) | {"b": 0.0}
    yield classifier(rng, 2, 2) | {"w": rng.permutation([0.0, tidy(rng)])}
    case = classifier(rng, 7, 3)
    case["X"][-3:] = [np.zeros(3), case["X"][0], -case["b"] * case["w"] / (case["w"] @ case["w"])]
    yield case


def zeros_and_no_weights(rng: Generator) -> Iterator[Case]:
    yield from zeros(rng)
    yield classifier(rng, 2, 2) | {"w": np.zeros(2)}


ORDINARY = Group("ordinary data", each(classifier, (3, 2), (12, 5, 0.4), (30, 3), (9, 2, 900)), 3)
SHAPES = Group(
    "one point, one feature, or D ≥ N",
    each(classifier, (1, 1), (1, 3), (8, 1), (2, 2), (5, 5), (3, 7)),
)


@task(
    points=1,
    see=SCORE,
    visible=[SMALL, SQUARE, TIED],
    hidden=[ORDINARY, SHAPES, Group("zeros in w, X or b", zeros_and_no_weights)],
)
def linear_scores(w: Array, X: Array, b: float) -> Array:
    return linear.scores(w, X, b)


@linear_scores.mistake("This is what you get without the offset b.")
def no_offset(w: Array, X: Array, b: float) -> Array:
    return X @ w


@linear_scores.mistake("This is what you get if b is subtracted. In this course it is added.")
def offset_subtracted(w: Array, X: Array, b: float) -> Array:
    return X @ w - b


@linear_scores.mistake("This is what you get if b is added D times, once for each feature.")
def offset_for_each_feature(w: Array, X: Array, b: float) -> Array:
    return np.sum(X * w + b, axis=1)


@linear_scores.mistake("This is what you get if the sum is not reset from one row to the next.")
def running_total(w: Array, X: Array, b: float) -> Array:
    return np.cumsum(X @ w) + b


@linear_scores.mistake("This is what you get if only the last feature counts, as with = for +=.")
def last_feature(w: Array, X: Array, b: float) -> Array:
    return X[:, -1] * w[-1] + b


def on_the_boundary(rng: Generator, n: int, d: int, shift: float = 0) -> Case:
    # Small whole numbers make the scores exact, in whatever order an answer adds them up.
    w, X = tidy(rng, d, -2, 2, 1), tidy(rng, (n, d), 1, 4, 1)
    if n > 2:  # a point on either side
        X[1:3] = X[0] + np.outer([-1, 1], np.sign(w))
    return {"w": w, "X": rng.permutation(X), "b": shift - float(X[0] @ w)}


def zero_scores(rng: Generator) -> Iterator[Case]:
    yield from each(on_the_boundary, (1, 1), (3, 1), (15, 4))(rng)
    for b in (0.0, tidy(rng, high=0)):
        yield {"w": np.zeros(2), "X": tidy(rng, (2, 2)), "b": b}


def tiny_scores(rng: Generator) -> Iterator[Case]:
    X = draws.labels(rng, 2)[:, None]
    yield {"w": np.array([magnitude(rng, 1e-20, 1e-17)]), "X": X, "b": 0.0}
    yield classifier(rng, 6, 2, 1e-30)
    yield from each(on_the_boundary, (4, 2, 2.0**-46), (4, 2, -(2.0**-46)))(rng)


def clear_sides(rng: Generator, n: int, d: int, norm: float = 2.5) -> dict[str, Any]:
    case = classifier(rng, n, d, norm)
    # Products of halves are quarters, so this leaves the ties to their own group.
    return case | {"b": round(case["b"] + 0.1, 6)}


@task(
    points=2,
    see=SCORE,
    visible=[
        SMALL,
        TIED,
        SQUARE,
        {"w": np.array([1.0]), "X": np.array([[-2.0], [-0.5], [0.5]]), "b": 1.0},
        {"w": np.array([1e-20]), "X": np.array([[-1.0], [1.0]]), "b": 0.0},
    ],
    hidden=[
        Group("ordinary data", each(clear_sides, (3, 2), (12, 5), (40, 3)), share=3),
        Group(SHAPES.name, each(clear_sides, (1, 2), (8, 1), (5, 5), (3, 7))),
        Group("points exactly on the boundary, or w = 0", zero_scores, share=3),
        Group("tiny scores that are not 0", tiny_scores),
    ],
    uses=["linear_scores"],
)
def predict_labels(w: Array, X: Array, b: float) -> Array:
    return linear.predict(w, X, b)


@predict_labels.mistake("A score of 0 gets 0 here, as from np.sign, and 0 is not a label.")
def three_signs(w: Array, X: Array, b: float) -> Array:
    return np.sign(X @ w + b)


@predict_labels.mistake("You give −1 to a score of exactly 0. In this course it predicts +1.")
def tie_is_negative(w: Array, X: Array, b: float) -> Array:
    return np.where(X @ w + b > 0, 1, -1)


@predict_labels.mistake("These are 0 and 1, or False and True. The labels are −1 and +1.")
def zero_and_one(w: Array, X: Array, b: float) -> Array:
    return (X @ w + b >= 0).astype(int)


@predict_labels.mistake(
    "Tiny negative scores get +1 here, as they do after rounding, a nudge or a tolerance."
)
def nudged(w: Array, X: Array, b: float) -> Array:
    return np.where(X @ w + b >= -1e-9, 1, -1)


@predict_labels.mistake("This is what you get without the offset b.")
def labels_without_offset(w: Array, X: Array, b: float) -> Array:
    return np.where(X @ w >= 0, 1, -1)


@predict_labels.mistake("This is what you get if b is subtracted, or wᵀx is compared with b.")
def offset_as_threshold(w: Array, X: Array, b: float) -> Array:
    return np.where(X @ w >= b, 1, -1)


def scaled_weights(rng: Generator, low: float, high: float, extreme: float) -> Iterator[Case]:
    w, b = magnitude(rng, low, high), magnitude(rng, low, high)
    yield {"w": np.array([w]), "X": tidy(rng, (2, 1), low=0), "b": b}
    yield classifier(rng, 6, 3, extreme)


@task(
    points=2,
    see="01-linear-classifiers#the-hyperplane-and-its-normal",
    visible=[SMALL, TIED, SMALL | {"w": np.array([3e-9, 4e-9]), "b": -2e-9}],
    hidden=[
        ORDINARY,
        SHAPES,
        Group("zeros in w, X or b", zeros),
        Group("very short weights", lambda rng: scaled_weights(rng, 1e-9, 9e-9, 1.25e-9), 2),
        Group("very long weights", lambda rng: scaled_weights(rng, 1e8, 1e9, 8e8)),
    ],
    uses=["linear_scores"],
)
def boundary_distances(w: Array, X: Array, b: float) -> Array:
    return linear.signed_distance(w, X, b)


@boundary_distances.mistake("This is what you get if you divide by ‖w‖², the squared norm.")
def squared_norm(w: Array, X: Array, b: float) -> Array:
    return (X @ w + b) / (w @ w)


@boundary_distances.mistake("These distances have lost their sign, which tells the side.")
def unsigned(w: Array, X: Array, b: float) -> Array:
    return np.abs(X @ w + b) / np.linalg.norm(w)


@boundary_distances.mistake("This is what you get with b inside the norm. The normal is w alone.")
def offset_in_the_norm(w: Array, X: Array, b: float) -> Array:
    return (X @ w + b) / np.sqrt(w @ w + b * b)


@boundary_distances.mistake("This is what you get if wᵀx is divided by the norm, but b is not.")
def offset_not_divided(w: Array, X: Array, b: float) -> Array:
    return X @ w / np.linalg.norm(w) + b


@boundary_distances.mistake("This is what you get if b is divided by the norm, but wᵀx is not.")
def only_offset_divided(w: Array, X: Array, b: float) -> Array:
    return X @ w + b / np.linalg.norm(w)


@boundary_distances.mistake("These are the scores, which still depend on the length of w.")
def not_divided(w: Array, X: Array, b: float) -> Array:
    return X @ w + b


@boundary_distances.mistake(
    "This is what you get if you divide by Σ|w_d|, as when the root is taken before the sum."
)
def sum_of_sizes(w: Array, X: Array, b: float) -> Array:
    return (X @ w + b) / np.abs(w).sum()


@boundary_distances.mistake("This is what you get without the offset b.")
def through_the_origin(w: Array, X: Array, b: float) -> Array:
    return X @ w / np.linalg.norm(w)


def margins(*special: float, low: float = -3, high: float = 3, step: float = 0.1) -> draws.Draw:
    """Round margins between low and high, then a longer list that holds the special ones too."""

    def draw(rng: Generator) -> Iterator[Case]:
        middle = (low + high) / 2
        yield {"m": tidy(rng, 1, low, middle, step)}
        yield {"m": tidy(rng, 1, middle, high, step)}
        if special:
            yield {"m": np.array([special[0], tidy(rng, None, low, high, step)])}
        m = np.append(low + (high - low) * (np.arange(12) + rng.random(12)) / 12, special)
        # np.vectorize takes its type from the first result, which may be the integer 0.
        yield {"m": np.concatenate([[high], rng.permutation(m), m[:1]])}

    return draw


def tiny_margins(rng: Generator) -> Iterator[Case]:
    for low, high in [(1e-20, 1e-17), (1e-300, 1e-200)]:
        yield {"m": draws.beside(rng, 0, magnitude(rng, low, high), on_it=False)}
    yield {"m": rng.permutation(np.append(tidy(rng, 2), [1e-30, -1e-30, 0.5]))}


@task(
    points=1,
    see="02-losses#the-zero-one-loss",
    visible=[{"m": np.array([-2.0, 0.5, 3.0])}, {"m": np.array([0.0, 1e-12, -1e-12, 1.0])}],
    hidden=[
        Group("margins of both signs", margins(0.25, -0.25, 5000, -5000), share=2),
        Group("margins of exactly 0", margins(0.0, -0.0)),
        Group("tiny margins that are not 0", tiny_margins),
    ],
)
def zero_one_loss(m: Array) -> Array:
    return losses.zero_one(m)


@zero_one_loss.mistake("A margin of exactly 0 is an error, or w = 0 would be a perfect classifier.")
def boundary_is_free(m: Array) -> Array:
    return (m < 0).astype(float)


@zero_one_loss.mistake("This marks the successes. The loss is 1 for an error.")
def successes(m: Array) -> Array:
    return (m > 0).astype(float)


@zero_one_loss.mistake("Margin 0 costs ½ here, as in a formula with np.sign. It is a full error.")
def half_an_error(m: Array) -> Array:
    return (1 - np.sign(m)) / 2


@zero_one_loss.mistake(
    "Tiny positive margins count as errors here, as they do after rounding or with a tolerance."
)
def with_a_tolerance(m: Array) -> Array:
    return (m <= 1e-8).astype(float)


@zero_one_loss.mistake("Margins between 0 and 1 count as errors here. Only the sign matters.")
def asks_for_one(m: Array) -> Array:
    return (m < 1).astype(float)


def spaced(rng: Generator, n: int) -> Array:
    """Rising whole numbers from 0."""
    return np.append(0.0, np.cumsum(rng.integers(1, 5, n - 1)))


def shuffled(rng: Generator, s: Array, y: Array) -> Case:
    order = rng.permutation(len(s))
    return {"s": s[order], "y": y[order]}


def runs(*lengths: int) -> Array:
    """Labels from left to right: so many of −1, then so many of +1, and so on in turn."""
    return np.repeat(np.resize([-1.0, 1.0], len(lengths)), lengths)


def distinct_scores(rng: Generator) -> Iterator[Case]:
    k = int(rng.integers(2, 5))
    for y in (runs(1, 2), runs(1, 1, 1, 1)):
        yield shuffled(rng, spaced(rng, len(y)) + tidy(rng, low=-9), y)
    # The count has two valleys, and either may be the deeper one.
    for y in (runs(2, k + 3, k + 2, 1), runs(2, k, k + 2, 5), runs(*rng.integers(9, 19, 8))):
        yield shuffled(rng, spaced(rng, len(y)) - rng.uniform(0, 50), y)


def close_scores(rng: Generator) -> Iterator[Case]:
    yield shuffled(rng, np.array([0, magnitude(rng, 2e-6, 9e-6)]), runs(1, 1))
    for side in (-1, 1):
        # The one best cut is in a gap just over 1e-6, so that a nudge of 1e-6 is still right.
        y = runs(1, 1, 3, 3, 1, 1)
        s = np.concatenate([-spaced(rng, 5)[::-1], 1.1e-6 + spaced(rng, 5)])
        yield shuffled(rng, s + side * rng.uniform(900, 950), y)


def equal_scores(rng: Generator) -> Iterator[Case]:
    # Not shuffled: a sweep that splits ties gains from one of these orders, whichever way it runs.
    for first in (-1.0, 1.0):
        yield {"s": np.full(2, tidy(rng, low=-20, high=20)), "y": np.array([first, -first])}
        s = np.repeat(spaced(rng, 3) + tidy(rng), [2, 5, 2])
        y = np.concatenate([[-1, -1], -first * runs(3, 2), [1, 1]])
        yield {"s": s, "y": y}
    # Each copy of a repeated point counts.
    copies = [3, *rng.integers(2, 5, 2), 3]
    s = spaced(rng, 4) + tidy(rng)
    yield shuffled(rng, np.repeat(s, copies), runs(*copies))


def one_label_is_best(rng: Generator) -> Iterator[Case]:
    # The boundary must get beyond an outermost score at the end of the range, at 0, or past 0.
    for label in (1.0, -1.0):
        yield shuffled(rng, label * (spaced(rng, 5) - 1000), -label * runs(3, 2))
        yield shuffled(rng, label * spaced(rng, 3) * rng.integers(1, 9), np.full(3, label))
        yield {"s": label * tidy(rng, 1, 1, 30), "y": np.array([label])}


@task(
    points=4,
    see="02-losses#why-it-is-hard-to-minimise",
    visible=[
        {"s": np.array([3.0, 1, 4, 2, 5, 6]), "y": np.array([1.0, -1, -1, -1, 1, 1])},
        {"s": np.array([1.0, 2, 2, 2, 2, 3]), "y": np.array([-1.0, -1, -1, 1, 1, 1])},
        {"s": np.array([1.0, 2, 3]), "y": np.array([1.0, 1, -1])},
        {"s": np.array([1.0, 2, 3]), "y": np.array([1.0, -1, -1])},
        {"s": np.array([0.0, 500, 500.00001, 900]), "y": np.array([-1.0, -1, 1, 1])},
        {"s": np.array([2.0]), "y": np.array([-1.0])},
        {"s": np.array([2.0, 2]), "y": np.array([1.0, -1])},
    ],
    hidden=[
        Group("distinct scores in any order", distinct_scores, share=3),
        Group("very close scores", close_scores),
        Group("equal scores", equal_scores, share=2),
        Group("data for which one label for all is best", one_label_is_best, share=2),
    ],
    uses=["zero_one_loss"],
)
def fewest_errors(s: Array, y: Array) -> int:
    cuts = np.append(s + 1e-7, s.min() - 1)
    return int((y * (s - cuts[:, None]) <= 0).sum(axis=1).min())


@fewest_errors.mistake(
    "This is what you get if the boundary is tried only exactly on the points. Such a point has "
    "margin 0, and counts as an error."
)
def cuts_on_the_points(s: Array, y: Array) -> float:
    return min(np.sum(y * (s - cut) <= 0) for cut in s)


@fewest_errors.mistake(
    "This is what you get from boundaries between two points only. The best may lie beyond all."
)
def inner_cuts_only(s: Array, y: Array) -> float:
    values = np.unique(s)
    return min(np.sum(y * (s - cut) <= 0) for cut in (values[1:] + values[:-1]) / 2)


@fewest_errors.mistake(
    "This is what you get with no boundary above the largest score, which labels all as −1."
)
def never_all_negative(s: Array, y: Array) -> float:
    return min(np.sum(np.where(s >= cut, 1, -1) != y) for cut in s)


@fewest_errors.mistake(
    "This is what you get with no boundary below the smallest score, which labels all as +1."
)
def never_all_positive(s: Array, y: Array) -> float:
    return min(np.sum(np.where(s > cut, 1, -1) != y) for cut in s)


@fewest_errors.mistake(
    "This is what you get if no boundary falls in the narrow gap between two close scores. A grid, "
    "a fixed nudge, rounding or a tolerance can each miss it."
)
def misses_narrow_gaps(s: Array, y: Array) -> float:
    return int(min(np.sum(y * (s - cut) <= 0) for cut in np.append(s - 1e-3, s + 1e-3)))


@fewest_errors.mistake(
    "This is what you get if the sorted list may be cut between equal scores. No offset can give "
    "those different labels."
)
def splits_ties(s: Array, y: Array) -> float:
    ordered = y[np.argsort(s, kind="stable")]
    return int(min(np.sum(ordered[:k] > 0) + np.sum(ordered[k:] < 0) for k in range(len(s) + 1)))


@fewest_errors.mistake(
    "Equal scores with different labels all count as right here, which no offset achieves. That "
    "happens if a margin of 0 costs nothing, or if a sorted list is cut between equal scores."
)
def ties_are_free(s: Array, y: Array) -> float:
    return min(np.sum(y * (s - cut) < 0) for cut in s)


@fewest_errors.mistake(
    "This is what you get if +1 may also go to the low scores. That takes another w: an offset "
    "only slides the boundary."
)
def either_direction(s: Array, y: Array) -> float:
    counts = [np.sum((s >= cut) != (y > 0)) for cut in [*s, np.inf]]
    return min(min(counts), len(s) - max(counts))


@task(
    points=2,
    see=BOUNDS,
    visible=[{"m": np.array([-1.0, 0.5, 3.0])}, {"m": np.array([0.0, 1.0])}],
    hidden=[
        Group("margins on both sides of 1", margins(0.5, 0.0, low=-2, high=4), share=4),
        Group("margins at 1, or next to it", margins(1.0, 1 - 1e-6, low=0.9, high=1.1, step=1e-3)),
        Group("margins in the thousands", margins(-1000.0, 0.5, low=-5000, high=5000, step=50)),
    ],
    parts=("the hinge", "the squared hinge"),
)
def hinge_losses(m: Array) -> tuple[Array, Array]:
    return losses.hinge(m), losses.squared_hinge(m)


@hinge_losses.mistake(
    "Your squared hinge is (1 − m)² everywhere, so margins above 1 pay. That happens if the square "
    "comes before the maximum, which then does nothing.",
    see="02-losses#pitfall-the-square-in-the-wrong-place",
)
def square_inside(m: Array) -> tuple[Array, Array]:
    return np.maximum(1 - m, 0), np.maximum((1 - m) ** 2, 0)


@hinge_losses.mistake("This is max(−m, 0). The hinge asks for a margin of 1, not of 0.")
def perceptron(m: Array) -> tuple[Array, Array]:
    return np.maximum(-m, 0), np.maximum(-m, 0) ** 2


@hinge_losses.mistake("This is what you get if m is squared, in place of the shortfall 1 − m.")
def margin_squared(m: Array) -> tuple[Array, Array]:
    return np.maximum(1 - m, 0), np.maximum(1 - m**2, 0)


@hinge_losses.mistake("This is what you get without the maximum. A margin above 1 costs nothing.")
def no_maximum(m: Array) -> tuple[Array, Array]:
    return 1 - m, (1 - m) ** 2


@hinge_losses.mistake(
    "Both results are the squared hinge. That happens if two names share one array, which is then "
    "squared in place."
)
def one_array(m: Array) -> tuple[Array, Array]:
    return np.maximum(1 - m, 0) ** 2, np.maximum(1 - m, 0) ** 2


@hinge_losses.mistake("Margins between 0 and 1 cost nothing here, though they too fall short of 1.")
def only_errors_pay(m: Array) -> tuple[Array, Array]:
    return (m <= 0) * (1 - m), (m <= 0) * (1 - m) ** 2


@hinge_losses.mistake("This is what you get if the hinge is cut off at 1. It has no upper limit.")
def capped(m: Array) -> tuple[Array, Array]:
    return np.clip(1 - m, 0, 1), np.clip(1 - m, 0, 1) ** 2


@task(
    points=3,
    see=BOUNDS,
    visible=[{"m": np.array([-1.0, 0.0, 2.0])}, {"m": np.array([-1000.0, -30.0, 1000.0])}],
    hidden=[
        # The special margins lie where an asymptote would be used too early, or too late.
        Group("moderate margins", margins(0.0, -8.0, 10.5, 12.5, 15.5, low=-6, high=6), share=3),
        Group(
            "very negative margins",
            margins(-5000.0, -748.0, -45.0, -1.5, low=-5000, high=-800, step=50),
            share=3,
        ),
        Group("very positive margins", margins(1.5, 45.0, 748.0, low=800, high=5000, step=50)),
    ],
)
def logistic_bound(m: Array) -> Array:
    return losses.logistic_base2(m)


@logistic_bound.mistake("Without the factor 1/ln 2 the loss is 0.69 at margin 0, and is no bound.")
def natural_logarithm(m: Array) -> Array:
    return np.logaddexp(0, -m)


@logistic_bound.mistake(
    "Very negative margins give infinity here, as when e^(−m) overflows or its inverse rounds to "
    "0. Take the logarithm without forming that number."
)
def overflows(m: Array) -> Array:
    return np.log(1 + np.exp(-m)) / np.log(2)


@logistic_bound.mistake(
    "Very positive margins give infinity here, as when e^m overflows. A form that is safe on one "
    "side of 0 need not be safe on the other."
)
def overflows_above(m: Array) -> Array:
    return (np.log1p(np.exp(m)) - m) / np.log(2)


@logistic_bound.mistake("This is the loss of −m: it grows with the margin, and should fall.")
def mirrored(m: Array) -> Array:
    return np.logaddexp(0, m) / np.log(2)


@logistic_bound.mistake("This has 2^(−m) for e^(−m). Only the logarithm is to base 2.")
def power_of_two(m: Array) -> Array:
    return np.logaddexp2(0, -m)


@logistic_bound.mistake(
    "This has e in place of the 1 in the bracket. Note that np.logaddexp(a, b) is ln(e^a + e^b)."
)
def one_as_exponent(m: Array) -> Array:
    return np.logaddexp(1, -m) / np.log(2)


@logistic_bound.mistake("For very negative margins this is −m, without the factor 1/ln 2.")
def asymptote_unscaled(m: Array) -> Array:
    return np.where(m < -100, -m, np.logaddexp(0, -m) / np.log(2))


@logistic_bound.mistake(
    "For negative margins this has a term −m that is not divided by ln 2. The factor applies to "
    "the whole logarithm."
)
def half_scaled(m: Array) -> Array:
    return np.maximum(-m, 0) + np.log2(1 + np.exp(-np.abs(m)))


@logistic_bound.mistake(
    "Your loss levels off near 50, as it does with 1e-15 added inside a logarithm or used as a "
    "lower limit. The true loss keeps growing."
)
def epsilon_in_the_logarithm(m: Array) -> Array:
    return -np.log2(1 / (1 + np.exp(-m)) + 1e-15)


SQUARED_ERROR, EXPONENTIAL = Formula("lambda m: (1 - m) ** 2"), Formula("lambda m: np.exp(-m)")


def problem(
    rng: Generator,
    n: int,
    d: int,
    lam: tuple[float, float] | None = (1.5, 4),
    norm: float = 2.5,
    positives: int | None = None,
) -> Case:
    loss = Formula("lambda m: np.hypot(m, c) - m", c=rng.uniform(0.5, 2))
    return clear_sides(rng, n, d, norm) | {
        "y": draws.labels(rng, n, positives),
        "loss": SQUARED_ERROR if n * d <= 6 else loss,
        "lam": magnitude(rng, *lam) if lam else 0.0,
    }


def extreme_problems(rng: Generator) -> Iterator[Case]:
    yield problem(rng, 2, 1, (1e3, 1e6))
    yield problem(rng, 6, 2, (1e4, 1e6), norm=0.01)
    yield problem(rng, 6, 2, (1e-9, 5e-9), norm=1e8)


def problems_with_zeros(rng: Generator) -> Iterator[Case]:
    yield {**problem(rng, 2, 2), "w": np.zeros(2)}
    yield {**problem(rng, 2, 1), **on_the_boundary(rng, 2, 1)}
    yield {**problem(rng, 7, 3), **on_the_boundary(rng, 7, 3)}


@task(
    points=3,
    see="02-losses#the-regularised-objective",
    visible=[
        SMALL | {"y": np.array([1.0, -1, 1]), "loss": SQUARED_ERROR, "lam": 0.5},
        SQUARE | {"y": np.array([-1.0, -1]), "loss": EXPONENTIAL, "lam": 0.0},
    ],
    hidden=[
        Group(
            "ordinary data with a penalty",
            each(problem, (3, 2), (30, 3, (0.1, 0.8)), (9, 4, (1, 1))),
            share=6,
        ),
        Group(
            "one point, one feature, one class, or D ≥ N",
            each(
                problem,
                {"n": 1, "d": 2, "positives": 0},
                {"n": 1, "d": 2, "positives": 1},
                {"n": 8, "d": 1, "positives": 0},
                (5, 5),
                (4, 9),
            ),
            share=2,
        ),
        Group("margins of exactly 0, or w = 0", problems_with_zeros),
        Group("very large or very small λ and w", extreme_problems),
        Group("no penalty", each(problem, (2, 2, None), (15, 4, None), (6, 2, None, 3000))),
    ],
    uses=["linear_scores"],
)
def regularised_objective(w: Array, X: Array, y: Array, b: float, loss: Loss, lam: float) -> float:
    return linear.regularised_objective(w, X, y, loss, lam, b)


@regularised_objective.mistake("This has the mean of the losses. In this course they are summed.")
def averaged(w: Array, X: Array, y: Array, b: float, loss: Callable, lam: float) -> float:
    return np.mean(loss(y * (X @ w + b))) + lam * w @ w


@regularised_objective.mistake("This has b² in the penalty. The offset is not penalised.")
def offset_penalised(w: Array, X: Array, y: Array, b: float, loss: Callable, lam: float) -> float:
    return np.sum(loss(y * (X @ w + b))) + lam * (w @ w + b * b)


@regularised_objective.mistake("This is what you get with λ‖w‖. The penalty has the squared norm.")
def norm_not_squared(w: Array, X: Array, y: Array, b: float, loss: Callable, lam: float) -> float:
    return np.sum(loss(y * (X @ w + b))) + lam * np.linalg.norm(w)


@regularised_objective.mistake(
    "This is what you get if the label multiplies wᵀx but not b. It multiplies the whole score.",
    see=MARGIN,
)
def offset_outside(w: Array, X: Array, y: Array, b: float, loss: Callable, lam: float) -> float:
    return np.sum(loss(y * (X @ w) + b)) + lam * w @ w


@regularised_objective.mistake("This is what you get without the penalty λ‖w‖².")
def no_penalty(w: Array, X: Array, y: Array, b: float, loss: Callable, lam: float) -> float:
    return np.sum(loss(y * (X @ w + b)))


@regularised_objective.mistake("This is what you get if the penalty is paid once for each point.")
def penalty_n_times(w: Array, X: Array, y: Array, b: float, loss: Callable, lam: float) -> float:
    return np.sum(loss(y * (X @ w + b)) + lam * w @ w)


@regularised_objective.mistake("This is what you get with half the penalty. Ours has no factor ½.")
def half_penalty(w: Array, X: Array, y: Array, b: float, loss: Callable, lam: float) -> float:
    return np.sum(loss(y * (X @ w + b))) + lam / 2 * w @ w


@regularised_objective.mistake("This is what you get if the weights are summed, and then squared.")
def square_of_the_sum(w: Array, X: Array, y: Array, b: float, loss: Callable, lam: float) -> float:
    return np.sum(loss(y * (X @ w + b))) + lam * np.sum(w) ** 2


@regularised_objective.mistake(
    "This is what you get if the loss is given the scores, without their labels.", see=MARGIN
)
def loss_of_scores(w: Array, X: Array, y: Array, b: float, loss: Callable, lam: float) -> float:
    return np.sum(loss(X @ w + b)) + lam * w @ w


@regularised_objective.mistake("This is what you get if the scores lack the offset b.")
def offset_dropped(w: Array, X: Array, y: Array, b: float, loss: Callable, lam: float) -> float:
    return np.sum(loss(y * (X @ w))) + lam * w @ w


@regularised_objective.mistake(
    "This is what you get if every label meets every score: shapes (N, 1) and (N,) broadcast to "
    "(N, N)."
)
def all_pairs(w: Array, X: Array, y: Array, b: float, loss: Callable, lam: float) -> float:
    return np.sum(loss(y[:, None] * (X @ w + b))) + lam * w @ w
