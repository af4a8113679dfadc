"""The PDF of two pages of the real book, since the whole is slow to print."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from slmcourse._book import find_chromium, print_book
from slmcourse._book.printable import printable
from slmcourse._book.sources import chapter_of, read_sources
from slmcourse._errors import CourseError

ROOT = Path(__file__).parents[2]


def letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower().replace("ﬁ", "fi").replace("ﬂ", "fl"))


@pytest.fixture(scope="module")
def pdf(chromium, site):
    path = print_book(ROOT, site, only=["07-duality", "notation"])
    assert path == site.parent / "pdf" / "learning-to-classify.pdf"
    return PdfReader(path)


@pytest.fixture(scope="module")
def texts(pdf) -> list[str]:
    return [page.extract_text() for page in pdf.pages]


@pytest.fixture(scope="module")
def chapter(site):
    page = BeautifulSoup((site / "book" / "07-duality.html").read_text("utf-8"), "html.parser")
    for unprinted in page.select(".practice-section"):
        unprinted.extract()
    return page


def flat(outline):
    for item in outline:
        yield from flat(item) if isinstance(item, list) else [item]


def test_the_contents_and_the_bookmarks_give_the_page_of_each_heading(pdf, texts, chapter):
    assert texts[0].startswith("Learning to Classify") and "Contents" in texts[1]
    bookmarks = {mark.title: pdf.get_destination_page_number(mark) for mark in flat(pdf.outline)}
    headings = {heading.text.rstrip("#") for heading in chapter.select("article :is(h1, h2)")}
    assert headings | {"Notation", "Bibliography"} <= bookmarks.keys()
    for title, index in bookmarks.items():
        assert letters(title) in letters(texts[index])
        assert letters(f"{title}{index + 1}") in letters(texts[1])


def test_every_page_after_the_title_has_its_number(texts):
    for number, text in enumerate(texts[1:], start=2):
        assert re.search(rf"(^|\D){number}$", text, flags=re.M), number


def test_formulas_are_typeset(texts):
    whole = "".join(texts)
    assert not re.search(r"\\(mathbf|frac|\(|\[)", whole)
    assert "∑" in whole and "(7.1)" in whole


def test_what_the_site_folds_is_printed(texts, chapter):
    whole = letters("".join(texts))
    for kind in (".hint", ".solution", ".quiz-why", ".live-still"):
        paragraphs = chapter.select(f"{kind} p:not(.admonition-title)")
        openings = [max(p.find_all(string=True, recursive=False), key=len) for p in paragraphs]
        missing = [text for text in openings if letters(text)[:12] not in whole]
        assert openings and not missing, kind
    assert letters("Show the code") not in whole


def test_every_picture_is_printed(pdf, chapter):
    drawn = sum(len(page.images) for page in pdf.pages)
    assert drawn == len(chapter.select("article img")) > len(chapter.select("article figure"))


def test_the_whole_book_has_every_page_and_links_only_to_itself_or_the_web(site):
    sources = read_sources(ROOT, ())
    document = BeautifulSoup(printable(sources, site), "html.parser")
    assert len(document.select("article")) == sum(not chapter_of(page) for page in sources.pages)
    assert document.select_one("nav .part").text == "I. Learning to classify"
    anchors = {f"#{element['id']}" for element in document.find_all(id=True)}
    targets = {link["href"] for link in document.find_all("a", href=True)}
    assert not [target for target in targets - anchors if not target.startswith("http")]


def test_without_chromium_the_command_says_so_before_it_builds(tmp_path, monkeypatch):
    for name in ("_config.yml", "_toc.yml", "nbgrader_config.py"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "solutions").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("SLM_CHROMIUM", raising=False)
    command = [sys.executable, "-m", "slmcourse", "book", "--pdf"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode and "Install Chromium" in run.stderr and "Traceback" not in run.stderr
    assert not (tmp_path / "_build").exists()


def test_the_setting_names_the_program(monkeypatch, tmp_path):
    monkeypatch.setenv("SLM_CHROMIUM", sys.executable)
    assert find_chromium() == sys.executable
    with pytest.raises(CourseError, match="could not print"):
        book = tmp_path / "html" / "book"
        book.mkdir(parents=True)
        for name in ("welcome", "bibliography"):
            (book / f"{name}.html").write_text("<article><h1>A page</h1></article>", "utf-8")
        print_book(ROOT, book.parent, only=["welcome"])
    monkeypatch.setenv("SLM_CHROMIUM", str(tmp_path / "absent"))
    with pytest.raises(CourseError, match="absent, but there is no such program"):
        find_chromium()
