"""A course that release d78677c made opens with the same grades, marks and comments."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course

LAB = "02-logistic"
# Runs `slm export`, and is killed at the given call of any of the steps that write.
KILLED = """
import itertools, os, shutil, sys
from slmcourse._cli import main
from slmcourse._nbgrader import database, gradebook
calls = itertools.count(1)
def deadly(function):
    def call(*arguments):
        result = function(*arguments)
        return os._exit(9) if next(calls) == int(sys.argv[1]) else result
    return call
shutil.copyfile, gradebook.Page.note = deadly(shutil.copyfile), deadly(gradebook.Page.note)
database.add_own_tables = deadly(database.add_own_tables)
database.save_course_facts = deadly(database.save_course_facts)
main(["export"])
"""


@pytest.fixture(autouse=True)
def old_course(tmp_path, monkeypatch):
    zipfile.ZipFile(Path(__file__).with_name("version-1.zip")).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)


def exported():
    return Path("exported.csv").read_text("utf-8")


def status(slm, student, lab=LAB):
    (row,) = [
        line for line in slm("export", lab).out.splitlines() if line.startswith(f"{student},")
    ]
    return row.split(",")[2]


def feedback(student, lab=LAB):
    return Path("feedback", student, lab, f"{lab}.html").read_text("utf-8")


def test_it_opens_unchanged_and_the_old_gradebook_is_kept(slm):
    before = {p: p.read_bytes() for p in Path().glob("[as]u*/**/*") if p.is_file()}
    gradebook = Path("gradebook.db").read_bytes()
    assert slm("export").out == exported()
    assert slm("export", LAB, "--into", "sheet.csv").out == Path("filled.csv").read_text("utf-8")
    assert slm("report", LAB).code == slm("status").code == 0
    assert "Say why the slope is 2." in feedback("late")
    assert "It warns of overflow." in feedback("marked") and "You have λw" in feedback("marked")
    assert "Half of it." in feedback("marked", "10-own")
    assert Path(".slm/version-1/gradebook.db").read_bytes() == gradebook
    assert len(before) > 30 and {path: path.read_bytes() for path in before} == before


def test_grading_releasing_and_editing_prose_keep_every_mark(slm):
    assert slm("status").code == 0
    master = Course(Path()).master(LAB)
    master.write_text(master.read_text("utf-8").replace("like a V", "like a vee"), "utf-8")
    assert slm("export").out == exported()
    assert slm("release").code == slm("grade", LAB).code == slm("grade", "10-own").code == 0
    assert slm("export").out == exported()
    assert "Shown on paper." in feedback("settled")


def test_the_notebook_that_was_handed_out_still_checks_and_is_graded(slm):
    Path("submitted/absent", LAB).mkdir(parents=True)
    Path("solved.ipynb").rename(Path("submitted/absent", LAB, "mine.ipynb"))
    notebook = json.loads(Path("submitted/absent", LAB, "mine.ipynb").read_bytes())
    cells = [
        c["source"]
        for c in notebook["cells"]
        if c["metadata"].get("nbgrader") and c["cell_type"] == "code"
    ]
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", "\n".join([*cells, "summary()"])],
        capture_output=True, encoding="utf-8", env=os.environ | {"MPLBACKEND": "agg"},
    )  # fmt: skip
    assert "7 of 7 tasks pass" in run.stdout
    assert slm("grade", LAB, "--student", "absent").code == 0
    record = json.loads(Path("autograded/absent", LAB, "record.json").read_bytes())
    assert sum(task["points"] for task in record["tasks"]) == 18


def test_its_marks_are_bound_to_their_answers(slm):
    path = Path("submitted/late", LAB, f"{LAB}.ipynb")
    path.write_text(path.read_text("utf-8").replace("Simulated words.", "Other words.", 1), "utf-8")
    assert "late: step_size (was 1.5 of 2)\n" in slm("grade", LAB, "--student", "late").out
    assert status(slm, "late") == "awaiting_marks"


def test_points_that_were_typed_into_a_heading_follow_the_tasks(slm):
    tasks = Course(Path()).tasks_file(LAB)
    tasks.write_text(tasks.read_text("utf-8").replace("points=4", "points=10", 1), "utf-8")
    assert status(slm, "marked") == "needs_review"
    assert "by hand" in slm("release", LAB).err
    text = " ".join(c["source"] for c in Assignment(Course(Path()), LAB).released["cells"])
    assert "the gradient (10 points)" in text and "the Hessian (4 points)" in text


@pytest.mark.parametrize("lost", [".slm/seed", ".slm/roster.json", "gradebook.db"])
def test_a_loss_before_the_upgrade_is_noticed(slm, lost):
    Path(lost).unlink()
    result = slm("export")
    assert result.code == 1 and lost in result.err


def test_damage_before_the_upgrade_is_noticed(slm):
    Path("autograded/late", LAB, "record.json").write_text("{")
    stock = Path("submitted/marked/10-own/10-own.ipynb")
    stock.write_text(stock.read_text("utf-8").replace("1 - margins", "2 - margins"), "utf-8")
    assert status(slm, "late") == status(slm, "marked", "10-own") == "needs_review"
    assert slm("grade", LAB, "--student", "late").code == 0
    assert status(slm, "late") == "graded"


# After the copy, the tables, a first and a last student, the revision, and inside the snapshot.
@pytest.mark.parametrize("call", [1, 2, 3, 11, 12, 14])
def test_the_upgrade_survives_being_killed(slm, call):
    assert subprocess.run([sys.executable, "-c", KILLED, str(call)]).returncode == 9
    assert slm("export").out == exported()
