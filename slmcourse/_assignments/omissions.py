"""A master without the tasks and written questions that the outline omits.

What the rest builds on is handed out ready-made, so that every experiment runs, every question on
one can be answered, and every statement still says all that it must.
"""

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from slmcourse._assignments.cells import (
    GIVEN,
    POINTS,
    Cell,
    Role,
    cell_name,
    part_of,
    role_of,
    without_markers,
)

_NUMBERED = re.compile(r"^#+ +(?:written )?(task|question) (\d+)", flags=re.M | re.I)
_MENTION = re.compile(
    r"\b(?:written\s+)?(?P<kind>task|question)"
    r"(?:\s+\d{1,2}|s\s+\d{1,2}(?:(?:,\s+|\s+(?:and|or|to)\s+)\d{1,2})+)\b",
    flags=re.I,
)
_HINT = re.compile(r"<details>.*?</details>", flags=re.S)
_READY = re.compile(r"\bready\(([^()]*)\)")
_WHAT_IT_DOES = """\
<details><summary>What the given function <code>{name}</code> does</summary>

Nothing here is asked of you. Later parts refer to it.

{statement}

</details>"""


class Numbering:
    """What "task 4" and "question 2" become once some are left out."""

    def __init__(self, cells: Sequence[Cell], omitted: Collection[str]) -> None:
        self._new: dict[str, dict[int, int | str]] = {"task": {}, "question": {}}
        for part, span in _spans(cells).items():
            if headings := _NUMBERED.findall(cells[span.start]["source"]):
                kind, old = headings[-1][0].lower(), int(headings[-1][1])
                gone = sum(isinstance(new, str) for new in self._new[kind].values())
                words = f"`{part}`" if kind == "task" else "a question that is left out"
                self._new[kind][old] = words if part in omitted else old - gone

    def applied_to(self, text: str) -> str:
        return _MENTION.sub(self._reworded, text)

    def _reworded(self, found: re.Match[str]) -> str:
        kind = found["kind"].lower()
        numbers = self._new[kind]
        runs = re.findall(r"(\d+)(?:\s+to\s+(\d+))?", found[0])
        meant = [numbers.get(n, n) for a, b in runs for n in range(int(a), int(b or a) + 1)]
        if all(isinstance(new, int) for new in meant):
            return re.sub(r"\d+", lambda old: str(numbers.get(int(old[0]), old[0])), found[0])
        *first, last = (new if isinstance(new, str) else f"{kind} {new}" for new in meant)
        joint = " or " if "or" in found[0].split() else " and "
        return joint.join(filter(None, [", ".join(first), last]))


def without_parts(
    master: Sequence[Cell], omitted: Collection[str], withheld: Collection[str] = ()
) -> list[Cell]:
    """Of the omitted tasks, those `withheld` are never given, and their experiments go too."""
    if not omitted:
        return list(master)
    numbering = Numbering(master, omitted)
    answers = {cell_name(c): c["source"] for c in master if role_of(c) is Role.ANSWER}
    cells = [
        _emptied(cell, withheld) or _not_waiting(cell, answers, omitted)
        if cell["cell_type"] == "code"
        else cell | {"source": numbering.applied_to(cell["source"])}
        for cell in master
    ]
    for part, span in reversed(_spans(master).items()):
        if part in omitted:
            cells[span] = _remains(
                part, cells[span], later=[] if part in withheld else cells[span.stop :]
            )
    return cells


def _spans(cells: Sequence[Cell]) -> dict[str, slice]:
    """Each part's cells: from the heading with its points to its check, or its written answer."""
    spans, free = {}, 0
    for last, cell in enumerate(cells):
        if part := part_of(cell):
            answer = list(map(cell_name, cells)).index(part)
            texts = [i for i in range(free, answer) if role_of(cells[i]) is Role.TEXT]
            headed = [i for i in texts if POINTS.search(cells[i]["source"])]
            first = (headed or [i for i in texts if i == answer - 1] or [answer])[-1]
            spans[part], free = slice(first, last + 1), last + 1
    return spans


def _remains(part: str, own: Sequence[Cell], later: Sequence[Cell]) -> Iterator[Cell]:
    texts = [cell for cell in own if role_of(cell) is Role.TEXT]
    above, statement = _parted(texts[0]["source"]) if texts else ("", "")
    statement = "\n\n".join([statement, *(cell["source"] for cell in texts[1:])])
    prose = "\n".join(cell["source"] for cell in later if role_of(cell) is Role.TEXT)
    is_used = f"`{part}`" in prose or any(part in _names_in(cell["source"]) for cell in later)
    if above:
        yield texts[0] | {"source": above}
    for cell in own:
        if role_of(cell) is Role.ANSWER and cell_name(cell) == part and is_used:
            if f"`{part}`" in _HINT.sub("", prose):
                text = _WHAT_IT_DOES.format(name=part, statement=_HINT.sub("", statement).strip())
                yield {"cell_type": "markdown", "source": text, "metadata": {}}
            source = f"# This function is given, for later cells to use.\n{without_markers(cell)}"
            yield cell | {"source": source, "metadata": {"nbgrader": {"grade_id": GIVEN + part}}}
        elif role_of(cell) in (Role.SETUP, Role.EXPERIMENT) and _names_in(cell["source"]):
            yield cell  # later cells may build on it, as they cannot on an empty one


def _parted(text: str) -> tuple[str, str]:
    """What stands above a part's heading in the same cell, and what stands below it."""
    points = [found.end() for found in POINTS.finditer(text)] or [len(text)]
    headings = [h for h in re.finditer(r"^#+ .*", text, flags=re.M) if h.start() < points[-1]]
    if not headings:
        return "", POINTS.sub("", text)
    return text[: headings[-1].start()].strip(), POINTS.sub("", text[headings[-1].end() :])


def _names_in(source: str) -> set[str]:
    """None in prose. A cell with one of IPython's magics counts as the rest of its lines."""
    try:
        tree = ast.parse(re.sub(r"^(\s*)[%!](?=[%\w]).*", r"\1pass", source, flags=re.M))
    except SyntaxError:
        return set()
    names = (getattr(node, "id", None) or getattr(node, "name", None) for node in ast.walk(tree))
    return set(filter(None, names))


def _emptied(cell: Cell, withheld: Collection[str]) -> Cell | None:
    """The cell stays, or its copy in an earlier hand-out would pass for the student's work."""
    if role_of(cell) is not Role.EXPERIMENT or _names_in(cell["source"]).isdisjoint(withheld):
        return None
    return cell | {"source": "# This experiment is not in this course.", "was": cell["source"]}


def _not_waiting(cell: Cell, answers: Mapping[str, str], omitted: Collection[str]) -> Cell:
    """In place of a given function, an experiment waits for the tasks that this one calls."""

    def awaited(task: str) -> list[str]:
        if task not in omitted:
            return [task]
        earlier, called = list(answers)[: list(answers).index(task)], _names_in(answers[task])
        return [name for other in earlier if other in called for name in awaited(other)]

    def call(found: re.Match[str]) -> str:
        names = re.findall(r"\w+", found[1])
        if not any(name in omitted for name in names):
            return found[0]
        waiting = dict.fromkeys(f'"{task}"' for name in names for task in awaited(name))
        return f"ready({', '.join(waiting)})"

    source = _READY.sub(call, cell["source"])
    return cell if source == cell["source"] else cell | {"source": source, "was": cell["source"]}
