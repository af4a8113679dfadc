from itertools import product

from slmcourse.problems import Fraction, Instance, dot, need, number, problem


@problem("Fitting random signs", kind="computing", minutes=15, marks=9, hard=True)
def draw(rng):
    sizes = sorted(rng.sample(range(2, 8), 3))
    need(sizes[2] < sizes[0] + sizes[1])
    X = sorted(size * rng.choice([1, -1]) for size in sizes)
    B = rng.randint(2, 6)
    A, c = rng.randint(1, B - 1), rng.randint(2, 6)
    sums = [dot((1, *s), X) for s in product([1, -1], repeat=2)]
    reach = Fraction(sum(map(abs, sums)), 4)
    ball, band = B * reach / 3, (B - A) * reach / 6

    def check():
        import numpy as np

        signs = np.array(list(product([1, -1], repeat=3)))

        def complexity(weights, offsets):
            values = np.array([w * np.array(X) + b for w in weights for b in offsets])
            return (signs @ values.T).max(axis=1).mean() / 3

        slopes = range(-B, B + 1)
        classes = [(slopes, [0]), (range(A, B + 1), [0]), (slopes, range(-c, c + 1))]
        return [complexity(*each) for each in classes]

    return Instance(
        r"""
        A sample has three inputs on a line, $(x_1, x_2, x_3) = <<X>>$. The empirical Rademacher
        complexity of a class of scores is
        $$\operatorname{Rad} = \mathbb{E}\,\sup_f \frac13\sum_{i=1}^3 s_if(x_i),$$
        where the $s_i$ are independent fair signs. Find it exactly for each of these classes.
        """,
        [
            number(
                r"The scores $f(x) = wx$ with $\lvert w\rvert \le <<B>>$.",
                r"\operatorname{Rad}",
                ball,
                solution=r"""
                Let $v = \sum_i s_ix_i$. The best weight has the sign of $v$, and gives
                $wv = <<B>>\lvert v\rvert$. The four patterns with $s_1 = 1$ give $v$ the values
                $<<sums>>$, and the other four give their negatives. So
                $\mathbb{E}\lvert v\rvert = <<reach>>$, which we multiply by $<<B>>/3$.
                """,
                marks=[
                    (1, "Takes the supremum for fixed signs."),
                    (1, "Lists the patterns of signs."),
                    (1, "The value."),
                ],
                slips=[
                    (0, "The weight is chosen after the signs are drawn."),
                    (Fraction(B * sum(sizes), 3), "One weight must serve all three inputs."),
                    (3 * ball, "The sum is divided by the number of examples."),
                ],
            ),
            number(
                r"The scores $f(x) = wx$ with $<<A>> \le w \le <<B>>$.",
                r"\operatorname{Rad}",
                band,
                solution=r"""
                Pair each pattern with its negative. The one with $v > 0$ takes $w = <<B>>$, and the
                other does best with $w = <<A>>$. The pair averages
                $\frac12(<<B>> - <<A>>)\lvert v\rvert$, so the complexity is $<<Fraction(B - A, 2)>>
                \cdot <<reach>> \cdot \frac13$. It depends on the length of the interval, and not on
                where it lies.
                """,
                marks=[
                    (1, "The best weight for each sign of $v$."),
                    (1, "Averages the two cases."),
                    (1, "The value."),
                ],
                slips=[
                    (
                        ball / 2,
                        "The weight 0 is not in the class, so the supremum can be negative.",
                    ),
                    (2 * band, "Each sign of $v$ occurs only half of the time."),
                ],
            ),
            number(
                r"The scores $f(x) = wx + b$ with $\lvert w\rvert \le <<B>>$ and $\lvert b\rvert \le <<c>>$.",
                r"\operatorname{Rad}",
                ball + Fraction(c, 2),
                solution=r"""
                The sum is $wv + b\sum_i s_i$, and $w$ and $b$ are chosen separately, so their
                suprema add. The size of $\sum_i s_i$ is 3 for two of the eight patterns and 1 for
                the others, with the mean $\frac32$. The offset thus adds
                $<<c>> \cdot \frac32 \cdot \frac13$ to $<<ball>>$.
                """,
                marks=[
                    (1, "Splits the supremum."),
                    (1, r"Finds $\mathbb{E}\lvert\sum_i s_i\rvert$."),
                    (1, "The value."),
                ],
                slips=[
                    (ball, "A fixed offset adds nothing, but this one is chosen after the signs."),
                    (ball + c, "The offset agrees with all three signs only when they are equal."),
                ],
            ),
        ],
        check,
        locals(),
    )
