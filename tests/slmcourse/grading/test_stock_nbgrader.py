"""Stock nbgrader works in the course folder, and gives the same points."""

import csv
import json
import os
import signal
import socket
import subprocess
import sys
import sysconfig
import time
import urllib.request

import pytest
from nbgrader.api import Gradebook

from slmcourse._assignments.variants import mistake_sources

ENVIRONMENT = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}


def nbgrader(room, *arguments):
    command = [sys.executable, "-m", "nbgrader", *map(str, arguments)]
    result = subprocess.run(command, cwd=room.root, env=ENVIRONMENT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def gradebook_points(room):
    with Gradebook(f"sqlite:///{room.course.gradebook}") as book:
        return {
            work.student_id: {grade.name: grade.auto_score for grade in work.notebooks[0].grades}
            for work in book.assignment_submissions(room.id)
        }


@pytest.fixture
def room(classroom):
    tasks = classroom.assignment.tasks
    classroom.hand_in("right", sigmoid="def sigmoid(z): return 1 / (1 + np.exp(-z))")  # it warns
    classroom.hand_in("untouched", classroom.assignment.released)
    classroom.hand_in(
        "mixed",
        sigmoid="from scipy.special import expit as f\ndef sigmoid(z): return f(z)",
        log_likelihood=mistake_sources(tasks["log_likelihood"])["overflows"],
        logistic_gradient=mistake_sources(tasks["logistic_gradient"])["gradient_without_penalty"],
        logistic_hessian="import slmlib.logistic\ndef logistic_hessian(*a): return slmlib.logistic.hessian(*a)",
    )
    return classroom


def test_autograde_feedback_and_export_agree_with_slm(room):
    nbgrader(room, "autograde", room.id)
    by_stock, exported = gradebook_points(room), room.export()
    assert [exported[s]["auto_score"] for s in ("mixed", "right", "untouched")] == ["7", "18", "0"]
    assert not list(room.root.glob("autograded/*/*/*.py"))
    room.grade()
    assert gradebook_points(room) == by_stock
    assert room.export() == exported

    nbgrader(room, "export")
    with (room.root / "grades.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == room.id]
    assert {row["student_id"]: float(row["score"]) for row in rows} == {
        "mixed": 7,
        "right": 18,
        "untouched": 0,
    }
    nbgrader(room, "generate_feedback", room.id, "--force", "--student", "mixed")
    page = room.feedback("mixed")
    assert "without the penalty term" in page
    assert "Rubric" not in page


def test_formgraders_autograde_button_keeps_marks_bound_and_outputs_agreed(small):
    with (small.course.kit / "__init__.py").open("a") as file:
        file.write("\nLARGE = 1000\n")
    as_errors = """import warnings, slmkit
warnings.filterwarnings("error")
def doubled(a):
    try:
        np.exp(a + slmkit.LARGE)
    except RuntimeWarning:
        return 2 * a"""
    for student in ("same", "rewritten"):
        small.hand_in(student, doubled=as_errors)
    small.grade()
    for student in ("same", "rewritten"):
        small.mark(student, "why_a_loss", 1)
    small.hand_in("rewritten", small.notebook("Other words."))
    nbgrader(small, "autograde", small.id, "--force")
    small.mark("same", "why_a_loss", 2)
    assert small.standing("same") == ("graded", "7") and "7 / 7" in small.feedback("same")
    assert small.standing("rewritten") == ("awaiting_marks", "5")
    assert "no longer counts: 1 of 2" in small.for_markers("rewritten")
    small.edit_tasks("(3, 6)", "(3, 7)")
    assert small.standing("same") == ("needs_review", "")


def test_release_stores_the_cells_that_nbgrader_would(small):
    queries = [
        "SELECT name, cell_type, locked, source, checksum FROM source_cell",
        "SELECT name, type, max_score FROM base_cell LEFT JOIN grade_cells USING (id)",
        "SELECT name FROM solution_cells JOIN base_cell USING (id)",
        "SELECT name FROM notebook",
    ]
    ours = [sorted(small.sql(query), key=str) for query in queries]
    nbgrader(small, "generate_assignment", small.id, "--force")
    assert [sorted(small.sql(query), key=str) for query in queries] == ours


def test_an_allowance_of_calls_is_the_same_for_both_graders(new_classroom):
    room = new_classroom(assignment="03-optimisation")
    search = """def exact_step(f, w, d, longest):
    low, high = 0, longest
    for size in {sizes}:
        grid = np.linspace(low, high, size)
        best = np.argmin([f(w + eta * d) for eta in grid])
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, size - 1)]
    return grid[best]"""
    room.hand_in("within", exact_step=search.format(sizes=(2500, 2500)))
    room.hand_in("beyond", exact_step=search.format(sizes=(2500, 2501)))
    nbgrader(room, "autograde", room.id)
    by_stock = gradebook_points(room)
    room.grade()
    assert gradebook_points(room) == by_stock
    assert room.points("within") == room.full
    assert room.points("beyond") == room.full | {"exact_step": 0}
    assert "more than the 5,000 calls" in room.feedback("beyond")


def test_validate_fails_a_stub_and_passes_an_answer(room):
    notebooks = [
        room.course.submitted(s, room.id) / f"{room.id}.ipynb" for s in ("untouched", "right")
    ]
    failed, _, passed = nbgrader(room, "validate", *notebooks).rpartition("Success!")
    assert "VALIDATION FAILED ON 9 CELL(S)" in failed  # seven stubs and two written answers
    assert "passes all the tests" in passed


def test_generate_assignment_releases_the_same_notebook_and_no_answers(room):
    released = room.course.released_notebook(room.id)
    ours = json.loads(released.read_bytes())
    room.write(f"solutions/{room.id}/tasks.py.slm-new", "as `slm update` may leave it")
    nbgrader(room, "generate_assignment", room.id, "--force")
    assert json.loads(released.read_bytes())["cells"] == ours["cells"]
    assert list(released.parent.iterdir()) == [released]


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
def test_marks_entered_in_formgrader_reach_the_export_and_the_feedback(room):
    room.grade()
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    command = [sys.executable, "-m", "slmcourse", "mark", "--no-browser", "--port", str(port)]
    environment = ENVIRONMENT | {
        "JUPYTER_TOKEN": "t",
        "JUPYTER_RUNTIME_DIR": str(room.root / ".run"),
    }
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def request(path, data=None):
        url, body = f"http://127.0.0.1:{port}/formgrader/{path}", data and json.dumps(data).encode()
        method = "PUT" if data else "GET"
        with opener.open(
            urllib.request.Request(url, body, {"Authorization": "token t"}, method=method)
        ) as r:
            return r.read().decode()

    with subprocess.Popen(
        command, cwd=room.root, env=environment, stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE, text=True, start_new_session=True,
        # A test run in the background inherits an ignored Ctrl-C, and would wait for ever.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:  # fmt: skip
        try:
            assert any(f"http://127.0.0.1:{port}/" in line for line in server.stderr)
            while server.poll() is None:  # the address is printed just before it listens
                with socket.socket() as knock:
                    if knock.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            everyone = json.loads(request(f"api/submitted_notebooks/{room.id}/{room.id}"))
            work = next(entry["id"] for entry in everyone if entry["student"] == "right")
            page = request(f"submissions/{work}/")
            assert "Simulated words." in page
            assert "Rubric" in page
            for grade in json.loads(request(f"api/grades?submission_id={work}")):
                if grade["needs_manual_grade"]:
                    request(f"api/grade/{grade['id']}", {"manual_score": 2})
        finally:
            os.killpg(server.pid, signal.SIGINT)
            server.communicate()
    assert "22 / 24" in room.feedback("right")
    assert room.export()["right"]["status"] == "graded"
