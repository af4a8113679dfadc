"""A course folder: where its parts lie, its settings, its secret seed and its lock."""

import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from slmcourse._errors import CourseError
from slmcourse._files import write_atomically
from slmcourse._settings import Settings, read_settings


def is_student_id(folder_name: str) -> bool:
    """False for a name that is not UTF-8, as unzipping can make. No gradebook can hold it."""
    return folder_name.encode("utf-8", "replace").decode() == folder_name


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.gradebook = self.root / "gradebook.db"
        self.private = self.root / ".slm"

    @classmethod
    def around(cls, folder: Path) -> "Course":
        """The course that `folder` lies in."""
        folder = folder.resolve()
        for candidate in (folder, *folder.parents):
            if (candidate / "nbgrader_config.py").is_file() and (candidate / "solutions").is_dir():
                return cls(candidate)
        raise CourseError(f"{folder} is not in a course folder. `slm init DIR` makes one.")

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.root / "course.toml")

    @property
    def has_seed(self) -> bool:
        return (self.private / "seed").is_file()

    @cached_property
    def seed(self) -> str:
        """The secret that the hidden cases are drawn from, made on first use."""
        path = self.private / "seed"
        if not self.has_seed:
            with self.locked():
                if not self.has_seed:
                    write_atomically(path, secrets.token_hex(16) + "\n")
        return path.read_text("utf-8").strip()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep two commands from changing the class data at once; the second one waits."""
        self.private.mkdir(exist_ok=True)
        lock = FileLock(self.private / "lock", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print("Waiting for another slm command in this course to finish.", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def assignment_ids(self) -> list[str]:
        folders = sorted((self.root / "solutions").iterdir())
        return [
            f.name for f in folders if (f / f"{f.name}.py").is_file() or (f / "tasks.py").is_file()
        ]

    def resolve(self, name: str) -> str:
        """An assignment's id, also from a path that the shell completed."""
        known = self.assignment_ids()
        if Path(name).name not in known:
            raise CourseError(f"There is no assignment {name!r}. There are: {', '.join(known)}.")
        return Path(name).name

    def students_who_submitted(self, assignment: str) -> list[str]:
        folders = (self.root / "submitted").glob(f"*/{assignment}")
        return sorted(folder.parent.name for folder in folders if folder.is_dir())

    def master(self, assignment: str) -> Path:
        return self.root / "solutions" / assignment / f"{assignment}.py"

    def tasks_file(self, assignment: str) -> Path:
        return self.root / "solutions" / assignment / "tasks.py"

    def source_notebook(self, assignment: str) -> Path:
        return self.master(assignment).with_name(f"{assignment}.ipynb")

    def released_notebook(self, assignment: str) -> Path:
        return self.root / "exercises" / assignment / f"{assignment}.ipynb"

    def other_solutions(self, assignment: str) -> Path:
        return self.root / "tests" / "assignments" / f"{assignment}.py"

    def handout(self, assignment: str) -> Path:
        return self.root / "handouts" / f"{assignment}.zip"

    def submitted(self, student: str, assignment: str) -> Path:
        return self.root / "submitted" / student / assignment

    def autograded(self, student: str, assignment: str) -> Path:
        return self.root / "autograded" / student / assignment / f"{assignment}.ipynb"

    def record(self, student: str, assignment: str) -> Path:
        return self.autograded(student, assignment).with_name("record.json")

    def feedback(self, student: str, assignment: str) -> Path:
        return self.root / "feedback" / student / assignment / f"{assignment}.html"
