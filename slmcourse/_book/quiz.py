"""Quick checks: book/quizzes/STEM.yml becomes a section at the end of the page STEM."""

from pathlib import Path, PurePosixPath
from string import ascii_uppercase
from typing import Annotated, Any, Self

from docutils import nodes
from pydantic import Field, TypeAdapter, model_validator
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from slmcourse._book.checked_yaml import Entry, Text, read_checked
from slmcourse._book.live import division, markup
from slmcourse._book.scripts import add_to_page
from slmcourse._book.sources import chapter_of
from slmcourse._errors import CourseError

_SECTION = "\n\n## Quick checks\n\n```{quick-checks}\n```\n"


class _Option(Entry):
    text: Text
    why: Text
    correct: bool = False


class _Question(Entry):
    question: Text
    options: list[_Option] = Field(min_length=2, max_length=len(ascii_uppercase))

    @model_validator(mode="after")
    def _has_one_answer(self) -> Self:
        if (count := sum(option.correct for option in self.options)) != 1:
            raise ValueError(f"exactly one option must have `correct: true`, but {count} have")
        return self


def read_quiz(root: Path, name: str) -> list[_Question]:
    return read_checked(root, name, TypeAdapter(Annotated[list[_Question], Field(min_length=1)]))


def _quiz_of(docname: str) -> str:
    return f"book/quizzes/{PurePosixPath(docname).name}.yml"


class _QuickChecks(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        root, name = Path(self.env.srcdir), _quiz_of(self.env.docname)
        self.env.note_dependency(str(root / name))
        try:
            questions = read_quiz(root, name)
        except CourseError as error:
            raise self.error(str(error)) from None
        boxes = (self._question(number, each) for number, each in enumerate(questions, start=1))
        return [division(*boxes, classes="quizzes")]

    def _question(self, number: int, question: _Question) -> nodes.Node:
        key = f"quiz-{nodes.make_id(PurePosixPath(self.env.docname).name)}-{number}"
        lettered = dict(zip(ascii_uppercase, question.options, strict=False))
        [answer] = (letter for letter, option in lettered.items() if option.correct)
        asked = self._led_by(nodes.strong(text=f"{number}."), question.question)
        return division(
            division(*asked, classes="quiz-question", ids=[key]),
            markup(f'<div role="group" aria-labelledby="{key}"><ul class="quiz-options">'),
            *(node for item in lettered.items() for node in self._option(key, *item)),
            markup("</ul></div>"),
            markup(f"<details><summary>Answer</summary><p>{answer} is right.</p></details>"),
            classes="quiz",
        )

    def _option(self, key: str, letter: str, option: _Option) -> list[nodes.Node]:
        word = "Right" if option.correct else "Wrong"
        verdict = nodes.inline(text=f"{word}.", classes=["quiz-verdict"])
        text = self.parse_text_to_nodes(option.text)
        return [
            markup(f'<li class="quiz-option quiz-{word.lower()}">'),
            markup(f'<span class="quiz-letter">{letter}</span>'),
            division(*text, classes="quiz-text", ids=[f"{key}-{letter.lower()}"]),
            division(*self._led_by(verdict, option.why), classes="quiz-why"),
            markup("</li>"),
        ]

    def _led_by(self, lead: nodes.Node, text: str) -> list[nodes.Node]:
        blocks = self.parse_text_to_nodes(text)
        if blocks and isinstance(first := blocks[0], nodes.paragraph):
            first[:0] = [lead, nodes.Text(" ")]
            return blocks
        return [nodes.paragraph("", "", lead), *blocks]


def _append_section(app: Sphinx, docname: str, source: list[str]) -> None:
    if Path(app.srcdir, _quiz_of(docname)).is_file() and not chapter_of(docname):
        source[0] += _SECTION


def _quizzes_in(doctree: nodes.document) -> list[nodes.container]:
    return [box for box in doctree.findall(nodes.container) if "quizzes" in box["classes"]]


def _keep_out_of_notebook(app: Sphinx, doctree: nodes.document) -> None:
    for box in _quizzes_in(doctree):
        box.parent["classes"].append("web-only")


def _add_script(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if doctree and _quizzes_in(doctree):
        add_to_page(app, "quiz", "quiz")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("quick-checks", _QuickChecks)
    app.connect("source-read", _append_section)
    app.connect("doctree-read", _keep_out_of_notebook)
    app.connect("html-page-context", _add_script)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
