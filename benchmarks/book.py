"""Time `slm book` from clean and after an edit to prose, beside another commit.

    python benchmarks/book.py [--against COMMIT] [--without [PART ...]] [--clean] [--repeats N]

Each tree is built in a temporary copy, with its own code and with all its assignments released.
One build that is not timed fills Python's and numba's caches. The trees then take turns.
The working tree is also built without its decks and without its practice, to show what each adds.
`--without` chooses among those two trees, and `--clean` times clean builds only.
"""

import argparse
import io
import os
import re
import shutil
import subprocess
import sys
import tarfile
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
WHOLE = "this one"
EDITED = "book/07-duality.md"


def git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=ROOT, check=True, capture_output=True).stdout


def copy_of(commit: str | None, folder: Path) -> Path:
    """The commit's files, or else the working tree's."""
    if commit:
        with tarfile.open(fileobj=io.BytesIO(git("archive", commit))) as archive:
            archive.extractall(folder, filter="data")
        return folder
    for name in git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split(b"\0"):
        if (source := ROOT / os.fsdecode(name)).is_file():
            target = folder / source.relative_to(ROOT)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)
    return folder


def drop_decks(tree: Path) -> None:
    """And the storing of figures for them, which is part of their cost."""
    shutil.rmtree(tree / "book" / "slides")
    with (tree / "slmcourse" / "_book" / "hall_figures.py").open("a", encoding="utf-8") as module:
        module.write("\nstored = lambda figure: None\n")


def drop_practice(tree: Path) -> None:
    shutil.rmtree(tree / "solutions" / "problems")


# What takes each part out of a tree, and its files in the site.
PARTS = {
    "decks": (drop_decks, "slides/*.html"),
    "practice": (drop_practice, "_static/practice/*/*.js"),
}


def slm(tree: Path, command: str) -> float:
    """The seconds that the command takes, by the clock."""
    path = os.pathsep.join(map(str, (tree, tree / "exercises")))
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "slmcourse", command],
        cwd=tree,
        env=os.environ | {"PYTHONPATH": path},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return time.perf_counter() - start


def after_adding(tree: Path, text: str) -> float:
    page = tree / EDITED
    edited = re.sub("^## Summary", rf"{text}\n\n\g<0>", page.read_text("utf-8"), flags=re.M)
    page.write_text(edited, "utf-8")
    seconds = slm(tree, "book")
    built = (tree / "_build" / "html" / EDITED).with_suffix(".html").read_text("utf-8")
    assert text.lstrip("# ") in built
    return seconds


def measure(tree: Path, turn: int, *, clean_only: bool) -> dict[str, float]:
    shutil.rmtree(tree / "_build")
    times = {"from clean": slm(tree, "book")}
    if not clean_only:
        times["after a new sentence"] = after_adding(tree, f"This is sentence {turn}.")
        times["after a new heading"] = after_adding(tree, f"### Heading {turn}")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--against", metavar="COMMIT")
    parser.add_argument("--without", nargs="*", choices=PARTS, default=list(PARTS))
    parser.add_argument("--clean", action="store_true")
    parser.add_argument("--repeats", type=int, default=3, metavar="N")
    arguments = parser.parse_args()
    lesser = {part: f"{WHOLE}, without {part}" for part in arguments.without}
    commits = dict.fromkeys([WHOLE, *lesser.values()])
    commits |= {arguments.against: arguments.against} if arguments.against else {}
    with TemporaryDirectory() as scratch:
        trees = {
            name: copy_of(commit, Path(scratch, str(n)))
            for n, (name, commit) in enumerate(commits.items())
        }
        for part, name in lesser.items():
            PARTS[part][0](trees[name])
        for tree in trees.values():
            slm(tree, "release")
            slm(tree, "book")
        runs: dict[str, list[dict[str, float]]] = {name: [] for name in trees}
        for turn in range(arguments.repeats):
            for name, tree in trees.items():
                runs[name].append(measure(tree, turn, clean_only=arguments.clean))
        kinds = list(runs[WHOLE][0])
        print("Seconds by the clock: median (least to most)\n")
        print("| tree | chapters |", " | ".join(kinds), "|\n" + "|---" * (len(kinds) + 2) + "|")
        for name, tree in trees.items():
            columns = ([run[kind] for run in runs[name]] for kind in kinds)
            times = [f"{median(c):.1f} ({min(c):.1f} to {max(c):.1f})" for c in columns]
            chapters = len(list(tree.glob("_build/html/book/[0-9][0-9]-*.html")))
            print(f"| {name} | {chapters} |", " | ".join(times), "|")
        clean = {name: median(run["from clean"] for run in runs[name]) for name in trees}
        for part, name in lesser.items():
            count = len(list(trees[WHOLE].glob(f"_build/html/{PARTS[part][1]}")))
            share = clean[WHOLE] / clean[name] - 1
            print(f"\nWith the {part} ({count} files), a clean build takes {share:.1%} longer.")


if __name__ == "__main__":
    main()
