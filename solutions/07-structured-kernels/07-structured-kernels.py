# %% [markdown]
# # Kernels for DNA, programs and molecules
#
# A support vector machine needs nothing from its data but a Gram matrix. In this lab you compute
# such matrices for objects that have no coordinates: strings, trees and graphs. Your kernels will
# see through a renamed program, compare molecules, and find the places in DNA where an intron ends.
#
# Read [chapter 11, "Kernels for sequences, trees and graphs"](book:11-structured-kernels) first,
# and allow about four hours. The functions are worth {{task points}} points, and the written
# questions {{written points}}. The last question asks for an experiment of your own design.
#
# **How to work.** In each task, replace `raise NotImplementedError()` with your code, run the
# cell, and run the check below it. You may add cells, write helpers, and call your earlier
# functions; an error in one of them costs points only once. Use Python's standard library, NumPy
# and SciPy. scikit-learn's `CountVectorizer` would do the counting for you, and is ruled out. The
# book's library `slmlib` is not available to answers. Leave your arguments as you found them: the
# experiments use them again, and the check tells you if a function changes one.
#
# **Hints.** Where a task gives a goal and no formula, finding the formula is part of the task. Try it
# with a pen first, and with the book closed. The hints cost nothing: open them one at a time, since the
# last gives the formula. The checks' remarks use the same symbols as the hints and the book.
#
# **How it is graded.** Your functions are called on other cases than the checks', of the kinds
# that each task names. A number counts as right if it is within $10^{-7}$ plus $10^{-5}$ times its
# size, and may be an integer or a float. Shapes must be exactly as the docstring says. Warnings
# cost nothing. Each task has 10 seconds, which is ample for plain loops.
#
# **Conventions.** `A` and `B` are lists of objects, with at least one in each. They may differ in
# length, and an object may occur more than once. A Gram matrix has a row for each object of `A` and
# a column for each object of `B`. The set-up imports `Counter`, a dictionary that counts what you
# feed it and gives 0 for anything else.

# %% nbgrader={"grade_id": "setup"}
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np

from slmkit import check, datasets, plots, ready, summary

plots.use_style()

# %% [markdown]
# ## Task 1: the spectrum of a string ({{points}})
#
# The features of the [spectrum kernel](book:11-structured-kernels#the-spectrum-kernel) count the
# substrings of length $k \ge 1$, the *k-mers*. (The book's formulas call the length $p$.) Almost all
# the counts are zero, so we store the others in a dictionary. Occurrences may overlap: AAA contains
# AA twice.
#
# Return a `dict` or a `Counter` whose keys are exactly the k-mers that occur, as strings. The text
# may use any characters, even spaces and line breaks, and upper and lower case differ. A text
# shorter than `k`, the empty one included, gives an empty dictionary.
#
# <details><summary>Hint</summary>
#
# Where does the last window start? Try it for a text of exactly `k` letters.
#
# </details>


# %% nbgrader={"grade_id": "kmer_counts", "solution": true}
def kmer_counts(text: str, k: int) -> dict[str, int]:
    """How often each substring of length k occurs in text. No count is zero."""
    ### BEGIN SOLUTION
    return Counter(text[end - k : end] for end in range(k, len(text) + 1))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_kmer_counts", "grade": true}
check("kmer_counts")

# %% [markdown]
# ## Task 2: the spectrum kernel ({{points}})
#
# With $\phi_u(s)$ the number of times that the k-mer $u$ occurs in $s$, the
# [kernel](book:11-structured-kernels#the-spectrum-kernel) between the strings $a_i$ and $b_j$ is
#
# $$K_{ij} = \sum_u \phi_u(a_i)\,\phi_u(b_j).$$
#
# The strings are as in `kmer_counts`. They may differ in length, from 0 to 300 characters, so some
# may be shorter than `k`. The sum runs over all possible k-mers, and `k` may be as large as 12 with
# an alphabet of 20 letters, which makes $4 \cdot 10^{15}$ terms. Find a way to get the same number
# from a few hundred terms at most.
#
# <details><summary>Hint 1: where to start</summary>
#
# Work out the kernel of TATAT and ATAT for $k = 2$. How many of the 16 terms did you need?
#
# </details>
#
# <details><summary>Hint 2: the terms that matter</summary>
#
# A term is 0 unless its k-mer occurs in both strings, so the keys of either dictionary cover all that
# matter. Count each string once, before the loop over pairs, or the experiments at the end will keep
# you waiting.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# With $U_i$ the keys of `kmer_counts(A[i], k)`,
#
# $$K_{ij} = \sum_{u \in U_i} \phi_u(a_i)\,\phi_u(b_j),$$
#
# where $\phi_u(b_j)$ is 0 if $u$ is not among the keys for $b_j$.
#
# </details>


# %% nbgrader={"grade_id": "spectrum_gram", "solution": true}
def spectrum_gram(A: list[str], B: list[str], k: int) -> np.ndarray:
    """The spectrum kernel of all pairs. The result has shape (len(A), len(B))."""
    ### BEGIN SOLUTION
    holders = {}  # for each k-mer, its count in every string of B
    for j, text in enumerate(B):
        for kmer, count in kmer_counts(text, k).items():
            holders.setdefault(kmer, np.zeros(len(B)))[j] = count
    K = np.zeros((len(A), len(B)))
    for i, text in enumerate(A):
        for kmer, count in kmer_counts(text, k).items():
            K[i] += count * holders.get(kmer, 0)
    return K
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_spectrum_gram", "grade": true}
check("spectrum_gram")

# %% [markdown]
# ## Task 3: normalisation ({{points}})
#
# A long string has large counts, and so seems similar to everything.
# [Normalisation](book:11-structured-kernels#normalisation) removes the effect of size: it scales every
# feature vector to length 1 before the inner products are taken. Return the Gram matrix $\tilde{K}$ of
# the scaled vectors, without ever seeing a vector.
#
# All you have is values of the kernel $k(a, b) = \boldsymbol{\phi}(a)^\top\boldsymbol{\phi}(b)$:
# `K[i, j]` is $k(a_i, b_j)$, `own_A[i]` is $k(a_i, a_i)$ and `own_B[j]` is $k(b_j, b_j)$. All three
# arguments are arrays of floats. An object without any parts has the feature vector $\mathbf{0}$, which
# cannot be scaled. Its whole row or column of the result must be 0, not NaN. The kernel need not be a
# count: entries of `K` may be negative, and an own value that is not 0 lies anywhere from $10^{-6}$ to
# $10^{12}$.
#
# <details><summary>Hint 1: where to start</summary>
#
# How is the length of a vector written with an inner product? Which of your arguments holds that?
#
# </details>
#
# <details><summary>Hint 2: scalars come out</summary>
#
# The scaled vector is $\boldsymbol{\phi}(a)/\lVert\boldsymbol{\phi}(a)\rVert$, and a scalar can be taken
# out of an inner product. So each entry of `K` gets one factor for its row and one for its column.
# `np.outer` builds the matrix of such products.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# $$\tilde{K}_{ij} = \frac{K_{ij}}{\sqrt{k(a_i, a_i)\,k(b_j, b_j)}},$$
#
# the cosine of the angle between the two vectors. Where the denominator is 0, so is the numerator, and
# you may divide by 1 instead.
#
# </details>


# %% nbgrader={"grade_id": "normalise_gram", "solution": true}
def normalise_gram(K: np.ndarray, own_A: np.ndarray, own_B: np.ndarray) -> np.ndarray:
    """The cosines, in the shape (M, N) of K. own_A has shape (M,), and own_B shape (N,)."""
    ### BEGIN SOLUTION
    product = np.outer(own_A, own_B)
    return K / np.sqrt(np.where(product == 0, 1.0, product))
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_normalise_gram", "grade": true}
check("normalise_gram")

# %% [markdown]
# ## Task 4: a kernel that remembers positions ({{points}})
#
# The spectrum forgets [where it saw a substring](book:11-structured-kernels#experiment-where-to-look).
# The book cut out a window by hand, which needs someone who knows where to cut. Here is a way to let
# the machine find out. For strings of the same length $n$, count the positions at which both show
# the same k-mer:
#
# $$K_{ij} = \text{the number of } r \in \{0, \dots, n - k\} \text{ with } a_i[r : r + k] = b_j[r : r + k].$$
#
# For example, GATTA and CATTA agree at three positions for $k = 2$: in AT, TT and TA. All the strings
# of one call have the same length, and $1 \le k \le n \le 300$. They may use any of the letters A to
# Z and a to z, and upper and lower case differ.
#
# <details><summary>Hint</summary>
#
# Cut each string into its list of windows once. Two such lists can then be walked in step.
#
# </details>


# %% nbgrader={"grade_id": "positional_gram", "solution": true}
def positional_gram(A: list[str], B: list[str], k: int) -> np.ndarray:
    """The number of positions with equal k-mers, for all pairs. Shape (len(A), len(B))."""
    ### BEGIN SOLUTION
    K = np.zeros((len(A), len(B)))
    for start in range(len(A[0]) - k + 1):
        left, right = (np.array([s[start : start + k] for s in side]) for side in (A, B))
        K += left[:, None] == right
    return K
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_positional_gram", "grade": true}
check("positional_gram")

# %% [markdown]
# ## Task 5: the subtree kernel ({{points}})
#
# A tree is a pair `(label, children)`. The label is a string, and the children are a tuple of
# trees, which is empty for a leaf. So $a - b$ is `("-", (("a", ()), ("b", ())))`.
#
# The subtree at a node is that node with all its descendants. The
# [subtree kernel](book:11-structured-kernels#the-subtree-kernel) is
#
# $$k(s, t) = \text{the number of pairs of a node of } s \text{ and a node of } t \text{ with equal subtrees}.$$
#
# Leaves count, and so does the whole tree. The order of children matters. A node may have any number
# of children, and the trees have at most 200 nodes, so recursion is safe. A label has one or more
# letters, digits or arithmetic signs, and upper and lower case differ. A leaf may have the same label
# as a node with children. Look for a method that does not compare every node with every other.
#
# <details><summary>Hint 1: where to start</summary>
#
# List the subtrees of $a \times a + b$ and of $a \times a + a$, one for each node. How many pairs does
# the leaf $a$ contribute, and how could you tell without listing the pairs?
#
# </details>
#
# <details><summary>Hint 2: a census of each tree</summary>
#
# Count how often each subtree occurs in each tree, as you did for k-mers. The subtrees of a tree are the
# tree itself and the subtrees of its children. Python compares nested tuples all the way down, and
# accepts them as keys of a dictionary, so a subtree can be its own key.
#
# </details>
#
# <details><summary>Hint 3: the formula</summary>
#
# Let $\phi_u(t)$ be the number of nodes of $t$ whose subtree is $u$, and let $[t = u]$ be 1 if the two
# are equal and 0 if not. Then
#
# $$\phi_u(t) = [t = u] + \sum_{c \text{ a child of } t} \phi_u(c), \qquad
# k(s, t) = \sum_u \phi_u(s)\,\phi_u(t).$$
#
# Adding two `Counter` objects adds their counts for all $u$ at once.
#
# </details>


# %% nbgrader={"grade_id": "subtree_kernel", "solution": true}
def subtree_kernel(s: tuple, t: tuple) -> int:
    """The number of pairs of equal subtrees, one from each tree, as a single number."""
    ### BEGIN SOLUTION

    def census(tree: tuple) -> Counter:
        return sum(map(census, tree[1]), Counter([tree]))

    in_t = census(t)
    return sum(count * in_t[part] for part, count in census(s).items())
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_subtree_kernel", "grade": true}
check("subtree_kernel")

# %% [markdown]
# A syntax tree records the grammar of a program and, here, none of its names. Compare a function
# with three others.

# %%
if ready("normalise_gram", "subtree_kernel"):
    programs = {
        "original": "def f(xs):\n  s = 0\n  for x in xs:\n    s += x * x\n  return s",
        "renamed": "def energy(v):\n  e = 0\n  for u in v:\n    e += u * u\n  return e",
        "rewritten": "def f(xs):\n  return sum(x**2 for x in xs)",
        "unrelated": "def f(path):\n  with open(path) as file:\n    print(file.read())",
    }
    trees = [datasets.syntax_tree(source) for source in programs.values()]
    shared = np.array([[subtree_kernel(s, t) for t in trees] for s in trees], dtype=float)
    cosines = normalise_gram(shared, shared.diagonal().copy(), shared.diagonal().copy())
    for name, cosine in zip(programs, cosines[0], strict=True):
        print(f"original against {name:10} {cosine:.2f}")

# %% [markdown]
# ## Written question 1 ({{points}})
#
# (a) Why does the renamed function get exactly 1?
#
# (b) The unrelated function also gets a high value. Print `trees[0]` and `trees[3]`. Which subtrees
# are responsible? Propose a change that would lower the value,
# and say why the result is still a kernel.

# %% [markdown] nbgrader={"grade_id": "similar_programs", "solution": true, "grade": true, "points": 2}
# **Your answer on similar programs.**
#
# ### BEGIN SOLUTION
# (a) Names are not in the tree, so the two trees are equal. So are their feature vectors, and the
# cosine of a vector with itself is 1.
#
# (b) The leaves, above all `Name`. It occurs several times in any function, and the kernel
# multiplies the two counts, so it outweighs the large subtrees, which occur once. One could leave
# out the leaves, or weight each subtree by its size. That multiplies each feature by a fixed number,
# so the result is still an inner product of feature vectors.
#
# *Rubric.*
#
# - [0.5] (a) The trees are equal, and so are their features.
# - [0.5] (b) Frequent leaves dominate the kernel.
# - [0.5] (b) Proposes a change that would help.
# - [0.5] (b) Shows its feature map, or cites a closure rule that applies. Subtracting a constant
#   does not qualify.
# ### END SOLUTION

# %% [markdown]
# ## Task 6: one round of relabelling ({{points}})
#
# A graph is a pair `(labels, edges)`. Node `i` has the label `labels[i]`. Each edge is listed once,
# as a pair `(i, j)` with `i < j`, and joins its two nodes in both directions. The edges come in any
# order.
#
# In a round of the
# [Weisfeiler-Lehman method](book:11-structured-kernels#the-weisfeiler-lehman-kernel), every node's
# new label is the pair
#
# $$\bigl(\text{its own label},\; \text{the sorted tuple of its neighbours' labels}\bigr).$$
#
# Keep repeats, and sort as Python's `sorted` does. A carbon between an oxygen and another carbon
# becomes `("C", ("C", "O"))`, and a carbon without neighbours becomes `("C", ())`. A graph has at
# least one node, and may have no edges. The labels in this task's cases are strings of one or more
# letters or digits, and upper and lower case differ. If you do nothing to them but sort, your
# function will also work on its own output, which helps in `wl_gram`.
# Return real tuples for its sake: this task accepts lists in their place, but a `Counter` cannot
# count lists.
#
# <details><summary>Hint</summary>
#
# Give each node an empty list, and pass over the edges once. Beware that `[[]] * n` is the same list
# $n$ times.
#
# </details>


# %% nbgrader={"grade_id": "wl_relabel", "solution": true}
def wl_relabel(labels: tuple, edges: tuple) -> list[tuple]:
    """The new label of each node, in order: a list of pairs (own label, tuple of labels)."""
    ### BEGIN SOLUTION
    seen = [[] for _ in labels]
    for i, j in edges:
        seen[i].append(labels[j])
        seen[j].append(labels[i])
    return [(labels[node], tuple(sorted(near))) for node, near in enumerate(seen)]
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_wl_relabel", "grade": true}
check("wl_relabel")

# %% [markdown]
# ## Task 7: the Weisfeiler-Lehman kernel ({{points}})
#
# Round 0 has the original labels, and each later round relabels the one before. If $n_{r,u}(G)$ nodes
# of $G$ have the label $u$ in round $r$, the
# [kernel](book:11-structured-kernels#the-weisfeiler-lehman-kernel) for $R$ = `rounds` is
#
# $$k(G, H) = \sum_{r=0}^{R}\sum_u n_{r,u}(G)\,n_{r,u}(H).$$
#
# So `rounds=0` compares the original labels alone, and labels of different rounds are never compared.
# Graphs are as in `wl_relabel`, with at most 30 nodes, and `rounds` is at most 3. At that size you
# may keep the labels as nested tuples. If you shorten them to numbers, all the graphs of `A` and `B`
# must share one code book.
#
# <details><summary>Hint</summary>
#
# First turn each graph into a single `Counter` of the labels of all its rounds. Nested tuples from
# different rounds are never equal, but numbers may be, so pair a number with its round. What remains is
# the same computation as in `spectrum_gram`.
#
# </details>


# %% nbgrader={"grade_id": "wl_gram", "solution": true}
def wl_gram(A: list[tuple], B: list[tuple], rounds: int) -> np.ndarray:
    """The Weisfeiler-Lehman kernel of all pairs of graphs. Shape (len(A), len(B))."""
    ### BEGIN SOLUTION

    def census(labels: tuple, edges: tuple) -> Counter:
        found = Counter(labels)
        for _ in range(rounds):
            labels = wl_relabel(labels, edges)
            found += Counter(labels)
        return found

    rows, columns = [census(*graph) for graph in A], [census(*graph) for graph in B]
    return np.array([[sum(g[u] * h[u] for u in g) for h in columns] for g in rows])
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_wl_gram", "grade": true}
check("wl_gram")

# %% [markdown]
# Here are the normalised Gram matrices of 30 real molecules from the MUTAG data of Debnath and
# colleagues. By their atoms alone they are all much alike. Each round draws finer distinctions.

# %%
if ready("normalise_gram", "wl_gram"):
    molecules = datasets.mutag().X[:30]
    figure, panels = plt.subplots(1, 3, figsize=(9, 3.1), sharey=True)
    for panel, depth in zip(panels, (0, 1, 3), strict=True):
        matches = np.array(wl_gram(molecules, molecules, depth), dtype=float)
        cosines = normalise_gram(matches, matches.diagonal().copy(), matches.diagonal().copy())
        image = panel.imshow(cosines, vmin=0.4, vmax=1)
        panel.set(title=f"rounds = {depth}", xlabel="molecule")
    panels[0].set(ylabel="molecule")
    figure.colorbar(image, ax=panels, label="normalised kernel", extend="min")
    plt.show()

# %% [markdown]
# ## Your kernels on DNA
#
# The book looked for the start of an intron. Now find its end. Each string has 60 letters of primate
# DNA, collected by Towell, Noordewier and Shavlik, and is positive if an intron ends after letter 30.
# We hand your Gram matrices to scikit-learn's solver, which never sees a letter. It trains on 200
# strings and is tested on 200 others, half of them positive. With plain loops in your kernels, the
# cell may need some seconds. If it takes minutes, `spectrum_gram` probably compares every window
# with every other: that costs no points, but counting each string's k-mers once is far quicker.

# %%
if ready("spectrum_gram", "normalise_gram", "positional_gram"):
    from sklearn.svm import SVC

    splice = datasets.splice_junctions().pair("IE", "N")
    shuffled = np.random.default_rng(0).permutation(len(splice.y))
    by_class = [shuffled[splice.y[shuffled] == label][:200] for label in (1, -1)]
    chosen = np.column_stack(by_class).ravel()
    dna, is_end = [splice.X[i] for i in chosen], splice.y[chosen]

    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6))
    lengths = [1, 2, 3, 5, 8]
    batches = [dna[start : start + 20] for start in range(0, 400, 20)]
    for name, gram, marker in [
        ("spectrum", spectrum_gram, "o"),
        ("positional", positional_gram, "^"),
    ]:
        errors = []
        for length in lengths:
            own = np.hstack([np.diag(gram(b, b, length)) for b in batches], dtype=float)
            counts = np.array(gram(dna, dna[:200], length), dtype=float)
            cosines = np.asarray(normalise_gram(counts, own, own[:200].copy()))
            machine = SVC(C=10.0, kernel="precomputed").fit(cosines[:200], is_end[:200])
            errors.append(100 * np.mean(machine.predict(cosines[200:]) != is_end[200:]))
        print(f"{name:10} test errors (%) for k = {lengths}: {np.round(errors, 1)}")
        left.plot(lengths, errors, marker=marker, label=name)
    left.set(xlabel="k-mer length", ylabel="test error (%)", ylim=(0, 50))
    left.legend()

    letters = np.array([list(s) for s in dna])[is_end > 0]
    for bases in ("A", "G", "CT"):
        share = 100 * np.isin(letters, list(bases)).mean(axis=0)
        right.plot(range(11, 41), share[10:40], lw=1.5, label=" or ".join(bases))
    right.set(xlabel="position", ylabel="share among the positive strings (%)")
    right.legend(loc=(0.03, 0.3))
    plt.show()

# %% [markdown]
# ## Written question 2 ({{points}})
#
# (a) Prove that the positional function is a kernel, by giving its feature map. How many features
# has it for strings of 60 letters from A, C, G and T when $k = 3$?
#
# (b) Use the right panel to explain why it beats the spectrum kernel for short k-mers.
#
# (c) Why does its error rise again for long k-mers?
#
# (d) Suppose that each string were cut out up to ten letters too early or too late, at random. Which
# of the two kernels would suffer more, and why?

# %% [markdown] nbgrader={"grade_id": "position_in_dna", "solution": true, "grade": true, "points": 4}
# **Your answer on positions in DNA.**
#
# ### BEGIN SOLUTION
# (a) Take a feature for each pair of a position $r$ and a k-mer $u$, equal to 1 if the string shows
# $u$ at $r$ and 0 otherwise. The inner product counts the positions with equal k-mers. For $k = 3$
# there are $58 \cdot 4^3 = 3712$ features.
#
# (b) Almost every positive string has A and G at positions 29 and 30, after a stretch rich in C and
# T. The positional kernel has features for exactly that. AG occurs somewhere in nearly any string, so
# the spectrum can use little more than the overall composition.
#
# (c) Two strings rarely agree in many consecutive letters at the same place, even if both are
# positive. The Gram matrix approaches the identity, and a test string resembles few training strings
# or none.
#
# (d) The positional kernel. The AG would fall on different positions, and so on different features,
# in different strings. A shift changes the spectrum only by the k-mers at the two ends.
#
# *Rubric.*
#
# - [0.5] (a) A feature for each pair of a position and a k-mer.
# - [0.5] (a) There are 3712 of them.
# - [1] (b) The signal lies at a fixed place, which the spectrum cannot locate.
# - [0.5] (c) A test string resembles few training strings, so the machine generalises badly.
# - [0.5] (c) The reason: long matches at the same place are rare.
# - [1] (d) The positional kernel suffers, because the signal moves to other features.
# ### END SOLUTION

# %% [markdown]
# ## An experiment of your own
#
# Why do longer k-mers help at all? Read the question below first, and then work in the next cell.

# %%
# Your experiment. Fix the seed, and keep the running time to some seconds.

# %% [markdown]
# ## Written question 3 ({{points}})
#
# On these strings the positional kernel tends to do better with $k = 2$ or 3 than with $k = 1$. Two
# colleagues disagree about why. One says that *neighbouring* letters mean something together. The other
# says that any $k > 1$ makes the classifier non-linear in the letters, and that groups of positions from
# anywhere in the string would help as much.
#
# Design an experiment on which their predictions differ, and run it in the cell above. Allow half an
# hour. Your marker reads only your answer, so give the design, the numbers and the conclusion in words.
#
# (a) What did you vary, what did you hold fixed, and how did you repeat it? What does each colleague
# predict?
#
# (b) Give your results, with a measure of their spread.
#
# (c) Who is right? Say also what your experiment leaves open.
#
# <details><summary>Hint 1: where to start</summary>
#
# You need no new kernel. What could you do to the strings that changes which letters are neighbours,
# and yet loses nothing that they say about the label?
#
# </details>
#
# <details><summary>Hint 2: a control that you can check</summary>
#
# If your change is of the right kind, it leaves the Gram matrix for $k = 1$ exactly as it was. The cell
# that drew the two panels shows how to sample strings and train on them. One test set of 200 strings
# measures an error to only about two percentage points, so repeat, and compare on the same samples.
#
# </details>
#
# <details><summary>Hint 3: one design</summary>
#
# Reorder the 60 positions at random, in the same way for every string. Measure how much a larger $k$
# gains over $k = 1$, before and after. Repeat with new samples and new orders.
#
# </details>

# %% [markdown] nbgrader={"grade_id": "neighbouring_letters", "solution": true, "grade": true, "points": 3}
# **Your answer on neighbouring letters.**
#
# ### BEGIN SOLUTION
# (a) I shuffled the 60 positions, in the same way in every string. That keeps all the information, and
# the number of features, but a window now joins unrelated places. The first colleague predicts that the
# gain over $k = 1$ disappears, the second that it stays. I drew 20 balanced samples of 200 training and
# 400 test strings, each with a new shuffle, and used each for both versions and all $k$, with the
# normalised kernel and $C = 10$.
#
# (b) For $k = 1, 2, 3$ the mean errors were 7.2, 3.8 and 3.9% on the intact strings, and 7.2, 6.8 and
# 8.4% on the shuffled ones. Sample by sample, the gain of $k = 2$ over $k = 1$ was $3.4 \pm 0.3$ points
# intact and $0.4 \pm 0.3$ shuffled (mean and standard error). For $k = 3$ it was $3.3 \pm 0.3$ and
# $-1.2 \pm 0.4$.
#
# (c) The first colleague. Random groups give no clear gain, and random triples do harm. The experiment
# does not say which neighbours matter: it may be the one pair AG. Nor does it rule out that a few well
# chosen distant pairs would help, or that random ones would with far more data.
#
# *Rubric.*
#
# - [1] (a) A control that parts neighbours and keeps the information, such as one shuffle of the
#   positions for all strings. A shuffle of its own for each string does not qualify.
# - [0.5] (a) A fair comparison: the same samples and settings for both versions, tested on unseen strings.
# - [0.5] (b) Errors for some $k > 1$, with and without the change.
# - [0.5] (b) A spread over repeated samples or shuffles.
# - [0.5] (c) A conclusion that follows from the student's own numbers and their spread, with one limit.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Restart the kernel and run all cells. This last one lists where you stand. Then save the
# notebook, and hand in this one file.

# %%
summary()
