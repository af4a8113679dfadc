"""The question before a command that changes much."""

import sys
from argparse import Namespace
from contextlib import suppress

from slmcourse._errors import CourseError


def is_agreed(arguments: Namespace, question: str) -> bool:
    """False for a dry run. Any other no is an error, so that a script notices."""
    if arguments.dry_run:
        print("\nThis was a dry run: nothing was changed.")
        return False
    if arguments.yes:
        return True
    sys.stdout.flush()
    if not (sys.stdin and sys.stdin.isatty()):
        raise CourseError(
            "Nothing was changed: there is no terminal to ask in. Add --yes to go on."
        )
    with suppress(EOFError):
        if input(f"\n{question} [y/N] ").strip().lower() in ("y", "yes"):
            return True
    raise CourseError("Nothing was changed.")
