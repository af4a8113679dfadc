# %% [markdown]
# # Logistic regression: who will default?
#
# A bank knows three things about each of its card holders: the balance on the card, the income,
# and whether the person is a student. It wants a probability that the person will fail to pay.
# In this lab you build the model that gives one, from the sigmoid up to the Hessian, check your
# derivatives numerically, and then fit it to 10,000 customers. The fit holds a surprise about
# students.
#
# Read [chapter 3, "Logistic regression"](book:03-logistic-regression) first, and allow three to
# four hours. The functions are worth {{task points}} points, and the written questions {{written points}}.
#
# **How to work.** In each task, replace `raise NotImplementedError()` with your code, run the
# cell, and run the check below it. You may add cells, write helpers, and call your earlier
# functions; an error in one of them costs points only once. Use Python's standard library, NumPy
# and SciPy, except where a task rules a routine out. The book's library `slmlib` is not available
# to answers.
#
# **Hints.** Where a task gives a goal and no formula, finding the formula is part of the task. Try it
# with a pen first, and with the book closed. The hints cost nothing: open them one at a time, since the
# last gives the formula. The checks' remarks use the same symbols as the hints and the book.
#
# **How it is graded.** Your functions are called on other cases than the checks', of the kinds
# that each task names. A number counts as right if it is within $10^{-7}$ plus $10^{-5}$ times its
# size. Shapes must be exactly as the docstring says: `(N,)` is not `(N, 1)`, and a single number
# is not an array of length 1. Warnings cost nothing. Each task has 10 seconds, far more than it
# needs.
#
# **Conventions.** `X` has shape `(N, D)`, with one point $\mathbf{x}_i$ per row. The labels `y`
# have shape `(N,)` and are $-1$ or $+1$. The weights `w` have shape `(D,)`. All are arrays of
# floats. Any $N \ge 1$ and $D \ge 1$ may occur, also $D > N$. One class may be missing, and
# weights, features and margins may be exactly 0.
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
# ## Task 1: the sigmoid ({{points}})
#
# A linear score can be any real number, and a probability lies between 0 and 1. The
# [sigmoid](book:03-logistic-regression#the-sigmoid) turns one into the other:
#
# $$\sigma(z) = \frac{1}{1 + e^{-z}} = \frac{e^{z}}{1 + e^{z}}.$$
#
# The two forms are equal on paper, but not in floating point, where $e^{710}$ is infinite. A
# balance in dollars times a weight near 1 is already past that. Your function must give the right
# value, never NaN, for every $z$ between $-5000$ and $5000$. It gets a single float, a vector or a
# matrix. `scipy.special.expit` is this very function, and is ruled out in this task.
#
# <details><summary>Hint</summary>
#
# Each form is safe on one side of zero, where its exponential is at most 1. On both sides that
# exponential equals $e^{-|z|}$, and `np.where` chooses entry by entry, which an `if` on a whole
# array cannot.
#
# </details>


# %% nbgrader={"grade_id": "sigmoid", "solution": true}
def sigmoid(z: np.ndarray) -> np.ndarray:
    """The sigmoid of each entry of z, in the shape of z. For a float, a single number."""
    ### BEGIN SOLUTION
    decay = np.exp(-np.abs(z))
    return np.where(z < 0, decay / (1 + decay), 1 / (1 + decay))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_sigmoid", "grade": true}
check("sigmoid")

# %% [markdown]
# ## Task 2: probabilities ({{points}})
#
# The model gives a point the score $\mathbf{w}^\top\mathbf{x} + b$, and reads it as
# [a probability](book:03-logistic-regression#the-sigmoid):
#
# $$P(y = +1 \mid \mathbf{x}) = \sigma(\mathbf{w}^\top\mathbf{x} + b).$$
#
# Compute this for all rows of `X` at once. Scores may run into the thousands, with either sign.
#
# <details><summary>Hint</summary>
#
# One product of a matrix and a vector gives all $N$ inner products. Check the shapes to see which
# comes first.
#
# </details>


# %% nbgrader={"grade_id": "probabilities", "solution": true}
def probabilities(w: np.ndarray, X: np.ndarray, b: float) -> np.ndarray:
    """P(y = +1 | x) for each row x of X. The result has shape (N,)."""
    ### BEGIN SOLUTION
    score = X.dot(w) + b
    return sigmoid(score)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_probabilities", "grade": true}
check("probabilities")

# %% [markdown]
# ## Task 3: the log-likelihood ({{points}})
#
# From here on there is no separate offset, which keeps the formulas short. Nothing is lost: when
# we need one, we give `X` a column of ones, whose weight plays the part of $b$.
#
# Good weights make the labels that we saw probable. Suppose that each label is drawn independently,
# and is $+1$ with probability $\sigma(\mathbf{w}^\top\mathbf{x}_i)$ and $-1$ otherwise. Derive the
# [log-likelihood](book:03-logistic-regression#maximum-likelihood), the natural logarithm of the
# probability of all $N$ labels together:
#
# $$\ln P(y_1, \dots, y_N \mid X, \mathbf{w}).$$
#
# The margins $m_i = y_i\,\mathbf{w}^\top\mathbf{x}_i$ may run into the thousands, with either sign.
# A probability may then be too small for floating point, while its logarithm is a modest number.
# Your function must return that number: $-\infty$ is wrong, and so is a clipped value.
#
# <details><summary>Hint 1: where to start</summary>
#
# Write down the probability of one label, first if it is $+1$ and then if it is $-1$. Can you turn
# $1 - \sigma(z)$ into a sigmoid of something, so that one expression covers both?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# Since $1 - \sigma(z) = \sigma(-z)$, either label has the probability $\sigma(m_i)$. Independent
# probabilities multiply, and the logarithm turns the product into a sum. Simplify $\ln\sigma(m)$ on
# paper, so that [no probability is ever computed](book:03-logistic-regression#pitfall-the-formula-overflows).
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$\sum_{i=1}^N \ln \sigma(m_i) = -\sum_{i=1}^N \ln\bigl(1 + e^{-m_i}\bigr).$$
#
# `np.logaddexp(a, b)` computes $\ln(e^a + e^b)$ safely, and $1 = e^0$. Python reads `y * X @ w` as
# `(y * X) @ w`, so the margins need brackets.
#
# </details>


# %% nbgrader={"grade_id": "log_likelihood", "solution": true}
def log_likelihood(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """The natural logarithm of the probability of all the labels y, as a single number."""
    ### BEGIN SOLUTION
    margin = y * X.dot(w)
    return -float(np.sum(np.logaddexp(0.0, -margin)))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_log_likelihood", "grade": true}
check("log_likelihood")

# %% [markdown]
# ## Task 4: the objective ({{points}})
#
# If a hyperplane separates the classes, the likelihood keeps rising as $\mathbf{w}$ grows, and has
# no maximum. A [penalty on the weights](book:03-logistic-regression#the-penalty-as-a-prior) gives
# it one. Optimisers go downhill by convention, so the objective is
#
# $$L(\mathbf{w}) = -\ln P(y_1, \dots, y_N \mid X, \mathbf{w}) + \lambda\lVert\mathbf{w}\rVert^2.$$
#
# Every entry of `w` is penalised. In this task, and for the gradient and the Hessian below,
# $\lambda$ is any number from 0 up, and margins may again run into the thousands.
#
# <details><summary>Hint</summary>
#
# You have already written the first term, but for its sign. The penalty is paid once, not once for
# each point.
#
# </details>


# %% nbgrader={"grade_id": "logistic_objective", "solution": true}
def logistic_objective(w: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> float:
    """The objective L(w) with penalty strength lam, as a single number."""
    ### BEGIN SOLUTION
    penalty = lam * np.sum(w**2)
    return penalty - log_likelihood(w, X, y)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_logistic_objective", "grade": true}
check("logistic_objective")

# %% [markdown]
# ## Task 5: the gradient ({{points}})
#
# No formula gives the minimiser of $L$, so we walk towards it, and the
# [gradient](book:03-logistic-regression#the-gradient) shows the way. Derive $\nabla L(\mathbf{w})$,
# the vector of the partial derivatives $\partial L/\partial w_d$, for `logistic_objective` with its
# penalty. As there, $\lambda$ may be 0 and margins may run into the thousands.
#
# Before you type your formula, read it. Which points pull hardest on $\mathbf{w}$, and which hardly
# count?
#
# <details><summary>Hint 1: where to start</summary>
#
# Take one point and no penalty. Its loss depends on $\mathbf{w}$ only through one number, its margin.
# What is the slope of the loss in the margin, and what is the gradient of the margin in $\mathbf{w}$?
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# The loss $\ell(m) = \ln(1 + e^{-m})$ has the slope $-e^{-m}/(1 + e^{-m})$. Write this as a sigmoid,
# which you can already compute safely. The chain rule multiplies it by $y_i\mathbf{x}_i$. Then add up
# the points, and differentiate $\lambda\sum_d w_d^2$.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$\nabla L(\mathbf{w}) = -\sum_{i=1}^N \sigma(-m_i)\,y_i\,\mathbf{x}_i + 2\lambda\mathbf{w}.$$
#
# First compute one number per point, the factor in front of $\mathbf{x}_i$. A weighted sum of the
# rows of `X` is then one product with the vector of these factors.
#
# </details>


# %% nbgrader={"grade_id": "logistic_gradient", "solution": true}
def logistic_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """The gradient of logistic_objective at w. The result has shape (D,)."""
    ### BEGIN SOLUTION
    pull = y * sigmoid(-y * X.dot(w))
    return 2 * lam * w - pull.dot(X)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_logistic_gradient", "grade": true}
check("logistic_gradient")

# %% [markdown]
# ## Task 6: a gradient check ({{points}})
#
# Outside a course, nobody tells you that your gradient is wrong: the optimiser merely stops in the
# wrong place. So you [check it yourself](book:03-logistic-regression#checking-a-gradient), against
# an estimate that needs only values of the function. With $\mathbf{e}_d$ the $d$-th unit vector,
# the central difference is
#
# $$g_d = \frac{f(\mathbf{w} + h\,\mathbf{e}_d) - f(\mathbf{w} - h\,\mathbf{e}_d)}{2h}.$$
#
# Use exactly this formula with the `h` that you are given, which may be as small as $10^{-8}$ or as
# large as 10. The function `f` takes one vector of shape `(D,)` at a time, and returns a number.
#
# <details><summary>Hint</summary>
#
# The rows of `np.eye(D)` are the unit vectors. If you would rather change one entry of `w`, work on
# a copy: `v = w` makes none.
#
# </details>


# %% nbgrader={"grade_id": "numerical_gradient", "solution": true}
def numerical_gradient(f: Callable[[np.ndarray], float], w: np.ndarray, h: float) -> np.ndarray:
    """The central differences of f at w, with step h > 0. The result has shape (D,)."""
    ### BEGIN SOLUTION
    steps = h * np.eye(len(w))
    return np.array([f(w + step) - f(w - step) for step in steps]) / (2 * h)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_numerical_gradient", "grade": true}
check("numerical_gradient")

# %% [markdown]
# Now your two gradients can check each other. On paper, a smaller $h$ is always better. Run the
# cell to see what the computer makes of that.

# %%
if ready("logistic_objective", "logistic_gradient", "numerical_gradient"):
    blobs = datasets.blobs(50, distance=2.0)
    point = np.array([0.5, -1.0])
    exact = logistic_gradient(point, blobs.X, blobs.y, 0.1)
    step_sizes = np.logspace(-13, 0, 40)
    estimates = [
        numerical_gradient(lambda v: logistic_objective(v, blobs.X, blobs.y, 0.1), point, h)
        for h in step_sizes
    ]
    errors = np.linalg.norm(np.array(estimates) - exact, axis=1) / np.linalg.norm(exact)
    plt.loglog(step_sizes, errors, marker="o")
    plt.xlabel("step $h$")
    plt.ylabel("relative difference of the gradients")
    plt.show()

# %% [markdown]
# ## Written question 1 ({{points}})
#
# The curve is shaped like a V. Explain each arm in a sentence or two, including its slope. Then
# estimate the best $h$ if $f$ were computed in single precision, with 7 digits instead of 16.

# %% [markdown] nbgrader={"grade_id": "step_size", "solution": true, "grade": true, "points": 2}
# **Your answer on the step size.**
#
# ### BEGIN SOLUTION
# On the right, the formula's own error dominates. The even terms of the Taylor series cancel in a
# central difference, which leaves an error proportional to $h^2$: slope 2 on these axes. On the
# left, rounding dominates. Each value of $f$ is off by about $10^{-16}|f|$, and the difference is
# divided by $2h$, so the error grows like $1/h$: slope $-1$. The two meet near $h = 10^{-5}$.
# Single precision lifts only the left arm, and $h^2 \approx 10^{-7}/h$ gives $h \approx 5 \cdot 10^{-3}$.
#
# *Rubric.*
#
# - [0.5] On the right, the formula's own error dominates.
# - [0.5] On the left, rounding dominates.
# - [0.5] Gives both orders, $h^2$ and $1/h$.
# - [0.5] A best step between $10^{-3}$ and $10^{-1}$ in single precision, with a reason.
# ### END SOLUTION

# %% [markdown]
# ## Task 7: the Hessian ({{points}})
#
# The gradient gives a direction, but no distance. For that we need the curvature. Derive the
# [Hessian](book:03-logistic-regression#the-hessian) of `logistic_objective`, the matrix with the
# entries
#
# $$H_{de} = \frac{\partial^2 L}{\partial w_d\,\partial w_e}.$$
#
# Again $\lambda$ may be 0, and margins may run into the thousands. You can test your derivation
# yourself: row $d$ is the gradient of entry $d$ of the gradient, which `numerical_gradient` can
# estimate.
#
# A piece of advice, which is not graded: the experiment below has 10,000 points, where an
# $N \times N$ matrix would fill 800 MB. It runs much faster if you do without one.
#
# <details><summary>Hint 1: where to start</summary>
#
# Write down entry $d$ of your gradient, for a single point. Which of its factors depend on
# $\mathbf{w}$? Differentiate it in $w_e$.
#
# </details>
#
# <details><summary>Hint 2: the key step</summary>
#
# The sigmoid has the slope $\sigma'(z) = \sigma(z)\,\sigma(-z)$, and the chain rule brings out a
# second factor $y_i x_{ie}$. What is $y_i^2$? Which matrix has the entries $x_{id}\,x_{ie}$? And for
# which $e$ does the penalty's term $2\lambda w_d$ depend on $w_e$?
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# With $p_i = \sigma(\mathbf{w}^\top\mathbf{x}_i)$,
#
# $$H = \sum_{i=1}^N p_i\,(1 - p_i)\,\mathbf{x}_i\mathbf{x}_i^\top + 2\lambda I.$$
#
# The labels have dropped out. $X^\top X$ is the sum of the $\mathbf{x}_i\mathbf{x}_i^\top$, so scale
# the rows of one of the two factors first: `weights[:, None] * X` does that.
#
# </details>


# %% nbgrader={"grade_id": "logistic_hessian", "solution": true}
def logistic_hessian(w: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """The Hessian of logistic_objective at w. The result has shape (D, D)."""
    ### BEGIN SOLUTION
    score = X.dot(w)
    curvature = sigmoid(score) * sigmoid(-score)
    return X.T.dot(curvature[:, None] * X) + 2 * lam * np.identity(len(w))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_logistic_hessian", "grade": true}
check("logistic_hessian")

# %% [markdown]
# ## Your model on the credit data
#
# The table is `Default` from *An Introduction to Statistical Learning* by James, Witten, Hastie
# and Tibshirani, who simulated it to behave like a bank's records. We hand your three functions to
# one of SciPy's optimisers; in the next assignment you will write your own. There are far more
# points than weights, so we use no penalty, and can compare with the weights in that book.

# %%
if ready("probabilities", "logistic_objective", "logistic_gradient", "logistic_hessian"):
    from scipy.optimize import minimize

    credit = datasets.credit_default()
    balance, income, student = credit.X.T

    def fit_credit(labels: np.ndarray, *columns: np.ndarray) -> np.ndarray:
        """The weights with which these columns predict the labels, followed by the offset."""
        design = np.column_stack([*columns, np.ones(len(labels))])
        return minimize(
            logistic_objective,
            np.zeros(design.shape[1]),
            args=(design, labels, 0.0),
            jac=logistic_gradient,
            hess=logistic_hessian,
            method="trust-exact",
        ).x

    alone = fit_credit(credit.y, student)
    full = fit_credit(credit.y, balance / 1000, income / 1000, student)
    print(f"Student status alone: weight {alone[0]:+.3f} (published: +0.405)")
    print("All three features:")
    names = ["balance, in $1000", "income, in $1000", "student", "offset"]
    for name, weight, published in zip(names, full, [5.7, 0.003, -0.647, -10.869], strict=True):
        print(f"  {name:18} {weight:+8.3f} (published: {published:+})")

    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6), sharex=True)
    grid = np.linspace(0, 2.7, 200)
    for status, label, dashes in [(0, "not a student", "-"), (1, "student", "--")]:
        people = np.column_stack([grid, np.full(200, income.mean() / 1000), np.full(200, status)])
        left.plot(1000 * grid, probabilities(full[:3], people, full[3]), dashes, label=label)
        right.hist(balance[student == status], 30, density=True, histtype="step", ls=dashes, lw=2)
    left.set(xlabel="balance in dollars", ylabel="probability of default")
    right.set(xlabel="balance in dollars", ylabel="density of card holders")
    left.set_title("the full model, at the mean income")
    right.set_title("the data")
    left.legend()
    plt.show()

# %% [markdown]
# ## An experiment of your own
#
# Student status has a positive weight on its own, and a negative one beside balance and income. A
# colleague says:
#
# > The two weights differ only because students have other balances and incomes. If student status
# > were independent of both, the two fits would give it the same weight, apart from chance.
#
# Make a guess, and then design an experiment that could prove either of you wrong. The bank has no such
# customers, so you will have to simulate them, and their defaults too. You choose how, how many, how
# often to repeat, and what to print or plot. `fit_credit` takes any columns, and labels that are $-1$ or
# $+1$. With the labels 0 and 1, or with truth values, its weights mean nothing.
#
# <details><summary>Hint</summary>
#
# How can you keep every column's values, and yet break the link between one column and the others? If
# you draw the labels from a model's probabilities `p`, with `np.where(rng.random(N) < p, 1.0, -1.0)`,
# you know the weight that a fit ought to find. How much does a fitted weight change from one draw to
# the next?
#
# </details>

# %%
# Your experiment. Fix the seed, and keep the running time to a few seconds.

# %% [markdown]
# ## Written question 2 ({{points}})
#
# Student status has a positive weight on its own, and a negative one beside balance and income.
#
# (a) If the probability of default is $p$, its *odds* are $p/(1 - p)$. Say what each of the two weights
# means for the odds, with a number. At equal incomes, how much more must a student owe to be as risky
# as someone who is not a student?
#
# (b) Use both panels of the plot to explain how the two signs can be true at once.
#
# (c) Would the two fits give the same weight if student status were independent of balance and income?
# Report your experiment in about 120 words, for a reader who does not see your code: the design and
# its control, the numbers with their uncertainty, and your conclusion.

# %% [markdown] nbgrader={"grade_id": "students_and_risk", "solution": true, "grade": true, "points": 4}
# **Your answer on students and risk.**
#
# ### BEGIN SOLUTION
# (a) A weight is a change in the log-odds. Knowing nothing else, a student's odds of default are
# $e^{0.405} \approx 1.5$ times another person's. At equal balance and income they are
# $e^{-0.647} \approx 0.52$ times as large. The scores are equal when the student owes $0.647/5.737$
# thousand dollars more, which is about 113 dollars.
#
# (b) The left panel shows that the risk climbs steeply with the balance, and that at any balance
# students lie lower. The right panel shows that students carry higher balances. That shift more
# than undoes their advantage, so as a group they default more often.
#
# (c) I shuffled the student column of the 10,000 customers, drew new labels from the full model, whose
# weight is $-0.647$, and made both fits to the same labels, 40 times. The full fit found
# $-0.66 \pm 0.02$, as it should, but status alone got $-0.45 \pm 0.02$. Draw by draw, the difference was
# $0.21 \pm 0.01$ (means and standard errors). Without the shuffle, status alone got $+0.41 \pm 0.01$, as
# in the real data. So the link with the other features explains the change of sign, but the colleague is
# wrong: even without it, the weight alone is nearer to zero. That fit sees probabilities averaged over
# all balances, and an average of shifted sigmoids is flatter than one sigmoid.
#
# *Rubric.*
#
# - [0.5] (a) Both factors, about 1.5 and 0.52, as ratios of odds and not of probabilities.
# - [0.5] (a) About 113 dollars more.
# - [0.5] (b) The risk climbs with the balance, and at any one balance students lie lower.
# - [0.5] (b) Students carry higher balances.
# - [0.5] (c) Makes status independent of the other features, and draws labels that depend on both it
#   and the balance.
# - [0.5] (c) Makes both fits to the same data, with a control such as the known true weight.
# - [0.5] (c) Gives both weights, with their spread over repeats.
# - [0.5] (c) A conclusion that follows from the student's own numbers and their spread.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook, and hand in this one file.

# %%
summary()
