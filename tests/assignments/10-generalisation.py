"""Other correct solutions of 10-generalisation. Each is named task__idea, and earns full marks."""

import math

import numpy as np
from scipy import linalg


def root_of(K):
    values, vectors = np.linalg.eigh(K)
    return vectors * np.sqrt(values.clip(min=0))


def holdout_bound__by_loops(scores, y, delta):
    fewest = min(
        sum((1 if s >= 0 else -1) != label for s, label in zip(row, y, strict=True))
        for row in scores
    )
    return fewest / len(y) + math.sqrt((math.log(len(scores)) - math.log(delta)) / 2 / len(y))


def holdout_bound__from_the_accuracy(scores, y, delta):
    each_may_fail = delta / len(scores)
    agreement = np.where(scores < 0, -1, 1) @ y / y.size
    return (1 - agreement.max()) / 2 + (-0.5 * np.log(each_may_fail) / y.size) ** 0.5


def rkhs_norm__by_a_double_sum(beta, K):
    return math.sqrt(abs((np.outer(beta, beta) * K).sum()))


def rkhs_norm__as_the_length_of_weights(beta, K):
    return np.linalg.norm(beta @ root_of(K))


def ball_complexity__all_draws_at_once(K, B, signs):
    forms = np.einsum("ti,ij,tj->t", signs, K, signs)
    return B * np.sqrt(np.clip(forms, 0, None)).sum() / signs.size


def ball_complexity__by_building_the_best_function(K, B, signs):
    features, agreements = root_of(K), []
    for s in signs:
        direction = s @ features
        best = B * direction / (np.linalg.norm(direction) + 1e-12)
        agreements.append(np.mean(s * (features @ best)))
    return sum(agreements) / len(agreements)


def margin_bounds__by_loops(margins, norm, radius, lengths, delta):
    n, bounds = len(margins), []
    for B in lengths:
        loss = sum(min(1, max(0, 1 - m * B / norm)) for m in margins) / n
        luck = math.sqrt(-math.log(delta / len(lengths)) / (2 * n))
        bounds.append(loss + 2 * B * radius / math.sqrt(n) + luck)
    return bounds


def margin_bounds__by_distances(margins, norm, radius, lengths, delta):
    distances = margins / norm
    ramps = np.array([np.interp(distances, [0, 1 / B], [1, 0]).mean() for B in lengths])
    rest = 2 * radius * lengths + np.sqrt(0.5 * np.log(lengths.size / delta))
    return ramps + rest / margins.size**0.5


def left_out_errors__case_by_case(alpha, margins, retrain):
    verdicts = []
    for i in range(len(alpha)):
        if alpha[i] == 0:
            verdicts.append(False)
        elif margins[i] <= 0:
            verdicts.append(True)
        else:
            verdicts.append(not retrain(i) > 0)
    return verdicts


def left_out_errors__by_updating_the_margins(alpha, margins, retrain):
    after = margins.copy()
    unsettled = np.where((alpha != 0) & (margins > 0))[0]
    after[unsettled] = [retrain(i) for i in unsettled]
    return (after <= 0).astype(int)


def weighted_ridge__as_unequal_noise(K, y, weights, lam):
    used, beta = weights > 0, np.zeros(len(y))
    beta[used] = np.linalg.inv(K[used][:, used] + np.diag(lam / weights[used])) @ y[used]
    return beta


def weighted_ridge__by_the_normal_equations(K, y, weights, lam):
    W = np.diag(weights)
    return np.linalg.lstsq(K @ W @ K + lam * K, K @ W @ y, rcond=None)[0]


def weighted_ridge__by_a_symmetric_system(K, y, weights, lam):
    S = np.diag(np.sqrt(weights))
    return S @ linalg.cho_solve(linalg.cho_factor(S @ K @ S + lam * np.identity(len(y))), S @ y)
