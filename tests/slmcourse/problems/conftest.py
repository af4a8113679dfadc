import re
from pathlib import Path

import pytest

from slmcourse._course import Course

REPOSITORY = Path(__file__).parents[3]
MANUAL = (REPOSITORY / "docs/problems.md").read_text("utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", MANUAL, re.S)[1]


class Bank(Course):
    """A bare course with the chapters 01-one, 02-two and 04-four."""

    def add(self, name, *edits):
        """The manual's example, with each (old, new) replaced."""
        text = EXAMPLE
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        path = self.root / f"solutions/problems/{name}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return name


@pytest.fixture
def bank(tmp_path, monkeypatch):
    (tmp_path / "solutions").mkdir()
    (tmp_path / "nbgrader_config.py").touch()
    (tmp_path / "_config.yml").write_text("title: A course")
    chapters = "".join(f"  - file: book/{name}\n" for name in ("01-one", "02-two", "04-four"))
    (tmp_path / "_toc.yml").write_text(f"root: book/welcome\nchapters:\n{chapters}")
    (tmp_path / ".slm").mkdir()
    (tmp_path / ".slm/seed").write_text("a seed for the tests")
    monkeypatch.chdir(tmp_path)
    return Bank(tmp_path)
