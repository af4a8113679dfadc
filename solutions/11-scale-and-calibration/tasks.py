"""The tasks of 11-scale-and-calibration."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import optimize, special

from slmcourse import draws
from slmcourse.draws import each, magnitude, tidy
from slmcourse.tasks import Case, Group, task
from slmlib import calibration, evaluation, logistic, losses, scalable

Array = np.ndarray

SCALE, EVALUATION = "17-kernels-at-scale", "18-evaluation"
PLATT = f"{EVALUATION}#platt-scaling"
ATOL = 1e-5
READY_MADE = ["sklearn.kernel_approximation"]


def rows(*batches: list[int]) -> list[Array]:
    return [np.array(batch) for batch in batches]


def run(rng: Generator, n: int, d: int, sizes: tuple[int, ...], lam: float = 3) -> dict[str, Any]:
    """The numbers are not round, so that no margin comes out as 1 by chance."""
    y = draws.labels(rng, n)
    return {
        "X": rng.normal(size=(n, d)) + 0.5 * y[:, None],
        "y": y,
        "lam": magnitude(rng, lam, 2 * lam),
        "batches": [rng.choice(n, size, replace=False) for size in sizes],
    }


def tiny_run(rng: Generator, *batches: list[int]) -> dict[str, Any]:
    """The first update gives w = y₀x₀, and every margin is exact in floating point."""
    X = tidy(rng, (4, 2), -2, 2)
    X[0, 0] = rng.choice([-2, 2])
    return {"X": X, "y": draws.labels(rng, 4), "lam": 2.0, "batches": rows([0], *batches)}


def single_examples(rng: Generator) -> Iterator[Case]:
    yield tiny_run(rng, [2], [1])
    yield run(rng, 12, 3, (1,) * 25)
    yield run(rng, 9, 1, (1,) * 8, lam=0.01)
    yield run(rng, 5, 2, (1,), lam=100)


def larger_batches(rng: Generator) -> Iterator[Case]:
    yield tiny_run(rng, [1, 2], [3, 0, 3, 1])
    yield run(rng, 20, 3, (4, 1, 3, 20, 7, 2, 3))
    case = run(rng, 10, 4, (3, 5, 2))
    yield case | {"batches": [np.append(batch, batch[0]) for batch in case["batches"]]}


def at_the_corner(rng: Generator) -> Iterator[Case]:
    yield tiny_run(rng, [0], [0])  # its second update finds no loss
    for batch in ([1], [1, 2, 3, 0]):
        case = tiny_run(rng, batch)
        X, y = case["X"], case["y"]
        margins = 1 + np.array([0, -1, 1]) / 2**12
        X[1:, 0] = (y[0] * y[1:] * margins - X[1:, 1] * X[0, 1]) / X[0, 0]
        yield case


FOUR = {
    "X": np.array([[2.0, 0.0], [0.5, 1.0], [1.0, 1.0], [0.0, -1.0]]),
    "y": np.array([1.0, 1.0, -1.0, -1.0]),
    "lam": 2.0,
}


@task(
    points=4,
    see=f"{SCALE}#subgradient-descent-and-pegasos",
    visible=[
        FOUR | {"batches": rows([0], [2])},
        FOUR | {"batches": rows([0], [1])},
        FOUR | {"batches": rows([0, 3], [0, 2, 2, 3], [1])},
    ],
    hidden=[
        Group("batches of one", single_examples, share=2),
        Group("batches of several sizes, with repeated rows", larger_batches, share=2),
        Group("margins of exactly 1, and a batch without a loss", at_the_corner),
    ],
    parts=("the last iterate", "the mean of the iterates"),
    atol=ATOL,
)
def pegasos(X: Array, y: Array, lam: float, batches: list[Array]) -> tuple[Array, Array]:
    result = scalable.pegasos(X, y, lam, batches)
    return result.w, result.average


@pegasos.mistake(
    "Your estimate is the batch's mean, without the factor N. That suits the mean of the losses, "
    "as in the original paper, but here they are summed."
)
def mean_loss(X: Array, y: Array, lam: float, batches: list[Array]) -> Any:
    path = [np.zeros(X.shape[1])]
    for t, batch in enumerate(batches, 1):
        w, Z = path[-1], y[batch, None] * X[batch]
        path.append(w - (2 * lam * w - (Z @ w < 1) @ Z / len(Z)) / (2 * lam * t))
    return path[-1], np.mean(path[:-1], axis=0)


@pegasos.mistake(
    "You multiply the batch's sum by N, which is right only for a batch of one. Divide by the "
    "batch's size too."
)
def batch_not_averaged(X: Array, y: Array, lam: float, batches: list[Array]) -> Any:
    path = [np.zeros(X.shape[1])]
    for t, batch in enumerate(batches, 1):
        w, Z = path[-1], y[batch, None] * X[batch]
        path.append(w - (2 * lam * w - len(X) * (Z @ w < 1) @ Z) / (2 * lam * t))
    return path[-1], np.mean(path[:-1], axis=0)


@pegasos.mistake(
    "You average over the examples that have a loss. The others contribute zero, but still count "
    "in the size of the batch."
)
def mean_of_the_violators(X: Array, y: Array, lam: float, batches: list[Array]) -> Any:
    path = [np.zeros(X.shape[1])]
    for t, batch in enumerate(batches, 1):
        w, Z = path[-1], y[batch, None] * X[batch]
        short = Z @ w < 1
        path.append(w - (2 * lam * w - len(X) * short @ Z / max(short.sum(), 1)) / (2 * lam * t))
    return path[-1], np.mean(path[:-1], axis=0)


@pegasos.mistake("You take λw for the gradient of the penalty λ‖w‖². It is 2λw.")
def half_the_penalty(X: Array, y: Array, lam: float, batches: list[Array]) -> Any:
    path = [np.zeros(X.shape[1])]
    for t, batch in enumerate(batches, 1):
        w, Z = path[-1], y[batch, None] * X[batch]
        path.append(w - (lam * w - len(X) * (Z @ w < 1) @ Z / len(Z)) / (2 * lam * t))
    return path[-1], np.mean(path[:-1], axis=0)


@pegasos.mistake("An example with a margin of exactly 1 pulls on your weights. Take the slope 0.")
def corner_pulls(X: Array, y: Array, lam: float, batches: list[Array]) -> Any:
    path = [np.zeros(X.shape[1])]
    for t, batch in enumerate(batches, 1):
        w, Z = path[-1], y[batch, None] * X[batch]
        path.append(w - (2 * lam * w - len(X) * (Z @ w <= 1) @ Z / len(Z)) / (2 * lam * t))
    return path[-1], np.mean(path[:-1], axis=0)


@pegasos.mistake(
    "Your iterates are right, but you average those after each update. The mean includes the "
    "start, and leaves out the last."
)
def averaged_after(X: Array, y: Array, lam: float, batches: list[Array]) -> Any:
    path = [np.zeros(X.shape[1])]
    for t, batch in enumerate(batches, 1):
        w, Z = path[-1], y[batch, None] * X[batch]
        path.append(w - (2 * lam * w - len(X) * (Z @ w < 1) @ Z / len(Z)) / (2 * lam * t))
    return path[-1], np.mean(path[1:], axis=0)


@pegasos.mistake(
    "Your mean equals the last iterate. If you store w and then update it in place, as `w -= ...` "
    "does, all the stored iterates are one array."
)
def one_array(X: Array, y: Array, lam: float, batches: list[Array]) -> Any:
    w, path = np.zeros(X.shape[1]), []
    for t, batch in enumerate(batches, 1):
        path.append(w)
        Z = y[batch, None] * X[batch]
        w -= (2 * lam * w - len(X) * (Z @ w < 1) @ Z / len(Z)) / (2 * lam * t)
    return w, np.mean(path, axis=0)


def landmarks(rng: Generator, n: int, spectrum: tuple[float, ...], rounding: float = 0) -> Case:
    """The landmarks' Gram matrix has these eigenvalues, with `rounding` in place of each 0."""
    size = len(spectrum)
    marks = np.linalg.qr(rng.normal(size=(size, size)))[0] * np.sqrt(spectrum)
    K_zz = marks @ marks.T + rounding * np.eye(size)
    return {"K_xz": rng.normal(size=(n, size)) @ marks.T, "K_zz": K_zz}


def regular_landmarks(rng: Generator) -> Iterator[Case]:
    K_zz = np.diag(tidy(rng, 2, 1.5, 4)) + tidy(rng, None, 0.5, 1) * (1 - np.eye(2))
    yield {"K_xz": tidy(rng, (1, 2), 0, 1), "K_zz": K_zz}
    yield {"K_xz": tidy(rng, (2, 1)), "K_zz": tidy(rng, (1, 1), 2, 4)}
    yield from each(landmarks, (8, (5, 2, 0.5, 0.1)), (3, (3, 1, 0.3)), (2, (9, 4, 2, 2, 0.5)))(rng)


def repeated_landmarks(rng: Generator) -> Iterator[Case]:
    for rounding in (-1e-14, 0):
        K_zz = np.full((2, 2), tidy(rng, None, 1, 4)) + rounding * np.eye(2)
        yield {"K_xz": np.tile(tidy(rng, (2, 1)), 2), "K_zz": K_zz}
    # A landmark with no features at all leaves an eigenvalue of exactly 0, however it is computed.
    yield {"K_xz": tidy(rng, (2, 2)) * [1, 0], "K_zz": np.diag([tidy(rng, None, 2, 4), 0])}
    yield from each(landmarks, (6, (4, 1, 0.3, 0, 0), -1e-14), (4, (2, 0.01, 0), 1e-14))(rng)


@task(
    points=3,
    see=f"{SCALE}#nystrom-features",
    visible=[
        {"K_xz": np.array([[3.0, 0.0], [5.0, 4.0]]), "K_zz": np.array([[5.0, 4.0], [4.0, 5.0]])},
        {
            "K_xz": np.array([[1.0, 2.0, 0.5]]),
            "K_zz": np.array([[2.0, 1.0, 0.0], [1.0, 3.0, 0.5], [0.0, 0.5, 1.0]]),
        },
        {"K_xz": np.array([[1.0, 1.0]]), "K_zz": np.full((2, 2), 2.0) - 1e-14 * np.eye(2)},
    ],
    hidden=[
        Group("independent landmarks", regular_landmarks, share=3),
        Group("a singular Gram matrix", repeated_landmarks, share=2),
        Group(
            "small eigenvalues that are not 0",
            each(landmarks, (1, (2, 2e-4)), (5, (30, 1, 2e-3, 1.5e-4))),
        ),
    ],
    atol=ATOL,
    ruled_out=READY_MADE,
)
def nystroem_features(K_xz: Array, K_zz: Array) -> Array:
    return scalable.nystroem_features(K_xz, K_zz, "precomputed")


@nystroem_features.mistake(
    "You multiply by the inverse of the Gram matrix. An inner product of two feature vectors has A "
    "twice, so A is the root of that inverse."
)
def whole_inverse(K_xz: Array, K_zz: Array) -> Any:
    return K_xz @ np.linalg.pinv(K_zz, 1e-10)


@nystroem_features.mistake("You multiply by the roots of the eigenvalues. Divide by them.")
def root_not_inverted(K_xz: Array, K_zz: Array) -> Any:
    values, U = np.linalg.eigh(K_zz)
    return K_xz @ (U * np.sqrt(values.clip(0))) @ U.T


@nystroem_features.mistake(
    "Your features have the right inner products, but they are in the basis of the eigenvectors. "
    "Rotate back, so that A is symmetric."
)
def not_rotated_back(K_xz: Array, K_zz: Array) -> Any:
    values, U = np.linalg.eigh(K_zz)
    return K_xz @ U / np.sqrt(np.where(values > 1e-10, values, np.inf))


@nystroem_features.mistake(
    "You take the rows of U for the eigenvectors. `np.linalg.eigh` returns them as columns."
)
def eigenvectors_as_rows(K_xz: Array, K_zz: Array) -> Any:
    values, U = np.linalg.eigh(K_zz)
    return K_xz @ (U.T / np.sqrt(np.where(values > 1e-10, values, np.inf))) @ U


@nystroem_features.mistake(
    "The formula is right for independent landmarks. Otherwise it takes the root of an eigenvalue "
    "that stands for 0, and divides by it. Leave those out."
)
def every_eigenvalue(K_xz: Array, K_zz: Array) -> Any:
    values, U = np.linalg.eigh(K_zz)
    return K_xz @ (U / np.sqrt(values)) @ U.T


def waves(rng: Generator, n: int, d: int, r: int, gamma: float = 2.5) -> Case:
    X, normals = (tidy(rng, (k, d), -2, 2) if n < 3 else rng.normal(size=(k, d)) for k in (n, r))
    return {"X": X, "normals": normals, "gamma": magnitude(rng, gamma, 2 * gamma)}


@task(
    points=2,
    see=f"{SCALE}#random-fourier-features",
    visible=[
        {"X": np.array([[0.0], [0.5]]), "normals": np.array([[1.0], [-0.5]]), "gamma": 2.0},
        {
            "X": np.array([[1.0, 0.5]]),
            "normals": np.array([[1.0, 0.0], [0.5, -2.0], [0.0, 1.0]]),
            "gamma": 0.125,
        },
    ],
    hidden=[
        Group("several frequencies", each(waves, (2, 2, 3), (6, 3, 8, 0.05), (4, 4, 4)), share=2),
        Group("one point, feature or frequency", each(waves, (1, 2, 2), (5, 1, 3), (4, 3, 1))),
        Group("γ far from 1", each(waves, (1, 1, 2, 50), (5, 2, 4, 1e-3))),
    ],
    atol=ATOL,
    ruled_out=READY_MADE,
)
def fourier_features(X: Array, normals: Array, gamma: float) -> Array:
    return scalable.fourier_features(X, np.sqrt(2 * gamma) * normals)


@fourier_features.mistake(
    "You scale the draws by √γ, which gives the kernel for γ/2. The mean of the cosine has half "
    "the variance in its exponent."
)
def half_the_variance(X: Array, normals: Array, gamma: float) -> Any:
    phases = np.sqrt(gamma) * X @ normals.T
    return np.hstack([np.cos(phases), np.sin(phases)]) / np.sqrt(len(normals))


@fourier_features.mistake(
    "You multiply the draws by 2γ. That is the variance they need, so multiply by its root."
)
def variance_as_scale(X: Array, normals: Array, gamma: float) -> Any:
    phases = 2 * gamma * X @ normals.T
    return np.hstack([np.cos(phases), np.sin(phases)]) / np.sqrt(len(normals))


@fourier_features.mistake(
    "You divide by √(2R), so a point's kernel with itself comes out as ½. A cosine and its sine "
    "together contribute 1, not 2."
)
def all_columns_counted(X: Array, normals: Array, gamma: float) -> Any:
    phases = np.sqrt(2 * gamma) * X @ normals.T
    return np.hstack([np.cos(phases), np.sin(phases)]) / np.sqrt(2 * len(normals))


@fourier_features.mistake(
    "The factor √(2/R) belongs to the version with random phases and no sines. Here it makes a "
    "point's kernel with itself 2."
)
def factor_of_random_phases(X: Array, normals: Array, gamma: float) -> Any:
    phases = np.sqrt(2 * gamma) * X @ normals.T
    return np.hstack([np.cos(phases), np.sin(phases)]) * np.sqrt(2 / len(normals))


@fourier_features.mistake(
    "You divide each feature by R. An inner product has the factor twice, so divide by √R."
)
def divided_by_r(X: Array, normals: Array, gamma: float) -> Any:
    phases = np.sqrt(2 * gamma) * X @ normals.T
    return np.hstack([np.cos(phases), np.sin(phases)]) / len(normals)


@fourier_features.mistake("Your cosines and sines alternate. All the cosines come first.")
def interleaved(X: Array, normals: Array, gamma: float) -> Any:
    phases = np.sqrt(2 * gamma) * X @ normals.T
    return np.dstack([np.cos(phases), np.sin(phases)]).reshape(len(X), -1) / np.sqrt(len(normals))


def ranked(
    rng: Generator, n: int, positives: int, shift: float = 1, unit: float = 1, centre: float = 0
) -> dict[str, Any]:
    """Distinct scores, in which the positives lead by about `shift` standard deviations."""
    y = draws.labels(rng, n, positives)
    if n <= 5:
        scores = rng.permutation(n) + shift * y * n / 4 + np.arange(n) / 8
    else:
        scores = rng.normal(size=n) + shift * y / 2
    return {"scores": unit * (scores + centre), "y": y}


def ties(rng: Generator) -> Iterator[Case]:
    for n, positives, distinct in [(3, 1, 1), (5, 2, 2), (30, 9, 4), (21, 15, 6)]:
        scores, y = draws.tied(rng, n, distinct), draws.labels(rng, n, positives)
        scores[np.argmax(y)] = scores[np.argmin(y)]
        yield {"scores": scores, "y": y}


@task(
    points=3,
    see=f"{EVALUATION}#the-area-under-the-curve",
    visible=[
        {"scores": np.array([0.5, 3.0, -1.0, 2.0, 1.0]), "y": np.array([1.0, 1, -1, -1, -1])},
        {"scores": np.array([2.0, 2.0, 3.0, 1.0, 2.0]), "y": np.array([1.0, -1, 1, -1, -1])},
        {"scores": np.zeros(3), "y": np.array([-1.0, 1, -1])},
        {"scores": np.array([1.0, 2.0, 3.0, 4.0]), "y": np.array([1.0, -1, 1, -1])},
    ],
    hidden=[
        Group("no ties", each(ranked, (5, 2, 0), (40, 12), (25, 17, -2), (12, 1), (9, 8)), 2),
        Group("tied scores", ties, share=3),
        Group(
            "scores that differ very little",
            each(ranked, (4, 2, 1, 1e-11), (20, 7, 2, 1e-9, 1e9), (15, 9, -2, 1e-11)),
        ),
    ],
    atol=ATOL,
    ruled_out=["sklearn.metrics", "scipy.stats.mannwhitneyu"],
)
def roc_area(scores: Array, y: Array) -> float:
    return evaluation.auc(scores, y)


@roc_area.mistake(
    "You count a tied pair as lost. The curve crosses a block of ties along its diagonal, so half "
    "of the block is below it."
)
def ties_lost(scores: Array, y: Array) -> Any:
    return np.mean(scores[y > 0, None] > scores[y < 0])


@roc_area.mistake("You count a tied pair as won, so a constant score would look perfect.")
def ties_won(scores: Array, y: Array) -> Any:
    return np.mean(scores[y > 0, None] >= scores[y < 0])


@roc_area.mistake(
    "You pass tied examples one at a time, so the result depends on their order in the list. A "
    "threshold passes them all at once."
)
def ties_in_order(scores: Array, y: Array) -> Any:
    ranks = np.argsort(np.argsort(scores, kind="stable"))
    return np.mean(ranks[y > 0, None] > ranks[y < 0])


@roc_area.mistake(
    "You go down the scores one example at a time, so tied examples make a staircase that depends "
    "on their order. The curve has one point for each distinct score."
)
def staircase(scores: Array, y: Array) -> Any:
    positive = y[np.argsort(-scores, kind="stable")] > 0
    return np.mean(np.cumsum(positive)[~positive]) / positive.sum()


@roc_area.mistake("This is the area above the curve. A higher score speaks for +1.")
def area_above(scores: Array, y: Array) -> Any:
    return np.mean(1 - np.sign(scores[y > 0, None] - scores[y < 0])) / 2


@roc_area.mistake("You turn an area below one half into its complement. Return it as it is.")
def never_below_half(scores: Array, y: Array) -> Any:
    return (1 + abs(np.mean(np.sign(scores[y > 0, None] - scores[y < 0])))) / 2


def at_params(
    rng: Generator, n: int, positives: int, slope: float = 1, offset: float = 1
) -> dict[str, Any]:
    case = ranked(rng, n, positives)
    case["scores"][:2] = tidy(rng, 2, 1.5, 3) * [1, -1]  # both signs of as + b
    params = [slope * tidy(rng, None, 1.5, 2.5), offset * tidy(rng, None, -1.5, 1.5)]
    return {"params": np.array(params)} | case


THREE = {"scores": np.array([2.0, -1.0, 0.5]), "y": np.array([1.0, -1.0, -1.0])}


@task(
    points=3,
    see=PLATT,
    visible=[
        {"params": np.array([1.5, -0.5])} | THREE,
        {"params": np.zeros(2)} | THREE,
        {"params": np.array([1000.0, 1.0])} | THREE,
    ],
    hidden=[
        Group("ordinary scores", each(at_params, (5, 2), (30, 8), (12, 9, -0.3)), share=2),
        Group("a class of one, or a = b = 0", each(at_params, (2, 1), (9, 1, 0, 0), (7, 6))),
        Group("as + b in the thousands", each(at_params, (3, 1, 600), (10, 6, -800), (8, 3, 15))),
    ],
    parts=("the value", "the gradient"),
    atol=ATOL,
)
def platt_objective(params: Array, scores: Array, y: Array) -> tuple[float, Array]:
    same = np.sum(y[:, None] == y, axis=1)
    trust, inputs = (same + 1) / (same + 2), np.column_stack([scores, np.ones(len(y))])
    m = y * (inputs @ params)
    value = trust @ losses.logistic(m) + (1 - trust) @ losses.logistic(-m)
    return float(value), y * (logistic.sigmoid(m) - trust) @ inputs


@platt_objective.mistake(
    "Your targets are 1 and 0. Platt softens them by the sizes of the classes."
)
def hard_targets(params: Array, scores: Array, y: Array) -> Any:
    z, o = params[0] * scores + params[1], y > 0
    miss = special.expit(z) - o
    return np.sum(np.logaddexp(0, z) - o * z), np.array([miss @ scores, miss.sum()])


@platt_objective.mistake(
    "You soften both targets by the size N of the whole sample. Each goes by its own class."
)
def whole_sample(params: Array, scores: Array, y: Array) -> Any:
    z, o = params[0] * scores + params[1], np.where(y > 0, len(y) + 1, 1) / (len(y) + 2)
    miss = special.expit(z) - o
    return np.sum(np.logaddexp(0, z) - o * z), np.array([miss @ scores, miss.sum()])


@platt_objective.mistake("These are means over the examples. F is their sum.")
def averaged(params: Array, scores: Array, y: Array) -> Any:
    z = params[0] * scores + params[1]
    o = np.where(y > 0, 1 - 1 / (np.sum(y > 0) + 2), 1 / (np.sum(y < 0) + 2))
    miss = (special.expit(z) - o) / len(y)
    return np.mean(np.logaddexp(0, z) - o * z), np.array([miss @ scores, miss.sum()])


@platt_objective.mistake(
    "The value is right, but the gradient points downhill. Raising as + b raises F where the "
    "probability is above its target."
)
def downhill(params: Array, scores: Array, y: Array) -> Any:
    z = params[0] * scores + params[1]
    o = np.where(y > 0, 1 - 1 / (np.sum(y > 0) + 2), 1 / (np.sum(y < 0) + 2))
    miss = o - special.expit(z)
    return np.sum(np.logaddexp(0, z) - o * z), np.array([miss @ scores, miss.sum()])


@platt_objective.mistake(
    "The formulas are right, but far from zero a probability rounds to 0 or 1, and you take the "
    "logarithm of 0. Simplify the logarithms on paper first."
)
def logarithm_of_zero(params: Array, scores: Array, y: Array) -> Any:
    q = special.expit(params[0] * scores + params[1])
    o = np.where(y > 0, 1 - 1 / (np.sum(y > 0) + 2), 1 / (np.sum(y < 0) + 2))
    value = -np.sum(o * np.log(q) + (1 - o) * np.log(1 - q))
    return value, np.array([(q - o) @ scores, np.sum(q - o)])


def probabilities(fit: tuple[float, float], case: Case) -> Array:
    return special.expit(fit[0] * case["scores"] + fit[1])


FIVE = {"scores": np.array([0.0, 1.0, 3.0, 4.0, 7.0]), "y": np.array([-1.0, -1, 1, -1, 1])}


@task(
    points=2,
    see=PLATT,
    visible=[
        {"scores": np.array([-1.0, -1.0, 1.0, 1.0]), "y": np.array([-1.0, -1.0, 1.0, 1.0])},
        FIVE,
        FIVE | {"scores": 1e-7 * FIVE["scores"]},
    ],
    hidden=[
        Group(
            "overlapping, separated or reversed classes",
            each(ranked, (4, 1, 2), (30, 9, 1.5), (16, 10, 8), (20, 6, -2)),
        ),
        Group(
            "tiny or huge scores, or scores far from 0",
            each(ranked, (5, 2, 1, 1e-7), (20, 7, 2, 1e4), (24, 15, 2, 1, 100), (9, 4, 3, 1e-7, 9)),
        ),
    ],
    certificate=probabilities,
    rtol=1e-3,
    atol=1e-3,
    uses=["platt_objective"],
    ruled_out=["sklearn.calibration"],
)
def platt_scaling(scores: Array, y: Array) -> tuple[float, float]:
    fit = calibration.platt_scaling(scores, y)
    return fit.slope, fit.offset


@platt_scaling.mistake(
    "This is right for ordinary scores. For tiny ones the gradient in a is tiny too, and the "
    "optimiser stops before it has moved a. Standardise the scores first."
)
def raw_scores(scores: Array, y: Array) -> Any:
    return optimize.minimize(platt_objective, np.zeros(2), args=(scores, y), jac=True).x


@platt_scaling.mistake(
    "These are the slope and the offset for the standardised scores. Translate them back."
)
def not_translated(scores: Array, y: Array) -> Any:
    u = (scores - scores.mean()) / scores.std()
    return optimize.minimize(platt_objective, np.zeros(2), args=(u, y), jac=True).x


@platt_scaling.mistake(
    "The slope is right, but the offset is still that of the centred scores. Subtracting their "
    "mean has moved it."
)
def offset_not_translated(scores: Array, y: Array) -> Any:
    u = (scores - scores.mean()) / scores.std()
    a, b = optimize.minimize(platt_objective, np.zeros(2), args=(u, y), jac=True).x
    return a / scores.std(), b


@platt_scaling.mistake(
    "The slope is right, but you correct the offset with the slope for the standardised scores. "
    "The mean is in the original units, so it needs the translated slope."
)
def offset_in_wrong_units(scores: Array, y: Array) -> Any:
    u = (scores - scores.mean()) / scores.std()
    a, b = optimize.minimize(platt_objective, np.zeros(2), args=(u, y), jac=True).x
    return a / scores.std(), b - a * scores.mean()
