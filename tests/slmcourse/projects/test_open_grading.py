"""Open tasks earn the same points under every grader, and what is not the student's fault waits."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import numpy as np
import pytest
from bs4 import BeautifulSoup

from slmcourse._assignments.worlds import problems_in
from slmcourse._files import notebook_text
from slmcourse._submissions.files import Submission, Unreadable
from slmcourse._submissions.rebuild import choose_notebook

LINEAR = "def gram(X):\n    return X @ X.T"
# It earns the points only if the grader's data is anywhere in its process.
SEARCHES = """def guess(ask):
    import gc
    formulas = [o for o in gc.get_objects() if type(o).__name__ == "Formula"]
    return formulas[-1].constants["secret"] if formulas else 0, [0, 0]"""
ENDLESS = "def guess(ask):\n    while True: pass"
AT_RANDOM = "def guess(ask):\n    return ask() + np.random.default_rng().uniform(0, 0.9), [0, 0]"


def public_copy(room, notebook):
    return json.loads(json.dumps(notebook).replace(room.assignment.world, "public"))


@pytest.fixture(scope="module")
def room(new_project):
    room = new_project()
    room.write("course.toml", "[limits]\ntask_seconds = 1\n")
    room.hand_in("master")
    room.hand_in("modest", gram=LINEAR, guess=SEARCHES)
    room.hand_in("endless", guess=ENDLESS)
    room.hand_in(
        "invalid",
        gram="def gram(X):\n    return -X @ X.T",
        guess="def guess(ask):\n    return (ask() + ask() + ask()) / 3, [0, 0]",
    )
    room.hand_in(
        "misshapen",
        gram="def gram(X):\n    raise ValueError(X[0, 0])",
        guess="def guess(ask):\n    return ask()",
    )
    room.hand_in("random-1", guess=AT_RANDOM)
    room.hand_in("random-2", gram=LINEAR, guess=AT_RANDOM)
    room.hand_in("untouched", room.assignment.handed_out)
    room.hand_in("elsewhere", public_copy(room, room.notebook(gram=LINEAR)))
    room.grade("--jobs", "1")
    return room


def words(room, student):
    return BeautifulSoup(room.feedback(student), "html.parser").get_text(" ")


def test_points_follow_the_thresholds_and_feedback_shows_both(room):
    accuracies = [
        np.mean(np.sign(X[20:] @ (y[:20] @ X[:20])) == y[20:])
        for arguments, y, _ in problems_in(room.assignment.suite("gram").hidden)
        for X in arguments.values()
    ]
    result = room.record("modest").tasks[0].result
    assert result == pytest.approx(np.mean(accuracies), abs=0.00501) and 0.7 <= result < 0.99
    assert room.points("master") == {"gram": 4, "guess": 2}
    assert room.points("modest") == {"gram": 1, "guess": 0}
    assert room.points("untouched") == {"gram": 0, "guess": 0}
    for due in (f"accuracy {result:.2f}", "at least 0.7", "at least 0.99", "worth 25%"):
        assert due in words(room, "modest")


def test_a_refused_result_is_told_why_and_shown_no_hidden_problem(room):
    assert room.points("invalid") == room.points("misshapen") == {"gram": 0, "guess": 0}
    assert "not symmetric and positive semidefinite" in words(room, "invalid")
    assert "allows 2 calls" in words(room, "invalid")
    page, suite = words(room, "misshapen"), room.assignment.suite("gram")
    assert "2 items: a single number, then an array of shape (2,)" in page
    assert str(suite.visible.cases[0]["X"][0, 0]) in page
    assert not any(str(case["X"][0, 0]) in page for case in suite.hidden.cases)


def test_a_generator_without_a_seed_earns_the_same_every_time(room):
    first, second = (room.record(f"random-{n}").tasks[1].result for n in (1, 2))
    assert first == second < 0.99


def test_a_time_out_and_another_world_go_to_a_person(room):
    assert room.points("endless") == {"gram": 4, "guess": None}
    assert "time limit" in room.record("endless").problems[0]
    assert room.points("elsewhere") == {"gram": None, "guess": 2}
    assert "public practice data" in room.record("elsewhere").problems[0]
    assert room.standing("endless") == room.standing("elsewhere") == ("needs_review", "")


def test_a_saved_result_that_is_not_reached_here_goes_to_a_person(project):
    def hand_in(student, shown, **answers):
        notebook = project.notebook(**answers)
        text = f"{shown} [practice data: {project.assignment.world}]\n"
        notebook["cells"][-1]["outputs"] = [{"output_type": "stream", "text": text}]
        project.hand_in(student, notebook)

    search = "c = 0\n# c = a_long_search()\ndef gram(X):\n    return np.outer(X[:, c], X[:, c])"
    hand_in("commented", "✓ gram: accuracy 1.00", gram=search)
    hand_in("undefined", "△ gram: accuracy 0.80", gram=search.removeprefix("c = 0"))
    learnt = """def gram(X):
    labels = [p.truth for p in practice("gram") if np.array_equal(p.arguments["X"], X)]
    return np.outer(*labels * 2) if labels else X @ X.T"""
    hand_in("overfitted", "✓ gram: accuracy 1.00", gram=learnt)
    project.grade("--jobs", "1")
    assert project.points("commented") == project.points("undefined") == {"gram": None, "guess": 2}
    assert "shows gram scoring 1.00" in project.record("commented").problems[0]
    assert project.points("overfitted") == {"gram": 1, "guess": 2}


def test_an_untouched_handout_is_no_work_whatever_its_world_and_checks(room):
    def chosen(**files):
        return choose_notebook(room.assignment, Submission(files, {}))

    mine, fresh = (notebook_text(n).encode() for n in (room.notebook(), room.assignment.handed_out))
    older = fresh.replace(b'    \\"eN', b'    \\"eNother')
    assert older != fresh
    for untouched in (fresh, older):
        assert "file mine" in chosen(fresh=untouched, mine=mine).repairs[0]
        with pytest.raises(Unreadable, match="is a PDF"):
            chosen(fresh=untouched, report=b"%PDF-1.7")


def test_the_class_report_has_a_dot_for_each_result(room):
    room.ok("report", room.id)
    (path,) = room.root.glob(f"reports/{room.id}*.html")
    plot = BeautifulSoup(path.read_text("utf-8"), "html.parser").select("svg:has(circle)")[0]
    dots = [dot.get_text() for dot in plot.select("circle")]
    assert dots[0] == "invalid: 0.0" and dots[-1] == "random-1: 1.0" and len(dots) == 6
    assert plot["aria-label"].startswith("4 of 6 reached 0.7. 2 of 6 reached 0.99.")


def test_stock_nbgrader_gives_the_same_points_and_keeps_the_review(room, tmp_path):
    stock = type(room)(shutil.copytree(room.root, tmp_path / "course"), room.id)
    shutil.rmtree(stock.root / "submitted")
    stock.hand_in("new-modest", gram=LINEAR, guess=SEARCHES)
    stock.hand_in("new-endless", guess=ENDLESS)
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    command = [sys.executable, "-m", "nbgrader", "autograde", room.id]
    subprocess.run(command, cwd=stock.root, env=os.environ | {"PATH": path}, check=True)
    in_the_gradebook = stock.sql(
        """SELECT sum(auto_score) FROM grade JOIN submitted_notebook n ON n.id = grade.notebook_id
        JOIN submitted_assignment s ON s.id = n.assignment_id WHERE student_id = 'new-modest'"""
    )
    assert in_the_gradebook == [(1,)] and stock.points("new-modest") == room.points("modest")
    shutil.copytree(room.root / "submitted", stock.root / "submitted", dirs_exist_ok=True)
    assert stock.standing("new-modest") == room.standing("modest")
    assert stock.standing("new-endless") == ("needs_review", "")


def test_gradescope_gives_the_same_points(room, tmp_path):
    room.ok("gradescope", room.id)
    zipfile.ZipFile(room.root / f"uploads/{room.id}-gradescope.zip").extractall(tmp_path / "source")
    shutil.copytree(room.root / "submitted" / "modest" / room.id, tmp_path / "submission")
    command = [sys.executable, "-P", "-m", "slmcourse._gradescope.autograder", tmp_path]
    packages = {"PYTHONPATH": str(tmp_path / "source" / "packages")}
    subprocess.run(command, cwd=tmp_path, env=os.environ | packages, check=True)
    tests = json.loads((tmp_path / "results" / "results.json").read_bytes())["tests"]
    assert {test["name"]: test["score"] for test in tests} == room.points("modest")
    assert f"accuracy {room.record('modest').tasks[0].result:.2f}" in tests[0]["output"]


def test_slm_try_grades_in_the_world_of_the_notebook_or_says_that_it_cannot(project, tmp_path):
    def tried(notebook):
        (tmp_path / "mine.ipynb").write_text(notebook_text(notebook), "utf-8")
        return project.ok("try", tmp_path / "mine.ipynb", "--no-browser").out

    own = project.notebook(gram=LINEAR)
    assert re.search(r"gram +1 / 4, for a result of \d", out := tried(own)) and "public" not in out
    alone = public_copy(project, own)
    assert re.search(r"gram +1 / 4", out := tried(alone)) and "on the public data" in out
    project.course.seed_file.unlink()
    assert tried(alone) == out
    assert re.search(r"gram +not graded", out := tried(own)) and "another course's" in out
