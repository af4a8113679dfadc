"""The notebook that markers see in formgrader: clean, with the student's work and the verdicts."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import CHECKS_CELL, RUBRIC_TAG, Cell, Role, cell_name
from slmcourse._grading.rebuild import Rebuilt, Slot
from slmcourse._grading.record import Record, TaskResult
from slmcourse._grading.submission import HandedCell

_LONGEST_OUTPUT = 4000
_SOLUTION = re.compile(r"### BEGIN SOLUTION\n(.*?)\n### END SOLUTION", flags=re.S)


def autograded_notebook(
    assignment: Assignment, rebuilt: Rebuilt, record: Record, printed: Mapping[str, str]
) -> dict[str, Any]:
    """`printed` holds the output of the cells that ran, by their source."""
    results = {f"test_{task.id}": task for task in record.tasks}
    model_answers = {cell_name(cell): cell["source"] for cell in assignment.source["cells"]}
    notes = [*record.problems, *record.repairs]
    cells = [_code("# Notes from the grader", "\n".join(notes))] if notes else []
    shown = [rebuilt.written_answer(slot) for slot in rebuilt.slots if slot.role is Role.QUESTION]
    for slot in rebuilt.slots:
        if slot.role is Role.QUESTION:
            answer = rebuilt.written_answer(slot)
            cells.append(slot.template | {"source": _inert(answer or slot.template["source"])})
            guide = "\n\n".join(_SOLUTION.findall(model_answers[slot.name]))
            cells.append(_text(f"**For the marker.**\n\n{guide}", tags=[RUBRIC_TAG]))
        elif slot.role is Role.TEST:
            cells += [_students(cell, printed) for cell in slot.changed]
            cells.append(slot.template | {"outputs": _verdict(results[slot.name])})
        else:
            cells += _given(slot, printed)
        for cell in slot.added:
            if cell.kind == "code" or not any(cell.source in answer for answer in shown):
                cells.append(_students(cell, printed))
    numbered = [{"id": f"added-{number}"} | cell for number, cell in enumerate(cells)]
    return assignment.released | {"cells": numbered}


def _given(slot: Slot, printed: Mapping[str, str]) -> Iterator[Cell]:
    if slot.name == CHECKS_CELL:
        yield slot.template | {"source": "# The data of the visible checks is left out here."}
    elif slot.role in (Role.ANSWER, Role.EXPERIMENT) and slot.own:
        first, *copies = [_students(cell, printed) for cell in slot.own]
        yield slot.template | {"source": first["source"], "outputs": first.get("outputs", [])}
        yield from copies
    else:
        yield slot.template
        yield from (_students(cell, printed) for cell in slot.changed)


def _students(cell: HandedCell, printed: Mapping[str, str]) -> Cell:
    if cell.kind != "code":
        return _text(_inert(cell.source))
    if printed.get(cell.source):
        return _code(cell.source, printed[cell.source])
    # Plots are not drawn again: the marker sees the ones that the student saw.
    saved = [
        {"output_type": "display_data", "metadata": {}, "data": data}
        if "image/png" in data
        else _stream(data["text/plain"])
        for data in cell.outputs
    ]
    return _code(cell.source, "") | {"outputs": saved}


def _inert(markdown: str) -> str:
    """With a space after it, `<` starts no HTML tag, and still typesets in a formula."""
    return re.sub(r"<(?=[A-Za-z/!?])", "< ", markdown)


def _text(source: str, **metadata: Any) -> Cell:
    return {"cell_type": "markdown", "metadata": metadata, "source": source}


def _code(source: str, output: str) -> Cell:
    return {
        "cell_type": "code",
        "metadata": {},
        "execution_count": None,
        "source": source,
        "outputs": [_stream(output)] if output else [],
    }


def _stream(text: str) -> dict[str, str]:
    if len(text) > _LONGEST_OUTPUT:
        text = text[:_LONGEST_OUTPUT] + "\n… (output cut)"
    return {"output_type": "stream", "name": "stdout", "text": text}


def _verdict(result: TaskResult) -> list[dict[str, Any]]:
    if result.points is None:
        return [_stream("Not graded: see the notes at the top, and enter the points by hand.")]
    points = {"text/plain": str(result.points)}
    return [
        _stream("\n".join(result.lines())),
        {"output_type": "execute_result", "execution_count": None, "metadata": {}, "data": points},
    ]
