"""A small model of a player who holds keys and slips, for telling a lag from those habits.

On each row the player keeps the last action, with a chance that depends on the action and on how
long it has lasted. Otherwise it slips to any action, or else chooses by a softmax of the state.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from ..logs.timing import changes

Singles = NDArray[np.float32]

_AGES = 32
_STEPS = 12
# The pull on a weight towards zero. Bends pay more, so that of two fits the plainer wins.
_LINE_RIDGE, _BEND_RIDGE = 0.01, 1.0


@dataclass(frozen=True)
class Track:
    """One action column, on the rows that follow another. `grips` numbers each pairing of the
    last action with how long it has lasted."""

    actions: Ints
    repeats: Bools
    grips: Ints
    taken: Singles
    before: Singles

    @staticmethod
    def of(actions: Ints, starts: Bools) -> "Track":
        rows, now = np.arange(len(actions)), np.flatnonzero(~starts)
        ages = rows - np.maximum.accumulate(rows * (starts | changes(actions, starts)))
        grips = _AGES * actions + np.minimum(ages, _AGES - 1)
        marks = np.eye(actions.max() + 1, dtype=np.float32)[:, actions]
        repeats = actions[now] == actions[now - 1]
        taken, before = (np.ascontiguousarray(marks[:, each]) for each in (now, now - 1))
        return Track(actions[now], repeats, grips[now - 1], taken, before)


def fit_habits(track: Track, lines: Singles, bends: Singles, hold: float) -> tuple[float, int]:
    """The cost of the best fit in nats, and the rows that its softmax alone gets wrong.

    Newton steps on the weights alternate with expectation-maximisation of the habits.
    """
    states = np.vstack([np.ones((1, len(track.actions)), np.float32), lines, bends])
    ridge = np.repeat([_LINE_RIDGE, _BEND_RIDGE], [1 + len(lines), len(bends)])
    count, grips = len(track.taken), track.grips
    holds, slips = np.full(len(grips), hold), 0.05

    def chances_at(weights: Floats) -> tuple[Singles, Singles]:
        scores = weights.astype(np.float32) @ states
        chances = np.exp(np.maximum(scores - scores.max(axis=0), -25))
        chances /= chances.sum(axis=0)
        return chances, (chances * track.taken).sum(axis=0)

    def likelihood(meant: Singles) -> Floats:
        decided = slips / count + (1 - slips) * meant
        return np.asarray(holds * track.repeats + (1 - holds) * decided)

    def cost(weights: Floats, meant: Singles) -> float:
        return float((weights**2 @ ridge).sum() / 2 - np.log(likelihood(meant)).sum())

    weights = np.zeros((count, len(states)))
    chances, meant = chances_at(weights)
    for step in range(_STEPS):
        # Until the weights say something, holding would explain every row.
        for _ in range(3 if step > 1 else 0):
            whole = likelihood(meant)
            held = holds * track.repeats / whole
            slips = max(1e-3, ((1 - holds) * slips / count / whole).sum() / (1 - held).sum())
            shares = (np.bincount(grips, held) + held.mean() / 2) / (np.bincount(grips) + 0.5)
            holds = np.minimum(shares, 1 - 1e-6)[grips]
        trust = ((1 - holds) * (1 - slips) * meant / likelihood(meant)).astype(np.float32)
        slope = ((track.taken - chances) * trust) @ states.T - ridge * weights
        curvature = _curvature(states, chances, trust)
        curvature += np.diag(np.tile(ridge, count) + 1e-5 * curvature.diagonal())
        move = np.linalg.solve(curvature, slope.ravel()).reshape(weights.shape)
        least = cost(weights, meant)
        for trial in (weights + length * move for length in (2.0, 1.0, 0.3)):
            if cost(trial, (found := chances_at(trial))[1]) < least:
                weights, (chances, meant) = trial, found
                break
    return cost(weights, meant), int((chances.argmax(axis=0) != track.actions).sum())


def _curvature(states: Singles, chances: Singles, trust: Singles) -> Floats:
    unsure = np.flatnonzero(trust * (1 - chances.max(axis=0)) > 1e-4)
    scaled = states[:, unsure] * np.sqrt(trust[unsure])
    spread = chances[:, None, unsure] * scaled
    flat = spread.reshape(len(chances) * len(states), len(unsure))
    curvature: Floats = -(flat @ flat.T).astype(float)
    for action, own in enumerate(spread):
        block = slice(action * len(states), (action + 1) * len(states))
        curvature[block, block] += own @ scaled.T
    return curvature
