"""Moodle XML: a category for each group, and a cloze question for each problem."""

import math
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element

from slmcourse._quizzes.questions import (
    PICTURES,
    Blank,
    Group,
    Question,
    Step,
    add,
    as_xml,
    how_to_type,
)

_MATHS = re.compile(r'(?<=class="math">)[^<]*')
_LIKE_A_GAP = re.compile(r"\{(?=\d*:[A-Z_]+:|#\d)")
# A box is as wide as its longest answer, which would give a short one away.
_WIDE = -98765432.125
_TEX_IN_A_GAP = {r"\}": r"\rbrace ", "~": "\\ "}


def moodle_file(name: str, groups: Sequence[Group], pictures: Mapping[str, bytes]) -> bytes:
    quiz = Element("quiz")
    for group in groups:
        add(
            add(quiz, "question", type="category"),
            "category/text",
            f"$course$/{name}/{group.title}",
        )
        for number, question in enumerate(group.questions, 1):
            _add_question(quiz, f"{group.name} {number:03}", question, pictures)
    return as_xml(quiz)


def _add_question(
    quiz: Element, name: str, question: Question, pictures: Mapping[str, bytes]
) -> None:
    def add_text(parent: Element, tag: str, text: str) -> None:
        field = add(parent, tag, format="html")
        add(field, "text", text.replace(PICTURES, 'src="@@PLUGINFILE@@/'))
        for file in question.pictures:
            if file in text:
                content = b64encode(pictures[file]).decode()
                add(field, "file", content, name=file, path="/", encoding="base64")

    first = question.steps[0]
    is_choice = len(question.steps) == 1 and first.options
    element = add(quiz, "question", type="multichoice" if is_choice else "cloze")
    add(element, "name/text", name)
    add_text(element, "questiontext", first.text if is_choice else _cloze(question.steps))
    add_text(element, "generalfeedback", question.working)
    if is_choice:
        add(element, "defaultgrade", first.marks)
        add(element, "single", "true")
        add(element, "shuffleanswers", "false")
        add(element, "answernumbering", "none")
        for option in first.options:
            answer = add(element, "answer", fraction=str(100 * option.is_right), format="html")
            add(answer, "text", option.text)
            add_text(answer, "feedback", option.feedback)


def _cloze(steps: Sequence[Step]) -> str:
    """Weights must be whole, so all are multiplied until each part's marks can be shared out."""
    scale = math.lcm(*(len(s.blanks) // math.gcd(s.marks, len(s.blanks)) or 1 for s in steps))
    text, first_typed = "", next((step for step in steps if step.blanks), None)
    for step in steps:
        text += _outside(step.text)
        if step is first_typed:
            text += how_to_type([blank for each in steps for blank in each.blanks])
        weight = step.marks * scale // (len(step.blanks) or 1)
        for blank in step.blanks:
            text += f"<p>{_outside(blank.label)} = {{{weight}:NUMERICAL:{_numbers(blank)}}}</p>"
        if step.options:
            options = "~".join(
                _alternative(o.is_right, _inside(o.text), o.feedback) for o in step.options
            )
            text += f'<div style="margin-bottom:1em">{{{weight}:MCV:{options}}}</div>'
    return text


def _numbers(blank: Blank) -> str:
    """The first match counts, so slips that share this entry share their feedback."""
    reasons: dict[float, list[str]] = {}
    for value, why in blank.slips:
        same = next((v for v in reasons if abs(v - value) <= blank.tolerance), value)
        reasons.setdefault(same, []).append(why)
    answers = [(True, blank.value, "")]
    answers += [(False, v, "<br>Or: ".join(dict.fromkeys(whys))) for v, whys in reasons.items()]
    answers.append((False, _WIDE, ""))
    return "~".join(
        _alternative(is_right, f"{round(value, 6) + 0.0:.12g}:{blank.tolerance:.12g}", why)
        for is_right, value, why in answers
    )


def _alternative(is_right: bool, answer: str, feedback: str) -> str:
    return ("=" if is_right else "%0%") + answer + (f"#{_inside(feedback)}" if feedback else "")


def _outside(text: str) -> str:
    return _LIKE_A_GAP.sub("{ ", text)


def _inside(text: str) -> str:
    """In a gap, ~, # and } are syntax, and Moodle decodes the entities once."""

    def formula(found: re.Match[str]) -> str:
        return re.sub(r"\\.|~", lambda sign: _TEX_IN_A_GAP.get(sign[0], sign[0]), found[0])

    text = _MATHS.sub(formula, _outside(text)).replace("~", "∼").replace("\n", " ")
    text = text.replace("&", "&amp;").replace("#", r"\#").replace("}", r"\}")
    return text + " " * text.endswith(("\\", "&amp;"))  # which would hide the sign that follows
