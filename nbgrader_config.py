"""Lets stock nbgrader work in this folder. `slm` itself reads course.toml."""

from pathlib import Path
from typing import Any

c = get_config()  # noqa: F821

root = Path(__file__).resolve().parent
masters = [f"{folder.name}.py" for folder in (root / "solutions").iterdir()]

c.CourseDirectory.root = str(root)
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "exercises"
# nbgrader copies every other file of a source folder to the students.
answers = ["tasks.py", "worked.md", "*.slm-new", *masters]
c.CourseDirectory.ignore = [".*", "*.pyc", "__pycache__", "feedback", *answers]
c.Execute.timeout = 120
# Notebooks import this course's own slmkit, as they do for students.
c.Execute.extra_arguments = ["--HistoryManager.hist_file=:memory:", "--ext=slmcourse._kit"]


def without_rubric(notebook: Any, resources: Any) -> tuple[Any, Any]:
    """`slm grade` puts the model answer under each written answer, for the marker alone."""
    notebook.cells = [c for c in notebook.cells if "slm-rubric" not in c.metadata.get("tags", ())]
    return notebook, resources


c.GenerateFeedback.preprocessors = [
    without_rubric,
    "nbgrader.preprocessors.GetGrades",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
