"""A paper's folder, and the small file in it that says which problems it holds."""

import json
import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from slmcourse._bank.drawing import Purpose, distinct
from slmcourse._bank.files import chapters_in, in_ranges, load, load_bank, problem_ids
from slmcourse._course import Course
from slmcourse._errors import CourseError, nearest
from slmcourse._files import can_name_a_file, write_atomically
from slmcourse._papers.mix import balanced
from slmcourse.problems._model import Problem

FILE = "problems.toml"


@dataclass(frozen=True)
class Genre:
    noun: str
    purpose: Purpose
    minutes: int
    instructions: str

    def folder(self, course: Course, name: str) -> Path:
        if not can_name_a_file(name):
            raise CourseError(f"{name!r} cannot name a folder. Use letters, digits and hyphens.")
        return course.root / f"{self.noun}s" / name

    def keep_out_of_git(self, course: Course) -> None:
        """The .gitignore of an older course does not list the folder."""
        write_atomically(course.root / f"{self.noun}s" / ".gitignore", "*\n")


EXAM = Genre(
    "exam",
    "exam",
    90,
    "Answer every problem, in the space below it. Show your working: a sound method earns marks "
    "even if the result is wrong. Leave fractions, roots and logarithms as they are.",
)
SHEET = Genre("sheet", "public", 50, "Work with pen and paper. A star marks a harder problem.")


class Plan(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    title: str = Field(min_length=1, max_length=120)
    minutes: Annotated[int, BeforeValidator(str)] = Field(gt=0, le=1440)
    instructions: str = ""
    numbers: Annotated[int, BeforeValidator(str)] = 1
    chapters: Annotated[str, BeforeValidator(str)] = ""
    problems: list[str] = Field(min_length=1)


def summary(problem: Problem) -> str:
    notes = [problem.kind, *["hard"] * problem.hard, *["exam only"] * problem.exam_only]
    return f"{problem.minutes} min, {problem.marks} marks, {', '.join(notes)}"


def plan_for(
    course: Course, genre: Genre, name: str, chapters: str | None, minutes: int | None
) -> tuple[Plan, list[Problem]]:
    """The stored choice, or else a new one, which is then stored."""
    path = genre.folder(course, name) / FILE
    label = path.relative_to(course.root).as_posix()
    numbers = None if chapters is None else chapters_in(course, chapters)
    if not path.is_file():
        if numbers is None:
            raise CourseError(
                f"There is no {label} yet, so name the chapters to choose from, as in "
                f"`slm {genre.noun} {name} --chapters 1-4,7`."
            )
        text = _new_plan(course, genre, path, numbers, minutes)
        genre.keep_out_of_git(course)
        write_atomically(path, text)
    plan = _read(path, label)
    stored = f"{label} holds the choice for chapters {plan.chapters} and {plan.minutes} minutes"
    if minutes not in (None, plan.minutes) or (
        numbers and plan.chapters and numbers != chapters_in(course, plan.chapters)
    ):
        raise CourseError(
            f"{stored}. To print that, leave out --chapters and --minutes. "
            "To choose anew, delete the file."
        )
    return plan, _problems(course, genre, plan, label)


def _read(path: Path, label: str) -> Plan:
    try:
        return Plan.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise CourseError(f"{label} is not valid TOML in UTF-8: {error}") from None
    except ValidationError as error:
        faults = [
            f"{fault['loc'][0]}: "
            + (
                f"there is no such setting.{nearest(str(fault['loc'][0]), Plan.model_fields)}"
                if fault["type"] == "extra_forbidden"
                else f"{fault['msg']}."
            )
            for fault in error.errors()
        ]
        raise CourseError(f"{label}: {' '.join(faults)}") from None


def _problems(course: Course, genre: Genre, plan: Plan, label: str) -> list[Problem]:
    known = {name.casefold(): name for name in problem_ids(course)}
    problems: dict[str, Problem] = {}
    for entry in plan.problems:
        name = known.get(entry.removeprefix("solutions/problems/").removesuffix(".py").casefold())
        if name is None:
            raise CourseError(
                f"{label} lists {entry!r}, which is no problem of the course's chapters."
                f"{nearest(entry, known.values())} `slm problems` lists the bank."
            )
        if name in problems:
            raise CourseError(f"{label} lists {name} twice.")
        problems[name] = load(course, name)
        if problems[name].exam_only and genre.purpose != "exam":
            raise CourseError(f"{label} lists {name}, which is kept for exams.")
    return list(problems.values())


def _new_plan(
    course: Course, genre: Genre, path: Path, chapters: list[int], minutes: int | None
) -> str:
    bank = load_bank(course, chapters)
    usable = [p for p in bank if next(distinct(p, genre.purpose, course.seed), None)]
    if not usable:
        raise CourseError(
            f"solutions/problems has nothing from chapters {in_ranges(chapters)} that this "
            f"{genre.noun} may show. `slm problems` lists the bank."
        )
    total = sum(problem.minutes for problem in usable)
    minutes = minutes or min(genre.minutes, total)
    set_before: set[str] = set()
    for other in path.parents[1].glob(f"*/{FILE}"):
        with suppress(CourseError):  # another paper's fault is reported when that is printed
            set_before.update(_read(other, "").problems)
    name = path.parent.name
    chosen = balanced(usable, minutes, set_before, Random(f"{course.seed}/{genre.noun}/{name}"))
    title = re.sub(r"(?<!\d)-|-(?!\d)|_", " ", name)

    def line(problem: Problem) -> str:
        return f"{json.dumps(problem.id, ensure_ascii=False)},  # {summary(problem)}"

    lines = [
        f"# Edit this file, and run `slm {genre.noun} {name}` again. Delete it to choose anew.",
        f'title = "{title[0].upper()}{title[1:]}"',
        f"minutes = {minutes}",
        f'instructions = "{genre.instructions}"',
        "numbers = 1  # any other value draws other numbers",
        f'chapters = "{in_ranges(chapters)}"  # what the problems were chosen from',
        "",
        "problems = [",
        *(f"  {line(problem)}" for problem in chosen),
        *(f"  # {line(problem)}" for problem in usable if problem not in chosen),
        "]",
    ]
    return "\n".join(lines) + "\n"
