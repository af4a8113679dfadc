"""What `slm` tells its user: the one error that is a message, and text safe to print."""

from collections.abc import Iterable


class CourseError(Exception):
    """Something the instructor can mend; the message names the cause and the remedy."""


def printable(lines: Iterable[str]) -> str:
    """A student's text must not drive the instructor's terminal."""
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)
