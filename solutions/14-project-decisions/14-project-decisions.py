# %% [markdown]
# # Project: which claims to check
#
# An insurer pays thousands of claims a year, and a few in a hundred are fraudulent. Checking a claim
# before it is paid would catch the fraud, but checks cost money. A colleague has built a model that
# looked promising in cross-validation and disappointed in its first month. The head of claims now
# asks you for two things: better decisions, and a figure for their cost that she can put in her
# budget. (The claims are simulated.)
#
# This is a project: its main tasks have no single right answer, and earn points by how well your
# method does at offices that you have not seen. Read [chapter 14](book:14-practice) first, and
# [chapter 18](book:18-evaluation) for calibration and error bars. Allow four to eight hours. The
# functions are worth {{task points}} points, and the report {{written points}}. Hints cost nothing,
# but try on your own first.
#
# **Use your own course's download.** Each course has its own insurer, and what you find out about
# another one may not hold for yours. Keep the file `14-project-decisions.practice` beside this
# notebook. If you are on a course and a check prints `practice data: public`, ask for the right
# download.
#
# **How to work.** Replace each `raise NotImplementedError()` with your code, and run the check
# below it. You may add cells, write helpers and call your earlier functions. Use Python's standard
# library, NumPy, SciPy and scikit-learn. Leave your arguments as you found them: copy a table before
# you edit it. The cells that you add are run when you are graded, and any statement that takes over
# 10 seconds is stopped, so turn long experiments into comments before you hand in.
#
# **The costs.** For each claim you decide $+1$ (check it) or $-1$ (pay it). Its label is $+1$ for
# fraud and $-1$ for an honest claim. A check always finds the truth, and a fraudster who is caught gets
# nothing and pays for the check.
#
# | | honest | fraud |
# |---|---|---|
# | check | the fee, £200 | 0 |
# | pay | 0 | the amount claimed |
#
# **How the records were made.** Each office gives you these four things.
#
# | argument | what it is |
# |---|---|
# | `archive` | 1,200 of last year's claims, one per row, in the order in which they arrived |
# | `y` | their labels. An audit settled each one, too late to get any money back |
# | `kept` | to save space, the archive was *thinned*: it holds every fraud, but each honest claim only with this probability |
# | `new` | this month's 400 claims, not thinned, exactly as they arrived. You must decide on these |
#
# Both tables hold integers. Column 0 is the amount in pounds, which is never edited and says nothing
# about fraud. Columns 1 to 9 are the claim's *particulars*, whose names have been removed for privacy.
# You have asked around, and learned three more things.
#
# - *The records office:* "We export a file as it stands when it is closed. Nobody touches an honest
#   claim's file. A fraud's goes to the investigators, who can edit it, and we keep no log of that. All
#   offices share their software and their rules. When we find a fault in those, we put it right
#   everywhere at once, but we never go back to the older files."
# - *An investigator:* "The same few particulars give fraud away at every office, though not equally
#   strongly, and not always in the same direction. It isn't always a matter of the more, the worse."
# - *The actuary:* "No month is like last year. Amounts go up or down, and we get other sorts of
#   customer. But at any one office, two claims that arrive with the same particulars have the same
#   chance of being fraud, whenever they arrive."
#
# **The score.** A month has so few frauds that luck would decide your mark. So the grader uses each new
# claim's true probability of fraud, and the *cost* of your decisions is their expected cost per claim.
# Their *saving* at an office is
#
# $$100 \cdot \frac{\text{cost by amount} - \text{your cost}}{\text{cost by amount} - \text{least cost}},$$
#
# or 0 if that is negative. The *cost by amount* is what the office achieves without a model, by
# checking its largest claims, as many as is best. The *least cost* is that of someone who knows the
# true probabilities. In an open task your result is the mean score over the hidden offices, rounded to
# two decimals. An office scores 0 if your function raises an error there, or returns NaN, infinity,
# another shape, or a decision that is not $\pm1$. Time earns nothing: a task that needs over 10 seconds
# for all its offices goes to your instructor. So explore in cells of your own, and let your functions
# fit only the model that you settled on. In the other tasks, a number is right if it is within
# $10^{-7}$ plus $10^{-5}$ times its size.
#
# **The practice offices.** `practice("decide")` is a list of four offices, for the helpers of the next
# cell, and `practice("decide_and_estimate")` has four more. The hidden ones are further offices of the
# same insurer. A practice office also has the grader's key, `truth`, which no real insurer has. Use it
# through `true_cost` and `saving` to test a method, but look for your findings in the records.

# %% nbgrader={"grade_id": "setup"}
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from scipy.special import expit

from slmkit import check, plots, practice, ready, summary

plots.use_style()
FEE = 200


def fit_logistic(features: np.ndarray, y: np.ndarray, lam: float = 0.5) -> Callable:
    """Logistic regression on standardised features, as a function from rows to P(y = +1)."""
    centre, spread = features.mean(axis=0), features.std(axis=0) + 1e-12

    def design(rows: np.ndarray) -> np.ndarray:
        return np.column_stack([(rows - centre) / spread, np.ones(len(rows))])

    A, penalty = design(features), np.diag([2 * lam] * len(centre) + [0])
    w = np.zeros(len(penalty))
    for _ in range(10):
        q = expit(A @ w)
        w -= np.linalg.solve((A.T * (q - q * q)) @ A + penalty, A.T @ (q - (y == 1)) + penalty @ w)
    return lambda rows: expit(design(rows) @ w)


def records(office: Any) -> tuple[np.ndarray, np.ndarray, float, np.ndarray]:
    """archive, y, kept and new of a practice office."""
    return tuple(office.arguments.values())


def true_cost(office: Any, flags: np.ndarray) -> float:
    """The cost of these decisions on a practice office's new claims, by the grader's key."""
    p, amounts = office.truth["p"], office.arguments["new"][:, 0]
    return float(np.where(np.equal(flags, 1), (1 - p) * FEE, p * amounts).mean())


def saving(office: Any, flags: np.ndarray) -> float:
    """The per cent of the possible saving that they make. The grader counts a loss as 0."""
    by_amount, least = office.truth["by_amount"], office.truth["least"]
    return 100 * (by_amount - true_cost(office, flags)) / (by_amount - least)


# %% [markdown]
# ## Task 1: undoing the thinning ({{points}})
#
# About a third of the archive is fraud, so a model that is fitted to it sees fraud everywhere. Suppose
# that among the archive's rows with certain particulars, the share of frauds is $q$. What is the share
# $p$ among *all* claims with those particulars? Here `q` is an array with entries from 0 to 1, both
# included, and `kept` is above 0 and at most 1.
#
# <details><summary>Hint 1: where to start</summary>
#
# Take 100 such rows, of which 20 are frauds, with `kept = 0.1`. How many frauds were there before the
# thinning, and how many honest claims?
#
# </details>
#
# <details><summary>Hint 2: the formula</summary>
#
# With $k$ for `kept`,
#
# $$p = \frac{q}{q + (1 - q)/k}.$$
#
# </details>


# %% nbgrader={"grade_id": "undo_thinning", "solution": true}
def undo_thinning(q: np.ndarray, kept: float) -> np.ndarray:
    """The probabilities of fraud among all claims, in the shape of q."""
    ### BEGIN SOLUTION
    frauds, honest = kept * q, 1 - q
    return frauds / (frauds + honest)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_undo_thinning", "grade": true}
check("undo_thinning")

# %% [markdown]
# ## Task 2: the cheaper decision ({{points}})
#
# Claim $i$ is for the amount $a_i > 0$, and is fraud with the probability $p_i$, which may be 0 or 1.
# With the table of costs above, and any positive `fee`, return for each claim the decision with the
# lower expected cost. If both cost the same, check the claim.
#
# <details><summary>Hint 1: where to start</summary>
#
# Follow the proof of [the cheapest decision](book:14-practice#costs-and-thresholds). What is new is
# that a false negative has another cost for each claim.
#
# </details>
#
# <details><summary>Hint 2: the formula</summary>
#
# Check exactly if $p_i a_i \ge (1 - p_i) \cdot \text{fee}$.
#
# </details>


# %% nbgrader={"grade_id": "worth_checking", "solution": true}
def worth_checking(p: np.ndarray, amounts: np.ndarray, fee: float) -> np.ndarray:
    """+1 (check) or -1 (pay) for each claim. Both arrays and the result have shape (N,)."""
    ### BEGIN SOLUTION
    if_paid, if_checked = p * amounts, (1 - p) * fee
    return np.where(if_paid >= if_checked, 1, -1)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_worth_checking", "grade": true}
check("worth_checking")

# %% [markdown]
# ## Task 3: a cost from a thinned archive ({{points}})
#
# To compare models, you will want to try their decisions, `flags`, on rows of the archive. Estimate
# what those decisions would have cost *per claim that arrived*: the total cost of all the claims that
# these rows stand for, divided by the number of those claims. The three arrays have shape `(N,)`.
#
# <details><summary>Hint 1: where to start</summary>
#
# A row with a fraud stands for itself alone. For how many claims does an honest row stand?
#
# </details>
#
# <details><summary>Hint 2: the formula</summary>
#
# Let $c_i$ be the cost of row $i$, from the table. Its weight $v_i$ is 1 for a fraud, and 1 over `kept`
# for an honest claim. The estimate is $\sum_i v_i c_i / \sum_i v_i$.
#
# </details>


# %% nbgrader={"grade_id": "archive_cost", "solution": true}
def archive_cost(
    flags: np.ndarray, y: np.ndarray, amounts: np.ndarray, fee: float, kept: float
) -> float:
    """The estimated cost per claim, as a single number."""
    ### BEGIN SOLUTION
    missed = np.sum(amounts[(y == 1) & (flags == -1)])
    wasted = fee * np.sum((y == -1) & (flags == 1)) / kept
    return float((missed + wasted) / (np.sum(y == 1) + np.sum(y == -1) / kept))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_archive_cost", "grade": true}
check("archive_cost")

# %% [markdown]
# Here is your colleague's work, at four practice offices: logistic regression on the nine particulars,
# with five-fold cross-validation. Last year's amounts were not this month's, so each cost is shown as
# a share of what it costs to pay all the same claims unchecked.

# %%
if ready("undo_thinning", "worth_checking", "archive_cost"):
    promised, delivered = [], []
    for branch in practice("decide"):
        past, labels, share, month = records(branch)
        held_out, folds = np.zeros(len(past)), np.arange(len(past)) % 5
        for fold in range(5):
            fitted = fit_logistic(past[folds != fold, 1:], labels[folds != fold])
            held_out[folds == fold] = fitted(past[folds == fold, 1:])
        then = np.asarray(worth_checking(undo_thinning(held_out, share), past[:, 0], FEE))
        bills = [archive_cost(f, labels, past[:, 0], FEE, share) for f in (then, -np.abs(then))]
        promised.append(100 * bills[0] / bills[1])
        forecast = undo_thinning(fit_logistic(past[:, 1:], labels)(month[:, 1:]), share)
        now = worth_checking(forecast, month[:, 0], FEE)
        delivered.append(100 * true_cost(branch, now) / true_cost(branch, -np.abs(now)))
    plt.bar(np.arange(4) - 0.2, promised, 0.4, label="cross-validated on the archive")
    plt.bar(np.arange(4) + 0.2, delivered, 0.4, hatch="//", label="on the new claims")
    plt.xticks(range(4))
    plt.xlabel("practice office")
    plt.ylabel("cost (% of paying everything)")
    plt.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    plt.show()

# %% [markdown]
# ## Task 4: the decisions ({{points}})
#
# Do better than your colleague. Your score is the saving, at each of 12 hidden offices.
#
# {{thresholds}}
#
# Begin with the records, and not with a model. Something in the archives misled your colleague, and
# something that gives fraud away escaped a linear model. Both are the same at all the offices of your
# insurer, so once you have found them you can type them in. What differs between offices, your function
# must learn from its arguments.
#
# If you make one feature from several columns, centre them first, by the same numbers in `archive` and
# in `new`. Their zeros mean nothing, and a feature made from the raw values can be so close to linear
# in them that the penalty in `fit_logistic` hides what it adds.
#
# <details><summary>Hint 1: where to look for a leak</summary>
#
# A column *leaks* if the archive's values tell of the label in a way that a new claim's cannot.
# Cross-validation will not notice, since all folds share the fault. Compare three groups: the archive's
# honest claims, its frauds, and the new claims, of which a few per cent are frauds. Plot each column's
# histogram with one bin per value, each column against the row's number, and each pair of columns.
# A column that predicts well, or that has moved since last year, may be innocent.
#
# Which oddity of the frauds can only have come about afterwards? One test is to weight the rows as in
# `archive_cost`, so that they stand for all of last year's claims. A spike or a cluster that an edit
# made is still there, and the new claims lack it. Frauds that arrived odd only fill a gap among the
# honest claims. For another test, recall the actuary: the risk that goes with given particulars does
# not change with time.
#
# </details>
#
# <details><summary>Hint 2: what to do about it</summary>
#
# Dropping the column is safe, and costs nothing if another one holds the same information. If two
# columns are under suspicion, ask which of them has the wider spread among frauds: an edit of varying
# size adds to the variance.
#
# If no other column can stand in, ask whether some frauds escaped the edit, and use them to repair the
# others. The repaired values should have the same mean and the same spread as those that escaped. You
# can drop the edited frauds instead, at the price of a noisier fit. That thins the frauds too, so
# divide `kept` by the share of them that remains.
#
# </details>
#
# <details><summary>Hint 3: what a linear model misses</summary>
#
# Go back to the same plots, and look for places where frauds gather that no straight line cuts off. It
# may take one column to see them, or two together. Pooling the eight offices makes them clearer, but
# hides a column whose direction differs between offices, so do not drop columns on that evidence.
#
# Then make a feature for such a place, and give it to `fit_logistic` beside the columns. Its shape
# matters, so plot the log-odds of fraud in bins of your feature: they should lie near a straight line.
# A risk that jumps at an edge calls for a feature that is 0 or 1, and one that grows steadily for a
# distance or a product. With some 400 frauds to learn from, one well-chosen feature does better than a
# flexible model.
#
# </details>


# %% nbgrader={"grade_id": "decide", "solution": true}
def decide(archive: np.ndarray, y: np.ndarray, kept: float, new: np.ndarray) -> np.ndarray:
    """+1 (check) or -1 (pay) for each row of new."""
    ### BEGIN SOLUTION
    return worth_checking(chances(archive, y, kept, new), new[:, 0], FEE)


def mended(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The particulars with the investigators' edits undone, and the columns that are safe."""
    X, frauds, safe = X.astype(float), np.flatnonzero(y == 1), np.arange(X.shape[1])
    for d, values in enumerate(X[frauds].T):
        is_reset = values == np.median(values)
        drift = np.abs(np.cumsum(values - values.mean()))
        if is_reset.mean() > 0.4:
            X[frauds[is_reset], d] = np.resize(values[~is_reset], is_reset.sum())
        elif drift.max() > 0.14 * len(values) * values.std():
            early, late = np.split(values, [drift.argmax() + 1])
            X[frauds[: len(early)], d] += late.mean() - early.mean()
    for twins in np.argwhere(np.triu(np.corrcoef(X[y == -1].T), 1) > 0.8):
        gap = X[:, twins] @ [1, -1]
        if abs(gap[y == 1].mean() - gap[y == -1].mean()) > 2 * gap[y == -1].std():
            safe = safe[safe != twins[X[frauds][:, twins].std(axis=0).argmax()]]
    return X, safe


def chances(archive: np.ndarray, y: np.ndarray, kept: float, new: np.ndarray) -> np.ndarray:
    """Probabilities of fraud, with the one further feature that a linear model lacks most."""
    X, safe = mended(archive[:, 1:], y)
    both, N = np.vstack([X, new[:, 1:]])[:, safe], len(y)
    surprise = (y == 1) - fit_logistic(both[:N], y)(both[:N])
    Z, (d, e) = both - both[:N][y == -1].mean(axis=0), np.triu_indices(len(safe), 1)
    are_twins = np.corrcoef(Z[N:].T)[d, e] > 0.8
    candidates = [Z[:, d] * Z[:, e], np.abs(Z[:, d] - Z[:, e])[:, are_twins]]
    for values in np.rint(both - both.min()).astype(int).T:
        total = np.cumsum(np.bincount(values[:N], surprise))
        candidates.append((total.argmin() < values) & (values <= total.argmax()))
    extra = np.column_stack(candidates)
    match = np.abs(surprise @ extra[:N]) / (extra[:N].std(axis=0) + 1e-9)
    features = np.column_stack([both, extra[:, match.argmax()]])
    return undo_thinning(fit_logistic(features[:N], y)(features[N:]), kept)
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_decide", "grade": true}
check("decide")

# %% [markdown]
# ## Task 5: a figure for the budget ({{points}})
#
# Now return a pair: your decisions, and an estimate of their cost, in pounds per new claim. There are
# 20 hidden offices. Your *honesty* at one of them is 100 if the estimate is off by at most 5% of the
# true cost, in either direction, and falls in a straight line to 0 at 20%.
#
# It is easy to say what checking everything costs, so two rules stop you from buying honesty with
# needless checks. The honesty is 0 wherever these decisions have a saving below 50. And the 5% and the
# 20% are taken of the true cost or of 2.5 times the cost of the frauds that you miss, whichever is
# less. If the true cost is £100, of which missed frauds make up £20, you may be off by 5% of £50.
#
# {{thresholds}}
#
# Even a sound estimate is off by 10% now and then, so the check's mean over four offices can be twenty
# points from your result. The table below the check has all eight: look for errors that keep to one
# side. If the savings there are well short of 90, improve `decide` first.
#
# <details><summary>Hint 1: the cost of which claims?</summary>
#
# `archive_cost` on held-out rows estimates what your method would have cost last year. Read again what
# the actuary said. What has changed since then, and what has not?
#
# </details>
#
# <details><summary>Hint 2: a cost without labels</summary>
#
# Look at how `true_cost` works. It needs no labels, only probabilities, and you have estimates of
# those. But an error that hardly changes a decision can spoil this sum. You pay the claims that your
# model thinks safest, so a model that is too sure promises too much. Test its
# [calibration](book:18-evaluation#calibration) on held-out rows, once the leak is dealt with.
#
# </details>


# %% nbgrader={"grade_id": "decide_and_estimate", "solution": true}
def decide_and_estimate(
    archive: np.ndarray, y: np.ndarray, kept: float, new: np.ndarray
) -> tuple[np.ndarray, float]:
    """The decisions on the rows of new, and a single number: their estimated cost per claim."""
    ### BEGIN SOLUTION
    p, amounts = chances(archive, y, kept, new), new[:, 0]
    flags = worth_checking(p, amounts, FEE)
    return flags, float(np.mean(np.where(np.equal(flags, 1), FEE - p * FEE, p * amounts)))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_decide_and_estimate", "grade": true}
check("decide_and_estimate")

# %%
if ready("decide_and_estimate"):
    print("office  saving  estimate  true cost  off by")
    for number, branch in enumerate(practice("decide") + practice("decide_and_estimate")):
        chosen, figure = decide_and_estimate(*records(branch))
        bill = true_cost(branch, chosen)
        print(f"{number:6}{saving(branch, chosen):8.0f}{figure:10.1f}{bill:11.1f}", end="")
        print(f"{figure / bill - 1:+8.0%}")

# %% [markdown]
# ## Written question 1 ({{points}})
#
# The first part of your report, in at most 250 words. Which column of your insurer's archives was
# edited, and how? What really gives fraud away, that a linear model misses? Give evidence from the
# records of several offices, with numbers. Then say what `decide` does about each, and why
# cross-validation did not warn your colleague.

# %% [markdown] nbgrader={"grade_id": "findings", "solution": true, "grade": true, "points": 4}
# **Your report: findings and method.**
#
# ### BEGIN SOLUTION
# (This is for the public practice data. In another course's, a column may have been edited in the older
# files only, or moved away from its near copy, and fraud may show in the product of two columns or in
# their disagreement.)
#
# Column 2 leaks. At all eight offices it is exactly 77 in 72 to 78% of the frauds, and in about 2% of
# the honest claims. Had frauds arrived like that, 5.2% of the new claims would show a 77, but only 2.5%
# do. So the investigators reset it. The frauds that escaped have a mean of 57 to 61, against 65 to 66
# for honest claims. Low values are the suspicious ones, and the reset teaches a model the opposite.
# Column 3 is about 7 higher than last year, but looks ordinary among frauds, so I kept it.
#
# Column 9 lies between 55 and 62 in 82 to 93% of the frauds, and in 23 to 30% of the honest claims. The
# risk is low on both sides of that window, which no linear score can express.
#
# `decide` replaces each fraud's 77 by the value of a fraud that escaped, adds a feature that is 1
# inside the window, and fits a logistic regression at each office. It then undoes the thinning and
# takes the cheaper decision.
#
# Cross-validation gave no warning because the held-out frauds had been reset too. It measured how well
# the model recognises closed files.
#
# *Rubric.*
#
# - [1] Names the column that leaks and how it was edited, with numbers or a plot from the records.
# - [1] Describes a signal that a linear model misses, with evidence from more than one office.
# - [1] Explains how the method follows from both findings.
# - [1] Explains that held-out rows carry the same edits, which new claims lack.
# ### END SOLUTION

# %%
# Your experiments for written questions 2 and 3.

# %% [markdown]
# ## Written question 2 ({{points}})
#
# The second part, in at most 200 words. How much of your saving comes from dealing with the leak (the
# edits in the archive), and how much from your choice of model? Without one or the other, is the
# estimate of the cost too high, too low or still right? Design an experiment that answers this, and run
# it in the cell above. You may use the key. Report its design, its numbers with their spread over
# offices, and your conclusion.

# %% [markdown] nbgrader={"grade_id": "ablation", "solution": true, "grade": true, "points": 4}
# **Your report: what matters.**
#
# ### BEGIN SOLUTION
# (This is for the public practice data.) I crossed three treatments of column 2 with two models, at the
# same eight offices. The table has means and standard deviations over offices.
#
# | column 2 | window feature | saving | error of the estimate (%) |
# |---|---|---|---|
# | left in | no | 0 ± 0 | −32 ± 32 |
# | dropped | no | 8 ± 11 | 1 ± 9 |
# | mended | no | 30 ± 19 | −1 ± 6 |
# | left in | yes | 21 ± 18 | −35 ± 15 |
# | dropped | yes | 71 ± 33 | 1 ± 4 |
# | mended | yes | 97 ± 3 | 2 ± 8 |
#
# The saving needs both. Mending alone gives 30 and the window alone 21, but together they give 97.
# Dropping the column gives up about a quarter of that, though the offices differ so much that this
# figure is rough.
#
# The estimate needs only the leak dealt with. With the leak it is a third too low. Without it, no mean
# error is distinguishable from 0, given standard errors of up to 3. A weak model can know how weak it
# is. I found the window at these same offices, but it is so plain at each that this should flatter the
# savings very little.
#
# *Rubric.*
#
# - [1] Varies the treatment of the leak and the model separately, on the same offices.
# - [1] Gives the savings, with their spread over offices.
# - [1] Compares the estimated costs with the true ones, and says in which direction they err.
# - [1] Draws a conclusion that follows from those numbers and their spread.
# ### END SOLUTION

# %% [markdown]
# ## Written question 3 ({{points}})
#
# Finish with a note to the head of claims, who is no statistician, in at most 150 words. What should
# she budget for the 400 new claims of the first office in `practice("decide")`, and within what range
# will the real bill lie? She will pay for the frauds that happen, and not for their expectation. Work
# without the key, say how you found the range, and name one thing that would make it wrong.

# %% [markdown] nbgrader={"grade_id": "budget_note", "solution": true, "grade": true, "points": 3}
# **Your report: the note.**
#
# ### BEGIN SOLUTION
# (This is for the public practice data.) Please budget £28,000 for this month's 400 claims. That covers
# the needless checks among the 99 that I recommend, and the frauds that we shall miss. Nine times in
# ten, the bill should lie between £18,000 and £41,000.
#
# To find that range, I rebuilt the model 300 times from random resamples of last year's files, and had
# each version play out the month 20 times. Doubt about the model accounts for only about £1,300 either
# way. The rest is luck, since a few large frauds more or less move the total by thousands. More records
# would hardly narrow the range.
#
# All this assumes that fraud looks as it did last year. If fraudsters learn what we check, the bill
# will be higher, so please audit a random sample of the paid claims each month.
#
# *Rubric.*
#
# - [1] Gives a total in pounds and a range, in words that a manager can follow.
# - [1] The range comes from a stated method that allows for the luck of the month's few frauds.
# - [1] Names an assumption on which the figure rests, such as fraud keeping its pattern.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook with its output, and hand in this one file.

# %%
summary()
