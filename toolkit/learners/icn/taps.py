"""Actions that are pressed for a moment, and so are never the likeliest on any one row."""

from typing import NamedTuple

import numpy as np

from ...arrays import Ints, Reals
from ...fit.loss import Verdict
from ...formula.rounding import cut_between

_MOST_SHARE = 0.05
_LONGEST = 8
# How many times likelier than usual a tap must be at its best moments, unless nearly all taps
# fall there. Otherwise the log does not show when to take it.
_LIFT = 10.0


class Boost(NamedTuple):
    """What to add to a tap's score, and the rest that it needs where the state tells no moment."""

    score: float
    cooldown: int


def brief_actions(chosen: Ints, actions: int) -> list[int]:
    counts = np.bincount(chosen, minlength=actions)
    presses = np.bincount(chosen[np.diff(chosen, prepend=-1) != 0], minlength=actions)
    rare = counts <= np.minimum(_MOST_SHARE * len(chosen), _LONGEST * presses)
    brief = np.flatnonzero(rare & (presses >= 10))
    # Among dozens of equally common moves each is rare, yet none is a break from the usual.
    return list(brief.tolist()) if 2 * counts[brief].sum() < len(chosen) else []


def boost(verdict: Verdict, scores: Reals, action: int) -> Boost | None:
    """What makes the brain take an action as often as the player meant to, if it falls short."""
    amounts = verdict.loss.amounts
    odds = np.exp(np.maximum(verdict.scores - verdict.scores.max(axis=0), -60))
    meant = float(amounts @ (odds[action] / odds.sum(axis=0)))
    behind = np.delete(scores, action, axis=0).max(axis=0) - scores[action]
    levels, groups = np.unique(behind, return_inverse=True)
    taken = np.bincount(groups, amounts).cumsum()
    last = int(np.searchsorted(taken, meant))
    if meant < 5 or amounts[behind < 0].sum() > 0.8 * meant or last + 1 >= len(levels):
        return None
    logged = amounts * (verdict.loss.targets[:, 0] == action)
    caught = logged[groups <= last].sum() / logged.sum()
    if caught / (taken[last] / taken[-1]) < (2 if caught > 0.9 else _LIFT):
        return None
    # A tap often ends its own chance, so the count alone would make the NPC late. It should be
    # sooner than the player half of the time.
    middle = np.searchsorted(np.bincount(groups, logged).cumsum(), logged.sum() / 2)
    last = min(max(last, int(middle)), len(levels) - 2)
    low, high = np.searchsorted(taken, taken[last] * np.array([0.95, 1.05]))
    score = cut_between(float(levels[low]), float(levels[min(high, len(levels) - 1)]))
    excess = taken[last] / meant
    return Boost(score, round(excess) - 1 if excess > 3 else 0)
