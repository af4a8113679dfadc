"""`slm report`: one HTML page that needs nothing but itself."""

import statistics
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import cell_name
from slmcourse._assignments.notebook import written_questions
from slmcourse._course.links import link_to
from slmcourse._errors import CourseError
from slmcourse._files import write_atomically
from slmcourse._grades.grade import Grade, Part
from slmcourse._reports.html import html_template
from slmcourse._reports.losses import losses
from slmcourse._reports.similarity import Answer, Findings, library_functions, strongest_first
from slmcourse._reports.spread import spreads
from slmcourse._reports.tokens import code_tokens, prose_tokens
from slmcourse._workflows.grades import Grades

_BINS = 10
_LEADS_SIDE_BY_SIDE = 100


@dataclass(frozen=True)
class _Part:
    """How the class did on one task or written question."""

    name: str
    is_written: bool
    maximum: float
    students: int  # for whom it counts
    scores: list[float]

    @property
    def full(self) -> int:
        return sum(score >= self.maximum for score in self.scores)

    @property
    def some(self) -> int:
        return sum(0 < score < self.maximum for score in self.scores)


def write_report(grades: Grades) -> Path:
    assignment = grades.assignment
    course, name = assignment.course, assignment.id
    everyone = list(grades.by_student.values())
    scored = [grade for grade in everyone if grade.has_score and grade.parts]
    if not scored:
        raise CourseError(f"No work on {name} has a score yet: run `slm grade {name}` first.")
    parts = list(_parts(scored))
    # A total with written answers still unmarked would make the class look weaker than it is.
    is_marked = all(grade.status == "graded" for grade in scored)
    counted = [part for part in parts if part.students and (is_marked or not part.is_written)]
    maximum = sum(part.maximum for part in counted)
    totals = [maximum * _share([s.parts[part.name] for part in counted]) for s in scored]
    findings = _compare(assignment, grades.by_student)
    page = html_template("report.html", decimals=1).render(
        assignment=name,
        statuses=Counter(grade.status for grade in everyone),
        to_review=[grade for grade in everyone if grade.status == "needs_review"],
        missing=[grade.student for grade in everyone if grade.status == "missing"],
        is_marked=is_marked,
        count=len(scored),
        maximum=maximum,
        median=statistics.median(totals),
        mean=statistics.fmean(totals),
        bins=histogram(totals, maximum),
        parts=parts,
        spreads=spreads(assignment, scored),
        losses=losses(grades, scored),
        markers=Counter(
            p.mark.marker for g in scored for p in g.parts.values() if p.mark.has_points
        ),
        between_students=strongest_first(findings.between_students),
        with_reference=strongest_first(findings.with_reference),
        common=findings.common,
        common_reference=findings.common_reference,
        shown=_LEADS_SIDE_BY_SIDE,
        link=partial(link_to, course),
    )
    path = course.root / "reports" / f"{name}.html"
    write_atomically(path, page)
    return path


def histogram(totals: Sequence[float], maximum: float) -> list[int]:
    """Counts by tenth of the maximum. The last tenth includes full marks and extra credit."""
    tenths = Counter(
        min(max(int(round(_BINS * t / (maximum or 1), 6)), 0), _BINS - 1) for t in totals
    )
    return [tenths[tenth] for tenth in range(_BINS)]


def _share(parts: Sequence[Part]) -> float:
    """Of those that count for this student, since an earlier hand-out may have had fewer."""
    maximum = sum(part.maximum for part in parts if part.counts)
    return sum(part.score or 0 for part in parts) / maximum if maximum else 0


def _parts(scored: Sequence[Grade]) -> Iterator[_Part]:
    for name, part in scored[0].parts.items():
        own = [grade.parts[name] for grade in scored if grade.parts[name].counts]
        scores = [part.score for part in own if part.score is not None]
        yield _Part(name, part.is_written, part.maximum, len(own), scores)


def _compare(assignment: Assignment, by_student: Mapping[str, Grade]) -> Findings:
    everyone = by_student.values()
    stubs = {cell_name(cell): cell["source"] for cell in assignment.released["cells"]}

    def answers(author: str, texts: dict[str, str]) -> dict[str, Answer]:
        readers = {
            name: code_tokens if name in assignment.tasks else prose_tokens for name in texts
        }
        return {n: Answer(author, text, readers[n](text, stubs[n])) for n, text in texts.items()}

    master = answers("the master's answer", assignment.master_answers)
    models = answers(
        "the model answer", {n: q.model_answer for n, q in written_questions(assignment).items()}
    )
    # A group's work is one answer, however many own it.
    works = {grade.facts.place: grade for grade in everyone}.values()
    students = [answers(_authors(own), own.record.answers()) for own in works if own.record]
    findings = Findings()
    for name in (*master, *assignment.questions):
        references = [master[name], *library_functions()] if name in master else [models[name]]
        findings.compare(name, [own[name] for own in students], references)
    notebooks = [[own[name] for name in master] for own in students]
    findings.compare_together(notebooks, list(master.values()))
    # Those who handed in together at some time have a reason to be alike.
    partners = {
        frozenset((_authors(grade), _authors(by_student[partner])))
        for grade in everyone
        for attempt in grade.attempts
        for partner in attempt.facts.receipt.owners(attempt.facts.folder)
    }
    for pair in [pair for pair in findings.between_students if frozenset(pair) in partners]:
        del findings.between_students[pair]
    return findings


def _authors(grade: Grade) -> str:
    return " + ".join(grade.facts.receipt.owners(grade.facts.folder))
