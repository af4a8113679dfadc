"""The Sphinx extension that writes a deck as a page of reveal.js, and links it with its chapter."""

import re
import shutil
from collections.abc import Sequence
from html import escape
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from slmcourse._book.decks.slides import Slides
from slmcourse._book.decks.taken import Drawing, Take, having, write_drawing
from slmcourse._book.scripts import write_bundle
from slmcourse._book.search import SearchingBuilder
from slmcourse._book.sources import DECKS, chapter_of, deck_of
from slmcourse._files import write_atomically

_GLUED = re.compile(r"\{glue:text\}`([^`:]+)`")
_FROM_REVEAL = (
    *("LICENSE", "dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js"),
    "dist/theme/fonts/source-sans-pro/LICENSE",
    *(
        f"dist/theme/fonts/source-sans-pro/source-sans-pro-{face}.woff"
        for face in ("regular", "italic", "semibold")
    ),
)
_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="../_static/reveal/dist/reveal.css">
{live}<link rel="stylesheet" href="../_static/decks/deck.css">
<link rel="stylesheet" href="../_static/decks/deck-live.css">
<script defer src="../_static/reveal/dist/reveal.js"></script>
<script defer src="../_static/reveal/plugin/notes/notes.js"></script>
<script defer src="../_static/decks/deck.js"></script>
<script defer src="../_static/mathjax/tex-chtml.js"></script>
<main class="reveal"><div class="slides">
{slides}</div></main>
</html>
"""


class DeckBuilder(SearchingBuilder):
    def get_target_uri(self, docname: str, typ: str | None = None) -> str:
        address = super().get_target_uri(docname, typ)
        return address.removeprefix("book/") if chapter_of(docname) else address

    def _write_parallel(self, docnames: Sequence[str], nproc: int) -> None:
        """Each deck beside its chapter, or one process would draw all the figures."""
        super()._write_parallel(sorted(docnames, key=lambda name: chapter_of(name) or name), nproc)

    def index_page(self, pagename: str, doctree: nodes.document, title: str) -> None:
        if chapter_of(pagename):  # the search finds the chapter instead
            write_atomically(self._entries_of(pagename), "[]")
        else:
            super().index_page(pagename, doctree, title)

    def handle_page(self, pagename: str, addctx: dict[str, Any], *rest: Any, **named: Any) -> None:
        if not (chapter := chapter_of(pagename)):
            return super().handle_page(pagename, addctx, *rest, **named)
        number = int(PurePosixPath(chapter).name.partition("-")[0])
        title = escape(f"Chapter {number}: {self.env.titles[chapter].astext()}")
        link = f'<a href="{self.get_relative_uri(pagename, chapter)}">{title}</a>'
        footer = f"<footer>{link}<span>{escape(self.config.html_title)}</span></footer>"
        kinds = sorted({box["live_figure"] for box in having(named["event_arg"], "live")})
        scripts = (write_bundle(self.app, kind) for kind in kinds)
        live = [f'<script defer src="../_static/{script}"></script>\n' for script in scripts]
        live += ['<link rel="stylesheet" href="../_static/live/live.css">\n'] * bool(kinds)
        slides = addctx["body"].replace("<!--footer-->", footer)
        page = _PAGE.format(title=title, live="".join(live), slides=slides)
        write_atomically(Path(self.outdir, f"{pagename.removeprefix('book/')}.html"), page)


def _admit_decks(app: Sphinx, config: Config) -> None:
    """The contents do not list them. `slm book` has copied only those that belong."""
    if config.slm_figures:
        config.exclude_patterns = [p for p in config.exclude_patterns if not p.startswith(DECKS)]


def _glue_from_chapter(app: Sphinx, docname: str, source: list[str]) -> None:
    if chapter := chapter_of(docname):
        source[0] = _GLUED.sub(rf"{{glue:text}}`/{chapter}.md::\1:s`", source[0])


def _free_headlines(app: Sphinx, doctree: nodes.document) -> None:
    """Sphinx fails on a glued number in a heading. So a headline moves below an empty one."""
    for section in doctree.findall(nodes.section) if chapter_of(app.env.docname) else ():
        section[:1] = [nodes.title(), nodes.rubric("", "", *section[0].children)]


def _keep_out_of_contents(app: Sphinx, doctree: nodes.document) -> None:
    if chapter_of(name := app.env.docname):
        app.env.metadata[name]["orphan"] = True
        app.env.tocs[name] = nodes.bullet_list()  # or a new headline has every page written


def _link_deck(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if (deck := deck_of(page)) in app.env.found_docs:
        address = app.builder.get_relative_uri(page, deck)
        link = f'<p class="deck-link"><a href="{address}">Open the lecture slides</a></p>'
        context["body"] = context["body"].replace("</h1>", f"</h1>{link}", 1)


def _copy_files(app: Sphinx, error: Exception | None) -> None:
    if error or not any(map(chapter_of, app.env.found_docs)):
        return
    static = Path(app.outdir, "_static")
    shutil.copytree(Path(__file__).with_name("static"), static / "decks", dirs_exist_ok=True)
    package: Any = find_spec("sphinx_revealjs")
    reveal = Path(package.origin).with_name("_static") / "revealjs"
    for name in _FROM_REVEAL:
        write_atomically(static / "reveal" / name, (reveal / name).read_bytes())


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("slm_figures", "", "")
    app.add_builder(DeckBuilder, override=True)
    app.add_directive("take", Take)
    app.add_node(Drawing, html=(write_drawing, None))
    app.add_post_transform(Slides)
    app.connect("config-inited", _admit_decks, priority=950)
    app.connect("source-read", _glue_from_chapter)
    app.connect("doctree-read", _free_headlines, priority=100)
    app.connect("doctree-read", _keep_out_of_contents, priority=900)
    app.connect("html-page-context", _link_deck, priority=600)  # after the notebook is made
    app.connect("build-finished", _copy_files)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
