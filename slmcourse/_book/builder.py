"""The steps of a build, in order."""

import fnmatch
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from filelock import FileLock

from slmcourse._book.library import LIBRARY_ZIP, write_library
from slmcourse._book.practice import draw_practice
from slmcourse._book.sources import Sources, digest, read_sources
from slmcourse._book.worked import with_worked
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._files import files_in
from slmcourse._progress import progress

_READER = "slmcourse._book.execution.read_executed"
_MISSING_TARGET = re.compile(r"\[(ref\.\w+|myst\.xref_missing)\]$|label '.*' not found")


def build(
    root: Path,
    *,
    handouts: Sequence[Path] = (),
    offer_library: bool = True,
    only: Sequence[str | Path] = (),
    out: Path | None = None,
    worked: Mapping[str, Any] | None = None,
) -> Path:
    """Build the site in `out`/html and return its index page. A failed build leaves no site.

    `only` names the pages of a preview, in which links to other pages are listed, not checked.
    `out` is `root`/_build unless given, or `root`/_build/preview for a preview.
    `worked` holds the worked solutions to publish, by assignment.
    """
    root = root.resolve()
    out = out.resolve() if out else root / "_build" / ("preview" if only else "")
    site, work = out / "html", out / ".work"
    if out.is_relative_to(root / "book"):
        raise CourseError("The site cannot be built inside book/, which holds its sources.")
    if site.exists() and not (site / ".buildinfo").is_file():
        raise CourseError(f"{site} would be replaced, but it is not a built book. Move it away.")
    for handout in handouts:
        if not handout.is_file():
            raise CourseError(f"The hand-out {handout} is missing. `slm release` makes it.")
    try:
        work.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CourseError(f"The site cannot be built in {out}: {error}") from None
    with FileLock(work / "lock"):
        try:
            sources = with_worked(read_sources(root, only), worked or {})
            downloads = [path.name for path in handouts] + [LIBRARY_ZIP] * offer_library
            environment = sources.environment()
            practice = draw_practice(Course(root), sources, work / "practice", environment)
            sources = practice.added_to(sources)
            draft = _make_pages(sources, environment, work, downloads, preview=bool(only))
            practice.write(draft)
            (draft / "downloads").mkdir()
            for handout in handouts:
                shutil.copyfile(handout, draft / "downloads" / handout.name)
            if offer_library:
                write_library(draft / "downloads" / LIBRARY_ZIP, sources.packages, root)
        finally:
            _remove(site)
        draft.rename(site)
    return site / "index.html"


def _make_pages(
    sources: Sources, environment: str, work: Path, downloads: list[str], *, preview: bool
) -> Path:
    copy, outputs, state = work / "source", work / "outputs" / environment, work / "sphinx"
    sources.copy_to(copy)

    # Sphinx warns about a page only when it reads or writes it. So its state is kept only after a
    # clean run, and only while nothing but the pages' text has changed.
    own_code = files_in(Path(__file__).parent)
    stamp = state / digest(environment, sources.settings(), downloads, preview, own_code)
    if not stamp.is_file():
        _remove(state)
    stamp.unlink(missing_ok=True)
    fresh, written, figures = state / "html", state / "written", str(state / "figures")
    settings = {
        "nb_execution_mode": "off",
        "nb_custom_formats": {".md": [_READER, {"outputs": str(outputs), "figures": figures}]},
        "slm_figures": figures,
        "slm_downloads": downloads,
        "slm_written": str(written),
    }
    messages = _run_cells_and_sphinx(sources, copy, outputs, state, settings)
    unchecked = [line for line in messages if preview and _MISSING_TARGET.search(line)]
    if problems := [line for line in messages if line not in unchecked]:
        raise CourseError("The book has problems:\n" + "\n".join(problems))
    front_page = next(iter(sources.pages))  # in every preview, and all its links lead outside
    if unchecked := [line for line in unchecked if not line.startswith(front_page)]:
        print("Links that lead outside this preview:", *unchecked, sep="\n", file=sys.stderr)
        (state / "shared").unlink()  # so that all is written, and listed, the next time too
    shutil.copytree(fresh, written, copy_function=os.replace, dirs_exist_ok=True)
    _remove(fresh)
    stamp.touch()
    _remove(work / "draft")
    return shutil.copytree(written, work / "draft", copy_function=shutil.copyfile)


def _run_cells_and_sphinx(
    sources: Sources, copy: Path, outputs: Path, state: Path, settings: dict[str, Any]
) -> list[str]:
    """Sphinx's complaints. It reads each page as soon as the other process has run its cells."""
    with ExitStack() as stack:

        def start(module: str, *arguments: object, **streams: Any) -> subprocess.Popen[bytes]:
            command = [sys.executable, "-m", f"slmcourse._book.{module}", *map(str, arguments)]
            process = subprocess.Popen(command, cwd=copy, env=sources.variables(), **streams)
            stack.enter_context(process)
            stack.callback(process.terminate)
            return process

        def text_of(log: IO[bytes]) -> str:
            log.seek(0)
            return log.read().decode("utf-8", "replace").replace("\r\n", "\n")

        cells_log, log = (stack.enter_context(TemporaryFile()) for _ in range(2))
        cells = start(
            "run_cells",
            *(outputs, sources.cell_seconds, *sources.pages),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=cells_log,
        )
        sphinx = start(
            "run_sphinx",
            *(copy, state, json.dumps(settings)),
            stdin=cells.stdout,
            stdout=log,
            stderr=log,
        )
        with_code = sum("{code-cell}" in text for text in sources.pages.values())
        if status := _wait(cells, "Running the cells", outputs, "*.json", with_code):
            raise CourseError(text_of(cells_log) or f"The cells stopped with status {status}.")
        status = _wait(sphinx, "Writing the pages", state / "html", "*.html", len(sources.pages))
        text = re.sub(re.escape(str(copy)) + r"[/\\]", "", text_of(log))
    text = text.replace(".rst: ", ".md: ")  # sphinx-proof assumes the suffix
    messages = [line for line in text.splitlines() if line.strip()]
    return messages + [f"Sphinx stopped with status {status}."] * bool(status)


def _wait(process: subprocess.Popen[bytes], what: str, folder: Path, files: str, due: int) -> int:
    """The exit status. Meanwhile the files that appear in `folder` move the bar."""
    with progress(what, due) as tell:
        while True:
            with suppress(subprocess.TimeoutExpired):
                return process.wait(0.5)
            tell(sum(len(fnmatch.filter(names, files)) for _, _, names in os.walk(folder)))


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
