"""`slm collect`: from a download to submitted/, with an account of every entry."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from slmcourse._assignments.assignment import Assignment
from slmcourse._errors import CourseError
from slmcourse._files import digest, write_atomically
from slmcourse._lms.attempt import Allowance, Attempt
from slmcourse._lms.download import Download
from slmcourse._lms.entries import Entry, open_download
from slmcourse._lms.vendors import read_download, read_sheet, read_times
from slmcourse._nbgrader import database, gradebook
from slmcourse._records.receipt import Receipt, read_receipt, write_receipt
from slmcourse._records.roster import Roster
from slmcourse._records.times import UnknownTime, in_utc, read_time
from slmcourse._reports.spreadsheet import csv_text
from slmcourse._workflows.grades import read_roster
from slmcourse._workflows.release import registered_points, release

_NEVER = datetime.min.replace(tzinfo=UTC)
_MOST_NAMED = 3  # of one student's files with one fate and reason


@dataclass
class Collection:
    assignment: str
    source: str
    entries: list[Entry]
    owners: dict[Entry, str] = field(default_factory=dict)
    outcomes: Counter[str] = field(default_factory=Counter)
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def ledger(self) -> str:
        rows = [(e.name, e.fate, self.owners.get(e, ""), e.reason) for e in self.entries]
        return csv_text([("entry", "fate", "student_id", "reason"), *rows])

    def lines(self) -> Iterator[str]:
        fates = Counter(entry.fate for entry in self.entries)
        yield f"{self.assignment}: a {self.source} with {len(self.entries)} files."
        for what, counts in (("Files", fates), ("Students", self.outcomes)):
            yield f"{what}: {', '.join(f'{n} {how}' for how, n in counts.most_common()) or 'none'}."
        alike = defaultdict(list)
        for entry in self.entries:
            # What lies unused inside students' zips is many lines, and only in the ledger.
            if entry.fate != "taken" and not (entry.fate == "ignored" and " > " in entry.name):
                alike[str(entry.fate), self.owners.get(entry), entry.reason].append(entry.name)
        sections: dict[str, list[str]] = defaultdict(list)
        for (fate, _, reason), names in alike.items():
            lines, more = sections[fate.capitalize()], len(names) - _MOST_NAMED
            lines += [f"{name}: {reason}" for name in names[:_MOST_NAMED]]
            lines += [f"and {more} more files like these"] * (more > 0)
        for heading, items in (*sorted(sections.items()), *self.notes.items()):
            yield from ("", f"{heading}:", *(f"  {item}" for item in items))
        yield ""
        yield f"Every file is accounted for in reports/{self.assignment}-collected.csv."


def collect(
    assignment: Assignment, path: Path, *, sheet_file: Path | None, times_file: Path | None
) -> Collection:
    """Hold the class data."""
    course = assignment.course
    if path.resolve().is_relative_to(course.root / "submitted"):
        raise CourseError("That is already in submitted/. Run `slm grade` on it.")
    if course.root.is_relative_to(path.resolve()):
        raise CourseError(f"{path} holds the course itself. Name the download.")
    if sheet_file is None and (course.root / "roster.csv").is_file():
        sheet_file = course.root / "roster.csv"
    sheet = read_sheet(sheet_file, assignment.id) if sheet_file else None
    with open_download(path) as entries:
        download = read_download(entries, assignment.id, is_zip=path.is_file())
        result = Collection(assignment.id, download.title, list(entries))
        roster = read_roster(course)
        rows = sheet.enrol(roster, download) if sheet else {}
        work = _identify(roster, download, result)
        times = read_times(times_file, roster) if times_file else {}
        has_notebook = course.released_notebook(assignment.id).is_file()
        if not (has_notebook and registered_points(assignment)):
            release(assignment)
        roster.save()  # nothing above this line changes class data, so bad input leaves no trace
        gradebook.enrol(course, roster.gradebook_rows())
        room = Allowance(course.settings.collect.download_mb, "download_mb")
        with database.reading(course) as db:
            stored = gradebook.Page(db, assignment.id).rows()
        latest = {student: row.history.receipt for student, row in stored.items()}
        histories: dict[str, dict[str, Any]] = defaultdict(dict)
        for student, own in work.items():
            stamp = download.time(own)
            listed = sheet.handed_in(rows[student]) if sheet and student in rows else ""
            attempt = Attempt(assignment, own, room)
            result.entries += attempt.entries[len(own) :]
            result.owners |= dict.fromkeys(attempt.entries, student)
            receipt = Receipt(
                content_hash=digest([*attempt.files, *attempt.files.values()]),
                collected_at=datetime.now(UTC),
                attachment=attempt.attachment,
                attachment_type=attempt.attachment_type,
                latest_attachment=attempt.latest_attachment,
                marked_late=attempt.marked_late,
                worksheet_time=listed,
                time=times.get(student) or listed or stamp,
                is_time_given=student in times,
                download_time=listed or stamp,
            )
            if kept := _store(assignment, student, attempt, receipt, latest.get(student), result):
                histories[student] |= {"receipt": kept, "folder": None}
                if sheet and student in rows:
                    histories[student]["deadlines"] = sheet.deadlines(rows[student])
        for student in times.keys() - work.keys():
            _give_time(assignment, student, times[student])
        gradebook.amend_histories(course, assignment.id, histories)
        _note_gaps(assignment, roster, result)
        ledger = course.root / "reports" / f"{assignment.id}-collected.csv"
        write_atomically(ledger, result.ledger())
    return result


def _identify(roster: Roster, download: Download, result: Collection) -> dict[str, list[Entry]]:
    work: dict[str, list[Entry]] = defaultdict(list)
    links = roster.link([upload.owner for upload in download.uploads], by_name=True)
    for upload, linked in zip(download.uploads, links, strict=True):
        student = download.student(roster, upload.owner, linked)
        if student is None and not roster.is_given:
            student = roster.add(upload.owner)
        problem = f"{upload.owner} is not on the roster; give the LMS's current sheet as --roster"
        if student and not (problem := download.accept(roster, student, upload.owner)):
            work[student] += upload.entries
            continue
        for entry in [entry for entry in upload.entries if not entry.fate]:
            entry.settle("unmatched", problem)
    for student, person in roster.linked_by_name.items():
        result.notes["Matched by a name that nobody else has"].append(f"{person} is {student}")
    return work


def _give_time(assignment: Assignment, student: str, time: str) -> None:
    """For work that was collected from another download."""
    course = assignment.course
    if (folder := course.submitted(student, assignment.id)).is_dir():
        given = {"time": time, "is_time_given": True, "edited_stamp": ""}
        receipt = read_receipt(folder).model_copy(update=given)
        write_receipt(folder, receipt, course.settings.late.timezone)


def _store(
    assignment: Assignment,
    student: str,
    attempt: Attempt,
    new: Receipt,
    latest: Receipt | None,
    result: Collection,
) -> Receipt | None:
    """Returns the receipt that this attempt has now, or None if a later one stays."""
    course = assignment.course
    folder, zone = course.submitted(student, assignment.id), course.settings.late.timezone
    old = read_receipt(folder)
    if latest and (latest.collected_at or _NEVER) > (old.collected_at or _NEVER):
        # The folder, or its receipt, is lost or old. The gradebook knows what was there.
        if latest.content_hash == new.content_hash and not new.is_time_given:
            new = latest
        old = latest.model_copy(update={"content_hash": ""})
    if _is_earlier(new, old, zone):
        for entry in [entry for entry in attempt.entries if entry.fate == "taken"]:
            entry.settle("superseded", "a later attempt has been collected already")
        result.outcomes["kept at a later attempt"] += 1
        return None
    if (new.content_hash, new.upload_number) == (old.content_hash, old.upload_number):
        # The files stay as they are: the instructor may have repaired them.
        is_given = old.has_given_time
        if new.worksheet_time and old.worksheet_time and _is_earlier(old, new, zone):
            heading = "The same files under a later time, which counts: is the download current?"
            result.notes[heading].append(student)
        if new.is_time_given or (new.time and not is_given):
            old.time = new.time
        old.edited_stamp = "" if new.is_time_given else old.edited_stamp
        old.is_time_given = new.is_time_given or is_given
        old.worksheet_time = new.worksheet_time or old.worksheet_time
        old.download_time = new.download_time or old.download_time
        old.attachment, old.attachment_type = new.attachment, new.attachment_type
        old.latest_attachment, old.marked_late = new.latest_attachment, new.marked_late
        write_receipt(folder, old, zone)
        result.outcomes["unchanged"] += 1
        return old
    if new.time and new.time == old.time and old.content_hash:
        result.notes["New work under the old time: is the sheet of times current?"].append(student)
    draft = course.private / "incoming"
    shutil.rmtree(draft, ignore_errors=True)
    for name, content in attempt.files.items():
        write_atomically(draft / name, content)
    write_receipt(draft, new, zone)
    result.outcomes["with a new attempt" if folder.exists() else "new"] += 1
    if folder.exists():
        shelf = course.private / "attempts" / student / assignment.id
        place = next(shelf / str(n) for n in count(1) if not (shelf / str(n)).exists())
        shelf.mkdir(parents=True, exist_ok=True)
        shutil.move(folder, place)
        where = place.relative_to(course.root).as_posix()
        result.notes["Earlier attempts kept"].append(f"{student}: {where}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(draft, folder)
    if not attempt.has_notebook:
        result.notes["No notebook found, so these will need review"].append(student)
    return new


def _is_earlier(new: Receipt, old: Receipt, zone: ZoneInfo | None) -> bool:
    """Whether an old download is being collected after a newer one."""
    if new.upload_number and old.upload_number:
        return new.upload_number < old.upload_number
    # A time that a person gave may waive lateness, so the download's own come first.
    times = [r.download_time or r.worksheet_time for r in (new, old)]
    if not all(times) and new.content_hash != old.content_hash:
        times = [new.time, old.time]
    with suppress(UnknownTime):
        first, second = (in_utc(read_time(time), zone or ZoneInfo("UTC")) for time in times)
        return first < second
    return False


def _note_gaps(assignment: Assignment, roster: Roster, result: Collection) -> None:
    course = assignment.course
    for student in sorted(roster.students):
        folder = course.submitted(student, assignment.id)
        receipt = read_receipt(folder)
        if not folder.is_dir():
            result.notes["Missing"].append(student)
        elif receipt.marked_late and not receipt.time:
            result.notes["Late in Canvas, which gives no times (add --times FILE)"].append(student)
        elif receipt.time and course.settings.late.percent_per_day:
            try:
                in_utc(read_time(receipt.time), course.settings.late.timezone)
            except UnknownTime as error:
                result.notes["Times that cannot be used"].append(f"{student}: {error}")
    if not roster.is_given:
        result.notes["No roster"].append(
            "Only students who have handed in something are known. Add --roster FILE."
        )
