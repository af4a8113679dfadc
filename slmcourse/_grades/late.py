"""Late work, judged by the settings as they are now."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from slmcourse._course.settings import Late
from slmcourse._errors import CourseError
from slmcourse._records.receipt import Receipt
from slmcourse._records.times import UnknownTime, in_utc, read_time


@dataclass(frozen=True)
class Lateness:
    days: int = 0
    remark: str = ""  # why no day is charged although the time is not known to be early


class Deadlines:
    """`fault` says what is wrong with the settings. A misspelt name would cost an extension."""

    def __init__(
        self,
        rules: Late,
        assignment: str,
        assignments: Collection[str],
        student_called: Callable[[str], str | None],
    ) -> None:
        self.rules, self.fault = rules, ""
        self._due: datetime | None = None
        self._extended: dict[str, datetime] = {}
        try:
            for name in sorted({*rules.due, *rules.extensions} - set(assignments)):
                raise CourseError(
                    f"course.toml has a date for {name!r}, which is not an assignment."
                )
            self._read(assignment, student_called)
        except UnknownTime as error:
            self.fault = f"A deadline of {assignment}: {error}."
        except CourseError as error:
            self.fault = str(error)

    def _read(self, assignment: str, student_called: Callable[[str], str | None]) -> None:
        rules = self.rules
        if assignment in rules.due:
            self._due = in_utc(rules.due[assignment], rules.timezone)
        for name, until in rules.extensions.get(assignment, {}).items():
            if (student := student_called(name)) is None:
                raise CourseError(f"course.toml has an extension for {name!r}, who is no student.")
            if self._due is None:
                raise CourseError(f"course.toml has extensions for {assignment}, but no due date.")
            granted = self._extended.get(student, self._due)
            self._extended[student] = max(in_utc(until, rules.timezone), granted)

    def lateness(self, student: str, receipt: Receipt, in_the_lms: Sequence[str]) -> Lateness:
        """Raises `UnknownTime` for work that may owe a penalty. The latest deadline counts."""
        rules = self.rules
        if self._due is None or not rules.percent_per_day:
            if rules.percent_per_day:
                return Lateness(remark="No penalty, since course.toml has no due date for it")
            if receipt.marked_late:
                return Lateness(remark="Late in Canvas, but course.toml sets no penalty")
            return Lateness()
        due, grace = self._extended.get(student, self._due), timedelta(minutes=rules.grace_minutes)
        try:
            handed_in = receipt.handed_in_at(rules.timezone)
        except UnknownTime:
            if receipt.collected_at and receipt.collected_at <= due + grace:
                return Lateness()
            if receipt.marked_late is False and not receipt.time:
                return Lateness(remark="Taken as on time, since Canvas does not mark it late")
            raise
        if handed_in > due + grace:
            due = max([due, *(in_utc(read_time(text), rules.timezone) for text in in_the_lms)])
        delay = handed_in - due
        return Lateness(math.ceil(delay / timedelta(days=1)) if delay > grace else 0)
