import sqlite3
import stat
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from slmcourse._lms.entries import Entry
from slmcourse._lms.vendors import read_download

ID = "02-logistic"


def files_of(student):
    folder = Path("submitted", student, ID)
    return {p.relative_to(folder).as_posix() for p in folder.rglob("[!.]*") if p.is_file()}


def text_of(student):
    return Path("submitted", student, ID, f"{ID}.ipynb").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "layout", "owner", "path"),
    [
        ("simone_1001_50001_hw.ipynb", "Canvas", "1001", "hw.ipynb"),
        ("simone_late_1001_50001_hw.ipynb", "Canvas", "1001", "hw.ipynb"),
        ("sim_two2_1002_50004_hw_1_2_x (2).ipynb", "Canvas", "1002", "hw_1_2_x (2).ipynb"),
        ("müllerанна_1003_text.html", "Canvas", "1003", "text.html"),
        ("LATE_anon_aB3xZ_50005_hw.ipynb", "Canvas", None, None),
        ("anon_12345_50005_hw.ipynb", "Canvas", None, None),
        ("Sim One_4321_assignsubmission_file_/hw.ipynb", "Moodle", "4321", "hw.ipynb"),
        ("Sim One_4321_assignsubmission_file/a/hw.ipynb", "Moodle", "4321", "a/hw.ipynb"),
        ("Sim One_4321_assignsubmission_file_hw_7_x.ipynb", "Moodle", "4321", "hw_7_x.ipynb"),
        ("Participant_4321_assignsubmission_onlinetext/o.html", "Moodle", "4321", "o.html"),
        ("Default group_assignsubmission_file/hw.ipynb", "Moodle", None, None),
        ("sim.one.ipynb", "plain", "sim.one", "sim.one.ipynb"),
        ("sim/hw.ipynb", "plain", "sim", "hw.ipynb"),
        ("sim/hw_1_2_final.ipynb", "plain", "sim", "hw_1_2_final.ipynb"),
        (f"{ID}.ipynb", "plain", None, None),
    ],
)
def test_names_in_each_layout(name, layout, owner, path):
    entry = Entry(name, tuple(name.split("/")), 0, None)
    download = read_download([entry], ID, is_zip=True)
    uploads = download.uploads
    assert download.title.split()[0] == layout
    if owner is None:
        assert not uploads and entry.fate == "unmatched" and entry.reason
    else:
        assert list(uploads[0].owner.keys.values()) == [owner]
        assert "/".join(entry.parts) == path


def test_every_entry_is_accounted_for(classroom, slm, lms):
    new = classroom.notebook(sigmoid="# new")
    own = {"hw/final.json": new, f"hw/{ID}.ipynb": classroom.assignment.released}
    own |= {"hw/helper.py": "", "hw/slmkit/plots.py": "", "hw/timestamp.txt": "2020-01-01 00:00"}
    download = {
        "rightsim_1001_503_hw-1.ipynb": new,
        "rightsim_1001_599_hw.ipynb": classroom.assignment.released,
        "latesim_1002_504_all.zip": lms.packed(own),
        "rightsim_9999_505_hw.ipynb": new,
        "__MACOSX/._x": "",
        "stray.ipynb": new,
    }
    result = slm("collect", ID, lms.zip(download), "--roster", lms.write("r.csv", lms.canvas))
    inside = "latesim_1002_504_all.zip > hw/"
    assert lms.ledger() == {
        "rightsim_1001_503_hw-1.ipynb": ("taken", "right"),
        "rightsim_1001_599_hw.ipynb": ("ignored", "right"),
        "latesim_1002_504_all.zip": ("taken", "late"),
        f"{inside}final.json": ("taken", "late"),
        f"{inside}helper.py": ("taken", "late"),
        f"{inside}{ID}.ipynb": ("ignored", "late"),
        f"{inside}slmkit/plots.py": ("ignored", "late"),
        f"{inside}timestamp.txt": ("ignored", "late"),
        "rightsim_9999_505_hw.ipynb": ("unmatched", ""),
        "__MACOSX/._x": ("ignored", ""),
        "stray.ipynb": ("unmatched", ""),
    }
    assert "is not on the roster" in result.out
    assert files_of("late") == {f"{ID}.ipynb", "helper.py"}
    assert "# new" in text_of("right") and "# new" in text_of("late")
    with closing(sqlite3.connect("gradebook.db")) as db:
        names = db.execute("SELECT id, first_name, last_name FROM student ORDER BY id").fetchall()
    assert len(names) == 5 and names[0] == ("absent", "Sim", "Absent")


def test_two_different_notebooks_of_one_attempt_are_both_kept(classroom, slm, lms):
    files = {
        "s_1_5_final.ipynb": classroom.notebook(),
        "s_1_6_draft.ipynb": classroom.notebook(sigmoid=""),
    }
    slm("collect", ID, lms.zip(files))
    assert files_of("1") == {"final.ipynb", "draft.ipynb"}


def test_attempts_are_kept_and_an_old_download_displaces_nothing(classroom, slm, lms):
    first = {"s_1_5_hw.ipynb": classroom.notebook(sigmoid="# first")}
    second = {"s_1_6_hw-1.ipynb": classroom.notebook(sigmoid="# second")}
    for download in (first, second, first):
        assert slm("collect", ID, lms.zip(download)).code == 0
    assert lms.ledger() == {"s_1_5_hw.ipynb": ("superseded", "1")}
    assert "# second" in text_of("1")
    (kept,) = Path(".slm/attempts").rglob("*.ipynb")
    assert "# first" in kept.read_text("utf-8")
    lms.write(f"submitted/1/{ID}/{ID}.ipynb", "repaired by the instructor")
    assert "1 unchanged" in slm("collect", ID, lms.zip(second)).out
    assert text_of("1") == "repaired by the instructor"


def test_what_cannot_be_taken_is_refused_and_needs_review(classroom, slm, lms):
    lms.write("course.toml", "[collect]\nstudent_mb = 1\n")
    link = zipfile.ZipInfo("link/hw.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    download = {
        "up/hw.zip": lms.packed({"../../../out.ipynb": classroom.notebook()}),
        "root/hw.zip": lms.packed({"C:\\out.ipynb": "", "/out.ipynb": ""}),
        "large/hw.zip": lms.packed({"hw.ipynb": bytes(2**20 + 1)}),
        "cut/hw.zip": lms.packed({"hw.ipynb": "x"})[:40],
        "empty/hw.zip": lms.packed({}),
        "hidden/.hw.ipynb": "",
        "../out.ipynb": "",
        link: "../../solutions",
    }
    slm("collect", ID, lms.zip(download))
    assert [fate for fate, _ in lms.ledger().values()].count("refused") == 7
    assert not list(Path.cwd().parent.rglob("out.ipynb"))
    rows = classroom.export()
    assert set(rows) == {"up", "root", "large", "cut", "empty", "hidden", "link"}
    assert {row["status"] for row in rows.values()} == {"needs_review"}
    assert all(files_of(student) == {"not-collected.txt"} for student in rows)


def test_names_that_clash_or_that_windows_forbids_lose_no_file(classroom, slm, lms):
    names = ["a.txt", "A.txt", "b", "b/c", "con", "what?.py", "x" * 300]
    slm("collect", ID, lms.zip({f"class/{s}/{n}": n for s in ("one", "two") for n in names}))
    contents = [Path("submitted/one", ID, name).read_text("utf-8") for name in files_of("one")]
    assert sorted(contents) == sorted(names)
    assert len({name.lower() for name in files_of("one")} - {"con", "what?.py"}) == len(names)


def test_litter_beside_the_submissions_makes_no_student(classroom, slm, lms):
    names = ["a.ipynb", "b.ipynb", ".DS_Store", "Thumbs.db", "slmkit/plots.py", "roster.csv"]
    slm("collect", ID, lms.zip({f"class/{name}": "" for name in names} | {"/tmp/c.ipynb": ""}))
    assert set(classroom.export()) == {"a", "b"}
    assert len(lms.ledger()) == 7


def test_namesakes_and_groups_are_not_guessed_at(classroom, slm, lms):
    roster = lms.write("r.csv", "student_id,name\na,Sim Same\nb,Sim Same\nc,Sim Other\n")
    names = [f"Sim {who}_assignsubmission_file/hw.ipynb" for who in ("Same_1", "Other_2")]
    result = slm("collect", ID, lms.zip(dict.fromkeys(names, "")), "--roster", roster)
    assert list(lms.ledger().values()) == [("unmatched", ""), ("taken", "c")]
    assert "Matched by a name" in result.out
    slm("collect", ID, lms.zip({"Team Blue_2_assignsubmission_file/hw.ipynb": ""}))
    assert list(lms.ledger().values()) == [("unmatched", "")]


def test_a_roster_that_comes_late_keeps_the_identities(classroom, slm, lms):
    download = lms.zip({"rightsim_1001_5_hw.ipynb": classroom.notebook()})
    slm("collect", ID, download)
    slm("collect", ID, download, "--roster", lms.write("r.csv", lms.canvas))
    assert set(classroom.export()) == {"1001", "late", "scan", "absent", "unmarked"}


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("--roster", "student_id\na\nA\n", "line 2: 'a' stands in more than one row"),
        ("--roster", "student_id,name\na,One, Sim\n", "line 2: there are more cells"),
        ("--roster", "student_id\n1.23E+11\n", "took the id 1.23E+11 for a number"),
        ("--roster", "student_id\n1001.0\n", "took the id 1001.0 for a number"),
        ("--roster", "student_id,name\na,Sim\n---\n", "line 3: this row has no id"),
        ("--times", "student_id,submitted_at\n", "lists no time"),
        ("--roster", "who,what\na,b\n", "heading student_id"),
        ("--roster", "student_id\né".encode("cp1252"), "not CSV in UTF-8"),
        ("--times", "student_id,submitted_at\na,03/02/2026 10:00\n", "line 2: the time"),
        ("--times", "student_id,submitted_at\nb,2026-03-02 10:00\n", "'b' is not a student"),
    ],
)
def test_a_bad_list_is_named_and_changes_nothing(course, slm, lms, option, content, message):
    result = slm("collect", ID, lms.zip({"a.ipynb": ""}), option, lms.write("list.csv", content))
    assert result.code == 1 and message in result.err
    assert not Path("submitted").exists() and not Path(".slm/roster.json").exists()
