"""Change many files of a course, or none, even if the process is killed or the power fails.

All that is new, and a copy of all that it replaces, is first put into `.slm/unfinished`, and then
the list of steps. Deleting that list makes the change final. Whoever finds it takes the steps back.
"""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

JOURNAL = ".slm/unfinished"


class _Step(BaseModel):
    name: str
    removes: bool = False
    replaces: bool = False
    digest: str = ""  # of what it writes
    new_folders: list[str] = []  # the innermost first


_STEPS = TypeAdapter(list[_Step])


class Change:
    def __init__(self, root: Path) -> None:
        self._root, self._folder = root, root / JOURNAL
        self._steps: list[_Step] = []

    def draft(self, name: str) -> Path:
        """Where to write what this file will hold."""
        self._steps.append(_Step(name=name))
        return self._folder / f"{len(self._steps) - 1}.new"

    def write(self, name: str, content: bytes) -> None:
        self.draft(name).write_bytes(content)

    def remove(self, name: str) -> None:
        """A file, or a folder with all that it holds."""
        self._steps.append(_Step(name=name, removes=True))

    def _prepare(self) -> None:
        for step, path, old, new in _places(self._root, self._steps):
            if step.removes:
                continue
            step.digest, step.replaces = _digest(new), path.is_file()
            parents = Path(step.name).parents
            step.new_folders = [str(p) for p in parents if not (self._root / p).exists()]
            if step.replaces:
                shutil.copy2(path, old)
                shutil.copymode(path, new)
        draft = self._folder / "steps.part"
        draft.write_bytes(_STEPS.dump_json(self._steps))
        _flush(self._folder.iterdir())
        draft.replace(self._folder / "steps.json")
        _flush([self._folder, self._folder.parent, self._root])

    def _make(self) -> None:
        for step, path, old, new in _places(self._root, self._steps):
            if step.removes:
                path.rename(old)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                new.replace(path)
        for name in [step.name for step in self._steps if step.removes]:
            _remove_if_empty(self._root / parent for parent in Path(name).parents[:-1])
        _close(self._root, self._steps)


@contextmanager
def changing(root: Path) -> Iterator[Change]:
    """No file changes until the block has ended without an error. Hold the course's lock."""
    try:
        (root / JOURNAL).mkdir()
        yield (change := Change(root))
        change._prepare()
        change._make()
    finally:
        roll_back(root)


def roll_back(root: Path) -> bool:
    """Returns whether there was anything to take back. It may itself be interrupted."""
    folder = root / JOURNAL
    if is_unfinished := (folder / "steps.json").is_file():
        steps = _STEPS.validate_json((folder / "steps.json").read_bytes())
        for step, path, old, new in reversed(list(_places(root, steps))):
            if os.path.lexists(old) if step.removes else not new.exists():
                _take_back(step, path, old)
            _remove_if_empty(root / name for name in step.new_folders)
        _close(root, steps)
    if folder.exists():
        _unprotect(folder)
        shutil.rmtree(folder)
    return is_unfinished


def _take_back(step: _Step, path: Path, old: Path) -> None:
    if step.replaces and not old.exists():  # an earlier roll-back came this far
        return
    if os.path.lexists(path) and not (path.is_file() and _digest(path) == step.digest):
        names = (path.with_name(f"{path.name}.kept-{number}") for number in count(1))
        aside = path.rename(next(name for name in names if not os.path.lexists(name)))
        print(f"{path} changed after the interruption: see {aside.name}.", file=sys.stderr)
    if step.removes or step.replaces:
        path.parent.mkdir(parents=True, exist_ok=True)
        old.replace(path)
    else:
        path.unlink(missing_ok=True)


def _places(root: Path, steps: list[_Step]) -> Iterator[tuple[_Step, Path, Path, Path]]:
    for number, step in enumerate(steps):
        old, new = (root / JOURNAL / f"{number}.{age}" for age in ("old", "new"))
        yield step, root / step.name, old, new


def _close(root: Path, steps: list[_Step]) -> None:
    """The list may go only when the disk has every step."""
    folders = {root / parent for step in steps for parent in Path(step.name).parents}
    _flush([*filter(Path.is_dir, folders), root / JOURNAL])
    (root / JOURNAL / "steps.json").unlink()
    _flush([root / JOURNAL])


def _flush(paths: Iterable[Path]) -> None:
    is_windows = sys.platform == "win32"  # it cannot open a folder, or flush a file that it reads
    for path in paths:
        if not (is_windows and path.is_dir()):
            descriptor = os.open(path, os.O_RDWR if is_windows else os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


def _unprotect(folder: Path) -> None:
    """Unzipping can leave read-only folders, which could not be emptied."""
    for parent, folders, _ in os.walk(folder):
        for path in (Path(parent, name) for name in folders):
            if not path.is_symlink():
                path.chmod(0o700)
