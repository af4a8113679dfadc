"""A quick project. A secret column decides the class, and a valid kernel must show that."""

import shutil

import pytest

ID = "20-quick"
TASKS = """
import numpy as np

from slmcourse.tasks import Formula, Problem, open_task
from slmkit import practice


def world(rng):
    return {"column": int(rng.integers(40))}


def tables(world, rng):
    for _ in range(2):
        X = rng.normal(0, 1.7, size=(80, 40))
        y = np.sign(X[:, world["column"]])
        X[:, world["column"]] += y
        yield Problem({"X": X}, y, np.zeros((80, 80)))


def accuracy(K, arguments, y):
    if not np.allclose(K, K.T) or np.linalg.eigvalsh(K)[0] < -1e-8 * np.abs(K).max():
        return "Your matrix is not symmetric and positive semidefinite."
    return np.mean(np.sign(K[20:, :20] @ y[:20]) == y[20:])


@open_task(
    points=4,
    see="notation",
    world=world,
    problems=tables,
    score=accuracy,
    measure="accuracy",
    thresholds={0.7: 0.25, 0.99: 1},
)
def gram(X): ...


@gram.approach(at_most=0.25)
def linear(X):
    return X @ X.T


@gram.approach(at_least=1, elsewhere=0.5)
def typed_in(X, world):
    return np.outer(X[:, world["column"]], X[:, world["column"]])


def oracles(world, rng):
    for secret in rng.uniform(1, 2, size=3):
        yield Problem({"ask": Formula("lambda: secret", secret=secret)}, secret, (0.0, np.zeros(2)))


def closeness(result, arguments, secret):
    return 1 - abs(result[0] - secret)


@open_task(
    points=2,
    see="notation",
    world=world,
    problems=oracles,
    score=closeness,
    measure="closeness",
    thresholds={0.99: 1},
    most_calls=2,
)
def guess(ask): ...


@guess.approach(at_most=0)
def nothing(ask):
    return 0, [0, 0]


@guess.approach(at_least=1)
def asks(ask):
    return ask(), [0, 0]
"""
PART = """
# %% [markdown]
# ## Task ({{points}})
#
# {{thresholds}}

# %% nbgrader={"grade_id": "NAME", "solution": true}
def NAME(PARAMETER):
    ### BEGIN SOLUTION
    BODY
    ### END SOLUTION


# %% nbgrader={"grade_id": "test_NAME", "grade": true}
check("NAME")
"""
SETUP = """# %% nbgrader={"grade_id": "setup"}
import numpy as np

from slmkit import check, practice, summary
"""
LEARNS = """known = practice("gram")[0]
    column = X[:, np.abs(known.truth @ known.arguments["X"]).argmax()]
    return np.outer(column, column)"""


@pytest.fixture(scope="session")
def new_project(new_small):
    """Makes a classroom of its own for the quick project, released under the tests' seed."""

    def make():
        room = new_small()
        parts = [("gram", "X", LEARNS), ("guess", "ask", "return (ask() + ask()) / 2, np.ones(2)")]
        cells = (
            PART.replace("NAME", name).replace("PARAMETER", parameter).replace("BODY", body)
            for name, parameter, body in parts
        )
        for name in room.course.assignment_ids():
            shutil.rmtree(room.course.master(name).parent)
        room.write(f"solutions/{ID}/tasks.py", TASKS)
        room.write(f"solutions/{ID}/{ID}.py", SETUP + "".join(cells))
        room.write("book/notation.md", "# Notation\n")
        room.ok("release", ID)
        return type(room)(room.root, ID)

    return make


@pytest.fixture
def project(new_project, monkeypatch, tmp_path):
    room = new_project()
    monkeypatch.chdir(room.root)
    monkeypatch.setattr("slmcourse._course.practice.user_cache_path", lambda *_, **__: tmp_path)
    return room
