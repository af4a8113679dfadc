"""A feedback page as a file of another type, for an LMS that lets the student's upload choose."""

import io
import json
import textwrap
import warnings

from slmcourse._files import zipped

_LINES_PER_PAGE, _WIDTH = 64, 95


def page_as(suffix: str, page: bytes) -> bytes | None:
    if suffix in (".html", ".htm"):
        return page
    if suffix == ".zip":
        return zipped({"feedback.html": page})
    html, lines = _body_and_lines(page)
    if suffix in (".ipynb", ".json"):
        return _notebook(html, lines)
    if suffix == ".pdf":
        return _pdf(lines)
    if suffix in (".py", ".txt", ".md", ""):
        return "".join(f"{'# ' * (suffix == '.py')}{line}\n" for line in lines).encode()
    return None


def _body_and_lines(page: bytes) -> tuple[str, list[str]]:
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(page, "html.parser")
    for navigation in soup.select("nav"):
        navigation.decompose()
    lines = []
    for block in soup.select("h1, h2, p, li, pre, summary"):
        text = block.get_text()
        lines += [""] * (block.name == "h2")
        lines += text.splitlines() if block.name == "pre" else [" ".join(text.split())]
    return str(soup.main), lines


def _notebook(html: str, lines: list[str]) -> bytes:
    """As a cell's output, which viewers show as it is and do not read as Markdown."""
    data = {"text/html": html, "text/plain": "\n".join(lines)}
    cell: dict[str, object] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "source": "# Your feedback is below. Do not run this cell.",
        "outputs": [{"output_type": "display_data", "metadata": {}, "data": data}],
    }
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()


def _pdf(lines: list[str]) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    wrapped = [piece for line in lines for piece in textwrap.wrap(line, _WIDTH) or [""]]
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), PdfPages(buffer) as pdf:  # of missing glyphs
        for start in range(0, len(wrapped), _LINES_PER_PAGE):
            figure, text = (
                Figure((8.27, 11.69)),
                "\n".join(wrapped[start : start + _LINES_PER_PAGE]),
            )
            figure.text(0.07, 0.95, text, family="monospace", size=9, va="top", parse_math=False)
            pdf.savefig(figure)
    return buffer.getvalue()
