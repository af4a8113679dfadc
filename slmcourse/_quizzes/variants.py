"""A problem's instances as questions: whole for Moodle, or part by part for Canvas."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import chain, islice
from string import ascii_lowercase

from slmcourse._bank.drawing import distinct
from slmcourse._files import digest
from slmcourse._quizzes.questions import (
    PICTURES,
    Blank,
    Group,
    Option,
    Question,
    Step,
    html,
    lettered,
    line,
)
from slmcourse.problems._model import Instance, Part, Problem

_FINEST = 0.0001  # Canvas's editor keeps four decimals
_SPARE = 100  # instances to look through beyond those wanted, since some repeat a question

Outcome = tuple[list[Group], list[str]]  # with what was left out, and why


def whole(problem: Problem, seed: str, count: int) -> Outcome:
    """One group, whose questions hold all the parts that a machine can mark."""
    instances, marked, notes = _drawn(problem, seed)
    if not marked:
        return [], notes
    found: dict[str, Question] = {}
    for instance in islice(instances, 2 * count + _SPARE):
        question = _question(problem, instance, marked)
        found.setdefault(_wording(question), question)
        if len(found) == count:
            break
    return [Group(problem.id, list(found.values()), are_variants=True)], notes


def split(problem: Problem, seed: str, count: int) -> Outcome:
    """A group for each part. No instance serves two, so that none gives another away."""
    instances, marked, notes = _drawn(problem, seed)
    found: dict[int, dict[str, Question]] = {index: {} for index in marked}
    for instance in islice(instances, (2 * count + _SPARE) * len(marked)):
        if not (wanting := [index for index in marked if len(found[index]) < count]):
            break
        for index in sorted(wanting, key=lambda i: len(found[i])):
            question = _alone(problem, instance, index, turn=len(found[index]))
            if question and (wording := _wording(question)) not in found[index]:
                found[index][wording] = question
                break
    groups = []
    for index, questions in found.items():
        name = f"{problem.id} {_letter(index)}"
        if questions:
            groups.append(Group(name, list(questions.values()), are_variants=True))
        else:
            notes.append(
                f"{name}: no instance is left whose answer is not 0, which is what Canvas makes "
                "of anything that it cannot read"
            )
    return groups, notes


def _drawn(problem: Problem, seed: str) -> tuple[Iterator[Instance], list[int], list[str]]:
    instances = (draw.instance for draw in distinct(problem, "quiz", seed))
    if not (first := next(instances, None)):
        reason = "it is for exams only" if problem.exam_only else "it has no numbers for quizzes"
        return instances, [], [f"{problem.id}: {reason}"]
    marked = [index for index, part in enumerate(first.parts) if part.form != "written"]
    notes = [] if marked else [f"{problem.id}: only a person can mark it"]
    return chain([first], instances), marked, notes


def _letter(index: int) -> str:
    return f"({ascii_lowercase[index]})"


def _wording(question: Question) -> str:
    """Another order of the options, or another entry of a vector, makes no new variant."""
    texts = [step.text for step in question.steps]
    options = [o.text.partition("</strong>")[2] for s in question.steps for o in s.options]
    return digest([*texts, *sorted(options)])


def _alone(problem: Problem, instance: Instance, index: int, turn: int) -> Question | None:
    """With one blank at most: the entry in which most slips show, and never a zero."""
    question = _question(problem, instance, [index])
    [step] = question.steps
    if step.options:
        return question
    if not (blanks := [blank for blank in step.blanks if abs(blank.value) > blank.tolerance]):
        return None
    most = max(len(blank.slips) for blank in blanks)
    best = [blank for blank in blanks if len(blank.slips) == most]
    return replace(question, steps=[replace(step, blanks=[best[turn % len(best)]])])


def _question(problem: Problem, instance: Instance, asked: Sequence[int]) -> Question:
    """The parts before an asked one stay in view, since it may speak of them."""
    pictures: dict[str, str] = {}

    def picture(solved: bool) -> str:
        if not (figure := instance.figure) or (solved and not figure.has_solution):
            return ""
        svg = figure.svg(solved=solved)
        pictures[name := f"{digest([svg])}.png"] = svg
        alt = escape(f"With the solution drawn in. {figure.alt}" if solved else figure.alt)
        width = re.findall(r'\swidth="(\d+)"', svg.partition(">")[0])[-1]
        return f'<p><img {PICTURES}{name}" alt="{alt}" width="{width}" style="max-width:100%"></p>'

    parts = instance.parts[: asked[-1] + 1]
    text = f"<p><strong>{line(problem.title)}</strong></p>{html(instance.statement)}"
    text += picture(solved=False)
    steps, working = [], ""
    for index, part in enumerate(parts):
        lead = _letter(index) if len(parts) > 1 else ""
        options = _options(part)
        if index in asked:
            text += html(part.prompt, lead)
            steps.append(Step(text, part.marks, options, _blanks(part)))
            text = ""
        else:
            text += html(part.prompt, f"{lead} <em>Not marked here.</em>")
            text += "".join(f"<div>{option.text}</div>" for option in options)
        working += _working(part, lead, options, with_slips=index in asked)
    return Question(steps, working + picture(solved=True), pictures)


def _options(part: Part) -> list[Option]:
    why = {slip.answer: slip.why for slip in part.slips} if part.options else {}
    return lettered((text, text == part.answer, why.get(text, "")) for text in part.options)


def _blanks(part: Part) -> list[Blank]:
    tolerance = max(part.tolerance, _FINEST)
    blanks = []
    for place, (entry, right) in enumerate(zip(part.entries, part.answer or (), strict=False)):
        slips = [(float(slip.answer[place]), line(slip.why)) for slip in part.slips]
        # A slip may have this entry right.
        wrong = [s for s in slips if math.isfinite(s[0]) and abs(s[0] - right) > 2 * tolerance]
        blanks.append(Blank(line(f"${entry.strip()}$"), float(right), tolerance, wrong))
    return blanks


def _working(part: Part, lead: str, options: Sequence[Option], *, with_slips: bool) -> str:
    text = html(part.solution, lead)
    if part.form != "written":
        right = [option.text for option in options if option.is_right]
        text += f"<div>Answer: {right[0] if right else line(part.shown(part.answer))}</div>"
    if with_slips and part.is_numeric and part.slips:
        slips = (f"If you found {line(part.shown(s.answer))}: {line(s.why)}" for s in part.slips)
        text += f"<ul>{''.join(f'<li>{slip}</li>' for slip in slips)}</ul>"
    return f'<div style="margin-bottom:1em">{text}</div>'
