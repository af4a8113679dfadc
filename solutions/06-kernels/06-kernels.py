# %% [markdown]
# # Kernels: a curved boundary from a linear machine
#
# A support vector machine looks at its data only through inner products. In this lab you replace
# them with a kernel, and build every part of the machine that results: the Gram matrix, the dual,
# the offset and the score. On the way you learn to tell a kernel from an impostor. At the end your
# machine identifies penguins, and fails in an instructive way when they are weighed in grams.
#
# Read [chapter 10, "The kernel trick"](book:10-kernel-trick) first, and allow about four hours.
# The functions are worth {{task points}} points, and the written questions {{written points}}.
#
# **How to work.** In each task, replace `raise NotImplementedError()` with your code, run the
# cell, and run the check below it. You may add cells, write helpers, and call your earlier
# functions; an error in one of them costs points only once. Use Python's standard library, NumPy,
# SciPy and cvxpy. scikit-learn's `rbf_kernel`, `polynomial_kernel`, `pairwise_kernels` and
# `sklearn.svm` would do the work for you, and are ruled out. The book's library `slmlib` is not
# available to answers. Leave your arguments as you found them: the experiments use them again, and
# the check tells you if a function changes one.
#
# **Hints.** Where a task gives a goal and no formula, finding the formula is part of the task. Try it
# with a pen first, and with the book closed. The hints cost nothing: open them one at a time, since the
# last gives the formula. The checks' remarks use the same symbols as the hints and the book.
#
# **How it is graded.** Your functions are called on other cases than the checks', of the kinds
# that each task names. Unless a task says otherwise, a number counts as right if it is within
# $10^{-7}$ plus $10^{-5}$ times its size. Shapes must be exactly as the docstring says: `(N,)` is
# not `(N, 1)`, and a single number is not an array of length 1. Warnings cost nothing. Each task
# has 10 seconds, far more than it needs.
#
# **Conventions.** `X`, `A` and `B` are two-dimensional arrays of floats with one point per row,
# even if there is only one point or one feature. The labels `y` have shape `(N,)` and are $-1$ or
# $+1$.

# %% nbgrader={"grade_id": "setup"}
from collections.abc import Callable

import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np

from slmkit import check, datasets, plots, ready, summary

plots.use_style()

# %% [markdown]
# ## Task 1: features, the hard way ({{points}})
#
# To appreciate the trick, do without it once. For $c > 0$, find the feature map of the
# [polynomial kernel](book:10-kernel-trick#the-polynomial-kernel) of degree 2, so that for all inputs
#
# $$\boldsymbol{\phi}(\mathbf{x})^\top\boldsymbol{\phi}(\mathbf{z}) = (\mathbf{x}^\top\mathbf{z} + c)^2.$$
#
# Each feature is a monomial times a positive factor, which you must work out. Use this order:
#
# 1. the $D$ squares $x_1^2, \dots, x_D^2$;
# 2. the products $x_d x_e$ with $d < e$, in the order $(1,2), (1,3), \dots, (1,D), (2,3), \dots$;
# 3. the $D$ inputs $x_1, \dots, x_D$;
# 4. one constant.
#
# Any $D \ge 1$ may occur. With $D = 1$ there are no products. The inputs may be zero or negative,
# and both they and $c$ may be very small or very large.
#
# <details><summary>Hint 1: where to start</summary>
#
# Multiply out $(x_1z_1 + x_2z_2 + c)^2$. Can you write each term as something that depends only on
# $\mathbf{x}$, times the same thing for $\mathbf{z}$?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# $$(\mathbf{x}^\top\mathbf{z} + c)^2 = \sum_d x_d^2 z_d^2 + 2\sum_{d < e} x_d x_e z_d z_e + 2c\sum_d x_d z_d + c^2.$$
#
# A factor in the feature map appears twice in the inner product, once from each point.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# The four blocks are $x_d^2$, then $\sqrt2\,x_d x_e$, then $\sqrt{2c}\,x_d$, and last $c$. Collect the
# columns in a list, and join them with `np.column_stack`.
#
# </details>


# %% nbgrader={"grade_id": "quadratic_features", "solution": true}
def quadratic_features(X: np.ndarray, c: float) -> np.ndarray:
    """The features of each row of X, for c > 0. The result has shape (N, (D + 1)(D + 2)/2)."""
    ### BEGIN SOLUTION
    first, second = np.triu_indices(X.shape[1], 1)
    products = X[:, first] * X[:, second]
    return np.column_stack([X**2, np.sqrt(2) * products, np.sqrt(2 * c) * X, np.full(len(X), c)])
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_quadratic_features", "grade": true}
check("quadratic_features")

# %% [markdown]
# ## Task 2: the polynomial kernel ({{points}})
#
# Now the easy way. Compute the matrix of the
# [polynomial kernel](book:10-kernel-trick#the-polynomial-kernel) between the rows $\mathbf{a}_i$
# of `A` and the rows $\mathbf{b}_j$ of `B`:
#
# $$K_{ij} = (\mathbf{a}_i^\top\mathbf{b}_j + c)^{\text{degree}}.$$
#
# Training compares a set with itself, but prediction compares two different sets, so `A` and `B`
# may have different numbers of rows. The degree is a whole number from 1 up, and $c \ge 0$.
# The entries may have either sign, and be very small or very large.
#
# <details><summary>Hint</summary>
#
# One product of matrices gives all the inner products. The rest happens entry by entry.
#
# </details>


# %% nbgrader={"grade_id": "polynomial_gram", "solution": true}
def polynomial_gram(A: np.ndarray, B: np.ndarray, degree: int, c: float) -> np.ndarray:
    """The polynomial kernel of all pairs. The result has shape (len(A), len(B))."""
    ### BEGIN SOLUTION
    return np.power(np.inner(A, B) + c, degree)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_polynomial_gram", "grade": true}
check("polynomial_gram")

# %% [markdown]
# Your two functions should agree. Try them on some images of digits.

# %%
if ready("quadratic_features", "polynomial_gram"):
    images = datasets.digits().X[:100] / 16
    table = quadratic_features(images, 1.0)
    agree = np.allclose(table @ table.T, polynomial_gram(images, images, 2, 1.0))
    print(f"{images.shape[1]} pixels became {table.shape[1]} features. Same Gram matrix: {agree}")

# %% [markdown]
# ## Task 3: the Gaussian kernel ({{points}})
#
# The [Gaussian kernel](book:10-kernel-trick#the-gaussian-kernel) has infinitely many features, so
# here there is no hard way. For $\gamma > 0$,
#
# $$K_{ij} = \exp\bigl(-\gamma\lVert\mathbf{a}_i - \mathbf{b}_j\rVert^2\bigr).$$
#
# Points may coincide, and $\gamma$ may be as small as $10^{-13}$ or as large as $10^{12}$.
# Your function must also be right for points that are close together but far from the origin,
# such as clock readings near $10^9$ seconds that differ by one second. The book shows
# [how that goes wrong](book:10-kernel-trick#pitfall-a-kernel-lost-to-rounding).
#
# <details><summary>Hint</summary>
#
# Subtract before you square. What shape has `A[:, None, :] - B[None, :, :]`? SciPy's `cdist` is
# allowed too.
#
# </details>


# %% nbgrader={"grade_id": "gaussian_gram", "solution": true}
def gaussian_gram(A: np.ndarray, B: np.ndarray, gamma: float) -> np.ndarray:
    """The Gaussian kernel of all pairs. The result has shape (len(A), len(B))."""
    ### BEGIN SOLUTION
    differences = A[:, None, :] - B[None, :, :]
    return np.exp(-gamma * np.einsum("ijd,ijd->ij", differences, differences))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_gaussian_gram", "grade": true}
check("gaussian_gram")

# %% [markdown]
# ## Task 4: could this be a Gram matrix? ({{points}})
#
# A square matrix holds the inner products of some vectors exactly when it is
# [symmetric and positive semidefinite](book:10-kernel-trick#which-functions-are-kernels). A
# computed matrix meets these conditions only up to rounding, and rounding grows with the size of
# the numbers. So return `True` if both of the following hold, and `False` otherwise.
#
# 1. No entry of $|K - K^\top|$ exceeds $10^{-8}$ times the largest entry of $|K|$.
# 2. No eigenvalue lies below $-10^{-8}$ times the largest absolute value of an eigenvalue.
#
# The matrix may be singular, all zero or $1 \times 1$, and its entries may be as large as $10^{12}$
# or as small as $10^{-12}$. Apart from the zero matrix, no case lies within a factor of 10 of
# either threshold.
#
# <details><summary>Hint</summary>
#
# `np.linalg.eigvalsh` gives the eigenvalues of a symmetric matrix. It reads only one triangle, so it
# will not notice if the matrix is not symmetric. Beware that `np.allclose` by default calls any two
# tiny numbers equal.
#
# </details>


# %% nbgrader={"grade_id": "is_gram_matrix", "solution": true}
def is_gram_matrix(K: np.ndarray) -> bool:
    """Whether K, of shape (N, N), is symmetric and positive semidefinite up to rounding."""
    ### BEGIN SOLUTION
    if np.any(np.abs(K - K.T) > 1e-8 * np.max(np.abs(K))):
        return False
    spectrum = np.linalg.eigvalsh(K)
    return bool(np.all(spectrum >= -1e-8 * np.max(np.abs(spectrum))))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_is_gram_matrix", "grade": true}
check("is_gram_matrix")

# %% [markdown]
# Many libraries also offer the "sigmoid kernel" $\tanh(\mathbf{x}^\top\mathbf{z} + 1)$. Put it to
# your test beside your own two, on 30 points in the plane.

# %%
if ready("polynomial_gram", "gaussian_gram", "is_gram_matrix"):
    points = datasets.moons(30).X
    candidates = {
        "polynomial, degree 2": polynomial_gram(points, points, 2, 1.0),
        "Gaussian": gaussian_gram(points, points, 1.0),
        "sigmoid": np.tanh(polynomial_gram(points, points, 1, 1.0)),
    }
    for (name, matrix), marker in zip(candidates.items(), "o^s", strict=True):
        descending = np.linalg.eigvalsh(matrix)[::-1]
        print(f"{name:21} least eigenvalue {descending[-1]:9.1e}  passes: {is_gram_matrix(matrix)}")
        plt.plot(range(1, 31), descending, marker=marker, markersize=4, lw=1, label=name)
    plt.yscale("symlog", linthresh=1e-3)
    plt.xlabel("place in descending order")
    plt.ylabel("eigenvalue")
    plt.legend()
    plt.show()

# %% [markdown]
# ## Written question 1 ({{points}})
#
# (a) How many of the polynomial kernel's eigenvalues are clearly positive? Explain that number.
#
# (b) Two of the matrices have a negative least eigenvalue. Why is only one of them a problem?
#
# (c) For the sigmoid and for the Gaussian, say whether this experiment settles that the function
# is, or is not, a kernel.

# %% [markdown] nbgrader={"grade_id": "three_spectra", "solution": true, "grade": true, "points": 3}
# **Your answer on the eigenvalues.**
#
# ### BEGIN SOLUTION
# (a) Six. With $D = 2$ the map `quadratic_features` has six columns, so $K = \Phi\Phi^\top$ has rank
# at most 6, however many points there are.
#
# (b) The polynomial's other 24 eigenvalues are exactly zero on paper, and rounding scatters them on
# both sides, at about $10^{-16}$ times the largest. The sigmoid's least eigenvalue is far too large
# in size for that. Its eigenvector would give a combination of feature vectors with a negative
# squared length.
#
# (c) One indefinite Gram matrix proves that the sigmoid is not a kernel. The Gaussian has passed on
# one set of points, whereas a kernel must pass on all. That takes a proof, such as the power series.
#
# *Rubric.*
#
# - [0.5] (a) Six.
# - [0.5] (a) The reason: the feature map has six columns.
# - [1] (b) Tells true zeros, scattered by rounding, from a real negative by their size beside the
#   largest eigenvalue.
# - [0.5] (c) One indefinite Gram matrix proves that the sigmoid is no kernel.
# - [0.5] (c) One set of points proves nothing for the Gaussian.
# ### END SOLUTION

# %% [markdown]
# ## Task 5: the kernel dual ({{points}})
#
# This function trains the machine, and it never sees a point. We want the soft margin, with an offset,
# on features $\boldsymbol{\phi}(\mathbf{x}_i)$ that may be too many to write down:
#
# $$\min_{\mathbf{w},\,b,\,\boldsymbol{\xi}}\ \tfrac12\lVert\mathbf{w}\rVert^2 + C\sum_i \xi_i
# \quad\text{subject to}\quad y_i\bigl(\mathbf{w}^\top\boldsymbol{\phi}(\mathbf{x}_i) + b\bigr) \ge 1 - \xi_i,
# \quad \xi_i \ge 0.$$
#
# All that you have is the Gram matrix,
# $K_{ij} = \boldsymbol{\phi}(\mathbf{x}_i)^\top\boldsymbol{\phi}(\mathbf{x}_j)$. Write
# [the dual](book:10-kernel-trick#the-kernel-dual) so that it needs nothing else, and solve it with
# cvxpy. Return the Lagrange multipliers $\alpha_i \ge 0$ of the margin constraints, for the problem
# scaled as it is here.
#
# Both classes occur, $N \le 20$ and $0 < C \le 10$. The matrix is a valid Gram matrix, but it may
# be singular. Then several $\boldsymbol{\alpha}$ can be optimal, and any of them will do. You are
# judged on the dual's constraints, its objective, and the values
# $\mathbf{w}^\top\boldsymbol{\phi}(\mathbf{x}_i)$ that your multipliers give, each to within 0.005 plus
# 0.1% of its size.
#
# Four things to know about cvxpy:
#
# - `cp.quad_form(v, K)` is $\mathbf{v}^\top K\mathbf{v}$, but it sometimes rejects a valid Gram
#   matrix because of rounding. Pass `cp.psd_wrap(K)` in place of `K` to vouch for it.
# - The product of a variable and an array, entry by entry, is `cp.multiply`, not `*`.
# - Solve with `solver=cp.CLARABEL`. The default is accurate enough for the grade, but can be too
#   rough for the threshold of `kernel_offset` when you put the parts together.
# - After solving, a variable's numbers are in its attribute `value`.
#
# <details><summary>Hint 1: where to start</summary>
#
# Recall or derive [the dual of the linear soft margin](book:08-soft-margin#the-dual), with
# $\boldsymbol{\phi}(\mathbf{x}_i)$ for $\mathbf{x}_i$. Where in it do the features occur? Do they occur
# in its constraints?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# They occur only in $\lVert\mathbf{w}\rVert^2$, with
# $\mathbf{w} = \sum_i \alpha_i y_i\boldsymbol{\phi}(\mathbf{x}_i)$. Multiply out
# $\mathbf{w}^\top\mathbf{w}$, using another index for each of the two sums.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$\max_{\boldsymbol{\alpha}}\; \sum_i \alpha_i - \tfrac12\sum_{i,j} \alpha_i\alpha_j y_i y_j K_{ij}
# \quad\text{subject to}\quad 0 \le \alpha_i \le C, \quad \sum_i \alpha_i y_i = 0.$$
#
# The double sum is a quadratic form in the vector with entries $\alpha_i y_i$.
#
# </details>


# %% nbgrader={"grade_id": "kernel_dual", "solution": true}
def kernel_dual(K: np.ndarray, y: np.ndarray, C: float) -> np.ndarray:
    """Optimal multipliers for the Gram matrix K of shape (N, N). The result has shape (N,)."""
    ### BEGIN SOLUTION
    prices = cp.Variable(len(y), nonneg=True)
    signed_gram = cp.psd_wrap(K * np.outer(y, y))
    cost = 0.5 * cp.quad_form(prices, signed_gram) - cp.sum(prices)
    cp.Problem(cp.Minimize(cost), [prices <= C, y @ prices == 0]).solve(solver=cp.CLARABEL)
    return prices.value
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_kernel_dual", "grade": true}
check("kernel_dual")

# %% [markdown]
# ## Task 6: the offset without weights ({{points}})
#
# The machine's score is $f(\mathbf{x}) = \mathbf{w}^\top\boldsymbol{\phi}(\mathbf{x}) + b$. You cannot
# compute $\mathbf{w}$, but [you can still find the offset](book:10-kernel-trick#predicting-with-a-kernel).
# Each *free* support vector, one whose multiplier lies strictly between 0 and $C$, determines $b$. Work
# out how, from `alpha`, `K` and `y` alone, and return the mean of the values that they give.
#
# The multipliers are optimal, but they come from a solver, so a 0 may arrive as $10^{-9}$ and a $C$ as
# $C - 10^{-9}$. Count a multiplier as free if it is more than $10^{-4}C$ away from both bounds. At least
# one is, and none lies near that threshold. Here $C$ ranges from $10^{-6}$ to $10^4$, and the rounding
# scales with it. Your result may be off by $10^{-4}$.
#
# <details><summary>Hint 1: where to start</summary>
#
# Where does a free support vector lie, relative to the band? What is its score, then?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# It lies on the edge, so $y_i f(\mathbf{x}_i) = 1$, which for a label of $\pm1$ means
# $f(\mathbf{x}_i) = y_i$. Put $\mathbf{w} = \sum_j \alpha_j y_j\boldsymbol{\phi}(\mathbf{x}_j)$ into the
# score. Which points does that sum run over?
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$b = y_i - \sum_{j=1}^N \alpha_j y_j K_{ij}.$$
#
# Compute the right side for every $i$ first, and only then select the free ones. Combine two
# conditions on arrays with `&`.
#
# </details>


# %% nbgrader={"grade_id": "kernel_offset", "solution": true}
def kernel_offset(alpha: np.ndarray, K: np.ndarray, y: np.ndarray, C: float) -> float:
    """The offset b that goes with the optimal multipliers alpha, as a single number."""
    ### BEGIN SOLUTION
    is_free = np.minimum(alpha, C - alpha) > 1e-4 * C
    shortfall = y - K.dot(alpha * y)
    return float(shortfall[is_free].mean())
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_kernel_offset", "grade": true}
check("kernel_offset")

# %% [markdown]
# ## Task 7: scoring new points ({{points}})
#
# A kernel machine keeps its training points, so that it can
# [score a new input](book:10-kernel-trick#predicting-with-a-kernel). For each row $\mathbf{x}$ of `X_new`,
# return $f(\mathbf{x}) = \mathbf{w}^\top\boldsymbol{\phi}(\mathbf{x}) + b$, where $\mathbf{w}$ is the weight
# vector that the multipliers give in the problem of `kernel_dual`. Return the scores, not their signs.
#
# You reach the features only through `kernel`, a function like `polynomial_gram` or `gaussian_gram`
# with its parameters already chosen: `kernel(A, B)` takes two two-dimensional arrays, and returns the
# matrix of shape `(len(A), len(B))`. The multipliers are any numbers from 0 up, and need not be
# optimal, so use all of them as they are, however small. There may be more new points than training
# points, fewer, or just one, and there may be a single training point.
#
# <details><summary>Hint 1: where to start</summary>
#
# The weight vector is a combination of the training points' feature vectors. With which coefficients?
# What becomes of each term when you multiply by $\boldsymbol{\phi}(\mathbf{x})$?
#
# </details>
#
# <details><summary>Hint 2: the formula</summary>
#
# From $\mathbf{w} = \sum_j \alpha_j y_j\boldsymbol{\phi}(\mathbf{x}_j)$,
#
# $$f(\mathbf{x}) = \sum_{j=1}^N \alpha_j y_j\, k(\mathbf{x}_j, \mathbf{x}) + b.$$
#
# One call of `kernel` is enough. Decide which axis of its result the sum runs over.
#
# </details>


# %% nbgrader={"grade_id": "kernel_scores", "solution": true}
def kernel_scores(
    kernel: Callable[[np.ndarray, np.ndarray], np.ndarray],
    X_new: np.ndarray,
    X: np.ndarray,
    y: np.ndarray,
    alpha: np.ndarray,
    b: float,
) -> np.ndarray:
    """The score of each row of X_new, for the machine trained on X, y. Shape (len(X_new),)."""
    ### BEGIN SOLUTION
    votes = alpha * y
    return votes.dot(kernel(X, X_new)) + b
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_kernel_scores", "grade": true}
check("kernel_scores")

# %% [markdown]
# ## Your machine on the penguins
#
# Can bill length and body mass tell a Chinstrap penguin from an Adélie or a Gentoo? The
# measurements are Kristen Gorman's, from the Palmer Station in Antarctica. We train on 100 birds and
# test on the others, twice, with the same Gaussian kernel and the same $C$. The only difference is
# the units: standard deviations first, then millimetres and grams. (Regions only a few grams high
# are too thin for the plot to draw reliably, so trust the printed errors.)

# %%
if ready("gaussian_gram", "kernel_dual", "kernel_offset", "kernel_scores"):
    birds = datasets.penguins().columns("bill_length_mm", "body_mass_g")
    chinstrap = np.where(birds.y == 1, 1.0, -1.0)
    train, test = np.split(np.random.default_rng(0).permutation(len(chinstrap)), [100])

    def train_machine(units: np.ndarray, gamma: float = 0.5, C: float = 10.0) -> tuple:
        """The score function and the multipliers, with the features measured in these units."""

        def kernel(A: np.ndarray, B: np.ndarray) -> np.ndarray:
            return gaussian_gram(A / units, B / units, gamma)

        X, y = birds.X[train], chinstrap[train]
        K = kernel(X, X)
        alpha = kernel_dual(K, y, C)
        b = kernel_offset(alpha, K, y, C)
        return (lambda X_new: kernel_scores(kernel, X_new, X, y, alpha, b)), alpha

    _, panels = plt.subplots(1, 2, figsize=(9, 3.9), sharey=True)
    choices = {"standardised": birds.X[train].std(axis=0), "millimetres and grams": np.ones(2)}
    print(f"Chinstraps among the test birds: {np.mean(chinstrap[test] > 0):.1%}")
    for panel, (name, units) in zip(panels, choices.items(), strict=True):
        score, multipliers = train_machine(units)
        wrong = chinstrap * score(birds.X) <= 0
        print(
            f"{name}: training error {wrong[train].mean():.1%}, test error "
            f"{wrong[test].mean():.1%}, {np.sum(multipliers > 1e-3)} support vectors"
        )
        plots.scatter_classes(
            birds.X[train],
            chinstrap[train],
            ax=panel,
            class_names={1: "Chinstrap", -1: "other"},
            feature_names=("bill length (mm)", "body mass (g)"),
        )
        plots.decision_boundary(score, ax=panel, resolution=60)
        panel.set_title(name)
        panel.label_outer()
    plt.show()

# %% [markdown]
# ## Written question 2 ({{points}})
#
# (a) Two birds have equal bills and differ by 25 g, a usual step of the scales. Compute their
# kernel value in millimetres and grams, with $\gamma = 0.5$ as above. What does the Gram matrix look
# like in those units?
#
# (b) Use this to explain the second machine's number of support vectors, its training error and its
# test error.
#
# (c) Could a smaller $\gamma$ alone make the second kernel equal to the first? Say why.

# %% [markdown] nbgrader={"grade_id": "grams_and_millimetres", "solution": true, "grade": true, "points": 3}
# **Your answer on the units.**
#
# ### BEGIN SOLUTION
# (a) $\exp(-0.5 \cdot 25^2) = e^{-312.5}$, which is zero for all purposes. Only birds of the same
# recorded mass and with similar bills resemble each other, so $K$ is close to the identity.
#
# (b) A training bird gets almost no help from the others, so nearly every one needs a multiplier of
# its own to reach margin 1. That fits the training set perfectly. Most test birds resemble no
# training bird and score about $b$, which favours the larger class. So the test error is not much
# below the share of Chinstraps.
#
# (c) No. One $\gamma$ scales both squared differences alike, and the spread of the mass in grams is
# over a hundred times that of the bill in millimetres. A $\gamma$ that suits the mass all but ignores
# the bill. Standardising gives each feature its own width.
#
# *Rubric.*
#
# - [1] (a) The value is all but zero, so the matrix is near the identity.
# - [0.5] (b) Nearly every training bird is a support vector, and the training set is fitted
#   perfectly.
# - [0.5] (b) New birds score about $b$.
# - [1] (c) No, because the two features have different scales.
# ### END SOLUTION

# %% [markdown]
# ## An experiment of your own
#
# How should $\gamma$ be chosen? Read the question below first, and then work in the next cell.

# %%
# Your experiment. Fix the seed, and keep the running time to some seconds.

# %% [markdown]
# ## Written question 3 ({{points}})
#
# The training error cannot choose $\gamma$, and holding points back for the choice wastes data. Someone
# proposes a third way: "Train with several values of $\gamma$, and keep the machine with the fewest
# support vectors." Design an experiment that finds out whether this is a good rule, and run it in the
# cell above with your own machine. The data, what you vary and the plot are your choice.
# `datasets.moons(n, noise=..., seed=...)` and `datasets.mixture(n, seed=...)` give as many samples as you
# like, and some 80 training points keep each fit quick. If a machine has no free support vector,
# `kernel_offset` cannot serve it; if that happens, say what you did. Allow forty minutes. Your
# marker reads only what you write below.
#
# (a) Describe your design: the data, what you varied, what you held fixed, how you counted support
# vectors, how you judged the rule's choice, and what you compared it with.
#
# (b) Give your main numbers, with a measure of their spread over repeated samples.
#
# (c) Would you use the rule? Say how far your evidence reaches.
#
# <details><summary>Hint 1: where to start</summary>
#
# The rule may see only the training points, but you, who judge it, can draw as many new ones as you
# like. What would you measure on them? And which other ways of choosing $\gamma$ would tell you whether
# the result is good or bad?
#
# </details>
#
# <details><summary>Hint 2: what to try</summary>
#
# The penguins' `train_machine` shows how your functions fit together. Space the values of $\gamma$ by
# factors, from a kernel that is clearly too wide to one that is clearly too narrow. A solver returns no
# exact zeros, so count the multipliers above a threshold, as in `kernel_offset`.
#
# </details>
#
# <details><summary>Hint 3: a machine with no free support vector</summary>
#
# This happens mostly when $C$ is small. An optimal $b$ minimises the sum of the hinge losses with
# $\mathbf{w}$ held fixed. That sum is convex and piecewise linear in $b$, with its corners at the $N$
# values $y_i - \sum_j \alpha_j y_j K_{ij}$, so try them all and keep the best.
#
# </details>

# %% [markdown] nbgrader={"grade_id": "fewest_support_vectors", "solution": true, "grade": true, "points": 4}
# **Your answer on choosing the width.**
#
# ### BEGIN SOLUTION
# One design of many. (a) Twelve samples of 80 moons with noise 0.3, and one test set of 2000. On each
# sample, eight values of $\gamma$ from 0.03 to 100, at $C = 1$ and again at $C = 1000$. A support vector
# has $\alpha_i > 10^{-4}C$. Without a free one, $b$ is the midpoint of the optimal offsets. Ties go to
# the smaller $\gamma$. The controls are the least training error, a fixed $\gamma = 1$, and the best
# $\gamma$ in hindsight, which looks at the test set and so is only a yardstick.
#
# (b) The mean test errors in per cent. In brackets is the excess over hindsight, with its standard error.
#
# | choice of $\gamma$ | $C = 1$ | $C = 1000$ |
# |---|---|---|
# | hindsight | 9.1 | 9.6 |
# | fewest support vectors | 10.1 (1.0 ± 0.4) | 12.5 (2.9 ± 0.8) |
# | least training error | 20.5 (11.4 ± 1.7) | 16.4 (6.8 ± 0.8) |
# | always 1 | 9.5 (0.4 ± 0.1) | 13.5 (3.8 ± 0.7) |
#
# (c) As a first guess, yes. The rule is far better than the training error, and at $C = 1$ it comes
# within about a point of the best. At the high fee it loses three points, and at neither fee is it
# clearly better than a sensible fixed $\gamma$. This is one kind of data in two dimensions, so I would
# still confirm the choice on held-out points.
#
# *Rubric.*
#
# - [1] (a) A range of $\gamma$ from too wide to too narrow, with $C$ and the sample the same along it,
#   and a stated threshold for a support vector.
# - [1] (a) Judges the rule's choice on new points, against a control on the same samples, such as the
#   best $\gamma$, another rule or a fixed value.
# - [1] (b) Test errors over repeats, with their spread.
# - [1] (c) A conclusion that follows from the numbers, whichever way they fall, and is limited to what
#   was tried.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook, and hand in this one file.

# %%
summary()
