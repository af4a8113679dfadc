# %% [markdown]
# # Linear classifiers and their losses: benign or malignant?
#
# A linear classifier is a few numbers, and learning is the search for good ones. In this lab you
# write the classifier, then the losses that say how good it is, then the objective that the rest of
# the course minimises. At the end you hand that objective to an optimiser, with measurements of 569
# tumours, and find out why nobody asks an optimiser for the fewest errors.
#
# Read [chapter 1, "Linear classifiers"](book:01-linear-classifiers) and
# [chapter 2, "Losses and regularisation"](book:02-losses) first, and allow three to four hours. The
# functions are worth {{task points}} points, and the written questions {{written points}}.
#
# **How to work.** In each task, replace `raise NotImplementedError()` with your code, run the
# cell, and run the check below it. You may add cells, write helpers, and call your earlier
# functions; an error in one of them costs points only once. Use Python's standard library, NumPy
# and SciPy. The book's library `slmlib` is not available to answers.
#
# **Hints.** Where a task gives a goal and no formula, finding the formula is part of the task. Try it
# with a pen first, and with the book closed. The hints cost nothing: open them one at a time, since the
# last gives the formula. The checks' remarks use the same symbols as the hints and the book.
#
# **How it is graded.** Your functions are called on other cases than the checks', of the kinds
# that each task names. A number counts as right if it is within $10^{-7}$ plus $10^{-5}$ times its
# size, and integers are as good as floats. Shapes must be exactly as the docstring says: `(N,)` is
# not `(N, 1)`, and a single number is not an array of length 1. Warnings cost nothing. Each task has
# 10 seconds, far more than it needs.
#
# **Conventions.** `X` has shape `(N, D)`, with one point $\mathbf{x}_i$ per row. The labels `y`
# have shape `(N,)` and are $-1$ or $+1$. The weights `w` have shape `(D,)`, and margins `m` have
# shape `(N,)`. All are arrays of floats, and the offset `b` is a single float. Any $N \ge 1$ and
# $D \ge 1$ may occur, also $D = N$ and $D > N$. One class may be missing, and numbers may be tiny,
# huge or exactly 0.
#
# Leave your arguments as you found them: the experiments use them again, and the check tells you if a
# function changes one.

# %% nbgrader={"grade_id": "setup"}
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np

from slmkit import check, datasets, plots, ready, summary

plots.use_style()

# %% [markdown]
# ## Task 1: scores ({{points}})
#
# Everything that a linear classifier thinks about a point is in one number, its
# [score](book:01-linear-classifiers#the-score):
#
# $$f(\mathbf{x}) = w_1x_1 + \dots + w_Dx_D + b.$$
#
# Compute it for every row of `X`. A loop earns the point, but try to do without one: an optimiser
# will call this function thousands of times.
#
# <details><summary>Hint</summary>
#
# In NumPy, `*` multiplies entry by entry and `@` is the matrix product. Which product of shapes
# `(N, D)` and `(D,)` has the shape `(N,)`?
#
# </details>


# %% nbgrader={"grade_id": "linear_scores", "solution": true}
def linear_scores(w: np.ndarray, X: np.ndarray, b: float) -> np.ndarray:
    """The score of each row of X. The result has shape (N,)."""
    ### BEGIN SOLUTION
    votes = X.dot(w)
    return votes + b
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_linear_scores", "grade": true}
check("linear_scores")

# %% [markdown]
# ## Task 2: predictions ({{points}})
#
# To decide, the classifier [keeps only the sign](book:01-linear-classifiers#the-score):
#
# $$\hat{y} = \begin{cases} +1 & \text{if } f(\mathbf{x}) \ge 0, \\ -1 & \text{if } f(\mathbf{x}) < 0. \end{cases}$$
#
# Mind the tie. With features that are counts, a score of exactly 0 is common, and so it is in the
# tests. Compare with 0 itself, without a tolerance: a negative score predicts $-1$, however tiny it is.
# The weights may all be zero.
#
# <details><summary>Hint</summary>
#
# Try `np.sign(0.0)` before you rely on it, and then read about `np.where`.
#
# </details>


# %% nbgrader={"grade_id": "predict_labels", "solution": true}
def predict_labels(w: np.ndarray, X: np.ndarray, b: float) -> np.ndarray:
    """The predicted label, -1 or +1, of each row of X. The result has shape (N,)."""
    ### BEGIN SOLUTION
    is_negative = linear_scores(w, X, b) < 0
    return 1.0 - 2.0 * is_negative
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_predict_labels", "grade": true}
check("predict_labels")

# %% [markdown]
# ## Task 3: distances to the boundary ({{points}})
#
# Doubling $\mathbf{w}$ and $b$ doubles every score and changes no prediction, so a score does not say
# how far a point is from the boundary, the set on which $f(\mathbf{x}) = 0$. Derive a formula that
# does, and compute it for every row of `X`.
#
# The [signed distance](book:01-linear-classifiers#the-hyperplane-and-its-normal) $r$ of a point is
# its Euclidean distance to the nearest point of the boundary, with the sign of its score. You may
# assume that $\mathbf{w} \ne \mathbf{0}$, but it may be as short as $10^{-9}$ or as long as $10^9$,
# so add no small constant to anything.
#
# <details><summary>Hint 1: where to start</summary>
#
# Draw the line $3x_1 + 4x_2 - 10 = 0$ and the vector $\mathbf{w} = (3, 4)$. In which direction would
# you walk from the origin to reach the line soonest? How far is it?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# The shortest way is at a right angle to the boundary, along the unit vector
# $\mathbf{n} = \mathbf{w}/\lVert\mathbf{w}\rVert$. So $\mathbf{x} - r\mathbf{n}$ lies on the boundary.
# Write down its score, set that to zero, and solve for $r$.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# The score of $\mathbf{x} - r\mathbf{n}$ is $f(\mathbf{x}) - r\lVert\mathbf{w}\rVert$, so
#
# $$r = \frac{f(\mathbf{x})}{\lVert\mathbf{w}\rVert}.$$
#
# For the origin and the line of hint 1, this is $-10/5 = -2$.
#
# </details>


# %% nbgrader={"grade_id": "boundary_distances", "solution": true}
def boundary_distances(w: np.ndarray, X: np.ndarray, b: float) -> np.ndarray:
    """The signed distance of each row of X from the boundary. The result has shape (N,)."""
    ### BEGIN SOLUTION
    length = np.sqrt(np.sum(w**2))
    return linear_scores(w, X, b) / length
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_boundary_distances", "grade": true}
check("boundary_distances")

# %% [markdown]
# Here are the tumours, described by the size and the texture of their cell nuclei, with a boundary
# that is only a guess. Change `w_guess` and `b_guess`, and run the cell again. Which of them turns the
# line, and which slides it? How few wrong predictions can you reach by hand?

# %%
if ready("linear_scores", "predict_labels", "boundary_distances"):
    w_guess, b_guess = np.array([1.0, 1.0]), 0.5

    tumours = datasets.breast_cancer().columns("mean radius", "mean texture")
    points = (tumours.X - tumours.X.mean(axis=0)) / tumours.X.std(axis=0)
    is_wrong = predict_labels(w_guess, points, b_guess) != tumours.y
    how_far = np.abs(boundary_distances(w_guess, points, b_guess))

    axis_names = ("radius (standardised)", "texture (standardised)")
    plots.scatter_classes(
        points, tumours.y, s=14, class_names=tumours.class_names, feature_names=axis_names
    )
    plots.decision_boundary(lambda grid: linear_scores(w_guess, grid, b_guess))
    plots.ring(points[[np.argmax(how_far * is_wrong)]], label="worst error")
    plt.title(f"{is_wrong.sum()} wrong predictions")
    plt.legend()
    plt.show()

# %% [markdown]
# ## Task 4: the zero-one loss ({{points}})
#
# To replace your hand by an algorithm, we need a price for each prediction. It depends on the
# [margin](book:01-linear-classifiers#the-margin) $m_i = y_i f(\mathbf{x}_i)$, which is positive when
# the score has the sign of the label. The plainest price is the
# [zero-one loss](book:02-losses#the-zero-one-loss):
#
# $$\ell_{01}(m) = \begin{cases} 1 & \text{if } m \le 0, \\ 0 & \text{if } m > 0. \end{cases}$$
#
# A margin of exactly 0 is an error, and any positive margin, however tiny, is not. Return one loss for
# each margin.
#
# <details><summary>Hint</summary>
#
# Comparing an array with a number gives an array of truth values, and `astype` converts them.
#
# </details>


# %% nbgrader={"grade_id": "zero_one_loss", "solution": true}
def zero_one_loss(m: np.ndarray) -> np.ndarray:
    """The zero-one loss of each margin. The result has shape (N,)."""
    ### BEGIN SOLUTION
    is_success = m > 0
    return np.where(is_success, 0.0, 1.0)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_zero_one_loss", "grade": true}
check("zero_one_loss")

# %% [markdown]
# ## Task 5: the fewest errors ({{points}})
#
# The number of errors is [hard to minimise](book:02-losses#why-it-is-hard-to-minimise), but in one
# case you can do it exactly. Fix $\mathbf{w}$, so that the numbers $s_i = \mathbf{w}^\top\mathbf{x}_i$
# are given, and let only the offset vary. Return the least number of errors that any real $b$ achieves:
#
# $$\min_{b}\; \sum_{i=1}^N \ell_{01}\bigl(y_i(s_i + b)\bigr).$$
#
# There are infinitely many offsets, so you must think about which ones are worth trying. The $s_i$ come
# in any order, and lie between $-1000$ and $1000$ inclusive. Some may be equal, even with different
# labels; those that are not equal differ by at least $10^{-6}$. It may be best to give all the points one
# label, and one class may be missing altogether. $N$ is at most 150, so a slow method will do.
#
# <details><summary>Hint 1: where to start</summary>
#
# Mark five $s_i$ on a line, with their labels, and slide the boundary $-b$ along it from far left to
# far right. Where can the count change?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# The count is constant between two neighbouring values, so one trial is enough for each such stretch.
# How many stretches do $K$ different values make? Is it ever wise to stop exactly on a point?
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# Let $v_1 < \dots < v_K$ be the different values, which `np.unique` gives. Try the $K + 1$ cuts
#
# $$c = v_1 - 1,\quad \frac{v_1 + v_2}{2},\quad \dots,\quad \frac{v_{K-1} + v_K}{2},\quad v_K + 1,$$
#
# and return the least of the totals $\sum_i \ell_{01}\bigl(y_i(s_i - c)\bigr)$.
#
# </details>


# %% nbgrader={"grade_id": "fewest_errors", "solution": true}
def fewest_errors(s: np.ndarray, y: np.ndarray) -> int:
    """The least total zero-one loss over all offsets, as a single number. s has shape (N,)."""
    ### BEGIN SOLUTION
    values = np.unique(s)
    fences = np.concatenate([[values[0] - 1], values, [values[-1] + 1]])
    cuts = (fences[:-1] + fences[1:]) / 2
    return int(min(np.sum(zero_one_loss(y * (s - cut))) for cut in cuts))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_fewest_errors", "grade": true}
check("fewest_errors")

# %% [markdown]
# ## Task 6: the two hinges ({{points}})
#
# That search does not survive many dimensions, so we turn to
# [convex upper bounds](book:02-losses#convex-upper-bounds) on the zero-one loss, which stand in for it
# as *surrogates*. Two of them ask for a margin of 1 and charge for the shortfall:
#
# $$\ell_{\text{hinge}}(m) = \max(1 - m,\, 0), \qquad \ell_{\text{sq}}(m) = \bigl(\max(1 - m,\, 0)\bigr)^2.$$
#
# Return both as a pair of arrays, the hinge first. Margins may be negative, between 0 and 1, or far
# above 1.
#
# <details><summary>Hint</summary>
#
# `np.max` and `np.maximum` are different functions. Only one of them works entry by entry.
#
# </details>


# %% nbgrader={"grade_id": "hinge_losses", "solution": true}
def hinge_losses(m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pair (hinge losses, squared hinge losses) of the margins. Each has shape (N,)."""
    ### BEGIN SOLUTION
    shortfall = np.clip(1 - m, 0, None)
    return shortfall, shortfall * shortfall
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_hinge_losses", "grade": true}
check("hinge_losses")

# %% [markdown]
# ## Task 7: the logistic bound ({{points}})
#
# The third [upper bound](book:02-losses#convex-upper-bounds) is smooth:
#
# $$\ell_{\text{log}}(m) = c\,\ln(1 + e^{-m}).$$
#
# Find the smallest constant $c$ for which $\ell_{\text{log}}(m) \ge \ell_{01}(m)$ at every $m$, and
# compute the loss with that constant.
#
# An optimiser tries wild parameters on its way, so margins may lie anywhere between $-5000$ and $5000$.
# In floating point $e^{710}$ is already infinite, yet the loss at $m = -1000$ is a modest number. Your
# function must return it: infinity is wrong, and so is a clipped value. So you also need a form of the
# loss that is safe to compute.
#
# <details><summary>Hint 1: where to start</summary>
#
# Sketch both losses. At which margin is the bound hardest to meet? And at $m = -1000$, which of the
# two terms in the bracket hardly matters? Estimate the logarithm there in your head.
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# The curve falls, so it is enough that it reaches 1 at $m = 0$. For negative $m$, take the factor
# $e^{-m}$ out of the bracket, and apply the logarithm to each factor. No large exponential is left.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# The constant is $c = 1/\ln 2$, and for either sign of $m$
#
# $$\ell_{\text{log}}(m) = \frac{\max(-m, 0) + \ln\bigl(1 + e^{-|m|}\bigr)}{\ln 2}.$$
#
# At $m = -1000$ this is about 1443. `np.logaddexp(0, -m)` computes the same numerator.
#
# </details>


# %% nbgrader={"grade_id": "logistic_bound", "solution": true}
def logistic_bound(m: np.ndarray) -> np.ndarray:
    """The logistic bound at each margin. The result has shape (N,)."""
    ### BEGIN SOLUTION
    natural = np.maximum(-m, 0) + np.log1p(np.exp(-np.abs(m)))
    return natural / np.log(2)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_logistic_bound", "grade": true}
check("logistic_bound")

# %% [markdown]
# ## Task 8: the regularised objective ({{points}})
#
# Now put the pieces together. The [objective](book:02-losses#the-regularised-objective) adds up the
# losses and charges for large weights:
#
# $$L(\mathbf{w}, b) = \sum_{i=1}^N \ell\bigl(y_i f(\mathbf{x}_i)\bigr) + \lambda\lVert\mathbf{w}\rVert^2.$$
#
# The argument `loss` is itself a function, like your `logistic_bound`: it takes an array of margins and
# returns the array of their losses. The tests pass in losses that you have not met. The strength
# $\lambda$ is any number from 0 up, and the offset is not penalised.
#
# <details><summary>Hint</summary>
#
# Go from scores to margins to losses, and check that each of the three has shape `(N,)`. The penalty is
# paid once, not once for each point. Python reads `y * X @ w` as `(y * X) @ w`, so use brackets.
#
# </details>


# %% nbgrader={"grade_id": "regularised_objective", "solution": true}
def regularised_objective(
    w: np.ndarray,
    X: np.ndarray,
    y: np.ndarray,
    b: float,
    loss: Callable[[np.ndarray], np.ndarray],
    lam: float,
) -> float:
    """The objective L(w, b) with this loss and penalty strength lam, as a single number."""
    ### BEGIN SOLUTION
    misfit = np.sum(loss(y * linear_scores(w, X, b)))
    return float(misfit + lam * np.sum(w**2))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_regularised_objective", "grade": true}
check("regularised_objective")

# %% [markdown]
# Take one good boundary for the tumours, and multiply its $\mathbf{w}$ and $b$ by a factor $t > 0$. The
# line stays where it is. The next cell shows what your four losses make of that, with no penalty.

# %%
if ready("zero_one_loss", "hinge_losses", "logistic_bound", "regularised_objective"):
    tumours = datasets.breast_cancer().columns("mean radius", "mean texture")
    points = (tumours.X - tumours.X.mean(axis=0)) / tumours.X.std(axis=0)
    four_losses = {
        "zero-one": lambda m: np.asarray(zero_one_loss(m), dtype=float),
        "hinge": lambda m: np.asarray(hinge_losses(m)[0]),
        "squared hinge": lambda m: np.asarray(hinge_losses(m)[1]),
        "logistic": lambda m: np.asarray(logistic_bound(m)),
    }
    factors = np.logspace(-2, 2, 41)
    for name, price in four_losses.items():
        totals = [
            regularised_objective(t * np.array([1, 0.3]), points, tumours.y, -t / 4, price, 0.0)
            for t in factors
        ]
        plt.loglog(factors, totals, label=name)
    plt.xlabel("factor $t$")
    plt.ylabel("total loss")
    plt.ylim(40, 5000)
    plt.legend()
    plt.show()

# %% [markdown]
# ## Written question 1 ({{points}})
#
# (a) Why is one curve flat, and at what value do the other three meet as $t \to 0$?
#
# (b) Why do those three rise again for large $t$, and why does one rise more steeply than the others?
#
# (c) Suppose that the line classified every tumour correctly. How would the three curves behave for
# large $t$, and what would a penalty with $\lambda > 0$ change?

# %% [markdown] nbgrader={"grade_id": "scaling_the_weights", "solution": true, "grade": true, "points": 3}
# **Your answer on scaling the weights.**
#
# ### BEGIN SOLUTION
# (a) Every margin is multiplied by $t$ and keeps its sign, which is all that the zero-one loss sees. As
# $t \to 0$ all margins tend to 0, where each surrogate is 1, so the totals tend to $N = 569$.
#
# (b) The misclassified tumours have negative margins, which grow in size with $t$. Their hinge and
# logistic losses grow like $t$, and their squared hinge losses like $t^2$: slopes 1 and 2 on these axes.
#
# (c) No curve would rise. The hinges would reach 0 once every margin is at least 1, and the logistic loss
# would tend to 0 without reaching it, so nothing would discourage huge weights. The penalty grows like
# $t^2$, and so gives each objective a minimum at one finite $t$.
#
# *Rubric.*
#
# - [0.5] (a) Scaling keeps the sign of every margin, and so the zero-one loss.
# - [0.5] (a) The totals tend to $N$, because each surrogate is 1 at the margin 0.
# - [0.5] (b) The rise comes from the misclassified points.
# - [0.5] (b) Their losses grow linearly in $t$, or quadratically for the squared hinge.
# - [0.5] (c) On separable data the totals fall to 0, or towards it.
# - [0.5] (c) The penalty gives each objective a minimum at a finite $t$.
# ### END SOLUTION

# %% [markdown]
# ## Your objective learns a classifier
#
# The tumours are the Wisconsin Diagnostic Breast Cancer data of Wolberg, Street and Mangasarian. We
# hand your objective to one of SciPy's optimisers, which estimates slopes from nearby values and walks
# downhill. It gets each loss in turn, from the same five random starts. With only two features there is
# little to overfit, so we use no penalty.
#
# For comparison, two features are few enough for brute force: we try a direction of $\mathbf{w}$ every
# three degrees, and your `fewest_errors` tries every offset. To keep that quick, both methods get a
# random 150 of the tumours.

# %%
if ready(
    "zero_one_loss", "fewest_errors", "hinge_losses", "logistic_bound", "regularised_objective"
):
    from scipy.optimize import minimize

    tumours = datasets.breast_cancer().columns("mean radius", "mean texture")
    rng = np.random.default_rng(0)
    chosen = rng.choice(len(tumours.y), 150, replace=False)
    sample, labels = tumours.X[chosen], tumours.y[chosen]
    sample = (sample - sample.mean(axis=0)) / sample.std(axis=0)
    starts = rng.normal(size=(5, 3)) * [1, 1, 0.3]  # small offsets keep the lines in view

    def objective_of(theta: np.ndarray, price: Callable[[np.ndarray], np.ndarray]) -> float:
        """Your objective as a function of one vector: the two weights, then the offset."""
        return regularised_objective(theta[:2], sample, labels, theta[2], price, 0.0)

    figure, panels = plt.subplots(2, 2, figsize=(8, 6.4), sharex=True, sharey=True)
    for panel, (name, price) in zip(panels.flat, four_losses.items(), strict=True):
        ends = np.array([minimize(objective_of, start, args=(price,)).x for start in starts])
        counts = [int(objective_of(end, four_losses["zero-one"])) for end in ends]
        moved = np.linalg.norm(ends - starts, axis=1).mean()
        print(f"{name:14} errors {counts!s:24} mean distance from the start {moved:.2f}")

        plots.scatter_classes(
            sample,
            labels,
            ax=panel,
            s=14,
            class_names=tumours.class_names,
            feature_names=("radius (standardised)", "texture (standardised)"),
            legend=name == "logistic",
        )
        panel.set(title=name, xlim=(-3, 4), ylim=(-3, 4))
        for w1, w2, offset in ends:
            foot = -offset * np.array([w1, w2]) / (w1**2 + w2**2)
            panel.axline(foot, slope=-w1 / w2, color=plots.INK, ls="-", lw=1)
        panel.label_outer()

    angles = np.radians(np.arange(0, 360, 3))
    shadows = np.outer(np.cos(angles), sample[:, 0]) + np.outer(np.sin(angles), sample[:, 1])
    print("brute force    errors", min(fewest_errors(s, labels) for s in shadows))
    plt.show()

# %% [markdown]
# ## Written question 2 ({{points}})
#
# (a) Each panel holds five lines. Explain what the optimiser did with the zero-one loss.
#
# (b) Why do the five starts lead to practically one line for each of the other losses?
#
# (c) On these 150 tumours, brute force finds fewer errors than any surrogate. Give two reasons why
# we still use surrogates when we have all 30 features.

# %% [markdown] nbgrader={"grade_id": "surrogates_and_search", "solution": true, "grade": true, "points": 3}
# **Your answer on surrogates and search.**
#
# ### BEGIN SOLUTION
# (a) Nothing: the distance moved is 0, and the five lines are the random starts. The count changes only
# when the line passes over a point, so a tiny step leaves it as it was. The estimated slope is zero, and
# the optimiser takes that for a minimum.
#
# (b) Those objectives are convex in $(\mathbf{w}, b)$, so every local minimum is global, and walking
# downhill from anywhere leads to the same lowest value. (The optimiser may stop a little early at a
# corner of the hinge.)
#
# (c) The number of directions to try grows exponentially with the number of features, and the exact
# problem is NP-hard, while a convex problem stays cheap. And the goal is few errors on new tumours. The
# last few training errors are removed by fitting accidents of the sample, and a penalty cannot restrain
# the zero-one loss, which ignores the scale of the weights.
#
# *Rubric.*
#
# - [0.5] (a) Blames the shape of the zero-one objective, if only as "not convex" or "local minima".
# - [0.5] (a) The objective is flat, so the optimiser finds a slope of zero.
# - [1] (b) The objectives are convex, so every start leads to the same lowest value.
# - [0.5] (c) An exact search costs too much as the features grow in number.
# - [0.5] (c) A second sound reason, such as overfitting, or scores that can be read as
#   probabilities.
# ### END SOLUTION

# %% [markdown]
# ## An experiment of your own
#
# Diagnoses are sometimes wrong. A colleague has seen how steeply the squared hinge punishes a blunder,
# and says:
#
# > If some training labels are flipped at random, the squared hinge will give a clearly worse
# > classifier than the hinge or the logistic loss.
#
# Make a guess, and then design an experiment that could prove either of you wrong. You choose the data,
# what to vary, what to hold fixed, how often to repeat, and what to plot. Two features are enough.
# `minimize` can do the fitting, as above; with `method="Nelder-Mead"` it needs no slopes, which suits
# the corner of the hinge. It can still stop short there, so run it again from its result to see whether
# the objective falls further.
#
# <details><summary>Hint</summary>
#
# Which labels should a classifier be judged on, the flipped ones or the true ones? What do the losses
# achieve when nothing is flipped? If you split the data afresh, how much does a test error change, and
# how can you keep that out of the comparison?
#
# </details>

# %%
# Your experiment. Fix the seed, and keep the running time to a few seconds.

# %% [markdown]
# ## Written question 3 ({{points}})
#
# Do randomly flipped training labels hurt the squared hinge clearly more than the hinge and the logistic
# loss? Report your experiment in about 150 words, for a reader who does not see your code.
#
# (a) What did you vary, what did you hold fixed, and what was your control? On which points and labels
# did you measure the errors?
#
# (b) Give your numbers, and say how uncertain they are.
#
# (c) What do you conclude, and how far does that conclusion reach? Suggest a reason for what you found.

# %% [markdown] nbgrader={"grade_id": "flipped_labels", "solution": true, "grade": true, "points": 3}
# **Your answer on flipped labels.**
#
# ### BEGIN SOLUTION
# (a) I trained on 200 tumours, with radius and texture and no penalty, and flipped 0, 10, 20 or 30% of
# their labels. All losses got the same tumours and the same flips, and were tested on the true labels of
# the other 369. I made 40 random splits.
#
# (b) Without flips, the mean test errors of the hinge, the squared hinge and the logistic loss were 11.5,
# 11.3 and 11.2%. With 30% flipped they were 15.0, 14.0 and 14.0%. There, split by split, the squared
# hinge minus the hinge was $-1.0 \pm 0.5$ percentage points, and minus the logistic loss $0.05 \pm 0.07$
# (mean and standard error). At no share was it more than 0.3 points behind a rival.
#
# (c) The claim fails here: flips hurt all three, and the squared hinge about as little as any. Random
# flips fall on both sides of the boundary, so the fit shrinks its weights more than it turns the line,
# and then no margin is very negative. A few wrong points far out on one side might be another matter.
#
# *Rubric.*
#
# - [0.5] (a) A fair comparison: the same data and flips for every loss, judged on true labels held out.
# - [0.5] (a) A control without flips.
# - [0.5] (b) Test errors for each loss, in numbers.
# - [0.5] (b) Repeats, with a measure of their spread.
# - [0.5] (c) A verdict that follows from the student's own numbers and their spread, whichever it is.
# - [0.5] (c) A plausible reason, and a limit to what the experiment shows.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook, and hand in this one file.

# %%
summary()
