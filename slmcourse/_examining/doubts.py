"""Tell lost points that may be an accident, of the file or of this machine, from a wrong answer.

One rule covers this machine: points stand only if the code failed by itself. So a task goes to a
person if its checks passed for the student and fail here, or if it needed something that is
missing here or was refused.

Students read these causes too. So they quote the notebook, and never an exception's message.
"""

import builtins
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import Role
from slmcourse._assignments.worlds import PUBLIC
from slmcourse._examining.passes import Findings
from slmcourse._examining.results import exception_name
from slmcourse._judging.judge import Verdict
from slmcourse._kit import Failure, passed_in
from slmcourse._submissions.fragments import has_continuation, has_loose_return, seemingly_bound
from slmcourse._submissions.program import Program
from slmcourse._submissions.rebuild import Rebuilt
from slmcourse._submissions.statements import parse

# The course's own modules and folders, and not any message that has such a word in it.
_WITHHELD = re.compile(
    r"\b(slmlib|slmcourse)\b|module named '(solutions|tasks|tests)\b"
    r"|[/'](solutions|submitted|autograded|\.slm)[/']|gradebook\.db"
)
_ON_ANY_MACHINE = {"NameError", "TypeError", "ValueError", "IndexError", "AttributeError",
                   "ZeroDivisionError", "AssertionError"}  # fmt: skip
_BUILT_IN = set(vars(builtins))
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
_SHORTEST_TELLING_LINE = 20
_MOST_COPIES_TRIED = 3


@dataclass(frozen=True)
class Doubts:
    assignment: Assignment
    rebuilt: Rebuilt
    program: Program
    found: Findings

    def about(self, task: str) -> str | None:
        """Why a person must decide this task, if one must."""
        verdict = self.found.verdicts.get(task)
        if verdict is None:
            return f"Grading could not finish: {self.found.interruption}."
        if verdict.is_full:
            return None
        causes = [self._failed_setup(), self._later_version()]
        if task in self.assignment.open_tasks and not verdict.is_unattempted:
            causes += [self._other_world(), self._no_result(verdict)]
        if not verdict.mistake:  # a named mistake shows that the code ran as it was meant
            causes += [
                self._syntax_of_no_fault(task),
                self._missing_name(verdict),
                self._missing_cell(verdict),
                self._torn(verdict),
            ]
        causes.append(self._passed_for_the_student(verdict))
        return next((cause for kind in causes for cause in kind), None)

    def _other_world(self) -> Iterator[str]:
        ours, theirs = self.assignment.world, self.rebuilt.worlds
        for world in sorted(theirs - {ours}):
            whose = "the public" if world == PUBLIC else "another course's or year's"
            yield (
                f"The notebook was made with {whose} practice data ({world}). The data here "
                f"({ours}) has another structure, so a result on it would say little of the work."
            )
        if not theirs:
            yield "The notebook no longer says which practice data it was made with."

    def _no_result(self, verdict: Verdict) -> Iterator[str]:
        task = verdict.task.id
        if verdict.scoring_error:
            yield f"The course's own scoring failed on what {task} returned."
        if verdict.met_a_limit and verdict.failure:
            cause = verdict.failure.message if verdict.was_stopped else "it ran out of memory"
            yield f"{task} did not finish ({cause}). A score must not depend on the machine."
        used = self.found.reached.get(task, set())
        for statement, failure in self.found.failures().items():
            touched = statement.binds | (statement.reads - self._modules - _BUILT_IN)
            if failure.kind == "stopped" and touched & (used - {task, "practice"}):
                place = self.program.locate(statement)
                yield f"The code{place} was stopped, and {task} may need it."

    def _failed_setup(self) -> Iterator[str]:
        for statement, failure in self.found.failures().items():
            block = self.program.block(statement.file)
            if block and not block.is_students and block.slot.role is Role.SETUP:
                error = exception_name(failure) + self.program.locate(statement)
                yield f"The course's own set-up failed with {error}."

    def _later_version(self) -> Iterator[str]:
        for cause in self.rebuilt.broken_notebooks:
            yield f"A notebook that may hold later work was left aside: {cause}."

    def _missing_name(self, verdict: Verdict) -> Iterator[str]:
        """Follow an undefined name back through the statements that failed to define it."""
        if verdict.failure is None:
            return
        task = verdict.task.id
        missing = {task} if verdict.is_unattempted else _undefined_in(verdict.failure)
        is_undefined = bool(missing) and verdict.failure.kind != "unfinished"
        failures = self.found.failures()
        ran = [statement for statement in self.found.replies if statement not in failures]
        failed_there_too = f": {verdict.failure.message}" in self.rebuilt.saved_output
        if verdict.failure.is_external and not failed_there_too:
            yield from _lacking(verdict.failure, self.program.locate(verdict.failure))
        if is_undefined or verdict.failure.kind == "raised":
            yield from self._after_a_refusal(verdict, missing if is_undefined else set())
        for statement, failure in reversed(failures.items()):
            if statement.binds & missing or (is_undefined and statement.may_bind_anything):
                place = self.program.locate(statement)
                is_own = failure.kind == "unfinished" or failure.name in _ON_ANY_MACHINE
                if failure.is_external or not is_own:
                    yield from _lacking(failure, place)
                if any(_undefined_in(failure) & other.binds for other in ran):
                    yield f"Cells are out of order: the code{place} needs a later one."
                missing |= _undefined_in(failure)
        for statement in ran if is_undefined and verdict.failure.kind == "raised" else ():
            if statement.is_definition and statement.binds & missing:
                place = self.program.locate(statement)
                yield f"Cells are out of order: what is defined{place} was gone when {task} ran."
        for cell in self.rebuilt.work() if missing else ():
            is_text = cell.kind != "code" or self._holds_course_text(cell.source)
            if is_text and missing & seemingly_bound(cell.source):
                yield f"Code for {task} stands inside a cell of text, and could not be run."

    def _after_a_refusal(self, verdict: Verdict, missing: set[str]) -> Iterator[str]:
        """Something that the answer uses was to come from a file or a module, and did not."""
        used = self.found.reached.get(verdict.task.id, set())
        for statement, reply in self.found.replies.items():
            failure, place = reply.outcome, self.program.locate(statement)
            if isinstance(failure, Failure):
                touched = statement.binds | (statement.reads - self._modules - _BUILT_IN)
                if failure.is_external and touched & used:
                    yield from _lacking(failure, place)
            elif statement.imports_quietly(missing) and not _WITHHELD.search(statement.source):
                yield f"The code{place} did not define all that {verdict.task.id} needs."

    @cached_property
    def _modules(self) -> set[str]:
        return {name for s in self.found.replies if s.is_definition for name in s.binds}

    def _passed_for_the_student(self, verdict: Verdict) -> Iterator[str]:
        """Saved output is the student's own claim, so it never earns points."""
        task, failure = verdict.task.id, verdict.failure
        if task in self.found.unconfirmed:
            yield (
                f"The saved notebook shows {task} scoring {self.found.unconfirmed[task]:.2f} on "
                "the practice data, but here it falls short of that. It was edited since, or it "
                "needs code that no longer runs, or other versions than are here."
            )
        if (verdict.fails_visible or verdict.met_a_limit) and task in passed_in(
            self.rebuilt.saved_output
        ):
            here = "fails them"
            if failure and failure.kind == "raised":
                here = f"raises {exception_name(failure)}{self.program.locate(failure)}"
            elif failure and failure.kind == "stopped":
                here = f"was stopped ({failure.message})"
            yield (
                f"The saved notebook shows {task} passing its checks, but here it {here}. It was "
                "edited since, or it ran with other versions or on another machine than here."
            )

    def _missing_cell(self, verdict: Verdict) -> Iterator[str]:
        task = verdict.task.id
        slot = next(slot for slot in self.rebuilt.slots if slot.name == task)
        sources = [cell.source for cell in slot.own]
        sources += [block.source for block in self.program.blocks_for(task)]
        if verdict.is_unattempted and not "".join(sources).strip():
            yield f"The answer cell of {task} is missing or empty."

    def _syntax_of_no_fault(self, task: str) -> Iterator[str]:
        for block in self.program.blocks_for(task):
            line, message = block.code.syntax_error or (0, "")
            if self._holds_course_text(block.source):
                yield f"The code for {task} was merged with a cell of text, and could not be run."
            if sys.version_info < (3, 12) and message.startswith("f-string"):
                yield f"The f-string{block.quote(line)} may need Python 3.12; grading used 3.11."

    def _torn(self, verdict: Verdict) -> Iterator[str]:
        task = verdict.task.id
        blocks = self.program.blocks_for(task)
        is_broken = any(block.code.syntax_error for block in blocks)
        if verdict.is_unattempted and not is_broken:
            return
        has_raised = verdict.failure is not None and verdict.failure.kind == "raised"
        is_open_ended = any(s.is_open_ended for b in blocks for s in b.code.statements)
        if (is_broken or has_raised or is_open_ended) and self._has_loose_return:
            yield f"A cell holds the end of a function, perhaps of {task}."
        work = self.rebuilt.work()
        if any(has_continuation(block.source, work) for block in blocks[-_MOST_COPIES_TRIED:]):
            yield f"A cell holds the rest of a line, perhaps of {task}."

    @cached_property
    def _has_loose_return(self) -> bool:
        own = (cell for slot in self.rebuilt.slots if slot.role is Role.ANSWER for cell in slot.own)
        answers = {cell.source for cell in own if cell.kind == "code"}
        sources = (cell.source for cell in self.rebuilt.work())
        return any(has_loose_return(source, is_answer_cell=source in answers) for source in sources)

    def _holds_course_text(self, source: str) -> bool:
        is_broken = parse(source).syntax_error is not None
        return is_broken and not self._course_text.isdisjoint(source.split("\n"))

    @cached_property
    def _course_text(self) -> set[str]:
        prose = (s for s in self.rebuilt.slots if s.role in (Role.TEXT, Role.QUESTION))
        lines = {line for slot in prose for line in slot.template["source"].split("\n")}
        return {line for line in lines if len(line) >= _SHORTEST_TELLING_LINE}


def _undefined_in(failure: Failure) -> set[str]:
    return set(_UNDEFINED.findall(failure.message)) if failure.name == "NameError" else set()


def _lacking(failure: Failure, place: str) -> Iterator[str]:
    if _WITHHELD.search(failure.message):  # no answer may use it
        return
    if failure.name == "ModuleNotFoundError":
        yield f"The code{place} needs a module that is neither installed nor handed in."
    else:
        what = "was stopped" if failure.kind == "stopped" else f"raised {exception_name(failure)}"
        yield (
            f"The code{place} {what}. It may need a file, a version, a program or a permission "
            "that the grader lacks."
        )
