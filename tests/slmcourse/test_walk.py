"""Two terms as a new lecturer meets them: installed from a wheel, and then from a git URL.

Every step is the installed command, in an environment and a folder that know nothing of the
checkout. The steps build on each other, and the students are simulated.
"""

import csv
import io
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from pypdf import PdfReader

from slmcourse._assignments.assignment import Assignment
from slmcourse._content import content_files
from slmcourse._course import Course
from slmcourse._files import notebook_text
from slmcourse._workflows.simulation import notebook_with

ROOT = Path(__file__).parents[2]
LAB, CHAPTER = "02-logistic", "book/03-logistic-regression.md"
KEPT = {"01-linear-classifiers", "02-losses", "03-logistic-regression"}
SETTINGS = """
week = [
  { date = 2026-02-16, lecture = [1, 2] },
  { lecture = [3], lab = "02-logistic", quiz = [1, 2] },
]

[course]
title = "Machine Learning 2"
omit = OMITTED

[late]
timezone = "Europe/London"
percent_per_day = 25
due = { 02-logistic = 2026-03-02 23:59:00 }

[term.labs]
weight = 40
assignments = ["02-logistic"]

[term.exam]
weight = 60
out_of = 50

[letters]
Pass = 50
Fail = 0
"""
WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 41,Sim Right,right@example.org,Submitted,,24.00,Yes,"Monday, 2 March 2026, 9:05 PM",-,
Participant 42,Sim Weaker,weaker@example.org,Submitted,,24.00,Yes,"Monday, 2 March 2026, 9:05 PM",-,
Participant 43,Sim Late,late@example.org,Submitted,,24.00,Yes,"Tuesday, 3 March 2026, 9:05 AM",-,
"""


class Lecturer:
    def __init__(self, home, uv):
        self.home, self.course, self.uv = home, home / "my course", uv
        self.programs = home / "environment" / ("Scripts" if os.name == "nt" else "bin")
        uv("venv", "--python", sys.executable, "environment", cwd=home)

    def install(self, what):
        self.uv("pip", "install", "--python", self.programs / "python", what, cwd=self.home)

    def installed(self):
        [site] = {path.parent for path in self.programs.parent.glob("**/site-packages/slmcourse")}
        files = [path for path in site.glob("slm*/**/*") if path.is_file()]
        own = [p for p in files if p.suffix != ".pyc" and "dist-info" not in str(p)]
        return {path.relative_to(site).as_posix(): path.read_bytes() for path in own}

    def slm(self, *arguments, cwd=None):
        variables = {name: v for name, v in os.environ.items() if not name.startswith("PYTHON")}
        variables["XDG_CACHE_HOME"] = str(self.home / "cache")
        result = subprocess.run(
            [self.programs / "slm", *arguments],
            cwd=cwd or self.course,
            env=variables,
            capture_output=True,
            encoding="utf-8",
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def read(self, name):
        return (self.course / name).read_text("utf-8")

    def printed(self, name):
        return " ".join(page.extract_text() for page in PdfReader(self.course / name).pages)


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def column(table, key, heading):
    return {row[key]: row[heading] for row in csv.DictReader(io.StringIO(table.lstrip("\ufeff")))}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """What a clone holds, with some class data that must not travel."""
    root = tmp_path_factory.mktemp("project")
    for name in (*content_files(ROOT), "pyproject.toml", "hatch_build.py", "README.md"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, root / name)
    (root / "course.toml").write_text("")  # not the owner's outline
    for package in ("slmcourse", "slmlib"):
        shutil.copytree(ROOT / package, root / package, ignore=shutil.ignore_patterns("*.pyc"))
    for name in (".slm/seed", "gradebook.db", "exams/final/A.pdf", f"solutions/{LAB}/{LAB}.ipynb"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("private")
    return root


@pytest.fixture(scope="module")
def me(uv, chromium, project, tmp_path_factory):
    lecturer = Lecturer(tmp_path_factory.mktemp("lecturer"), uv)
    uv("build", "--wheel", "--out-dir", lecturer.home, project, cwd=lecturer.home)
    lecturer.install(next(lecturer.home.glob("*.whl")))
    yield lecturer
    shutil.rmtree(lecturer.programs.parent)


def adopt(me):
    assert b"private" not in me.installed().values()
    me.slm("init", me.course, cwd=me.home)
    whole = Course(me.course)
    omitted = {*whole.all_chapters().values(), *whole.all_assignment_ids()} - KEPT - {LAB}
    whole.settings_file.write_text(SETTINGS.replace("OMITTED", str(sorted(omitted))), "utf-8")
    edit(me.course / CHAPTER, "## Summary", "A remark of my own.\n\n## Summary")
    to_open = re.findall(r"^  \w[^:]+: +(.+)$", me.slm("demo").partition("To open:")[2], flags=re.M)
    assert {Path(path).name for path in to_open if Path(path).is_file()} == {
        *("index.html", "03-logistic-regression.html", f"{LAB}.ipynb", f"{LAB}.html"),
        *("tutor.pdf", "A.pdf", "A-key.pdf", "check-moodle.xml"),
    }
    assert f"Next: slm release {LAB}" in me.slm("status")


def lecture(me, browser):
    me.slm("release")
    me.slm("book")
    site = me.course / "_build" / "html"
    assert {deck.stem for deck in site.glob("slides/*.html")} == KEPT
    assert {path.stem for path in site.glob("downloads/[0-9]*")} == {LAB}
    page = browser.new_page()
    page.goto((site / "book" / "schedule.html").as_uri())
    page.click("article a[href$='slides/03-logistic-regression.html']")
    page.wait_for_selector(".reveal.ready")
    assert "Machine Learning 2" in page.inner_text("section.present")
    page.close()


def set_a_sheet_and_a_quiz(me):
    me.slm("sheet", "--week", "1")
    sheet, tutor = (me.printed(f"sheets/week-1/{name}.pdf") for name in ("sheet", "tutor"))
    assert "Machine Learning 2" in sheet and len(tutor) > len(sheet)
    me.slm("quiz", "first", "--chapters", "1-2", "--format", "canvas", "--variants", "2")
    assert "imsmanifest.xml" in zipfile.ZipFile(me.course / "uploads/first-canvas.zip").namelist()


def collect_and_grade(me):
    lab = Assignment(Course(me.course), LAB)
    right = lab.master_answers
    weaker = right | {"logistic_hessian": "def logistic_hessian(w, X, y, lam):\n    pass"}
    with zipfile.ZipFile(me.home / "download.zip", "w") as download:
        for who, answers in {"Right_41": right, "Weaker_42": weaker, "Late_43": right}.items():
            notebook = notebook_text(notebook_with(lab, answers, f"Simulated words of {who[-2:]}."))
            download.writestr(f"Sim {who}_assignsubmission_file/lab.ipynb", notebook)
    (me.home / "sheet.csv").write_text(WORKSHEET)
    me.slm("collect", LAB, "../download.zip", "--roster", "../sheet.csv")
    me.slm("grade", LAB)
    assert f"slm mark {LAB}" in me.slm("status")


def mark_as_a_team(me, browser):
    """Each marker types 1 point for every answer."""
    me.slm("mark", LAB, "--packets", "a,b")
    for marker in "ab":
        page = browser.new_page()
        page.goto((me.course / "marking" / LAB / f"{marker}.html").as_uri())
        for key in ("p", "1", "Enter") * 6:  # no packet has more than six answers
            page.keyboard.press(key)
        with page.expect_download() as download:
            page.click("#download")
        download.value.save_as(me.home / f"{marker}.json")
        page.close()
    me.slm("mark", LAB, "--merge", "../a.json", "../b.json")
    me.slm("export", LAB, "--into", "../sheet.csv")
    # 18 for the code, less 4 for the Hessian, and 2 from the markers. A late day costs 6 of 24.
    grades = column(me.read(f"uploads/{LAB}-grades.csv"), "Full name", "Grade")
    assert {name: float(grade) for name, grade in grades.items()} == {
        "Sim Right": 20,
        "Sim Weaker": 16,
        "Sim Late": 14,
    }


def examine(me):
    me.slm("exam", "final", "--chapters", "1-3", "--forms", "2", "--minutes", "45")
    first, second, key = (me.printed(f"exams/final/{name}.pdf") for name in ("A", "B", "B-key"))
    assert "Machine Learning 2" in first and first != second and len(key) > len(second)
    (me.course / "marks").mkdir()
    marks = "Email;Mark\nright@example.org;45\nweaker@example.org;19,5\nlate@example.org;20\n"
    (me.course / "marks" / "exam.csv").write_text(marks)


def export_the_term(me):
    """40% of the lab's share of 24 points, and 60% of the exam's share of 50."""
    table = me.slm("export", "--term")
    totals, letters = (column(table, "student_id", heading) for heading in ("total", "letter"))
    assert {who.partition("@")[0]: (float(totals[who]), letters[who]) for who in totals} == {
        "right": (87.33, "Pass"),
        "weaker": (50.07, "Pass"),
        "late": (47.33, "Fail"),
    }
    return table


def start_the_next_term(me, table):
    seed = me.read(".slm/seed")
    me.slm("new-term", "--start", "2027-02-15", "--yes")
    assert "2027-03-01 23:59:00" in me.read("course.toml") and me.read(".slm/seed") != seed
    [archive] = (me.course / "archive").glob("*.zip")
    left = [path for path in me.course.rglob("*") if path.is_file() and path != archive]
    assert not [path for path in left if b"weaker@example.org" in path.read_bytes()]
    zipfile.ZipFile(archive).extractall(me.home / "appeal")
    assert me.slm("export", "--term", cwd=me.home / "appeal" / archive.stem) == table


def update_from_git(me, project):
    from_the_wheel, version = me.installed(), me.slm("--version").split()[1]
    edit(project / "pyproject.toml", f'version = "{version}"', 'version = "99.0"')
    edit(project / CHAPTER, "## Exercises", "A later correction.\n\n## Exercises")
    author = ["-c", "user.name=Simulated", "-c", "user.email=simulated@example.org"]
    for step in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Release"]):
        subprocess.run(["git", *step], cwd=project, check=True, capture_output=True)
    me.install(f"git+{project.as_uri()}")
    # So all that the wheel has done above, an installation from git does too.
    differing = {name for name, _ in me.installed().items() ^ from_the_wheel.items()}
    assert differing == {f"slmcourse/_packaged/{CHAPTER}"}
    assert me.slm("--version") == "slm 99.0\n"
    me.slm("update", "--yes")
    assert "A remark of my own." in me.read(CHAPTER) and "A later correction." in me.read(CHAPTER)
    me.slm("release")
    assert "nothing handed in yet" in me.slm("status")
    zipfile.ZipFile(me.course / "handouts" / f"{LAB}.zip").extractall(me.home)
    tried = me.slm("try", f"{LAB}.ipynb", "--no-browser", cwd=me.home / LAB)
    assert tried.startswith(f"{LAB}: 0 / 18 points")


def test_a_lecturer_teaches_a_term_and_starts_the_next(me, project, browser):
    adopt(me)
    lecture(me, browser)
    set_a_sheet_and_a_quiz(me)
    collect_and_grade(me)
    mark_as_a_team(me, browser)
    examine(me)
    start_the_next_term(me, export_the_term(me))
    update_from_git(me, project)
