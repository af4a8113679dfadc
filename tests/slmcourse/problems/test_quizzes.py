"""Quizzes for Moodle and Canvas, judged by what is read back from the files."""

import base64
import io
import re
import zipfile
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

import pytest
import qti2latex as qti
import yaml

from slmcourse._bank.files import load, load_bank
from slmcourse._course import Course

from .lms_readers import (
    check_canvas,
    check_moodle,
    moodle_marks,
    options_of,
    read_canvas,
    read_moodle,
)

REPOSITORY = Path(__file__).parents[3]
AWKWARD = r"""Is $\{x : x_{1} <b\}~\text{\#}$ & $y_{1:SA:2}$ ~ 50% #1 &lt;i&gt; `}` "so"?"""
PROBLEM = """
from slmcourse.problems import *

@problem("A <b>title</b>", kind="computing", minutes=4, marks=%s)
def draw(rng):
    n = rng.randint(0, 400)
    one = {"solution": "Because of <<n>>.", "marks": [(1, "Right.")]}
    figure = Plot("A point at <<n>>.", (0, 4), (0, 4))
    figure.points([(n / 100, 1)])
    figure.solution()
    figure.line([(0, 0), (n / 100, 1)])
    return Instance("Take <<n>>.", [%s], list, locals(), %s)
"""


def write(bank, name, *parts, figure=None):
    bank.add(name)
    source = PROBLEM % (len(parts), ", ".join(parts), figure)
    (bank.root / f"solutions/problems/{name}.py").write_text(source, "utf-8")
    return load(bank, name)


def write_checks(bank, chapter, *checks):
    entries = [
        {
            "question": question,
            "options": [
                {"text": "No", "why": why},
                {"text": "Not A", "why": "So.", "correct": True},
            ],
        }
        for question, why in checks
    ]
    (bank.root / "book/quizzes").mkdir(parents=True, exist_ok=True)
    (bank.root / f"book/quizzes/{chapter}.yml").write_text(yaml.safe_dump(entries))


def quiz(slm, lms, *options):
    result = slm("quiz", "q", "--format", lms, *options)
    assert result.code == 0 and "No live LMS" in result.out, result
    ending = {"moodle": "xml", "canvas": "zip"}[lms]
    return Path(f"uploads/q-{lms}.{ending}").read_bytes(), result.out


@pytest.fixture
def whole_course(bank, monkeypatch):
    """The repository's bank and book under the tests' seed. Another test prints the pictures."""
    (bank.root / "_toc.yml").write_bytes((REPOSITORY / "_toc.yml").read_bytes())
    for folder in ("book", "solutions/problems"):
        (bank.root / folder).symlink_to(REPOSITORY / folder)
    monkeypatch.setattr("slmcourse._commands.quiz.as_png", lambda svgs: [b"PNG"] * len(svgs))
    return Course(bank.root)


def quick_checks(course):
    files = [course.root / f"book/quizzes/{name}.yml" for name in course.chapters().values()]
    return {f.stem: yaml.safe_load(f.read_bytes()) for f in files if f.is_file()}


def left_out(report):
    return set(re.findall(r"Left out ([^ :,]+)", report))


def check_quick_checks(course, report, read):
    """Those that were left out are named in the report."""
    checks = [
        check
        for chapter, listed in quick_checks(course).items()
        for place, check in enumerate(listed, 1)
        if f"{chapter}.yml, question {place}:" not in report
    ]
    for check, (text, options) in zip(checks, read, strict=True):
        assert [o[0] for o in options] == [o.get("correct", False) for o in check["options"]]
        assert "`" not in text + str(options) and all(feedback for *_, feedback in options)


def test_moodle_marks_the_whole_course_rightly(whole_course, slm):
    content, report = quiz(slm, "moodle", "--chapters", "1-99", "--variants", 2)
    categories, problems = read_moodle(content), {p.id: p for p in load_bank(whole_course)}
    found, checks = set(), []
    for category, questions in categories.items():
        name, how = re.fullmatch(r"\$course\$/q/(.*) \((draw one|take all), .*", category).groups()
        if how == "take all":
            checks += [(text, gaps[0][1]) for text, gaps, _ in questions]
            continue
        found.add(name)
        assert len({text for text, *_ in questions}) == len(questions)
        for question in questions:
            check_moodle(problems[name], question)
    assert found == problems.keys() - left_out(report)
    assert not any(problems[name].exam_only for name in found)
    check_quick_checks(whole_course, report, checks)


def test_canvas_marks_the_whole_course_rightly(whole_course, slm):
    content, report = quiz(slm, "canvas", "--chapters", "1-99", "--variants", 1)
    (groups, single), problems = read_canvas(content), {p.id: p for p in load_bank(whole_course)}
    for title, (points, items) in groups.items():
        for item in items:
            check_canvas(problems[title[:-4]], title, points, item)
    assert {title[:-4] for title in groups} >= problems.keys() - left_out(report)
    check_quick_checks(
        whole_course, report, [(qti.get_item_stem(i), options_of(i)) for i in single]
    )


def test_awkward_texts_and_vectors_survive_a_cloze(bank, slm):
    problem = write(
        bank,
        "01-one/a",
        'written("Prove it.", **one)',
        f'choice(r"""{AWKWARD} """, r"""={AWKWARD} """, slips=[("%50% \\\\", r"""{AWKWARD} &""")], **one)',
        'vector("Find.", "w", (Fraction(2, 3), 0, -n - 1), **one, slips=['
        '((Fraction(2, 3), 1, 5), "First."), ((1e-2, 1, -n - 1), "Second.")])',
        'written("Never shown.", **one)',
    )
    content, _ = quiz(slm, "moodle", "--chapters", 1, "--variants", 5)
    [(category, questions)] = read_moodle(content).items()
    assert category == "$course$/q/01-one/a (draw one, 2 marks)" and len(questions) == 5
    for question in questions:
        check_moodle(problem, question)
    text, gaps, _ = questions[0]
    assert [weight for weight, _ in gaps] == [3, 1, 1, 1]
    assert [len(answers) for _, answers in gaps] == [2, 3, 3, 3]
    assert moodle_marks(gaps[2][1], Decimal(1)) == (False, "First.<br>Or: Second.")
    assert "Prove it." in text and "Never shown." not in text and "<b>" not in text
    assert "{1:SA:" not in text  # which Moodle would take for a gap


def test_canvas_gets_no_zero_and_each_part_its_own_numbers(bank, slm):
    problem = write(
        bank,
        "01-one/a",
        'number("Odd?", "r", n % 2, **one)',
        'number("Nothing.", "z", 0, **one)',
        'vector("Find.", "w", (0, 7, n + 1), slips=[((1, 7, -1), "Sign.")], **one)',
    )
    content, report = quiz(slm, "canvas", "--chapters", 1, "--variants", 4)
    groups, _ = read_canvas(content)
    assert list(groups) == ["01-one/a (a)", "01-one/a (c)"] and "Left out 01-one/a (b)" in report
    asked = [
        check_canvas(problem, t, p, item) for t, (p, items) in groups.items() for item in items
    ]
    assert asked == ["r"] * 4 + ["(w)_{3}"] * 4
    stems = [qti.get_item_stem(item) for _, items in groups.values() for item in items]
    assert len({re.search(r"Take (\d+)", stem)[1] for stem in stems}) == 8
    assert "Odd?" in stems[-1] and "Find." not in stems[0]


def test_a_package_has_the_shape_that_text2qti_writes(bank, slm):
    from text2qti.config import Config
    from text2qti.qti import QTI
    from text2qti.quiz import Quiz

    def shapes(content):
        def below(element, path):
            path = (*path, (element.tag, *sorted(k for k in element.attrib if "{" not in k)))
            yield path
            for child in element:
                yield from below(child, path)

        package = zipfile.ZipFile(io.BytesIO(content))
        files = [package.read(name) for name in package.namelist() if name.endswith(".xml")]
        return {path for file in files for path in below(ElementTree.fromstring(file), ())}

    bank.add("01-one/a")
    write_checks(bank, "01-one", ("Which?", "Wrong."))
    theirs = "1. Which?\n... Working.\na) No\n... Wrong.\n*b) Yes\n\nGROUP\npick: 1\n"
    theirs += "1. How much?\n... Working.\n= [1, 2]\n\n1. And now?\n= [3, 4]\nEND_GROUP\n"
    reference = shapes(QTI(Quiz(theirs, config=Config())).zip_bytes())
    assert shapes(quiz(slm, "canvas", "--chapters", 1)[0]) - reference == set()


def test_both_formats_carry_the_pictures(bank, slm, chromium):
    write(bank, "01-one/a", 'number("Where?", "x", n + 1, **one)', figure="figure")
    content, _ = quiz(slm, "moodle", "--chapters", 1, "--variants", 1)
    [[(text, _, working)]] = read_moodle(content).values()
    assert 'alt="A point at' in text and "With the solution" in working
    pictures = [base64.b64decode(f.text) for f in ElementTree.fromstring(content).iter("file")]
    assert len(set(pictures)) == 2 and all(p.startswith(b"\x89PNG") for p in pictures)
    content, _ = quiz(slm, "canvas", "--chapters", 1, "--variants", 1)
    read_canvas(content)
    package = zipfile.ZipFile(io.BytesIO(content))
    assert [package.read(n) for n in package.namelist() if n.endswith(".png")] == pictures


@pytest.mark.parametrize("lms", ["moodle", "canvas"])
def test_only_the_secret_seed_changes_the_file(bank, slm, lms, monkeypatch):
    bank.add("01-one/a")
    first, _ = quiz(slm, lms, "--chapters", 1, "--variants", 4)
    assert quiz(slm, lms, "--chapters", 1, "--variants", 4)[0] == first
    other = bank.root / "other"
    other.mkdir()
    for name in ("solutions", "nbgrader_config.py", "_toc.yml"):
        (other / name).symlink_to(bank.root / name)
    monkeypatch.chdir(other)  # which has no seed yet
    assert quiz(slm, lms, "--chapters", 1, "--variants", 4)[0] != first


def test_quick_checks_need_no_bank_and_no_build(bank, slm):
    write_checks(
        bank,
        "02-two",
        (
            "By {eq}`eq-b`, {numref}`fig-a`, {prf:ref}`thm-a`, {ref}`this <eq-a>`, [](01-one.md), "
            "[that](#eq-a), {eq}`eq-c`, {py:func}`~slmlib.svm.smo` and $[a](b)$?",
            "It is {glue:text}`gap:.2f`.",
        ),
        ("Is it {glue:text}`gap`?", "No."),
        ("See {eq}`eq-nowhere`.", "No."),
        ("Is $\beta$ small?", "No."),
    )
    (bank.root / "book/01-one.md").write_text("# One\n")
    (bank.root / "book/04-four.md").write_text("# Four\n\n$$\nc\n$$ (eq-c)\n")
    (bank.root / "book/02-two.md").write_text(
        "# Two\n\n$$\na\n$$ (eq-a)\n\n$$\nb\n$$ (eq-b)\n\n```{figure} a.png\n:name: fig-a\n```\n\n"
        "```{prf:theorem}\n:label: thm-a\n```\n"
    )
    bank.settings_file.write_text('[course]\nomit = ["04-four"]\n')
    content, report = quiz(slm, "moodle", "--chapters", "1-4")
    [[(text, [(marks, options)], working)]] = read_moodle(content).values()
    assert (
        "By (2.2) in the book, Figure 2.1 in the book, Theorem 2.1 in the book, this, “One” in the "
        "book, that, (4.1) (not in this course), <code>smo</code> and "
        r'<span class="math">\([a](b)\)</span>?'
    ) in text
    assert options == [
        (False, "<strong>A.</strong> No", "It is [see the book]."),
        (True, "<strong>B.</strong> Not A", "So."),
    ]
    assert marks == 1 and "Not A" in working
    for words in (
        "question 2: only the built book",
        "'eq-nowhere'",
        "control character",
        "chapter 1.",
    ):
        assert words in report


def test_a_week_names_the_chapters(bank, slm):
    bank.add("01-one/a")
    bank.add("02-two/b")
    bank.settings_file.write_text("[[week]]\nlecture = [1]\n[[week]]\nlecture = [1]\nquiz = [2]\n")
    result = slm("quiz", "--week", 2, "--format", "moodle")
    assert "02-two/b" in result.out and "01-one" not in result.out
    assert (bank.root / "uploads/week-2-moodle.xml").is_file()
    assert "These weeks have one: 2" in slm("quiz", "--week", 1, "--format", "moodle").err


def test_a_request_that_cannot_be_filled_names_its_cause(bank, slm):
    def refusal(*arguments):
        result = slm("quiz", *arguments, "--format", "canvas")
        assert result.code == 1 and not (bank.root / "uploads").exists()
        return result.err

    bank.add("01-one/secret", ("marks=3", "marks=3, exam_only=True"))
    write(bank, "01-one/proof", 'written("Prove it.", **one)')
    message = refusal("q", "--chapters", 1)
    assert "secret: it is for exams only" in message and "proof: only a person" in message
    assert "question for chapter 4" in refusal("q", "--chapters", 4)
    assert "--chapters" in refusal("q")
    assert "no chapter 3" in refusal("q", "--chapters", 3)
    assert "cannot name a file" in refusal("../q", "--chapters", 1)
    assert "200 at most" in refusal("q", "--chapters", 1, "--variants", 201)
    assert "no week 3" in refusal("q", "--week", 3)
    bank.add("02-two/b", ('"Find the', '"\\beta: find the'))
    assert "02-two/b.py: it has the control character" in refusal("q", "--chapters", 2)
    bank.add("02-two/b", ("abs(p - q)", "abs(p - r)"))
    assert "02-two/b.py, line 7: NameError" in refusal("q", "--chapters", 2)
    write_checks(bank, "04-four")
    assert "book/quizzes/04-four.yml is malformed" in refusal("q", "--chapters", 4)
