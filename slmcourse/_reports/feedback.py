"""One self-contained HTML page per student."""

from functools import cache, partial

from slmcourse._assignments.assignment import Assignment
from slmcourse._course.links import link_to
from slmcourse._files import write_atomically
from slmcourse._reports.html import html_template
from slmcourse._workflows.grades import Grades, read_grades


def publish_grades(assignment: Assignment) -> Grades:
    """Read the grades and rewrite the feedback, so that no page says otherwise than they do."""
    course, grades = assignment.course, read_grades(assignment)
    template, link = html_template("feedback.html", decimals=2), cache(partial(link_to, course))
    for student, grade in grades.by_student.items():
        path = course.feedback(student, assignment.id)
        if grade.parts or path.exists():
            write_atomically(path, template.render(grade=grade, record=grade.record, link=link))
    return grades
