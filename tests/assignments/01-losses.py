"""Other correct solutions of 01-losses. Each is named task__idea, and must earn full marks."""

import math

import numpy as np
from scipy import special


def linear_scores__by_loops(w, X, b):
    return [b + sum(wd * xd for wd, xd in zip(w, x, strict=True)) for x in X]


def linear_scores__with_a_column_of_ones(w, X, b):
    return np.column_stack([X, np.ones(len(X))]) @ np.append(w, b)


def predict_labels__by_mending_the_sign(w, X, b):
    labels = np.sign(linear_scores(w, X, b)).astype(int)
    labels[labels == 0] = 1
    return labels


def predict_labels__against_a_threshold(w, X, b):
    return [1 if math.fsum(w * x) >= -b else -1 for x in X]


def boundary_distances__by_normalising_first(w, X, b):
    length = math.hypot(*w)
    return linear_scores(w / length, X, b / length)


def boundary_distances__from_a_point_of_the_boundary(w, X, b):
    foot = -b * w / (w @ w)
    return (X - foot) @ (w / np.linalg.norm(w))


def zero_one_loss__as_truth_values(m):
    return m <= 0


def zero_one_loss__by_the_step_function(m):
    return np.heaviside(-m, 1)


def zero_one_loss__as_a_list(m):
    return [0 if margin > 0 else 1 for margin in m]


def fewest_errors__by_one_sweep(s, y):
    _, place = np.unique(s, return_inverse=True)
    changes = np.cumsum(np.bincount(place, weights=y))
    return np.sum(y < 0) + min(0, changes.min())


def fewest_errors__by_comparing_with_each_score(s, y):
    return min(np.sum((s >= cut) != (y > 0)) for cut in [*s, math.inf])


def fewest_errors__by_nudging(s, y):
    cuts = np.concatenate([s - 1e-9, s + 1e-9])
    return (y * (s - cuts[:, None]) <= 0).sum(axis=1).min()


def fewest_errors__by_nudging_as_far_as_the_least_gap(s, y):
    return min(np.sum(y * (s - cut) <= 0) for cut in [s.min() - 1e-6, *(s + 1e-6)])


def fewest_errors__by_the_next_float(s, y):
    cuts = [-np.inf, *np.nextafter(s, np.inf)]
    return min(np.sum(y * (s - cut) <= 0) for cut in cuts)


def fewest_errors__by_midpoints_with_repeats(s, y):
    ordered = sorted(s)
    cuts = [-2000, 2000] + [(ordered[i - 1] + ordered[i]) / 2 for i in range(1, len(s))]
    return min(sum(zero_one_loss(y * (s - cut))) for cut in cuts)


def hinge_losses__by_the_absolute_value(m):
    hinge = (1 - m + np.abs(1 - m)) / 2
    return np.array([hinge, hinge * (1 - m)])


def hinge_losses__as_lists(m):
    return [[(1 - margin) ** power if margin < 1 else 0 for margin in m] for power in (1, 2)]


def logistic_bound__in_base_two_throughout(m):
    return np.logaddexp2(0, -m * math.log2(math.e))


def logistic_bound__by_scipy(m):
    return -special.log_expit(m) / math.log(2)


def logistic_bound__by_its_asymptote(m):
    return np.where(m < -30, -m / np.log(2), np.log2(1 + np.exp(-m)))


def logistic_bound__entry_by_entry(m):
    return [(max(-t, 0) + math.log(1 + math.exp(-abs(t)))) / math.log(2) for t in m]


def regularised_objective__point_by_point(w, X, y, b, loss, lam):
    total = lam * math.fsum(w * w)
    for x, label in zip(X, y, strict=True):
        total += loss(label * (w @ x + b))
    return total


def regularised_objective__with_signed_rows(w, X, y, b, loss, lam):
    signed = X * y[:, None]
    return loss(signed @ w + y * b).sum() + lam * np.linalg.norm(w) ** 2
