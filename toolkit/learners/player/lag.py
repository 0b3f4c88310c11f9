"""How many rows pass between what the player sees and what the player does.

The learner's own model of the player is fitted at each likely lag, with a few lines and bends in
place of formulas, and the likeliest lag wins.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Singles, latest
from ...fit.calibration import (
    LAG_BEND_SCALE,
    LAG_ERROR_SHARE,
    LAG_LINE_SCALE,
    LAG_LOSS_SHARE,
    LAG_NATS,
)
from ...fit.choices import Choices
from ...fit.weights import solve
from ...logs.log import Log
from ...logs.timing import changes, comes_back
from ..columns.sights import sights
from ..robust_regression import closest_weights, telling
from ..seeding import seeded
from ..training import TrainingSet
from .hands import hands_of

MAX_LAG = 30
# Enough rows to show a lag. The time grows with the rows that it is given.
LAG_ROWS = 8_000
# On fewer rows the model can fit anything, at some lag.
_FEWEST = 150

# These bound the time, whatever the log's width.
_DECISIONS = 3
_ACTIONS = 6


class Reaction(NamedTuple):
    """How late the player acts, as a rule. If that may vary, then `shortest` is the lag at which
    changes of action follow their causes best, which is near the shortest. The player may
    choose whom to pick at another pace, `of_picks`."""

    lag: float = 0
    shortest: float | None = None
    of_picks: float | None = None


def reaction_lag(training: TrainingSet, remembers: bool = False) -> int:
    """The lag that these rows show, or else 0.

    For a learner that `remembers` its last action, a lag must explain more than that action does.
    """
    log = training.log
    logged = [
        log.column(name).as_choice().values for name in (*training.actions, *training.amounts)
    ]
    logged = [each for each in logged if comes_back(each, log.starts)]
    logged.sort(key=lambda each: -changes(each, log.starts).sum())
    longest = longest_lag(log)
    columns = np.array([*sights(training)] if logged and longest and len(log) >= _FEWEST else [])
    if not len(columns):
        return 0
    now = np.flatnonzero(~log.starts)
    # Every lag is judged on the same actions.
    seen = seen_rows(log, now, np.arange(longest + 1)[:, None])
    ranked = map(_by_frequency, logged[:_DECISIONS])
    losses = [hands_of(training, each, int(each.max()) + 1).loss for each in ranked]
    with seeded(training.seed):
        lag = _likeliest(columns, losses, seen, remembers)
    if lag or training.actions:
        return lag
    amounts = np.array([log.column(name).values[now] for name in training.amounts[:_DECISIONS]])
    return _closest(columns, amounts, seen)


def _closest(columns: Singles, amounts: Floats, seen: Ints) -> int:
    """For amounts that move too slowly for their rough levels to show a lag."""
    amounts = amounts - amounts.mean(axis=1, keepdims=True)
    targets = (amounts / amounts.std(axis=1, keepdims=True).clip(1e-300)).astype(np.float32)
    rows = columns.shape[1]
    basis = np.vstack([np.ones((1, rows)), *telling(columns, _led_to(targets, seen, rows))])

    def error(lag: int) -> float:
        """The log of the least absolute error, which lapses hardly move, summed over columns."""
        states, found = basis[:, seen[lag]], 0.0
        for target in targets:
            # A line that cannot stop at the control's ends fits a little better at some lag.
            ends = float(target.min()), float(target.max())
            aims = closest_weights(states, target, 6, ends) @ states
            found += float(np.log(np.abs(target - aims.clip(*ends)).mean() + 1e-3))
        return found

    errors = [error(0)]
    while len(errors) < len(seen) and (later := error(len(errors))) < errors[-1]:
        errors.append(later)
    return len(errors) - 1 if errors[-1] < errors[0] - LAG_ERROR_SHARE else 0


def longest_lag(log: Log) -> int:
    """In rows. A lag must leave most of an episode."""
    return min(MAX_LAG, int(np.median(np.bincount(log.episodes)[log.episodes])) // 3)


def seen_rows(log: Log, rows: Ints, lag: int | Ints) -> Ints:
    """The rows that caused these. Until an episode is old enough, its start is seen."""
    return np.asarray(np.maximum(rows - lag, latest(log.starts)[rows]))


def best_lag(
    cost: Callable[[int], float],
    longest: int,
    least_gain: float = 0.0,
    least_share: float = 0.0,
    guesses: Iterable[int] = (),
) -> int:
    """Descend to the lag of least cost, from the best of some guesses or of the usual ones.

    It is 0 unless it saves that much, and that share of the cost.
    """
    cost, best = cache(cost), 0
    # A long lag varies, so every third is near enough.
    usual = (lag for lag in range(longest + 1) if lag < 6 or lag % 3 == 0)
    tried = nearby = {0, *(guesses or usual)}
    while nearby:
        best = min(sorted(tried), key=cost)
        nearby = {max(best - 1, 0), min(best + 1, longest)} - tried
        tried = tried | nearby
    return best if cost(0) - cost(best) >= max(least_gain, least_share * abs(cost(0))) else 0


def _by_frequency(logged: Ints) -> Ints:
    """0 for the commonest action, and so on. The rarest share the last number."""
    ranks = np.argsort(np.argsort(-np.bincount(logged), kind="stable"))
    return np.asarray(np.minimum(ranks[logged], _ACTIONS - 1))


def _likeliest(columns: Singles, losses: list[Choices], seen: Ints, remembers: bool) -> int:
    """The lag at which the choices are likeliest, if it gains enough."""
    marks = np.vstack([np.eye(each.outputs, dtype=np.float32)[:, each.chosen] for each in losses])
    taken, before = marks[:, seen[0]], marks[:, seen[0] - 1]
    actions, news = (
        _led_to(each, seen, columns.shape[1]) for each in (taken, _less(taken, before))
    )
    lines, bends = telling(columns, actions)
    basis = np.vstack([lines, bends])
    scaled = np.vstack([LAG_LINE_SCALE * lines, LAG_BEND_SCALE * bends])
    always = LAG_LINE_SCALE * np.vstack(
        [np.ones_like(before[:1]), before[: len(before) * remembers]]
    )
    losses = [each.on(seen[0]) for each in losses]

    def cost(lag: int) -> float:
        return sum(_least_loss(each, np.vstack([always, scaled[:, seen[lag]]])) for each in losses)

    guesses = 1, min(2, len(seen) - 1), _guess(basis, actions), _guess(basis, news)
    return best_lag(cost, len(seen) - 1, LAG_NATS, LAG_LOSS_SHARE, guesses)


def _least_loss(loss: Choices, states: Singles) -> float:
    """The commonest action scores 0, and each of the others has a weight for each column."""
    columns = np.tile(states, (loss.outputs - 1, 1))
    signs = np.repeat(np.eye(loss.outputs, dtype=np.float32)[1:], len(states), axis=0)
    offsets, start = np.zeros((loss.outputs, 1), np.float32), np.zeros(len(columns))
    return solve(loss, columns, signs, offsets, start, 1.0).cost


def _less(taken: Singles, before: Singles) -> Singles:
    """What the action before does not foretell."""
    taken, before = (each - each.mean(axis=1, keepdims=True) for each in (taken, before))
    carried = (taken * before).sum(axis=1) / (before * before).sum(axis=1).clip(1e-9)
    return np.asarray(taken - carried[:, None] * before)


def _led_to(targets: Singles, seen: Ints, rows: int) -> Singles:
    """For each lag, the targets moved back to the rows that would have caused them."""
    moved = np.zeros((len(seen), len(targets), rows), dtype=np.float32)
    centred = targets - targets.mean(axis=1, keepdims=True)
    for lag, states in enumerate(seen):
        moved[lag][:, states] = centred
    return moved


def _guess(basis: Singles, targets: Singles) -> int:
    """The best lag by least squares, which tries them all for the price of one."""
    cross = targets @ basis.T
    inverse = np.linalg.inv((basis @ basis.T).astype(float) + np.eye(len(basis)))
    return int(((cross @ inverse) * cross).sum(axis=(1, 2)).argmax())
