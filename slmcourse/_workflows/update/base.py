"""The base of a merge: the files as the course last received them from a release."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from slmcourse._errors import CourseError
from slmcourse._files import inside, zipped
from slmcourse._workflows.update.merge import identity

# At the top, where git keeps it. One binary file, which no editor, formatter or search changes.
BASE = ".slm-base"
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError)
# Each line has a file's name, and for each of its versions the identity and, as bits, the commits.
_FIRST_RELEASE = Path(__file__).with_name("0.1.0.txt")


@dataclass(frozen=True)
class Base:
    version: str
    files: Mapping[str, bytes]  # none are known of a course that recorded no base
    given: Mapping[str, set[str]]  # each file that it surely had, with the identities that it may
    released: Mapping[str, set[str]]  # the identities that show a file to be unedited

    @classmethod
    def of(cls, version: str, files: Mapping[str, bytes]) -> "Base":
        identities = {name: {identity(content)} for name, content in files.items()}
        return cls(version, files, identities, identities)

    def is_unedited(self, name: str, content: bytes) -> bool:
        return identity(content) in self.released.get(name, ())


def packed(version: str, files: Mapping[str, bytes]) -> bytes:
    facts = json.dumps({"version": version}).encode()
    return zipped({"release.json": facts} | inside("files", files))


def folder_in(archive: zipfile.ZipFile, folder: str) -> dict[str, bytes]:
    names = [name for name in archive.namelist() if name.startswith(f"{folder}/")]
    return {name.partition("/")[2]: archive.read(name) for name in names}


def read_base(root: Path) -> Base:
    if not (root / BASE).exists():
        return _recognised(root)
    try:
        with zipfile.ZipFile(root / BASE) as archive:
            version = json.loads(archive.read("release.json"))["version"]
            return Base.of(version, folder_in(archive, "files"))
    except UNREADABLE:
        raise CourseError(
            f"{BASE} is damaged. Put it back from git or a backup. If you delete it instead, "
            "`slm update` merges nothing, and puts each new version beside yours."
        ) from None


def _recognised(root: Path) -> Base:
    """Many commits were version 0.1.0. The course is from one of those that fit most files."""
    commits: dict[str, dict[str, int]] = {}
    for name, *versions in map(str.split, _FIRST_RELEASE.read_text("utf-8").splitlines()):
        commits[name] = {v.partition(":")[0]: int(v.partition(":")[2], 16) for v in versions}
    present = [name for name in commits if (root / name).is_file()]
    fitting = [commits[name].get(identity((root / name).read_bytes()), 0) for name in present]
    total = max(bits for own in commits.values() for bits in own.values()).bit_length()
    scores = [sum(bits >> commit & 1 for bits in fitting) for commit in range(total)]
    best = sum(1 << commit for commit, score in enumerate(scores) if score == max(scores))
    given = {
        name: {version for version, bits in own.items() if bits & best}
        for name, own in commits.items()
        if sum(own.values()) & best == best
    }
    return Base("0.1.0", {}, given, {name: set(own) for name, own in commits.items()})
