"""Read when work was handed in. A time that could be read in two ways is not read at all."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo

_LANGUAGES = "ca cs da de el en es fi fr it nb nl pl pt ro ru sv tr uk".split()  # noqa: SIM905
_FILLERS = {"at", "à", "d", "de", "del", "um", "uhr", "kl", "klo", "г", "年", "月", "日"}
_CLOCK = re.compile(r"(?<![\d+-])(\d{1,2}):(\d\d)(?::(\d\d))?(?:\s*([ap])\.?\s?m\b\.?)?")
_WORD = re.compile(r"[^\W\d]+")


class UnknownTime(Exception):
    """The message says why the time cannot be told."""


def read_time(text: str) -> datetime:
    """ISO 8601, or a date as Moodle writes it. The result has a zone only if the text has."""
    with suppress(ValueError):
        if ":" in text:
            return datetime.fromisoformat(re.sub(r" ?(UTC|GMT)$", "Z", text.strip()))
    with suppress(ValueError):
        return _in_words(text.lower())
    raise UnknownTime(f"the time {text!r} cannot be read for certain; write it as 2026-03-02 21:05")


def _in_words(text: str) -> datetime:
    (clock,) = _CLOCK.finditer(text)
    hour, minute, second = (int(part or 0) for part in clock.groups()[:3])
    if clock[4]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour = hour % 12 + 12 * (clock[4] == "p")
    rest = text.replace(clock[0], " ")
    months, weekdays = _calendar_words()
    words = set(_WORD.findall(rest)) - _FILLERS - weekdays
    numbers = re.findall(r"\d+", rest)
    if not words and numbers and len(numbers[0]) == 4:
        year, month, day = map(int, numbers)
    else:
        (word,) = words  # any second word might be a time zone
        (month,) = months.get(word, set())
        day, year = sorted(map(int, numbers))
    if year < 2000:
        raise ValueError
    return datetime(year, month, day, hour, minute, second)


@cache
def _calendar_words() -> tuple[dict[str, set[int]], set[str]]:
    from babel.dates import get_day_names, get_month_names

    months, weekdays = defaultdict(set), set()
    for language in (*_LANGUAGES, "ja", "zh"):
        for width in ("wide", "abbreviated") if language == "en" else ("wide",):
            days = get_day_names(width, locale=language).values()
            weekdays |= set(_WORD.findall(" ".join(days).lower()))
            for number, name in get_month_names(width, locale=language).items():
                months[_WORD.findall(name.lower())[-1]].add(number)
    return months, weekdays


def in_utc(moment: datetime, zone: ZoneInfo | None) -> datetime:
    if moment.tzinfo is None:
        if zone is None:
            raise UnknownTime(f"{moment} has no zone; set timezone under [late] in course.toml")
        moment = moment.replace(tzinfo=zone)
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise UnknownTime(
                f"the clocks change at {moment:%Y-%m-%d %H:%M}; add its offset, such as +01:00"
            )
    return moment.astimezone(UTC)
