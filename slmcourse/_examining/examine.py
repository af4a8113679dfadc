"""Grade one submission: a function from its files to a record."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import Role
from slmcourse._examining.doubts import Doubts
from slmcourse._examining.passes import Findings, run_hidden, run_visible
from slmcourse._examining.results import exception_name, task_result, undecided, verdict_of
from slmcourse._files import digest
from slmcourse._judging.judge import Verdict
from slmcourse._judging.remarks import Remark
from slmcourse._kit import Failure, results_in
from slmcourse._records.record import STOCK, QuestionResult, Record, TaskResult
from slmcourse._sandbox.session import Session
from slmcourse._sandbox.workers import Workers
from slmcourse._submissions.files import Submission, Unreadable
from slmcourse._submissions.program import Program
from slmcourse._submissions.rebuild import Rebuilt, blank, choose_notebook

_MOST_ERRORS_NOTED = 5


@dataclass(frozen=True)
class Examined:
    record: Record
    rebuilt: Rebuilt
    printed: Mapping[str, str] = field(default_factory=dict)  # by a cell's source; for markers


def this_grader(assignment: Assignment) -> str:
    return digest([assignment.software, assignment.course.settings.for_the_grader()])


def examine(
    assignment: Assignment,
    submission: Submission,
    workers: Workers,
    old: Record | None = None,
    outdated: Collection[str] = (),
) -> Examined:
    """Of an `old` record of this undamaged work, only the `outdated` tasks need judging."""
    try:
        rebuilt = choose_notebook(assignment, submission)
    except Unreadable as error:
        examined = for_review(assignment, submission, f"No notebook could be graded: {error}.")
    else:
        program = Program(rebuilt)
        reusable = old.tasks if old and not (old.problems or old.repairs) else []
        results = {task.id: task for task in reusable if task.id in assignment.tasks}
        verdicts = {task: verdict_of(assignment, result) for task, result in results.items()}
        own_files = {name: data for name, data in submission.files.items() if ".ipynb" not in name}
        files = own_files | assignment.files | assignment.practice
        with closing(Session(assignment, workers, files)) as session:
            found = run_hidden(assignment, program, session, verdicts, outdated)
        with closing(Session(assignment, workers, files)) as session:
            run_visible(assignment, program, session, found, results_in(rebuilt.saved_output))
        write_up = _WriteUp(assignment, rebuilt, program, found)
        about = Doubts(assignment, rebuilt, program, found).about
        judged = [t for t in assignment.tasks if t not in found.kept | rebuilt.never_had]
        doubts = {task: doubt for task in judged if (doubt := about(task))}
        record = write_up.record(submission, doubts, {task: results[task] for task in found.kept})
        examined = Examined(record, rebuilt, write_up.printed())
    examined.record.grader = this_grader(assignment)
    return examined


def stock_record(
    assignment: Assignment,
    submission: Submission,
    verdicts: dict[str, Verdict],
    remarks: Mapping[str, list[Remark]],
) -> Record:
    """The record of the verdicts that were reached under stock nbgrader."""
    try:
        rebuilt = choose_notebook(assignment, submission)
    except Unreadable:  # nbgrader goes by the file's name
        rebuilt = blank(assignment)
    write_up = _WriteUp(
        assignment,
        rebuilt,
        Program(rebuilt),
        Findings(verdicts, remarks=defaultdict(list, remarks)),
    )
    return write_up.record(submission, {}, {}).model_copy(update={"grader": STOCK, "repairs": []})


def for_review(assignment: Assignment, submission: Submission, cause: str) -> Examined:
    """No points, not even zeros: every task waits for a person."""
    record = Record(
        assignment=assignment.id,
        submission_hash=submission.hash,
        problems=[cause],
        tasks=[undecided(assignment, name) for name in assignment.tasks],
        questions=[QuestionResult(id=q, max_points=p) for q, p in assignment.questions.items()],
    )
    return Examined(record, blank(assignment))


@dataclass(frozen=True)
class _WriteUp:
    """Turns the findings into a record."""

    assignment: Assignment
    rebuilt: Rebuilt
    program: Program
    found: Findings

    def record(
        self, submission: Submission, doubts: Mapping[str, str], kept: Mapping[str, TaskResult]
    ) -> Record:
        tasks = self.assignment.tasks
        return Record(
            assignment=self.assignment.id,
            submission_hash=submission.hash,
            problems=list(dict.fromkeys(doubts.values())),
            repairs=list(dict.fromkeys([*self.rebuilt.repairs, *self._notes()])),
            tasks=[
                kept.get(task) or self._result(task, is_doubtful=task in doubts) for task in tasks
            ],
            questions=list(self._questions()),
            never_had=[part for part in self.assignment.parts if part in self.rebuilt.never_had],
        )

    def _result(self, task: str, *, is_doubtful: bool) -> TaskResult:
        blocks = self.program.blocks_for(task)
        if is_doubtful or task in self.rebuilt.never_had:
            result = undecided(self.assignment, task)
            result.points = None if is_doubtful else 0
        else:
            verdict = self.found.verdicts[task]
            result = task_result(self.assignment, verdict, self.program.locate)
            broken = [(block, error) for block in blocks if (error := block.code.syntax_error)]
            errors = [
                Remark.of("syntax_error", place=b.quote(n), message=m) for b, (n, m) in broken
            ]
            if errors and verdict.is_unattempted:
                result.remarks = []
            result.remarks += [*([] if verdict.is_full else errors), *self.found.remarks[task]]
        result.answer = "\n\n".join(dict.fromkeys(block.source for block in blocks))
        return result

    def _notes(self) -> Iterator[str]:
        for task in self.assignment.tasks:
            blocks = self.program.blocks_for(task)
            if any(block.is_added and task in block.code.answers for block in blocks):
                yield f"A definition of {task} was found in a cell that you added."
        for statement, failure in list(self.found.failures().items())[:_MOST_ERRORS_NOTED]:
            what = f"raised {exception_name(failure)}"
            what = f"was stopped: {failure.message}" if failure.kind == "stopped" else what
            yield f"The code{self.program.locate(statement)} {what}. Grading went on after it."

    def _questions(self) -> Iterator[QuestionResult]:
        for slot in [slot for slot in self.rebuilt.slots if slot.role is Role.QUESTION]:
            yield QuestionResult(
                id=slot.name,
                max_points=self.assignment.questions[slot.name],
                answer=self.rebuilt.written_answer(slot),
                is_blank=slot.name in self.rebuilt.never_had or self.rebuilt.is_unanswered(slot),
                enclosures=self.rebuilt.enclosures(slot),
            )

    def printed(self) -> dict[str, str]:
        by_file: dict[str, str] = defaultdict(str)
        for statement, reply in self.found.replies.items():
            by_file[statement.file] += reply.output
            if isinstance(error := reply.outcome, Failure):
                by_file[statement.file] += f"{error.name or 'Stopped'}: {error.message}\n"
        return {block.source: by_file[block.file] for block in self.program.blocks}
