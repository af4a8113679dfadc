"""The student's download: one folder with the notebook, slmkit and the requirements."""

from pathlib import Path

from slmcourse._assignments.assignment import files_handed_out, package_folder
from slmcourse._course import Course
from slmcourse._files import files_in, inside, zipped

TEMPLATES = Path(__file__).parent / "templates"


def handout(course: Course, assignment: str) -> bytes:
    """A zip of the assignment as it was last released."""
    entries = files_handed_out(course, assignment) | {
        f"{assignment}.ipynb": course.released_notebook(assignment).read_bytes(),
        "requirements.txt": (TEMPLATES / "requirements.txt").read_bytes(),
        "README.txt": (TEMPLATES / "README.txt").read_bytes().replace(b"@ID@", assignment.encode()),
    }
    entries |= inside("slmkit", files_in(package_folder("slmkit")))
    return zipped(inside(assignment, entries))
