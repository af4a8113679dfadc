"""Nothing that is published holds an answer or a hidden case. Only slmlib's download is exempt.

An answer is recognised by its text, whatever the spacing, comments, quotes or highlighting. One
that has been rewritten with other names is not.
"""

import html
import io
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pytest

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import cell_name
from slmcourse._course import Course
from slmkit._checks import pack, unpack
from slmkit._scoring import pack_problems, unpack_problems

ROOT = Path(__file__).parents[2]
PASSAGE = 100  # characters of an answer that give it away, or the whole of a shorter one
RUN = 6  # successive numbers that identify a case


def squeezed(text: str) -> str:
    return re.sub(r"#.*|[\s'\"()]", "", text)


def passages(solution: str) -> Iterator[str]:
    lines = [line for line in map(squeezed, solution.splitlines()) if line]
    yield "".join(lines)
    for start in range(len(lines)):
        runs = ("".join(lines[start:end]) for end in range(start + 1, len(lines) + 1))
        yield from [run for run in runs if len(run) >= PASSAGE][:1]


def written_out(value) -> str:
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(written_out, value))}]"
    return written_out(getattr(value, "constants", "")) if callable(value) else str(value)


def numbers(text: str) -> list[float]:
    return [round(float(n), 3) for n in re.findall(r"-?\d+\.\d*(?:e[-+]?\d+)?", text)]


class Secrets:
    def __init__(self, course: Course) -> None:
        self.answers, self.cases = {}, {}
        self.texts = {course.seed: "the seed", "BEGINSOLUTION": "a solution's marker"}
        self.runs, self.whole_cases = {}, {}
        for name in course.assignment_ids():
            assignment = Assignment(course, name)
            for cell in assignment.cells:
                for text in re.findall(r"BEGIN SOLUTION(.*?)END SOLUTION", cell["source"], re.S):
                    self.add_answer(f"answer {name}/{cell_name(cell)}", text)
            for task in assignment.tasks:
                for case in assignment.suite(task).hidden.cases:
                    self.add_case(f"case {name}/{task}", case)

    def add_answer(self, label: str, text: str) -> None:
        self.answers[label] = text
        self.texts |= dict.fromkeys(passages(text), label)

    def add_case(self, label: str, case: Mapping) -> None:
        self.cases[label] = max(self.cases.get(label, {}), case, key=lambda c: len(written_out(c)))
        if len(squeezed(text := written_out(case))) > 60:  # tiny cases coincide by chance
            self.whole_cases[squeezed(text)] = label
        for value in case.values():
            if isinstance(value, str) and len(value) >= 30:
                self.whole_cases[squeezed(value)] = label
            run = tuple(numbers(written_out(value))[:RUN])
            if len({n for n in run if n != round(n, 1)}) > RUN / 2:
                self.runs[run] = label

    def found_in(self, name: str, content: bytes) -> set[str]:
        found = set()
        for text in readable(name, content):
            # In a file of one line, such as the search index, a # starts no comment.
            tight, listed = squeezed(text) + squeezed(text.replace("#", "")), numbers(text)
            runs = zip(*(listed[i:] for i in range(RUN)), strict=False)
            found |= {self.runs[run] for run in runs if run in self.runs}
            known = self.texts | self.whole_cases
            found |= {label for secret, label in known.items() if secret in tight}
        return found


def readable(name: str, content: bytes) -> Iterator[str]:
    """A file's texts as a curious student would get at them."""
    if name.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        for member in archive.namelist():
            if not member.startswith("slm-library/slmlib/"):
                yield from readable(member, archive.read(member))
        return
    text = content.decode("utf-8", "replace")
    if name.endswith(".html"):
        yield html.unescape(re.sub(r"<(?!!--)[^>]*>", "", text))
    elif name.endswith(".ipynb"):
        text = "\n".join(strings(json.loads(text)))
        yield text
        for packed in re.findall(r'load_checks\(([\s"\w+/=]+)\)', text):
            yield written_out(unpack(re.sub(r'[\s"]', "", packed)))
    elif name.endswith(".practice"):
        yield written_out(unpack_problems(text))
    else:
        yield text


def strings(value) -> Iterator[str]:
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key != "image/png"]
    if isinstance(value, list):
        for item in value:
            yield from strings(item)
    elif isinstance(value, str):
        yield value.rstrip("\n")


def zipped(name: str, text: str) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture(scope="module")
def secrets() -> Secrets:
    class Seeded(Course):
        seed = "a seed for the search for leaks"

    return Secrets(Seeded(ROOT))


def test_every_task_has_an_answer_and_cases_to_look_for(secrets):
    tasks = {label.removeprefix("case ") for label in secrets.cases}
    assert len(tasks) >= 50 and {f"answer {task}" for task in tasks} <= secrets.answers.keys()
    assert {*secrets.runs.values(), *secrets.whole_cases.values()} == secrets.cases.keys()


def test_no_published_file_holds_an_answer_or_a_hidden_case(site, secrets):
    files = [path for path in site.rglob("*") if path.is_file() and "mathjax" not in path.parts]
    files = [path for path in files if path.suffix not in (".png", ".woff2", ".ttf", ".mo", ".map")]
    names = {path.name for path in files}
    assert {"searchindex.js", "07-duality.ipynb", "09-practice.zip", "slm-library.zip"} <= names
    distinct = {path.read_bytes(): path for path in files}
    found = {path.name: secrets.found_in(path.name, content) for content, path in distinct.items()}
    assert not {name: labels for name, labels in found.items() if labels}


def test_no_source_is_published_or_indexed(site):
    assert not [path for path in site.rglob("*") if path.suffix in (".py", ".md", ".db")]
    index = (site / "searchindex.js").read_text("utf-8").removeprefix("Search.setIndex(")
    assert all(entry["url"].startswith("book/") for entry in json.loads(index.rstrip(");\n")))
    for path in site.glob("downloads/[0-9]*.zip"):
        names = zipfile.ZipFile(path).namelist()
        assert not [name for name in names if re.search(r"tasks\.py|slmlib|seed", name)]


def test_a_planted_leak_is_found_wherever_it_is(site, secrets):
    from pygments import formatters, highlight, lexers

    answer, case = "answer 02-logistic/logistic_hessian", "case 02-logistic/logistic_hessian"
    code, hidden = secrets.answers[answer], secrets.cases[case]
    page = (site / "book" / "notation.html").read_text("utf-8")
    coloured = highlight(code, lexers.PythonLexer(), formatters.HtmlFormatter())

    def notebook(source: str) -> str:
        return json.dumps({"cells": [{"source": source.splitlines(keepends=True)}]})

    checks = notebook(f'load_checks(\n    "{pack({"task": {"cases": [hidden]}})}"\n)')
    planted = [
        (answer, "page.html", page.replace("</article>", f"{coloured}</article>").encode()),
        (answer, "page.ipynb", notebook(code.replace("\n", "  # a remark\n")).encode()),
        (answer, "searchindex.js", f"#{code}".replace("\n", " ").encode()),
        (answer, "handout.zip", zipped("handout/slmkit/extra.py", code)),
        (answer, "slm-library.zip", zipped("slm-library/slmkit/extra.py", code)),
        (case, "page.html", f"<pre>{hidden['X']}</pre>".encode()),
        (case, "handout.zip", zipped("handout/handout.ipynb", checks)),
        (case, "handout.zip", zipped("handout/handout.practice", pack_problems([hidden]))),
    ]
    for label, name, content in planted:
        assert label in secrets.found_in(name, content), name
    for label, text in secrets.answers.items():
        assert secrets.found_in("page.ipynb", notebook(text).encode()), label
