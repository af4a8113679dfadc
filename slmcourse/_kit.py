"""The one door to what the grader shares with `slmkit`: calling, comparing, and plain data.

These private modules always come from the installed kit, since a course's copy may be older.
All that a notebook imports comes from the course's own copy: see `use_kit`.
"""

import sys
from pathlib import Path

import slmkit
from slmkit._calling import Observation, TooManyCalls, call, failure_from, fix_randomness, observe
from slmkit._checks import examine, pack, passed_in, unpack, unpack_mistakes
from slmkit._compare import Failure, WrongForm, conform, count_parts, diagnose, miss, misses
from slmkit._hints import Tried, best_example, hints, size
from slmkit._plain import Formula, Opaque, decode, decode_formula, encode, encode_formula
from slmkit._questions import WRITTEN_STUB
from slmkit._remarks import changes_its_argument, pasteable, remark
from slmkit._rules import EXEMPT, watching
from slmkit._scoring import (
    Problem,
    Unscorable,
    pack_problems,
    practising_on,
    results_in,
    score_all,
    standing,
    unpack_problems,
    world_mark,
    worlds_in,
)

__all__ = [
    "EXEMPT",
    "INSTALLED_KIT",
    "SHARED_MODULES",
    "WRITTEN_STUB",
    "Failure",
    "Formula",
    "Observation",
    "Opaque",
    "Problem",
    "TooManyCalls",
    "Tried",
    "Unscorable",
    "WrongForm",
    "best_example",
    "call",
    "changes_its_argument",
    "conform",
    "count_parts",
    "decode",
    "decode_formula",
    "diagnose",
    "encode",
    "encode_formula",
    "examine",
    "failure_from",
    "fix_randomness",
    "hints",
    "miss",
    "misses",
    "observe",
    "pack",
    "pack_problems",
    "passed_in",
    "pasteable",
    "practising_on",
    "remark",
    "results_in",
    "score_all",
    "size",
    "standing",
    "unpack",
    "unpack_mistakes",
    "unpack_problems",
    "use_kit",
    "watching",
    "world_mark",
    "worlds_in",
]  # fmt: skip

INSTALLED_KIT = Path(slmkit.__file__).resolve().parent
SHARED_MODULES = frozenset(path.stem for path in INSTALLED_KIT.glob("_[a-z]*.py"))


def use_kit(folder: Path) -> None:
    """From now on, take `slmkit`'s data sets, plots and additions from this copy of it."""
    if slmkit.__path__[0] == str(folder):
        return
    for module in [name for name in sys.modules if name.startswith("slmkit.")]:
        if (name := module.split(".")[1]) not in SHARED_MODULES:
            del sys.modules[module]
            vars(slmkit).pop(name, None)
    slmkit.__path__[:] = [str(folder), str(INSTALLED_KIT)]
    start = folder / "__init__.py"
    exec(compile(start.read_bytes(), str(start), "exec"), vars(slmkit))


def load_ipython_extension(shell: object) -> None:
    """For stock nbgrader's kernels, which start inside the course. nbgrader_config.py names it."""
    kits = (folder / "exercises" / "slmkit" for folder in Path.cwd().parents)
    use_kit(next((kit for kit in kits if kit.is_dir()), INSTALLED_KIT))
