"""One self-contained HTML page per student."""

from functools import cache, partial

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.notebook import written_questions
from slmcourse._course.links import link_to
from slmcourse._files import write_atomically
from slmcourse._reports.html import html_template
from slmcourse._workflows.grades import Grades, answer_in_full, read_grades


def publish_grades(assignment: Assignment) -> Grades:
    """Read the grades and rewrite the feedback, so that no page says otherwise than they do."""
    course, grades = assignment.course, read_grades(assignment)
    template, link = html_template("feedback.html", decimals=2), cache(partial(link_to, course))
    shared = {
        "link": link,
        "section_for": assignment.section_for,
        "questions": written_questions(assignment),
        "rubrics": grades.rubrics if course.settings.feedback.show_criteria else {},
    }
    for student, grade in grades.by_student.items():
        path = course.feedback(student, assignment.id)
        if grade.parts or path.exists():
            answer = partial(answer_in_full, assignment, grade)
            write_atomically(
                path, template.render(shared, grade=grade, record=grade.record, answer=answer)
            )
    return grades
