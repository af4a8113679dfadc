"""What must hold of each assignment in solutions/."""

import re
from pathlib import Path

import pytest

from slmcourse._assignments.definition import load_tasks
from slmcourse._assignments.variants import other_solutions
from slmcourse._cli import main
from slmcourse._course import Course
from slmcourse.tasks import OpenTask

COURSE = Course(Path(__file__).parents[2])
IDS = COURSE.assignment_ids()


@pytest.mark.parametrize("name", IDS)
def test_the_audit_passes_with_three_seeds(name, tmp_path, monkeypatch, capsys):
    assert main(["init", str(tmp_path / "course")]) == 0  # so that no one's own seed takes part
    monkeypatch.chdir(tmp_path / "course")
    assert main(["audit", name, "--seeds", "3", "--jobs", "1"]) == 0, capsys.readouterr().out


@pytest.mark.parametrize("name", IDS)
def test_each_task_has_mistakes_other_solutions_and_a_text_that_matches(name):
    tasks = load_tasks(COURSE, name)
    text = COURSE.master(name).read_text("utf-8")
    for task, others in other_solutions(COURSE, name, tasks).items():
        if isinstance(tasks[task], OpenTask):  # the audit asks for its approaches
            assert others, task
        else:
            assert len(others) >= 2 and tasks[task].mistakes, task
    assert len(re.findall(r"^# #+ Task \d+.*\({{points}}\)", text, flags=re.M)) == len(tasks)
    assert text.count("<summary>Hint") >= len(tasks)
    for rule in {rule for task in tasks.values() for rule in task.ruled_out}:
        package, *_, last = ("", *rule.split("."))[-2:]
        assert last in text, f"the text does not say that {package}.{last} is ruled out"


def test_tasks_with_a_right_answer_have_three_mistakes_on_average():
    tasks = [task for name in IDS for task in load_tasks(COURSE, name).values()]
    tasks = [task for task in tasks if not isinstance(task, OpenTask)]
    assert sum(len(task.mistakes) for task in tasks) >= 3 * len(tasks)
