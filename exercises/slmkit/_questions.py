"""Find the written questions that are still unanswered. A kernel can only read the saved file."""

import json
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

WRITTEN_STUB = "YOUR ANSWER HERE"


def reminder(tasks: Collection[str], namespace: Mapping[str, Any]) -> str:
    """Empty if all are answered."""
    named = [namespace.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME")]
    nearby = sorted(Path().glob("*.ipynb"), key=lambda path: -path.lstat().st_mtime)
    for path in [*(Path(name) for name in named if name), *nearby]:
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            cells = json.loads(path.read_bytes())["cells"]
            sources = ["".join(cell["source"]).strip() for cell in cells]
            if not any(f"def {task}(" in source for task in tasks for source in sources):
                continue
            leads = [
                text.partition("\n")[0].strip("*# .")
                for text in sources
                if text.endswith(WRITTEN_STUB)
            ]
            if not leads:
                return ""
            count = f"{len(leads)} written question{'s are' if len(leads) > 1 else ' is'}"
            return f"⚠ {count} unanswered in {path.name}, as last saved: {'; '.join(leads)}."
    return (
        f"Written questions are not checked here: leave none unanswered, with {WRITTEN_STUB} in it."
    )
