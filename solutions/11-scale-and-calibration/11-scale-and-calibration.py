# %% [markdown]
# # Scale and calibration: a spam filter that knows the odds
#
# A mail server cannot keep a Gram matrix of all the mail that it has seen, and its users want more than a
# verdict: a message that is spam with probability 0.6 belongs in another folder than one with 0.99. In
# this lab you build such a filter from its parts. Two kinds of features stand in for the kernel, Pegasos
# trains on them, the area under the ROC curve (AUC) judges the ranking, and Platt scaling turns the scores into probabilities.
#
# Read [chapter 17, "Kernels at scale, and today"](book:17-kernels-at-scale) up to "Error against time", and
# [chapter 18, "Probabilities and evaluation"](book:18-evaluation) up to "Platt scaling". Allow three to
# four hours. The functions are worth {{task points}} points, and the written questions {{written points}}.
#
# **How to work.** In each task, replace `raise NotImplementedError()` with your code, run the
# cell, and run the check below it. You may add cells, write helpers, and call your earlier
# functions; an error in one of them costs points only once. Use Python's standard library, NumPy
# and SciPy, except where a task rules a routine out. scikit-learn's `kernel_approximation`, `metrics` and
# `calibration` are ruled out, and the book's library `slmlib` is not available to answers.
#
# **Hints.** Where a task gives a goal and no formula, try it with a pen first, and with the book
# closed. The hints cost nothing: open them one at a time, since the last gives the formula.
#
# **How it is graded.** Your functions are called on other cases than the checks', of the kinds
# that each task names. Unless a task says otherwise, a number counts as right if it is within
# $10^{-5}$ plus $10^{-5}$ times its size. Shapes must be exactly as the docstring says: `(N,)` is
# not `(N, 1)`, and a single number is not an array of length 1. Warnings cost nothing. Each task
# has 10 seconds, far more than it needs.
#
# **Conventions.** `X` has shape `(N, D)`, with one point $\mathbf{x}_i$ per row. The labels `y` and the
# `scores` have shape `(N,)`. Labels are $-1$ or $+1$, and a higher score speaks for $+1$. All are arrays of
# floats. Losses are summed, not averaged. A randomised method is *given* its random draws, so no graded
# function draws any itself.
#
# Leave your arguments as you found them: the experiments use them again, and the check tells you if
# a function changes one.

# %% nbgrader={"grade_id": "setup"}
import matplotlib.pyplot as plt
import numpy as np
from scipy import optimize, special

from slmkit import check, datasets, plots, ready, summary

plots.use_style()

# %% [markdown]
# ## Task 1: Pegasos ({{points}})
#
# [Pegasos](book:17-kernels-at-scale#subgradient-descent-and-pegasos) is stochastic subgradient descent on
#
# $$L(\mathbf{w}) = \sum_{i=1}^N \max\{1 - y_i\,\mathbf{w}^\top\mathbf{x}_i,\ 0\} + \lambda\lVert\mathbf{w}\rVert^2,
# \qquad \lambda > 0 .$$
#
# It starts at $\mathbf{w}_0 = \mathbf{0}$. Update $t = 1, \dots, T$ takes the next of the `batches`, forms
# an estimate $\hat{\mathbf{g}}_t$ of a subgradient of $L$ at $\mathbf{w}_{t-1}$, and sets
#
# $$\mathbf{w}_t = \mathbf{w}_{t-1} - \frac{\hat{\mathbf{g}}_t}{2\lambda t}.$$
#
# Derive the estimate. It treats the penalty exactly, looks only at the batch's examples, and is unbiased if
# these are drawn uniformly. At the corner of the hinge, a margin of exactly 1, take the slope 0. There is no
# offset, and no projection step.
#
# `batches` is a list of $T \ge 1$ integer arrays of row numbers. They may differ in length, but none is
# empty. A row that occurs twice in a batch counts twice. It may happen that no example of a batch has a
# loss. Return the last iterate $\mathbf{w}_T$, and then the mean of $\mathbf{w}_0, \dots, \mathbf{w}_{T-1}$,
# which is the one that the chapter's theorem speaks of.
#
# <details><summary>Hint 1: where to start</summary>
#
# Write down the gradient of one example's hinge loss on either side of the corner, and that of the penalty.
# Their sum over all $N$ examples, with the penalty counted once, is what you have to estimate.
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# One example drawn uniformly contributes, on average, $1/N$ of the sum over all. So what must multiply the
# sum over a batch of $M$? Examples without a loss contribute zero, but they are still part of the batch.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# For a batch of $M$ examples, with all margins $m_j$ taken at $\mathbf{w}_{t-1}$,
#
# $$\hat{\mathbf{g}}_t = 2\lambda\mathbf{w}_{t-1} - \frac NM\sum_{j:\ m_j < 1} y_j\,\mathbf{x}_j .$$
#
# If you keep the iterates in a list, beware of `w -= ...`, which also changes the one that you have stored.
#
# </details>


# %% nbgrader={"grade_id": "pegasos", "solution": true}
def pegasos(
    X: np.ndarray, y: np.ndarray, lam: float, batches: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The last iterate, and the mean of all those before it. Both have shape (D,)."""
    ### BEGIN SOLUTION
    w, total = np.zeros(X.shape[1]), np.zeros(X.shape[1])
    for t, batch in enumerate(batches, start=1):
        total = total + w
        points, signs = X[batch], y[batch]
        falls_short = signs * points.dot(w) < 1
        estimate = 2 * lam * w - len(X) / len(batch) * (signs * falls_short).dot(points)
        w = w - estimate / (2 * lam * t)
    return w, total / len(batches)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_pegasos", "grade": true}
check("pegasos")

# %% [markdown]
# ## Task 2: Nyström features ({{points}})
#
# Pegasos needs explicit features. To get some from a kernel, choose $R$
# [landmarks](book:17-kernels-at-scale#nystrom-features) $\mathbf{z}_j$, and describe an input by the vector
# $\mathbf{k}(\mathbf{x})$ of its $R$ kernel values with them. Inner products of these raw vectors are not the
# kernel, so we correct them by a matrix: $\boldsymbol{\psi}(\mathbf{x}) = A\,\mathbf{k}(\mathbf{x})$.
#
# Derive the $R \times R$ matrix $A$ that makes the features exact on the landmarks,
#
# $$\boldsymbol{\psi}(\mathbf{z}_i)^\top\boldsymbol{\psi}(\mathbf{z}_j) = k(\mathbf{z}_i, \mathbf{z}_j)
# \quad\text{for all } i, j .$$
#
# Any rotation of the features would do that too. So that all right answers agree, **$A$ must be symmetric and
# positive semidefinite**. `K_zz` is the landmarks' Gram matrix, and row $i$ of `K_xz` is
# $\mathbf{k}(\mathbf{x}_i)$. Return the features of these $N$ inputs, one in each row. Any $N \ge 1$ and
# $R \ge 1$ may occur.
#
# Real mail repeats itself, so landmarks may coincide, and `K_zz` may be singular. Rounding then leaves tiny
# eigenvalues of either sign, or an exact 0. In the graded cases, those below $10^{-10}$ stand for 0, and all others exceed
# $10^{-4}$. No $\mathbf{k}(\mathbf{x})$ has a component along an eigenvector with the eigenvalue 0, so let $A$
# send those to zero. The result still has $R$ columns.
#
# <details><summary>Hint 1: where to start</summary>
#
# The vectors $\mathbf{k}(\mathbf{z}_j)$ are the columns of $K_{ZZ}$. Write the $R^2$ conditions as one
# equation between matrices, and solve it first for $R = 1$.
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# The equation is $K_{ZZ}A^2K_{ZZ} = K_{ZZ}$. Write $K_{ZZ} = U\operatorname{diag}(\mu)\,U^\top$, which
# `np.linalg.eigh` does, and try an $A$ with the same eigenvectors. What must its eigenvalues be?
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# Sum over the eigenvalues $\mu_j$ that do not stand for 0, with their eigenvectors $\mathbf{u}_j$, the
# *columns* of $U$:
#
# $$A = \sum_j \frac{\mathbf{u}_j\mathbf{u}_j^\top}{\sqrt{\mu_j}}, \qquad \Psi = K_{XZ}\,A .$$
#
# </details>


# %% nbgrader={"grade_id": "nystroem_features", "solution": true}
def nystroem_features(K_xz: np.ndarray, K_zz: np.ndarray) -> np.ndarray:
    """The features, of shape (N, R). K_xz has shape (N, R), and K_zz has shape (R, R)."""
    ### BEGIN SOLUTION
    spectrum, directions = np.linalg.eigh(K_zz)
    is_real = spectrum > 1e-10
    basis = directions[:, is_real]
    return (K_xz.dot(basis) / np.sqrt(spectrum[is_real])).dot(basis.T)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_nystroem_features", "grade": true}
check("nystroem_features")

# %% [markdown]
# ## Task 3: random Fourier features ({{points}})
#
# The [second construction](book:17-kernels-at-scale#random-fourier-features) needs no landmarks. The $R$ rows
# $\mathbf{g}_j$ of `normals` hold independent *standard* normal numbers. From them, build $2R$ features: first
# all the cosines, and then all the sines, each in the order of the rows,
#
# $$\boldsymbol{\psi}(\mathbf{x}) = c\,\bigl(\cos(a\,\mathbf{g}_1^\top\mathbf{x}), \dots, \cos(a\,\mathbf{g}_R^\top\mathbf{x}),\
# \sin(a\,\mathbf{g}_1^\top\mathbf{x}), \dots, \sin(a\,\mathbf{g}_R^\top\mathbf{x})\bigr).$$
#
# Derive the positive numbers $a$ and $c$ for which the features are right on average over the draws:
#
# $$\mathbb{E}\,\boldsymbol{\psi}(\mathbf{x})^\top\boldsymbol{\psi}(\mathbf{x}') = e^{-\gamma\lVert\mathbf{x} - \mathbf{x}'\rVert^2}.$$
#
# You may use that a normal variable $Z$ with mean 0 and variance $v$ has $\mathbb{E}\cos Z = e^{-v/2}$. Here
# $10^{-3} \le \gamma \le 100$, and any of $N$, $D$ and $R$ may be 1.
#
# <details><summary>Hint 1: where to start</summary>
#
# Put $\mathbf{x}' = \mathbf{x}$. The kernel is then 1, and the inner product is not random at all. That gives
# you $c$.
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# Since $\cos s\cos t + \sin s\sin t = \cos(s - t)$, each row contributes
# $c^2\cos\bigl(a\,\mathbf{g}_j^\top(\mathbf{x} - \mathbf{x}')\bigr)$. The argument of this cosine is a sum of
# independent normal variables. What is its variance?
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# The variance is $a^2\lVert\mathbf{x} - \mathbf{x}'\rVert^2$, and half of it must be the kernel's exponent. So
#
# $$a = \sqrt{2\gamma}, \qquad c = 1/\sqrt R .$$
#
# </details>


# %% nbgrader={"grade_id": "fourier_features", "solution": true}
def fourier_features(X: np.ndarray, normals: np.ndarray, gamma: float) -> np.ndarray:
    """The features of the rows of X, of shape (N, 2R). normals has shape (R, D)."""
    ### BEGIN SOLUTION
    angles = np.sqrt(2 * gamma) * X.dot(normals.T)
    waves = np.concatenate([np.cos(angles), np.sin(angles)], axis=1)
    return waves / np.sqrt(len(normals))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_fourier_features", "grade": true}
check("fourier_features")

# %% [markdown]
# ## Which features are better?
#
# The next cell loads 3,921 real emails, of which 9% are spam. Each is described by 18 counts and indicators,
# such as the number of dollar signs. We take logarithms to tame the counts, and standardise. That step uses no
# labels.

# %%
from scipy import spatial, stats

mail = datasets.email_spam()
emails, is_spam = stats.zscore(np.log1p(mail.X)), mail.y


def gaussian(A: np.ndarray, Z: np.ndarray, gamma: float) -> np.ndarray:
    """The Gaussian kernel between the rows of A and the rows of Z."""
    return np.exp(-gamma * spatial.distance.cdist(A, Z, "sqeuclidean"))


# %% [markdown]
# How well do your features reproduce the Gram matrix of 300 emails? We try a wide and a narrow kernel, give
# both methods the same number of columns, and take the landmarks from the other emails. Each point is one of
# five draws.

# %%
if ready("nystroem_features", "fourier_features"):
    rng = np.random.default_rng(0)
    sample, others = np.split(rng.permutation(emails), [300])
    columns = np.tile([4, 16, 64, 256], 5)
    _, axes = plt.subplots(1, 2, figsize=(9, 3.4), sharey=True)
    for ax, gamma in zip(axes, (0.02, 20), strict=True):
        exact, misses = gaussian(sample, sample, gamma), []
        for size in columns:
            marks = rng.choice(others, size, replace=False)
            both = (
                nystroem_features(gaussian(sample, marks, gamma), gaussian(marks, marks, gamma)),
                fourier_features(sample, rng.normal(size=(size // 2, sample.shape[1])), gamma),
            )
            misses.append([np.linalg.norm(np.inner(F, F) - exact) for F in both])
        nystroem, fourier = np.transpose(misses) / np.linalg.norm(exact)
        ax.loglog(columns, nystroem, "o", ls="", label="Nyström")
        ax.loglog(columns, fourier, "^", ls="", label="Fourier")
        ax.set(xlabel="number of features", title=rf"$\gamma = {gamma}$")
    axes[0].set_ylabel(r"$\Vert\Psi\Psi^\top - K\Vert\ /\ \Vert K\Vert$")
    axes[0].legend()
    plt.show()

# %% [markdown]
# ## Written question 1 ({{points}})
#
# The plot compares the emails' Gram matrix $K$ with $\Psi\Psi^\top$, where $\Psi$ holds their features, one email to a row.
# It shows the error relative to the size of $K$, where the norm of a matrix is the root of the sum of its
# squared entries. Features that are all zero would score 1.
#
# (a) Read off the slope of the Fourier points in each panel, and explain it. For the narrow kernel, why are 16
# Fourier features worse than none at all, although the estimate is unbiased?
#
# (b) Why does Nyström do well on the left, and hardly improve on the right? Show that its points can never lie
# above 1.

# %% [markdown] nbgrader={"grade_id": "two_approximations", "solution": true, "grade": true, "points": 3}
# **Your answer on the two approximations.**
#
# ### BEGIN SOLUTION
# (a) The slope is about $-\frac12$ in both. Each entry is a mean of $R$ independent cosines, whose standard
# deviation falls like $1/\sqrt R$ whatever the data. For the narrow kernel nearly all of the $N^2$ entries are
# close to 0, so $\lVert K\rVert$ is small. Each of them is still estimated with a variance of about $1/(2R)$, and
# this noise outweighs the few entries that matter.
#
# (b) Nyström projects on the span of the landmarks' bumps. Wide bumps overlap, $K$ has only a few large
# eigenvalues, and a few landmarks nearly span the rest. A narrow bump is almost orthogonal to all but those of
# near copies, so a landmark helps only its close neighbours. The error $E = K - \Psi\Psi^\top$ is the Gram matrix
# of the remainders, so both $E$ and $P = \Psi\Psi^\top$ are positive semidefinite. Then
# $\operatorname{tr}(PE) \ge 0$, and $\lVert K\rVert^2 = \lVert P\rVert^2 + 2\operatorname{tr}(PE) + \lVert E\rVert^2
# \ge \lVert E\rVert^2$.
#
# *Rubric.*
#
# - [0.5] (a) A slope of about $-\frac12$, because each entry is a mean of independent terms.
# - [0.5] (a) For the narrow kernel, the many entries near 0 each carry noise, while $K$ is small.
# - [1] (b) The wide kernel has quickly falling eigenvalues, or overlapping bumps, and the narrow one has not.
# - [0.5] (b) The features are a projection, so the error is itself positive semidefinite.
# - [0.5] (b) Concludes from this that the error is no larger than $K$, by the trace or by eigenvalues.
# ### END SOLUTION

# %% [markdown]
# ## Task 4: the area under the ROC curve ({{points}})
#
# A filter that never raises an alarm is right on 91% of these emails, so we judge the ranking and not the error
# rate. For each threshold, the [ROC curve](book:18-evaluation#the-roc-curve) has one point: the share of the
# negatives that score at least that much, and above it the share of the positives that do. Straight lines join
# these points, from $(0, 0)$ to $(1, 1)$. Return the area under the curve.
#
# Both classes occur, one perhaps with a single example. The scores come in any order. Many of them, or all, may
# be equal, within a class and across the classes. Scores are tied only if they are *exactly* equal: a difference
# of $10^{-12}$ is a difference. An area below one half is returned as it is. `scipy.stats.mannwhitneyu` is ruled
# out.
#
# A piece of advice, which is not graded: a million emails would make $10^{11}$ pairs. Can you manage with one sort?
#
# <details><summary>Hint 1: where to start</summary>
#
# Draw the curve for two positives that score 3 and 2, and two negatives that score 2 and 1. What happens as the
# threshold passes 2? The result must not depend on the order in which tied examples are listed.
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# Cut the area into one vertical strip for each negative. All strips have the same width. How high is the curve, on
# average, over the strips of the negatives that score $v$? Count the positives above $v$, and those at $v$.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# Over all $N_+N_-$ pairs of a positive and a negative,
#
# $$\mathrm{AUC} = \frac{\#\{s_+ > s_-\} + \frac12\,\#\{s_+ = s_-\}}{N_+N_-}.$$
#
# In a sorted array, `np.searchsorted` counts the entries below a value, and with `side="right"` those that are not
# above it.
#
# </details>


# %% nbgrader={"grade_id": "roc_area", "solution": true}
def roc_area(scores: np.ndarray, y: np.ndarray) -> float:
    """The area under the ROC curve, as a single number."""
    ### BEGIN SOLUTION
    spam, ham = scores[y == 1], np.sort(scores[y == -1])
    beaten = np.searchsorted(ham, spam, side="left")
    beaten_or_tied = np.searchsorted(ham, spam, side="right")
    return float(np.sum(beaten + beaten_or_tied) / (2 * len(spam) * len(ham)))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_roc_area", "grade": true}
check("roc_area")

# %% [markdown]
# ## Task 5: Platt's objective ({{points}})
#
# [Platt scaling](book:18-evaluation#platt-scaling) turns a score $s_i$ into the probability
# $q_i = \sigma(as_i + b)$, where $\sigma(z) = 1/(1 + e^{-z})$. It chooses $a$ and $b$ to minimise
#
# $$F(a, b) = -\sum_{i=1}^N \bigl(o_i\ln q_i + (1 - o_i)\ln(1 - q_i)\bigr).$$
#
# The targets are softened. With $N_+$ positives and $N_-$ negatives, $o_i$ is $(N_+ + 1)/(N_+ + 2)$ for a
# positive, and $1/(N_- + 2)$ for a negative. Both classes occur, one perhaps with a single example.
#
# Return $F$ and its gradient $(\partial F/\partial a,\ \partial F/\partial b)$ at `params`, which holds $a$ and then
# $b$. An optimiser will try wild values, so $as_i + b$ may run into the thousands, with either sign. Both results
# must then be finite and right, and a clipped probability is not. You may use `scipy.special`, which the set-up has
# imported as `special`.
#
# <details><summary>Hint 1: where to start</summary>
#
# Put $z_i = as_i + b$, and write $-\ln q_i$ and $-\ln(1 - q_i)$ in terms of $z_i$, so that no probability goes into
# a logarithm. By how much do the two differ?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# They are $\ln(1 + e^{z_i}) - z_i$ and $\ln(1 + e^{z_i})$. Collect the terms of one example, and differentiate in
# $z_i$. The chain rule then needs only $\partial z_i/\partial a$ and $\partial z_i/\partial b$.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$F = \sum_i \bigl(\ln(1 + e^{z_i}) - o_iz_i\bigr), \qquad \frac{\partial F}{\partial a} = \sum_i (q_i - o_i)\,s_i,
# \qquad \frac{\partial F}{\partial b} = \sum_i (q_i - o_i).$$
#
# `np.logaddexp(0, z)` and `special.expit(z)` do not overflow.
#
# </details>


# %% nbgrader={"grade_id": "platt_objective", "solution": true}
def platt_objective(
    params: np.ndarray, scores: np.ndarray, y: np.ndarray
) -> tuple[float, np.ndarray]:
    """F(a, b) as a single number, and its gradient. params and the gradient have shape (2,)."""
    ### BEGIN SOLUTION
    n_spam, n_ham = np.sum(y == 1), np.sum(y == -1)
    softened = np.where(y == 1, (n_spam + 1) / (n_spam + 2), 1 / (n_ham + 2))
    logits = params[0] * scores + params[1]
    surplus = special.expit(logits) - softened
    value = np.sum(np.logaddexp(0, logits) - softened * logits)
    return float(value), np.array([surplus.dot(scores), surplus.sum()])
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_platt_objective", "grade": true}
check("platt_objective")

# %% [markdown]
# ## Task 6: Platt scaling, in any units ({{points}})
#
# Return the $a$ and $b$ that minimise the $F$ of `platt_objective`. You may write Newton's method, or use
# `scipy.optimize`, which the set-up has imported as `optimize`. You are graded on the probabilities
# $\sigma(as_i + b)$, each to within $0.001$ plus $0.1\%$.
#
# The scores are not all equal. They may separate the classes, or rank them backwards. And they come in whatever units
# the classifier likes: their spread may be $10^{-7}$ or $10^4$, and they may lie a hundred spreads away from 0. An
# optimiser's tolerances are made for numbers of about 1, so work out how to hand it a problem of that size, and how to
# translate its answer back.
#
# <details><summary>Hint 1: where to start</summary>
#
# `optimize.minimize(f, start, args=(...), jac=True)` takes a function that returns a value and a gradient, and its
# result has the minimiser as `.x`. It stops when the gradient is small. What is $\partial F/\partial a$ at the start,
# if all scores are about $10^{-7}$?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# Standardise the scores to $u_i = (s_i - \mu)/\tau$, with their mean $\mu$ and standard deviation $\tau$. A straight
# line in $u$ is a straight line in $s$, so the best probabilities are the same. Fit $a'u + b'$, and substitute.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$a = \frac{a'}{\tau}, \qquad b = b' - \frac{a'\mu}{\tau}.$$
#
# </details>


# %% nbgrader={"grade_id": "platt_scaling", "solution": true}
def platt_scaling(scores: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """The slope a and the offset b, for the scores as they are given."""
    ### BEGIN SOLUTION
    middle, unit = scores.mean(), scores.std()
    standard = (scores - middle) / unit
    rise, level = optimize.minimize(platt_objective, np.zeros(2), args=(standard, y), jac=True).x
    return float(rise / unit), float(level - rise * middle / unit)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_platt_scaling", "grade": true}
check("platt_scaling")

# %% [markdown]
# ## The whole filter
#
# `train_filter` joins your Nyström features to your Pegasos, with a constant feature in place of an offset. We train
# on 2,000 emails, fit the sigmoid on 700 others, and test on the rest. The Brier score is the mean squared difference
# between the probability and the outcome, 1 or 0. On the right, the test emails are sorted by their forecast into ten
# bins of equal size.


# %%
def train_filter(
    rows: np.ndarray, rng: np.random.Generator, n_landmarks: int = 100, gamma: float = 0.1
) -> np.ndarray:
    """Train on the emails with these row numbers, and return the scores of all 3,921.

    The landmarks are drawn from those rows, so there must be at least n_landmarks of them.
    """
    marks = emails[rng.choice(rows, n_landmarks, replace=False)]
    features = nystroem_features(gaussian(emails, marks, gamma), gaussian(marks, marks, gamma))
    features = np.column_stack([features, np.ones(len(emails))])
    batches = list(rng.integers(len(rows), size=(2000, 32)))
    return features @ pegasos(features[rows], is_spam[rows], 0.1, batches)[0]


def brier(forecasts: np.ndarray, y: np.ndarray) -> float:
    return float(np.mean((forecasts - (y == 1)) ** 2))


if ready("pegasos", "nystroem_features", "roc_area", "platt_scaling"):
    rng = np.random.default_rng(0)
    seen, held, new = np.split(rng.permutation(len(emails)), [2000, 2700])
    raw, truth = train_filter(seen, rng), is_spam[new]
    slope, offset = platt_scaling(raw[held], is_spam[held])
    forecasts = {
        "the share of spam": np.full(len(new), np.mean(is_spam[seen] == 1)),
        "sigmoid of the score": special.expit(raw[new]),
        "Platt scaling": special.expit(slope * raw[new] + offset),
    }
    for name, q in forecasts.items():
        print(f"{name:21} AUC {roc_area(q, truth):.3f}   Brier score {brier(q, truth):.4f}")

    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8))
    thresholds = np.append(np.inf, np.unique(raw[new])[::-1])[:, None]
    left.plot(*(np.mean(raw[new][truth == label] >= thresholds, axis=1) for label in (-1, 1)))
    left.set(xlabel="false positive rate", ylabel="true positive rate")
    for name, marker in [("Platt scaling", "o"), ("sigmoid of the score", "^")]:
        bins = np.array_split(np.argsort(forecasts[name]), 10)
        points = [(forecasts[name][rows].mean(), np.mean(truth[rows] == 1)) for rows in bins]
        right.plot(*np.transpose(points), marker=marker, label=name)
    right.axline((0, 0), slope=1, color=plots.GREY, ls=":")
    right.set(xlabel="mean forecast", ylabel="share of spam")
    right.legend()
    plt.show()

# %% [markdown]
# ## An experiment of your own
#
# Chapter 18 fits the sigmoid on held-out scores, and so did we. A colleague objects:
#
# > Labels are dear. Our filter has few features, so its training scores look much like new ones. Train on every
# > labelled email, fit the sigmoid on those same emails, and you will get better probabilities than by holding some out.
#
# Make a guess, and then design an experiment that could prove either of you wrong. Try at least two situations, chosen so
# that you expect different verdicts. You decide on the numbers of labelled emails and landmarks, the width, what to measure, and
# how often to repeat. `train_filter` and `brier` are at your disposal. If the results go against your guess, or are too
# close to call, report that: it costs no points.
#
# <details><summary>Hint</summary>
#
# What must the two recipes have in common for the contest to be fair? The Brier score varies more between test sets than
# between recipes, so think about what to subtract from what. When would a filter's training scores be most unlike its
# scores on new mail?
#
# </details>

# %%
# Your experiment. Fix the seed, and keep the running time to a few seconds.

# %% [markdown]
# ## Written question 2 ({{points}})
#
# (a) In the table under "The whole filter", Platt scaling changes the Brier score and leaves the AUC as it was. Why?
#
# (b) Is the colleague right? Report your experiment in about 150 words, for a reader who does not see your code: the
# design, the numbers with their uncertainty, and your conclusion with its reason.

# %% [markdown] nbgrader={"grade_id": "holding_out", "solution": true, "grade": true, "points": 4}
# **Your answer on holding out.**
#
# ### BEGIN SOLUTION
# (a) With $a > 0$, the map from score to probability is strictly increasing. It keeps the order of every pair, on which
# alone the AUC depends. The Brier score depends on the values.
#
# (b) Both recipes got the same labelled emails. One trained and calibrated on all of them, and the other trained on three
# quarters and calibrated on the rest. I took the Brier score on all remaining emails, and subtracted within each of 20
# random splits. With 2,000 emails, 100 landmarks and $\gamma = 0.1$, reuse scored 0.061 and holding out 0.064, against
# 0.085 for a constant. The difference was $-0.0026 \pm 0.0028$ (mean and standard deviation), and reuse won 16 times. With
# 300 emails, 200 landmarks and $\gamma = 3$, the difference was $+0.0011 \pm 0.0059$, and reuse won 8 times. So for our
# filter the colleague is right, by a little: its training scores are hardly optimistic, and both stages gain examples. For a
# filter that can memorise, that advantage is gone. But I cannot show that holding out is better there: the spread is too
# large, and a sigmoid fitted to about seven spam messages is poor too.
#
# *Rubric.*
#
# - [0.5] (a) An increasing map keeps the order, and only the Brier score looks at the values.
# - [1] (b) Both recipes get the same labelled emails, and are tested on the same other ones by a proper score, such as
#   the Brier score.
# - [0.5] (b) Two situations that differ in how far the filter can overfit, or in how scarce the labels are.
# - [1] (b) Gives the differences between the recipes, with their spread over repeated splits.
# - [1] (b) A conclusion that follows from the student's own numbers and their spread, and that weighs the optimism of
#   training scores against the loss of examples.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook, and hand in this one file.

# %%
summary()
