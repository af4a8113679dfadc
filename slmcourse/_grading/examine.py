"""Grade one submission: a function from its files to a record and an autograded notebook."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from slmcourse._assignments.assignment import Assignment, digest
from slmcourse._assignments.cells import Role
from slmcourse._grading.autograded import autograded_notebook
from slmcourse._grading.doubts import Doubts
from slmcourse._grading.passes import Findings, run_hidden, run_visible
from slmcourse._grading.program import Program
from slmcourse._grading.rebuild import Rebuilt, blank, choose_notebook
from slmcourse._grading.record import QuestionResult, Record, TaskResult
from slmcourse._grading.results import exception_name, task_result
from slmcourse._grading.session import Session
from slmcourse._grading.submission import Submission, Unreadable
from slmcourse._grading.workers import Workers
from slmkit._compare import Failure

_MOST_ERRORS_NOTED = 5


@dataclass(frozen=True)
class Graded:
    record: Record
    notebook: dict[str, Any]


def start_workers(assignment: Assignment, *after_setup: str) -> Workers:
    """Workers that have the modules of the assignment's set-up loaded already."""
    setup = [slot.template["source"] for slot in blank(assignment).slots if slot.role is Role.SETUP]
    course = assignment.course
    return Workers(
        course.root, course.settings.limits, [*setup, *after_setup], assignment.ruled_out
    )


def grader_hash(assignment: Assignment) -> str:
    return digest([assignment.cases_hash, assignment.course.settings.limits.model_dump_json()])


def grade_submission(assignment: Assignment, submission: Submission, workers: Workers) -> Graded:
    try:
        rebuilt = choose_notebook(assignment, submission)
    except Unreadable as error:
        graded = for_review(assignment, f"No notebook could be graded: {error}.")
    else:
        program = Program(rebuilt)
        own_files = {name: data for name, data in submission.files.items() if ".ipynb" not in name}
        files = own_files | assignment.files
        with closing(Session(assignment, workers, files)) as session:
            found = run_hidden(assignment, program, session)
        with closing(Session(assignment, workers, files)) as session:
            remarks = run_visible(assignment, program, session, found)
        graded = _WriteUp(assignment, rebuilt, program, found, remarks).graded()
    graded.record.submission_hash = submission.hash
    graded.record.grader_hash = grader_hash(assignment)
    return graded


def for_review(assignment: Assignment, cause: str) -> Graded:
    """No points, not even zeros: every task waits for a person."""
    record = Record(
        assignment=assignment.id,
        definition_hash=assignment.definition_hash,
        problems=[cause],
        tasks=[_undecided(assignment, name) for name in assignment.tasks],
        questions=[QuestionResult(id=q, max_points=p) for q, p in assignment.questions.items()],
    )
    return Graded(record, autograded_notebook(assignment, blank(assignment), record, {}))


def _undecided(assignment: Assignment, name: str) -> TaskResult:
    task = assignment.tasks[name]
    return TaskResult(id=name, points=None, max_points=task.points, see=task.see)


@dataclass(frozen=True)
class _WriteUp:
    """Turns the findings into a record."""

    assignment: Assignment
    rebuilt: Rebuilt
    program: Program
    found: Findings
    remarks: dict[str, list[str]]

    def graded(self) -> Graded:
        tasks = self.assignment.tasks
        about = Doubts(self.rebuilt, self.program, self.found).about
        doubts = {task: doubt for task in tasks if (doubt := about(task))}
        record = Record(
            assignment=self.assignment.id,
            definition_hash=self.assignment.definition_hash,
            problems=list(dict.fromkeys(doubts.values())),
            repairs=list(dict.fromkeys([*self.rebuilt.repairs, *self._notes()])),
            tasks=[self._result(task, is_doubtful=task in doubts) for task in tasks],
            questions=list(self._questions()),
        )
        notebook = autograded_notebook(self.assignment, self.rebuilt, record, self._printed())
        return Graded(record, notebook)

    def _result(self, task: str, *, is_doubtful: bool) -> TaskResult:
        blocks = self.program.blocks_for(task)
        if is_doubtful:
            result = _undecided(self.assignment, task)
        else:
            verdict = self.found.verdicts[task]
            result = task_result(verdict, self.program.locate)
            broken = [(block, error) for block in blocks if (error := block.code.syntax_error)]
            errors = [f"SyntaxError{b.quote(line)}: {message}." for b, (line, message) in broken]
            if errors and verdict.is_unattempted:
                result.remarks = []
            result.remarks += [*([] if verdict.is_full else errors), *self.remarks.get(task, ())]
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
                is_blank=self.rebuilt.is_unanswered(slot),
            )

    def _printed(self) -> dict[str, str]:
        """Each cell's output, by its source. Only markers see it."""
        by_file: dict[str, str] = defaultdict(str)
        for statement, reply in self.found.replies.items():
            by_file[statement.file] += reply.output
            if isinstance(error := reply.outcome, Failure):
                by_file[statement.file] += f"{error.name or 'Stopped'}: {error.message}\n"
        return {block.source: by_file[block.file] for block in self.program.blocks}
