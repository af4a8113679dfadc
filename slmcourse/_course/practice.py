"""The course as `slm try` sees it: everything may be read, and nothing in it is written."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from slmcourse._content import content_root
from slmcourse._course.folder import Course
from slmcourse._errors import CourseError
from slmcourse._files import digest


def course_around(folder: Path) -> Path | None:
    with suppress(CourseError):
        return Course.around(folder).root
    return None


class Practice(Course):
    """The course that `folder` lies in, or else the one that came with the command."""

    def __init__(self, folder: Path) -> None:
        super().__init__(course_around(folder) or content_root())
        own = user_cache_path("slm", appauthor=False)
        with suppress(OSError):  # without it, each try works the cases out afresh
            own.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.cache = own / digest([str(self.root)])
        self.has_secret = bool(super().seed)
        self._seed = super().seed or "practice"

    @property
    def seed(self) -> str:
        return self._seed

    def draw_from(self, seed: str) -> None:
        self._seed = seed

    def link_into(self, book_url: str) -> None:
        book = self.settings.book.model_copy(update={"url": book_url})
        self.settings = self.settings.model_copy(update={"book": book})
