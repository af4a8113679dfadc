"""The pages as notebooks, and their stored outputs, which run_cells writes and Sphinx reads."""

import json
import sys
from base64 import b64decode
from pathlib import Path
from typing import Any

import nbformat
from myst_nb.core.read import MystMetadataParsingError, read_myst_markdown_notebook
from nbformat import NotebookNode

from slmcourse._book import hall_figures
from slmcourse._book.sources import digest
from slmcourse._errors import CourseError
from slmcourse._files import write_atomically

_announced: list[str] = []


def parse(name: str, text: str) -> NotebookNode:
    if not text.strip():
        raise CourseError(f"{name} is empty.")
    try:
        return read_myst_markdown_notebook(text, add_source_map=True)
    except MystMetadataParsingError as error:
        raise CourseError(f"{name}: {error}") from None


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """Copies, each with the `line` at which it starts."""
    placed = zip(notebook.cells, notebook.metadata.source_map, strict=True)
    return [NotebookNode(cell, line=line) for cell, line in placed if cell.cell_type == "code"]


def stored_at(outputs: Path, cells: list[NotebookNode]) -> Path:
    return outputs / f"{digest([cell.source for cell in cells])}.json"


def running_order(page: Path) -> tuple[bool, int, str]:
    """A sort key: pages without code, then the longest, so that no core waits long at the end."""
    text = page.read_bytes()
    return b"{code-cell}" in text, -len(text), page.name


def read_executed(text: str, outputs: str, figures: str) -> NotebookNode:
    """How Sphinx reads a page: as a notebook with its outputs, for which it may have to wait."""
    notebook = parse("a page", text)
    if text.startswith(("#", "(")):  # MyST-NB counts on an empty line before any prose
        notebook.metadata.source_map[0] -= 1
    if cells := [cell for cell in notebook.cells if cell.cell_type == "code"]:
        path = stored_at(Path(outputs), cells)
        while not path.is_file() and (line := sys.stdin.readline()):
            _announced.append(line)
        stored = json.loads(path.read_text("utf-8"))
        for count, (cell, results) in enumerate(zip(cells, stored, strict=True), start=1):
            _set_figure_aside(cell, results, Path(figures))
            cell.update(outputs=nbformat.from_dict(results), execution_count=count)
        notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    return notebook


def _set_figure_aside(cell: NotebookNode, results: list[dict[str, Any]], folder: Path) -> None:
    """It is kept under its name for the deck, and stays out of the page and the notebook."""
    found = [result.get("data", {}).pop(hall_figures.MIME, None) for result in results]
    if name := cell.metadata.get("mystnb", {}).get("figure", {}).get("name"):
        path = folder / digest(str(name).lower())
        path.unlink(missing_ok=True)
        if content := next(filter(None, found), None):
            write_atomically(path, b64decode(content))


def executed_pages() -> list[str]:
    """Wait for run_cells to end. Returns its lines: each page with a digest of its code."""
    _announced.extend(sys.stdin)
    return sorted(_announced)
