"""The book's sources as the outline in course.toml has them."""

import json
import re
from collections.abc import Collection, Mapping
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

import yaml

from slmcourse._book.omitted_labels import words_for_labels
from slmcourse._book.schedule import SCHEDULE, as_markdown, listed, schedule_page
from slmcourse._course import Course
from slmcourse._course.outline import NOT_HERE

OUTLINE_FILE = "_outline.json"  # what Sphinx is told
_NO_TAGS = str.maketrans("<>", "‹›")  # the theme prints titles and authors as they are
_THE_ASSIGNMENT = re.compile(
    r"^(## The assignments?)[ \t]*\n(.*?)(?=^(?:\(.*?\)=\n)?## |\Z)", re.M | re.S
)


def in_force(
    course: Course, toc: dict[str, Any], book: Mapping[str, bytes]
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The contents and the files of book/, without the omitted chapters and with the schedule."""
    omitted = _omitted_chapters(course).values()
    toc = _pruned(toc, omitted) if omitted else toc
    book = {name: data for name, data in book.items() if not _is_page_of(name, omitted)}
    if course.outline.weeks:
        page = f"book/{SCHEDULE}.md"
        book[page] = book.get(page, b"# Schedule\n") + schedule_page(course).encode()
        if SCHEDULE not in course.pages():
            entry = {"file": f"book/{SCHEDULE}"}
            key, first = ("parts", {"chapters": [entry]}) if "parts" in toc else ("chapters", entry)
            toc = toc | {key: [first, *toc.get(key, [])]}
    return toc, book


def reworded(course: Course, pages: Mapping[str, str]) -> dict[str, str]:
    """The first page is the front page."""
    kept, labs = course.assignment_ids(), set(course.all_assignment_ids())

    def still_set(section: re.Match[str]) -> str:
        """A paragraph that names no lab goes the way of the one before it."""
        paragraphs, stays = [], True
        for paragraph in re.split(r"\n\s*\n", section[2].strip()):
            if named := labs.intersection(re.findall(r"[\w-]+", paragraph)):
                stays = not named.isdisjoint(kept)
            paragraphs += [paragraph] * stays
        return "\n\n".join([section[1], *paragraphs, ""]) if paragraphs else ""

    pages = dict(pages)
    if labs.difference(kept):
        pages = {n: _THE_ASSIGNMENT.sub(still_set, t.replace("\r", "")) for n, t in pages.items()}
    front = next(iter(pages))
    pages[front] = re.sub(r"(?m)^# .*", lambda h: _opening(course, h[0]), pages[front], count=1)
    return pages


def settings_files(course: Course, config: Mapping[str, Any]) -> dict[str, bytes]:
    own, outline = course.settings.course, course.outline
    held = {name: day and day.isoformat() for name, day in outline.held_back().items()}
    chapters = _omitted_chapters(course)
    told = {
        "labels": {k: v for n in chapters.items() for k, v in words_for_labels(course, *n).items()},
        "chapters": list(chapters),
        "labs": sorted(outline.omitted.intersection(course.all_assignment_ids())),
        "held_back": held,
    }
    files = {OUTLINE_FILE: json.dumps(told).encode()}
    if names := {k: v for k, v in (("title", own.title), ("author", own.instructor)) if v}:
        names = {key: text.translate(_NO_TAGS) for key, text in names.items()}
        files["_config.yml"] = yaml.safe_dump({**config, **names}).encode()
    return files


def _omitted_chapters(course: Course) -> dict[int, str]:
    return {i: name for i, name in course.all_chapters().items() if name in course.outline.omitted}


def _is_page_of(name: str, chapters: Collection[str]) -> bool:
    return PurePosixPath(name).name.removesuffix(".md") in chapters


def _pruned(entry: dict[str, Any], omitted: Collection[str]) -> dict[str, Any]:
    """A part that has lost all its chapters goes too."""
    kept = {}
    for key, value in entry.items():
        if isinstance(value, list) and all(isinstance(each, dict) for each in value):
            inner = (
                _pruned(e, omitted) for e in value if not _is_page_of(e.get("file", ""), omitted)
            )
            value = [each for each in inner if each.keys() & {"file", "url", "chapters", "entries"}]
        if value != []:
            kept[key] = value
    return kept


def _opening(course: Course, heading: str) -> str:
    own, sentences = course.settings.course, []
    if own.instructor:
        sentences.append(f"This course is taught by {as_markdown(own.instructor.rstrip('.'))}.")
    if course.outline.weeks:
        sentences.append(f"The {{doc}}`schedule </book/{SCHEDULE}>` says what each week holds.")
    if numbers := sorted(_omitted_chapters(course)):
        runs = (
            [n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])
        )
        items = [w for r in runs for w in ([f"{r[0]} to {r[-1]}"] if r[2:] else map(str, r))]
        subject = f"Chapters {listed(items)} are" if numbers[1:] else f"Chapter {numbers[0]} is"
        sentences.append(f"{subject} {NOT_HERE}, and the others keep their numbers.")
    heading = f"# {as_markdown(own.title.translate(_NO_TAGS))}" if own.title else heading
    return "\n\n".join(filter(None, [heading, " ".join(sentences)])) + "\n" * bool(sentences)
