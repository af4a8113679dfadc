"""Whether what the outline keeps can do without what it omits.

A chapter's front matter says which chapters it `needs`. A task needs the chapter that it `see`s,
and the tasks that it `uses`.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

import yaml

from slmcourse._assignments.definition import load_tasks
from slmcourse._course import Course
from slmcourse._errors import CourseError, nearest


def check_outline(course: Course) -> None:
    """Raises with all that is missing at once, and with all that would have to go as well."""
    if not course.outline.omitted:
        return
    gone, lacking = set(course.outline.omitted), dict[str, set[str]]()
    chapters = {name: chapter_needs(course, name) for name in course.chapters().values()}
    while found := {n: gone & own for n, own in chapters.items() if n not in gone and gone & own}:
        lacking |= found
        gone |= found.keys()
    for name in course.assignment_ids():
        lacking |= _lacking_in(course, name, gone)
    lines = [
        f"{name} needs {' and '.join(sorted(missing))}." if missing else f"{name} has no task left."
        for name, missing in lacking.items()
    ]
    if lines:
        lines.append(f"Keep what they need, or add to `omit`: {json.dumps(list(lacking))[1:-1]}")
    if lines := [*lines, *course.outline.conflicts()]:
        raise CourseError("\n  ".join(["course.toml omits something that is needed.", *lines]))


def chapter_needs(course: Course, chapter: str) -> set[str]:
    with suppress(OSError, yaml.YAMLError):  # the build reports those
        text = (course.root / "book" / f"{chapter}.md").read_text("utf-8-sig", "replace")
        front = re.match(r"---\n(.*?)\n---\n", text, flags=re.S)
        if front and isinstance(settings := yaml.safe_load(front[1]), dict):
            return set(re.findall(r"[\w-]+", str(settings.get("needs", ""))))
    return set()


def _lacking_in(course: Course, name: str, gone: set[str]) -> dict[str, set[str]]:
    """By task, or for the whole assignment if none of its tasks can stay."""
    if gone.isdisjoint(course.all_chapters().values()) and not course.outline.omitted_parts(name):
        return {}
    try:
        tasks = {f"{name}/{task.id}": task for task in load_tasks(course, name).values()}
    except CourseError:  # which must not keep the other assignments from being released
        return {}
    lacking: dict[str, set[str]] = {}
    for place, task in tasks.items():
        needs = {task.see.partition("#")[0], *(f"{name}/{used}" for used in task.uses)}
        if place not in gone and (missing := needs & {*gone, *lacking}):
            lacking[place] = missing
    if tasks.keys() - gone - lacking.keys():
        return lacking
    return {name: set[str]().union(*lacking.values()) - lacking.keys()}


def stray_ids(course: Course) -> Iterator[str]:
    """Misspelt assignments in the other sections. Each stops only the commands that it concerns."""
    settings, known = course.settings, course.all_assignment_ids()
    named = {
        "worked_solutions": settings.book.worked_solutions,
        "[late.due]": list(settings.late.due),
        "[late.extensions]": list(settings.late.extensions),
    }
    for share, rule in settings.term.items():
        named[f"[term.{share}]"] = rule.assignments or [share] * (not rule.out_of)
    for place, names in named.items():
        for name in [name for name in names if name not in known]:
            advice = nearest(name, known)
            yield f"course.toml: {place} has {name!r}, which is no assignment.{advice}"
