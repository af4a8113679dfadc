"""Simulated submissions, put together from the master's answers and the named mistakes."""

import copy
import random
from collections.abc import Mapping
from typing import Any

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import WRITTEN_STUB, cell_name
from slmcourse._assignments.variants import mistake_sources, other_solutions
from slmcourse._files import notebook_text, write_atomically


def notebook_with(
    assignment: Assignment, answers: Mapping[str, str], written: str | None = None
) -> dict[str, Any]:
    """The released notebook with these answer cells, and `written` under each question."""
    notebook = copy.deepcopy(assignment.released)
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell_name(cell), cell["source"])
        if written and cell_name(cell) in assignment.questions:
            cell["source"] = cell["source"].replace(WRITTEN_STUB, written)
    return notebook


def simulated_answers(assignment: Assignment, rng: random.Random) -> dict[str, str]:
    """One simulated student's mix of correct solutions, mistakes and tasks left out."""
    others = other_solutions(assignment.course, assignment.id, assignment.tasks)
    error_rate, answers = rng.uniform(0.05, 0.5), {}
    for name, source in assignment.master_answers.items():
        mistakes = list(mistake_sources(assignment.tasks[name]).values())
        if rng.random() > error_rate:
            answers[name] = rng.choice([source, *others[name].values()])
        elif mistakes and rng.random() < 0.9:
            answers[name] = rng.choice(mistakes)
    return answers


def hand_in(assignment: Assignment, student: str, notebook: dict[str, Any] | str) -> None:
    text = notebook if isinstance(notebook, str) else notebook_text(notebook)
    folder = assignment.course.submitted(student, assignment.id)
    write_atomically(folder / f"{assignment.id}.ipynb", text)
