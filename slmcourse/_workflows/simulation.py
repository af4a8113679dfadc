"""Simulated submissions, put together from the master's answers and the named mistakes."""

import copy
import random
import re
from collections.abc import Mapping
from typing import Any

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import cell_name
from slmcourse._assignments.notebook import written_questions
from slmcourse._assignments.variants import approach_sources, mistake_sources, other_solutions
from slmcourse._files import notebook_text, write_atomically
from slmcourse._kit import WRITTEN_STUB

_VAGUE = (
    "I think that this is because of overfitting.",
    "The plot shows it clearly.",
    "More data would probably help here.",
    "It follows from the formula in the chapter, with $\\lambda \\to 0$.",
    "I could not work out the rest.",
    "This is a numerical effect, of order $10^{-8}$ or so.",
)


def notebook_with(
    assignment: Assignment,
    answers: Mapping[str, str],
    written: str | Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """The released notebook with these answer cells, and `written` answers: one, or by question."""
    notebook = copy.deepcopy(assignment.handed_out)
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell_name(cell), cell["source"])
        if written and cell_name(cell) in assignment.questions:
            words = written if isinstance(written, str) else written[cell_name(cell)]
            cell["source"] = cell["source"].replace(WRITTEN_STUB, words)
    return notebook


def simulated_answers(assignment: Assignment, rng: random.Random) -> dict[str, str]:
    """One simulated student's mix of correct solutions, mistakes and tasks left out."""
    others = other_solutions(assignment.course, assignment.id, assignment.tasks)
    error_rate, answers = rng.uniform(0.05, 0.5), {}
    for name, source in assignment.master_answers.items():
        mistakes = list(mistake_sources(assignment.tasks[name]).values())
        if task := assignment.open_tasks.get(name):
            tried = [code for code in approach_sources(task).values() if ", world):" not in code]
            answers[name] = rng.choice([source, *others[name].values(), *tried])
        elif rng.random() > error_rate:
            answers[name] = rng.choice([source, *others[name].values()])
        elif mistakes and rng.random() < 0.9:
            answers[name] = rng.choice(mistakes)
    return answers


def simulated_writing(assignment: Assignment, rng: random.Random) -> dict[str, str]:
    """By question: more or fewer of the model answer's sentences, among vague ones."""
    written, care = {}, rng.uniform(0.15, 0.95)
    for name, question in written_questions(assignment).items():
        paragraphs = []
        for paragraph in question.model_answer.partition("*Rubric.*")[0].strip().split("\n\n"):
            sentences = re.split(r"(?<=[.?])\s+(?=[A-Z])", paragraph)
            kept = [sentence for sentence in sentences if rng.random() < care]
            kept += rng.sample(_VAGUE, 1 if not kept or rng.random() > care else 0)
            paragraphs.append(" ".join(kept))
        written[name] = "\n\n".join([*paragraphs, "*(A simulated answer.)*"])
    return written


def hand_in(assignment: Assignment, student: str, notebook: dict[str, Any] | str) -> None:
    text = notebook if isinstance(notebook, str) else notebook_text(notebook)
    folder = assignment.course.submitted(student, assignment.id)
    write_atomically(folder / f"{assignment.id}.ipynb", text)
