"""The result of grading one submission, stored as JSON beside the autograded notebook."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from slmcourse._files import digest
from slmcourse._judging.remarks import Remark

STOCK = "nbgrader"


class GroupResult(BaseModel):
    name: str
    points: float
    passed: bool
    for_parts: float = 0  # what the right parts of a failed one earned


class TaskResult(BaseModel):
    id: str
    points: float | None  # None leaves the decision to a person
    max_points: float
    see: str
    groups: list[GroupResult] = []
    mistake: str | None = None
    diagnosis: str | None = None
    stand_ins: list[str] = []
    remarks: list[Remark] = []
    answer: str = ""
    fingerprint: str = ""
    behaviour: str = ""  # a digest of a wrong answer's results
    # An open task's mean score. A lab's record is stored without it.
    result: float | None = Field(default=None, exclude_if=lambda result: result is None)

    @property
    def error(self) -> str:
        """Equal for wrong answers that behave alike. Empty if that is not known."""
        return self.mistake or self.behaviour

    def lines(self) -> list[str]:
        """The groups and remarks as plain text, which gives away no hidden case."""
        groups = [f"{'✓' if group.passed else '✗'} {group.name}" for group in self.groups]
        return [*groups, *map(str, self.remarks), *filter(None, [self.diagnosis])]


class QuestionResult(BaseModel):
    id: str
    max_points: float
    answer: str = ""
    is_blank: bool = False  # certainly unanswered, so worth 0 without a marker
    enclosures: list[str] = []  # digests of the pictures, code and files that it may refer to


class Record(BaseModel):
    version: Literal[1, 2] = 2
    assignment: str
    submission_hash: str = ""
    grader: str = ""  # `STOCK`, or the software and limits; empty if the grader failed
    problems: list[str] = []  # why a person must look
    repairs: list[str] = []
    tasks: list[TaskResult]
    questions: list[QuestionResult]
    never_had: list[str] = []  # the parts that were added after this notebook was handed out
    definition_hash: str = Field(default="", exclude=True)  # version 1's, for its upgrade
    file_digest: str = Field(default="", exclude=True)

    @property
    def is_read(self) -> bool:
        """Whether a notebook was found in the submission."""
        return any(task.answer or task.points is not None for task in self.tasks)

    def answers(self) -> dict[str, str]:
        """What the student wrote, by task or question."""
        return {t.id: t.answer for t in self.tasks} | {q.id: q.answer for q in self.questions}

    def points(self) -> dict[str, float | None]:
        """What each task and question earns without a marker."""
        written = {question.id: 0.0 if question.is_blank else None for question in self.questions}
        return {task.id: task.points for task in self.tasks} | written

    def sealed(self) -> str:
        """The text of its file, whose digest it then knows."""
        text = self.model_dump_json(indent=1)
        self.file_digest = digest([text])
        return text


def read_record(path: Path) -> Record | None:
    """None if it is missing or damaged. The gradebook knows whether there should be one."""
    try:
        content = path.read_bytes()
        record = Record.model_validate_json(content)
    except (FileNotFoundError, ValidationError):
        return None
    record.file_digest = digest([content])
    return record
