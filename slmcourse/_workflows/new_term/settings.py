"""The next term's course.toml: later dates, no students, and otherwise as it was written."""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from difflib import SequenceMatcher
from typing import Any
from zoneinfo import ZoneInfo

import tomlkit

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LAST_COMMENTS = re.compile(r"^[ \t\r]*\n([ \t\r]*(#.*)?(\n|\Z))*\Z", re.M)


def without_students(text: str, is_personal: Callable[[str], bool]) -> str:
    """Without the extensions, and without any comment that is personal."""
    document = tomlkit.parse(text)
    if "extensions" in document.get("late", {}):
        del document["late"]["extensions"]
    kept = _with_last_comments(text, document.as_string())
    return "".join(_without_comments(kept.splitlines(True), is_personal))


def _with_last_comments(before: str, after: str) -> str:
    """Comments after a table's last line go with it, though a blank line may set them apart."""
    old, new, parts = before.splitlines(True), after.splitlines(True), []
    for kind, start, end, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
        tail = _LAST_COMMENTS.search("".join(old[start:end])) if kind == "delete" else None
        parts += [tail[0]] if tail else new[first:last]
    return "".join(parts)


def _without_comments(lines: list[str], is_personal: Callable[[str], bool]) -> Iterator[str]:
    settings = tomllib.loads("".join(lines))
    for number, line in enumerate(lines):
        for sign in re.finditer("#", line) if is_personal(line.partition("#")[2]) else ():
            code = line[: sign.start()].rstrip()
            rest = code and code + line[len(line.rstrip("\r\n")) :]
            with suppress(tomllib.TOMLDecodeError):  # the sign may stand in a string
                if (
                    tomllib.loads("".join([*lines[:number], rest, *lines[number + 1 :]]))
                    == settings
                ):
                    yield rest
                    break
        else:
            yield line


def _dates(node: Any) -> Iterator[tuple[Any, Any, date]]:
    """Every value that is a day or a time on one, in quotation marks or not, and where it is."""
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        value = node[key]
        if isinstance(value, dict | list):
            yield from _dates(value)
        elif isinstance(value, date):
            yield node, key, value.unwrap()  # type: ignore[attr-defined]
        elif isinstance(value, str) and re.search("[-:]", value):
            with suppress(ValueError):
                yield node, key, datetime.fromisoformat(value.strip())


def first_day(text: str, zone: ZoneInfo | None) -> date | None:
    moments = (_local(moment, zone) for _, _, moment in _dates(tomlkit.parse(text)))
    return min((date(m.year, m.month, m.day) for m in moments), default=None)


def _offset(moment: date) -> timedelta | None:
    return moment.utcoffset() if isinstance(moment, datetime) else None


def _local(moment: date, zone: ZoneInfo | None) -> date:
    if zone and isinstance(moment, datetime) and moment.tzinfo:
        return moment.astimezone(zone)
    return moment


def shifted(text: str, by: timedelta, zone: ZoneInfo | None) -> str:
    """The clocks of the course's zone show the same time, so an offset may change."""
    document = tomlkit.parse(text)
    for node, key, moment in list(_dates(document)):
        later = _local(moment, zone) + by
        written, is_plain = _DAY.subn(later.isoformat()[:10], node[key].as_string(), 1)
        if not is_plain or _offset(later) != _offset(moment):
            written = re.sub(r"\d[^\"']*", str(later), written)
        node[key] = tomlkit.value(written)
    return document.as_string()
