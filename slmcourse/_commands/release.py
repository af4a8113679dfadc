from argparse import Namespace
from pathlib import Path

from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._course.settings import Book
from slmcourse._progress import tracked
from slmcourse._workflows.class_data import class_data
from slmcourse._workflows.prerequisites import check_outline
from slmcourse._workflows.publishing import why_held_back
from slmcourse._workflows.release import release


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    check_outline(course)
    held = course.outline.held_back()
    due = [name for name in course.assignment_ids() if name not in held]
    names = [course.resolve(name) for name in arguments.ids] or due
    with class_data(course):
        for name in tracked("Releasing", names, len(names)):
            assignment = Assignment(course, name)
            release(assignment)
            automatic = sum(task.points for task in assignment.tasks.values())
            points = f"{automatic:g} automatic and {sum(assignment.questions.values()):g} written"
            print(f"{name}: {points} points. Hand out handouts/{name}.zip")
            if assignment.open_tasks:
                print(f"  Its data ({assignment.world}) can be graded only with this .slm/seed.")
    for name in [name for name in held if name in names or not arguments.ids]:
        print(f"{name}: {why_held_back(held[name])}")
    if course.settings.book.url == Book().url:
        print("Links into the book lead to `slm book --serve`: set its url in course.toml.")
