"""Late work, judged by the settings as they are now."""

import math
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from slmcourse._course.settings import Late
from slmcourse._errors import CourseError, nearest
from slmcourse._records.receipt import Receipt
from slmcourse._records.times import UnknownTime, in_utc, read_time


@dataclass(frozen=True)
class Spent:
    """Days taken from a student's bank. They are a range while some work is unsettled."""

    least: int = 0
    most: int = 0
    waits_for: tuple[str, ...] = ()  # the assignments that make it a range

    def __add__(self, other: "Spent") -> "Spent":
        return Spent(
            self.least + other.least, self.most + other.most, self.waits_for + other.waits_for
        )


@dataclass(frozen=True)
class Lateness:
    due: datetime | None = None  # the student's own deadline
    is_extended: bool = False
    days: int = 0
    free: int = 0  # of these, those that the bank certainly pays for
    most_free: int = 0  # and those that it may
    remark: str = ""  # why no day is charged although the time is not known to be early
    doubt: str = ""  # why the days cannot be told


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
        self.due: datetime | None = None
        self._extended: dict[str, datetime] = {}
        try:
            for name in sorted({*rules.due, *rules.extensions} - set(assignments)):
                raise CourseError(
                    f"course.toml has a date for {name!r}, which is not an assignment."
                    + nearest(name, assignments)
                )
            self._read(assignment, student_called)
        except UnknownTime as error:
            self.fault = f"A deadline of {assignment}: {error}."
        except CourseError as error:
            self.fault = str(error)

    def _read(self, assignment: str, student_called: Callable[[str], str | None]) -> None:
        rules = self.rules
        if assignment in rules.due:
            self.due = in_utc(rules.due[assignment], rules.timezone)
        for name, until in rules.extensions.get(assignment, {}).items():
            if (student := student_called(name)) is None:
                raise CourseError(f"course.toml has an extension for {name!r}, who is no student.")
            if self.due is None:
                raise CourseError(f"course.toml has extensions for {assignment}, but no due date.")
            granted = self._extended.get(student, self.due)
            self._extended[student] = max(in_utc(until, rules.timezone), granted)

    def of(self, student: str, extensions: Sequence[datetime | str]) -> Lateness:
        """A student's deadline, the latest of all that they were given. Text is the LMS's."""
        if self.due is None:
            return Lateness()
        dates, doubt = [self._extended.get(student, self.due)], ""
        for date in extensions:
            try:
                moment = read_time(date) if isinstance(date, str) else date
                dates.append(in_utc(moment, self.rules.timezone))
            except UnknownTime as error:
                doubt = str(error)
        return Lateness(max(dates), max(dates) > self.due, doubt=doubt)

    def lateness(self, deadline: Lateness, receipt: Receipt, spent: Spent) -> Lateness:
        rules, on_time = self.rules, replace(deadline, doubt="")
        if deadline.due is None or not rules.percent_per_day:
            if rules.percent_per_day:
                return Lateness(remark="No penalty, since course.toml has no due date for it")
            if receipt.marked_late:
                return replace(on_time, remark="Late in Canvas, but course.toml sets no penalty")
            return on_time
        grace = timedelta(minutes=rules.grace_minutes)
        least, most = (max(rules.bank_days - days, 0) for days in (spent.most, spent.least))
        try:
            delay = receipt.handed_in_at(rules.timezone) - deadline.due
        except UnknownTime as error:
            if receipt.collected_at and receipt.collected_at <= deadline.due + grace:
                return on_time
            if receipt.marked_late is False and not receipt.time:
                remark = "Taken as on time, since Canvas does not mark it late"
                return replace(on_time, remark=remark)
            return replace(deadline, doubt=str(error), most_free=most)
        if delay <= grace:
            return on_time
        if deadline.doubt:
            return replace(deadline, most_free=most)
        days = math.ceil(delay / timedelta(days=1))
        return replace(deadline, days=days, free=min(days, least), most_free=min(days, most))


def in_order_of_deadline(rules: Late, assignments: Collection[str]) -> list[str]:
    """The order in which they draw on the bank. Those without a usable date come last."""
    dated = {}
    for name in set(assignments) & set(rules.due):
        with suppress(UnknownTime):
            dated[name] = in_utc(rules.due[name], rules.timezone)
    return sorted(dated, key=lambda n: (dated[n], n)) + sorted(set(assignments) - set(dated))
