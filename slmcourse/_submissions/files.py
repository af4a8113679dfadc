"""Find and read the notebook in a student's folder, whatever it is called."""

import json
import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from slmcourse._assignments import fingerprints
from slmcourse._course import Course
from slmcourse._kit import worlds_in

TIMESTAMP = "timestamp.txt"
NOT_COLLECTED = "not-collected.txt"  # a line "name: reason" for each upload that was refused
MOST_CELLS = 2000
MOST_SOURCE = 500_000  # characters
_MOST_FILES = 500
_MOST_PICTURES = 20  # in one cell
_IGNORED = {TIMESTAMP, "__pycache__", "__MACOSX", "slmkit", "venv", "node_modules"}
_SIGNATURES = {b"%PDF": "a PDF", b"PK\x03\x04": "a zip or office file", b"<": "a web page"}


class Unreadable(Exception):
    """The message says why this is not a notebook that can be graded."""


class Foreign(Unreadable):
    """A sound notebook, but not one of this assignment."""


@dataclass(frozen=True)
class HandedCell:
    """A cell as handed in, with every field forced into its proper type."""

    kind: str
    source: str
    grade_id: str = ""
    id: str = ""
    outputs: tuple[Any, ...] = ()
    pictures: tuple[tuple[str, str], ...] = ()  # those pasted into it: the name, and a data URI

    @property
    def illustrated(self) -> str:
        """Its text with the pictures inside."""
        text = self.source
        for name, address in self.pictures:
            for spelling in {name, quote(name)}:
                text = re.sub(
                    rf"attachment:{re.escape(spelling)}(?![\w.-])", address, text, count=3
                )
        return re.sub(r"""<img [^>]*?src=["'](data:[^"']*)["'][^>]*>""", r"![a picture](\1)", text)


@dataclass(frozen=True)
class HandedNotebook:
    cells: list[HandedCell]
    assignment: str  # what its metadata says, if anything
    stamp: str = ""  # the same, of its hand-out


@dataclass(frozen=True)
class Submission:
    files: dict[str, bytes]
    unread: dict[str, str]  # with the reason

    @property
    def hash(self) -> str:
        return fingerprints.of_submission(self.files, self.unread)

    def never_read(self) -> dict[str, str]:
        """Why, for each file that is too large or that `slm collect` had to refuse."""
        note = self.files.get(NOT_COLLECTED, b"").decode("utf-8", "replace")
        lines = (line.rpartition(": ") for line in note.splitlines())
        return self.unread | {
            name or "The upload": f"was not collected ({why})" for name, _, why in lines
        }


def submission_of(course: Course, student: str, assignment: str, shelf: int = 0) -> Submission:
    folder = course.submitted(student, assignment, shelf)
    return read_submission(folder, course.settings.limits.notebook_mb)


def read_submission(folder: Path, limit_mb: float) -> Submission:
    """The student's files, notebooks first, up to `limit_mb` each and twice that in all."""
    found = [
        path
        for path in folder.rglob("*")
        if not any(p.startswith(".") or p in _IGNORED for p in path.relative_to(folder).parts)
        and os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises in a locked folder)
        and path.resolve().is_relative_to(folder.resolve())  # a link could name the solutions
    ]
    found.sort(key=lambda path: (".ipynb" not in path.name.lower(), path.as_posix()))
    files, unread, room = {}, {}, 2 * limit_mb * 2**20
    for path in found[:_MOST_FILES]:
        name = os.fsencode(path.relative_to(folder).as_posix()).decode("utf-8", "backslashreplace")
        size = path.stat().st_size
        if size > limit_mb * 2**20:
            unread[name] = f"is {size / 2**20:.0f} MB, past the limit of {limit_mb:g} MB"
        elif size > room:
            unread[name] = f"takes the folder past the limit of {2 * limit_mb:g} MB in all"
        else:
            try:
                files[name] = path.read_bytes()
                room -= size
            except OSError as error:
                unread[name] = f"cannot be read ({error.strerror})"
    return Submission(files, unread)


def parse_notebook(content: bytes) -> HandedNotebook:
    """Read a notebook leniently: nbformat refuses damage that costs nothing to repair."""
    if not content.strip():
        raise Unreadable("is empty")
    for signature, kind in _SIGNATURES.items():
        if content.lstrip().startswith(signature):
            raise Unreadable(f"is {kind}, not a notebook")
    try:
        data = json.loads(content, strict=False)
    except UnicodeDecodeError:
        raise Unreadable("is not text in UTF-8") from None
    except (ValueError, RecursionError) as error:
        if b'"cells"' not in content:
            raise Unreadable("is not a notebook") from None
        raise Unreadable(f"is cut off or damaged, and no longer valid JSON ({error})") from None
    cells = _field(data, "cells")
    if not isinstance(cells, list):
        raise Unreadable("is not a notebook: it has no cells")
    if len(cells) > MOST_CELLS:
        raise Unreadable(f"has more than {MOST_CELLS} cells")
    labels = (_text(_field(data, "metadata", "slm", key)) for key in ("assignment", "stamp"))
    notebook = HandedNotebook([_cell(cell) for cell in cells], *labels)
    if sum(len(c.source) for c in notebook.cells if c.kind == "code") > MOST_SOURCE:
        raise Unreadable(f"has more than {MOST_SOURCE} characters of code")
    return notebook


def saved_output(notebook: HandedNotebook) -> str:
    return "\n".join(o.get("text/plain", "") for cell in notebook.cells for o in cell.outputs)


def worlds_of(notebook: HandedNotebook) -> set[str]:
    """Whose practice data a project's checks last read, or else whose it was handed out with."""
    code = "\n".join(cell.source for cell in notebook.cells)
    return worlds_in(saved_output(notebook)) or worlds_in(code)


def mentions(notebook: HandedNotebook, task_ids: Collection[str]) -> int:
    """How many of these tasks the notebook has a cell or a definition for."""
    found = {name for cell in notebook.cells for name in (cell.grade_id, *defined_in(cell.source))}
    return len(found & set(task_ids))


def defined_in(source: str) -> list[str]:
    """Function names by their look alone, for text that Python cannot parse."""
    return re.findall(r"^[ \t]*def[ \t]+(\w+)", source, flags=re.M)


def _field(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _text(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    text = "".join(part for part in parts if isinstance(part, str))
    return re.sub(r"\r\n?", "\n", text).encode("utf-8", "replace").decode()


def _cell(cell: Any) -> HandedCell:
    outputs, pictures = _field(cell, "outputs"), _field(cell, "attachments")
    return HandedCell(
        kind=_text(_field(cell, "cell_type")) or "code",
        source=_text(_field(cell, "source")),
        grade_id=_text(_field(cell, "metadata", "nbgrader", "grade_id")),
        id=_text(_field(cell, "id") or _field(cell, "metadata", "id")),
        outputs=tuple(map(_output, outputs[:10])) if isinstance(outputs, list) else (),
        pictures=tuple(_pictures(pictures)) if isinstance(pictures, dict) else (),
    )


def _pictures(attachments: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for name, kinds in list(attachments.items())[:_MOST_PICTURES]:
        for kind in ("png", "jpeg", "gif", "webp"):
            data = "".join(_text(_field(kinds, f"image/{kind}")).split())
            if re.fullmatch(r"[A-Za-z0-9+/=]+", data):
                yield name, f"data:image/{kind};base64,{data}"


def _output(output: Any) -> dict[str, str]:
    """Only plain text and PNG pictures, which can do nothing in a marker's browser."""
    picture = "".join(_text(_field(output, "data", "image/png")).split())
    if re.fullmatch(r"[A-Za-z0-9+/=]{1,2000000}", picture):
        return {"image/png": picture}
    return {"text/plain": _text(_field(output, "text") or _field(output, "data", "text/plain"))}
