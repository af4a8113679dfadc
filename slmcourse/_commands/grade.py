from argparse import Namespace
from pathlib import Path
from typing import Any

from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._errors import printable
from slmcourse._reports.feedback import publish_grades
from slmcourse._reports.summary import after_grading
from slmcourse._workflows.class_data import class_data
from slmcourse._workflows.grade import grade_class
from slmcourse._workflows.grades import Grades


def grade_and_report(assignment: Assignment, **options: Any) -> Grades:
    done = grade_class(assignment, **options)
    grades = publish_grades(assignment)
    print(printable(after_grading(grades, done)), flush=True)
    return grades


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    with class_data(course, may_have_new_seed=arguments.force):
        grade_and_report(
            Assignment(course, arguments.id),
            jobs=arguments.jobs,
            students=arguments.student,
            force=arguments.force,
            require_sandbox=arguments.require_sandbox,
        )
