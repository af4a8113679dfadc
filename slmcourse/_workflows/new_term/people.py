"""Tell whether a text names one of the students."""

import re
import unicodedata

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
        # A shorter word or number is in every text.
        labels = [label for label in (*students, *names, *keys, *extended) if len(label) > 2]
        self._whole = set(filter(None, map(words_in, labels)))
        self._name_parts = {word for word in words_in(" ".join(names)) if len(word) > 2}

    def are_named_in(self, text: str) -> bool:
        """By a whole name, id or address."""
        words = words_in(text)
        return any(own <= words for own in self._whole)

    def may_be_meant_in(self, text: str, common: frozenset[str]) -> bool:
        """By a first or last name alone too, but never by `common` words alone, as in Mark Day."""
        words = words_in(text)
        is_named = any(own <= words and not own <= common for own in self._whole)
        return is_named or bool(self._name_parts & words - common)
