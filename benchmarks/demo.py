"""Time `slm demo` on a fresh copy of the project, beside another commit.

    python benchmarks/demo.py [--against COMMIT] [--repeats N]

Every run has a new copy, with no built book, no solved cases and nothing compiled by numba. The
trees take turns. Both use the libraries that are installed, so installing is not timed.
"""

import argparse
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from book import WHOLE, copy_of, slm


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--against", default="d78677c", metavar="COMMIT")
    parser.add_argument("--repeats", type=int, default=2, metavar="N")
    arguments = parser.parse_args()
    seconds: dict[str | None, list[float]] = {None: [], arguments.against: []}
    for _ in range(arguments.repeats):
        for commit, runs in seconds.items():
            with TemporaryDirectory() as scratch:
                runs.append(slm(copy_of(commit, Path(scratch, "clone")), "demo"))
    for commit, runs in seconds.items():
        print(f"{commit or WHOLE}: {median(runs):.1f} s ({min(runs):.1f} to {max(runs):.1f})")
    print(f"ratio: {median(seconds[None]) / median(seconds[arguments.against]):.2f}")


if __name__ == "__main__":
    main()
