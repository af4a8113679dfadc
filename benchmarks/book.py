"""Time `slm book` from clean and after an edit to prose, beside another commit.

    python benchmarks/book.py [--against COMMIT] [--repeats N]

Each tree is built in a temporary copy, with its own code and with all its assignments released.
One build that is not timed fills Python's and numba's caches. The trees then take turns.
The working tree is also built without its decks, to show what they add.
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
NO_DECKS = "this one, without decks"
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


def measure(tree: Path, turn: int) -> dict[str, float]:
    shutil.rmtree(tree / "_build")
    return {
        "from clean": slm(tree, "book"),
        "after a new sentence": after_adding(tree, f"This is sentence {turn}."),
        "after a new heading": after_adding(tree, f"### Heading {turn}"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--against", metavar="COMMIT")
    parser.add_argument("--repeats", type=int, default=3, metavar="N")
    arguments = parser.parse_args()
    commits = {"this one": None, NO_DECKS: None}
    commits |= {arguments.against: arguments.against} if arguments.against else {}
    with TemporaryDirectory() as scratch:
        trees = [
            copy_of(commit, Path(scratch, str(n))) for n, commit in enumerate(commits.values())
        ]
        drop_decks(trees[1])
        for tree in trees:
            slm(tree, "release")
            slm(tree, "book")
        turns = [[measure(tree, turn) for tree in trees] for turn in range(arguments.repeats)]
        print("Seconds by the clock: median (least to most)\n")
        print("| tree | chapters |", " | ".join(turns[0][0]), "|\n" + "|---" * 5 + "|")
        for name, tree, runs in zip(commits, trees, zip(*turns, strict=True), strict=True):
            columns = zip(*(run.values() for run in runs), strict=True)
            times = [f"{median(c):.1f} ({min(c):.1f} to {max(c):.1f})" for c in columns]
            chapters = len(list(tree.glob("_build/html/book/[0-9][0-9]-*.html")))
            print(f"| {name} | {chapters} |", " | ".join(times), "|")
        whole, bare = (median(turn[n]["from clean"] for turn in turns) for n in (0, 1))
        decks = len(list(trees[0].glob("_build/html/slides/*.html")))
        print(f"\n{decks} decks add {whole / bare - 1:.0%} to a clean build.")


if __name__ == "__main__":
    main()
