"""What `slm` tells its user: the one error that is a message, and text safe to print."""

from collections.abc import Iterable
from difflib import SequenceMatcher


class CourseError(Exception):
    """Something the instructor can mend; the message names the cause and the remedy."""


def nearest(name: str, known: Iterable[str]) -> str:
    """A sentence to append to the message on an unknown name. A bare number goes by the prefix."""
    typed = name[:100].casefold()

    def likeness(other: str) -> tuple[bool, float]:
        has_the_number = other.startswith(f"{typed.zfill(2)}-")
        return has_the_number, SequenceMatcher(None, typed, other.casefold()).ratio()

    best = max(known, key=likeness, default=None)
    return "" if best is None else f" The nearest is {best!r}."


def printable(lines: Iterable[str]) -> str:
    """A student's text must not drive the instructor's terminal."""
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)
