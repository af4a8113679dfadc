"""What `slm exam` and `slm sheet` share: from a request to the files, and what to say of them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from slmcourse._bank.drawing import Draw
from slmcourse._bank.files import chapters_in, in_ranges
from slmcourse._course import Course
from slmcourse._papers.paper import Paper, forms_of, print_papers
from slmcourse._papers.plan import FILE, Genre, Plan, plan_for, summary
from slmcourse._workflows.class_data import class_data
from slmcourse._workflows.release import draw_seed


def set_paper(
    course: Course,
    genre: Genre,
    name: str,
    *,
    chapters: str | None,
    minutes: int | None,
    forms: int,
    papers_of: Callable[[Plan, int, Sequence[Draw]], dict[str, Paper]],
) -> list[str]:
    """Prints the papers of each form, and returns the lines of a report."""
    folder = genre.folder(course, name)
    with class_data(course):
        draw_seed(course)
    plan, problems = plan_for(course, genre, name, chapters, minutes)
    seed = f"{course.seed}/{name}/{plan.numbers}"
    by_form = zip(*(forms_of(p, genre.purpose, seed, forms) for p in problems), strict=True)
    papers = {
        folder / file: paper
        for form, draws in enumerate(by_form)
        for file, paper in papers_of(plan, form, draws).items()
    }
    genre.keep_out_of_git(course)
    print_papers(course, papers)

    def short(path: Path) -> str:
        return path.relative_to(course.root).as_posix()

    time, marks = sum(p.minutes for p in problems), sum(p.marks for p in problems)
    lines = [f"{i:>2}. {p.id} ({summary(p)})" for i, p in enumerate(problems, 1)]
    lines.append(f"{marks} marks, and {time} minutes of work for {plan.minutes} allowed.")
    if time > plan.minutes:
        lines.append("That is too long: take a problem out, or allow more minutes.")
    ids, asked = course.chapters(), chapters_in(course, chapters) if chapters else []
    if missing := [n for n in asked if ids[n] not in {p.chapter for p in problems}]:
        lines.append(f"Chapters without a problem here: {in_ranges(missing)}.")
    lines.append(f"Wrote {', '.join(map(short, papers))}.")
    return [*lines, f"To change the problems, edit {short(folder / FILE)} and run this again."]
