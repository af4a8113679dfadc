"""What becomes of each file when new ones are merged into a course. It only reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path, PurePosixPath

from slmcourse._course import Course
from slmcourse._course.conflicts import has_marks
from slmcourse._errors import CourseError
from slmcourse._files import BESIDE
from slmcourse._workflows.update.base import Base
from slmcourse._workflows.update.merge import identity, merge, saved_like


class Fate(Enum):
    REPLACED = auto()
    ADDED = auto()
    REMOVED = auto()
    MERGED = auto()
    LEFT_OUT = auto()  # the owner has deleted it, or what it belongs to
    KEPT = auto()  # it would go, but the owner has edited it
    MARKED = auto()
    BESIDE = auto()


@dataclass
class Plan:
    was: str  # the version
    to: str
    fates: dict[str, Fate] = field(default_factory=dict)
    writes: dict[str, bytes | None] = field(default_factory=dict)  # None removes the file
    seen: dict[str, bytes | None] = field(default_factory=dict)  # what they replace

    def having(self, *fates: Fate) -> list[str]:
        return [name for name, fate in self.fates.items() if fate in fates]

    def put(self, name: str, content: bytes | None, instead_of: bytes | None) -> None:
        if content != instead_of:
            self.writes[name], self.seen[name] = content, instead_of


def content_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def plan_merge(course: Course, base: Base, new: Mapping[str, bytes], to: str, label: str) -> Plan:
    plan, merger = Plan(base.version, to), _Merger(course, base, new, label)
    own = {name: content_of(course.root / name) for name in sorted({*base.released, *new})}
    found = {name: result for name in own if (result := merger.result(name, own[name]))}
    kept = {merger.head_of(name) for name, (fate, _) in found.items() if fate is Fate.KEPT}
    for name, (fate, content) in found.items():
        head = merger.head_of(name)
        if fate is Fate.REMOVED and head and head in kept and head not in new:
            fate = Fate.KEPT  # half a lab would stop every command
        plan.fates[name] = fate
        if fate is Fate.BESIDE:
            if (course.root / f"{name}{BESIDE}").exists():
                raise CourseError(f"{name}{BESIDE} is in the way. Move it, or delete it.")
            plan.put(f"{name}{BESIDE}", content, None)
        elif fate not in (Fate.KEPT, Fate.LEFT_OUT):
            plan.put(name, content, own[name])
    return plan


@dataclass
class _Merger:
    course: Course
    base: Base
    new: Mapping[str, bytes]
    label: str

    def result(self, name: str, own: bytes | None) -> tuple[Fate, bytes | None] | None:
        base, new = self.base, self.new.get(name)
        if new is not None and base.given.get(name) == {identity(new)}:
            return None
        if self._is_for_release_to_write(name, own):
            return None
        if own is None:
            return None if new is None else (self._of_absent(name), new)
        if new is None:
            return Fate.REMOVED if base.is_unedited(name, own) else Fate.KEPT, None
        if identity(own) == identity(new):
            return None
        if base.is_unedited(name, own):
            return Fate.REPLACED, new if own == base.files.get(name) else saved_like(own, new)
        merged = merge(name, base.files.get(name), own, new, self.label)
        if merged is None:
            return Fate.BESIDE, new
        return (
            None if merged == own else (Fate.MARKED if has_marks(merged) else Fate.MERGED, merged)
        )

    def _is_for_release_to_write(self, name: str, own: bytes | None) -> bool:
        """A lab's notebook is never merged, and one that students may hold waits for the next."""
        parts = PurePosixPath(name).parts
        if len(parts) < 3 or parts[0] != "exercises" or parts[1] == "slmkit":
            return False
        course, lab = self.course, parts[1]
        is_released = course.handout(lab).exists() or course.source_notebook(lab).exists()
        is_own = self._is_the_owners(name) if own is None else not self.base.is_unedited(name, own)
        return is_released or is_own

    def _of_absent(self, name: str) -> Fate:
        root, given = self.course.root, self.base.given
        if (root / name).exists() or self._is_the_owners(name):
            return Fate.BESIDE
        gone = [f"{f}/" for f in PurePosixPath(name).parents if not (root / f).exists()]
        is_head_gone = (head := self.head_of(name)) in given and not (root / head).exists()
        if name in given or is_head_gone or any(other.startswith(tuple(gone)) for other in given):
            return Fate.LEFT_OUT
        return Fate.ADDED

    def _is_the_owners(self, name: str) -> bool:
        """Whether it is for a new chapter or lab, whose id the owner has used already."""
        head = self.head_of(name)
        if not head or head in self.base.released:
            return False
        own = content_of(self.course.root / head)
        return own is not None and identity(own) != identity(self.new[head])

    def head_of(self, name: str) -> str:
        """The master or the numbered chapter that a file is named after, if there is one."""
        ids = [part.partition(".")[0] for part in PurePosixPath(name).parts]
        heads = [f"solutions/{id_}/{id_}.py" for id_ in ids if ids[0] != "book"]
        heads += [f"book/{id_}.md" for id_ in ids if id_[:1].isdigit()]
        return next((h for h in heads if h in self.new or h in self.base.released), "")
