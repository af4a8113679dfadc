# %% [markdown]
# # The hard margin: which digits matter?
#
# A handwritten 4 and a handwritten 9 can look much alike. In this lab you build a support vector
# machine that tells them apart, and you build it twice: once from the primal problem, and once from
# the dual. Then you prove that the two agree, without trusting the solver, and find the few images
# on which the whole classifier rests.
#
# Tasks 1 to 3 need [chapter 6, "The maximum margin"](book:06-maximum-margin), and the others
# [chapter 7, "Duality and support vectors"](book:07-duality). Allow three to four hours. The eight
# functions are worth {{task points}} points, and the two written questions {{written points}}.
#
# **How to work.** In each task, replace `raise NotImplementedError()` with your code, run the
# cell, and run the check below it. You may add cells, write helpers, and call your earlier
# functions; an error in one of them costs points only once. Use Python's standard library, NumPy,
# SciPy and cvxpy. The ready-made machines of `sklearn.svm` are ruled out, and the book's library
# `slmlib` is not available to answers.
# Leave your arguments as you found them: the experiments use them again, and the check tells you if
# a function changes one.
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
# To look for the best boundary, we need a way to rate one. The
# [geometric margin](book:06-maximum-margin#the-margin-of-a-classifier) is the distance from the
# boundary to the nearest point:
#
# $$\rho(\mathbf{w}, b) = \min_i \frac{y_i(\mathbf{w}^\top\mathbf{x}_i + b)}{\lVert\mathbf{w}\rVert}.$$
#
# Your function gets any classifier with $\mathbf{w} \ne \mathbf{0}$, good or bad. If some point is
# on the wrong side, the result is negative. The weights may be as small as $10^{-14}$, or as large as
# $10^{13}$.
#
# <details><summary>Hint</summary>
#
# Compute all $N$ scores with one product, and mind the brackets: the label multiplies the offset
# too.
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
# <details><summary>Hint</summary>
#
# What does multiplying both $\mathbf{w}$ and $b$ by $c$ do to the smallest margin?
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
# In canonical form the geometric margin is $1/\lVert\mathbf{w}\rVert$, so the widest one solves the
# [hard-margin problem](book:06-maximum-margin#the-hard-margin-problem):
#
# $$\min_{\mathbf{w},\,b}\; \tfrac12\lVert\mathbf{w}\rVert^2 \quad\text{subject to}\quad y_i(\mathbf{w}^\top\mathbf{x}_i + b) \ge 1 \text{ for all } i.$$
#
# If `fit_intercept` is false, solve the problem
# [without an offset](book:06-maximum-margin#without-an-offset), and return `0.0` for $b$. The
# problem that you are given always has a solution, whose geometric margin may be as small as 0.005.
# Each number may be off by 0.002 plus 0.2% of its size.
#
# <details><summary>Hint</summary>
#
# One inequality between vectors states all $N$ constraints. The two versions can share their code,
# since an expression accepts a plain number wherever it accepts a variable.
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
# Now give each constraint a price $\alpha_i \ge 0$. If the prices balance, $\sum_i \alpha_i y_i = 0$,
# the lowest cost at those prices is the
# [dual function](book:07-duality#the-dual-problem),
#
# $$g(\boldsymbol{\alpha}) = \sum_i \alpha_i - \tfrac12\sum_{i,j} \alpha_i\alpha_j y_i y_j\,\mathbf{x}_i^\top\mathbf{x}_j.$$
#
# Evaluate this formula in NumPy for any `alpha`, whether or not it is feasible: its entries may be
# unbalanced, negative, tiny or huge.
#
# <details><summary>Hint</summary>
#
# The double sum is the squared length of one vector. Seeing which will also help in the next task.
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
# The best prices solve the [dual problem](book:07-duality#the-dual-problem),
#
# $$\max_{\boldsymbol{\alpha}}\; g(\boldsymbol{\alpha}) \quad\text{subject to}\quad \alpha_i \ge 0, \quad \sum_i \alpha_i y_i = 0.$$
#
# That is the version with an offset. Work out what changes if `fit_intercept` is false. Again there
# is always a solution, and there [may be several](book:07-duality#pitfall-reading-too-much-into-the-multipliers).
# Any of them earns full marks: we compare the constraints, $\sum_i \alpha_i$ and
# $\sum_i \alpha_i y_i\mathbf{x}_i$, with the tolerance of task 3. You need not round tiny entries to
# zero, and a fixed threshold is unsafe: a wide margin makes all multipliers tiny, and a narrow one
# makes some of them large.
#
# One trap: `cp.quad_form(alpha, Q)` often rejects a perfectly valid matrix of inner products, because
# rounding makes an eigenvalue slightly negative. Use `cp.sum_squares`, which is also much faster,
# or vouch for the matrix with `cp.psd_wrap(Q)`.
#
# <details><summary>Hint</summary>
#
# The NumPy function of task 4 will not take a cvxpy variable, so state the objective afresh. For the
# version without an offset, recall which derivative of the Lagrangian gave which condition.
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
# now is, and where the shortest bridge between the two convex hulls ends on the negative side. Why
# can a further support vector make the band narrower than your formula assumes, but never wider?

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
# [recover the classifier](book:07-duality#recovering-the-classifier). Stationarity gives the weights,
# and any support vector $j$ gives the offset, because its margin is exactly 1:
#
# $$\mathbf{w} = \sum_i \alpha_i y_i\mathbf{x}_i, \qquad b = y_j - \mathbf{w}^\top\mathbf{x}_j.$$
#
# You get optimal multipliers for the problem with an offset, as a solver would return them. Those of
# the support vectors are at least $10^{-2}$ times the largest. The others are noise of either sign,
# at most $10^{-10}$ times the largest in size. The features may run into the tens of thousands, and
# then all multipliers are tiny. Features may also be near $10^{-4}$, and then even the noise is
# not small. Each number may be off by $10^{-6}$ plus $10^{-4}$ times its size.
#
# <details><summary>Hint</summary>
#
# Task 6 with `tol=1e-5` tells the two kinds apart. One support vector is enough here, but averaging
# over all of them is safer when the solver is less exact.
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
# | 0 | stationarity | the largest absolute entry of $\mathbf{w} - \sum_i \alpha_i y_i\mathbf{x}_i$ |
# | 1 | balance | $\lvert\sum_i \alpha_i y_i\rvert$ |
# | 2 | primal feasibility | the most by which any $m_i$ falls short of 1, or 0 if none does |
# | 3 | dual feasibility | the most by which any $\alpha_i$ falls below 0, or 0 if none does |
# | 4 | complementary slackness | the largest $\lvert\alpha_i(m_i - 1)\rvert$ |
#
# The candidate may be anything: optimal, feasible but not optimal, or infeasible. The margins are
# those of the `w` and `b` that you are given. Report small residuals as they are, without rounding.
#
# <details><summary>Hint</summary>
#
# No residual can be negative. An equation can fail in both directions, but an inequality in only one.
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
# with a multiplier of 0 for each image that was left out.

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
# (b) Suppose that you had seen only the line "the rest". Between which two numbers must the widest
# margin on all 200 images lie? Justify each end.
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
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook, and hand in this one file.

# %%
summary()
