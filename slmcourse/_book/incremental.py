"""The Sphinx extension by which `slm book` reads pages as they have run, and writes few again.

A page's HTML depends on its own source and on what it can see of the others: titles, labels,
numbers and citations. While none of that changes, only the pages that were read are written,
with their decks.
"""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pybtex.plugin
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from slmcourse._book.decks.pages import DeckBuilder
from slmcourse._book.execution import executed_pages, running_order
from slmcourse._book.machine import CAN_FORK, CORES
from slmcourse._book.sources import deck_of, digest

_FEW_PAGES = 6  # which are written sooner than processes are started


class _Builder(DeckBuilder):
    def read(self) -> list[str]:  # type: ignore[misc]
        self.read_now = super().read()
        return self.read_now

    def write(
        self,
        build_docnames: Iterable[str] | None,
        updated_docnames: Sequence[str],
        method: Any = "",
    ) -> None:
        """The output folder starts empty. `slm_written` holds the pages of earlier builds."""
        written = Path(self.config.slm_written)
        stamp = written.with_name("shared")
        shared = digest(_plain(_shared(self.env)), executed_pages())
        if stamp.is_file() and stamp.read_text("utf-8") == shared:
            decks = self.env.found_docs.intersection(map(deck_of, self.read_now))
            pages = decks.union(self.read_now)
        else:
            pages = set(self.env.found_docs)
            if written.exists():
                shutil.rmtree(written)
        stamp.write_text(shared, "utf-8")
        if CAN_FORK and CORES > 1 and len(pages) > _FEW_PAGES:
            # Only for writing: Sphinx misses a label that two pages define, if it reads them apart.
            self.app.parallel = CORES + 1
            self.parallel_ok = self.app.is_parallel_allowed("write")
        super().write(pages, [], "specific")


def _shared(env: Any) -> list[Any]:
    """All that one page can show of another, and all that decides which files the site has."""
    citing = env.get_domain("cite")
    exercises = getattr(env, "sphinx_exercise_registry", {})
    return [
        env.titles,
        env.tocs,
        env.toc_secnumbers,
        env.toc_fignumbers,
        {name: data for name, data in env.domaindata.items() if name != citing.name},
        [(ref.docname, ref.citation_ref_id, ref.targets) for ref in citing.citation_refs],
        [(cited.key, cited.citation_id, cited.bibliography_key) for cited in citing.citations],
        getattr(env, "proof_list", {}),
        {label: (each["docname"], each["node"].children) for label, each in exercises.items()},
        dict(env.images),
        dict(env.dlfiles),
        {page: files for page, files in env.dependencies.items() if files},
    ]


def _plain(value: Any) -> Any:
    """The same for equal contents, in whichever order the pages were read."""
    match value:
        case nodes.Node():
            return value.pformat()
        case Mapping():
            return sorted((repr(key), _plain(item)) for key, item in value.items())
        case set():
            return sorted(map(repr, value))
        case list() | tuple():
            return [_plain(item) for item in value]
    return repr(value)


def _read_as_they_run(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    docnames.sort(key=lambda name: running_order(Path(env.doc2path(name))))


def _order_citations(app: Sphinx, env: Any) -> None:
    env.get_domain("cite").citation_refs.sort(key=lambda ref: ref.docname)


def _outline(node: nodes.Element) -> nodes.Element | None:
    """A copy with only what can be numbered, its titles, and what encloses it."""
    kept: list[nodes.Node] = []
    for child in node.children:
        if node["ids"] and isinstance(child, nodes.title | nodes.caption | nodes.literal_block):
            kept.append(type(child)("", child.astext()))
        elif isinstance(child, nodes.Element) and (inner := _outline(child)) is not None:
            kept.append(inner)
    if not (kept or node["ids"] or isinstance(node, addnodes.toctree)):
        return None
    copy = nodes.Element() if isinstance(node, nodes.document) else type(node)()
    copy.attributes = {} if isinstance(node, nodes.document) else node.attributes.copy()
    copy.extend(kept)
    return copy


def _keep_outline(app: Sphinx, doctree: nodes.document) -> None:
    outlines = vars(app.env).setdefault("slm_outlines", {})
    outlines[app.env.docname] = _outline(doctree) or nodes.Element()
    # Each stored exercise points to its page, and would have all pages pickled with the state.
    for exercise in getattr(app.env, "sphinx_exercise_registry", {}).values():
        if exercise["docname"] == app.env.docname:
            whole, exercise["node"] = exercise["node"], exercise["node"].copy()
            exercise["node"].extend(title.deepcopy() for title in whole.children[:1])
            for node in exercise["node"].findall():
                node._document = None


def _number_by_outlines(app: Sphinx, env: Any) -> list[str]:
    """To number the figures, Sphinx would load every page in every build."""
    env.get_doctree = env.slm_outlines.__getitem__
    return []


def _use_whole_pages(app: Sphinx, env: Any) -> list[str]:
    del env.get_doctree
    return []


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("slm_written", "", "")
    app.add_builder(_Builder, override=True)
    app.connect("env-before-read-docs", _read_as_they_run)
    app.connect("doctree-read", _keep_outline, priority=999)
    app.connect("env-updated", _order_citations, priority=1)
    app.connect("env-get-updated", _number_by_outlines, priority=1)
    app.connect("env-get-updated", _use_whole_pages, priority=999)
    # Or each citation has the metadata of every installed package read.
    pybtex.plugin.entry_points = cache(pybtex.plugin.entry_points)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
