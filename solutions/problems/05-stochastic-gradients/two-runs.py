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
        import numpy as np

        # The exact expected excess of SGD on a parabola, scaled so that run A is the one drawn.
        t, first_keep = np.arange(16001), 2 ** (-slopes[0] / 1000)
        noise = 2 ** floors[0] * (1 - first_keep) * first
        runs = {}
        for step in 2.0 ** np.arange(-3, 4):
            kept = (1 - step * (1 - np.sqrt(first_keep))) ** (2 * t)
            added = noise * step**2 * (np.cumsum(kept) - kept)
            runs |= {(step, M): 4096 * kept + added / M for M in 2.0 ** np.arange(-1, 12)}

        def drawn(run):
            curve = [height(thousands, run) for thousands in range(17)]
            (found,) = [k for k, v in runs.items() if max(abs(np.log2(v[::1000]) - curve)) < 0.05]
            return found

        a, b = drawn(0), drawn(1)
        read = [M * np.argmax(runs[step, M] <= 2048) for step, M in (a, b)]
        return [b[0] / a[0], b[1], 2.0 ** round(log2(read[1] / read[0]))]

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
                Count the examples that each run reads until the excess is half what it was at the
                start. Find B's count, divided by A's.
                """,
                r"\text{ratio}",
                1 / higher,
                solution=r"""
                Well above the floor, the number of updates is proportional to $1/\eta$, and each
                reads $M$ examples. So the count is proportional to $M/\eta$, and inversely
                proportional to the floor. B's floor is $<<higher>>$ times A's.
                """,
                marks=[(1, "Multiplies the updates by the batch size."), (1, "The ratio.")],
                slips=[(1 / faster, "That is the ratio of the updates, which differ in cost.")],
            ),
        ],
        check,
        locals(),
        figure,
    )
