"""Every deck of the course in a lecture hall, and a small one for each thing that a deck can do."""

import re
import runpy
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from slmcourse._book import build, print_decks
from slmcourse._course import Course
from slmcourse._course.outline import NOT_HERE
from slmcourse._errors import CourseError

ROOT = Path(__file__).parents[2]
Hall = runpy.run_path(str(Path(__file__).with_name("hall.py")))["Hall"]
DECKS = [s for s in Course(ROOT).chapters().values() if (ROOT / f"book/slides/{s}.md").is_file()]

CELL = """---
mystnb: {figure: {name: fig-a, caption: Lines}, image: {alt: Two lines}}
---
import matplotlib.pyplot as plt
from myst_nb import glue
with open(RUNS, "a") as log: log.write(".")
fig, axes = plt.subplots(1, 2, figsize=(7, 3.5), layout="constrained")
axes[0].set_title("tiny", size=5)
glue("count", "4711", display=False)"""
PROSE = r"""
$$x$$ (eq-first)

$$
\begin{aligned} a &= b \\ &= c, \end{aligned}
$$ (eq-a)

```{prf:theorem} Plums
:label: thm-a
By {eq}`eq-first` and the {doc}`front page <welcome>`.
```
"""
QUIZ = "- {question: Which, options: [{text: Sloe, why: Sour}, {text: Fig, why: Sweet, correct: true}]}"
DECK = r"""# Talk

## There are {glue:text}`count`

```{take} eq-a
```

. . .

Afterwards, see chapter 4 and {eq}`eq-c`.

Notes: Mention $\alpha$ softly.

## A question

```{take} check-1
```

## Drag

```{live-figure} two
```

## A picture

```{take} fig-a
:panel: 1
```

|||

```{take} thm-a
```
"""
PRESET = "{title: T, lead: L, alt: A, data: [pair], try: [Pull, Push], start: {figure: svm, hard: false, C: 1, bars: alpha}}"
POINTS = "pair: {title: Pair, points: [[1, 1, 1], [-1, -1, -1]]}"


@pytest.fixture(scope="module")
def hall(browser):
    return Hall(browser)


@pytest.fixture(scope="module")
def deck(shared_book):
    book = shared_book
    book.chapter("03-a", CELL.replace("RUNS", repr(str(book.root / "runs"))), prose=PROSE)
    book.chapter("04-b")
    book.write("book/quizzes/03-a.yml", QUIZ)
    book.write("book/live/two.yml", PRESET)
    book.write("book/live/points.yml", POINTS)
    book.write("book/slides/03-a.md", "\ufeff" + DECK.replace("\n", "\r\n"))
    book.write("book/slides/05-unlisted.md", DECK)
    book.chapter("06-c", prose="$$y$$ (eq-c)")
    book.write("book/slides/06-c.md", DECK)
    book.write("course.toml", '[course]\nomit = ["06-c"]\n')
    book.contents("03-a", "04-b", "06-c")
    build(book.root)
    return book.html / "slides" / "03-a.html"


@pytest.mark.parametrize("stem", DECKS)
def test_every_slide_is_fit_for_a_hall(hall, site, stem):
    assert hall.problems(site / "slides" / f"{stem}.html") == {1280: [], 1024: []}


def test_each_check_can_fail(hall, deck):
    assert hall.problems(deck) == {1280: [], 1024: []}
    page = deck.read_text("utf-8")
    picture = re.search(r'<img alt="Panel[^>]*>', page)[0]
    faults = [
        ("overflow", "<p>Line</p>" * 20),
        ("overflow", r'<div class="math">\[' + "x + " * 40 + r"x\]</div>"),
        ("small type", '<p style="font-size: 22px">Small</p>'),
        ("small type", f'<div class="picture" style="flex: 0 0 400px">{picture}</div>'),
        ("formula", r'<span class="math">\(\frac{1}\)</span>'),
        ("formula", r'<span class="math">\(\nonsense\)</span>'),
        ("formula", "<p>$x</p>"),
    ]
    sheet = '<section><div class="sheet"><div class="body"><div class="column">{}</div></div></div></section>'
    planted = "".join(sheet.format(fault) for _, fault in faults)
    # The test's own route answers this request, so it never leaves the browser.
    planted += '<script>missing()</script><img src="http://127.0.0.1/x.png" hidden>'
    spoilt = deck.with_name("spoilt.htm")
    spoilt.write_text(page.replace("<section>", f"{planted}<section>", 1), "utf-8")
    expected = {(slide, kind) for slide, (kind, _) in enumerate(faults, start=1)}
    for found in hall.problems(spoilt).values():
        assert {each[:2] for each in found} == expected | {(0, "script"), (0, "outside request")}


def test_a_deck_has_its_chapters_numbers_and_links_and_runs_no_cell(shared_book, deck):
    page = BeautifulSoup(deck.read_text("utf-8"), "html.parser")
    assert len(page.select("section")) == 5 and page.h2.text == "There are 4711"
    assert {link.text: link["href"] for link in page.select("a")} == {
        "Chapter 3: Title": "../book/03-a.html",
        "(3.1)": "../book/03-a.html#equation-eq-first",
        "(3.2)": "../book/03-a.html#equation-eq-a",
        "Theorem 3.1": "../book/03-a.html#thm-a",
        "chapter 4": "../book/04-b.html",
        "front page": "../book/welcome.html",
    }
    assert 'href="../slides/03-a.html"' in shared_book.page("03-a")
    assert NOT_HERE in page.select("section")[1].text
    assert "slides/" not in shared_book.page("04-b")
    assert list(deck.parent.glob("*.html")) == [deck]
    assert (shared_book.root / "runs").read_text("utf-8") == "."
    for name in ("book/03-a.ipynb", "searchindex.js"):
        assert not re.search("x-slm|softly|slides/03", (shared_book.html / name).read_text("utf-8"))


def test_each_key_shows_one_more_line_and_then_the_answer(hall, deck):
    page = hall.open(deck, slide=2)
    expect(page.locator(".present mjx-mtr").first).to_be_visible()
    for step in (page.locator("mjx-mtr").last, page.locator(".slides").get_by_text("Afterwards")):
        expect(step).to_be_hidden()
        page.keyboard.press("ArrowRight")
        expect(step).to_be_visible()

    def looks():
        return page.locator(".options li").evaluate_all(
            "options => options.map(option => getComputedStyle(option).backgroundColor)"
        )

    page.keyboard.press("ArrowRight")
    expect(page.locator(".slides").get_by_text("Sloe")).to_be_visible()
    expect(page.locator(".slides").get_by_text("B is right. Sweet")).to_be_hidden()
    assert len(set(looks())) == 1
    page.keyboard.press("ArrowRight")
    expect(page.locator(".slides").get_by_text("B is right. Sweet")).to_be_visible()
    assert len(set(looks())) == 2
    assert "A is wrong. Sour" in page.evaluate("Reveal.getSlideNotes()").replace("</strong>", "")


def test_the_presenter_sees_the_notes_and_drives_the_show(hall, deck):
    page = hall.open(deck, slide=2)
    expect(page.locator(".slides").get_by_text("softly")).to_be_hidden()
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    presenter = opened.value
    notes = presenter.locator(".speaker-controls-notes .value")
    expect(notes).to_contain_text("softly", timeout=30_000)
    expect(notes.locator("math")).to_be_visible()
    preview = presenter.frame_locator("#current-slide iframe")
    expect(preview.locator(".ready .present h2")).to_have_text("There are 4711", timeout=30_000)
    expect(presenter.frame_locator("#upcoming-slide iframe").locator(".ready")).to_be_visible(
        timeout=30_000
    )
    expect(page.locator("mjx-mtr").last).to_be_hidden()
    presenter.keyboard.press("ArrowRight")
    expect(page.locator("mjx-mtr").last).to_be_visible(timeout=30_000)
    presenter.close()
    assert not hall.events


def test_a_live_figure_follows_the_mouse_and_leaves_the_keys_to_the_show(hall, deck):
    page = hall.open(deck, slide=4)
    page.set_viewport_size({"width": 1024, "height": 768})
    page.evaluate("Reveal.layout()")
    plot, headline = page.locator(".live-panel > svg").first, page.locator(".present h2")
    place = page.locator("tbody tr").first.locator("td")

    def centre(mark):
        box = mark.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def turn(*keys):
        for key, expected in zip(keys, ("A picture", "Drag"), strict=True):
            page.keyboard.press(key)
            expect(headline).to_have_text(expected)

    page.wait_for_function("document.querySelector('.axes').getBoundingClientRect().width > 300")
    x, y = centre(plot.locator(".point.positive"))
    unit = plot.locator(".axes").bounding_box()["width"] / 6
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + unit, y, steps=3)
    page.mouse.up()
    expect(place.filter(has_text="2")).to_have_count(1)
    assert centre(plot.locator(".point.positive")) == pytest.approx((x + unit, y), abs=1)
    turn("ArrowRight", "ArrowLeft")
    page.get_by_role("slider").click(position={"x": 5, "y": 5})
    assert page.get_by_role("slider").get_attribute("data-value") != "1"
    turn("ArrowRight", "ArrowLeft")

    plot.focus()  # as the Tab key would
    page.keyboard.press("ArrowRight")
    expect(place.filter(has_text="2.1")).to_have_count(1)
    turn("PageDown", "PageUp")
    assert not hall.events


def test_the_hand_out_has_a_page_for_each_slide_with_all_steps_and_no_notes(chromium, deck):
    with ThreadPoolExecutor() as apart:  # this thread's Playwright is in use
        [path] = apart.submit(print_decks, deck.parents[1]).result()
    assert path == deck.parents[2] / "pdf" / "slides" / "03-a.pdf"
    pages = PdfReader(path).pages
    texts = ["".join(page.extract_text().split()) for page in pages]
    assert len(pages) == 5 and "Afterwards" in texts[1] and "Sweet" in texts[2]
    assert not re.search(r"softly|Sour|\\begin", "".join(texts))
    assert len(pages[3].images) == 1 and b"file:" not in path.read_bytes()


def test_each_fault_in_a_deck_fails_even_a_preview_with_its_line(shared_book, deck, tmp_path):
    faults = {
        "```{take} eq-aa\n```": "eq-aa is no figure.* The nearest is eq-a",
        "```{take} check-2\n```": "check-2 is no figure",
        "```{take} fig-a\n:panel: 3\n```": "no panel 3",
        "```{take} eq-a\n:panel: 1\n```": "no panels",
        "```{live-figure} three\n```": "three.yml",
        "{glue:text}`gone`": "'gone' not found",
        "One\n. . .\nTwo": "empty lines",
        "> ```{take} eq-a\n> ```": "slide itself",
        "### Deeper": "`##` for each slide",
    }
    text, lines = "# Talk\n\n## Slide\n\n", []
    for fault in faults:
        lines.append(text.count("\n") + 1)
        text += f"{fault}\n\n"
    root = Path(shutil.copytree(shared_book.root, tmp_path / "copy"))
    (root / "book/slides/03-a.md").write_text(text, "utf-8")
    with pytest.raises(CourseError) as error:
        build(root, only=["slides/03-a"], out=root / "_build")
    for line, message in zip(lines, faults.values(), strict=True):
        assert re.search(rf"book/slides/03-a.md:{line}: .*{message}", str(error.value)), message

    (root / "book/slides/03-a.md").write_text("# Talk\n\n```{code-cell}\n1\n```\n", "utf-8")
    with pytest.raises(CourseError, match=r"03-a\.md:3: a deck runs no cell"):
        build(root)
