"""The Sphinx extension that turns each link to something omitted into plain words.

A link that it does not know is left to Sphinx, so that a dead one still fails the build.
"""

import json
import re
from itertools import groupby
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import docname_join

from slmcourse._book.outline import OUTLINE_FILE
from slmcourse._course.outline import NOT_HERE

# "Chapter 5 of ..." means another book's.
_CHAPTERS = re.compile(
    r"\b(?:chapter\s+\d+|ch\.\s+\d+|chapters\s+\d+(?:(?:,\s+|\s+(?:and|to)\s+)\d+)+)"
    r"\b(?!\s+of\b|['’])",
    flags=re.I,
)


def _read_outline(app: Sphinx, config: Config) -> None:
    if (path := Path(app.srcdir, OUTLINE_FILE)).is_file():
        config.slm_outline = json.loads(path.read_bytes())


def _words_for(link: addnodes.pending_xref, here: str, labels: dict[str, str]) -> str | None:
    page, _, anchor = link["reftarget"].partition("#")
    if link.get("refdomain") == "doc":
        return labels.get(f"{page}#{link.get('reftargetid') or ''}")
    place = f"{docname_join(here, page.removesuffix('.md'))}#{anchor}"
    as_label = None if link["reftype"] == "doc" else labels.get((page or anchor).lower())
    return as_label or (labels.get(place) if link["reftype"] in ("doc", "myst", "any") else None)


def _mark(before: str, after: str) -> str:
    """No brackets inside brackets."""
    if before.count("(") > before.count(")"):
        return f", {NOT_HERE}" + "," * after.startswith(" ")
    return f" ({NOT_HERE})"


def _around(node: nodes.Node) -> tuple[str, str]:
    siblings, place = node.parent.children, node.parent.index(node)
    if isinstance(node, nodes.Text):  # `index` would find an earlier, equal text
        place = next(i for i, each in enumerate(siblings) if each is node)
    prose = [each.astext() if isinstance(each, nodes.Text) else "" for each in siblings]
    return "".join(prose[:place]), "".join(prose[place + 1 :])


def _unlink(app: Sphinx, doctree: nodes.document) -> None:
    outline = app.config.slm_outline
    for link in list(doctree.findall(addnodes.pending_xref)):
        text, (before, after) = link.astext(), _around(link)
        if link["reftype"] == "doc" and set(re.findall(r"[\w-]+", text)) & set(outline["labs"]):
            words = text + _mark(before, after)
        elif not (words := _words_for(link, app.env.docname, outline["labels"]) or ""):
            continue
        elif link.get("refexplicit") and not re.search(r"%s|\{(number|name)\}", text):
            link.replace_self(link[0].children)  # the author's own words
            continue
        elif words.endswith(")"):
            words = f"{words[:-1]}, {NOT_HERE})"
        elif not _CHAPTERS.match(after.removeprefix(" (")):  # which is marked itself
            words += _mark(before, after)
        link.parent.replace(link, nodes.Text(words))


def _mark_mentions(app: Sphinx, doctree: nodes.document) -> None:
    """The first mention of an omitted chapter in each paragraph."""
    omitted = set(app.config.slm_outline["chapters"])
    for paragraph in list(doctree.findall(nodes.paragraph)) if omitted else ():
        runs = groupby(paragraph.children, lambda child: isinstance(child, nodes.Text))
        paragraph[:] = [  # a mention may run over the end of a line, where a new text begins
            node
            for is_text, run in runs
            for node in ([nodes.Text("".join(map(str, run)))] if is_text else run)
        ]
        said = set(omitted) if NOT_HERE in paragraph.astext() else set()
        for text in [child for child in paragraph.children if isinstance(child, nodes.Text)]:
            (before, after), words = _around(text), str(text)
            ends = []
            for found in _CHAPTERS.finditer(words):
                if (
                    meant := set(map(int, re.findall(r"\d+", found[0])))
                ) <= omitted and meant - said:
                    said |= meant
                    ends.append(found.end())
            for end in reversed(ends):
                head, tail = words[:end], words[end:]
                words = head + _mark(before + head, tail + after) + tail
            if ends:
                place = next(i for i, child in enumerate(paragraph.children) if child is text)
                paragraph[place] = nodes.Text(words)


def setup(app: Sphinx) -> dict[str, Any]:
    nothing: dict[str, Any] = {"labels": {}, "chapters": [], "labs": [], "held_back": {}}
    app.add_config_value("slm_outline", nothing, "env")
    app.connect("config-inited", _read_outline)
    app.connect("doctree-read", _unlink, priority=100)
    app.connect("doctree-read", _mark_mentions, priority=101)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
