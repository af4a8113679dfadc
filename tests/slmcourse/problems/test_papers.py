"""Exams and sheets, read back from their PDFs."""

import re
from fractions import Fraction
from random import Random

import pytest
from pypdf import PdfReader

from slmcourse._bank.files import chapters_in, load
from slmcourse._errors import CourseError
from slmcourse._papers.mix import balanced
from slmcourse._papers.paper import forms_of
from slmcourse._papers.plan import EXAM, SHEET, plan_for
from slmcourse.problems._model import KINDS, Problem

POSITIVE = ("-6, 6", "1, 14")  # so that the numbers are plain text in the PDF
SECRET = [("marks=3", "marks=3, exam_only=True"), ("Two examples", "Secret examples")]


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def numbers(path):
    return re.findall(r"example at (\d+) from a negative one at (\d+)", " ".join(pages(path)))


def test_an_exam_has_forms_and_keys_and_obeys_its_file(bank, slm, chromium):
    bank.add("01-one/a", POSITIVE)
    bank.add("02-two/b", POSITIVE, *SECRET)
    result = slm("exam", "midterm", "--chapters", "1-4", "--forms", 2)
    assert result.code == 0 and "without a problem here: 4" in result.out, result
    folder = bank.root / "exams/midterm"
    cover, first, *_ = paper = pages(folder / "A.pdf")
    assert all(words in cover for words in ("A course", "8 minutes", "6 marks", "Name", "Form A"))
    assert "Page 2 of 4" in first and "Maximises it" not in " ".join(paper)
    code = re.search(r"Paper (\w{6})", cover)[1]
    assert code in pages(folder / "A-key.pdf")[0] and code not in pages(folder / "B-key.pdf")[0]
    key = " ".join(pages(folder / "A-key.pdf"))
    assert "Maximises it" in key and "span" not in key and "frac" not in key
    a, b = numbers(folder / "A.pdf"), numbers(folder / "B.pdf")
    assert len(a) == 2 and a == numbers(folder / "A-key.pdf") and b == numbers(folder / "B-key.pdf")
    for (p, q), (r, s) in zip(a, b, strict=True):
        assert abs(int(p) - int(q)) != abs(int(r) - int(s))  # or the answers would be the same
    assert (bank.root / "exams/.gitignore").read_text() == "*\n"

    before = (folder / "A.pdf").read_bytes()
    (folder / "A.pdf").unlink()
    assert slm("exam", "midterm", "--forms", 1).code == 0
    assert (folder / "A.pdf").read_bytes() == before

    (folder / "problems.toml").write_text(
        '\ufefftitle = "</style> Resit"\r\nminutes = 3\r\nproblems = ["02-two/B.py"]', "utf-8"
    )
    assert "too long" in slm("exam", "midterm", "--forms", 1).out
    assert numbers(folder / "A.pdf") == a[1:] and "</style> Resit" in pages(folder / "A.pdf")[1]


def test_a_sheet_leaves_the_solutions_to_the_tutor(bank, slm, chromium):
    bank.add("01-one/a", POSITIVE)
    bank.add("01-one/b", *SECRET)
    assert "--chapters" in slm("sheet").err
    assert slm("sheet", "--chapters", "1").code == 0
    sheet, tutor = (bank.root / f"sheets/chapter-1/{name}.pdf" for name in ("sheet", "tutor"))
    assert len(numbers(sheet)) == 1 and numbers(sheet) == numbers(tutor)
    assert "Both multipliers" in pages(tutor)[0] and "Both multipliers" not in pages(sheet)[0]
    assert "Secret" not in pages(sheet)[0] + pages(tutor)[0]

    before = sheet.read_bytes()
    bank.add("01-one/a", (r"\frac12(", r"\frac{12("))
    assert "01-one/a.py: a formula is broken" in slm("sheet", "chapter-1").err
    assert sheet.read_bytes() == before


def test_forms_follow_the_seed_and_are_not_moved_by_further_forms(bank):
    problem = load(bank, bank.add("01-one/a"))
    two, four, other = (
        [draw.key for draw in forms_of(problem, "exam", seed, count)]
        for seed, count in (("s", 2), ("s", 4), ("t", 4))
    )
    assert two == four[:2] and len(set(four)) == 4 and other != four
    with pytest.raises(CourseError, match="too few for 26 forms"):
        forms_of(load(bank, bank.add("01-one/a", ("-6, 6", "0, 6"))), "exam", "s", 26)


def test_the_mix_fills_the_time_with_many_chapters_all_kinds_and_some_hard_problems():
    rng = Random(0)
    problems = [
        Problem(
            None,
            "",
            rng.choice([*KINDS, KINDS[0]]),
            rng.randint(8, 20),
            5,
            i % 3 == 0,
            False,
            f"{i // 5}/{i}",
        )
        for i in range(45)
    ]
    for seed in range(3):
        chosen = balanced(problems, 90, (), Random(seed))
        assert 81 <= sum(p.minutes for p in chosen) <= 90
        assert len({p.chapter for p in chosen}) >= 6 and {p.kind for p in chosen} == set(KINDS)
        assert 0.2 < Fraction(sum(p.minutes for p in chosen if p.hard), 90) < 0.45
    again = balanced(problems, 90, {p.id for p in chosen}, Random(seed))
    assert len(set(again) & set(chosen)) <= 1


@pytest.mark.parametrize("text", ["1-4", "4,1-2", "1 – 9", "01-one, 2; 4,", "01 02 04"])
def test_chapters_as_people_type_them(bank, text):
    assert chapters_in(bank, text) == [1, 2, 4]


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (["x"], "--chapters"),
        (["../x", "--chapters", "1"], "cannot name a folder"),
        (["x", "--chapters", "3"], "no chapter 3. It has 1-2,4"),
        (["x", "--chapters", "4-1"], "does not name chapters"),
        (["x", "--chapters", "2"], "nothing from chapters 2"),
        (["x", "--chapters", "1", "--minutes", "60"], "cannot fill 60 minutes"),
        (["x", "--chapters", "1", "--minutes", "2"], "the shortest 4"),
        (["x", "--chapters", "1", "--forms", "27"], "at most 26"),
    ],
)
def test_a_request_that_cannot_be_met_names_the_cause_and_writes_nothing(
    bank, slm, request_, words
):
    bank.add("01-one/a")
    assert words in slm("exam", *request_).err
    assert not (bank.root / "exams").exists()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"01-one/a"', '"01-one/aa"', "no problem of the course's chapters.*01-one/a"),
        ('"01-one/a"', '"01-one/a", "01-one/a"', "twice"),
        ('"01-one/a"', '"02-two/b"', "kept for exams"),
        ('"01-one/a"', "01-one/a", "not valid TOML.*line 9"),
        ('"01-one/a",', "", "problems: List should have at least 1"),
        ("minutes =", "minuts =", "minuts: there is no such setting.*minutes"),
        ("minutes = 4", "minutes = true", "minutes: "),
    ],
)
def test_a_faulty_choice_is_named(bank, old, new, words):
    bank.add("01-one/a")
    bank.add("02-two/b", *SECRET)
    plan_for(bank, SHEET, "x", "1", None)
    path = bank.root / "sheets/x/problems.toml"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(CourseError, match=f"sheets/x/problems.toml.*{words}"):
        plan_for(bank, SHEET, "x", None, None)


def test_a_stored_choice_is_not_replaced_by_another_request(bank):
    bank.add("01-one/a")
    assert plan_for(bank, EXAM, "x", "1", None)[0] == plan_for(bank, EXAM, "x", "1", 4)[0]
    for request in (("1-2", None), (None, 5)):
        with pytest.raises(CourseError, match="delete the file"):
            plan_for(bank, EXAM, "x", *request)
