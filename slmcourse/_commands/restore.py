from argparse import Namespace
from pathlib import Path

from slmcourse._course import Course
from slmcourse._workflows.class_data import restore
from slmcourse._workflows.snapshots import snapshots, taken_at


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    if arguments.number or arguments.as_it_is:
        undo = restore(course, arguments.number)
        print(f"Done. Snapshot {undo} holds the files as they were before.\nNext: slm status")
    elif found := snapshots(course):
        for number, folder in found.items():
            print(f"{number:4}  {taken_at(folder):%Y-%m-%d %H:%M:%S}")
        print("`slm restore NUMBER` goes back to one of these.")
    else:
        print("There is no snapshot yet. The first is taken once the course has students.")
