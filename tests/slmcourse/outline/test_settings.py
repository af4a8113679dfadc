"""The outline as it is typed, its prerequisites, and the plans in the manual."""

import json
import re
import shutil
from datetime import UTC, date, datetime, timedelta

import pytest

from slmcourse._assignments.definition import load_tasks
from slmcourse._bank.files import chapters_in
from slmcourse._content import content_root
from slmcourse._course import Course
from slmcourse._course.settings import read_settings
from slmcourse._errors import CourseError
from slmcourse._workflows.prerequisites import chapter_needs, check_outline

WHOLE = Course(content_root())
MANUAL = (WHOLE.root / "docs" / "outline.md").read_text("utf-8")
PLANS = re.findall(r"```toml\n(week = .*?)```", MANUAL, flags=re.S)


@pytest.fixture
def outlined(tmp_path):
    """The repository's content under other settings."""

    def make(text):
        (tmp_path / "course.toml").write_bytes(text.encode())
        course = Course(WHOLE.root)
        course.settings = read_settings(tmp_path / "course.toml")
        return course

    return make


def omitting(*names):
    return f"[course]\nomit = {json.dumps(names)}\n"


def refusal(outlined, text):
    with pytest.raises(CourseError) as caught:
        check_outline(outlined(text))
    return str(caught.value)


def test_the_repositorys_own_outline_lacks_nothing(own_course):
    check_outline(own_course)
    chapters = list(WHOLE.chapters().values())
    for place, chapter in enumerate(chapters):
        assert chapter_needs(WHOLE, chapter) <= set(chapters[:place]), chapter


def test_the_manuals_example_works_and_chapters_keep_their_numbers(outlined):
    course = outlined(re.findall(r"```toml\n(.*?)```", MANUAL, flags=re.S)[0])
    check_outline(course)
    assert WHOLE.chapters().keys() - course.chapters().keys() == {11}
    assert set(WHOLE.assignment_ids()) - set(course.assignment_ids()) == {"07-structured-kernels"}
    with pytest.raises(CourseError, match="omits 07-structured-kernels"):
        course.resolve("07-structured-kernels")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (omitting("11-structured-kernel"), "The nearest is '11-structured-kernels'"),
        ("[course]\nomit = 16", "The nearest is '16-function-space'"),
        (omitting("logistic_hessian"), "The nearest is '02-logistic/logistic_hessian'"),
        (omitting("02-logistic/test_sigmoid"), "The nearest is '02-logistic/sigmoid'"),
        ("[[week]]\n[[week]]\nlab = '02-logistics'", "lab of week 2.*nearest is '02-logistic'"),
        ("[[week]]\nreading = 'primre'", "The nearest is 'primer'"),
        ("[[week]]\nlecture = '02-logistic'", "which is no chapter"),
        ("[[week]]\n[[week]]\nlectures = 1", "week 2.lectures: .*nearest is 'lecture'"),
        ("[corse]", "The nearest is 'course'"),
        ("[course]\nomitt = []", "The nearest is 'omit'"),
        ("[term.labs]\nweight = 100\nbset = 1", "The nearest is 'best'"),
        ("[late]\ntimezone = 'Europe/Londn'", "The nearest is 'Europe/London'"),
        ("title = 'A'", r"belongs under \[course\]"),
        ("[late.due]\nweek = [{lecture = 1}]", "above the first heading"),
        ("[week]\nlecture = 1", "double brackets"),
        ("[[week]]\ndate = '05/10/2026'", "as in 2026-10-05"),
        ("[[week]]\ndate = 2026-10-05\n[[week]]\ndate = 2026-10-05", "must be after 2026-10-05"),
        ("[[week]]\n[[week]]\ndate = 2026-10-05", "week 1 needs one too"),
        ("[course]\nomit = [true]", "give a list of ids"),
        (omitting("07-duality") + "[[week]]\nquiz = 7", "Week 1 has 07-duality, which is omitted"),
        (omitting("01-losses") + "[term.01-losses]\nweight = 100", "counts 01-losses, which is"),
    ],
)
def test_a_fault_is_named_with_its_remedy(outlined, text, message):
    assert re.search(message, refusal(outlined, text))


def test_weeks_are_read_as_people_type_them(outlined):
    first, second, third = outlined(
        "\ufeff[[week]]\r\ndate = '2026-10-05 '\r\nlecture = [1, '02', ' 03-Logistic-Regression']\r\n"
        "[[week]]\r\nlab = '01-LOSSES'\r\n[[week]]\r\ndate = 2027-01-11 10:00:00\r\n"
    ).outline.weeks
    assert first.lecture == ["01-linear-classifiers", "02-losses", "03-logistic-regression"]
    assert (second.begins, second.lab) == (date(2026, 10, 12), ["01-losses"])
    assert third.begins == date(2027, 1, 11)


def test_what_the_message_says_to_omit_as_well_is_enough(outlined):
    first = ["05-stochastic-gradients", "10-kernel-trick", "02-logistic/log_likelihood"]
    message = refusal(outlined, omitting(*first))
    assert "13-support-vector-regression needs 12-representer-theorem." in message
    assert "06-kernels needs 10-kernel-trick." in message
    assert "03-optimisation/sgd_path needs" in message and "newton_path" not in message
    assert "02-logistic/logistic_objective needs 02-logistic/log_likelihood." in message
    more = json.loads(f"[{message.partition('`omit`: ')[2]}]")
    check_outline(outlined(omitting(*first, *more)))


def test_the_last_chapters_can_go_with_their_labs(outlined):
    chapters = [name for number, name in WHOLE.chapters().items() if number >= 15]
    labs = [name for name in WHOLE.assignment_ids() if name.startswith(("10-", "11-"))]
    check_outline(outlined(omitting(*chapters, *labs)))


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: f"{plan.count('lecture')} weeks")
def test_a_plan_can_be_pasted_and_teaches_everything_before_it_is_needed(outlined, plan):
    course = outlined(plan + "hold_back_labs = true\n[book]\n")
    check_outline(course)
    taught, labs = [], []
    for week in course.outline.weeks:
        for chapter in week.lecture:
            assert chapter_needs(course, chapter) <= set(taught)
            taught.append(chapter)
        assert {*week.sheet, *week.quiz} <= set(taught) and week.begins
        assert len(week.lecture) <= 2 and len(week.lab) <= 1
        for name in week.lab:
            omitted = course.outline.omitted_parts(name)
            tasks = [task for task in load_tasks(course, name).values() if task.id not in omitted]
            assert {task.see.partition("#")[0] for task in tasks} <= set(taught), name
            labs.append(name)
    assert sorted(taught) == sorted(course.chapters().values())
    assert len(labs) == len(set(labs))


def test_a_lab_waits_for_its_week_and_status_says_when_to_build(course, slm):
    today = datetime.now(UTC).date()
    others = [name for name in course.assignment_ids() if not name.startswith(("01", "02", "03"))]
    course.settings_file.write_text(
        omitting(*others) + "hold_back_labs = true\n[late]\ntimezone = 'UTC'\n"
        f"[late.due]\n01-loses = 2026-01-01 10:00:00\n"
        f"[[week]]\ndate = {today - timedelta(1)}\nlab = '02-logistic'\n[[week]]\nlab = '01-losses'"
    )
    coming = today + timedelta(6)
    assert Course(course.root).outline.current_week().number == 1
    assert f"01-losses: held back until {coming}" in slm("release").out
    assert [path.stem for path in course.root.glob("handouts/*")] == ["02-logistic"]
    status = slm("status")
    assert "03-optimisation: held back, since no week has it" in status.out
    assert (
        "The site lacks 02-logistic" in status.out and f"On {coming}, run `slm book`" in status.out
    )
    assert "'01-loses', which is no assignment. The nearest is '01-losses'" in status.err
    shutil.copytree(course.root / "handouts", course.root / "_build" / "html" / "downloads")
    assert "The site lacks" not in slm("status").out


def test_a_sheet_takes_the_chapters_of_its_week(course, slm, monkeypatch):
    asked = []

    def set_paper(course, genre, name, *, chapters, **rest):
        asked.append((name, chapters_in(course, chapters)))
        return []

    monkeypatch.setattr("slmcourse._commands.sheet.set_paper", set_paper)
    begun = datetime.now(UTC).date() - timedelta(10)
    weeks = f"{{ date = {begun}, lecture = [1, 2] }}, {{ lecture = 3, sheet = 2 }}, {{}}"
    course.settings_file.write_text(f"week = [{weeks}]")
    assert slm("sheet").code == slm("sheet", "--week", 1).code == 0
    assert asked == [("week-2", [2]), ("week-1", [1, 2])]
    assert "no sheet and no lecture" in slm("sheet", "--week", 3).err
    assert "There is no week 4" in slm("sheet", "--week", 4).err
