"""What the bank needs Chromium for: MathJax's verdict on formulas, and figures as PNG."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from markupsafe import Markup

from slmcourse._printing import MATHJAX_ON_PAPER, mathjax_folder, printer, typeset

if TYPE_CHECKING:
    from playwright.sync_api import Page

_ERRORS = """async formulas => {
  const errors = [];
  for (const tex of formulas) {
    const mml = await MathJax.tex2mmlPromise(tex);
    errors.push(mml.match(/data-mjx-error="([^"]*)"/)?.[1] ?? "");
  }
  return errors;
}"""


def mathjax_scripts() -> Markup:
    """The book's MathJax, for which an unknown command is an error and not red text."""
    settings = MATHJAX_ON_PAPER | {"tex": {"packages": {"[-]": ["noundefined"]}}}
    script = (mathjax_folder() / "tex-chtml.js").as_uri()
    return Markup(
        f'<script>MathJax = {json.dumps(settings)}</script><script src="{script}"></script>'
    )


@contextmanager
def opened(page: "Page", html: str) -> Iterator[None]:
    with TemporaryDirectory() as scratch:
        document = Path(scratch, "page.html")
        document.write_text(html, "utf-8")
        typeset(page, document.as_uri())
        yield


def tex_errors(formulas: Sequence[str]) -> list[str]:
    """MathJax's message on each formula, or nothing."""
    with printer("the formulas") as page, opened(page, f"<!doctype html>{mathjax_scripts()}"):
        return page.evaluate(_ERRORS, list(formulas))


def as_png(figures: Sequence[str]) -> list[bytes]:
    """Figures in SVG, at twice their size. One call starts Chromium once."""
    if not figures:
        return []
    pictures = []
    with printer("the figures") as page:
        page.set_content('<body style="margin: 0; zoom: 2">')
        for svg in figures:
            box = page.evaluate(
                "svg => (document.body.innerHTML = svg,"
                " document.body.firstChild.getBoundingClientRect().toJSON())",
                svg,
            )
            size = {"width": box["width"], "height": box["height"]}
            pictures.append(page.screenshot(clip={"x": 0, "y": 0, **size}))  # type: ignore[arg-type]
    return pictures
