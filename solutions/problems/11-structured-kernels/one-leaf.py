from slmcourse.problems import Fraction, Instance, number, problem, written


@problem("One leaf renamed", kind="proof", minutes=17, marks=10, hard=True, exam_only=True)
def draw(rng):
    depth = rng.randint(3, 12)
    width, height = rng.choice([(2, 3), (2, 4), (3, 2), (3, 3), (4, 2), (5, 2)])
    counts = [width**level for level in range(height + 1)]
    own, cross = sum(n**2 for n in counts), sum(n * (n - 1) for n in counts)
    products = " + ".join(rf"{n} \cdot {n - 1}" for n in counts)

    def check():
        from slmlib import kernels, svm

        def pair(width, height, full):
            old, new = ("a", ()), ("b", ())
            for _ in range(height):
                others = [old if full else ("a", ())] * (width - 1)
                old, new = ("a", (old, *others)), ("a", (new, *others))
            return kernels.gram(kernels.Subtree(), [old, new])

        fit = svm.hard_margin_dual(pair(2, depth, False), [1, -1], kernel="precomputed")
        return [fit.norm**2, pair(width, height, True)[0, 1]]

    return Instance(
        r"""
        In a tree with labelled nodes and ordered children, the *subtree* at a node is that node with
        all of its descendants. The subtree kernel $k$ has a feature $\phi_u$ for each tree $u$, which
        counts the nodes whose subtree equals $u$.

        A leaf of the tree $T$ has the depth $d$, so $d$ edges lead to it from the root. Giving this
        leaf a new label, which occurs nowhere in $T$, makes the tree $T'$.
        """,
        [
            written(
                r"Prove that $\lVert\boldsymbol{\phi}(T) - \boldsymbol{\phi}(T')\rVert^2 = 2(d + 1)$.",
                solution=r"""
                A node's subtree changes exactly when it contains the leaf, that is, for the $d + 1$
                nodes on the path from the root to the leaf. Each of them takes 1 from the count of
                its old subtree, and adds 1 to that of its new one.

                The old subtrees differ from each other, since their sizes fall along the path, and
                so do the new ones. No new one equals an old one, since it contains the new label.
                So $2(d + 1)$ different features change, each by 1, and the rest stay as they were.
                """,
                marks=[
                    (2, "Exactly the subtrees on the path change."),
                    (1, "The subtrees on one path are all different."),
                    (1, "No new subtree equals an old one."),
                    (1, "Sums the squared changes."),
                ],
                slips=[
                    "Counting the changes without showing that they fall on different features."
                ],
            ),
            number(
                r"""
                Let $d = <<depth>>$. A linear score on these features, with an offset, is at least $1$
                on $T$ and at most $-1$ on $T'$. How small can the squared length of its weights be?
                """,
                r"\lVert\mathbf{w}\rVert^2",
                Fraction(2, depth + 1),
                solution=r"""
                The scores differ by at least 2, so by the Cauchy-Schwarz inequality
                $4 \le \lVert\mathbf{w}\rVert^2 \cdot <<2 * (depth + 1)>>$. Weights along the
                difference of the two feature vectors give equality.
                """,
                marks=[(1, "Relates the weights to the distance."), (1, "The value.")],
                slips=[
                    (Fraction(1, 2 * (depth + 1)), "The two scores differ by 2, not by 1."),
                    (Fraction(1, depth + 1), r"That is $\frac12\lVert\mathbf{w}\rVert^2$."),
                ],
            ),
            number(
                r"""
                In another tree $T$, all nodes have the same label, every leaf has the depth
                <<height>>, and each node that is not a leaf has <<width>> children. One leaf is renamed as before.
                Find the kernel of the two trees.
                """,
                "k(T, T')",
                cross,
                solution=r"""
                The nodes of one level have equal subtrees, so from the root down, the features of $T$
                are $<<counts>>$. In $T'$ each of these is smaller by 1, and the new subtrees match
                nothing in $T$. So the kernel is $<<products>>$.
                """,
                marks=[(1, "The features of $T$."), (1, "Those of $T'$."), (1, "The value.")],
                slips=[
                    (own - counts[-1], "The subtrees of all the leaf's ancestors change too."),
                    (
                        own - height - 1,
                        "A changed node loses a match with every node of its level.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
