"""Make a small course, with simulated students, as a sample of what a release stores.

Run it with the Python of that release: `python make_course.py version-1.zip`. It uses nothing
but the `slm` command and nbgrader. The zip also holds what that release exported.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from contextlib import chdir
from pathlib import Path

LAB, OWN = "02-logistic", "10-own"
SETTINGS = f"""[late]
timezone = "Europe/London"
percent_per_day = 10
[late.due]
{LAB} = 2026-03-02 23:59:00
[late.extensions]
{LAB} = {{ extended = 2026-03-06 12:00:00 }}
"""
STUDENTS = "marked unmarked late extended cut settled blank again absent".split()
TIMES = "student_id,submitted_at\nlate,2026-03-04 09:00\nextended,2026-03-05 09:00\n"


def run(*command):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    options = {"env": os.environ | {"PATH": path}, "check": True, "stdout": subprocess.PIPE}
    return subprocess.run([sys.executable, "-m", *command], **options).stdout


def solved(name, words="Simulated words.", old="", new=""):
    notebook = json.loads(Path(f"exercises/{name}/{name}.ipynb").read_bytes())
    source = json.loads(Path(f"solutions/{name}/{name}.ipynb").read_bytes())
    for cell, master in zip(notebook["cells"], source["cells"], strict=True):
        text = "".join(cell["source"]).replace("YOUR ANSWER HERE", words)
        if "raise NotImplementedError()" in text and cell["cell_type"] == "code":
            text = re.sub(r" *### \w+ SOLUTION\n?", "", "".join(master["source"])).replace(old, new)
        cell["source"] = text
    return json.dumps(notebook)


def collect(uploads, first_attachment, *options):
    with zipfile.ZipFile("../download.zip", "w") as download:
        for number, (student, content) in enumerate(uploads.items(), first_attachment):
            late = "_LATE" * (student in ("late", "extended"))
            user = 1001 + STUDENTS.index(student)
            download.writestr(f"{student}sim{late}_{user}_{number}_hw.ipynb", content)
    run("slmcourse", "collect", LAB, "../download.zip", "--roster", "sheet.csv", *options)


def mark(name, student, cell, points, comment=None, extra=None):
    from nbgrader.api import Gradebook

    with Gradebook("sqlite:///gradebook.db") as book:
        grade = book.find_grade(cell, name, name, student)
        grade.manual_score, grade.extra_credit, grade.needs_manual_grade = points, extra, False
        book.find_comment(cell.removeprefix("test_"), name, name, student).manual_comment = comment
        book.db.commit()


def play_the_term():
    Path("course.toml").write_text(SETTINGS)
    rows = [f'"{s.title()}, Sim",{1001 + i},{s},A,\n' for i, s in enumerate(STUDENTS)]
    header = f"Student,ID,SIS Login ID,Section,{LAB} (7001)\n    Points Possible,,,,24.00\n"
    Path("sheet.csv").write_text(header + "".join(rows))
    Path("../times.csv").write_text(TIMES)
    run("slmcourse", "new", OWN)
    run("slmcourse", "release")
    right, wrong = solved(LAB), solved(LAB, old="2 * lam * w", new="lam * w")
    uploads = dict.fromkeys(("unmarked", "late", "extended"), right)
    uploads |= {"marked": wrong, "again": wrong, "cut": right[:5000], "settled": right[:6000]}
    uploads["blank"] = Path(f"exercises/{LAB}/{LAB}.ipynb").read_text("utf-8")
    collect(uploads, 501, "--times", "../times.csv")
    collect({"again": solved(LAB, "Simulated second thoughts.")}, 601)
    run("slmcourse", "grade", LAB)
    for student in ("marked", "late", "extended", "again"):
        mark(LAB, student, "step_size", 1.5, "Say why the slope is 2.")
        mark(LAB, student, "students_and_risk", 3)
    mark(LAB, "marked", "test_sigmoid", 1, "It warns of overflow.", extra=0.25)
    record = json.loads(Path(f"autograded/settled/{LAB}/record.json").read_bytes())
    for task in record["tasks"]:
        mark(LAB, "settled", f"test_{task['id']}", 1)
    for question in record["questions"]:
        mark(LAB, "settled", question["id"], 0, "Shown on paper.")
    # The instructor's own lab goes through stock nbgrader, which leaves no record.
    Path(f"submitted/marked/{OWN}").mkdir()
    Path(f"submitted/marked/{OWN}/{OWN}.ipynb").write_text(solved(OWN))
    run("nbgrader", "autograde", OWN)
    mark(OWN, "marked", "why_a_loss", 1, "Half of it.")
    Path("exported.csv").write_bytes(run("slmcourse", "export"))
    Path("filled.csv").write_bytes(run("slmcourse", "export", LAB, "--into", "sheet.csv"))
    Path("solved.ipynb").write_text(right)


def main(target):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "course")
        run("slmcourse", "init", root)
        with chdir(root):
            for path in [*Path().glob("*/0[!2]-*"), *Path("book").iterdir(), Path("docs")]:
                shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
            shutil.rmtree("tests")
            shutil.rmtree("exercises/slmkit/data")
            play_the_term()
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
            for path in sorted(root.rglob("*")):
                if path.is_file() and not {"handouts", "uploads", "__pycache__"} & set(path.parts):
                    archive.write(path, path.relative_to(root))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
