"""What a link into an omitted chapter would have read, worked out from that chapter's source."""

import re
from collections import Counter

from slmcourse._course import Course
from slmcourse._course.links import headings_of

_LABEL = re.compile(
    r"\$\$[ \t]*\((?P<equation>[\w:-]+)\)"
    r"|^[ \t]*:?name: *(?P<figure>fig[\w:-]+)[ \t]*$"
    r"|^[`:]{3,}\{(?:prf:)?(?P<kind>\w+)(?:-start)?\}.*\n"
    r"(?::.*\n)*?:(?:label|name): *(?P<block>[\w:-]+)"
    r"|^\((?P<target>[\w:-]+)\)=(?=(?:\s*\(.*\)=)*\s*#+ +(?P<heading>.*)|)",
    flags=re.M,
)


def words_for_labels(course: Course, number: int, chapter: str) -> dict[str, str]:
    """By label, and by `book/CHAPTER#anchor`. The page itself has an empty anchor."""
    from myst_parser.mdit_to_docutils.base import default_slugify

    source = course.root / "book" / f"{chapter}.md"
    if not source.is_file():
        return {}
    headings = list(headings_of(source).items())
    words = {f"book/{chapter}#": _quoted(title) for _, title in headings[:1]}
    for anchor, title in headings:
        slug = default_slugify(re.sub(r"\$.*?\$", "", title))
        words |= {f"book/{chapter}#{name}": _quoted(title) for name in (anchor, slug)}
    counts: Counter[str] = Counter()
    for found in _LABEL.finditer(source.read_text("utf-8-sig")):
        if label := found["target"]:
            text = _quoted(found["heading"]) if found["heading"] else f"chapter {number}"
        else:
            kind = found["kind"] or ("figure" if found["figure"] else "math")
            counts[kind] += 1
            label, own = found["block"] or found["figure"] or found["equation"], counts[kind]
            text = f"({number}.{own})" if kind == "math" else f"{kind.title()} {number}.{own}"
        words[label.lower()] = words[f"book/{chapter}#{label.lower()}"] = text
    return words


def _quoted(title: str) -> str:
    return "“" + re.sub(r"[$`\\*]", "", title) + "”"
