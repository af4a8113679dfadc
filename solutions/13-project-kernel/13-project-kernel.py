# %% [markdown]
# # Project: a kernel for unknown receptors
#
# A laboratory studies a family of receptors, each of which binds some chain molecules and ignores
# others. A chain is a string in the twelve letters A to L. For every new receptor the laboratory can
# afford to measure 40 strings, and wants a support vector machine to predict the rest. On whole chains the
# usual string kernels have done no better than a coin. Yet the receptors are relatives, and six of them
# have been measured at length. Find out from those what the family pays attention to, and build it
# into a kernel. (The molecules are simulated.)
#
# This is a project: its main tasks have no single right answer, and earn points by how well your
# kernel does for receptors that you have not seen. Read [chapter 10](book:10-kernel-trick) first.
# [Chapter 11](book:11-structured-kernels#counting-parts) has more kernels for strings, but all that you
# need from it is repeated here. Allow four to eight hours. The functions are worth {{task points}}
# points, and the report {{written points}}. Hints cost nothing, but each takes a discovery from you.
#
# **Use your own course's download.** Each course has its own family of receptors, and what you find
# out about another one may not hold for yours. Keep the file `13-project-kernel.practice` beside this
# notebook. If you are on a course and a check prints `practice data: public`, ask for the right
# download.
#
# **How to work.** Replace each `raise NotImplementedError()` with your code, and run the check
# below it. You may add cells, write helpers and call your earlier functions. Use Python's standard
# library, NumPy, SciPy and scikit-learn. The cells that you add are run when you are graded, and any
# statement that takes over 10 seconds is stopped. So type what a long search found into your answer,
# and turn the search into comments before you hand in. Keep notes as you go, of dead ends too: the report
# asks for them.
#
# **What is known.** A receptor feels a string at *contacts*. A contact is a pair of places $(i, j)$,
# counted from 0, and adds an amount that depends on the two letters there. The receptor binds if the
# total is large. It uses one table of amounts for all its contacts, but every receptor has its *own*
# table, so a pair of letters that attracts one may repel the next. What the family shares is yours
# to find.
#
# **The score.** An *assay* is a list of 200 strings for one receptor: 100 that it clearly binds, with
# the label $+1$, and 100 that it clearly does not, with $-1$. Your function gets the strings, without
# their labels, and returns their Gram matrix. The grader trains a support vector machine on the first 40,
# and your score is the percentage of the other 160 that it gets right. The function `accuracy` below does
# the same. It centres and scales the features, so the size of your matrix does not matter.
#
# Your result is the mean over ten hidden assays, rounded to two decimals. An assay scores 0 if your
# function raises an error there, or returns NaN, infinity or another shape than `(200, 200)`. It also
# scores 0, and you are told why, if the matrix is constant or is
# [no Gram matrix](book:10-kernel-trick#which-functions-are-kernels). It must be symmetric, to within
# $10^{-5}$ of its largest entry, and have no eigenvalue below $-10^{-6}$ times the largest. Time earns
# nothing: a task that needs over 10 seconds for all its assays goes to your instructor. That is ample if you
# compute each string's features once, and not once for every pair. The check scores you in the same way on
# the six practice assays. The hidden ones are of other receptors, so leave yourself a margin of two or
# three percentage points.

# %% nbgrader={"grade_id": "setup"}
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np

from slmkit import check, plots, practice, ready, summary

plots.use_style()
LETTERS = "ABCDEFGHIJKL"


def assays(task: str) -> list[tuple[list[str], np.ndarray]]:
    """The strings and the labels of each practice assay of an open task."""
    return [(problem.arguments["strings"], problem.truth) for problem in practice(task)]


def accuracy(K: np.ndarray, y: np.ndarray) -> float:
    """The score of an assay's Gram matrix, in per cent. It does not test that K is valid."""
    from sklearn.svm import SVC

    K = K[:, :40] - K[:40, :40].mean(axis=0)
    K = K - K.mean(axis=1, keepdims=True)
    K = np.round(K / K.diagonal().mean(), 6)
    machine = SVC(C=3, kernel="precomputed", tol=1e-4, max_iter=100_000).fit(K[:40], y[:40])
    return float(100 * np.mean(machine.predict(K[40:]) == y[40:]))


# %% [markdown]
# ## Task 1: what the contacts show ({{points}})
#
# First, two tools. Given a guess at the contacts, count how often they show each pair of letters. A
# receptor's total is linear in these counts, so if the guess is right they are the
# [features](book:10-kernel-trick#feature-maps) that we want.
#
# Entry `[a, b]` of your table is the number of contacts `(i, j)` with the letter `alphabet[a]` at place
# `i` and `alphabet[b]` at place `j`. The alphabet is any string of distinct characters, in any order,
# that includes those of the text. A contact may have `i >= j`, and one that is listed twice counts twice.
# Skip a contact if either place lies outside the text, as every negative place does.
#
# <details><summary>Hint</summary>
#
# Start from a table of zeros, and add 1 for each contact. `alphabet.index` gives a letter's row or
# column. Python will not complain about `text[-1]`, so test the places yourself.
#
# </details>


# %% nbgrader={"grade_id": "contact_counts", "solution": true}
def contact_counts(text: str, contacts: list[tuple[int, int]], alphabet: str) -> np.ndarray:
    """How often the contacts show each pair of letters. Shape (len(alphabet), len(alphabet))."""
    ### BEGIN SOLUTION
    counts = np.zeros((len(alphabet), len(alphabet)))
    for i, j in contacts:
        if 0 <= i < len(text) and 0 <= j < len(text):
            counts[alphabet.index(text[i]), alphabet.index(text[j])] += 1
    return counts
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_contact_counts", "grade": true}
check("contact_counts")

# %% [markdown]
# ## Task 2: how well a kernel suits the labels ({{points}})
#
# You will have many guesses to compare, and an accuracy is a slow and noisy way to do it. The ideal
# kernel would have the label itself as its only feature. The *alignment* measures how close a kernel
# comes to that, from all the labels and without any training.
#
# Subtract from each feature vector the mean of all $N$ of them, and let $\tilde{K}$ be the Gram matrix of
# the results. Do the same for the ideal kernel. The alignment is the cosine of the angle between these two
# matrices, each read as one long vector of $N^2$ numbers. Compute it from $K$ and the labels alone, without
# seeing a feature. Both labels $\pm 1$ occur, not always equally often, and $\tilde{K}$ is not zero. A
# number is right if it is within $10^{-7}$ plus $10^{-5}$ times its size.
#
# <details><summary>Hint 1: where to start</summary>
#
# With $\mathbf{m}$ the mean feature vector, multiply out
# $(\boldsymbol{\phi}_i - \mathbf{m})^\top(\boldsymbol{\phi}_j - \mathbf{m})$. Each of the four terms is an
# entry of $K$, or a mean of some entries.
#
# </details>
#
# <details><summary>Hint 2: the formula</summary>
#
# Let $r_i$ be the mean of row $i$ of $K$, and $\bar{r}$ the mean of all entries. With
# $u_i = y_i - \bar{y}$ the centred labels, the ideal matrix is $\mathbf{u}\mathbf{u}^\top$, and
#
# $$\tilde{K}_{ij} = K_{ij} - r_i - r_j + \bar{r}, \qquad \text{alignment} =
# \frac{\mathbf{u}^\top\tilde{K}\mathbf{u}}{\mathbf{u}^\top\mathbf{u}\,\sqrt{\sum_{i,j}\tilde{K}_{ij}^2}}.$$
#
# </details>


# %% nbgrader={"grade_id": "alignment", "solution": true}
def alignment(K: np.ndarray, y: np.ndarray) -> float:
    """The alignment of a Gram matrix of shape (N, N) with labels of shape (N,)."""
    ### BEGIN SOLUTION
    rows, u = K.mean(axis=1), y - y.mean()
    centred = K - rows[:, None] - rows + rows.mean()
    return u @ centred @ u / (u @ u * np.sqrt(np.sum(centred**2)))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_alignment", "grade": true}
check("alignment")

# %% [markdown]
# ## Task 3: the fragments ({{points}})
#
# The laboratory began with fragments of ten letters. These are too short to bend, and their contacts are
# known: each place with the next. The inner product of those counts is the *spectrum kernel* for
# substrings of length 2. Here is how it does. The pictures show, for three receptors, how much more often
# each pair of letters occurs in the fragments that bind than in those that do not.

# %%
if ready("contact_counts", "alignment"):
    figure, panels = plt.subplots(1, 3, figsize=(10, 3.6), layout="constrained")
    for number, (fragments, binds) in enumerate(assays("fragment_gram")):
        adjacent = [(place, place + 1) for place in range(9)]
        spectra = np.array([np.ravel(contact_counts(s, adjacent, LETTERS)) for s in fragments])
        stock = spectra @ spectra.T
        print(
            f"receptor {number}: {accuracy(stock, binds):.0f}% right, "
            f"alignment {alignment(stock, binds):.3f}"
        )
        if number < 3:
            excess = (binds @ spectra).reshape(12, 12)
            picture = panels[number].imshow(excess, vmin=-15, vmax=15, cmap="RdBu_r")
            panels[number].set(title=f"receptor {number}", xlabel="second letter")
            panels[number].set_xticks(range(12), list(LETTERS))
            panels[number].set_yticks(range(12), list(LETTERS))
            panels[number].grid(False)
    panels[0].set_ylabel("first letter")
    figure.colorbar(picture, label="excess among binders")
    plt.show()

# %% [markdown]
# These features can express every receptor's rule exactly, and still the machine is often wrong: 40
# examples are too few to learn 144 weights. Are there really 144 things to learn? In real proteins, some
# letters can stand in for each other, some are opposites, and some do nothing at all. Find out what holds
# in your family, and write a kernel that knows it. Your function may use what you found out, either typed
# in or computed from `assays("fragment_gram")`.
#
# {{thresholds}}
#
# <details><summary>Hint 1: what to look for</summary>
#
# No single entry means the same for two receptors. But compare whole *rows* within one picture. Do two
# letters behave alike, and do the same two behave alike in the other pictures?
#
# </details>
#
# <details><summary>Hint 2: pooling the evidence</summary>
#
# One row is twelve noisy numbers. Give each letter a long profile, made of its row and its column in all
# six tables, and look at `np.corrcoef` of the twelve profiles. Reorder the letters so that similar ones
# stand together.
#
# </details>
#
# <details><summary>Hint 3: from the finding to a kernel</summary>
#
# You may transform the strings in any way before you compare them, and still have a kernel.
# `text.translate(str.maketrans("ABC", "001"))` rewrites a text in a smaller alphabet.
#
# </details>


# %% nbgrader={"grade_id": "fragment_gram", "solution": true}
def fragment_gram(strings: list[str]) -> np.ndarray:
    """The Gram matrix of the fragments, of shape (len(strings), len(strings))."""
    ### BEGIN SOLUTION
    if not hasattr(fragment_gram, "code"):  # search once, and keep the finding
        tables = np.zeros((6, 12, 12))
        for table, (texts, y) in zip(tables, assays("fragment_gram"), strict=True):
            letters = np.array([[*map(LETTERS.index, text)] for text in texts])
            np.add.at(table, (letters[:, :-1], letters[:, 1:]), y[:, None])
        alike = np.corrcoef(np.hstack([*tables, *tables.transpose(0, 2, 1)]))
        groups = np.unique(np.argsort(-alike)[:, :3].min(axis=1), return_inverse=True)[1]
        fragment_gram.code = str.maketrans(LETTERS, "".join(map(str, groups)))
    texts = [text.translate(fragment_gram.code) for text in strings]
    neighbours = [(i, i + 1) for i in range(9)]
    F = np.array([np.ravel(contact_counts(text, neighbours, "0123")) for text in texts])
    return F @ F.T
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_fragment_gram", "grade": true}
check("fragment_gram")

# %% [markdown]
# ## Task 4: the whole chains ({{points}})
#
# Now the real case. What you learnt about the letters holds for whole chains too. But these are long
# enough to coil and fold, they differ in length, and nobody knows where the contacts are. One rule gives
# them for every chain and every receptor of your family. Here are some chains, and the spectrum kernel's
# attempt.

# %%
published = assays("chain_gram")
for chain, label in zip(published[0][0][:6], published[0][1], strict=False):
    print(f"{label:+.0f}  {chain}")
print("commonest lengths:", Counter(map(len, published[0][0])).most_common(3))
if ready("contact_counts", "alignment"):
    for number, (chains, binds) in enumerate(published):
        adjacent = [(place, place + 1) for place in range(60)]
        spectra = np.array([np.ravel(contact_counts(s, adjacent, LETTERS)) for s in chains])
        print(f"receptor {number}: {accuracy(spectra @ spectra.T, binds):.0f}% right")

# %% [markdown]
# These are the suspects, all known from real molecules. More than one may be involved, and most are
# innocent.
#
# | in nature | what it would mean here |
# |---|---|
# | A helix brings together letters that are some way apart. | The contacts are $(i, i + d)$, for one distance $d$. |
# | An enzyme finds its place by a *landmark*, a word that every chain has somewhere, though not always in the same spelling. | Places count from the landmark, and not from the start. |
# | Only one domain of a protein does the binding. | The contacts lie in one stretch, or on one side of a landmark. |
# | A gene is read in steps of several letters. | Only every second, third or fourth place takes part. |
# | A strand folds back on itself, as a hairpin. | As one place of a contact moves left, the other moves right. |
# | A chain closes into a ring, with its two ends side by side. | One place counts from the start, and the other from the end. |
#
# Find the rule, and write its kernel. A rule that is partly right earns part of the points: contacts that
# you miss lose evidence, and contacts that you invent add noise. Again you may type in what you found, or
# compute it from `assays("chain_gram")`.
#
# {{thresholds}}
#
# If you try a thousand guesses, the best will look good by luck alone. Shuffle the labels to see how
# good, and confirm a finding on a receptor that had no part in the search.
#
# <details><summary>Hint 1: before you use the labels</summary>
#
# Rewrite the chains in the way that worked for the fragments, and count their substrings of several
# lengths. Is any word in far more chains than chance would put it in? If so, it gives you a third origin
# from which to count places, beside the start and the end. Whether the receptors use it is another question.
#
# </details>
#
# <details><summary>Hint 2: questioning a suspect</summary>
#
# Write a guess as a function from a chain to its contacts, and average its alignment over the receptors.
# Average the alignments, and never the tables, whose signs differ. Begin with broad guesses, such as all
# $(i, i + d)$ for each $d$. One that holds the true contacts among others already stands out. A test of
# single places may well find nothing: a letter can attract with one partner and repel with another.
#
# </details>
#
# <details><summary>Hint 3: a map of the contacts</summary>
#
# Choose an origin for each of the two places, and test every single contact $(p, q)$ counted from them.
# Draw the results as a picture, and do so for each choice of origins. With the wrong origins it shows noise
# or a smear. With the right ones it shows the rule.
#
# That is too many Gram matrices, but you need none. With classes of equal size, the alignment's numerator
# is $\lVert\sum_n y_n\boldsymbol{\phi}_n\rVert^2$, the sum of the squares in a table of excesses like those
# drawn for the fragments. Add it up over the receptors, and divide by the number of chains that are long
# enough to have the contact. A map then takes under a minute with plain loops. Chance gives values of
# about 1, so let the colours run from 1 to 2, or a few bright entries may hide the rest.
#
# A stripe right across a map means that one place tells you something on its own. What might its partner
# be? Where a map is hard to read, near its edges or at a landmark, continue the pattern and let the accuracy
# judge.
#
# </details>


# %% nbgrader={"grade_id": "chain_gram", "solution": true}
def chain_gram(strings: list[str]) -> np.ndarray:
    """The Gram matrix of the chains, of shape (len(strings), len(strings))."""
    ### BEGIN SOLUTION

    def find_code() -> dict[int, int]:
        tables = np.zeros((6, 12, 12))
        for table, (texts, y) in zip(tables, assays("fragment_gram"), strict=True):
            letters = np.array([[*map(LETTERS.index, text)] for text in texts])
            np.add.at(table, (letters[:, :-1], letters[:, 1:]), y[:, None])
        alike = np.corrcoef(np.hstack([*tables, *tables.transpose(0, 2, 1)]))
        groups = np.unique(np.argsort(-alike)[:, :3].min(axis=1), return_inverse=True)[1]
        return str.maketrans(LETTERS, "".join(map(str, groups)))

    def views(texts: list[str], mark: str) -> list[np.ndarray]:
        """By chain, column and group: 58 places around the landmark, then 16 at each end."""
        rows = [(" " * (26 - t.find(mark)) + t).ljust(58) + t[:16] + t[-16:] for t in texts]
        return np.array(rows).view("U1").reshape(len(rows), 90, 1) == list("0123")

    def find_rule(code: dict[int, int]) -> tuple[str, np.ndarray, np.ndarray]:
        known = [([t.translate(code) for t in texts], y) for texts, y in assays("chain_gram")]
        words = Counter(t[i : i + 6] for t in known[0][0] for i in range(len(t) - 5))
        mark, excess, seen = words.most_common(1)[0][0], [], 0
        for texts, y in known:
            shows = views(texts, mark)
            X = (shows - shows.mean(axis=2, keepdims=True)).reshape(len(y), -1)
            excess.append(((X.T * y) @ X).reshape(90, 4, 90, 4))
            seen += 1.0 * shows.any(axis=2).T @ shows.any(axis=2)
        P, Q = np.nonzero(np.triu(seen, 1))
        keep = (Q < 58) | ((P >= 58) & (P < 74) & (Q >= 74))
        P, Q = P[keep], Q[keep]
        cells, seen = np.array(excess)[:, P, :, Q].reshape(len(P), -1), seen[P, Q]
        # Take the strongest straight line of the map, and then its best part.
        keys = (Q - P + 200 * (Q >= 58), Q + P)
        lines = [np.flatnonzero(key == value) for key in keys for value in np.unique(key)]
        line = max(lines, key=lambda on: np.sum(cells[on].sum(axis=0) ** 2) / seen[on].sum())
        line = line[np.argsort(-cells[line] @ cells[line].sum(axis=0) / seen[line])]
        strength = np.sum(cells[line].cumsum(axis=0) ** 2, axis=1) / seen[line].cumsum()
        line = line[: strength.argmax() + 1]
        return mark, P[line], Q[line]

    if not hasattr(chain_gram, "found"):
        code = find_code()
        chain_gram.found = code, *find_rule(code)
    code, mark, P, Q = chain_gram.found
    shows = 1.0 * views([text.translate(code) for text in strings], mark)
    F = (shows[:, P].transpose(0, 2, 1) @ shows[:, Q]).reshape(len(strings), -1)
    return F @ F.T
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_chain_gram", "grade": true}
check("chain_gram")

# %% [markdown]
# Here are your centred Gram matrices for three receptors, with the chains sorted by label. Red means
# alike. A kernel that has caught something shows four blocks.

# %%
if ready("chain_gram"):
    figure, panels = plt.subplots(1, 3, figsize=(10, 3.6), layout="constrained")
    for number, (panel, (chains, binds)) in enumerate(zip(panels, published, strict=False)):
        yours, by_label = np.asarray(chain_gram(chains), dtype=float), np.argsort(binds)
        yours = yours - yours.mean(axis=0) - yours.mean(axis=1)[:, None] + yours.mean()
        limit = 2 * yours.std()
        panel.imshow(yours[by_label][:, by_label], vmin=-limit, vmax=limit, cmap="RdBu_r")
        panel.set(title=f"receptor {number}: {accuracy(yours, binds):.0f}% right")
        panel.set_xticks([50, 150], ["ignored", "bound"])
        panel.set_yticks([50, 150], ["ignored", "bound"])
        panel.grid(False)
    plt.show()

# %% [markdown]
# ## Written question 1 ({{points}})
#
# The first part of your report, in at most 300 words: present the case. What does your family make of
# the letters, and where are its contacts? Give the evidence for each finding, with numbers, and say what
# chance alone would have given. Name one suspect that you cleared, and how. If the case is still open,
# report what you tested and what that rules out.

# %% [markdown] nbgrader={"grade_id": "findings", "solution": true, "grade": true, "points": 4}
# **Your report: the case.**
#
# ### BEGIN SOLUTION
# (This is for the public practice data. Another course has other groups and another landmark, and its
# contacts may lie on one side of the landmark, in a hairpin around it, or between the chain's two ends.)
#
# The letters form four groups: AEG, BDI, CHK and FJL, which I call 0 to 3. Over the six assays of
# fragments, the profiles of two letters have a correlation of 0.62 to 0.73 within a group, and at most
# $-0.11$ between groups. Unrelated profiles of 144 numbers would give about $0 \pm 0.08$.
#
# Written in groups, all 1,200 chains contain 310120. Chance would put a given word of six in about 1% of
# them. No word of seven is in more than 322, so that is the whole landmark.
#
# On three receptors, all contacts $(i, i + d)$ together have a mean alignment of 0.149 for $d = 8$, and
# 0.015 to 0.031 for the other $d$ up to 10. Shuffled labels give about 0.02. Splitting the places by their
# distance from the landmark's first letter, modulo 3, gives 0.020, 0.419 and 0.026. So the contacts are
# $(i, i + 8)$ for every third $i$, in step with the place after that letter. The map shows them on both
# sides of the landmark.
#
# I cleared the ring: the map of places from the start against places from the end shows no line.
#
# *Rubric.*
#
# - [1] Says which letters are interchangeable, with numbers from more than one receptor.
# - [1] States a rule for the contacts and supports it with numbers, or reports a systematic search and
#   what it rules out.
# - [1] Compares a finding with chance, or confirms it on receptors that were not searched.
# - [1] Clears one suspect by a test that could have convicted it.
# ### END SOLUTION

# %% [markdown]
# ## Written question 2 ({{points}})
#
# (a) Prove that your `chain_gram` computes a kernel, for any chains of this kind. Why is passing the check
# no proof?
#
# (b) A colleague thinks that small similarities are only noise, and proposes to replace every entry below
# the median by 0. Try that on one of your Gram matrices. Is the result a kernel? Give the number that
# decides it.

# %% [markdown] nbgrader={"grade_id": "validity", "solution": true, "grade": true, "points": 2}
# **Your report: why it is a kernel.**
#
# ### BEGIN SOLUTION
# (a) Let $\phi_{ab}(x)$ be the number of contacts of the chain $x$ that show the groups $a$ and $b$. The
# groups and the rule are fixed beforehand, so these 16 numbers depend on $x$ alone, and my function returns
# their inner products. The check tests six matrices, and a kernel must give a positive semidefinite one for
# every list of chains.
#
# (b) No. For the first public assay, the least eigenvalue falls from 0, up to rounding, to $-146$, while
# the largest is 1,699. That is far beyond rounding, and one such matrix is enough.
#
# *Rubric.*
#
# - [0.5] (a) Gives a feature map of one chain alone, or closure rules that apply.
# - [0.5] (a) A few valid matrices say nothing about other inputs.
# - [1] (b) Reports the least eigenvalue, judges it against rounding, and draws the right conclusion.
# ### END SOLUTION

# %%
# Your experiment for written question 3.

# %% [markdown]
# ## Written question 3 ({{points}})
#
# The last part, in at most 250 words. What is each of your discoveries worth, and what result do you
# expect on the hidden receptors? Design an experiment that answers both, and run it in the cell above.
# Report its design, its numbers with their spread, and your conclusion. Include one kernel whose features
# can express the receptors' rules as well as yours can, but are more numerous, and explain how it does.

# %% [markdown] nbgrader={"grade_id": "ablation", "solution": true, "grade": true, "points": 4}
# **Your report: what each clue is worth.**
#
# ### BEGIN SOLUTION
# (This is for the public practice data.) I chose the distance and the step on three receptors, and kept the
# other three for this test. Each row takes away one discovery, with the same strings and the same machine.
# The figures are the mean and the standard deviation over those three receptors.
#
# | kernel | per cent right |
# |---|---|
# | whole | 99.8 ± 0.4 |
# | a table of its own for each contact | 85.2 ± 4.7 |
# | letters in place of groups | 78.5 ± 11.1 |
# | every place, and not every third | 75.0 ± 2.3 |
# | places counted from the start | 59.4 ± 7.6 |
#
# Every discovery is worth at least 14 points. Counting from the start costs most, because two chains in
# three are then read out of step. Three receptors cannot rank the middle rows.
#
# The kernel on letters can express every rule that mine can, by giving equal weights to the nine pairs of
# letters behind each pair of groups. But it must learn that they are equal, and 40 examples are too few for
# 144 weights. Mine has 16.
#
# I expect 98 to 100 on the hidden receptors. These three had no part in the search, but they are few, and
# one awkward table among ten could cost a point.
#
# *Rubric.*
#
# - [1] Takes away one discovery at a time, with the same assays and machine.
# - [1] Gives numbers with their spread over receptors, and a conclusion that follows from them.
# - [1] Explains the larger kernel's result by the number of weights to be learnt from few examples.
# - [1] Forecasts the hidden result from receptors that were not searched, or allows for having searched them.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook with its output, and hand in this one file.

# %%
summary()
