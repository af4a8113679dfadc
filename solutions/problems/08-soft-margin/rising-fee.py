from slmcourse.problems import Fraction, Instance, need, number, problem, tidy, vector


@problem("Four examples and a rising fee", kind="computing", minutes=18, marks=10, hard=True)
def draw(rng):
    span = rng.choice([4, 5, 6])
    x1 = rng.choice([-4, -3, -2, -1, 1, 2])
    x2, x3 = sorted(rng.sample(range(x1 + 1, x1 + span), 2))
    x4, overlap = x1 + span, x3 - x2
    pull = span - overlap
    small, large = Fraction(1, rng.choice([8, 10, 12, 20])), rng.choice([1, 2, 3])
    limit, w = Fraction(2, span * pull), small * pull
    r = [label - w * x for x, label in [(x1, -1), (x2, 1), (x3, -1), (x4, 1)]]
    final = Fraction(2, span)
    a = (final + large * overlap) / span
    need(small < limit and x4 and r[0] and r[3] and tidy(a, denominator=25))

    def check():
        import numpy as np

        from slmlib import svm

        X, y = [[x1], [x2], [x3], [x4]], [-1, 1, -1, 1]

        def room(C):  # linear in C, and negative once no offset fits
            residuals = y - np.ravel(X) * svm.weights_from_alpha([C] * 4, X, y)
            return residuals[1::2].min() - residuals[::2].max()

        assert svm.duality_gap([float(small)] * 4, X, y, C=float(small)) < 1e-9
        ends = svm.offset_interval([float(small)] * 4, X, y, C=float(small))
        fit = svm.soft_margin_dual(X, y, C=large)
        assert fit.margins[1:3].max() < 1  # so the multipliers are unique
        return [ends, room(0) / (room(0) - room(1)), [*fit.w, fit.alpha[0]]]

    return Instance(
        r"""
        On the real line, $x_1 = <<x1>>$ and $x_3 = <<x3>>$ are negative examples, and
        $x_2 = <<x2>>$ and $x_4 = <<x4>>$ are positive. A soft-margin support vector machine
        minimises $\frac12 w^2 + C\sum_i \max(1 - m_i, 0)$, with the margins $m_i = y_i(wx_i + b)$.
        Its multipliers satisfy $0 \le \alpha_i \le C$ and $\sum_i \alpha_i y_i = 0$, and give
        $w = \sum_i \alpha_i y_i x_i$.
        """,
        [
            vector(
                r"""
                For $C = <<small>>$, all four multipliers equal $C$. Find the least and the greatest
                optimal offset.
                """,
                [r"b_{\min}", r"b_{\max}"],
                [r[0], r[3]],
                solution=r"""
                Here $w = C(x_2 + x_4 - x_1 - x_3) = <<pull>>C = <<w>>$. A multiplier at $C$ demands
                only $m_i \le 1$. With the residuals $r_i = y_i - wx_i$, which are $<<r>>$, that says
                $b \ge r_i$ for a negative example and $b \le r_i$ for a positive one. The outer
                examples give the tighter bounds, $r_1 \le b \le r_4$.
                """,
                marks=[
                    (1, "The weight."),
                    (1, r"Knows that $\alpha_i = C$ demands $m_i \le 1$."),
                    (1, "The interval."),
                ],
                slips=[
                    ([r[2], r[1]], "All four margins must be at most 1, and the outer two bind."),
                    (
                        [-1 + w * x1, 1 + w * x4],
                        "Solving $wx_i + b = y_i$ for the offset gives $y_i - wx_i$.",
                    ),
                ],
            ),
            number(
                "Find the largest $C$ at which all four multipliers equal $C$.",
                "C",
                limit,
                solution=r"""
                These multipliers are optimal for as long as some offset fits, that is, while
                $-1 - wx_1 \le 1 - wx_4$. This says $<<span>>w \le 2$, and $w = <<pull>>C$.
                """,
                marks=[
                    (1, "Sees that the interval of offsets must not be empty."),
                    (1, "Writes that as an inequality in $C$."),
                    (1, "The value."),
                ],
                slips=[
                    (final, "That is the weight at which the interval closes. Find its $C$."),
                    (limit / 2, "From one edge of the band to the other, the score changes by 2."),
                ],
            ),
            vector(
                "Now let $C = <<large>>$. Find the weight and the first multiplier.",
                ["w", r"\alpha_1"],
                [final, a],
                solution=r"""
                The outer examples have reached the edges, so try them as free support vectors.
                Then $w(x_4 - x_1) = 2$, and $w = <<final>>$. The inner two lie inside the band, so
                $\alpha_2 = \alpha_3 = C$, and balance gives $\alpha_4 = \alpha_1$. Stationarity reads
                $<<final>> = <<span>>\alpha_1 - <<large * overlap>>$. Its solution lies between 0 and
                $C$, so all the KKT conditions hold.
                """,
                marks=[
                    (1, "Puts the outer examples on the edges, and finds $w$."),
                    (1, "Keeps the inner multipliers at $C$."),
                    (1, "Uses balance and stationarity."),
                    (1, r"Finds $\alpha_1$, and checks that it is in the box."),
                ],
                slips=[
                    (
                        [final, final / span],
                        "The inner examples still count in $w$, each with $C$.",
                    ),
                    (
                        [large * pull, large],
                        "At this $C$ the outer multipliers have left the bound.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
