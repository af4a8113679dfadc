# %% [markdown]
# # Generalisation: what can you promise?
#
# Your classifier reads handwritten digits, and a customer asks how often it will be wrong on theirs.
# In this lab you build three answers: one from a test set, one from the margins and the norm alone,
# and one from leaving examples out. You put all three beside the test error, and find out what each
# is worth. Then the same norm keeps a curve through noisy crash data in check.
#
# Read [chapter 15, "Why it generalises"](book:15-generalisation) and
# [chapter 16, "The function space of a kernel"](book:16-function-space) first, and allow three to
# four hours. The functions are worth {{task points}} points, and the written questions {{written points}}.
#
# **How to work.** In each task, replace `raise NotImplementedError()` with your code, run the
# cell, and run the check below it. You may add cells, write helpers, and call your earlier
# functions; an error in one of them costs points only once. Use Python's standard library, NumPy
# and SciPy. The book's library `slmlib` is not available to answers.
#
# **Hints.** Where a task gives a goal and no formula, try it with a pen first, and with the book
# closed. The hints cost nothing: open them one at a time, since the last gives the formula.
#
# **How it is graded.** Your functions are called on other cases than the checks', of the kinds
# that each task names. A number counts as right if it is within $10^{-5}$ plus $10^{-5}$ times its
# size. Shapes must be exactly as the docstring says: `(N,)` is not `(N, 1)`, and a single number
# is not an array of length 1. Warnings cost nothing. Each task has 10 seconds, far more than it
# needs.
#
# **Conventions.** There are $N \ge 1$ examples, and no score function has an offset. A Gram matrix
# `K` has shape `(N, N)`. It is symmetric and positive semidefinite, but may be singular, and its
# diagonal need not be 1. All arrays hold floats. The *risk* $\mathcal{R}$ is the probability of an
# error on a new example, and $0 < \delta < 1$ is the probability with which a bound may fail. Do not
# cut a bound off at 1: we want to see by how much it misses. No graded function draws random numbers.
#
# Leave your arguments as you found them: the experiments use them again, and the check tells you if
# a function changes one.

# %% nbgrader={"grade_id": "setup"}
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np

from slmkit import check, datasets, plots, ready, summary

plots.use_style()

# %% [markdown]
# ## Task 1: a promise for the winner ({{points}})
#
# You have trained $M \ge 1$ classifiers, and score them all on the same $N$ fresh examples. Row $j$ of
# `scores` belongs to classifier $j$, which predicts $+1$ where its score is at least 0, and $-1$
# elsewhere. The labels `y` are $-1$ or $+1$. You will ship the classifier with the fewest errors.
#
# For one classifier that was fixed in advance, and that errs on a share $\hat{\mathcal{R}}$ of the
# examples, [Hoeffding's inequality](book:15-generalisation#what-a-test-set-proves) says
#
# $$P\bigl(\mathcal{R} \ge \hat{\mathcal{R}} + \varepsilon\bigr) \le e^{-2N\varepsilon^2}.$$
#
# The winner was not fixed in advance. Derive an upper bound on its risk that fails with probability at
# most $\delta$: the least that follows from this inequality and the union bound, with all $M$ rows
# treated alike, even if some are equal. Scores may be tiny or exactly 0, and $\delta$ may be as small
# as $10^{-12}$.
#
# <details><summary>Hint 1: where to start</summary>
#
# You do not know in advance who will win. If no classifier at all has a gap of $\varepsilon$ or more
# between its risk and its share of errors, then the winner has none either.
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# The probability that at least one of $M$ events happens is at most the sum of their probabilities.
# Set that sum equal to $\delta$, and solve for $\varepsilon$. We want only an upper bound, so only one
# tail counts.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$\min_j \hat{\mathcal{R}}_j + \sqrt{\frac{\ln(M/\delta)}{2N}}.$$
#
# Take care when you count the errors: `np.sign(0)` is 0, which is neither label.
#
# </details>


# %% nbgrader={"grade_id": "holdout_bound", "solution": true}
def holdout_bound(scores: np.ndarray, y: np.ndarray, delta: float) -> float:
    """The bound on the winner's risk, as a single number. scores has shape (M, N), and y (N,)."""
    ### BEGIN SOLUTION
    candidates, examples = scores.shape
    error_rates = np.mean((scores >= 0) != (y == 1), axis=1)
    allowance = np.sqrt(np.log(candidates / delta) / (2 * examples))
    return float(error_rates.min() + allowance)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_holdout_bound", "grade": true}
check("holdout_bound")

# %% [markdown]
# ## Task 2: the length of a function ({{points}})
#
# To promise something without a test set, we need to know how large our function is. A kernel machine
# is a sum of bumps, $f = \sum_j \beta_j\,k(\mathbf{x}_j, \cdot)$, and
# [the inner product of two bumps](book:16-function-space#functions-as-vectors) is a value of the kernel:
#
# $$\bigl\langle k(\mathbf{x}_i, \cdot),\ k(\mathbf{x}_j, \cdot)\bigr\rangle = K_{ij}.$$
#
# Derive the norm $\lVert f\rVert = \sqrt{\langle f, f\rangle}$. The coefficients take either sign, and
# may be as small as $10^{-3}$ or in the thousands. Bumps may also cancel, so that $f = 0$ although
# $\boldsymbol{\beta} \ne \mathbf{0}$. Rounding may have left `K` with an eigenvalue a hair below zero,
# and your result must then still be 0 to within the tolerance, and not NaN.
#
# <details><summary>Hint 1: where to start</summary>
#
# An inner product is linear in each of its arguments. Expand $\langle f, f\rangle$ for two bumps. How
# many terms are there?
#
# </details>
#
# <details><summary>Hint 2: the formula</summary>
#
# $$\lVert f\rVert^2 = \sum_i\sum_j \beta_i\beta_jK_{ij} = \boldsymbol{\beta}^\top K\boldsymbol{\beta}.$$
#
# If rounding has made this negative, replace it by 0 before you take the root.
#
# </details>


# %% nbgrader={"grade_id": "rkhs_norm", "solution": true}
def rkhs_norm(beta: np.ndarray, K: np.ndarray) -> float:
    """The norm of the function with the coefficients beta, of shape (N,), as a single number."""
    ### BEGIN SOLUTION
    squared_length = beta.dot(K.dot(beta))
    return float(np.sqrt(max(squared_length, 0.0)))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_rkhs_norm", "grade": true}
check("rkhs_norm")

# %% [markdown]
# ## Task 3: how well can a ball fit noise? ({{points}})
#
# Replace the labels by random signs $s_i = \pm1$, and let the function adapt to them. Among all
# functions of norm at most $B$ in the kernel's space, the best agreement with those signs is
#
# $$A(\mathbf{s}) = \max_{\lVert f\rVert \le B}\ \frac1N\sum_{i=1}^N s_i\,f(\mathbf{x}_i).$$
#
# Its expectation is the [Rademacher complexity](book:15-generalisation#rademacher-complexity) of the
# ball. Each of the $T \ge 1$ rows of `signs` is one draw of $\mathbf{s}$. Return the mean of
# $A(\mathbf{s})$ over these rows.
#
# The maximum is over infinitely many functions, but you need no optimiser: solve it on paper. Here
# $B > 0$. As for `rkhs_norm`, bumps may cancel, and `K` may have an eigenvalue a hair below zero.
#
# <details><summary>Hint 1: where to start</summary>
#
# By the reproducing property, $f(\mathbf{x}_i)$ is the inner product of $f$ with a bump. Write the whole
# sum as the inner product of $f$ with one function $g$, which depends on the signs.
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# That function is $g = \sum_i s_i\,k(\mathbf{x}_i, \cdot)$. Which vector of length $B$ has the largest
# inner product with a given vector, and how large is it? You have already written what you need.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# By the Cauchy–Schwarz inequality, the best $f$ points along $g$, and
#
# $$A(\mathbf{s}) = \frac BN\,\lVert g\rVert = \frac BN\sqrt{\mathbf{s}^\top K\mathbf{s}}.$$
#
# Take the root for each row, and the mean afterwards.
#
# </details>


# %% nbgrader={"grade_id": "ball_complexity", "solution": true}
def ball_complexity(K: np.ndarray, B: float, signs: np.ndarray) -> float:
    """The mean of A(s) over the rows s of signs, of shape (T, N), as a single number."""
    ### BEGIN SOLUTION
    reach = [rkhs_norm(row, K) for row in signs]
    return float(B * np.mean(reach) / len(K))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_ball_complexity", "grade": true}
check("ball_complexity")

# %% [markdown]
# ## Task 4: the margin bound, at several scales ({{points}})
#
# Let $r$ bound the length of every feature vector, and fix a number $B$ before the sample is drawn. The
# [margin bound](book:15-generalisation#the-margin-bound) says that with probability at least
# $1 - \delta$, every $g$ with $\lVert g\rVert \le B$ has
#
# $$\mathcal{R}(g) \le \frac1N\sum_{i=1}^N \operatorname{ramp}\bigl(y_i\,g(\mathbf{x}_i)\bigr)
# + \frac{2Br}{\sqrt N} + \sqrt{\frac{\ln(1/\delta)}{2N}},$$
#
# where $\operatorname{ramp}(m) = \min\{1, \max\{1 - m, 0\}\}$.
#
# You have trained a function $f$, and know its `norm` and its `margins` $y_if(\mathbf{x}_i)$. You may
# not put $B = \lVert f\rVert$, since that depends on the sample. But before training you wrote down
# $M \ge 1$ different values of $B$, the `lengths`. Every positive multiple of $f$ makes the same
# predictions, so each of these balls holds a function with the risk of $f$.
#
# For each of the lengths, in the order given, derive the bound on $\mathcal{R}(f)$ that comes from the
# multiple of $f$ whose norm is exactly that length. All $M$ bounds must hold *together* with probability
# at least $1 - \delta$, so that you may quote the least. Share $\delta$ equally among them.
#
# The norm, the `radius` $r$ and the lengths are positive, and need not be whole numbers. A length may be
# above or below the norm. Margins may be negative, 0 or in the thousands.
#
# <details><summary>Hint 1: where to start</summary>
#
# By what must you multiply $f$ to give it the norm $B$? What does that do to its margins?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# Apply the theorem $M$ times, to $g = Bf/\lVert f\rVert$. If each application may fail with probability
# $\delta'$, how likely is it that one or more of them do? The reasoning is that of `holdout_bound`.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# With the margins $m_i$ of $f$, the entry for the length $B$ is
#
# $$\frac1N\sum_i \operatorname{ramp}\Bigl(\frac{B\,m_i}{\lVert f\rVert}\Bigr) + \frac{2Br}{\sqrt N}
# + \sqrt{\frac{\ln(M/\delta)}{2N}}.$$
#
# </details>


# %% nbgrader={"grade_id": "margin_bounds", "solution": true}
def margin_bounds(
    margins: np.ndarray, norm: float, radius: float, lengths: np.ndarray, delta: float
) -> np.ndarray:
    """One bound for each length. margins has shape (N,), and lengths and the result (M,)."""
    ### BEGIN SOLUTION
    rescaled = np.outer(lengths, margins / norm)
    ramp_loss = np.clip(1 - rescaled, 0, 1).mean(axis=1)
    capacity = 2 * lengths * radius / np.sqrt(len(margins))
    confidence = np.sqrt(np.log(len(lengths) / delta) / (2 * len(margins)))
    return ramp_loss + capacity + confidence
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_margin_bounds", "grade": true}
check("margin_bounds")

# %% [markdown]
# ## Task 5: leaving one out, on a budget ({{points}})
#
# A support vector machine minimises
#
# $$\tfrac12\lVert f\rVert^2 + C\sum_{i=1}^N \max\{1 - y_if(\mathbf{x}_i),\ 0\}.$$
#
# You are given its multipliers `alpha` and its training `margins`. The call `retrain(i)`, for one whole
# number $0 \le i < N$, trains the machine again without example $i$, and returns the margin of example
# $i$ under that new machine. The example is a
# [leave-one-out error](book:15-generalisation#leaving-one-out) if this margin is 0 or less. Find out
# which examples are.
#
# Training is dear, so **in each graded case you may call `retrain` at most 8 times**, although there may
# be 60 examples. For two kinds of example, you can prove what the verdict will be without a call. Find
# both, and the budget will be enough, with nothing to spare. Do not stop at the eighth call, however: in
# the experiment below more are needed.
#
# The zeros of `alpha` are exact, and a multiplier that is not 0 may be as small as $10^{-6}$. The margins
# come from a solver, so one that should be 1 may be off by $10^{-3}$ either way. A margin may be exactly
# 0, before or after retraining.
#
# <details><summary>Hint 1: where to start</summary>
#
# Which examples can you delete without changing the machine at all, and what do the KKT conditions say
# about their margins? For the other kind, ask whether an example can be better off for being ignored.
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# Write the objective as $G(f) + C\ell_i(f)$, where $\ell_i$ is the hinge loss of example $i$. The given
# machine $f$ minimises the sum, and the retrained machine $f'$ minimises $G$. Write down the two
# inequalities that say so, and add them. What follows for $\ell_i(f')$?
#
# </details>
#
# <details><summary>Hint 3: the rule</summary>
#
# If $\alpha_i = 0$, the machine stays as it is and the margin is at least 1: no error. And since
# $\ell_i(f') \ge \ell_i(f)$, an example with a training margin of 0 or less is certainly an error. Call
# `retrain` once for each of the others, the support vectors with a positive margin.
#
# </details>


# %% nbgrader={"grade_id": "left_out_errors", "solution": true}
def left_out_errors(
    alpha: np.ndarray, margins: np.ndarray, retrain: Callable[[int], float]
) -> np.ndarray:
    """True for each leave-one-out error, else False. alpha, margins and the result have shape (N,)."""
    ### BEGIN SOLUTION
    is_error = margins <= 0
    for doubtful in np.flatnonzero((alpha > 0) & ~is_error):
        is_error[doubtful] = retrain(int(doubtful)) <= 0
    return is_error
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_left_out_errors", "grade": true}
check("left_out_errors")

# %% [markdown]
# ## The promises, side by side
#
# The next cell gives you the digits, labelled even or odd, the Gaussian kernel, for which $r = 1$, and a
# trainer. The machine's coefficients are $\beta_i = \alpha_iy_i$.

# %%
from scipy import optimize, spatial

digits = datasets.digits()
pixels, parity = digits.X / 16, np.where(digits.y % 2 == 0, 1.0, -1.0)


def gaussian(A: np.ndarray, Z: np.ndarray, gamma: float) -> np.ndarray:
    """The Gaussian kernel between the rows of A and the rows of Z."""
    return np.exp(-gamma * spatial.distance.cdist(A, Z, "sqeuclidean"))


def train_svm(K: np.ndarray, y: np.ndarray, C: float) -> np.ndarray:
    """The multipliers of the support vector machine without an offset. C may be np.inf."""

    def negative_dual(alpha: np.ndarray) -> tuple[float, np.ndarray]:
        margins = y * (K @ (alpha * y))
        return alpha @ margins / 2 - alpha.sum(), margins - 1

    start, box = np.zeros(len(y)), optimize.Bounds(0, C)
    return optimize.minimize(negative_dual, start, jac=True, bounds=box, method="L-BFGS-B").x


# %% [markdown]
# We train on 150 digits with six widths of the kernel, hold out 300 to choose among them, and keep the
# other 1,347 to see what the risk really is. The last three columns of the table are shares of errors. The
# cell takes a few seconds.

# %%
if ready("holdout_bound", "rkhs_norm", "ball_complexity", "margin_bounds", "left_out_errors"):
    rng = np.random.default_rng(0)
    seen, held, rest = np.split(rng.permutation(len(parity)), [150, 450])
    labels, coins = parity[seen], rng.choice([-1.0, 1.0], (200, len(seen)))
    gammas, held_scores, rows = [0.01, 0.03, 0.1, 0.3, 1, 10], [], []
    print("gamma  complexity at B = 1   norm   retrainings   left out   held out   on the rest")
    for gamma in gammas:
        gram = gaussian(pixels[seen], pixels[seen], gamma)
        multipliers = train_svm(gram, labels, C=10)
        scores = gaussian(pixels, pixels[seen], gamma) @ (multipliers * labels)
        retrained = []

        def without(i: int, gram: np.ndarray = gram, log: list[int] = retrained) -> float:
            log.append(i)
            kept = np.arange(len(labels)) != i
            beta = train_svm(gram[kept][:, kept], labels[kept], C=10) * labels[kept]
            return labels[i] * gram[i, kept] @ beta

        size, fitted = rkhs_norm(multipliers * labels, gram), labels * scores[seen]
        promise = np.min(margin_bounds(fitted, size, 1.0, np.geomspace(0.5, 32, 7), 0.05))
        left_out = np.mean(left_out_errors(multipliers, fitted, without))
        held_error, error = (np.mean(parity[part] * scores[part] <= 0) for part in (held, rest))
        rows.append([promise, np.mean(multipliers > 0), left_out, error])
        held_scores.append(scores[held])
        print(
            f"{gamma:5} {ball_complexity(gram, 1.0, coins):20.3f} {size:6.1f}"
            f" {len(retrained):13} {left_out:10.3f} {held_error:10.3f} {error:13.3f}"
        )

    names = ["least margin bound", "share of support vectors", "leave-one-out", "error on the rest"]
    for column, name, marker in zip(np.transpose(rows), names, "s^vo", strict=True):
        plt.loglog(gammas, column, marker=marker, label=name)
    winner = holdout_bound(np.array(held_scores), parity[held], 0.05)
    plt.axhline(winner, color=plots.GREY, ls=":", label=f"held-out bound, {winner:.3f}")
    plt.xlabel(r"$\gamma$")
    plt.ylabel("error, or a bound on it")
    plt.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()

# %% [markdown]
# ## Written question 1 ({{points}})
#
# (a) The complexity of the unit ball hardly moves while $\gamma$ grows a thousandfold. Derive its exact
# value in the limit $\gamma \to \infty$, and its approximate value as $\gamma \to 0$, where a sum of $N$
# signs has a mean size of about $\sqrt{2N/\pi}$. Through what, then, does the width enter the margin bound?
#
# (b) The customer wants a statement that holds with 95% confidence for the machine that you ship. Which
# number in the plot do you give, and for which machine? Say why neither the lowest leave-one-out error
# nor the lowest share of support vectors is such a statement, and what the margin bound tells you here.

# %% [markdown] nbgrader={"grade_id": "which_promise", "solution": true, "grade": true, "points": 3}
# **Your answer on the promises.**
#
# ### BEGIN SOLUTION
# (a) As $\gamma \to \infty$, $K$ becomes the identity, so $\mathbf{s}^\top K\mathbf{s} = N$ and the
# complexity is $1/\sqrt N = 0.082$. As $\gamma \to 0$, every entry of $K$ becomes 1, the root is
# $|\sum_i s_i|$, and the complexity is about $\sqrt{2/(\pi N)} = 0.065$. So all the unit balls fit noise
# about equally well. The width matters through the norm that it takes to fit the real labels, that is,
# through the distances $m_i/\lVert f\rVert$ in the ramp loss.
#
# (b) The held-out bound, 0.119, for the machine with the fewest errors on the 300 held-out digits, which
# has $\gamma = 0.3$. The bound has paid for the choice among six.
# The leave-one-out error is an estimate: its mean is the mean risk of
# machines trained on 149 digits, but it has no confidence level, and the least of six is optimistic. The
# share of support vectors bounds that same mean over training sets, and not this machine's risk. The
# margin bound is a statement of the right kind, once $\delta$ is shared among the widths, but it is above
# 1 and so says nothing. That does not make the machines bad: the best errs on about 3% of the rest.
#
# *Rubric.*
#
# - [1] (a) Both limits, $1/\sqrt N$ and about $0.8/\sqrt N$, from the form of $K$.
# - [0.5] (a) The width enters through the margins relative to the norm.
# - [0.5] (b) The held-out bound, for the winner on the held-out digits.
# - [0.5] (b) Leaving one out and the support vectors speak of a mean over training sets, with no
#   confidence level.
# - [0.5] (b) The margin bound is vacuous here, which does not mean that the risk is high.
# ### END SOLUTION

# %% [markdown]
# ## An experiment of your own
#
# With a hard margin, every ramp loss is 0, and the main term of the margin bound is about
# $2\lVert f\rVert/\sqrt N$. A colleague says:
#
# > That term is large only because we have so few digits. It falls as $N$ grows, and it would still
# > fall if a fifth of the training labels were wrong. A machine that has to fit wrong labels needs a
# > longer $f$, but only by a constant factor.
#
# Make a guess, and then design an experiment that could prove either of you wrong. You choose the sizes,
# the width, how often to repeat, and what to print or plot. `train_svm` with `C=np.inf` gives the hard
# margin. It is quick for up to about 800 digits if $\gamma$ is 0.3 or more.
#
# <details><summary>Hint</summary>
#
# If $\lVert f\rVert$ grows like $N^p$, for which $p$ does the term fall? On which axes can you read $p$
# off? Decide what you will compare the noisy labels with, and what must stay the same as $N$ grows.
#
# </details>

# %%
# Your experiment. Fix the seed, and keep the running time to a few seconds.

# %% [markdown]
# ## Written question 2 ({{points}})
#
# Does $2\lVert f\rVert/\sqrt N$ fall with $N$, with clean labels and with noisy ones? Report your
# experiment in about 150 words, for a reader who does not see your code: the design, the numbers with
# their uncertainty, and your conclusion. Then argue from the theorem itself whether, with a fifth of all
# labels flipped at random, the term could ever tend to 0.

# %% [markdown] nbgrader={"grade_id": "norm_and_noise", "solution": true, "grade": true, "points": 4}
# **Your answer on the norm and noisy labels.**
#
# ### BEGIN SOLUTION
# I trained hard margins with $\gamma = 0.3$ on 100, 200, 400 and 800 random digits, with clean labels and
# with a fifth of them flipped, five times each. I fitted a line to $\ln\lVert f\rVert$ against $\ln N$: the
# term falls if its slope is below $\frac12$. With clean labels the slope was $0.29 \pm 0.01$, and the term
# fell from $1.43 \pm 0.06$ to $0.92 \pm 0.03$ (means and standard deviations). With flipped labels the slope
# was $0.68 \pm 0.03$, and the term *rose* from $2.32 \pm 0.10$ to $3.43 \pm 0.10$. So the colleague is right
# about clean labels, although the fall is slow, and wrong about noisy ones: the ratio of the norms grew from
# 1.6 to 3.7. More digits put each wrong label nearer to right ones, and $f$ must swing faster between them.
#
# It could not tend to 0. The theorem holds for any distribution, also for the one with flipped labels,
# and there no classifier has a risk below 0.2. The ramp losses are 0 and the last term vanishes as $N$
# grows, so the main term must stay at about 0.2 or more: the norm has to grow at least like $\sqrt N$.
#
# *Rubric.*
#
# - [0.5] Varies $N$ over a factor of 4 or more, with the width fixed and a hard margin.
# - [0.5] Compares flipped labels with clean ones under the same conditions.
# - [1] Gives the norm, the term or the exponent for both, with the spread over repeats.
# - [1] A conclusion about both claims that follows from the student's own numbers and their spread.
# - [1] The risk under noisy labels is at least 0.2, so a valid bound with no ramp loss cannot tend to 0.
# ### END SOLUTION

# %% [markdown]
# ## Task 6: ridge regression with weights ({{points}})
#
# The crash readings of chapter 16 are quiet before the impact and wild after it, and
# [one level of noise](book:16-function-space#error-bars-are-only-as-good-as-the-model) suits neither part.
# So we give reading $i$ its own weight $c_i$, and change
# [kernel ridge regression](book:16-function-space#kernel-ridge-regression) to
#
# $$\min_f\ \sum_{i=1}^N c_i\bigl(y_i - f(\mathbf{x}_i)\bigr)^2 + \lambda\lVert f\rVert^2 .$$
#
# By the representer theorem, the minimiser is $f = \sum_j \beta_j\,k(\mathbf{x}_j, \cdot)$. Derive a
# linear system for $\boldsymbol{\beta}$, and solve it.
#
# The targets `y` are real numbers, and $10^{-3} \le \lambda \le 100$. The `weights` lie between 0 and 500,
# and do not add up to anything in particular. A weight may be exactly 0, which leaves that reading out. If
# `K` is singular, as when an input occurs twice, many $\boldsymbol{\beta}$ give the same function. Any of
# them will do, since you are graded on the fitted values $K\boldsymbol{\beta}$.
#
# <details><summary>Hint 1: where to start</summary>
#
# Put the weights on the diagonal of a matrix $W$. Write the fitted values, the weighted sum of squares and
# the squared norm in terms of $\boldsymbol{\beta}$, $K$ and $W$, and take the gradient.
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# The gradient is $2K\bigl[W(K\boldsymbol{\beta} - \mathbf{y}) + \lambda\boldsymbol{\beta}\bigr]$. The
# objective is convex, so any zero of the gradient is a minimiser, and it is enough to make the bracket
# zero. That way you need the inverse of neither $K$ nor $W$, which may both be singular.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$(WK + \lambda I)\,\boldsymbol{\beta} = W\mathbf{y}.$$
#
# The matrix is invertible but not symmetric, so use `np.linalg.solve`. $WK$ scales the *rows* of $K$,
# whereas `weights * K` scales its columns.
#
# </details>


# %% nbgrader={"grade_id": "weighted_ridge", "solution": true}
def weighted_ridge(K: np.ndarray, y: np.ndarray, weights: np.ndarray, lam: float) -> np.ndarray:
    """The coefficients beta of the minimiser. They have shape (N,), as do y and weights."""
    ### BEGIN SOLUTION
    system = weights[:, None] * K + lam * np.eye(len(K))
    return np.linalg.solve(system, weights * y)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_weighted_ridge", "grade": true}
check("weighted_ridge")

# %% [markdown]
# Nobody tells us the noise, so your function gets three jobs. It fits the curve with equal weights. It
# then smooths the logarithms of the squared residuals, which shows how the variance changes with time.
# Last, it fits the curve again, with weights inversely proportional to that variance. Look at the first
# 14 ms, when the head has not yet moved: which curve do you believe there?

# %%
if ready("weighted_ridge", "rkhs_norm"):
    crash = datasets.motorcycle()
    times, equal = np.linspace(2, 58, 300)[:, None], np.ones(len(crash.y))
    gram, slow = gaussian(crash.X, crash.X, 0.02), gaussian(crash.X, crash.X, 0.005)
    plain = np.asarray(weighted_ridge(gram, crash.y, equal, 0.25))
    log_squares = np.log((crash.y - gram @ plain) ** 2)
    trust = np.exp(-slow @ weighted_ridge(slow, log_squares - log_squares.mean(), equal, 1.0))
    weighted = np.asarray(weighted_ridge(gram, crash.y, trust, 0.25))

    _, axes = plt.subplots(1, 3, figsize=(11, 3.4))
    for ax in axes[:2]:
        ax.scatter(crash.X, crash.y, s=10, color=plots.GREY)
        for name, beta in {"equal": plain, "weighted": weighted}.items():
            label = f"{name}, norm {rkhs_norm(beta, gram):.0f}"
            ax.plot(times, gaussian(times, crash.X, 0.02) @ beta, label=label)
        ax.set(xlabel="time (ms)", ylabel="acceleration (g)")
    axes[0].legend(loc="lower right", fontsize=8)
    axes[1].set(xlim=(2, 16), ylim=(-20, 10))
    axes[2].semilogy(crash.X, trust, ".")
    axes[2].set(xlabel="time (ms)", ylabel="weight $c_i$")
    plt.show()

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook, and hand in this one file.

# %%
summary()
