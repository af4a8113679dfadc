"""The schedule page, from the weeks of the outline."""

import re
from collections.abc import Sequence
from datetime import date

from slmcourse._course import Course
from slmcourse._course.outline import Week

SCHEDULE = "schedule"


def as_markdown(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def in_words(day: date) -> str:
    return f"{day:%a}\N{NO-BREAK SPACE}{day.day}\N{NO-BREAK SPACE}{day:%b}"


def schedule_page(course: Course) -> str:
    """What follows the page's heading. A column that no week fills is left out."""
    weeks, late = course.outline.weeks, course.settings.late
    rows = [_row(course, week) for week in weeks]
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    lines = [columns, ["---"] * len(columns), *(["<br>".join(r[c]) for c in columns] for r in rows)]
    notes = []
    if first := weeks[0].begins:
        notes.append(f"Week 1 begins on {first:%A} {first.day} {first:%B %Y}.")
    if "lab" in columns:
        notes.append("The {doc}`assignments <assignments>` page says how to work on a lab.")
    if "lab" in columns and course.settings.course.hold_back_labs:
        notes.append("Each can be downloaded once its week has begun.")
    if late.due and late.timezone:
        notes.append(f"Deadlines are in the time of {as_markdown(late.timezone.key)}.")
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return f"\n{' '.join(notes)}\n\n```{{table}}\n:class: schedule\n\n{table}\n```\n"


def _row(course: Course, week: Week) -> dict[str, list[str]]:
    numbers = {name: number for number, name in course.chapters().items()}

    def chapters(names: Sequence[str]) -> list[str]:
        links = [f"{{doc}}`{numbers[name]} <{name}>`" for name in names if name in numbers]
        return [f"ch.\N{NO-BREAK SPACE}{listed(links)}"] if links else []

    def lecture(name: str) -> str:
        has_deck = (course.root / "book" / "slides" / f"{name}.md").is_file()
        deck = f" ([slides](../slides/{name}.html){{.external}})" * has_deck
        return f"{numbers[name]}. {{doc}}`{name}`{deck}"

    pages = [f"{{doc}}`{name} <{name}>`" for name in week.reading if name not in numbers]
    note = [f"*{as_markdown(week.note)}*"] if week.note else []
    return {
        "week": [f"**{week.number}**", *([in_words(week.begins)] if week.begins else [])],
        "lecture": [lecture(name) for name in week.lecture if name in numbers] + note,
        "reading": chapters(week.reading) + pages,
        "sheet": chapters(week.sheet),
        "lab": [line for name in week.lab for line in _lab(course, name)],
        "quiz": chapters(week.quiz),
    }


def _lab(course: Course, name: str) -> list[str]:
    late, link = course.settings.late, f"{{handout}}`{name}`"
    if (due := late.due.get(name)) is None:
        return [link]
    if due.tzinfo and late.timezone:
        due = due.astimezone(late.timezone)
    zone = "" if late.timezone else f"{due:%Z}"
    return [link, f"due {in_words(due)}, {due:%H:%M} {zone}".strip()]
