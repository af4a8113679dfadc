import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml
from filelock import FileLock

from slmcourse._assignments.handout import handout
from slmcourse._book import build
from slmcourse._course import Course

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def site(tmp_path_factory) -> Path:
    """The real book's html folder, built once per test run and shared by xdist's workers."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    out = shared / "real-book"
    with FileLock(shared / "real-book.lock"):
        if not (out / "html").is_dir():
            course = Course(ROOT)
            handouts = [shared / f"{name}.zip" for name in course.assignment_ids()]
            for path in handouts:
                path.write_bytes(handout(course, path.stem))
            build(ROOT, out=out, handouts=handouts)
    return out / "html"


@pytest.fixture(scope="module")
def site_url(site):
    """The real book's address on a server of this test run, ending in a slash."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


class TinyBook:
    """A throw-away course with the real settings and one-line pages."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.html = root / "_build" / "html"
        shutil.copytree(ROOT / "book" / "_static", root / "book" / "_static")
        shutil.copy(ROOT / "_config.yml", root)
        self.write("book/welcome.md", "# Welcome\n")

    def write(self, name: str, text: str) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    def chapter(self, stem: str, *cells: str, prose: str = "") -> None:
        code = "".join(f"\n```{{code-cell}}\n{cell}\n```\n" for cell in cells)
        self.write(f"book/{stem}.md", f"# Title\n{code}\n{prose}\n")

    def contents(self, *stems: str) -> None:
        part = {"numbered": True, "chapters": [{"file": f"book/{stem}"} for stem in stems]}
        toc = {"format": "jb-book", "root": "book/welcome", "parts": [part]}
        self.write("_toc.yml", yaml.safe_dump(toc))

    def page(self, stem: str) -> str:
        return (self.html / "book" / f"{stem}.html").read_text("utf-8")


@pytest.fixture(scope="module")
def shared_book(tmp_path_factory) -> TinyBook:
    return TinyBook(tmp_path_factory.mktemp("shared") / "my coursé")


@pytest.fixture
def book(tmp_path) -> TinyBook:
    # The space and the accent are part of every test.
    return TinyBook(tmp_path / "my coursé")
