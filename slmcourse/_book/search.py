"""The search index: the plain text of each section, which static/searchtools.js ranks.

Sphinx's own index knows pages only. Tools that know sections fetch their index, which a page
opened from a file may not do.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath

from docutils import nodes
from sphinx import addnodes
from sphinx.builders.html import StandaloneHTMLBuilder

from slmcourse._book.plain_math import plain_math
from slmcourse._book.worked import PREFIX
from slmcourse._files import write_atomically

# These mention a term without explaining it.
_LISTING_PAGES = {"assignments", "bibliography", "notation", "slide-map", "slide-notes", "welcome"}
_LISTING_SECTIONS = {"Summary", "Exercises", "The assignment", "History and further reading"}
_UNSEARCHED = {"web-only", "toctree-wrapper", "library-names"}


@dataclass
class _Entry:
    url: str
    page: str
    heading: str
    kind: str  # "explains", "lists" or "api"
    text: str = ""
    terms: list[str] = field(default_factory=list)  # in italics, or naming a theorem


class SearchingBuilder(StandaloneHTMLBuilder):
    def load_indexer(self, docnames: Iterable[str]) -> None:
        """Each page's entries are kept in a file of their own."""

    def index_page(self, pagename: str, doctree: nodes.document, title: str) -> None:
        numbers = self.env.toc_secnumbers.get(pagename, {}).get("", ())
        name = " ".join([*(f"{number}." for number in numbers), _words(self.env.titles[pagename])])
        lists = PurePosixPath(pagename).name in _LISTING_PAGES or pagename.startswith(PREFIX)
        kind = "lists" if lists else "explains"
        if any(doctree.findall(addnodes.desc)):
            kind = "api"
        entries: list[_Entry] = []
        _collect(doctree, _Entry(self.get_target_uri(pagename), name, "", kind), entries)
        found = [asdict(entry) | {"text": " ".join(entry.text.split())} for entry in entries]
        write_atomically(self._entries_of(pagename), json.dumps(found))

    def dump_search_index(self) -> None:
        in_order = [*self.env.collect_relations(), *sorted(self.env.found_docs)]
        entries = [
            entry
            for page in dict.fromkeys(in_order)
            if page in self.env.found_docs
            for entry in json.loads(self._entries_of(page).read_bytes())
        ]
        index = json.dumps(entries, ensure_ascii=False, separators=(",", ":"))
        write_atomically(Path(self.outdir, "searchindex.js"), f"Search.setIndex({index});\n")

    def _entries_of(self, page: str) -> Path:
        return Path(self.doctreedir, "search", f"{page}.json")


def _collect(node: nodes.Node, entry: _Entry, entries: list[_Entry]) -> None:
    """Add the node's text to `entry`. A section or an item of the API starts a new one."""
    if not isinstance(node, nodes.Element) or _is_unsearched(node):
        return
    children = node.children
    if opened := _entry_opened_by(node, entry):
        entries.append(entry := opened)
        children = children[1:]
    elif isinstance(node, nodes.TextElement):
        text = _words(node).strip()
        if isinstance(node, nodes.title):
            entry.terms.append(text := text.strip("()"))
            text += "." * bool(text)
        entry.text += f" {text}"
        stressed = node.findall(lambda n: isinstance(n, nodes.emphasis | nodes.strong))
        entry.terms += map(_words, stressed)
        return
    for child in children:
        _collect(child, entry, entries)


def _entry_opened_by(node: nodes.Element, around: _Entry) -> _Entry | None:
    first, page = node.children[0] if node.children else None, around.url.partition("#")[0]
    if isinstance(node, nodes.section) and isinstance(first, nodes.title):
        heading = _words(first)
        lists = heading in _LISTING_SECTIONS and around.kind != "api"
        url = f"{page}#{node['ids'][0]}"
        return _Entry(url, around.page, heading, "lists" if lists else around.kind)
    if isinstance(first, addnodes.desc_signature) and first["ids"]:
        return _Entry(f"{page}#{first['ids'][0]}", around.page, first["ids"][0], "api")
    return None


def _is_unsearched(node: nodes.Element) -> bool:
    unseen = nodes.raw | nodes.Invisible | nodes.literal_block | nodes.doctest_block | nodes.label
    return isinstance(node, unseen) or not _UNSEARCHED.isdisjoint(node["classes"])


def _words(node: nodes.Node) -> str:
    match node:
        case nodes.math_block():
            return "…"
        case nodes.math():
            return plain_math(node.astext())
        case nodes.Element():
            return "" if _is_unsearched(node) else "".join(map(_words, node.children))
    return node.astext()
