"""Printing the built site as one PDF, with contents and bookmarks."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import yaml

from slmcourse._book.sources import read_sources
from slmcourse._files import write_atomically
from slmcourse._printing import as_pdf, printer, typeset

if TYPE_CHECKING:
    from playwright.sync_api import Page

_CONTENTS = "links => links.map(a => [a.hash.slice(1), a.textContent, Number(a.dataset.depth)])"
_NUMBER = "(spans, pages) => spans.forEach((span, i) => span.textContent = pages[i] + 1)"


def print_book(root: Path, site: Path, *, only: Sequence[str | Path] = ()) -> Path:
    """Print the `site` that was built from `root` into the folder pdf beside it."""
    from slmcourse._book.printable import printable

    sources = read_sources(root, only)
    title = str(yaml.safe_load(sources.others["_config.yml"]).get("title", ""))
    name = "-".join(re.findall(r"\w+", title.lower())) or "book"
    target = site.parent / "pdf" / f"{name}.pdf"
    with TemporaryDirectory() as scratch, printer("the book") as page:
        document = Path(scratch, "book.html")
        document.write_text(printable(sources, site.resolve()), "utf-8")
        typeset(page, document.as_uri())
        content = _print_with_contents(page)
    write_atomically(target, content)
    return target


def _print_with_contents(page: "Page") -> bytes:
    """Chromium cannot say on which page a heading falls, so a first printing finds that out."""
    from pypdf import PdfReader, PdfWriter

    def printed() -> PdfReader:
        return PdfReader(io.BytesIO(as_pdf(page)))

    entries = page.locator("body > nav a").evaluate_all(_CONTENTS)
    draft = printed()
    places = draft.named_destinations
    pages = [draft.get_destination_page_number(places[f"/{anchor}"]) for anchor, _, _ in entries]
    page.locator("body > nav .page").evaluate_all(_NUMBER, pages)

    book = PdfWriter(printed(), incremental=True)
    parents: dict[int, Any] = {}
    for (_, title, depth), number in zip(entries, pages, strict=True):
        parents[depth] = book.add_outline_item(
            title=title, page_number=number, parent=parents.get(depth - 1), is_open=False
        )
    book.page_mode = "/UseOutlines"
    content = io.BytesIO()
    book.write(content)
    return content.getvalue()
