"""Which assignment a notebook is, whatever its name and with or without its metadata."""

import re

from slmcourse._course import Course
from slmcourse._submissions.files import Foreign, HandedNotebook, mentions

# By the master's text: to load every tasks.py would take seconds.
_TASK = re.compile(r'^# %%.*"grade_id": *"test_(\w+)"', flags=re.M)


def recognise(course: Course, notebook: HandedNotebook) -> str:
    """Without its label, a notebook must hold most of the tasks: anyone may define `sigmoid`."""
    code = "\n".join(cell.source for cell in notebook.cells)
    ranks = {}
    for name in [name for name in course.assignment_ids() if course.master(name).is_file()]:
        tasks = set(_TASK.findall(course.master(name).read_text("utf-8", "replace")))
        found = mentions(notebook, tasks)
        is_labelled = notebook.assignment == name or f'"..", "{name}"]' in code  # the checks' cell
        if found and (is_labelled or 2 * found > len(tasks)):
            ranks[name] = (found / len(tasks) > 0.5, is_labelled, found / len(tasks), found)
    best = [name for name in ranks if ranks[name] == max(ranks.values())]
    if len(best) == 1:
        return best[0]
    if best:
        raise Foreign(f"could be {' or '.join(best)}. Put your answers into a fresh hand-out")
    if notebook.assignment and notebook.assignment not in course.assignment_ids():
        raise Foreign(
            f"is the notebook of {notebook.assignment[:60]}, which this course does not have. "
            "Run the command in the folder of the course that handed it out"
        )
    if not code.strip():
        raise Foreign("is an empty notebook. Was it saved?")
    raise Foreign(
        "is a notebook, but no lab: no lab's tasks are in it. A chapter's notebook has nothing "
        f"to grade. The labs are {', '.join(course.assignment_ids())}"
    )
