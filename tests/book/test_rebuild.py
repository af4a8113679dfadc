"""A rebuild writes few pages, and gives the site that a clean build gives."""

import shutil

from slmcourse._book import build
from slmcourse._files import files_in

CITING = """
See {ref}`sec-b`, {numref}`fig-b`, {eq}`eq-b`, {prf:ref}`thm-b`, {ref}`ex-b`, {cite:t}`one`
and {glue:any}`02-b.md::number`.
"""
CITED = """
(sec-b)=
## Apples

Plain words.

```{figure} _static/favicon.svg
:name: fig-b
Pears
```

$$x$$ (eq-b)

```{prf:theorem}
:label: thm-b
Plums
```

```{exercise} Figs
:label: ex-b
Dates
```
"""
SOURCES = """
@book{one, author={Ann Able}, title={One}, publisher={P}, year=2001}
@book{two, author={Ben Baker}, title={Two}, publisher={P}, year=2002}
"""
QUIZ = "- {question: Why, options: [{text: A, why: B, correct: true}, {text: C, why: D}]}"
DECK = "# Talk\n## Has {glue:text}`number`\n" + "".join(
    f"```{{take}} {label}\n```\n" for label in ("fig-b", "eq-b", "thm-b", "check-1")
)
FIGURE, THEOREM = "```{figure} _static/favicon.svg\n", "```{prf:theorem}\n"
# Each edit to chapter 2, with what another page must then show.
EDITS = [
    ("Apples", "Limes", "01-a", "Limes"),
    ("$$x$$", "$$y$$ (eq-new)\n\n$$x$$", "01-a", "(2.2)"),
    (FIGURE, f"{FIGURE}New\n```\n\n{FIGURE}", "01-a", "Figure 2.2"),
    (THEOREM, f"{THEOREM}New\n```\n\n{THEOREM}", "01-a", "Theorem 2.2"),
    ("Dates", "{cite:p}`two`", "bibliography", "Baker"),
    ("'4711'", "'4712'", "01-a", "4712"),
]


def test_each_kind_of_edit_reaches_the_pages_that_show_it_and_leaves_nothing_stale(book):
    def edit(name, old, new):
        book.write(name, (book.root / name).read_text("utf-8").replace(old, new))

    runs = book.write("runs.txt", "")
    count = f"with open({str(runs)!r}, 'a') as log: log.write('.')"
    book.chapter("01-a", prose=CITING)
    book.chapter("02-b", "from myst_nb import glue\nglue('number', '4711')", count, prose=CITED)
    book.write("book/bibliography.md", "# Bibliography\n```{bibliography}\n```")
    book.write("book/references/all.bib", SOURCES)
    book.write("book/quizzes/02-b.yml", QUIZ)
    book.write("book/slides/02-b.md", DECK)
    book.contents("01-a", "02-b", "bibliography")
    build(book.root)
    for old, new, page, expected in EDITS:
        assert expected not in book.page(page)
        edit("book/02-b.md", old, new)
        build(book.root)
        assert expected in book.page(page), new

    other_page = book.html.parent / ".work" / "sphinx" / "written" / "book" / "01-a.html"
    written_at = other_page.stat().st_mtime_ns
    edit("book/02-b.md", "Plums", "Sloes")
    for name, old, new, in_deck in [
        ("02-b.md", "Plain", "Fancy", "Sloes"),
        ("quizzes/02-b.yml", "Why", "Whence", "Whence"),
        ("slides/02-b.md", "Has", "Holds", "Holds"),
    ]:
        edit(f"book/{name}", old, new)
        build(book.root)
        assert new in book.page("02-b") or name.startswith("slides/")
        deck = (book.html / "slides" / "02-b.html").read_text("utf-8")
        assert all(text in deck for text in (in_deck, "(2.2)", "Theorem 2.2", "4712"))
    assert other_page.stat().st_mtime_ns == written_at
    assert runs.read_text("utf-8") == ".."  # at first, and after the edit to the code

    rebuilt = files_in(book.html)
    shutil.rmtree(book.html.parent)
    build(book.root)
    clean = files_in(book.html)
    assert b"Fancy words" in rebuilt["searchindex.js"]
    assert not [name for name in rebuilt | clean if rebuilt.get(name) != clean.get(name)]
