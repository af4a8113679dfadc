"""A project's world, the problems that are drawn from it, and the file to practise on."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from slmcourse._assignments import fingerprints
from slmcourse._assignments.definition import in_order
from slmcourse._assignments.suites import Suite, Trial, Unfit, blaming, filled
from slmcourse._kit import Formula, Problem, encode, encode_formula, pack_problems
from slmcourse.tasks import OpenTask

PUBLIC = "public"  # the seed, and the name, of the world that may enter git


def practice_name(assignment: str) -> str:
    return f"{assignment}.practice"


def _generator(*words: str) -> np.random.Generator:
    return np.random.default_rng(int.from_bytes(hashlib.sha256("/".join(words).encode()).digest()))


def draw_world(task: OpenTask, path: Path, seed: str) -> Any:
    """The same for all tasks of a project. Renaming the function draws another."""
    with blaming(task, path):
        world = task.world(_generator(seed, path.parent.name, task.world.__name__))
        _require_plain(world, "the world")
        return world


def name_of_world(task: OpenTask, path: Path, seed: str) -> str:
    """It gives away neither the seed nor the world, and changes with either."""
    world = draw_world(task, path, seed)
    return PUBLIC if seed == PUBLIC else fingerprints.of_world(world, seed)


def draw_problems(task: OpenTask, path: Path, seed: str) -> list[list[Problem]]:
    """Those to practise on, then the hidden ones."""
    splits = []
    for split, draw in (("practice", task.practice), ("hidden", task.problems)):
        world = draw_world(task, path, seed)
        with blaming(task, path):
            drawn = list(draw(world, _generator(seed, path.parent.name, task.id, split)))
            if not drawn or not all(isinstance(problem, Problem) for problem in drawn):
                raise Unfit(f"{draw.__name__} must yield at least one Problem, and nothing else")
            _require_plain(drawn, "a problem")
            splits.append([p._replace(arguments=in_order(task, p.arguments)) for p in drawn])
    practice, hidden = ({pack_problems(p) for p in problems} for problems in splits)
    with blaming(task, path):
        if practice & hidden:
            raise Unfit("a hidden problem is a practice problem too: draw both with rng")
    return splits


def _require_plain(value: Any, what: str) -> None:
    def formula(function: Any) -> Any:
        if not isinstance(function, Formula):
            raise Unfit(f"a function in {what} must be a Formula")
        return encode_formula(function)

    if '{"opaque":' in json.dumps(encode(value, formula)):
        raise Unfit(f"{what} must be plain data, with arrays of at most a million entries")


def suite_of(task: OpenTask, splits: list[list[Any]]) -> Suite:
    """The practice problems take the place of visible cases."""
    practice, hidden = (
        Trial([dict(p[0]) for p in problems], [tuple(p[1:]) for p in problems], {})
        for problems in splits
    )
    return Suite(task, practice, hidden, [], 0)


def problems_in(trial: Trial) -> list[Problem]:
    return [Problem(case, *rest) for case, rest in zip(trial.cases, trial.expected, strict=True)]


def trivial_results(suite: Suite) -> dict[str, list[Any]]:
    forms = [problem.form for problem in problems_in(suite.hidden)]
    return {f"{n} everywhere": [filled(form, n) for form in forms] for n in (-1, 0, 1)}


def practice_file(world: str, suites: Mapping[str, Suite]) -> bytes:
    problems = {name: problems_in(suite.visible) for name, suite in suites.items()}
    return pack_problems([world, problems]).encode()
