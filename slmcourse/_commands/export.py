import io
import sys
from argparse import Namespace
from pathlib import Path

from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._errors import CourseError, printable
from slmcourse._files import write_atomically, zipped
from slmcourse._lms.fill import fill, take_in_deadlines
from slmcourse._lms.vendors import read_sheet
from slmcourse._reports.feedback import publish_grades
from slmcourse._reports.spreadsheet import csv_text, export_header, export_rows
from slmcourse._reports.summary import notes_on, sections
from slmcourse._workflows.class_data import class_data
from slmcourse._workflows.grades import Grades, assignments_handed_in
from slmcourse._workflows.release import registered_points


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    if arguments.into and not arguments.id:
        raise CourseError("--into fills in one assignment: give its ID.")
    if not arguments.into and (arguments.column or arguments.decimal):
        raise CourseError("--column and --decimal go with --into.")
    with class_data(course):
        names = [course.resolve(arguments.id)] if arguments.id else assignments_handed_in(course)
        if not names:
            raise CourseError("Nothing has been handed in yet: run `slm collect` first.")
        term = [Assignment(course, name) for name in names]
        for name in [assignment.id for assignment in term if not registered_points(assignment)]:
            raise CourseError(f"{name} is not in the gradebook yet: run `slm grade {name}` first.")
        notes = _into_sheet(term[0], arguments) if arguments.into else _plain(term)
    if notes:
        print(printable(filter(None, notes)), file=sys.stderr)


def _grades(assignment: Assignment) -> Grades:
    grades = publish_grades(assignment)
    if grades.scheme.deadlines and (fault := grades.scheme.deadlines.fault):
        raise CourseError(fault)
    return grades


def _plain(term: list[Assignment]) -> list[str]:
    parts = list(dict.fromkeys(part for assignment in term for part in assignment.parts))
    rows = [export_header(parts)]
    notes: list[str] = []
    for grades in map(_grades, term):  # one at a time, since each holds the class's records
        rows += export_rows(grades, parts)
        notes += sections(notes_on(grades), f"{grades.assignment.id}: ")
    sys.stdout.write(csv_text(rows))
    return notes


def _into_sheet(assignment: Assignment, arguments: Namespace) -> list[str]:
    name, root = assignment.id, assignment.course.root
    sheet = read_sheet(arguments.into, name)
    column = sheet.grade_column(arguments.column)
    take_in_deadlines(assignment, sheet)
    grades = _grades(assignment)
    filled = fill(sheet, column, grades, {"point": ".", "comma": ","}.get(arguments.decimal))
    files = (f"uploads/{name}-grades.csv", f"uploads/{name}-feedback.zip")
    write_atomically(root / files[0], sheet.upload(column, filled.rows))
    write_atomically(root / files[1], zipped(filled.feedback))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="")  # Windows would change the sheet's line endings
    sys.stdout.write(sheet.table.text())
    return [
        *sections(notes_on(grades) | filled.notes, f"{name}: "),
        f"Filled in {len(filled.rows)} of {len(sheet.people)} grades under "
        f"“{sheet.table.header[column]}”, and packed {len(filled.feedback)} feedback pages.",
        *sheet.how_to_upload(*files),
    ]
