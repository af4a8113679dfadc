"""A lab's notebook without some of its parts."""

import re
import subprocess
import sys

import pytest

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import cell_name, part_of
from slmcourse._assignments.handout import is_project
from slmcourse._assignments.omissions import Numbering, without_parts
from slmcourse._assignments.worked import worked_problems, worked_solution
from slmcourse._content import content_root
from slmcourse._course import Course
from slmcourse._course.links import link_to, with_links
from slmcourse._course.settings import Settings
from slmcourse._workflows.release import is_handout_stale

WHOLE = Course(content_root())


def text_of(cells):
    return "\n".join(cell["source"] for cell in cells)


@pytest.mark.parametrize("name", WHOLE.assignment_ids())
def test_any_one_part_can_go_and_leaves_no_gap(name):
    whole = Assignment(WHOLE, name)
    for part in whole.parts:
        cells = without_parts(whole.cells, [part])
        text = text_of(cells)
        assert list(filter(None, map(part_of, cells))) == [p for p in whole.parts if p != part]
        assert text.count("{{points}}") == text_of(whole.cells).count("{{points}}") - 1
        for kind in ("Task", "Written question"):
            numbers = re.findall(rf"^#+ {kind} (\d+)", text, flags=re.M)
            assert numbers == [str(n + 1) for n in range(len(numbers))], part
        code = text_of(c for c in cells if c["cell_type"] == "code")
        assert not re.search(rf'\b(ready|check)\([^)]*"{part}"', code), part
        if re.search(rf"\b{part}\(", code):
            assert f"given_{part}" in map(cell_name, cells), part


@pytest.mark.parametrize("name", [n for n in WHOLE.assignment_ids() if is_project(WHOLE, n)])
def test_an_omitted_last_open_task_is_not_given_since_it_would_answer_the_others(name):
    *others, last = Assignment(WHOLE, name).open_tasks
    course = Course(WHOLE.root)
    course.settings = Settings.model_validate({"course": {"omit": f"{name}/{last}"}})
    cells = Assignment(course, name).cells if others else []
    assert not re.search(rf"\b{last}\(", text_of(c for c in cells if c["cell_type"] == "code"))


def test_numbers_in_prose_follow():
    master = Assignment(WHOLE, "02-logistic").cells
    follow = Numbering(master, ["probabilities", "step_size"]).applied_to
    assert follow("Task 1, task 3, 4 or 5 points") == "Task 1, task 2, 4 or 5 points"
    assert follow("tasks 3 to 7, and tasks 4 and\n5") == "tasks 2 to 6, and tasks 3 and\n4"
    assert follow("tasks 1 to 3") == "task 1, `probabilities` and task 2"
    assert follow("written question 2, task 99") == "written question 1, task 99"


def test_a_lab_without_three_parts_is_whole_and_its_experiments_run(classroom):
    omit = '["02-logistic/logistic_hessian", "02-logistic/probabilities", "02-logistic/step_size"]'
    before = classroom.assignment.parts
    classroom.write("course.toml", f"[course]\nomit = {omit}")
    course = Course(classroom.root)
    assert is_handout_stale(course, classroom.id) and not is_handout_stale(course, "01-losses")
    classroom.ok("release", classroom.id)
    lab = Assignment(course, classroom.id)
    text = text_of(lab.released["cells"])
    assert "## Task 2: the log-likelihood" in text and "Task 6" not in text
    assert ": the Hessian" not in text and "shaped like a V" not in text
    points = sum(before[task] for task in lab.tasks)
    assert len(lab.tasks) == 5 and f"worth {points:g} points" in " ".join(text.split())
    assert 'ready("sigmoid", "logistic_objective", "logistic_gradient")' in text

    answers = lab.master_answers
    code = [c for c in lab.released["cells"] if c["cell_type"] == "code"]
    program = "\n".join(answers.get(cell_name(cell), cell["source"]) for cell in code)
    command = [
        sys.executable,
        "-X",
        "utf8",
        "-c",
        f"import matplotlib as m; m.use('template')\n{program}",
    ]
    run = subprocess.run(
        command, cwd=course.root / "exercises", capture_output=True, encoding="utf-8"
    )
    assert "5 of 5 tasks pass" in run.stdout and "published: +0.405" in run.stdout, run.stderr
    assert "Skipped" not in run.stdout

    assert list(worked_solution(lab).steps) == list(lab.parts) and not list(worked_problems(lab))


def test_a_link_to_an_omitted_chapter_is_plain_and_a_dead_one_is_still_dead(course):
    course.settings_file.write_text('[course]\nomit = "03-logistic-regression"')
    text = "[chapter 3](book:03-logistic-regression), [$p[i]$](book:03-logistic-regression#the-sigmoid)"
    assert with_links(course, f"[a](book:02-losses) {text}") == (
        "[a](http://localhost:8000/book/02-losses.html) chapter 3 (not in this course), $p[i]$"
    )
    link = link_to(course, "03-logistic-regression#the-sigmoid")
    assert link.exists and not link.url and link.title.endswith("chapter 3 (not in this course)")
    assert not link_to(course, "03-logistic-regression#no-such-heading").exists
    assert is_handout_stale(course, "02-logistic") and not is_handout_stale(course, "06-kernels")
