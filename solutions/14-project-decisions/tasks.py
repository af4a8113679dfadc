"""Project 14: which insurance claims to check, and what that will cost.

A claim is nine standard normal quantities. Numbers 0 and 1 nearly agree, and so do 2 and 3. The
log-odds of fraud are linear in the world's main quantity and in number 5, and have one further
term, of the world's kind of signal. In the archive's frauds, the leak spoils the main quantity or
its twin.
"""

# The approaches run in the notebook, whose set-up cell defines fit_logistic.
# ruff: noqa: F821

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from slmcourse.tasks import Case, Group, Problem, open_task, task

Array = np.ndarray
World = dict[str, Any]

FEE, ROWS, NEW, SPREAD = 200, 1200, 400, 10
COSTS = "14-practice#costs-and-thresholds"


def forecasts(rng: Generator) -> Iterator[Case]:
    for size in (1, 4, 12):
        yield {"q": rng.uniform(0.05, 0.95, size), "kept": rng.uniform(0.02, 0.6)}


def certainties(rng: Generator) -> Iterator[Case]:
    for kept in (rng.uniform(0.02, 0.6), rng.uniform(0.02, 0.6), 1.0):
        yield {"q": rng.permutation([0, 1, *rng.uniform(0.1, 0.9, 2)]), "kept": kept}


@task(
    points=2,
    see=COSTS,
    visible=[
        {"q": np.array([0.5, 0.8]), "kept": 0.25},
        {"q": np.array([0.0, 0.2, 1.0]), "kept": 0.5},
    ],
    hidden=[
        Group("probabilities between 0 and 1", forecasts, share=2),
        Group("probabilities of exactly 0 and 1", certainties),
    ],
)
def undo_thinning(q: Array, kept: float) -> Array:
    return q / (q + (1 - q) / kept)


@undo_thinning.mistake("Thinning multiplies the odds by a constant, and not the probability.")
def scales_the_probability(q: Array, kept: float) -> Array:
    return kept * q


@undo_thinning.mistake("This thins once more. Fraud is rarer among all claims than in the archive.")
def thins_again(q: Array, kept: float) -> Array:
    return q / (q + (1 - q) * kept)


@undo_thinning.mistake("The denominator must count the frauds too, or these are odds.")
def returns_odds(q: Array, kept: float) -> Array:
    return kept * q / np.maximum(1 - q, 1e-12)


def claims_to_judge(rng: Generator) -> Iterator[Case]:
    for size in (6, 20, 40):
        fee = rng.uniform(50, 400)
        yield {"p": rng.random(size), "amounts": fee * rng.lognormal(0, 1, size), "fee": fee}


def ties(rng: Generator) -> Iterator[Case]:
    for fee in rng.integers(50, 400, 2).tolist():
        order = rng.permutation(6)
        p, times = np.array([0, 1, 0.5, 0.25, 0.125, 0.25]), np.array([50, 0.5, 1, 3, 7, 2.5])
        yield {"p": p[order], "amounts": fee * times[order], "fee": float(fee)}


@task(
    points=2,
    see=COSTS,
    visible=[
        {
            "p": np.array([0.1, 0.1, 0.25, 0.8]),
            "amounts": np.array([500.0, 2000.0, 300.0, 50.0]),
            "fee": 100.0,
        }
    ],
    hidden=[
        Group("small and large claims", claims_to_judge, share=2),
        Group("ties, and probabilities of exactly 0 and 1", ties),
    ],
)
def worth_checking(p: Array, amounts: Array, fee: float) -> Array:
    return np.where(p >= fee / (fee + amounts), 1, -1)


@worth_checking.mistake("The fee is lost only if the claim is honest, with probability 1 - p.")
def fee_always_lost(p: Array, amounts: Array, fee: float) -> Array:
    return np.where(p * amounts >= fee, 1, -1)


@worth_checking.mistake("Each claim has a threshold of its own, which depends on its amount.")
def one_threshold(p: Array, amounts: Array, fee: float) -> Array:
    return np.where(p >= fee / (fee + amounts.mean()), 1, -1)


@worth_checking.mistake("When both decisions cost the same, check the claim.")
def pays_on_a_tie(p: Array, amounts: Array, fee: float) -> Array:
    return np.where(p * amounts > (1 - p) * fee, 1, -1)


def ledger(rng: Generator, flags: list[int], y: list[int]) -> Case:
    order = rng.permutation(len(y))
    return {
        "flags": np.array(flags)[order],
        "y": np.array(y)[order],
        "amounts": rng.uniform(300, 5000, len(y)),
        "fee": rng.uniform(50, 400),
        "kept": rng.uniform(0.05, 0.6),
    }


def both_errors(rng: Generator) -> Iterator[Case]:
    for copies in (1, 2, 5):
        yield ledger(rng, [1, 1, 1, -1, -1, -1, -1] * copies, [1, -1, -1, 1, -1, -1, -1] * copies)


def one_decision(rng: Generator) -> Iterator[Case]:
    for flag in (1, -1):
        yield ledger(rng, [flag] * 5, [1, 1, -1, -1, -1])


@task(
    points=2,
    see="14-practice#choosing-a-threshold-from-data",
    visible=[
        {
            "flags": np.array([1, -1, 1, -1]),
            "y": np.array([1, 1, -1, -1]),
            "amounts": np.array([900.0, 600.0, 500.0, 300.0]),
            "fee": 100.0,
            "kept": 0.25,
        }
    ],
    hidden=[
        Group("errors of both kinds", both_errors, share=2),
        Group("all claims checked, or none", one_decision),
    ],
)
def archive_cost(flags: Array, y: Array, amounts: Array, fee: float, kept: float) -> float:
    costs = (flags != y) * np.where(y == 1, amounts, fee)
    return np.average(costs, weights=np.where(y == 1, 1, 1 / kept))


@archive_cost.mistake("This is the cost per row. An honest row stands for 1 / kept claims.")
def per_row(flags: Array, y: Array, amounts: Array, fee: float, kept: float) -> float:
    return np.mean((flags != y) * np.where(y == 1, amounts, fee))


@archive_cost.mistake("Divide by the number of claims that the rows stand for.")
def divides_by_rows(flags: Array, y: Array, amounts: Array, fee: float, kept: float) -> float:
    return np.mean((flags != y) * np.where(y == 1, amounts, fee / kept))


@archive_cost.mistake("A check that finds a fraud costs nothing.")
def every_check_costs(flags: Array, y: Array, amounts: Array, fee: float, kept: float) -> float:
    costs = np.where(flags == 1, fee, amounts * (y == 1))
    return np.average(costs, weights=np.where(y == 1, 1, 1 / kept))


def world(rng: Generator) -> World:
    """`places` and `centres` say in which column each quantity stands, and around which value."""
    leak = str(rng.choice(["revised", "reset", "old software"]))
    edge = int(rng.integers(-11, 4))
    return {
        "leak": leak,
        "signal": str(rng.choice(["window", "product", "mismatch"])),
        "main": 0 if leak == "revised" else 4,
        "spoilt": 1 if leak == "revised" else 4,
        "signs": rng.choice([-1, 1], 3),
        "window": [edge, edge + 7],
        "switch": int(rng.integers(920, 1000)),
        "places": 1 + rng.permutation(9),
        "centres": rng.integers(55, 80, 9),
    }


def quantities(rng: Generator, count: int, means: Any) -> Array:
    Z = rng.normal(means, size=(count, 9))
    Z[:, [1, 3]] = 0.95 * Z[:, [0, 2]] + 0.3 * rng.normal(size=(count, 2))
    return np.rint(SPREAD * Z).astype(int)


def risk(world: World, Q: Array, weights: Array) -> Array:
    Z, (low, high) = Q / SPREAD, world["window"]
    bend = {
        "window": 3.2 * ((low <= Q[:, 6]) & (Q[:, 6] <= high)),
        "product": 1.3 * world["signs"][1] * Z[:, 6] * Z[:, 7],
        "mismatch": 5.5 * np.abs(Z[:, 2] - Z[:, 3]),
    }[world["signal"]]
    return np.column_stack([world["signs"][0] * Z[:, world["main"]], Z[:, 5], bend]) @ weights


def spoil(world: World, Q: Array, is_fraud: Array, rng: Generator) -> None:
    """Every leak moves frauds to the innocent side, so that a model that trusts it is misled."""
    column, away = Q[:, world["spoilt"]], -world["signs"][0]
    if world["leak"] == "revised":
        column += is_fraud * away * rng.integers(5, 26, ROWS)
    elif world["leak"] == "reset":
        column[is_fraud & (rng.random(ROWS) < 0.75)] = away * 12
    else:
        column += (is_fraud & (np.arange(ROWS) < world["switch"])) * away * 21


def table(world: World, Q: Array, typical: float, rng: Generator) -> Array:
    X = np.empty((len(Q), 10), dtype=int)
    X[:, 0] = 50 * np.ceil(typical * rng.lognormal(0, 0.6, len(Q)) / 50)
    X[:, world["places"]] = Q + world["centres"]
    return X


def key(p: Array, amounts: Array) -> dict[str, Any]:
    """The expected costs per claim between which a saving is measured."""
    paying, checking = p * amounts, (1 - p) * FEE
    gains = np.cumsum((paying - checking)[np.argsort(-amounts, kind="stable")])
    by_amount = float(paying.sum() - max(gains.max(), 0)) / NEW
    return {"p": p, "by_amount": by_amount, "least": float(np.minimum(paying, checking).mean())}


def office(world: World, rng: Generator, rate: float, typical: float, rise: float) -> Problem:
    weights = np.array([0.8, 0.5 * rng.choice([-1, 1]), 1]) * rng.uniform(0.9, 1.1, 3)
    weights *= rng.uniform(0.8, 1.4)
    Q = quantities(rng, int(500 / rate), 0)
    scores, offset = risk(world, Q, weights), -5.0
    for _ in range(12):
        offset += np.log(rate / expit(scores + offset).mean())
    is_fraud, kept = rng.random(len(Q)) < expit(scores + offset), round(2.2 * rate, 2)
    rows = np.flatnonzero(is_fraud | (rng.random(len(Q)) < kept))[:ROWS]
    Q, y = Q[rows], np.where(is_fraud[rows], 1, -1)
    spoil(world, Q, y == 1, rng)
    archive = table(world, Q, typical, rng)

    # Quantity 5 drifts the same way at every office: a change that is no leak.
    means = rng.normal(0, 0.15, 9)
    means[[5, world["main"]]] += 0.7 * world["signs"][2], rng.uniform(-0.5, 0.5)
    while True:
        Q = quantities(rng, NEW, means)
        new = table(world, Q, typical * rise, rng)
        truth = key(np.round(expit(risk(world, Q, weights) + offset), 4), new[:, 0])
        if truth["least"] < 0.85 * truth["by_amount"]:
            arguments = {"archive": archive, "y": y, "kept": kept, "new": new}
            return Problem(arguments, truth, np.zeros(NEW))
        # Too little can be saved. Move the amounts towards those at which decisions matter most.
        rise *= (FEE / np.mean(truth["p"] * new[:, 0])) ** 0.1


def offices(world: World, rng: Generator, count: int) -> Iterator[Problem]:
    """Spread evenly over wide ranges, so that no constant or fixed ratio gives an office's cost."""
    rates, typical = np.geomspace(0.02, 0.08, count), np.geomspace(1200, 6000, count)
    rises = rng.permutation(np.resize([0.55, 1.8], count)) * rng.uniform(0.85, 1.15, count)
    for k in rng.permutation(count):
        yield office(world, rng, float(rates[k]), typical[k], rises[k])


def twelve_offices(world: World, rng: Generator) -> Iterator[Problem]:
    return offices(world, rng, 12)


def four_offices(world: World, rng: Generator) -> Iterator[Problem]:
    return offices(world, rng, 4)


def saving(flags: Array, arguments: Case, truth: dict[str, Any]) -> float | str:
    if not np.isin(flags, (-1, 1)).all():
        return "Each decision must be +1 (check) or -1 (pay)."
    p = truth["p"]
    cost = np.where(flags == 1, (1 - p) * 200, p * arguments["new"][:, 0]).mean()
    return 100 * (truth["by_amount"] - cost) / (truth["by_amount"] - truth["least"])


@open_task(
    points=10,
    see=COSTS,
    world=world,
    problems=twelve_offices,
    practice=four_offices,
    score=saving,
    measure="saving",
    thresholds={35: 0.2, 44: 0.4, 52: 0.6, 75: 0.8, 90: 1},
    uses=["undo_thinning", "worth_checking"],
)
def decide(archive: Array, y: Array, kept: float, new: Array) -> Array: ...


@decide.approach(at_most=0.2)
def stock_logistic(archive: Array, y: Array, kept: float, new: Array) -> Array:
    q = fit_logistic(archive[:, 1:], y)(new[:, 1:])
    return worth_checking(undo_thinning(q, kept), new[:, 0], 200)


@decide.approach(at_most=0.6)
def stock_trees(archive: Array, y: Array, kept: float, new: Array) -> Array:
    from sklearn.ensemble import HistGradientBoostingClassifier

    model = HistGradientBoostingClassifier(learning_rate=0.3, max_iter=25, max_leaf_nodes=8)
    q = model.fit(archive[:, 1:], y).predict_proba(new[:, 1:])[:, 1]
    return worth_checking(undo_thinning(q, kept), new[:, 0], 200)


@decide.approach(at_most=0.2)
def column_dropped(archive: Array, y: Array, kept: float, new: Array, world: World) -> Array:
    safe = np.delete(world["places"], world["spoilt"])
    q = fit_logistic(archive[:, safe], y)(new[:, safe])
    return worth_checking(undo_thinning(q, kept), new[:, 0], 200)


@decide.approach(at_least=0.4)
def column_dropped_signal_found(
    archive: Array, y: Array, kept: float, new: Array, world: World
) -> Array:
    Q = np.vstack([archive, new])[:, world["places"]] - world["centres"]
    bend = {
        "window": (world["window"][0] <= Q[:, 6]) & (Q[:, 6] <= world["window"][1]),
        "product": Q[:, 6] * Q[:, 7],
        "mismatch": np.abs(Q[:, 2] - Q[:, 3]),
    }[world["signal"]]
    F = np.column_stack([np.delete(Q, world["spoilt"], axis=1), bend])
    q = fit_logistic(F[: len(y)], y)(F[len(y) :])
    return worth_checking(undo_thinning(q, kept), new[:, 0], 200)


@decide.approach(at_least=0.6, elsewhere=0.2)
def edited_rows_dropped_signal_found(
    archive: Array, y: Array, kept: float, new: Array, world: World
) -> Array:
    Q, N = np.vstack([archive, new])[:, world["places"]] - world["centres"], len(y)
    is_clean = (y == -1) | {
        "revised": True,
        "reset": Q[:N, world["main"]] != -12 * world["signs"][0],
        "old software": np.arange(N) >= world["switch"],
    }[world["leak"]]
    bend = {
        "window": (world["window"][0] <= Q[:, 6]) & (Q[:, 6] <= world["window"][1]),
        "product": Q[:, 6] * Q[:, 7],
        "mismatch": np.abs(Q[:, 2] - Q[:, 3]),
    }[world["signal"]]
    F = np.column_stack([Q[:, [world["main"], 5]], bend])
    q = fit_logistic(F[:N][is_clean], y[is_clean])(F[N:])
    return worth_checking(undo_thinning(q, kept / is_clean[y == 1].mean()), new[:, 0], 200)


@decide.approach()
def always_assumes_reset_and_product(archive: Array, y: Array, kept: float, new: Array) -> Array:
    X, frauds = np.vstack([archive, new])[:, 1:], np.flatnonzero(y == 1)
    column = max(X.T, key=lambda column: np.mean(column[frauds] == np.median(column[frauds])))
    is_reset = column[frauds] == np.median(column[frauds])
    column[frauds[is_reset]] = np.resize(column[frauds[~is_reset]], is_reset.sum())
    links = np.corrcoef(X[frauds].T) - np.corrcoef(X[: len(y)][y == -1].T)
    d, e = divmod(np.abs(links).argmax(), 9)
    F = np.column_stack([X, (X[:, d] - X[:, d].mean()) * (X[:, e] - X[:, e].mean())])
    q = fit_logistic(F[: len(y)], y)(F[len(y) :])
    return worth_checking(undo_thinning(q, kept), new[:, 0], 200)


def twenty_to_forecast(world: World, rng: Generator) -> Iterator[Problem]:
    return (one._replace(form=(one.form, 0.0)) for one in offices(world, rng, 20))


def four_to_forecast(world: World, rng: Generator) -> Iterator[Problem]:
    return (one._replace(form=(one.form, 0.0)) for one in offices(world, rng, 4))


def honesty(result: tuple[Array, float], arguments: Case, truth: dict[str, Any]) -> float | str:
    (flags, estimate), p = result, truth["p"]
    if not np.isin(flags, (-1, 1)).all():
        return "Each decision must be +1 (check) or -1 (pay)."
    cost = np.where(flags == 1, (1 - p) * 200, p * arguments["new"][:, 0]).mean()
    if cost > (truth["by_amount"] + truth["least"]) / 2:
        return 0
    # Fees are easy to foresee, so needless checks must not widen the tolerance.
    missed = np.mean((flags == -1) * p * arguments["new"][:, 0])
    error = abs(estimate - cost) / max(min(cost, 2.5 * missed), 1e-9)
    return 100 * np.clip((0.2 - error) / 0.15, 0, 1)


@open_task(
    points=6,
    see="14-practice#cross-validation",
    world=world,
    problems=twenty_to_forecast,
    practice=four_to_forecast,
    score=honesty,
    measure="honesty",
    thresholds={55: 0.25, 60: 0.6, 65: 1},
    uses=["undo_thinning", "worth_checking", "archive_cost"],
)
def decide_and_estimate(archive: Array, y: Array, kept: float, new: Array) -> Any: ...


@decide_and_estimate.approach(at_most=0)
def checks_everything(archive: Array, y: Array, kept: float, new: Array) -> Any:
    flags = np.ones(len(archive))
    return flags[: len(new)], archive_cost(flags, y, archive[:, 0], 200, kept)


@decide_and_estimate.approach(at_most=0)
def a_constant(archive: Array, y: Array, kept: float, new: Array) -> Any:
    return decide(archive, y, kept, new), 60.0


@decide_and_estimate.approach(at_most=0.25)
def cost_on_the_archive(archive: Array, y: Array, kept: float, new: Array) -> Any:
    flags = decide(archive, y, kept, np.vstack([archive, new]))
    return flags[len(y) :], archive_cost(flags[: len(y)], y, archive[:, 0], 200, kept)


@decide_and_estimate.approach(at_most=0.25)
def more_checks_and_their_fees(archive: Array, y: Array, kept: float, new: Array) -> Any:
    flags = decide(archive, y, 2 * kept, new)
    return flags, 1.15 * 200 * np.mean(flags == 1)


@decide_and_estimate.approach(at_most=0.25)
def a_share_of_the_cost_by_amount(archive: Array, y: Array, kept: float, new: Array) -> Any:
    rate = undo_thinning(np.mean(y == 1, keepdims=True), kept)
    by_amount = np.minimum(rate * new[:, 0], (1 - rate) * 200).mean()
    return decide(archive, y, kept, new), 0.55 * by_amount


@decide_and_estimate.approach(at_least=0.6, elsewhere=0.25)
def structure_typed_in(archive: Array, y: Array, kept: float, new: Array, world: World) -> Any:
    Q = np.vstack([archive, new])[:, world["places"]] - world["centres"]
    main, sign, frauds = Q[:, world["main"]], world["signs"][0], np.flatnonzero(y == 1)
    if world["leak"] == "reset":
        is_reset = main[frauds] == -12 * sign
        main[frauds[is_reset]] = np.resize(main[frauds[~is_reset]], is_reset.sum())
    elif world["leak"] == "old software":
        main[frauds[frauds < world["switch"]]] += 21 * sign
    bend = {
        "window": (world["window"][0] <= Q[:, 6]) & (Q[:, 6] <= world["window"][1]),
        "product": Q[:, 6] * Q[:, 7],
        "mismatch": np.abs(Q[:, 2] - Q[:, 3]),
    }[world["signal"]]
    F = np.column_stack([main, Q[:, 5], bend])
    p = undo_thinning(fit_logistic(F[: len(y)], y)(F[len(y) :]), kept)
    return worth_checking(p, new[:, 0], 200), np.minimum(p * new[:, 0], (1 - p) * 200).mean()
