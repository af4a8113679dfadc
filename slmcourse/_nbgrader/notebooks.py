"""What nbgrader's own preprocessors make of the instructor's notebook."""

import copy
import logging
from typing import Any

from slmcourse._errors import CourseError


def generate(source: dict[str, Any], assignment: str) -> list[list[dict[str, Any]]]:
    """As stock `generate_assignment`: the gradebook's cells, then the students'."""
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
