import contextlib
import csv
import io
import shutil
from dataclasses import dataclass

import pytest

from slmcourse._assignments.assignment import Assignment
from slmcourse._cli import main
from slmcourse._course import Course
from slmcourse._records.record import read_record
from slmcourse._workflows.simulation import hand_in, notebook_with

ID = "02-logistic"


@dataclass
class Result:
    code: int
    out: str
    err: str


def run_slm(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = main([str(argument) for argument in arguments])
    return Result(code, out.getvalue(), err.getvalue())


@pytest.fixture(scope="session")
def slm():
    """Runs the command in this process, in the current folder."""
    return run_slm


@pytest.fixture(scope="session")
def released_course(tmp_path_factory):
    """Not to be changed: tests work on copies."""
    root = tmp_path_factory.mktemp("released") / "course"
    assert run_slm("init", root).code == 0
    (root / ".slm").mkdir()
    (root / ".slm" / "seed").write_text("a seed for the tests\n")
    with contextlib.chdir(root):
        result = run_slm("release", ID)
    assert result.code == 0, result.err
    return root


@pytest.fixture
def course(released_course, tmp_path, monkeypatch):
    """A course folder in which 02-logistic is released. It is the current folder."""
    root = shutil.copytree(released_course, tmp_path / "a course")
    monkeypatch.chdir(root)
    return Course(root)


class Classroom:
    """A simulated class in a course folder."""

    def __init__(self, root, assignment=ID):
        self.root, self.id = root, assignment
        self.course = Course(root)
        self.assignment = Assignment(self.course, assignment)
        self.answers = self.assignment.master_answers
        self.full = {name: task.points for name, task in self.assignment.tasks.items()}

    def notebook(self, **changed_answers):
        return notebook_with(self.assignment, self.answers | changed_answers, "Simulated words.")

    def hand_in(self, student, notebook=None, **changed_answers):
        hand_in(self.assignment, student, notebook or self.notebook(**changed_answers))

    def slm(self, *arguments):
        with contextlib.chdir(self.root):
            return run_slm(*arguments)

    def grade(self, *options):
        result = self.slm("grade", self.id, *options)
        assert result.code == 0, result.err
        return result

    def export(self):
        result = self.slm("export", self.id)
        assert result.code == 0, result.err
        return {row["student_id"]: row for row in csv.DictReader(io.StringIO(result.out))}

    def record(self, student):
        return read_record(self.course.record(student, self.id))

    def points(self, student):
        return {task.id: task.points for task in self.record(student).tasks}

    def feedback(self, student):
        return self.course.feedback(student, self.id).read_text("utf-8")


@pytest.fixture
def classroom(course):
    return Classroom(course.root)


@pytest.fixture(scope="session")
def new_classroom(released_course, tmp_path_factory):
    """Makes a classroom with these settings, for fixtures that several tests share."""

    def make(settings="", assignment=ID):
        root = shutil.copytree(released_course, tmp_path_factory.mktemp("class") / "course")
        (root / "course.toml").write_text(settings)
        if assignment != ID:
            with contextlib.chdir(root):
                result = run_slm("release", assignment)
            assert result.code == 0, result.err
        return Classroom(root, assignment)

    return make
