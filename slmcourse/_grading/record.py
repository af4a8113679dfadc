"""The result of grading one submission, stored as JSON beside the autograded notebook."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError


class GroupResult(BaseModel):
    name: str
    points: float
    passed: bool


class TaskResult(BaseModel):
    id: str
    points: float | None  # None leaves the decision to a person
    max_points: float
    see: str
    groups: list[GroupResult] = []
    mistake: str | None = None
    diagnosis: str | None = None
    stand_ins: list[str] = []
    remarks: list[str] = []
    answer: str = ""

    def lines(self) -> list[str]:
        """The groups and remarks as plain text, which gives away no hidden case."""
        groups = [f"{'✓' if group.passed else '✗'} {group.name}" for group in self.groups]
        return [*groups, *filter(None, [*self.remarks, self.diagnosis])]


class QuestionResult(BaseModel):
    id: str
    max_points: float
    answer: str = ""
    is_blank: bool = False  # certainly unanswered, so worth 0 without a marker


class Record(BaseModel):
    version: Literal[1] = 1
    assignment: str
    submission_hash: str = ""
    definition_hash: str = ""
    grader_hash: str = ""  # empty if the next run should try again
    problems: list[str] = []  # why a person must look
    repairs: list[str] = []
    tasks: list[TaskResult]
    questions: list[QuestionResult]

    def answers(self) -> dict[str, str]:
        """What the student wrote, by task or question."""
        return {t.id: t.answer for t in self.tasks} | {q.id: q.answer for q in self.questions}


def read_record(path: Path) -> Record | None:
    """None for work that `slm grade` has not graded, or must grade again."""
    try:
        return Record.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
