import difflib
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from slmcourse._assignments.assignment import Assignment
from slmcourse._commands._asking import is_agreed
from slmcourse._course import Course
from slmcourse._errors import printable
from slmcourse._progress import progress
from slmcourse._reports.spreadsheet import csv_text, export_header, export_rows
from slmcourse._workflows.class_data import class_data
from slmcourse._workflows.grades import assignments_handed_in, read_term
from slmcourse._workflows.new_term.settings import first_day
from slmcourse._workflows.new_term.steps import NewTerm, begin_new_term, plan_new_term

_MOST_LISTED = 20
_NOT_FINAL = ("needs_review", "awaiting_marks")


def _grades(course: Course) -> tuple[str, Counter[str]]:
    """The plain export, and by assignment how many grades are not final."""
    names = assignments_handed_in(course)
    parts = list(dict.fromkeys(part for name in names for part in Assignment(course, name).parts))
    rows, unsettled = [export_header(parts)], Counter[str]()
    for grades in read_term(course, names):
        rows += export_rows(grades, parts)
        waiting = [g for g in grades.by_student.values() if g.status in _NOT_FINAL]
        unsettled[grades.assignment.id] = len(waiting)
    return csv_text(rows), +unsettled


def _preview(term: NewTerm) -> Iterator[str]:
    size = f"{term.size / 1e6:.0f} MB before packing"
    yield f"The course and the data of {term.students} students ({size}) go into {term.archive}."
    if shown := [name for name in term.cleared if not name.startswith((".slm/", "solutions/"))]:
        yield f"Once it is verified, these go, and the class's part of .slm: {', '.join(shown)}."
    yield "A new seed is drawn, so hidden cases, papers and hand-outs are made anew."
    if term.shift is None:
        yield "course.toml has no dates to move."
    elif term.shift.days % 7:
        yield f"Every date moves by {term.shift.days} days, and so to another day of the week."
    else:
        yield f"Every date moves by {term.shift.days // 7} weeks. --start DAY chooses otherwise."
    before, after = term.settings_before.splitlines(), term.settings.splitlines()
    changes = list(difflib.unified_diff(before, after, n=0))[2:]
    if changes:
        yield from ("", "In course.toml:", *(f"  {c}" for c in changes if not c.startswith("@@")))


def _left_to_the_owner(course: Course, term: NewTerm) -> Iterator[str]:
    if strays := term.strays:
        yield from ("", "These files of yours seem to name students. Edit or delete those that do:")
        yield from (f"  {name}" for name in strays[:_MOST_LISTED])
        if len(strays) > _MOST_LISTED:
            yield f"  and {len(strays) - _MOST_LISTED} more"
    for path in filter(Path.is_symlink, (course.root / name for name in term.cleared)):
        yield from (
            "",
            f"{path.name} is a link. The link goes; {path.resolve()} is yours to clear.",
        )
    rules = course.settings
    if (first := first_day(term.settings, rules.late.timezone)) and first < date.today():
        yield ""
        yield f"The first date will be {first}, which has passed. --start DAY chooses another."
        yield "The site shows held-back labs and listed worked solutions once their dates pass."
    if shown := [name for name in rules.book.worked_solutions if name not in rules.late.due]:
        yield ""
        yield f"With no deadline, the site shows the worked solution of {', '.join(shown)} at once."
        yield "To keep it from the new class, take it out of worked_solutions."


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    with course.locked():
        with class_data(course):
            grades, unsettled = _grades(course)
        term = plan_new_term(course, arguments.start)
        print(printable([*_preview(term), *_left_to_the_owner(course, term)]))
        if unsettled:
            counts = ", ".join(f"{count} in {name}" for name, count in unsettled.items())
            print(f"\nSome grades are not final, and would be archived so: {counts}.")
            print(
                "`slm status` says why. If an update is the cause, run `slm update --undo` first."
            )
        if not is_agreed(arguments, "Begin the new term?"):
            return
        with progress("Archiving the term"):
            begin_new_term(course, term, grades)
    print(f"\nThe only copy of that class's data: {course.root / term.archive}")
    print("Keep it with your records. For an appeal, unzip it: its folder is the course as it was.")
    print("Next: check the dates in course.toml, then slm release and slm book")
