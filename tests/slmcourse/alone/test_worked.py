from datetime import UTC, datetime, timedelta

import pytest
from bs4 import BeautifulSoup

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.worked import worked_problems, worked_solution
from slmcourse._content import content_root
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._workflows.publishing import worked_to_publish

LISTED = '[book]\nworked_solutions = ["10-small"]\n'
WORKED = """An opening on zebras.

## mean_hinge

By [the symbols](book:notation#symbols), the loss is
$$\\max(1 - m, 0)$$
for one point.

```python
## no heading
```

## `doubled`

Twice.

## why_a_loss

On safety.
"""


def days_ago(days):
    return f"{datetime.now(UTC) - timedelta(days=days):%Y-%m-%d %H:%M:%S}"


def rules(due, late="", rest=""):
    return (
        f'{LISTED}[late]\ntimezone = "UTC"\n{late}\n[late.due]\n10-small = {days_ago(due)}\n{rest}'
    )


@pytest.mark.parametrize(
    ("settings", "is_published"),
    [
        ("", False),
        (LISTED, True),
        (rules(1), True),
        (rules(-1), False),
        (rules(0.01, "grace_minutes = 60"), False),
        (rules(2, "percent_per_day = 10\nbank_days = 3"), False),
        (rules(4, "percent_per_day = 10\nbank_days = 3"), True),
        (rules(5, rest=f"[late.extensions.10-small]\nsimulated = {days_ago(-1)}"), False),
        (rules(5, rest=f"[late.extensions.10-small]\nsimulated = {days_ago(1)}"), True),
        (rules(5).replace('timezone = "UTC"', ""), False),
        (rules(-1).replace("10-small =", "10-smal ="), False),
    ],
    ids=range(11),
)
def test_it_is_published_only_if_listed_and_nobody_is_due(small, capsys, settings, is_published):
    small.write("course.toml", settings)
    assert bool(worked_to_publish(Course(small.root))) == is_published
    assert ("is held back" in capsys.readouterr().err) == (bool(settings) and not is_published)


def test_an_extension_by_decision_holds_it_back(small):
    small.write("course.toml", rules(1))
    small.hand_in("simulated")
    small.ok(
        "adjust", small.id, "--extend", days_ago(-2), "--student", "simulated", "--reason", "ill"
    )
    assert not worked_to_publish(Course(small.root))
    small.ok("adjust", small.id, "--undo", "1", "--reason", "a slip")
    assert worked_to_publish(Course(small.root))


def test_a_misspelt_assignment_is_refused(small):
    small.write("course.toml", LISTED.replace("small", "smal"))
    with pytest.raises(CourseError, match="lists '10-smal', which is not an assignment"):
        worked_to_publish(Course(small.root))


def test_the_audit_names_sections_and_links_that_do_not_fit(small):
    small.write("book/notation.md", "# Notation\n\n## Symbols\n")
    path = small.course.worked(small.id)
    path.write_bytes(WORKED.replace("\n", "\r\n").encode("utf-8-sig"))
    assert not list(worked_problems(small.assignment))
    path.write_text(WORKED.replace("`doubled`", "tripled").replace("#symbols", "#signs"))
    result = small.slm("audit", small.id, "--seeds", "1", "--jobs", "1")
    assert result.code == 1
    for words in ("a section “tripled”", "lacks the section “## doubled”", "notation#signs"):
        assert words in result.out
    path.unlink()
    assert not list(worked_problems(small.assignment))
    step = worked_solution(small.assignment).steps["doubled"]
    assert "return a + a" in step.answer and not step.explanation


def test_a_published_page_comes_and_goes(small):
    small.write("_config.yml", (content_root() / "_config.yml").read_text("utf-8"))
    small.write(
        "_toc.yml", "format: jb-book\nroot: book/assignments\nchapters: [file: book/notation]"
    )
    small.write("book/assignments.md", "# Assignments\n\n```{assignments}\n```\n")
    small.write("book/notation.md", "# Notation\n\n## Symbols\n")
    small.write("book/_static/favicon.svg", "<svg/>")
    small.write("solutions/10-small/worked.md", WORKED)
    small.write("course.toml", rules(1))
    small.ok("book")
    site = small.root / "_build" / "html"
    assert 'href="worked-10-small.html"><span' in (site / "book/assignments.html").read_text(
        "utf-8"
    )
    page = BeautifulSoup((site / "book/worked-10-small.html").read_text("utf-8"), "html.parser")
    task, _, question = page.article.select("section > section")
    assert task.h2.get_text().startswith("Task 1: the mean hinge loss (2 points)")
    assert "np.maximum(1 - margins, 0)" in task.select_one(".highlight-python").get_text()
    assert task.select("div.math") and task.select('a[href="notation.html#symbols"]')
    assert "a safe distance" in question.get_text() and "Rubric" not in question.get_text()
    assert "zebras" in (site / "searchindex.js").read_text("utf-8")

    small.write("course.toml", rules(-1))
    assert "held back" in small.ok("book").err
    files = [path for path in site.rglob("*") if path.is_file()]
    assert not [p for p in files if b"zebras" in p.read_bytes() or b"worked-10" in p.read_bytes()]


def test_every_lab_of_the_course_has_a_whole_worked_solution():
    course = Course(content_root())
    for name in course.assignment_ids():
        assignment = Assignment(course, name)
        assert not list(worked_problems(assignment))
        for part, step in worked_solution(assignment).steps.items():
            assert step.statement and step.answer and "point" in step.title, (name, part)
