"""The code that a rebuilt notebook runs, in order, and what can be told without running it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from slmcourse._assignments.cells import Role
from slmcourse._kit import Failure
from slmcourse._submissions.files import defined_in
from slmcourse._submissions.rebuild import Rebuilt, Slot
from slmcourse._submissions.statements import Code, Statement, parse

_ADDED = "a cell that you added"


@dataclass(frozen=True)
class Block:
    """One code cell to run."""

    file: str  # its name in tracebacks
    label: str  # its name in feedback
    source: str
    slot: Slot
    is_students: bool

    @property
    def is_added(self) -> bool:
        return self.label == _ADDED

    @property
    def code(self) -> Code:
        return parse(self.source)

    def quote(self, line: int) -> str:
        lines = self.source.split("\n")
        if not 0 < line <= len(lines):
            return f" in {self.label}"
        return f" in line {line} of {self.label} (`{lines[line - 1].strip()[:120]}`)"


class Program:
    def __init__(self, rebuilt: Rebuilt) -> None:
        self._slots = rebuilt.slots
        blocks = [
            Block(f"<cell {number}>", *details)
            for number, details in enumerate(d for slot in rebuilt.slots for d in _cells_of(slot))
        ]
        experiments = [b for b in blocks if b.slot.role is Role.EXPERIMENT and not b.is_students]
        essential = [block for block in blocks if block not in experiments]
        bound = {name for block in essential for name in block.code.binds}
        read = {n for b in essential if b.is_students for s in b.code.statements for n in s.reads}
        # The given experiments earn no points. They run only if the student builds on them.
        is_built_on = any(block.code.binds & (read - bound) for block in experiments)
        self.blocks = blocks if is_built_on else essential
        self._answered = {name for block in self.blocks for name in block.code.answers}

    def steps(self) -> Iterator[Statement | str]:
        """Statements to run, and the ids of tasks to judge where their test cells stand."""
        opening = list(takewhile(lambda block: block.slot.role is not Role.ANSWER, self.blocks))
        setup = [b for b in opening if b.slot.role is Role.SETUP and not b.is_students]
        if setup and any(block.is_added for block in opening[: opening.index(setup[-1])]):
            # Code above the set-up stays there, but the student may have run the set-up first.
            yield from self._statements(setup)
        for slot in self._slots:
            blocks = [block for block in self.blocks if block.slot is slot]
            yield from self._statements(block for block in blocks if not block.is_added)
            if slot.role is Role.TEST:
                yield slot.name.removeprefix("test_")
            yield from self._statements(block for block in blocks if block.is_added)

    def _statements(self, blocks: Iterable[Block]) -> Iterator[Statement]:
        for block in blocks:
            for statement in block.code.statements:
                # A stub left behind must not overwrite the answer written elsewhere.
                if not (statement.is_stub and statement.binds <= self._answered):
                    yield replace(statement, file=block.file)

    def block(self, file: str) -> Block | None:
        return next((block for block in self.blocks if block.file == file), None)

    def locate(self, place: Failure | Statement) -> str:
        block = self.block(place.file)
        return block.quote(place.line) if block else ""

    def blocks_for(self, task: str) -> list[Block]:
        """The student's cells that are meant as the answer to a task."""
        return [
            block
            for block in self.blocks
            if block.is_students
            and (
                task in block.code.answers
                or (block.code.syntax_error and task in defined_in(block.source))
                or (block.slot.name == task and not block.is_added)
            )
        ]


def _cells_of(slot: Slot) -> Iterator[tuple[str, str, Slot, bool]]:
    label = f"the cell {slot.name}" if slot.name else "an experiment's cell"
    if slot.role is Role.ANSWER:
        own = [cell.source for cell in slot.own if cell.kind == "code"]
        for source in own or [slot.template["source"]]:
            yield label, source, slot, bool(own)
    else:
        if slot.role is Role.SETUP or (slot.role is Role.EXPERIMENT and not slot.changed):
            yield label, slot.template["source"], slot, False
        for cell in slot.changed:
            if cell.kind == "code":
                yield label, cell.source, slot, True
    for cell in slot.added:
        if cell.kind == "code":
            yield _ADDED, cell.source, slot, True
