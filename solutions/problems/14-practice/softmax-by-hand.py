from slmcourse.problems import Fraction, Instance, dot, need, problem, vector


@problem("Softmax by hand", kind="computing", minutes=8, marks=6)
def draw(rng):
    x = rng.choice([1, 2, -1]), rng.choice([2, 3, -2])
    V = [(rng.randint(-1, 3), rng.randint(-1, 3)) for _ in range(3)]
    powers = [dot(v, x) for v in V]
    lowest = min(powers)
    need(len(set(powers)) == 3 and max(powers) - lowest <= 3 and lowest > 0)
    shares = [2 ** (power - lowest) for power in powers]
    p = [Fraction(share, sum(shares)) for share in shares]
    rival = p.index(max(p))
    label = rng.choice([k for k in range(3) if k != rival])
    own, other = ([c * v for v in x] for c in (p[label] - 1, p[rival]))

    def check():
        import numpy as np

        from slmlib import multiclass

        W = np.log(2) * np.array(V)
        gradient = multiclass.softmax_gradient(W, [x], [label])
        return [multiclass.softmax_probabilities(W, [x])[0], gradient[label], gradient[rival]]

    return Instance(
        r"""
        Softmax regression for the classes 0, 1 and 2 has the scores
        $f_k = \mathbf{w}_k^\top\mathbf{x}$, with no offsets and no penalty. Its weights are
        $\mathbf{w}_k = (\ln 2)\,\mathbf{v}_k$, where $\mathbf{v}_0 = <<V[0]>>$,
        $\mathbf{v}_1 = <<V[1]>>$ and $\mathbf{v}_2 = <<V[2]>>$. The example $\mathbf{x} = <<x>>$
        has the label <<label>>, and so the loss $\ell = -\ln P(<<label>> \mid \mathbf{x})$.
        """,
        [
            vector(
                r"Find the three probabilities $p_k = P(k \mid \mathbf{x})$.",
                ["p_0", "p_1", "p_2"],
                p,
                solution=r"""
                The scores are $\ln 2$ times $<<powers>>$. Only their differences matter, so
                subtract the least. The exponentials are then $<<shares>>$, and we divide by their
                sum, <<sum(shares)>>.
                """,
                marks=[(1, "The scores."), (1, "Exponentiates and normalises.")],
                slips=[
                    (
                        [Fraction(power, sum(powers)) for power in powers],
                        "The softmax normalises the exponentials, not the scores.",
                    ),
                    (
                        [Fraction(2**power, 2**power + 1) for power in powers],
                        "A sigmoid of each score gives numbers that do not sum to 1.",
                    ),
                ],
            ),
            vector(
                r"Find the gradient $\mathbf{g}$ of $\ell$ with respect to $\mathbf{w}_<<label>>$.",
                r"\mathbf{g}",
                own,
                solution=r"""
                The loss is $\ln\sum_l e^{f_l} - f_<<label>>$. Its derivative in $f_<<label>>$ is
                $p_<<label>> - 1 = <<p[label] - 1>>$, and the gradient of that score is
                $\mathbf{x}$.
                """,
                marks=[(1, "Prediction minus truth, times the input."), (1, "The gradient.")],
                slips=[
                    ([-v for v in own], "That is the direction of descent, minus the gradient."),
                    (
                        [p[label] * v for v in x],
                        "For the example's own class, subtract 1 from $p_k$.",
                    ),
                ],
            ),
            vector(
                r"Find the gradient $\mathbf{h}$ of $\ell$ with respect to $\mathbf{w}_<<rival>>$.",
                r"\mathbf{h}",
                other,
                solution=r"""
                This score appears only inside the logarithm, so the gradient is
                $p_<<rival>>\mathbf{x} = <<p[rival]>>\,\mathbf{x}$. A step against it lowers the
                rival's score.
                """,
                marks=[(1, "The truth is 0 for a rival class."), (1, "The gradient.")],
                slips=[
                    ((0, 0), "The loss depends on every score, through the denominator."),
                    ([-v for v in own], "With three classes, two rivals share the opposite push."),
                ],
            ),
        ],
        check,
        locals(),
    )
