"""What a build reads. Sphinx sees a copy of these files only, so it cannot publish others."""

import hashlib
import math
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from slmcourse._book.outline import in_force, reworded, settings_files
from slmcourse._content import package_in
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._files import files_in, write_atomically

DECKS = "book/slides/"
PRACTICE = "_practice/"  # each chapter's list of problems, which the build adds
_BIBLIOGRAPHY = "book/bibliography.md"
_LOOKS_ONLY = ("book/_static/", "book/live/", "book/quizzes/", "book/references/", DECKS)
_THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "NUMBA")


@dataclass(frozen=True)
class Sources:
    """Files by their path from the course root."""

    pages: dict[str, str]
    others: dict[str, bytes]
    packages: dict[str, Path]
    cell_seconds: float

    def copy_to(self, folder: Path) -> None:
        """Unchanged files keep their dates, by which Sphinx tells what to read again."""
        files: dict[str, str | bytes] = {**self.pages, **self.others}
        for name in files_in(folder).keys() - files.keys():
            (folder / name).unlink()
        for name, content in files.items():
            write_atomically(folder / name, content)

    def environment(self) -> str:
        """A digest of all that a cell's output may depend on, apart from the page's own code."""
        installed = sorted({f"{d.name} {d.version}" for d in distributions()})
        data = {
            name: content
            for name, content in self.others.items()
            if name.startswith("book/") and not name.startswith(_LOOKS_ONLY)
        }
        return digest(sys.version, installed, data, *map(files_in, self.packages.values()))

    def settings(self) -> dict[str, bytes]:
        """The files whose change has every page read again, unlike a quiz or a list of problems."""
        return {
            name: b"" if name.startswith(("book/quizzes/", PRACTICE)) else content
            for name, content in self.others.items()
        }

    def variables(self) -> dict[str, str]:
        """The environment of a process that must import these packages."""
        # Prepending site-packages would put it ahead of the standard library.
        own = [str(path.parent) for path in self.packages.values()]
        search = [folder for folder in reversed(own) if folder not in sys.path[1:]]
        path = os.pathsep.join(filter(None, [*search, os.environ.get("PYTHONPATH")]))
        return (
            {k: v for k, v in os.environ.items() if k not in ("MPLBACKEND", "PYTHONWARNINGS")}
            | {f"{library}_NUM_THREADS": "1" for library in _THREAD_LIMITS}
            | {"PYTHONPATH": path, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
        )


def read_sources(root: Path, only: Sequence[str | Path]) -> Sources:
    config, toc = _read_yaml(root / "_config.yml"), _read_yaml(root / "_toc.yml")
    book = {f"book/{name}": content for name, content in files_in(root / "book").items()}
    course = Course(root)
    toc, book = in_force(course, toc, book)
    if only:
        toc = _preview_toc(toc, [_page_called(str(name), book) for name in only], book)
    pages = {}
    for name in _with_decks(_pages_in(toc), book):
        if name not in book:
            raise CourseError(f"_toc.yml lists {name}, but there is no such page in book/.")
        try:
            pages[name] = book[name].decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise CourseError(f"{name} is not UTF-8: {error}") from None
    others = {name: data for name, data in book.items() if not name.endswith((".md", ".ipynb"))}
    others["_config.yml"] = (root / "_config.yml").read_bytes()
    others["_toc.yml"] = yaml.safe_dump(toc).encode()
    pages, others = reworded(course, pages), others | settings_files(course, config)
    packages = {
        "slmlib": package_in(root, "slmlib"),
        "slmkit": package_in(root / "exercises", "slmkit"),
    }
    seconds = (config.get("execute") or {}).get("timeout", 30)
    return Sources(pages, others, packages, seconds if seconds and seconds > 0 else math.inf)


def deck_of(page: str) -> str | None:
    """Where this page's deck would be, if it is a chapter."""
    return DECKS + page.removeprefix("book/") if re.match(r"book/\d+-", page) else None


def chapter_of(page: str) -> str | None:
    """None, unless the page is a deck."""
    return "book/" + page.removeprefix(DECKS) if re.match(rf"{DECKS}\d+-", page) else None


def _with_decks(pages: Iterable[str], book: Mapping[str, bytes]) -> Iterable[str]:
    for page in pages:
        yield page
        if (deck := deck_of(page)) and deck in book:
            if cell := re.search(rb"(?m)^ *[`:~]{3,} *\{code-cell\}", book[deck]):
                line = book[deck].count(b"\n", 0, cell.start()) + 1
                raise CourseError(f"{deck}:{line}: a deck runs no cell. Put it in the chapter.")
            yield deck


def digest(*plain_data: object) -> str:
    return hashlib.sha256(repr(plain_data).encode()).hexdigest()[:20]


def _read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(path.read_text("utf-8-sig"))
    except (OSError, UnicodeDecodeError, yaml.YAMLError) as error:
        raise CourseError(f"{path.name} cannot be read: {error}") from None
    if not isinstance(content, dict):
        raise CourseError(f"{path.name} must hold settings, as `name: value`.")
    return content


def _pages_in(toc: Mapping[str, Any]) -> Iterable[str]:
    from sphinx_external_toc.parsing import MalformedError, parse_toc_data

    try:
        site_map = parse_toc_data(dict(toc))
    except MalformedError as error:
        raise CourseError(f"_toc.yml is malformed: {error}") from None
    if site_map.globs():
        raise CourseError("_toc.yml must name each page: replace `glob:` by `file:` entries.")
    return [f"{name.removesuffix('.md')}.md" for name in site_map]


def _page_called(name: str, book: Mapping[str, bytes]) -> str:
    """A page from its path or its stem, whether or not the table of contents has it yet."""
    wanted = PurePosixPath(Path(name).as_posix().removesuffix(".md") + ".md")
    for page in book:
        if page == f"book/{wanted}" or wanted.match(page):
            return chapter_of(page) or page  # a deck is previewed with its chapter
    known = ", ".join(page[5:-3] for page in book if page.endswith(".md"))
    raise CourseError(f"There is no page {name!r} in book/. There are: {known}.")


def _preview_toc(
    toc: Mapping[str, Any], pages: list[str], book: Mapping[str, bytes]
) -> dict[str, Any]:
    front, *_ = _pages_in(toc)
    if _BIBLIOGRAPHY in book:  # citations resolve only where it is built too
        pages = [*pages, _BIBLIOGRAPHY]
    parts = [
        {"numbered": Path(page).name[0].isdigit(), "chapters": [{"file": page}]}
        for page in dict.fromkeys(pages)
        if page != front
    ]
    return {"format": "jb-book", "root": front} | ({"parts": parts} if parts else {})
