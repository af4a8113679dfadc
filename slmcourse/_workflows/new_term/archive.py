"""The whole course in one zip, which is a course again once it is unpacked."""

import hashlib
import os
import stat
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from slmcourse._course.journal import JOURNAL
from slmcourse._errors import CourseError

ARCHIVES = "archive"
_HIDDEN_BUT_NEEDED = (".slm", ".slm-base", ".slm-conflicts", ".gitignore")
_LEFT_OUT = (ARCHIVES, "_build", "dist", "slm-demo", ".slm/lock", JOURNAL)


def files_to_archive(root: Path) -> dict[str, Path]:
    """The owner's own files too, since a task may read any of them."""
    tops = [p for p in sorted(root.iterdir()) if p.name[0] != "." or p.name in _HIDDEN_BUT_NEEDED]
    return dict(
        pair for path in tops if path.exists() for pair in _below(path.name, path.resolve())
    )


def _below(name: str, path: Path) -> Iterator[tuple[str, Path]]:
    """A link stays a link: one in a student's folder could lead anywhere."""
    if name in _LEFT_OUT or path.name == "__pycache__":
        return
    if path.is_symlink() or path.is_file():
        yield name, path
    elif path.is_dir() and not ("/" not in name and (path / "pyvenv.cfg").exists()):
        inner = sorted(path.iterdir())
        yield from (pair for each in inner for pair in _below(f"{name}/{each.name}", each))
        if not inner:  # an empty submission is not a missing one
            yield f"{name}/", path


def write_archive(target: Path, folder: str, root: Path, notes: Mapping[str, str]) -> None:
    """Then read it all back, and compare it with the files as they are by that time."""
    target.touch(0o600)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in files_to_archive(root).items():
            if path.is_symlink():
                entry = zipfile.ZipInfo(_entry(folder, name))
                entry.external_attr = (stat.S_IFLNK | 0o777) << 16
                archive.writestr(entry, os.fsencode(path.readlink()))
            else:
                archive.write(path, _entry(folder, name))
        for name, text in notes.items():
            archive.writestr(name, text.encode("utf-8", "replace"))
    if fault := next(_differences(target, folder, root), None):
        raise CourseError(
            f"The archive does not hold {fault} as it is, so nothing was changed. Close whatever "
            "is writing to the course, check the disk, and run the command again."
        )


def _entry(folder: str, name: str) -> str:
    return f"{folder}/{os.fsencode(name).decode('utf-8', 'replace')}"


def _differences(target: Path, folder: str, root: Path) -> Iterator[str]:
    name = "the course"
    try:
        with zipfile.ZipFile(target) as archive:
            for name, path in files_to_archive(root).items():
                with archive.open(_entry(folder, name)) as stored:
                    if hashlib.file_digest(stored, "sha256").digest() != _digest(path):  # type: ignore[call-overload]
                        yield name
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError):
        yield name


def _digest(path: Path) -> bytes:
    if path.is_symlink() or path.is_dir():
        return hashlib.sha256(os.fsencode(path.readlink()) if path.is_symlink() else b"").digest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
