import csv
import io
from datetime import datetime
from pathlib import Path

import pytest

from slmcourse._records.times import UnknownTime, read_time
from slmcourse._reports.spreadsheet import csv_text

ID = "02-logistic"
LATE = "late@example.org"


def rewritten(text, change=lambda row: row, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(
        map(change, csv.reader(io.StringIO(text.lstrip("\ufeff"))))
    )
    return out.getvalue()


def with_commas(row):
    return [cell.replace(".", ",") if cell[:1].isdecimal() else cell for cell in row]


@pytest.mark.parametrize(
    "dialect",
    [{"delimiter": ";"}, {"delimiter": ","}, {"delimiter": "\t", "quoting": csv.QUOTE_ALL}],
)
def test_the_sheets_dialect_is_kept(canvas_class, slm, lms, dialect):
    before, after = lms.canvas, lms.canvas.replace("4.50,,", "4.50,12.00,")
    before, after = ("\ufeff" + rewritten(text, with_commas, **dialect) for text in (before, after))
    assert slm("export", ID, "--into", lms.write("s.csv", before)).out == after


@pytest.mark.parametrize(
    ("old", "new", "options", "expected"),
    [
        ("12.00", '"1,200.00"', [], "1200.00"),
        ("12.00", "7.5", [], "7.50"),
        (ID, "HW 2", ["--column", "hw 2"], "12.00"),
        ("Quiz", f"{ID} resit", [], "12.00"),
        ("4.50,,", "4.50,EX,", [], "EX"),
    ],
)
def test_the_grade_is_scaled_into_the_right_cell(
    canvas_class, slm, lms, old, new, options, expected
):
    sheet = lms.write("s.csv", lms.canvas.replace(old, new))
    row = lms.rows(slm("export", ID, "--into", sheet, *options).out, "ID")["1001"]
    assert list(row.values())[5:] == ["4.50", expected, "90.00"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (ID, "HW 2", "--column"),
        ("Quiz", ID, "2 columns"),
        ("12.00", "0.00", "maximum"),
        ("12.00", '"12,00"', "decimal mark"),
        ("    Points Possible,,,,,5.00,12.00,(read only)\n", "", "Points Possible"),
        ("1002,S2", "1001,S2", "more than one row"),
        ("1001,S1", "1007,S1", "another assignment or course"),
    ],
)
def test_a_doubtful_sheet_is_refused(canvas_class, slm, lms, old, new, message):
    result = slm("export", ID, "--into", lms.write("s.csv", lms.canvas.replace(old, new)))
    assert (result.code, result.out) == (1, "") and message in result.err
    assert not Path("uploads").exists()


def test_a_decimal_mark_is_never_guessed(moodle_class, slm, lms):
    sheet = lms.write("s.csv", lms.moodle.replace(".00", ""))
    assert "--decimal" in slm("export", ID, "--into", sheet).err
    assert ',"63,33",' in slm("export", ID, "--into", sheet, "--decimal", "comma").out


def test_a_translated_worksheet_is_read_by_its_shape(moodle_class, slm, lms):
    sheet = (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,"
        "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
        'Teilnehmer/in42,Sim Late,late@example.org,Abgegeben,"12,00","12,00",Ja,'
        '"Mittwoch, 4. März 2026, 00:10",-\n'
    )
    result = slm("export", ID, "--into", lms.write("s.csv", sheet))
    assert result.out == sheet.replace('"12,00"', '"7,60"', 1)
    assert "not exported:\n  right@example.org" in result.err


def test_work_that_has_changed_since_grading_is_left(moodle_class, slm, lms):
    sheet = lms.write("s.csv", lms.moodle.replace("Wednesday, 4", "Thursday, 5"))
    result = slm("export", ID, "--into", sheet)
    assert "63.33" not in result.out and "handed in again" in result.err
    tasks = Path(f"solutions/{ID}/tasks.py")
    tasks.write_text(tasks.read_text("utf-8").replace("(40, 5000)", "(50, 5000)"), "utf-8")
    assert slm("export", ID, "--into", "sheet.csv").out == lms.moodle


@pytest.mark.parametrize(
    ("old", "new", "penalty"),
    [
        ("", "", "4.8"),  # 24 h 11 min: the grace does not shift later days
        ("02 23:59", "03 00:10", "2.4"),
        ("02 23:59", "03 23:55", "0"),
        ("02 23:59", "03 23:54", "2.4"),
        ("02 23:59:00", "03 23:59:00+09:00", "2.4"),
        ("= 10", "= 100", "20"),
        ("= 10", '= "12.5"', "6"),
        ("[late.due]", f'[late.extensions.{ID}]\n"{LATE}" = 2026-03-05 00:00:00\n[late.due]', "0"),
        (
            "[late.due]",
            f'[late.extensions.{ID}]\n"{LATE}" = 2026-01-01 00:00:00\n[late.due]',
            "4.8",
        ),
        ("America/New_York", "Asia/Tokyo", "4.8"),  # the worksheet's times move with the deadline
    ],
)
def test_penalties_follow_the_settings_without_regrading(moodle_class, slm, lms, old, new, penalty):
    lms.write("course.toml", lms.settings.replace(old, new))
    row = lms.rows(slm("export", ID).out, "student_id")[LATE]
    assert (row["late_penalty"], float(row["score"])) == (penalty, 20 - float(penalty))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (" 23:59:00", "", "give a day and a time"),
        ('timezone = "America/New_York"', "", "has no zone"),
        ("America/New_York", "EST", "by its place"),
        ("02 23:59", "08 02:30", "the clocks change"),
        (ID, "02-logistics", "not an assignment"),
        ("= 10", "= true", "percent_per_day"),
        (
            "[late.due]",
            f"[late.extensions.{ID}]\nlaet = 2026-03-05 00:00:00\n[late.due]",
            "no student",
        ),
        (
            "[late.due]",
            f"[late.extensions.{ID}]\na.b = 2026-03-05 00:00:00\n[late.due]",
            "quotation",
        ),
    ],
)
def test_doubtful_settings_stop_the_export(moodle_class, slm, lms, old, new, message):
    lms.write("course.toml", lms.settings.replace(old, new))
    result = slm("export", ID)
    assert (result.code, result.out) == (1, "") and message in result.err


def test_nbgraders_timestamp_is_in_utc_and_an_edit_to_it_counts(moodle_class, slm, lms):
    stamp = Path("submitted", LATE, ID, "timestamp.txt")
    assert stamp.read_text("utf-8") == "2026-03-04 05:10:00 UTC"
    stamp.write_text("2026-03-03 04:59:00 UTC")
    assert lms.rows(slm("export", ID).out, "student_id")[LATE]["late_penalty"] == "0"


@pytest.mark.parametrize(
    "text",
    [
        "Monday, 2 March 2026, 9:05 PM",
        "Monday, March 2, 2026, 9:05\u202fPM",
        "Mon, 2 Mar 2026, 21:05",
        "Montag, 2. März 2026, 21:05",
        "lunes, 2 de marzo de 2026, 21:05",
        "lundi 2 mars 2026, 21:05",
        "2026年 03月 2日(月曜日) 21:05",
        "2026-03-02 21:05",
        "2026/03/02 9:05 pm",
    ],
)
def test_times_as_people_and_moodle_write_them(text):
    assert read_time(text) == datetime(2026, 3, 2, 21, 5)


@pytest.mark.parametrize(
    "text",
    [
        "02/03/2026 21:05",
        "2026-03-02",
        "2026-03-02 21:05 PDT",
        "2 March 2026 21:05 PDT",
        "2 March 2026 21:05 +0100",
        "2 March 26 21:05",
        "2 March 2026 21:05 AM",
        "46083.88",
    ],
)
def test_a_time_with_two_readings_is_not_read(text):
    with pytest.raises(UnknownTime):
        read_time(text)


def test_an_elided_word_before_the_month():
    assert read_time("dimarts, 7 d’abril 2026, 21:05") == datetime(2026, 4, 7, 21, 5)


def test_text_stays_text_in_a_spreadsheet():
    assert csv_text([["=1+1", "Sim, Jr.", -1.5, None]]) == '\'=1+1,"Sim, Jr.",-1.5,\n'
