"""What there is to mark, in queues: one for each written question, the reviews, and wrong code."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from slmcourse._assignments.notebook import written_questions
from slmcourse._files import digest
from slmcourse._grades.grade import Grade
from slmcourse._nbgrader import database
from slmcourse._nbgrader.gradebook import Page, Row
from slmcourse._nbgrader.rubrics import read_rubrics
from slmcourse._records.marks import Mark
from slmcourse._records.roster import Person
from slmcourse._records.rubrics import Rubric
from slmcourse._reports.html import html_template
from slmcourse._reports.markdown import rendered, rendered_line
from slmcourse._submissions.files import Submission, Unreadable, parse_notebook, submission_of
from slmcourse._workflows.grades import Grades, answer_in_full

REVIEWS, WRONG_CODE = "to review", "wrong code"  # no question has a space in its id
_LONGEST_SHOWN = 100_000


@dataclass(frozen=True)
class Item:
    """One decision: an answer to a question, a task to review, or a group of wrong answers."""

    id: str
    part: str
    grades: list[Grade]

    @property
    def answers(self) -> dict[str, str]:
        return {grade.student: grade.facts.history.answer(self.part) for grade in self.grades}


@dataclass
class Marking:
    grades: Grades
    queues: dict[str, list[Item]] = field(init=False)
    items: dict[str, Item] = field(init=False)

    def __post_init__(self) -> None:
        self.assignment = self.grades.assignment
        self.questions = written_questions(self.assignment)
        # In an order that tells nothing of the names.
        work = [
            g for g in self.grades.by_student.values() if g.record and g.student == g.facts.folder
        ]
        work.sort(key=lambda grade: self.code_for(grade.student))
        self.queues = {name: list(self._written(name, work)) for name in self.questions}
        self.queues |= {REVIEWS: list(self._reviews(work)), WRONG_CODE: self._wrong_code(work)}
        self.items = {item.id: item for queue in self.queues.values() for item in queue}

    def code_for(self, *names: str) -> str:
        """The same in every run, and of no use without the course's seed."""
        return digest([self.assignment.course.seed, self.assignment.id, *names])[:12]

    def _item(self, part: str, grades: list[Grade]) -> Item:
        return Item(self.code_for(grades[0].student, part), part, grades)

    def _written(self, question: str, work: list[Grade]) -> Iterator[Item]:
        for grade in work:
            part = grade.parts[question]
            if part.auto is None or part.mark != Mark() or part.query:
                yield self._item(question, [grade])

    def _reviews(self, work: list[Grade]) -> Iterator[Item]:
        for grade in work:
            for task in [task for task in self.assignment.tasks if _is_review(grade, task)]:
                yield self._item(task, [grade])

    def _wrong_code(self, work: list[Grade]) -> list[Item]:
        """Those who already have different marks stay apart, so that none is overwritten unseen."""
        groups = defaultdict(list)
        for grade in work:
            for task in grade.record.tasks if grade.record else ():
                part = grade.parts[task.id]
                if not _is_review(grade, task.id) and (part.auto or 0) < part.maximum:
                    groups[
                        task.id, task.points, task.error or grade.student, part.mark.content
                    ].append(grade)
        order = list(self.assignment.tasks)
        ranked = sorted(
            groups.items(), key=lambda group: (order.index(group[0][0]), -len(group[1]))
        )
        return [self._item(key[0], grades) for key, grades in ranked]

    def state(self, queues: Mapping[str, list[Item]]) -> list[dict[str, Any]]:
        """These queues for the page, with the marks and rubrics as they are now."""
        with database.reading(self.assignment.course) as db:
            rows, rubrics = (
                Page(db, self.assignment.id).rows(),
                read_rubrics(db, self.assignment.id),
            )
        return [
            self._heading(name)
            | {
                "id": name,
                "rubric": [
                    criterion.model_dump() | {"html": rendered_line(criterion.text)}
                    for criterion in rubrics.get(name, Rubric()).criteria
                ],
                "items": [self._item_state(item, rows[item.grades[0].student]) for item in items],
            }
            for name, items in queues.items()
            if items
        ]

    def _heading(self, name: str) -> dict[str, Any]:
        if question := self.questions.get(name):
            texts = {"prompt": question.text, "model": question.model_answer}
            html = {key: rendered(text, is_trusted=True) for key, text in texts.items()}
            return html | {"title": question.title, "is_question": True}
        if name == REVIEWS:
            return {
                "title": "Work to review",
                "prompt": "The grader left these points to a person.",
            }
        prompt = "These answers behave alike. A comment, or other points, go to all of the group."
        return {"title": "Wrong code", "prompt": prompt, "is_optional": True}

    def _item_state(self, item: Item, row: Row) -> dict[str, Any]:
        part = item.grades[0].parts[item.part]
        state = {"id": item.id, "maximum": part.maximum, "mark": row.marks[item.part].model_dump()}
        if not part.is_written:
            count = len(item.grades)
            state |= {"label": item.part + f", {count} students" * (count > 1), "auto": part.auto}
        return state

    def submission(self, item: Item) -> Submission:
        return submission_of(self.assignment.course, item.grades[0].student, self.assignment.id)

    def names(self) -> dict[str, str]:
        return {item.id: ", ".join(item.answers) for item in self.items.values()}

    def html(self, item: Item, *, is_packet: bool = False) -> str:
        grade = item.grades[0]
        assert grade.record
        history, is_written = grade.facts.history, item.part in self.questions
        part = grade.parts[item.part]
        person = self.grades.roster.students[grade.student]
        answer = answer_in_full(self.assignment, grade, item.part) if is_written else ""
        tasks = [t for g in item.grades if g.record for t in g.record.tasks if t.id == item.part]
        shows_files = not is_packet and (is_written or _is_review(grade, item.part))
        return html_template("item.html", decimals=2, package="slmcourse._marking").render(
            id=item.id,
            answer=answer and rendered(_unsigned(answer, person)),
            tasks=tasks,
            model=self.assignment.master_answers.get(item.part),
            causes=grade.record.problems if shows_files and not answer else [],
            query="" if part.mark.is_flagged else part.query,
            offer=None if is_packet else history.offer(item.part),
            opinions=[] if is_packet else history.opinions_on(item.part, part.maximum),
            files=list(_shown(self.submission(item))) if shows_files else [],
        )


def _is_review(grade: Grade, task: str) -> bool:
    return grade.parts[task].auto is None or bool(grade.parts[task].query)


def _unsigned(text: str, person: Person) -> str:
    """Without the student's own name and identifiers, where these cannot be ordinary words."""
    last, _, first = person.name.partition(", ")
    names = [person.name, f"{first} {last}" if first else "", *person.keys.values()]
    telling = [name for name in names if len(name) >= 6 and not name.isalpha()]
    for name in sorted(telling, key=len, reverse=True):
        text = re.sub(rf"(?<![\w./+]){re.escape(name)}(?![\w/+])", "(name)", text, flags=re.I)
    return text


def suffix_of(name: str) -> str:
    return "".join(re.findall(r"\.[A-Za-z0-9]{1,8}$", name))


def _shown(submission: Submission) -> Iterator[tuple[str, str]]:
    """Each file's type and its text. Its name may be the student's."""
    for name, content in submission.files.items():
        try:
            cells = [
                c.source for c in parse_notebook(content).cells if "load_checks(" not in c.source
            ]
            text = "\n\n────────\n\n".join(cells)
        except Unreadable:
            is_text = not content.startswith(b"%PDF") and b"\0" not in content[:2000]
            text = content.decode("utf-8", "replace") if is_text else ""
        yield suffix_of(name), text[:_LONGEST_SHOWN]
