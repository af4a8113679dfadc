"""Take a student's answers and added cells into a clean copy of the released notebook."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import (
    CHECKS_CELL,
    GIVEN,
    Cell,
    Role,
    cell_name,
    role_of,
    squeezed,
)
from slmcourse._assignments.worlds import practice_name
from slmcourse._files import digest
from slmcourse._kit import WRITTEN_STUB
from slmcourse._submissions.files import (
    NOT_COLLECTED,
    Foreign,
    HandedCell,
    HandedNotebook,
    Submission,
    Unreadable,
    defined_in,
    mentions,
    parse_notebook,
    saved_output,
    worlds_of,
)
from slmcourse._submissions.statements import parse
from slmcourse._submissions.torn import joined

_HANDOUT_FILES = {"README.txt", "requirements.txt"}
_README_ENDINGS = (b".ipynb alone.", b"a person then looks.")
_MAY_BE_A_NOTEBOOK = re.compile(r"\.ipynb|\.zip$", flags=re.I)
_DATA_OF_CHECKS = re.compile(r'^ +"[\w+/=]+"$|\[practice data: \w+\]', flags=re.M)
_FENCE = re.compile(r"^[ \t]*```.*$", flags=re.M)


@dataclass(eq=False)
class Slot:
    """A cell of the released notebook, and what the student put there."""

    template: Cell
    own: list[HandedCell] = field(default_factory=list)  # its copies in the submission
    added: list[HandedCell] = field(default_factory=list)  # new cells that follow it

    @property
    def name(self) -> str:
        return cell_name(self.template)

    @property
    def role(self) -> Role:
        return role_of(self.template)

    @property
    def changed(self) -> list[HandedCell]:
        """The copies in which the student wrote something."""
        given = squeezed(self.template["source"])
        return [cell for cell in self.own if squeezed(cell.source) not in (given, "")]


@dataclass
class Rebuilt:
    slots: list[Slot]
    repairs: list[str] = field(default_factory=list)
    broken_notebooks: list[str] = field(default_factory=list)  # handed in beside this one
    other_files: list[str] = field(default_factory=list)  # digests of documents beside it
    saved_output: str = ""
    never_had: set[str] = field(default_factory=set)  # cells that came after its hand-out
    worlds: set[str] = field(default_factory=set)  # whose practice data a project was made with

    def work(self) -> list[HandedCell]:
        """Everything that the student wrote, in the order of the clean notebook."""
        cells = [cell for slot in self.slots for cell in (*slot.changed, *slot.added)]
        # Hand-outs differ in the data of their checks, and a project's in its world.
        given = [_without_data(s.template["source"]) for s in self.slots if s.name == CHECKS_CELL]
        return [
            c
            for c in cells
            if "load_checks(" not in c.source or _without_data(c.source) not in given
        ]

    def _above(self, slot: Slot) -> Slot:
        return self.slots[max(self.slots.index(slot) - 1, 0)]

    def written_answer(self, slot: Slot) -> str:
        """A question's answer, with any text that was added just above or below its cell."""
        texts = [c.source for c in self._near(slot) if c.kind != "code" or c in slot.changed]
        return "\n\n".join(dict.fromkeys(texts))

    def answer_in_full(self, question: str, *, with_code: bool = True) -> str:
        """The same with its pictures, and the code next to it."""
        (slot,) = [slot for slot in self.slots if slot.name == question]
        texts = [
            cell.illustrated if is_text else f"`````\n{cell.source}\n`````"
            for cell in self._near(slot)
            if (is_text := cell.kind != "code" or cell in slot.changed) or with_code
        ]
        return "\n\n".join(dict.fromkeys(texts))

    def _near(self, slot: Slot) -> list[HandedCell]:
        return [*self._above(slot).added, *slot.changed, *slot.added]

    def enclosures(self, slot: Slot) -> list[str]:
        """Digests of what an answer may refer to: pictures, code nearby, stray text, files."""
        near, questions = self._near(slot), [s for s in self.slots if s.role is Role.QUESTION]
        in_answers = [cell for question in questions for cell in self._near(question)]
        stray = [cell for cell in self.work() if cell not in in_answers and _is_writing(cell)]
        texts = [cell for cell in near if cell.kind == "code"] + stray
        pictures = [digest(picture) for cell in (*near, *stray) for picture in cell.pictures]
        return [*pictures, *(digest([cell.source]) for cell in texts), *self.other_files]

    def is_unanswered(self, slot: Slot) -> bool:
        """Whether a question's cell is untouched, and its answer can be nowhere else."""
        elsewhere = self.enclosures(slot) or self._above(slot).changed or self.broken_notebooks
        return bool(slot.own) and not (self.written_answer(slot) or elsewhere)


def _without_data(checks: str) -> str:
    return squeezed(_DATA_OF_CHECKS.sub("", checks))


def blank(assignment: Assignment) -> Rebuilt:
    return Rebuilt([Slot(cell) for cell in assignment.released["cells"]])


def choose_notebook(assignment: Assignment, submission: Submission) -> Rebuilt:
    """Rebuild the one notebook that holds the student's work, or raise `Unreadable`."""
    refusals, candidates, foreign = submission.never_read(), {}, set()
    files = {name: data for name, data in submission.files.items() if name != NOT_COLLECTED}
    for name, content in files.items():
        try:
            candidates[name] = rebuild(assignment, parse_notebook(content))
        except Unreadable as error:
            refusals[name] = str(error)
            if isinstance(error, Foreign):
                foreign.add(name)
    worked_on = {name: rebuilt for name, rebuilt in candidates.items() if rebuilt.work()}
    lost = {name: why for name, why in refusals.items() if _MAY_BE_A_NOTEBOOK.search(name)}
    # An untouched hand-out beside a broken file must not be graded in that file's place.
    if not candidates or (refusals.keys() - _HANDOUT_FILES and not worked_on):
        causes = [f"{name} {why}" for name, why in list((lost or refusals).items())[:5]]
        raise Unreadable("; ".join(causes) or "the folder holds no file")
    if len({tuple(c.source for c in rebuilt.work()) for rebuilt in worked_on.values()}) > 1:
        raise Unreadable(f"{' and '.join(worked_on)} hold different answers; keep only one")
    name, rebuilt = next(iter((worked_on or candidates).items()))
    if name != f"{assignment.id}.ipynb":
        rebuilt.repairs.insert(0, f"Your notebook was found in the file {name}.")
    rebuilt.repairs += [f"{name} {why}, and was left aside." for name, why in lost.items()]
    rebuilt.broken_notebooks = [f"{n} {why}" for n, why in lost.items() if n not in foreign]
    given = {*assignment.files, practice_name(assignment.id)}
    rebuilt.other_files = [
        digest([files.get(name, name)])
        for name in refusals
        if not (name in given or name.endswith(".py") or _is_handed_out(name, files))
    ]
    return rebuilt


def _is_handed_out(name: str, files: dict[str, bytes]) -> bool:
    ending = b"" if name == "requirements.txt" else _README_ENDINGS
    return name in _HANDOUT_FILES and files.get(name, b"").rstrip().endswith(ending)


def rebuild(assignment: Assignment, notebook: HandedNotebook) -> Rebuilt:
    found, tasks = mentions(notebook, assignment.tasks), assignment.tasks
    is_foreign = notebook.assignment not in ("", assignment.id)
    if not found or (is_foreign and 2 * found <= len(tasks)):
        what = (
            f"is the notebook of {notebook.assignment[:60]}"
            if is_foreign
            else "is another notebook"
        )
        raise Foreign(f"{what}: the tasks of {assignment.id} are not in it")
    rebuilt = blank(assignment)
    slots, retired = rebuilt.slots, assignment.retired
    gone = {*assignment.versions.questions, *(f"test_{task}" for task in retired)}
    gone |= {GIVEN + task for task in tasks}  # of a task that has come back: no student's answer
    gone = gone - {slot.name for slot in slots} | {"view-in-github"}
    handed = [cell for cell in notebook.cells if (cell.grade_id or cell.id) not in gone]
    cells = list(joined(handed, {squeezed(slot.template["source"]) for slot in slots}))
    if len(cells) < len(handed):
        rebuilt.repairs.append("A cell had been split in the middle of its code, and was joined.")
    answered = {name for c in cells if c.kind == "code" for name in parse(c.source).answers}
    matches = [_match(cell, slots) for cell in cells]
    anchor = slots[0]
    for cell, slot in zip(cells, matches, strict=True):
        may_be_given = cell.kind != "code" or (slot and slot.role is Role.EXPERIMENT)
        if may_be_given and digest([squeezed(cell.source)]) in assignment.earlier_text:
            # The instructor's own words, which may have been edited since the hand-out.
            cell = replace(cell, source=slot.template["source"] if slot else "")
        if cell.kind != "code" and (code := _as_code(cell, slot, tasks.keys() - answered)):
            rebuilt.repairs.append("A cell with your code had become a text cell; it ran as code.")
            cell = code
        if cell.kind == "code" and (code := _without_course_text(cell, slots)):
            rebuilt.repairs.append("The assignment's text had been merged into a cell of code.")
            cell = code
        if slot is None:
            slot = _unclaimed_answer(cell, slots, matches)
        if slot is None and (cell.grade_id or cell.id) in retired:
            anchor = _place_of_retired(cell.grade_id or cell.id, slots, anchor)
        if slot is not None:
            slot.own.append(cell)
            anchor = slot
        elif cell.source.strip():
            anchor.added.append(cell)
    rebuilt.saved_output = saved_output(notebook)
    rebuilt.worlds = worlds_of(notebook)
    names = [slot.name for slot in slots if slot.name]
    traces = {slot.name for slot in slots if slot.own}
    traces |= {name for cell in rebuilt.work() for name in defined_in(cell.source)}
    rebuilt.never_had = assignment.versions.never_had(notebook.stamp, names, traces)
    rebuilt.repairs = list(dict.fromkeys([*rebuilt.repairs, *_repairs(rebuilt, notebook)]))
    return rebuilt


def _place_of_retired(task: str, slots: list[Slot], anchor: Slot) -> Slot:
    """After the given version, if any, and never beside a question: it would join that answer."""
    given = [slot for slot in slots if slot.name == GIVEN + task]
    above = [s for s in slots[: slots.index(anchor) + 1] if s.role in (Role.TEST, Role.SETUP)]
    return (given or above or [anchor])[-1]


def _is_writing(cell: HandedCell) -> bool:
    """Text, or a code cell that holds only comments or strings, or is not Python at all."""
    source = cell.source
    if cell.kind != "code" or parse(source).syntax_error:
        return cell.kind != "code" or not defined_in(source)
    return all(s.source.startswith(("'", '"')) for s in parse(source).statements)


def _match(cell: HandedCell, slots: list[Slot]) -> Slot | None:
    """By grade_id, then by cell id, then by content: never by position."""
    text = squeezed(cell.source)
    questions = [slot for slot in slots if slot.role is Role.QUESTION]
    leads = [(q, squeezed(q.template["source"].partition(WRITTEN_STUB)[0])) for q in questions]
    candidates = (
        (slot for slot in slots if cell.grade_id and slot.name == cell.grade_id),
        (slot for slot in slots if slot.template["id"] == cell.id),
        (slot for slot in slots if squeezed(slot.template["source"]) == text),
        (slot for slot, lead in leads if lead and text.startswith(lead)),
        (slot for slot in slots if slot.name == CHECKS_CELL and "load_checks(" in text),
    )
    return next((slot for group in candidates for slot in group), None)


def _unclaimed_answer(
    cell: HandedCell, slots: list[Slot], matches: list[Slot | None]
) -> Slot | None:
    """The answer cell whose function this code defines, unless another cell has its marks."""
    if cell.kind != "code":
        return None
    names = parse(cell.source).binds or set(defined_in(cell.source))
    free = (s for s in slots if s.role is Role.ANSWER and s not in matches)
    return next((slot for slot in free if slot.name in names and not slot.own), None)


def _as_code(cell: HandedCell, slot: Slot | None, unanswered: set[str]) -> HandedCell | None:
    if slot and squeezed(cell.source) == squeezed(slot.template["source"]):
        return None
    source = _FENCE.sub("", cell.source)
    is_answer_cell = slot is not None and slot.role is Role.ANSWER and slot.name in unanswered
    is_named = any(task in source for task in unanswered)
    if is_answer_cell or (is_named and parse(source).answers & unanswered):
        return replace(cell, kind="code", source=source)
    return None


def _without_course_text(cell: HandedCell, slots: list[Slot]) -> HandedCell | None:
    source = cell.source
    if parse(source).syntax_error:
        for slot in [slot for slot in slots if slot.role is Role.TEXT]:
            source = source.replace(slot.template["source"], "")
    return replace(cell, source=source) if source != cell.source else None


def _repairs(rebuilt: Rebuilt, notebook: HandedNotebook) -> Iterator[str]:
    if not any(cell.grade_id for cell in notebook.cells):
        yield "The cells had lost their grading marks, and were recognised by their content."
    for slot in rebuilt.slots:
        is_given = slot.role in (Role.SETUP, Role.TEST)
        if slot.name and len(slot.own) > 1:
            outcome = "the course's version ran" if is_given else "the copies were taken in order"
            yield f"The cell {slot.name} was there {len(slot.own)} times; {outcome}."
        if is_given and not slot.own and slot.name not in rebuilt.never_had:
            yield f"The cell {slot.name} was missing or changed; the course's version ran."
        if is_given and slot.changed and slot.name != CHECKS_CELL:
            yield f"The cell {slot.name} had been changed; the course's version ran as well."
