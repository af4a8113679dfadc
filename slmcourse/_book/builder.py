"""The steps of a build, in order."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from slmcourse._book.library import LIBRARY_ZIP, write_library
from slmcourse._book.sources import Sources, digest, read_sources
from slmcourse._errors import CourseError
from slmcourse._files import files_in

_MISSING_TARGET = re.compile(r"\[(ref\.\w+|myst\.xref_missing)\]$|label '.*' not found")


def build(
    root: Path,
    *,
    handouts: Sequence[Path] = (),
    offer_library: bool = True,
    only: Sequence[str | Path] = (),
    out: Path | None = None,
) -> Path:
    """Build the site in `out`/html and return its index page. A failed build leaves no site.

    `only` names the pages of a preview, in which links to other pages are listed, not checked.
    `out` is `root`/_build unless given, or `root`/_build/preview for a preview.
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
            sources = read_sources(root, only)
            downloads = [path.name for path in handouts] + [LIBRARY_ZIP] * offer_library
            draft = _make_pages(sources, work, downloads, preview=bool(only))
            (draft / "downloads").mkdir()
            for handout in handouts:
                shutil.copyfile(handout, draft / "downloads" / handout.name)
            if offer_library:
                write_library(draft / "downloads" / LIBRARY_ZIP, sources.packages, root)
        finally:
            _remove(site)
        draft.rename(site)
    return site / "index.html"


def _make_pages(sources: Sources, work: Path, downloads: list[str], *, preview: bool) -> Path:
    from slmcourse._book.execution import execute, read_executed

    environment = sources.environment()
    copy, outputs, state = work / "source", work / "outputs" / environment, work / "sphinx"
    sources.copy_to(copy)
    execute(sources, copy, outputs)

    # Sphinx warns about a page only when it reads it. So what it has read is kept only after a
    # clean run, and only while nothing but the pages' text has changed.
    stamp = state / digest(environment, sources.others, downloads, files_in(Path(__file__).parent))
    if not stamp.is_file():
        _remove(state)
    stamp.unlink(missing_ok=True)
    _remove(state / "html")  # every page is written afresh, so no removed file lingers
    reader = f"{read_executed.__module__}.{read_executed.__name__}"
    settings = {
        "nb_execution_mode": "off",
        "nb_custom_formats": {".md": [reader, {"outputs": str(outputs)}]},
        "slm_downloads": downloads,
    }
    messages = _run_sphinx(sources, copy, state, settings)
    unchecked = [line for line in messages if preview and _MISSING_TARGET.search(line)]
    if problems := [line for line in messages if line not in unchecked]:
        raise CourseError("The book has problems:\n" + "\n".join(problems))
    front_page = next(iter(sources.pages))  # in every preview, and all its links lead outside
    if unchecked := [line for line in unchecked if not line.startswith(front_page)]:
        print("Links that lead outside this preview:", *unchecked, sep="\n", file=sys.stderr)
    stamp.touch()
    return state / "html"


def _run_sphinx(sources: Sources, copy: Path, state: Path, settings: dict[str, Any]) -> list[str]:
    """Sphinx's complaints. It runs apart, because it changes docutils for the whole process."""
    from slmcourse._book.execution import python_environment

    run = subprocess.run(
        [sys.executable, "-m", "slmcourse._book.run_sphinx", copy, state, json.dumps(settings)],
        cwd=copy,
        env=python_environment(sources),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )
    text = re.sub(re.escape(str(copy)) + r"[/\\]", "", run.stdout)
    text = text.replace(".rst: ", ".md: ")  # sphinx-proof assumes the suffix
    messages = [line for line in text.splitlines() if line.strip()]
    return messages + [f"Sphinx stopped with status {run.returncode}."] * bool(run.returncode)


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
