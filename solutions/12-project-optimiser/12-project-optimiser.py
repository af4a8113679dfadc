# %% [markdown]
# # Project: an optimiser on a budget
#
# A network of clinics wants a logistic regression fitted at each of its sites. The records may not
# leave a site. All that you can do is send a weight vector and get back the gradient of the loss,
# and every such request has to be approved, so you get very few. How close to the best fit can you
# come? (The clinics are simulated.)
#
# This is a project: its main tasks have no single right answer, and earn points by how well your
# method does on sites that you have not seen. Read [chapter 3](book:03-logistic-regression) and
# [chapter 4](book:04-newton-gradient) first, and [chapter 5](book:05-stochastic-gradients) for its
# ways of comparing optimisers. Allow four to eight hours. The functions are worth {{task points}}
# points, and the report {{written points}}. Hints cost nothing, but try with a pen first.
#
# **Use your own course's download.** Each course has its own network of clinics, and what you find
# out about another one may not hold for yours. Keep the file `12-project-optimiser.practice` beside this
# notebook. If you are on a course and a check prints `practice data: public`, ask for the right
# download.
#
# **How to work.** Replace each `raise NotImplementedError()` with your code, and run the check
# below it. You may add cells, write helpers and call your earlier functions. Use Python's standard
# library, NumPy and SciPy; `scipy.optimize` is ruled out in the open tasks. The cells that you add
# are run when you are graded, and any statement that takes over 10 seconds is stopped, so turn long
# experiments into comments before you hand in.
#
# **The problems.** A site has $N = 200$ examples $\mathbf{x}_n$ with $D = 24$ features, the rows
# of a table $\mathbf{X}$, and labels $y_n = \pm 1$. There is no offset and no penalty. Its loss is
# the *mean*
#
# $$f(\mathbf{w}) = \frac{1}{N} \sum_{n=1}^{N} \ln\left(1 + e^{-y_n \mathbf{w}^\top \mathbf{x}_n}\right),$$
#
# which has a minimum $f^*$. You start from $\mathbf{w} = \mathbf{0}$. The function `gradient(w)`
# takes one vector of shape `(D,)`. It rounds that to 6 decimals, and the gradient to 8, so that your
# score is the same on every computer. You cannot ask for $f$ itself.
#
# **The score.** The weights that you return score their *digits gained*,
#
# $$\log_{10} \frac{f(\mathbf{0}) - f^*}{f(\mathbf{w}) - f^*},$$
#
# kept between 0 and 6: closing 99% of the gap gains two digits. Your result is the mean over the
# hidden sites, rounded to two decimals. A site scores 0 if your function raises an error there, or
# returns NaN, infinity or another shape than `(D,)`. A call beyond the budget raises an error. Time
# earns nothing: a task that needs over 10 seconds for all its sites goes to your instructor. The
# check scores you in the same way on the practice sites. The hidden ones are others of the same
# kind, so leave yourself a margin.

# %% nbgrader={"grade_id": "setup"}
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import scipy.linalg

from slmkit import check, plots, practice, ready, summary

plots.use_style()


def table(site: Any) -> tuple[np.ndarray, np.ndarray]:
    """X and y of a practice site. A hidden site does not show them."""
    constants = site.arguments["gradient"].constants
    return constants["X"], constants["y"]


def digits(site: Any, w: np.ndarray) -> float:
    """The digits that w gains at a practice site."""
    X, y = table(site)
    gap = np.logaddexp(0, -y * (X @ w)).mean() - site.truth
    return float(-np.log10(np.clip(gap / (np.log(2) - site.truth), 1e-6, 1)))


def progress(method: Callable, site: Any) -> list[float]:
    """The digits gained at each point where a method asks for the gradient, and at its result."""
    asked = []

    def gradient(w: np.ndarray) -> np.ndarray:
        asked.append(np.array(w))
        return site.arguments["gradient"](w)

    result = method(gradient, site.arguments["start"].copy())
    return [digits(site, w) for w in [*asked, result]]


# %% [markdown]
# ## Task 1: curvature from gradients ({{points}})
#
# Newton's method needs the Hessian $\mathbf{H}$, and the sites will not send it. But gradients at
# two nearby points say something about it. You stand at $\mathbf{w}$ and know the gradient
# $\mathbf{g}$ there. With **one** further call, at $\mathbf{w} + h\mathbf{v}$, estimate the product
# $\mathbf{H}\mathbf{v}$, by the formula that is exact when $f$ is quadratic. Here $h > 0$, and
# $\mathbf{v}$ may have any length: use it as it is. The dimension $D$ is arbitrary here, and a
# number is right if it is within $10^{-7}$ plus $10^{-5}$ times its size.
#
# <details><summary>Hint 1: where to start</summary>
#
# Write down the Taylor model of $f$ around $\mathbf{w}$, and differentiate it.
#
# </details>
#
# <details><summary>Hint 2: the formula</summary>
#
# $$\mathbf{H}\mathbf{v} \approx \frac{\nabla f(\mathbf{w} + h\mathbf{v}) - \mathbf{g}}{h}.$$
#
# </details>


# %% nbgrader={"grade_id": "hessian_times", "solution": true}
def hessian_times(
    gradient: Callable, w: np.ndarray, g: np.ndarray, v: np.ndarray, h: float
) -> np.ndarray:
    """An estimate of the Hessian at w times v, of shape (D,), from one call of gradient."""
    ### BEGIN SOLUTION
    change = gradient(w + h * v) - g
    return change / h
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_hessian_times", "grade": true}
check("hessian_times")

# %% [markdown]
# ## Task 2: learning from every step ({{points}})
#
# An ordinary step also tells you about the curvature, at no extra cost. Keep a symmetric matrix
# $\mathbf{P}$ as your guess at $\mathbf{H}^{-1}$; again $D$ is arbitrary. If a step $\mathbf{s}$ changed
# the gradient by $\mathbf{u}$, the next guess $\mathbf{P}'$ should obey the *secant condition*
# $\mathbf{P}'\mathbf{u} = \mathbf{s}$. It should also keep what the step says nothing about:
# $\mathbf{a}^\top\mathbf{P}'\mathbf{b} = \mathbf{a}^\top\mathbf{P}\mathbf{b}$ whenever $\mathbf{a}$
# and $\mathbf{b}$ are both orthogonal to $\mathbf{s}$.
#
# If $\mathbf{s}^\top\mathbf{u} > 0$, however small, exactly one symmetric matrix does both: the
# *BFGS update*. Find it and return it. If $\mathbf{s}^\top\mathbf{u} \le 0$, no positive definite
# matrix meets the secant condition, so return $\mathbf{P}$ as it is.
#
# <details><summary>Hint 1: where to start</summary>
#
# Every vector is a multiple of $\mathbf{u}$ plus a vector orthogonal to $\mathbf{s}$. Which matrix
# $\mathbf{V}$ removes the first part and keeps the second?
#
# </details>
#
# <details><summary>Hint 2: two terms</summary>
#
# $\mathbf{V}^\top\mathbf{P}\mathbf{V}$ keeps what must be kept, and maps $\mathbf{u}$ to
# $\mathbf{0}$. Add a symmetric matrix of rank one that maps $\mathbf{u}$ to $\mathbf{s}$.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$\mathbf{P}' = \mathbf{V}^\top\mathbf{P}\mathbf{V} + \frac{\mathbf{s}\mathbf{s}^\top}{\mathbf{s}^\top\mathbf{u}},
# \qquad \mathbf{V} = \mathbf{I} - \frac{\mathbf{u}\mathbf{s}^\top}{\mathbf{s}^\top\mathbf{u}}.$$
#
# </details>


# %% nbgrader={"grade_id": "secant_update", "solution": true}
def secant_update(P: np.ndarray, s: np.ndarray, u: np.ndarray) -> np.ndarray:
    """The next guess at the inverse Hessian, of shape (D, D). P itself is left unchanged."""
    ### BEGIN SOLUTION
    curvature = s @ u
    if curvature <= 0:
        return P
    keep = np.eye(len(s)) - np.outer(u, s) / curvature
    return keep.T @ P @ keep + np.outer(s, s) / curvature
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_secant_update", "grade": true}
check("secant_update")

# %% [markdown]
# ## Task 3: sites that have nothing in common ({{points}})
#
# In this open task every site has its own features, badly conditioned in its own way. You
# have {{budget}} calls of `gradient` at each. Return the best weights that you can.
#
# {{thresholds}}
#
# `practice("minimise_blind")` is a list of practice sites. For one of them, `table(site)` gives its
# data, and `progress(method, site)[-1]` is a method's score. Only the check enforces the budget, so
# count the calls yourself in an experiment. Begin with gradient descent. The plot below shows how far
# it gets, and the eigenvalues of $\mathbf{X}^\top\mathbf{X}$ show what holds it back.
#
# <details><summary>Hint 1: what to spend calls on</summary>
#
# A call can buy a step, or a column of the Hessian. Count how many of each you can afford. Because
# of the rounding, a probe with $h = 10^{-8}$ measures nothing: try a few sizes on a practice site,
# where you can compute the true Hessian.
#
# </details>
#
# <details><summary>Hint 2: a Hessian that is safe everywhere</summary>
#
# Look at [the Hessian's formula](book:03-logistic-regression#the-hessian). At which $\mathbf{w}$ are
# all its weights $p(1 - p)$ largest? A Newton step with that matrix never raises the loss, so it needs
# no line search. It grows too cautious as you go: take longer steps, or correct the matrix by the
# secant condition.
#
# </details>


# %% nbgrader={"grade_id": "minimise_blind", "solution": true}
def minimise_blind(gradient: Callable, start: np.ndarray) -> np.ndarray:
    """Weights of shape (D,) with a low loss, within the budget of calls."""
    ### BEGIN SOLUTION
    w, g = start, gradient(start)
    H = np.array([hessian_times(gradient, w, g, axis, 0.01) for axis in np.eye(len(w))])
    P = 2 * np.linalg.inv((H + H.T) / 2)
    for _ in range(15):
        s = -P @ g
        new = gradient(w + s)
        w, g, P = w + s, new, secant_update(P, s, new - g)
    return w - P @ g
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_minimise_blind", "grade": true}
check("minimise_blind")

# %%
if ready("minimise_blind"):
    for stranger in practice("minimise_blind"):
        plt.plot(progress(minimise_blind, stranger))
    plt.xlabel("calls of the gradient")
    plt.ylabel("digits gained")
    plt.show()

# %% [markdown]
# ## Task 4: the sites of your network ({{points}})
#
# The sites of your own network all record the same 24 columns, and five of them have published
# their tables. The columns are made from underlying quantities by a recipe that nobody wrote down.
# Some of it is the same at every site, and the rest is each site's own. Here is a first look. Go on
# from it in cells of your own: what do the sites share, and what not?

# %%
published = [table(clinic)[0] for clinic in practice("minimise_informed")]
figure, panels = plt.subplots(1, 3, figsize=(10, 3), layout="constrained")
for number, (panel, records) in enumerate(zip(panels, published, strict=False), 1):
    moments = records.T @ records / len(records)
    spread = np.sqrt(np.diag(moments))
    picture = panel.imshow(moments / np.outer(spread, spread), vmin=-1, vmax=1, cmap="RdBu_r")
    panel.set(title=f"site {number}", xlabel="column", ylabel="column")
    panel.grid(False)
    print(f"site {number}: condition number {np.linalg.cond(moments):.1e}")
figure.colorbar(picture, label="cosine between columns")
plt.show()

# %% [markdown]
# The hidden sites are further members of your network, and you have only {{budget}} calls at each:
# fewer than there are weights. What you bring along must make up for that. Your function may
# use what you found out, either typed in or computed from `practice("minimise_informed")`.
#
# {{thresholds}}
#
# A method that is fitted to the five published sites will look better on them than it is. To see
# what to expect, fit it to four and try it on the fifth.
#
# <details><summary>Hint 1: what to look for</summary>
#
# A site's Hessian at $\mathbf{0}$ is a multiple of $\mathbf{X}^\top\mathbf{X}$, with 300 distinct
# entries. One call tells you 24 numbers. So look for something, true at all five sites, that leaves
# far fewer entries unknown. Their average is worth a try first, if only to see why it is not enough.
#
# </details>
#
# <details><summary>Hint 2: zeros, in plain sight or not</summary>
#
# Are some entries zero at every site? Then list each column's partners, and reorder the columns so
# that partners stand together.
#
# If not, other coordinates $\mathbf{w} = \mathbf{B}\mathbf{z}$ may have zeros. The gradient in
# $\mathbf{z}$ is $\mathbf{B}^\top\mathbf{g}$, and the Hessian is $\mathbf{B}^\top\mathbf{H}\mathbf{B}$.
# Read what `scipy.linalg.eigh` does with two matrices. Give it one site's Hessian and the mean of four,
# and test its $\mathbf{B}$ on the fifth site. Two single sites are not enough if some of the eigenvalues
# come out equal, because any mixture of their eigenvectors then suits those two, and not the others.
#
# </details>
#
# <details><summary>Hint 3: several columns from one call</summary>
#
# The product of a matrix with the sum of some unit vectors is the sum of those columns. If no two of
# them have a non-zero entry in the same row, you can read each one off. How few products give you the
# whole matrix? Spend the remaining calls on steps.
#
# </details>


# %% nbgrader={"grade_id": "minimise_informed", "solution": true}
def minimise_informed(gradient: Callable, start: np.ndarray) -> np.ndarray:
    """Weights of shape (D,) with a low loss, within the budget of calls."""
    ### BEGIN SOLUTION
    from scipy.sparse import csgraph, csr_array

    tables = [table(site)[0] for site in practice("minimise_informed")]
    moments = np.array([X.T @ X / len(X) for X in tables])
    axes = scipy.linalg.eigh(moments[0] + moments[1] / 2, moments.mean(axis=0))[1]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(axes))])

    def links_in(B: np.ndarray) -> np.ndarray:
        return np.abs(B.T @ moments @ B).max(axis=0) > 1e-3

    # Take the coordinates with more zeros, and put those that are linked side by side.
    B = min(np.eye(len(start)), axes, key=lambda B: links_in(B).sum(axis=0).max())
    B = B[:, csgraph.reverse_cuthill_mckee(csr_array(links_in(B)))]
    links = links_in(B)
    count = min(links.sum(axis=0).max(), 3)
    w, g = start, gradient(start)
    sums = [B[:, k::count].sum(axis=1) for k in range(count)]
    products = B.T @ np.transpose([hessian_times(gradient, w, g, v, 0.003) for v in sums])
    M = links * products[:, np.arange(len(w)) % count]
    P = 2 * B @ np.linalg.inv((M + M.T) / 2) @ B.T
    for _ in range(11 - count):
        s = -P @ g
        new = gradient(w + s)
        w, g, P = w + s, new, secant_update(P, s, new - g)
    return w - P @ g
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_minimise_informed", "grade": true}
check("minimise_informed")

# %%
if ready("minimise_informed"):
    for clinic in practice("minimise_informed"):
        plt.plot(progress(minimise_informed, clinic))
    plt.xlabel("calls of the gradient")
    plt.ylabel("digits gained")
    plt.show()

# %% [markdown]
# ## Written question 1 ({{points}})
#
# The first half of your report, in at most 250 words. What do the sites of your network share, and
# what differs between them? Give the evidence, with numbers. Then say how `minimise_informed` uses
# it, what each of its calls is spent on, and why gradient descent does so badly here.

# %% [markdown] nbgrader={"grade_id": "findings", "solution": true, "grade": true, "points": 4}
# **Your report: findings and method.**
#
# ### BEGIN SOLUTION
# (This is for the public practice data. In another course's, the columns may form a chain in which
# only neighbours are linked, or have no zeros until one changes to axes that all sites share.)
#
# The columns fall into eight groups of three, such as 0, 11 and 15. Between groups, no cosine exceeds
# $10^{-9}$ at any of the five sites. Inside a group nothing is shared: the cosine between columns 0
# and 11 runs from $-0.33$ to $0.99$, and the mean square of column 0 from 0.18 to 41.
#
# The Hessian at zero is $\mathbf{X}^\top\mathbf{X}/4N$, so it has the same zeros. One call gives the
# gradient. Three probes, each along the sum of one unit vector from every group, give all eight
# blocks, since those columns never overlap. The other eight calls are BFGS steps. They start from
# twice the inverse of that Hessian, because the curvature falls on the way to the minimum.
#
# The condition numbers are 1,700 to 8,400. Gradient descent must keep its step below two over the
# largest curvature, so each step covers only about a thousandth of the way in the flattest direction.
#
# *Rubric.*
#
# - [1] Names a structure that the sites share, and what varies between them.
# - [1] Supports that with numbers or a plot from more than one site.
# - [1] Explains how the method follows from it, and accounts for the calls.
# - [1] Explains the failure of gradient descent by the condition number and the limit on its step.
# ### END SOLUTION

# %%
# Your experiment for written question 2.

# %% [markdown]
# ## Written question 2 ({{points}})
#
# The second half, again in at most 250 words. Which ingredient of your `minimise_informed` matters
# most, and what result do you expect on the hidden sites? Design an experiment that answers both, and
# run it in the cell above. Report its design, its numbers with their spread, and your conclusion.

# %% [markdown] nbgrader={"grade_id": "ablation", "solution": true, "grade": true, "points": 5}
# **Your report: what matters, and what to expect.**
#
# ### BEGIN SOLUTION
# (This is for the public practice data.) I left out each published site in turn, found the groups
# from the other four, and ran on the one left out. Then I removed ingredients, with the same sites and
# the same 12 calls. These are the digits gained, as mean and standard deviation over the five sites.
#
# | method | digits |
# |---|---|
# | whole | 6.00 ± 0.00 |
# | the other sites' average Hessian in place of the probes | 0.06 ± 0.14 |
# | no secant updates | 5.33 ± 1.15 |
# | the starting matrix not doubled | 5.93 ± 0.15 |
# | neither updates nor doubling | 2.40 ± 0.31 |
#
# The probes matter most: without the site's own curvature almost nothing is gained. The updates and
# the doubling both cure steps that are too short, so either can go, but not both. Five sites cannot
# tell which of the two is better. I expect 5.8 to 6 on the hidden sites. All five runs reached the
# cap, which hides their spread, and one harder site among ten could cost a tenth or two.
#
# *Rubric.*
#
# - [1] Removes or varies one ingredient at a time, with the same sites and budget.
# - [1] Tests on sites that the method was not fitted to, or shows that leaving a site out would not
#   change the method.
# - [1] Gives numbers with their spread over sites.
# - [1] Draws a conclusion about the ingredients that follows from those numbers.
# - [1] Forecasts the hidden result, with an uncertainty or a reason for caution.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook with its output, and hand in this one file.

# %%
summary()
