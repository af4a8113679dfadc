from itertools import combinations

from slmcourse.problems import Instance, Plot, choice, need, number, problem, signed_sum

NAMES = "KLMNPQ"
PLACES = [(1, 3), (3, 5), (6, 5), (8, 3), (6, 1), (3, 1)]
PAIRS = list(combinations(range(6), 2))


def named(pair):
    return " and ".join(NAMES[v] for v in pair)


@problem("What a graph network can see", kind="picture", minutes=10, marks=6)
def draw(rng):
    edges = sorted(rng.sample(PAIRS, rng.choice([6, 7])))
    around = [[u + w - v for u, w in edges if v in (u, w)] for v in range(6)]
    degree = [len(others) for others in around]
    seen = [sorted(degree[u] for u in others) for others in around]
    twins = [(u, v) for u, v in PAIRS if seen[u] == seen[v]]
    alike = [(u, v) for u, v in PAIRS if degree[u] == degree[v] and seen[u] != seen[v]]
    need(min(degree) > 0 and twins and len(alike) > 1)
    a, node = rng.randint(2, 3), rng.choice([v for v in range(6) if degree[v] > 1])
    first = [a + d for d in degree]
    messages = [first[u] for u in around[node]]
    second = a * first[node] + sum(messages)
    links = ", ".join(NAMES[u] + NAMES[v] for u, v in edges)
    lists = "; ".join(
        f"{name}: {', '.join(map(str, s))}" for name, s in zip(NAMES, seen, strict=True)
    )
    received = signed_sum(messages)

    figure = Plot(
        "A graph on the nodes K, L, M, N, P and Q, with the edges <<links>>.",
        (0.1, 8.9),
        (0.1, 5.9),
        labels=("", ""),
        steps=(10, 10),  # no grid
    )
    for u, v in edges:
        figure.line([PLACES[u], PLACES[v]])
    figure.points(PLACES, "positive")
    for name, (x, y) in zip(NAMES, PLACES, strict=True):
        figure.text((x - 0.7 * (x == 1), y - 0.7 * (y == 1)), name)

    def check():
        import numpy as np

        from slmlib import kernels

        graph = kernels.Graph(["C"] * 6, edges)
        step = a * np.eye(6) + graph.adjacency()
        parts = [len(kernels.WeisfeilerLehman(t).parts([graph])) for t in (1, 2)]
        h = np.ones((6, 1))
        for size in (1, 64):
            A, B = np.random.default_rng(size).normal(size=(2, size, 64))
            h = np.maximum(h @ A + graph.adjacency() @ h @ B, 0)
        offered = {named(pair) for pair in (twins[0], *alike[:2])}
        same = {named((u, v)) for u, v in PAIRS if np.allclose(h[u], h[v])}
        return [(step @ step).sum(axis=1)[node], parts[1] - parts[0], same & offered]

    return Instance(
        r"""
        The six nodes of this graph all start with the same label. (A crossing of two edges is not a
        node.) In a message-passing network, each node $v$ holds a vector $\mathbf{h}_v$, and at
        first these are all equal. A layer replaces them, all at once, by
        $[A\mathbf{h}_v + B\sum_u \mathbf{h}_u]_+$, where $u$ runs over the neighbours of $v$.
        """,
        [
            number(
                """
                Let the vectors be single numbers that start at 1, with $A = <<a>>$ and $B = 1$ in
                every layer. Find the number at <<NAMES[node]>> after two layers.
                """,
                r"h_{\mathrm{<<NAMES[node]>>}}",
                second,
                solution=r"""
                After one layer a node holds <<a>> plus its degree, which from K to Q gives
                $<<first>>$. The second layer gives <<NAMES[node]>> the number
                $<<a>> \cdot <<first[node]>> + <<received>>$.
                """,
                marks=[(1, "The first layer."), (1, "The second.")],
                slips=[
                    (sum(messages), "A node keeps its own number too, multiplied by $A$."),
                    (
                        a * first[node] + degree[node],
                        "The neighbours' numbers have changed as well.",
                    ),
                ],
            ),
            number(
                "How many different labels do the nodes have after two rounds of Weisfeiler-Lehman?",
                r"\text{labels}",
                len(set(map(tuple, seen))),
                solution="""
                The first round labels a node by its degree, and the second by the sorted degrees of
                its neighbours as well. These are <<lists>>. Count the different lists.
                """,
                marks=[(1, "Compares the neighbours' degrees."), (1, "The count.")],
                slips=[(len(set(degree)), "That is the count after one round.")],
            ),
            choice(
                "Which of these pairs of nodes has equal vectors after two layers, whatever the matrices and their sizes?",
                named(twins[0]),
                solution="""
                Nodes with the same label after two rounds have the same vector after two layers,
                since their own vectors and their neighbours' agree after one. That holds
                for <<named(twins[0])>>. In the other pairs offered, the neighbours' degrees differ,
                and suitable matrices detect that.
                """,
                marks=[(1, "Links layers to rounds."), (1, "The pair.")],
                slips=[
                    (named(pair), "Equal degrees keep two nodes alike for one layer only.")
                    for pair in alike[:2]
                ],
                in_order=True,
            ),
        ],
        check,
        locals(),
        figure,
    )
