"""Gather what is stored on an assignment, and have each student's grade worked out from it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from slmcourse._assignments import fingerprints
from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._grades.facts import Circumstances, Facts, Scheme
from slmcourse._grades.grade import Grade, grade
from slmcourse._grades.late import Deadlines, Spent, in_order_of_deadline
from slmcourse._nbgrader import database, gradebook
from slmcourse._nbgrader.decisions import read_decisions
from slmcourse._nbgrader.gradebook import Page, Row
from slmcourse._nbgrader.rubrics import read_rubrics
from slmcourse._records.decisions import Decision, in_force
from slmcourse._records.roster import Roster
from slmcourse._records.rubrics import Rubric
from slmcourse._submissions.files import Submission, Unreadable, submission_of
from slmcourse._submissions.rebuild import choose_notebook
from slmcourse._workflows.attempts import facts_on, stored_attempts


@dataclass(frozen=True)
class Grades:
    """One assignment's grades, for every student whom the course knows."""

    assignment: Assignment
    scheme: Scheme
    roster: Roster
    by_student: dict[str, Grade]
    rubrics: dict[str, Rubric]

    def refuse_faulty_deadlines(self) -> None:
        if self.scheme.deadlines and (fault := self.scheme.deadlines.fault):
            raise CourseError(fault)

    def in_play(self) -> Iterator[Grade]:
        """The attempts that count or yet may, once for each of their owners."""
        return (attempt for own in self.by_student.values() for attempt in own.in_play)


def read_roster(course: Course) -> Roster:
    return Roster(course, gradebook.students(course))


def assignments_handed_in(course: Course) -> list[str]:
    """The term so far: for a later assignment, everyone would be `missing`."""
    return _with_work(course, course.assignment_ids())


def omitted_with_work(course: Course) -> list[str]:
    return _with_work(course, sorted(course.outline.omitted & set(course.all_assignment_ids())))


def _with_work(course: Course, names: list[str]) -> list[str]:
    known = gradebook.assignments_with_work(course) if names else ()
    return [name for name in names if name in known or course.students_who_submitted(name)]


def read_grades(assignment: Assignment) -> Grades:
    """Hold the class data."""
    (grades,) = read_term(assignment.course, [assignment.id], loaded=assignment)
    return grades


def read_term(
    course: Course,
    names: Collection[str],
    decisions: Sequence[Decision] | None = None,
    loaded: Assignment | None = None,
) -> Iterator[Grades]:
    """One at a time, since each holds the class's records, and by deadline, as the bank is spent.

    `decisions` take the place of the stored ones.
    """
    waiting = set(names)
    rules, roster = course.settings.late, read_roster(course)
    decisions = read_decisions(course) if decisions is None else decisions
    spent: dict[str, Spent] = defaultdict(Spent)
    for name in [n for n in omitted_with_work(course) if n in rules.due] if rules.bank_days else ():
        raise CourseError(
            f"course.toml omits {name}, on which students may have spent late days, so other "
            "grades could move. Take it out of `omit`, or give the days back: delete its due date."
        )
    drawing = set(assignments_handed_in(course)) & set(rules.due) if rules.bank_days else set()
    for name in in_order_of_deadline(rules, drawing | waiting):
        if not waiting:
            return
        is_wanted = name in waiting
        waiting.discard(name)
        assignment = loaded if loaded and loaded.id == name else Assignment(course, name)
        grades = _read(assignment, roster, decisions, spent, only_late=not is_wanted)
        for student, own in _spending(grades):
            spent[student] += own
        if is_wanted:
            yield grades
        del grades


def _spending(grades: Grades) -> Iterator[tuple[str, Spent]]:
    for student, own in grades.by_student.items():
        is_open = own.spends.least != own.spends.most
        yield student, replace(own.spends, waits_for=(grades.assignment.id,) if is_open else ())


def _read(
    assignment: Assignment,
    roster: Roster,
    decisions: Sequence[Decision],
    spent: Mapping[str, Spent],
    *,
    only_late: bool,
) -> Grades:
    course, scheme = assignment.course, _scheme(assignment, roster)
    rows, maxima, rubrics = defaultdict[str, Row](Row), {}, {}
    if database.exists(course):
        with database.reading(course) as db:
            page = Page(db, assignment.id)
            rows.update(page.rows())
            maxima, rubrics = page.maxima, read_rubrics(db, assignment.id)
    stored = stored_attempts(assignment, rows)
    students: Collection[str] = roster.students
    if only_late and (deadlines := scheme.deadlines):  # nobody else draws on the bank
        due = deadlines.of("", ())
        late = [own for own in stored if deadlines.lateness(due, own.receipt, Spent()).most_free]
        students = {student for attempt in late for student in attempt.owners}
    attempts: dict[str, list[Facts]] = defaultdict(list)
    for attempt in stored:
        if owners := [student for student in attempt.owners if student in students]:
            facts = facts_on(assignment, attempt, rows[attempt.folder], maxima)
            for student in owners:
                attempts[student].append(facts)
    concerning = defaultdict(list)
    for decision in in_force(decisions, assignment.id):
        for student in decision.students or students:
            concerning[student].append(decision)
    grades = {}
    for student in sorted(students):
        in_the_lms = list(rows[student].history.deadlines.values())
        own = Circumstances(student, concerning[student], in_the_lms, spent[student])
        grades[student] = grade(scheme, attempts[student], own)
    return Grades(assignment, scheme, roster, grades, rubrics)


def _scheme(assignment: Assignment, roster: Roster) -> Scheme:
    course, name = assignment.course, assignment.id
    deadlines = Deadlines(course.settings.late, name, course.all_assignment_ids(), roster.called)
    tasks = assignment.task_fingerprints if course.seed else dict.fromkeys(assignment.tasks, "")
    return Scheme(name, assignment.parts, fingerprints.accepted(tasks, course), deadlines)


def submission_behind(assignment: Assignment, grade: Grade) -> Submission:
    return submission_of(assignment.course, grade.facts.folder, assignment.id, grade.facts.shelf)


def answer_in_full(assignment: Assignment, grade: Grade, question: str) -> str:
    """A written answer as Markdown, with its pictures and the code next to it."""
    assert grade.record
    (result,) = [own for own in grade.record.questions if own.id == question]
    if result.enclosures or "attachment:" in result.answer:
        with suppress(Unreadable):
            rebuilt = choose_notebook(assignment, submission_behind(assignment, grade))
            return rebuilt.answer_in_full(question)
    return result.answer
