"""A right answer loses nothing because the grader's machine, versions or shell are not the student's."""

import errno
import sys
import time
from pathlib import Path

import pytest

from slmcourse._assignments.cells import cell_name
from slmcourse._examining.examine import examine
from slmcourse._sandbox import workers
from slmcourse._submissions.files import read_submission

TASK = "doubled"
RIGHT = "def doubled(a):\n    return 2 * a"


def answer(above="", body="return 2 * a"):
    return f"{above}\ndef doubled(a):\n    {body}".strip()


OVERFLOW = "try:\n        np.exp(a + 1000)\n    except RuntimeWarning:\n        return 2 * a"
AS_IN_A_KERNEL = {
    "warnings_as_errors": answer("import warnings\nwarnings.filterwarnings('error')", OVERFLOW),
    "a_warning_made_an_error": answer(
        "import warnings\nwarnings.simplefilter('error')", "np.exp(a + 1000)\n    return 2 * a"
    ),
    "numpy_errors": answer(
        "np.seterr(all='raise')", OVERFLOW.replace("RuntimeWarning", "FloatingPointError")
    ),
    "module_written_by_a_magic": answer("from mine import twice", "return twice(a)"),
}
AT_THE_TOP = {
    "reset": "%reset -f",
    "uses_the_setup": "TWO = np.float64(2)",
    "module_written_by_a_magic": "%%writefile mine.py\ndef twice(a): return 2 * a",
}
# These need no saved output to be noticed.
LACKING = {
    "run_without_the_file": answer("%run helpers.py", "return twice(a)"),
    "installs_by_subprocess": answer(
        "import subprocess, sys\ntry:\n    from not_here import tqdm\nexcept ImportError:\n"
        "    subprocess.check_call([sys.executable, '-m', 'no_such_installer'])\n    from not_here import tqdm",
        "return np.array([2 * x for x in tqdm(a)])",
    ),
    "name_of_another_version": answer("from scipy.special import not_yet", "return not_yet(a)"),
    "removed_from_numpy": answer(body="return np.float_(2) * a"),
    "solver_not_installed": answer(
        "import cvxpy as cp",
        "cp.Problem(cp.Minimize(cp.abs(cp.Variable()))).solve(solver='MOSEK')\n    return 2 * a",
    ),
    "star_with_a_comment": answer("from helpers import *  # mine", "return twice(a)"),
    "guarded_import": answer(
        "try:\n    from helpers import twice\nexcept ImportError:\n    pass", "return twice(a)"
    ),
    "filled_from_a_file": answer(
        "KNOWN = {}\nKNOWN.update(eval(open('tasks/mine.txt').read()))", "return KNOWN[2] * a"
    ),
    "script_that_fails_quietly": answer(
        "open('h.py', 'w').write('import not_here')\n%run h.py", "return twice(a)"
    ),
    "own_data_file": answer("TWO = np.loadtxt('two.txt')", "return TWO * a"),
    "own_variable": answer("import os\nTWO = int(os.environ['FACTOR'])", "return TWO * a"),
    "typed_in": answer("TWO = int(input())", "return TWO * a"),
    "reset_in_the_middle": answer("%reset -f", "return np.add(a, a)"),
    "only_on_hidden_cases": answer(
        body="return 2 * a if len(a) < 3 else np.loadtxt('two.txt') * a"
    ),
}
# These look like wrong answers, and only the saved output tells that they passed.
PASSED_THERE = {
    "older_numpy": answer(body="col = np.ones((2, 1))\n    return float(col.T @ col) * a"),
    "swallowed_error": answer(
        body="try:\n        return np.loadtxt('two.txt') * a\n    except OSError:\n        return a"
    ),
    "state_of_a_deleted_cell": answer(body="return TWO * a"),
    "slower_here": answer(
        body="__import__('time').sleep(0 if len(a) < 3 else 9)\n    return 2 * a"
    ),
    "forged": answer(body="return 3 * a"),
}
WRONG = {
    "fails_on_any_machine": answer("TWO = 1 / 0", "return TWO * a"),
    "wrong_beside_a_failed_magic": answer("%run helpers.py", "return 3 * a"),
    "misspelt_beside_an_extension": answer("%load_ext not_here", "return twice(a)"),
    "typo": answer(body="return np.multiplx(a, 2)"),
    "reads_the_solutions": answer(body="return open('/solutions/tasks.py').read()"),
}


def with_output(notebook, text):
    (cell,) = [cell for cell in notebook["cells"] if cell_name(cell) == f"test_{TASK}"]
    cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": [text]}]
    return notebook


@pytest.fixture(scope="module")
def room(new_small):
    room = new_small()
    (room.root / "course.toml").write_text("[limits]\ntask_seconds = 5")
    for student, source in (AT_THE_TOP | AS_IN_A_KERNEL | LACKING | WRONG).items():
        notebook = room.notebook(doubled=RIGHT if source == AT_THE_TOP.get(student) else source)
        if student in AT_THE_TOP:
            notebook["cells"].insert(
                0, {"cell_type": "code", "metadata": {}, "source": AT_THE_TOP[student]}
            )
        room.hand_in(student, notebook)
    passed = f"✓ {TASK}: 1 of 1 checks passed\n"
    for student, source in PASSED_THERE.items():
        room.hand_in(student, with_output(room.notebook(doubled=source), passed))
    hidden_only = answer(body="return 2 * a[:2]")
    room.hand_in("wrong_on_hidden_cases", with_output(room.notebook(doubled=hidden_only), passed))
    also_earlier = room.notebook(
        doubled=answer(body="mean_hinge(a)\n    return 2 * a[:2]"),
        mean_hinge="def mean_hinge(m): return 0",
    )
    room.hand_in("two_wrong_on_hidden_cases", with_output(also_earlier, passed))
    failed = f"✗ {TASK}: 0 of 1 checks passed\n"
    room.hand_in(
        "failed_there_too", with_output(room.notebook(doubled=PASSED_THERE["forged"]), failed)
    )
    said = f"{failed}  Your code raised AttributeError in line 2: module 'numpy' has no attribute 'twice'"
    invented = room.notebook(doubled=answer(body="return np.twice(a)"))
    room.hand_in("lacking_there_too", with_output(invented, said))
    pool = "with multiprocessing.Pool(2) as pool:\n        return 2 * np.array(pool.map(float, a))"
    room.hand_in("pool", doubled=answer("import multiprocessing", pool))
    room.grade()
    return room


@pytest.mark.parametrize("student", AS_IN_A_KERNEL | AT_THE_TOP)
def test_code_runs_as_it_did_for_the_student(room, student):
    assert room.points(student) == room.full


@pytest.mark.parametrize("student", LACKING)
def test_what_is_lacking_here_goes_to_a_person_with_the_place(room, student):
    assert room.points(student) == room.full | {TASK: None}
    assert " in line " in " ".join(room.record(student).problems)


def test_a_pool_of_processes_runs_or_goes_to_a_person(room):
    assert room.points("pool")[TASK] in (None, room.full[TASK])


@pytest.mark.parametrize("student", PASSED_THERE)
def test_a_check_that_passed_only_there_goes_to_a_person_and_earns_nothing(room, student):
    assert room.points(student) == room.full | {TASK: None}
    assert f"shows {TASK} passing its checks, but here it" in room.feedback(student)


@pytest.mark.parametrize(
    "student",
    [
        *WRONG,
        "wrong_on_hidden_cases",
        "two_wrong_on_hidden_cases",
        "failed_there_too",
        "lacking_there_too",
    ],
)
def test_an_ordinary_wrong_answer_needs_no_person(room, student):
    assert room.points(student)[TASK] == 0


def test_a_full_temporary_folder_goes_to_a_person_and_is_tried_again(small, monkeypatch):
    small.hand_in("s", doubled="from mine import doubled")
    (small.course.submitted("s", small.id) / "mine.py").write_text(RIGHT)
    write_bytes = Path.write_bytes

    def nearly_full(path, data):
        if path.name == "mine.py":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", nearly_full)
        assert "s: The grader failed on it with OSError (No space left" in small.grade().out
    small.grade()
    assert small.points("s") == small.full


@pytest.mark.skipif(sys.platform != "linux", reason="Landlock is Linux's")
def test_a_container_that_refuses_landlock_is_one_without_it(small, monkeypatch):
    refuse = "import pyseccomp as s\nf = s.SyscallFilter(s.ALLOW)\nf.add_rule(s.ERRNO(1), 444)\nf.load()\n"
    monkeypatch.setattr(workers, "_START", refuse + workers._START)
    small.hand_in("s")
    assert "cannot confine the files" in small.grade().err
    assert small.points("s") == small.full


def test_at_the_deadline_of_the_machine_the_rest_goes_to_a_person(small):
    small.hand_in("s", doubled=answer(body="while True: pass"))
    with workers.Workers(small.assignment) as pool:
        pool.unconfined()
        pool.deadline = time.monotonic() + 3
        record = examine(
            small.assignment, read_submission(small.course.submitted("s", small.id), 1), pool
        ).record
    assert (
        record.points()[TASK] is None and "time for this submission ran out" in record.problems[0]
    )
