"""The shipped bank's size and mix."""

from pathlib import Path

import pytest

from slmcourse._bank.drawing import PUBLIC_SEED, instances
from slmcourse._bank.files import load_bank
from slmcourse._course import Course
from slmcourse.problems._model import KINDS

COURSE = Course(Path(__file__).parents[3])
SHIPPED = range(1, 19)  # an owner's own chapter needs no problems


@pytest.fixture(scope="module")
def problems():
    return load_bank(COURSE, SHIPPED)


@pytest.mark.parametrize("number", [n for n in COURSE.chapters() if n in SHIPPED])
def test_each_chapter_has_enough_for_a_sheet_an_exam_a_quiz_and_practice(problems, number):
    own = [p for p in problems if p.chapter == COURSE.chapters()[number]]
    assert len(own) >= (5 if 3 <= number <= 10 else 4)
    assert any(p.hard for p in own) and not all(p.hard for p in own)
    for purpose in ("exam", "quiz", "public"):
        drawn = [one for p in own for one in instances(p, purpose, PUBLIC_SEED, 1)]
        assert sum(any(part.form != "written" for part in one.parts) for one in drawn) >= 2, purpose


def test_a_third_are_hard_and_every_kind_is_there(problems):
    if len(problems) < 20:
        pytest.skip("too few chapters are in force for shares to mean much")
    assert 0.25 <= sum(p.hard for p in problems) / len(problems) <= 0.45
    assert {p.kind for p in problems} == set(KINDS)
    assert any(p.exam_only for p in problems)
