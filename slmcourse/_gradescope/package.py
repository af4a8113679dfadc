"""`slm gradescope`: a zip that grades one assignment with nothing else of the course."""

import json
from dataclasses import asdict
from pathlib import Path

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.handout import LIBRARIES, PYTHON, pinned
from slmcourse._content import package_folder
from slmcourse._course.links import link_to
from slmcourse._files import files_in, inside, zipped
from slmcourse._kit import SHARED_MODULES
from slmcourse._workflows.release import release_if_changed

_TEMPLATES = Path(__file__).parent / "templates"
_FOR_GRADING = (
    "filelock",
    "ipython",
    "jupytext",
    "landlockpy",
    "pathvalidate",
    "psutil",
    "pydantic",
    "pyseccomp",
    "threadpoolctl",
)
_LEFT_OUT = {"_packaged", "_book", "_commands", "_lms", "_marking", "_reports"}
# Gradescope's defaults are 768 MB, which the grader shares, and half a core for ten minutes.
# That is 300 s of processor time for the two runs of a submission and the grader's own work.
_MOST = {"memory_mb": 400, "submission_seconds": 100}


def autograder_zip(assignment: Assignment, *, show_results: bool) -> bytes:
    course, name = assignment.course, assignment.id
    release_if_changed(assignment)
    files = {
        script: (_TEMPLATES / script).read_text("utf-8").replace("@PYTHON@", PYTHON).encode()
        for script in ("setup.sh", "run_autograder")
    }
    files["requirements.txt"] = pinned([*LIBRARIES, *_FOR_GRADING]).encode()
    for package in ("slmlib", "slmkit", "slmcourse"):
        files |= inside(f"packages/{package}", files_in(package_folder(package), _LEFT_OUT))
    files |= inside("packages/slmkit", files_in(course.kit, [f"{m}.py" for m in SHARED_MODULES]))
    own = (course.master, course.tasks_file, course.released_notebook)
    for path in (place(name) for place in own):
        files[f"course/{path.relative_to(course.root).as_posix()}"] = path.read_bytes()
    files |= inside(f"course/solutions/{name}", assignment.files)
    # Of the settings only the grader's go along: extensions name students.
    limits = course.settings.limits.model_dump()
    limits |= {key: min(limits[key], most) for key, most in _MOST.items()}
    settings, rules = (
        "".join(f"{key} = {json.dumps(value)}\n" for key, value in section.items())
        for section in (limits, course.settings.grading.model_dump())
    )
    omit = json.dumps([f"{name}/{part}" for part in assignment.omitted])
    text = f"[course]\nomit = {omit}\n[limits]\n{settings}[grading]\n{rules}"
    files["course/course.toml"] = text.encode()
    tasks = assignment.tasks.values()
    places = {task.see for task in tasks} | {m.see for task in tasks for m in task.mistakes}
    plan = {
        "assignment": name,
        "seed": course.seed,
        "visibility": "visible" if show_results else "after_published",
        "links": {place: asdict(link_to(course, place)) for place in sorted(places)},
    }
    files["course/plan.json"] = json.dumps(plan, indent=1).encode()
    return zipped(files)
