"""`grade`: the one function that says what a student's work is worth, and whether that is final."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from slmcourse._grades.facts import Circumstances, Facts, Scheme, faults, outdated
from slmcourse._grades.late import Lateness, Spent
from slmcourse._records.decisions import Decision, of_kind
from slmcourse._records.marks import Basis, EarlierMark, History, Mark
from slmcourse._records.record import Record

Status = Literal["graded", "awaiting_marks", "needs_review", "missing", "excused"]
# What must happen next: `slm grade`, a marker's decision, or something else from the instructor.
Need = Literal["grading", "review", "marks", "time", "earlier work", "repair"]


@dataclass(frozen=True)
class Part:
    """One task or written question of one student."""

    is_written: bool
    maximum: float
    auto: float | None
    mark: Mark
    query: str = ""  # why a person must decide again what they had decided
    set_aside: EarlierMark | None = None  # a mark that no longer counts, and has no successor
    ruling: Literal["", "void", "credit", "never had"] = ""

    @property
    def counts(self) -> bool:
        return self.ruling in ("", "credit")

    @property
    def score(self) -> float | None:
        """None if a person has yet to decide, or if it does not count."""
        given = self.auto if self.mark.points is None else self.mark.points
        own = None if given is None or self.query else given + self.mark.extra
        if self.ruling == "credit":
            return max(self.maximum, own or 0)
        return own if self.counts else None

    @property
    def is_open(self) -> bool:
        return self.counts and self.score is None


@dataclass(frozen=True)
class Grade:
    scheme: Scheme
    own: Circumstances
    status: Status
    facts: Facts = field(default_factory=Facts)  # of the attempt that counts
    need: Need | None = None
    reason: str = ""  # for the instructor
    outdated: Collection[str] = ()  # the tasks to judge again
    parts: Mapping[str, Part] = field(default_factory=dict)  # empty while it needs grading
    lateness: Lateness = field(default_factory=Lateness)
    penalty: float = 0
    spends: Spent = field(default_factory=Spent)
    attempts: Sequence["Grade"] = ()  # each as if it alone counted, the oldest first
    in_play: Sequence["Grade"] = ()  # those of them that count, or that might if they were settled

    @property
    def student(self) -> str:
        return self.own.student

    @property
    def record(self) -> Record | None:
        """The record behind these points. Stock nbgrader used to leave none."""
        return self.facts.record if self.parts else None

    @property
    def has_score(self) -> bool:
        return self.status in ("graded", "awaiting_marks")

    @property
    def maxima(self) -> dict[str, float]:
        """Of the parts that count for this student."""
        if self.parts:
            return {name: part.maximum for name, part in self.parts.items() if part.counts}
        void = {decision.part for decision in of_kind(self.own.decisions, "void")}
        return {name: points for name, points in self.scheme.maxima.items() if name not in void}

    @property
    def maximum(self) -> float:
        return round(sum(self.maxima.values()), 6)

    @property
    def auto_maximum(self) -> float:
        return sum(points for n, points in self.maxima.items() if n in self.scheme.fingerprints)

    @property
    def auto_score(self) -> float:
        return round(sum(part.auto or 0 for part in self.parts.values() if part.counts), 6)

    @property
    def earned(self) -> float:
        """Automatic points and marks together, before any late penalty."""
        return round(sum(part.score or 0 for part in self.parts.values()), 6)

    @property
    def adjustment(self) -> float:
        """Points added or taken by decision, after the penalty. They take no score below 0."""
        points = sum(decision.points for decision in of_kind(self.own.decisions, "points"))
        return round(max(points, min(self.penalty - self.earned, 0)), 6)

    @property
    def score(self) -> float:
        return round(self.earned - self.penalty + self.adjustment, 6)

    @property
    def attempt_number(self) -> int:
        return 1 + [attempt.facts.place for attempt in self.attempts].index(self.facts.place)


def grade(scheme: Scheme, attempts: Sequence[Facts], own: Circumstances) -> Grade:
    """From a student's attempts, the oldest first."""
    extensions = [d.until for d in of_kind(own.decisions, "extend") if d.until]
    deadlines, deadline = scheme.deadlines, Lateness()
    if deadlines:
        deadline = deadlines.of(own.student, [*extensions, *own.lms_deadlines])
    blank = Grade(scheme, own, "needs_review", lateness=deadline)
    each = [_of_attempt(blank, facts) for facts in attempts]
    if of_kind(own.decisions, "excuse") or not blank.maximum:
        return replace(blank, status="excused", attempts=each)
    if chosen := of_kind(own.decisions, "attempt"):
        result = _chosen(blank, each, chosen[-1])
    elif not each:
        return replace(blank, status="graded" if of_kind(own.decisions, "points") else "missing")
    elif deadlines and deadlines.rules.attempt == "best":
        result = _best(each)
    else:
        result = replace(each[-1], in_play=each[-1:])
    return replace(result, attempts=each)


def grade_of_record(scheme: Scheme, record: Record) -> Grade:
    """Of work that has just been examined, outside any class: no marks, and no deadline."""
    facts = Facts(
        submission=record.submission_hash,
        record=record,
        history=History(basis=Basis.of(record)),
        points=record.points(),
        maxima=scheme.maxima,
    )
    return grade(scheme, [facts], Circumstances())


def _chosen(blank: Grade, each: Sequence[Grade], choice: Decision) -> Grade:
    for attempt in each:
        if attempt.facts.identity == choice.attempt:
            return replace(attempt, in_play=[attempt])
    reason = f"The attempt that decision {choice.number} chose is gone. Put it back, or undo that."
    return replace(blank, need="repair", reason=reason)


def _best(each: Sequence[Grade]) -> Grade:
    """The highest share of the maximum. Of equals, the one that spends fewer days, or the later."""

    def rank(attempt: Grade) -> tuple[float, int]:
        return _share(attempt, attempt.earned - attempt.penalty), -attempt.spends.least

    settled = [attempt for attempt in each if not attempt.need]
    leader = max(reversed(settled), key=rank, default=None)
    rivals = [
        attempt
        for attempt in each
        if attempt.need
        and (not leader or (_ceiling(attempt), -attempt.spends.least) > rank(leader))
    ]
    in_play = [leader, *rivals] if leader else rivals
    if len(in_play) == 1:
        return replace(in_play[0], in_play=in_play)
    blocked = [rival for rival in rivals if not rival.has_score]
    rival = (blocked or rivals)[-1]
    number = 1 + [attempt.facts.place for attempt in each].index(rival.facts.place)
    spends = Spent(0, max(attempt.spends.most for attempt in in_play))
    return replace(
        rival if blocked else max(reversed(in_play), key=rank),
        status=rival.status,
        need=rival.need,
        reason=f"Attempt {number} may be the best. {rival.reason}",
        spends=spends,
        in_play=in_play,
    )


def _share(attempt: Grade, points: float) -> float:
    """Attempts at different hand-outs may have different maxima."""
    return round(points / attempt.maximum, 9) if attempt.maximum else -1


def _ceiling(attempt: Grade) -> float:
    """The share that unsettled work would have if all went well."""
    if not attempt.parts or attempt.need == "repair":
        return math.inf
    open_points = sum(p.maximum + max(p.mark.extra, 0) for p in attempt.parts.values() if p.is_open)
    earned, late = attempt.earned + open_points, attempt.lateness
    return _share(attempt, earned - _penalty(attempt, late.days - late.most_free, earned))


def _penalty(attempt: Grade, days: int, earned: float) -> float:
    deadlines = attempt.scheme.deadlines
    share = days * deadlines.rules.percent_per_day / 100 if deadlines and days > 0 else 0
    return round(min(share * attempt.maximum, max(earned, 0)), 6)


def _of_attempt(blank: Grade, facts: Facts) -> Grade:
    scheme, deadlines, late = blank.scheme, blank.scheme.deadlines, blank.lateness
    if deadlines:
        late = deadlines.lateness(late, facts.receipt, blank.own.spent)
    held = replace(blank, facts=facts, lateness=late, spends=Spent(0, late.most_free))
    for reason in faults(scheme, facts):
        return replace(held, need="repair", reason=reason)
    for reason, tasks in outdated(scheme, facts):
        return replace(held, need="grading", reason=reason, outdated=tasks)
    held = replace(held, parts={name: _part(held, name) for name in scheme.maxima})
    if not held.maximum:
        return replace(held, status="excused", spends=Spent())
    unsettled = {name: part for name, part in held.parts.items() if part.is_open}
    if tasks_left := {name: part for name, part in unsettled.items() if not part.is_written}:
        problems = facts.record.problems if facts.record else ["Grading did not finish."]
        queries = [f"{name} {part.query}." for name, part in tasks_left.items() if part.query]
        causes = problems if len(queries) < len(tasks_left) else []
        return replace(held, need="review", reason=" ".join([*causes, *queries]))
    if deadlines and deadlines.fault:
        return replace(held, need="repair", reason=deadlines.fault)
    if late.doubt:
        reason = f"It may be late: {late.doubt}. Collect with --times, or Moodle's --roster."
        return replace(held, need="time", reason=reason)
    if late.free != late.most_free:
        earlier = " and ".join(blank.own.spent.waits_for)
        reason = f"It is late, and the days left in the bank are unknown until {earlier} is final."
        return replace(held, need="earlier work", reason=reason)
    held = _charged(held, is_final=not unsettled)
    if unsettled:
        names = [f"{name}, which {p.query}" if p.query else name for name, p in unsettled.items()]
        reason = f"To mark: {'; '.join(names)}."
        return replace(held, status="awaiting_marks", need="marks", reason=reason)
    return replace(held, status="graded")


def _charged(held: Grade, *, is_final: bool) -> Grade:
    """Days leave the bank only if that raises the score."""
    late = held.lateness
    penalty = _penalty(held, late.days - late.free, held.earned)
    days = late.free if penalty < _penalty(held, late.days, held.earned) else 0
    return replace(held, penalty=penalty, spends=Spent(days, days if is_final else late.free))


def _part(held: Grade, name: str) -> Part:
    scheme, facts = held.scheme, held.facts
    mark, maximum, query = facts.marks.get(name, Mark()), scheme.maxima[name], ""
    earlier, is_same_answer = facts.history.offer(name) or (None, False)
    if mark.is_flagged:
        query = "is flagged for the lecturer"
    elif mark.points is not None and mark.points > maximum:
        query = f"has a mark of {mark.points:g}, past its maximum of {maximum:g}"
    elif earlier and is_same_answer and earlier.mark.has_points and not mark.has_points:
        query = f"was marked out of {earlier.maximum:g}, and is now worth {maximum:g}"
    is_written, set_aside = name not in scheme.fingerprints, None if mark.has_points else earlier
    part = Part(is_written, maximum, facts.points.get(name), mark, query, set_aside)
    for decision in held.own.decisions:
        if decision.part == name:
            return replace(part, ruling="void" if decision.kind == "void" else "credit")
    never_had = facts.record and name in facts.record.never_had
    return replace(part, ruling="never had") if never_had else part
