"""The outline in course.toml, with its names looked up: what is left out, and the weeks."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

from slmcourse._course.settings import Settings
from slmcourse._errors import CourseError, nearest

# By the master's text: to load every tasks.py would take seconds.
_PART = re.compile(r'^# %%(?=.*"solution": *true).*"grade_id": *"([\w-]+)"', flags=re.M)
_WEEK = timedelta(days=7)
NOT_HERE = "not in this course"  # what a reader is told of anything omitted


@dataclass(frozen=True)
class Week:
    """Chapters, pages and assignments by their ids."""

    number: int
    begins: date | None
    lecture: list[str]
    reading: list[str]
    sheet: list[str]
    lab: list[str]
    quiz: list[str]
    note: str


class Outline:
    """`chapters`, `pages` and the assignments' `masters` are all that the folder holds."""

    def __init__(
        self,
        settings: Settings,
        chapters: Mapping[int, str],
        pages: Iterable[str],
        masters: Mapping[str, Path],
    ) -> None:
        self._settings, self._chapters, self._masters = settings, chapters, masters
        self._unknown: list[str] = []
        self.omitted = frozenset(self._omitted())
        self.weeks = list(self._weeks(pages))
        if self._unknown:
            raise CourseError("\n".join(f"course.toml: {line}" for line in self._unknown))

    def omitted_parts(self, assignment: str) -> list[str]:
        """The tasks and written questions that an assignment is without."""
        places = (name.partition("/") for name in sorted(self.omitted))
        return [part for name, _, part in places if name == assignment and part]

    def today(self) -> date:
        return datetime.now(self._settings.late.timezone).date()

    def current_week(self) -> Week | None:
        """The week that is running, or else the next to begin."""
        return next((w for w in self.weeks if w.begins and self.today() < w.begins + _WEEK), None)

    def held_back(self) -> dict[str, date | None]:
        """The assignments that students may not have yet, with the day, if they have a week."""
        if not self._settings.course.hold_back_labs:
            return {}
        first = {name: week.begins for week in reversed(self.weeks) for name in week.lab}
        days = {name: first.get(name) for name in self._masters if name not in self.omitted}
        return {name: day for name, day in days.items() if day is None or self.today() < day}

    def conflicts(self) -> Iterator[str]:
        """The weeks and the shares of the term that name something omitted."""
        for week in self.weeks:
            named = [*week.lecture, *week.reading, *week.sheet, *week.lab, *week.quiz]
            for name in sorted(self.omitted.intersection(named)):
                yield f"Week {week.number} has {name}, which is omitted. Take it out of that week."
        yield from self.conflicts_of_the_term()

    def conflicts_of_the_term(self) -> Iterator[str]:
        for share, rule in self._settings.term.items():
            for name in rule.assignments or [share] * (not rule.out_of):
                if name in self.omitted:
                    yield f"[term.{share}] counts {name}, which is omitted. Take it out of there."

    def _omitted(self) -> list[str]:
        names, known = self._settings.course.omit, [*self._chapters.values(), *self._masters]
        for name, master in self._masters.items():
            if names and master.is_file():
                text = master.read_text("utf-8", "replace")
                known += [f"{name}/{part}" for part in _PART.findall(text)]
        return self._look_up(names, _by_name(known), "omit", "chapter, assignment or task")

    def _weeks(self, all_pages: Iterable[str]) -> Iterator[Week]:
        chapters = _by_name(self._chapters.values())
        for number, name in self._chapters.items():
            chapters |= {str(number): name, f"{number:02}": name}
        pages, labs = _by_name(all_pages) | chapters, _by_name(self._masters)
        day = None
        for number, week in enumerate(self._settings.week, start=1):
            where = f"week {number}"
            if week.date and number > 1 and not (day and day < week.date):
                advice = f"it must be after {day}" if day else "so week 1 needs one too"
                self._unknown.append(f"{where} has the date {week.date}: {advice}.")
            day = week.date or (day + _WEEK if day else None)
            yield Week(
                number,
                day,
                self._look_up(week.lecture, chapters, f"the lecture of {where}", "chapter"),
                self._look_up(week.reading, pages, f"the reading of {where}", "page of the book"),
                self._look_up(week.sheet, chapters, f"the sheet of {where}", "chapter"),
                self._look_up(week.lab, labs, f"the lab of {where}", "assignment"),
                self._look_up(week.quiz, chapters, f"the quiz of {where}", "chapter"),
                week.note,
            )

    def _look_up(
        self, names: Iterable[str], known: Mapping[str, str], where: str, kind: str
    ) -> list[str]:
        found = []
        for name in names:
            if name.casefold() in known:
                found.append(known[name.casefold()])
            else:
                advice = nearest(name, known.values())
                self._unknown.append(f"{where} has {name!r}, which is no {kind}.{advice}")
        return list(dict.fromkeys(found))


def _by_name(ids: Iterable[str]) -> dict[str, str]:
    return {name.casefold(): name for name in ids}
