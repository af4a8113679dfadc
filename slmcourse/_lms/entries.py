"""The files of a download, read only on demand and never unpacked by their own paths."""

import bz2
import copy
import io
import lzma
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Literal

from slmcourse._errors import CourseError

Fate = Literal["taken", "superseded", "ignored", "unmatched", "refused"]
_BY_PRODUCTS = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "venv", "node_modules"}
_UTF8_FLAG = 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


class Refused(Exception):
    """The message says why a file is not read."""


@dataclass(eq=False)
class Entry:
    name: str  # as the instructor sees it in the download
    parts: tuple[str, ...]  # its path; once the owner is known, the path among the owner's files
    size: int
    open: Callable[[], IO[bytes]]
    is_link: bool = False
    fate: Fate | None = None
    reason: str = ""
    attachment: int | None = None
    marked_late: bool | None = None

    @property
    def is_absolute(self) -> bool:
        return bool(re.match(r"[/\\]|[A-Za-z]:[/\\]", self.name.rpartition(" > ")[2]))

    def settle(self, fate: Fate, reason: str) -> None:
        self.fate, self.reason = fate, reason

    def screen(self) -> None:
        """Settle what needs no look at the content."""
        if ".." in self.parts or self.is_absolute:
            self.settle("refused", "its path leads out of the folder")
        elif self.is_link:
            self.settle("refused", "it is a link, not a file")
        elif not self.parts or any(map(is_by_product, self.parts)):
            self.settle("ignored", "a hidden file or a by-product")
        elif "slmkit" in self.parts[:-1]:
            self.settle("ignored", "part of the hand-out")

    def read(self) -> bytes:
        try:
            with self.open() as stream:
                return stream.read(self.size + 1)
        except RuntimeError:
            raise Refused("it is encrypted, or packed in an unknown way") from None
        except _DAMAGE:
            raise Refused("it is damaged") from None


def is_by_product(name: str) -> bool:
    return name.startswith(".") or name in _BY_PRODUCTS


@contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    if path.is_dir():
        found = [p for p in sorted(path.rglob("*")) if p.is_symlink() or p.is_file()]
        yield [_file_entry(file, file.relative_to(path)) for file in found]
        return
    if not path.exists():
        raise CourseError(f"There is no file or folder {path}.")
    try:
        archive = zipfile.ZipFile(path)
    except (*_DAMAGE, NotImplementedError):
        raise CourseError(
            f"{path.name} is neither a folder nor a whole zip. Was the download cut off?"
        ) from None
    with archive:
        yield _zip_entries(archive, "")


def entries_inside(entry: Entry, content: bytes) -> list[Entry]:
    """The files in a student's own zip."""
    try:
        return _zip_entries(zipfile.ZipFile(io.BytesIO(content)), f"{entry.name} > ")
    except (*_DAMAGE, NotImplementedError):
        raise Refused("it is a damaged zip") from None


def _file_entry(file: Path, name: Path) -> Entry:
    size = file.lstat().st_size
    return Entry(name.as_posix(), name.parts, size, lambda: file.open("rb"), file.is_symlink())


def _open(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    """For bzip2 and LZMA, zipfile unpacks without bound before it looks at the stated size."""
    if info.compress_type not in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        return archive.open(info)
    stored = copy.copy(info)
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, info.compress_size
    del stored.CRC  # it is that of the unpacked bytes
    with archive.open(stored) as stream:
        packed = stream.read(2 * info.file_size + 1000)
    if info.compress_type == zipfile.ZIP_BZIP2:
        content = bz2.BZ2Decompressor().decompress(packed, info.file_size)
    else:  # its properties, then "size unknown", make the header of an .lzma file
        unpacker = lzma.LZMADecompressor(lzma.FORMAT_ALONE, memlimit=2**28)
        content = unpacker.decompress(packed[4:9] + b"\xff" * 8 + packed[9:], info.file_size)
    if zlib.crc32(content) != info.CRC:
        raise zipfile.BadZipFile
    return io.BytesIO(content)


def _zip_entries(archive: zipfile.ZipFile, prefix: str) -> list[Entry]:
    entries = []
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & _UTF8_FLAG:  # macOS writes UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode("utf-8")
        if not name.endswith(("/", "\\")):
            parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
            opener, is_link = partial(_open, archive, info), stat.S_ISLNK(info.external_attr >> 16)
            entries.append(Entry(prefix + name, parts, info.file_size, opener, is_link))
    return entries
