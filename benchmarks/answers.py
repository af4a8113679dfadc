"""Grade simulated answers that were written without sight of the tasks' definitions.

python benchmarks/answers.py [ID ...] [--folder benchmarks/answers] [--seeds 1] [--show FILE]

Each file ID.txt holds blocks that start with `# %% TASK right NAME` or `# %% TASK wrong NAME`.
Each answer goes alone into the master's notebook, and through `slm grade`. `--show` writes what
each wrong answer was told, beside its true cause, so that the hints can be judged.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from slmcourse._assignments.assignment import Assignment
from slmcourse._content import content_root, copy_content
from slmcourse._course import Course
from slmcourse._files import write_atomically
from slmcourse._records.record import TaskResult, read_record
from slmcourse._workflows.simulation import hand_in, notebook_with

BLOCK = re.compile(r"^# %% (\w+) (right|wrong) (\w+)\n(.*?)(?=^# %% |\Z)", flags=re.M | re.S)
# Remarks that point to a cause: a proved hint, an exception with its line, a broken rule.
HINTS = {"hint", "raised", "ruled_out", "too_many_calls", "syntax_error"}


def graded(path: Path, seed: int) -> Iterator[tuple[str, str, str, TaskResult]]:
    """Label, name, source and result of each answer."""
    blocks = BLOCK.findall(path.read_text("utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        copy_content(content_root(), Path(folder))
        course, slm = Course(Path(folder)), [sys.executable, "-m", "slmcourse"]
        write_atomically(course.seed_file, f"answers {seed}")
        subprocess.run([*slm, "release", path.stem], cwd=folder, check=True, capture_output=True)
        assignment = Assignment(course, path.stem)
        for number, (task, _, _, source) in enumerate(blocks):
            answers = assignment.master_answers | {task: source}
            hand_in(assignment, f"{number}", notebook_with(assignment, answers))
        subprocess.run([*slm, "grade", path.stem], cwd=folder, check=True, stdout=subprocess.PIPE)
        for number, (task, label, name, source) in enumerate(blocks):
            record = read_record(course.record(f"{number}", path.stem))
            assert record
            yield label, name, source, next(t for t in record.tasks if t.id == task)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", metavar="ID")
    parser.add_argument("--folder", type=Path, default=Path(__file__).with_name("answers"))
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--show", type=Path, metavar="FILE")
    arguments = parser.parse_args()
    paths = [
        p for p in sorted(arguments.folder.glob("*.txt")) if p.stem in (arguments.ids or [p.stem])
    ]
    counts: Counter[str] = Counter()
    told = []
    for path, seed in [(path, seed) for path in paths for seed in range(arguments.seeds)]:
        for label, name, source, result in graded(path, seed):
            is_full, kinds = result.points == result.max_points, {r.kind for r in result.remarks}
            counts[label] += 1
            counts[f"{label}, full marks"] += is_full
            counts[f"{label}, to review"] += result.points is None
            if is_full != (label == "right") or result.points is None:
                print(f"{path.stem} {result.id} {name}: {label}, with {result.points} points")
            if label == "wrong" and not is_full and result.points is not None:
                counts["lost points"] += 1
                counts["lost points, shown an input"] += "paste" in kinds
                counts["lost points, named"] += bool(result.mistake)
                counts["lost points, named or hinted"] += bool(result.mistake or kinds & HINTS)
                counts["lost points, with partial credit"] += result.points > 0
                lines = [str(r)[:500] for r in result.remarks if r.kind != "paste"]
                lines += filter(None, [result.diagnosis])
                heading = (
                    f"## {path.stem} {result.id} {name}: {result.points:g} of {result.max_points:g}"
                )
                told += [heading, source.strip(), *(f"> {line}" for line in lines), ""] * (not seed)
    print(*(f"{what}: {count}" for what, count in sorted(counts.items())), sep="\n")
    if arguments.show:
        arguments.show.write_text("\n".join(told), "utf-8")


if __name__ == "__main__":
    main()
