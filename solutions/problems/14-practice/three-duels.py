from itertools import pairwise

from slmcourse.problems import Fraction, Instance, Plot, need, problem, vector, written

PAIRS = [(0, 1), (0, 2), (1, 2)]
SLOPES = [Fraction(n, 2) for n in (-2, -1, 1, 2)]


@problem("Three duels", kind="picture", minutes=10, marks=7)
def draw(rng):
    roots, slopes = rng.sample([1, 3, 5, 7, 9], 3), rng.sample(SLOPES, 3)

    def scores(x):
        return [slope * (x - root) for slope, root in zip(slopes, roots, strict=True)]

    def winners(x):
        return [pair[score >= 0] for pair, score in zip(PAIRS, scores(x), strict=True)]

    cycles = [(a, b) for a, b in pairwise(sorted(roots)) if len(set(winners(a + 1))) == 3]
    need(len(cycles) == 1)
    left, right = tie = cycles[0]
    x = rng.choice([v for v in range(0, 11, 2) if not left < v < right])
    need(max(map(abs, scores(x))) <= 4)
    votes = [winners(x).count(k) for k in range(3)]
    duels = zip(PAIRS, winners(left + 1), strict=True)
    beats = "class {} beats {}, class {} beats {} and class {} beats {}".format(
        *(c for pair, k in duels for c in (k, sum(pair) - k))
    )
    other = [pair for pair in pairwise(sorted(roots)) if pair != tie]

    figure = Plot(
        "Three straight lines, for the duels of 0 and 1, of 0 and 2, and of 1 and 2. In that order "
        "they cross zero at <<roots>>, with the slopes <<slopes>>.",
        (0, 10),
        (-4, 4),
        labels=("input x", "score"),
        same_scale=False,
    )
    for slope, root, style in zip(slopes, roots, ["solid", "dashed", "dotted"], strict=True):
        figure.boundary((slope, -1), -slope * root, style)
    figure.solution()
    figure.area([(left, -4), (right, -4), (right, 4), (left, 4)])

    def check():
        import numpy as np

        from slmlib import multiclass

        class Duel:
            def __init__(self, X, signs):
                j = PAIRS.index(tuple(X[:, 0]))
                self.decision_function = lambda new: float(slopes[j]) * (new[:, 0] - roots[j])

        model = multiclass.one_vs_one(Duel, np.c_[[0.0, 1, 2]], [0, 1, 2])
        grid = np.arange(-0.5, 11)
        tied = grid[model.votes(grid[:, None]).max(axis=1) == 1]
        return [model.votes(np.array([[x]]))[0], (tied.min() - 0.5, tied.max() + 0.5)]

    return Instance(
        r"""
        One-vs-one tells the classes 0, 1 and 2 apart by one feature $x$. The duel of the classes
        $k < l$ votes for $l$ if its score $f_{kl}(x)$ is at least zero, and otherwise for $k$. The
        figure shows $f_{01}$ (solid), $f_{02}$ (dashed) and $f_{12}$ (dotted). Each crosses zero at
        a whole number.
        """,
        [
            vector(
                "Find the number of votes $v_k$ for each class at $x = <<x>>$.",
                ["v_0", "v_1", "v_2"],
                votes,
                solution=r"""
                The scores there are $(f_{01}, f_{02}, f_{12}) = <<scores(x)>>$, so the three votes
                go to the classes $<<winners(x)>>$.
                """,
                marks=[(1, "Reads the three signs."), (1, "The votes.")],
                slips=[
                    (
                        [2 - v for v in votes],
                        "A positive score votes for the later class of the pair.",
                    )
                ],
            ),
            vector(
                "Between which two inputs do all three classes tie?",
                [r"x_{\min}", r"x_{\max}"],
                tie,
                solution=r"""
                A vote changes only where a score crosses zero, at $<<sorted(roots)>>$, so it is
                enough to try one input in each of the four intervals. Between <<left>> and
                <<right>>, <<beats>>. In the other intervals one class wins both its duels.
                """,
                marks=[(1, "Divides the line at the zeros of the scores."), (1, "The interval.")],
                slips=[
                    (other[0], "There, one class has two votes. A tie needs a cycle of wins."),
                    (
                        (min(roots), max(roots)),
                        "One vote changes at the middle zero, and ends the tie.",
                    ),
                ],
            ),
            written(
                """
                Softmax regression gives each class one score $f_k$. Prove that no such scores have
                differences $f_l - f_k$ with the signs of these three duels at every input.
                """,
                solution=r"""
                Take an input strictly between <<left>> and <<right>>. No duel has the score zero
                there, and <<beats>>. If the differences had these signs, each class would have a
                strictly larger score than the one that it beats. Going round the cycle gives
                $f_0 > f_0$, which is impossible.
                """,
                marks=[
                    (1, "Takes an input at which the votes tie."),
                    (1, "Turns the wins into inequalities between scores."),
                    (1, "The contradiction."),
                ],
                slips=[
                    r"Showing only that $f_{02} \ne f_{01} + f_{12}$. The claim is about signs."
                ],
            ),
        ],
        check,
        locals(),
        figure,
    )
