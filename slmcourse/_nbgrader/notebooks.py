"""What nbgrader's own preprocessors make of the instructor's notebook."""

import copy
import hashlib
import json
import logging
from functools import partial
from typing import Any

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import CHECKS_CELL, Cell, cell_name
from slmcourse._errors import CourseError


def generate(assignment: Assignment, source: dict[str, Any]) -> list[list[Cell]]:
    """As stock `generate_assignment`: the gradebook's cells, then the students'.

    Importing nbgrader takes seconds. So its work is kept while only the checks' data change.
    """
    (checks,) = [cell["source"] for cell in source["cells"] if cell_name(cell) == CHECKS_CELL]
    rest = [c | {"source": ""} if cell_name(c) == CHECKS_CELL else c for c in source["cells"]]
    make = partial(_preprocessed, source | {"cells": rest}, assignment.id)
    stages = assignment.cached("released.cells", [json.dumps(rest)], make)
    for cell in [cell for cells in stages for cell in cells if cell_name(cell) == CHECKS_CELL]:
        cell["source"] = checks
        locked_code = f"{checks}codeFalseFalseTrue{CHECKS_CELL}"  # as `utils.compute_checksum`
        cell["metadata"]["nbgrader"]["checksum"] = hashlib.md5(locked_code.encode()).hexdigest()
    return stages


def _preprocessed(source: dict[str, Any], assignment: str) -> list[list[Cell]]:
    import nbformat
    from nbgrader import preprocessors as nb

    node, stages = nbformat.from_dict(copy.deepcopy(source)), []
    for steps in (
        (nb.LockCells, nb.ClearSolutions, nb.ComputeChecksums),
        (nb.ClearHiddenTests, nb.ComputeChecksums, nb.CheckCellMetadata),
    ):
        for step in (kind() for kind in steps):
            step.log = logging.getLogger("slm.release")
            try:
                node, _ = step.preprocess(node, {"nbgrader": {"assignment": assignment}})
            except (RuntimeError, nbformat.ValidationError) as error:
                raise CourseError(f"The master of {assignment}: {error}") from None
        stages.append(copy.deepcopy(node.cells))
    return stages
