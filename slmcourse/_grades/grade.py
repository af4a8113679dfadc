"""`grade`: the one function that says what a student's work is worth, and whether that is final."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from slmcourse._course.folder import is_student_id
from slmcourse._grades.late import Deadlines, Lateness
from slmcourse._records.marks import EarlierMark, History, Mark
from slmcourse._records.receipt import Receipt
from slmcourse._records.record import Record
from slmcourse._records.times import UnknownTime

Status = Literal["graded", "awaiting_marks", "needs_review", "missing"]
# What must happen next: `slm grade`, a marker's decision, or something else from the instructor.
Need = Literal["grading", "review", "marks", "time", "repair"]


@dataclass(frozen=True)
class Scheme:
    """An assignment as it is defined now."""

    assignment: str
    maxima: Mapping[str, float]  # by task and written question
    fingerprints: Mapping[str, Collection[str]]  # by task, those that are up to date
    deadlines: Deadlines | None = None

    @property
    def maximum(self) -> float:
        return sum(self.maxima.values())

    @property
    def auto_maximum(self) -> float:
        return sum(self.maxima[task] for task in self.fingerprints)


@dataclass(frozen=True)
class Facts:
    """All that is stored on one student's work."""

    student: str
    folder: str  # the owner under whose id it lies
    submission: str | None  # the fingerprint of the files now there
    receipt: Receipt = field(default_factory=Receipt)
    record: Record | None = None
    history: History = field(default_factory=History)
    points: Mapping[str, float | None] = field(default_factory=dict)  # the gradebook's automatic
    maxima: Mapping[str, float] = field(default_factory=dict)  # the gradebook's
    marks: Mapping[str, Mark] = field(default_factory=dict)


@dataclass(frozen=True)
class Part:
    """One task or written question of one student."""

    is_written: bool
    maximum: float
    auto: float | None
    mark: Mark
    query: str = ""  # why a person must decide again what they had decided
    set_aside: EarlierMark | None = None  # a mark that no longer counts, and has no successor

    @property
    def score(self) -> float | None:
        given = self.auto if self.mark.points is None else self.mark.points
        return None if given is None or self.query else given + self.mark.extra


@dataclass(frozen=True)
class Grade:
    facts: Facts
    scheme: Scheme
    status: Status
    need: Need | None = None
    reason: str = ""  # for the instructor
    outdated: Collection[str] = ()  # the tasks to judge again
    parts: Mapping[str, Part] = field(default_factory=dict)  # empty while it needs grading
    lateness: Lateness = field(default_factory=Lateness)
    penalty: float = 0

    @property
    def student(self) -> str:
        return self.facts.student

    @property
    def record(self) -> Record | None:
        """The record behind these points. Stock nbgrader used to leave none."""
        return self.facts.record if self.parts else None

    @property
    def has_score(self) -> bool:
        return self.status in ("graded", "awaiting_marks")

    @property
    def auto_score(self) -> float:
        return round(sum(part.auto or 0 for part in self.parts.values()), 6)

    @property
    def earned(self) -> float:
        """Automatic points and marks together, before any late penalty."""
        return round(sum(part.score or 0 for part in self.parts.values()), 6)

    @property
    def score(self) -> float:
        return round(self.earned - self.penalty, 6)


def grade(scheme: Scheme, facts: Facts) -> Grade:
    held = Grade(facts, scheme, "needs_review")
    if facts.submission is None and not (facts.points or facts.history.receipt):
        return replace(held, status="missing")
    for reason in _faults(scheme, facts):
        return replace(held, need="repair", reason=reason)
    for reason, outdated in _outdated(scheme, facts):
        return replace(held, need="grading", reason=reason, outdated=outdated)
    parts = {name: _part(scheme, facts, name) for name in scheme.maxima}
    held = replace(held, parts=parts)
    unsettled = {name: part for name, part in parts.items() if part.score is None}
    if tasks := {name: part for name, part in unsettled.items() if not part.is_written}:
        problems = facts.record.problems if facts.record else ["Grading did not finish."]
        queries = [f"{name} {part.query}." for name, part in tasks.items() if part.query]
        causes = problems if len(queries) < len(tasks) else []
        return replace(held, need="review", reason=" ".join([*causes, *queries]))
    if deadlines := scheme.deadlines:
        if deadlines.fault:
            return replace(held, need="repair", reason=deadlines.fault)
        try:
            lateness = deadlines.lateness(
                facts.student, facts.receipt, [*facts.history.deadlines.values()]
            )
        except UnknownTime as error:
            reason = f"It may be late: {error}. Collect with --times, or Moodle's --roster."
            return replace(held, need="time", reason=reason)
        share = lateness.days * deadlines.rules.percent_per_day / 100
        penalty = round(min(share * scheme.maximum, max(held.earned, 0)), 6)
        held = replace(held, lateness=lateness, penalty=penalty)
    if unsettled:
        names = [f"{name}, which {p.query}" if p.query else name for name, p in unsettled.items()]
        reason = f"To mark: {'; '.join(names)}."
        return replace(held, status="awaiting_marks", need="marks", reason=reason)
    return replace(held, status="graded")


def _faults(scheme: Scheme, facts: Facts) -> Iterator[str]:
    """What grading cannot mend."""
    folder = f"submitted/{facts.folder}/{scheme.assignment}"
    there, latest = facts.receipt.collected_at, facts.history.receipt
    known = latest and latest.collected_at
    if not is_student_id(facts.folder):
        yield "The name of its folder is not UTF-8. Rename it, and grade again."
    if facts.submission is None:
        yield f"{folder} is missing. Put it back from a backup, or collect it again."
    if there and known and there < known:
        yield f"{folder} is older than an attempt that was collected since. Collect that again."


def _outdated(scheme: Scheme, facts: Facts) -> Iterator[tuple[str, list[str]]]:
    """Why the points in the gradebook are not those of this work on these tasks."""
    basis, record, tasks = facts.history.basis, facts.record, list(scheme.fingerprints)
    remedy = f"Run `slm grade {scheme.assignment}`."
    if not facts.points:
        yield f"It has not been graded yet. {remedy}", tasks
    if basis is None or (basis.record and record is None):
        yield f"Its record.json is missing or damaged. {remedy}", tasks
        return
    if basis.submission != facts.submission:
        yield f"The submission has changed since it was graded. {remedy}", tasks
    if record and (
        record.file_digest != basis.record
        or any(facts.points.get(task.id) != task.points for task in record.tasks)
    ):
        yield f"Its record.json and gradebook.db are not of the same run. {remedy}", tasks
    changed = [task for task in tasks if basis.tasks.get(task) not in scheme.fingerprints[task]]
    if changed or facts.maxima != scheme.maxima:
        yield f"The tasks or their points have changed since it was graded. {remedy}", changed


def _part(scheme: Scheme, facts: Facts, name: str) -> Part:
    mark, maximum, query = facts.marks.get(name, Mark()), scheme.maxima[name], ""
    earlier, is_same_answer = facts.history.offer(name) or (None, False)
    if mark.is_flagged:
        query = "is flagged for the lecturer"
    elif mark.points is not None and mark.points > maximum:
        query = f"has a mark of {mark.points:g}, past its maximum of {maximum:g}"
    elif earlier and is_same_answer and earlier.mark.has_points and not mark.has_points:
        query = f"was marked out of {earlier.maximum:g}, and is now worth {maximum:g}"
    is_written, set_aside = name not in scheme.fingerprints, None if mark.has_points else earlier
    return Part(is_written, maximum, facts.points.get(name), mark, query, set_aside)
