"""Robust regression on a few lines and bends: a quick stand-in for a formula."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..arrays import Floats, Singles, commonest
from ..formula.evaluation import Words

# These bound the time, whatever the log's width.
_TEXT_VALUES = 8
_CANDIDATES, _LINES, _BENDS = 40, 16, 8
_ENDLESS = (-np.inf, np.inf)


def standardised(values: Iterable[Floats | Words]) -> Iterator[Singles]:
    """A column for each number that varies, and for each of a text's commonest values."""
    for value in values:
        if isinstance(value, Words):
            parts = [1.0 * (value.codes == code) for code in commonest(value.codes, _TEXT_VALUES)]
        else:
            finite = np.nan_to_num(value, posinf=0, neginf=0).clip(-1e100, 1e100)
            parts = [finite.clip(*np.quantile(finite, [0.001, 0.999]))]
        for part in parts:
            if np.ptp(part) > 1e-12:
                yield ((part - part.mean()) / part.std()).astype(np.float32)


def telling(columns: Singles, targets: Singles) -> tuple[Singles, Singles]:
    """Select the columns, then the V-shaped bends of them, that best explain a set of `targets`.

    Those have a mean of 0.
    """

    def strength(cross: Singles) -> Floats:
        return np.asarray((cross**2).sum(axis=1).max(axis=0))

    ranks = np.argsort(-strength(targets @ columns.T), kind="stable")
    columns = columns[ranks[:_CANDIDATES]]
    corners = np.quantile(columns[:, ::7], [0.15, 0.5, 0.85], axis=1).astype(np.float32)
    every = np.vstack([columns, *(np.abs(columns - each[:, None]) for each in corners)])
    every -= every.mean(axis=1, keepdims=True)
    gram, cross = (every @ every.T).astype(float), targets @ every.T
    straight = np.arange(len(every)) < len(columns)
    chosen = np.zeros(len(every), dtype=bool)
    for allowed in [straight] * _LINES + [~straight] * _BENDS:
        if (fresh := allowed & (gram.diagonal() > 1e-3 * every.shape[1])).any():
            at = np.argmax(np.where(fresh, strength(cross) / gram.diagonal().clip(1e-9), -1))
            chosen[at] = True
            overlap = gram[at] / gram[at, at]
            cross = cross - cross[..., at, None] * overlap
            gram = gram - np.outer(overlap, gram[at])
    return every[chosen & straight], every[chosen & ~straight]


def closest_weights(
    basis: Floats, target: Floats, steps: int, ends: tuple[float, float] = _ENDLESS
) -> Floats:
    """Fit weights by least absolute error, which lapses hardly move.

    This is iteratively reweighted least squares. Past the `ends` of a control, a sum counts as that
    end.
    """
    heeded, ridge = basis, 1e-3 * np.eye(len(basis))
    for _ in range(steps):
        weights = np.linalg.solve(heeded @ basis.T + ridge, heeded @ target)
        aims = weights @ basis
        misses = np.abs(target - aims)
        is_free = (aims > ends[0]) & (aims < ends[1])
        counts = is_free | (np.abs(target - aims.clip(*ends)) > 0.15 * (ends[1] - ends[0]))
        floor = np.median(misses[counts]) + 1e-6 if counts.any() else 1.0
        heeded = basis * ((counts + 1e-4) / np.maximum(misses, floor))
    return np.asarray(weights)
