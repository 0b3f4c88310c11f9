"""Fitting an angle that points at one of several things, when the log does not say which.

The model is a mixture. On each row the hand points at one thing, ahead of it by some lead, and
misses by a normal `wobble`; or else it lapses, and points anywhere. Expectation-maximisation fits
it, with a Gauss-Newton step for the leads. Angles here are in radians.
"""

from collections.abc import Sequence
from math import tau
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...fit.calibration import LEAST_AIM_ODDS
from ..geometry.lines import Vectors

_STEPS = 14
_BINS = 24
_FINEST, _WIDEST = 0.004, 0.5


class Sightings(NamedTuple):
    """An entry for each thing on each row. Its `priors` add up to 1 on each."""

    rows: Ints
    offsets: Vectors
    priors: Floats

    @staticmethod
    def of(rows: Ints, offsets: Vectors) -> "Sightings":
        ranks = np.empty_like(rows)
        order = np.lexsort((np.abs(offsets), rows))
        ranks[order] = np.arange(len(rows)) - np.searchsorted(rows, rows)
        odds = np.maximum(0.5**ranks, LEAST_AIM_ODDS)
        return Sightings(rows, offsets, odds / np.bincount(rows, odds)[rows])


class Pointing(NamedTuple):
    """A fit. `turn` is added to every bearing, and `leads` has a weight for each drift.

    `gain` is in nats over pointing anywhere. For each sighting, `errors` is how far the angle is
    from it, and `shares` the chance that it was meant.
    """

    turn: float
    leads: Floats
    wobble: float
    gain: float
    errors: Floats
    shares: Floats


def commonest_turn(aims: Vectors, seen: Sightings) -> tuple[float, float]:
    """The likeliest turn from the things to the aim, and how many rows bunch there."""
    turns = aims[seen.rows] * seen.offsets.conj()
    counts = around(np.angle(turns), seen.priors * (turns != 0))
    return float(counts.argmax() * tau / _BINS), float(counts.max())


def around(angles: Floats, weights: Floats | None = None) -> Floats:
    """A smoothed histogram round the circle. Its first bin is centred on 0."""
    counts = np.bincount(np.round(angles * _BINS / tau).astype(np.intp) % _BINS, weights, _BINS)
    return np.asarray(counts + (np.roll(counts, 1) + np.roll(counts, -1)) / 2)


def fit_pointing(aims: Vectors, seen: Sightings, drifts: Sequence[Vectors] = ()) -> Pointing:
    """`aims` has a direction for each row, or 0 for a row that does not count.

    The hand points at a thing's offset plus a weighted sum of its `drifts`, such as its velocity.
    """
    rows, offsets, priors = seen
    aimed, counts = aims[rows], (aims[rows] != 0) & (offsets != 0)
    drift = np.array(drifts, dtype=complex).reshape(len(drifts), len(rows))
    weights = np.array([commonest_turn(aims, seen)[0], *np.zeros(len(drifts))])
    wobble, lapses = 0.25, 0.2
    filled = np.bincount(rows, counts, len(aims)) > 0
    # The bearing of a thing that touches the character swings wildly, and must not steer the fit.
    close = 1e-300 + 0.01 * np.abs(offsets).mean() ** 2 if len(rows) else 1.0
    for _ in range(_STEPS):
        line = offsets + weights[1:] @ drift
        errors = np.angle(aimed * line.conj() * np.exp(-1j * weights[0]))
        odds = np.exp(-0.5 * np.square(errors / wobble).clip(max=80)) * tau**0.5 / wobble
        odds *= (1 - lapses) * priors * counts
        totals = np.bincount(rows, odds, len(aims)) + lapses
        shares = odds / totals[rows]

        swings = (drift * line.conj()).imag / (np.abs(line) ** 2 + close)
        slopes = np.vstack([np.ones(len(rows)), swings])
        hessian = slopes * shares @ slopes.T
        hessian += np.diag(1e-6 * hessian.diagonal() + 1e-30)
        weights = weights + np.linalg.solve(hessian, slopes @ (shares * errors))
        meant = shares.sum() + 1e-9
        wobble = float(np.clip(np.sqrt(shares @ errors**2 / meant), _FINEST, _WIDEST))
        lapses = float(np.clip(1 - meant / max(filled.sum(), 1), 0.005, 0.9))
    gain = float(np.log(totals[filled]).sum())
    return Pointing(float(weights[0]), weights[1:], wobble, gain, errors, shares)
