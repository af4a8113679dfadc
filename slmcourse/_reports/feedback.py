"""One self-contained HTML page per student."""

from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.notebook import written_questions
from slmcourse._course.links import link_to
from slmcourse._files import write_atomically
from slmcourse._grades.facts import Circumstances
from slmcourse._grades.grade import Grade, grade
from slmcourse._reports.decisions import local_time
from slmcourse._reports.html import html_template
from slmcourse._workflows.grades import Grades, answer_in_full, read_grades


def publish_grades(assignment: Assignment) -> Grades:
    """Read the grades and rewrite the feedback, so that no page says otherwise than they do."""
    return write_feedback(read_grades(assignment))


def write_feedback(grades: Grades) -> Grades:
    for student, own in grades.by_student.items():
        path = grades.assignment.course.feedback(student, grades.assignment.id)
        is_personal = any(decision.students for decision in own.own.decisions)
        if own.parts or is_personal or path.exists():
            write_atomically(path, _page(grades, own, is_for_a_group=False))
    return grades


def group_page(grades: Grades, member: Grade) -> str:
    """The work's own points: with no name, no lateness, and no decision on single students."""
    facts = member.facts
    if not facts.receipt.is_shared:  # what counts is one member's, and so no business of the rest
        facts = member.attempts[-1].facts
    public = [decision for decision in member.own.decisions if not decision.students]
    work = grade(replace(grades.scheme, deadlines=None), [facts], Circumstances("", public))
    return _page(grades, work, is_for_a_group=True)


def _page(grades: Grades, own: Grade, *, is_for_a_group: bool) -> str:
    course = grades.assignment.course
    return html_template("feedback.html", decimals=2).render(
        page_context(grades.assignment),
        rubrics=grades.rubrics if course.settings.feedback.show_criteria else {},
        grade=own,
        record=own.record,
        answer=partial(answer_in_full, grades.assignment, own),
        is_for_a_group=is_for_a_group,
    )


@lru_cache(maxsize=1)
def page_context(assignment: Assignment) -> dict[str, Any]:
    return {
        "link": cache(partial(link_to, assignment.course)),
        "local_time": partial(local_time, assignment.course),
        "bank": assignment.course.settings.late.bank_days,
        "section_for": assignment.section_for,
        "questions": written_questions(assignment),
    }
