"""Tell whether a text names one of the students."""

import re
import unicodedata
from collections.abc import Iterable

from slmcourse._course import Course
from slmcourse._workflows.grades import read_roster


def words_in(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold()))


class People:
    def __init__(self, course: Course) -> None:
        students = read_roster(course).students
        extended = [name for own in course.settings.late.extensions.values() for name in own]
        names = [person.name for person in students.values()]
        keys = [key for person in students.values() for key in person.keys.values()]
        self.count = len(students)
        self._whole = set(filter(None, map(words_in, [*students, *names, *keys, *extended])))
        self._name_parts = {word for word in words_in(" ".join(names)) if len(word) > 2}

    def are_named_in(self, text: str) -> bool:
        """By a whole name, id or address."""
        words = words_in(text)
        return any(own <= words for own in self._whole)

    def may_be_meant_in(self, text: str, common: Iterable[str]) -> bool:
        """By a first or last name alone too, unless that is a `common` word, as in Mark Day."""
        return self.are_named_in(text) or bool(self._name_parts.difference(common) & words_in(text))
