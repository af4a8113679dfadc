import getpass
import os
import signal
import subprocess
import sys
import sysconfig
import webbrowser
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._errors import CourseError, printable
from slmcourse._marking.items import Marking
from slmcourse._marking.merge import merge
from slmcourse._marking.packets import write_packets
from slmcourse._marking.server import MarkingServer
from slmcourse._nbgrader import gradebook
from slmcourse._reports.feedback import publish_grades
from slmcourse._reports.summary import sections, status_of
from slmcourse._workflows.class_data import class_data
from slmcourse._workflows.grades import read_grades
from slmcourse._workflows.marking import sign_formgrader_marks
from slmcourse._workflows.release import release_if_changed


def run(arguments: Namespace) -> int:
    course, marker = Course.around(Path.cwd()), arguments.marker or getpass.getuser()
    if not arguments.id:
        if arguments.packets is not None or arguments.merge:
            raise CourseError("--packets and --merge are for one assignment: give its ID.")
        return _formgrader(course, marker, arguments)
    with class_data(course):
        assignment = Assignment(course, arguments.id)
        if assignment.id not in gradebook.graded_assignments(course):
            raise CourseError(
                f"There is nothing to mark yet: run `slm grade {assignment.id}` first."
            )
        release_if_changed(assignment)
        marking = Marking(read_grades(assignment))
        if waiting := sum(g.need == "grading" for g in marking.grades.by_student.values()):
            print(f"{waiting} submissions are left out until you run `slm grade {assignment.id}`.")
        if arguments.packets is not None:
            print(
                *write_packets(marking, [n.strip() for n in arguments.packets.split(",")]), sep="\n"
            )
            print(f"They hold the model answers. Next: slm mark {assignment.id} --merge FILE...")
            return 0
        if arguments.merge:
            print(printable([*sections(merge(marking, arguments.merge)), ""]).lstrip())
    if not arguments.merge:
        _serve(marking, marker, arguments)
    with class_data(course := Course(course.root)):  # with the settings as they are now
        print(printable(status_of(publish_grades(Assignment(course, arguments.id)))))
    return 0


def _serve(marking: Marking, marker: str, arguments: Namespace) -> None:
    if not marking.items:
        return print("There is no written answer, review or wrong code to look at.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with MarkingServer(marking, marker, arguments.port) as server, suppress(KeyboardInterrupt):
        print(f"Mark at {server.url}\nPress Ctrl-C here when you have finished.", flush=True)
        if not arguments.no_browser:
            webbrowser.open(server.url)
        server.serve_forever()


def _graded(course: Course) -> list[Assignment]:
    names = set(gradebook.graded_assignments(course)) & set(course.assignment_ids())
    return [Assignment(course, name) for name in sorted(names)]


def _formgrader(course: Course, marker: str, arguments: Namespace) -> int:
    with class_data(course):  # reading them sets aside marks for answers that were replaced
        if not [read_grades(assignment).scheme for assignment in _graded(course)]:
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
    with class_data(course := Course(course.root)):
        for assignment in _graded(course):
            sign_formgrader_marks(assignment, marker)
            publish_grades(assignment)
    print("The feedback pages now show your marks and comments.")
    return server.returncode
