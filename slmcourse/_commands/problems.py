from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from slmcourse._bank.drawing import Draw, draws
from slmcourse._bank.files import ids_under, load, load_bank
from slmcourse._course import Course
from slmcourse._papers.paper import Paper, print_papers
from slmcourse._papers.plan import EXAM, Plan, summary


def _as_text(draw: Draw) -> Iterator[str]:
    problem, instance = draw.problem, draw.instance
    yield f"# {problem.title} ({problem.id}: {summary(problem)})\n\n{instance.statement}"
    if instance.figure:
        yield f"\n[Figure: {instance.figure.alt}]"
    for index, part in enumerate(instance.parts):
        yield f"\n({chr(97 + index)}) {part.prompt} [{part.marks}]"
        yield from (f"    ( ) {option}" for option in part.options)
        if part.answer:
            yield f"  Answer: {part.shown(part.answer)}"
        yield f"  Solution: {part.solution}"
        yield from (f"  [{marks}] {reason}" for marks, reason in part.scheme)
        yield from (f"  Slip: {part.shown(slip.answer)} {slip.why}" for slip in part.slips)
    yield ""


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    if not arguments.which and not arguments.pdf:
        lines = [f"{p.id:<50} {p.title} ({summary(p)})" for p in load_bank(course)]
        print("\n".join(lines) or "solutions/problems holds no problem for the course's chapters.")
        return
    names = [name for place in arguments.which or ["problems"] for name in ids_under(course, place)]
    shown = [next(draws(load(course, name), f"preview {arguments.seed}")) for name in names]
    if not arguments.pdf:
        print("\n".join(line for draw in shown for line in _as_text(draw)))
        return
    plan = Plan(title="Preview", minutes=1, problems=names)
    folder = course.root / "exams"  # since any instance may be an exam's
    EXAM.keep_out_of_git(course)
    papers = {
        "preview.pdf": Paper("preview", plan, shown),
        "preview-key.pdf": Paper("key", plan, shown),
    }
    print_papers(course, {folder / name: paper for name, paper in papers.items()})
    print("Wrote exams/preview.pdf and exams/preview-key.pdf.")
