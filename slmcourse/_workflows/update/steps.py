"""Plan an update or its undoing, and carry either out."""

import zipfile

from packaging.version import Version

from slmcourse._content import content_root, read_content, release_version
from slmcourse._course import Course, conflicts
from slmcourse._course.journal import changing
from slmcourse._errors import CourseError, printable
from slmcourse._files import inside, zipped
from slmcourse._workflows.class_data import class_data
from slmcourse._workflows.update.base import BASE, UNREADABLE, Base, folder_in, packed, read_base
from slmcourse._workflows.update.plan import Fate, Plan, content_of, plan_merge

_LAST = ".slm/last-update.zip"


def refuse_the_project(course: Course) -> None:
    if (course.root / "slmcourse" / "_cli.py").is_file():
        is_clone = (course.root / ".git").exists()
        raise CourseError(
            "This is a clone of the project, so git does the merging. Commit your edits, read "
            "CHANGELOG.md of the new release, and run:\n  git pull --no-rebase\n  uv sync\n"
            "  slm release"
            if is_clone
            else "This is a copy of the project itself, with its own code. Delete its folders "
            "slmcourse and slmlib, install the new release, and run `slm update` again."
        )


def plan_update(course: Course) -> Plan:
    base, version = read_base(course.root), release_version()
    if Version(base.version) > Version(version):
        raise CourseError(
            f"The course is at version {base.version}, and this slm is only {version}. "
            "Install the newer one. To take the last update back, run `slm update --undo`."
        )
    if found := conflicts.unresolved(course.root):
        lines = ["First resolve the last update's conflicts, or run `slm update --undo`:"]
        raise CourseError(printable([*lines, *found.values()]))
    new = read_content(content_root())
    if (base.version, base.files) == (version, new):
        return Plan(version, version)
    plan = plan_merge(course, base, new, version, f"slm {version}")
    plan.put(BASE, packed(version, new), content_of(course.root / BASE))
    record = {"was": base.version.encode(), "to": version.encode()}
    for folder, files in {"before": plan.seen, "after": plan.writes}.items():
        record |= inside(folder, {name: c for name, c in files.items() if c is not None})
    _finish(course, plan, zipped(record))
    return plan


def plan_undo(course: Course) -> Plan:
    """The same merge in the other direction, so that edits made since the update stay."""
    try:
        with zipfile.ZipFile(course.root / _LAST) as record:
            before, after = folder_in(record, "before"), folder_in(record, "after")
            was, to = record.read("was").decode(), record.read("to").decode()
    except FileNotFoundError:
        raise CourseError(
            "There is no update to undo. Only the last one can be, in the folder where it was "
            "made, and until the next term."
        ) from None
    except UNREADABLE:
        raise CourseError(f"{_LAST} is damaged, so the update cannot be undone.") from None
    base, earlier_base = content_of(course.root / BASE), before.pop(BASE, None)
    if base != after.pop(BASE):
        raise CourseError(f"{BASE} has changed since that update, so it cannot be undone.")
    plan = plan_merge(course, Base.of(to, after), before, was, "before the update")
    plan.put(BASE, earlier_base, base)
    _finish(course, plan, None)
    return plan


def _finish(course: Course, plan: Plan, record: bytes | None) -> None:
    listed = "".join(f"{name}\n" for name in plan.having(Fate.MARKED, Fate.BESIDE)).encode()
    for name, content in {conflicts.LIST: listed or None, _LAST: record}.items():
        plan.put(name, content, content_of(course.root / name))


def carry_out(course: Course, plan: Plan, *, is_undoing: bool) -> None:
    with course.locked():
        if not is_undoing:
            # Class data of an old format must be read against the tasks that it was graded by.
            with class_data(course):
                pass
        with changing(course.root) as change:
            for name, content in plan.writes.items():
                if content_of(course.root / name) != plan.seen[name]:
                    raise CourseError(
                        f"{name} has just been edited. Nothing was changed. Run the command again."
                    )
                if content is None:
                    change.remove(name)
                else:
                    change.write(name, content)
