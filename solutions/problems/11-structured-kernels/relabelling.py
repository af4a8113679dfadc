from collections import Counter

from slmcourse.problems import Instance, Plot, need, number, problem, table

PLACES = [(1, 1), (3, 1), (3, 3), (2, 4), (1, 3)]
EDGES = [(0, 1), (1, 2), (2, 3), (3, 4), (0, 4), (2, 4), (0, 2)]  # no two of them cross


def relabelled(labels, edges, keep=list):
    around = [[labels[a + b - v] for a, b in edges if v in (a, b)] for v in range(5)]
    return [
        f"{own}({', '.join(sorted(keep(near)))})" for own, near in zip(labels, around, strict=True)
    ]


def matches(first, second):
    return sum(map(second.count, first))


@problem("Two graphs, relabelled", kind="picture", minutes=9, marks=6)
def draw(rng):
    graphs = [
        (rng.sample(["C", "T", *rng.choices("CT", k=3)], 5), sorted(rng.sample(EDGES, 5)))
        for _ in range(2)
    ]
    need(all(len({v for edge in edges for v in edge}) == 5 for _, edges in graphs))
    (g0, g_edges), (h0, h_edges) = graphs
    g1, h1 = [relabelled(*graph) for graph in graphs]
    k0, k1 = matches(g0, h0), matches(g1, h1)
    as_sets = matches(*[relabelled(*graph, keep=set) for graph in graphs])
    own = matches(g0, g0), matches(g1, g1)
    need(k1 >= 2 and own[1] > 5 and g_edges != h_edges)
    counts = table(
        ["label", "in $G$", "in $H$"], *[[u, g1.count(u), h1.count(u)] for u in sorted({*g1, *h1})]
    )
    squares = [" + ".join(f"{n}^2" for n in sorted(Counter(g).values())) for g in (g0, g1)]

    figure = Plot(
        """Two graphs on the nodes 0 to 4. G has the labels <<g0>> and the edges <<g_edges>>. H has
        the labels <<h0>> and the edges <<h_edges>>.""",
        (0.2, 7.8),
        (0.3, 4.7),
        labels=("", ""),
        steps=(10, 10),
    )
    for shift, name, (labels, edges) in zip((0, 4), "GH", graphs, strict=True):
        places = [(x + shift, y) for x, y in PLACES]
        for edge in edges:
            figure.line([places[v] for v in edge])
        for place, label in zip(places, labels, strict=True):
            figure.points([place], "positive" if label == "C" else "negative")
        figure.text((shift + 0.6, 4), name)

    def check():
        from slmlib import kernels

        G, H = [kernels.Graph(*graph) for graph in graphs]
        return [kernels.WeisfeilerLehman(R)([G], [other]) for R, other in [(0, H), (1, H), (1, G)]]

    return Instance(
        r"""
        The nodes of the graphs $G$ and $H$ start with the label C (a circle) or T (a triangle). In
        each round of relabelling, every node takes as its new label its old one, together with the
        sorted list of its neighbours' old labels, repeats included. Round 0 is the start. The
        Weisfeiler-Lehman kernel $k_R$ has a feature for each label in rounds 0 to $R$, which counts
        the nodes with that label. The kernel is not normalised.
        """,
        [
            number(
                "Find the kernel of the two graphs with no relabelling.",
                "k_0(G, H)",
                k0,
                solution=r"""
                Multiply the numbers of circles, and of triangles:
                $<<g0.count("C")>> \cdot <<h0.count("C")>> + <<g0.count("T")>> \cdot <<h0.count("T")>>$.
                """,
                marks=[(1, "The value.")],
                slips=[((Counter(g0) & Counter(h0)).total(), "Every pair of equal labels counts.")],
            ),
            number(
                "Find their kernel with one round.",
                "k_1(G, H)",
                k0 + k1,
                solution="""
                Round 1 has these labels, with the neighbours in brackets. The products of the counts
                sum to <<k1>>, which we add to the <<k0>> of round 0.

                <<counts>>
                """,
                marks=[(2, "Relabels both graphs."), (1, "Sums over both rounds.")],
                slips=[
                    (k1, "That is round 1 alone. The kernel also counts round 0."),
                    (k0 + as_sets, "Two neighbours with the same label differ from one."),
                ],
            ),
            number(
                "Find the kernel of $G$ with itself, with one round.",
                "k_1(G, G)",
                sum(own),
                solution="Round 0 gives $<<squares[0]>>$, and round 1 gives $<<squares[1]>>$.",
                marks=[(1, "Squares the counts."), (1, "The value.")],
                slips=[
                    (10, "A node matches every node with its label, and not only itself."),
                    (own[1], "That is round 1 alone. The kernel also counts round 0."),
                ],
            ),
        ],
        check,
        locals(),
        figure,
    )
