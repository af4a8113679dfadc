"""Marking as a team: packets out, files of marks back."""

import json
import re
import shutil
from itertools import permutations
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from slmcourse._assignments.assignment import Assignment
from slmcourse._book import find_chromium
from slmcourse._marking.items import Marking
from slmcourse._workflows.grades import read_grades

QUESTION = "why_a_loss"


def packet(room, marker):
    text = (room.root / "marking" / room.id / f"{marker}.html").read_text("utf-8")
    return json.loads(re.search(r'type="application/json">(.*?)</script>', text, flags=re.S)[1])


def marks_file(room, marker, points, at=1, **changes):
    """What the packet saves, with these typed points for its answers in turn."""
    data = packet(room, marker)
    pairs = zip(data["queues"][0]["items"], points, strict=False)
    marks = [
        {key: i[key] for key in ("id", "answer", "maximum")} | {"mark": {"points": p}, "at": at}
        for i, p in pairs
    ]
    file = {"slm_marks": 1, "criteria": {}, "marks": marks} | {
        key: data[key] for key in ("packet", "assignment", "marker")
    }
    path = room.root / f"{marker}-{at}.json"
    path.write_text(json.dumps(file | changes))
    return path


def owner(room, marker, place):
    marking = Marking(read_grades(Assignment(room.course, room.id)))
    return marking.items[packet(room, marker)["queues"][0]["items"][place]["id"]].grades[0].student


def merge(room, *files):
    result = room.slm("mark", room.id, "--merge", *files)
    assert result.code == 0, result.err
    return result.out


@pytest.fixture
def room(room):
    out = room.slm("mark", room.id, "--packets", "a,b").out
    assert "a.html: 5 answers" in out and "1 answers are not in their cells" in out
    return room


def test_packets_share_out_every_answer_and_name_nobody(room):
    a, b = ({item["id"] for item in packet(room, marker)["queues"][0]["items"]} for marker in "ab")
    assert (len(a | b), len(a & b)) == (8, 2)
    text = "".join(path.read_text("utf-8") for path in Path("marking", room.id).iterdir())
    assert not [
        name for name in (*room.export(), "Ann Simulated", room.course.seed) if name in text
    ]


def test_a_packet_works_offline_survives_a_closed_browser_and_is_merged(room, browser, tmp_path):
    def start():
        program = browser.browser_type
        context = program.launch_persistent_context(
            tmp_path / "profile", executable_path=find_chromium(), offline=True
        )
        context.pages[0].goto((room.root / "marking" / room.id / "a.html").as_uri())
        return context, context.pages[0]

    context, page = start()
    assert Axe().run(page).response["violations"] == []
    for key in ["1", "Enter", "a", *"Neat", "Tab", *"0,25", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#criteria li")).to_have_count(3)
    for key in ["3", "c", *"Good", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#status")).to_contain_text("Kept in this browser")
    context.close()
    context, page = start()
    expect(page.locator("#count")).to_have_text("2 of 5 done")
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as("marks.json")
    expect(page.locator("#status")).to_have_text("All marks are in the file that you saved")
    context.close()
    assert Path("marks.json").stat().st_size < 2000 and "2 answers got new marks" in merge(
        room, "marks.json"
    )
    first, second = (owner(room, "a", place) for place in (0, 1))
    assert [room.export()[student][QUESTION] for student in (first, second)] == ["1.5", "0.25"]
    assert "Neat" in room.feedback(second) and "Good" in room.feedback(second)


def test_a_browser_that_keeps_nothing_says_so(room, page):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.goto((room.root / "marking" / room.id / "a.html").as_uri())
    page.keyboard.press("1")
    expect(page.locator("#status")).to_contain_text("NOT SAVED")


def test_the_order_and_the_number_of_merges_do_not_matter(room, tmp_path):
    files = [
        marks_file(room, "a", [0, 1, 0]),
        marks_file(room, "a", [2, 1, 1, 1], at=2),
        marks_file(room, "b", [2, 0.5, 0]),
    ]
    results = []
    for number, order in enumerate(permutations(files)):
        copy = type(room)(shutil.copytree(room.root, tmp_path / str(number)), room.id)
        for batch in [order] if number == 0 else [[file] for file in (*order, order[0])]:
            out = merge(copy, *batch)
        results.append(copy.export())
        assert f"{owner(room, 'a', 1)}: {QUESTION}: a gave 1; b gave 0.5" in out
        assert (
            "a and b: equal on 1 of 2 shared answers, 0.25 points apart on average, a +0.25" in out
        )
    assert all(result == results[0] for result in results)
    assert [results[0][owner(room, "a", place)][QUESTION] for place in range(5)] == [
        "2",
        "",
        "1",
        "1",
        "",
    ]


def test_a_mark_that_was_given_here_stays_and_settles_a_conflict(room):
    files = [marks_file(room, "a", [2, 2, 2]), marks_file(room, "b", [1])]
    disputed, marked = owner(room, "a", 0), owner(room, "a", 2)
    room.mark(marked, QUESTION, 0.5)
    assert f"{marked}: {QUESTION}: a gave 2; formgrader, whose mark stays, gave 0.5" in merge(
        room, *files
    )
    room.mark(disputed, QUESTION, 1.5)
    assert "Conflicts" not in merge(room, *files)
    assert [room.export()[student][QUESTION] for student in (disputed, marked)] == ["1.5", "0.5"]


def test_a_comment_from_this_computer_stays_beside_a_merged_mark(room):
    student = owner(room, "a", 0)
    room.mark(student, QUESTION, None, "Come and see me.")
    for at in (1, 2):
        merge(room, marks_file(room, "a", [at], at=at))
    assert room.export()[student][QUESTION] == "2" and "Come and see me." in room.feedback(student)


@pytest.mark.parametrize("is_graded", [False, True])
def test_an_answer_that_changed_meanwhile_is_listed_and_left(room, is_graded):
    student, file = owner(room, "a", 0), marks_file(room, "a", [2, 2])
    room.hand_in(student, room.notebook("Second thoughts."))
    if is_graded:
        room.grade()
    assert f"Changed meanwhile, so not taken:\n  {student}: {QUESTION} (a)" in merge(room, file)
    room.grade()
    assert room.export()[student]["status"] == "awaiting_marks"


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:-30], "is damaged"),
        (lambda text: "", "is damaged"),
        (lambda text: "<!doctype html>", "no file of marks"),
        (lambda text: text.replace('"packet": "', '"packet": "x'), "another course"),
        (
            lambda text: text.replace('"packet": "', '"packet": "x').replace(
                "10-small", "01-losses"
            ),
            "'01-losses', not 10-small",
        ),
        (lambda text: text.replace('"id": "', '"id": "x'), "not in this course"),
        (lambda text: text.replace('"points": 1', '"points": 7'), "impossible mark"),
        (lambda text: text.replace('"points": 1', '"criteria": ["x"]'), "impossible mark"),
    ],
)
def test_a_damaged_or_foreign_file_changes_nothing(room, damage, words):
    good, bad = marks_file(room, "a", [2]), marks_file(room, "b", [2, 1])
    bad.write_text(damage(bad.read_text()))
    before = room.course.gradebook.read_bytes()
    result = room.slm("mark", room.id, "--merge", good, bad)
    assert result.code == 1 and bad.name in result.err and words in result.err
    assert room.course.gradebook.read_bytes() == before


@pytest.mark.parametrize("names", ["a,A", "../up", "a,,b"])
def test_a_markers_name_must_be_a_files(room, names):
    assert room.slm("mark", room.id, "--packets", names).code == 1
