"""A small model of a player who holds keys and slips, for telling a lag from those habits.

On each row the player keeps the last action, with a chance that depends on the action and on how
long it has lasted. Otherwise it slips to any action, or else chooses by a softmax of the state.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints, Singles
from ..fit.choices import Choices
from ..fit.weights import pull_cost, solve
from ..logs.timing import run_ages

_AGES = 32
_TURNS = 18
# A turn takes about one Newton step, and the last turn gains less than this share of the cost.
_TOLERANCE, _SETTLED = 0.03, 0.001
# A small column needs a large weight, which costs more. So of two fits, the straighter wins.
_LINE_SCALE, _BEND_SCALE = 5.0, 0.3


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
        now = np.flatnonzero(~starts)
        grips = _AGES * actions + np.minimum(run_ages(actions, starts), _AGES - 1)
        marks = np.eye(actions.max() + 1, dtype=np.float32)[:, actions]
        repeats = actions[now] == actions[now - 1]
        taken, before = (np.ascontiguousarray(marks[:, each]) for each in (now, now - 1))
        return Track(actions[now], repeats, grips[now - 1], taken, before)


def fit_habits(track: Track, lines: Singles, bends: Singles, hold: float) -> tuple[float, int]:
    """The cost of the best fit in nats, and the rows that its softmax alone gets wrong.

    It is found by expectation-maximisation: rows that were held or slips say less about the state.
    """
    count, rows, grips = len(track.taken), len(track.actions), track.grips
    states = np.vstack([np.ones((1, rows), np.float32), lines]) * _LINE_SCALE
    states = np.vstack([states, bends * _BEND_SCALE])
    # The commonest action scores 0, and each of the others has a weight for each column.
    columns = np.tile(states, (count - 1, 1))
    signs = np.repeat(np.eye(count, dtype=np.float32)[1:], len(states), axis=0)
    plain, offsets = Choices.of(count, track.actions, slips=0.0), np.zeros((count, 1), np.float32)
    weights, meant = np.zeros(len(columns)), np.full(rows, 1 / count)
    holds, slips, cost = np.full(rows, hold), 0.05, np.inf

    def likelihood() -> Floats:
        decided = slips / count + (1 - slips) * meant
        return np.asarray(holds * track.repeats + (1 - holds) * decided)

    for turn in range(_TURNS):
        trust = ((1 - holds) * (1 - slips) * meant / likelihood()).astype(np.float32)
        loss = replace(plain, amounts=trust)
        found = solve(loss, columns, signs, offsets, weights, _TOLERANCE * trust.sum())
        weights, scores = found.weights, found.verdict.scores
        meant = np.exp(-plain.judge(scores).surprises)
        for _ in range(2 if turn else 0):
            whole = likelihood()
            held = holds * track.repeats / whole
            slips = max(1e-3, ((1 - holds) * slips / count / whole).sum() / (1 - held).sum())
            shares = (np.bincount(grips, held) + held.mean() / 2) / (np.bincount(grips) + 0.5)
            holds = np.minimum(shares, 1 - 1e-6)[grips]
        before, cost = cost, pull_cost(weights) - float(np.log(likelihood()).sum())
        if before - cost < _SETTLED * cost:
            break
    return cost, int((scores.argmax(axis=0) != track.actions).sum())
