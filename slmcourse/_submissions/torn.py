"""Cells of code that were split in two."""

from collections.abc import Iterator
from dataclasses import replace

from slmcourse._assignments.cells import squeezed
from slmcourse._submissions.files import HandedCell
from slmcourse._submissions.statements import parse

_LONGEST_JOINED = 20_000  # characters; each attempt parses the whole again


def joined(cells: list[HandedCell], given: set[str]) -> Iterator[HandedCell]:
    """Put together what was split in the middle of a function."""
    pending = None
    for cell in cells:
        text = squeezed(cell.source)
        may_be_torn = pending and pending.kind == cell.kind == "code" and text and text not in given
        if pending and may_be_torn and (whole := _whole(pending.source, cell.source)):
            pending = replace(pending, source=whole)
            continue
        if pending:
            yield pending
        pending = cell
    if pending:
        yield pending


def _whole(head: str, tail: str) -> str | None:
    """The code of which these are two pieces, cut between lines or inside one."""
    if len(head) + len(tail) > _LONGEST_JOINED:
        return None
    is_broken = parse(head).syntax_error or parse(tail).syntax_error
    is_indented = tail.lstrip("\n")[0] in " \t"
    # IPython runs a function that was pasted with an indent, so that is no piece of another.
    stands_alone = tail.lstrip().startswith("def ") and not is_broken
    joints = ["\n"] if is_broken or (is_indented and not stands_alone) else []
    if parse(head).syntax_error:
        joints.append("")
    wholes = (head + joint + tail for joint in joints)
    return next((whole for whole in wholes if not parse(whole).syntax_error), None)
