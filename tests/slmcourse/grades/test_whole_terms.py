"""Random terms, played against a tiny model of the right grade.

`SLM_TERMS=200` plays more of them.
"""

import csv
import io
import math
import os
import re
import shutil
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fractions import Fraction
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from slmcourse._assignments.assignment import Assignment
from slmcourse._files import notebook_text
from slmcourse._workflows import grade as grading
from slmcourse._workflows import release
from slmcourse._workflows.simulation import notebook_with

STUDENTS = {"ann": 1001, "bob": 1002}
QUESTION, TASK = "why_a_loss", "doubled"
# "short" is right only while the hidden cases have fewer than ten entries.
CODE = {"right": "2 * a", "wrong": "3 * a", "short": "2 * a[:9]"}
SETTINGS = (
    '[late]\ntimezone = "UTC"\npercent_per_day = 10\n[late.due]\n10-small = 2026-03-02 12:00:00'
)
SHEET = "Student,ID,SIS Login ID,Section,10-small (7)\nPoints Possible,,,,100.00\n" + "".join(
    f"{name},{number},{name},A,\n" for name, number in STUDENTS.items()
)


@dataclass(frozen=True)
class Work:
    code: str  # a key of CODE, or "cut" for a file that cannot be read
    words: str
    days_late: int


@dataclass
class Model:
    maxima: dict = field(default_factory=lambda: {"mean_hinge": 2, TASK: 3, QUESTION: 2})
    has_long_cases: bool = False
    work: dict = field(default_factory=dict)
    marks: dict = field(default_factory=dict)  # by student, part, answer and maximum

    def answer(self, student, part):
        work = self.work[student]
        if work.code == "cut":
            return "cut"
        return {QUESTION: work.words, TASK: work.code}.get(part, "the master's")

    def points(self, student, part):
        """None if a person has yet to decide."""
        work, answer, maximum = self.work[student], self.answer(student, part), self.maxima[part]
        given = {
            key[3]: mark for key, mark in self.marks.items() if key[:3] == (student, part, answer)
        }
        if given or answer == "cut":
            return given.get(maximum)
        if part == QUESTION:
            return None if work.words else 0
        is_wrong = answer == "wrong" or (answer == "short" and self.has_long_cases)
        return 0 if is_wrong else maximum

    def grade(self, student):
        if student not in self.work:
            return "missing", None
        points = {part: self.points(student, part) for part in self.maxima}
        if None in (points["mean_hinge"], points[TASK]):
            return "needs_review", None
        penalty = self.work[student].days_late * sum(self.maxima.values()) / 10
        score = max(sum(filter(None, points.values())) - penalty, 0)
        return "awaiting_marks" if points[QUESTION] is None else "graded", score


students = st.sampled_from(list(STUDENTS))
works = st.builds(
    Work, st.sampled_from([*CODE, "cut"]), st.sampled_from(["One.", "Two.", ""]), st.integers(0, 2)
)
parts = st.sampled_from([QUESTION, TASK])


class Mishaps(RuleBasedStateMachine):
    """What may befall any term."""

    def __init__(self, room):
        super().__init__()
        self.room, self.uploads, self.earlier_files = room, 0, {}
        self.is_settled = False  # graded since the last change: a marker sees the model's work

    def teardown(self):
        shutil.rmtree(self.room.root)

    @rule(
        step=st.sampled_from(
            [(grading, "write_autograded"), (grading, "Page"), (release, "_remember_text")]
        )
    )
    def interrupt(self, step):
        with patch.object(*step, side_effect=KeyboardInterrupt):
            self.is_settled = self.room.slm("grade", self.room.id, "--force").code == 0

    @rule(
        name=st.sampled_from(
            ["gradebook.db", ".slm/seed", ".slm/roster.json", "course.toml", "record"]
        ),
        how=st.sampled_from(["deleted", "cut off", "old"]),
    )
    def lose_a_file(self, name, how):
        """If the command stops, the instructor does as it says."""
        room = self.room
        path = room.course.record("ann", room.id) if name == "record" else room.root / name
        if not path.exists():
            return
        content = path.read_bytes()
        if how == "deleted" or name == "course.toml":
            path.unlink()
        else:
            path.write_bytes(
                content[:-9] if how == "cut off" else self.earlier_files.get(name, content)
            )
        self.earlier_files.setdefault(name, content)
        self.is_settled &= name != "record"
        if (result := room.slm("export", room.id)).code:
            shutil.copyfile(room.root / re.search(r"copy (\S+)", result.err)[1], path)


class Term(Mishaps):
    """One lab, whose marks must follow the answers for which they were given."""

    def __init__(self, room):
        super().__init__(room)
        self.model = Model()
        room.write("course.toml", SETTINGS)
        room.write("sheet.csv", SHEET)

    @initialize(work=works)
    def begin(self, work):
        self.collect("ann", work, True)

    @rule(student=students, work=works, then_grade=st.booleans())
    def collect(self, student, work, then_grade):
        """Always in the first hand-out, whatever has been edited since."""
        room, self.uploads = self.room, self.uploads + 1
        code = f"def doubled(a):\n    return {CODE.get(work.code)}"
        text = notebook_text(room.notebook(work.words, doubled=code))
        download = room.root / f"download-{self.uploads}"
        download.mkdir()
        name = f"{student}_{STUDENTS[student]}_{self.uploads}_hw.ipynb"
        (download / name).write_text(text[:300] if work.code == "cut" else text, "utf-8")
        times = room.root / "times.csv"
        times.write_text(
            f"student_id,submitted_at\n{student},2026-03-0{2 + work.days_late} 11:00\n"
        )
        result = room.slm("collect", room.id, download, "--roster", "sheet.csv", "--times", times)
        assert result.code == 0, result.err
        self.model.work[student], self.is_settled = work, False
        if then_grade:
            self.grade()

    @rule()
    def collect_again_without_times(self):
        assert self.room.slm("collect", self.room.id, f"download-{self.uploads}").code == 0

    @rule(place=st.sampled_from(["# Why does", "# *Rubric.*", "# **Your answer"]))
    def edit_prose(self, place):
        self.room.edit_master(place, f"{place} indeed")
        if self.is_settled:
            assert "0 graded now" in self.room.grade().out

    @rule(part=parts, points=st.integers(1, 3), then=st.sampled_from(["", "release", "grade"]))
    def change_points(self, part, points, then):
        old, self.model.maxima[part] = self.model.maxima[part], points
        if part == TASK:
            self.room.edit_tasks(f"@task(points={old}", f"@task(points={points}")
        else:
            self.room.edit_master(f'"points": {old}', f'"points": {points}')
        self.is_settled &= old == points
        if then == "grade":
            self.grade()
        elif then:
            assert self.room.slm("release", self.room.id).code == 0

    @rule()
    def change_cases(self):
        sizes = ["(3, 6)", "(3, 12)"]
        self.room.edit_tasks(*(sizes[::-1] if self.model.has_long_cases else sizes))
        self.model.has_long_cases, self.is_settled = not self.model.has_long_cases, False

    @rule()
    def grade(self):
        self.room.grade()
        self.is_settled = True

    @precondition(lambda self: self.is_settled)
    @rule(
        student=students,
        part=st.sampled_from([QUESTION, QUESTION, TASK, "all"]),
        halves=st.integers(0, 2),
    )
    def mark(self, student, part, halves):
        model = self.model
        for name in (model.maxima if part == "all" else [part]) if student in model.work else ():
            # A mark on a task also goes with its verdict, which the model does not follow.
            if (answer := model.answer(student, name)) != "short":
                self.room.mark(student, name, halves / 2)
                model.marks[student, name, answer, model.maxima[name]] = halves / 2

    @invariant()
    def the_export_is_right_and_all_outputs_agree(self):
        room, rows = self.room, self.room.export()
        status, has_report = room.slm("status", room.id).out, room.slm("report", room.id).code == 0
        filled = room.slm("export", room.id, "--into", "sheet.csv").out
        for student in STUDENTS:
            row, (due_status, due) = rows[student], self.model.grade(student)
            if row["status"] == "graded" or self.is_settled:
                assert row["status"] == due_status
                assert due is None or math.isclose(float(row["score"]), due, abs_tol=1e-9)
            cell = re.search(rf"{student},A,(.*)", filled)[1]
            if row["status"] == "graded":
                assert abs(float(cell) - 100 * due / sum(self.model.maxima.values())) < 0.0051
            else:
                assert cell == ""
            if room.course.feedback(student, room.id).exists():
                total = f"{row['score']} / {row['max_score']}" if row["score"] else "No grade yet"
                assert f'class="total">{total}<' in room.feedback(student)
            heading = {"needs_review": "to (review|grade)"}.get(
                row["status"], row["status"].replace("_", " ")
            )
            assert re.search(rf"^  {heading}: [\w, ]*{student}", status, flags=re.M)
        statuses = [row["status"] for row in rows.values()]
        assert has_report == any(row["score"] for row in rows.values())
        if has_report:
            report = Path(room.root, "reports", f"{room.id}.html").read_text("utf-8")
            assert (
                f"{statuses.count('graded')} graded · {statuses.count('awaiting_marks')} awaiting"
                in report
            )


CLASS, FIRST, SECOND = ("ann", "bob", "cat"), "10-small", "11-next"
DUE = {FIRST: datetime(2026, 3, 2, 12), SECOND: datetime(2026, 4, 2, 12)}
WORTH = {"": 0, "Poor.": Fraction(1, 2), "Good.": 2}  # what the marker gives for these words
EXAM = {"ann": Fraction(60), "bob": Fraction("45.5"), "cat": Fraction(0)}
SHARES = f"""
[term.labs]
weight = 40
assignments = ["{FIRST}", "{SECOND}"]
best = {{best}}
[term.exam]
weight = 60
out_of = 80
[letters]
P = 50
F = 0
"""
# A task and a question that come and go.
EXTRA_TASK = """
@task(points=4, see="notation", visible=[{"a": np.array([1.0])}], hidden=[Group("pairs", pairs)])
def halved(a):
    return a / 2
"""
EXTRA_CELLS = """
# %% nbgrader={"grade_id": "halved", "solution": true}
def halved(a):
    ### BEGIN SOLUTION
    return a / 2
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_halved", "grade": true}
check("halved")

# %% [markdown]
# ## Why halve? ({{points}})

# %% [markdown] nbgrader={"grade_id": "why_halve", "solution": true, "grade": true, "points": 3}
# ### BEGIN SOLUTION
# To get half.
# ### END SOLUTION
"""
EXTRA = {"halved": 4, "why_halve": 3}
FINAL = ("graded", "missing", "excused")


@dataclass(frozen=True, eq=False)
class Attempt:
    owners: tuple
    time: datetime
    points: dict  # for each part that its hand-out had


@dataclass
class Ruling:
    lab: str
    kind: str
    students: tuple
    value: object = None
    is_undone: bool = False


class Result(NamedTuple):
    score: Fraction
    maximum: int
    bank_days: int = 0


class Ledger:
    """The grades once all is graded and marked, in exact arithmetic."""

    def __init__(self):
        self.maxima = {
            FIRST: {"mean_hinge": 2, TASK: 3, QUESTION: 2},
            SECOND: {"mean_hinge": 2, QUESTION: 2},
        }
        self.attempts, self.rulings = {FIRST: [], SECOND: []}, []
        self.policy, self.bank, self.best = "latest", 0, 2

    def ruled(self, lab, student, kind):
        own = [r for r in self.rulings if student in r.students and not r.is_undone]
        return [r.value for r in own if (r.lab, r.kind) == (lab, kind)]

    def attempts_of(self, lab, student):
        return [attempt for attempt in self.attempts[lab] if student in attempt.owners]

    def deadline(self, lab, student):
        return max([DUE[lab], *self.ruled(lab, student, "extend")])

    def counted(self, lab, student):
        void = self.ruled(lab, student, "void")
        return {part: most for part, most in self.maxima[lab].items() if part not in void}

    def worth(self, lab, student, attempt, bank):
        counted, credited = self.counted(lab, student), self.ruled(lab, student, "credit")
        points = attempt.points | {part: counted.get(part) for part in credited}
        parts = counted.keys() & points.keys()
        earned, maximum = sum(points[p] for p in parts), sum(counted[p] for p in parts)
        days = max(math.ceil((attempt.time - self.deadline(lab, student)) / timedelta(1)), 0)
        free = min(days, bank)
        paid, helped = (max(earned - Fraction(maximum * n, 10), 0) for n in (days, days - free))
        return Result(helped, maximum, free * (helped > paid))

    def result(self, lab, student, bank):
        attempts, added = self.attempts_of(lab, student), self.ruled(lab, student, "points")
        if self.ruled(lab, student, "excuse"):
            return "excused"
        if not attempts:
            maximum = sum(self.counted(lab, student).values())
            return Result(max(sum(added), 0), maximum) if added else "missing"
        chosen = self.ruled(lab, student, "attempt")
        attempts = chosen or (attempts[::-1] if self.policy == "best" else attempts[-1:])
        results = [self.worth(lab, student, attempt, bank) for attempt in attempts]
        best = max(results, key=lambda r: (Fraction(r.score, r.maximum), -r.bank_days))
        return best._replace(score=max(best.score + sum(added), 0))

    def results(self, student):
        first = self.result(FIRST, student, self.bank)
        left = self.bank - getattr(first, "bank_days", 0)
        return {FIRST: first, SECOND: self.result(SECOND, student, left)}

    def total(self, student):
        results = [result for result in self.results(student).values() if result != "excused"]
        shares = [0 if r == "missing" else Fraction(r.score, r.maximum) for r in results]
        exam, kept = EXAM[student] / 80, sorted(shares)[-self.best :]
        total = 60 * exam + 40 * Fraction(sum(kept), len(kept)) if kept else 100 * exam
        return Fraction(math.floor(100 * total + Fraction(1, 2)), 100)


labs, members = st.sampled_from([FIRST, FIRST, SECOND]), st.sampled_from(CLASS)
handed_in = {
    "owners": st.lists(members, min_size=1, max_size=2, unique=True),
    "is_right": st.booleans(),
    "words": st.sampled_from(list(WORTH)),
    "days_on": st.sampled_from([0, 1, 1, 4]),
}


def handout_of(room):
    """Read now, since the master will change."""
    lab, names = (
        Assignment(room.course, room.id),
        ("handed_out", "master_answers", "tasks", "questions"),
    )
    return SimpleNamespace(**{name: getattr(lab, name) for name in names})


class RuledTerm(Mishaps):
    """Two labs and an exam, with groups, decisions, policies, and parts that come and go."""

    def __init__(self, first, second):
        super().__init__(first)
        self.rooms, self.model = {FIRST: first, SECOND: second}, Ledger()
        self.handouts = {lab: [handout_of(room)] for lab, room in self.rooms.items()}
        self.clock = {lab: due - timedelta(hours=5) for lab, due in DUE.items()}
        first.write("roster.csv", "student_id\n" + "\n".join(CLASS))
        marks = "".join(f"{student},{float(mark)}\n" for student, mark in EXAM.items())
        first.write("marks/exam.csv", f"student_id,mark\n{marks}")

    @initialize(bank=st.integers(0, 3), policy=st.sampled_from(["best", "latest"]), **handed_in)
    def begin(self, bank, policy, **work):
        self.set_rules(bank, policy, 2)
        for lab in self.rooms:
            self.collect(lab, **work, is_old_handout=False, do_all_upload=False)

    @rule(
        bank=st.integers(0, 3), policy=st.sampled_from(["best", "latest"]), best=st.integers(1, 2)
    )
    def set_rules(self, bank, policy, best):
        self.model.bank, self.model.policy, self.model.best = bank, policy, best
        late = SETTINGS.replace(
            "[late.due]", f'bank_days = {bank}\nattempt = "{policy}"\n[late.due]'
        )
        self.room.write(
            "course.toml", f"{late}\n{SECOND} = {DUE[SECOND]}{SHARES.format(best=best)}"
        )

    @rule(lab=labs, is_old_handout=st.booleans(), do_all_upload=st.booleans(), **handed_in)
    def collect(self, lab, owners, is_right, words, days_on, is_old_handout, do_all_upload):
        room, handout = self.rooms[lab], self.handouts[lab][0 if is_old_handout else -1]
        self.uploads += 1
        self.clock[lab] += timedelta(days=days_on, minutes=1)
        answers, last = dict(handout.master_answers), list(handout.tasks)[-1]
        points = dict.fromkeys(handout.questions, WORTH[words])
        points |= {name: task.points for name, task in handout.tasks.items()}
        if not is_right:
            answers[last], points[last] = f"def {last}(*args, **kwargs):\n    return -7.0", 0
        answers[last] += f"\n# upload {self.uploads}"
        notebook, senders = notebook_with(handout, answers, words), owners[: 1 + do_all_upload]
        rows = "".join(f"{s},{'Team' * (len(owners) > 1)},{self.clock[lab]}\n" for s in owners)
        lists = room.write("lists.csv", f"student_id,group,submitted_at\n{rows}")
        room.collect({f"{s}.ipynb": notebook for s in senders}, "--groups", lists, "--times", lists)
        self.model.attempts[lab].append(Attempt(tuple(owners), self.clock[lab], points))

    @rule(lab=labs, **handed_in)
    def collect_and_settle(self, lab, **work):
        self.collect(lab, **work, is_old_handout=False, do_all_upload=False)
        self.settle()

    @rule()
    def add_or_remove_parts(self):
        room, maxima = self.room, self.model.maxima[FIRST]
        is_removal = EXTRA.keys() <= maxima.keys()
        for path, extra in (
            (room.course.tasks_file, EXTRA_TASK),
            (room.course.master, EXTRA_CELLS),
        ):
            text = path(FIRST).read_text("utf-8")
            path(FIRST).write_text(
                text.removesuffix(extra) if is_removal else text + extra, "utf-8"
            )
        for part, points in EXTRA.items():
            maxima.pop(part) if is_removal else maxima.update({part: points})
        room.ok("release", FIRST)
        self.handouts[FIRST].append(handout_of(room))

    @rule(
        lab=labs,
        kind=st.sampled_from(["void", "credit", "points", "excuse", "extend", "attempt"]),
        student=members,
        number=st.integers(1, 3),
    )
    def decide(self, lab, kind, student, number):
        """It stands, and says who moves, or else it changes nothing."""
        model, room = self.model, self.rooms[lab]
        ruling, option, whom = Ruling(lab, kind, (student,), True), [], ["--student", student]
        is_refused = bool(model.ruled(lab, student, "excuse"))
        if kind in ("void", "credit"):
            ruling.value = [QUESTION, TASK, "halved"][number - 1]
            if student == "ann":  # stands for everyone
                ruling.students, whom, is_refused = CLASS, [], False
            ruled = [model.ruled(lab, s, k) for s in ruling.students for k in ("void", "credit")]
            is_refused |= ruling.value not in model.maxima[lab] or ruling.value in chain(*ruled)
            option = [ruling.value]
        elif kind == "points":
            ruling.value = [Fraction(3, 2), Fraction(-1, 4), -4][number - 1]
            option = [float(ruling.value)]
        elif kind == "extend":
            ruling.value = DUE[lab] + timedelta(number)
            option, is_refused = (
                [ruling.value],
                is_refused or ruling.value <= model.deadline(lab, student),
            )
        elif kind == "attempt":
            option, attempts = [number], model.attempts_of(lab, student)
            if not (is_refused := number > len(attempts)):
                ruling.value = attempts[number - 1]
                ruling.students = ruling.value.owners
                is_refused = bool(model.ruled(lab, student, "excuse")) or any(
                    model.ruled(lab, s, kind) for s in ruling.students
                )
        command = ("adjust", lab, f"--{kind}", *option, *whom, "--reason", "A secret", "--private")
        if is_refused:
            room.refused(*command)
        else:
            self.announced(command, lambda: model.rulings.append(ruling))

    @precondition(lambda self: self.model.rulings)
    @rule(back=st.integers(0, 2))
    def undo(self, back):
        number = max(len(self.model.rulings) - back, 1)
        if (ruling := self.model.rulings[number - 1]).is_undone:
            self.room.refused("adjust", "--undo", number)
        else:
            self.announced(
                ("adjust", "--undo", number), lambda: vars(ruling).update(is_undone=True)
            )

    def announced(self, command, change_model):
        before, said = self.exported(), self.room.ok(*command).out
        change_model()
        for key, row in self.exported().items():
            shown = ["status"] if row["status"] == "excused" else ["status", "score", "max_score"]
            if any(row[name] != before[key][name] for name in shown):
                assert f"  {key[1]}: " in said

    @rule()
    def settle(self):
        """No grade may then be left open."""
        for room in self.rooms.values():
            for _ in range(2):  # a mark may leave more days in the bank, or another attempt ahead
                room.grade()
                for question in Assignment(room.course, room.id).questions:
                    for words in ("Poor.", "Good."):
                        room.give_mark(words, float(WORTH[words]), question)
                if all(row["status"] in FINAL for row in room.export().values()):
                    break
        assert all(row["status"] in FINAL for row in self.exported().values())

    def exported(self, *options):
        rows = csv.DictReader(io.StringIO(self.room.ok("export", *options).out))
        return {(row.get("assignment"), row["student_id"]): row for row in rows}

    @invariant()
    def what_is_final_is_right(self):
        rows, totals = self.exported(), self.exported("--term")
        for student in CLASS:
            results = self.model.results(student)
            for lab, result in results.items():
                row, page = rows[lab, student], self.room.course.feedback(student, lab)
                if row["status"] == "graded":
                    assert (Fraction(row["score"]), Fraction(row["max_score"])) == result[:2]
                else:
                    assert (row["status"] if row["status"] in FINAL else None) == (
                        result if isinstance(result, str) else None
                    )
                if page.exists():
                    assert "A secret" not in (text := page.read_text("utf-8"))
                    assert row["status"] != "graded" or f">{row['score']} / " in text
            row = totals[None, student]
            if all(rows[lab, student]["status"] in FINAL for lab in results):
                assert Fraction(row["total"]) == (total := self.model.total(student))
                assert row["letter"] == "FP"[total >= 50] and not row["unsettled"]
                used = sum(getattr(result, "bank_days", 0) for result in results.values())
                assert int(row.get("bank_days_used", 0)) == used
            else:
                assert row["unsettled"] and not row["total"] and not row["letter"]


def play(machine, terms):
    options = settings(
        max_examples=int(os.environ.get("SLM_TERMS", terms)),
        stateful_step_count=30,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    run_state_machine_as_test(machine, settings=options)


def test_whatever_is_exported_as_graded_equals_the_model(new_small):
    play(lambda: Term(new_small()), 6)


def test_grades_and_totals_under_all_rules_equal_exact_arithmetic(new_term):
    play(lambda: RuledTerm(*new_term()), 4)
