import os
import subprocess
import sys
import sysconfig
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._nbgrader import gradebook
from slmcourse._reports.feedback import publish_grades
from slmcourse._workflows.class_data import class_data


def _publish(course: Course) -> list[str]:
    """Returns the graded assignments."""
    with class_data(course):
        names = [
            name for name in gradebook.graded_assignments(course) if name in course.assignment_ids()
        ]
        for name in names:
            publish_grades(Assignment(course, name))
    return names


def run(arguments: Namespace) -> int:
    course = Course.around(Path.cwd())
    if not _publish(course):  # first too, so that no mark is shown for an answer that was replaced
        raise CourseError("There is nothing to mark yet: run `slm grade ID` first.")
    command = [sys.executable, "-m", "jupyter_server", "--ip=127.0.0.1", f"--port={arguments.port}"]
    command += ["--ServerApp.default_url=/formgrader/gradebook", "--ServerApp.allow_root=True"]
    command += [f"--ServerApp.open_browser={not arguments.no_browser}"]
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    print("Formgrader is starting. Press Ctrl-C twice when you have finished.", flush=True)
    with subprocess.Popen(command, cwd=course.root, env=os.environ | {"PATH": path}) as server:
        while server.returncode is None:
            with suppress(KeyboardInterrupt):  # it is meant for the server, which asks first
                server.wait()
    _publish(Course(course.root))  # with the settings as they are now
    print("The feedback pages now show your marks and comments.")
    return server.returncode
