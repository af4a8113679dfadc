"""The course's settings, read from course.toml."""

import tomllib
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from slmcourse._errors import CourseError


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Book(_Section):
    url: str = Field(default="http://localhost:8000/", pattern=r"^(https?://|file://)")
    offer_library: bool = True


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
    due: dict[str, _Deadline] = {}
    extensions: dict[str, dict[str, _Deadline]] = {}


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
