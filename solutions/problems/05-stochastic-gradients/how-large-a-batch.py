from math import ceil

from slmcourse.problems import Fraction, Instance, dot, need, number, problem


@problem("How large a batch?", kind="computing", minutes=10, marks=7)
def draw(rng):
    mean, M, k = rng.choice([-2, -1, 1, 2]), rng.choice([2, 3]), rng.choice([2, 3, 5])
    errors = [rng.randint(-4, 4) for _ in range(4)]
    errors = sorted([*errors, -sum(errors)])
    squares = dot(errors, errors)
    need(squares % 5 == 0 and 0 < squares <= 50)
    g, spread = [mean + e for e in errors], squares // 5
    V, bound = Fraction(25 * spread, M), Fraction(k * k * spread, mean**2)
    copies = rng.choice([100, 1000])

    def check():
        from itertools import combinations, count, product

        import numpy as np

        replaced, distinct = (
            np.var([5 * np.mean(batch) for batch in batches])
            for batches in (product(g, repeat=M), combinations(g, M))
        )
        many = np.tile(g, copies)
        single = np.var(len(many) * many)
        return [
            replaced,
            distinct,
            next(m for m in count(1) if single / m <= (many.sum() / k) ** 2 * (1 + 1e-9)),
        ]

    return Instance(
        r"""
        A model has one weight and no penalty. At the current point its $N = 5$ losses have the
        derivatives $<<g>>$. A batch of $M$ examples estimates their sum, $L'$, by $N/M$ times its
        own sum. The *variance* $V$ is the mean squared error of that estimate.
        """,
        [
            number(
                "Find $V$ for batches of <<M>>, drawn with replacement.",
                "V",
                V,
                solution=r"""
                The mean derivative is $<<mean>>$, and the deviations from it are $<<errors>>$. Their
                mean square is $s^2 = <<spread>>$. The draws are independent, so $V = N^2s^2/M$.
                """,
                marks=[(1, "The spread $s^2$."), (1, "The factor $N^2/M$."), (1, "The variance.")],
                slips=[
                    (
                        V / 25,
                        "That is the variance of the batch's mean. The estimate is $N$ times the mean.",
                    ),
                    (
                        V * Fraction(5, 4),
                        "These five are the whole population, so $s^2$ divides by 5.",
                    ),
                    (Fraction(5 * dot(g, g), M), "Subtract the mean before squaring."),
                ],
            ),
            number(
                "Find $V$ for batches of <<M>>, drawn without replacement.",
                "V",
                V * Fraction(5 - M, 4),
                solution=r"The variance with replacement is multiplied by $(N - M)/(N - 1) = <<Fraction(5 - M, 4)>>$.",
                marks=[(1, "The correction, or a list of the ten batches."), (1, "The variance.")],
                slips=[
                    (
                        V * Fraction(5 - M, 5),
                        "The correction must be 1 for $M = 1$, so it divides by $N - 1$.",
                    ),
                    (
                        V,
                        "Different examples are not independent draws. Their errors partly cancel.",
                    ),
                ],
            ),
            number(
                r"""
                Now the data hold <<copies>> copies of each example. Find the least $M$ for which
                batches drawn with replacement have $\sqrt V \le \lvert L'\rvert/<<k>>$.
                """,
                "M",
                ceil(bound),
                solution=r"""
                Copies change neither the mean $\bar g$ nor $s^2$. The condition is
                $N^2s^2/M \le N^2\bar g^2/<<k * k>>$, in which $N$ cancels, so $M \ge <<bound>>$.
                """,
                marks=[(1, "The size of the data cancels."), (1, "The least whole number.")],
                slips=[
                    (
                        ceil(bound / k),
                        r"The error falls like $1/\sqrt M$, so the factor <<k>> must be squared.",
                    )
                ],
            ),
        ],
        check,
        locals(),
    )
