from slmcourse.problems import Fraction, Instance, need, number, problem, vector, written


@problem("Balanced batches", kind="flaw", minutes=9, marks=6)
def draw(rng):
    half = rng.choice([2, 4, 5, 10])
    spam, others = half * rng.randint(2, 5), half * rng.choice([15, 20, 25, 30])
    N = spam + others
    pull, push = -rng.randint(3, 8), rng.randint(1, 2)
    truth, expected = spam * pull + others * push, Fraction(N * (pull + push), 2)
    need(truth > 0 and N % 2 == 0)

    def check():
        import numpy as np

        from slmlib import optimize

        # An expectation depends only on the mean derivative in each class.
        g = np.repeat([[float(pull)], [float(push)]], [spam, others], axis=0)
        batch = [*range(half), *range(spam, spam + half)]
        estimate = optimize.minibatch_gradient(lambda _, B: g[B].sum(axis=0), [0.0], batch, N)
        classes = np.repeat(np.eye(2), [spam, others], axis=0)
        return [estimate, np.linalg.solve(classes[batch].T @ classes[batch], classes.sum(axis=0))]

    return Instance(
        r"""
        A training set has <<spam>> spam messages and <<others>> others. The objective $L$ is the sum
        of their losses, and there is one weight. So that no batch lacks spam, an engineer draws
        <<half>> messages uniformly from each class, and argues as follows.

        1. Every message in the batch is drawn at random, so its expected derivative is the mean
           over the training set.
        2. Expectations add, even if the draws are not independent.
        3. So $N/M = <<Fraction(N, 2 * half)>>$ times the batch's sum is an unbiased estimate of $L'$.
        """,
        [
            written(
                "Which step is the first that is false, and why?",
                solution=r"""
                Step 1. A draw has the overall mean as its expectation if every example is equally
                likely. Here a draw has the mean of its own class, and spam fills half the batch
                although it is only $<<Fraction(spam, N)>>$ of the data.
                """,
                marks=[(1, "Step 1."), (1, "The draws are random, but not uniform over the data.")],
                slips=["Blaming step 2. Expectations do add without independence."],
            ),
            number(
                r"""
                The mean derivative is $<<pull>>$ for spam and <<push>> for the others. Find the
                expectation of the engineer's estimate.
                """,
                r"\mathbb{E}\,\hat g",
                expected,
                solution=r"""
                It is $<<Fraction(N, 2 * half)>> \cdot <<half>> \cdot (<<pull>> + <<push>>)$. The true
                derivative is <<truth>>, so on average the updates go the wrong way.
                """,
                marks=[(1, "The expected sum of a batch."), (1, "The expectation.")],
                slips=[
                    (truth, "That is the true derivative, which this estimate misses."),
                    (half * (pull + push), "That is the batch's sum, before the factor $N/M$."),
                ],
            ),
            vector(
                """
                Keep the batches, but multiply each spam message's derivative by $u$, and each other
                one by $v$, in place of $N/M$. Which factors make the sum unbiased, whatever the
                derivatives are?
                """,
                ["u", "v"],
                [spam // half, others // half],
                solution="Each class's <<half>> draws must stand for the whole class, of <<spam>> or <<others>> messages.",
                marks=[(1, "Scales each class by itself."), (1, "The factors.")],
                slips=[
                    (
                        [others // half, spam // half],
                        "Spam is drawn too often, so it needs the smaller factor.",
                    ),
                    (
                        [Fraction(n, 2 * half) for n in (spam, others)],
                        "Divide by the draws from that class, not by the whole batch.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
