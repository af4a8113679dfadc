"""The tasks of 06-kernels."""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.random import Generator

from slmcourse import draws
from slmcourse.draws import each, tidy
from slmcourse.tasks import Case, Formula, Group, task
from slmlib import kernels, svm

Array = np.ndarray

CHAPTER = "10-kernel-trick"
PREDICTING = f"{CHAPTER}#predicting-with-a-kernel"
PAIRWISE = "sklearn.metrics.pairwise"

TWO_SETS = {
    "A": np.array([[1.0, 0.0], [1.0, 2.0]]),
    "B": np.array([[0.0, 1.0], [2.0, -1.0], [1.0, 0.0]]),
}


def inputs(rng: Generator, n: int, d: int, c: float | None = None, scale: float = 1) -> Case:
    """Entries of both signs, different in size, so that no two features can pass for each other."""
    X = draws.labels(rng, n * d) * rng.choice(np.arange(3, 8 + n * d), n * d, replace=False) / 2
    return {"X": scale * X.reshape(n, d), "c": c or tidy(rng, low=2.5, high=6)}


def zeros_and_repeats(rng: Generator, d: int) -> Case:
    case = inputs(rng, 1, d)
    X = case["X"] * [[1], [0], [1]]
    X[:, rng.integers(d)] = 0
    return {"X": X, "c": case["c"]}


@task(
    points=3,
    see=f"{CHAPTER}#the-polynomial-kernel",
    visible=[
        {"X": np.array([[1.0, 3.0]]), "c": 2.0},
        {"X": np.array([[2.0], [-1.0]]), "c": 0.5},
        {"X": np.array([[1.0, 2.0, 3.0, 5.0]]), "c": 1.0},
    ],
    hidden=[
        Group(
            "two or three features",
            each(inputs, (1, 2), (2, 2, 0.25), (3, 3, 1.0), (7, 3)),
            share=2,
        ),
        Group("one feature", each(inputs, (1, 1), (4, 1, 0.3))),
        Group("four or more features", each(inputs, (1, 4), (4, 4, 0.75), (2, 12))),
        Group("zeros and repeated rows", each(zeros_and_repeats, 3, 4)),
        Group(
            "very small or very large numbers",
            each(inputs, (1, 2, 1e-10), (1, 2, 1e8), (2, 3, None, 1e-3), (2, 2, None, 1e6)),
        ),
    ],
)
def quadratic_features(X: Array, c: float) -> Array:
    last = X.shape[1]  # the library treats the constant as one more input
    pairs = list(combinations_with_replacement(range(last + 1), 2))
    block = [2 + (d == last) if e == last else int(d != e) for d, e in pairs]
    return kernels.Polynomial(2, c).features(X)[:, np.argsort(block, kind="stable")]


@quadratic_features.mistake(
    "These are the bare monomials. They need factors, so that the inner product has the "
    "coefficients 2, 2c and c² of the expansion."
)
def bare_monomials(X: Array, c: float) -> Array:
    d, e = np.triu_indices(X.shape[1], 1)
    return np.column_stack([X**2, X[:, d] * X[:, e], X, np.ones(len(X))])


@quadratic_features.mistake(
    "These factors are the coefficients of the expansion as they stand. But both points bring "
    "their factor to the inner product, so it counts twice."
)
def without_roots(X: Array, c: float) -> Array:
    d, e = np.triu_indices(X.shape[1], 1)
    return np.column_stack([X**2, 2 * X[:, d] * X[:, e], 2 * c * X, np.full(len(X), c**2)])


@quadratic_features.mistake("Your factors are those for c = 1. The last two blocks depend on c.")
def constant_ignored(X: Array, c: float) -> Array:
    d, e = np.triu_indices(X.shape[1], 1)
    return np.column_stack([X**2, 2**0.5 * X[:, d] * X[:, e], 2**0.5 * X, np.ones(len(X))])


@quadratic_features.mistake(
    "Your constant feature is √c, which adds c to the inner product. The expansion has c²."
)
def root_of_the_constant(X: Array, c: float) -> Array:
    d, e = np.triu_indices(X.shape[1], 1)
    products, constant = 2**0.5 * X[:, d] * X[:, e], np.full(len(X), c**0.5)
    return np.column_stack([X**2, products, (2 * c) ** 0.5 * X, constant])


@quadratic_features.mistake(
    "Your third block has the factor √2·c, which gives 2c² in the inner product. The expansion has "
    "2c."
)
def constant_outside_the_root(X: Array, c: float) -> Array:
    d, e = np.triu_indices(X.shape[1], 1)
    return np.column_stack([X**2, 2**0.5 * X[:, d] * X[:, e], 2**0.5 * c * X, np.full(len(X), c)])


@quadratic_features.mistake(
    "Your products have the factor 1, so each counts once in the inner product. The expansion "
    "counts it twice."
)
def products_without_factor(X: Array, c: float) -> Array:
    d, e = np.triu_indices(X.shape[1], 1)
    return np.column_stack([X**2, X[:, d] * X[:, e], (2 * c) ** 0.5 * X, np.full(len(X), c)])


@quadratic_features.mistake(
    "Your products come in the order (1,2), (1,3), (2,3), (1,4), … All pairs that begin with 1 "
    "must come first."
)
def pairs_by_second_index(X: Array, c: float) -> Array:
    e, d = np.tril_indices(X.shape[1], -1)
    products = 2**0.5 * X[:, d] * X[:, e]
    return np.column_stack([X**2, products, (2 * c) ** 0.5 * X, np.full(len(X), c)])


def two_sets(rng: Generator, n: int, m: int, d: int) -> tuple[Array, Array]:
    """Halves for a tiny case, else hundredths. The first rows lie in opposite orthants."""
    step = 0.5 if (n + m) * d <= 8 else 0.01
    A, B = (tidy(rng, (rows, d), -1.5, 1.5, step) for rows in (n, m))
    B[0] = -np.sign(A[0]) * tidy(rng, d, 1.5, 2.5)
    return A, B


def polynomial(
    rng: Generator, shape: tuple[int, int, int], degree: int, c: float, scale: float = 1
) -> Case:
    A, B = two_sets(rng, *shape)
    return {"A": scale * A, "B": scale * B, "degree": degree, "c": c}


def ordinary_polynomials(rng: Generator) -> Iterator[Case]:
    yield polynomial(rng, (2, 2, 2), 2, tidy(rng, low=1.5, high=4))
    yield polynomial(rng, (2, 2, 2), 3, 0.25)  # a negative number under an odd power
    yield polynomial(rng, (3, 5, 3), 3, 1.0)
    yield polynomial(rng, (5, 2, 4), 2, 0.3)
    case = polynomial(rng, (3, 3, 2), 4, tidy(rng, low=1.5, high=4))
    yield {**case, "B": case["A"].copy()}


@task(
    points=1,
    see=f"{CHAPTER}#the-polynomial-kernel",
    visible=[
        TWO_SETS | {"degree": 2, "c": 2.0},
        {"A": np.array([[2.0]]), "B": np.array([[-1.0], [0.5]]), "degree": 3, "c": 0.0},
    ],
    hidden=[
        Group("two sets of points", ordinary_polynomials, share=2),
        Group("c = 0", each(polynomial, ((2, 2, 2), 3), ((3, 4, 3), 2), ((3, 2, 2), 1), c=0.0)),
        Group(
            "single points",
            each(polynomial, ((1, 1, 2), 2), ((1, 3, 1), 1), ((3, 1, 3), 3), c=1.5),
        ),
        Group(
            "high degrees and extreme scales",
            each(
                polynomial,
                ((1, 2, 1), 7, 0.25),
                ((2, 2, 2), 12, 0.75),
                ((2, 2, 1), 3, 1e4, 1e3),
                ((2, 1, 2), 1, 1e-5, 1e-2),
            ),
        ),
    ],
    ruled_out=[f"{PAIRWISE}.polynomial_kernel", f"{PAIRWISE}.pairwise_kernels"],
)
def polynomial_gram(A: Array, B: Array, degree: int, c: float) -> Array:
    return kernels.Polynomial(degree, c)(A, B)


@polynomial_gram.mistake("This is what you get if c is added after the power. It belongs inside.")
def constant_outside(A: Array, B: Array, degree: int, c: float) -> Array:
    return (A @ B.T) ** degree + c


@polynomial_gram.mistake("This is the transpose: the rows belong to A and the columns to B.")
def transposed(A: Array, B: Array, degree: int, c: float) -> Array:
    return (B @ A.T + c) ** degree


@polynomial_gram.mistake("This is the kernel for c = 1, whatever c is given.")
def constant_fixed(A: Array, B: Array, degree: int, c: float) -> Array:
    return (A @ B.T + 1) ** degree


@polynomial_gram.mistake("This is the kernel of degree 2, whatever degree is given.")
def degree_fixed(A: Array, B: Array, degree: int, c: float) -> Array:
    return (A @ B.T + c) ** 2


@polynomial_gram.mistake(
    "Your exponent runs 1, 2, 4, 8, … as the degree runs 1, 2, 3, 4, … That happens if each step "
    "multiplies the result by itself."
)
def repeated_squaring(A: Array, B: Array, degree: int, c: float) -> Array:
    return (A @ B.T + c) ** 2 ** (degree - 1)


@polynomial_gram.mistake(
    "This is what you get if a negative aᵀb + c is replaced by 0. A kernel's values may be "
    "negative."
)
def base_clipped(A: Array, B: Array, degree: int, c: float) -> Array:
    return np.maximum(A @ B.T + c, 0) ** degree


def gaussian(
    rng: Generator, shape: tuple[int, int, int], gamma: float | None = None, scale: float = 1
) -> Case:
    """γ shrinks as the points grow, so that the values stay clear of 0 and 1."""
    A, B = two_sets(rng, *shape)
    gamma = gamma or tidy(rng, low=0.1, high=0.4, step=0.05)
    return {"A": scale * A, "B": scale * B, "gamma": float(f"{gamma / scale**2:.3g}")}


def far_points(rng: Generator, shape: tuple[int, int, int], origin: float) -> Case:
    """On this grid, expanding the square gives 0 in any order of summation."""
    case = gaussian(rng, shape)
    return {**case} | {name: origin + np.round(4 * case[name]) / 4 for name in "AB"}


def equal_and_distant(rng: Generator) -> Iterator[Case]:
    case = gaussian(rng, (2, 2, 2))
    yield {**case, "B": case["A"].copy()}
    case = gaussian(rng, (3, 2, 2))
    A, B = case["A"], case["B"]
    yield {**case, "A": A[[0, 1, 0]], "B": np.array([B[0], A[0], A[1] + 500])}


@task(
    points=3,
    see=f"{CHAPTER}#the-gaussian-kernel",
    visible=[
        TWO_SETS | {"gamma": 0.25},
        {"A": np.array([[1e9]]), "B": np.array([[1e9], [1e9 + 1]]), "gamma": 1.0},
    ],
    hidden=[
        Group(
            "ordinary points",
            each(gaussian, ((2, 2, 2),), ((4, 4, 4), 1.0), ((3, 6, 2), 2.5), ((5, 2, 3),)),
            share=2,
        ),
        Group("single points", each(gaussian, ((1, 1, 2),), ((1, 4, 3),), ((3, 1, 1),))),
        Group("equal points and distant ones", equal_and_distant),
        Group(
            "very small or very large γ",
            each(
                gaussian, ((1, 2, 2), None, 1e6), ((2, 2, 2), None, 1e-6), ((3, 4, 3), None, 1e-3)
            ),
        ),
        Group(
            "points far from the origin",
            each(far_points, ((1, 2, 1), 2**30), ((3, 3, 2), 2**30), ((4, 3, 2), -(2**30))),
            share=2,
        ),
    ],
    ruled_out=[f"{PAIRWISE}.rbf_kernel", f"{PAIRWISE}.pairwise_kernels"],
)
def gaussian_gram(A: Array, B: Array, gamma: float) -> Array:
    return kernels.Gaussian(gamma)(A, B)


@gaussian_gram.mistake(
    "This is what you get if the exponent holds the distance and not its square."
)
def distance_not_squared(A: Array, B: Array, gamma: float) -> Array:
    return np.exp(-gamma * np.linalg.norm(A[:, None] - B, axis=2))


@gaussian_gram.mistake(
    "This is what you get if the differences are added up first and squared afterwards. That is "
    "not the squared distance."
)
def square_of_the_sum(A: Array, B: Array, gamma: float) -> Array:
    return np.exp(-gamma * np.sum(A[:, None] - B, axis=2) ** 2)


@gaussian_gram.mistake(
    "This is what you get if the squared distance is divided by γ, as some texts do by σ. Here γ = "
    "1/σ multiplies."
)
def divided_by_gamma(A: Array, B: Array, gamma: float) -> Array:
    return np.exp(-np.sum((A[:, None] - B) ** 2, axis=2) / gamma)


@gaussian_gram.mistake("Your exponent has the ½ of the normal density. This kernel has none.")
def halved_exponent(A: Array, B: Array, gamma: float) -> Array:
    return np.exp(-gamma * np.sum((A[:, None] - B) ** 2, axis=2) / 2)


@gaussian_gram.mistake(
    "Far from the origin, your distances are lost to rounding. That happens in ‖a‖² + ‖b‖² − 2aᵀb, "
    "and in float32. Subtract the points as they are given, before you square.",
    see=f"{CHAPTER}#pitfall-a-kernel-lost-to-rounding",
)
def expanded_square(A: Array, B: Array, gamma: float) -> Array:
    return np.exp(-gamma * (np.sum(A**2, axis=1)[:, None] + np.sum(B**2, axis=1) - 2 * A @ B.T))


@gaussian_gram.mistake("This is what you get if the squared distance is squared once more.")
def distance_squared_twice(A: Array, B: Array, gamma: float) -> Array:
    return np.exp(-gamma * np.sum((A[:, None] - B) ** 2, axis=2) ** 2)


@gaussian_gram.mistake("Your exponent has γ² in place of γ, as when γ stands inside the square.")
def gamma_squared(A: Array, B: Array, gamma: float) -> Array:
    return np.exp(-np.sum((gamma * (A[:, None] - B)) ** 2, axis=2))


@gaussian_gram.mistake(
    "This is what you get if the squared differences are averaged over the features. The squared "
    "distance is their sum."
)
def mean_of_squares(A: Array, B: Array, gamma: float) -> Array:
    return np.exp(-gamma * np.mean((A[:, None] - B) ** 2, axis=2))


def equal_angles(rng: Generator, n: int, cosine: float) -> Case:
    """Its eigenvalues are in proportion 1 − cosine, n − 1 times over, and 1 + (n − 1) cosine."""
    return {"K": tidy(rng, low=1, high=20) * np.where(np.eye(n), 1, cosine)}


def flawed(rng: Generator, least: float, skew: float = 0, scale: float = 1) -> Case:
    """The least eigenvalue and the asymmetry, relative to the size of the entries."""
    size, (i, j) = scale * tidy(rng, low=1, high=9, step=0.25), rng.permutation(2)
    K = np.diag([size, least * size])
    K[i, j] = skew * size  # opposite a 0, where the relative tolerance of np.allclose has no say
    return {"K": K}


def clear_cases(rng: Generator) -> Iterator[Case]:
    yield {"K": draws.positive_definite(rng, 6, 0.1, 5)}
    yield equal_angles(rng, 2, -0.5)
    yield equal_angles(rng, 3, 2)  # positive entries and determinant
    yield equal_angles(rng, 3, -0.75)  # every 2 × 2 block on the diagonal is definite
    for corner in ((0, 2), (2, 0)):  # either triangle alone is that of a Gram matrix
        K = equal_angles(rng, 3, 0.5)["K"]
        K[corner] /= 2
        yield {"K": K}


def singular_cases(rng: Generator) -> Iterator[Case]:
    x = draws.labels(rng, 8) * rng.uniform(0.5, 3, 8)
    yield {"K": np.outer(x, x)}
    yield flawed(rng, 0)
    yield {"K": np.zeros((rng.integers(2, 6),) * 2)}
    yield {"K": np.diag([0, tidy(rng, high=-0.5, low=-20)])}  # no leading minor is negative
    yield {"K": tidy(rng, (1, 1), 0.5, 20)}
    yield {"K": tidy(rng, (1, 1), -20, -0.5)}


@task(
    points=3,
    see=f"{CHAPTER}#which-functions-are-kernels",
    visible=[
        {"K": np.array([[2.0, -1.0], [-1.0, 2.0]])},
        {"K": np.array([[1.0, 2.0], [2.0, 1.0]])},
        {"K": np.array([[2.0, 1.0], [0.0, 2.0]])},
        {"K": np.array([[1.0, 0.0], [0.0, -1e-12]])},
        {"K": np.array([[1e12, 0.0], [0.0, -1.0]])},
        {"K": np.array([[1e-11, 0.0], [0.0, -1e-11]])},
        {"K": np.array([[2e-11, 1e-11], [0.0, 2e-11]])},
        {"K": np.array([[2.0, 1e-14], [0.0, 2.0]])},
        {"K": np.array([[0.0]])},
        {"K": np.array([[1.0, 0.0], [0.0, 0.0]])},
    ],
    hidden=[
        Group("definite, indefinite and asymmetric matrices", clear_cases, share=2),
        Group("singular, zero and 1 × 1 matrices", singular_cases),
        Group(
            "small errors on either side of the tolerances",
            each(flawed, -3e-10, -3e-7, (0.5, 3e-10), (0.5, 3e-7)),
        ),
        Group(
            "very large entries", each(flawed, -1e-12, (0.5, 1e-12), -1e-3, scale=1e11), share=0.5
        ),
        Group("very small entries", each(flawed, 0.5, -1e-3, (0.5, 1e-3), scale=1e-12), share=0.5),
    ],
)
def is_gram_matrix(K: Array) -> bool:
    return kernels.is_positive_semidefinite(K)


@is_gram_matrix.mistake(
    "You accept matrices that are not symmetric. The eigenvalues from one triangle, or from (K + "
    "Kᵀ)/2, cannot reveal that."
)
def symmetry_untested(K: Array) -> bool:
    values = np.linalg.eigvalsh(K)
    return values.min() >= -1e-8 * np.abs(values).max()


@is_gram_matrix.mistake(
    "You reject a negative eigenvalue even if it is only a rounded zero. Look at the size and the "
    "sign of your threshold."
)
def no_tolerance(K: Array) -> bool:
    return np.abs(K - K.T).max() <= 1e-8 * np.abs(K).max() and np.linalg.eigvalsh(K).min() >= 0


@is_gram_matrix.mistake(
    "Your verdict on the eigenvalues changes with the units, as it does with a fixed tolerance. "
    "The tolerance must follow the size of the eigenvalues."
)
def absolute_tolerance(K: Array) -> bool:
    return np.abs(K - K.T).max() <= 1e-8 * np.abs(K).max() and np.linalg.eigvalsh(K).min() >= -1e-8


@is_gram_matrix.mistake(
    "Your verdict on symmetry changes with the units, as it does with a fixed tolerance such as "
    "that of np.allclose. The tolerance must follow the size of the entries."
)
def absolute_symmetry(K: Array) -> bool:
    values = np.linalg.eigvalsh(K)
    return np.allclose(K, K.T) and values.min() >= -1e-8 * np.abs(values).max()


@is_gram_matrix.mistake(
    "Your verdicts on symmetry and on the eigenvalues both change with the units, as they do with "
    "fixed tolerances such as that of np.allclose."
)
def both_tolerances_absolute(K: Array) -> bool:
    return np.allclose(K, K.T) and np.linalg.eigvalsh(K).min() >= -1e-8


@is_gram_matrix.mistake(
    "You reject an asymmetry that is within the tolerance, as an exact comparison does, or one "
    "relative to each entry. The tolerance comes from the largest entry."
)
def exact_symmetry(K: Array) -> bool:
    values = np.linalg.eigvalsh(K)
    return np.array_equal(K, K.T) and values.min() >= -1e-8 * np.abs(values).max()


@is_gram_matrix.mistake(
    "You reject the zero matrix. Its tolerances are 0, so a value equal to a threshold must pass, "
    "and nothing can be divided by its size."
)
def strict_thresholds(K: Array) -> bool:
    values = np.linalg.eigvalsh(K)
    is_symmetric = np.abs(K - K.T).max() < 1e-8 * np.abs(K).max()
    return is_symmetric and values.min() > -1e-8 * np.abs(values).max()


@is_gram_matrix.mistake(
    "Your verdicts follow the signs of the entries. Positive semidefinite is about the eigenvalues."
)
def signs_of_entries(K: Array) -> bool:
    return np.allclose(K, K.T) and K.min() >= 0


@is_gram_matrix.mistake(
    "You reject singular matrices, as happens if the threshold for the eigenvalues lies above 0. "
    "It should lie just below."
)
def threshold_above_zero(K: Array) -> bool:
    values = np.linalg.eigvalsh(K)
    is_symmetric = np.abs(K - K.T).max() <= 1e-8 * np.abs(K).max()
    return is_symmetric and values.min() >= 1e-8 * np.abs(values).max()


@is_gram_matrix.mistake(
    "You accept only positive definite matrices. An eigenvalue of 0, or a rounded 0, must pass too."
)
def definite_only(K: Array) -> bool:
    values = np.linalg.eigvalsh(K)
    is_symmetric = np.abs(K - K.T).max() <= 1e-8 * np.abs(K).max()
    return is_symmetric and values.min() > 1e-14 * np.abs(values).max()


@is_gram_matrix.mistake(
    "You accept indefinite matrices, as happens if one passing eigenvalue is enough, such as the "
    "largest. All must pass."
)
def one_eigenvalue_suffices(K: Array) -> bool:
    values = np.linalg.eigvalsh(K)
    is_symmetric = np.abs(K - K.T).max() <= 1e-8 * np.abs(K).max()
    return is_symmetric and values.max() >= -1e-8 * np.abs(values).max()


# Optima, as αᵢyᵢ/C.
MIXED = [1, -0.25, -0.75, 0]  # the free ones all have one label
LARGER = [1, 1, -1, 0.25, -0.5, -0.75, 0, 0, 0]


def with_optimum(
    rng: Generator, votes: list[float], C: float, *, rank: int = 1, sign: int | None = None
) -> dict[str, Any]:
    """A problem built around its solution, so that each edge is certain and nothing is solved.

    The margins meet the KKT conditions. The first feature gives them, and the others have weight 0.
    """
    n = len(votes)
    signed = (sign or rng.choice([-1, 1])) * np.array(votes, dtype=float)
    share, y = abs(signed), np.where(signed == 0, draws.labels(rng, n), np.sign(signed))
    outside, inside = rng.choice([1.5, 2.5], n), tidy(rng, n, 0.25, 0.75, 0.25)
    margins = np.select([share == 0, share == 1], [outside, inside], 1)
    if share[0] == 1:
        margins[0] += 1 - share @ margins  # the divisor below becomes C, which keeps K round
    others = np.diag(tidy(rng, n, 1, 2, 1))[:, 1:rank]
    others[0] = -signed @ others / signed[0]
    b = rng.choice([-1.5, -0.5, 0.5, 1.5])  # ±1 would give some free points the feature 0
    features = np.column_stack([y * margins - b, others])
    order = rng.permutation(n)
    K = features[order] @ features[order].T / (C * (share @ margins))
    return {"alpha": C * share[order], "K": K, "y": y[order], "C": C}


def dual(rng: Generator, votes: list[float], C: float, **options: Any) -> Case:
    case = with_optimum(rng, votes, C, **{"rank": len(votes)} | options)
    return draws.only(case, "K", "y", "C")


def ordinary_duals(rng: Generator) -> Iterator[Case]:
    yield dual(rng, MIXED, 2.0, sign=1)
    yield dual(rng, LARGER, 0.5, sign=-1)
    y = draws.labels(rng, 20)
    X = rng.normal(size=(20, 3)) + 0.3 * y[:, None]
    yield {"K": kernels.Gaussian(0.5)(X, X), "y": y, "C": 1.0}


def singular_duals(rng: Generator) -> Iterator[Case]:
    yield dual(rng, MIXED, 2.0, rank=2, sign=-1)  # singular without a repeated row
    case = dual(rng, LARGER, 4.0, rank=3, sign=1)
    # A copy with the same label may share a multiplier. One with the other label contradicts it.
    rows = np.append(np.arange(len(LARGER)), [0, 1])
    y = np.append(case["y"], case["y"][:2] * [1, -1])
    yield {**case, "K": case["K"][np.ix_(rows, rows)], "y": y}


def dual_certificate(alpha: Array, case: Case) -> tuple[float, float, float, Array]:
    K, y, C = case["K"], case["y"], case["C"]
    outside = np.abs(alpha - np.clip(alpha, 0, C)).max()
    objective = svm.dual_objective(alpha, K, y, kernel="precomputed")
    return outside, alpha @ y, objective, K @ (alpha * y)


ONE_AND_TWO = np.array([1.0, -1.0, -1.0])
BANDED = np.array([[2.0, 1.0, 0.0], [1.0, 2.0, 2.0], [0.0, 2.0, 4.0]])


@task(
    points=4,
    see=f"{CHAPTER}#the-kernel-dual",
    visible=[
        {"K": np.eye(3), "y": ONE_AND_TWO, "C": 10.0},
        {"K": np.eye(3), "y": ONE_AND_TWO, "C": 1.0},
        {"K": BANDED, "y": ONE_AND_TWO, "C": 5.0},
    ],
    hidden=[
        Group("invertible Gram matrices", ordinary_duals, share=2),
        Group("singular Gram matrices", singular_duals),
        Group("small C, and C = 10", each(dual, ([1, 1, -1, -1, 0], 0.05), (MIXED, 10.0))),
        Group(
            "large entries in K and small multipliers",
            each(dual, ([0.0025, -0.0025], 8.0), ([0.01, -0.005, -0.005, 0, 0], 2.0)),
        ),
    ],
    atol=5e-3,
    rtol=1e-3,
    certificate=dual_certificate,
    parts=("the bounds on α", "the balance Σαy = 0", "the objective", "the sums Σⱼ αⱼyⱼKᵢⱼ"),
    ruled_out=["sklearn.svm"],
)
def kernel_dual(K: Array, y: Array, C: float) -> Array:
    return svm.soft_margin_dual(K, y, C, kernel="precomputed").alpha


@kernel_dual.mistake("This is the optimum without the ½ in front of the double sum.")
def without_half(K: Array, y: Array, C: float) -> Array:
    import cvxpy as cp

    a = cp.Variable(len(y))
    gain = cp.sum(a) - cp.quad_form(cp.multiply(a, y), cp.psd_wrap(K))
    cp.Problem(cp.Maximize(gain), [a >= 0, a <= C, a @ y == 0]).solve(solver=cp.CLARABEL)
    return a.value


@kernel_dual.mistake("This is the dual without an offset. With one, Σ αᵢyᵢ = 0 is a constraint.")
def without_balance(K: Array, y: Array, C: float) -> Array:
    import cvxpy as cp

    a = cp.Variable(len(y))
    gain = cp.sum(a) - cp.quad_form(cp.multiply(a, y), cp.psd_wrap(K)) / 2
    cp.Problem(cp.Maximize(gain), [a >= 0, a <= C]).solve(solver=cp.CLARABEL)
    return a.value


@kernel_dual.mistake("This is the hard margin: your multipliers are not capped at C.")
def without_cap(K: Array, y: Array, C: float) -> Array:
    import cvxpy as cp

    a = cp.Variable(len(y))
    gain = cp.sum(a) - cp.quad_form(cp.multiply(a, y), cp.psd_wrap(K)) / 2
    cp.Problem(cp.Maximize(gain), [a >= 0, a @ y == 0]).solve(solver=cp.CLARABEL)
    return a.value


@kernel_dual.mistake(
    "This is the optimum if the labels are missing from the double sum, or cancel there, as they "
    "do in y * K * y. Its terms are αᵢαⱼyᵢyⱼKᵢⱼ."
)
def unsigned_double_sum(K: Array, y: Array, C: float) -> Array:
    import cvxpy as cp

    a = cp.Variable(len(y))
    gain = cp.sum(a) - cp.quad_form(a, cp.psd_wrap(K)) / 2
    cp.Problem(cp.Maximize(gain), [a >= 0, a <= C, a @ y == 0]).solve(solver=cp.CLARABEL)
    return a.value


@kernel_dual.mistake(
    "This is the optimum if the rows of K are taken for points. K already holds the inner products."
)
def gram_as_features(K: Array, y: Array, C: float) -> Array:
    import cvxpy as cp

    a = cp.Variable(len(y))
    gain = cp.sum(a) - cp.sum_squares(K @ cp.multiply(a, y)) / 2
    cp.Problem(cp.Maximize(gain), [a >= 0, a <= C, a @ y == 0]).solve(solver=cp.CLARABEL)
    return a.value


@kernel_dual.mistake("This is the optimum if the multipliers may be negative.")
def without_lower_bound(K: Array, y: Array, C: float) -> Array:
    import cvxpy as cp

    a = cp.Variable(len(y))
    gain = cp.sum(a) - cp.quad_form(cp.multiply(a, y), cp.psd_wrap(K)) / 2
    cp.Problem(cp.Maximize(gain), [a <= C, a @ y == 0]).solve(solver=cp.CLARABEL)
    return a.value


@kernel_dual.mistake("This is the optimum with the cap C/N. Here the cap is C.")
def cap_divided_by_n(K: Array, y: Array, C: float) -> Array:
    import cvxpy as cp

    a = cp.Variable(len(y))
    gain = cp.sum(a) - cp.quad_form(cp.multiply(a, y), cp.psd_wrap(K)) / 2
    cp.Problem(cp.Maximize(gain), [a >= 0, a <= C / len(y), a @ y == 0]).solve(solver=cp.CLARABEL)
    return a.value


@kernel_dual.mistake(
    "This is what you get if the multipliers are cut off at C after solving. That upsets the "
    "others, so the solver must know of the cap."
)
def clipped_afterwards(K: Array, y: Array, C: float) -> Array:
    import cvxpy as cp

    a = cp.Variable(len(y))
    gain = cp.sum(a) - cp.quad_form(cp.multiply(a, y), cp.psd_wrap(K)) / 2
    cp.Problem(cp.Maximize(gain), [a >= 0, a @ y == 0]).solve(solver=cp.CLARABEL)
    return np.minimum(a.value, C)


def rounded(rng: Generator, votes: list[float], C: float, error: float) -> Case:
    """Zeros and caps move into the box by `error` times C, or out of it if that is negative."""
    case = with_optimum(rng, votes, C)
    alpha = case["alpha"]
    return case | {"alpha": alpha + error * C * (1.0 * (alpha == 0) - (alpha == C))}


def exact_optima(rng: Generator) -> Iterator[Case]:
    yield with_optimum(rng, MIXED, 2.0, sign=1)
    yield with_optimum(rng, MIXED, 0.5, sign=-1)
    yield with_optimum(rng, [0.25, -0.25], 4.0)
    yield with_optimum(rng, LARGER, 1.0, rank=9)
    yield with_optimum(rng, [1, -1, 0.5, -0.5, 0, 0], 10.0, rank=3)


ON_A_LINE = {
    "K": np.outer([0.0, 1, 2, 3, 6], [0.0, 1, 2, 3, 6]),
    "y": np.array([-1.0, 1, -1, 1, 1]),
    "C": 9.0,
}
LARGE_C = {"y": ONE_AND_TWO, "C": 1000.0}
LINE_ALPHA = np.array([29 / 9, 9, 9, 29 / 9, 0])


@task(
    points=2,
    see=PREDICTING,
    visible=[
        {"alpha": np.array([1.0, 0.5, 0.5]), "K": np.eye(3), "y": ONE_AND_TWO, "C": 1.0},
        ON_A_LINE | {"alpha": LINE_ALPHA},
        ON_A_LINE | {"alpha": LINE_ALPHA.clip(1e-9, 9 - 1e-9)},
        {"alpha": np.array([1 - 1e-9, 0.5, 0.5]), "K": np.eye(3), "y": ONE_AND_TWO, "C": 1.0},
        {"alpha": np.array([999.998, 499.999, 499.999]), "K": np.eye(3) / 1e3} | LARGE_C,
    ],
    hidden=[
        Group("exact multipliers", exact_optima, share=2),
        Group(
            "multipliers with a solver's rounding",
            each(
                rounded,
                (MIXED, 1.0, 1e-9),
                (MIXED, 2.0, 2e-6),
                (LARGER, 0.5, 1e-9),
                (MIXED, 4.0, -1e-9),
            ),
            share=2,
        ),
        Group(
            "very small or very large C",
            each(rounded, (MIXED, 1e-6, 0), (LARGER, 1e-5, 1e-7), (MIXED, 1e4, 2e-6)),
        ),
        Group(
            "free multipliers close to 0 or to C",
            each(
                with_optimum,
                ([8e-4, -8e-4], 2.5),
                ([1, -1, 8e-4, -8e-4, 0], 0.5),
                ([1, 1, -1, -1, 0.9992, -0.9992], 5.0),
                ([1, -8e-4, -0.9992, 0], 1.0),
            ),
        ),
    ],
    atol=1e-4,
    ruled_out=["sklearn.svm"],
)
def kernel_offset(alpha: Array, K: Array, y: Array, C: float) -> float:
    # The library has its own threshold for a free multiplier.
    return np.mean((y - K @ (alpha * y))[np.abs(alpha / C - 0.5) < 0.5 - 1e-4])


@kernel_offset.mistake(
    "This is the mean over all support vectors. Those with α = C need not lie on the edge of the "
    "band."
)
def capped_included(alpha: Array, K: Array, y: Array, C: float) -> float:
    return np.mean((y - K @ (alpha * y))[alpha > 1e-4 * C])


@kernel_offset.mistake(
    "This is what you get if rounded zeros and caps pass for free, as they do in the exact test 0 "
    "< α < C."
)
def exact_bounds(alpha: Array, K: Array, y: Array, C: float) -> float:
    return np.mean((y - K @ (alpha * y))[(alpha > 0) & (alpha < C)])


@kernel_offset.mistake(
    "This is what you get if the sum over j has only the free support vectors. The capped ones "
    "vote in the score too."
)
def only_free_votes(alpha: Array, K: Array, y: Array, C: float) -> float:
    free = np.minimum(alpha, C - alpha) > 1e-4 * C
    return np.mean(y[free] - K[free][:, free] @ (alpha * y)[free])


@kernel_offset.mistake(
    "This is what you get if the sum has the label yᵢ where it needs yⱼ. Note that K @ alpha * y "
    "means (Kα)y."
)
def label_outside_the_sum(alpha: Array, K: Array, y: Array, C: float) -> float:
    return np.mean((y - K @ alpha * y)[np.minimum(alpha, C - alpha) > 1e-4 * C])


@kernel_offset.mistake(
    "This is what you get if a rounded C passes for free. The upper bound needs the tolerance too."
)
def exact_cap(alpha: Array, K: Array, y: Array, C: float) -> float:
    return np.mean((y - K @ (alpha * y))[(alpha > 1e-4 * C) & (alpha < C)])


@kernel_offset.mistake(
    "This is what you get if a rounded 0 passes for free. The lower bound needs the tolerance too."
)
def exact_zero(alpha: Array, K: Array, y: Array, C: float) -> float:
    return np.mean((y - K @ (alpha * y))[(alpha > 0) & (C - alpha > 1e-4 * C)])


@kernel_offset.mistake(
    "This is what you get if the threshold for a free multiplier is a fixed number. It must grow "
    "and shrink with C."
)
def absolute_threshold(alpha: Array, K: Array, y: Array, C: float) -> float:
    return np.mean((y - K @ (alpha * y))[np.minimum(alpha, C - alpha) > 1e-4])


@kernel_offset.mistake("This is the mean over all points. Only the free support vectors give b.")
def all_points(alpha: Array, K: Array, y: Array, C: float) -> float:
    return np.mean(y - K @ (alpha * y))


@kernel_offset.mistake(
    "This is the sum of the values that the free support vectors give, not their mean."
)
def summed(alpha: Array, K: Array, y: Array, C: float) -> float:
    return np.sum((y - K @ (alpha * y))[np.minimum(alpha, C - alpha) > 1e-4 * C])


@kernel_offset.mistake("This is what you get if the sum over j lacks the labels yⱼ.")
def unsigned_sum(alpha: Array, K: Array, y: Array, C: float) -> float:
    return np.mean((y - K @ alpha)[np.minimum(alpha, C - alpha) > 1e-4 * C])


BELL = Formula("lambda A, B: np.exp(-0.3 * np.sum((A[:, None] - B) ** 2, axis=2))")
CUBIC = Formula("lambda A, B: (A @ B.T) ** 3")


def machine(
    rng: Generator, kernel: Formula, m: int, n: int, d: int, positives: int | None = None
) -> dict[str, Any]:
    X_new, X = two_sets(rng, m, n, d)
    y, alpha = draws.labels(rng, n, positives), rng.choice(np.arange(3, 12), n, replace=False) / 2
    return {"kernel": kernel, "X_new": X_new, "X": X, "y": y, "alpha": alpha, "b": tidy(rng)}


def with_zeros(rng: Generator) -> Iterator[Case]:
    for kernel, m, kept in [(CUBIC, 2, [0, 1, 1]), (BELL, 3, [1, 0, 1, 0, 1]), (BELL, 2, [0, 0])]:
        case = machine(rng, kernel, m, len(kept), 1 + m % 2)
        yield case | {"alpha": case["alpha"] * kept}
    yield machine(rng, CUBIC, 2, 2, 2) | {"b": 0.0}


def extreme_multipliers(rng: Generator) -> Iterator[Case]:
    """A tiny multiplier counts, because its point is far out."""
    for scales in ([1e4, 1e4], [1, 1e4, 1], [1e-2, 1e-2]):
        case, scale = machine(rng, CUBIC, 2, len(scales), 1), np.array(scales)
        yield case | {"X": case["X"] * scale[:, None], "alpha": case["alpha"] / scale**3}


TRAINED = {
    "X": np.array([[1.0], [3.0]]),
    "y": np.array([-1.0, 1.0]),
    "alpha": np.array([0.5, 2.0]),
    "b": -2.0,
}
SMALLER = Formula("lambda A, B: np.minimum(A, B.T)")
FAR_OUT = {"X": np.array([[1.0], [1e4]]), "alpha": np.array([0.5, 1e-12])}


@task(
    points=2,
    see=PREDICTING,
    visible=[
        TRAINED | {"kernel": SMALLER, "X_new": np.array([[0.5], [2.0], [4.0]])},
        TRAINED | {"kernel": SMALLER, "X_new": np.array([[2.5]])},
        TRAINED | FAR_OUT | {"kernel": CUBIC, "X_new": np.array([[1.0], [2.0]])},
    ],
    hidden=[
        Group(
            "Gaussian and cubic kernels",
            each(machine, (CUBIC, 2, 2, 1), (BELL, 4, 4, 2), (BELL, 6, 3, 3), (CUBIC, 3, 7, 2)),
            share=2,
        ),
        Group(
            "one new point or one training point",
            each(machine, (CUBIC, 1, 3, 2), (BELL, 1, 1, 1, 1), (CUBIC, 3, 1, 2, 0)),
        ),
        Group("zero multipliers or a zero offset", with_zeros),
        Group("very small or very large multipliers", extreme_multipliers),
    ],
    ruled_out=["sklearn.svm"],
)
def kernel_scores(
    kernel: Callable, X_new: Array, X: Array, y: Array, alpha: Array, b: float
) -> Array:
    return kernels.gram(kernel, X_new, X) @ (alpha * y) + b


@kernel_scores.mistake(
    "This is what you get if the sum lacks the labels. Each point votes with αⱼyⱼ."
)
def unsigned_votes(
    kernel: Callable, X_new: Array, X: Array, y: Array, alpha: Array, b: float
) -> Array:
    return kernel(X_new, X) @ alpha + b


@kernel_scores.mistake("This is the score without the offset b.")
def offset_forgotten(
    kernel: Callable, X_new: Array, X: Array, y: Array, alpha: Array, b: float
) -> Array:
    return kernel(X_new, X) @ (alpha * y)


@kernel_scores.mistake(
    "These are the scores of w = Σ αⱼyⱼxⱼ, which ignore the kernel. That w serves only the linear "
    "one."
)
def linear_weights(
    kernel: Callable, X_new: Array, X: Array, y: Array, alpha: Array, b: float
) -> Array:
    return X_new @ ((alpha * y) @ X) + b


@kernel_scores.mistake("These are the predicted labels. The task asks for the scores.")
def signs_only(kernel: Callable, X_new: Array, X: Array, y: Array, alpha: Array, b: float) -> Array:
    return np.sign(kernel(X_new, X) @ (alpha * y) + b)


@kernel_scores.mistake(
    "This is what you get if b is added once for each training point. It stands outside the sum."
)
def offset_n_times(
    kernel: Callable, X_new: Array, X: Array, y: Array, alpha: Array, b: float
) -> Array:
    return kernel(X_new, X) @ (alpha * y) + len(X) * b


@kernel_scores.mistake("This is what you get if b is subtracted. Here it is added.")
def offset_subtracted(
    kernel: Callable, X_new: Array, X: Array, y: Array, alpha: Array, b: float
) -> Array:
    return kernel(X_new, X) @ (alpha * y) - b


@kernel_scores.mistake(
    "This is what you get if the votes are averaged over the training points. The score has their "
    "sum."
)
def mean_of_votes(
    kernel: Callable, X_new: Array, X: Array, y: Array, alpha: Array, b: float
) -> Array:
    return kernel(X_new, X) @ (alpha * y) / len(X) + b


@kernel_scores.mistake(
    "This is what you get if small multipliers count as 0. With a large kernel value they matter, "
    "so use all of them as they are."
)
def small_ones_dropped(
    kernel: Callable, X_new: Array, X: Array, y: Array, alpha: Array, b: float
) -> Array:
    return kernel(X_new, X) @ np.where(alpha > 1e-6, alpha * y, 0) + b
