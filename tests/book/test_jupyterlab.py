"""One hand-out, done as book/jupyterlab.md says, in an environment that holds nothing of ours."""

import io
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.handout import handout
from slmcourse._cli import main
from slmcourse._course import Course
from slmcourse._files import notebook_text, write_atomically
from slmcourse._workflows.simulation import notebook_with
from slmkit._questions import WRITTEN_STUB

ROOT = Path(__file__).parents[2]
ID, TASK = "02-logistic", "sigmoid"
ANSWER = "def sigmoid(z): return np.exp(-np.logaddexp(0, -z))"
PATIENCE = 300  # seconds, for a busy machine


@pytest.fixture
def student(uv, tmp_path):
    """The unpacked hand-out, a Python with its requirements, and variables that lead to no other."""
    zipfile.ZipFile(io.BytesIO(handout(Course(ROOT), ID))).extractall(tmp_path)
    folder, environment = tmp_path / ID, tmp_path / "course-env"
    python = environment / ("Scripts" if os.name == "nt" else "bin") / "python"
    variables = {k: v for k, v in os.environ.items() if not re.match("PYTHON|JUPYTER|MPL", k)}
    uv("venv", "--python", sys.executable, environment, cwd=folder)
    uv("pip", "install", "--python", python, "-r", "requirements.txt", cwd=folder)
    for kind in ("CONFIG", "DATA", "RUNTIME"):
        variables[f"JUPYTER_{kind}_DIR"] = str(tmp_path / kind.lower())
    variables |= {"IPYTHONDIR": str(tmp_path / "ipython"), "PATH": str(python.parent)}
    yield folder, python, variables
    shutil.rmtree(environment)


@pytest.fixture
def notebook_url(student, tmp_path):
    folder, python, variables = student
    token, log = secrets.token_hex(), tmp_path / "jupyterlab.log"
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"),
        f"--IdentityProvider.token={token}",
        # It would otherwise ask the internet for news, updates and extensions.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    for plugin, settings in {
        "notebook-extension/tracker": {"windowingMode": "none"},  # also the cells out of view
        "apputils-extension/notification": {"fetchNews": "false"},
    }.items():
        path = tmp_path / f"config/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        write_atomically(path, json.dumps(settings))
    command = [python, "-m", "jupyterlab", *options]
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=folder, env=variables, stderr=output) as server,
    ):
        try:
            end = time.monotonic() + PATIENCE
            while not (
                found := re.search(r"http://127.0.0.1:[1-9]\d*/lab", log.read_text("utf-8"))
            ):
                assert server.poll() is None and time.monotonic() < end, log.read_text("utf-8")
                time.sleep(0.2)
            yield f"{found[0]}/tree/{ID}.ipynb?token={token}"
        finally:
            server.terminate()


def test_a_handout_is_done_in_jupyterlab_and_then_graded(browser, student, notebook_url, tmp_path):
    from playwright.sync_api import expect

    folder, python, variables = student
    ours = "from importlib.util import find_spec as f; print(*map(f, ['slmlib', 'slmcourse', 'slmkit']))"
    found = subprocess.check_output([python, "-c", ours], cwd=tmp_path, env=variables, text=True)
    assert found.split() == ["None"] * 3

    assignment = Assignment(Course(ROOT), ID)
    ids, question = (
        [c["id"] for c in assignment.released["cells"]],
        next(iter(assignment.questions)),
    )
    # One answer is typed. The others are there already, so that every experiment runs.
    others = {task: code for task, code in assignment.master_answers.items() if task != TASK}
    write_atomically(folder / f"{ID}.ipynb", notebook_text(notebook_with(assignment, others)))
    page = browser.new_page(viewport={"width": 1280, "height": 1100})
    page.set_default_timeout(1000 * PATIENCE)
    page.goto(notebook_url)
    cells = page.locator(".jp-Notebook .jp-Cell")

    def choose(menu, item):
        page.get_by_role("menuitem", name=menu, exact=True).click()
        page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def retype(cell, text):
        cell.locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(text)

    page.get_by_text(re.compile(r"Python 3.*\| Idle")).wait_for()
    retype(cells.nth(ids.index(TASK)), ANSWER)
    written = cells.nth(ids.index(question))
    written.get_by_text(WRITTEN_STUB).last.dblclick()
    retype(written, "Typed in JupyterLab.")
    choose("Run", "Run All Cells")
    cells.nth(len(ids) - 1).locator(".jp-OutputArea-output").first.wait_for()
    for task in assignment.tasks:
        expect(cells.nth(ids.index(f"test_{task}"))).to_contain_text(f"✓ {task}")
    assert page.locator(".jp-OutputArea img").count()
    expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)

    fold = page.locator(".jp-RenderedMarkdown details:has(mjx-container)").first
    formula = fold.locator("mjx-container").first
    formula.wait_for(state="attached")
    expect(formula).to_be_hidden()
    fold.locator("summary").click()
    expect(formula).to_be_visible()
    expect(page.locator("mjx-merror")).to_have_count(0)
    page.screenshot(path=tmp_path / "jupyterlab.png")

    def is_saved(response):
        return response.request.method == "PUT" and f"contents/{ID}.ipynb" in response.url

    with page.expect_response(is_saved):
        choose("File", "Save Notebook")
    page.close()
    saved = json.loads((folder / f"{ID}.ipynb").read_bytes())
    assert saved["cells"][ids.index(f"test_{TASK}")]["outputs"]

    command = [sys.executable, "-m", "slmcourse", "try", folder / f"{ID}.ipynb", "--no-browser"]
    own = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert main(["init", str(tmp_path / "course")]) == 0  # without the owner's outline
    out = subprocess.check_output(command, cwd=tmp_path / "course", env=own, encoding="utf-8")
    points = sum(task.points for task in assignment.tasks.values())
    assert out.startswith(f"{ID}: {points:g} / {points:g} points")
    feedback = (folder / f"{ID}-feedback.html").read_text("utf-8")
    assert "Typed in JupyterLab." in feedback and "What was repaired" not in feedback
