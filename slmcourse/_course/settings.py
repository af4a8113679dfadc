"""The course's settings, read from course.toml."""

import datetime as dt
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    AfterValidator,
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

from slmcourse._errors import CourseError, nearest


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


def _names(value: Any) -> list[str]:
    """One name may stand for a list of one, and a chapter's number needs no quotation marks."""
    names = value if isinstance(value, list) else [value]
    if not all(type(name) in (str, int) for name in names):
        raise ValueError('give a list of ids, as in ["01-losses", "02-logistic"]')
    return [text for name in names if (text := str(name).strip())]


def _day(value: Any) -> dt.date:
    with suppress(ValueError):
        if "-" in str(value) and (day := datetime.fromisoformat(str(value).strip())).year < 9000:
            return day.date()
    raise ValueError("give the year, the month and the day, as in 2026-10-05")


_Names = Annotated[list[str], BeforeValidator(_names)]
_Line = Annotated[str, AfterValidator(lambda text: " ".join(text.split()))]


class Own(_Section):
    """What makes the course its owner's. `Outline` looks the names up."""

    title: _Line = ""
    instructor: _Line = ""
    omit: _Names = []
    hold_back_labs: bool = False


class Week(_Section):
    date: Annotated[dt.date, BeforeValidator(_day)] | None = None
    lecture: _Names = []
    reading: _Names = []
    sheet: _Names = []
    lab: _Names = []
    quiz: _Names = []
    note: _Line = ""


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
        advice = nearest(str(value), sorted(z for z in available_timezones() if "/" in z))
        example = 'give a zone by its place, as in "America/New_York", or "UTC".'
        raise ValueError(example + advice * ("/" in str(value)))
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
    course: Own = Own()
    week: list[Week] = []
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
        problems = (f"{_place(p['loc'])}: {_in_words(p).rstrip('.')}" for p in error.errors())
        raise CourseError(f"{path.name}: {'; '.join(problems)}.") from None


def _place(keys: Sequence[str | int]) -> str:
    return "".join(f" {k + 1}" if isinstance(k, int) else f".{k}" for k in keys).lstrip(".")


def _in_words(problem: Mapping[str, Any]) -> str:
    *above, key = problem["loc"] or [""]
    if above and key == "week":
        return "`week = [...]` must stand above the first heading of the file"
    if (key, problem["type"]) == ("week", "list_type"):
        return "head each week with [[week]], in double brackets"
    if problem["type"] != "extra_forbidden":
        return problem["msg"].removeprefix("Value error, ")
    sections = {
        name: (get_args(field.annotation) or [field.annotation])[-1]
        for name, field in Settings.model_fields.items()
    }
    keys = {name: getattr(model, "model_fields", {}) for name, model in sections.items()}
    for name in [name for name in keys if key in keys[name]]:
        heading = {"week": "[[week]]", "term": "[term.NAME]"}.get(name, f"[{name}]")
        return f"there is no such setting here. It belongs under {heading}"
    return f"there is no such setting.{nearest(key, keys[above[0]] if above else keys)}"
