"""The score of 13-project-kernel refuses what is no Gram matrix, and nothing that is one."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import SVC

from slmcourse._assignments.definition import load_tasks
from slmcourse._assignments.variants import score_source
from slmcourse._course import Course
from slmkit._scoring import scorer

COURSE, ID = Course(Path(__file__).parents[2]), "13-project-kernel"
pytestmark = pytest.mark.skipif(ID not in COURSE.assignment_ids(), reason="the course lacks it")

Y = np.resize([1.0, -1.0], 200)
F = np.random.default_rng(0).normal(1, 1, (200, 8)) + 0.3 * Y[:, None]
K = F @ F.T


@pytest.fixture(scope="module")
def score():
    function = scorer(score_source(load_tasks(COURSE, ID)["chain_gram"]))
    return lambda matrix: function(matrix, {}, Y)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
@pytest.mark.parametrize(
    ("matrix", "reason"),
    [
        (K / K.diagonal(), "not symmetric"),
        (np.where(np.median(K) > K, 0, K), "negative eigenvalue"),
        (K - np.diag(K.diagonal()), "negative eigenvalue"),
        (-K, "negative eigenvalue"),
        (0 * K, "the same features"),
        (0 * K + 1, "the same features"),
    ],
)
def test_an_invalid_matrix_is_refused_with_the_reason(score, matrix, reason, scale):
    assert reason in score(scale * matrix)


def test_a_kernel_scores_as_a_linear_machine_on_its_features_at_any_scale(score):
    Z = (F - F[:40].mean(axis=0)) / np.sqrt(F[:40].var(axis=0).sum())
    expected = 100 * SVC(C=3, kernel="linear", tol=1e-6).fit(Z[:40], Y[:40]).score(Z[40:], Y[40:])
    single = F.astype(np.float32)
    for matrix in (K, 1e-200 * K, 1e200 * K, K + 1e4, (single @ single.T).astype(float)):
        assert score(matrix) == pytest.approx(expected)
    assert score(np.eye(200)) == 50
