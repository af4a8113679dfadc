# %% [markdown]
# # The representer theorem and support vector regression
#
# A kernel model may have infinitely many weights, and yet one number for each training point is
# enough to describe the best of them. In the first half of this lab you test that claim, watch it
# fail under the wrong penalty, and use it to put a kernel into two losses. In the second half you
# change the loss once more and get a method for regression, with which you trace the acceleration
# of a head in a simulated motorcycle crash.
#
# Read [chapter 12, "The representer theorem"](book:12-representer-theorem) and
# [chapter 13, "Support vector regression"](book:13-support-vector-regression) first, and allow four
# to five hours. The functions are worth {{task points}} points, and the written questions
# {{written points}}. The last question asks for an experiment of your own design.
#
# **How to work.** In each task, replace `raise NotImplementedError()` with your code, run the
# cell, and run the check below it. You may add cells, write helpers, and call your earlier
# functions; an error in one of them costs points only once. Use Python's standard library, NumPy,
# SciPy and cvxpy. `sklearn.svm` would solve the problems for you, and is ruled out. The book's
# library `slmlib` is not available to answers.
#
# **Hints.** Where a task gives a goal and no formula, finding the formula is part of the task. Try it
# with a pen first, and with the book closed. The hints cost nothing: open them one at a time, since the
# last gives the formula. The checks' remarks use the same symbols as the hints and the book.
#
# **How it is graded.** Your functions are called on other cases than the checks', of the kinds
# that each task names. Unless a task says otherwise, a number counts as right if it is within
# $10^{-6}$ plus $10^{-5}$ times its size. Shapes must be exactly as the docstring says: `(N,)` is
# not `(N, 1)`, and a single number is not an array of length 1. Warnings cost nothing. Each task
# has 10 seconds, far more than it needs.
#
# **Conventions.** `X` has shape `(N, D)`, with one point $\mathbf{x}_i$ per row. `y` has shape
# `(N,)`. It holds labels $-1$ and $+1$ in the tasks on classification, and real targets in those on
# regression. A Gram matrix `K` has shape `(N, N)` and the entries
# $K_{ij} = \boldsymbol{\phi}(\mathbf{x}_i)^\top\boldsymbol{\phi}(\mathbf{x}_j)$, for a feature map
# $\boldsymbol{\phi}$ that you never see. `K` is symmetric and positive semidefinite, but may be singular.
# All three are arrays of floats. Losses are summed, not averaged, and an offset is never penalised.
#
# Leave your arguments as you found them: the experiments use them again, and the check tells you if
# a function changes one.

# %% nbgrader={"grade_id": "setup"}
import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np

from slmkit import check, datasets, plots, ready, summary

plots.use_style()

# %% [markdown]
# ## Task 1: the projection on the span ({{points}})
#
# Any weight vector [splits in two](book:12-representer-theorem#splitting-the-weights): a
# combination of the training points, and a rest that no training score can see,
#
# $$\mathbf{w} = \mathbf{w}_\parallel + \mathbf{w}_\perp, \qquad
# \mathbf{w}_\parallel = X^\top\boldsymbol{\beta}, \qquad X\mathbf{w}_\perp = \mathbf{0}.$$
#
# Work out how to find $\mathbf{w}_\parallel$ from these conditions, and return it. The rows of `X`
# need not be orthogonal or of length 1. There may be a single row, or more rows than columns. They
# may also be linearly dependent, as when a point occurs twice or is the origin. The entries of `X`
# and `w` may be as small as $10^{-4}$ or in the thousands. A row may be a few hundred times shorter
# than another, or nearly parallel to it, and still add a direction.
#
# <details><summary>Hint 1: where to start</summary>
#
# The only unknown is $\boldsymbol{\beta}$. Can you combine the three conditions into one equation in
# which $\mathbf{w}_\parallel$ and $\mathbf{w}_\perp$ no longer appear?
#
# </details>
#
# <details><summary>Hint 2: an equation that may have many solutions</summary>
#
# Multiply the first condition by $X$. The matrix in front of $\boldsymbol{\beta}$ has no inverse if the
# rows are dependent, so `np.linalg.solve` will not do. But you have met such equations before, as the
# condition for the minimum of a sum of squares.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $XX^\top\boldsymbol{\beta} = X\mathbf{w}$ are the normal equations of
#
# $$\min_{\boldsymbol{\beta}}\ \lVert X^\top\boldsymbol{\beta} - \mathbf{w}\rVert^2 .$$
#
# `np.linalg.lstsq` solves that problem even with dependent rows, and every solution gives the same
# $\mathbf{w}_\parallel = X^\top\boldsymbol{\beta}$.
#
# </details>


# %% nbgrader={"grade_id": "span_projection", "solution": true}
def span_projection(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    """The projection of w, of shape (D,), on the span of the rows of X. It has shape (D,)."""
    ### BEGIN SOLUTION
    combination = np.linalg.lstsq(X.T, w, rcond=1e-10)[0]
    return X.T.dot(combination)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_span_projection", "grade": true}
check("span_projection")

# %% [markdown]
# ## Task 2: the representer check ({{points}})
#
# The [theorem](book:12-representer-theorem#the-theorem) rests on one comparison: is the projection
# at least as good as the weights it came from? Make that comparison for the hinge loss without an
# offset,
#
# $$L(\mathbf{w}) = \sum_{i=1}^N \max\{1 - y_i\,\mathbf{w}^\top\mathbf{x}_i,\ 0\} + \lambda R(\mathbf{w}).$$
#
# If `penalty` is `"l2"`, then $R(\mathbf{w}) = \sum_d w_d^2$. If it is `"l1"`, then
# $R(\mathbf{w}) = \sum_d |w_d|$. The weights need not be optimal, $\lambda \ge 0$, and `X` is as in
# `span_projection`. Return three numbers, in this order: the distance $\lVert\mathbf{w}_\perp\rVert$
# from the span, $L(\mathbf{w})$, and $L(\mathbf{w}_\parallel)$. The distance is Euclidean under
# either penalty.
#
# <details><summary>Hint</summary>
#
# Write the objective once, as a small inner function, and call it twice. To test yourself: under
# `"l2"` the two objectives must differ by $\lambda$ times the squared distance.
#
# </details>


# %% nbgrader={"grade_id": "representer_check", "solution": true}
def representer_check(
    w: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float, penalty: str
) -> tuple[float, float, float]:
    """The distance of w from the span, the objective at w, and the objective at its projection."""
    ### BEGIN SOLUTION
    power = {"l1": 1, "l2": 2}[penalty]
    shadow = span_projection(w, X)
    before, after = (
        np.clip(1 - y * X.dot(v), 0, None).sum() + lam * np.sum(np.abs(v) ** power)
        for v in (w, shadow)
    )
    return float(np.linalg.norm(w - shadow)), before, after
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_representer_check", "grade": true}
check("representer_check")

# %% [markdown]
# Now try it on tumours with 30 measurements each. For a growing number of patients, the cell finds
# the weights that minimise the objective with the **L1** penalty, by a linear program. It then asks
# your function what projecting those same weights does to each of the two objectives.

# %%
if ready("representer_check"):
    from scipy import optimize, stats

    tumours = datasets.breast_cancer()
    order = np.random.default_rng(0).permutation(len(tumours.y))
    measurements, diagnoses = stats.zscore(tumours.X)[order], tumours.y[order]
    sizes, rows = np.arange(4, 41, 2), []
    for n in sizes:
        # The unknowns are the positive parts of the weights, their negative parts, and the slacks.
        signed = diagnoses[:n, None] * measurements[:n]
        parts = optimize.linprog(
            np.r_[np.full(60, 0.5), np.ones(n)], np.c_[-signed, signed, -np.eye(n)], -np.ones(n)
        ).x
        best = parts[:30] - parts[30:60]
        distance, *l1 = representer_check(best, measurements[:n], diagnoses[:n], 0.5, "l1")
        _, *l2 = representer_check(best, measurements[:n], diagnoses[:n], 0.5, "l2")
        rows.append([distance / np.linalg.norm(best), l1[1] - l1[0], l2[1] - l2[0]])
    relative_distance, l1_change, l2_change = np.transpose(rows)

    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4))
    left.plot(sizes, relative_distance, marker="o")
    left.set(xlabel="patients $N$", ylabel="distance from the span / norm")
    right.plot(sizes, l1_change, marker="o", label="L1 objective")
    right.plot(sizes, l2_change, marker="^", label="L2 objective")
    right.set(xlabel="patients $N$", ylabel="change on projecting")
    right.legend()
    plt.show()

# %% [markdown]
# ## Written question 1 ({{points}})
#
# (a) In the right panel, one curve never goes below zero and the other never above. Give the reason
# for each. Which of the two would keep its sign for *any* weights?
#
# (b) From some $N$ on, all three curves are zero. Why there? A colleague who tried only 100 patients
# concludes that the representer theorem holds for the L1 penalty too. What do you reply?

# %% [markdown] nbgrader={"grade_id": "span_and_penalty", "solution": true, "grade": true, "points": 3}
# **Your answer on the span and the penalty.**
#
# ### BEGIN SOLUTION
# (a) Projecting changes no training score, so only the penalty moves. By Pythagoras' theorem the L2
# objective falls by $\lambda\lVert\mathbf{w}_\perp\rVert^2$, and that holds for any weights. The L1
# objective cannot fall here because these weights minimise it. For other weights it could go
# either way.
#
# (b) From $N = 30$ on, the patients include $D = 30$ independent vectors. Their span is the whole
# space, and every vector is its own projection. So the colleague's test could not have failed,
# whatever the penalty. With fewer patients the L1 minimiser lies well outside the span and its
# projection is strictly worse, which refutes the claim.
#
# *Rubric.*
#
# - [1] (a) For L2: the scores stay equal, and by Pythagoras the penalty falls, for any weights.
# - [1] (a) For L1: these weights are its minimiser, so it cannot fall.
# - [0.5] (b) From $N = D$ on, the span is the whole space.
# - [0.5] (b) The test is empty there, and the small $N$ are counterexamples.
# ### END SOLUTION

# %% [markdown]
# ## Task 3: the kernel primal ({{points}})
#
# Here is the support vector machine in a feature space, which may have infinitely many dimensions:
#
# $$\min_{\mathbf{w},\, b}\ \sum_{i=1}^N \max\bigl\{1 - y_i\bigl(\mathbf{w}^\top\boldsymbol{\phi}(\mathbf{x}_i) + b\bigr),\ 0\bigr\}
# + \lambda\lVert\mathbf{w}\rVert^2 .$$
#
# By the theorem, the best weights have the form
# $\mathbf{w} = \sum_j \beta_j\boldsymbol{\phi}(\mathbf{x}_j)$. Rewrite the problem so that its unknowns
# are $\boldsymbol{\beta}$ and $b$, and its only data `K`, `y` and `lam`. That is the
# [kernel primal](book:12-representer-theorem#the-kernel-primal). Solve it with cvxpy.
#
# Both classes occur, one perhaps with a single point, and a point may occur under both labels. Here
# $0.01 \le \lambda \le 20$. If `K` is singular, many $\boldsymbol{\beta}$ are optimal, and sometimes a
# whole interval of offsets is. Any optimum will do, since you are graded on the objective and on the $N$
# numbers $\mathbf{w}^\top\boldsymbol{\phi}(\mathbf{x}_i)$, each to within $0.01$ plus $0.1\%$.
#
# **Using cvxpy, here and in the tasks on regression.**
#
# - Write a quadratic form with a positive semidefinite matrix `M` as
#   `cp.quad_form(v, cp.psd_wrap(M))`. cvxpy does not accept `v @ M @ v`, and without `psd_wrap` it may
#   reject a valid matrix over a rounding error.
# - The entry-by-entry product is `cp.multiply`. Between two vectors, cvxpy takes `*` for the inner
#   product, and solves the wrong problem. Use cvxpy's functions on its variables, not NumPy's:
#   `cp.sum`, `cp.abs`, and `cp.pos` for the positive part.
# - Solve with `problem.solve(solver=cp.CLARABEL)`. The default solver is good enough for the graded
#   cases, but less accurate on larger ones.
# - Return each variable's `.value`. `cp.Variable()` is a single number; `cp.Variable(1)` is not.
#
# <details><summary>Hint 1: where to start</summary>
#
# The weights occur in two places. What is $\mathbf{w}^\top\boldsymbol{\phi}(\mathbf{x}_i)$ once you put
# in the sum for $\mathbf{w}$? Does the theorem restrict the $\beta_j$ in any way?
#
# </details>
#
# <details><summary>Hint 2: the penalty</summary>
#
# $\lVert\mathbf{w}\rVert^2$ is $\mathbf{w}^\top\mathbf{w}$. Put in the sum twice, with two different
# indices, and multiply out. Every inner product of feature vectors that appears is an entry of `K`.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$\min_{\boldsymbol{\beta},\, b}\ \sum_{i=1}^N \max\bigl\{1 - y_i\bigl((K\boldsymbol{\beta})_i + b\bigr),\ 0\bigr\}
# + \lambda\,\boldsymbol{\beta}^\top K\boldsymbol{\beta}.$$
#
# There are no constraints: the coefficients are not multipliers, and take either sign. With `cp.pos` you
# need no slacks.
#
# </details>


# %% nbgrader={"grade_id": "kernel_hinge_primal", "solution": true}
def kernel_hinge_primal(K: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    """An optimal pair (beta, b): coefficients of shape (N,), and the offset as a single number."""
    ### BEGIN SOLUTION
    beta, offset = cp.Variable(len(K)), cp.Variable()
    shortfall = cp.pos(1 - cp.multiply(y, K @ beta + offset))
    cost = cp.sum(shortfall) + lam * cp.quad_form(beta, cp.psd_wrap(K))
    cp.Problem(cp.Minimize(cost)).solve(solver=cp.CLARABEL)
    return beta.value, float(offset.value)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_kernel_hinge_primal", "grade": true}
check("kernel_hinge_primal")

# %% [markdown]
# ## Task 4: kernel logistic regression ({{points}})
#
# The same substitution works for [the logistic loss](book:12-representer-theorem#kernel-logistic-regression).
# This objective is smooth, so an optimiser needs only its value and its gradient. We leave out the
# offset. With $\mathbf{w} = \sum_j \beta_j\boldsymbol{\phi}(\mathbf{x}_j)$ and the margins
# $m_i = y_i\,\mathbf{w}^\top\boldsymbol{\phi}(\mathbf{x}_i)$,
#
# $$L(\boldsymbol{\beta}) = \sum_{i=1}^N \ln\bigl(1 + e^{-m_i}\bigr) + \lambda\lVert\mathbf{w}\rVert^2 .$$
#
# Write $L$ in terms of `K`, and derive its gradient with respect to $\boldsymbol{\beta}$, whose entries
# are the $\partial L/\partial\beta_j$. Return the value and the gradient, in that order. Here
# $\lambda \ge 0$, and margins may run into the thousands, with either sign: both results must stay
# finite and right. There may be only one class, or only one point. You may use `scipy.special`.
#
# <details><summary>Hint 1: where to start</summary>
#
# A coefficient moves the scores, a score moves its margin, and a margin moves its loss. What is the
# derivative of each of these three links? How many scores does one $\beta_j$ move?
#
# </details>
#
# <details><summary>Hint 2: the chain rule</summary>
#
# The derivative of $\ln(1 + e^{-m})$ is $-\sigma(-m)$, where $\sigma(z) = 1/(1 + e^{-z})$ is the sigmoid.
# Margin $i$ changes with $\beta_j$ at the rate $y_i K_{ij}$, and you must sum over $i$. In the penalty,
# $\boldsymbol{\beta}$ occurs twice, and `K` is symmetric.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# With $m_i = y_i\,(K\boldsymbol{\beta})_i$ and $r_i = y_i\,\sigma(-m_i)$,
#
# $$L = \sum_{i=1}^N \ln\bigl(1 + e^{-m_i}\bigr) + \lambda\,\boldsymbol{\beta}^\top K\boldsymbol{\beta},
# \qquad \nabla L = K\,(2\lambda\boldsymbol{\beta} - \mathbf{r}).$$
#
# `np.logaddexp` computes the loss without overflow, and `scipy.special.expit` the sigmoid.
#
# </details>


# %% nbgrader={"grade_id": "kernel_logistic_objective", "solution": true}
def kernel_logistic_objective(
    beta: np.ndarray, K: np.ndarray, y: np.ndarray, lam: float
) -> tuple[float, np.ndarray]:
    """L(beta) as a single number, and its gradient. Both beta and the gradient have shape (N,)."""
    ### BEGIN SOLUTION
    score = K.dot(beta)
    value = np.logaddexp(0.0, -y * score).sum() + lam * beta.dot(score)
    wrong_label = np.exp(-np.logaddexp(0.0, y * score))
    return float(value), K.dot(2 * lam * beta - y * wrong_label)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_kernel_logistic_objective", "grade": true}
check("kernel_logistic_objective")

# %% [markdown]
# Neither of your two classifiers has seen a feature vector or a dual. Here they are on two moons,
# with a Gaussian kernel. The dashed curves mark the scores $\pm1$.

# %%
if ready("kernel_hinge_primal", "kernel_logistic_objective"):
    from scipy import optimize, spatial

    moons = datasets.moons(40, noise=0.25)

    def bumps(points: np.ndarray) -> np.ndarray:
        """The Gaussian kernel between these points and the training points."""
        return np.exp(-2 * spatial.distance.cdist(points, moons.X, "sqeuclidean"))

    problem = (bumps(moons.X), moons.y, 0.1)
    smooth = optimize.minimize(kernel_logistic_objective, np.zeros(40), args=problem, jac=True)
    models = {"hinge loss": kernel_hinge_primal(*problem), "logistic loss": (smooth.x, 0.0)}
    _, axes = plt.subplots(1, 2, figsize=(9, 3.4), sharey=True)
    for ax, (name, model) in zip(axes, models.items(), strict=True):
        plots.scatter_classes(moons.X, moons.y, ax=ax)
        plots.decision_boundary(
            lambda points, m=model: bumps(points) @ m[0] + m[1], ax=ax, margins=True, resolution=60
        )
        ax.set_title(name)
    plt.show()

# %% [markdown]
# ## Task 5: the insensitive loss ({{points}})
#
# From here on the targets are real numbers. A prediction $f_i$ within $\varepsilon$ of its target is
# good enough, and [only the excess is charged](book:13-support-vector-regression#the-insensitive-loss):
#
# $$\ell_\varepsilon(y_i - f_i) = \max\{|y_i - f_i| - \varepsilon,\ 0\}.$$
#
# Return the loss of each point, not their sum. Any $\varepsilon \ge 0$ may occur, and the numbers
# may be as small as $10^{-4}$ or in the millions.
#
# <details><summary>Hint</summary>
#
# `np.max` finds the largest entry of one array. You want its relative that compares entry by entry.
#
# </details>


# %% nbgrader={"grade_id": "insensitive_loss", "solution": true}
def insensitive_loss(y: np.ndarray, f: np.ndarray, epsilon: float) -> np.ndarray:
    """The loss of each prediction in f. The targets y, f and the result have shape (N,)."""
    ### BEGIN SOLUTION
    excess = np.abs(y - f) - epsilon
    return np.where(excess > 0, excess, 0.0)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_insensitive_loss", "grade": true}
check("insensitive_loss")

# %% [markdown]
# ## Task 6: the primal of regression ({{points}})
#
# Find the flattest linear function whose tube holds the data, at a price $C$ for each unit by which
# a point sticks out. This is [the primal](book:13-support-vector-regression#the-primal),
#
# $$\min_{\mathbf{w},\, b}\ \tfrac12\lVert\mathbf{w}\rVert^2
# + C\sum_{i=1}^N \ell_\varepsilon\bigl(y_i - \mathbf{w}^\top\mathbf{x}_i - b\bigr).$$
#
# You may state it with slacks or without. Here and in the remaining tasks, $C$ lies between $0.03$
# and $20$, and $\varepsilon$ between $0.03$ and $5$. The targets need not be centred, the tube may
# hold all of them, and $D$ may be 1 or exceed $N$. The weights are unique, but the offset may be
# any point of an interval. You are graded on $\mathbf{w}$ and on the objective, each to within
# $0.01$ plus $0.1\%$.
#
# <details><summary>Hint</summary>
#
# Your `insensitive_loss` works on arrays, not on cvxpy's variables, so state the loss again in
# cvxpy's terms. If you use slacks, each point needs a constraint for either edge of the tube, and no
# slack may be negative.
#
# </details>


# %% nbgrader={"grade_id": "linear_svr_primal", "solution": true}
def linear_svr_primal(
    X: np.ndarray, y: np.ndarray, C: float, epsilon: float
) -> tuple[np.ndarray, float]:
    """An optimal pair (w, b): weights of shape (D,), and the offset as a single number."""
    ### BEGIN SOLUTION
    slope, offset = cp.Variable(X.shape[1]), cp.Variable()
    excess = cp.pos(cp.abs(y - X @ slope - offset) - epsilon)
    cost = 0.5 * cp.sum_squares(slope) + C * cp.sum(excess)
    cp.Problem(cp.Minimize(cost)).solve(solver=cp.CLARABEL)
    return slope.value, float(offset.value)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_linear_svr_primal", "grade": true}
check("linear_svr_primal")

# %% [markdown]
# ## Task 7: the dual of regression ({{points}})
#
# [The dual](book:13-support-vector-regression#the-dual) takes a kernel, and shows which points matter.
# This is the lab's longest derivation. Start from the primal in feature space, with the residuals
# $r_i = y_i - \mathbf{w}^\top\boldsymbol{\phi}(\mathbf{x}_i) - b$ and a slack for each edge of the tube:
#
# $$\begin{aligned}
# \min_{\mathbf{w},\, b,\, \boldsymbol{\xi}^\pm}\quad & \tfrac12\lVert\mathbf{w}\rVert^2 + C\sum_i (\xi_i^+ + \xi_i^-) \\
# \text{subject to}\quad & r_i \le \varepsilon + \xi_i^+, \qquad -r_i \le \varepsilon + \xi_i^-, \qquad \xi_i^\pm \ge 0.
# \end{aligned}$$
#
# Give the first constraint, the upper edge, the multiplier $\alpha_i^+ \ge 0$, and the second
# $\alpha_i^- \ge 0$. Derive the dual problem, in which $\mathbf{w}$, $b$ and the slacks no longer appear,
# and solve it with cvxpy. Return the differences $\beta_i = \alpha_i^+ - \alpha_i^-$ at its optimum, one
# for every point. They will turn out to be the coefficients of the model
# $f(\mathbf{x}) = \sum_j \beta_j\,k(\mathbf{x}_j, \mathbf{x}) + b$.
#
# You need not round tiny entries to zero. With a singular `K` or repeated points, the dual may have
# several optima, and any will do. You are graded on the dual's constraints, on its objective, and on the
# $N$ numbers $f(\mathbf{x}_i) - b$, each to within $0.01$ plus $0.1\%$.
#
# <details><summary>Hint 1: where to start</summary>
#
# Write the Lagrangian: bring each constraint into the form "something $\le 0$", and add that something,
# times its multiplier, to the objective. The constraints $\xi_i^\pm \ge 0$ need multipliers $\mu_i^\pm$
# too. In which of the primal's unknowns is the result linear, and when has a linear function a minimum?
#
# </details>
#
# <details><summary>Hint 2: minimising the Lagrangian</summary>
#
# Collect the terms of each unknown:
#
# $$\begin{aligned}
# \mathcal{L} = {} & \tfrac12\lVert\mathbf{w}\rVert^2 - \mathbf{w}^\top\sum_i \beta_i\boldsymbol{\phi}(\mathbf{x}_i) - b\sum_i \beta_i
# + \sum_i \beta_i y_i - \varepsilon\sum_i (\alpha_i^+ + \alpha_i^-) \\
# & + \sum_i (C - \alpha_i^+ - \mu_i^+)\,\xi_i^+ + \sum_i (C - \alpha_i^- - \mu_i^-)\,\xi_i^- .
# \end{aligned}$$
#
# The factors of $b$ and of the slacks must vanish, or the minimum is $-\infty$. With $\mu_i^\pm \ge 0$,
# that gives the dual's constraints. Then set the gradient in $\mathbf{w}$ to zero, and substitute.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$\begin{aligned}
# \max_{\boldsymbol{\alpha}^\pm}\quad & \mathbf{y}^\top\boldsymbol{\beta}
# - \tfrac12\boldsymbol{\beta}^\top K\boldsymbol{\beta} - \varepsilon\sum_i (\alpha_i^+ + \alpha_i^-) \\
# \text{subject to}\quad & 0 \le \alpha_i^\pm \le C, \qquad \sum_i \beta_i = 0.
# \end{aligned}$$
#
# A difference of two cvxpy variables can go wherever a variable can. Or note that at the optimum one
# multiplier of each pair is 0, and make $\boldsymbol{\beta}$ the only unknown, with $|\beta_i|$ in place
# of $\alpha_i^+ + \alpha_i^-$ and $-C \le \beta_i \le C$.
#
# </details>


# %% nbgrader={"grade_id": "kernel_svr_dual", "solution": true}
def kernel_svr_dual(K: np.ndarray, y: np.ndarray, C: float, epsilon: float) -> np.ndarray:
    """Optimal coefficients beta, of shape (N,). They are positive for points above the tube."""
    ### BEGIN SOLUTION
    beta = cp.Variable(len(K))
    gain = y @ beta - 0.5 * cp.quad_form(beta, cp.psd_wrap(K)) - epsilon * cp.norm1(beta)
    limits = [beta >= -C, beta <= C, cp.sum(beta) == 0]
    cp.Problem(cp.Maximize(gain), limits).solve(solver=cp.CLARABEL)
    return beta.value
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_kernel_svr_dual", "grade": true}
check("kernel_svr_dual")

# %% [markdown]
# ## Task 8: the offset ({{points}})
#
# The offset dropped out of the dual, and you cannot predict without it. Given an exact optimum
# $\boldsymbol{\beta}$ of the dual, and with it the weights
# $\mathbf{w} = \sum_j \beta_j\boldsymbol{\phi}(\mathbf{x}_j)$,
# [recover the offset](book:13-support-vector-regression#recovering-the-offset): return a $b$ that
# minimises
#
# $$\sum_{i=1}^N \ell_\varepsilon\bigl(y_i - \mathbf{w}^\top\boldsymbol{\phi}(\mathbf{x}_i) - b\bigr).$$
#
# A solver would earn the points too, but look for a rule that needs none. Your method must also work
# when no point lies on an edge of the tube, and when $\boldsymbol{\beta} = \mathbf{0}$. Then a
# whole interval may be optimal, and any point of it will do: you are graded on the sum above, to within
# $0.001$. The offset may be in the thousands, and there may be a single point. In the graded cases each
# $|\beta_j|$ is exactly 0, exactly $C$, or between $0.1\,C$ and $0.9\,C$. Depending on your method, you
# may not need `C`.
#
# <details><summary>Hint 1: where to start</summary>
#
# Write $u_i = y_i - (K\boldsymbol{\beta})_i$, which does not depend on $b$. Sketch one term
# $\ell_\varepsilon(u_i - b)$ as a function of $b$, and then the sum of two. Where are the corners?
#
# </details>
#
# <details><summary>Hint 2: follow the slope</summary>
#
# Far to the left, every term has the slope $-1$. By how much does the slope of the sum change at each
# corner, and so how many corners must $b$ pass before the sum stops falling?
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# The slope starts at $-N$ and rises by 1 at each of the $2N$ corners, so it is 0 between the two middle
# ones:
#
# $$b = \operatorname{median}\{u_1 - \varepsilon,\ u_1 + \varepsilon,\ \dots,\ u_N - \varepsilon,\ u_N + \varepsilon\}.$$
#
# The book also has $b = u_j - \varepsilon\operatorname{sign}(\beta_j)$ for any *free* support vector, one
# with $0 < |\beta_j| < C$, but there may be none.
#
# </details>


# %% nbgrader={"grade_id": "svr_offset", "solution": true}
def svr_offset(beta: np.ndarray, K: np.ndarray, y: np.ndarray, C: float, epsilon: float) -> float:
    """An optimal offset for the dual solution beta, of shape (N,), as a single number."""
    ### BEGIN SOLUTION
    left_over = y - K.dot(beta)
    return float(np.median(np.concatenate([left_over - epsilon, left_over + epsilon])))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_svr_offset", "grade": true}
check("svr_offset")

# %% [markdown]
# ## Your model on the crash data
#
# The data are 133 readings of the acceleration of a head, from a test of crash helmets (Silverman,
# 1985). We fit them in units of 50 g, so that the solver sees numbers near 1, and convert back for
# the plot. The first panel is your linear primal. The others are your dual with a Gaussian kernel,
# at three widths of the tube. Support vectors are drawn as triangles.

# %%
if ready("insensitive_loss", "linear_svr_primal", "kernel_svr_dual", "svr_offset"):
    crash = datasets.motorcycle()
    unit, price = 50.0, 2.0
    times, targets = crash.X[:, 0], crash.y / unit
    grid = np.linspace(times.min(), times.max(), 200)
    gram, against = (np.exp(-0.02 * np.subtract.outer(t, times) ** 2) for t in (times, grid))

    slope, level = linear_svr_primal(crash.X, targets, price, 0.4)
    fitted = slope[0] * times + level
    touching = np.abs(targets - fitted) > 0.4 - 1e-4
    fits = [("linear", 0.4, slope[0] * grid + level, fitted, touching)]
    for width in (0.04, 0.4, 1.4):
        found = np.array(kernel_svr_dual(gram, targets, price, width))
        # A solver only comes close to 0 and to the bounds, so we put those entries there.
        found[np.abs(found) < 1e-3 * price] = 0
        found = np.where(np.abs(found) > 0.999 * price, price * np.sign(found), found)
        level = svr_offset(found, gram, targets, price, width)
        fits.append(("Gaussian", width, against @ found + level, gram @ found + level, found != 0))

    _, axes = plt.subplots(2, 2, figsize=(9, 6), sharex=True, sharey=True, layout="none")
    for ax, (name, width, curve, fitted, kept) in zip(axes.flat, fits, strict=True):
        ax.fill_between(grid, unit * (curve - width), unit * (curve + width), alpha=0.15)
        ax.plot(grid, unit * curve, color=plots.INK)
        ax.scatter(times[~kept], crash.y[~kept], s=8, color=plots.BLUE)
        ax.scatter(times[kept], crash.y[kept], s=18, color=plots.ORANGE, marker="^")
        title = f"{name}, ε = {unit * width:.0f} g"
        ax.set(title=title, xlabel="time after impact (ms)", ylabel="acceleration (g)")
        ax.label_outer()
        error = unit * np.mean(insensitive_loss(targets, fitted, 0.0))
        print(f"{title:19} {kept.sum():4} support vectors, mean absolute residual {error:.1f} g")
    plt.show()

# %% [markdown]
# ## Written question 2 ({{points}})
#
# (a) Why does the number of support vectors fall as the tube widens? The linear fit has many more
# of them than the Gaussian fit with the same tube, although it is the simpler model. Why?
#
# (b) With the widest tube, the curve stops far short of the bottom of the plunge. Would a much
# larger $C$ bring it down to the readings? Argue from the primal.
#
# (c) An engineer needs the peak deceleration to within about 25 g, from a model that stores as few
# readings as possible. Which of the four fits do you hand over? Show that it meets both requirements.

# %% [markdown] nbgrader={"grade_id": "tube_width", "solution": true, "grade": true, "points": 3}
# **Your answer on the width of the tube.**
#
# ### BEGIN SOLUTION
# (a) Only points on or outside the tube can have a non-zero coefficient, and a wider tube holds more
# points strictly inside. A line cannot follow the plunge or the rebound, so its tube misses more
# points. The count measures what the tube fails to hold, not how flexible the model is.
#
# (b) No. The tube of 70 g already holds all the readings of the plunge, so they have no loss for $C$
# to multiply. Among the functions without loss the penalty picks the flattest, which lets the lower
# edge just touch the lowest readings. The curve stays about $\varepsilon$ above them until
# $\varepsilon$ is reduced.
#
# (c) The Gaussian fit with $\varepsilon = 20$ g. Its lowest point is within about 10 g of the narrow
# tube's, with well under half as many support vectors. The line and the widest tube miss the peak by
# far more than 25 g.
#
# *Rubric.*
#
# - [0.5] (a) Points strictly inside the tube have coefficients of 0.
# - [0.5] (a) The line misfits, so more points lie outside its tube.
# - [0.5] (b) No: the readings of the plunge have no loss for $C$ to multiply.
# - [0.5] (b) No: the penalty picks the flattest function that has no loss.
# - [1] (c) The Gaussian fit at 20 g, with both its accuracy at the peak and its count of support
#   vectors.
# ### END SOLUTION

# %% [markdown]
# ## An experiment of your own
#
# Does a tube always cost accuracy? Read the question below first, and then work in the next cell.

# %%
# Your experiment. Fix the seed, and keep the running time to some seconds.

# %% [markdown]
# ## Written question 3 ({{points}})
#
# A colleague concludes: "A tube throws information away. It buys a smaller model, and you always pay in
# accuracy, so if storage is free, take $\varepsilon = 0$." Is that so, whatever the noise in the targets
# looks like?
#
# Design an experiment on simulated data, with at least two shapes of noise, and run it in the cell
# above. A straight line and your `linear_svr_primal` are enough, and it works for $\varepsilon = 0$ too.
# Allow half an hour. Your marker reads only your answer, so give the design, the numbers and the
# conclusion in words.
#
# (a) What data did you draw, and how did you measure accuracy? What did you vary, what did you hold
# fixed, and how did you repeat it? What makes your kinds of noise comparable?
#
# (b) Give your results, with a measure of their spread.
#
# (c) Is the colleague right? Explain what you found by asking which points determine the fit.
#
# <details><summary>Hint 1: where to start</summary>
#
# In a simulation you know the true function. What can you compare a fit with, then, that is more
# telling than noisy test targets? And if two kinds of noise are to differ in shape alone, what must
# they share?
#
# </details>
#
# <details><summary>Hint 2: what to try</summary>
#
# NumPy's generators offer `uniform`, `normal`, `laplace` and `standard_t`, from no tails to heavy ones.
# Try widths from 0 to beyond the noise's standard deviation, and a $C$ so large that the penalty hardly
# flattens the line. The error of one fit is mostly luck, but a fit takes only milliseconds.
#
# </details>

# %% [markdown] nbgrader={"grade_id": "tube_and_noise", "solution": true, "grade": true, "points": 3}
# **Your answer on the tube and the noise.**
#
# ### BEGIN SOLUTION
# (a) I took 100 evenly spaced $x$ in $[-1, 1]$ and $y = 2x + 1$ plus uniform, Gaussian or Laplace noise,
# each of standard deviation 1. With $C = 10$, I fitted every sample at $\varepsilon = 0$, 0.6, 1.2 and 1.6,
# and measured the mean squared distance from the true line. I drew 200 samples of each kind.
#
# (b) In thousandths, the mean errors at the four widths were 56, 36, 16 and 4 for uniform noise; 32, 23,
# 31 and 45 for Gaussian noise; and 13, 25, 50 and 87 for Laplace noise. Sample by sample, going from 0 to
# 0.6 changed the error by $-20 \pm 3$, $-9 \pm 2$ and $+12 \pm 2$ (mean and standard error).
#
# (c) No. The colleague is right for Laplace noise, but a moderate tube helps with Gaussian noise, and a
# wide one cuts the error more than tenfold with uniform noise. Points pull only by which side of an edge
# they are on, so the fit is pinned down best when a small shift takes many points across the edges,
# compared with the number outside. Laplace noise crowds at the centre. Uniform noise ends sharply, and a
# tube that nearly fills its range has hardly any room to move.
#
# *Rubric.*
#
# - [0.5] (a) Measures accuracy against the true function or on fresh data, not by the training loss.
# - [0.5] (a) A fair comparison: $\varepsilon = 0$ and wider tubes with all else fixed, and two or more
#   shapes of noise on a comparable scale.
# - [0.5] (b) Errors for each width and each kind of noise.
# - [0.5] (b) A spread over repeated samples.
# - [0.5] (c) A verdict that follows from the student's own numbers and their spread.
# - [0.5] (c) Links the result to where the noise puts its points, relative to the edges of the tube.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook, and hand in this one file.

# %%
summary()
