import io
import sys
from argparse import Namespace
from pathlib import Path

from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._errors import CourseError, printable
from slmcourse._files import write_atomically, zipped
from slmcourse._lms.fill import fill, take_in_deadlines
from slmcourse._lms.outside import read_outside_marks
from slmcourse._lms.vendors import read_sheet
from slmcourse._reports.feedback import publish_grades, write_feedback
from slmcourse._reports.spreadsheet import csv_text, export_header, export_rows
from slmcourse._reports.summary import notes_on, sections
from slmcourse._reports.term import term_notes, term_rows
from slmcourse._workflows.class_data import class_data
from slmcourse._workflows.grades import assignments_handed_in, omitted_with_work, read_term
from slmcourse._workflows.release import registered_points
from slmcourse._workflows.term import gather_term


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    if arguments.into and not arguments.id:
        raise CourseError("--into fills in one assignment: give its ID.")
    if not arguments.into and (arguments.column or arguments.decimal):
        raise CourseError("--column and --decimal go with --into.")
    if arguments.term and arguments.id:
        raise CourseError("--term covers every assignment: give no ID.")
    with class_data(course):
        notes = _term(course) if arguments.term else _assignments(course, arguments)
    if notes:
        print(printable(filter(None, notes)), file=sys.stderr)


def _term(course: Course) -> list[str]:
    term = gather_term(course, read_outside_marks)
    sys.stdout.write(csv_text(term_rows(term)))
    return list(sections(term_notes(term)))


def _assignments(course: Course, arguments: Namespace) -> list[str]:
    names = [course.resolve(arguments.id)] if arguments.id else assignments_handed_in(course)
    if not names:
        raise CourseError("Nothing has been handed in yet: run `slm collect` first.")
    term = [Assignment(course, name) for name in names]
    for name in [assignment.id for assignment in term if not registered_points(assignment)]:
        raise CourseError(f"{name} is not in the gradebook yet: run `slm grade {name}` first.")
    if arguments.into:
        return _into_sheet(term[0], arguments)
    parts = list(dict.fromkeys(part for assignment in term for part in assignment.parts))
    rows, notes = {}, {}
    for grades in read_term(course, names, loaded=term[0]):
        write_feedback(grades).refuse_faulty_deadlines()
        name = grades.assignment.id
        rows[name] = list(export_rows(grades, parts))
        notes[name] = list(sections(notes_on(grades), f"{name}: "))
    sys.stdout.write(csv_text([export_header(parts), *(row for n in names for row in rows[n])]))
    left_out = [] if arguments.id else omitted_with_work(course)
    return [
        *(line for name in names for line in notes[name]),
        *(f"{name} has work, but is left out, since course.toml omits it." for name in left_out),
    ]


def _into_sheet(assignment: Assignment, arguments: Namespace) -> list[str]:
    name, root = assignment.id, assignment.course.root
    sheet = read_sheet(arguments.into, name)
    column = sheet.grade_column(arguments.column)
    take_in_deadlines(assignment, sheet)
    grades = publish_grades(assignment)
    grades.refuse_faulty_deadlines()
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
