import io
import sys
from argparse import Namespace
from pathlib import Path

from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._files import write_atomically, zipped
from slmcourse._lms.fill import fill
from slmcourse._lms.grades import Grades, assignments_handed_in
from slmcourse._lms.packing import feedback_files
from slmcourse._lms.plain import plain_export, printable
from slmcourse._lms.sheets import read_sheet


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    if arguments.into and not arguments.id:
        raise CourseError("--into fills in one assignment: give its ID.")
    if not arguments.into and (arguments.column or arguments.decimal):
        raise CourseError("--column and --decimal go with --into.")
    with course.locked():
        names = [course.resolve(arguments.id)] if arguments.id else assignments_handed_in(course)
        if not names:
            raise CourseError("Nothing has been handed in yet: run `slm collect` first.")
        term = [Grades(course, name) for name in names]
        closing = []
        if arguments.into:
            closing = _into_sheet(term[0], arguments)
        else:
            sys.stdout.write(plain_export(term))
    if lines := [*(line for grades in term for line in grades.lines()), *closing]:
        print(printable(lines), file=sys.stderr)


def _into_sheet(grades: Grades, arguments: Namespace) -> list[str]:
    name, uploads = grades.assignment, grades.course.root / "uploads"
    sheet = read_sheet(arguments.into, name)
    decimal = {"point": ".", "comma": ","}.get(arguments.decimal)
    filled = fill(sheet, grades, title=arguments.column, decimal=decimal)
    feedback = feedback_files(grades, filled.students)
    write_atomically(uploads / f"{name}-grades.csv", filled.upload)
    write_atomically(uploads / f"{name}-feedback.zip", zipped(feedback))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="")  # Windows would change the sheet's line endings
    sys.stdout.write(sheet.table.text())
    return [
        f"Filled in {len(filled.students)} of {len(sheet.people)} grades under "
        f"“{sheet.table.header[filled.column]}”, and packed {len(feedback)} feedback pages.",
        f"Upload uploads/{name}-grades.csv and uploads/{name}-feedback.zip to {sheet.kind}.",
    ]
