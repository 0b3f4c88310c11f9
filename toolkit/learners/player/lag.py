"""How many rows pass between what the player sees and what the player does.

The learner's own model of the player is fitted at each likely lag, with a few lines and bends in
place of formulas, and the likeliest lag wins.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...arrays import Ints, Singles, latest
from ...fit.amounts import SPREAD
from ...fit.calibration import (
    LAG_BEND_SCALE,
    LAG_LINE_SCALE,
    LAG_LOSS_SHARE,
    LAG_NATS,
)
from ...fit.gauge import Gauge, fenced
from ...fit.loss import Loss
from ...fit.weights import solve
from ...logs.log import Log
from ...logs.timing import changes, comes_back
from ..columns.sights import sights
from ..robust_regression import telling
from ..seeding import seeded
from ..training import TrainingSet
from .hands import hands_of, idling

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
    changes of action follow their causes best, which is near the shortest. A stick may trail the
    keys, `of_amounts`.
    """

    lag: float = 0
    shortest: float | None = None
    of_amounts: float = 0


def reaction_lag(training: TrainingSet, remembers: bool = False) -> int:
    """The lag that these rows show, or else 0.

    For a learner that `remembers` its last action, a lag must explain more than that action does.
    """
    log = training.log
    logged = {n: log.column(n).as_choice().values for n in (*training.actions, *training.amounts)}
    names = [name for name, each in logged.items() if comes_back(each, log.starts)]
    names.sort(key=lambda name: -changes(logged[name], log.starts).sum())
    longest = longest_lag(log)
    may_show = names and longest and len(log) >= _FEWEST and training.is_in_time_order
    columns = np.array([*sights(training)] if may_show else [])
    if not len(columns):
        return 0
    # Every lag is judged on the same actions.
    seen = seen_rows(log, np.flatnonzero(~log.starts), np.arange(longest + 1)[:, None])
    losses, marks = zip(*(_player(training, name) for name in names[:_DECISIONS]), strict=True)
    with seeded(training.seed):
        return _likeliest(columns, losses, np.vstack(marks), seen, remembers)


def _player(training: TrainingSet, name: str) -> tuple[Loss, Singles]:
    """An output's loss, and what was logged as numbers of about size 1."""
    logged = training.log.column(name).values
    if name in training.amounts:
        loss = Gauge.of(logged := fenced(logged)).loss(logged)
        weights = (~idling(training, name)).astype(np.float32)
        return loss.on(slice(None), weights), loss.targets[None] / (2 * SPREAD)
    ranks = np.argsort(np.argsort(-np.bincount(logged), kind="stable"))
    # The commonest action is 0, and the rarest share the last number.
    chosen = np.minimum(ranks[logged], _ACTIONS - 1)
    count = int(chosen.max()) + 1
    return hands_of(training, chosen, count).loss, np.eye(count, dtype=np.float32)[:, chosen]


def longest_lag(log: Log) -> int:
    """In rows. A lag must leave most of an episode."""
    return min(MAX_LAG, int(np.median(np.bincount(log.episodes)[log.episodes])) // 3)


def seen_rows(log: Log, rows: Ints, lag: int | Ints) -> Ints:
    """The rows that caused these. Until an episode is old enough, its start is seen."""
    return np.asarray(np.maximum(rows - lag, latest(log.starts)[rows]))


def best_lag(cost: Callable[[int], float], longest: int, guesses: Iterable[int] = ()) -> int:
    """Descend to the lag of least cost, from the best of some guesses or of the usual ones.

    The cost is in nats. The lag is 0 unless it saves clearly.
    """
    cost, best = cache(cost), 0
    # A long lag varies, so every third is near enough.
    usual = (lag for lag in range(longest + 1) if lag < 6 or lag % 3 == 0)
    tried = nearby = {0, *(guesses or usual)}
    while nearby:
        best = min(sorted(tried), key=cost)
        nearby = {max(best - 1, 0), min(best + 1, longest)} - tried
        tried = tried | nearby
    return best if cost(0) - cost(best) >= max(LAG_NATS, LAG_LOSS_SHARE * abs(cost(0))) else 0


def _likeliest(
    columns: Singles, losses: Sequence[Loss], marks: Singles, seen: Ints, remembers: bool
) -> int:
    """The lag at which the outputs are likeliest, if it gains enough."""
    targets, before = _led_to(marks[:, seen[0]], seen, columns.shape[1]), marks[:, seen[0] - 1]
    always = LAG_LINE_SCALE * np.vstack(
        [np.ones_like(before[:1]), before[: len(before) * remembers]]
    )
    losses = [each.on(seen[0]) for each in losses]

    def cost(lag: int, states: Singles) -> float:
        return sum(_least_loss(each, np.vstack([always, states[:, seen[lag]]])) for each in losses)

    return likeliest_lag(columns, targets, cost)


def likeliest_lag(
    columns: Singles,
    targets: Singles,
    cost: Callable[[int, Singles], float],
    guesses: Iterable[int] = (),
) -> int:
    """The lag of least `cost` on the lines and bends that best explain the `targets` at any lag."""
    lines, bends = telling(columns, targets)
    scaled = np.vstack([LAG_LINE_SCALE * lines, LAG_BEND_SCALE * bends])
    longest = len(targets) - 1
    guesses = *guesses, 1, min(2, longest), _guess(np.vstack([lines, bends]), targets)
    return best_lag(lambda lag: cost(lag, scaled), longest, guesses)


def _least_loss(loss: Loss, states: Singles) -> float:
    """Each score has a weight for each column, but that the commonest action scores 0."""
    scored = np.eye(loss.outputs, dtype=np.float32)[int(loss.is_relative) :]
    columns, signs = np.tile(states, (len(scored), 1)), np.repeat(scored, len(states), axis=0)
    offsets, start = np.zeros((loss.outputs, 1), np.float32), np.zeros(len(columns))
    return solve(loss, columns, signs, offsets, start, 1.0).cost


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
