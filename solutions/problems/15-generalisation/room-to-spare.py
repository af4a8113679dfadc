from itertools import accumulate

from slmcourse.problems import Fraction, Instance, Plot, choice, dot, number, problem, signed_sum

SAME = "stays the same"


def outcome(first, second, risk):
    return f"The first term {first}, the second {second}, and the risk {risk}."


@problem("A bound from the margins", kind="picture", minutes=10, marks=7)
def draw(rng):
    B, root = rng.choice([4, 5]), rng.choice([40, 50, 100])
    N, reach = root**2, Fraction(1, B)
    twentieths = [-1, *sorted(rng.sample(range(1, 20 // B), 2)), rng.choice([6, 7])]
    distances = [Fraction(n, 20) for n in twentieths]
    tenths = [1, rng.randint(1, 2), rng.randint(1, 3)]
    shares = [Fraction(n, 10) for n in (*tenths, 10 - sum(tenths))]
    heights = list(accumulate(shares))
    ramps = [1, 1 - B * distances[1], 1 - B * distances[2], 0]
    mean, middle, last = dot(shares, ramps), Fraction(2 * B, root), Fraction(2, root)
    terms = signed_sum([float(mean), float(middle), float(last)])
    factor, scale, first, second = rng.choice(
        [(2, "double", "falls", "rises"), (0.5, "halve", "rises", "falls")]
    )

    figure = Plot(
        "A staircase starts at 0, and jumps at the distances <<distances>> to the heights <<heights>>.",
        (-0.1, 0.4),
        (0, 1.1),
        labels=("distance", "share at or below it"),
        steps=(0.05, 0.1),
        same_scale=False,
    )
    steps = zip(distances, heights, shares, strict=True)
    figure.line([(-0.1, 0), *((d, h - s * up) for d, h, s in steps for up in (1, 0)), (0.4, 1)])
    figure.solution()
    figure.line([(reach, 0), (reach, 1.1)], "dashed")

    def check():
        import numpy as np

        from slmlib import generalisation

        sample = np.repeat(np.array(distances, float), [int(10 * share) for share in shares])
        loss, scaled = (generalisation.ramp(norm * sample).mean() for norm in (B, factor * B))
        # The library's bound covers every B at once, and pays for that with a factor B(B + 1).
        delta = B * (B + 1) * np.exp(-8)
        bound = generalisation.margin_bound(np.tile(B * sample, N // 10), B, 1, delta=delta)
        moves = ("rises" if change > 0 else "falls" for change in (scaled - loss, factor - 1))
        return [loss, bound, {outcome(*moves, SAME)}]

    return Instance(
        r"""
        A classifier $f = \mathbf{w}^\top\boldsymbol{\phi}$ is trained on $N = <<N>>$ independent
        examples. No feature vector is longer than $r = 1$, and the weights have the length
        $B = <<B>>$, which was fixed in advance. The margins are $m_i = y_if(\mathbf{x}_i)$. The
        figure shows the share of the examples whose signed distance $m_i/\lVert\mathbf{w}\rVert$ is
        at or below each value. With probability at least $1 - \delta$,
        $$\mathcal{R}(f) \le \frac1N\sum_i \operatorname{ramp}(m_i) + \frac{2Br}{\sqrt N}
        + \sqrt{\frac{\ln(1/\delta)}{2N}},$$
        where $\operatorname{ramp}(m) = \min(1, [1 - m]_+)$.
        """,
        [
            number(
                "Find the first term, the mean ramp loss.",
                r"\text{mean ramp}",
                mean,
                exact="<<float(mean)>>",
                solution=r"""
                The jumps put the shares $<<[float(s) for s in shares]>>$ of the examples at the
                distances $<<[float(d) for d in distances]>>$. A margin is <<B>> times a distance,
                so the ramp losses are $<<[float(v) for v in ramps]>>$. Weighted by the shares, they
                average $<<float(mean)>>$.
                """,
                marks=[
                    (1, "Reads the shares from the jumps."),
                    (1, "Turns distances into margins."),
                    (1, "The mean, with the loss cut off at 1."),
                ],
                slips=[
                    (
                        mean + Fraction(B, 200),
                        "That is the hinge. The ramp charges an error only 1.",
                    ),
                    (heights[2], "A correct example with a margin below 1 counts only in part."),
                    (
                        shares[0],
                        "That is the training error. Small positive margins cost something too.",
                    ),
                ],
            ),
            number(
                r"Evaluate the bound for $\delta = e^{-8}$.",
                r"\text{bound}",
                mean + middle + last,
                exact="<<float(mean + middle + last)>>",
                solution=r"""
                Here $\sqrt N = <<root>>$, and the last term is $\sqrt{4/N}$. The three terms add up
                to $<<terms>> = <<float(mean + middle + last)>>$.
                """,
                marks=[(1, "The other two terms."), (1, "The bound.")],
                slips=[(mean + middle / 2 + last, "The middle term has a factor 2.")],
            ),
            choice(
                "What changes if we <<scale>> both the weights and the $B$ that is fixed in advance?",
                outcome(first, second, SAME),
                solution="""
                Every score keeps its sign, so the classifier and its risk are the same. The errors
                still cost 1 each, but the positive margins <<scale>>, and some of them lie below 1.
                So the mean ramp loss <<first>>. The second term <<scale>>s with $B$.
                """,
                marks=[
                    (1, "The risk is unchanged."),
                    (1, "The two terms move in opposite directions."),
                ],
                slips=[
                    (outcome(first, second, "rises"), "Scaling the weights changes no prediction."),
                    (
                        outcome(SAME, second, SAME),
                        "The distances stay the same, but the ramp sees the margins.",
                    ),
                    (
                        outcome(SAME, second, "rises"),
                        "The margins <<scale>>, and no prediction changes.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
        figure,
    )
