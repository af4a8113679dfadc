"""The three-way merge of one file. Line endings and a byte-order mark are no edit, and stay."""

import codecs
import tomllib
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from merge3 import Merge3

from slmcourse._course.conflicts import YOURS
from slmcourse._files import digest

_Lines = list[str]
# By default, blank lines would not count as common ground in a long file.
_MATCHER: Any = partial(SequenceMatcher, autojunk=False)


def _text(content: bytes) -> str | None:
    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        return None
    return None if "\0" in text else text.removesuffix("\n") + "\n" * bool(text)


def identity(content: bytes) -> str:
    """Equal for files that differ only in how they were saved. 0.1.0.txt lists these."""
    return digest([_text(content) or content])[:12]


def saved_like(own: bytes, content: bytes) -> bytes:
    text = _text(content)
    if text is None or _text(own) is None:
        return content
    if 2 * own.count(b"\r\n") > own.count(b"\n"):
        text = text.replace("\n", "\r\n")
    return text.encode("utf-8-sig" if own.startswith(codecs.BOM_UTF8) else "utf-8")


def merge(name: str, base: bytes | None, own: bytes, new: bytes, label: str) -> bytes | None:
    """With each conflict marked, and `label` on the new side. None if it cannot be merged."""
    if name == ".gitignore" and base is None:  # or new kinds of class data would enter git
        return saved_like(own, _with_missing_rules(own, new))
    was, mine, theirs = (None if each is None else _text(each) for each in (base, own, new))
    if was is None or mine is None or theirs is None:
        return None
    # These two must stay readable, whatever happens.
    settle = _both if name in (".gitignore", "course.toml") else partial(_marked, label)
    merged = "".join(_merged_lines(was, mine, theirs, settle))
    if name == "course.toml" and not _keeps_the_settings(was, mine, theirs, merged):
        return None
    return saved_like(own, merged.encode())


def _merged_lines(was: str, mine: str, theirs: str, settle: Callable[..., _Lines]) -> Iterator[str]:
    base, own, new = (text.splitlines(True) for text in (was, mine, theirs))
    for kind, *sides in Merge3(base, own, new, sequence_matcher=_MATCHER).merge_groups():
        yield from settle(*sides) if kind == "conflict" else sides[0]


def _marked(label: str, base: _Lines, own: _Lines, new: _Lines) -> _Lines:
    return [f"{YOURS}\n", *own, "=======\n", *new, f">>>>>>> {label}\n"]


def _both(base: _Lines, own: _Lines, new: _Lines) -> _Lines:
    return [*own, *(line for line in new if line not in base and line not in own)]


def _with_missing_rules(own: bytes, new: bytes) -> bytes:
    lines = own.removeprefix(codecs.BOM_UTF8).splitlines()
    missing = [line for line in new.splitlines() if line not in lines]
    return b"".join(line + b"\n" for line in lines + missing)


def _keeps_the_settings(*texts: str) -> bool:
    """Lines may merge and yet be no TOML, or put a setting under another heading."""
    try:
        base, own, new, merged = (dict(_settings(tomllib.loads(text))) for text in texts)
    except tomllib.TOMLDecodeError:
        return False
    return all(
        merged.get(key) == (new if own.get(key) == base.get(key) else own).get(key)
        for key in {*base, *own, *new, *merged}
    )


def _settings(table: dict[str, Any], *path: str) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table.items():
        yield from (
            _settings(value, *path, key) if isinstance(value, dict) else [((*path, key), value)]
        )
