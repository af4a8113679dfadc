from argparse import Namespace
from pathlib import Path

from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._errors import CourseError, printable
from slmcourse._lms.collect import collect
from slmcourse._progress import progress
from slmcourse._workflows.class_data import class_data


def run(arguments: Namespace) -> None:
    assignment = Assignment(Course.around(Path.cwd()), arguments.id)
    with class_data(assignment.course), progress(f"Collecting {assignment.id}"):
        result = collect(
            assignment,
            arguments.download,
            sheet_file=arguments.roster,
            times_file=arguments.times,
            groups_file=arguments.groups,
        )
    print(printable(result.lines()))
    if not result.outcomes:
        raise CourseError(f"{arguments.download} holds no student's work.")
    print(f"Next: slm grade {assignment.id}")
