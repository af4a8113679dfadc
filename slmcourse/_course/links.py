"""Links into the book, written as `03-logistic-regression#the-gradient`."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from slmcourse._course.folder import Course

IN_MASTER = re.compile(r"(?<=\]\()book:([^)\s]*)")


@dataclass(frozen=True)
class Link:
    title: str
    url: str
    exists: bool


def link_to(course: Course, place: str) -> Link:
    page, _, slug = place.partition("#")
    source = course.root / "book" / f"{page}.md"
    headings = _headings(source, source.stat().st_mtime_ns) if source.is_file() else {}
    heading = headings.get(slug) if slug else next(iter(headings.values()), None)
    title = f"“{heading or (slug or page).replace('-', ' ')}”"
    if number := re.match(r"\d+", page):
        title += f", chapter {int(number[0])}"
    url = f"{course.settings.book.url.rstrip('/')}/book/{page}.html" + (f"#{slug}" if slug else "")
    return Link(title, url, exists=heading is not None)


def with_links(course: Course, text: str) -> str:
    return IN_MASTER.sub(lambda found: link_to(course, found[1]).url, text)


@cache
def _headings(source: Path, _modified: int) -> dict[str, str]:
    """A page's headings by the anchor that Sphinx gives them."""
    from docutils.nodes import make_id
    from markdown_it import MarkdownIt

    text = re.sub(r"\A---\n.*?\n---\n", "", source.read_text("utf-8"), flags=re.S)
    tokens = MarkdownIt().disable("inline").parse(text)
    titles = [tokens[i + 1].content for i, t in enumerate(tokens) if t.type == "heading_open"]
    return {make_id(title): title for title in titles}
