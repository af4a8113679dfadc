"""What a `tasks.py` is written with. docs/assignments.md has a worked example."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from numpy.random import Generator

from slmcourse._kit import Formula

__all__ = ["Case", "Formula", "Group", "Task", "hidden_points", "task"]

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


def hidden_points(assignment: str, task_id: str, namespace: dict[str, Any]) -> float:
    """The one call in a hidden-test region, by which stock nbgrader grades a task."""
    from slmcourse._nbgrader.stock import points_in_kernel

    return points_in_kernel(assignment, task_id, namespace)
