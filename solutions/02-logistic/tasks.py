"""The tasks of 02-logistic."""

from collections.abc import Callable, Iterator
from itertools import cycle
from typing import Any

import numpy as np
from numpy.random import Generator

from slmcourse import draws
from slmcourse.draws import each, magnitude, only, tidy
from slmcourse.tasks import Case, Formula, Group, task
from slmlib import logistic, optimize

Array = np.ndarray

CHAPTER = "03-logistic-regression"
OVERFLOW = f"{CHAPTER}#pitfall-the-formula-overflows"

SMALL = {
    "w": np.array([1.0, -0.5]),
    "X": np.array([[1.0, 0.0], [2.0, 1.0], [0.5, 3.0]]),
    "y": np.array([1.0, -1.0, -1.0]),
}
ONE_POINT = {"w": np.array([1.0]), "X": np.array([[1.0]]), "y": np.array([1.0])}
FAR_POINT = {"w": np.array([1.0]), "X": np.array([[1000.0], [0.5]]), "y": np.array([-1.0, 1.0])}
PENALISED = [SMALL | {"lam": 0.3}, ONE_POINT | {"lam": 0.5}, FAR_POINT | {"lam": 0.0}]


def labelled(rng: Generator, n: int, d: int, positives: int | None = None) -> dict[str, Any]:
    """Round numbers if it is tiny. Otherwise the first two margins have opposite signs."""
    y = draws.labels(rng, n, positives)
    if n * d <= 4:
        w, X = tidy(rng, d, -2, 2), tidy(rng, (n, d), -2, 2)
        X[X @ w == 0, 0] *= -1  # margins of 0 have their own group
        return {"w": w, "X": X, "y": y}
    w = draws.labels(rng, d) * rng.uniform(0.3, 1.5, d)
    case = {"w": w, "X": rng.normal(size=(n, d)), "y": y}
    return with_margins(case, *rng.uniform([-3, 0.5], [-0.5, 3])[:n])


def with_margins(case: dict[str, Any], *margins: float) -> dict[str, Any]:
    """Move the first points along w until they have these margins."""
    w, moved = case["w"], case["X"][: len(margins)]
    moved += np.outer(case["y"][: len(margins)] * margins - moved @ w, w / (w @ w))
    return case


def ordinary(rng: Generator) -> Iterator[Case]:
    yield labelled(rng, 2, 2)
    yield with_margins(labelled(rng, 20, 3), -1, 2, -5.5, 5.5)
    # Every term is small here, so that it shows if one is taken for 0 too early.
    yield with_margins(labelled(rng, 3, 2), *rng.uniform([10.1, 12.1, 15.1], [11, 13, 15.5]))
    # Each copy of a repeated point counts, and a column of ones is penalised like any other.
    case = labelled(rng, 10, 4, positives=2)
    case["X"][:, -1] = 1
    case["X"][-1], case["y"][-1] = case["X"][0], case["y"][0]
    yield case


def far_margins(rng: Generator) -> Iterator[Case]:
    for side in (-1, 1):
        case = labelled(rng, 2, 1)
        case["X"][0] = side * case["y"][0] * np.sign(case["w"]) * tidy(rng, None, 1600, 2500, 100)
        yield case
    # e^748 is not far past overflow, and 1 − σ(45) is already 0.
    yield with_margins(labelled(rng, 10, 3), -748, 748, -45, 45, -rng.uniform(800, 5000), 5000)
    # Here the weights are large, not the points.
    case = labelled(rng, 6, 2)
    yield with_margins(case | {"w": 1000 * case["w"]}, -3000, 3000, -1, 2, -900, 900)


def zero_margins(rng: Generator) -> Iterator[Case]:
    yield labelled(rng, 2, 1) | {"w": np.zeros(1)}
    yield labelled(rng, 7, 3) | {"w": np.zeros(3)}
    # Products of halves are exact, so that these two terms cancel in any order.
    case = labelled(rng, 7, 3) | {"w": tidy(rng, 3, -2, 2)}
    case["X"][:2] = [[case["w"][1], -case["w"][0], 0], [0, 0, 0]]
    yield case


ZEROS = "margins of exactly 0, as at w = 0"
SHAPES = "one point, one feature, one class, or D ≥ N"
shapes = each(labelled, (1, 1, 0), (1, 2, 1), (8, 1, 0), (5, 5, 5), (4, 9))


def penalised(draw: draws.Draw, *strengths: tuple[float, float]) -> draws.Draw:
    """The cases of `draw`, with λ from each of these ranges in turn."""

    def with_lam(rng: Generator) -> Iterator[Case]:
        for case, strength in zip(draw(rng), cycle(strengths or [(1.5, 4), (0.1, 0.4)])):
            yield {**case, "lam": magnitude(rng, *strength)}

    return with_lam


def unpenalised(rng: Generator) -> Iterator[Case]:
    # A feature that is tiny or all 0 gives results near 0, beside which an added constant shows.
    faint = labelled(rng, 6, 3)
    faint |= {"w": faint["w"] * [1, 500, 1], "X": faint["X"] * [1, 0.002, 0]}
    for case in (labelled(rng, 2, 2), labelled(rng, 15, 4), faint):
        yield case | {"lam": 0.0}


PENALISED_GROUPS = [
    Group("ordinary data with a penalty", penalised(ordinary, (1.5, 4), (1, 1), (1e-4, 9e-4)), 4),
    Group(SHAPES, penalised(shapes)),
    Group("margins in the thousands", penalised(far_margins), share=3),
    Group(ZEROS, penalised(zero_margins, (0.1, 0.4), (2e3, 1e4), (2, 4))),
    Group("no penalty", unpenalised, share=3),
]


def all_shapes(rng: Generator) -> Iterator[Case]:
    yield {"z": np.append(rng.normal(0, 2, 12), 0.0)}
    # These lie where a cut-off to 0 or 1 would come too early.
    yield {"z": np.append([-15.5, -12, -8, 8, 11], rng.uniform(-1e-3, 1e-3))}
    yield {"z": rng.normal(0, 2, (3, 4))}
    for shape in (1, (1, 1), (2, 1), (1, 2), (2, 2)):
        yield {"z": tidy(rng, shape, step=0.1)}
    yield {"z": tidy(rng, low=-6, high=0, step=0.1)}
    yield {"z": tidy(rng, low=0, high=6, step=0.1)}
    # For a single float, an answer may turn to math.exp, which raises where np.exp warns.
    yield {"z": tidy(rng, low=-5000, high=-800, step=50)}


def extreme_numbers(rng: Generator) -> Iterator[Case]:
    for largest in (40, 5000):
        z = np.append(rng.uniform(-largest, largest, 10), rng.normal(size=3))
        # np.vectorize takes its type from the first result, which may be the integer 0 or 1.
        yield {"z": np.concatenate([[-largest], z, [largest]])}
    yield {"z": np.array([5000, 712, rng.uniform(-3, 3), -712])}
    for side in (-1, 1):
        yield {"z": np.array([side * tidy(rng, None, 800, 5000, 50), tidy(rng)])}


@task(
    points=2,
    see=f"{CHAPTER}#the-sigmoid",
    visible=[
        {"z": np.array([-2.0, 0.0, 1.0])},
        {"z": np.array([-1000.0, -30.0, 1000.0])},
        {"z": 0.5},
        {"z": np.array([[0.0, -1.0], [2.0, 3.0]])},
    ],
    hidden=[
        Group("numbers, vectors and matrices", all_shapes),
        Group("arguments up to 5000 in size", extreme_numbers),
    ],
    ruled_out=["scipy.special.expit"],
)
def sigmoid(z: Array) -> Array:
    return logistic.sigmoid(z)


@sigmoid.mistake("This is σ(−z), which falls as z grows: the exponent needs a minus sign.")
def mirrored(z: Array) -> Array:
    return 1 / (1 + np.exp(z))


@sigmoid.mistake(
    "For large z, e^z overflows, and infinity divided by infinity is NaN. Use e^z/(1 + e^z) only "
    "where z is negative.",
    see=OVERFLOW,
)
def infinity_over_infinity(z: Array) -> Array:
    return np.exp(z) / (1 + np.exp(z))


@sigmoid.mistake("This is 1 + e^(−z): without brackets, Python divides 1 by 1 first.")
def no_brackets(z: Array) -> Array:
    return 1 / 1 + np.exp(-z)


@sigmoid.mistake(
    "Very negative z gives NaN here, as when e^(−z) overflows and infinity is then divided by "
    "infinity, or multiplied by 0.",
    see=OVERFLOW,
)
def nan_below(z: Array) -> Array:
    return 1 - np.exp(-z) / (1 + np.exp(-z))


@sigmoid.mistake("This is σ(|z|): right from 0 up, but negative z needs a value below ½.")
def sign_lost(z: Array) -> Array:
    return 1 / (1 + np.exp(-np.abs(z)))


def with_offset(draw: draws.Draw, *offsets: float) -> draws.Draw:
    """The weights and points of `draw`, with multiples of these offsets in turn."""

    def unlabelled(rng: Generator) -> Iterator[Case]:
        for case, b in zip(draw(rng), cycle(offsets or (-1, 1))):
            yield only(case, "w", "X") | {"b": b * tidy(rng, None, 0, 1.3, 0.3)}

    return unlabelled


def zero_scores(rng: Generator) -> Iterator[Case]:
    yield from with_offset(zero_margins, 1, -1, 0)(rng)
    for n in (1, 4):
        w, X = tidy(rng, 2), tidy(rng, (n, 2))
        yield {"w": w, "X": X, "b": -float(X[0] @ w)}


def far_scores(rng: Generator) -> Iterator[Case]:
    yield from with_offset(far_margins)(rng)
    for b in tidy(rng, 2, 800, 3000, 100) * [-1, 1]:  # the offset cancels a large wᵀx
        yield {"w": np.ones(1), "X": np.array([[0], [tidy(rng) - b]]), "b": float(b)}


@task(
    points=1,
    see=f"{CHAPTER}#the-sigmoid",
    visible=[
        {"w": SMALL["w"], "X": SMALL["X"], "b": -1.0},
        {"w": np.array([2.0]), "X": np.array([[0.5]]), "b": 0.0},
        {"w": FAR_POINT["w"], "X": FAR_POINT["X"], "b": 0.5},
    ],
    hidden=[
        Group("ordinary data", with_offset(ordinary), share=3),
        Group("one point, one feature, or D ≥ N", with_offset(shapes)),
        Group("scores of exactly 0, or w = 0", zero_scores),
        Group("scores in the thousands", far_scores, share=3),
    ],
    uses=["sigmoid"],
)
def probabilities(w: Array, X: Array, b: float) -> Array:
    return logistic.probabilities(w, X, b)


@probabilities.mistake("This is what you get without the offset b.")
def no_offset(w: Array, X: Array, b: float) -> Array:
    return sigmoid(X @ w)


@probabilities.mistake(
    "The offset belongs to the score, inside the sigmoid. You add it afterwards."
)
def offset_outside(w: Array, X: Array, b: float) -> Array:
    return sigmoid(X @ w) + b


@probabilities.mistake("These are the probabilities of the label −1. The task asks for +1.")
def other_class(w: Array, X: Array, b: float) -> Array:
    return sigmoid(-(X @ w + b))


@probabilities.mistake("This is what you get if b is subtracted. In this course it is added.")
def offset_subtracted(w: Array, X: Array, b: float) -> Array:
    return sigmoid(X @ w - b)


@probabilities.mistake("This is what you get if b is added D times, once for each feature.")
def offset_for_each_feature(w: Array, X: Array, b: float) -> Array:
    return sigmoid(np.sum(X * w + b, axis=1))


@probabilities.mistake("These are the scores. They have yet to be turned into probabilities.")
def bare_scores(w: Array, X: Array, b: float) -> Array:
    return X @ w + b


@probabilities.mistake(
    "Large scores give NaN here, as when e^score overflows and is divided by infinity.",
    see=OVERFLOW,
)
def odds_overflow(w: Array, X: Array, b: float) -> Array:
    return np.exp(X @ w + b) / (1 + np.exp(X @ w + b))


@task(
    points=3,
    see=f"{CHAPTER}#maximum-likelihood",
    visible=[SMALL, ONE_POINT, FAR_POINT],
    hidden=[
        Group("ordinary data", ordinary, share=2),
        Group(SHAPES, shapes),
        Group(ZEROS, zero_margins),
        Group("margins in the thousands", far_margins, share=8),
    ],
    uses=["sigmoid"],
)
def log_likelihood(w: Array, X: Array, y: Array) -> float:
    return logistic.log_likelihood(w, X, y)


@log_likelihood.mistake(
    "A badly misclassified point makes the exponential overflow, or its probability round to 0, "
    "and the logarithm is then infinite. Compute ln(1 + e^(−m)) without forming e^(−m).",
    see=OVERFLOW,
)
def overflows(w: Array, X: Array, y: Array) -> float:
    return -np.sum(np.log(1 + np.exp(-y * (X @ w))))


@log_likelihood.mistake("This is the sum of the losses. The log-likelihood is its negative.")
def positive(w: Array, X: Array, y: Array) -> float:
    return np.logaddexp(0, -y * (X @ w)).sum()


@log_likelihood.mistake("This is the mean over the points. In this course it is their sum.")
def averaged(w: Array, X: Array, y: Array) -> float:
    return -np.logaddexp(0, -y * (X @ w)).mean()


@log_likelihood.mistake(
    "This is y ln p + (1 − y) ln(1 − p), the formula for labels 0 and 1. Ours are −1 and +1."
)
def labels_zero_and_one(w: Array, X: Array, y: Array) -> float:
    return -np.sum(y * np.logaddexp(0, -X @ w) + (1 - y) * np.logaddexp(0, X @ w))


@log_likelihood.mistake("np.logaddexp(a, b) is ln(e^a + e^b), so the 1 must go in as a = 0.")
def one_as_exponent(w: Array, X: Array, y: Array) -> float:
    return -np.logaddexp(1, -y * (X @ w)).sum()


@log_likelihood.mistake(
    "No point contributes less than about −34.5 here, as when 1e-15 is added to a probability "
    "inside the logarithm. A margin of −1000 must contribute −1000.",
    see=OVERFLOW,
)
def epsilon_in_the_logarithm(w: Array, X: Array, y: Array) -> float:
    return np.log(sigmoid(y * (X @ w)) + 1e-15).sum()


@log_likelihood.mistake("This is what you get if the scores stand in for the margins, without y.")
def labels_ignored(w: Array, X: Array, y: Array) -> float:
    return -np.logaddexp(0, -X @ w).sum()


@log_likelihood.mistake("This is the log-likelihood of the opposite labels: e^m stands for e^(−m).")
def opposite_labels(w: Array, X: Array, y: Array) -> float:
    return -np.logaddexp(0, y * (X @ w)).sum()


@log_likelihood.mistake(
    "This is what you get if every label meets every score: shapes (N, 1) and (N,) broadcast to "
    "(N, N)."
)
def all_pairs(w: Array, X: Array, y: Array) -> float:
    return -np.logaddexp(0, -y[:, None] * (X @ w)).sum()


@task(
    points=2,
    see=f"{CHAPTER}#the-penalty-as-a-prior",
    visible=PENALISED,
    hidden=PENALISED_GROUPS,
    uses=["log_likelihood"],
)
def logistic_objective(w: Array, X: Array, y: Array, lam: float) -> float:
    return logistic.objective(w, X, y, lam)


@logistic_objective.mistake("The objective is minimised, so it holds minus the log-likelihood.")
def likelihood_added(w: Array, X: Array, y: Array, lam: float) -> float:
    return log_likelihood(w, X, y) + lam * w @ w


@logistic_objective.mistake("The penalty is λ times the squared norm. You use the norm itself.")
def norm_not_squared(w: Array, X: Array, y: Array, lam: float) -> float:
    return -log_likelihood(w, X, y) + lam * np.linalg.norm(w)


@logistic_objective.mistake("Your penalty has a factor ½. In this course it is λ‖w‖².")
def half_penalty(w: Array, X: Array, y: Array, lam: float) -> float:
    return -log_likelihood(w, X, y) + lam / 2 * w @ w


@logistic_objective.mistake(
    "Your loss has the factor 1/ln 2. That makes it a bound on the zero-one loss, but it is not "
    "part of the objective, where it would rescale λ."
)
def base_two(w: Array, X: Array, y: Array, lam: float) -> float:
    return -log_likelihood(w, X, y) / np.log(2) + lam * w @ w


@logistic_objective.mistake("This is what you get without the penalty λ‖w‖².")
def no_penalty(w: Array, X: Array, y: Array, lam: float) -> float:
    return -log_likelihood(w, X, y)


@logistic_objective.mistake("This is what you get if the penalty is subtracted. It is a cost.")
def penalty_subtracted(w: Array, X: Array, y: Array, lam: float) -> float:
    return -log_likelihood(w, X, y) - lam * w @ w


@logistic_objective.mistake("This is what you get if the penalty is paid once for each point.")
def penalty_n_times(w: Array, X: Array, y: Array, lam: float) -> float:
    return -log_likelihood(w, X, y) + len(y) * lam * w @ w


@logistic_objective.mistake("This has the mean of the losses. In this course they are summed.")
def mean_loss(w: Array, X: Array, y: Array, lam: float) -> float:
    return -log_likelihood(w, X, y) / len(y) + lam * w @ w


@logistic_objective.mistake("This leaves the last weight out of the penalty. Every entry counts.")
def last_weight_free(w: Array, X: Array, y: Array, lam: float) -> float:
    return -log_likelihood(w, X, y) + lam * w[:-1] @ w[:-1]


@logistic_objective.mistake("This leaves the first weight out of the penalty. Every entry counts.")
def first_weight_free(w: Array, X: Array, y: Array, lam: float) -> float:
    return -log_likelihood(w, X, y) + lam * w[1:] @ w[1:]


@logistic_objective.mistake(
    "A very negative margin makes your result infinite, as when e^(−m) overflows or σ(m) rounds "
    "to 0. The log-likelihood had the same trap.",
    see=OVERFLOW,
)
def loss_overflows(w: Array, X: Array, y: Array, lam: float) -> float:
    return np.log(1 + np.exp(-y * (X @ w))).sum() + lam * w @ w


@task(
    points=4,
    see=f"{CHAPTER}#the-gradient",
    visible=[PENALISED[1], PENALISED[0], PENALISED[2]],
    hidden=PENALISED_GROUPS,
    uses=["sigmoid"],
)
def logistic_gradient(w: Array, X: Array, y: Array, lam: float) -> Array:
    return logistic.gradient(w, X, y, lam)


@logistic_gradient.mistake("This is what you get without the penalty term 2λw.")
def gradient_without_penalty(w: Array, X: Array, y: Array, lam: float) -> Array:
    return -X.T @ (y * sigmoid(-y * (X @ w)))


@logistic_gradient.mistake("The derivative of λ‖w‖² is 2λw. You have λw.")
def gradient_of_half_penalty(w: Array, X: Array, y: Array, lam: float) -> Array:
    return -X.T @ (y * sigmoid(-y * (X @ w))) + lam * w


@logistic_gradient.mistake(
    "The sum has the wrong sign: you differentiate the log-likelihood, and the objective holds its "
    "negative."
)
def uphill(w: Array, X: Array, y: Array, lam: float) -> Array:
    return X.T @ (y * sigmoid(-y * (X @ w))) + 2 * lam * w


@logistic_gradient.mistake(
    "You weight each point by σ(m), the probability of its own label. It pulls with the "
    "probability of the other label, 1 − σ(m)."
)
def weighted_by_own_label(w: Array, X: Array, y: Array, lam: float) -> Array:
    return -X.T @ (y * sigmoid(y * (X @ w))) + 2 * lam * w


@logistic_gradient.mistake("Xᵀ(p − y) is the gradient for labels 0 and 1. Ours are −1 and +1.")
def residual_of_signs(w: Array, X: Array, y: Array, lam: float) -> Array:
    return X.T @ (sigmoid(X @ w) - y) + 2 * lam * w


@logistic_gradient.mistake("This is what you get if 2λw is added once for each point.")
def gradient_of_n_penalties(w: Array, X: Array, y: Array, lam: float) -> Array:
    return -X.T @ (y * sigmoid(-y * (X @ w))) + 2 * len(y) * lam * w


@logistic_gradient.mistake("This has the mean over the points. In this course it is their sum.")
def gradient_of_the_mean(w: Array, X: Array, y: Array, lam: float) -> Array:
    return -X.T @ (y * sigmoid(-y * (X @ w))) / len(y) + 2 * lam * w


@logistic_gradient.mistake("This is what you get if 2λw is subtracted, as by a minus before both.")
def penalty_pushes_outwards(w: Array, X: Array, y: Array, lam: float) -> Array:
    return -X.T @ (y * sigmoid(-y * (X @ w))) - 2 * lam * w


@logistic_gradient.mistake(
    "This is what you get if σ is given the score wᵀx, not the margin. They differ where y = −1."
)
def score_for_margin(w: Array, X: Array, y: Array, lam: float) -> Array:
    return -X.T @ (y * sigmoid(-X @ w)) + 2 * lam * w


@logistic_gradient.mistake("This is what you get if each point pulls along x, without its label.")
def pull_without_label(w: Array, X: Array, y: Array, lam: float) -> Array:
    return -X.T @ sigmoid(-y * (X @ w)) + 2 * lam * w


@logistic_gradient.mistake(
    "A very negative margin gives NaN here, as when e^(−m) overflows and is divided by infinity.",
    see=OVERFLOW,
)
def pull_overflows(w: Array, X: Array, y: Array, lam: float) -> Array:
    odds = np.exp(-y * (X @ w))
    return -X.T @ (y * odds / (1 + odds)) + 2 * lam * w


def smooth(rng: Generator, d: int, low: float, high: float, scale: float = 1) -> Case:
    """A step between low and high, for a function that bends over distances like `scale`."""
    a, c, w = tidy(rng, (3, d), -2, 2) if d <= 2 else rng.normal(size=(3, d))
    if d > 2:  # where a step relative to |w| would be too short or too long
        w[:2] = rng.permutation([0, rng.choice([-1, 1]) * rng.uniform(2, 4)])
    a, c = np.round([a / scale, c / scale], 12)
    f = Formula("lambda w: float(np.sin(a @ w) + (c @ w) ** 3 + w @ w)", a=a, c=c)
    return {"f": f, "w": np.round(scale * w, 12), "h": magnitude(rng, low, high)}


@task(
    points=2,
    see=f"{CHAPTER}#checking-a-gradient",
    visible=[
        {"f": Formula("lambda w: w[0] ** 2 * w[1]"), "w": np.array([1.0, 3.0]), "h": 0.1},
        {"f": Formula("lambda w: w[0] ** 3"), "w": np.array([2.0]), "h": 0.5},
    ],
    hidden=[
        Group("small steps", each(smooth, (1, 0.01, 0.05), (3, 1e-5, 9e-5), (5, 0.01, 0.05)), 3),
        Group(
            "large steps, at which the formula's own error shows",
            each(smooth, (2, 0.1, 0.5), (1, 2.5, 9), (3, 1, 1), (5, 0.1, 0.5)),
            share=3,
        ),
        Group(
            "tiny steps, on functions that change quickly",
            each(smooth, (1, 1e-8, 5e-8, 1e-7), (3, 1e-8, 5e-8, 1e-7)),
        ),
    ],
)
def numerical_gradient(f: Callable[[Array], float], w: Array, h: float) -> Array:
    return optimize.finite_difference_gradient(f, w, h)


@numerical_gradient.mistake(
    "This is the one-sided difference, whose error shrinks only like h. Step to both sides of w."
)
def one_sided(f: Callable[[Array], float], w: Array, h: float) -> Array:
    return np.array([(f(w + h * e) - f(w)) / h for e in np.eye(len(w))])


@numerical_gradient.mistake("The two points are 2h apart, and you divide by h.")
def divided_by_h(f: Callable[[Array], float], w: Array, h: float) -> Array:
    return np.array([(f(w + h * e) - f(w - h * e)) / h for e in np.eye(len(w))])


@numerical_gradient.mistake("Python reads `/ 2 * h` as dividing by 2 and then multiplying by h.")
def multiplied_by_h(f: Callable[[Array], float], w: Array, h: float) -> Array:
    return np.array([(f(w + h * e) - f(w - h * e)) / 2 * h for e in np.eye(len(w))])


@numerical_gradient.mistake(
    "This is what you get if the lower point is w itself, as when a step of h is taken back only "
    "once."
)
def steps_back_once(f: Callable[[Array], float], w: Array, h: float) -> Array:
    return np.array([(f(w + h * e) - f(w)) / (2 * h) for e in np.eye(len(w))])


@numerical_gradient.mistake(
    "This is what you get if each entry stays at w − h after its turn, so that later differences "
    "are taken at another point."
)
def not_restored(f: Callable[[Array], float], w: Array, h: float) -> Array:
    pairs = zip(w - h * np.tri(len(w), k=-1), h * np.eye(len(w)), strict=True)
    return np.array([(f(v + step) - f(v - step)) / (2 * h) for v, step in pairs])


@numerical_gradient.mistake("This is what you get if every entry of w moves by h at once.")
def all_at_once(f: Callable[[Array], float], w: Array, h: float) -> Array:
    return np.full(len(w), (f(w + h) - f(w - h)) / (2 * h))


@numerical_gradient.mistake(
    "Every entry is 0. That happens if f sees the same point twice, as when two names share one "
    "array: `v = w` makes no copy."
)
def one_array(f: Callable[[Array], float], w: Array, h: float) -> Array:
    return np.zeros(len(w))


@task(
    points=4,
    see=f"{CHAPTER}#the-hessian",
    visible=PENALISED,
    hidden=PENALISED_GROUPS,
    uses=["sigmoid", "probabilities"],
)
def logistic_hessian(w: Array, X: Array, y: Array, lam: float) -> Array:
    return logistic.hessian(w, X, y, lam)


@logistic_hessian.mistake("This is what you get without the penalty term 2λI.")
def hessian_without_penalty(w: Array, X: Array, y: Array, lam: float) -> Array:
    p = sigmoid(X @ w)
    return (X.T * p * (1 - p)) @ X


@logistic_hessian.mistake("The second derivative of λ‖w‖² is 2λI. You have λI.")
def hessian_of_half_penalty(w: Array, X: Array, y: Array, lam: float) -> Array:
    p = sigmoid(X @ w)
    return (X.T * p * (1 - p)) @ X + lam * np.eye(len(w))


@logistic_hessian.mistake(
    "Adding the number 2λ to a matrix adds it to every entry. It belongs on the diagonal only."
)
def penalty_everywhere(w: Array, X: Array, y: Array, lam: float) -> Array:
    p = sigmoid(X @ w)
    return (X.T * p * (1 - p)) @ X + 2 * lam


@logistic_hessian.mistake(
    "Your terms carry the sign of their label. The chain rule brings out y twice, and y² = 1."
)
def signed_terms(w: Array, X: Array, y: Array, lam: float) -> Array:
    p = sigmoid(X @ w)
    return (X.T * y * p * (1 - p)) @ X + 2 * lam * np.eye(len(w))


@logistic_hessian.mistake("You scale both factors of XᵀX, which squares p(1 − p). Scale only one.")
def both_factors_scaled(w: Array, X: Array, y: Array, lam: float) -> Array:
    p = sigmoid(X @ w)
    scaled = (p * (1 - p))[:, None] * X
    return scaled.T @ scaled + 2 * lam * np.eye(len(w))


@logistic_hessian.mistake("This is what you get if 2λI is added once for each point.")
def hessian_of_n_penalties(w: Array, X: Array, y: Array, lam: float) -> Array:
    p = sigmoid(X @ w)
    return (X.T * p * (1 - p)) @ X + 2 * len(y) * lam * np.eye(len(w))


@logistic_hessian.mistake("This has the mean over the points. In this course it is their sum.")
def hessian_of_the_mean(w: Array, X: Array, y: Array, lam: float) -> Array:
    p = sigmoid(X @ w)
    return (X.T * p * (1 - p)) @ X / len(y) + 2 * lam * np.eye(len(w))


@logistic_hessian.mistake(
    "This is what you get with the number xᵀx in place of the matrix xxᵀ. For an array of shape "
    "(D,), `.T` does nothing."
)
def inner_for_outer(w: Array, X: Array, y: Array, lam: float) -> Array:
    p = sigmoid(X @ w)
    return (p * (1 - p)) @ np.sum(X * X, axis=1) + 2 * lam * np.eye(len(w))


@logistic_hessian.mistake("This is what you get if each point has the weight p, not p(1 − p).")
def weighted_by_p(w: Array, X: Array, y: Array, lam: float) -> Array:
    return (X.T * sigmoid(X @ w)) @ X + 2 * lam * np.eye(len(w))
