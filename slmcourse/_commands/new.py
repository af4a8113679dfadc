from argparse import Namespace
from pathlib import Path

from slmcourse._course import Course
from slmcourse._workflows.scaffold import new_assignment


def run(arguments: Namespace) -> None:
    print("\n".join(new_assignment(Course.around(Path.cwd()), arguments.id)))
    print(f"Edit these, then run `slm audit {arguments.id}` and `slm release {arguments.id}`.")
