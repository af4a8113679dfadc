"""The course's settings, read from course.toml."""

import tomllib
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from slmcourse._errors import CourseError


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Book(_Section):
    url: str = Field(default="http://localhost:8000/", pattern=r"^(https?://|file://)")
    offer_library: bool = True
    worked_solutions: list[str] = []


class Limits(_Section):
    task_seconds: PositiveFloat = 10
    submission_seconds: PositiveFloat = 180
    memory_mb: PositiveInt = 1024
    processes: PositiveInt = 8
    file_mb: PositiveInt = 64
    notebook_mb: PositiveFloat = 25


class Collect(_Section):
    student_mb: PositiveFloat = 100
    download_mb: PositiveFloat = 4000


def _deadline(value: Any) -> datetime:
    """Stricter than pydantic, which reads a bare day as its first second, and numbers as times."""
    if isinstance(value, dict):
        raise ValueError("put a name that has a dot in quotation marks")
    with suppress(ValueError):
        if ":" in str(value):
            return datetime.fromisoformat(str(value).strip())
    raise ValueError("give a day and a time, as in 2026-03-02 23:59:00")


def _zone(value: Any) -> ZoneInfo:
    # EST is a zone too, but one without summer time.
    if str(value) not in available_timezones() or not ("/" in value or value == "UTC"):
        raise ValueError('give a zone by its place, as in "America/New_York", or "UTC"')
    return ZoneInfo(value)


_Deadline = Annotated[datetime, BeforeValidator(_deadline)]
_Number = Annotated[float, BeforeValidator(str)]  # takes "10", but not true


class Late(_Section):
    timezone: Annotated[ZoneInfo, BeforeValidator(_zone)] | None = None
    grace_minutes: _Number = Field(default=0, ge=0, le=1e6)
    percent_per_day: _Number = Field(default=0, ge=0, le=100)
    bank_days: Annotated[int, BeforeValidator(str)] = Field(default=0, ge=0, le=1000)
    attempt: Literal["latest", "best"] = "latest"
    due: dict[str, _Deadline] = {}
    extensions: dict[str, dict[str, _Deadline]] = {}

    @model_validator(mode="after")
    def _has_a_penalty_to_waive(self) -> Self:
        if self.bank_days and not self.percent_per_day:
            raise ValueError("bank_days needs percent_per_day: without it every late day is free")
        return self


class Component(_Section):
    """A share of the term's total: assignments, or marks from outside if it has `out_of`."""

    weight: _Number = Field(gt=0, le=100)
    assignments: list[str] = []
    best: Annotated[int, BeforeValidator(str), Field(gt=0)] | None = None
    out_of: Annotated[_Number, Field(gt=0, le=1e6)] | None = None
    column: str | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if self.assignments and (self.out_of or self.column):
            raise ValueError("out_of and column are for outside marks, not for assignments")
        if self.best and self.best > len(self.assignments):
            raise ValueError(
                f"best is {self.best}, but it lists {len(self.assignments)} assignments"
            )
        return self


class Grading(_Section):
    percent_for_changed_argument: _Number = Field(default=0, ge=0, le=100)


class Feedback(_Section):
    show_criteria: bool = True


class Settings(_Section):
    book: Book = Book()
    limits: Limits = Limits()
    grading: Grading = Grading()
    feedback: Feedback = Feedback()
    collect: Collect = Collect()
    late: Late = Late()
    term: dict[Annotated[str, Field(pattern=r"^\w[\w -]*$")], Component] = {}
    letters: dict[str, Annotated[_Number, Field(ge=0, le=100)]] = {}  # the least total for each

    @field_validator("term")
    @classmethod
    def _weights_add_up(cls, term: dict[str, Component]) -> dict[str, Component]:
        total = sum(component.weight for component in term.values())
        if term and abs(total - 100) > 0.1001:  # room for three times 33.3
            raise ValueError(f"the weights add up to {total:g}, not to 100")
        return term

    @field_validator("letters")
    @classmethod
    def _every_total_has_one(cls, letters: dict[str, float]) -> dict[str, float]:
        if letters and (min(letters.values()) or len(set(letters.values())) < len(letters)):
            raise ValueError("each letter needs a boundary of its own, and the lowest must be 0")
        return letters

    def for_the_grader(self) -> str:
        """Those that can move a task's points."""
        return self.model_dump_json(include={"limits", "grading"})


def read_settings(path: Path) -> Settings:
    if not path.is_file():
        return Settings()
    try:
        return Settings.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise CourseError(f"{path.name} is not valid TOML in UTF-8: {error}") from None
    except ValidationError as error:
        problems = [
            f"{'.'.join(map(str, problem['loc']))}: "
            + (
                "there is no such setting"
                if problem["type"] == "extra_forbidden"
                else problem["msg"].removeprefix("Value error, ")
            )
            for problem in error.errors()
        ]
        raise CourseError(f"{path.name}: {'; '.join(problems)}.") from None
