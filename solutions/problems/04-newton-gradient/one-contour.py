from math import cos, pi, sin

from slmcourse.problems import Fraction, Instance, Plot, need, number, problem, vector


@problem("Reading a contour", kind="picture", minutes=10, marks=7)
def draw(rng):
    short, long = rng.choice([(1, 2), (1, 3), (1, 4), (2, 3), (3, 4)])
    axes = rng.sample([short, long], 2)
    centre, level = (rng.randint(-1, 1), rng.randint(-1, 1)), rng.choice([2, 3, 4, 6, 8, 9])
    away = [rng.choice([-4, -3, -2, 2, 3, 4]) for _ in range(2)]
    need(sum(Fraction(v, a) ** 2 for v, a in zip(away, axes, strict=True)) > 1.3)
    h = [Fraction(2 * level, a * a) for a in axes]
    beta, kappa = max(h), max(h) / min(h)
    start = [c + v for c, v in zip(centre, away, strict=True)]
    factors = [1 - curvature / beta for curvature in h]
    end, swapped = (
        [c + f * v for c, f, v in zip(centre, fs, away, strict=True)]
        for fs in (factors, factors[::-1])
    )
    ellipse = [
        (centre[0] + axes[0] * cos(i * pi / 30), centre[1] + axes[1] * sin(i * pi / 30))
        for i in range(61)
    ]
    alt = "An ellipse around a cross at <<centre>> reaches <<axes[0]>> to each side and <<axes[1]>> up and down. P is at <<start>>."
    figure = Plot(alt, (-6, 6), (-6, 6), labels=("w₁", "w₂"))
    figure.line(ellipse)
    figure.points([centre], "cross")
    figure.points([start], names=["P"])
    figure.solution()
    figure.line([start, end], "dashed")
    figure.points([end])

    def check():
        import numpy as np

        # The quadratic form that has this height all round the drawn ellipse.
        u, v = (np.array(ellipse) - centre).T
        a, b, c = np.linalg.lstsq(np.c_[u * u / 2, u * v, v * v / 2], np.full(61, level))[0]
        H = np.array([[a, b], [b, c]])
        largest = np.linalg.eigvalsh(H)[-1]
        return [np.linalg.cond(H), 2 / largest, start - H @ away / largest]

    return Instance(
        r"""
        A quadratic objective $L$ has its minimum, 0, at the cross. The ellipse is the contour
        $L = <<level>>$. The cross, the point P and the ends of the ellipse's axes lie on points
        of the grid.
        """,
        [
            number(
                "Find the condition number of the Hessian.",
                r"\kappa",
                kappa,
                solution=r"""
                At a distance $r$ along an axis with the curvature $h$, the objective is
                $\frac12 hr^2$. So $h = <<2 * level>>/r^2$ on the contour. The half-axes <<short>>
                and <<long>> give $\beta = <<beta>>$ and $\mu = <<min(h)>>$, and $\kappa = \beta/\mu$.
                """,
                marks=[(1, "Relates the axes to the curvatures."), (1, "The ratio.")],
                slips=[
                    (Fraction(long, short), r"The axes are in the ratio $\sqrt\kappa$."),
                    (1 / kappa, "The larger curvature goes on top."),
                ],
            ),
            number(
                r"Gradient descent from P with a fixed step converges exactly when $0 < \eta < \eta_{\max}$. Find this limit.",
                r"\eta_{\max}",
                2 / beta,
                solution=r"""
                An update multiplies the error along each axis by $1 - \eta h$. Both factors are
                below 1 in size when $\eta < 2/\beta$, with $\beta = <<beta>>$ from the short axis.
                """,
                marks=[(1, "The greatest curvature."), (1, "The limit.")],
                slips=[
                    (1 / beta, "That step is safe, but steps up to twice as long converge too."),
                    (2 / min(h), "The short axis has the greater curvature, and sets the limit."),
                ],
            ),
            vector(
                r"Where does one update from P land, if $\eta = 1/\beta$ and $\beta$ is the Hessian's largest eigenvalue?",
                r"\mathbf{w}",
                end,
                solution=r"""
                P is $<<away>>$ from the minimum. The factors $1 - h/\beta$ are $<<factors>>$, so
                the error across the valley vanishes, and that along it only shrinks. Add what is
                left to the minimiser, $<<centre>>$.
                """,
                marks=[
                    (1, "The error, or the gradient, at P."),
                    (1, "Updates each coordinate."),
                    (1, "The point."),
                ],
                slips=[
                    (
                        centre,
                        "Newton's step lands there. The gradient does not point at the minimum.",
                    ),
                    (swapped, "It is the error along the short axis that vanishes."),
                ],
            ),
        ],
        check,
        locals(),
        figure,
    )
