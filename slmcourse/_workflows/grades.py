"""Gather what is stored on an assignment, and have each student's grade worked out from it."""

from contextlib import suppress
from dataclasses import dataclass

from slmcourse._assignments import fingerprints
from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._grades.grade import Facts, Grade, Scheme, grade
from slmcourse._grades.late import Deadlines
from slmcourse._nbgrader import database, gradebook
from slmcourse._nbgrader.autograded import write_autograded
from slmcourse._nbgrader.gradebook import Page, Row
from slmcourse._nbgrader.rubrics import read_rubrics
from slmcourse._records.marks import Basis
from slmcourse._records.receipt import read_receipt
from slmcourse._records.record import STOCK, Record, read_record
from slmcourse._records.roster import Roster
from slmcourse._records.rubrics import Rubric
from slmcourse._submissions.files import Unreadable, submission_of
from slmcourse._submissions.rebuild import choose_notebook


@dataclass(frozen=True)
class Grades:
    """One assignment's grades, for every student whom the course knows."""

    assignment: Assignment
    scheme: Scheme
    roster: Roster
    by_student: dict[str, Grade]
    rubrics: dict[str, Rubric]


def read_roster(course: Course) -> Roster:
    return Roster(course, gradebook.students(course))


def assignments_handed_in(course: Course) -> list[str]:
    """The term so far: for a later assignment, everyone would be `missing`."""
    known = gradebook.assignments_with_work(course)
    return [n for n in course.assignment_ids() if n in known or course.students_who_submitted(n)]


def read_grades(assignment: Assignment) -> Grades:
    """Hold the class data."""
    course, roster = assignment.course, read_roster(assignment.course)
    deadlines = Deadlines(
        course.settings.late, assignment.id, course.assignment_ids(), roster.called
    )
    tasks = assignment.task_fingerprints if course.seed else dict.fromkeys(assignment.tasks, "")
    scheme = Scheme(
        assignment.id, assignment.parts, fingerprints.accepted(tasks, course), deadlines
    )
    rows, maxima, rubrics = {}, {}, {}
    if database.exists(course):
        with database.reading(course) as db:
            page = Page(db, assignment.id)
            rows, maxima, rubrics = page.rows(), page.maxima, read_rubrics(db, assignment.id)
    grades = {}
    for student in sorted(roster.students):
        own = rows.get(student, Row()).history
        holder = own.folder or student
        row, record = rows.get(holder, Row()), _record(assignment, holder)
        taken_in = row.history.basis and row.history.basis.record
        if record and record.grader == STOCK and row.points and record.file_digest != taken_in:
            row = rows[holder] = _take_in(assignment, holder, record)
        folder = course.submitted(holder, assignment.id)
        facts = Facts(
            student,
            holder,
            submission=submission_of(course, holder, assignment.id).hash
            if folder.is_dir()
            else None,
            receipt=read_receipt(folder),
            record=record,
            history=row.history.model_copy(update={"deadlines": own.deadlines}),
            points=row.points,
            maxima=maxima,
            marks=row.marks,
        )
        grades[student] = grade(scheme, facts)
    return Grades(assignment, scheme, roster, grades, rubrics)


def answer_in_full(assignment: Assignment, grade: Grade, question: str) -> str:
    """A written answer as Markdown, with its pictures and the code next to it."""
    assert grade.record
    (result,) = [own for own in grade.record.questions if own.id == question]
    if result.enclosures or "attachment:" in result.answer:
        with suppress(Unreadable):
            submission = submission_of(assignment.course, grade.facts.folder, assignment.id)
            return choose_notebook(assignment, submission).answer_in_full(question)
    return result.answer


def _record(assignment: Assignment, student: str) -> Record | None:
    """With the advice as it is worded now, since words outdate nothing."""
    record = read_record(assignment.course.record(student, assignment.id))
    for task in record.tasks if record else ():
        if task.id in assignment.tasks:
            task.diagnosis, task.see = assignment.advice(task.id, task.mistake)
    return record


def _take_in(assignment: Assignment, student: str, record: Record) -> Row:
    """Stock nbgrader has graded this since, and leaves marks in force whatever they were for."""
    with database.transaction(assignment.course) as db:
        page = Page(db, assignment.id)
        row = page.row(student)
        page.rebind(student, row, Basis.of(record), page.maxima)
    write_autograded(assignment, student, row.history)
    return row
