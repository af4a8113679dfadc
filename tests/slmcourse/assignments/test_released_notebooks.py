"""Each assignment, from the hand-out to the grade."""

import ast
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from slmcourse._assignments.cells import CHECKS_CELL, cell_name
from slmcourse._assignments.variants import mistake_sources, other_solutions
from slmcourse._course import Course
from slmcourse._files import read_notebook
from slmcourse._workflows.release import is_handout_stale
from slmcourse._workflows.simulation import notebook_with
from slmkit._checks import unpack
from slmkit._compare import miss
from slmkit._plain import decode, encode
from slmkit._scoring import pack_problems, unpack_problems

REPOSITORY = Course(Path(__file__).parents[3])

# Runs notebooks where only slmkit's copy in the hand-out and the listed requirements can be found.
AS_A_STUDENT = """
import importlib.metadata as metadata, json, os, re, sys
from importlib.machinery import PathFinder
from packaging.requirements import Requirement

allowed, pending = set(), [Requirement(line.strip()).name for line in open("requirements.txt")]
while pending:
    name = re.sub("[_.]", "-", pending.pop().lower())
    if name not in allowed:
        allowed.add(name)
        needs = map(Requirement, metadata.requires(name) or ())
        pending += [r.name for r in needs if not r.marker or r.marker.evaluate({"extra": ""})]
hidden = {"slmlib", "slmcourse"} | {
    module
    for module, owners in metadata.packages_distributions().items()
    if not allowed & {re.sub("[_.]", "-", owner.lower()) for owner in owners}
} - {"slmkit", "__pycache__"}

class OnlyRequirements(PathFinder):
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return None if name in hidden else super().find_spec(name, path, target)

sys.meta_path[sys.meta_path.index(PathFinder)] = OnlyRequirements
os.environ["MPLBACKEND"] = "template"

for path in sys.argv[1:]:
    namespace = {"__name__": "__main__"}
    for cell in json.load(open(path, encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), namespace)
    import matplotlib.pyplot, slmkit
    assert slmkit.__file__.startswith(os.getcwd())
    print("figures:", len(matplotlib.pyplot.get_fignums()), "END")
"""


@pytest.fixture(scope="module", params=REPOSITORY.assignment_ids())
def room(request, new_classroom):
    return new_classroom(assignment=request.param)


def split(notebook):
    """The cells apart from the checks' data, and that data."""
    cells = [cell for cell in notebook["cells"] if cell_name(cell) != CHECKS_CELL]
    (source,) = [cell["source"] for cell in notebook["cells"] if cell_name(cell) == CHECKS_CELL]
    checks = unpack(ast.parse(source).body[-1].value.args[0].value)
    return cells, plain(checks)


def plain(value):
    return decode(encode(value, lambda f: [f.source, encode(f.constants)]), decode)


def test_the_committed_notebook_is_not_stale(room):
    cells, checks = split(read_notebook(REPOSITORY.released_notebook(room.id)))
    fresh_cells, fresh_checks = split(room.assignment.released)
    assert not is_handout_stale(REPOSITORY, room.id), f"run `slm release {room.id}`"
    assert cells == fresh_cells, f"run `slm release {room.id}`"
    for name, task in room.assignment.tasks.items():  # a solver's last digits vary by machine
        assert miss(checks[name], fresh_checks[name], task.rtol, task.atol) <= 1, name
    for file, fresh in room.assignment.public_practice.items():
        committed = REPOSITORY.released_notebook(room.id).with_name(file).read_bytes()
        pair = [plain(unpack_problems(content)) for content in (committed, fresh)]
        assert miss(*pair, 1e-6, 1e-8) <= 1, f"run `slm release {room.id}`"


def test_the_handout_runs_on_its_own_unfinished_and_finished(room, tmp_path):
    zipfile.ZipFile(room.course.handout(room.id)).extractall(tmp_path)
    (tmp_path / "finished.ipynb").write_text(json.dumps(room.notebook()))
    command = [
        sys.executable,
        "-X",
        "utf8",
        "-c",
        AS_A_STUDENT,
        f"{room.id}.ipynb",
        "../finished.ipynb",
    ]
    result = subprocess.run(command, cwd=tmp_path / room.id, capture_output=True, encoding="utf-8")
    assert (result.returncode, result.stderr) == (0, "")
    unfinished, finished, _ = result.stdout.split("END")
    count = len(room.full)
    assert f"\n0 of {count} tasks pass" in unfinished
    assert unfinished.count("not attempted") == 2 * count
    assert f"\n{count} of {count} tasks pass" in finished
    assert "Skipped" not in finished
    assert "figures: 0" not in finished


def test_the_handout_holds_no_answer_and_no_hidden_case(room):
    archive = zipfile.ZipFile(room.course.handout(room.id))
    assert not [name for name in archive.namelist() if re.search(r"tasks\.py|slmlib|seed", name)]
    texts = [archive.read(name).decode() for name in archive.namelist() if name.endswith(".py")]
    texts += [cell["source"] for cell in room.assignment.released["cells"]]
    everything = " ".join(" ".join(texts).split())
    for cell in room.assignment.cells:
        for solution in re.findall(r"### BEGIN SOLUTION\n(.*?)### END", cell["source"], flags=re.S):
            assert " ".join(solution.split()) not in everything, cell_name(cell)
    assert "hidden_points" not in everything
    _, checks = split(room.assignment.released)
    for name in room.assignment.open_tasks:
        assert not {"cases", "expected"} & checks.pop(name).keys()
        _, given = unpack_problems(archive.read(f"{room.id}/{room.id}.practice"))
        shown = {pack_problems(problem[0]) for problems in given.values() for problem in problems}
        assert shown.isdisjoint(map(pack_problems, room.assignment.suite(name).hidden.cases))
    for name, check in checks.items():
        hidden = [
            json.dumps(encode(case, repr)) for case in room.assignment.suite(name).hidden.cases
        ]
        assert not {json.dumps(encode(case, repr)) for case in check["cases"]} >= set(hidden)
        assert len(check["cases"]) == len(room.assignment.tasks[name].visible)


def test_slm_grade_judges_every_variant_as_the_audit_does(room):
    """Student k hands in the k-th mistake, or the k-th other solution, of every task."""
    tasks = room.assignment.tasks
    mistakes = {name: list(mistake_sources(task).items()) for name, task in tasks.items()}
    others = other_solutions(room.course, room.id, tasks)
    room.hand_in("master")
    room.hand_in("untouched", notebook_with(room.assignment, {}))
    wrong = range(max(map(len, mistakes.values())))
    right = range(max(map(len, others.values())))
    for k in wrong:
        room.hand_in(
            f"wrong-{k}", **{n: found[k][1] for n, found in mistakes.items() if k < len(found)}
        )
    for k in right:
        room.hand_in(f"right-{k}", **{n: [*o.values()][k] for n, o in others.items() if k < len(o)})
    room.grade()
    assert room.points("untouched") == dict.fromkeys(tasks, 0)
    for student in ("master", *(f"right-{k}" for k in right)):
        assert room.points(student) == room.full, student
    for k in wrong:
        named = {task.id: task.mistake for task in room.record(f"wrong-{k}").tasks}
        assert named == {
            n: found[k][0] if k < len(found) else None for n, found in mistakes.items()
        }
        assert all(room.points(f"wrong-{k}")[n] == room.full[n] for n in tasks if not named[n])
