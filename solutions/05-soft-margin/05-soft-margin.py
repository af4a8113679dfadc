# %% [markdown]
# # The soft margin: from a formula to a solver of your own
#
# A pathologist measures the cell nuclei in a sample from a breast tumour. Benign and malignant
# samples overlap, so a useful classifier must put up with some exceptions. In this lab you state
# the soft-margin SVM in three ways and see that they agree. Then you put cvxpy aside, build a
# solver from two small functions, and certify its answer.
#
# Read [chapter 8, "The soft margin"](book:08-soft-margin) for tasks 1 to 5, and
# [chapter 9, "Solving the dual"](book:09-solving-the-dual) for the rest. Allow three to four hours.
# The eight functions are worth {{task points}} points, and the two written questions {{written points}}.
#
# **How to work.** In each task, replace `raise NotImplementedError()` with your code, run the
# cell, and run the check below it. You may add cells, write helpers, and call your earlier
# functions; an error in one of them costs points only once. Use Python's standard library, NumPy,
# SciPy and cvxpy. `sklearn.svm` is ruled out in tasks 1, 2, 3 and 5, and the book's library
# `slmlib` is not available to answers. Leave your arguments as you found them: the experiments use
# them again, and the check tells you if a function changes one.
#
# **How it is graded.** Your functions are called on other cases than the checks', of the kinds
# that each task names. In tasks 1 to 3, a number counts as right if it is within $0.002$ plus
# $0.002$ times its size. In task 5 the tolerance is $10^{-4}$, and elsewhere $10^{-7}$ plus $10^{-5}$
# times the size. Shapes must be exactly as the docstring says: `(N,)` is not `(N, 1)`, and a single
# number is not an array of length 1. Warnings cost nothing. Each task has 10 seconds.
#
# **Conventions.** `X` has shape `(N, D)`, with one point $\mathbf{x}_i$ per row. The labels `y`
# have shape `(N,)` and are $-1$ or $+1$. Both are arrays of floats, and both classes occur. The fee
# $C$ is positive and finite, and in tasks 1 to 3 it lies between 0.05 and 5. There may be only two
# points, or fewer points than features, and they may lie far from the origin.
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
# objective **as displayed here**. The offset is not always unique, and waits until task 5.
#
# <details><summary>Hint</summary>
#
# By what must you divide the objective with $C$ to leave a bare sum of losses? `cp.pos` is the
# positive part, and `problem.solve` returns the optimal value.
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
# In [the dual](book:08-soft-margin#the-dual) the slacks have gone, and only a cap on the multipliers
# remains of them:
#
# $$\max_{\boldsymbol{\alpha}}\ g(\boldsymbol{\alpha}) = \sum_i \alpha_i
# - \tfrac12\sum_{i,j}\alpha_i\alpha_j y_i y_j\,\mathbf{x}_i^\top\mathbf{x}_j
# \quad\text{subject to}\quad 0 \le \alpha_i \le C.$$
#
# If `fit_intercept` is true, the model has an offset, and the multipliers must also balance:
# $\sum_i \alpha_i y_i = 0$. Points may be repeated. The optimal multipliers are then not unique, and
# any optimal ones will do: they are judged by the constraints, their sum, and the weights that they
# give. You need not round away the solver's noise.
#
# <details><summary>Hint</summary>
#
# The double sum is the squared norm of $\mathbf{w}(\boldsymbol{\alpha}) = \sum_i \alpha_i y_i\mathbf{x}_i$.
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
# Your three functions can now check each other. The first two lines should agree, and so should the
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
# The dual gives the weights $\mathbf{w}(\boldsymbol{\alpha})$, but
# [the offset has to be recovered](book:08-soft-margin#recovering-the-offset). You are given optimal
# multipliers of the problem with an offset. An offset is optimal exactly when
#
# $$m_i \ge 1 \text{ wherever } \alpha_i < C, \qquad m_i \le 1 \text{ wherever } \alpha_i > 0.$$
#
# A *free* support vector, with $0 < \alpha_i < C$, therefore fixes $b$. **There may be none.** Each
# point then bounds $b$ from one side, and you may return any offset that respects all the bounds.
#
# The multipliers carry a solver's noise. Treat one that is within $10^{-6}$ of $0$ or of $C$, on
# either side, as being at that bound. In the graded cases, all others are at least $10^{-3}$ from both,
# and $C$ lies between 0.005 and 2000.
#
# <details><summary>Hint</summary>
#
# With the residual $r_i = y_i - \mathbf{w}^\top\mathbf{x}_i$, we have $m_i - 1 = y_i(b - r_i)$. Work out,
# for each label and each condition, whether $r_i$ is a floor or a ceiling for $b$.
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
# Any feasible multipliers put a floor under the optimum, and the classifier that they give puts a
# ceiling over it. With $\mathbf{w} = \sum_i \alpha_i y_i\mathbf{x}_i$ and the $g$ of task 3, the gap is
#
# $$G = \tfrac12\lVert\mathbf{w}\rVert^2 + C\sum_i \max(1 - m_i, 0) - g(\boldsymbol{\alpha}).$$
#
# The multipliers are feasible, but need not be optimal, and may all be 0. The fee may be tiny or huge.
# Use the offset `b` that you are given, even if a better one exists.
#
# <details><summary>Hint</summary>
#
# Compute $\mathbf{w}$ once. Both objectives contain its squared norm; mind the signs.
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
# [Sequential minimal optimisation](book:09-solving-the-dual#sequential-minimal-optimisation) moves two
# multipliers so that they stay balanced: $\alpha_i$ becomes $\alpha_i + y_i t$, and $\alpha_j$ becomes
# $\alpha_j - y_j t$. It sees the data only through the Gram matrix $K = XX^\top$. With the residuals
# $r_k = y_k - \sum_l \alpha_l y_l K_{kl}$, the move changes the dual by
#
# $$t\,(r_i - r_j) - \tfrac12\kappa t^2, \qquad \kappa = K_{ii} + K_{jj} - 2K_{ij}.$$
#
# Find the best $t$, of either sign, that keeps **both** multipliers in $[0, C]$. Return all $N$
# multipliers after the move. The given ones are feasible, $i \ne j$, and the two labels may be equal
# or opposite. One input may occur with both labels, and for that pair $\kappa$ is exactly 0. For
# other pairs it can be as small as $10^{-5}$, and $C$ may be tiny or huge.
#
# <details><summary>Hint</summary>
#
# Each of the two multipliers allows an interval of $t$. Intersect them. If $\kappa = 0$ there is no
# peak, and the sign of $r_i - r_j$ tells you which end is best.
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
# It remains to [choose the pair](book:09-solving-the-dual#choosing-the-pair). The slope of the move is
# $r_i - r_j$, so take
#
# - as $i$, the point with the largest residual among those whose $\alpha_i y_i$ has room to rise;
# - as $j$, the point with the smallest residual among those whose $\alpha_j y_j$ has room to fall.
#
# Return `(i, j)`, as indices into the whole data set, counted from 0. The multipliers are feasible. As
# in task 5, one within $10^{-6}$ of a bound counts as being at it, and all others are at least
# $10^{-3}$ from both. The residuals may be large, and may all have one sign. No graded case has a tie
# or is already optimal; break ties as you like.
#
# <details><summary>Hint</summary>
#
# For a negative label, $\alpha_i y_i$ rises when $\alpha_i$ falls. The `argmax` of a selection counts
# within that selection, so it is easier to give the excluded points a residual that cannot win.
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
# about the distance of your weights from the optimal ones? Give numbers.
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
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook, and hand in this one file.

# %%
summary()
