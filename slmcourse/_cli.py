"""The way into `slm`: it runs a command, and puts an error into words."""

import argparse
import errno
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from slmcourse._arguments import parse
from slmcourse._errors import CourseError
from slmcourse._quick_start import skip_slow_import


def _in_words(error: OSError) -> str:
    remedies = {
        (errno.ENOSPC, errno.EDQUOT, errno.EFBIG): "Make room on that disk",
        (errno.EACCES, errno.EPERM, errno.EROFS): "Allow reading and writing there",
        (errno.ENOENT,): "Check the name, or put the file back",
    }
    remedy = next((words for codes, words in remedies.items() if error.errno in codes), "Mend that")
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}. {remedy}, and run the command again."


def _run(arguments: argparse.Namespace) -> int:
    from slmcourse._course import conflicts
    from slmcourse._course.practice import course_around

    name = arguments.command
    if name not in ("init", "update") and (root := course_around(Path.cwd())):
        conflicts.mention(root, name)
    module = importlib.import_module(f"slmcourse._commands.{name.replace('-', '_')}")
    return module.run(arguments) or 0


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(argv)
    skip_slow_import()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        return _run(arguments)
    except BrokenPipeError:  # as in `slm export ID | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (CourseError, OSError) as error:
        message = _in_words(error) if isinstance(error, OSError) else error
        print(f"slm {arguments.command}: {message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"slm {arguments.command}: interrupted.", file=sys.stderr)
        return 130
