from argparse import Namespace
from pathlib import Path

from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._files import write_atomically
from slmcourse._gradescope.package import autograder_zip
from slmcourse._workflows.class_data import class_data


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    assignment = Assignment(course, arguments.id)
    name = f"uploads/{assignment.id}-gradescope.zip"
    with class_data(course):
        content = autograder_zip(assignment, show_results=arguments.show_results)
        write_atomically(course.root / name, content)
    points = sum(task.points for task in assignment.tasks.values())
    print(f"Upload {name} as the autograder of a programming assignment worth {points:g} points.")
    print("It holds the solutions and the course's secret seed: keep it from students.")
