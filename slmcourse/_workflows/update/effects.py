"""What an update would do to work that is handed out or graded, tried on a copy of the course."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from slmcourse._assignments import fingerprints
from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.questions import questions_in
from slmcourse._content import copy_content
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._files import write_atomically
from slmcourse._kit import INSTALLED_KIT, SHARED_MODULES, use_kit
from slmcourse._nbgrader import database, gradebook
from slmcourse._workflows.update.plan import Fate, Plan

_KIT = "exercises/slmkit/"


def effects(course: Course, plan: Plan) -> list[str]:
    changed = plan.having(Fate.REPLACED, Fate.ADDED, Fate.REMOVED, Fate.MERGED, Fate.MARKED)
    # The grader takes the kit's shared modules from the installed one, whatever the course has.
    kit = [n for n in changed if n.startswith(_KIT) and Path(n).stem not in SHARED_MODULES]
    labs = {Path(n).parts[1] for n in changed if n.startswith("solutions/") and n[-3:] != ".md"}
    graded = [name for name in gradebook.graded_assignments(course) if kit or name in labs]
    lines = list(_on_graded_work(course, plan, graded)) if graded else []
    if graded and kit:
        lines.append(
            f"slmkit changes ({', '.join(n.removeprefix(_KIT) for n in kit)}). What that does to "
            "the cases is counted above. If answers call it, use `slm grade ID --force`."
        )
    if held := sorted(name for name in labs if course.handout(name).is_file()):
        lines.append(
            f"Released, and about to change: {', '.join(held)}. Students who hold the present "
            "notebook would be graded by the tasks as they are afterwards."
        )
    if "problems" in labs and any(course.root.glob("exams/*/*.pdf")):
        lines.append(
            "The bank of problems changes. Mark an exam by the key that is now in exams/: "
            "making it again may give other papers."
        )
    return lines


def _on_graded_work(course: Course, plan: Plan, names: list[str]) -> Iterator[str]:
    with TemporaryDirectory() as folder:
        try:
            now, then = (_copy(course, Path(folder, age)) for age in ("now", "then"))
            for name, content in plan.writes.items():
                if content is None:
                    (then / name).unlink(missing_ok=True)
                else:
                    write_atomically(then / name, content)
            for name in names:
                own = (f"solutions/{name}/", _KIT)
                if marked := [file for file in plan.having(Fate.MARKED) if file.startswith(own)]:
                    found = [f"it cannot be graded or exported until {marked[0]} is resolved"]
                else:
                    found = _on_one(course, Course(now), Course(then), name)
                yield f"{name}: {'; '.join(found) or 'no grade changes'}."
        finally:
            use_kit(INSTALLED_KIT)


def _copy(course: Course, root: Path) -> Path:
    copy_content(course.root, root)
    if course.seed:
        write_atomically(Course(root).seed_file, course.seed)
    return root


def _on_one(course: Course, now: Course, then: Course, name: str) -> list[str]:
    if not then.master(name).is_file():
        return ["it is removed, and its grades leave the exports and the total"]
    try:
        if name in then.outline.omitted:
            return ["it is omitted"]
        new = Assignment(then, name)
        accepted, questions = fingerprints.accepted(new.task_fingerprints, then), _questions(new)
        maxima, bases = _as_graded(course, now, name)
    except CourseError as error:
        return [f"it cannot be graded or exported until this is mended: {str(error).rstrip('.')}"]
    kept = [part for part in new.parts if part in maxima]
    outdated = [{t for t in accepted if own.get(t) not in accepted[t]} for own in bases]
    reworded = []
    with suppress(CourseError):  # its master is broken now, which an undo may be about to mend
        asked = _questions(Assignment(now, name))
        reworded = [
            part for part in questions if asked.get(part, questions[part]) != questions[part]
        ]
    kinds = {
        "other cases or rules in": [part for part in kept if any(part in own for own in outdated)],
        "other points, which set marks aside, for": [p for p in kept if maxima[p] != new.parts[p]],
        "new, and not charged to earlier notebooks:": [p for p in new.parts if p not in maxima],
        "gone:": [part for part in maxima if part not in new.parts],
        "other words or criteria, though the marks stay, in": reworded,
    }
    found = [f"{words} {', '.join(parts)}" for words, parts in kinds.items() if parts]
    if (before := sum(maxima.values())) != (after := sum(new.parts.values())):
        found.append(f"the maximum goes from {before:g} to {after:g}")
    if count := len(bases) if maxima != new.parts else sum(map(bool, outdated)):
        found.insert(0, f"{count} of {len(bases)} submissions must be graded again")
    return found


def _questions(assignment: Assignment) -> dict[str, object]:
    return {name: (q.text, q.criteria) for name, q in questions_in(assignment.cells).items()}


def _as_graded(
    course: Course, now: Course, name: str
) -> tuple[Mapping[str, float], list[Mapping[str, str]]]:
    """The points of the parts, and the tasks' fingerprints for each submission."""
    if not database.has_own_tables(course):  # format version 1 stored none
        old = Assignment(now, name)
        return old.parts, [old.task_fingerprints for _ in course.students_who_submitted(name)]
    with database.reading(course) as db:
        page = gradebook.Page(db, name)
        bases = [row.history.basis for row in page.rows().values()]
        return page.maxima, [basis.tasks for basis in bases if basis]
