"""The real book, as built."""

import os
import re
import subprocess
import sys
import zipfile
from importlib import import_module
from inspect import ismodule
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

import slmlib
from slmcourse._book.library_links import names_used

ROOT = Path(__file__).parents[2]
LISTED = re.findall(r"(?:file|root): (\S+)", (ROOT / "_toc.yml").read_text("utf-8"))
CHAPTERS = [name for name in LISTED if re.match(r"book/\d", name)]


@pytest.fixture(scope="module")
def pages(site) -> dict[Path, BeautifulSoup]:
    paths = [*site.glob("*.html"), *site.glob("book/**/*.html"), *site.glob("slides/*.html")]
    return {path: BeautifulSoup(path.read_text("utf-8"), "html.parser") for path in paths}


def test_the_site_holds_the_listed_pages_and_no_others(site):
    built = {path.relative_to(site).as_posix() for path in site.rglob("*.html")}
    expected = {f"{name}.html" for name in [*LISTED, "index", "search"]}
    decks = (f"slides/{Path(name).name}" for name in CHAPTERS)
    expected |= {f"{name}.html" for name in decks if (ROOT / "book" / f"{name}.md").is_file()}
    assert {name for name in built if not name.startswith("_static/")} == expected
    assert "sigmoid" in (site / "searchindex.js").read_text("utf-8")


def test_no_page_loads_an_outside_resource(site, pages):
    outside = re.compile(r"\s*(https?:)?//")
    for path, page in pages.items():
        tags = page.select("[src], [srcset], [data], link[href]")
        loaded = [tag.get(key, "") for tag in tags for key in ("src", "srcset", "data", "href")]
        assert not list(filter(outside.match, loaded)), path
        assert not [s for s in page.select("script") if re.search("https?://", s.text)], path
    for sheet in site.rglob("*.css"):
        assert not re.search(r"(url\(|@import)\s*['\"]?(https?:)?//", sheet.read_text("utf-8"))


def test_every_link_inside_the_site_leads_somewhere(pages):
    anchors = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    for path, page in pages.items():
        for tag in page.select("a[href], [src], link[href]"):
            url = urlsplit(tag.get("href") or tag["src"])
            if url.scheme:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            assert target.is_file(), (path.name, url)
            assert not url.fragment or url.fragment in anchors[target], (path.name, url)


def test_every_address_and_anchor_that_was_published_still_exists(site, pages):
    listing = Path(__file__).with_name("published_anchors.txt").read_text("utf-8")
    published = re.findall(r"^([\w/-]+):(.*(?:\n .*)*)", listing, flags=re.M)
    assert len(published) == 31
    for name, anchors in published:
        present = {tag["id"] for tag in pages[site / "book" / f"{name}.html"].find_all(id=True)}
        assert not set(anchors.split()) - present, name
    assert all((site / "book" / f"{name}.ipynb").is_file() for name in ("primer", "slide-notes"))


def test_the_slide_map_links_every_slide_to_a_section_of_a_chapter(site, pages):
    tables = pages[site / "book" / "slide-map.html"].select("article tbody")
    assert [len(table.select("tr")) for table in tables] == [7, 11, 19, 2, 5, 9, 4]
    for row in (row for table in tables for row in table.select("tr")):
        assert row.select("a"), row.text
        for link in row.select("a"):
            chapter, anchor = link["href"].split("#")
            heading = pages[site / "book" / chapter].find(id=anchor).find(["h2", "h3"])
            assert link.text in re.sub(r"\\[()]", "", heading.text)


def test_every_note_on_the_slides_has_a_link_and_a_cell_that_checks_it(site, pages):
    notes = [h.parent for h in pages[site / "book" / "slide-notes.html"].select("article h3")]
    assert len(notes) >= 16
    for note in notes:
        assert note.select("a[href*='.html#']") and note.select(".cell_output"), note["id"]
        assert "assert " in note.select_one(".cell_input").text, note["id"]


def public_names(name: str) -> list[str]:
    module = import_module(name)
    own = [key for key, value in vars(module).items() if key[0] != "_" and not ismodule(value)]
    return getattr(module, "__all__", own)


def test_the_api_reference_describes_every_public_name(pages):
    entries = [entry for page in pages.values() for entry in page.select("dt.sig[id]")]
    described = {entry["id"] for entry in entries if entry.find_next_sibling("dd").text.strip()}
    modules = [f"slmlib.{name}" for name in slmlib.__all__]
    modules += ["slmkit", "slmkit.datasets", "slmkit.plots"]
    public = {f"{module}.{name}" for module in modules for name in public_names(module)}
    methods = {"slmlib.svm.Solution.decision_function", "slmlib.estimators.SVC.predict"}
    assert not (public | methods) - described


def test_every_assignment_is_described_and_can_be_downloaded(site, pages):
    rows = pages[site / "book" / "assignments.html"].select("article tbody tr")
    expected = sorted(path.parent.name for path in ROOT.glob("solutions/*/tasks.py"))
    assert [row.a["href"] for row in rows] == [f"../downloads/{name}.zip" for name in expected]
    assert all(row.select("td")[1].text.startswith("After chapter") for row in rows)


def test_the_cell_for_colab_lets_a_notebook_find_its_checks(site, pages, tmp_path):
    """Colab's layout: the zip is in the working folder, and the notebook is not."""
    commands = pages[site / "book" / "colab.html"].select_one("article pre").text.splitlines()
    with zipfile.ZipFile(site / "downloads" / "02-logistic.zip") as archive:
        readme = archive.read("02-logistic/README.txt").decode()
        archive.extractall(tmp_path)
    assert commands and all(command in readme for command in commands)
    notebook = nbformat.read(tmp_path / "02-logistic" / "02-logistic.ipynb", as_version=4)
    first = next(cell.source for cell in notebook.cells if cell.cell_type == "code")
    uninstall = "import sys; sys.path = [p for p in sys.path if not p.endswith('exercises')]"
    code = "\n".join([uninstall, first, "print(sys.modules['slmkit'].__file__)"])
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert (tmp_path / run.stdout.strip()).samefile(tmp_path / "02-logistic/slmkit/__init__.py")


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_has_its_number_its_figures_and_a_notebook_free_of_myst(site, pages, chapter):
    page = pages[site / f"{chapter}.html"]
    number = int(Path(chapter).name[:2])
    assert page.select_one("article h1").text.startswith(f"{number}. ")
    assert all(image.find_parent("figure") for image in page.select("article .cell img"))
    link = page.select_one(".notebook-download a")["href"]
    notebook = nbformat.read(site / "book" / link, as_version=4)
    nbformat.validate(notebook)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert not re.search(r"```\{|\{[a-z:]+\}`|^:\w+:|\\\(", prose, flags=re.M)
    assert f"Figure {number}.1" in prose and "<details><summary>Hint" in prose
    assert prose.count(rf"\tag{{{number}.") == len(page.select(".eqno"))


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_links_each_library_name_that_it_lists_to_the_reference(site, pages, chapter):
    names = pages[site / f"{chapter}.html"].select(".library-names code")
    assert names
    for name in names:
        assert name.parent.get("href", "").endswith(f".html#slmlib.{name.text}"), name.text


def test_the_library_names_of_a_chapter_follow_its_imports_and_assignments():
    cells = [
        "from slmlib import svm, optimize, losses as l\nimport slmlib.linear\nl.hinge(svm._a)",
        "%time 1\nsvm = svm.smo(X).w\nsvm.predict\nslmlib.linear.scores",
        "from scipy import optimize\noptimize.minimize\n[l.upper() for l in 'ab']\nl.zero_one",
    ]
    expected = ["linear.scores", "losses.hinge", "losses.zero_one", "svm.smo"]
    assert names_used(cells) == [f"slmlib.{name}" for name in expected]


def test_a_downloaded_chapter_runs_on_the_library_download_alone(site, tmp_path):
    with zipfile.ZipFile(site / "downloads" / "slm-library.zip") as library:
        library.extractall(tmp_path)
    notebook = nbformat.read(site / "book" / "07-duality.ipynb", as_version=4)
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    guard = "import sys; sys.modules.update(myst_nb=None, slmcourse=None)"
    where = "print(svm.__file__, datasets.__file__)"
    run = subprocess.run(
        [sys.executable, "-c", "\n".join([guard, *cells, where])],
        cwd=tmp_path / "slm-library",
        env=os.environ | {"MPLBACKEND": "agg"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    assert run.stdout.splitlines()[-1].count("slm-library") == 2
