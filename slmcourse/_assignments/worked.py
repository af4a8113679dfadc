"""An assignment's worked solution: the master's statements and answers, and `worked.md`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.cells import Role, cell_name, role_of
from slmcourse._assignments.notebook import cells_with_points
from slmcourse._assignments.omissions import Numbering
from slmcourse._assignments.questions import questions_in
from slmcourse._course.links import IN_MASTER, link_to, without_omitted_links


@dataclass(frozen=True)
class Step:
    """One task or written question. All is Markdown, with links written as in a master."""

    title: str
    statement: str
    answer: str
    explanation: str


@dataclass(frozen=True)
class Worked:
    title: str
    opening: str
    steps: dict[str, Step]


def worked_solution(assignment: Assignment) -> Worked:
    plain = partial(without_omitted_links, assignment.course)
    cells = [cell | {"source": plain(cell["source"])} for cell in cells_with_points(assignment)]
    numbering = Numbering(assignment.master_cells, assignment.omitted)
    questions, answers = questions_in(cells), assignment.master_answers
    opening, sections = _split(numbering.applied_to(plain(_written(assignment) or "")), "h2")
    explanations = {_part_named(heading): text for heading, text in sections}
    texts = [cell["source"] for cell in cells if role_of(cell) is Role.TEXT]
    titles = [title for text in texts[:1] for title, _ in _split(text, "h1")[1]]
    steps: dict[str, Step] = {}
    above: list[str] = []
    for cell in cells:
        if role_of(cell) is Role.TEXT:
            above.append(cell["source"])
        elif (name := cell_name(cell)) in assignment.parts:
            headed = _split("\n\n".join(above), "h2")[1]
            title, statement = headed[-1] if headed else (f"`{name}`", "".join(above[-1:]))
            if name in questions:
                answer = questions[name].model_answer.partition("*Rubric.*")[0].strip()
            else:
                answer = f"`````python\n{answers[name]}\n`````"
            steps[name], above = Step(title, statement, answer, explanations.get(name, "")), []
    return Worked(titles[0] if titles else assignment.id, opening, steps)


def worked_problems(assignment: Assignment) -> Iterator[str]:
    """An assignment need not have a worked.md. One that has, explains each part once."""
    if (text := _written(assignment)) is None:
        return
    found = [_part_named(heading) for heading, _ in _split(text, "h2")[1]]
    for name, count in Counter(found).items():
        if name not in (*assignment.parts, *assignment.omitted):
            yield f"worked.md has a section “{name}”, which is no task or written question"
        elif count > 1:
            yield f"worked.md has {count} sections “{name}”"
    for name in assignment.parts:
        if name not in found:
            yield f"worked.md lacks the section “## {name}”"
    for place in sorted(set(IN_MASTER.findall(text))):
        if not link_to(assignment.course, place).exists:
            yield f"worked.md links to {place}, which the book does not have"


def _written(assignment: Assignment) -> str | None:
    path = assignment.course.worked(assignment.id)
    return path.read_text("utf-8-sig", "replace") if path.is_file() else None


def _part_named(heading: str) -> str:
    return heading.strip("`")


def _split(text: str, tag: str) -> tuple[str, list[tuple[str, str]]]:
    """What precedes the first heading of this level, and each heading with its text."""
    from markdown_it import MarkdownIt

    lines, tokens = text.split("\n"), MarkdownIt().disable(["inline", "lheading"]).parse(text)
    heads = [
        (token.map[0], tokens[i + 1].content)
        for i, token in enumerate(tokens)
        if token.type == "heading_open" and token.tag == tag and token.map
    ]
    ends = [*(line for line, _ in heads), len(lines)]
    sections = [
        (title, "\n".join(lines[start + 1 : end]).strip())
        for (start, title), end in zip(heads, ends[1:], strict=True)
    ]
    return re.sub(r"\A# .*", "", "\n".join(lines[: ends[0]]).strip()).strip(), sections
