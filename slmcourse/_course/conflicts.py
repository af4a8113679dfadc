"""The files that `slm update` could not merge, for as long as their owner has not."""

import re
import sys
from pathlib import Path

from slmcourse._errors import CourseError, printable
from slmcourse._files import BESIDE

LIST = ".slm-conflicts"  # not in .slm, so that a clone of the course knows of them too
YOURS = "<<<<<<< yours"
_MARK = re.compile(rb"^(<<<<<<< yours|>>>>>>> (slm |before the update))", re.M)
_GRADING = ("solutions/", "exercises/")
# Where a conflict's marks would reach a hand-out, a paper or the site, or spoil a grade.
_READS = {
    "book": (*_GRADING, "book/", "_"),
    "demo": (*_GRADING, "book/", "_", "tests/"),
    "audit": (*_GRADING, "tests/"),
    "quiz": (*_GRADING, "book/quizzes/"),
    "restore": (),
}


def has_marks(content: bytes) -> bool:
    return bool(_MARK.search(content))


def _is_marked(path: Path) -> bool:
    return path.is_file() and has_marks(path.read_bytes())


def advice(name: str, *, is_in_the_file: bool) -> str:
    if is_in_the_file:
        return f"  {name}: choose between the lines from <<<<<<< to >>>>>>>, and delete the marks"
    return f"  {name}: take what you want from {name}{BESIDE}, and delete that file"


def unresolved(root: Path) -> dict[str, str]:
    """What to do about each."""
    names = (root / LIST).read_text("utf-8").splitlines() if (root / LIST).is_file() else []
    return {
        name: advice(name, is_in_the_file=_is_marked(root / name))
        for name in names
        if _is_marked(root / name) or (root / f"{name}{BESIDE}").exists()
    }


def mention(root: Path, command: str) -> None:
    """Name them, and stop a command that would read a conflict's marks."""
    if not (found := unresolved(root)):
        if (root / LIST).exists():
            (root / LIST).unlink()
        return
    text = printable(["`slm update` left conflicts, which are not resolved yet:", *found.values()])
    if any(n.startswith(_READS.get(command, _GRADING)) and _is_marked(root / n) for n in found):
        raise CourseError(f"{text}\nResolve them first, or go back with `slm update --undo`.")
    print(text, file=sys.stderr)
