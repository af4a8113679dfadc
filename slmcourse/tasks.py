"""What a `tasks.py` is written with. docs/assignments.md and docs/projects.md have examples."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from numpy.random import Generator

from slmcourse._kit import Formula, Problem

__all__ = [
    "Case",
    "Formula",
    "Group",
    "OpenTask",
    "Problem",
    "Task",
    "hidden_points",
    "open_task",
    "task",
]

Case = Mapping[str, Any]
"""The arguments of one call, by the names of the function's parameters."""


@dataclass(frozen=True)
class Group:
    """Hidden cases of one kind. An answer earns the group's share if it passes all of them.

    Students see `name`. `draw` yields the cases, using no randomness but its argument.
    Shares are relative: groups with shares 2 and 1 get two thirds and one third of the points.
    """

    name: str
    draw: Callable[[Generator], Iterable[Case]]
    share: float = 1


@dataclass(frozen=True)
class _Mistake:
    function: Callable[..., Any]
    says: str
    see: str


@dataclass(frozen=True, eq=False)
class Task:
    """One graded function, made by `task`. Calling it calls the reference."""

    id: str
    reference: Callable[..., Any]
    points: float
    see: str
    visible: Sequence[Case]
    hidden: Sequence[Group]
    rtol: float
    atol: float
    certificate: Callable[[Any, Case], Any] | None
    uses: Sequence[str]
    ruled_out: Sequence[str]
    mistakes: list[_Mistake] = field(default_factory=list)
    most_calls: int | None = None
    parts: Sequence[str] = ()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.reference(*args, **kwargs)

    def mistake(self, says: str, *, see: str | None = None) -> Callable[[Callable[..., Any]], Any]:
        """Register a wrong version, with the sentence for a student whose results match it.

        It must run as an answer in the notebook: it may use what the notebook's set-up defines
        and the earlier tasks, but neither `slmlib` nor other helpers of `tasks.py`.
        """

        def register(function: Callable[..., Any]) -> Callable[..., Any]:
            self.mistakes.append(_Mistake(function, says, see or self.see))
            return function

        return register


def task(
    *,
    points: float,
    see: str,
    visible: Sequence[Case],
    hidden: Sequence[Group],
    rtol: float = 1e-5,
    atol: float = 1e-7,
    certificate: Callable[[Any, Case], Any] | None = None,
    uses: Sequence[str] = (),
    ruled_out: Sequence[str] = (),
    most_calls: int | None = None,
    parts: Sequence[str] = (),
) -> Callable[[Callable[..., Any]], Task]:
    """Make a task of a reference function, which has the name and parameters of the answer.

    Parameters
    ----------
    points
        What the task is worth.
    see
        The section of the book that teaches it, as ``page#heading``.
    visible
        Small cases with unique results, for the student's own checks.
    hidden
        The groups of cases that decide the points.
    rtol, atol
        Each number may be off by ``atol + rtol * abs(right value)``.
    certificate
        For results that are not unique: ``certificate(result, case)`` returns quantities that
        all right results share, and hidden cases compare these instead.
    uses
        Earlier tasks that an answer is expected to call.
    ruled_out
        Dotted names of library functions, classes or modules that an answer may not call.
    most_calls
        How often, in one case, an answer may call the functions that it is given as arguments.
    parts
        Names for the items of a tuple that the function returns, or else of the certificate's.
        Each is judged and credited apart. A certificate's items are so only if they are named.
    """

    def define(reference: Callable[..., Any]) -> Task:
        return Task(
            reference.__name__,
            reference,
            points,
            see,
            visible,
            hidden,
            rtol,
            atol,
            certificate,
            uses,
            ruled_out,
            most_calls=most_calls,
            parts=parts,
        )

    return define


@dataclass(frozen=True)
class _Approach:
    function: Callable[..., Any]
    at_least: float
    at_most: float
    elsewhere: float | None


@dataclass(frozen=True, eq=False, kw_only=True)
class OpenTask(Task):
    """A function with no single right answer, made by `open_task`. Each threshold is a group."""

    world: Callable[[Generator], Any]
    problems: Callable[[Any, Generator], Iterable[Problem]]
    practice: Callable[[Any, Generator], Iterable[Problem]]
    score: Callable[[Any, Case, Any], float | str]
    measure: str
    thresholds: Mapping[float, float]
    approaches: list[_Approach] = field(default_factory=list)

    def approach(
        self, *, at_least: float = 0, at_most: float = 1, elsewhere: float | None = None
    ) -> Callable[[Callable[..., Any]], Any]:
        """Register a way to answer, with the share of the points that it earns in every world.

        Like a mistake, it must run as an answer in the notebook. It may call `practice`, and take
        a further last parameter, `world`, which stands for what a student found out. `elsewhere`
        is the most that it earns on average when both come from another world.
        """

        def register(function: Callable[..., Any]) -> Callable[..., Any]:
            self.approaches.append(_Approach(function, at_least, at_most, elsewhere))
            return function

        return register


def open_task(
    *,
    points: float,
    see: str,
    world: Callable[[Generator], Any],
    problems: Callable[[Any, Generator], Iterable[Problem]],
    score: Callable[[Any, Case, Any], float | str],
    measure: str,
    thresholds: Mapping[float, float],
    practice: Callable[[Any, Generator], Iterable[Problem]] | None = None,
    uses: Sequence[str] = (),
    ruled_out: Sequence[str] = (),
    most_calls: int | None = None,
) -> Callable[[Callable[..., Any]], OpenTask]:
    """Make an open task of a function that has the name and parameters of the answer, and no body.

    Parameters
    ----------
    world
        ``world(rng)`` draws the project's structure, as plain data.
    problems, practice
        ``problems(world, rng)`` yields the hidden problems, and also those to practise on unless
        `practice` does.
    score
        ``score(result, arguments, truth)`` is a number, higher for a better result, or else a
        sentence that says why the result is refused. Students get its text, so it may use only
        ``np`` and its own imports.
    measure
        What the score is called, such as "digits gained".
    thresholds
        From a mean score to the share of the points that it earns. Both rise, the shares to 1.
    points, see, uses, ruled_out, most_calls
        As for `task`.
    """
    shares = [0, *thresholds.values()]
    steps = [
        Group(f"at least {least:g}", lambda _: (), share - below)
        for (least, share), below in zip(thresholds.items(), shares, strict=False)
    ]

    def define(signature: Callable[..., Any]) -> OpenTask:
        return OpenTask(
            id=signature.__name__,
            reference=signature,
            points=points,
            see=see,
            visible=(),
            hidden=steps,
            rtol=1e-5,
            atol=1e-7,
            certificate=None,
            uses=uses,
            ruled_out=ruled_out,
            most_calls=most_calls,
            world=world,
            problems=problems,
            practice=practice or problems,
            score=score,
            measure=measure,
            thresholds=thresholds,
        )

    return define


def hidden_points(assignment: str, task_id: str, namespace: dict[str, Any]) -> float:
    """The one call in a hidden-test region, by which stock nbgrader grades a task."""
    from slmcourse._nbgrader.stock import points_in_kernel

    return points_in_kernel(assignment, task_id, namespace)
