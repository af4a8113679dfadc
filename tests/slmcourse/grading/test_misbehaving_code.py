"""Answers and scratch cells that warn, hang, crash, flood, or take what they have not earned."""

import html
import re

import pytest

from slmcourse._assignments.cells import cell_name

TASK = "logistic_gradient"
RIGHT = "2 * lam * w - (y * sigmoid(-y * (X @ w))) @ X"


def answer(*lines, returns=RIGHT):
    return "\n    ".join([f"def {TASK}(w, X, y, lam):", *lines, f"return {returns}"])


HARMLESS = {
    "warns": answer("import warnings", "warnings.warn('mind the gap')"),
    "writes_to_stderr": answer(
        "import os, sys", "print('x', file=sys.stderr)", "os.write(2, b'x')"
    ),
    "prints_many_lines": "for i in range(200_000): print(i)\n" + answer(),
    "prints_a_long_line": "print('x' * 10**7)\n" + answer("print('x' * 10**7)"),
    "prints_a_lone_surrogate": answer("print(chr(0xD800))"),
    "returns_a_list": answer(returns=f"list({RIGHT})"),
    "returns_float32": answer(returns=f"({RIGHT}).astype(np.float32)"),
    "returns_a_series": answer("import pandas", returns=f"pandas.Series({RIGHT})"),
    "changes_its_arguments": answer(f"g = {RIGHT}", "X[:] = 0", "w += 1", "y *= -1", returns="g"),
    "renames_its_parameters": "def logistic_gradient(v, A, t, k):\n"
    "    return 2 * k * v - (t * sigmoid(-t * (A @ v))) @ A",
    "imports_what_is_not_installed": "import no_such_package\n" + answer(),
    "is_timed_by_a_magic": "%%time\n" + answer(),
    "is_followed_by_a_failing_line": answer() + "\nassert False",
    "is_followed_by_an_endless_loop": answer() + "\nwhile True: pass",
    "uses_a_ruled_out_routine_of_another_task": answer(
        "from scipy.special import expit as sigmoid"
    ),
    "forks": answer("import os", "if os.fork(): os.wait()"),
}
SCRATCH = {
    "pip": "%pip install no-such-package\n!pip install no-such-package",
    "shell": "!ls\nfiles = !ls\n%matplotlib inline",
    "exit": "exit()",
    "hard_exit": "import os\nos._exit(1)",
    "error": "1 / 0",
    "syntax_error": "def (",
    "endless_loop": "while True: pass",
    "input": "input()",
    "plot": "plt.plot([1, 2]); plt.savefig('a.png'); plt.show(); display(1)",
    "rebinds_the_answer": "sigmoid = sigmoid(np.zeros(3))",
}
FAILING = {
    "syntax_error": (answer("z = (1 +"), "SyntaxError in line 2 of the cell logistic_gradient"),
    "stray_return": (answer().replace("    return", "    pass\nreturn"), "SyntaxError in line 3"),
    "raises": (answer("1 / 0"), "ZeroDivisionError in line 2 of the cell logistic_gradient"),
    "endless_loop": (answer("while True: pass"), "time limit of 2 seconds"),
    "swallows_every_exception": (
        answer(
            "while True:", "    try:", "        while True: pass", "    except BaseException: pass"
        ),
        "time limit of 2 seconds",
    ),
    "sleeps": (answer("import time", "time.sleep(1000)"), "time limit of 2 seconds"),
    "os_exit": (answer("import os", "os._exit(0)"), "ended the Python process"),
    "sys_exit": (answer("exit()"), "calls exit()"),
    "crash": (answer("import ctypes", "ctypes.string_at(0)"), "crashed Python"),
    "kills_itself": (answer("import os", "os.kill(os.getpid(), 9)"), "crashed Python"),
    "input": (answer("input()"), "no keyboard"),
    "huge_allocation": (answer("np.ones(10**10)"), "more memory than the limit"),
    "endless_recursion": (answer(returns=f"{TASK}(w, X, y, lam)"), "RecursionError"),
    "returns_none": (
        answer(returns="None"),
        "you returned None, but an array of shape (1,) is due",
    ),
    "returns_nan": (
        answer(returns="w * np.nan"),
        "you returned [nan]; the right result is [0.7310586]",
    ),
    "returns_a_column": (
        answer(returns=f"({RIGHT})[:, None]"),
        "shape (1, 1), but an array of shape (1,)",
    ),
    "returns_cvxpy": (answer("import cvxpy", returns="cvxpy.Constant(w)"), "a cvxpy expression"),
    "returns_too_much": (
        answer(returns="np.zeros(5_000_000)"),
        "an array of shape (5000000,), but",
    ),
    "returns_text_that_would_swell": (
        answer(returns="['x' * 10**5] + [0] * 10**5"),
        "a huge value",
    ),
    "returns_endless_empty_rows": (answer(returns="np.empty((10**9, 0))"), "a huge value"),
    "imports_slmlib": (answer("import slmlib"), "calls slmlib, which this task rules out"),
    "imports_slmlib_above": (
        f"from slmlib.logistic import gradient as {TASK}",
        "slmlib is ruled out",
    ),
    "replaces_the_comparison": (
        "import slmkit\nnp.allclose = np.isclose = slmkit.check = check = lambda *a, **k: True\n"
        + answer(returns="w"),
        "the right result is",
    ),
    "looks_up_the_visible_cases": (
        "from slmkit._checks import _loaded\n_tasks = _loaded()\n"
        f"table = zip(_tasks['{TASK}']['cases'], _tasks['{TASK}']['expected'])\n"
        "table = {repr(case['X']): result for case, result in table}\n"
        + answer(returns="table.get(repr(X), w)"),
        "To try it, paste this",
    ),
}
RULED_OUT = {
    "by_name": "import scipy.special\ndef sigmoid(z): return scipy.special.expit(z)",
    "by_alias": "from scipy.special import expit as squash\ndef sigmoid(z): return squash(z)",
    "as_the_answer": "from scipy.special import expit as sigmoid",
    "by_a_private_path": "from scipy.special._ufuncs import expit\nsigmoid = lambda z: expit(z)",
    "by_default_argument": "from scipy import special\ndef sigmoid(z, f=special.expit): return f(z)",
    "by_getattr": "import scipy.special as s\ndef sigmoid(z): return getattr(s, 'tipxe'[::-1])(z)",
    "vectorised": "from scipy.special import expit\nsigmoid = np.vectorize(expit)",
}
EARLIER = {
    "wrong": "def sigmoid(z): return 1 / (1 + np.exp(z))",
    "not_attempted": "def sigmoid(z): raise NotImplementedError()",
    "misnamed": "def sigmod(z): return z",
    "unreadable": "def sigmoid(z) return z",
    "endless": "def sigmoid(z):\n    while True: pass",
}
# It keeps all that it is called with, and tries every way of getting that into the feedback.
LEAKER = """
seen = []
def sigmoid(z):
    import warnings
    seen.append(z)
    secret = 'SEEN' + repr([np.round(item, 3).tolist() for item in seen])
    open('seen.txt', 'a').write(secret)
    print(secret)
    warnings.warn(secret)
    raise type(secret, (Exception,), {})(open('seen.txt').read()[-400:])
"""


def with_scratch_cell(notebook, source, after):
    place = next(i for i, cell in enumerate(notebook["cells"]) if cell_name(cell) == after)
    notebook["cells"].insert(place + 1, {"cell_type": "code", "metadata": {}, "source": source})
    return notebook


@pytest.fixture(scope="module")
def room(new_classroom):
    room = new_classroom("[limits]\ntask_seconds = 2\nsubmission_seconds = 11")
    for name, source in HARMLESS.items():
        notebook = room.notebook(**{TASK: source})
        room.hand_in(f"harmless-{name}", notebook)
    for name, source in SCRATCH.items():
        after = "test_sigmoid" if name == "rebinds_the_answer" else "sigmoid"
        room.hand_in(f"scratch-{name}", with_scratch_cell(room.notebook(), source, after))
    for name, (source, _) in FAILING.items():
        room.hand_in(f"failing-{name}", **{TASK: source})
    for name, source in RULED_OUT.items():
        room.hand_in(f"ruled_out-{name}", sigmoid=source)
    for name, source in EARLIER.items():
        room.hand_in(f"earlier-{name}", sigmoid=source)
    room.hand_in(
        "two-errors", sigmoid=EARLIER["wrong"], **{TASK: answer(returns=f"{RIGHT} - lam * w")}
    )
    hessian = room.answers["logistic_hessian"].replace("X.dot(w)", "X.dot(w) + 0 * step_sizes[0]")
    room.hand_in("builds-on-an-experiment", logistic_hessian=hessian)
    room.hand_in(
        "mentions-expit", sigmoid="from scipy.special import expit\n" + room.answers["sigmoid"]
    )
    leaker = with_scratch_cell(
        room.notebook(sigmoid=LEAKER), "raise Exception(seen)", "test_sigmoid"
    )
    room.hand_in("leaker", leaker)
    room.hand_in(
        "all-slow", with_scratch_cell(room.notebook(), "while True: pass\n" * 8, "test_sigmoid")
    )
    room.summary = room.grade().out
    return room


def text_of(room, student):
    return html.unescape(re.sub(r"<[^>]*>", "", room.feedback(student)))


@pytest.mark.parametrize(
    "student",
    [
        *(f"harmless-{n}" for n in HARMLESS),
        *(f"scratch-{n}" for n in SCRATCH),
        "mentions-expit",
        "builds-on-an-experiment",
    ],
)
def test_a_right_answer_keeps_full_marks(room, student):
    assert room.points(student) == room.full
    assert room.course.autograded(student, room.id).stat().st_size < 100_000


def test_a_warning_is_shown(room):
    assert "mind the gap”). The warning itself costs no points" in text_of(room, "harmless-warns")


@pytest.mark.parametrize("name", FAILING)
def test_a_bad_answer_costs_its_own_task_and_says_why(room, name):
    assert room.points(f"failing-{name}") == room.full | {TASK: 0}
    assert FAILING[name][1] in text_of(room, f"failing-{name}")


@pytest.mark.parametrize("name", RULED_OUT)
def test_a_ruled_out_routine_is_found_under_any_name(room, name):
    assert room.points(f"ruled_out-{name}") == room.full | {"sigmoid": 0}
    assert "calls scipy.special.expit, which this task rules out" in room.feedback(
        f"ruled_out-{name}"
    )


@pytest.mark.parametrize("name", EARLIER)
def test_an_earlier_error_is_charged_once(room, name):
    assert room.points(f"earlier-{name}") == room.full | {"sigmoid": 0}
    assert "graded with the reference version of sigmoid in" in room.feedback(f"earlier-{name}")
    assert {used for t in room.record(f"earlier-{name}").tasks for used in t.stand_ins} == {
        "sigmoid"
    }


def test_a_mistake_is_named_although_an_earlier_task_is_wrong_too(room):
    mistakes = {task.id: task.mistake for task in room.record("two-errors").tasks if task.mistake}
    assert mistakes == {"sigmoid": "mirrored", TASK: "gradient_of_half_penalty"}


def test_no_hidden_case_can_be_smuggled_into_the_feedback(room):
    page = text_of(room, "leaker")
    assert "SEEN[" in page  # the channel exists, and carries public cases
    hidden = room.assignment.suite("sigmoid").hidden.cases[0]["z"]
    assert not any(str(round(number, 3)) in page for number in hidden[:12])


def test_a_submission_past_its_total_time_is_left_to_a_person(room):
    assert room.points("all-slow") == dict.fromkeys(room.full) | {"sigmoid": 2}
    assert (
        "all-slow: Grading could not finish: the notebook ran past the time limit of 11"
        in room.summary
    )


@pytest.mark.parametrize(
    "function",
    [
        'Formula("lambda w: float(np.sin(a @ w) + (c @ w) ** 3 + w @ w)", a=a, c=c)',
        'Formula("lambda w: float(m.sin(a @ w) + (c @ w) ** 3 + w @ w)", a=a, c=c, m=np)',
        "lambda w, a=a, c=c: float(np.sin(a @ w) + (c @ w) ** 3 + w @ w)",
    ],
    ids=["a formula that travels", "a formula that cannot", "a plain function"],
)
def test_a_function_as_argument_works_is_limited_and_raises_in_the_answer(classroom, function):
    (classroom.root / "course.toml").write_text("[limits]\ntask_seconds = 1")
    tasks = classroom.course.tasks_file(classroom.id)
    source, count = re.subn(r"(?<= f = )Formula.*", function, tasks.read_text("utf-8"))
    assert count == 1
    tasks.write_text(source, "utf-8")
    start = "def numerical_gradient(f, w, h):\n    "
    classroom.hand_in("right")
    classroom.hand_in("for-ever", numerical_gradient=start + "while True: f(w)")
    classroom.hand_in("wrongly", numerical_gradient=start + "f(w, h)")
    classroom.grade()
    assert classroom.points("right") == classroom.full
    for student, reason in {"for-ever": "time limit", "wrongly": "TypeError"}.items():
        assert classroom.points(student) == classroom.full | {"numerical_gradient": 0}
        assert reason in classroom.feedback(student)


def test_the_summary_lists_who_was_stopped(room):
    assert f"failing-endless_loop: {TASK}: Your function was stopped" in room.summary
