import base64
import io
import shutil
import threading

import pytest
from matplotlib.figure import Figure

from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._marking.items import Marking
from slmcourse._marking.server import MarkingServer
from slmcourse._workflows.grades import read_grades

HOSTILE = (
    "<img src=x onerror=alert(1)> </script><script>alert(2)</script> [link](javascript:alert(3)) "
    "![spy](http://127.0.0.1:9/spy.png) $\\text{<img src=x onerror=alert(4)>}$ $\\href{javascript:alert(5)}{x}$"
)
WRITTEN = {
    "ann-101": "Signed, Ann Simulated. The loss is $\\max(1 - m, 0)$.\n\n![plot](attachment:my%20plot.png)",
    "bob-102": HOSTILE,
    **{f"sim-{n}": f"Simulated words, number {n}." for n in range(103, 109)},
}


def picture():
    buffer = io.BytesIO()
    Figure((1, 1)).savefig(buffer, format="png")
    return base64.b64encode(buffer.getvalue()).decode()


@pytest.fixture(scope="session")
def graded_class(new_small):
    """Eight answers, a blank notebook and a cut-off one. Two share one wrong `doubled`."""
    room = new_small()
    room.edit_master(
        " 1 point for the range, 1 point for its purpose.",
        "\n#\n# - [1.5] The range, $m < 1$.\n# - [0.5] Its purpose.",
    )
    (room.root / "roster.csv").write_text("student_id,name\nann-101,Ann Simulated\n")
    (room.root / "in").mkdir()
    (room.root / "in" / "ann-101.ipynb").write_text("")
    assert room.slm("collect", room.id, "in").code == 0
    wrong = {"sim-103": "3 * a", "sim-104": "a + a + a", "sim-105": "a"}
    for student, words in WRITTEN.items():
        notebook = room.notebook(
            words, doubled=f"def doubled(a):\n    return {wrong.get(student, '2 * a')}"
        )
        if student == "ann-101":
            notebook["cells"][-2]["attachments"] = {"my plot.png": {"image/png": picture()}}
        room.hand_in(student, notebook)
    room.hand_in("blank-109", room.assignment.released)
    room.hand_in("cut-110", '{"cells": [{"source": "what I had so far')
    room.grade()
    return room


@pytest.fixture
def room(graded_class, tmp_path, monkeypatch):
    copy = type(graded_class)(
        shutil.copytree(graded_class.root, tmp_path / "course"), graded_class.id
    )
    monkeypatch.chdir(copy.root)
    return copy


@pytest.fixture
def server(room):
    marking = Marking(read_grades(Assignment(Course(room.root), room.id)))
    with MarkingServer(marking, "lecturer", 0) as running:
        threading.Thread(target=running.serve_forever, args=[0.05], daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def page(browser):
    """Fails on any error in a script, and on any dialogue that a student's text could open."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    opened, problems = context.new_page(), []
    opened.on("pageerror", lambda error: problems.append(error))
    opened.on(
        "dialog",
        lambda dialog: (
            dialog.accept() if dialog.type == "beforeunload" else problems.append(dialog)
        ),
    )
    yield opened
    context.close()
    assert not problems
