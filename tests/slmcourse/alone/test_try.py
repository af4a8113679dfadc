import json
import re
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from slmcourse._assignments.variants import mistake_sources
from slmcourse._content import content_root
from slmcourse._course import Course
from slmcourse._files import notebook_text
from slmcourse._submissions.files import parse_notebook
from slmcourse._submissions.recognise import recognise

MODEL_ANSWER = "it also asks for a safe distance"


@pytest.fixture
def attempt(slm, tmp_path):
    """Saves a notebook outside any course and tries it. Returns the output and the page."""

    def run(notebook, *options):
        path = tmp_path / "mon travail" / "Copy of lab (1).ipynb"
        path.parent.mkdir(exist_ok=True)
        path.write_text(notebook_text(notebook), "utf-8")
        result = slm("try", path, "--no-browser", *options)
        assert result.code == 0, result.err
        return result.out, BeautifulSoup(page_named(result.out).read_text("utf-8"), "html.parser")

    return run


def page_named(out):
    return Path(re.search("Your feedback: (.*)", out)[1])


def contents(folder):
    files = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in files}


def as_from_colab(notebook):
    cells = [{"cell_type": c["cell_type"], "source": c["source"]} for c in notebook["cells"]]
    return {"cells": cells}


def test_without_a_course_it_gives_the_points_of_slm_grade(
    classroom, attempt, tmp_path, monkeypatch
):
    mistake = next(iter(mistake_sources(classroom.assignment.tasks["logistic_gradient"]).values()))
    notebook = classroom.notebook("My <b>own</b> words.", logistic_gradient=mistake)
    classroom.hand_in("simulated", notebook)
    classroom.grade("--jobs", "1")
    monkeypatch.chdir(tmp_path)
    out, page = attempt(as_from_colab(notebook))

    points = classroom.points("simulated")
    assert points["logistic_gradient"] < classroom.full["logistic_gradient"]
    for task, most in classroom.full.items():
        assert re.search(rf"{task} +{round(points[task], 2):g} / {most:g}\n", out)
    diagnosis = next(t.diagnosis for t in classroom.record("simulated").tasks if t.diagnosis)
    assert diagnosis.replace("`", "") in page.find(id="logistic_gradient").get_text()
    for question in classroom.assignment.questions:
        card = page.find(id=question)
        assert "My <b>own</b> words." in card.get_text() and card.select("details[open] input")
    assert not re.search(r"instructor|marked yet|be marked|Worked solution", page.get_text())
    beside = sorted(path.name for path in page_named(out).parent.iterdir())
    assert beside == ["Copy of lab (1)-feedback.html", "Copy of lab (1).ipynb"]


def test_only_a_learner_sees_model_answers_and_only_on_request_the_code(small, attempt):
    notebook = small.notebook(mean_hinge="def mean_hinge(margins): return 0.25")
    small.hand_in("simulated", notebook)
    small.grade("--jobs", "1")
    assert MODEL_ANSWER not in small.feedback("simulated")
    plain, worked = (attempt(notebook, *options)[1].get_text() for options in ([], ["--worked"]))
    assert MODEL_ANSWER in plain
    for words in ("np.mean(np.maximum(1 - margins, 0))", "compares entry by entry"):
        assert words in worked and words not in plain


def test_a_course_is_left_as_it_was_and_its_seed_stays_secret(small, slm, cache, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    small.hand_in("simulated")
    path, seed = next(small.root.glob("submitted/*/*/*.ipynb")), small.course.seed
    small.edit_tasks("points=3", "points=5")
    before = contents(small.root)
    result = slm("try", path)
    assert "7 / 7 points" in result.out and opened == [page_named(result.out).as_uri()]
    assert contents(small.root) == before
    assert not [name for name, data in contents(cache).items() if data and seed.encode() in data]

    shutil.rmtree(small.course.private)
    assert "7 / 7 points" in slm("try", path).out and not small.course.private.exists()


def test_a_doubt_is_given_as_its_cause_and_own_modules_are_found(small, attempt, tmp_path):
    notebook = small.notebook(doubled="from twice import times\ndef doubled(a): return times(a)")
    out, page = attempt(notebook)
    assert re.search("doubled +not graded", out)
    assert "needs a module" in out and "needs a module" in page.get_text()
    assert "instructor" not in page.get_text()
    (page_named(out).parent / "twice.py").write_text("def times(a): return 2 * a")
    assert "5 / 5 points" in attempt(notebook)[0]


def test_an_earlier_handout_is_not_charged_for_what_it_lacked(small, attempt):
    notebook = small.notebook("My words.")
    notebook["metadata"]["slm"]["stamp"] = "of another release"
    notebook["cells"] = [c for c in notebook["cells"] if not c["id"].endswith("doubled")]
    old = "Wording since dropped, with [a link](https://example.org/ml/book/notation.html)."
    notebook["cells"].insert(-1, {"cell_type": "markdown", "id": "0123456789ab", "source": old})
    out, page = attempt(notebook)
    assert "2 / 2 points" in out and re.search("doubled +not in your hand-out", out)
    card = page.find(id="why_a_loss")
    assert "My words." in card.get_text() and "since dropped" not in card.get_text()
    assert card.a["href"] == "https://example.org/ml/book/notation.html"


def test_links_lead_to_a_built_book_or_the_page_says_how_to_start_one(small, attempt):
    assert "slm book --serve" in attempt(small.notebook())[1].get_text()
    (site := small.course.root / "_build" / "html").mkdir(parents=True)
    page = attempt(small.notebook())[1]
    assert page.find(id="why_a_loss").a["href"] == (site / "book" / "notation.html").as_uri()
    assert "slm book --serve" not in page.get_text()


def test_every_lab_is_recognised_without_its_metadata():
    course = Course(content_root())
    for name in course.assignment_ids():
        notebook = json.loads(course.released_notebook(name).read_bytes())
        assert (
            recognise(course, parse_notebook(json.dumps(as_from_colab(notebook)).encode())) == name
        )


def notebook_of(*sources, **metadata):
    cells = [{"cell_type": "code", "source": source} for source in sources]
    return json.dumps({"cells": cells, "metadata": metadata}).encode()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("gone.ipynb", None, "does not exist"),
        (".", None, "is a folder"),
        ("lab.zip", b"PK\x03\x04", "Unpack it"),
        ("lab.pdf", b"%PDF-1.7", "is a PDF"),
        ("lab.py", b"def sigmoid(z): ...", "is not a notebook"),
        ("lab.ipynb", b"", "is empty"),
        ("lab.ipynb", b'{"cells": [{', "is cut off"),
        ("lab.ipynb", notebook_of(), "is an empty notebook"),
        ("03-logistic-regression.ipynb", notebook_of("def sigmoid(z): ..."), "no lab"),
        ("lab.ipynb", notebook_of("1", slm={"assignment": "trees"}), "the notebook of trees"),
        ("lab.ipynb", 2**30, "1024 MB, past the limit of 25 MB"),
    ],
)
def test_a_file_that_is_no_lab_gets_a_clear_message(
    slm, tmp_path, monkeypatch, name, content, message
):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        with Path(name).open("wb") as file:
            file.truncate(content) if isinstance(content, int) else file.write(content)
    result = slm("try", name, "--no-browser")
    assert result.code == 1 and result.err.startswith(f"slm try: {name} ") and message in result.err
    assert not list(tmp_path.glob("*.html"))
