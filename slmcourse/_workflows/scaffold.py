"""`slm new`: start an assignment that already passes the audit."""

import re

from slmcourse._assignments.handout import TEMPLATES
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._files import write_atomically


def new_assignment(course: Course, name: str) -> list[str]:
    """Write its files, and return their names."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name) or name in ("tasks", "slmkit"):
        raise CourseError(f"{name!r} cannot be an assignment's id. Use letters, digits, - and _.")
    targets = {
        "master.txt": course.master(name),
        "tasks.txt": course.tasks_file(name),
        "worked.txt": course.worked(name),
        "others.txt": course.other_solutions(name),
    }
    for path in (course.master(name).parent, course.other_solutions(name)):
        if path.exists():
            raise CourseError(f"{path.relative_to(course.root).as_posix()} exists already.")
    for template, path in targets.items():
        write_atomically(path, (TEMPLATES / template).read_text("utf-8").replace("@ID@", name))
    return [path.relative_to(course.root).as_posix() for path in targets.values()]
