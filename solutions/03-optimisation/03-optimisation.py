# %% [markdown]
# # Optimisation: three ways down
#
# In the last lab, SciPy found the minimum for you. In this one you write the optimisers: two line
# searches, gradient descent, Newton's method and stochastic gradient descent. You watch them cross
# a valley in a shop's sales data, and then race them to a classifier of tumours.
#
# Read [chapter 4](book:04-newton-gradient) first, and
# [chapter 5](book:05-stochastic-gradients) before `minibatch_estimate`. Allow about four hours. The
# functions are worth {{task points}} points, and the written questions {{written points}}.
#
# **How to work.** In each task, replace `raise NotImplementedError()` with your code, run the
# cell, and run the check below it. You may add cells, write helpers, and call your earlier
# functions; an error in one of them costs points only once. Use Python's standard library, NumPy
# and SciPy. The module `scipy.optimize` is ruled out in every task, and the book's library `slmlib`
# is not available to answers. Leave your arguments as you found them: the experiments use them
# again, and the check tells you if a function changes one.
#
# **Hints.** Where a task gives a goal and no formula, finding the formula is part of the task. Try it
# with a pen first, and with the book closed. The hints cost nothing: open them one at a time, since the
# last gives the formula. The checks' remarks use the same symbols as the hints and the book.
#
# **How it is graded.** Your functions are called on other cases than the checks', of the kinds
# that each task names. Except in `exact_step`, a number counts as right if it is within $10^{-7}$ plus
# $10^{-5}$ times its size. Shapes must be exactly as the docstring says, and a single number is not
# an array of length 1. A list of vectors may stand for a matrix. Warnings cost nothing. Each task
# has 10 seconds, so make sure that your loops end.
#
# **Conventions.** An optimiser knows nothing about data. It is handed *functions*: `f(w)` returns
# the objective as a number, `gradient(w)` an array of shape `(D,)`, and `hessian(w)` one of shape
# `(D, D)`. Each takes one vector of shape `(D,)` at a time, for any $D \ge 1$. All vectors are
# arrays of floats. A *path* is an array with one iterate per row, the starting point first, so
# after $T$ updates it has shape `(T + 1, D)`. An objective may be negative, and its units are
# arbitrary: it and its derivatives may be scaled by anything from $10^{-14}$ to $10^{12}$. So
# do not compare them with a small number of your own, or add one to them.

# %% nbgrader={"grade_id": "setup"}
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np

from slmkit import check, datasets, plots, ready, summary

plots.use_style()

# %% [markdown]
# ## Task 1: exact line search ({{points}})
#
# You stand at $\mathbf{w}$ and have chosen a direction $\mathbf{d}$. How far should you go? An
# [exact line search](book:04-newton-gradient#exact-line-search) goes to the lowest point:
#
# $$\eta^* = \operatorname*{argmin}_{0 \le \eta \le \eta_{\max}} f(\mathbf{w} + \eta\,\mathbf{d}).$$
#
# Find $\eta^*$ to within $10^{-4}$, from values of `f` alone. The function is strictly convex, and
# $\eta_{\max}$, called `longest`, is between 1 and 10. The lowest point may be at either end of the
# interval, since $\mathbf{d}$ may lead uphill, or downhill all the way. A hundred calls of `f` are
# plenty, and 5,000 are the most that one search may make, so one fine grid is not a solution.
#
# <details><summary>Hint 1: where to start</summary>
#
# Keep an interval that is sure to contain $\eta^*$, and shrink it. Can one value of $f$ inside it tell
# you on which side the minimum lies? Can two?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# Sketch a convex function, and mark its values at two points inside the interval. Once it has begun to
# rise it keeps rising, so one of the two outer parts cannot hold the minimum. Stop when the interval is
# short, and not when the values are close, since their units are arbitrary.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# Write $\varphi(\eta) = f(\mathbf{w} + \eta\,\mathbf{d})$, and start from $[a, b] = [0, \eta_{\max}]$.
# With $u = a + (b - a)/3$ and $v = b - (b - a)/3$, repeat
#
# $$[a, b] \leftarrow \begin{cases} [a, v] & \text{if } \varphi(u) < \varphi(v), \\ [u, b] & \text{otherwise,} \end{cases}$$
#
# until $b - a < 10^{-4}$, and return the midpoint.
#
# </details>


# %% nbgrader={"grade_id": "exact_step", "solution": true}
def exact_step(f: Callable, w: np.ndarray, d: np.ndarray, longest: float) -> float:
    """The step size between 0 and longest at which f is lowest along d, as a single number."""
    ### BEGIN SOLUTION
    lower, upper = 0.0, longest
    while upper - lower > 1e-5:
        third = (upper - lower) / 3
        if f(w + (lower + third) * d) < f(w + (upper - third) * d):
            upper -= third
        else:
            lower += third
    return (lower + upper) / 2
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_exact_step", "grade": true}
check("exact_step")

# %% [markdown]
# ## Task 2: backtracking ({{points}})
#
# That took dozens of evaluations, each a pass through the data.
# [Backtracking](book:04-newton-gradient#backtracking) settles for a step that is good enough. You
# are given $\mathbf{g}$, the gradient at $\mathbf{w}$. For each step size $\eta$, the tangent to $f$
# at $\mathbf{w}$ promises some decrease on the way to $\mathbf{w} + \eta\,\mathbf{d}$. *Armijo's
# condition* is that $f$ really falls by at least the fraction $c$ of that promise. Turn this into an
# inequality. Then try $\eta = 1, \rho, \rho^2, \dots$ in turn, and return the first that meets it.
#
# Equality counts. Both $c$ and $\rho$, called `shrink`, lie strictly between 0 and 1. Here
# $\mathbf{d}$ always leads downhill, so some step will do, though it may take 50 trials. The
# direction need not be $-\mathbf{g}$, nor have length 1: use it as it is.
#
# <details><summary>Hint 1: where to start</summary>
#
# Along the line, the objective is a function of one number,
# $\varphi(\eta) = f(\mathbf{w} + \eta\,\mathbf{d})$. What is its slope at $\eta = 0$, and which sign
# does that have?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# By the chain rule the slope is $\mathbf{g}^\top\mathbf{d}$, which is negative. So the tangent promises
# the decrease $-\eta\,\mathbf{g}^\top\mathbf{d}$. The real decrease is $\varphi(0) - \varphi(\eta)$.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$f(\mathbf{w} + \eta\,\mathbf{d}) \le f(\mathbf{w}) + c\,\eta\,\mathbf{g}^\top\mathbf{d}.$$
#
# Two quantities on the right do not depend on $\eta$, so compute them once. If your loop never
# ends, check that the right side changes with $\eta$.
#
# </details>


# %% nbgrader={"grade_id": "armijo_step", "solution": true}
def armijo_step(
    f: Callable, w: np.ndarray, d: np.ndarray, g: np.ndarray, c: float, shrink: float
) -> float:
    """The first step size that meets Armijo's condition, as a single number."""
    ### BEGIN SOLUTION
    here, demanded = f(w), c * g.dot(d)
    size = 1.0
    for _ in range(200):  # a bound, so that a wrong gradient cannot hang the notebook
        if f(w + size * d) - here <= size * demanded:
            break
        size = shrink * size
    return size
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_armijo_step", "grade": true}
check("armijo_step")

# %% [markdown]
# ## Task 3: gradient descent ({{points}})
#
# The plainest optimiser has no line search at all. The tangent can be trusted only nearby, so
# [gradient descent](book:04-newton-gradient#gradient-descent) follows it, but charges for distance.
# With $\mathbf{g}$ the gradient at the current point $\mathbf{w}_t$, it moves to
# $\mathbf{w}_{t+1} = \mathbf{w}_t + \mathbf{d}$, where $\mathbf{d}$ minimises
#
# $$f(\mathbf{w}_t) + \mathbf{g}^\top\mathbf{d} + \frac{1}{2\eta}\lVert\mathbf{d}\rVert^2.$$
#
# Find that $\mathbf{d}$ on paper, and repeat the update with the fixed step size $\eta$.
#
# *Before* each update, look at the gradient, and stop if its Euclidean length is at most `tol`.
# Stop also when you have made `max_iter` updates, which is at least 1. Return the whole path. If
# the starting point already meets the tolerance, the path has shape `(1, D)`. The tolerance may be
# 0, and $\eta > 0$ may be so small that the path barely moves, or so large that it diverges.
#
# <details><summary>Hint 1: where to start</summary>
#
# With one weight, the expression is a parabola in $d$. Where is its lowest point? With more weights,
# does any term mix two entries of $\mathbf{d}$?
#
# </details>
#
# <details><summary>Hint 2: the formula</summary>
#
# Setting the gradient in $\mathbf{d}$ to zero gives $\mathbf{g} + \mathbf{d}/\eta = \mathbf{0}$, so
#
# $$\mathbf{w}_{t+1} = \mathbf{w}_t - \eta\,\nabla f(\mathbf{w}_t).$$
#
# Collect the iterates in a list. Beware that `w -= ...` changes an array in place, even one that
# is already in the list.
#
# </details>


# %% nbgrader={"grade_id": "descent_path", "solution": true}
def descent_path(
    gradient: Callable, w0: np.ndarray, eta: float, tol: float, max_iter: int
) -> np.ndarray:
    """The iterates of gradient descent, w0 first. The shape is (T + 1, D), with T <= max_iter."""
    ### BEGIN SOLUTION
    visited = [w0]
    for _ in range(max_iter):
        slope = gradient(visited[-1])
        if np.linalg.norm(slope) <= tol:
            break
        visited.append(visited[-1] - eta * slope)
    return np.array(visited)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_descent_path", "grade": true}
check("descent_path")

# %% [markdown]
# ## Task 4: Newton's direction ({{points}})
#
# Gradient descent pretends that $f$ curves equally in every direction. The Hessian $H$ knows better.
# Write down the quadratic function of $\mathbf{d}$ that has the same value, gradient $\mathbf{g}$ and
# Hessian $H$ at $\mathbf{d} = \mathbf{0}$ as $f(\mathbf{w} + \mathbf{d})$.
# [Newton's direction](book:04-newton-gradient#the-newton-step) is the $\mathbf{d}$ that minimises it.
# Derive it, and return it at its full length.
#
# `H` is symmetric and positive definite. Its eigenvalues may differ by a factor of $10^8$, and
# $\mathbf{g}$ may be zero.
#
# <details><summary>Hint 1: where to start</summary>
#
# Begin with one weight. Which parabola has the slope $g$ and the second derivative $h > 0$ at $d = 0$,
# and where is its lowest point?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# The quadratic is the Taylor model
# $f(\mathbf{w}) + \mathbf{g}^\top\mathbf{d} + \frac12\mathbf{d}^\top H\mathbf{d}$. Take its gradient in
# $\mathbf{d}$, using the symmetry of $H$, and set that to zero.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$H\mathbf{d} = -\mathbf{g}, \qquad\text{so}\qquad \mathbf{d} = -H^{-1}\mathbf{g}.$$
#
# You do not need the inverse: `np.linalg.solve` takes the first form.
#
# </details>


# %% nbgrader={"grade_id": "newton_direction", "solution": true}
def newton_direction(g: np.ndarray, H: np.ndarray) -> np.ndarray:
    """Newton's direction for a gradient g, (D,), and a Hessian H, (D, D). The shape is (D,)."""
    ### BEGIN SOLUTION
    downhill = -g
    return np.linalg.solve(H, downhill)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_newton_direction", "grade": true}
check("newton_direction")

# %% [markdown]
# ## Task 5: damped Newton ({{points}})
#
# Far from the minimum, a full Newton step can land higher than it began.
# [Damped Newton](book:04-newton-gradient#damped-newton) keeps the direction $\mathbf{d}_t$ of
# `newton_direction`, computed at $\mathbf{w}_t$, and lets backtracking choose the step:
#
# $$\mathbf{w}_{t+1} = \mathbf{w}_t + \eta_t\,\mathbf{d}_t.$$
#
# Backtrack as in `armijo_step`, with the given `c` and with $\rho = 1/2$, starting from 1 at every
# update. Stop exactly as in `descent_path`, and return the path. The Hessian is always positive
# definite.
#
# <details><summary>Hint</summary>
#
# Start from the loop of `descent_path`. The direction already leads downhill, so add it.
#
# </details>


# %% nbgrader={"grade_id": "newton_path", "solution": true}
def newton_path(
    f: Callable,
    gradient: Callable,
    hessian: Callable,
    w0: np.ndarray,
    c: float,
    tol: float,
    max_iter: int,
) -> np.ndarray:
    """The iterates of damped Newton, w0 first. The shape is (T + 1, D), with T <= max_iter."""
    ### BEGIN SOLUTION
    visited = [w0]
    for _ in range(max_iter):
        here = visited[-1]
        slope = gradient(here)
        if np.linalg.norm(slope) <= tol:
            break
        heading = newton_direction(slope, hessian(here))
        visited.append(here + armijo_step(f, here, heading, slope, c, 0.5) * heading)
    return np.array(visited)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_newton_path", "grade": true}
check("newton_path")

# %% [markdown]
# ## Your optimisers in a valley
#
# Your optimisers work for any smooth convex objective, so let us give them one that the book does
# not use. The loss $\ell(m) = \sqrt{1 + m^2} - m$ has the same shape as the logistic loss: nearly
# straight for wrong predictions, and nearly zero for confident right ones. The next cell builds
# $L(\mathbf{w}) = \sum_i \ell(m_i) + \lambda\lVert\mathbf{w}\rVert^2$ and its derivatives. (You can
# put your logistic functions from the last lab in their place, once you have answered the
# questions.)


# %%
class Problem:
    """The objective on the data X and y, with an offset as the last weight."""

    def __init__(self, X: np.ndarray, y: np.ndarray, lam: float) -> None:
        self.signed = y[:, None] * np.column_stack([X, np.ones(len(y))])
        self.lam = lam

    def f(self, w: np.ndarray) -> float:
        m = self.signed @ w
        return np.sum(np.hypot(1, m) - m) + self.lam * np.dot(w, w)

    def loss_gradient(self, w: np.ndarray, batch: np.ndarray | slice) -> np.ndarray:
        m = self.signed[batch] @ w
        return (m / np.hypot(1, m) - 1) @ self.signed[batch]

    def gradient(self, w: np.ndarray) -> np.ndarray:
        return self.loss_gradient(w, slice(None)) + 2 * self.lam * w

    def hessian(self, w: np.ndarray) -> np.ndarray:
        bend = np.hypot(1, self.signed @ w) ** -3
        return (self.signed.T * bend) @ self.signed + 2 * self.lam * np.eye(len(w))

    def beta(self) -> float:
        """A ceiling on the curvature. The loss bends most at margin 0."""
        return np.linalg.eigvalsh(self.hessian(np.zeros(self.signed.shape[1]))).max()


# %% [markdown]
# The data are 1,070 purchases of orange juice, from *An Introduction to Statistical Learning*. We
# predict the brand from the customer's loyalty, once as recorded, between 0 and 1, and once
# standardised. There is no penalty. Gradient descent takes the fixed step $1/\beta$, where $\beta$ is
# the ceiling on the curvature that `beta` computes. The cell also prints the
# [condition number](book:04-newton-gradient#rates-and-conditioning) at the minimum: the Hessian's largest
# eigenvalue divided by its smallest.

# %%
if ready("exact_step", "descent_path", "newton_path"):
    juice = datasets.orange_juice().columns("LoyalCH")
    versions = {"as recorded": juice.X, "standardised": (juice.X - juice.X.mean()) / juice.X.std()}
    _, axes = plt.subplots(1, 2, figsize=(9, 4.2))
    for ax, (name, loyalty) in zip(axes, versions.items(), strict=True):
        shop = Problem(loyalty, juice.y, 0.0)
        fixed = descent_path(shop.gradient, np.zeros(2), 1 / shop.beta(), 1e-3, 2000)
        newton = newton_path(shop.f, shop.gradient, shop.hessian, np.zeros(2), 1e-4, 1e-3, 50)
        exact = [np.zeros(2)]
        for _ in range(10):
            down = -shop.gradient(exact[-1])
            down = down / np.linalg.norm(down)
            exact.append(exact[-1] + exact_step(shop.f, exact[-1], down, 5.0) * down)
        print(
            f"{name}: condition number {np.linalg.cond(shop.hessian(newton[-1])):.1f}; "
            f"{len(fixed) - 1} updates of gradient descent, {len(newton) - 1} of Newton"
        )
        reach = 1.3 * newton[-1][0]
        limits = (-0.15 * reach, reach), (-0.7 * reach, 0.45 * reach)
        plots.contours(shop.f, *limits, ax=ax, names=("weight of loyalty", "offset"), resolution=40)
        plots.path(fixed, ax=ax, marker="", label="fixed step")
        plots.path(exact, ax=ax, label="ten exact steps")
        plots.path(newton, ax=ax, marker="s", label="damped Newton")
        ax.set(title=name, aspect="equal")
    axes[1].legend(loc="lower left")
    plt.show()

# %% [markdown]
# ## Written question 1 ({{points}})
#
# (a) Standardising changes the number of updates of gradient descent many times over. Explain why,
# using the contours and the printed condition numbers.
#
# (b) Why do the exact steps turn at right angles?
#
# (c) Why is Newton's count the same in both panels, or nearly so?

# %% [markdown] nbgrader={"grade_id": "valley", "solution": true, "grade": true, "points": 3}
# **Your answer on the valley.**
#
# ### BEGIN SOLUTION
# (a) As recorded, loyalty is never negative, so a larger weight and a lower offset nearly cancel,
# and the contours form a long valley. The step must be short enough for the steep direction across
# it, so progress along it is slow: the updates needed grow with the condition number. Standardising
# makes the contours much rounder, and the condition number and the count both fall more than
# tenfold.
#
# (b) An exact search stops where the slope along the line is zero. That slope is the inner product
# of the new gradient with the old direction, so the next direction is perpendicular to the last.
#
# (c) Standardising is an invertible linear change of the parameters, and there is no penalty. The
# change in the inverse Hessian undoes that in the gradient, so both runs visit the same models.
# Only the stopping test, the length of the gradient, depends on the units.
#
# *Rubric.*
#
# - [1] (a) Links the valley, or the condition number, to a step that the steepest curvature limits.
# - [1] (b) The slope along the line is zero at its minimum, so the next direction is perpendicular.
# - [0.5] (c) Newton's method uses the curvature.
# - [0.5] (c) It is invariant under a linear change of the parameters.
# ### END SOLUTION

# %% [markdown]
# ## Task 6: the mini-batch estimator ({{points}})
#
# So far every update has read all $N$ examples. Our objective is
#
# $$L(\mathbf{w}) = \sum_{i=1}^N \ell_i(\mathbf{w}) + \lambda\lVert\mathbf{w}\rVert^2,$$
#
# with every weight penalised and $\lambda \ge 0$. Now you may read only a batch $B$ of $M$ examples,
# each equally likely to be any of the $N$. You are given `loss_gradient(w, batch)`, which returns the
# plain *sum* $\sum_{j \in B} \nabla\ell_j(\mathbf{w})$, with no factor and no penalty.
#
# Build an [unbiased estimate](book:05-stochastic-gradients#the-mini-batch-estimator)
# $\hat{\mathbf{g}}$ from it: one whose average over all batches of size $M$ is exactly
# $\nabla L(\mathbf{w})$. It must be a multiple of that sum, by a factor that depends only on $N$ and
# $M$, plus a term that does not depend on the batch.
#
# `batch` is an integer array of $M \ge 1$ indices. An index may occur twice, and then counts twice,
# so $M$ may even exceed $N$.
#
# <details><summary>Hint 1: where to start</summary>
#
# Take $M = 1$. If $j$ is drawn uniformly, what is the expectation of $\nabla\ell_j$? Compare it with
# $\nabla L$, term by term.
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# Expectations add, so the batch's sum has the expectation $M$ times the *mean* of all $N$ gradients,
# where you want their total. The penalty does not depend on the data, so its gradient needs no
# estimating. As a test, a batch of all $N$ examples must give the exact gradient.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$\hat{\mathbf{g}} = \frac{N}{M}\sum_{j \in B} \nabla\ell_j(\mathbf{w}) + 2\lambda\mathbf{w}.$$
#
# </details>


# %% nbgrader={"grade_id": "minibatch_estimate", "solution": true}
def minibatch_estimate(
    loss_gradient: Callable, w: np.ndarray, batch: np.ndarray, N: int, lam: float
) -> np.ndarray:
    """The estimate of the whole objective's gradient at w. The shape is (D,)."""
    ### BEGIN SOLUTION
    per_example = loss_gradient(w, batch) / len(batch)
    return N * per_example + 2 * lam * w
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_minibatch_estimate", "grade": true}
check("minibatch_estimate")

# %% [markdown]
# ## Task 7: stochastic gradient descent ({{points}})
#
# [SGD](book:05-stochastic-gradients#stochastic-gradient-descent) makes the update of `descent_path`
# once for each batch, with an estimate $\hat{\mathbf{g}}_t$ in place of the gradient, and with a step
# size that [decays](book:05-stochastic-gradients#step-schedules) to quieten the noise:
#
# $$\eta_t = \frac{\eta_0}{1 + a\,t}, \qquad t = 0, 1, 2, \dots$$
#
# Here $\hat{\mathbf{g}}_t$ is the result of `minibatch_estimate`, at $\mathbf{w}_t$ and from
# `batches[t]`. The randomness is already in `batches`, a list of one or more index arrays that may
# differ in length and may cover several epochs. Use each once, in the order given, and do not stop
# early, even where an estimate is zero. The decay $a$ may be 0, or above 1. Return the whole path.
#
# <details><summary>Hint</summary>
#
# The update is $\mathbf{w}_{t+1} = \mathbf{w}_t - \eta_t\,\hat{\mathbf{g}}_t$, and `enumerate` gives you $t$
# along with the batch. The first update has the step $\eta_0$ itself.
#
# </details>


# %% nbgrader={"grade_id": "sgd_path", "solution": true}
def sgd_path(
    loss_gradient: Callable,
    w0: np.ndarray,
    batches: list[np.ndarray],
    N: int,
    lam: float,
    eta0: float,
    decay: float,
) -> np.ndarray:
    """The iterates of SGD, w0 first. The shape is (len(batches) + 1, D)."""
    ### BEGIN SOLUTION
    visited = [w0]
    for count, rows in enumerate(batches):
        guess = minibatch_estimate(loss_gradient, visited[-1], rows, N, lam)
        visited.append(visited[-1] - eta0 / (1 + decay * count) * guess)
    return np.array(visited)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_sgd_path", "grade": true}
check("sgd_path")

# %% [markdown]
# ## The race
#
# The Wisconsin breast cancer data describe 569 tumours by 30 measurements of their cell nuclei. We
# train on 400 and keep the rest for testing. The plot counts *epochs*, passes through the training
# set: one for each update of gradient descent or Newton, and one for every 40 updates of SGD with
# batches of 10. Gradient descent takes the safe but cautious fixed step $1/\beta$.

# %%
if ready("descent_path", "newton_path", "sgd_path"):
    tumours = datasets.breast_cancer()
    shuffler = np.random.default_rng(0)
    train, test = np.split(shuffler.permutation(len(tumours.y)), [400])
    scaled = (tumours.X - tumours.X[train].mean(axis=0)) / tumours.X[train].std(axis=0)
    clinic = Problem(scaled[train], tumours.y[train], 5.0)
    held_out = Problem(scaled[test], tumours.y[test], 0.0)
    epochs = 60
    tens = [rows for _ in range(epochs) for rows in np.split(shuffler.permutation(400), 40)]

    def sgd_by_epoch(decay: float) -> np.ndarray:
        path = sgd_path(clinic.loss_gradient, np.zeros(31), [*tens], 400, clinic.lam, 1e-3, decay)
        return path[::40]

    runs = {
        "damped Newton": newton_path(
            clinic.f, clinic.gradient, clinic.hessian, np.zeros(31), 1e-4, 1e-4, epochs
        ),
        "gradient descent": descent_path(
            clinic.gradient, np.zeros(31), 1 / clinic.beta(), 1e-4, epochs
        ),
        "SGD, fixed step": sgd_by_epoch(0.0),
        "SGD, decaying step": sgd_by_epoch(0.01),
    }
    lowest = clinic.f(runs["damped Newton"][-1])
    for name, iterates in runs.items():
        early, late = (np.sum(held_out.signed @ iterates[t] <= 0) for t in (2, -1))
        print(f"{name:19} test errors in {len(test)}: {early} after two epochs, {late} at the end")
        plt.semilogy([clinic.f(w) - lowest for w in iterates], label=name)
    plt.ylim(1e-4, 1e3)
    plt.xlabel("epochs")
    plt.ylabel("objective above its minimum")
    plt.legend(loc="upper right", ncols=2)
    plt.show()

# %% [markdown]
# ## Written question 2 ({{points}})
#
# (a) The two runs of SGD use the same batches. Why does one level off while the other goes on
# falling? Name a change, other than to the step, that would lower that level.
#
# (b) Newton's method reaches the minimum in the fewest epochs. What cost does this plot hide?
#
# (c) Which method would you use for ten million examples with 100,000 features? Give one reason
# from the plot and one from the test errors.

# %% [markdown] nbgrader={"grade_id": "race", "solution": true, "grade": true, "points": 3}
# **Your answer on the race.**
#
# ### BEGIN SOLUTION
# (a) At the minimum the gradient is zero, but its estimate is not. A fixed step keeps adding noise,
# and the run settles at a floor proportional to $\eta/M$. A decaying step lowers that floor as it
# goes. Larger batches would lower it too.
#
# (b) Each Newton update builds and solves with the Hessian, in $O(ND^2 + D^3)$ operations and $D^2$
# numbers of memory, where an epoch of the other methods takes $O(ND)$. Its line search also makes
# passes that are not counted.
#
# (c) SGD with a decaying step. The Hessian would not fit in memory, and the plot shows SGD far
# ahead of gradient descent in the first epochs, which are all that one can afford. After two epochs
# its test errors are already within a few of the exact minimiser's, so further digits of the
# objective buy next to nothing.
#
# *Rubric.*
#
# - [0.5] (a) The estimate's noise persists at the minimum.
# - [0.5] (a) Larger batches, or averaging the iterates, would lower the floor too.
# - [1] (b) Counts the Hessian's cost, and how it grows with $D$.
# - [0.5] (c) Chooses SGD, for its early progress.
# - [0.5] (c) Notes that the test errors are already similar.
# ### END SOLUTION

# %% [markdown]
# ## An experiment of your own
#
# Return to the exact line search. A colleague says:
#
# > No step along the negative gradient lowers the objective more than the exact one. So gradient descent
# > with exact steps needs fewer updates than a version that always goes only 90% of the way.
#
# Make a guess, and then design an experiment that could prove either of you wrong. You choose the
# objectives, the starting points, when a run counts as finished, and what to plot. The claim is about
# every objective, so try several, and some with many weights. A quadratic bowl
# $f(\mathbf{w}) = \frac12\sum_d h_d w_d^2$ is quick, and lets you set the curvatures $h_d$ yourself. If
# they lie between 0.1 and 10, so does the exact step along $-\nabla f$, which is within the reach of
# your `exact_step`.
#
# <details><summary>Hint</summary>
#
# Which property of an objective decided the speed of gradient descent in the valley? The answer may
# depend on it, and on whether there are two weights or ten. One start may be lucky, so how many do you
# need? What makes the finishing line the same for both versions?
#
# </details>

# %%
# Your experiment. Fix the seed, and keep the running time to a few seconds.

# %% [markdown]
# ## Written question 3 ({{points}})
#
# Does gradient descent need fewer updates with exact steps than with 90% of each exact step? Report your
# experiment in about 150 words, for a reader who does not see your code.
#
# (a) What did you vary, what did you hold fixed, and what did you measure?
#
# (b) Give your numbers, and say how much they vary.
#
# (c) What do you conclude? Does the colleague's second sentence follow from the first?

# %% [markdown] nbgrader={"grade_id": "shorter_steps", "solution": true, "grade": true, "points": 3}
# **Your answer on shorter steps.**
#
# ### BEGIN SOLUTION
# (a) I used bowls with ten weights, whose curvatures rise geometrically from 0.1, with the condition
# numbers 2, 10 and 100. Both versions ran from the same 20 random starts, and I counted the updates until
# the objective, whose minimum is 0, had fallen to a millionth of its first value.
#
# (b) The median counts, with their ranges, were:
#
# | condition number | exact steps | 90% steps |
# |---|---|---|
# | 2 | 6 (5 to 6) | 5 (5 to 6) |
# | 10 | 24 (15 to 29) | 16 (11 to 26) |
# | 100 | 186 (79 to 236) | 52 (29 to 81) |
#
# The shorter steps won from 2, 19 and 20 of the 20 starts, and never lost.
#
# (c) On a nearly round bowl it hardly matters, but in a narrow valley with ten weights the shorter steps
# are several times faster. (With two weights it is the other way round: at the condition number 100 the
# medians were 4 and 34.) The first sentence is true of one update from one point. After that the two runs stand at
# different points, so it says nothing about the rest. Exact steps settle into a zigzag across the valley.
# Stopping short breaks the pattern, so that now and then the gradient points along the valley, and a very
# long step is possible.
#
# *Rubric.*
#
# - [0.5] (a) A fair comparison: the same objectives, starts and finishing line for both versions.
# - [0.5] (a) Varies the objective, for instance its condition number.
# - [0.5] (b) Counts of updates for both versions, or their objectives after equally many.
# - [0.5] (b) Several starts, with a measure of their spread.
# - [0.5] (c) A verdict that follows from the student's own numbers and their spread, whichever it is.
#   With two weights and random starts, the exact steps usually do win.
# - [0.5] (c) The best single step need not be best for the run, since it decides the next direction.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook, and hand in this one file.

# %%
summary()
