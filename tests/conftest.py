import gc
import os
import re
import shutil
import subprocess
import tomllib
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import settings

from slmcourse import _content
from slmcourse._course import Course, folder
from slmcourse._course.settings import Settings, read_settings
from slmcourse._errors import CourseError
from slmcourse._printing import find_chromium

# Tests see the whole course under the default settings, whatever its owner has put into the
# repository's course.toml: both when they read the repository, and in the copies that they make.
OWN_SETTINGS = _content.content_root().resolve() / "course.toml"
_copy_content = _content.copy_content


def _without_own_settings(path):
    return Settings() if path == OWN_SETTINGS else read_settings(path)


def _copy_without_own_settings(source, target):
    _copy_content(source, target)
    if source.resolve() == OWN_SETTINGS.parent:
        lines = OWN_SETTINGS.read_text("utf-8-sig").splitlines(keepends=True)
        empty = [line for line in lines if re.match(r"#|\s*$|\[(?!term)[\w.]+\]", line)]
        (target / "course.toml").write_text("".join(empty), "utf-8")


folder.read_settings = _without_own_settings
_content.copy_content = _copy_without_own_settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """The workers fill the cores. Threads of BLAS would then spend their time waiting."""
    if config.getoption("numprocesses", None):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="module", autouse=True)
def collect_garbage():
    """Or a kernel's sockets are reported later, in a test for which warnings are errors."""
    yield
    gc.collect()


@pytest.fixture(scope="session")
def reference_data() -> Path:
    """The folder of outside data sets with published results."""
    folder = os.environ.get("SLM_REFERENCE_DATA")
    if not folder:
        pytest.skip("SLM_REFERENCE_DATA is not set")
    return Path(folder)


def _lacking(reason):
    (pytest.fail if os.environ.get("SLM_REQUIRE_BROWSER") == "1" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def uv():
    """Runs uv, which picks the versions that the project has frozen."""
    if not (program := os.environ.get("UV") or shutil.which("uv")):
        _lacking("uv is needed to make an environment")
    project = tomllib.loads(Path(__file__).parents[1].joinpath("pyproject.toml").read_text("utf-8"))
    variables = {name: v for name, v in os.environ.items() if not name.startswith("PYTHON")}
    variables["UV_EXCLUDE_NEWER"] = project["tool"]["uv"]["exclude-newer"]

    def run(*arguments, cwd):
        subprocess.run([program, "--quiet", *arguments], cwd=cwd, env=variables, check=True)

    return run


@pytest.fixture(scope="session")
def chromium() -> str:
    try:
        return find_chromium()
    except CourseError as error:
        _lacking(str(error))


@pytest.fixture(scope="module")  # Playwright cannot be started twice at once, and the PDF needs it
def browser(chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # No name resolves, so a request that tries to leave this computer fails.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=[offline, "--disable-gpu"])


@pytest.fixture(scope="session")
def own_course() -> Course:
    """The repository under its owner's settings, which other tests do not see."""
    course = Course(OWN_SETTINGS.parent)
    course.settings = read_settings(OWN_SETTINGS)
    return course


@pytest.fixture(scope="session", autouse=True)
def whole_notebooks(own_course, tmp_path_factory):
    """In place of a committed notebook that the owner's settings have changed, a whole one."""
    from slmcourse._cli import main
    from slmcourse._workflows.release import is_handout_stale

    whole, root = Course(own_course.root), tmp_path_factory.getbasetemp() / "whole-notebooks"
    if own_course.settings == whole.settings:
        return
    names = [name for name in whole.assignment_ids() if is_handout_stale(whole, name)]
    names = [name for name in names if not is_handout_stale(own_course, name)]
    if names:
        _content.copy_content(whole.root, root)
        with chdir(root):
            assert main(["release", *names]) == 0
    committed = Course.released_notebook

    def released_notebook(course, name):
        is_replaced = course.root == whole.root and name in names and course is not own_course
        return committed(Course(root) if is_replaced else course, name)

    Course.released_notebook = released_notebook
