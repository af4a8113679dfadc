"""The commands of `slm` and their arguments, by the job that they serve."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path

from slmcourse._content import release_version

_Command = Callable[[str, str], argparse.ArgumentParser]  # from its name and its purpose


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least 1")
    return int(text)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a day, as in 2027-01-11") from None


def _add_asking(command: argparse.ArgumentParser) -> None:
    answer = command.add_mutually_exclusive_group()
    answer.add_argument("--dry-run", action="store_true", help="only show what would change")
    answer.add_argument("--yes", action="store_true", help="go on without asking")


def _add_jobs(command: argparse.ArgumentParser) -> None:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    command.add_argument(
        "--jobs", type=_count, default=cores, metavar="N", help="default: one per core"
    )


def _add_paper(command: argparse.ArgumentParser, minutes: int) -> None:
    command.add_argument("--chapters", metavar="1-4,7", help="what to choose problems from")
    command.add_argument("--minutes", type=_count, metavar="N", help=f"default: up to {minutes}")


def _adopt(command: _Command) -> None:
    demo = command("demo", "see it all: the book, a lecture, an exam and a simulated class")
    demo.add_argument("id", nargs="?", metavar="ID", help="default: 02-logistic")
    demo.add_argument("--no-book", action="store_true", help="only grade the simulated class")
    _add_jobs(demo)

    init = command("init", "copy the course into a new folder")
    init.add_argument("folder", type=Path, metavar="DIR")

    update = command("update", "merge this release's files into the course, keeping your edits")
    update.add_argument("--undo", action="store_true", help="take the last update back")
    _add_asking(update)


def _teach(command: _Command) -> None:
    status = command("status", "show where each assignment stands, and the next command to run")
    status.add_argument("ids", nargs="*", metavar="ID", help="default: all")

    book = command("book", "build the book and the lecture slides into _build/html")
    book.add_argument("--serve", action="store_true", help="then serve them on this computer")
    book.add_argument("--port", type=_count, default=8000)
    book.add_argument("--pdf", action="store_true", help="also print them into _build/pdf")
    book.add_argument(
        "--only", nargs="+", action="extend", metavar="PAGE", help="preview these pages alone"
    )
    book.add_argument("--out", type=Path, metavar="DIR", help="default: _build/preview")

    sheet = command("sheet", "write a tutorial sheet and the tutor's version into sheets/")
    sheet.add_argument("name", nargs="?", metavar="NAME", help="default: after the chapters")
    sheet.add_argument(
        "--week", type=_count, metavar="N", help="of course.toml; default: the current or next"
    )
    _add_paper(sheet, minutes=50)

    release = command("release", "make the students' notebooks and hand-outs from the masters")
    release.add_argument("ids", nargs="*", metavar="ID", help="default: all")

    gradescope = command("gradescope", "write a Gradescope autograder into uploads/")
    gradescope.add_argument("id", metavar="ID")
    gradescope.add_argument(
        "--show-results", action="store_true", help="at once, not only when grades are published"
    )


def _grade(command: _Command) -> None:
    collect = command("collect", "take a Canvas or Moodle download, or a folder, into submitted/")
    collect.add_argument("id", metavar="ID")
    collect.add_argument("download", type=Path, metavar="ZIP_OR_DIR")
    collect.add_argument(
        "--roster", type=Path, metavar="FILE", help="Canvas gradebook, Moodle worksheet or CSV"
    )
    collect.add_argument(
        "--times", type=Path, metavar="FILE", help="CSV with student_id and submitted_at"
    )
    collect.add_argument(
        "--groups", type=Path, metavar="FILE", help="Canvas's groups, or CSV with student_id, group"
    )

    grade = command("grade", "grade submitted/ into the gradebook, autograded/ and feedback/")
    grade.add_argument("id", metavar="ID")
    _add_jobs(grade)
    grade.add_argument(
        "--student", action="append", default=[], help="only this one; may be repeated"
    )
    grade.add_argument("--force", action="store_true", help="grade unchanged work again")
    grade.add_argument(
        "--require-sandbox", action="store_true", help="refuse if answers cannot be fully confined"
    )

    adjust = command("adjust", "record a decision on a task or a student, or list decisions")
    adjust.add_argument("id", nargs="?", metavar="ID")
    kind = adjust.add_mutually_exclusive_group()
    kind.add_argument("--void", metavar="TASK", help="it counts for nobody, and leaves the maximum")
    kind.add_argument("--credit", metavar="TASK", help="all who handed in get its full points")
    kind.add_argument("--points", metavar="N", help="add points, or take them with -N")
    kind.add_argument("--excuse", action="store_true", help="the assignment does not count")
    kind.add_argument("--extend", metavar="TIME", help='a new deadline, as in "2026-03-05 23:59"')
    kind.add_argument("--attempt", type=_count, metavar="N", help="this attempt counts")
    kind.add_argument("--undo", type=_count, metavar="NUMBER", help="take a decision back")
    adjust.add_argument(
        "--student", action="append", default=[], help="whom it is for; may be repeated"
    )
    adjust.add_argument("--reason", metavar="TEXT", help="students see it for tasks and points")
    adjust.add_argument("--private", action="store_true", help="keep the reason from them")
    adjust.add_argument("--by", metavar="NAME", help="who decided; default: your login")
    adjust.add_argument("--dry-run", action="store_true", help="only show whose grades would move")

    restore = command("restore", "list the snapshots of the class data, or go back to one")
    choice = restore.add_mutually_exclusive_group()
    choice.add_argument("number", nargs="?", type=_count, metavar="NUMBER")
    choice.add_argument(
        "--as-it-is",
        action="store_true",
        help="accept the present files, though some are lost or old",
    )


def _mark(command: _Command) -> None:
    mark = command("mark", "mark written answers and settle reviews")
    mark.add_argument("id", nargs="?", metavar="ID", help="default: open formgrader")
    team = mark.add_mutually_exclusive_group()
    team.add_argument("--packets", metavar="A,B,C", help="write a page for each of these markers")
    team.add_argument(
        "--merge",
        nargs="+",
        action="extend",
        type=Path,
        metavar="FILE",
        help="take their marks back",
    )
    mark.add_argument("--marker", metavar="NAME", help="who is marking; default: your login")
    mark.add_argument("--port", type=_count, default=8888)
    mark.add_argument("--no-browser", action="store_true", help="only print the address")

    report = command("report", "write the class report into reports/")
    report.add_argument("id", nargs="?", metavar="ID", help="default: the term")


def _examine(command: _Command) -> None:
    exam = command("exam", "write an exam's forms and their keys into exams/")
    exam.add_argument("name", metavar="NAME")
    exam.add_argument("--forms", type=_count, metavar="N", help="default: as before, or 2")
    _add_paper(exam, minutes=90)

    quiz = command("quiz", "write a quiz for Moodle or Canvas into uploads/")
    quiz.add_argument("name", nargs="?", metavar="NAME", help="default: after the week or chapters")
    quiz.add_argument("--format", required=True, choices=["moodle", "canvas"])
    quiz.add_argument("--chapters", metavar="1-4,7", help="whose problems and quick checks")
    quiz.add_argument(
        "--week", type=_count, metavar="N", help="of course.toml; default: the current or next"
    )
    quiz.add_argument(
        "--variants", type=_count, default=20, metavar="N", help="of each problem; default: 20"
    )


def _finish(command: _Command) -> None:
    export = command("export", "write the grades as CSV to standard output")
    export.add_argument("id", nargs="?", metavar="ID", help="default: every assignment")
    export.add_argument(
        "--term", action="store_true", help="one row per student, with the total and the letter"
    )
    export.add_argument(
        "--into",
        type=Path,
        metavar="LMS_SHEET",
        help="fill in this Canvas gradebook or Moodle worksheet, and pack the feedback",
    )
    export.add_argument("--column", metavar="TITLE", help="the assignment's title in Canvas")
    export.add_argument(
        "--decimal", choices=["point", "comma"], help="for a sheet that does not show its mark"
    )

    term = command("new-term", "archive and clear the class, move the dates, and draw a new seed")
    term.add_argument(
        "--start", type=_day, metavar="DAY", help="the new first date; default: 52 weeks later"
    )
    _add_asking(term)


def _write(command: _Command) -> None:
    new = command("new", "start a new assignment")
    new.add_argument("id", metavar="ID")

    problems = command("problems", "list the bank of problems, or show some with their solutions")
    problems.add_argument("which", nargs="*", metavar="CHAPTER_OR_PROBLEM")
    problems.add_argument("--seed", type=_count, default=1, metavar="N", help="other numbers")
    problems.add_argument("--pdf", action="store_true", help="print them, as in an exam")

    audit = command("audit", "measure the grading of the labs, and check the bank of problems")
    audit.add_argument(
        "ids", nargs="*", metavar="ID", help="a lab, or problems[/CHAPTER[/NAME]]; default: all"
    )
    audit.add_argument("--seeds", type=_count, default=3, metavar="N", help="default: 3")
    _add_jobs(audit)


def _learn(command: _Command) -> None:
    alone = command("try", "grade one notebook of your own, anywhere, and open its feedback")
    alone.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    alone.add_argument("--worked", action="store_true", help="add the worked solution to the page")
    alone.add_argument("--no-browser", action="store_true", help="only print the page's path")


_JOBS = {
    "Adopt the course": _adopt,
    "Lecture, and set work": _teach,
    "Collect and grade": _grade,
    "Mark, alone or as a team": _mark,
    "Examine": _examine,
    "Export the grades, and start the next term": _finish,
    "Write your own material": _write,
    "Learn without an instructor": _learn,
}


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="slm",
        usage="slm COMMAND ...",
        epilog="`slm COMMAND --help` says more. `slm status` names the next step.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"slm {release_version()}")
    commands = parser.add_subparsers(
        prog="slm", dest="command", metavar="COMMAND", help=argparse.SUPPRESS
    )
    lines = ["Teach, grade and examine a course on classification."]

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        lines.append(f"  {name:12}{purpose}")
        return commands.add_parser(name, description=purpose)

    for job, add_commands in _JOBS.items():
        lines.append(f"\n{job}:")
        add_commands(command)
    parser.description = "\n".join(lines)
    arguments = parser.parse_args(argv)
    if not arguments.command:
        parser.exit(2, parser.format_help())
    return arguments
