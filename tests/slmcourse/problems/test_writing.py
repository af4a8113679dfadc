"""Writing a problem: the helpers, the split by purpose, and the audit's power to find a fault."""

import io
import re
import xml.etree.ElementTree as ET
from fractions import Fraction as F

import numpy as np
import pytest
from matplotlib.image import imread

from slmcourse._bank.audit import add_tex_errors, audit, stray_files
from slmcourse._bank.browser import as_png
from slmcourse._bank.drawing import instances
from slmcourse._bank.files import load, problem_ids
from slmcourse._bank.text import as_html, filled
from slmcourse.problems import Plot, signed_sum, solve, tex, vector

NAME = "01-one/a"
CHECK = "[svm.hard_margin_dual([[p], [q]], [1, -1]).alpha[0]]"
QUICK = (CHECK, "[2 / (p - q) ** 2]")
FIXED = ("at <<p>> from a negative one at <<q>>", "from a negative one")
CHOICE = (
    "    statement =",
    """    from slmcourse.problems import choice
    part = choice("?", "yes", solution="So.", marks=[(3, "All.")], slips=[("no", "No.")])
    statement =""",
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$3 - <<a>>$", "$3 - (-2)$"),
        ("$<<a>>^2 + <<h>>^2 = <<a>>$", r"$(-2)^2 + (\tfrac{1}{2})^2 = -2$"),
        (r"$4 \cdot <<a>>$, $2<<n>>$, $e^<<a>>$", r"$4 \cdot (-2)$, $2(12)$, $e^{-2}$"),
        ("<<n>> points at <<a>> and <<(a, h)>>", r"12 points at $-2$ and $(-2, \tfrac{1}{2})$"),
        ("\n    So\n    $$1\n    - <<n>>$$\n    ", "So\n$$1 - 12$$"),
    ],
)
def test_a_gap_gets_the_brackets_that_it_needs(text, expected):
    assert filled(text, lambda gap: eval(gap, {"a": -2, "h": F(1, 2), "n": 12})) == expected


def test_a_number_that_starts_a_line_opens_no_list():
    assert (
        as_html(filled("The rank is\n<<n>>. Hence", lambda _: 1))
        == "<p>The rank is\n1. Hence</p>\n"
    )


def test_problems_are_shown_for_a_range_of_chapters(bank, slm):
    for name in ("01-one/a", "02-two/b", "04-four/c"):
        bank.add(name)
    assert re.findall(r"\((\d\d-\w+/\w):", slm("problems", "2-4").out) == ["02-two/b", "04-four/c"]


def test_sums_and_values_are_set_as_by_hand():
    assert signed_sum([1, -3, 0, 2], ["x", "y", "z", ""]) == "x - 3y + 2"
    assert signed_sum([0, -1, F(-1, 2), 1], ["x", "y", "z", ""]) == r"-y - \tfrac{1}{2}z + 1"
    assert (signed_sum([0], ["x"]), signed_sum([-1, 0, -2])) == ("0", "-1 + 0 - 2")
    assert [tex(v) for v in (100.0, -1e-9, 0.6931, np.array([1, -2]))] == [
        "100",
        "0",
        "0.693",
        "(1, -2)",
    ]
    assert tex([[1, 2], [3, 4]]) == r"\begin{pmatrix} 1 & 2 \\[2pt] 3 & 4 \end{pmatrix}"
    part = vector("?", r"\mathbf{w}", (1, 2), solution="So.", marks=[(1, "All.")])
    assert part.entries == ["w_{1}", "w_{2}"]
    assert as_html("$a<b$ <b>") == '<p><span class="math">\\(a&lt;b\\)</span> &lt;b&gt;</p>\n'


def test_solve_agrees_with_numpy():
    for matrix in np.random.default_rng(0).integers(-1, 3, (60, 3, 3)):
        if abs(np.linalg.det(matrix)) > 0.5:
            ours = np.array(solve(matrix.tolist(), [1, 2, 3]), float)
            assert np.allclose(ours, np.linalg.solve(matrix, [1, 2, 3]))


def statements(problem, purpose, seed):
    return {instance.statement for instance in instances(problem, purpose, seed, 1000)}


def test_no_instance_serves_two_purposes_under_any_seed_or_wording(bank):
    problem = load(bank, bank.add(NAME))
    exam, quiz, public = (
        statements(problem, purpose, "one") | statements(problem, purpose, "two")
        for purpose in ("exam", "quiz", "public")
    )
    assert min(map(len, (exam, quiz, public))) > 10
    assert not exam & quiz and not exam & public and not quiz & public
    reworded = load(bank, bank.add(NAME, ("A hard", "The hard")))
    assert not {s.replace("The", "A") for s in statements(reworded, "exam", "x")} & (quiz | public)


@pytest.mark.parametrize(
    ("edits", "purposes"),
    [
        ([("marks=3", "marks=3, exam_only=True")], ["exam"]),
        ([("marks=3", "marks=3, exam_only=True"), FIXED], ["exam"]),
        ([FIXED], ["public"]),
    ],
)
def test_exam_only_and_unvarying_problems_have_one_purpose(bank, edits, purposes):
    problem = load(bank, bank.add(NAME, *edits))
    assert [p for p in ("exam", "quiz", "public") if instances(problem, p, "s", 1)] == purposes


def test_the_manuals_example_is_sound_and_a_broken_formula_is_not(bank, chromium):
    broken = bank.add("01-one/b", QUICK, (r"\frac12(", r"\fraq12("))
    findings = [audit(bank, name, 1) for name in (bank.add(NAME), broken)]
    add_tex_errors(findings)
    assert findings[0].faults == [] and findings[0].checked == 8
    assert r"Undefined control sequence \fraq" in findings[1].faults[0]


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ([("Fraction(2,", "Fraction(4,")], "(a) disagrees with check()"),
        ([(QUICK[1], "[{alpha, -alpha}]")], "(a) is not unique"),
        ([CHOICE, (QUICK[1], '[{"yes", "no"}]')], "(a) is not unique"),
        ([CHOICE, (QUICK[1], '["yes"]')], "the set of all options"),
        ([(QUICK[1], "[]")], "check() lists 0 answers"),
        ([(QUICK[1], "[1 / 0]")], "line 13: ZeroDivisionError"),
        ([("alpha / 2,", "alpha + Fraction(1, 900),")], "slip 1 of (a) gives the right answer"),
        ([("Fraction(2, (p - q) ** 2)", "2 / (p - q) ** 2")], "untidy"),
        ([("Fraction(2, (p - q) ** 2)", "Fraction(p, 97) + 1")], "untidy"),
        ([("-6, 6", "0, 5")], "computing needs 50"),
        ([("at <<q>>", "somewhere")], "one question has two answers"),
        ([("statement = ", "statement = f"), ("at <<q>>", "at {q}")], "not in any <<gap>>"),
        ([("marks=3", "marks=4")], "add up to 3, not 4"),
        ([("<<p>> - <<q>>", "<<p>> + -3")], "two signs in a row"),
        ([(r"$2\alpha", r"$<<q>>\alpha")], "coefficient of 0 or 1"),
        ([(r"alpha^2$", "alpha^2")], "outside a formula"),
        ([('solution=r"', 'solution="')], "needs an r"),
        ([("<<q>>)", "<<r>>)")], "line 19: <<r>> cannot be filled in"),
        ([("def draw(rng):", "def draw(rng)")], "line 5: SyntaxError"),
        ([("minutes=4, ", "")], "line 4: TypeError: problem() missing 1 required"),
        ([('"computing"', '"sums"')], "line 4: ValueError: kind is 'sums'"),
        ([("        marks=[", "        # [")], "line 15: TypeError: number() missing"),
        ([("> 1)", "> 99)")], "need(...) rejects them all"),
        ([("@problem", "# ")], "one function under @problem"),
        ([("return Instance", "Instance")], "must return an Instance"),
        ([("    need(", "    import slmlib\n    need(")], "line 7 imports slmlib"),
        ([("    p, q = rng", "    import random\n    p, q = random")], "draw with rng alone"),
    ],
)
def test_the_audit_names_the_file_and_the_fault(bank, edits, words):
    faults = audit(bank, bank.add(NAME, QUICK, *edits), 1).faults
    assert any(words in fault for fault in faults), faults
    assert all(fault.startswith(f"solutions/problems/{NAME}.py") for fault in faults)


def test_the_bank_follows_the_outline(bank, slm):
    for name in (NAME, "02-two/b", "03-mistyped/c"):
        bank.add(name)
    (bank.root / "course.toml").write_text('[course]\nomit = ["02-two"]')
    assert problem_ids(bank) == [NAME]
    assert [line.split(":")[0] for line in stray_files(bank)] == [
        "solutions/problems/03-mistyped/c.py"
    ]
    assert "Answer: $\\alpha = " in slm("problems", "1").out
    assert NAME in slm("problems", "01-one/aa").err


def test_a_figure_puts_a_point_where_it_belongs_and_hides_its_solution(chromium):
    plot = Plot('A "point" <here>.', (0, 4), (0, 4))
    plot.points([(1, 3)], "positive")
    plot.solution()
    plot.points([(3, 1)], "positive")
    assert ET.fromstring(plot.svg()).get("aria-label") == 'A "point" <here>.'
    pictures = [imread(io.BytesIO(png)) for png in as_png([plot.svg(), plot.svg(solved=True)])]
    # At twice the size a unit is 120 pixels, and the axes begin at (100, 24).
    blue = [[p[y, x, 2] - p[y, x, 0] > 0.5 for x, y in ((220, 144), (460, 384))] for p in pictures]
    assert blue == [[True, False], [True, True]] and pictures[0].shape[:2] == (584, 608)
