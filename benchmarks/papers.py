"""Time an exam in two forms, a sheet and the bank's audit, in a fresh course.

python benchmarks/papers.py [--chapters 1-9]
"""

import argparse
import tempfile
from pathlib import Path

from grading import run

from slmcourse._content import content_root, copy_content
from slmcourse._course import Course


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chapters", default="1-9")
    chapters = parser.parse_args().chapters
    with tempfile.TemporaryDirectory() as folder:
        copy_content(content_root(), Path(folder))
        for command in (
            ("exam", "midterm", "--chapters", chapters, "--forms", "2"),
            ("sheet", "--chapters", chapters),
            ("audit", "problems"),
        ):
            seconds, _ = run(Course(Path(folder)), "slmcourse", *command)
            print(f"| `slm {' '.join(command)}` | {seconds:.1f} s |")


if __name__ == "__main__":
    main()
