"""A course folder: where its parts lie, its settings, its secret seed and its lock."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from slmcourse._content import package_in
from slmcourse._course.journal import JOURNAL, roll_back
from slmcourse._course.outline import Outline
from slmcourse._course.settings import Settings, read_settings
from slmcourse._errors import CourseError, nearest

_PAGE = re.compile(r"^[^#\n]*(?:file|root): *[\"']?book/([\w/-]+)", re.M)


def is_student_id(folder_name: str) -> bool:
    """False for a name that is not UTF-8, as unzipping can make. No gradebook can hold it."""
    return folder_name.encode("utf-8", "replace").decode() == folder_name


def place_of(student: str, assignment: str, shelf: int = 0) -> str:
    """An attempt's folder. Each earlier one is kept on a shelf, under a number."""
    if shelf:
        return f".slm/attempts/{student}/{assignment}/{shelf}"
    return f"submitted/{student}/{assignment}"


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.gradebook = self.root / "gradebook.db"
        self.settings_file = self.root / "course.toml"
        self.private = self.root / ".slm"
        self.cache = self.private / "cases"  # written only if its parent exists
        self.seed_file = self.private / "seed"
        self.roster_file = self.private / "roster.json"
        self.kit = package_in(self.root / "exercises", "slmkit")

    @classmethod
    def around(cls, folder: Path) -> "Course":
        """The course that `folder` lies in."""
        folder = folder.resolve()
        for candidate in (folder, *folder.parents):
            if (candidate / JOURNAL).is_dir():
                with cls(candidate).locked():  # which takes an unfinished change back
                    pass
            if (candidate / "nbgrader_config.py").is_file() and (candidate / "solutions").is_dir():
                return cls(candidate)
        raise CourseError(f"{folder} is not in a course folder. `slm init DIR` makes one.")

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.settings_file)

    @cached_property
    def outline(self) -> Outline:
        masters = {name: self.master(name) for name in self.all_assignment_ids()}
        return Outline(self.settings, self.all_chapters(), self.pages(), masters)

    @property
    def seed(self) -> str:
        """The secret that the hidden cases are drawn from. Empty until the first release."""
        path = self.seed_file
        return path.read_text("utf-8", "replace").strip() if path.is_file() else ""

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
            if roll_back(self.root):
                print("An update or new term was interrupted, and is taken back.", file=sys.stderr)
            yield
        finally:
            lock.release()

    def all_assignment_ids(self) -> list[str]:
        """With those that the outline omits."""
        folders = sorted(self.root.glob("solutions/*"))
        return [
            f.name for f in folders if (f / f"{f.name}.py").is_file() or (f / "tasks.py").is_file()
        ]

    def assignment_ids(self) -> list[str]:
        return [name for name in self.all_assignment_ids() if name not in self.outline.omitted]

    def pages(self) -> list[str]:
        """What _toc.yml lists, by the paths below book/."""
        toc = self.root / "_toc.yml"  # Gradescope's copy of a course has none
        return _PAGE.findall(toc.read_text("utf-8-sig", "replace")) if toc.is_file() else []

    def all_chapters(self) -> dict[int, str]:
        """With those that the outline omits."""
        return {int(found[1]): n for n in self.pages() if (found := re.match(r"(\d+)-", n))}

    def chapters(self) -> dict[int, str]:
        """The ids of the book's chapters, by their numbers."""
        return {i: n for i, n in self.all_chapters().items() if n not in self.outline.omitted}

    def resolve(self, name: str) -> str:
        """An assignment's id, also from a path that the shell completed."""
        known, wanted = self.assignment_ids(), Path(name).name
        if wanted in known:
            return wanted
        if wanted in self.all_assignment_ids():
            raise CourseError(f"course.toml omits {wanted}. To use it, take it out of `omit`.")
        raise CourseError(
            f"There is no assignment {name!r}.{nearest(wanted, known)} "
            f"There are: {', '.join(known)}."
        )

    def students_who_submitted(self, assignment: str) -> list[str]:
        folders = (self.root / "submitted").glob(f"*/{assignment}")
        return sorted(folder.parent.name for folder in folders if folder.is_dir())

    def shelved(self, assignment: str) -> list[tuple[str, int]]:
        folders = (self.private / "attempts").glob(f"*/{assignment}/[1-9]*")
        return [(f.parents[1].name, int(f.name)) for f in folders if f.name.isdecimal()]

    def students_with_a_folder(self) -> list[str]:
        return [f.name for f in (self.root / "submitted").glob("[!.]*") if f.is_dir()]

    def master(self, assignment: str) -> Path:
        return self.root / "solutions" / assignment / f"{assignment}.py"

    def tasks_file(self, assignment: str) -> Path:
        return self.root / "solutions" / assignment / "tasks.py"

    def worked(self, assignment: str) -> Path:
        return self.root / "solutions" / assignment / "worked.md"

    def source_notebook(self, assignment: str) -> Path:
        return self.master(assignment).with_name(f"{assignment}.ipynb")

    def released_notebook(self, assignment: str) -> Path:
        return self.root / "exercises" / assignment / f"{assignment}.ipynb"

    def other_solutions(self, assignment: str) -> Path:
        return self.root / "tests" / "assignments" / f"{assignment}.py"

    def handout(self, assignment: str) -> Path:
        return self.root / "handouts" / f"{assignment}.zip"

    def earlier_text(self, assignment: str) -> Path:
        return self.private / "handed-out" / f"{assignment}.txt"

    def earlier_handouts(self, assignment: str) -> Path:
        return self.earlier_text(assignment).with_name(f"{assignment}.json")

    def submitted(self, student: str, assignment: str, shelf: int = 0) -> Path:
        return self.root / place_of(student, assignment, shelf)

    def autograded(self, student: str, assignment: str) -> Path:
        return self.root / "autograded" / student / assignment / f"{assignment}.ipynb"

    def record(self, student: str, assignment: str, shelf: int = 0) -> Path:
        if shelf:
            return self.submitted(student, assignment, shelf) / ".record.json"
        return self.autograded(student, assignment).with_name("record.json")

    def outside_marks(self, name: str) -> Path:
        return self.root / "marks" / f"{name}.csv"

    def feedback(self, student: str, assignment: str) -> Path:
        return self.root / "feedback" / student / assignment / f"{assignment}.html"
