"""Tasks and assignments that the outline omits after work has been graded."""

import io
import json
import tomllib
import zipfile

from slmcourse._assignments.assignment import Assignment
from slmcourse._course import Course
from slmcourse._workflows.simulation import notebook_with

# The task `halved` follows a written question, and an experiment and a second question follow it.
TASK = """

@task(points=4, see="notation", visible=[{"a": np.array([1.0])}], hidden=[Group("pairs", pairs)])
def halved(a):
    return a / 2
"""
CELLS = """
# %% [markdown]
# ## Task 3 ({{points}})

# %% nbgrader={"grade_id": "halved", "solution": true}
def halved(a):
    ### BEGIN SOLUTION
    return a * 0.5
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_halved", "grade": true}
check("halved")

# %%
if ready("doubled", "halved"):
    print(doubled(1.0))

# %% [markdown]
# ## Why? ({{points}})

# %% [markdown] nbgrader={"grade_id": "why", "solution": true, "grade": true, "points": 1}
# ### BEGIN SOLUTION
# Because.
# ### END SOLUTION
"""


def omit(*names):
    return f"[course]\nomit = {json.dumps(names)}\n"


def results(room):
    return {s: f"{r['status']} {r['score']}/{r['max_score']}" for s, r in room.export().items()}


def test_grades_and_marks_follow_a_task_that_goes_and_comes_back(small):
    master = small.course.master(small.id)
    head, question = master.read_text("utf-8").split("# %% [markdown]\n# ## Written")
    question = "\n# %% ".join(question.split("\n# %% ")[:2])
    master.write_text(f"{head}# %% [markdown]\n# ## Written{question}{CELLS}", "utf-8")
    with small.course.tasks_file(small.id).open("a") as file:
        file.write(TASK)

    def hand_in(student, **changed):
        lab = Assignment(Course(small.root), small.id)
        small.hand_in(student, notebook_with(lab, lab.master_answers | changed, student))

    small.ok("release", small.id)
    hand_in("ann", doubled="def doubled(a): return a", halved="def halved(a): return a / 2")
    small.grade()
    assert small.give_mark("ann", 1.5) == small.give_mark("ann", 1, "why") == 1
    assert results(small) == {"ann": "graded 8.5/12"}

    small.write("course.toml", omit("10-small/halved"))  # which nothing uses
    small.grade("--force")
    assert not any(q.enclosures for q in small.record("ann").questions)  # such as her `halved`
    assert results(small) == {"ann": "graded 4.5/8"}
    assert "a * 0.5" not in small.course.released_notebook(small.id).read_text("utf-8")

    small.write("course.toml", omit("10-small/doubled", "10-small/why"))  # which is then given
    small.ok("release", small.id)
    hand_in("bob", halved="def halved(a): return doubled(a) / 4")
    small.grade()
    small.give_mark("bob", 2)
    assert results(small) == {"ann": "graded 7.5/8", "bob": "graded 8/8"}
    small.ok("gradescope", small.id)
    package = zipfile.ZipFile(io.BytesIO(next(small.root.glob("uploads/*.zip")).read_bytes()))
    shipped = tomllib.loads(package.read("course/course.toml").decode())
    assert shipped["course"]["omit"] == ["10-small/doubled", "10-small/why"]

    small.write("course.toml", "")  # bob is neither charged nor paid for what he was given
    small.grade()
    assert results(small) == {"ann": "graded 8.5/12", "bob": "graded 8/8"}


def test_an_omitted_assignment_moves_no_total_unasked_and_loses_nothing(labs, settings):
    first, second = labs
    before, grades = first.ok("export", "--term").out, results(first)
    settings(first, rest=omit("11-next"))
    assert results(first) == grades
    assert "totals would change" in first.refused("export", "--term")
    assert "11-next: omitted. The work that was handed in is kept" in first.ok("status").out
    assert "11-next has work, but is left out" in first.ok("export").err
    assert "omits 11-next" in second.refused("grade", "11-next")

    settings(first, rest=omit("11-next") + "[term.11-next]\nweight = 100")
    assert "counts 11-next, which is omitted" in first.refused("export", "--term")
    settings(first, rest=omit("11-next") + "[term.10-small]\nweight = 100")
    assert "11-next" in first.ok("export", "--term").err.partition("not counted")[2]
    settings(first, late="bank_days = 2", rest=omit("10-small"))
    assert "may have spent late days" in second.refused("export", "11-next")

    settings(first)
    assert first.ok("export", "--term").out == before
