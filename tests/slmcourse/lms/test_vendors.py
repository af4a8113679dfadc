"""Where an LMS does otherwise than one would assume."""

import io
import struct
import tracemalloc
import zipfile
from pathlib import Path

import nbformat
import pypdf
import pytest

from slmcourse._files import notebook_text
from slmcourse._lms import attempt

ID, LATE = "02-logistic", "late@example.org"
MARCH_5 = "Thursday, 5 March 2026, 9:00 AM"


def files_of(student, lab):
    return {path.name for path in Path("submitted", student, lab).glob("[!.]*")}


def penalty(slm, lms):
    return lms.rows(slm("export", ID).out, "student_id")[LATE]["late_penalty"]


def test_nothing_in_a_canvas_zip_supersedes(small, lms):
    names = [
        "a_1_501_lab (1).ipynb",
        "a_1_502_lab.ipynb",
        "a_1_503_page-1.jpg",
        "a_1_504_page-2.jpg",
    ]
    files = dict(zip(names, [small.notebook(), small.assignment.released, "1", "2"], strict=True))
    files |= {
        "b_2_505_hw.ipynb": small.notebook(),
        "b_2_506_hw-1.ipynb": small.notebook(doubled=""),
    }
    assert small.slm("collect", small.id, lms.zip(files)).code == 0
    assert files_of("1", small.id) == {f"{small.id}.ipynb", "page-1.jpg", "page-2.jpg"}
    assert "hold different answers" in small.grade().out
    assert small.standing("1") == ("awaiting_marks", "5")


def test_feedback_for_canvas_has_the_type_of_the_students_upload(small, lms):
    notebook = small.notebook("<script>alert(1)</script> costs $5 or $6")
    uploads = {
        "hw.ipynb": notebook,
        "hw.zip": lms.packed({"hw.ipynb": notebook}),
        "hw.pdf": "%PDF",
        "hw.docx": "PK",
    }
    files = {f"s_{i}_50{i}_{name}": content for i, (name, content) in enumerate(uploads.items(), 1)}
    rows = "".join(f"S{i},{i},A,\n" for i in range(1, 5))
    sheet = lms.write("s.csv", f"Student,ID,Section,{small.id} (7)\nPoints Possible,,,7.00\n{rows}")
    small.slm("collect", small.id, lms.zip(files | {"s_1_509_photo.jpg": ""}), "--roster", sheet)
    small.grade()
    for student in "1234":
        for part in small.assignment.parts:
            small.mark(student, part, 1, "Well argued.")
    assert "student's .docx file:\n  4" in small.slm("export", small.id, "--into", sheet).err
    with zipfile.ZipFile(f"uploads/{small.id}-feedback.zip") as archive:
        packed = {
            name.replace(f"{small.id}-feedback", ""): archive.read(name)
            for name in archive.namelist()
        }
    assert list(packed) == ["s_1_501_.ipynb", "s_2_502_.zip", "s_3_503_.pdf"]
    shown = nbformat.reads(packed["s_1_501_.ipynb"].decode(), 4)
    nbformat.validate(shown)
    html = shown.cells[0].outputs[0].data["text/html"]
    assert "3 / 7" in html and "Well argued." in html and "<script" not in html
    assert b"3 / 7" in zipfile.ZipFile(io.BytesIO(packed["s_2_502_.zip"])).read("feedback.html")
    assert (
        "Well argued."
        in pypdf.PdfReader(io.BytesIO(packed["s_3_503_.pdf"])).pages[0].extract_text()
    )


def test_canvas_columns_are_kept_by_name(canvas_class, slm, lms):
    sheet = f"Student,Section,Notes,ID,SIS Login ID,{ID} (7001)\nPoints Possible,,,,,12.00\nSim,A,x,1001,right,\n"
    assert slm("export", ID, "--into", lms.write("s.csv", sheet)).code == 0
    upload = Path(f"uploads/{ID}-grades.csv").read_text("utf-8").splitlines()
    assert upload[::2] == [f"Student,ID,SIS Login ID,Section,{ID} (7001)", "Sim,1001,right,A,12.00"]


def test_moodle_is_told_to_take_the_grades_first(moodle_class, slm):
    advice = slm("export", ID, "--into", "sheet.csv").err
    assert "grades first" in advice and "Allow updating records that have been modified" in advice


def with_dates(sheet, due):
    sheet = sheet.replace("Status,", 'Status,"Allow submissions from","Due date","Cut-off date",')
    sheet = sheet.replace("Submitted,", "Submitted,,,,").replace(
        '"No submission",', '"No submission",,,,'
    )
    return sheet.replace(
        f"{LATE},Submitted,,,,", f'{LATE},Submitted,,"{due}","Friday, 27 March 2026, 9:00 AM",'
    )


def extended(sheet, until):
    return sheet.replace(
        f"{LATE},Submitted", f'{LATE},"Submitted for grading - Extension granted until: {until}"'
    )


def in_german(sheet):
    header, rest = sheet.split("\n", 1)
    header = (
        header.replace("Identifier", "ID")
        .replace("Grade", "Bewertung")
        .replace("Due date", "Fällig")
    )
    return f"{header}\n" + rest.replace("Participant ", "Teilnehmer/in").replace(
        "Extension granted until", "Verlängert bis"
    ).replace("Thursday, 5 March", "Donnerstag, 5. März").replace("Yes", "Ja")


@pytest.mark.parametrize("command", ["collect", "export"])
@pytest.mark.parametrize("language", [str, in_german])
@pytest.mark.parametrize("grant", [with_dates, extended])
def test_a_later_date_in_moodle_counts_in_every_output(
    moodle_class, slm, lms, grant, language, command
):
    sheet = lms.write("s.csv", language(grant(lms.moodle, MARCH_5)))
    arguments = ["download.zip", "--roster"] if command == "collect" else ["--into"]
    assert slm(command, ID, *arguments, sheet).code == slm("collect", ID, "download.zip").code == 0
    assert slm("export", ID, "--into", "sheet.csv").code == 0  # an older worksheet
    assert penalty(slm, lms) == "0"


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        ("Sunday, 1 March 2026, 9:00 AM", "4.8"),
        ("Tuesday, 3 March 2026, 9:00 AM", "2.4"),
        ("05/03/2026 9:00", ""),
    ],
)
def test_an_earlier_date_in_moodle_shortens_nothing_and_an_unclear_one_needs_review(
    moodle_class, slm, lms, date, expected
):
    slm("collect", ID, "download.zip", "--roster", lms.write("s.csv", with_dates(lms.moodle, date)))
    assert penalty(slm, lms) == expected


def test_a_german_worksheet_with_a_whole_maximum_and_a_lock(moodle_class, slm, lms):
    sheet = (
        in_german(lms.moodle)
        .replace(".00", "")
        .replace(f"{LATE},Submitted,,100,Ja", f"{LATE},Submitted,,100,Nein")
    )
    before = slm("export", ID).out
    assert slm("collect", ID, "download.zip", "--roster", lms.write("s.csv", sheet)).code == 0
    assert slm("export", ID).out == before
    result = slm("export", ID, "--into", "s.csv")
    assert result.out == sheet.replace(
        "right@example.org,Submitted,", "right@example.org,Submitted,100"
    )
    assert f"locked in Moodle:\n  {LATE}" in result.err


@pytest.mark.parametrize(
    ("vendor", "names"),
    [
        (
            "Blackboard",
            [f"HW_1_12610001_attempt_2026-03-02-21-05-33{end}" for end in ("_hw.ipynb", ".txt")],
        ),
        (
            "Brightspace",
            ["41234-98765 - Sim One 101234567- Mar 2, 2026 905 PM/hw.ipynb", "index.html"],
        ),
        (
            "Brightspace",
            ["all/12345-67890 - Sim One - Mar 2, 2026 905 PM - hw.ipynb", "all/index.html"],
        ),
    ],
)
def test_other_vendors_are_refused_by_name(small, lms, vendor, names):
    result = small.slm("collect", small.id, lms.zip(dict.fromkeys(names, "")))
    assert result.code == 1 and f"This is a {vendor} download" in result.err
    assert not Path("submitted").exists() and not small.course.roster_file.exists()


@pytest.mark.parametrize("decision", ["--times", "timestamp.txt"])
def test_a_time_that_a_person_gave_survives_collecting_again(small, lms, decision):
    lms.write("course.toml", lms.settings.replace(ID, small.id))
    lms.write("in/s/hw.ipynb", small.notebook())
    lms.write("in/s/timestamp.txt", "2026-03-05 12:00:00 UTC")
    times = lms.write("t.csv", "student_id,submitted_at\ns,2026-03-02 12:00\n")
    small.slm("collect", small.id, "in", *(["--times", times] if decision == "--times" else []))
    if decision == "timestamp.txt":
        lms.write(f"submitted/s/{small.id}/timestamp.txt", "2026-03-02 12:00:00 UTC")
    assert "1 unchanged" in small.slm("collect", small.id, "in").out
    small.grade()
    assert small.standing("s") == ("awaiting_marks", "5")


def test_a_time_that_waives_lateness_does_not_make_an_attempt_the_older(small, lms):
    times = lms.write("t.csv", "student_id,submitted_at\ns,2026-03-02 12:00\n")
    for day, words in ((3, "First."), (4, "Second.")):
        lms.write(f"in{day}/s/hw.ipynb", small.notebook(words))
        lms.write(f"in{day}/s/timestamp.txt", f"2026-03-0{day} 12:00:00 UTC")
    for arguments in (["in3"], ["in4", "--times", times], ["in3"]):
        assert small.slm("collect", small.id, *arguments).code == 0
    assert "Second." in Path("submitted/s", small.id, f"{small.id}.ipynb").read_text("utf-8")


def test_the_same_files_under_a_later_time_are_pointed_out(moodle_class, slm, lms):
    sheet = lms.write("s.csv", lms.moodle.replace("Wednesday, 4", "Thursday, 5"))
    assert (
        f"download current?:\n  {LATE}" in slm("collect", ID, "download.zip", "--roster", sheet).out
    )


def test_a_time_may_be_given_for_work_from_an_earlier_download(canvas_class, slm, lms):
    times = lms.write("t.csv", "student_id,submitted_at\nlate,2026-03-03 12:00\n")
    slm("collect", ID, lms.zip({"absentsim_1004_700_hw.ipynb": ""}), "--times", times)
    assert lms.rows(slm("export", ID).out, "student_id")["late"]["late_penalty"] == "2.4"


def test_a_notebook_past_the_limit_is_not_parsed(small, lms, monkeypatch):
    lms.write("course.toml", "[limits]\nnotebook_mb = 1")
    monkeypatch.setattr(attempt, "parse_notebook", None)
    large = notebook_text(small.notebook()) + " " * 2**20
    assert small.slm("collect", small.id, lms.zip({"s.ipynb": large})).code == 0
    assert "past the limit of 1 MB" in small.grade().out


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, zipfile.ZIP_DEFLATED])
def test_an_entry_is_not_unpacked_past_its_stated_size(small, lms, method):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        archive.writestr("honest.ipynb", notebook_text(small.notebook()))
        archive.writestr("false.ipynb", bytes(60 * 2**20))
    content = buffer.getvalue().replace(struct.pack("<I", 60 * 2**20), struct.pack("<I", 1000))
    download = lms.write("d.zip", content)
    tracemalloc.start()
    small.slm("collect", small.id, download)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * 2**20
    assert (
        "false: No notebook could be graded: false.ipynb was not collected (it is damaged)"
        in small.grade().out
    )
    assert small.standing("honest") == ("awaiting_marks", "5")


def test_thousands_of_files_take_a_few_lines(small, lms):
    files = {f"s/data/{number}.txt": "x" for number in range(2000)} | {
        "s/hw.ipynb": small.notebook()
    }
    out = small.slm("collect", small.id, lms.zip(files | {"t.ipynb": ""})).out
    assert len(out.splitlines()) < 25 and "and 1498 more files like these" in out


def test_a_draft_beside_a_refused_zip_is_not_final(small, lms):
    files = {"s/draft.ipynb": small.notebook(doubled="doubled = abs"), "s/final.zip": "cut off"}
    small.slm("collect", small.id, lms.zip(files | {"t.ipynb": ""}))
    assert "final.zip was not collected (it is a damaged zip)" in small.grade().out
    assert small.standing("s") == ("needs_review", "")
