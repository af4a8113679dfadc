"""The audit of the bank: each problem's answers, variety and typesetting, on many draws."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import unescape
from itertools import islice
from pathlib import Path
from typing import Any

from slmcourse._bank.browser import tex_errors
from slmcourse._bank.drawing import Draw, draws
from slmcourse._bank.files import fault_in, folder_of, load
from slmcourse._bank.text import FORMULA
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse.problems._model import Instance, Part, Problem

CHECKS_PER_SEED = 8
_LEAST_INSTANCES, _LEAST_FOR_A_PURPOSE = 50, 3
_FEWEST_DRAWS, _MOST_DRAWS = 80, 1000
_QUICK_IMPORTS = {*sys.stdlib_module_names, "numpy", "slmcourse"}
_SYMBOL = r"[a-zA-Z]|\\(?:mathbf|boldsymbol|alpha|beta|gamma|lambda|eta|xi|mu|sigma|ln|sqrt)"
_BLEMISHES = {
    r"(?:(?<![_^])[-+]|\\cdot|\\times)\s*[-+](?![,)}]|$)": "has two signs in a row",
    rf"(?<![\w.^])(?<!frac )(?<![_^]\{{)[01](?:{_SYMBOL})": "has a coefficient of 0 or 1",
    r"\d\.\d{7}|Fraction\(|np\.\w+\(": "has a number as Python prints it",
}


@dataclass
class Finding:
    id: str
    drawn: int = 0
    distinct: int = 0
    checked: int = 0
    faults: list[str] = field(default_factory=list)
    formulas: dict[str, str] = field(default_factory=dict)  # one of each shape


def audit(course: Course, name: str, seeds: int) -> Finding:
    finding = Finding(name)
    try:
        problem = load(course, name)
        faults = [*_slow_imports(folder_of(course) / f"{name}.py")]
        faults += _faults(problem, seeds * CHECKS_PER_SEED, finding)
        # One example of each fault is enough.
        by_kind = {fault.partition(": ")[0]: fault for fault in reversed(faults)}
        finding.faults = [f"{problem.file}: {fault}" for fault in reversed(by_kind.values())]
    except CourseError as error:
        finding.faults.append(str(error))
    return finding


def add_tex_errors(findings: Sequence[Finding]) -> None:
    formulas = [(finding, tex) for finding in findings for tex in finding.formulas.values()]
    errors = tex_errors([tex for _, tex in formulas]) if formulas else []
    broken = {(f.id, error): (f, tex) for (f, tex), error in zip(formulas, errors, strict=True)}
    for (name, error), (finding, tex) in broken.items():
        if error:
            finding.faults.append(f"solutions/problems/{name}.py: {unescape(error)}, in ${tex}$")


def stray_files(course: Course) -> list[str]:
    """Files that no chapter will ever ask for, even if it is put back into the book."""
    chapters = {*course.all_chapters().values(), *(p.stem for p in course.root.glob("book/*.*"))}
    return [
        f"{path.relative_to(course.root).as_posix()}: it is not in the folder of a chapter"
        for path in sorted(folder_of(course).rglob("[!._]*.py"))
        if path.parent.name not in chapters
    ]


def _slow_imports(path: Path) -> Iterator[str]:
    def outside_check(node: ast.AST) -> Iterator[ast.AST]:
        yield node
        if not (isinstance(node, ast.FunctionDef) and node.name == "check"):
            for child in ast.iter_child_nodes(node):
                yield from outside_check(child)

    for node in outside_check(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", None) or node.names[0].name
            if module.partition(".")[0] not in _QUICK_IMPORTS:
                yield f"line {node.lineno} imports {module}, which belongs inside check()"


def _faults(problem: Problem, checks: int, finding: Finding) -> Iterator[str]:
    refusals: Counter[str] = Counter()
    seen: dict[str, Draw] = {}
    for draw in islice(draws(problem, "audit", refusals), max(_MOST_DRAWS, checks)):
        finding.drawn += 1
        first = seen.setdefault(draw.key, draw)
        if first is draw:
            yield from _faults_of_text(draw.instance, finding)
            if finding.checked < checks:
                finding.checked += 1
                yield from _disagreements(draw)
        elif _question(first.instance) != _question(draw.instance):
            yield "two draws differ in text or figure, but not in any <<gap>> of question or alt"
        elif _answers(first.instance) != _answers(draw.instance):
            both = _answers(first.instance), _answers(draw.instance)
            yield f"one question has two answers: {both}"
        if finding.drawn >= max(_FEWEST_DRAWS, checks) and not any(_shortages(problem, seen)):
            break
    finding.distinct = len(seen)
    yield from _shortages(problem, seen)
    yield from _faults_of_form(problem, [draw.instance for draw in seen.values()])
    if (rejected := refusals.pop("", 0)) > 50 * finding.drawn:
        yield f"drawing is slow: need(...) rejects {rejected // finding.drawn} draws for each kept"
    if refusals.total() > 3 * finding.drawn:
        yield f"most draws must be thrown away: {refusals.most_common(1)[0][0]}"
    again = [d.key for d in islice(draws(problem, "audit"), 3)]
    if again != [d.key for d in islice(draws(problem, "audit"), 3)]:
        yield "the same seed gives other numbers: draw with rng alone"


def _question(instance: Instance) -> list[Any]:
    figure = instance.figure.svg() if instance.figure else ""
    return [instance.statement, figure, *((part.prompt, part.options) for part in instance.parts)]


def _answers(instance: Instance) -> list[str]:
    return [part.shown(part.answer) for part in instance.parts]


def _shortages(problem: Problem, seen: dict[str, Draw]) -> Iterator[str]:
    if problem.kind == "computing" and len(seen) < _LEAST_INSTANCES:
        yield f"it has too few instances: {len(seen)}, and computing needs {_LEAST_INSTANCES}"
    counts = Counter[str](draw.purpose for draw in seen.values())
    for purpose in ("exam",) if problem.exam_only else ("exam", "quiz", "public"):
        if "" not in seen and counts[purpose] < _LEAST_FOR_A_PURPOSE:
            yield (
                f"it has too few instances: {counts[purpose]} of {len(seen)} fall to the purpose "
                f"{purpose!r}, which needs {_LEAST_FOR_A_PURPOSE}. Vary it more, or not at all"
            )


def _faults_of_form(problem: Problem, found: Sequence[Instance]) -> Iterator[str]:
    if len({tuple((part.form, part.marks) for part in one.parts) for one in found}) > 1:
        yield "its instances differ in their parts or marks, so forms would be unequal"
    if problem.kind == "picture" and not all(one.figure for one in found):
        yield "a picture problem needs a figure"
    if not all(any(part.slips for part in one.parts) for one in found):
        yield "it names no slip"


def _faults_of_text(instance: Instance, finding: Finding) -> Iterator[str]:
    texts = [instance.statement]
    for part in instance.parts:
        texts += [part.prompt, part.solution, part.shown(part.answer), *part.options]
        texts += [text for _, text in (*part.scheme, *part.slips)]
        texts += [f"${entry}$" for entry in part.entries]
    for text in texts:
        if re.search(r"[\0-\t\v-\x1f]", text):
            yield f'a text needs an r before its quotation marks: "{text[:60]!r}"'
        if stray := re.search(r"(?<!\\)\$|\\[a-zA-Z]+|<<|>>", FORMULA.sub("", text)):
            yield f"{stray[0]} stands outside a formula: {text[:60]!r}"
        for _, tex in FORMULA.findall(text):
            # Digits beyond 1 change neither a formula's soundness nor its blemishes.
            shape = re.sub(r"[2-9]", "2", tex)
            if shape not in finding.formulas and len(finding.formulas) < 300:
                finding.formulas[shape] = tex
            bare = re.sub(r"\\text\w*\{[^}]*\}|\^[-+]", "~", tex)
            for pattern, words in _BLEMISHES.items():
                if re.search(pattern, bare):
                    yield f"a formula {words}: ${tex}$"


def _disagreements(draw: Draw) -> Iterator[str]:
    parts = [(chr(97 + i), p) for i, p in enumerate(draw.instance.parts) if p.form != "written"]
    try:
        found = list(draw.raw.check() or ())
    except Exception as error:
        raise fault_in(draw.problem.file, error) from None
    if len(found) != len(parts):
        yield f"check() lists {len(found)} answers, for {len(parts)} parts that are not written"
        return
    for (letter, part), result in zip(parts, found, strict=True):
        if part.form == "choice" and not isinstance(result, set):
            yield f"for ({letter}), check() must give the set of all options that are right"
            continue
        agreeing = [
            _agrees(draw, part, r) for r in (result if isinstance(result, set) else [result])
        ]
        if not (agreeing and all(agreeing)):
            fault = "is not unique" if any(agreeing) else "disagrees with check()"
            yield (
                f"the answer to ({letter}) {fault}: {part.shown(part.answer)} against {result}, "
                f"for {' '.join(draw.instance.statement.split())[:300]!r}"
            )


def _agrees(draw: Draw, part: Part, result: Any) -> bool:
    import numpy as np

    if part.form == "choice":
        return isinstance(result, str) and draw.fill(result) == part.answer
    try:
        theirs, ours = np.asarray(result, float).ravel(), np.asarray(part.answer, float)
    except (TypeError, ValueError):
        return False
    return theirs.shape == ours.shape and bool(np.allclose(theirs, ours, rtol=1e-6, atol=1e-5))
