"""What must hold of the course's own bank."""

import subprocess
import sys
from pathlib import Path

import pytest

from slmcourse._bank.files import problem_ids
from slmcourse._course import Course

REPOSITORY = Path(__file__).parents[3]
DRAW_ALL = """
import sys, pathlib
from slmcourse._bank.drawing import PUBLIC_SEED, instances
from slmcourse._bank.files import load_bank
from slmcourse._course import Course
for problem in load_bank(Course(pathlib.Path.cwd())):
    instances(problem, "public", PUBLIC_SEED, 1)
print(sorted({"slmlib", "scipy", "matplotlib", "cvxpy", "sklearn"} & set(sys.modules)))
"""


def test_the_bank_passes_its_audit(slm, chromium, monkeypatch):
    if not problem_ids(Course(REPOSITORY)):
        pytest.skip("this course has no problems")
    monkeypatch.chdir(REPOSITORY)
    result = slm("audit", "problems")
    assert result.code == 0, result.out + result.err


def test_drawing_imports_nothing_slow():
    output = subprocess.check_output([sys.executable, "-c", DRAW_ALL], cwd=REPOSITORY, text=True)
    assert output.strip() == "[]"
