"""The Sphinx extension that _config.yml loads: numbers, downloads, links, search and formulas."""

import re
import shutil
from datetime import date
from pathlib import Path, PurePosixPath
from typing import Any

import nbformat
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective, SphinxRole
from sphinx.util.osutil import relative_uri

from slmcourse._book.library import LIBRARY_ZIP
from slmcourse._book.library_links import LibraryNames, closing_block
from slmcourse._book.notebook import reader_notebook
from slmcourse._book.schedule import in_words
from slmcourse._book.sources import chapter_of
from slmcourse._book.worked import PREFIX
from slmcourse._files import write_atomically
from slmcourse._printing import mathjax_folder

# "Chapter 5 of ..." means another book's.
_CHAPTER_MENTION = re.compile(r"(\b[Cc]hapter\s+\d+\b(?!\s+of\b))")


class _Downloads(SphinxDirective):
    has_content = True

    def link(self, name: str) -> str:
        return f"[{name}](<{relative_uri(self.env.docname, f'downloads/{name}')}>){{.external}}"


class _Assignments(_Downloads):
    """Lines of `ID | description`, each with its hand-out. Unlisted hand-outs are added."""

    def run(self) -> list[nodes.Node]:
        rows = (line.partition("|") for line in self.content if line.strip())
        about = {name.strip(): text.strip() for name, _, text in rows}
        offered = {Path(name).stem for name in self.config.slm_downloads if name != LIBRARY_ZIP}
        table = ["| assignment | what you write |", "|---|---|"]
        outline = self.config.slm_outline
        for name in sorted(about.keys() - outline["labs"] | offered):
            day = outline["held_back"].get(name)
            why = f"from {in_words(date.fromisoformat(day))}" if day else "not released"
            title = self.link(f"{name}.zip") if name in offered else f"{name} ({why})"
            if PREFIX + name in self.env.found_docs:
                title += f", with a {{doc}}`worked solution </{PREFIX}{name}>`"
            table.append(f"| {title} | {about.get(name, '')} |")
        return self.parse_text_to_nodes("\n".join(table))


class _Handout(SphinxRole):
    """An assignment's id, as a link to its hand-out if the site offers that."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        if f"{self.text}.zip" not in self.config.slm_downloads:
            return [nodes.Text(self.text)], []
        address = relative_uri(self.env.docname, f"downloads/{self.text}.zip")
        return [nodes.reference("", self.text, refuri=address)], []


class _Library(_Downloads):
    """The link to the library, followed by the content; or a notice that it is not offered."""

    def run(self) -> list[nodes.Node]:
        if LIBRARY_ZIP not in self.config.slm_downloads:
            return self.parse_text_to_nodes("This site does not offer the library for download.")
        link = self.parse_text_to_nodes(f"Download {self.link(LIBRARY_ZIP)}.")
        return link + self.parse_content_to_nodes()


def _chapter_number(docname: str) -> int | None:
    match = re.match(r"(\d+)-", PurePosixPath(docname).name)
    return int(match[1]) if match and not chapter_of(docname) else None


def _find_references(app: Sphinx, config: Config) -> None:
    found = sorted(Path(app.srcdir).glob("book/references/*.bib"))
    config.bibtex_bibfiles = [path.relative_to(app.srcdir).as_posix() for path in found]


def _add_static_files(app: Sphinx, config: Config) -> None:
    """They come with the command, so that a course made earlier gets them too."""
    config.html_static_path = [str(Path(__file__).with_name("static")), *config.html_static_path]


def _link_library(app: Sphinx, docname: str, source: list[str]) -> None:
    if _chapter_number(docname) is not None:
        source[0] += closing_block(docname, source[0])


def _number_by_file_name(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Chapter 7 stays chapter 7, for feedback's sake, when other chapters are left out."""
    for docname, sections in env.toc_secnumbers.items():
        if (chapter := _chapter_number(docname)) is None:
            continue
        for numbers in (sections, *env.toc_fignumbers.get(docname, {}).values()):
            numbers.update({key: (chapter, *old[1:]) for key, old in numbers.items() if old})
        for node in (env.titles[docname], *env.tocs[docname].findall(nodes.reference)):
            if node.get("secnumber"):
                node["secnumber"] = (chapter, *node["secnumber"][1:])
    return []


def _link_chapters(app: Sphinx, doctree: nodes.document) -> None:
    """Turn the words "chapter 7" into a link, if that chapter is in the build."""
    here = app.env.docname
    chapters = {_chapter_number(name): name for name in app.env.found_docs - {here}}
    for text in list(doctree.findall(nodes.Text)):
        pieces = _CHAPTER_MENTION.split(text)
        if len(pieces) == 1 or not isinstance(text.parent, nodes.paragraph):
            continue
        parts: list[nodes.Node] = [nodes.Text(piece) for piece in pieces]
        for i in range(1, len(pieces), 2):
            if target := chapters.get(int(pieces[i].split()[1])):
                parts[i] = addnodes.pending_xref(
                    "",
                    nodes.inline("", pieces[i]),
                    refdomain="std",
                    reftype="doc",
                    reftarget=f"/{target}",
                    refexplicit=True,
                    refdoc=here,
                )
        text.parent.replace(text, parts)


def _offer_notebook(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    executed = Path(app.env.mystnb_config.output_folder, f"{page}.ipynb")  # type: ignore[attr-defined]
    if doctree is None or app.builder.name != "html" or not executed.is_file():
        return
    notebook = nbformat.reads(executed.read_text("utf-8"), as_version=4)
    if all(cell.cell_type != "code" for cell in notebook.cells):
        return
    readable = nbformat.writes(reader_notebook(notebook, context["body"]))
    write_atomically(Path(app.outdir, f"{page}.ipynb"), readable)
    link = (
        f'<p class="notebook-download"><a href="{executed.name}" download>'
        "Download this page as a Jupyter notebook</a></p>"
    )
    context["body"] = context["body"].replace("</h1>", f"</h1>{link}", 1)


def _mend_bibliography_roles(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """docutils gives each entry a role that ARIA has withdrawn, and that its list may not hold."""
    if "body" in context:
        context["body"] = context["body"].replace(' role="doc-biblioentry">', ' role="listitem">')


def _copy_mathjax(app: Sphinx, error: Exception | None) -> None:
    """Copy the one bundle in use and what it can load, not the package's 24 MB."""
    if error or app.builder.format != "html":
        return
    source = mathjax_folder()
    target = Path(app.outdir, "_static", "mathjax")
    for folder in ("a11y", "input", "output", "sre", "ui"):
        shutil.copytree(source / folder, target / folder, dirs_exist_ok=True)
    shutil.copyfile(source / "tex-chtml.js", target / "tex-chtml.js")


def _ask_for_no_icon(app: Sphinx, error: Exception | None) -> None:
    """For the page that only redirects, a browser would try /favicon.ico, outside the site."""
    page = Path(app.outdir, "index.html")
    if not error and page.is_file() and (text := page.read_text("utf-8")).startswith("<meta "):
        page.write_text(f'<link rel="icon" href="data:," />\n{text}', "utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("slmcourse._book.omitted")
    app.add_config_value("slm_downloads", [], "env")
    app.add_directive("assignments", _Assignments)
    app.add_role("handout", _Handout())
    app.add_directive("library-download", _Library)
    app.add_directive("library-names", LibraryNames)
    app.setup_extension("slmcourse._book.decks.pages")
    app.setup_extension("slmcourse._book.practice_section")
    app.add_css_file("reading.css")
    app.add_js_file("reading.js")
    app.connect("config-inited", _find_references)
    app.connect("config-inited", _add_static_files)
    app.connect("source-read", _link_library, priority=400)  # ahead of the quick checks
    app.connect("doctree-read", _link_chapters)
    app.connect("env-get-updated", _number_by_file_name, priority=900)
    app.connect("html-page-context", _offer_notebook)
    app.connect("html-page-context", _mend_bibliography_roles)
    app.connect("build-finished", _copy_mathjax)
    app.connect("build-finished", _ask_for_no_icon, priority=900)
    if "slm_written" in app.config.overrides:  # `slm book`, not a plain `jupyter-book build`
        app.setup_extension("slmcourse._book.incremental")
    return {"parallel_read_safe": True, "parallel_write_safe": True}
