from slmcourse.problems import Instance, number, problem, written


@problem("The tightest box", kind="proof", minutes=16, marks=9, hard=True, exam_only=True)
def draw(rng):
    D, percent = rng.randint(3, 12), rng.choice([1, 2, 4, 5, 10])
    size = 200 * D // percent

    def check():
        from itertools import count

        import numpy as np

        def left_out(positives):
            rests = (np.delete(positives, i, 0) for i in range(len(positives)))
            pairs = zip(positives, rests, strict=True)
            return sum(np.any((x < rest.min(0)) | (x > rest.max(0))) for x, rest in pairs)

        worst = left_out(np.vstack([np.eye(D), -np.eye(D), np.zeros((3, D))]))
        assert left_out(np.random.default_rng(D).random((40, D))) <= worst
        return [next(n for n in count(1) if 100 * worst <= percent * (n + 1))]

    return Instance(
        r"""
        Inputs are independent draws from an unknown distribution on $\mathbb{R}^<<D>>$. An input
        has the label $+1$ exactly when it lies in an unknown closed box whose sides are parallel to
        the axes. A learner predicts $+1$ on the smallest such box that holds its positive training
        examples, and $-1$ elsewhere. If it has no positive example, it always predicts $-1$. Write
        $f_n$ for its classifier after $n$ examples.
        """,
        [
            written(
                """
                Each of $N$ examples is left out in turn, and predicted from the others. Prove that
                at most <<2 * D>> of these predictions are wrong.
                """,
                solution="""
                The learner's box lies inside the true one, so a negative example is never
                misclassified. A positive one is misclassified only if it lies outside the box of
                the other positives. Then in some coordinate it is strictly larger than all of them,
                or strictly smaller. (A lone positive counts as both.) Each of the <<D>> coordinates
                has at most one strictly largest and one strictly smallest positive, which makes at
                most <<2 * D>> errors.
                """,
                marks=[
                    (1, "No negative example is misclassified."),
                    (2, "A misclassified positive is the only extreme one in some coordinate."),
                    (1, "Counts the extremes."),
                ],
                slips=["Counting the examples on the boundary. Many may share a face."],
            ),
            written(
                r"Deduce that the expected risk satisfies $\mathbb{E}\,\mathcal{R}(f_{N-1}) \le <<2 * D>>/N$.",
                solution=r"""
                Example $i$ is independent of the other $N - 1$, so to the classifier trained on
                them it is a new draw. It is therefore misclassified with probability
                $\mathbb{E}\,\mathcal{R}(f_{N-1})$. Expectations add, even though these $N$ events
                are dependent. So the number of errors has the mean
                $N\,\mathbb{E}\,\mathcal{R}(f_{N-1})$, and it never exceeds <<2 * D>>.
                """,
                marks=[
                    (1, "The example left out is independent of the classifier."),
                    (1, "Its probability of error is the expected risk."),
                    (1, "Adds the expectations."),
                ],
                slips=[
                    "Claiming the bound for the risk of one trained classifier. It holds on average."
                ],
            ),
            number(
                """
                Find the least number of training examples for which this bound guarantees an
                expected risk of at most <<percent>>%.
                """,
                "n",
                size - 1,
                solution=r"""
                With $n = N - 1$ training examples the bound is $<<2 * D>>/(n + 1)$, so we need
                $n + 1 \ge <<size>>$.
                """,
                marks=[(1, "Solves for $N$."), (1, "The training set has one example fewer.")],
                slips=[
                    (size, "The bound with $N$ is for a classifier trained on $N - 1$ examples.")
                ],
            ),
        ],
        check,
        locals(),
    )
