"""Hints state only what the results prove."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from slmkit._calling import Observation, observe
from slmkit._compare import count_parts, misses
from slmkit._hints import Tried, _hints, best_example
from slmkit._plain import Formula
from slmkit._remarks import pasteable, remark


def cases():
    rng = np.random.default_rng(0)
    for n, d, lam in [(n, d, lam) for n in (1, 1, 2, 3, 5) for d in (2, 3) for lam in (0, 0.5, 2)]:
        y = rng.choice([-1.0, 1.0], n)
        yield {"w": rng.normal(size=d), "X": rng.normal(size=(n, d)), "y": y, "lam": float(lam)}


def told(right, wrong, parts=()):
    def function(body):
        return {"f": eval(f"lambda w, X, y, lam: {body}", {"np": np, "calls": []})}

    answer, reference, tried = function(wrong), function(right), []
    for case in cases():
        seen, due = (observe(f, "f", [*case.values()], ()) for f in (answer, reference))
        distances = misses(seen.outcome, due.outcome, 1e-5, 1e-7, count_parts([due.outcome]))
        tried.append(Tried(case, seen, due.outcome, distances))
    again = [observe(answer, "f", [*t.case.values()], ()).outcome for t in tried[:3]]
    return " ".join(_hints(tried, again, 1e-5, 1e-7, parts))


LOSS, PULL = "np.exp(y * (X @ w)).sum()", "y @ X"
VALUE, GRADIENT, MATRIX = f"{LOSS} + lam * w @ w", f"{PULL} + 2 * lam * w", "np.outer(w, X[0])"


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        (GRADIENT, f"-({GRADIENT})", "has the opposite sign"),
        (GRADIENT, f"2 * ({GRADIENT})", "is 2 times the right one"),
        (VALUE, f"({VALUE}) / np.log(2)", "1/ln 2 = 1.443 times"),
        (VALUE, f"({VALUE}) / len(y)", "divided by the number of rows of X"),
        (VALUE, f"{VALUE} + np.log(2)", "too large by ln 2 = 0.6931"),
        (VALUE, f"{VALUE} - len(y)", "proportional to the number of rows of X"),
        (
            VALUE,
            f"{LOSS} + lam * w @ w / 2",
            "proportional to lam times the square of the norm of w",
        ),
        (VALUE, f"{LOSS} + len(y) * lam * w @ w", "times 1 less than the number of rows of X"),
        (MATRIX, f"{MATRIX}.T", "is the transpose"),
        (MATRIX, f"{MATRIX} + np.diag(X[0] ** 2)", "wrong only on the diagonal"),
        (GRADIENT, f"{PULL} + lam * w", "by a multiple of w"),
        (
            GRADIENT,
            f"{PULL} + lam * np.sin(w)",
            "inputs tried where lam = 0, and wrong on 20 of the 20",
        ),
        (GRADIENT, "y[0] * X[0] + 2 * lam * w", "where X has one row"),
        (GRADIENT, "X.sum(0) + 2 * lam * w", "where y has no negative entry"),
        ("X @ w", "X @ w[:, None]", "in the wrong shape"),
        ("X @ w - y", "X @ w[:, None] - y", "square matrix"),
        (
            f"({VALUE}, {GRADIENT})",
            f"({VALUE}, -({GRADIENT}))",
            "Always right, within the tolerance: the first part. Wrong: the second part.",
        ),
        (f"({VALUE}, {GRADIENT})", f"({GRADIENT}, {VALUE})", "in reverse order"),
        (VALUE, f"{VALUE} + len(calls.append(1) or calls) - 1", "Called twice"),
        ("{'a': lam, 'b': w[0]}", "{'a': lam}", "lacks some keys"),
    ],
)
def test_what_can_be_proved_is_said(right, wrong, words):
    assert words in told(right, wrong)


def test_a_part_is_called_by_its_name():
    said = told("(w, w[0])", "(w, -w[0])", parts=("w", "b"))
    assert (
        "Always right, within the tolerance: w. Wrong: b." in said
        and "b has the opposite sign" in said
    )


@pytest.mark.parametrize("seed", range(20))
def test_nothing_is_said_of_errors_without_a_pattern(seed):
    noise = f"np.sin(1000 * X.sum() + {seed} + 7 * w)"
    assert told(GRADIENT, f"{GRADIENT} + {noise} * (np.sin(999 * w.sum() * {seed + 1}) > 0)") == ""


def test_one_number_proves_no_factor():
    tried = [Tried({"x": 1.0}, Observation(4.0), 2.0, [math.inf])]
    assert _hints(tried, [], 1e-5, 1e-7, ()) == []


@pytest.mark.parametrize(
    ("constraints", "words"),
    [("[]", "unbounded"), ("[v >= 1, v <= 0]", "infeasible"), ("[x * v >= 1]", "`cp.multiply`")],
)
def test_the_solver_is_heard(constraints, words):
    import cvxpy as cp

    namespace, case = {"cp": cp}, {"x": np.array([1.0, 2.0])}
    exec(
        f"def f(x):\n v = cp.Variable(2)\n cp.Problem(cp.Minimize(cp.sum(v)), {constraints}).solve()\n return v.value",
        namespace,
    )
    seen = observe(namespace, "f", [case["x"]], ())
    assert words in " ".join(
        _hints([Tried(case, seen, np.ones(2), [math.inf])], [], 1e-3, 1e-3, ())
    )
    assert "return statement" not in remark(case, seen, np.ones(2))


numbers = arrays(float, array_shapes(min_dims=0, max_dims=2, min_side=0, max_side=3))
values = st.recursive(
    numbers | st.none() | st.floats() | st.text(max_size=2),
    lambda inner: (
        st.tuples(inner, inner)
        | st.lists(inner, max_size=2)
        | st.dictionaries(st.text(max_size=1), inner, max_size=2)
    ),
    max_leaves=3,
)


@settings(max_examples=150)
@given(st.lists(st.tuples(numbers, values, values), min_size=1, max_size=4))
def test_no_result_is_too_strange(rows):
    tried = [Tried({"x": x}, Observation(got), due, [math.inf]) for x, got, due in rows]
    with np.errstate(all="ignore"):
        assert all(isinstance(hint, str) for hint in _hints(tried, [], 1e-5, 1e-7, ()))
        example = best_example(tried)
        assert remark(example.case, example.seen, example.due).startswith("With ")


def test_the_example_is_small_and_shows_the_error_plainly():
    rows = [([1.0], 0.452, 0.5), ([1.0, 2.0], 1.0, 4.0), ([1.0] * 30, 1.0, 99.0), ([], 1.0, 1.0)]
    tried = [Tried({"x": x}, Observation(got), due, [2 * (got != due)]) for x, got, due in rows]
    assert best_example(tried).case == {"x": [1.0, 2.0]}


def test_enough_digits_are_shown():
    assert "1442.695;" in remark({}, Observation(1442.695), 1000.0)
    assert "123456789.2;" in remark({}, Observation(123456789.2), 123456789.0)


def test_a_pasted_input_is_the_input():
    case = {
        "X": np.random.default_rng(0).normal(size=(9, 2)), "empty": np.zeros((0, 3)), "k": np.int64(2),
        "texts": ["a'b", ("c",)], "limit": math.inf, "f": Formula("lambda w: a @ w", a=np.array([1.0, 2.0])),
    }  # fmt: skip
    pasted = eval(pasteable("dict", case), {"np": np})
    assert pasted.pop("f")(np.ones(2)) == 3 and pasted["empty"].shape == (0, 3)
    np.testing.assert_equal(pasted, {name: case[name] for name in pasted})


@pytest.mark.parametrize(
    ("body", "changed"),
    [
        ("w /= 2", (0,)),
        ("names.sort()", (1,)),
        ("w = w / 2", ()),
        ("w += 0.1; w -= 0.1", ()),
        ("w.shape = (2, 1)", (0,)),
    ],
)
def test_a_changed_argument_is_noticed(body, changed):
    namespace = {}
    exec(f"def f(w, names): {body}", namespace)
    assert observe(namespace, "f", [np.array([0.3, 0.7]), ["b", "a"]], ()).changed == changed
