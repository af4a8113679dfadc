"""Random terms, played against a tiny model of the right grade.

`SLM_TERMS=200` plays more of them.
"""

import math
import os
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path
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

from slmcourse._files import notebook_text
from slmcourse._workflows import grade as grading
from slmcourse._workflows import release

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


class Term(RuleBasedStateMachine):
    def __init__(self, room):
        super().__init__()
        self.room, self.model, self.uploads = room, Model(), 0
        self.is_settled = (
            False  # graded since the last change, so that a marker sees the model's work
        )
        self.earlier_files = {}
        (room.root / "course.toml").write_text(SETTINGS)
        (room.root / "sheet.csv").write_text(SHEET)

    def teardown(self):
        shutil.rmtree(self.room.root)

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


def test_whatever_is_exported_as_graded_equals_the_model(new_small):
    terms = int(os.environ.get("SLM_TERMS", 8))
    options = settings(
        max_examples=terms,
        stateful_step_count=30,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    run_state_machine_as_test(lambda: Term(new_small()), settings=options)
