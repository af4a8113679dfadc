"""An assignment as one command sees it: tasks, cases and notebooks, each read once."""

import ast
import json
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from typing import Any

from slmcourse._assignments import fingerprints
from slmcourse._assignments.cells import Cell, Role, cell_name, part_of, role_of, without_markers
from slmcourse._assignments.definition import load_tasks
from slmcourse._assignments.examples import (
    FIRST_DRAWS,
    FURTHER_DRAWS,
    Example,
    draw_examples,
    solve,
)
from slmcourse._assignments.master import check_master, read_master, with_goals
from slmcourse._assignments.omissions import without_parts
from slmcourse._assignments.suites import Suite, blaming, build_suite, pack_suite, restore_suite
from slmcourse._assignments.versions import Versions, read_versions
from slmcourse._assignments.worlds import (
    PUBLIC,
    draw_problems,
    name_of_world,
    practice_file,
    practice_name,
    suite_of,
)
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._files import digest, files_in, inside, read_notebook, write_atomically
from slmcourse._kit import decode, encode, pack_problems, unpack_problems, world_mark
from slmcourse.tasks import OpenTask, Task


def files_handed_out(course: Course, assignment: str) -> dict[str, bytes]:
    """What students get beside the notebook: the contents of the assignment's `data` folder."""
    return inside("data", files_in(course.master(assignment).with_name("data")))


class Assignment:
    def __init__(self, course: Course, name: str) -> None:
        self.course = course
        self.id = course.resolve(name)
        if not course.master(self.id).is_file():
            raise CourseError(f"solutions/{self.id}/{self.id}.py is missing.")
        self.omitted = course.outline.omitted_parts(self.id)
        self._all_tasks = load_tasks(course, self.id)
        self.tasks = _in_force(self.id, self._all_tasks, self.omitted)
        # An omitted one keeps its practice problems, on which experiments may still run.
        self.all_open_tasks = {n: t for n, t in self._all_tasks.items() if isinstance(t, OpenTask)}
        self.open_tasks = {n: t for n, t in self.all_open_tasks.items() if n in self.tasks}
        self.files = files_handed_out(course, self.id)
        self.text_fingerprint = fingerprints.of_text(course, self.id, self.files)
        self._suites: dict[str, Suite] = {}
        self._examples: dict[str, list[Example]] = {}
        self._solving = threading.Lock()

    def cached(self, name: str, inputs: list[str | bytes], make: Callable[[], Any]) -> Any:
        """What `make` returns, kept as JSON for as long as `inputs` and the software stay."""
        folder = self.course.cache / self.id
        path = folder / f"{name}-{digest([self.software, *inputs])}.json"
        with suppress(OSError, ValueError):
            return json.loads(path.read_bytes())
        value = make()
        if self.course.cache.parent.is_dir():
            for outdated in folder.glob(f"{name}-*.json"):
                outdated.unlink(missing_ok=True)
            write_atomically(path, json.dumps(value))
        return value

    @cached_property
    def software(self) -> str:
        return fingerprints.of_software(self.course)

    @cached_property
    def master_cells(self) -> list[Cell]:
        """As written, with the parts that the outline omits."""
        path = self.course.master(self.id)
        cells = self.cached("master.cells", [path.read_bytes()], lambda: read_master(path))
        check_master(path, cells, self._all_tasks)
        return cells

    @cached_property
    def cells(self) -> list[Cell]:
        cells = with_goals(self.master_cells, self.all_open_tasks, self.omitted)
        # No later task needs these, and the answer to an open one would give earlier ones away.
        last = takewhile(self.omitted.__contains__, reversed(self._all_tasks))
        return without_parts(cells, self.omitted, self.all_open_tasks.keys() & last)

    def suite(self, task_id: str) -> Suite:
        if task_id not in self._suites:
            task, path, seed = (
                self._all_tasks[task_id],
                self.course.tasks_file(self.id),
                self.course.seed,
            )
            if not seed:
                raise CourseError(".slm/seed is missing or empty. `slm status` has the remedy.")
            inputs = [fingerprints.of_recipe(task, path), seed, *self._other_sources]
            if isinstance(task, OpenTask):
                data = self.cached(
                    task_id, inputs, lambda: pack_problems(draw_problems(task, path, seed))
                )
                self._suites[task_id] = suite_of(task, unpack_problems(data))
            else:
                data = self.cached(
                    task_id, inputs, lambda: pack_suite(build_suite(task, path, seed))
                )
                self._suites[task_id] = restore_suite(task, path, seed, data)
        return self._suites[task_id]

    @cached_property
    def world(self) -> str:
        """The name of a project's world in this course: the public one, until there is a seed."""
        task, path = next(iter(self.open_tasks.values())), self.course.tasks_file(self.id)
        return name_of_world(task, path, self.course.seed or PUBLIC)

    @cached_property
    def practice(self) -> dict[str, bytes]:
        """A project's file to practise on, by its name. It must stay out of git."""
        if not (self.open_tasks and self.course.seed):
            return self.public_practice
        suites = {name: self.suite(name) for name in self.all_open_tasks}
        return {practice_name(self.id): practice_file(self.world, suites)}

    @cached_property
    def public_practice(self) -> dict[str, bytes]:
        path, tasks = self.course.tasks_file(self.id), self.all_open_tasks
        suites = {name: suite_of(t, draw_problems(t, path, PUBLIC)) for name, t in tasks.items()}
        return {practice_name(self.id): practice_file(PUBLIC, suites)} if tasks else {}

    @cached_property
    def handed_out(self) -> dict[str, Any]:
        """The released notebook as it travels: a project's names the course's own world."""
        if not self.open_tasks:
            return self.released
        marks = world_mark(PUBLIC), world_mark(self.world)
        cells = [c | {"source": c["source"].replace(*marks)} for c in self.released["cells"]]
        return self.released | {"cells": cells}

    def examples(self, task_id: str) -> list[Example]:
        """Public cases of every kind that the hidden ones have."""
        return self._solved(f"{task_id}.examples", self.tasks[task_id], FIRST_DRAWS, ())

    def further_examples(self, task_id: str, kinds: Collection[str]) -> list[Example]:
        """Many more of these kinds, for an error that is rare."""
        task = self.tasks[task_id]
        chosen = [(i, group.name) for i, group in enumerate(task.hidden) if group.name in kinds]
        found = (self._solved(f"{task_id}.{i}", task, FURTHER_DRAWS, [kind]) for i, kind in chosen)
        return [example for examples in found for example in examples]

    def _solved(self, name: str, task: Task, draws: range, kinds: Collection[str]) -> list[Example]:
        path = self.course.tasks_file(self.id)
        with self._solving:
            if name not in self._examples:
                with blaming(task, path):
                    drawn = draw_examples(task, draws, kinds)
                    inputs = [fingerprints.of_recipe(task, path), *self._other_sources]
                    results = self.cached(
                        name, inputs, lambda: encode([solve(task, c) for _, c in drawn])
                    )
                rows = zip(drawn, decode(results), strict=True)
                self._examples[name] = [Example(*row, due) for row, due in rows if due is not None]
        return self._examples[name]

    @cached_property
    def _other_sources(self) -> list[str | bytes]:
        """What `tasks.py` may read: the files beside it."""
        own = (f"{self.id}.py", f"{self.id}.ipynb", "tasks.py", "worked.md")
        return [*files_in(self.course.master(self.id).parent, own).values()]

    @cached_property
    def task_fingerprints(self) -> dict[str, str]:
        setting = digest([*map(_without_comments, self.setup), *self.files, *self.files.values()])
        path = self.course.tasks_file(self.id)
        return {task: fingerprints.of_task(self.suite(task), path, setting) for task in self.tasks}

    @cached_property
    def parts(self) -> dict[str, float]:
        """The points of the tasks and written questions, in the notebook's order."""
        return {
            part: self.tasks[part].points
            if part in self.tasks
            else c["metadata"]["nbgrader"]["points"]
            for c in self.cells
            if (part := part_of(c))
        }

    @cached_property
    def questions(self) -> dict[str, float]:
        return {part: points for part, points in self.parts.items() if part not in self.tasks}

    @property
    def setup(self) -> list[str]:
        return [cell["source"] for cell in self.cells if role_of(cell) is Role.SETUP]

    @property
    def master_answers(self) -> dict[str, str]:
        return {cell_name(c): without_markers(c) for c in self.cells if cell_name(c) in self.tasks}

    @property
    def omitted_answers(self) -> dict[str, str]:
        names = self._all_tasks.keys() - self.tasks.keys()
        return {
            cell_name(c): without_markers(c) for c in self.master_cells if cell_name(c) in names
        }

    @property
    def ruled_out(self) -> list[str]:
        return sorted({rule for task in self.tasks.values() for rule in task.ruled_out})

    def section_for(self, part: str) -> str:
        """The place in the book for a task. A question gets the chapter of the task before it."""
        if part in self.tasks:
            return self.tasks[part].see
        earlier = [name for name in takewhile(part.__ne__, self.parts) if name in self.tasks]
        return self.tasks[(earlier or list(self.tasks))[-1]].see.partition("#")[0]

    def advice(self, task_id: str, mistake: str | None) -> tuple[str | None, str]:
        """The sentence on a named mistake, and the place in the book to see."""
        task = self.tasks[task_id]
        found = (m for m in task.mistakes if m.function.__name__ == mistake)
        return next(((m.says, m.see) for m in found), (None, task.see))

    @cached_property
    def released(self) -> dict[str, Any]:
        """The students' notebook, as it was last released."""
        try:
            return read_notebook(self.course.released_notebook(self.id))
        except (FileNotFoundError, ValueError):
            raise CourseError(
                f"exercises/{self.id}/{self.id}.ipynb is missing or damaged. "
                f"`slm release {self.id}` makes it again."
            ) from None

    @cached_property
    def earlier_text(self) -> set[str]:
        """Digests of the text and experiments of all hand-outs so far, which students may hold."""
        path = self.course.earlier_text(self.id)
        return set(path.read_text("utf-8", "replace").split()) if path.is_file() else set()

    @cached_property
    def versions(self) -> Versions:
        return read_versions(self.course.earlier_handouts(self.id))

    @property
    def retired(self) -> dict[str, str]:
        """The master's answers to removed tasks, which students' other answers may still call."""
        answers = self.versions.answers | self.omitted_answers
        return {task: code for task, code in answers.items() if task not in self.tasks}


def _in_force(name: str, tasks: dict[str, Task], omitted: Collection[str]) -> dict[str, Task]:
    kept = {task.id: task for task in tasks.values() if task.id not in omitted}
    if not kept:
        raise CourseError(f'course.toml omits every task of {name}. Omit "{name}" itself.')
    is_open = {task.id for task in tasks.values() if isinstance(task, OpenTask)}
    if is_open and is_open.isdisjoint(kept):
        raise CourseError(f'course.toml omits every open task of {name}. Omit "{name}" itself.')
    for task in kept.values():
        for used in [used for used in task.uses if used in omitted]:
            raise CourseError(
                f"course.toml omits {name}/{used}, which {task.id} uses. "
                f'Keep it, or omit "{name}/{task.id}" too.'
            )
    return kept


def _without_comments(source: str) -> str:
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return source
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.unparse(tree)
