import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from slmcourse._assignments.variants import mistake_sources
from slmcourse._reports.page import histogram

ID = "02-logistic"
SCRIPT = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def report(new_classroom):
    classroom = new_classroom()
    task = classroom.assignment.tasks["logistic_hessian"]
    wrong = next(iter(mistake_sources(task).values()))
    classroom.hand_in("first", logistic_hessian=wrong)
    classroom.hand_in(SCRIPT, logistic_hessian=f"{wrong}\n    # </pre>{SCRIPT}")
    classroom.hand_in("like-the-master")
    classroom.hand_in("damaged", "{")
    classroom.grade("--jobs", 1)
    assert classroom.slm("report", ID).code == 0
    return classroom.root / "reports" / f"{ID}.html", task.mistakes[0]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_report_in_a_browser(report):
    path, mistake = report
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, requests = browser.new_page(viewport={"width": 380, "height": 700}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        assert page.locator("img, script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        rates, mistakes = page.locator("table"), page.locator(".loss").first
        assert "33%" in rates.locator("tr", has_text="logistic_hessian").inner_text()
        assert "100%" in rates.locator("tr", has_text="sigmoid").inner_text()
        assert "2 (67%)" in mistakes.inner_text()
        assert mistake.see.partition("#")[2] in mistakes.locator("a").get_attribute("href")
        leads = page.locator(".lead summary").all_inner_texts()
        assert f"{SCRIPT} and first: all coding tasks" in leads
        assert "like-the-master and the reference: all coding tasks" in leads
        assert "damaged needs review" in page.inner_text("main")
        assert Axe().run(page).response["violations"] == []


def test_a_score_on_an_edge_counts_upward():
    assert histogram([0, 5.4, 17.9, 18, 19], 18) == [1, 0, 0, 1, 0, 0, 0, 0, 0, 3]


def test_there_is_no_report_before_grading(course, slm):
    assert "slm grade" in slm("report", ID).err
