"""The practice: a small bank with every form of part, and then the real one."""

import json
import re
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from slmcourse._bank.drawing import PUBLIC_SEED, instances
from slmcourse._bank.files import load, load_bank
from slmcourse._book import build, practice
from slmcourse._book.printable import printable
from slmcourse._book.sources import read_sources
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._files import files_in

ROOT = Path(__file__).parents[2]
JUDGE = ROOT / "slmcourse/_book/static/practice-answers.js"
SEED = "the secret of this course"
PROBLEM = r"""import math
from slmcourse.problems import *


@problem("Sevenths of $n$ & more", kind="computing", minutes=4, marks=5)
def draw(rng):
    n = 7 * rng.randint(3, 60) + 1
    x, marks = Fraction(n, 7), [(1, "Divides.")]
    figure = Plot("A dot.", (0, 9), (0, 5))
    figure.solution()
    figure.text((1, 1), "Spoiler")
    parts = [
        number("Negate.", "b", -x, solution="Working A.", marks=marks, slips=[(x, "Mind $-1$.")]),
        vector("Both.", r"\mathbf{w}", [x, 2], solution="Working B.", marks=marks,
               slips=[([2, x], "Swapped.")]),
        number("Log.", r"c_{\max}", math.log(n), exact=r"\ln <<n>>", solution="Working C.", marks=marks),
        choice("Whole?", "No, $x$ is not", solution="Working D.", marks=marks,
               slips=[("Yes", "One is left."), ("$77$", "It is known.")]),
        written("Why?", solution="Working E: $$" + "x + " * 30 + "x$$", marks=marks,
                slips=["Guessing."]),
    ]
    return Instance(r"Take <<n>> pears, and $\boldsymbol{\alpha}$.", parts, list, locals(), figure)
"""
EXAM_ONLY = PROBLEM.replace("marks=5", "marks=5, exam_only=True").replace("Sevenths", "Quinces")
FILE = "solutions/problems/01-a/pears.py"


@pytest.fixture(scope="module")
def small(shared_book):
    """Chapter 2 is omitted, and chapter 3 has a problem for exams only."""
    book = shared_book
    for stem in ("01-a", "02-b", "03-c"):
        book.chapter(stem)
    book.contents("01-a", "02-b", "03-c")
    book.write("course.toml", '[course]\nomit = ["02-b"]')
    book.write(".slm/seed", SEED)
    book.write(FILE, PROBLEM)
    book.write("solutions/problems/02-b/omitted.py", "raise ValueError")
    book.write("solutions/problems/01-a/quinces.py", EXAM_ONLY)
    book.write("solutions/problems/03-c/quinces.py", EXAM_ONLY)
    build(book.root)
    return book


@pytest.fixture
def page(browser, small):
    page = browser.new_page(viewport={"width": 390, "height": 844})
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.goto((small.html / "book/01-a.html").as_uri())
    yield page
    page.close()
    assert not faults


@pytest.fixture(scope="module")
def judge(browser):
    page = browser.new_page()
    page.add_script_tag(path=JUDGE)
    return page


def pears(text):
    return [int(n) for n in re.findall(r"Take (\d+) pears", text)]


def opened(page):
    page.get_by_role("button", name="Sevenths of n & more").press("Enter")
    page.get_by_text("Version 1 of").wait_for()
    [n] = pears(page.locator(".practice-body").inner_text())
    return n, page.locator(".practice-part").all()


def test_only_public_instances_reach_the_site(small):
    files = {n: text for n, text in files_in(small.html).items() if "mathjax" not in n}
    whole = "".join(name + text.decode("utf-8", "replace") for name, text in files.items())
    shown, problem = pears(whole), load(Course(small.root), "01-a/pears")
    assert len(shown) == len(set(shown)) == practice.VERSIONS
    for purpose in ("exam", "quiz"):
        kept = pears("".join(i.statement for i in instances(problem, purpose, SEED, 100)))
        assert len(kept) > 5 and not set(kept) & set(shown)
    assert SEED not in whole and "quinces" not in whole.lower()
    assert not re.search(r"practice[.-]|Practice", small.page("03-c"))


def test_every_form_is_answered_by_keyboard(page):
    def says(part, typed, words):
        for box, text in zip(part.get_by_role("textbox").all(), typed, strict=True):
            box.fill(text)
        page.keyboard.press("Enter")
        expect(part.get_by_role("status")).to_contain_text(words)

    n, (number, vector, irrational, choice, _) = opened(page)
    says(number, [f"−{n}/7"], "Right.")
    says(number, [f"{n / 7:.3f}".replace(".", ",")], "Not right. A likely slip: Mind")
    assert number.get_by_role("status").locator("mjx-container").count() == 1
    says(number, ["1/2"], "Not right. Your answer was read as 0.5.")
    says(number, [f"-{n / 7:.2f}"], "That is close.")
    says(number, ["<b>no idea"], "cannot be read")
    expect(number.get_by_label("Part a, b")).to_have_attribute("aria-invalid", "true")
    assert "Not right" not in number.inner_text()
    says(vector, [f"{n // 7} 1/7", "2"], "Right.")
    says(vector, ["2", f"{n}/7"], "Swapped.")
    says(vector, ["3", "2"], "1 is right.")
    says(vector, ["3", ""], "into each box")
    says(irrational, [f"ln {n}"], "Right.")
    choice.get_by_role("button").press("Enter")
    expect(choice.get_by_role("status")).to_have_text("Choose an option first.")
    for name, words in [("Yes", "One is left."), ("77", "It is known."), ("No,", "Right.")]:
        choice.get_by_role("radio", name=name).press("Space")
        page.keyboard.press("Enter")
        expect(choice.get_by_role("status")).to_contain_text(words)

    seen = [n]
    for version in [*range(2, practice.VERSIONS + 1), 1]:
        page.locator(".practice-another button").press("Enter")
        expect(page.get_by_text(f"Version {version} of")).to_be_focused()
        expect(page.get_by_text(f"Version {version} of")).to_be_in_viewport()
        seen += pears(page.locator(".practice-body").inner_text())
    assert len(set(seen)) == practice.VERSIONS and seen[-1] == n
    expect(number.get_by_role("textbox")).to_be_empty()
    says(number, [f"-{n}/7"], "Right.")


def test_nothing_comes_before_it_is_asked_for_and_all_fits_a_phone(page):
    body = page.locator(".practice-body")
    assert not body.inner_html() and not page.locator("script[src*=pears]").count()
    n, parts = opened(page)
    assert not re.search(r"Working [A-E]|Spoiler|Divides|Guessing|Mind", body.inner_html())
    parts[4].locator("summary").press("Enter")
    expect(parts[4]).to_contain_text(re.compile("Working E.*Divides.*1.mark.*Guessing", re.S))
    assert not re.search(r"Working [A-D]|Spoiler", body.inner_html())
    for summary in body.locator("details:not([open]) > summary").element_handles():
        summary.press("Enter")
    expect(body.get_by_text("Spoiler")).to_be_visible()
    for box, text in [(parts[0], f"{n}/7"), (parts[2], "?")]:
        box.get_by_role("textbox").fill(text)
        page.keyboard.press("Enter")
        box.locator("[data-verdict]").wait_for()
    assert body.locator(".math").count() == body.locator("mjx-container").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    rules = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "preload": False}
    for theme in ("light", "dark"):
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        assert Axe().run(page, context="#practice", options=rules).response["violations"] == []

    page.emulate_media(media="print")
    expect(body).to_be_visible()
    page.locator(".practice h3 button").dispatch_event("click")
    expect(page.locator("#practice")).to_be_hidden()


def test_the_pdf_and_the_search_leave_it_out_and_a_reader_without_scripts_is_told(browser, small):
    assert "Practice" not in printable(read_sources(small.root, ()), small.html)
    assert "Practice" not in (small.html / "searchindex.js").read_text("utf-8")
    page = browser.new_page(java_script_enabled=False)
    page.goto((small.html / "book/01-a.html").as_uri())
    shown = page.locator("#practice").inner_text()
    assert "need JavaScript" in shown and "Sevenths" not in shown
    page.close()


READINGS = {
    -0.75: ["-3/4", "−3/4", "– 3 / 4", "3/-4", "-(3/4)", "-0,75", "-.75", "-,75", "-¾", "b = -3/4",
            "\u00a0-0.75\u200b ", "－０．７５", "-3⁄4", "-7.5E-1", "-0.75.", "-1,5/2", "1/4 - 1"],
    1.5: ["1 1/2", "1½", "+1.5", "1,500", "3 ÷ 2", "3*2^-1", "3 × 2⁻¹", "sqrt(9)/2", "√9/2"],
    -1.5: ["-1 1/2", "−1½"],
    -4: ["-2^2", "-2²", "-2**2", "-4."],
    2: ["2ln(e)", "2 LN e", "ln(e^2)", "log(exp(2))", "4/(2 ln e)", "2pi/π"],
    None: ["", " ", "-", "abc", "1/0", "0/0", "1 2", "1, 2", "1.2.3", "1,2,3", "(1", "1)", "3/",
           "50%", "1:2", "0x10", "Infinity", "1e999", "sqrt(-1)", "1/2e", "ln 3/2", "log2(8)",
           "constructor", "(" * 5000],
}  # fmt: skip


def test_numbers_are_read_as_people_type_them(judge):
    for value, spellings in READINGS.items():
        found = judge.evaluate("all => all.map(text => practiceAnswers.read(text))", spellings)
        for text, reading in zip(spellings, found, strict=True):
            assert reading.get("value") == (value and pytest.approx(value)), text
            assert ("unreadable" in reading) == (value is None), text


@pytest.mark.parametrize(
    ("answer", "kinds"),
    [
        (2 / 3, {"0.667": "right", "0.666": "right", "0.668": "wrong", "0.67": "rough"}),
        (1 / 36, {"2/72": "right", "0.028": "right", "1/35": "wrong"}),
        (0.5, {"0.51": "wrong", "-0.5": "wrong"}),
        (1024, {"1,024": "right", "1 024": "right", "2^10": "right", "1.024": "wrong"}),
    ],
)
def test_rounding_is_forgiven_and_nothing_else(judge, answer, kinds):
    part = {"answer": [answer], "slips": [], "tolerance": 0.001, "exact": [True]}
    ask = "([part, text]) => practiceAnswers.judge(part, [text]).kind"
    assert {text: judge.evaluate(ask, [part, text]) for text in kinds} == kinds


def test_a_rebuild_draws_only_a_changed_problem_and_writes_only_its_page(small, monkeypatch):
    drawn = []
    monkeypatch.setattr(practice, "load", lambda c, name: drawn.append(name) or load(c, name))
    other_page = small.html.parent / ".work/sphinx/written/book/03-c.html"
    written_at, script = (
        other_page.stat().st_mtime_ns,
        small.html / "_static/practice/01-a/pears.js",
    )
    before = script.read_text("utf-8")
    small.write(".slm/seed", "another seed")
    small.write(FILE, PROBLEM.replace("Negate", "Reflect").replace("minutes=4", "minutes=9"))
    build(small.root)
    assert drawn == ["01-a/pears"] and other_page.stat().st_mtime_ns == written_at
    assert script.read_text("utf-8") == before.replace("Negate", "Reflect")
    assert "9 min" in small.page("01-a")

    shutil.rmtree(small.root / "solutions")
    build(small.root)
    assert "Practice" not in small.page("01-a") and not script.exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("+ 1\n", "+ 1 / 0\n", "line 7: ZeroDivisionError"),
        ("def draw(rng):", "def draw(rng)", "line 6: SyntaxError"),
        ("Take <<n>>", "Take <<m>>", "line 22: <<m>> cannot be filled in"),
    ],
)
def test_a_faulty_problem_fails_the_build_with_its_file_and_line(book, old, new, message):
    book.chapter("01-a")
    book.contents("01-a")
    book.write(FILE, PROBLEM.replace(old, new))
    with pytest.raises(CourseError, match=f"{FILE}, {message}"):
        build(book.root)


def test_the_real_site_offers_no_exam_problem_and_knows_every_answer_and_slip(site, judge):
    """Each problem's first version, typed as fractions and with three decimals."""
    ask = """([script, cases]) => {
        const { parts } = JSON.parse(script)[0];
        return cases.map(([i, typed]) => practiceAnswers.judge(parts[i], typed));
    }"""
    for problem in load_bank(Course(ROOT)):
        script = site / f"_static/practice/{problem.id}.js"
        listed = f'"{problem.id}"' in (site / f"book/{problem.chapter}.html").read_text("utf-8")
        assert script.exists() == listed == (not problem.exam_only), problem.id
        for instance in instances(problem, "public", PUBLIC_SEED, 1):
            data = script.read_text("utf-8").partition(" = ")[2].rstrip(";\n")
            cases, expected = [], []
            for i, part in enumerate(instance.parts):
                whys = [slip["why"] for slip in json.loads(data)[0]["parts"][i].get("slips", ())]
                known = zip([part, *part.slips], [None, *whys], strict=True)
                for each, why in known if part.is_numeric else ():
                    exact = [str(v) if isinstance(v, Fraction) else f"{v:f}" for v in each.answer]
                    cases += [[i, exact], [i, [f"{float(v):.3f}" for v in each.answer]]]
                    expected += [{"kind": "slip", "why": why} if why else {"kind": "right"}] * 2
            assert judge.evaluate(ask, [data, cases]) == expected, problem.id
    notebooks = site.glob("book/[0-9]*.ipynb")
    assert not [path for path in notebooks if "Open a problem" in path.read_text("utf-8")]
