"""Where a class lost its points: by task and question, and within each by cause."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from slmcourse._assignments.notebook import written_questions
from slmcourse._grades.grade import Grade
from slmcourse._records.record import TaskResult
from slmcourse._workflows.grades import Grades

_TELLING = ("hint", "raised", "stopped", "ruled_out", "undefined", "syntax_error")


@dataclass
class Cause:
    words: str
    see: str = ""
    is_markdown: bool = False
    lost: float = 0
    students: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Loss:
    title: str
    see: str
    lost: float
    causes: list[Cause]


def losses(grades: Grades, scored: Sequence[Grade]) -> list[Loss]:
    """The greatest first."""
    assignment, found = grades.assignment, []
    questions = written_questions(assignment)
    for name in assignment.parts:
        causes: dict[str, Cause] = {}
        gaps = {
            g.student: p.maximum - p.score for g in scored if (p := g.parts[name]).score is not None
        }
        for grade in [grade for grade in scored if gaps.get(grade.student, 0) > 0]:
            for key, cause, points in _causes(grades, grade, name, gaps[grade.student]):
                known = causes.setdefault(key, cause)
                known.lost += points
                known.students.append(grade.student)
        if causes:
            title = f"{questions[name].title} ({name})" if name in questions else name
            lost = sum(gap for gap in gaps.values() if gap > 0)
            found.append(Loss(title, assignment.section_for(name), lost, _ranked(causes)))
    return sorted(found, key=lambda loss: -loss.lost)


def _causes(
    grades: Grades, grade: Grade, name: str, gap: float
) -> Iterator[tuple[str, Cause, float]]:
    part = grade.parts[name]
    task = next((t for t in grade.record.tasks if t.id == name), None) if grade.record else None
    if task and task.error:
        yield task.error, _of_task(task), gap
    elif part.mark.criteria is not None:
        for criterion in grades.rubrics[name].criteria:
            if (criterion.id in part.mark.criteria) == (criterion.points < 0):
                words = f"{'Missed' if criterion.points > 0 else 'Deducted'}: {criterion.text}"
                yield criterion.id, Cause(words, is_markdown=True), min(abs(criterion.points), gap)
    else:
        is_blank = part.is_written and part.mark.points is None
        words = "Not answered." if is_blank else "Other causes, or points given by hand."
        yield words, Cause(words), gap


def _of_task(task: TaskResult) -> Cause:
    if task.diagnosis:
        return Cause(task.diagnosis, task.see)
    if task.remarks and task.remarks[0].kind == "unattempted":
        return Cause("Not attempted.")
    if task.result is not None:
        missed = next((group.name for group in task.groups if not group.passed), "")
        return Cause(f"The next threshold was a result of {missed}.")
    failed = ", ".join(group.name for group in task.groups if not group.passed)
    telling = [str(remark) for remark in task.remarks if remark.kind in _TELLING]
    return Cause(f"Unnamed. {telling[0] if telling else f'It fails on: {failed}.'}")


def _ranked(causes: dict[str, Cause]) -> list[Cause]:
    """Unnamed errors of one student each are pooled."""
    single = [c for c in causes.values() if len(c.students) == 1 and c.words.startswith("Unnamed")]
    ranked = list(causes.values())
    if len(single) > 1:
        ranked = [cause for cause in ranked if all(cause is not one for one in single)]
        students = [cause.students[0] for cause in single]
        ranked.append(
            Cause(
                "Unnamed errors, each different.",
                lost=sum(c.lost for c in single),
                students=students,
            )
        )
    return sorted(ranked, key=lambda cause: -cause.lost)
