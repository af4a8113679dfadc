from slmcourse.problems import Fraction, Instance, need, number, problem, vector


@problem("Walks on two stars", kind="computing", minutes=17, marks=10, hard=True)
def draw(rng):
    first, second = [sorted(rng.choices("NOS", k=rng.choice([3, 4]))) for _ in range(2)]
    n, delta = sum(map(second.count, first)), Fraction(1, rng.choice([3, 4]))
    need(3 <= n <= 8 and first != second and min(len(set(first)), len(set(second))) > 1)
    ratio = n * delta**2
    total = (n + 1 + 2 * n * delta) / (1 - ratio)
    products = " + ".join(
        rf"{first.count(u)} \cdot {second.count(u)}" for u in sorted({*first} & {*second})
    )

    def check():
        import numpy as np

        from slmlib import kernels

        G, H = [
            kernels.Graph(["C", *tips], [(0, i + 1) for i in range(len(tips))])
            for tips in (first, second)
        ]
        sums = [kernels.RandomWalk(length)([G], [H]).item() for length in range(3)]
        equal = np.equal.outer(G.labels, H.labels).ravel()
        A = np.kron(G.adjacency(), H.adjacency())[np.ix_(equal, equal)]
        limit = np.linalg.inv(np.eye(len(A)) - float(delta) * A).sum()
        return [np.diff([0, *sums]), np.linalg.eigvalsh(A).max() ** -2, limit]

    return Instance(
        r"""
        Each of the graphs $G$ and $H$ is a star: a centre with the label C, joined by one edge to
        each of its leaves. The leaves of $G$ have the labels <<", ".join(first)>>, and those of $H$
        have <<", ".join(second)>>.

        A walk of length $l$ is a sequence of $l + 1$ nodes, each joined to the next. It may revisit
        nodes, and its direction matters. Let $n_l$ be the number of pairs, made of a walk of length
        $l$ in $G$ and one in $H$, that read the same labels. The random-walk kernel is
        $k(G, H) = \sum_{l=0}^\infty \delta^l n_l$, with $\delta > 0$.
        """,
        [
            vector(
                "Count the matching pairs of lengths 0, 1 and 2.",
                ["n_0", "n_1", "n_2"],
                [n + 1, 2 * n, n**2 + n],
                solution=r"""
                Matching pairs of walks are the walks of the product graph, whose nodes are the pairs
                of nodes with equal labels. It is again a star, with $<<products>> = <<n>>$ leaves.
                So it has <<n + 1>> nodes, and <<n>> edges that can each be walked in two directions.
                Of the walks of length 2, <<n**2>> go from leaf to leaf and <<n>> from centre to centre.
                """,
                marks=[
                    (2, "The product graph, or counts by labels."),
                    (1, "$n_0$ and $n_1$."),
                    (1, "$n_2$."),
                ],
                slips=[
                    ([n + 1, n, n**2 + n], "Each edge can be walked in both directions."),
                    (
                        [n + 1, 2 * n, n**2],
                        "A walk can also go from the centre to a leaf and back.",
                    ),
                ],
            ),
            number(
                r"The series converges exactly when $\delta^2 < c$. Find $c$.",
                "c",
                Fraction(1, n),
                solution=r"""
                In the product graph, one of any two consecutive steps goes to the centre, with no
                choice, and the other to any of the <<n>> leaves. So $n_{l+2} = <<n>>n_l$, and the even
                and the odd terms each form a geometric series with the ratio $<<n>>\delta^2$.
                """,
                marks=[(2, "Relates $n_{l+2}$ to $n_l$."), (1, "The condition on the ratio.")],
                slips=[
                    (Fraction(1, n**2), "Only every second step has a choice of leaves."),
                    (
                        1,
                        "The number of pairs grows with the length, and the decay must outweigh it.",
                    ),
                ],
            ),
            number(
                r"Find the kernel for $\delta = <<delta>>$.",
                "k(G, H)",
                total,
                solution=r"""
                The two series start with $n_0 = <<n + 1>>$ and $\delta n_1 = <<2 * n * delta>>$, and
                both have the ratio $<<ratio>>$. So we divide $<<n + 1 + 2 * n * delta>>$ by
                $<<1 - ratio>>$.
                """,
                marks=[
                    (1, "Splits even from odd lengths."),
                    (1, "Sums the series."),
                    (1, "The value."),
                ],
                slips=[
                    ((n + 1) / (1 - ratio), "That is the sum over the even lengths alone."),
                    (total - n - 1, "The sum starts with the walks of length 0."),
                ],
            ),
        ],
        check,
        locals(),
    )
