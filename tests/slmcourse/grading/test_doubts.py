"""Where an accident ends and a wrong answer begins. Each accident has an honest twin."""

import json
import os
import random
import sys
import zipfile
from pathlib import Path

import pytest

from slmcourse._assignments.cells import cell_name
from slmcourse._submissions.statements import parse
from slmcourse._workflows.simulation import notebook_with

TASK = "sigmoid"
HEAD, END = "def sigmoid(z):\n    e = np.exp(-z)", "    return 1 / (1 + e)"
HELPER = "def half(z):\n    return z / 2"
USES_HELPER = "def sigmoid(z):\n    return half(1 + np.tanh(half(z)))"
NEEDS_HELPER_AT_ONCE = "def sigmoid(z, h=half):\n    return h(1 + np.tanh(h(z)))"
WRONG = "def sigmoid(z):\n    return np.cos(z)"

# The answer cell, a cell added at the end with its type, and the cause.
ACCIDENTS = {
    "end_inside_text": (HEAD, f"Some notes.\n\n{END}", "markdown", "end of a function"),
    "end_after_other_code": (HEAD, f"print(1)\n\n{END}", "code", "end of a function"),
    "end_inside_another_function": (HEAD, f"{HELPER}\n\n{END}", "code", "end of a function"),
    "half_of_a_line": (f"{HEAD}\n    return 1 / (", "Notes.\n\n    1 + e)", "raw", "rest of a line"),
    "helper_as_text": (USES_HELPER, HELPER, "markdown", "inside a cell of text"),
    "import_as_text": (
        f"{HEAD}\n    return operator.truediv(1, 1 + e)", "Needed:\nimport operator", "raw",
        "inside a cell of text",
    ),
    "helper_too_late": (NEEDS_HELPER_AT_ONCE, HELPER, "code", "out of order"),
    "module_above": (
        f"from not_here import half\n{USES_HELPER}", "", "code", "(`from not_here import half`) needs"
    ),
    "module_with_a_star": (f"from not_here import *\n{USES_HELPER}", "", "code", "needs a module"),
    "module_inside": (f"{HEAD}\n    import not_here\n{END}", "", "code", "needs a module"),
    "merged_with_a_written_answer": (
        f"{HEAD}\n{END}\n\n@LEAD@\n\nMy words on it.", "", "code", "merged with a cell of text"
    ),
}  # fmt: skip
HONEST = {
    "forgot_to_return": (HEAD, HELPER, "code"),
    "quotes_a_function_in_text": (HEAD, f"I tried\n\n{HELPER}", "markdown"),
    "never_wrote_the_helper": (USES_HELPER, "Half of it works.", "markdown"),
    "wrong_beside_a_loose_end": (WRONG, END, "markdown"),
    "wrong_beside_a_failed_import": (f"import not_here\n{WRONG}", "", "code"),
    "syntax_error_beside_a_list": (f"{HEAD}\n    return 1 / (", "To do:\n    - ask", "markdown"),
    "imports_the_tasks": (f"{HEAD}\n    import tasks\n{END}", "", "code"),
}
ANSWERED_ELSEWHERE = [
    "in_comments",
    "in_a_string",
    "in_a_pdf",
    "in_the_question",
    "in_the_readme",
    "in_another_notebook",
]


TYPOS = [f"typo-{seed}" for seed in range(30)]


def with_a_typo(answers, rng):
    """One task, and its answer with a syntax error."""
    while True:
        task = rng.choice(list(answers))
        lines = answers[task].split("\n")
        row = rng.randrange(len(lines))
        line, column = lines[row], rng.randrange(len(lines[row]) + 1)
        lines[row] = rng.choice([
            line[:column] + line[column + 1 :], line[:column] + rng.choice("(]:'= ") + line[column:],
            line.lstrip(), line.replace("def ", "dfe "), f"{line}\nthis is not Python",
        ])  # fmt: skip
        if parse("\n".join(lines)).syntax_error:
            return task, "\n".join(lines)


def cell(source, kind="code"):
    return {"cell_type": kind, "metadata": {}, "source": source}


@pytest.fixture(scope="module")
def room(new_classroom):
    room = new_classroom()
    released = room.assignment.released["cells"]
    question = next(i for i, c in enumerate(released) if cell_name(c) in room.assignment.questions)
    lead = released[question]["source"].splitlines()[0]

    def put(student, name, content):
        (room.course.submitted(student, room.id) / name).write_text(content)

    for student, (answer, added, kind, *_) in (ACCIDENTS | HONEST).items():
        notebook = room.notebook(sigmoid=answer.replace("@LEAD@", lead))
        notebook["cells"].append(cell(added, kind))
        room.hand_in(student, notebook)
    notebook = room.notebook(sigmoid=f"{HEAD}\n    return 1 / (1 + e) / 2 ")
    place = next(i for i, c in enumerate(released) if cell_name(c) == TASK)
    notebook["cells"].insert(place + 1, cell("* 2 if True else 0"))
    room.hand_in("split_before_a_factor", notebook)
    room.hand_in("newer_f_string", sigmoid=f"""{HEAD}\n    f"{{len("e")}}"\n{END}""")
    for student in ("draft_beside_a_broken_file", "wrong_beside_another_notebook"):
        room.hand_in(student, sigmoid=WRONG)
    put("draft_beside_a_broken_file", "final.ipynb", json.dumps(room.notebook())[:9000])
    put("wrong_beside_another_notebook", "x.ipynb", json.dumps({"cells": [cell("1")]}))

    room.typos = {student: with_a_typo(room.answers, random.Random(student)) for student in TYPOS}
    for student, (task, source) in room.typos.items():
        room.hand_in(student, **{task: source})

    added = {"in_comments": "# 1. Too long a step.", "in_a_string": '"""Too long a step."""'}
    for student in (*ANSWERED_ELSEWHERE, "unanswered"):
        notebook = notebook_with(room.assignment, room.answers)
        notebook["cells"].append(cell(added.get(student, "print(1)  # a try")))
        if student == "in_the_question":
            notebook["cells"][question - 1]["source"] += "\n\nToo long a step."
        room.hand_in(student, notebook)
    put("in_a_pdf", "answers.pdf", "%PDF-1.7")
    with zipfile.ZipFile(room.course.handout(room.id)) as handout:
        readme = handout.read(f"{room.id}/README.txt").decode()
    put("unanswered", "README.txt", readme)
    put("in_the_readme", "README.txt", f"{readme}\nToo long a step.")
    put(
        "in_another_notebook",
        "written.ipynb",
        json.dumps({"cells": [cell("Too long.", "markdown")]}),
    )
    room.grade()
    room.rows = room.export()
    return room


@pytest.mark.parametrize(
    ("student", "cause"),
    [
        *((student, details[-1]) for student, details in ACCIDENTS.items()),
        ("split_before_a_factor", "rest of a line"),
        ("draft_beside_a_broken_file", "later work was left aside: final.ipynb is cut off"),
    ],
)
def test_an_accident_goes_to_a_person_and_spares_the_other_tasks(room, student, cause):
    assert room.rows[student]["status"] == "needs_review"
    assert room.points(student) == room.full | {TASK: None}
    assert cause in " ".join(room.record(student).problems)


@pytest.mark.parametrize("student", [*HONEST, "wrong_beside_another_notebook"])
def test_a_wrong_answer_troubles_nobody(room, student):
    assert room.rows[student]["status"] == "awaiting_marks"
    assert room.points(student) == room.full | {TASK: 0}


@pytest.mark.parametrize("student", TYPOS)
def test_a_random_typo_costs_its_task_and_troubles_nobody(room, student):
    task, _ = room.typos[student]
    assert room.points(student) == room.full | {task: 0}
    assert "SyntaxError in line" in room.feedback(student)


def test_an_f_string_of_python_3_12_is_no_loss(room):
    expected = room.full if sys.version_info >= (3, 12) else room.full | {TASK: None}
    assert room.points("newer_f_string") == expected


def test_a_written_answer_gets_0_only_if_it_can_be_nowhere_else(room):
    assert room.rows["unanswered"]["status"] == "graded"
    for student in ANSWERED_ELSEWHERE:
        assert not any(question.is_blank for question in room.record(student).questions), student


def test_a_file_that_cannot_be_opened_stays_with_its_student(classroom, monkeypatch):
    classroom.hand_in("fine")
    classroom.hand_in("locked")
    read_bytes = Path.read_bytes

    def refusing(path):  # chmod would not stop root
        if path.parent == classroom.course.submitted("locked", classroom.id):
            raise PermissionError(13, "Permission denied")
        return read_bytes(path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", refusing)
        assert "cannot be read (Permission denied)" in classroom.grade().out
    assert classroom.points("fine") == classroom.full
    assert "1 graded now" in classroom.grade().out
    assert classroom.points("locked") == classroom.full


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf_8_stop_nobody(classroom):
    name = os.fsdecode("Zoë".encode("latin-1"))
    classroom.hand_in(name)
    classroom.hand_in("s")
    folder = classroom.course.submitted("s", classroom.id)
    (folder / f"{classroom.id}.ipynb").rename(folder / f"{name}.ipynb")
    assert "Zo?: The name of its folder is not UTF-8" in classroom.grade().out
    assert classroom.points("s") == classroom.full
    assert classroom.export()[name]["status"] == "needs_review"
