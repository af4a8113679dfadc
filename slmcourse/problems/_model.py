"""A problem, its instances and their parts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Rational, Real
from random import Random
from typing import Any, Literal, NamedTuple

from slmcourse.problems._plot import Plot
from slmcourse.problems._tex import tex

KINDS = ("computing", "picture", "flaw", "proof")
TOLERANCE = 0.001  # takes three decimals, whether rounded or cut off

Scheme = Sequence[tuple[int, str]]


class Rejected(Exception):
    """This draw will not do."""


def need(condition: object) -> None:
    """Draw again unless the condition holds."""
    if not condition:
        raise Rejected


class Slip(NamedTuple):
    answer: Any  # of the same form as the part's
    why: str


@dataclass(frozen=True)
class Part:
    form: Literal["number", "vector", "choice", "written"]
    prompt: str
    answer: Any  # a tuple of numbers, also for one number; an option; or None if written
    solution: str
    scheme: Scheme
    slips: Sequence[Slip]
    name: str = ""  # TeX for what is asked, as it stands before the answer's box
    entries: Sequence[str] = ()  # the same for each number of the answer
    exact: str = ""
    tolerance: float = TOLERANCE
    options: Sequence[str] = ()
    in_order: bool = False

    def __post_init__(self) -> None:
        if not self.scheme or not all(
            isinstance(step, tuple) and len(step) == 2 and type(step[0]) is int and step[0] > 0
            for step in self.scheme
        ):
            raise ValueError('marks must list whole marks with their reasons, as in [(1, "Why.")]')
        texts = [self.prompt, self.solution, *(text for _, text in (*self.scheme, *self.slips))]
        if not all(isinstance(text, str) and text.strip() for text in texts):
            raise ValueError("the prompt, the solution, each mark and each slip need some text")

    @property
    def marks(self) -> int:
        return sum(marks for marks, _ in self.scheme)

    @property
    def is_numeric(self) -> bool:
        return self.form in ("number", "vector")

    def shown(self, answer: Any) -> str:
        """The part's answer, or a slip's, in Markdown."""
        if not self.is_numeric:
            return answer or ""
        value = tex(answer if self.form == "vector" else answer[0])
        is_exact = all(isinstance(entry, Rational) or entry % 1 == 0 for entry in answer)
        sign = "=" if is_exact else r"\approx"
        exact = f" = {self.exact}" if self.exact and answer == self.answer else ""
        return f"${self.name}{exact} {sign} {value}$"


def _numbers(values: Any, count: int) -> tuple[Any, ...]:
    entries = tuple(values)
    if len(entries) != count or not all(isinstance(entry, Real) for entry in entries):
        raise ValueError(f"an answer or a slip is {entries!r}, where {count} number(s) belong")
    return entries


def number(
    prompt: str,
    name: str,
    answer: Any,
    *,
    solution: str,
    marks: Scheme,
    slips: Sequence[tuple[Any, str]] = (),
    exact: str = "",
    tolerance: float = TOLERANCE,
) -> Part:
    """A part with one number as its answer. A float needs its `exact` form, in TeX."""
    wrong = [Slip(_numbers([value], 1), why) for value, why in slips]
    right = _numbers([answer], 1)
    return Part("number", prompt, right, solution, marks, wrong, name, [name], exact, tolerance)


def vector(
    prompt: str,
    name: str | Sequence[str],
    answer: Sequence[Any],
    *,
    solution: str,
    marks: Scheme,
    slips: Sequence[tuple[Sequence[Any], str]] = (),
    exact: str = "",
    tolerance: float = TOLERANCE,
) -> Part:
    r"""A part with several numbers. `name` is the vector's, as \mathbf{w}, or one for each."""
    if isinstance(name, str):
        letter = name.removeprefix(r"\mathbf").removeprefix(r"\boldsymbol")
        stem = (
            letter[1:-1] if letter != name and letter.count("{") == 1 == letter.count("}") else ""
        )
        stem = stem if stem and letter.endswith("}") else f"({name})"
        entries = [f"{stem}_{{{i + 1}}}" for i in range(len(answer))]
    else:
        entries, name = list(name), tex(name)
    wrong = [Slip(_numbers(value, len(entries)), why) for value, why in slips]
    right = _numbers(answer, len(entries))
    return Part("vector", prompt, right, solution, marks, wrong, name, entries, exact, tolerance)


def choice(
    prompt: str,
    answer: str,
    *,
    solution: str,
    marks: Scheme,
    slips: Sequence[tuple[str, str]],
    in_order: bool = False,
) -> Part:
    """The slips are the wrong options. The options are shuffled, or with `in_order` sorted."""
    options = [answer, *(option for option, _ in slips)]
    if not 2 <= len(options) <= 8 or not all(isinstance(option, str) for option in options):
        raise ValueError("a choice needs an answer and one to seven slips, each option a text")
    wrong = [Slip(*slip) for slip in slips]
    return Part(
        "choice", prompt, answer, solution, marks, wrong, options=options, in_order=in_order
    )


def written(prompt: str, *, solution: str, marks: Scheme, slips: Sequence[str] = ()) -> Part:
    """A part that a person marks: a proof, or the flaw in an argument."""
    return Part("written", prompt, None, solution, marks, [Slip(None, why) for why in slips])


@dataclass(frozen=True)
class Instance:
    """In every text, <<expression>> is worked out from `values` and set as TeX.

    Only the audit calls `check`. It finds the answers in another way, and lists one for each part
    that is not written. A set stands for all that a search found, and a choice must have one.
    """

    statement: str
    parts: Sequence[Part]
    check: Callable[[], Sequence[Any] | None]
    values: Mapping[str, Any] = field(default_factory=dict)
    figure: Plot | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.statement, str) or not callable(self.check):
            raise ValueError("the statement must be text, and check a function")
        if not isinstance(self.parts, list | tuple) or {type(p) for p in self.parts} != {Part}:
            raise ValueError("parts must be a list made with number, vector, choice and written")
        if not isinstance(self.figure, Plot | None):
            raise ValueError("the figure must be a Plot")

    @property
    def marks(self) -> int:
        return sum(part.marks for part in self.parts)


@dataclass(frozen=True)
class Problem:
    draw: Callable[[Random], Instance]
    title: str
    kind: str
    minutes: int
    marks: int
    hard: bool
    exam_only: bool
    id: str = ""  # CHAPTER/NAME, from where its file lies

    @property
    def chapter(self) -> str:
        return self.id.partition("/")[0]

    @property
    def file(self) -> str:
        return f"solutions/problems/{self.id}.py"


def problem(
    title: str, *, kind: str, minutes: int, marks: int, hard: bool = False, exam_only: bool = False
) -> Callable[[Callable[[Random], Instance]], Problem]:
    """Stands above the function that draws an instance from a `random.Random`."""
    if not isinstance(title, str) or not title.strip():
        raise ValueError("a problem needs a title")
    if kind not in KINDS:
        raise ValueError(f"kind is {kind!r}, but must be one of {', '.join(KINDS)}")
    if not all(type(count) is int and count > 0 for count in (minutes, marks)):
        raise ValueError("minutes and marks must be positive whole numbers")
    if not all(type(flag) is bool for flag in (hard, exam_only)):
        raise ValueError("hard and exam_only must be True or False")
    return lambda draw: Problem(draw, title, kind, minutes, marks, hard, exam_only)
