"""A correct notebook, damaged in the ways that editors and students damage them."""

import copy
import json
import random
import re
import textwrap

import nbformat
import pytest

from slmcourse._assignments.cells import cell_name

REPAIRABLE = {}


def damage(function):
    REPAIRABLE[function.__name__] = function
    return function


def at(notebook, name):
    """The index of a cell, or of the first one if earlier damage has removed its marks."""
    found = (i for i, cell in enumerate(notebook["cells"]) if cell_name(cell) == name)
    return next(found, 0)


def code(source):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": []}


def stub(task):
    return f'def {task}(*args):\n    """Text."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'


@damage
def answer_pasted_twice(nb, task):
    nb["cells"].insert(at(nb, task), copy.deepcopy(nb["cells"][at(nb, task)]))


@damage
def wrong_copy_above_the_answer(nb, task):
    wrong = nb["cells"][at(nb, task)] | {"source": f"def {task}(*args):\n    return 0"}
    nb["cells"].insert(at(nb, task), copy.deepcopy(wrong))


@damage
def stub_pasted_below_the_answer(nb, task):
    nb["cells"].insert(
        at(nb, task) + 1, copy.deepcopy(nb["cells"][at(nb, task)]) | {"source": stub(task)}
    )


@damage
def check_pasted_twice(nb, task):
    nb["cells"].append(copy.deepcopy(nb["cells"][at(nb, f"test_{task}")]))


@damage
def check_deleted(nb, task):
    del nb["cells"][at(nb, f"test_{task}")]


@damage
def check_replaced(nb, task):
    nb["cells"][at(nb, f"test_{task}")]["source"] = "pass"


@damage
def check_tagged_to_be_skipped(nb, task):
    nb["cells"][at(nb, f"test_{task}")]["metadata"]["tags"] = ["skip-execution"]


@damage
def setup_deleted(nb, task):
    nb["cells"] = [cell for cell in nb["cells"] if cell_name(cell) not in ("setup", "checks")]


@damage
def metadata_lost(nb, task):
    nb["metadata"] = {}
    for cell in nb["cells"]:
        cell["metadata"] = {}


@damage
def metadata_and_ids_lost(nb, task):
    metadata_lost(nb, task)
    for cell in nb["cells"]:
        cell.pop("id", None)


@damage
def saved_by_colab(nb, task):
    nb["nbformat_minor"] = 0
    nb["metadata"] = {"colab": {}, "kernelspec": {"name": "python3", "display_name": "Python 3"}}
    for number, cell in enumerate(nb["cells"]):
        cell.pop("id", None)
        cell["metadata"]["id"] = f"{number:012}"
    badge = {"cell_type": "markdown", "metadata": {"id": "view-in-github"}, "source": "<a>Open</a>"}
    nb["cells"].insert(0, badge)


def move_answer(nb, task, place):
    cell = nb["cells"][at(nb, task)]
    nb["cells"].insert(place, code(cell["source"]))
    cell["source"] = stub(task)


@damage
def answer_in_a_new_cell_below(nb, task):
    move_answer(nb, task, at(nb, task) + 1)


@damage
def answer_in_a_new_cell_above(nb, task):
    move_answer(nb, task, at(nb, task))


@damage
def answer_in_a_new_cell_at_the_end(nb, task):
    move_answer(nb, task, len(nb["cells"]))


@damage
def answer_in_a_new_cell_at_the_top(nb, task):
    move_answer(nb, task, 0)


@damage
def answer_in_the_cell_of_the_check(nb, task):
    answer, check = nb["cells"][at(nb, task)], nb["cells"][at(nb, f"test_{task}")]
    check["source"], answer["source"] = f"{answer['source']}\n{check['source']}", stub(task)


@damage
def answer_turned_into_markdown(nb, task):
    nb["cells"][at(nb, task)]["cell_type"] = "markdown"


@damage
def answer_split_in_the_middle(nb, task):
    cell = nb["cells"][at(nb, task)]
    cell["source"], _, last_line = cell["source"].rpartition("\n")
    nb["cells"].insert(at(nb, task) + 1, copy.deepcopy(cell) | {"source": last_line})


def split(nb, task, place):
    cell = nb["cells"][at(nb, task)]
    nb["cells"].insert(at(nb, task) + 1, code(cell["source"][place:].removeprefix("\n")))
    cell["source"] = cell["source"][:place]


@damage
def split_inside_a_word(nb, task):
    split(nb, task, nb["cells"][at(nb, task)]["source"].index("def ") + 6)


@damage
def pasted_with_an_indent_below_a_helper(nb, task):
    cell = nb["cells"][at(nb, task)]
    cell["source"] = textwrap.indent(cell["source"], "    ")
    nb["cells"].insert(at(nb, task), code("def helper(z):\n    return z"))


@damage
def merged_with_the_text_below(nb, task):
    check_deleted(nb, task)
    nb["cells"][at(nb, task)]["source"] += "\n\n" + nb["cells"].pop(at(nb, task) + 1)["source"]


@damage
def cells_reversed(nb, task):
    nb["cells"].reverse()


@damage
def another_kernel(nb, task):
    nb["metadata"]["kernelspec"] = {"name": "conda-env-ml-py", "display_name": "ml"}


@damage
def windows_line_ends_and_cyrillic(nb, task):
    for cell in nb["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n")
    nb["cells"][at(nb, task)]["source"] += "\r\n# градиент"


@damage
def junk_in_the_metadata(nb, task):
    nb["cells"][at(nb, task)]["metadata"] |= {
        "tags": 7,
        "nbgrader": {"grade_id": task, "points": "x"},
    }


def scramble(nb, rng):
    cells = nb["cells"]
    first = rng.randrange(len(cells) - 1)
    choice = rng.randrange(4)
    if choice == 0:  # merged with the next cell
        cells[first]["source"] += "\n\n" + cells.pop(first + 1)["source"]
    elif choice == 1:
        cells[first]["cell_type"] = rng.choice(["raw", "markdown", "code"])
    elif choice == 2:
        cells.insert(rng.randrange(len(cells)), cells.pop(first))
    else:
        cells[first] |= {"metadata": {}, "id": "new"}


def randomly_damaged(notebook, tasks, rng, *, heavily):
    # Deletions come first: deleting a moved answer would leave what looks like an honest stub.
    for _ in range(rng.randrange(3)):
        del notebook["cells"][rng.randrange(len(notebook["cells"]))]
    intact = [task for task in tasks if at(notebook, task) and at(notebook, f"test_{task}")]
    moves = [f for name, f in REPAIRABLE.items() if name.startswith(("answer_", "stub_", "check_"))]
    for task in rng.sample(intact, min(rng.randrange(4 if heavily else 3), len(intact))):
        breaks = [
            m.start() for m in re.finditer("\n", notebook["cells"][at(notebook, task)]["source"])
        ]
        if heavily and rng.random() < 0.4:
            split(notebook, task, rng.choice(breaks))
        else:
            rng.choice(moves)(notebook, task)
    for _ in range(rng.randint(1, 12 if heavily else 5)):
        scramble(notebook, rng)
    if rng.random() < 0.5:
        whole = [metadata_lost, metadata_and_ids_lost, saved_by_colab, setup_deleted]
        rng.choice(whole)(notebook, None)
    text = json.dumps(notebook)
    return text[: rng.randrange(len(text))] if rng.random() < 0.05 else text


UNREADABLE = {
    "cut_off": "is cut off",
    "empty_file": "is empty",
    "pdf": "is a PDF",
    "another_assignment": "is the notebook of 03-optimisation",
    "some_other_notebook": "is another notebook",
    "json_without_cells": "has no cells",
    "empty_folder": "holds no file",
    "too_large": "past the limit of 1 MB",
    "two_notebooks": "hold different answers",
    "broken_beside_the_handout": "is cut off",
    "answer_cell_deleted": "answer cell of logistic_hessian is missing",
    "link_to_the_solutions": "holds no file",
    "torn_apart": "holds the end of a function",
}
FILES = ["renamed", "renamed_to_json", "byte_order_mark", "beside_the_handout", "Zoë Ångström 学生"]
RANDOM = [f"random-{seed}" for seed in range(60)]
HEAVY = [f"heavy-{seed}" for seed in range(60)]


@pytest.fixture(scope="module")
def room(new_classroom):
    room = new_classroom("[limits]\nnotebook_mb = 1")

    def put(student, files):
        folder = room.course.submitted(student, room.id)
        folder.mkdir(parents=True)
        for name, content in files.items():
            (folder / name).write_bytes(content.encode())
        return folder

    usual, good = f"{room.id}.ipynb", json.dumps(room.notebook())
    handout = json.dumps(room.assignment.released)
    for name, function in REPAIRABLE.items():
        notebook = room.notebook()
        function(notebook, "sigmoid")
        put(name, {usual: json.dumps(notebook, ensure_ascii=False)})
    for student in RANDOM + HEAVY:
        rng, heavily = random.Random(student), student in HEAVY
        text = randomly_damaged(room.notebook(), list(room.full), rng, heavily=heavily)
        put(student, {usual: text})
    put("renamed", {"hw (1).ipynb": good})
    put("renamed_to_json", {"hw1.ipynb.json": good, "notes.txt": "hello"})
    put("byte_order_mark", {usual: "\ufeff" + good})
    put("beside_the_handout", {usual: handout, "final.ipynb": good})
    put("Zoë Ångström 学生", {usual: good})
    put("cut_off", {usual: good[: len(good) // 2]})
    put("empty_file", {usual: ""})
    put("pdf", {"answers.pdf": "%PDF-1.7 ..."})
    other = {
        "cells": [code("def sigmoid(z): ...")],
        "metadata": {"slm": {"assignment": "03-optimisation"}},
    }
    put("another_assignment", {usual: json.dumps(other)})
    put("some_other_notebook", {usual: json.dumps({"cells": [code("1 + 1")]})})
    put("json_without_cells", {usual: "[1, 2]"})
    put("empty_folder", {})
    put("too_large", {usual: good + " " * 2**20})
    put(
        "two_notebooks",
        {usual: good, "b.ipynb": json.dumps(room.notebook(sigmoid="sigmoid = abs"))},
    )
    put("broken_beside_the_handout", {usual: handout, "mine.ipynb": good[:5000]})
    (put("link_to_the_solutions", {}) / usual).symlink_to(room.course.source_notebook(room.id))
    notebook = room.notebook()
    del notebook["cells"][at(notebook, "logistic_hessian")]
    room.hand_in("answer_cell_deleted", notebook)
    notebook = room.notebook()
    answer_split_in_the_middle(notebook, "sigmoid")
    notebook["cells"].append(notebook["cells"].pop(at(notebook, "sigmoid") + 1))
    room.hand_in("torn_apart", notebook)
    notebook = room.notebook(
        logistic_hessian="def logistic_hessian(w, X, y, lam):\n    return X.T @ X"
    )
    check_tagged_to_be_skipped(notebook, "logistic_hessian")
    check_replaced(notebook, "logistic_hessian")
    room.hand_in("wrong_with_a_disabled_check", notebook)
    notebook = room.notebook()
    wrong_copy_above_the_answer(notebook, "logistic_hessian")
    first = at(notebook, "logistic_hessian")
    notebook["cells"][first : first + 2] = notebook["cells"][first : first + 2][::-1]
    room.hand_in("wrong_copy_below_the_answer", notebook)
    room.summary = room.grade().out
    room.rows = room.export()
    return room


@pytest.mark.parametrize("student", [*REPAIRABLE, *FILES])
def test_repairable_damage_costs_nothing(room, student):
    assert room.points(student) == room.full
    assert room.rows[student]["status"] == "awaiting_marks"
    assert all("Simulated words." in q.answer for q in room.record(student).questions)


@pytest.mark.parametrize(
    ("student", "words"),
    [
        ("answer_pasted_twice", "sigmoid was there 2 times"),
        ("check_deleted", "test_sigmoid was missing"),
        ("check_replaced", "test_sigmoid had been changed"),
        ("setup_deleted", "setup was missing"),
        ("metadata_and_ids_lost", "lost their grading marks"),
        ("answer_in_a_new_cell_at_the_end", "sigmoid was found in a cell that you added"),
        ("answer_turned_into_markdown", "had become a text cell"),
        ("answer_split_in_the_middle", "was joined"),
        ("renamed", "hw (1).ipynb"),
    ],
)
def test_feedback_says_what_was_repaired(room, student, words):
    assert words in room.feedback(student)


@pytest.mark.parametrize(("student", "cause"), UNREADABLE.items())
def test_what_cannot_be_graded_goes_to_a_person_with_its_cause(room, student, cause):
    row = room.rows[student]
    assert (row["status"], row["auto_score"], row["score"], row["sigmoid"]) == (
        "needs_review",
        "",
        "",
        "",
    )
    assert any(f"{student}:" in line and cause in line for line in room.summary.splitlines())
    assert cause in room.feedback(student)


@pytest.mark.parametrize("student", ["wrong_with_a_disabled_check", "wrong_copy_below_the_answer"])
def test_damage_earns_nothing_either(room, student):
    assert room.points(student) == room.full | {"logistic_hessian": 0}


@pytest.mark.parametrize("student", RANDOM + HEAVY)
def test_random_damage_is_never_a_silent_loss(room, student):
    record = room.record(student)
    if room.rows[student]["status"] == "needs_review":
        assert record.problems
        assert all(task.points in (None, task.max_points) for task in record.tasks)
    else:
        assert room.points(student) == room.full
    assert not any(question.is_blank for question in record.questions)


def test_most_random_damage_is_repaired(room):
    assert sum(room.points(student) == room.full for student in RANDOM) > len(RANDOM) / 2


def test_every_autograded_notebook_is_valid_for_nbgrader(room):
    from nbgrader.nbgraderformat import MetadataValidator

    for student in room.rows:
        notebook = nbformat.read(room.course.autograded(student, room.id), as_version=4)
        nbformat.validate(notebook)
        MetadataValidator().validate_nb(notebook)
