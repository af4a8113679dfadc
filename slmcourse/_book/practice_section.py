"""The Sphinx extension that ends a chapter with its list of problems to practise on."""

from pathlib import Path, PurePosixPath
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from slmcourse._book.live import division, markup
from slmcourse._book.sources import PRACTICE, chapter_of

# The formula also has MathJax loaded in a chapter that has no other.
_SECTION = r"""

## Practice

```{practice}
Open a problem and work it on paper. Type $-\tfrac23$ as `-2/3`, or with three decimals as `-0.667`.
You can also type `sqrt(2)`, `ln(3)` and `e^2`. Nothing is recorded.
```
"""
_NO_SCRIPTS = "<noscript><p>The practice problems need JavaScript.</p></noscript>"


def _list_of(app: Sphinx, docname: str) -> Path:
    return Path(app.srcdir, f"{PRACTICE}{PurePosixPath(docname).name}.html")


class _Practice(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        path = _list_of(self.env.app, self.env.docname)
        self.env.note_dependency(str(path))
        content = [*self.parse_content_to_nodes(), markup(path.read_text("utf-8"))]
        return [markup(_NO_SCRIPTS), division(*content, classes="practice")]


def _append_section(app: Sphinx, docname: str, source: list[str]) -> None:
    if _list_of(app, docname).is_file() and not chapter_of(docname):
        source[0] += _SECTION


def _mark_section(app: Sphinx, doctree: nodes.document) -> None:
    """So that the notebook, the search and the PDF leave it out."""
    for box in doctree.findall(nodes.container):
        if "practice" in box["classes"]:
            box.parent["classes"] += ["web-only", "practice-section"]


def _add_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if doctree and _list_of(app, page).is_file():
        app.add_js_file("practice-answers.js", loading_method="defer")
        app.add_js_file("practice.js", loading_method="defer")
        app.add_css_file("practice.css", priority=900)


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("practice", _Practice)
    app.connect("source-read", _append_section, priority=600)  # after the quick checks
    app.connect("doctree-read", _mark_section)
    app.connect("html-page-context", _add_scripts)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
