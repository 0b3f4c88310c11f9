"""Columns that give the action away.

Players slip, so even the input that they act on leaves some choices unexplained. A column that
is written after the choice does not. Each action is tested on its own, since a column may give
away only one, and each column on its own, so that one leak cannot hide another.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from .log import Column

_SAMPLE = 30_000
_BINS = 200
_STRETCHES = 40
# Mistakes as a share of the rarer of an action's rows and the rest. A player who picks at random
# one time in twenty leaves 5% or more.
_TOO_FEW_MISTAKES = 0.035


@dataclass(frozen=True)
class Leak:
    column: str
    action: str  # the action column
    given_away: tuple[str, ...]
    accuracy: float  # of telling whether the action is the one that is given away best


def find_leaks(actions: list[Column], inputs: list[Column]) -> list[Leak]:
    samples = [(action, *_sample(action)) for action in actions]
    leaks = []
    for column in inputs:
        for action, rows, halves in samples:
            bins = _bins(column, rows)
            shape = (2, int(bins.max()) + 1, len(action.labels))
            cells = np.ravel_multi_index((halves, bins, action.values[rows]), shape)
            counts = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
            if leak := _leak(column, action, counts):
                leaks.append(leak)
    return leaks


def _sample(action: Column) -> tuple[Ints, Ints]:
    """Rows, and which half each is in. Halves take turns by stretch, as frames are near copies."""
    total = len(action.values)
    rows = np.arange(total)
    if total > _SAMPLE:
        rows = np.sort(np.random.default_rng(0).choice(total, _SAMPLE, replace=False))
    return rows, rows * _STRETCHES // total % 2


def _bins(column: Column, rows: Ints) -> Ints:
    """A bin for each value, or for each slice of the range; a common value gets its own."""
    values = column.values[rows]
    edges, bins = np.unique(values, return_inverse=True)
    most = min(_BINS, max(30, len(rows) // 20))
    if column.kind == "text" or len(edges) <= most:
        return bins
    picks = np.sort(bins)[:: max(1, len(rows) // most)]
    opens = np.zeros(len(edges) + 1, dtype=np.intp)
    opens[picks] = 1
    opens[picks[1:][np.diff(picks) == 0] + 1] = 1
    return np.cumsum(opens)[bins]


def _leak(column: Column, action: Column, taken: Ints) -> Leak | None:
    """`taken` counts rows by half, bin and action. What one half shows is tried on the other."""
    others = taken.sum(axis=2, keepdims=True) - taken
    expected = (taken > others)[::-1]
    missed = (taken * ~expected).sum(axis=(0, 1))
    mistakes = missed + (others * expected).sum(axis=(0, 1))
    rarer = np.minimum(taken.sum(axis=(0, 1)), others.sum(axis=(0, 1)))
    # The margin keeps a lucky streak in a short log from counting.
    given = mistakes + np.sqrt(mistakes) + 2 <= _TOO_FEW_MISTAKES * rarer
    if column.kind == "number":
        for code in np.flatnonzero((missed < 0.002 * rarer) & (mistakes < 0.1 * rarer)):
            given[code] |= _is_echo(taken[..., code].sum(axis=0), others[..., code].sum(axis=0))
    if not given.any():
        return None
    labels = tuple(action.labels[code] for code in np.flatnonzero(given))
    return Leak(column.name, action.name, labels, 1 - mistakes[given].min() / taken.sum())


def _is_echo(taken: Ints, others: Ints) -> bool:
    """Whether the action is found only at separate exact values inside a number's range.

    Players act on ranges. Spikes, such as a speed of exactly 4 or -4, are what the action did.
    """
    spikes = (taken > others) & (taken > taken.sum() / 10)
    apart = spikes[1:-1] & (taken[:-2] < others[:-2]) & (taken[2:] < others[2:])
    return bool(
        len(taken) > 12 and apart.sum() > 1 and taken[1:-1][apart].sum() > 0.9 * taken.sum()
    )
