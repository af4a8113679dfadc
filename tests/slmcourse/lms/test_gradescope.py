"""The zip's own scripts, run in Gradescope's layout with only the packages that they install."""

import json
import os
import shutil
import sys
import time
import zipfile
from contextlib import suppress

import psutil
import pytest

from slmcourse._course import Course
from slmcourse._files import notebook_text

ID = "02-logistic"
GREEDY = """
import time
held = []
def logistic_hessian(w, X, y, lam):
    try:
        while True:
            held.append(np.ones(2**20))
    finally:
        time.sleep(0.3)  # for long enough to be measured
"""
pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("uv"), reason="needs Linux and uv"
)


def memory_of_each(process):
    with suppress(psutil.NoSuchProcess):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                yield member.memory_full_info().pss


def run_script(root, script):
    """Returns the peak memory of all its processes in MB, with shared pages counted once."""
    environment = os.environ | {"AUTOGRADER_ROOT": str(root), "PYTHONPATH": ""}
    environment["UV_COMPILE_BYTECODE"] = "0"  # it would take longer than all the rest
    process, peak = psutil.Popen([root / "source" / script], cwd=root, env=environment), 0
    while process.poll() is None:
        if script == "run_autograder":
            peak = max(peak, sum(memory_of_each(process)))
        time.sleep(0.1)
    assert process.returncode == 0
    return peak / 2**20


@pytest.fixture(scope="module")
def container(new_classroom, tmp_path_factory):
    extension = f"[late.extensions.{ID}]\nprivate-name = 2026-03-05 00:00:00\n"
    classroom, root = new_classroom(extension), tmp_path_factory.mktemp("autograder")
    assert classroom.slm("gradescope", ID).code == 0
    with zipfile.ZipFile(classroom.root / "uploads" / f"{ID}-gradescope.zip") as archive:
        for entry in archive.infolist():
            archive.extract(entry, root / "source")
            (root / "source" / entry.filename).chmod(entry.external_attr >> 16)
            assert b"private-name" not in archive.read(entry)
    run_script(root, "setup.sh")
    (root / "submission").mkdir()
    return classroom, root


def graded(root, content):
    (root / "submission" / "my work.ipynb").write_text(content, "utf-8")
    peak = run_script(root, "run_autograder")
    return json.loads((root / "results" / "results.json").read_bytes()), peak


def test_it_grades_within_768_mb_and_shows_no_hidden_case(container):
    classroom, root = container
    notebook = classroom.notebook(
        numerical_gradient="def numerical_gradient(f, w, h):\n    raise ValueError(w.tolist())",
        logistic_hessian=GREEDY,
        sigmoid="import clarabel  # not loaded beforehand\ndef sigmoid(z):\n"
        "    assert clarabel\n    return 0.5 * (1 + np.tanh(z / 2))",
    )
    results, peak = graded(root, notebook_text(notebook))
    print(f"\npeak memory: {peak:.0f} MB")
    assert 300 < peak < 768
    tests = {test["name"]: test for test in results["tests"]}
    expected = classroom.full | {"numerical_gradient": 0, "logistic_hessian": 0}
    assert {name: test["score"] for name, test in tests.items()} == expected
    assert {test["visibility"] for test in tests.values()} == {"after_published"}
    assert "ValueError" in tests["numerical_gradient"]["output"]
    suite = classroom.assignment.suite("numerical_gradient")
    hidden = {str(w) for case in suite.hidden.cases for w in case["w"]}
    telling = [number for number in hidden if len(number) > 10]
    assert telling and not any(number in json.dumps(results) for number in telling)


def test_both_runs_of_a_submission_fit_half_a_core_for_ten_minutes(container):
    limits = Course(container[1] / "source" / "course").settings.limits
    assert 2 * (limits.submission_seconds + limits.task_seconds) < 0.5 * 600 - 60


def test_a_damaged_file_is_not_passed_off_as_a_zero(container):
    results, _ = graded(container[1], '{"cells": [')
    assert results["extra_data"]["status"] == "needs_review"
    assert "NOT GRADED" in results["output"] and "cut off" in results["output"]
