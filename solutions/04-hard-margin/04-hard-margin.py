# %% [markdown]
# # The hard margin: which digits matter?
#
# A handwritten 4 and a handwritten 9 can look much alike. In this lab you build a support vector
# machine that tells them apart, and you build it twice: once from the primal problem, and once from
# the dual. Then you prove that the two agree, without trusting the solver, and find the few images
# on which the whole classifier rests.
#
# Read [chapter 6, "The maximum margin"](book:06-maximum-margin) first, and
# [chapter 7, "Duality and support vectors"](book:07-duality) before `hard_margin_dual_value`. Allow
# four to five hours. The functions are worth {{task points}} points, and the written questions
# {{written points}}.
#
# **How to work.** In each task, replace `raise NotImplementedError()` with your code, run the
# cell, and run the check below it. You may add cells, write helpers, and call your earlier
# functions; an error in one of them costs points only once. Use Python's standard library, NumPy,
# SciPy and cvxpy. The ready-made machines of `sklearn.svm` are ruled out, and the book's library
# `slmlib` is not available to answers.
# Leave your arguments as you found them: the experiments use them again, and the check tells you if
# a function changes one.
#
# **Hints.** Where a task gives a goal and no formula, finding the formula is part of the task. Try it
# with a pen first, and with the book closed. The hints cost nothing: open them one at a time, since the
# last gives the formula. The checks' remarks use the same symbols as the hints and the book.
#
# **How it is graded.** Your functions are called on other cases than the checks', of the kinds
# that each task names. Unless a task says otherwise, a number counts as right if it is within
# $10^{-7}$ plus $10^{-5}$ times its size. Shapes must be exactly as the docstring says: `(N,)` is
# not `(N, 1)`, and a single number is not an array of length 1. Warnings cost nothing. Each task has
# 10 seconds, far more than it needs.
#
# **Conventions.** `X` has shape `(N, D)`, with one point $\mathbf{x}_i$ per row. The labels `y`
# have shape `(N,)` and are $-1$ or $+1$; both occur, in any order. The weights `w` have shape
# `(D,)` and the multipliers `alpha` shape `(N,)`. All are arrays of floats, and the offset `b` is a
# float. Any $N \ge 2$ and $D \ge 1$ may occur, also $D > N$, and points may repeat. The margin of
# point $i$ is $m_i = y_i(\mathbf{w}^\top\mathbf{x}_i + b)$.

# %% nbgrader={"grade_id": "setup"}
import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np

from slmkit import check, datasets, plots, ready, summary

plots.use_style()

# %% [markdown]
# ## Task 1: the geometric margin ({{points}})
#
# To look for the best boundary, we need a way to rate one. Give each point its Euclidean distance from
# the boundary $\mathbf{w}^\top\mathbf{x} + b = 0$, counted as negative if its score and its label have
# opposite signs. The [geometric margin](book:06-maximum-margin#the-margin-of-a-classifier)
# $\rho(\mathbf{w}, b)$ is the smallest of these signed distances. Find a formula for it.
#
# Your function gets any classifier with $\mathbf{w} \ne \mathbf{0}$, good or bad, and points may lie
# on its boundary. The weights may be as small as $10^{-14}$, or as large as $10^{13}$.
#
# <details><summary>Hint 1: where to start</summary>
#
# By how much does the score change when you walk one unit straight across the boundary? How many such
# units is a point from the score 0? And what turns "on its own side" into a positive sign?
#
# </details>
#
# <details><summary>Hint 2: the formula</summary>
#
# The score changes by $\lVert\mathbf{w}\rVert$ for each unit, so
#
# $$\rho(\mathbf{w}, b) = \min_i \frac{y_i(\mathbf{w}^\top\mathbf{x}_i + b)}{\lVert\mathbf{w}\rVert}.$$
#
# Mind the brackets: the label multiplies the offset too.
#
# </details>


# %% nbgrader={"grade_id": "geometric_margin", "solution": true}
def geometric_margin(w: np.ndarray, X: np.ndarray, y: np.ndarray, b: float) -> float:
    """The geometric margin of the classifier (w, b) on the data, as a single number."""
    ### BEGIN SOLUTION
    smallest = np.min(y * (X.dot(w) + b))
    return float(smallest / np.sqrt(w.dot(w)))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_geometric_margin", "grade": true}
check("geometric_margin")

# %% [markdown]
# ## Task 2: the canonical form ({{points}})
#
# One boundary has many equations, since $(c\mathbf{w}, cb)$ describes the same classifier for every
# $c > 0$. We [fix the scale](book:06-maximum-margin#fixing-the-scale) by asking that
#
# $$\min_i\; y_i(\mathbf{w}^\top\mathbf{x}_i + b) = 1.$$
#
# You get a classifier that puts every point strictly on its own side. Return the multiple of it that
# meets this condition. Its smallest margin may be above or below 1 to begin with, by many orders of
# magnitude. Do not move the boundary, even if it is off centre.
#
# <details><summary>Hint 1: where to start</summary>
#
# What does multiplying both $\mathbf{w}$ and $b$ by $c$ do to each margin, and so to the smallest?
#
# </details>
#
# <details><summary>Hint 2: the formula</summary>
#
# It multiplies them all by $c$. So compute $m_{\min} = \min_i m_i$ once, and return
#
# $$\bigl(\mathbf{w}/m_{\min},\; b/m_{\min}\bigr).$$
#
# </details>


# %% nbgrader={"grade_id": "canonical_form", "solution": true}
def canonical_form(
    w: np.ndarray, X: np.ndarray, y: np.ndarray, b: float
) -> tuple[np.ndarray, float]:
    """The rescaled pair (w, b): an array of shape (D,), and a single number."""
    ### BEGIN SOLUTION
    factor = 1 / np.min(y * (X.dot(w) + b))
    return factor * w, float(factor * b)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_canonical_form", "grade": true}
check("canonical_form")

# %% [markdown]
# ## A first look at cvxpy
#
# With cvxpy you state a convex problem much as you would on paper, and it calls a solver for you.
# Here is one that has nothing to do with classifiers: which three non-negative shares that sum to 1
# are nearest to a wish list, if the first may be at most 0.5?

# %%
shares = cp.Variable(3)
wishes = np.array([0.9, 0.4, -0.2])
example = cp.Problem(
    cp.Minimize(cp.sum_squares(shares - wishes)),
    [shares >= 0, cp.sum(shares) == 1, shares[0] <= 0.5],
)
example.solve(solver=cp.CLARABEL)
print(example.status, shares.value.round(4))

# %% [markdown]
# Four things will save you time.
#
# 1. Between vectors, `*` does **not** multiply entry by entry in cvxpy. Use `cp.multiply(a, b)` for
#    that, and `@` for matrix products. Apply cvxpy's functions to variables, not NumPy's.
# 2. Write a squared norm as `cp.sum_squares(v)`. cvxpy cannot see that `v @ v` is convex.
# 3. Name the solver, as above. The default one for these problems, OSQP, is accurate enough for the
#    graded cases, but on real data it can stop with a wrong answer and no exception.
# 4. `cp.Variable()` is a single number. The solution is in each variable's `.value`, which is `None`
#    if the problem's `status` is `infeasible` or `unbounded`.
#
# ## Task 3: the primal ({{points}})
#
# Now find the [classifier with the greatest geometric margin](book:06-maximum-margin#the-hard-margin-problem),
# and return it in canonical form. cvxpy will refuse to maximise $\rho$ as it stands, because that is
# not a concave function. Your job is to turn the problem into one with the same solution, a convex
# objective and linear constraints.
#
# If `fit_intercept` is false, choose only among the classifiers
# [without an offset](book:06-maximum-margin#without-an-offset), and return `0.0` for $b$. The
# data that you are given can always be separated, though the greatest $\rho$ may be as small as 0.005.
# Each number may be off by 0.002 plus 0.2% of its size.
#
# <details><summary>Hint 1: where to start</summary>
#
# Every separating classifier has a canonical form, so you need look at no others. What does your
# formula for $\rho$ become for such a classifier?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# In canonical form $\rho = 1/\lVert\mathbf{w}\rVert$, so you want the shortest $\mathbf{w}$. The
# condition $\min_i m_i = 1$ is not linear, but it is two statements: every margin is at least 1, and
# some margin equals 1. If you drop the second, can the shortest $\mathbf{w}$ break it?
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# It cannot, or we could shrink $\mathbf{w}$ and $b$ further. So solve
#
# $$\min_{\mathbf{w},\,b}\; \tfrac12\lVert\mathbf{w}\rVert^2 \quad\text{subject to}\quad y_i(\mathbf{w}^\top\mathbf{x}_i + b) \ge 1 \text{ for all } i.$$
#
# One inequality between vectors states all $N$ constraints. Without an offset, add the constraint
# $b = 0$.
#
# </details>


# %% nbgrader={"grade_id": "hard_margin_primal", "solution": true}
def hard_margin_primal(
    X: np.ndarray, y: np.ndarray, fit_intercept: bool
) -> tuple[np.ndarray, float]:
    """The optimal pair (w, b): an array of shape (D,), and a single number."""
    ### BEGIN SOLUTION
    weights, offset = cp.Variable(X.shape[1]), cp.Variable()
    rules = [(y[:, None] * X) @ weights + offset * y >= 1]
    if not fit_intercept:
        rules.append(offset == 0)
    cp.Problem(cp.Minimize(0.5 * cp.sum_squares(weights)), rules).solve(solver=cp.CLARABEL)
    return weights.value, float(offset.value) if fit_intercept else 0.0
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_hard_margin_primal", "grade": true}
check("hard_margin_primal")

# %% [markdown]
# Here is your machine at work. The dashed lines are where the score is $\pm1$, so they should just
# touch the nearest points.

# %%
if ready("geometric_margin", "hard_margin_primal"):
    cloud = datasets.blobs(40, distance=6.0, seed=1)
    shifted = cloud.X + np.array([0.8, 0.0])
    _, panels = plt.subplots(1, 2, figsize=(9, 4.2), sharey=True)
    for panel, has_offset in zip(panels, (True, False), strict=True):
        normal, bias = hard_margin_primal(shifted, cloud.y, has_offset)
        plots.scatter_classes(shifted, cloud.y, ax=panel)
        plots.decision_boundary(lambda Z, w=normal, b=bias: Z @ w + b, ax=panel, margins=True)
        panel.scatter(0, 0, marker="x", color=plots.INK)
        rho = geometric_margin(normal, shifted, cloud.y, bias)
        panel.set(title=f"fit_intercept={has_offset}: margin {rho:.2f}", aspect="equal")
    plt.show()

# %% [markdown]
# ## Task 4: the dual function ({{points}})
#
# Now give each point a price $\alpha_i$, its *multiplier*. It is charged for each unit by which the
# margin falls short of 1, and refunded for each unit above. The total cost is the
# [Lagrangian](book:07-duality#the-lagrangian),
#
# $$\mathcal{L}(\mathbf{w}, b, \boldsymbol{\alpha}) = \tfrac12\lVert\mathbf{w}\rVert^2 + \sum_{i=1}^N \alpha_i(1 - m_i).$$
#
# Leave the offset at 0 for now. The [dual function](book:07-duality#the-dual-problem) is
# the lowest cost that any weights achieve at these prices:
#
# $$g(\boldsymbol{\alpha}) = \min_{\mathbf{w}}\; \mathcal{L}(\mathbf{w}, 0, \boldsymbol{\alpha}).$$
#
# Do the minimisation on paper, and evaluate the result in NumPy, without a solver. It must hold for any
# `alpha`: the entries may be negative, tiny or huge, and need meet no constraint.
#
# <details><summary>Hint 1: where to start</summary>
#
# Write out the margins, and collect the terms that contain $\mathbf{w}$. What kind of function of
# $\mathbf{w}$ is this, and how do you find its lowest point?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# With $\mathbf{v} = \sum_i \alpha_i y_i\mathbf{x}_i$, the cost is
# $\frac12\lVert\mathbf{w}\rVert^2 - \mathbf{w}^\top\mathbf{v} + \sum_i \alpha_i$. Set its gradient in
# $\mathbf{w}$ to zero, and put the solution back into *both* terms that contain $\mathbf{w}$.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# The lowest point is $\mathbf{w} = \mathbf{v}$, so
#
# $$g(\boldsymbol{\alpha}) = \sum_i \alpha_i - \tfrac12\Bigl\lVert\sum_i \alpha_i y_i\mathbf{x}_i\Bigr\rVert^2.$$
#
# Multiplied out, the squared length is the *double sum*
# $\sum_{i,j} \alpha_i\alpha_j y_i y_j\,\mathbf{x}_i^\top\mathbf{x}_j$.
#
# </details>


# %% nbgrader={"grade_id": "hard_margin_dual_value", "solution": true}
def hard_margin_dual_value(alpha: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """The dual function g(alpha), as a single number."""
    ### BEGIN SOLUTION
    combination = X.T.dot(alpha * y)
    return float(np.sum(alpha) - 0.5 * np.sum(combination**2))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_hard_margin_dual_value", "grade": true}
check("hard_margin_dual_value")

# %% [markdown]
# ## Task 5: the dual ({{points}})
#
# The [dual problem](book:07-duality#the-dual-problem) asks for the prices, none of them negative, that
# make the lowest cost as high as possible:
#
# $$\max_{\boldsymbol{\alpha} \ge 0}\; \min_{\mathbf{w},\,b}\; \mathcal{L}(\mathbf{w}, b, \boldsymbol{\alpha}).$$
#
# If `fit_intercept` is false, $b$ stays at 0. Turn each of the two versions into a problem in
# $\boldsymbol{\alpha}$ alone, and solve it with cvxpy.
#
# Again there is always a solution, and there [may be several](book:07-duality#pitfall-reading-too-much-into-the-multipliers).
# Any of them earns full marks: we check the constraints, and compare $\sum_i \alpha_i$ and the
# $\mathbf{w}$ that is cheapest at your prices, each to within 0.002 plus 0.2% of its size. You need
# not round tiny entries to zero, and a fixed threshold is unsafe: a wide margin makes all multipliers
# tiny, and a narrow one makes some of them large.
#
# One trap: `cp.quad_form(alpha, Q)` often rejects a perfectly valid matrix of inner products, because
# rounding makes an eigenvalue slightly negative. Use `cp.sum_squares`, which is also much faster,
# or vouch for the matrix with `cp.psd_wrap(Q)`.
#
# <details><summary>Hint 1: where to start</summary>
#
# In `hard_margin_dual_value` you did the inner minimisation for $b = 0$. Which term does a free $b$
# add to $\mathcal{L}$? How low can you push that term by your choice of $b$?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# The term is $-b\sum_i \alpha_i y_i$, a straight line in $b$. Its minimum is $-\infty$ unless its slope
# is zero. Whoever sets the prices wants a high minimum, and so treats that as a constraint.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$\max_{\boldsymbol{\alpha}}\; g(\boldsymbol{\alpha}) \quad\text{subject to}\quad \alpha_i \ge 0, \quad \sum_i \alpha_i y_i = 0.$$
#
# The last constraint is called *balance*. Without an offset, leave it out. Your NumPy function for
# $g$ will not take a cvxpy variable, so state $g$ afresh.
#
# </details>


# %% nbgrader={"grade_id": "hard_margin_dual", "solution": true}
def hard_margin_dual(X: np.ndarray, y: np.ndarray, fit_intercept: bool) -> np.ndarray:
    """Optimal multipliers alpha, one per point. The result has shape (N,)."""
    ### BEGIN SOLUTION
    prices = cp.Variable(len(X), nonneg=True)
    gain = cp.sum(prices) - 0.5 * cp.sum_squares((X.T * y) @ prices)
    rules = [y @ prices == 0] if fit_intercept else []
    cp.Problem(cp.Maximize(gain), rules).solve(solver=cp.CLARABEL)
    return prices.value
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_hard_margin_dual", "grade": true}
check("hard_margin_dual")

# %% [markdown]
# What happens to the prices when a class moves? We slide the positive class straight towards the
# boundary, until the empty band has the width $\delta$. Then we slide it by $s$ sideways, parallel to
# that boundary, and solve the dual afresh. Each line lists the multipliers that are not zero.

# %%
if ready("hard_margin_primal", "hard_margin_dual"):
    cloud = datasets.blobs(40, distance=6.0, seed=1)
    normal, _ = hard_margin_primal(cloud.X, cloud.y, True)
    length = np.linalg.norm(normal)
    across = normal / length
    along = np.array([across[1], -across[0]])
    for width, sideways in [(1, 0), (0.5, 0), (1, 0.5), (1, 1), (1, -1)]:
        move = (width - 2 / length) * across + sideways * along
        slid = cloud.X + np.outer(cloud.y > 0, move)
        paid = np.round(hard_margin_dual(slid, cloud.y, True), 3)
        listed = [f"point {i} ({cloud.y[i]:+.0f}): {a:.3f}" for i, a in enumerate(paid) if a > 0]
        print(f"δ = {width:.1f}, s = {sideways:4.1f}", *listed, sep="   ")

# %% [markdown]
# ## Written question 1 ({{points}})
#
# (a) Find one formula in $\delta$ and $s$ that gives the multipliers of the first four lines, and
# derive it. What does it predict for $\delta = 0.1$ and $s = 0.05$?
#
# (b) The last line breaks your formula. From its multipliers alone, work out how wide the best band
# now is, and where the [shortest bridge between the two convex hulls](book:07-duality#strong-duality)
# ends on the negative side, in terms of the points listed. Why can a further support vector make the
# band narrower than your formula assumes, but never wider?

# %% [markdown] nbgrader={"grade_id": "closing_the_gap", "solution": true, "grade": true, "points": 3}
# **Your answer on closing the gap.**
#
# ### BEGIN SOLUTION
# (a) With only two support vectors, balance gives both the same multiplier $a$. At $s = 0$ they face
# each other across the band, so after the sideways move their squared distance is
# $d^2 = \delta^2 + s^2$. Then $g = 2a - \frac12 a^2d^2$, which is greatest at
# $a = 2/(\delta^2 + s^2)$. That gives 2, 8, 1.6 and 1, as printed, and predicts 160.
#
# (b) The multipliers sum to $\lVert\mathbf{w}\rVert^2 \approx 2.61$, so the band has the width
# $2/\sqrt{2.61} \approx 1.24$, where the formula assumes $\sqrt2 \approx 1.41$. The bridge ends at the
# average of points 11 and 37 weighted by their multipliers, $0.853/1.305 \approx 65\%$ of the way from
# 11 to 37. The formula solves the problem for points 11 and 12 alone. Further points add constraints,
# which cannot lower the least $\lVert\mathbf{w}\rVert$.
#
# *Rubric.*
#
# - [0.5] (a) The formula $2/(\delta^2 + s^2)$, with the prediction 160.
# - [1] (a) A derivation, from $g$ or from $\sum_i \alpha_i = \lVert\mathbf{w}\rVert^2$.
# - [0.5] (b) The band's width, about 1.24.
# - [0.5] (b) The bridge ends about 65% of the way from point 11 to point 37.
# - [0.5] (b) Why the formula is off: more constraints, or larger hulls.
# ### END SOLUTION

# %% [markdown]
# ## Task 6: the support vectors ({{points}})
#
# In theory the [support vectors](book:07-duality#support-vectors) are the points with
# $\alpha_i > 0$. A solver, though, returns numbers like $10^{-10}$ or $-10^{-12}$ where the theory
# says zero. A fixed threshold will not do either, because measuring the data in other units can make
# all multipliers tiny, or all huge. So compare each with the largest, and keep those with
#
# $$\alpha_i > \texttt{tol} \cdot \max_j \alpha_j.$$
#
# The largest multiplier is positive, the others may have any sign, and `tol` lies strictly between 0
# and 1.
#
# <details><summary>Hint</summary>
#
# A comparison gives an array of truth values. Read what `np.flatnonzero` makes of one.
#
# </details>


# %% nbgrader={"grade_id": "support_indices", "solution": true}
def support_indices(alpha: np.ndarray, tol: float) -> np.ndarray:
    """The indices of the support vectors, in increasing order, as a one-dimensional array."""
    ### BEGIN SOLUTION
    return np.arange(len(alpha))[alpha / np.max(alpha) > tol]
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_support_indices", "grade": true}
check("support_indices")

# %% [markdown]
# ## Task 7: back to the classifier ({{points}})
#
# Prices do not classify anything, so we must
# [recover the classifier](book:07-duality#recovering-the-classifier). You get optimal multipliers for
# the problem with an offset. Work out the $\mathbf{w}$ and $b$ of `hard_margin_primal` from them,
# without solving another optimisation problem.
#
# The multipliers are as a solver would return them. Those of the support vectors are at least $10^{-2}$
# times the largest. The others are noise of either sign, at most $10^{-10}$ times the largest in size.
# The features may run into the tens of thousands, and then all multipliers are tiny. Features may also
# be near $10^{-4}$, and then even the noise is not small. Each number may be off by $10^{-6}$ plus
# $10^{-4}$ times its size.
#
# <details><summary>Hint 1: where to start</summary>
#
# At the best prices, the best classifier minimises the Lagrangian. Which $\mathbf{w}$ did that in
# `hard_margin_dual_value`? The offset has dropped out of the dual, so you need another fact: what do
# you know about the margin of a point whose price is positive?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# Only a constraint that binds can have a positive price, so a support vector $j$ has $m_j = 1$. Solve
# this for $b$, using $y_j^2 = 1$. Your `support_indices` with `tol=1e-5` tells support vectors from
# noise.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$\mathbf{w} = \sum_i \alpha_i y_i\mathbf{x}_i, \qquad b = y_j - \mathbf{w}^\top\mathbf{x}_j.$$
#
# One support vector $j$ is enough here, but averaging over all of them is safer when the solver is less
# exact.
#
# </details>


# %% nbgrader={"grade_id": "classifier_from_alpha", "solution": true}
def classifier_from_alpha(
    alpha: np.ndarray, X: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, float]:
    """The pair (w, b) that belongs to alpha: an array of shape (D,), and a single number."""
    ### BEGIN SOLUTION
    weights = X.T.dot(alpha * y)
    on_edge = support_indices(alpha, 1e-5)
    return weights, float(np.mean(y[on_edge] - X[on_edge].dot(weights)))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_classifier_from_alpha", "grade": true}
check("classifier_from_alpha")

# %% [markdown]
# ## Task 8: a certificate ({{points}})
#
# A solver that says "optimal" may be wrong. The [KKT conditions](book:07-duality#the-kkt-conditions)
# let you find out, since they hold together at the optimum and nowhere else. For the problem with an
# offset, return the largest amount by which each one fails, in this order:
#
# | | condition | residual |
# |---|---|---|
# | 0 | stationarity | the largest absolute entry of $\nabla_{\mathbf{w}}\mathcal{L}$ |
# | 1 | balance | $\lvert\partial\mathcal{L}/\partial b\rvert$ |
# | 2 | primal feasibility | the most by which any $m_i$ falls short of 1, or 0 if none does |
# | 3 | dual feasibility | the most by which any $\alpha_i$ falls below 0, or 0 if none does |
# | 4 | complementary slackness | the largest $\lvert\alpha_i(m_i - 1)\rvert$ |
#
# Here $\mathcal{L}$ is the Lagrangian of `hard_margin_dual_value`, with its offset. The candidate may
# be anything: optimal, feasible but not optimal, or infeasible. The derivatives and the margins are
# those at the `alpha`, `w` and `b` that you are given. Report small residuals as they are, without
# rounding.
#
# <details><summary>Hint 1: where to start</summary>
#
# Write out the margins in $\mathcal{L}$ before you differentiate. No residual can be negative: an
# equation can fail in both directions, but an inequality in only one.
#
# </details>
#
# <details><summary>Hint 2: the formula</summary>
#
# $$\nabla_{\mathbf{w}}\mathcal{L} = \mathbf{w} - \sum_i \alpha_i y_i\mathbf{x}_i, \qquad \frac{\partial\mathcal{L}}{\partial b} = -\sum_i \alpha_i y_i.$$
#
# The two feasibility residuals are $\max(0,\, 1 - \min_i m_i)$ and $\max(0,\, -\min_i \alpha_i)$.
# Elsewhere, take absolute values before the maximum.
#
# </details>


# %% nbgrader={"grade_id": "hard_margin_kkt", "solution": true}
def hard_margin_kkt(
    alpha: np.ndarray, X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float
) -> np.ndarray:
    """The five KKT residuals, in the order of the table. The result has shape (5,)."""
    ### BEGIN SOLUTION
    room = y * (X.dot(w) + b) - 1
    failures = [
        np.abs(w - X.T.dot(alpha * y)),
        np.abs([alpha.dot(y)]),
        -room,
        -alpha,
        np.abs(alpha * room),
    ]
    return np.array([np.max(failure, initial=0.0) for failure in failures])
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_hard_margin_kkt", "grade": true}
check("hard_margin_kkt")

# %% [markdown]
# ## Your machine on handwritten digits
#
# The images are from Alpaydin and Kaynak's collection of handwritten digits, and have 8 by 8 pixels,
# so $D = 64$. We train on 200 fours and nines, and keep the rest for testing. The certificate takes
# its classifier from your primal and its multipliers from your dual. Then we train three more times:
# on the support vectors alone, on everything else, and on the 20 clearest images, those with the
# largest margins. The last line puts the fit to "the rest" through your certificate on all 200 images,
# with a multiplier of 0 for each image that was left out. Every margin that the cell prints is a
# geometric margin $\rho$, and not an $m_i$.

# %%
if ready(
    "geometric_margin",
    "hard_margin_primal",
    "hard_margin_dual_value",
    "hard_margin_dual",
    "support_indices",
    "classifier_from_alpha",
    "hard_margin_kkt",
):
    digits = datasets.digits().pair("4", "9")
    train, test = np.split(np.random.default_rng(0).permutation(len(digits.y)), [200])
    images, labels = digits.X[train] / 16, digits.y[train]

    w_primal, b_primal = hard_margin_primal(images, labels, True)
    multipliers = np.asarray(hard_margin_dual(images, labels, True))
    w_dual, b_dual = classifier_from_alpha(multipliers, images, labels)
    residuals = hard_margin_kkt(multipliers, images, labels, w_primal, b_primal)
    print(f"primal value {np.dot(w_primal, w_primal) / 2:.6f}, offset {b_primal:.4f}")
    print(
        f"dual value   {hard_margin_dual_value(multipliers, images, labels):.6f}, offset {b_dual:.4f}"
    )
    print(f"largest KKT residual {max(residuals):.0e}\n")

    support = np.asarray(support_indices(multipliers, 1e-4), dtype=int)
    others = np.setdiff1d(np.arange(200), support)
    clearest = np.argsort(-labels * (images @ w_dual + b_dual))[:20]
    for name, rows in [
        ("all", np.arange(200)),
        ("support vectors", support),
        ("the rest", others),
        ("the clearest", clearest),
    ]:
        normal, bias = hard_margin_primal(images[rows], labels[rows], True)
        wrong = np.sum(digits.y[test] * (digits.X[test] / 16 @ normal + bias) <= 0)
        print(
            f"{name:16}{len(rows):4} images: margin "
            f"{geometric_margin(normal, images[rows], labels[rows], bias):.3f} on these, "
            f"{geometric_margin(normal, images, labels, bias):.3f} on all 200; "
            f"test errors: {wrong} of {len(test)}"
        )

    padded = np.zeros(200)
    padded[others] = hard_margin_dual(images[others], labels[others], True)
    w_rest, b_rest = hard_margin_primal(images[others], labels[others], True)
    residuals = hard_margin_kkt(padded, images, labels, w_rest, b_rest)
    print("\nKKT residuals of the fit to the rest:", np.round(residuals, 3))

    dearest, safest = np.argsort(-multipliers)[:8], clearest[:8]
    figure = plt.figure(figsize=(9, 3.6))
    titles = ["The largest multipliers", "The largest margins"]
    for strip, rows, title in zip(figure.subfigures(2), (dearest, safest), titles, strict=True):
        strip.suptitle(title)
        for panel, i in zip(strip.subplots(1, 8), rows, strict=True):
            panel.imshow(images[i].reshape(8, 8), cmap="gray_r")
            caption = f"{digits.class_names[labels[i]]}: α = {abs(multipliers[i]):.2f}"
            panel.set(xticks=[], yticks=[], xlabel=caption)
    plt.show()

# %% [markdown]
# ## Written question 2 ({{points}})
#
# (a) The fit to "the rest" fails just one of the five conditions. Compute that residual from the two
# margins in its line. Why does complementary slackness still hold, even at the images that cause the
# failure?
#
# (b) Suppose that you had seen only the line "the rest". Between which two numbers must the greatest
# geometric margin on all 200 images lie? Justify each end.
#
# (c) A colleague wants to train on clear digits only, "since those define the classes". Compare the
# two fits to about 20 images, with the help of the pictures. Which printed number speaks most clearly
# against the plan, and what does it mean? Do the test errors settle the matter?

# %% [markdown] nbgrader={"grade_id": "which_digits_matter", "solution": true, "grade": true, "points": 4}
# **Your answer on which digits matter.**
#
# ### BEGIN SOLUTION
# (a) Primal feasibility fails. The fit is in canonical form on its own images, so
# $1/\lVert\mathbf{w}\rVert = 0.677$. On all 200 the smallest $m_i$ is therefore $0.293/0.677 \approx 0.43$,
# which falls short of 1 by 0.57. Only images that were left out can have $m_i < 1$, and their
# multipliers are 0, so the products $\alpha_i(m_i - 1)$ vanish all the same.
#
# (b) Between 0.293 and 0.677. This very classifier has the margin 0.293 on all 200, so the best one has
# at least that. And no classifier beats 0.677 on the 180 images, while adding images can only lower a
# minimum over them. The true value, 0.531, lies between.
#
# (c) The 20 support vectors, ambiguous digits in the upper row, reproduce the full classifier. The 20
# clearest give a much wider margin on themselves, 1.62, but $-0.12$ on all 200. The negative sign
# means that this fit misreads at least one image of a set that can be separated. The test errors, 5
# against 3 of 161, differ by two images, which may well be chance.
#
# *Rubric.*
#
# - [1] (a) Primal feasibility fails, by $1 - 0.293/0.677 \approx 0.57$.
# - [0.5] (a) The images that were left out have multipliers of 0, so the products still vanish.
# - [0.5] (b) The interval from 0.293 to 0.677.
# - [0.5] (b) The reason for its lower end: this classifier reaches it on all the images.
# - [0.5] (b) The reason for its upper end: more images can only lower the margin.
# - [0.5] (c) The negative margin, and that it means a misread image.
# - [0.5] (c) The test errors are too few to decide.
# ### END SOLUTION

# %% [markdown]
# ## An experiment of your own
#
# Some training images arrive on Monday, and more on Tuesday. A colleague wants to save memory:
#
# > Only the support vectors matter. So on Monday night we keep those and delete the other images. On
# > Tuesday we train on them and the new images, and get the very classifier that we would have got by
# > keeping everything.
#
# Make a guess, and then design an experiment that could prove either of you wrong. You choose the data,
# which must be separable, the sizes of the two deliveries, what to compare the plan with, how often to
# repeat, and what to print or plot.
#
# <details><summary>Hint</summary>
#
# Two runs of a solver never agree to the last digit, so what will count as "the very classifier"? The
# KKT conditions offer a test. If the plan is not exact, it may still be useful: what else could you
# have kept in the same memory?
#
# </details>

# %%
# Your experiment. Fix the seed, and keep the running time to a few seconds.

# %% [markdown]
# ## Written question 3 ({{points}})
#
# Can Monday's support vectors stand in for all of Monday's images, once more images arrive? Report your
# experiment in about 150 words, for a reader who does not see your code.
#
# (a) What did you compare, on which data, and how did you decide whether two classifiers are the same?
#
# (b) Give your numbers, and say how much they vary.
#
# (c) What do you conclude? Use the KKT conditions to say exactly when the plan gives the same classifier.

# %% [markdown] nbgrader={"grade_id": "keeping_support_vectors", "solution": true, "grade": true, "points": 3}
# **Your answer on keeping support vectors.**
#
# ### BEGIN SOLUTION
# (a) I split the fours and nines at random into 100 for Monday, 100 for Tuesday and 161 for testing, 20
# times. To the same Tuesday's images I added all of Monday's, its support vectors, or as many of its
# images chosen at random. A fit counted as the same as the full one if it gave all 200 images a margin
# $m_i \ge 0.999$.
#
# (b) The support vectors gave the same classifier in 9 of the 20 splits, and the random choice in none.
# The geometric margin on all 200 was $0.43 \pm 0.04$ for everything, $0.37 \pm 0.09$ for the support
# vectors and $0.07 \pm 0.25$ for the random choice (means and standard deviations). The mean numbers of
# test errors were 0.40, 0.45 and 0.85.
#
# (c) The plan is not exact, though here it is a good approximation. Give the deleted images multipliers
# of 0. Every KKT condition then holds for all the images, except perhaps primal feasibility. So the
# classifier is the same exactly when every deleted image still has $m_i \ge 1$. But Tuesday's images turn
# the boundary, and an image that was safe on Monday can end up inside the band.
#
# *Rubric.*
#
# - [0.5] (a) Compares the plan with a fit to everything, on the same deliveries.
# - [0.5] (a) A test of sameness that allows for the solver's rounding.
# - [0.5] (b) Says in numbers how often, or by how much, the classifiers differ.
# - [0.5] (b) Repeats over random splits, with a count or a measure of their spread.
# - [0.5] (c) A verdict that follows from the student's own numbers.
# - [0.5] (c) The plan is exact just when every deleted image has a margin of at least 1 under the new fit.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook, and hand in this one file.

# %%
summary()
