import webbrowser
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from slmcourse._course.practice import Practice, course_around
from slmcourse._errors import printable
from slmcourse._files import write_atomically
from slmcourse._reports.practice import practice_page, practice_summary
from slmcourse._workflows.practice import try_notebook


def _save(page: str, notebook: Path, course: Practice) -> Path:
    """Beside the notebook. But in a course, a new file could pass for part of a submission."""
    path = notebook.absolute().with_name(f"{notebook.stem}-feedback.html")
    if not course_around(path.parent):
        with suppress(OSError):
            write_atomically(path, page)
            return path
    write_atomically(course.cache / path.name, page)
    return course.cache / path.name


def run(arguments: Namespace) -> None:
    course = Practice(Path.cwd())
    tried = try_notebook(course, arguments.notebook)
    print(printable(practice_summary(tried)))
    path = _save(practice_page(tried, with_worked=arguments.worked), arguments.notebook, course)
    print(printable([f"Your feedback: {path}"]), flush=True)
    if not arguments.no_browser:
        webbrowser.open(path.as_uri())
