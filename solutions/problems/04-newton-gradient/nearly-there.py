from slmcourse.problems import Fraction, Instance, choice, number, problem, written

MENDS = [
    r"""
    The penalty adds $2\lambda$ to every eigenvalue, the largest too, so
    $\beta = s/4 + 2\lambda$. At $\mathbf{w} = \mathbf{0}$ an eigenvalue has exactly that size.
    """,
    r"""
    The bound is $\lVert\mathbf{g}\rVert^2/(2\mu)$. A given slope leaves the most to gain where
    the objective is flattest. With $\beta$, the expression is a lower bound on the excess.
    """,
    r"""
    The factor is $1 - \mu/\beta$. The step is sure to *remove* a share $\mu/\beta$ of the excess,
    and along the flattest direction most of it remains.
    """,
]


@problem("How much is left to gain?", kind="flaw", minutes=8, marks=5)
def draw(rng):
    false = rng.randrange(3)
    lam, kappa, size = (
        rng.choice([1, 2, 3, 5]),
        rng.choice([4, 5, 6, 9, 10]),
        rng.choice([2, 3, 4, 6]),
    )
    mu = 2 * lam
    beta, s = kappa * mu, 4 * (kappa - 1) * mu
    top = "s/4" if false == 0 else r"s/4 + 2\lambda"
    below = r"\beta" if false == 1 else r"\mu"
    factor = r"\mu/\beta" if false == 2 else r"1 - \mu/\beta"
    excess, shrink = Fraction(size**2, 2 * mu), 1 - Fraction(1, kappa)
    lines = [f"Line {i}." for i in (1, 2, 3)]

    def check():
        import numpy as np

        from slmlib import logistic

        # Opposite labels put the minimum at zero, and only the penalty curves the second weight.
        data = [[np.sqrt(s / 2), 0]] * 2, [1, -1], lam
        low, high = np.linalg.eigvalsh(logistic.hessian([0, 0], *data))
        w = np.array([0, size / low])
        g = logistic.gradient(w, *data)
        now, then = (
            logistic.objective(v, *data) - logistic.objective([0, 0], *data)
            for v in (w, w - g / high)
        )
        bounds = [
            (high, s / 4 + (0 if false == 0 else mu)),
            (now, g @ g / (2 * (high if false == 1 else low))),
            (then / now, low / high if false == 2 else 1 - low / high),
        ]
        broken = {line for line, (x, most) in zip(lines, bounds, strict=True) if x > most + 1e-9}
        # Here the step applies the theorem's factor twice over, so the bound lies halfway in ratio.
        return [broken, np.sqrt(now * then)]

    return Instance(
        r"""
        We minimise $L$, the total logistic loss plus $\lambda\lVert\mathbf{w}\rVert^2$, with no offset.
        The inputs are the rows of $X$, the largest eigenvalue of $X^\top X$ is $s$, and the current
        gradient is $\mathbf{g}$. A student bounds the excess, $L(\mathbf{w}) - L(\mathbf{w}^*)$, with one mistake.

        1. Every eigenvalue of the Hessian lies between $\mu = 2\lambda$ and $\beta = <<top>>$.
        2. So the excess is now at most $\lVert\mathbf{g}\rVert^2/(2<<below>>)$.
        3. A gradient step of size $1/\beta$ multiplies the excess by at most $<<factor>>$.
        """,
        [
            choice(
                "Which is the first false line?",
                lines[false],
                solution="The other two are as in the theorem on linear convergence.",
                marks=[(1, "The line.")],
                slips=[
                    (line, "This line is sound, given the right constants.")
                    for line in lines
                    if line != lines[false]
                ],
                in_order=True,
            ),
            written(
                "Put it right, and give a reason.",
                solution=MENDS[false],
                marks=[(1, "The right formula."), (1, "A reason.")],
            ),
            number(
                r"""
                Let $\lambda = <<lam>>$, $s = <<s>>$ and $\lVert\mathbf{g}\rVert = <<size>>$. What
                bound do the three lines, once put right, give on the excess after that step?
                """,
                r"\text{bound}",
                excess * shrink,
                solution=r"""
                Here $\mu = <<mu>>$ and $\beta = <<beta>>$. The excess is now at most $<<excess>>$,
                and the step multiplies it by at most $<<shrink>>$.
                """,
                marks=[(1, "Bounds the present excess."), (1, "Applies the factor.")],
                slips=[
                    (
                        excess * (1 - Fraction(1, kappa - 1)),
                        r"The penalty adds $2\lambda$ to $\beta$ too.",
                    ),
                    (
                        excess * shrink / kappa,
                        r"The gradient bounds the excess through $\mu$, not $\beta$.",
                    ),
                    (
                        excess / kappa,
                        r"The share $\mu/\beta$ is what the step removes, not what it leaves.",
                    ),
                ],
            ),
        ],
        check,
        locals(),
    )
