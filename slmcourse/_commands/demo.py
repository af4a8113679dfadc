import ast
import io
import json
import random
import shutil
from argparse import Namespace
from collections.abc import Callable
from contextlib import chdir, redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any

from slmcourse._arguments import parse
from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.handout import is_project
from slmcourse._assignments.variants import other_solutions
from slmcourse._bank.files import in_ranges
from slmcourse._commands.book import build_book
from slmcourse._commands.grade import grade_and_report
from slmcourse._content import content_root, copy_content
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._files import notebook_text
from slmcourse._reports.page import write_report
from slmcourse._workflows.class_data import class_data
from slmcourse._workflows.prerequisites import check_outline
from slmcourse._workflows.release import release
from slmcourse._workflows.simulation import (
    hand_in,
    notebook_with,
    simulated_answers,
    simulated_writing,
)

_LAB = "02-logistic"  # unless the outline omits it
_CHAPTER = 7  # or else the last before it
_FOLDER = "slm-demo"
_MARKER = ".made-by-slm-demo"


def _fresh_copy(source: Path, folder: Path) -> Course:
    if folder.exists():
        if not (folder / _MARKER).is_file():
            raise CourseError(f"{folder} exists and was not made by `slm demo`. Move it away.")
        for entry in folder.iterdir():
            if entry.is_dir() and entry.name != "_build":  # the book's cache saves minutes
                shutil.rmtree(entry)
            elif entry.is_file() and entry.name != _MARKER:
                entry.unlink()
    folder.mkdir(exist_ok=True)
    (folder / _MARKER).touch()
    copy_content(source, folder)
    return Course(folder)


def _correct_answers(assignment: Assignment, choose: Callable[..., str]) -> dict[str, str]:
    """The longest or the shortest of the other correct solutions."""
    others = other_solutions(assignment.course, assignment.id, assignment.tasks)
    masters = assignment.master_answers
    return {task: choose(others[task].values(), key=len, default=masters[task]) for task in masters}


def _with_other_names(source: str) -> str:
    """A copy as a student might disguise it: its local variables are renamed."""
    tree = ast.parse(source)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    parameters = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    local = {name.id for name in names if isinstance(name.ctx, ast.Store)} - parameters
    for name in [name for name in names if name.id in local]:
        name.id = f"my_{name.id}"
    return ast.unparse(tree)


def _simulate(assignment: Assignment) -> None:
    rng = random.Random(1)

    def with_writing(answers: dict[str, str]) -> dict[str, Any]:
        return notebook_with(assignment, answers, simulated_writing(assignment, rng))

    for number in range(1, 13):
        notebook = with_writing(simulated_answers(assignment, rng))
        hand_in(assignment, f"simulated-{number:02}", notebook)
    original = _correct_answers(assignment, max)
    copy = {task: _with_other_names(source) for task, source in original.items()}
    hand_in(assignment, "simulated-original", with_writing(original))
    hand_in(assignment, "simulated-copy", with_writing(copy))
    perfect = with_writing(assignment.master_answers)
    hand_in(assignment, "simulated-all-correct", perfect)
    hand_in(assignment, "simulated-untouched", assignment.handed_out)
    hand_in(assignment, "simulated-cut-off-file", notebook_text(perfect)[:5000])
    correct = with_writing(_correct_answers(assignment, min))
    stripped = [cell | {"metadata": {}, "id": str(i)} for i, cell in enumerate(correct["cells"])]
    hand_in(assignment, "simulated-metadata-lost", correct | {"cells": stripped})


def _papers(demo: Course, chapters: list[int]) -> dict[str, Path]:
    """What needs Chromium or a bank is left out where there is none."""
    examined, last = in_ranges(chapters), chapters[-1]
    commands = {
        f"sheet tutorial --chapters {last}": {"a tutor's sheet": "sheets/tutorial/tutor.pdf"},
        f"exam midterm --chapters {examined} --forms 1 --minutes 45": {
            "an exam": "exams/midterm/A.pdf",
            "its key": "exams/midterm/A-key.pdf",
        },
        f"quiz check --chapters {last} --format moodle --variants 3": {
            "a quiz for Moodle": "uploads/check-moodle.xml"
        },
    }
    made: dict[str, Path] = {}
    print("\nDrawing from the bank of problems.")
    for line, files in commands.items():
        print(f"  slm {line}", flush=True)
        arguments = parse(line.split())
        try:
            with chdir(demo.root), redirect_stdout(io.StringIO()):
                import_module(f"slmcourse._commands.{arguments.command}").run(arguments)
        except CourseError as error:
            print(f"    Left out: {error}")
        else:
            made |= {what: demo.root / name for what, name in files.items()}
    return made


def _site(course: Course, chapter: str) -> dict[str, Path]:
    print("\nBuilding the book and the slides. The first time, this takes minutes.", flush=True)
    index = build_book(course)
    return {"the book": index, "a lecture's slides": index.parent / "slides" / f"{chapter}.html"}


def run(arguments: Namespace) -> None:
    try:
        course: Course | None = Course.around(Path.cwd())
    except CourseError:
        course = None
    if course and (course.root / _MARKER).is_file():
        raise CourseError("This is the demo's own folder. Run `slm demo` in the folder above.")
    home = course.root if course else Path.cwd()
    source = course or Course(content_root())
    check_outline(source)
    labs = sorted(source.assignment_ids(), key=lambda name: name != _LAB)
    name = source.resolve(arguments.id or [*labs, _LAB][0])
    demo = _fresh_copy(source.root, home / _FOLDER)
    site = (course or demo).root / "_build" / "html"
    own = source.settings.course.model_dump(include={"title", "instructor", "omit"})
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in own.items()]
    lines = ["[course]", *lines, "[book]", f"url = {json.dumps(site.as_uri())}", ""]
    (demo.root / "course.toml").write_text("\n".join(lines), "utf-8")
    print("Grading a simulated class.", flush=True)
    assignment = Assignment(Course(demo.root), name)
    with class_data(assignment.course):
        release(assignment)
        _simulate(assignment)
        report = write_report(grade_and_report(assignment, jobs=arguments.jobs))
    projects = [demo.released_notebook(name) for name in labs if is_project(demo, name)]
    to_open = {
        "a student's notebook": demo.released_notebook(assignment.id),
        **({"a project": projects[0]} if projects else {}),
        "feedback": demo.feedback("simulated-01", assignment.id),
        "the class report": report,
    }
    if not arguments.no_book:
        ids = source.chapters()
        chapters = [number for number in ids if number <= _CHAPTER] or [*ids][:1]
        to_open |= _papers(demo, chapters) if chapters else {}
        to_open = _site(course or demo, ids[chapters[-1]] if chapters else "") | to_open
    print("\nTo open:")
    for what, path in to_open.items():
        if path.is_file():
            print(f"  {what + ':':22}{path}")
    attempt = demo.submitted("simulated-01", name).relative_to(demo.root) / f"{name}.ipynb"
    print(f"In {demo.root}, try `slm status`, `slm mark {name}` and `slm try {attempt}`.")
