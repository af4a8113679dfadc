from argparse import Namespace
from pathlib import Path

from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._reports.feedback import publish_grades
from slmcourse._reports.page import write_report
from slmcourse._workflows.class_data import class_data


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    with class_data(course):
        path = write_report(publish_grades(Assignment(course, arguments.id)))
    print(f"The class report: {path}")
