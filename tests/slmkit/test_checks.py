import json
import math

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

import slmkit
from slmkit._calling import Observation
from slmkit._checks import pack
from slmkit._compare import miss
from slmkit._plain import Formula, Opaque, decode, encode
from slmkit._remarks import remark


def recorded(cases, expected, **more):
    plain = {"rtol": 1e-5, "atol": 1e-7, "uses": [], "ruled_out": [], "mistakes": {}, "says": {}}
    return plain | {"cases": cases, "expected": expected, "see": "See the book."} | more


@pytest.fixture
def run(capsys, monkeypatch):
    """Runs code as a notebook would, and returns what it printed."""
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    double = recorded(
        [{"x": np.array([0.0, 3.0])}, {"x": np.array([2.0])}],
        [np.array([0.0, 6.0]), np.array([4.0])],
        mistakes={"squares": {"outcomes": [np.array([0.0, 9.0]), np.array([4.0])], "raises": []}},
        says={"squares": "That is the square."},
        ruled_out=["numpy.ldexp", "sklearn.preprocessing", "sklearn.model_selection"],
    )
    case = {"f": Formula("lambda x: a * x", a=3.0), "x": 1.0}
    slmkit.load_checks(
        pack({"double": double, "twice_f": recorded([case], [6.0], uses=["double"], most_calls=3)})
    )

    def run(source):
        exec("import numpy as np\nfrom slmkit import *\n" + source, {"__name__": "__main__"})
        captured = capsys.readouterr()
        assert captured.err == ""
        return captured.out

    return run


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 2 * x", "✓ double: 2 of 2 checks passed"),
        (
            "return x**2",
            "With x = [0.0, 3.0] you returned [0.0, 9.0]; the right result is [0.0, 6.0]",
        ),
        ("return x**2", "✗ double: 1 of 2 checks passed"),
        ("return x**2", "That is the square."),
        ("return x**3", "See the book."),
        ("return x**3", "To try it: double(x=np.array([2.0]))"),
        ("return 6 * x", "your result is 3 times the right one"),
        (
            "x *= 2; return x",
            "✓ double: 2 of 2 checks passed\n  Your function changes its argument x",
        ),
        ("return 2.00004 * x", "you returned [4.00008]"),
        ("raise NotImplementedError()", "○ double: not attempted"),
        ("2 * x", "Is the return statement missing?"),
        ("return 2 * x[:, None]", "an array of shape (1, 1), but an array of shape (1,) is due"),
        ("return [1, 2, 3]", "an array of shape (3,), but an array of shape (1,) is due"),
        ("return y", "raised NameError in line 3: name 'y' is not defined"),
        ("1 / x; return 2 * x", "divide by zero"),
        ("import sys; print('!', file=sys.stderr); return 2 * x", "✓"),
        ("return np.ldexp(x, 1)", "calls numpy.ldexp, which this task rules out"),
        ("import sklearn.preprocessing as p; p.Binarizer(); return 2 * x", "calls sklearn.prep"),
    ],
)
def test_a_check_reads_like_a_teachers_remark(run, body, words):
    assert words in run(f"def double(x): {body}\nassert check('double') is None")


def test_lists_of_different_lengths_are_both_shown():
    words = remark({"n": 1}, Observation([0, 1, 4]), [0, 1, 4, 2, 3])
    assert words.endswith("You returned [0, 1, 4]; the right result is [0, 1, 4, 2, 3].")
    assert len(remark({"n": 1}, Observation([0]), list(range(10_000)))) < 600


def test_watching_a_routine_leaves_no_trace(run):
    before = np.ldexp
    run(
        "from numpy import ldexp as f\ndef double(x): return f(x, 1)\ncheck('double')\nassert f is np.ldexp"
    )
    assert np.ldexp is before


@pytest.mark.parametrize(
    ("double", "words"),
    [
        ("raise NotImplementedError()", "waits for double"),
        ("return x", "It calls double, which does not"),
    ],
)
def test_a_check_points_to_the_earlier_function(run, double, words):
    source = f"def double(x): {double}\ndef twice_f(f, x): return double(f(x))\ncheck('twice_f')"
    assert words in run(source)


def test_a_function_argument_is_shown_as_a_formula(run):
    assert "f = (lambda x: a * x, where a = 3.0)" in run(
        "def twice_f(f, x): return 0\ncheck('twice_f')"
    )


def test_ready_and_summary(run):
    out = run(
        "def double(x): return 2 * x\nassert ready('double')\nassert not ready('twice_f')\nsummary()"
    )
    assert "once these pass: twice_f" in out
    assert "○ twice_f: not defined yet" in out
    assert "1 of 2 tasks pass" in out


def test_a_check_raises_only_under_nbgrader_validate(run, monkeypatch):
    assert "no such check" in run("check('doubel')")
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    run("def double(x): return 2 * x\ncheck('double')")
    with pytest.raises(AssertionError, match="not defined"):
        run("check('double')")


leaves = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
keys = st.text() | st.tuples(st.integers(), st.text())


@given(
    st.recursive(
        leaves | st.frozensets(keys),
        lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(keys, inner),
    )
)
def test_plain_data_survives_the_journey(value):
    assert decode(json.loads(json.dumps(encode(value)))) == value


def test_other_objects_arrive_as_a_description_and_functions_are_refused():
    assert decode(encode(object())) == Opaque("an object of type object")
    with pytest.raises(ValueError, match="not plain data"):
        decode({"function": ["lambda: 0", {"dict": []}]})


MATRIX = np.array([[1.0, 0.1], [0.0, 2.0]])


@pytest.mark.parametrize(
    ("result", "expected", "is_right"),
    [
        (MATRIX.tolist(), MATRIX, True),
        (MATRIX.astype(np.float32), MATRIX, True),
        (np.asfortranarray(MATRIX) + 0j, MATRIX, True),
        (pd.DataFrame(MATRIX), MATRIX, True),
        (scipy.sparse.csr_array(MATRIX), MATRIX, True),
        (MATRIX.T, MATRIX, False),
        (MATRIX + 1j, MATRIX, False),
        (MATRIX.ravel(), MATRIX, False),
        (MATRIX * np.nan, MATRIX, False),
        ([[1.0, 0.1], [0.0]], MATRIX, False),
        (np.array(2), 2.0, True),
        (np.True_, True, True),
        ("2.0", 2.0, False),
        ([2.0], 2.0, False),
        (math.inf, 2.0, False),
        (1e300, math.inf, False),
        ([], np.array([], dtype=int), True),
        ([np.ones(2), 3], (np.ones(2), 3.0), True),
        ((np.ones(2),), (np.ones(2), 3.0), False),
        ({"ab": np.int64(2)}, {"ab": 2}, True),
        ({"ab": 2, "b": 1}, {"ab": 2}, False),
        (["a", "b"], np.array(["a", "b"]), True),
        (np.array(["a", "c"]), ["a", "b"], False),
    ],
)
def test_a_result_counts_by_its_value_and_shape_not_its_type(result, expected, is_right):
    assert (miss(decode(encode(result)), expected, 1e-5, 1e-7) <= 1) == is_right


def test_a_difference_deep_inside_a_list_is_shown_by_value():
    said = remark({"n": 1}, Observation([("a", ())]), [("a", ("b",))])
    assert said.endswith("you returned [('a', ())]; the right result is [('a', ('b',))].")


@pytest.mark.parametrize(("calls", "words"), [(3, "✓"), (4, "this task allows 3 calls")])
def test_the_check_keeps_to_the_allowance_of_calls(run, calls, words):
    answer = f"def twice_f(f, x): return 2 * max(f(x) for _ in range({calls}))\n"
    assert run(answer + "check('twice_f'); check('twice_f')").count(words) == 2
