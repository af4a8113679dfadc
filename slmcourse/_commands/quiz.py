from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from slmcourse._bank.browser import as_png
from slmcourse._bank.files import chapters_in, in_ranges, load_bank
from slmcourse._commands._chapters import name_after, week_meant
from slmcourse._course import Course
from slmcourse._errors import CourseError, printable
from slmcourse._files import can_name_a_file, write_atomically
from slmcourse._progress import tracked
from slmcourse._quizzes.canvas import canvas_file
from slmcourse._quizzes.moodle import moodle_file
from slmcourse._quizzes.questions import Group, Unfit
from slmcourse._quizzes.quick_checks import Book
from slmcourse._quizzes.variants import Outcome, split, whole
from slmcourse._workflows.class_data import class_data
from slmcourse._workflows.release import draw_seed
from slmcourse.problems._model import Problem

_MOST_VARIANTS = 200


class _Format(NamedTuple):
    ending: str
    variants: Callable[[Problem, str, int], Outcome]
    file: Callable[[str, Sequence[Group], Mapping[str, bytes]], bytes]
    advice: str


_FORMATS = {
    "moodle": _Format(
        "moodle.xml",
        whole,
        moodle_file,
        "Import it into the question bank as Moodle XML, with the categories from the file. Then "
        "fill a quiz from them: each category's name says how, and for how many marks.",
    ),
    "canvas": _Format(
        "canvas.zip",
        split,
        canvas_file,
        "Import it under Settings, Import Course Content, as a QTI .zip file, and delete the "
        "groups that you do not want. Its pictures go to Files, and some show solutions: make "
        "their folder available only with a link.",
    ),
}


def _request(course: Course, arguments: Namespace) -> tuple[str, list[int]]:
    name, chapters = arguments.name, arguments.chapters
    if week := week_meant(course, arguments.week, name, chapters):
        if not week.quiz:
            others = in_ranges([w.number for w in course.outline.weeks if w.quiz])
            advice = f"These weeks have one: {others}." if others else "Give --chapters instead."
            raise CourseError(f"Week {week.number} of course.toml has no quiz. {advice}")
        name, chapters = name or f"week-{week.number}", ",".join(week.quiz)
    if chapters is None:
        raise CourseError("Name the chapters of the quiz, as in --chapters 6-7, or give --week N.")
    numbers = chapters_in(course, chapters)
    name = name_after(numbers) if name is None else name
    if not can_name_a_file(name):
        raise CourseError(f"{name!r} cannot name a file. Use up to 80 letters, digits and hyphens.")
    if arguments.variants > _MOST_VARIANTS:
        raise CourseError(f"--variants can be {_MOST_VARIANTS} at most.")
    return name, numbers


def _gather(
    course: Course, numbers: Sequence[int], variants_of: Callable[[Problem], Outcome]
) -> Outcome:
    book, problems = Book(course), load_bank(course, numbers)
    outcomes = [book.quick_checks(number) for number in numbers]
    for problem in tracked("Drawing the variants", problems, len(problems)):
        try:
            outcomes.append(variants_of(problem))
        except Unfit as reason:
            raise CourseError(f"{problem.file}: {reason}.") from None
    groups = [group for found, _ in outcomes for group in found]
    groups.sort(key=lambda group: int(group.name.partition("-")[0]))
    return groups, [f"Left out {note}." for _, notes in outcomes for note in notes]


def run(arguments: Namespace) -> None:
    course, lms = Course.around(Path.cwd()), _FORMATS[arguments.format]
    name, numbers = _request(course, arguments)
    with class_data(course):
        draw_seed(course)
    seed = f"{course.seed}/{name}"
    groups, notes = _gather(course, numbers, lambda p: lms.variants(p, seed, arguments.variants))
    served = {group.name.partition("/")[0] for group in groups}
    if bare := [number for number in numbers if course.chapters()[number] not in served]:
        notes.append(
            f"Nothing in solutions/problems/ or book/quizzes/ makes a question for "
            f"chapter{'s' * (len(bare) > 1)} {in_ranges(bare)}."
        )
    if not groups:
        raise CourseError(printable(reversed(notes)))
    figures = {k: v for group in groups for q in group.questions for k, v in q.pictures.items()}
    content = lms.file(name, groups, dict(zip(figures, as_png([*figures.values()]), strict=True)))
    file = f"uploads/{name}-{lms.ending}"
    write_atomically(course.root / file, content)
    lines = [f"{len(group.questions):>4} in {group.title}" for group in groups]
    total = sum(group.marks for group in groups)
    wrote = f"Wrote {file} ({len(content) / 1e6:.1f} MB), for {total} marks in all."
    untried = "No live LMS was tried with such a file, so preview the quiz before you open it."
    print(printable([*lines, *notes, wrote, lms.advice, untried]))
