"""Files in and out: whole folders, zips, and writes that an interruption cannot tear."""

import hashlib
import io
import json
import os
import re
import zipfile
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

BESIDE = ".slm-new"  # ends the name of a version that `slm update` could not merge


def digest(parts: Iterable[str | bytes]) -> str:
    hashes = (
        hashlib.sha256(p if isinstance(p, bytes) else p.encode("utf-8", "replace")) for p in parts
    )
    return hashlib.sha256(b"".join(part.digest() for part in hashes)).hexdigest()[:24]


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace a file in one step. An unchanged file is left alone."""
    # Students' text may hold lone surrogates, which UTF-8 cannot.
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from None


def read_notebook(path: Path) -> dict[str, Any]:
    """One of the course's own notebooks. nbformat would cost seconds to import."""
    notebook = json.loads(path.read_bytes())
    try:
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
    except (KeyError, TypeError):
        raise ValueError(f"{path.name} is no notebook") from None
    return notebook


def notebook_text(notebook: dict[str, Any]) -> str:
    """A notebook as Jupyter lays it out, so that version control shows changes by line."""
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    text = json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return text + "\n"


def files_in(folder: Path, left_out: Collection[str] = ()) -> dict[str, bytes]:
    """Every file below `folder`, apart from hidden ones, compiled Python and those `left_out`."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if name.suffix != BESIDE
        and not any(
            part.startswith((".", "__pycache__")) or part in left_out for part in name.parts
        )
    }


def inside(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Entries have a fixed date, so equal content gives equal bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0))
            entry.create_system = 3  # Unix, also on Windows: otherwise the mode is ignored
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def can_name_a_file(name: str) -> bool:
    """Whether a user's name for a paper or a quiz is fit to be part of a path."""
    return bool(re.fullmatch(r"\w[\w .-]{0,79}(?<![ .])", name))
