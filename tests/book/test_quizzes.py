from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from slmcourse._book import build
from slmcourse._book.quiz import read_quiz
from slmcourse._errors import CourseError

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted(path.stem for path in ROOT.glob("book/[0-9][0-9]-*.md"))
CHAPTER = "07-duality"
QUIZ = """\
- question: Is $1 < 2$?
  options:
    - text: Surely.
      why: Count.
      correct: true
    - text: Never.
      why: Count again.
"""


def quiz_of(stem):
    return read_quiz(ROOT, f"book/quizzes/{stem}.yml")


def test_every_chapter_ends_with_its_three_to_five_questions_and_no_notebook_does(site):
    assert sorted(path.stem for path in ROOT.glob("book/quizzes/*")) == CHAPTERS
    for stem in CHAPTERS:
        page = BeautifulSoup((site / f"book/{stem}.html").read_text("utf-8"), "html.parser")
        last = page.select("article section:not(.practice-section) > h2")[-1].parent
        marked = [
            ["quiz-right" in option["class"] for option in quiz.select(".quiz-option")]
            for quiz in last.select(".quiz")
        ]
        assert "Quick checks" in last.h2.text and len(marked) in (3, 4, 5)
        assert marked == [[option.correct for option in each.options] for each in quiz_of(stem)]
        assert "Quick checks" not in (site / f"book/{stem}.ipynb").read_text("utf-8")
    assert "live/quiz" not in (site / "book/welcome.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("      correct: true\n", "", "#1: exactly one option .* but 0"),
        ("Count again.", "No.\n      correct: true", "but 2"),
        ("correct:", "corect:", "#1 options #1 corect"),
        ("      why: Count again.\n", "", "#1 options #2 why: Field required"),
        ("- text: Never.", "  text: Never.", "a key is repeated below line 3"),
        ("Never.", "No", "#1 options #2 text: Input should be a valid string"),
        ("Never.", "a: b", "cannot be read"),
        (QUIZ, "", "valid list"),
    ],
)
def test_a_malformed_quiz_is_refused_with_the_place(tmp_path, old, new, message):
    (tmp_path / "quiz.yml").write_text(QUIZ.replace(old, new), "utf-8")
    with pytest.raises(CourseError, match=f"quiz.yml.*{message}"):
        read_quiz(tmp_path, "quiz.yml")


def test_a_malformed_quiz_fails_the_build(book):
    book.chapter("01-a")
    book.contents("01-a")
    book.write("book/quizzes/01-a.yml", QUIZ.replace("true", "false"))
    with pytest.raises(CourseError, match=r"book/quizzes/01-a\.yml is malformed"):
        build(book.root)


def reasons_shown(quiz):
    return [reason.is_visible() for reason in quiz.locator(".quiz-why").all()]


def test_an_answer_by_mouse_key_or_finger_explains_every_option(browser, site):
    page = browser.new_page(viewport={"width": 390, "height": 844}, has_touch=True)
    page.goto((site / f"book/{CHAPTER}.html").as_uri())
    page.evaluate("MathJax.startup.promise")
    actions = [
        lambda option: option.locator(".quiz-text").click(position={"x": 1, "y": 1}),
        lambda option: option.get_by_role("button").press("Enter"),
        lambda option: option.get_by_role("button").tap(),
    ]
    quizzes = page.locator(".quiz").all()
    for quiz, question, act in zip(quizzes, quiz_of(CHAPTER), actions, strict=False):
        right = [option.correct for option in question.options].index(True)
        assert not any(reasons_shown(quiz))
        for chosen, verdict in [(right - 1, "the answer is {}."), (right, "Yes, {} is right.")]:
            option = quiz.locator(".quiz-option").nth(chosen)
            act(option)
            expect(quiz.get_by_role("status")).to_contain_text(verdict.format("ABCDE"[right]))
            assert all(reasons_shown(quiz))
            assert option.get_by_role("button", pressed=True).count() == 1
    assert page.locator(".quiz .math").count() == page.locator(".quiz mjx-container").count() > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    rules = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
    for theme in ("light", "dark"):
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        assert Axe().run(page, context=".quizzes", options=rules).response["violations"] == []
    quizzes[0].locator("summary").click()
    expect(quizzes[0].get_by_role("button", pressed=True)).to_have_count(0)
    assert not any(reasons_shown(quizzes[0]))
    page.close()


def test_the_reasons_unfold_without_scripts_and_in_print(browser, site):
    page = browser.new_page(java_script_enabled=False)
    page.goto((site / f"book/{CHAPTER}.html").as_uri())
    first, second, *_ = page.locator(".quiz").all()
    first.locator("summary").press("Enter")
    assert all(reasons_shown(first)) and not any(reasons_shown(second))
    page.emulate_media(media="print")
    assert all(reasons_shown(second))
    page.close()
