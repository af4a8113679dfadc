"""Recognise pieces of code by their look alone, where Python cannot parse or never runs them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from slmcourse._submissions.files import HandedCell, defined_in
from slmcourse._submissions.statements import parse

_MOST_TRIED = 20
_RETURN = re.compile(r"^[ \t]+return\b", flags=re.M)
_SIGN_OF_A_MERGE = re.compile(r"\A\n*[ \t]+(?!def )\S|^check\(", flags=re.M)
_BINDING = re.compile(r"^(?:import .*|from .*)|^(\w+) *=(?!=)", flags=re.M)


def has_loose_return(source: str, *, is_answer_cell: bool) -> bool:
    # In an answer, a typo in the header or in one indent leaves the rest without a function too.
    may_be_a_typo = is_answer_cell and not _SIGN_OF_A_MERGE.search(source)
    return any(map(_RETURN.search, _loose_pieces(source, only_after_return=may_be_a_typo)))


def has_continuation(head: str, cells: Sequence[HandedCell]) -> bool:
    """Whether something that does not run by itself would complete the code `head`."""
    idle = [c.source for c in cells if c.kind != "code" or parse(c.source).syntax_error]
    if parse(head).syntax_error:
        idle += [cell.source for cell in cells if cell.source.startswith((" ", "\t"))]
        pieces = [
            p for source in dict.fromkeys(idle) if source != head for p in _loose_pieces(source)
        ]
        tails = [f"\n{piece}" for piece in (*pieces[:_MOST_TRIED], "\n".join(pieces))]
    else:
        following = [b for a, b in pairwise(cells) if a.source == head and b.kind == "code"]
        is_comment = "#" in head.rpartition("\n")[2]
        tails = [cell.source for cell in following[:1] if cell.source in idle and not is_comment]
    return any(not parse(head + tail).syntax_error for tail in tails)


def _loose_pieces(source: str, *, only_after_return: bool = False) -> list[str]:
    """Runs of indented lines that no function holds, or that follow its last `return`."""
    lines = [line for line in source.split("\n") if line.strip()[:1] not in ("", "#")]
    marks = _are_loose(lines, only_after_return)
    runs = groupby(zip(lines, marks, strict=True), key=lambda pair: pair[1])
    return ["\n".join(line for line, _ in run) for is_loose, run in runs if is_loose]


def _are_loose(lines: list[str], only_after_return: bool) -> Iterator[bool]:
    header = body = None  # the indents of the open function
    has_returned = False
    for line in lines:
        text = line.lstrip()
        indent = len(line) - len(text)
        if header is not None and indent <= header and not text.startswith(")"):
            header = None
        if header is None and text.startswith("def "):
            header, body, has_returned = indent, None, False
            yield False
            continue
        yield indent > 0 and (has_returned or (header is None and not only_after_return))
        if header is not None and indent > header:
            body = min(body or indent, indent)
            has_returned |= indent == body and bool(_RETURN.match(line))


def seemingly_bound(source: str) -> set[str]:
    """The names that a text's definitions, imports and assignments would bind."""
    names = set(defined_in(source))
    for line in _BINDING.finditer(source):
        names |= {line[1]} if line[1] else parse(line[0]).binds
    return names
