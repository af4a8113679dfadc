"""Credit by parts, failing inputs and hints, on an instructor's own task."""

import html
import re

import numpy as np
import pytest

from slmcourse._assignments.mutants import mutants
from slmcourse._workflows.audit import MUTANTS, audit

TASKS = """

def lists(size):
    return lambda rng: ({"a": rng.normal(size=size).round(2)} for _ in range(3))


def rarely_large(rng):
    yield {"a": np.array([123.456, 654.321])}
    yield {"a": rng.uniform(1, 2, 3) * (1000 if rng.random() < 0.1 else 1)}


@task(
    points=6,
    see="notation",
    visible=[{"a": np.array([0.0, 3.0])}],
    hidden=[Group("short", lists(2)), Group("long", lists(9)), Group("large", rarely_large)],
    parts=("the sum", "the squares", "the flag"),
)
def summary_of(a):
    return a.sum(), a**2, 1
"""
CELLS = """# %% nbgrader={"grade_id": "summary_of", "solution": true}
def summary_of(a):
    ### BEGIN SOLUTION
    return np.sum(a), a * a, 1
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_summary_of", "grade": true}
check("summary_of")

# %% [markdown]
# ## Written"""
ANSWERS = {
    "one_part_wrong": "return a.sum(), -a * a, 1",
    "two_parts_wrong": "return a.mean(), -a * a, 1",
    "trivial": "return 0, 0 * a, 1",
    "long_only": "return a[:5].sum(), a * a, 1",
    "large_only": "return a.clip(max=100).sum(), a * a, 1",
    "visible_only": "return a.sum(), a * a / (a != 0), 1",
    "alters": "total = a.sum()\n    a *= a\n    return total, a, 1",
    "hangs": "while len(a) > 5: pass\n    return a.sum(), a * a, 1",
    "after_an_error": "return doubled(a).sum(), a * a, 1",
}
SPY = "def doubled(a):\n    return 3 * a"


@pytest.fixture(scope="module")
def room(new_small):
    room = new_small()
    with room.course.tasks_file(room.id).open("a") as file:
        file.write(TASKS)
    room.edit_master("# %% [markdown]\n# ## Written", CELLS)
    (room.root / "course.toml").write_text("[limits]\ntask_seconds = 2")
    assert room.slm("release", room.id).code == 0
    room = type(room)(room.root, room.id)
    for student, body in ANSWERS.items():
        earlier = {"doubled": SPY} if student == "after_an_error" else {}
        room.hand_in(student, summary_of=f"def summary_of(a):\n    {body}", **earlier)
    room.grade()
    return room


def card(room, student):
    found = re.search(r'<section id="summary_of".*?</section>', room.feedback(student), flags=re.S)
    return html.unescape(found[0])


def test_a_nearer_answer_earns_more_and_a_free_part_nothing(room):
    students = ("one_part_wrong", "two_parts_wrong", "trivial")
    assert [room.points(student)["summary_of"] for student in students] == [2, 0, 0]
    assert "Always right, within the tolerance: the sum, the flag. Wrong: the squares." in card(
        room, "one_part_wrong"
    )
    assert "the squares has the opposite sign" in card(room, "one_part_wrong")


def test_an_answer_that_fails_a_check_does_not_earn_full_marks(room):
    assert room.points("visible_only")["summary_of"] == 4.5
    assert "fails a check in the notebook" in card(room, "visible_only")


@pytest.mark.parametrize("student", [s for s in ANSWERS if s not in ("alters", "hangs")])
def test_the_input_that_is_shown_can_be_pasted_and_fails(room, student):
    code = re.search(r'<pre class="paste"[^>]*>(.*?)</pre>', card(room, student), flags=re.S)[1]
    a = eval(code, {"np": np, "summary_of": lambda a: a})
    namespace = {"np": np, "doubled": lambda a: 2 * a}
    exec(f"def summary_of(a):\n    {ANSWERS[student]}", namespace)
    with np.errstate(all="ignore"):
        total, squares, _ = namespace["summary_of"](a)
    assert not (np.isclose(total, a.sum()) and np.allclose(squares, a * a))
    assert len(a) == {"long_only": 9, "large_only": 3}.get(student, 2)


def test_no_hidden_case_is_shown_even_if_every_seed_draws_it(room):
    hidden = room.assignment.suite("summary_of").hidden.cases
    for student in ANSWERS:
        assert not any(str(case["a"].tolist()) in card(room, student) for case in hidden)
    assert all(123.456 not in e.case["a"] for e in room.assignment.examples("summary_of"))


def test_code_that_hangs_is_shown_the_input_on_which_it_does(room):
    assert re.search(r"stopped while working on a = \[([^,]+,){8}", card(room, "hangs"))


def test_beside_the_courses_code_nothing_that_an_answer_returns_is_quoted(room):
    assert "you returned" not in card(room, "after_an_error")
    assert "is 2 times the right one" in card(room, "after_an_error")


def test_the_course_decides_what_a_changed_argument_costs(room):
    assert "changes its argument a," in card(room, "alters")
    assert room.points("alters")["summary_of"] == 6
    with (room.root / "course.toml").open("a") as file:
        file.write("\n[grading]\npercent_for_changed_argument = 25")
    assert [s for s, row in room.export().items() if not row["score"]] == ["alters", "hangs"]
    room.grade("--student", "alters")
    assert room.points("alters")["summary_of"] == 4.5 and "costs 25%" in card(room, "alters")


def test_an_answer_cannot_keep_a_stand_in_for_its_second_look(small):
    thief = "def doubled(a):\n    global stolen\n    stolen = mean_hinge\n    return 0 * a"
    notebook = small.notebook(mean_hinge="def mean_hinge(m):\n    return later(m)", doubled=thief)
    notebook["cells"].append(
        {"cell_type": "code", "metadata": {}, "source": "def later(m):\n    return stolen(m)"}
    )
    small.hand_in("thief", notebook)
    small.grade()
    assert not small.points("thief")["mean_hinge"]


def test_mutants_differ_from_the_solution_in_one_place():
    changes = [mutant.change for mutant in mutants("def f(x: int):\n    return max(x, 1) < -x")]
    assert {"`max` to `min` in line 2", "`1` to `2` in line 2", "`-x` to `x` in line 2"} < set(
        changes
    )
    assert len(changes) == len(set(changes)) == 5


def test_the_audit_finds_a_mutant_that_only_a_larger_draw_catches(small):
    seeds = [(f"seed {n}", str(n)) for n in range(3)]
    assert not audit(small.root, small.id, seeds, once=False)["doubled"].problems
    small.edit_tasks(
        "rng.normal(size=size)}", "rng.normal(size=size) + 50 * (rng.random() < 0.15)}"
    )
    small.edit_master("return a + a", "return np.where(a > 20, 2 * a, a + a)")
    tally = audit(small.root, small.id, seeds, once=False)["doubled"]
    assert tally.good[MUTANTS] < tally.total[MUTANTS]
    assert "`2` to `3` in line 3 earns full marks, but is wrong on some cases" in " ".join(
        tally.problems
    )
