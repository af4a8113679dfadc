"""Finding and loading the problems of the chapters in force."""

import re
import traceback
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from slmcourse._course import Course
from slmcourse._errors import CourseError, nearest
from slmcourse.problems._model import Problem


def folder_of(course: Course) -> Path:
    return course.root / "solutions" / "problems"


def problem_ids(course: Course, chapters: Collection[int] | None = None) -> list[str]:
    return [
        f"{chapter}/{path.stem}"
        for number, chapter in sorted(course.chapters().items())
        if chapters is None or number in chapters
        for path in sorted((folder_of(course) / chapter).glob("[!._]*.py"))
    ]


def load_bank(course: Course, chapters: Collection[int] | None = None) -> list[Problem]:
    return [load(course, name) for name in problem_ids(course, chapters)]


def load(course: Course, name: str) -> Problem:
    path, label = folder_of(course) / f"{name}.py", f"solutions/problems/{name}.py"
    namespace: dict[str, Any] = {"__name__": "problem", "__file__": str(path)}
    source = path.read_bytes()
    try:
        # Not imported: a cached .pyc can miss an edit made within the same second.
        exec(compile(source, str(path), "exec"), namespace)
    except Exception as error:
        raise fault_in(label, error) from None
    found = [value for value in namespace.values() if isinstance(value, Problem)]
    if len(found) != 1:
        raise CourseError(f"{label} must hold one function under @problem(...), not {len(found)}.")
    return replace(found[0], id=name)


def fault_in(file: str, error: Exception) -> CourseError:
    """An error in a problem's code, at the last line of its file that was reached."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f.lineno for f in frames if Path(f.filename).as_posix().endswith(file)]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    words = getattr(error, "msg", None) or " ".join(str(error).split())
    cause = f"{type(error).__name__}: {words}" if words else type(error).__name__
    return CourseError(f"{file}{f', line {line}' if line else ''}: {cause}")


def ids_under(course: Course, place: str) -> list[str]:
    """The problems that chapters' numbers, a chapter's or problem's id, or a path names."""
    if re.fullmatch(r"\d+([-–,]\d+)+", place):
        chapters = [course.chapters()[number] for number in chapters_in(course, place)]
        return [name for chapter in chapters for name in ids_under(course, chapter)]
    parts, known = Path(place.removesuffix(".py")).parts, problem_ids(course)
    name = "/".join(parts[parts.index("problems") + 1 :] if "problems" in parts else parts)
    if name.isdecimal():
        name = course.chapters().get(int(name), name)
    found = [i for i in known if name in ("", i, *i.split("/"))]
    if not found and name in course.chapters().values():
        raise CourseError(f"solutions/problems/{name} holds no problem.")
    if not found:
        raise CourseError(
            f"The course's chapters have no problem {place!r}.{nearest(name, known)} "
            "`slm problems` lists the bank."
        )
    return found


def chapters_in(course: Course, text: str) -> list[int]:
    """As in "1-5,7". A range passes over the chapters that the course omits."""
    known = course.chapters()
    by_id = {name: str(number) for number, name in known.items()}
    chosen: set[int] = set()
    for item in re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", text.strip(" ,;"))):
        match = re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", by_id.get(item, item))
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise CourseError(f"{text!r} does not name chapters. Write them as in 7, or 1-5,8.")
        found = {n for n in known if int(match[1]) <= n <= int(match[2] or match[1])}
        if not found:
            raise CourseError(f"The course has no chapter {item}. It has {in_ranges(known)}.")
        chosen |= found
    return sorted(chosen)


def in_ranges(numbers: Collection[int]) -> str:
    starts = [n for n in sorted(numbers) if n - 1 not in numbers]
    ends = [n for n in sorted(numbers) if n + 1 not in numbers]
    return ",".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))
