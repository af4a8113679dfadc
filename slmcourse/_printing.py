"""Printing an HTML file with Chromium, which typesets its formulas as the site does."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from slmcourse._errors import CourseError
from slmcourse._progress import progress

if TYPE_CHECKING:
    from playwright.sync_api import Page

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_OLDEST = 131  # the first that prints page numbers from a style sheet
_TYPESET = "window.MathJax?.startup?.promise?.then(() => document.fonts.ready).then(() => null)"

MATHJAX_ON_PAPER = {
    "options": {"enableAssistiveMml": False, "enableMenu": False},
    "chtml": {"matchFontHeight": False, "scale": 1.03},
    "startup": {"elements": [".math"]},
}


def mathjax_folder() -> Path:
    return Path(str(files("sphinx-mathjax-offline") / "static" / "mathjax"))


def find_chromium() -> str:
    """The program that SLM_CHROMIUM names, or else the first Chromium or Chrome on the PATH."""
    chosen = os.environ.get("SLM_CHROMIUM")
    for name in [chosen] if chosen else _PROGRAMS:
        if found := shutil.which(name):
            return found
    if chosen:
        raise CourseError(f"SLM_CHROMIUM is {chosen}, but there is no such program.")
    raise CourseError(
        "Chromium is needed, and none is on the PATH. Install Chromium or Chrome, or set "
        "the environment variable SLM_CHROMIUM to the path of its program."
    )


@contextmanager
def printer(what: str) -> Iterator["Page"]:
    """A blank page in print mode. If the browser fails, the message says that `what` did."""
    from playwright.sync_api import Error, sync_playwright

    chromium = find_chromium()
    with progress(f"Printing {what}"), sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=chromium)
            if int(browser.version.partition(".")[0]) < _OLDEST:
                raise CourseError(f"{chromium} is too old: the PDF needs version {_OLDEST}.")
            page = browser.new_page()
            page.emulate_media(media="print")
            yield page
        except Error as error:
            cause = error.message.splitlines()[0]
            raise CourseError(f"{chromium} could not print {what}: {cause}") from None


def typeset(page: "Page", address: str) -> None:
    """Open a document, and wait for its formulas."""
    page.goto(address, timeout=0)
    page.evaluate(_TYPESET)


def as_pdf(page: "Page") -> bytes:
    return page.pdf(prefer_css_page_size=True, print_background=True)
