from math import log2

from slmcourse.problems import Fraction, Instance, Plot, need, number, problem


@problem("Two runs with fixed steps", kind="picture", minutes=10, marks=6)
def draw(rng):
    slopes, floors = rng.sample([1, 2, 4], 2), rng.sample(range(2, 6), 2)
    first = rng.choice([16, 32, 64])
    faster, higher = Fraction(slopes[1], slopes[0]), Fraction(2) ** (floors[1] - floors[0])
    second = first * faster / higher
    need(abs(floors[0] - floors[1]) <= 2 and second != first)
    alt = """Two curves start at 12. Curve A falls by <<slopes[0]>> in each thousand updates, and levels
    off at <<floors[0]>>. Curve B falls by <<slopes[1]>>, and levels off at <<floors[1]>>."""
    figure = Plot(alt, (0, 16), (0, 12), labels=("updates, in thousands", "log₂ of the excess"))

    def height(t, run):
        return log2(2 ** (12 - slopes[run] * t) + 2 ** floors[run])

    for run, style in enumerate(["solid", "dashed"]):
        figure.curve(lambda t, run=run: height(t, run), style)
        figure.text((14.5, floors[run]), "AB"[run])

    def check():
        from itertools import product

        # Search the settings for those whose formula gives the curve that was drawn.
        rate = 1 - 2 ** (-slopes[0] / 1000)

        def fits(ratio, M):
            floor = 2 ** floors[0] * ratio * first / M
            return all(
                abs(log2(4096 * (1 - ratio * rate) ** (1000 * t) + floor) - height(t, 1)) < 0.05
                for t in range(17)
            )

        ((ratio, M),) = [
            pair
            for pair in product([2.0**i for i in range(-3, 12)], repeat=2)
            if pair[0] < 9 and fits(*pair)
        ]
        return [ratio, M, M / first / ratio]

    return Instance(
        r"""
        Two runs of stochastic gradient descent on one problem have fixed steps $\eta$, and batches
        of $M$ drawn with replacement. Suppose that the expected excess after $t$ updates is
        $$(1 - \eta\mu)^t\Delta_0 + K\eta/M,$$
        where $\mu$, $\Delta_0$ and $K$ are the same for both, and $\eta\mu$ is tiny. Run A (solid)
        has $M = <<first>>$. Each answer is a power of 2, such as $\frac18$ or 8.
        """,
        [
            number(
                "Find the step of run B (dashed), divided by that of run A.",
                r"\eta_B/\eta_A",
                faster,
                solution=r"""
                At first the logarithm falls by $-\log_2(1 - \eta\mu)$ in each update, which is
                nearly proportional to $\eta$. In a thousand updates A falls by <<slopes[0]>>, and B
                by <<slopes[1]>>.
                """,
                marks=[(1, r"The early slope is proportional to $\eta$."), (1, "The ratio.")],
                slips=[(1 / faster, "The longer step gives the steeper fall.")],
            ),
            number(
                "Find the batch size of run B.",
                "M_B",
                second,
                solution=r"""
                The curves level off at $2^<<floors[0]>>$ and $2^<<floors[1]>>$, so B's $\eta/M$ is
                $<<higher>>$ times A's. Its step is $<<faster>>$ times as long, so its batch is
                $<<faster / higher>>$ times as large.
                """,
                marks=[(1, "The ratio of the floors."), (1, "The batch size.")],
                slips=[(first / higher, "The floor depends on the step as well as on the batch.")],
            ),
            number(
                """
                Early on, far above the floors, how many examples does B read to halve the excess,
                for each one that A reads?
                """,
                r"\text{ratio}",
                1 / higher,
                solution=r"""
                The number of updates is proportional to $1/\eta$, and each reads $M$ examples. So
                the work is proportional to $M/\eta$, and inversely proportional to the floor.
                """,
                marks=[(1, "Multiplies the updates by the batch size."), (1, "The ratio.")],
                slips=[(1 / faster, "That is the ratio of the updates, which differ in cost.")],
            ),
        ],
        check,
        locals(),
        figure,
    )
