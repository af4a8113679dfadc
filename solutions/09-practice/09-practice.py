# %% [markdown]
# # Classification in practice: a reader of digits
#
# A post office wants a machine that reads handwritten digits, and that passes an envelope to a
# person when it is unsure. In this lab you build one. You take binary classifiers to ten classes in
# two ways, write softmax regression, choose its penalty by cross-validation that does not leak, and
# set the threshold at which asking a person costs least.
#
# Read [chapter 14, "Classification in practice"](book:14-practice) first, and allow four to five
# hours. The functions are worth {{task points}} points, and the written questions {{written points}}.
# The last question asks for an experiment of your own design.
#
# **How to work.** In each task, replace `raise NotImplementedError()` with your code, run the
# cell, and run the check below it. You may add cells, write helpers, and call your earlier
# functions; an error in one of them costs points only once. Use Python's standard library, NumPy
# and SciPy, except where a task rules a routine out. Leave scikit-learn aside, since you are writing
# its tools yourself. The book's library `slmlib` is not available to answers.
# Leave your arguments as you found them: the experiments use them again, and the check tells you
# if a function changes one.
#
# **Hints.** Where a task gives a goal and no formula, finding the formula is part of the task. Try it
# with a pen first, and with the book closed. The hints cost nothing: open them one at a time, since the
# last gives the formula. The checks' remarks use the same symbols as the hints and the book.
#
# **How it is graded.** Your functions are called on other cases than the checks', of the kinds
# that each task names. A number counts as right if it is within $10^{-7}$ plus $10^{-5}$ times its
# size. Shapes must be exactly as the docstring says: `(N,)` is not `(N, 1)`, and a single number
# is not an array of length 1. Warnings cost nothing. Each task has 10 seconds, far more than it
# needs.
#
# **Conventions.** `X` is an array of floats of shape `(N, D)`, with one point $\mathbf{x}_i$ per
# row. There are $K \ge 2$ classes, and `y` is an array of integers from 0 to $K - 1$, of shape
# `(N,)`, in any order. Only `cheapest_threshold` has the labels $-1$ and $+1$. The weights `W` have shape
# `(K, D)`, with one row $\mathbf{w}_k$ per class.

# %% nbgrader={"grade_id": "setup"}
from collections.abc import Callable
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np

from slmkit import check, datasets, plots, ready, summary

plots.use_style()

# %% [markdown]
# ## Task 1: one-vs-rest ({{points}})
#
# Any binary method can handle many classes, by [one-vs-rest](book:14-practice#one-vs-rest): for each
# class $k$, train on all the points, with the label $+1$ where $y_i = k$ and $-1$ elsewhere. The
# prediction is then
#
# $$\hat y(\mathbf{x}) = \operatorname*{argmax}_k\; \mathbf{w}_k^\top\mathbf{x} + b_k.$$
#
# You get the binary method as a function. `fit(X, signs)` takes an array of labels $\pm1$ of shape
# `(N,)`, and returns a pair `(w, b)`: an array of shape `(D,)` and a number. Collect the $K$ pairs,
# class 0 first. Every class occurs in `y`, perhaps only once. Train one classifier per class even if
# $K = 2$. `sklearn.multiclass` is ruled out.
#
# <details><summary>Hint</summary>
#
# `y == k` is an array of truth values, which count as 0 and 1. `np.where` turns it into any two
# values that you like.
#
# </details>


# %% nbgrader={"grade_id": "fit_one_vs_rest", "solution": true}
def fit_one_vs_rest(fit: Callable, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pair (W, b): the weights, of shape (K, D), and the offsets, of shape (K,)."""
    ### BEGIN SOLUTION
    fitted = [fit(X, 2.0 * (y == k) - 1) for k in range(np.max(y) + 1)]
    return np.array([w for w, _ in fitted]), np.array([b for _, b in fitted])
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_fit_one_vs_rest", "grade": true}
check("fit_one_vs_rest")

# %% [markdown]
# ## Task 2: the votes of one-vs-one ({{points}})
#
# [One-vs-one](book:14-practice#one-vs-one) has a classifier for each pair of classes $k < l$. You get
# their scores on $N$ points, with one column per pair, in the order
#
# $$(0, 1), (0, 2), \dots, (0, K - 1), (1, 2), \dots, (K - 2, K - 1).$$
#
# A score of zero or more is one vote for the pair's second class $l$, and a negative score is one
# vote for its first class $k$, however near 0 it is. Count each class's votes at each point.
#
# <details><summary>Hint</summary>
#
# `combinations(range(K), 2)` yields the pairs in this order. Each row of your result should sum to
# the number of pairs.
#
# </details>


# %% nbgrader={"grade_id": "one_vs_one_votes", "solution": true}
def one_vs_one_votes(scores: np.ndarray, K: int) -> np.ndarray:
    """The votes, of shape (N, K), from scores of shape (N, K * (K - 1) // 2)."""
    ### BEGIN SOLUTION
    tally = np.zeros((len(scores), K), dtype=int)
    for duel, (low, high) in zip(scores.T, combinations(range(K), 2), strict=True):
        tally[duel < 0, low] += 1
        tally[duel >= 0, high] += 1
    return tally
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_one_vs_one_votes", "grade": true}
check("one_vs_one_votes")

# %% [markdown]
# ## Task 3: the softmax ({{points}})
#
# To know when it is unsure, our reader needs probabilities. The
# [softmax](book:14-practice#softmax-regression) makes them from a point's $K$ scores:
#
# $$p_{ik} = \frac{e^{f_{ik}}}{\sum_l e^{f_{il}}}.$$
#
# Scores may run into the thousands, with either sign, and one row may be huge while another is
# hugely negative. Scores within a row may tie, or lie thousands apart. But `np.exp(710)` is already
# infinite, so find an equivalent formula that is right for all of these, and never gives NaN.
# `scipy.special.softmax`, `scipy.special.log_softmax` and `sklearn.utils.extmath.softmax` are ruled
# out in this task.
#
# <details><summary>Hint 1: where to start</summary>
#
# With a pen, find the probabilities for the scores $(0, 1)$ and for $(1000, 1001)$. What do you notice?
#
# </details>
#
# <details><summary>Hint 2: a free shift</summary>
#
# Subtracting one number from a whole row does not change its probabilities. Choose it so that no
# exponential can overflow, and so that the denominator cannot be rounded to 0.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# With $c_i = \max_l f_{il}$, the largest score of row $i$,
#
# $$p_{ik} = \frac{e^{f_{ik} - c_i}}{\sum_l e^{f_{il} - c_i}}.$$
#
# The option `keepdims=True` keeps a row's maximum or sum in a shape that lines up with the rows.
#
# </details>


# %% nbgrader={"grade_id": "softmax_rows", "solution": true}
def softmax_rows(scores: np.ndarray) -> np.ndarray:
    """The softmax of each row. The argument and the result have shape (N, K)."""
    ### BEGIN SOLUTION
    raised = np.exp(scores.T - np.max(scores, axis=1))
    return (raised / np.sum(raised, axis=0)).T
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_softmax_rows", "grade": true}
check("softmax_rows")

# %% [markdown]
# ## Task 4: the softmax objective ({{points}})
#
# Let $p_{ik}$ be the softmax of the scores $f_{ik} = \mathbf{w}_k^\top\mathbf{x}_i$. The
# [objective](book:14-practice#the-softmax-objective) is minus the log-likelihood of the labels, plus a
# penalty:
#
# $$L(W) = -\sum_{i=1}^N \ln p_{i y_i} + \lambda\sum_k \lVert\mathbf{w}_k\rVert^2.$$
#
# There is no separate offset, and every entry of `W` is penalised. Here $\lambda \ge 0$, some classes may
# be missing from `y`, and scores may run into the thousands. A point whose own score is 1000 below the
# best contributes very nearly 1000: infinity is wrong, and so is a clipped value. Rewrite the loss in a
# form that floating point can follow that far.
#
# <details><summary>Hint 1: where to start</summary>
#
# What does `softmax_rows` return for the scores $(0, 1000)$, and what is the logarithm of its first
# entry? Can you take the logarithm on paper instead?
#
# </details>
#
# <details><summary>Hint 2: the logarithm of a quotient</summary>
#
# It splits into two terms, and in one of them the logarithm undoes the exponential. The other is the
# logarithm of a sum of exponentials, which is safe once the point's largest score has been subtracted
# from all its scores.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# With $c_i = \max_l f_{il}$,
#
# $$-\ln p_{i y_i} = \ln\sum_l e^{f_{il} - c_i} - (f_{i y_i} - c_i).$$
#
# `scipy.special.logsumexp` does such a shift for you. To pick one entry from each row, index with two
# arrays of integers.
#
# </details>


# %% nbgrader={"grade_id": "softmax_objective", "solution": true}
def softmax_objective(W: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> float:
    """The objective L(W) with penalty strength lam, as a single number."""
    ### BEGIN SOLUTION
    score = X.dot(W.T)
    lowered = score - np.max(score, axis=1)[:, None]
    loss = np.log(np.sum(np.exp(lowered), axis=1)) - lowered[np.arange(len(X)), y]
    return float(np.sum(loss) + lam * np.sum(W**2))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_softmax_objective", "grade": true}
check("softmax_objective")

# %% [markdown]
# ## Task 5: the softmax gradient ({{points}})
#
# Derive the [gradient](book:14-practice#the-softmax-gradient) of `softmax_objective`: the matrix whose
# entry $(k, d)$ is $\partial L/\partial W_{kd}$. Again $\lambda \ge 0$, some classes may be missing from
# `y`, and scores may run into the thousands. Finite differences are a good test of your formula, but too
# slow for the experiments below.
#
# <details><summary>Hint 1: where to start</summary>
#
# Take one point, and forget the weights for now. How does its loss $\ln\sum_l e^{f_{il}} - f_{i y_i}$
# change with one score $f_{ik}$? Treat the cases $k = y_i$ and $k \ne y_i$ separately.
#
# </details>
#
# <details><summary>Hint 2: from scores to weights</summary>
#
# Let $t_{ik}$ be 1 if $y_i = k$, and 0 otherwise. In both cases the derivative is $p_{ik} - t_{ik}$. Now
# use the chain rule: which of the scores depend on $\mathbf{w}_k$, and what is their gradient? Remember
# the penalty.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$\nabla_{\mathbf{w}_k} L = \sum_{i=1}^N (p_{ik} - t_{ik})\,\mathbf{x}_i + 2\lambda\mathbf{w}_k.$$
#
# With the $p_{ik}$ and the $t_{ik}$ in matrices $P$ and $T$ of shape `(N, K)`, all the rows together are
# $(P - T)^\top X + 2\lambda W$. Take $K$ from `W`, not from `y`.
#
# </details>


# %% nbgrader={"grade_id": "softmax_gradient", "solution": true}
def softmax_gradient(W: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """The gradient of softmax_objective at W. The result has shape (K, D)."""
    ### BEGIN SOLUTION
    surprise = softmax_rows(X.dot(W.T)) - np.identity(len(W))[y]
    return surprise.T.dot(X) + 2 * lam * W
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_softmax_gradient", "grade": true}
check("softmax_gradient")

# %% [markdown]
# ## Task 6: standardising ({{points}})
#
# A penalty treats all weights alike, so features should be
# [on a common scale](book:14-practice#scaling-the-features). Replace each $x_d$ by
#
# $$\frac{x_d - \bar x_d}{s_d},$$
#
# in both sets, where the mean $\bar x_d$ and the standard deviation $s_d$ come from the training set
# alone. The variance $s_d^2$ is the mean of the squared deviations: divide by $N$, not by $N - 1$.
# Some pixels are blank in every training image. Where a feature is constant in the training set,
# subtract its mean and divide by 1. Such constants are whole numbers here, so $s_d$ comes out as exactly
# 0. Any other feature is divided by its $s_d$, which may be as small as $10^{-10}$ or as large as
# $10^6$. Either set may be a single row. `sklearn.preprocessing` is ruled out.
#
# <details><summary>Hint</summary>
#
# `axis=0` gives one number per feature. Replace the zeros among the $s_d$ before you divide. Adding a
# tiny number to them is not the same, because a pixel that was blank in training may have ink in a
# test image.
#
# </details>


# %% nbgrader={"grade_id": "standardise", "solution": true}
def standardise(X_train: np.ndarray, X_test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The standardised training set and the standardised test set, each in its old shape."""
    ### BEGIN SOLUTION
    centre, spread = np.mean(X_train, axis=0), np.std(X_train, axis=0)
    spread[spread == 0] = 1.0
    return (X_train - centre) / spread, (X_test - centre) / spread
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_standardise", "grade": true}
check("standardise")

# %% [markdown]
# ## Task 7: cross-validation without leakage ({{points}})
#
# [Cross-validation](book:14-practice#cross-validation) judges each point by a model that was built from
# all the points outside its fold, and from nothing else. `folds` is an array of integers of shape `(N,)`
# that gives each point's fold, from 0 to $V - 1$. There are at least two folds, none is empty, and they
# may be shuffled and of unequal sizes.
#
# Our model has two stages. It standardises the features as `standardise` does, constant ones included,
# and hands them to `learn(X_train, y_train, X_test)`. That function does no scaling of its own. It
# trains on its first two arguments, and returns an array with one number for each row of `X_test`, which
# may be a label, or a real number such as a score. `X` holds the raw features. Return each point's
# number, in the place that the point has in `X`, and let nothing leak from a fold into the model that
# judges it.
#
# `sklearn.preprocessing` and scikit-learn's `cross_val_predict` are ruled out. Call `learn` once per fold:
# once per point earns the same, but makes the experiments below take many minutes.
#
# <details><summary>Hint 1: where to start</summary>
#
# Suppose that one held-out point were moved far away. Which of the numbers that you compute for its fold
# are allowed to change?
#
# </details>
#
# <details><summary>Hint 2: what belongs to the model</summary>
#
# The means and the deviations are learned from data, just as the weights are. So they differ from fold to
# fold, and the held-out points are transformed with them but have no part in them.
#
# </details>
#
# <details><summary>Hint 3: the procedure</summary>
#
# Make an array of floats for the result. Then, for each fold:
#
# 1. Take its points as the test set, and all the others as the training set. If a mask selects the one,
#    `~` gives the mask of the other.
# 2. Pass both sets through `standardise`.
# 3. Call `learn` on the results and the training labels, and store its outputs by the same mask.
#
# </details>


# %% nbgrader={"grade_id": "out_of_fold", "solution": true}
def out_of_fold(learn: Callable, X: np.ndarray, y: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Each point's output from the model trained without its fold. The result has shape (N,)."""
    ### BEGIN SOLUTION
    outputs = np.empty(len(X))
    for fold in np.unique(folds):
        held = folds == fold
        inside, outside = standardise(X[~held], X[held])
        outputs[held] = learn(inside, y[~held], outside)
    return outputs
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_out_of_fold", "grade": true}
check("out_of_fold")

# %% [markdown]
# Now we can choose $\lambda$. The images are from Alpaydin and Kaynak's collection of handwritten
# digits, and have 8 by 8 pixels. We pretend that only 400 are labelled, and lock the others away. The
# first cell hands your objective and gradient to one of SciPy's optimisers.


# %%
def digit_split() -> tuple[np.ndarray, ...]:
    """400 training images and their labels, then the test images and theirs."""
    digits = datasets.digits()
    train, test = np.split(np.random.default_rng(1).permutation(len(digits.y)), [400])
    return digits.X[train], digits.y[train], digits.X[test], digits.y[test]


def digit_probabilities(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, lam: float
) -> np.ndarray:
    """Fit softmax regression, with a column of ones, and apply it to X_test."""
    from scipy.optimize import minimize

    design, new = (np.column_stack([Z, np.ones(len(Z))]) for Z in (X_train, X_test))
    best = minimize(
        lambda v: softmax_objective(v.reshape(10, -1), design, y_train, lam),
        np.zeros(10 * design.shape[1]),
        jac=lambda v: np.ravel(softmax_gradient(v.reshape(10, -1), design, y_train, lam)),
        method="L-BFGS-B",
        options={"ftol": 1e-6},
    )
    return np.asarray(softmax_rows(new @ best.x.reshape(10, -1).T))


# %%
if ready("softmax_rows", "softmax_objective", "softmax_gradient", "standardise", "out_of_fold"):
    images, labels, _, _ = digit_split()
    scaled, _ = standardise(images, images.copy())
    penalties = 10.0 ** np.arange(-3, 4)
    training_error, cv_error = [], []
    for penalty in penalties:

        def read(
            X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, lam: float = penalty
        ) -> np.ndarray:
            return digit_probabilities(X_train, y_train, X_test, lam).argmax(axis=1)

        training_error.append(np.mean(read(scaled, labels, scaled) != labels))
        cv_error.append(np.mean(out_of_fold(read, images, labels, np.arange(400) % 4) != labels))
    plt.semilogx(penalties, 100 * np.array(training_error), marker="o", label="training")
    plt.semilogx(penalties, 100 * np.array(cv_error), marker="s", label="cross-validated")
    plt.xlabel(r"penalty $\lambda$")
    plt.ylabel("error (%)")
    plt.legend()
    plt.show()

# %% [markdown]
# A colleague has a way to get more data: enter every image twice, and deal the 800 rows at random into
# four folds. Here is the result at $\lambda = 1$.

# %%
if ready("softmax_rows", "softmax_objective", "softmax_gradient", "standardise", "out_of_fold"):
    images, labels, _, _ = digit_split()
    twice, twice_labels = np.vstack([images, images]), np.tile(labels, 2)

    def read_twice(X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
        return digit_probabilities(X_train, y_train, X_test, 1.0).argmax(axis=1)

    dealt = np.random.default_rng(0).permutation(800) % 4
    readings = out_of_fold(read_twice, twice, twice_labels, dealt)
    print(f"cross-validated error with every image twice: {np.mean(readings != twice_labels):.1%}")

# %% [markdown]
# ## Written question 1 ({{points}})
#
# (a) Which $\lambda$ would you choose from the plot? By about how many of the 400 images does it beat
# each of its two neighbours, and which of those leads could well be chance?
#
# (b) Your choice was tried on training sets of 300 images, but the final model gets all 400. Look at
# the formula of `softmax_objective`. Which $\lambda$ keeps the same balance between loss and penalty
# there? Does the difference matter on this grid?
#
# (c) The colleague's error is far below your curve at $\lambda = 1$. Predict its size, roughly, from
# your two curves and the number of folds. Then give an array `folds` for the 800 rows that would make
# the estimate honest.

# %% [markdown] nbgrader={"grade_id": "choosing_the_penalty", "solution": true, "grade": true, "points": 3}
# **Your answer on choosing the penalty.**
#
# ### BEGIN SOLUTION
# (a) $\lambda = 10$, with about 26 errors (6.5%), against about 31 at $\lambda = 1$ and 44 at
# $\lambda = 100$. A count of 26 in 400 has the standard error $\sqrt{400 \cdot 0.065 \cdot 0.935} \approx 5$.
# As a rough guide, then, the lead of 5 could well be chance, and the lead of 18 hardly.
#
# (b) The loss is a sum, so it grows by about $400/300$ while the penalty does not. The same balance needs
# $\lambda \approx 13$. On a grid with steps of a factor 10, that makes no difference.
#
# (c) A row's twin lies in another fold about three times in four. The model has then been trained on that
# very image, and errs at the training rate, which is 0. The other quarter of the rows are really new, and
# are misread at about 8%. That predicts about 2%, near the printed 2.5%. Twins must share a fold, as
# with `np.tile(np.arange(400) % 4, 2)`.
#
# *Rubric.*
#
# - [0.5] (a) Chooses $\lambda = 10$ and gives both leads, give or take three images.
# - [0.5] (a) Weighs the leads against the noise in a count.
# - [0.5] (b) The factor $4/3$, since the loss is a sum.
# - [0.5] (b) Compares that factor with the grid's steps.
# - [0.5] (c) Predicts a quarter of the honest error, with the reason.
# - [0.5] (c) Gives folds that keep twins together.
# ### END SOLUTION

# %% [markdown]
# ## Task 8: the cheapest threshold ({{points}})
#
# A score becomes a decision when we [choose a threshold](book:14-practice#choosing-a-threshold-from-data)
# $t$, and predict $+1$ where the score is **at least** $t$. In this task the labels are $-1$ and $+1$.
# A false positive has the label $-1$ and the prediction $+1$, and a false negative the reverse. With
# $\mathrm{FP}(t)$ and $\mathrm{FN}(t)$ their numbers, minimise the total cost
#
# $$c_{\mathrm{FP}}\,\mathrm{FP}(t) + c_{\mathrm{FN}}\,\mathrm{FN}(t).$$
#
# The candidates for $t$ are the scores themselves and `np.inf`, which predicts $-1$ everywhere. If
# several cost the same, return the largest. Scores are any real numbers, however large or close
# together. They are unsorted, and may repeat. Both labels occur. The costs are positive whole
# numbers, so ties are exact. There are at most a few hundred points.
#
# <details><summary>Hint</summary>
#
# Trying each candidate in turn is fast enough. `np.argmin` returns the first of equal minima, so think
# about the order in which you try them.
#
# </details>


# %% nbgrader={"grade_id": "cheapest_threshold", "solution": true}
def cheapest_threshold(
    scores: np.ndarray, y: np.ndarray, cost_fp: float, cost_fn: float
) -> tuple[float, float]:
    """The pair (threshold, its total cost), for scores and labels of shape (N,)."""

    ### BEGIN SOLUTION
    def total(t: float) -> float:
        return cost_fp * np.sum(scores[y < 0] >= t) + cost_fn * np.sum(scores[y > 0] < t)

    best = min([np.inf, *sorted(scores, reverse=True)], key=total)
    return float(best), float(total(best))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_cheapest_threshold", "grade": true}
check("cheapest_threshold")

# %% [markdown]
# ## Your reader at the post office
#
# First the three methods meet the locked-away images. The binary method is as plain as can be: ridge
# regression on the labels $\pm1$. A tie in the votes goes to the lowest digit. Softmax regression
# gets $\lambda = 10$ from here on.

# %%
if ready(
    "fit_one_vs_rest",
    "one_vs_one_votes",
    "softmax_rows",
    "softmax_objective",
    "softmax_gradient",
    "standardise",
):
    images, labels, new_images, new_labels = digit_split()
    scaled, new_scaled = map(np.asarray, standardise(images, new_images))

    def ridge(X: np.ndarray, signs: np.ndarray) -> tuple[np.ndarray, float]:
        centred = X - X.mean(axis=0)
        w = np.linalg.solve(centred.T @ centred + 30 * np.eye(64), centred.T @ signs)
        return w, np.mean(signs - X @ w)

    rest_W, rest_b = fit_one_vs_rest(ridge, scaled, labels)
    duels = []
    for pair in combinations(range(10), 2):
        rows = np.isin(labels, pair)
        normal, bias = ridge(scaled[rows], np.where(labels[rows] == pair[1], 1.0, -1.0))
        duels.append(new_scaled @ normal + bias)
    for name, support in [
        ("one-vs-rest", new_scaled @ np.transpose(rest_W) + rest_b),
        ("one-vs-one", one_vs_one_votes(np.column_stack(duels), 10)),
        ("softmax", digit_probabilities(scaled, labels, new_scaled, 10.0)),
    ]:
        print(f"{name:12} test error {np.mean(np.argmax(support, axis=1) != new_labels):.1%}")

# %% [markdown]
# Now let the softmax reader ask for help. Its *doubt* about an image is 1 minus its largest
# probability, and it asks a person when the doubt is at least $t$. This is a binary problem in which
# "positive" means "the machine has misread". Only the two kinds of error are charged: asking about an
# image that was read correctly costs 1, and letting a misreading through costs 10. Asking about a
# misread image costs nothing. We choose $t$ on out-of-fold results, and then try it on the test images.
# The table sorts those into four bands of doubt.

# %%
if ready(
    "softmax_rows",
    "softmax_objective",
    "softmax_gradient",
    "standardise",
    "out_of_fold",
    "cheapest_threshold",
):
    images, labels, new_images, new_labels = digit_split()
    scaled, new_scaled = standardise(images, new_images)

    def cross_validated(summarise: Callable) -> np.ndarray:
        def learn(X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
            return summarise(digit_probabilities(X_train, y_train, X_test, 10.0), axis=1)

        return np.asarray(out_of_fold(learn, images, labels, np.arange(400) % 4))

    wrong = np.where(cross_validated(np.argmax) != labels, 1, -1)
    chosen, _ = cheapest_threshold(1 - cross_validated(np.max), wrong, 1.0, 10.0)

    unseen = digit_probabilities(scaled, labels, new_scaled, 10.0)
    doubt, misread = 1 - unseen.max(axis=1), unseen.argmax(axis=1) != new_labels

    def bill(t: float) -> float:
        return 100 * np.mean(np.where(doubt >= t, ~misread, 10 * misread))

    for name, t in [("out of fold", chosen), ("never ask", np.inf)]:
        print(
            f"{name:12} t = {t:.2f}: asks about {np.mean(doubt >= t):.0%}, lets "
            f"{np.sum(misread & (doubt < t))} misreadings through, costs {bill(t):.0f} per 100 images"
        )
    print("\ndoubt        images  mean doubt  misread")
    for low, high in [(0.0, 0.2), (0.2, 0.4), (0.4, 0.6), (0.6, 1.0)]:
        band = (low <= doubt) & (doubt < high)
        print(f"{low} to {high}{band.sum():9}{doubt[band].mean():12.2f}{misread[band].sum():9}")
    grid = np.linspace(0.005, 0.9, 180)
    plt.plot(grid, [bill(t) for t in grid])
    plt.axvline(chosen, color=plots.INK, ls="--", label="chosen out of fold")
    plt.xlabel("threshold $t$ on the doubt")
    plt.ylabel("cost per 100 test images")
    plt.legend()
    plt.show()

# %% [markdown]
# ## Written question 2 ({{points}})
#
# (a) For each band of the table, compute the cost of asking about all its images, and of asking about
# none. Which bands are worth asking about, and does that agree with the threshold chosen out of fold?
#
# (b) For these costs, [the theory](book:14-practice#costs-and-thresholds) gives $t = 1/11$. Read its cost
# from the curve, and compare it with the two printed costs. Use the table to say which assumption
# fails, and in which direction. What in this lab may have caused that?
#
# (c) With $\lambda = 1$ the model reads all its training images correctly. Which threshold is cheapest
# on those images? Would more training images, all read correctly, change it?
#
# (d) How dear must a misreading become before the band from 0.2 to 0.4 is worth asking about? How far
# would you trust that figure?

# %% [markdown] nbgrader={"grade_id": "when_to_ask", "solution": true, "grade": true, "points": 4}
# **Your answer on when to ask.**
#
# ### BEGIN SOLUTION
# (a) Asking costs 1 for each image that was read correctly, and not asking 10 for each that was misread.
# From the lowest band up, that is about 724 against 10, 361 against 90, 172 against 440, and 54 against
# 320. So we should ask from a doubt of 0.4 on, which agrees with the chosen 0.42.
#
# (b) At $1/11$ the cost is about 72, worse than never asking (about 62) and three times that of the
# threshold chosen out of fold (about 24). The theory assumes that the doubt is the probability of a
# misreading, but it is far larger: the second band has a mean doubt of 0.29, and only 9 of its 370 images,
# or 2.4%, are misread. The penalty shrinks the scores and flattens the probabilities, and $\lambda$ was
# chosen for the error rate, which does not notice that.
#
# (c) With no misreadings there are no positives, so every question is needless, and the cheapest
# threshold is infinity: never ask. That costs 0 however many such images there are.
#
# (d) Asking pays when $9c > 361$, so from a cost $c$ of about 40. The figure rests on 9 misreadings, a
# count that chance moves by about 3, so 30 or 60 would be no surprise.
#
# *Rubric.*
#
# - [0.5] (a) The costs of asking and of not asking in each band, give or take a few images.
# - [0.5] (a) Asks in the two upper bands.
# - [0.5] (b) The doubts are too large, with figures from the table.
# - [0.5] (b) Names the penalty as a cause.
# - [0.5] (c) The threshold would be never to ask.
# - [0.5] (c) The reason: there are no positives, at any size.
# - [0.5] (d) A cost of about 40.
# - [0.5] (d) That figure rests on a small count.
# ### END SOLUTION

# %% [markdown]
# ## An experiment of your own
#
# Which method needs more images? Read the question below first, and then work in the next cell.

# %%
# Your experiment. Fix the seed, and keep the running time to some seconds.

# %% [markdown]
# ## Written question 3 ({{points}})
#
# One-vs-one fits 45 classifiers where one-vs-rest fits ten, and each of the 45 sees only a fifth of the
# images. A colleague reasons: "More weights from fewer images must overfit. One-vs-one may win with 400
# images, but make the training set small enough and one-vs-rest takes the lead."
#
# Design an experiment that tests this on the digits, with ridge regression as the binary method, and run
# it in the cell above. Make it a contest that the loser could not call unfair. Allow forty minutes.
# Your marker reads only your answer, so give the design, the numbers and the conclusion in words.
#
# (a) What did you vary, what did you hold fixed, and how did you repeat it? How did you set the penalty?
#
# (b) Give your results, with a measure of their spread.
#
# (c) Is the colleague right, over the range that you tried? Suggest a reason for what you found.
#
# <details><summary>Hint 1: where to start</summary>
#
# The cell that compared the three methods has most of the code: turn it into a function of the training
# set and the penalty, which is 30 there. Is there any reason why one penalty should suit both methods,
# at every size?
#
# </details>
#
# <details><summary>Hint 2: small training sets</summary>
#
# `datasets.digits()` has at least 170 images of each digit. A small random sample may miss a digit, so
# draw the same number of each. With at least three of each, your `out_of_fold` can choose a penalty,
# provided that you deal each digit's images evenly to the folds: `fit_one_vs_rest` needs every class.
# Small samples differ a great deal, so compare the two on the same samples.
#
# </details>

# %% [markdown] nbgrader={"grade_id": "duels_on_few_images", "solution": true, "grade": true, "points": 3}
# **Your answer on duels with few images.**
#
# ### BEGIN SOLUTION
# (a) I trained on 3, 10, 30 and 100 images of each digit, and tested on 70 others of each. Both methods got
# the same standardised images. For each training set, each method chose its own penalty from 0.1, 1, 10,
# 100 and 1000 by three-fold cross-validation, without the test images. I repeated this for 20 random
# draws.
#
# (b) With 30, 100, 300 and 1000 images, one-vs-rest erred on 24.7, 13.8, 8.4 and 6.5%, and one-vs-one on
# 23.2, 10.8, 4.8 and 2.4%. Draw by draw, the lead of one-vs-one was $1.5 \pm 0.6$, $3.0 \pm 0.4$,
# $3.6 \pm 0.2$ and $4.1 \pm 0.2$ points (mean and standard error).
#
# (c) Not in this range. The lead shrinks on small sets, as the colleague expects, but it does not change
# sign, though at 30 images it is only about two and a half standard errors. Counting weights misleads:
# a duel sees every image of the two digits that it must tell apart, and the penalty limits its freedom.
# It also has the easier job, since one linear score fits two digits better than one digit against nine
# different ones.
#
# *Rubric.*
#
# - [0.5] (a) Several sizes, down to a few images of each digit, with the same training and test images
#   for both methods.
# - [0.5] (a) Each method gets its own penalty, chosen without the test images, or the comparison is
#   reported for a whole range of penalties.
# - [0.5] (b) Both methods' test errors at each size.
# - [0.5] (b) A spread over repeated draws.
# - [0.5] (c) A verdict that follows from the student's own numbers and their spread.
# - [0.5] (c) A plausible reason, in terms of what each binary classifier sees or has to separate.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook, and hand in this one file.

# %%
summary()
