"""The book under an outline."""

import re

import pytest
from bs4 import BeautifulSoup

from slmcourse._book import build
from slmcourse._book.omitted_labels import words_for_labels
from slmcourse._book.printable import printable
from slmcourse._book.sources import read_sources
from slmcourse._content import content_root
from slmcourse._course import Course
from slmcourse._errors import CourseError

OUTLINE = """
week = [
  { date = 2020-01-06, lecture = 1, lab = "first", note = "A | *b* <i>" },
  { date = 8000-01-03, lecture = 3, reading = [1, "assignments"], lab = "later" },
]
[course]
title = "R&D <b>2</b>"
instructor = "A <b>team</b>"
omit = ["02-gone", "dropped"]
hold_back_labs = true
[late]
timezone = "Europe/Paris"
due = { first = 2020-01-13 22:30:00Z, dropped = 2020-01-20 10:00:00 }
"""
GONE = """
(sec-b)=
## The part

$$ a $$ (eq-a)

$$ b $$ (eq-b)

```{prf:theorem} Name
:label: thm-b
Zebras.
```

```{exercise}
:label: ex-b
Do.
```

```{figure} b.png
:name: fig-b
Caption.
```
"""
LINKS = {
    "See chapter 2, and chapter 2 again.": "See chapter 2 (not in this course), and chapter 2 again.",
    "As (chapter\n2) and chapter 2 of X.": "As (chapter\n2, not in this course) and chapter 2 of X.",
    "The dual {eq}`eq-b` holds.": "The dual (2.2, not in this course) holds.",
    "By {prf:ref}`thm-b`, yes.": "By Theorem 2.1 (not in this course), yes.",
    "So ({ref}`ex-b`).": "So (Exercise 2.1, not in this course).",
    "{numref}`fig-b` shows.": "Figure 2.1 (not in this course) shows.",
    "In {ref}`sec-b`.": "In “The part” (not in this course).",
    "In {ref}`my words <sec-b>`.": "In my words.",
    "In {doc}`02-gone`.": "In “Title” (not in this course).",
    "In [](02-gone.md#the-part) (ch. 2).": "In “The part” (ch. 2, not in this course).",
    "In [*these* words](#sec-b).": "In these words.",
    "Do {doc}`lab dropped <assignments>`.": "Do lab dropped (not in this course).",
}
LABS = "## The assignment\n\nIn {doc}`assignment dropped <assignments>` you\ntoil.\n\nHard.\n\n"


def test_the_site_follows_the_outline_and_a_dead_link_still_fails(book, tmp_path):
    for lab in ("first", "later", "dropped"):
        book.write(f"solutions/{lab}/tasks.py", "")
    book.write("course.toml", OUTLINE)
    book.write("book/assignments.md", "# Labs\n```{assignments}\nfirst\nlater\ndropped\n```")
    book.chapter("01-a", prose="\n\n".join([*LINKS, LABS + "## History\n\nOld."]))
    book.chapter("02-gone", "1 / 0", prose=GONE)
    book.chapter("03-c", prose=LABS + "In `later` you rest.")
    book.write("book/slides/02-gone.md", "# Zebras")
    book.write("book/slides/03-c.md", "# A deck\n\n## A slide\n\nBy {prf:ref}`thm-b`.")
    book.write(
        "_toc.yml",
        "format: jb-book\nroot: book/welcome\nparts:\n"
        "- {caption: One, numbered: 2, chapters: [{file: book/01-a}]}\n"
        "- {caption: Zebras, numbered: 2, chapters: [{file: book/02-gone}]}\n"
        "- {caption: Three, numbered: 2, chapters: [{file: book/03-c}]}\n"
        "- chapters: [{file: book/assignments}]\n".replace("[{file", "[\n  {file"),
    )
    (tmp_path / "first.zip").touch()
    build(book.root, handouts=[tmp_path / "first.zip"], offer_library=False)

    def article(stem):
        return BeautifulSoup(book.page(stem), "html.parser").article

    texts = [p.read_text("utf-8") for p in book.html.rglob("*") if p.suffix == ".html"]
    assert not re.search("[Zz]ebra|02-gone", (book.html / "searchindex.js").read_text("utf-8"))
    assert not [text for text in texts if re.search("[Zz]ebra|02-gone|<b>(2|team)", text)]
    assert [p.text for p in article("01-a").select("p")] == [*LINKS.values(), "Old."]
    assert not article("01-a").select("p a") and "The assignment" not in book.page("01-a")
    assert article("03-c").h1.text.startswith("3. ")
    assert [p.text for p in article("03-c").select("#the-assignment p")] == ["In later you rest."]
    assert "Theorem 2.1 (not in this course)" in (book.html / "slides/03-c.html").read_text("utf-8")
    assert article("welcome").h1.text.startswith("R&D ‹b›2‹/b›")
    assert "by A <b>team</b>." in article("welcome").text
    cells = [" ".join(td.text.split()) for td in article("assignments").select("td:first-child")]
    assert cells == ["first.zip", "later (from Mon 3 Jan)"]
    first, second = article("schedule").select("tbody tr")
    assert "A | *b* <i>" in first.text and "due Mon 13 Jan, 23:30" in " ".join(first.text.split())
    assert [a["href"] for a in first.select("a")] == ["01-a.html", "../downloads/first.zip"]
    links = ["03-c.html", "../slides/03-c.html", "01-a.html", "assignments.html"]
    assert [a["href"] for a in second.select("a")] == links
    paper = BeautifulSoup(printable(read_sources(book.root, ()), book.html), "html.parser")
    assert (
        paper.header.text.startswith("R&D ‹b›2‹/b›A ‹b›team‹/b›") and "Schedule" in paper.nav.text
    )

    book.chapter("01-a", prose="{ref}`sec-c` [](02-gone.md#no-part) {prf:ref}`thm-c`")
    with pytest.raises(CourseError) as caught:
        build(book.root)
    assert all(name in str(caught.value) for name in ("sec-c", "no-part", "thm-c"))


def test_an_omitted_chapters_labels_would_read_as_the_built_book_numbers_them(site):
    course = Course(content_root())
    for number, chapter in course.chapters().items():
        page = BeautifulSoup((site / "book" / f"{chapter}.html").read_text("utf-8"), "html.parser")
        words = words_for_labels(course, number, chapter)
        for shown in page.select(".eqno, .caption-number"):
            label = shown.find_parent(id=True)["id"].removeprefix("equation-")
            assert words[label] == shown.text.strip().rstrip("#"), label


def test_every_link_of_the_slide_pages_can_become_plain():
    course = Course(content_root())
    words = {k for pair in course.chapters().items() for k in words_for_labels(course, *pair)}
    text = "".join(path.read_text("utf-8") for path in course.root.glob("book/*.md"))
    links = re.findall(r"\]\((\d[\w-]+)\.md(#[^)]*)\)", text)
    assert links and not {f"book/{page}{anchor}" for page, anchor in links} - words
