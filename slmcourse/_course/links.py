"""Links into the book, written as `03-logistic-regression#the-gradient`."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from slmcourse._course.folder import Course
from slmcourse._course.outline import NOT_HERE

IN_MASTER = re.compile(r"(?<=\]\()book:([^)\s]*)")
_WHOLE = re.compile(r"\[((?:[^][]|\[[^][]*\])*)\]\(book:([^)#\s]*)[^)\s]*\)")


@dataclass(frozen=True)
class Link:
    title: str
    url: str  # empty if the outline omits the chapter
    exists: bool


def link_to(course: Course, place: str) -> Link:
    page, _, slug = place.partition("#")
    source = course.root / "book" / f"{page}.md"
    headings = headings_of(source) if source.is_file() else {}
    heading = headings.get(slug) if slug else next(iter(headings.values()), None)
    title = f"“{heading or (slug or page).replace('-', ' ')}”"
    if number := re.match(r"\d+", page):
        title += f", chapter {int(number[0])}"
    if page in course.outline.omitted:
        return Link(f"{title} ({NOT_HERE})", "", exists=heading is not None)
    url = f"{course.settings.book.url.rstrip('/')}/book/{page}.html" + (f"#{slug}" if slug else "")
    return Link(title, url, exists=heading is not None)


def with_links(course: Course, text: str) -> str:
    text = without_omitted_links(course, text)
    return IN_MASTER.sub(lambda found: link_to(course, found[1]).url, text)


def without_omitted_links(course: Course, text: str) -> str:
    def words(link: re.Match[str]) -> str:
        if link[2] not in course.outline.omitted:
            return link[0]
        return link[1] + f" ({NOT_HERE})" * bool(re.search(r"[Cc]hapter\s+\d", link[1]))

    return _WHOLE.sub(words, text)


def headings_of(source: Path) -> dict[str, str]:
    """A page's headings by the anchor that Sphinx gives them."""
    return _headings(source, source.stat().st_mtime_ns)


@cache
def _headings(source: Path, _modified: int) -> dict[str, str]:
    from docutils.nodes import make_id
    from markdown_it import MarkdownIt

    text = re.sub(r"\A---\n.*?\n---\n", "", source.read_text("utf-8"), flags=re.S)
    tokens = MarkdownIt().disable("inline").parse(text)
    titles = [tokens[i + 1].content for i, t in enumerate(tokens) if t.type == "heading_open"]
    return {make_id(title): title for title in titles}
