"""Grading again, in parallel, twice at once, and after being killed."""

import random
import re
import subprocess
import sys
import time

import psutil
import pytest

from slmcourse._assignments.variants import mistake_sources
from slmcourse._sandbox.workers import Worker
from slmcourse._workflows import grade as run
from slmcourse._workflows.simulation import notebook_with, simulated_answers

HALF_PENALTY = "gradient_of_half_penalty"


def mistaken(room):
    return {
        "logistic_gradient": mistake_sources(room.assignment.tasks["logistic_gradient"])[
            HALF_PENALTY
        ]
    }


def simulate(room, size):
    rng = random.Random(0)
    for number in range(size):
        room.hand_in(
            f"s{number:02}", notebook_with(room.assignment, simulated_answers(room.assignment, rng))
        )


def start(room):
    command = [sys.executable, "-m", "slmcourse", "grade", room.id]
    return subprocess.Popen(command, cwd=room.root, stdout=subprocess.PIPE, text=True)


def test_the_master_earns_everything_and_an_untouched_notebook_nothing(classroom):
    classroom.hand_in("master")
    classroom.hand_in("untouched", classroom.assignment.released)
    classroom.course.submitted("absent", "01-losses").mkdir(parents=True)
    classroom.grade()
    rows = classroom.export()
    columns = "status auto_score auto_max manual_score late_penalty score max_score".split()
    assert list(rows["master"])[:10] == ["student_id", "assignment", *columns, "sigmoid"]
    assert [rows["master"][c] for c in columns] == [
        "awaiting_marks",
        "18",
        "18",
        "0",
        "0",
        "18",
        "24",
    ]
    assert [rows["untouched"][c] for c in columns] == ["graded", "0", "18", "0", "0", "0", "24"]
    assert [rows["absent"][c] for c in columns] == ["missing", "", "18", "", "", "", "24"]


def test_feedback_names_the_mistake_links_the_book_and_hides_the_cases(classroom):
    (classroom.root / "course.toml").write_text('[book]\nurl = "https://example.org/ml"')
    classroom.hand_in("s", **mistaken(classroom))
    classroom.grade()
    page = classroom.feedback("s")
    assert classroom.points("s") == classroom.full | {"logistic_gradient": 1}
    assert "The derivative of λ‖w‖² is 2λw" in page
    assert re.findall(r'(?:href|src)="([^#][^"]*)"', page) == [
        "https://example.org/ml/book/03-logistic-regression.html#the-gradient"
    ]
    hidden = classroom.assignment.suite("logistic_gradient").hidden
    numbers = [x for array in (*hidden.expected, *(c["w"] for c in hidden.cases)) for x in array]
    assert not any(f"{abs(x):.4g}"[:-1] in page for x in numbers if len(f"{abs(x):.4g}") > 5)
    assert "Rubric" not in page


def test_points_do_not_depend_on_the_number_of_jobs(classroom):
    simulate(classroom, 8)
    classroom.grade("--jobs", 1)
    alone = {student: classroom.record(student) for student in classroom.export()}
    classroom.grade("--jobs", 5, "--force")
    assert {student: classroom.record(student) for student in alone} == alone
    assert len({str(classroom.points(student)) for student in alone}) > 4


def test_only_new_or_changed_work_is_graded_again(classroom):
    classroom.hand_in("a")
    classroom.hand_in("b")
    assert "2 graded now, 0 unchanged" in classroom.grade().out
    assert "0 graded now, 2 unchanged" in classroom.grade().out
    classroom.hand_in("a", **mistaken(classroom))
    classroom.hand_in("c")
    assert [row["status"] for row in classroom.export().values()] == [
        "needs_review", "awaiting_marks", "needs_review"
    ]  # fmt: skip
    assert "1 graded now" in classroom.grade("--student", "c").out
    summary = classroom.grade().out
    assert "1 graded now, 2 unchanged" in summary
    assert "a: logistic_gradient 4 -> 1" in summary
    assert "1 graded now" in classroom.grade("--student", "b", "--force").out
    assert "no folder submitted/z/" in classroom.slm("grade", classroom.id, "--student", "z").err


def test_a_changed_task_moves_points_and_keeps_marks_and_comments(classroom):
    classroom.hand_in("right")
    classroom.hand_in("wrong", logistic_gradient="def logistic_gradient(*args): pass")
    classroom.grade()
    classroom.mark("right", "step_size", 1.5, "Say <b>why</b>.")
    classroom.mark("right", "students_and_risk", 4)
    classroom.mark("right", "sigmoid", 1, "Overflow warnings.")
    tasks = classroom.course.tasks_file(classroom.id)
    tasks.write_text(tasks.read_text("utf-8").replace("points=4", "points=6", 1), "utf-8")
    summary = classroom.grade().out
    assert "Points moved:\n  right: logistic_gradient 4 -> 6\n\n" in summary
    row = classroom.export()["right"]
    assert [row[c] for c in ("status", "auto_score", "score", "max_score")] == [
        "graded",
        "20",
        "24.5",
        "26",
    ]
    page = classroom.feedback("right")
    assert "Say &lt;b&gt;why&lt;/b&gt;." in page
    assert "Overflow warnings." in page
    assert "24.5 / 26" in page

    classroom.hand_in(
        "right", notebook_with(classroom.assignment, classroom.answers, "Other words.")
    )
    assert (
        "right: step_size (was 1.5 of 2), students_and_risk (was 4 of 4)" in classroom.grade().out
    )


def test_old_points_do_not_survive_a_broken_resubmission_but_marks_can_settle_it(classroom):
    classroom.hand_in("s")
    classroom.grade()
    classroom.hand_in("s", "{")
    classroom.grade()
    assert classroom.export()["s"]["status"] == "needs_review"
    for part in classroom.assignment.parts:
        classroom.mark("s", part, 1)
    row = classroom.export()["s"]
    assert (row["status"], row["auto_score"], row["score"]) == ("graded", "0", "9")


def test_a_fault_in_the_grader_stays_with_one_submission(classroom, monkeypatch):
    classroom.hand_in("fine")
    classroom.hand_in("unlucky", sigmoid="# unlucky\n" + classroom.answers["sigmoid"])
    examine = run.examine

    def faulty(assignment, submission, *rest):
        assert b"unlucky" not in b"".join(submission.files.values())
        return examine(assignment, submission, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(run, "examine", faulty)
        assert "unlucky: The grader failed on it" in classroom.grade().out
    assert classroom.points("fine") == classroom.full
    assert "1 graded now" in classroom.grade().out
    assert classroom.points("unlucky") == classroom.full


@pytest.mark.parametrize("during", ["run", "call"])
def test_a_worker_that_the_system_kills_costs_no_points(classroom, monkeypatch, during):
    classroom.hand_in("s")
    ask, killed = Worker.ask, []

    def ask_a_dead_worker_once(worker, request, *callbacks):
        if not killed and request["do"] == during and "logistic_hessian" in str(request):
            killed.append(worker.meter.processes()[0])
            killed[0].kill()
        return ask(worker, request, *callbacks)

    monkeypatch.setattr(Worker, "ask", ask_a_dead_worker_once)
    classroom.grade()
    assert killed
    assert classroom.points("s") == classroom.full


def test_only_a_terminal_gets_a_progress_bar(classroom, monkeypatch):
    classroom.hand_in("s")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    assert re.search(f"Grading {classroom.id}.*100%", classroom.grade().err)
    monkeypatch.setenv("TTY_COMPATIBLE", "0")
    assert "%" not in classroom.grade("--force").err


def test_a_killed_run_leaves_nothing_half_written_or_running(classroom):
    simulate(classroom, 12)
    classroom.hand_in("s02", sigmoid="import time\ntime.sleep(4)\n" + classroom.answers["sigmoid"])
    with start(classroom) as first:
        while len(list(classroom.root.glob("autograded/*/*/record.json"))) < 2:
            assert first.poll() is None
            time.sleep(0.02)
        descendants = psutil.Process(first.pid).children(recursive=True)
        first.kill()
    _, alive = psutil.wait_procs(descendants, timeout=20)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    early = {s: row for s, row in classroom.export().items() if row["status"] != "needs_review"}
    assert 2 <= len(early) < 12
    classroom.grade()
    resumed = classroom.export()
    assert early.items() <= resumed.items()
    classroom.grade("--force")
    assert classroom.export() == resumed


def test_two_runs_at_once_grade_everyone_once(classroom):
    simulate(classroom, 4)
    runs = [start(classroom), start(classroom)]
    counts = sorted(re.search(r"(\d+) graded now", r.communicate()[0])[1] for r in runs)
    assert counts == ["0", "4"]
    assert {row["status"] for row in classroom.export().values()} == {"graded"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such folder names")
def test_students_text_stays_text(classroom):
    tag = "<script>alert(1)</script>"
    raising = f"print('{tag}')\ndef sigmoid(z): raise ValueError('`{tag}`')"
    notebook = notebook_with(classroom.assignment, {"sigmoid": raising}, tag)
    for student in ("=1+1", "<img src=x onerror=alert(1)>", 'Doe, "Jr."'):
        classroom.hand_in(student, notebook)
    classroom.grade()
    assert sorted(classroom.export()) == ["'=1+1", "<img src=x onerror=alert(1)>", 'Doe, "Jr."']
    page = classroom.feedback("<img src=x onerror=alert(1)>")
    assert "<script" not in page and "<img" not in page
    assert page.count("&lt;script&gt;") >= 3
    autograded = classroom.course.autograded("=1+1", classroom.id).read_text("utf-8")
    assert "< script>alert(1)< /script>" in autograded


def test_a_students_own_module_is_found_beside_the_notebook(classroom):
    classroom.hand_in("s", sigmoid="from mine import sigmoid")
    helper = classroom.course.submitted("s", classroom.id) / "mine.py"
    helper.write_text("import numpy as np\ndef sigmoid(z): return 1 / (1 + np.exp(-z))")
    classroom.grade()
    assert classroom.points("s") == classroom.full
