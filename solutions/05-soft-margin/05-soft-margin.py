# %% [markdown]
# # The soft margin: from a formula to a solver of your own
#
# A pathologist measures the cell nuclei in a sample from a breast tumour. Benign and malignant
# samples overlap, so a useful classifier must put up with some exceptions. In this lab you state
# the soft-margin SVM in three ways and see that they agree. Then you put cvxpy aside, build a
# solver from two small functions, and certify its answer. At the end you find out how few of the
# samples, and how few of the measurements, a classifier needs.
#
# Read [chapter 8, "The soft margin"](book:08-soft-margin) and
# [chapter 9, "Solving the dual"](book:09-solving-the-dual) first. This is the longest lab: allow five
# to six hours, in two sittings. The second can begin at `soft_margin_gap`, where chapter 9 comes in.
# The functions are worth {{task points}} points, and the written questions {{written points}}.
#
# **How to work.** In each task, replace `raise NotImplementedError()` with your code, run the
# cell, and run the check below it. You may add cells, write helpers, and call your earlier
# functions; an error in one of them costs points only once. Use Python's standard library, NumPy,
# SciPy and cvxpy. `sklearn.svm` is ruled out wherever it would do the work for you, and the book's
# library `slmlib` is not available to answers. Leave your arguments as you found them: the
# experiments use them again, and the check tells you if a function changes one.
#
# **Hints.** Where a task gives a goal and no formula, finding the formula is part of the task. Try it
# with a pen first, and with the book closed. The hints cost nothing: open them one at a time, since the
# last gives the formula. The checks' remarks use the same symbols as the hints and the book.
#
# **How it is graded.** Your functions are called on other cases than the checks', of the kinds
# that each task names. Unless a task says otherwise, a number counts as right if it is within
# $10^{-7}$ plus $10^{-5}$ times its size. In `slack_primal`, `hinge_form` and `box_dual`, which rest
# on a solver, it may be off by $0.002$ plus $0.002$ times its size. Shapes must be exactly as the
# docstring says: `(N,)` is not `(N, 1)`, and a single number is not an array of length 1. Warnings
# cost nothing. Each task has 10 seconds.
#
# **Conventions.** `X` has shape `(N, D)`, with one point $\mathbf{x}_i$ per row. The labels `y`
# have shape `(N,)` and are $-1$ or $+1$. Both are arrays of floats, and both classes occur. The fee
# $C$ is positive and finite, and in the tasks that call cvxpy it lies between 0.02 and 5. There may be
# only two points, or fewer points than features, and they may lie far from the origin.
# A point's margin is $m_i = y_i(\mathbf{w}^\top\mathbf{x}_i + b)$.
#
# **Five things to know about cvxpy.**
#
# - Multiply vectors entry by entry with `cp.multiply(y, v)`. Between vectors, cvxpy reads `*` as an
#   inner product.
# - Use cvxpy's functions on its variables: `cp.sum`, `cp.sum_squares`, `cp.pos`. It rejects `w @ w`.
# - `cp.quad_form` can reject a valid Gram matrix because of rounding. Write a squared norm with
#   `cp.sum_squares`, or wrap the matrix in `cp.psd_wrap`.
# - Call `problem.solve(solver=cp.CLARABEL)`. The default solver passes these tasks, but on larger
#   data it can stop at a poor answer.
# - Return a variable's `.value`, not the variable. If that is `None`, look at `problem.status`:
#   "unbounded" means that a constraint is missing or a sign is wrong.

# %% nbgrader={"grade_id": "setup"}
import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import linprog

from slmkit import check, datasets, plots, ready, summary

plots.use_style()

# %% [markdown]
# ## Task 1: the slack form ({{points}})
#
# We begin with a boundary through the origin, so there is **no offset** in this task. Each point may
# fall short of the margin by a [slack](book:08-soft-margin#slack-variables) $\xi_i$, at a fee of $C$
# per unit:
#
# $$\min_{\mathbf{w},\,\boldsymbol{\xi}}\ \tfrac12\lVert\mathbf{w}\rVert^2 + C\sum_i \xi_i
# \quad\text{subject to}\quad y_i\,\mathbf{w}^\top\mathbf{x}_i \ge 1 - \xi_i,\quad \xi_i \ge 0.$$
#
# Solve this with cvxpy, and return the weights and the slacks, in that order. The classes may
# overlap or be separable, and a point may lie far on the wrong side.
#
# <details><summary>Hint</summary>
#
# You need two vector variables, and two constraints that each compare whole vectors.
#
# </details>


# %% nbgrader={"grade_id": "slack_primal", "solution": true}
def slack_primal(X: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, np.ndarray]:
    """The optimal (w, xi) without an offset, with shapes (D,) and (N,)."""
    ### BEGIN SOLUTION
    signed = y[:, None] * X
    w, xi = cp.Variable(X.shape[1]), cp.Variable(len(y), nonneg=True)
    cost = 0.5 * cp.sum_squares(w) + C * cp.sum(xi)
    cp.Problem(cp.Minimize(cost), [signed @ w + xi >= 1]).solve(solver=cp.CLARABEL)
    return w.value, xi.value
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_slack_primal", "grade": true}
check("slack_primal")

# %% [markdown]
# ## Task 2: the hinge form ({{points}})
#
# The best slack is the hinge loss, so the problem can be written
# [without constraints](book:08-soft-margin#the-hinge-form). This time there **is an offset**, and it
# is not penalised:
#
# $$\min_{\mathbf{w},\,b}\ \sum_i \max(1 - m_i, 0) + \lambda\lVert\mathbf{w}\rVert^2.$$
#
# You are given $C$, not $\lambda$. Choose the $\lambda$ at which this problem has the same minimisers
# as $\frac12\lVert\mathbf{w}\rVert^2 + C\sum_i \xi_i$. Return the weights, and the minimum of the
# objective **as displayed here**. The offset is not always unique, so leave it out of the result.
#
# <details><summary>Hint 1: where to start</summary>
#
# Multiplying an objective by a positive number does not move its minimiser. Which number turns one of
# the two objectives into the other?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# At the best slacks, $\sum_i \xi_i$ is the sum of the hinge losses. Divide the objective with $C$ so
# that this sum stands bare, and read off the factor of $\lVert\mathbf{w}\rVert^2$.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $\lambda = 1/(2C)$. In cvxpy, `cp.pos` is the positive part, and `problem.solve` returns the optimal
# value.
#
# </details>


# %% nbgrader={"grade_id": "hinge_form", "solution": true}
def hinge_form(X: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    """The optimal w, with shape (D,), and the least value of the hinge form, with an offset."""
    ### BEGIN SOLUTION
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
    value = cp.Problem(cp.Minimize(loss + cp.sum_squares(w) / (2 * C))).solve(solver=cp.CLARABEL)
    return w.value, float(value)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_hinge_form", "grade": true}
check("hinge_form")

# %% [markdown]
# ## Task 3: the dual ({{points}})
#
# Take the problem of `slack_primal`. If `fit_intercept` is true, give it an offset that is not
# penalised, and otherwise keep $b = 0$. Let $\alpha_i \ge 0$ be the Lagrange multiplier of the margin
# constraint $1 - \xi_i - m_i \le 0$, for the objective
# $\frac12\lVert\mathbf{w}\rVert^2 + C\sum_i \xi_i$.
#
# Derive [the dual](book:08-soft-margin#the-dual): a problem in $\boldsymbol{\alpha}$ alone, whose
# objective $g(\boldsymbol{\alpha})$ is the least value of the Lagrangian. Solve it with cvxpy, and
# return the multipliers. Keep your derivation, since later tasks use $g$.
#
# Points may be repeated. The optimal multipliers are then not unique, and any optimal ones will do:
# they are judged by the dual's constraints, their sum, and the weights that they give. You need not
# round away the solver's noise.
#
# <details><summary>Hint 1: where to start</summary>
#
# Each point has two constraints, so it needs a second multiplier $\mu_i \ge 0$, for $-\xi_i \le 0$.
# Write down the Lagrangian. In which of $\mathbf{w}$, $b$ and $\boldsymbol{\xi}$ is it linear, and when
# does a linear function have a least value?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# $$\mathcal{L} = \tfrac12\lVert\mathbf{w}\rVert^2 + \sum_i \alpha_i(1 - y_i\mathbf{w}^\top\mathbf{x}_i)
# - b\sum_i \alpha_i y_i + \sum_i (C - \alpha_i - \mu_i)\,\xi_i.$$
#
# The factors of $b$ and of each $\xi_i$ must vanish, or $\mathcal{L}$ can be driven to $-\infty$. What
# does $\mu_i \ge 0$ then say about $\alpha_i$? Set the gradient in $\mathbf{w}$ to zero, and put the
# result back in.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# With $\mathbf{w}(\boldsymbol{\alpha}) = \sum_i \alpha_i y_i\mathbf{x}_i$, maximise
#
# $$g(\boldsymbol{\alpha}) = \sum_i \alpha_i - \tfrac12\lVert\mathbf{w}(\boldsymbol{\alpha})\rVert^2
# \quad\text{subject to}\quad 0 \le \alpha_i \le C.$$
#
# With an offset, and only then, the multipliers must also balance: $\sum_i \alpha_i y_i = 0$.
# Multiplied out, the squared norm is the *double sum*
# $\sum_{i,j} \alpha_i\alpha_j y_i y_j\,\mathbf{x}_i^\top\mathbf{x}_j$.
#
# </details>


# %% nbgrader={"grade_id": "box_dual", "solution": true}
def box_dual(X: np.ndarray, y: np.ndarray, C: float, fit_intercept: bool) -> np.ndarray:
    """Optimal multipliers of the soft margin, with or without an offset. The shape is (N,)."""
    ### BEGIN SOLUTION
    alpha = cp.Variable(len(y), nonneg=True)
    w = (X.T * y) @ alpha
    constraints = [alpha <= C, y @ alpha == 0] if fit_intercept else [alpha <= C]
    problem = cp.Problem(cp.Maximize(cp.sum(alpha) - 0.5 * cp.sum_squares(w)), constraints)
    problem.solve(solver=cp.CLARABEL)
    return alpha.value
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_box_dual", "grade": true}
check("box_dual")

# %% [markdown]
# Your functions can now check each other. The first two lines should agree, and so should the
# last two.

# %%
if ready("slack_primal", "hinge_form", "box_dual"):
    mixed = datasets.mixture(60)
    for name, weights in [
        ("no offset, slack form", slack_primal(mixed.X, mixed.y, 0.5)[0]),
        ("no offset, dual", box_dual(mixed.X, mixed.y, 0.5, False) * mixed.y @ mixed.X),
        ("offset, hinge form", hinge_form(mixed.X, mixed.y, 0.5)[0]),
        ("offset, dual", box_dual(mixed.X, mixed.y, 0.5, True) * mixed.y @ mixed.X),
    ]:
        print(f"{name:22} w = {np.round(weights, 3)}")

# %% [markdown]
# ## Task 4: three kinds of points ({{points}})
#
# A point's margin decides [what its multiplier can be](book:08-soft-margin#three-kinds-of-points).
# A solver never gives a margin of exactly 1, so we allow a tolerance. Call a point `"on_margin"` if
# $|m_i - 1| \le$ `tol`. Otherwise call it `"outside"` if $m_i > 1$, and `"violating"` if $m_i < 1$.
# Return a list of these strings, or an array of them. `tol` may be large, tiny or 0, and a margin may
# be exactly `tol` from 1.
#
# <details><summary>Hint</summary>
#
# A list is the safer choice. A NumPy array of strings has a fixed width, and silently cuts longer
# strings that you assign to it.
#
# </details>


# %% nbgrader={"grade_id": "kinds_of_points", "solution": true}
def kinds_of_points(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, tol: float) -> list[str]:
    """For each of the N points, "outside", "on_margin" or "violating"."""
    ### BEGIN SOLUTION
    return [
        "on_margin" if abs(m - 1) <= tol else "outside" if m > 1 else "violating"
        for m in y * (X.dot(w) + b)
    ]
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_kinds_of_points", "grade": true}
check("kinds_of_points")

# %% [markdown]
# ## Task 5: the offset ({{points}})
#
# You are given optimal multipliers of the problem with an offset. As for the hard margin, they give
# the weights $\mathbf{w}(\boldsymbol{\alpha}) = \sum_i \alpha_i y_i\mathbf{x}_i$, but
# [the offset has to be recovered](book:08-soft-margin#recovering-the-offset). Return a $b$ that, with
# these weights, solves the primal. **There may be no free support vector**, that is, none with
# $0 < \alpha_i < C$. If several offsets are optimal, any of them will do. Yours must be within
# $10^{-4}$ of one.
#
# The multipliers carry a solver's noise. Treat one that is within $10^{-6}$ of $0$ or of $C$, on
# either side, as being at that bound. In the graded cases, all others are at least $10^{-3}$ from both,
# and $C$ lies between 0.005 and 2000.
#
# <details><summary>Hint 1: where to start</summary>
#
# What does complementary slackness say about the margin of a point with $\alpha_i > 0$? And about one
# with $\alpha_i < C$? With the weights fixed, each answer is an inequality for $b$.
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# An offset is optimal exactly when $m_i \ge 1$ wherever $\alpha_i < C$, and $m_i \le 1$ wherever
# $\alpha_i > 0$. With the *residual* $r_i = y_i - \mathbf{w}^\top\mathbf{x}_i$, we have
# $m_i - 1 = y_i(b - r_i)$. Work out, for each label and each condition, whether $r_i$ is a floor or a
# ceiling for $b$.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# The floors come from the set $I_\uparrow$ of positive points with $\alpha_i < C$ and negative points
# with $\alpha_i > 0$. The ceilings come from the set $I_\downarrow$ of positive points with
# $\alpha_i > 0$ and negative points with $\alpha_i < C$. Return the midpoint of
#
# $$\max_{i \in I_\uparrow} r_i \le b \le \min_{j \in I_\downarrow} r_j.$$
#
# A free support vector is in both sets, so it needs no case of its own.
#
# </details>


# %% nbgrader={"grade_id": "soft_margin_offset", "solution": true}
def soft_margin_offset(alpha: np.ndarray, X: np.ndarray, y: np.ndarray, C: float) -> float:
    """An optimal offset b, as a single number, given optimal multipliers of shape (N,)."""
    ### BEGIN SOLUTION
    residual = y - X.dot((alpha * y).dot(X))
    above_zero, below_cap = alpha > 1e-6, alpha < C - 1e-6
    floor = residual[np.where(y > 0, below_cap, above_zero)].max()
    ceiling = residual[np.where(y > 0, above_zero, below_cap)].min()
    return float(floor + ceiling) / 2
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_soft_margin_offset", "grade": true}
check("soft_margin_offset")

# %% [markdown]
# Now you can go from the data to the whole classifier. Here are two of the tumours' 30 measurements,
# for every fourth sample, at a low fee and at a high one.

# %%
if ready("box_dual", "kinds_of_points", "soft_margin_offset"):
    tumours = datasets.breast_cancer().columns("mean radius", "mean texture")
    points, labels = tumours.X[::4], tumours.y[::4]
    points = (points - points.mean(axis=0)) / points.std(axis=0)
    _, axes = plt.subplots(1, 2, figsize=(9, 4.2), sharey=True)
    for ax, fee in zip(axes, (0.02, 5.0), strict=True):
        multipliers = box_dual(points, labels, fee, True)
        weights = multipliers * labels @ points
        offset = soft_margin_offset(multipliers, points, labels, fee)
        kinds = np.array(kinds_of_points(weights, offset, points, labels, 1e-3))
        errors = np.sum(labels * (points @ weights + offset) <= 0)
        counts = [f"{np.sum(kinds == k)} {k}" for k in ("outside", "on_margin", "violating")]
        print(f"C = {fee}: {', '.join(counts)}; {errors} errors")
        plots.scatter_classes(
            points,
            labels,
            ax=ax,
            class_names=tumours.class_names,
            feature_names=("radius (standardised)", "texture (standardised)"),
        )
        plots.decision_boundary(lambda P, w=weights, b=offset: P @ w + b, ax=ax, margins=True)
        plots.ring(points[kinds != "outside"], ax=ax, label="not outside")
        ax.set_title(f"$C = {fee}$")
        ax.legend(loc="upper right")
    plt.show()

# %% [markdown]
# ## Written question 1 ({{points}})
#
# (a) Which fee gives more support vectors? Explain it from the objective and the KKT conditions.
#
# (b) At both fees there are more violators than errors. Where do the other violators lie, and what
# are their slacks and multipliers?
#
# (c) You move one misclassified point a little further to the wrong side. Does its multiplier grow?
# Give the reason.

# %% [markdown] nbgrader={"grade_id": "fee_and_support", "solution": true, "grade": true, "points": 3}
# **Your answer on the fee and the support vectors.**
#
# ### BEGIN SOLUTION
# (a) The low fee. Slack is cheap, so the optimum has a smaller $\lVert\mathbf{w}\rVert$ and a wider
# band, which more points violate. Every violator has $\alpha_i = C > 0$.
#
# (b) Inside the band, on the correct side of the boundary. They have $0 < m_i < 1$, so
# $0 < \xi_i < 1$, and $\alpha_i = C$ just like the errors.
#
# (c) No. It already has $\xi_i > 0$, so $\mu_i = 0$ and $\alpha_i = C$, which is the cap. The hinge
# has the same slope however large the violation. (The weights may still change, since
# $\mathbf{x}_i$ has.)
#
# *Rubric.*
#
# - [0.5] (a) The low fee gives a wider band, which more points violate.
# - [0.5] (a) Every violator has a positive multiplier.
# - [0.5] (b) They lie inside the band on the correct side, with slacks between 0 and 1.
# - [0.5] (b) Their multipliers equal $C$.
# - [1] (c) No, because of the cap, complementary slackness or the hinge's constant slope.
# ### END SOLUTION

# %% [markdown]
# ## Task 6: the duality gap ({{points}})
#
# Your own solver will need to know [when to stop](book:09-solving-the-dual#the-duality-gap-as-a-stopping-rule).
# Any feasible multipliers put a floor under the optimum, and any classifier puts a ceiling over it.
# Return the gap $G$ between the two. The floor is the dual objective $g(\boldsymbol{\alpha})$ of
# `box_dual`. The ceiling is $\frac12\lVert\mathbf{w}\rVert^2 + C\sum_i \xi_i$ for the weights
# $\mathbf{w}(\boldsymbol{\alpha})$ and the offset `b`, with the smallest slacks that this classifier
# allows.
#
# The multipliers are feasible, but need not be optimal, and may all be 0. The fee may be tiny or huge.
# Use the offset `b` that you are given, even if a better one exists.
#
# <details><summary>Hint 1: where to start</summary>
#
# Once the classifier is fixed, two constraints bound each slack from below. What is its least value?
# Away from the optimum, can you still tell from $\alpha_i$ whether a point needs slack?
#
# </details>
#
# <details><summary>Hint 2: the formula</summary>
#
# With $\mathbf{w} = \sum_i \alpha_i y_i\mathbf{x}_i$, and sums over all the points,
#
# $$G = \lVert\mathbf{w}\rVert^2 + C\sum_i \max(1 - m_i, 0) - \sum_i \alpha_i.$$
#
# Each objective brings one half of $\lVert\mathbf{w}\rVert^2$.
#
# </details>


# %% nbgrader={"grade_id": "soft_margin_gap", "solution": true}
def soft_margin_gap(alpha: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, C: float) -> float:
    """The primal objective at (w(alpha), b) minus the dual one at alpha, as a single number."""
    ### BEGIN SOLUTION
    w = (alpha * y).dot(X)
    slack = np.clip(1 - y * (X.dot(w) + b), 0, None)
    return float(w.dot(w) + C * slack.sum() - alpha.sum())
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_soft_margin_gap", "grade": true}
check("soft_margin_gap")

# %% [markdown]
# ## Task 7: an SMO step ({{points}})
#
# With an offset, no multiplier can move alone and stay feasible.
# [Sequential minimal optimisation](book:09-solving-the-dual#sequential-minimal-optimisation) moves two:
# $\alpha_i$ becomes $\alpha_i + y_i t$, and $\alpha_j$ becomes $\alpha_j - y_j t$. Find the $t$, of
# either sign, that makes the dual objective $g$ greatest while **both** stay feasible. Work out a
# formula, since a numerical search will not be accurate enough. You see the data only through the Gram
# matrix $K = XX^\top$. Return all $N$ multipliers after the move.
#
# The given multipliers are feasible, $i \ne j$, and the two labels may be equal or opposite. One input
# may occur with both labels, and for that pair $K_{ii}$, $K_{jj}$ and $K_{ij}$ are exactly equal. Other
# pairs can have a squared distance as small as $10^{-5}$, and $C$ may be tiny or huge.
#
# <details><summary>Hint 1: where to start</summary>
#
# How does the move change $\sum_l \alpha_l$, and how does it change $\mathbf{w}(\boldsymbol{\alpha})$?
# What kind of function of $t$ does that make $g$?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# The weights move by $t(\mathbf{x}_i - \mathbf{x}_j)$. With the residuals
# $r_k = y_k - \sum_l \alpha_l y_l K_{kl}$, the dual therefore changes by
#
# $$t\,(r_i - r_j) - \tfrac12\kappa t^2, \qquad \kappa = K_{ii} + K_{jj} - 2K_{ij}.$$
#
# Each of the two multipliers allows an interval of $t$. Where on their intersection is this parabola
# highest? And what if $\kappa = 0$?
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# The first multiplier keeps $t$ between $-y_i\alpha_i$ and $y_i(C - \alpha_i)$, and the second between
# $y_j\alpha_j$ and $y_j(\alpha_j - C)$. The label decides which end is the lower. If the intersection
# is $[t_-, t_+]$, then
#
# $$t = \operatorname{clip}\Bigl(\frac{r_i - r_j}{\kappa},\; t_-,\; t_+\Bigr).$$
#
# If $\kappa = 0$, take $t_+$ when $r_i > r_j$, and $t_-$ otherwise.
#
# </details>


# %% nbgrader={"grade_id": "smo_pair_step", "solution": true}
def smo_pair_step(
    alpha: np.ndarray, K: np.ndarray, y: np.ndarray, i: int, j: int, C: float
) -> np.ndarray:
    """The multipliers, shape (N,), after the best move of the pair (i, j). K has shape (N, N)."""
    ### BEGIN SOLUTION
    slope = y[i] - y[j] - (K[i] - K[j]).dot(alpha * y)
    curvature = K[i, i] + K[j, j] - 2 * K[i, j]
    walls = np.array([0.0, C])
    for_i, for_j = y[i] * (walls - alpha[i]), y[j] * (alpha[j] - walls)
    least, most = max(for_i.min(), for_j.min()), min(for_i.max(), for_j.max())
    peak = slope / curvature if curvature > 0 else np.copysign(np.inf, slope)
    t = np.clip(peak, least, most)
    moved = alpha.copy()
    moved[i] += y[i] * t
    moved[j] -= y[j] * t
    return moved
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_smo_pair_step", "grade": true}
check("smo_pair_step")

# %% [markdown]
# ## Task 8: the most violating pair ({{points}})
#
# It remains to [choose the pair](book:09-solving-the-dual#choosing-the-pair). Consider the ordered pairs
# $(i, j)$ for which the move of `smo_pair_step` stays feasible for some **positive** $t$. Return the
# one for which $g$ has the greatest slope in $t$ at $t = 0$, as indices into the whole data set,
# counted from 0. There are about $N^2$ pairs, but you can find the best without trying them all.
#
# The multipliers are feasible. One within $10^{-6}$ of a bound counts as being at it, and all others
# are at least $10^{-3}$ from both. The values $\mathbf{w}^\top\mathbf{x}_k$ may be in the thousands, and
# may all have one sign. No graded case has a tie or is already optimal; break ties as you like.
#
# <details><summary>Hint 1: where to start</summary>
#
# Differentiate $g$ along the move. Does the slope split into a part for $i$ and a part for $j$? Does
# the condition that the move be feasible?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# With $r_k = y_k - \sum_l \alpha_l y_l K_{kl}$, the slope is $r_i - r_j$, so the two points can be
# chosen apart. A positive $t$ raises $\alpha_i y_i$ and lowers $\alpha_j y_j$. For each label, which
# multipliers have room for that?
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$i = \operatorname*{arg\,max}_{k \in I_\uparrow} r_k, \qquad j = \operatorname*{arg\,min}_{k \in I_\downarrow} r_k.$$
#
# Here $I_\uparrow$ holds the positive points with $\alpha_k < C$ and the negative ones with
# $\alpha_k > 0$. In $I_\downarrow$ the labels are exchanged. The `argmax` of a selection counts within
# that selection, so it is easier to give the excluded points a residual that cannot win.
#
# </details>


# %% nbgrader={"grade_id": "most_violating_pair", "solution": true}
def most_violating_pair(
    alpha: np.ndarray, K: np.ndarray, y: np.ndarray, C: float
) -> tuple[int, int]:
    """The indices (i, j) of the pair along which the dual rises most steeply."""
    ### BEGIN SOLUTION
    signed = alpha * y
    residual = y - K.dot(signed)
    can_rise = signed < np.maximum(C * y, 0) - 1e-6
    can_fall = signed > np.minimum(C * y, 0) + 1e-6
    i = np.argmax(np.where(can_rise, residual, -np.inf))
    j = np.argmin(np.where(can_fall, residual, np.inf))
    return int(i), int(j)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_most_violating_pair", "grade": true}
check("most_violating_pair")

# %% [markdown]
# ## Your solver on the tumours
#
# The Wisconsin data of Wolberg, Street and Mangasarian has 569 samples with 30 measurements. We train
# on two thirds and test on the rest. The loop below contains no optimiser but yours, and it stops when
# your gap falls below $10^{-3}$.

# %%
if ready("soft_margin_gap", "smo_pair_step", "most_violating_pair"):
    tumours = datasets.breast_cancer()
    held_out = np.arange(len(tumours.y)) % 3 == 0
    scaled = (tumours.X - tumours.X[~held_out].mean(axis=0)) / tumours.X[~held_out].std(axis=0)
    points, labels, fee = scaled[~held_out], tumours.y[~held_out], 0.1
    gram = points @ points.T

    multipliers, gaps, duals, test_errors = np.zeros(len(labels)), [], [], []
    for _ in range(2000):
        weights = multipliers * labels @ points
        first, second = most_violating_pair(multipliers, gram, labels, fee)
        offset = np.mean((labels - points @ weights)[[first, second]])
        gaps.append(soft_margin_gap(multipliers, offset, points, labels, fee))
        duals.append(multipliers.sum() - weights @ weights / 2)
        test_margins = tumours.y[held_out] * (scaled[held_out] @ weights + offset)
        test_errors.append(np.sum(test_margins <= 0))
        if gaps[-1] < 1e-3:
            break
        multipliers = smo_pair_step(multipliers, gram, labels, first, second, fee)

    print(f"After {len(gaps) - 1} steps: dual {duals[-1]:.4f}, gap {gaps[-1]:.5f}")
    print(f"{np.sum(multipliers > 1e-6)} support vectors among {len(labels)} samples")
    print(f"{test_errors[-1]} errors on {held_out.sum()} new samples")
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6))
    left.semilogy(gaps, lw=1)
    left.set(xlabel="step", ylabel="duality gap")
    right.plot(test_errors, lw=1)
    right.set(xlabel="step", ylabel="errors on the new samples", ylim=(0, 30))
    plt.show()

# %% [markdown]
# ## Written question 2 ({{points}})
#
# (a) Every step raises the dual, yet the gap often grows. How can that be?
#
# (b) From the printed dual and gap, what do you know for certain about the optimal objective, and
# about the distance of your weights from the optimal ones? Give numbers. You may quote a bound from
# [chapter 9](book:09-solving-the-dual#the-duality-gap-as-a-stopping-rule).
#
# (c) Compare the two panels. Would a looser tolerance have done here? Name one thing that a small gap
# does not promise.

# %% [markdown] nbgrader={"grade_id": "reading_the_gap", "solution": true, "grade": true, "points": 3}
# **Your answer on reading the gap.**
#
# ### BEGIN SOLUTION
# (a) The gap is the primal minus the dual. A step is chosen for the dual alone. It changes the weights
# and the offset, and with them all the margins, so the primal can rise by more than the dual does.
#
# (b) The optimum lies between the dual and the dual plus the gap, here about 3.1595 and 3.1602.
# The weights are within $\sqrt{G} \approx 0.03$ of the optimal ones. (Residuals tie after an unclipped
# step, so a correct solver may take another path, and print slightly different numbers.)
#
# (c) Yes. From about step 100, when the gap is still above 0.1, the test errors stay at or near 3.
# The gap measures how well the training problem is solved. It does not promise few errors on
# new data, nor that $C$ was well chosen.
#
# *Rubric.*
#
# - [1] (a) A step raises the dual, but the primal need not fall.
# - [0.5] (b) The interval for the optimum, with the run's own numbers.
# - [0.5] (b) The weights are within $\sqrt{G}$ of the optimal ones. The weaker $\sqrt{2G}$ counts
#   too.
# - [0.5] (c) Reads from the panels that the test errors settle early.
# - [0.5] (c) Tells solving the training problem from predicting well.
# ### END SOLUTION

# %% [markdown]
# ## Task 9: column generation ({{points}})
#
# Most multipliers end at 0. [Column generation](book:09-solving-the-dual#column-generation) therefore
# solves the dual on a small *working set* of points, with all other multipliers held at 0, and lets in
# only those outsiders from which the dual can gain. There is **no offset** in this task, so that each
# round has exactly one classifier. Begin with the list of indices `start`, and repeat:
#
# 1. Solve the dual on the working set. Your `box_dual` can do that.
# 2. Call a point outside the set *promising* if the slope $\partial g/\partial\alpha_i$ of the whole
#    data set's dual exceeds $0.01$ at this solution. If no point is promising, stop.
# 3. Append the `batch` steepest of the promising points, the steepest first, or all of them if there
#    are fewer. No point ever leaves.
#
# Return the final working set as a new list: `start` in its given order, and then the others in the
# order in which they joined. `start` holds points of both classes, each once, and `batch` is at least
# 1. The set may stay as it is, or grow to hold every point. In the graded cases, no outsider's slope
# is within $0.004$ of the threshold, or of another promising one.
#
# There can be at most $N$ rounds. Bound your loop by that, and a slip cannot hang the notebook.
#
# <details><summary>Hint 1: where to start</summary>
#
# An outsider's multiplier is 0, and can only rise. Differentiate the $g$ of `box_dual` with respect
# to it. Which familiar quantity appears?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# The derivative of $\frac12\lVert\mathbf{w}(\boldsymbol{\alpha})\rVert^2$ is
# $y_i\mathbf{w}^\top\mathbf{x}_i$, and only the working set contributes to $\mathbf{w}$. So one product
# gives the slopes of all the points. A member at its cap can have a positive slope too, and must not
# take an outsider's place.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# With the working set $W$,
#
# $$\frac{\partial g}{\partial\alpha_i} = 1 - y_i\mathbf{w}^\top\mathbf{x}_i, \qquad
# \mathbf{w} = \sum_{l \in W} \alpha_l y_l\mathbf{x}_l.$$
#
# So the promising points are the outsiders with a margin below $0.99$, and the smallest margin comes
# first. `X[working]` selects the rows of a list of indices.
#
# </details>


# %% nbgrader={"grade_id": "grow_working_set", "solution": true}
def grow_working_set(
    X: np.ndarray, y: np.ndarray, C: float, start: list[int], batch: int
) -> list[int]:
    """The indices of the final working set, in the order in which they joined it."""
    ### BEGIN SOLUTION
    working = list(start)
    while True:
        alpha = box_dual(X[working], y[working], C, False)
        slope = 1 - y * X.dot((alpha * y[working]).dot(X[working]))
        promising = [int(i) for i in np.argsort(-slope) if slope[i] > 0.01 and i not in working]
        if not promising:
            return working
        working += promising[:batch]
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_grow_working_set", "grade": true}
check("grow_working_set")

# %% [markdown]
# How many of the 569 tumours does the solver ever need to see? We start from one of each kind, and
# compare the weights with those from the whole dual.

# %%
if ready("box_dual", "grow_working_set"):
    tumours = datasets.breast_cancer()
    points, labels = (tumours.X - tumours.X.mean(axis=0)) / tumours.X.std(axis=0), tumours.y
    whole = box_dual(points, labels, 1.0, False)
    print(f"The whole dual has {np.sum(whole > 1e-4)} support vectors")
    for size in (5, 20, 100):
        kept = grow_working_set(points, labels, 1.0, [labels.argmax(), labels.argmin()], size)
        weights = box_dual(points[kept], labels[kept], 1.0, False) * labels[kept] @ points[kept]
        distance = np.linalg.norm(weights - whole * labels @ points)
        print(f"batches of {size:3}: {len(kept):3} points, weights off by {distance:.4f}")

# %% [markdown]
# ## Task 10: the SVM as a linear program ({{points}})
#
# The hinge lets a classifier ignore most of the points.
# [Another penalty](book:08-soft-margin#another-loss-another-penalty) lets it ignore most of the
# features. The *L1 SVM* has an offset that is not penalised, and solves
#
# $$\min_{\mathbf{w},\,b}\ \sum_i \max(1 - m_i, 0) + \lambda\sum_d \lvert w_d\rvert.$$
#
# Rewrite this as a linear program, and return the weights and the offset. cvxpy would do the rewriting
# for you, so `cp.Problem` is ruled out here. Use SciPy's `linprog(c, A_ub=A, b_ub=h, bounds=bounds).x`,
# which is the $\mathbf{z}$ that minimises $\mathbf{c}^\top\mathbf{z}$ subject to
# $A\mathbf{z} \le \mathbf{h}$. `bounds` is a list with a pair `(low, high)` for each unknown, where `None`
# means no bound. Without it, **every unknown is kept at 0 or above**.
#
# Here $\lambda > 0$, and it may be so large that all the weights are 0. Features may be repeated,
# constant, or in very different units; take them as they are. The optimum need not be unique, so you
# are judged by the objective at your $(\mathbf{w}, b)$, to within $10^{-4}$ plus $10^{-4}$ times its size.
#
# <details><summary>Hint 1: where to start</summary>
#
# In `slack_primal`, a new unknown and two linear constraints stood in for each hinge, which is the
# larger of two linear functions. Is an absolute value also the larger of two?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# Give each weight a new unknown $u_d$ with $u_d \ge w_d$ and $u_d \ge -w_d$, and charge $\lambda u_d$
# for it. Why does the optimum have $u_d = \lvert w_d\rvert$? Now stack $\mathbf{w}$, $b$,
# $\boldsymbol{\xi}$ and $\mathbf{u}$ into one vector, and turn each constraint round to read $\le$.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# Let $S$ have the rows $y_i\mathbf{x}_i^\top$, and put
# $\mathbf{z} = (\mathbf{w}, b, \boldsymbol{\xi}, \mathbf{u})$. Then
# $\mathbf{c} = (\mathbf{0}, 0, \mathbf{1}, \lambda\mathbf{1})$, and
#
# $$A = \begin{pmatrix} -S & -\mathbf{y} & -I & 0 \\ I & \mathbf{0} & 0 & -I \\ -I & \mathbf{0} & 0 & -I \end{pmatrix},
# \qquad \mathbf{h} = \begin{pmatrix} -\mathbf{1} \\ \mathbf{0} \\ \mathbf{0} \end{pmatrix}.$$
#
# The blocks of rows have the heights $N$, $D$ and $D$, and `np.block` joins them. The first $D + 1$
# unknowns have no bounds, and the others are at least 0.
#
# </details>


# %% nbgrader={"grade_id": "l1_svm", "solution": true}
def l1_svm(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    """An optimal (w, b) of the L1 SVM: an array of shape (D,), and a single number."""
    ### BEGIN SOLUTION
    n, d = X.shape
    unit, blank = np.eye(d), np.zeros((d, 1 + n))
    margin_rows = np.column_stack([y[:, None] * X, y, np.eye(n), np.zeros((n, d))])
    A = np.block([[-margin_rows], [unit, blank, -unit], [-unit, blank, -unit]])
    h = np.repeat([-1.0, 0.0], [n, 2 * d])
    cost = np.repeat([0.0, 1.0, lam], [d + 1, n, d])
    bounds = [(None, None)] * (d + 1) + [(0, None)] * (n + d)
    z = linprog(cost, A_ub=A, b_ub=h, bounds=bounds).x
    return z[:d], float(z[d])
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_l1_svm", "grade": true}
check("l1_svm")

# %% [markdown]
# As the penalty grows, the pathologist has less to measure.

# %%
if ready("l1_svm"):
    tumours = datasets.breast_cancer()
    held_out = np.arange(len(tumours.y)) % 3 == 0
    scaled = (tumours.X - tumours.X[~held_out].mean(axis=0)) / tumours.X[~held_out].std(axis=0)
    for penalty in (0.1, 1, 10, 100):
        weights, offset = l1_svm(scaled[~held_out], tumours.y[~held_out], penalty)
        errors = np.sum(tumours.y[held_out] * (scaled[held_out] @ weights + offset) <= 0)
        used = np.sum(np.abs(weights) > 1e-8)
        print(f"lam = {penalty:3}: {used:2} measurements, {errors} errors on the new samples")

# %% [markdown]
# ## An experiment of your own
#
# When does it pay to ignore features? Read the question below first, and then work in the next cell.

# %%
# Your experiment. Fix the seed, and keep the running time to some seconds.

# %% [markdown]
# ## Written question 3 ({{points}})
#
# Someone claims: "Whenever most of the features are useless, the L1 SVM makes fewer errors on new
# data than the ordinary soft margin." Design an experiment that tests this claim, and run it in the
# cell above with `l1_svm`, `box_dual` and `soft_margin_offset`. The data, what you vary and the plot are
# your choice. With generated data you know which features are useless, and some 60 training points keep
# each fit quick. Your marker reads only what you write below.
#
# (a) Describe your design: the data, what you varied, what you held fixed, and how you made the
# comparison fair to both methods.
#
# (b) Give your main numbers, with a measure of their spread.
#
# (c) What do you conclude about the claim, and how far does your evidence reach?

# %% [markdown] nbgrader={"grade_id": "useless_features", "solution": true, "grade": true, "points": 4}
# **Your answer on useless features.**
#
# ### BEGIN SOLUTION
# One design of many. (a) Two Gaussian classes with unit variance in 50 features. Their means are 3
# apart, and that distance is shared equally by 1, 3, 10, 20 or 50 useful features, so the best possible
# error is always 6.7%. Both methods train on the same 60 points. Each chooses its own constant from
# five values on 200 further points, and is tested on 2000 more. Each setting has 12 fresh samples.
#
# (b) The mean test errors in per cent, and the paired difference with its standard error:
#
# | useful features | L1 | ordinary | L1 minus ordinary |
# |---|---|---|---|
# | 1 | 7.2 | 10.5 | −3.3 ± 0.5 |
# | 3 | 8.1 | 10.7 | −2.7 ± 0.5 |
# | 10 | 11.6 | 10.5 | +1.1 ± 0.7 |
# | 20 | 17.0 | 10.9 | +6.1 ± 0.7 |
# | 50 | 20.4 | 10.9 | +9.5 ± 0.5 |
#
# (c) The claim is false as it stands. With 20 useful features, most are useless, and L1 is clearly
# worse. It wins with up to 3, and at 10 the difference is within two standard errors. The ordinary
# machine does not notice how the signal is spread. This is for independent features of equal strength
# and 60 points; with other data the crossing may lie elsewhere.
#
# *Rubric.*
#
# - [1] (a) Includes data in which most features are useless. Varies something that bears on the claim,
#   such as their number or the sample's size, and holds the rest fixed, or says what else changes.
# - [1] (a) A fair comparison: the same data for both, and each method's constant chosen for it, not on
#   the test set.
# - [1] (b) Errors on new data, over repeats, with their spread.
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
