"""Comparing brains by running each on its own earlier choices."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Ints
from ...brain.model import Brain
from ...fit.calibration import (
    ACTS_BY_CHANCE,
    LEAST_MEMORY_GAIN,
    LEAST_MENDED,
    MEMORY_ERRORS,
    PART_PRICE,
)
from ...logs.labels import match_actions
from ...logs.timing import changes
from .episodes import Episodes

_STRETCHES = 20


class RolloutScore(NamedTuple):
    """The share of mistakes, in all and by stretch, and that of the player's changes made too."""

    wrong: float
    by_stretch: list[float]
    at_changes: float
    size: int

    @property
    def cost(self) -> float:
        return self.wrong + PART_PRICE * self.size


def rollout(
    episodes: Episodes, chosen: Ints, size: int, as_logged: Ints | None = None
) -> RolloutScore:
    wrong = (episodes.stakes * (chosen != episodes.shown))[episodes.counted]
    moments = np.flatnonzero(changes(episodes.meant, episodes.time.starts) & episodes.sure)
    # The player may have been quick for once. What follows the logged change could be its echo.
    later = np.minimum(
        moments[:, None] + np.arange(1 + episodes.jitter // 2), episodes.acted[moments, None]
    )
    acts = chosen if as_logged is None else as_logged
    made = (acts[later] == episodes.shown[moments, None]).any(axis=1)
    by_stretch = [float(np.sum(each)) / len(wrong) for each in np.array_split(wrong, _STRETCHES)]
    return RolloutScore(sum(by_stretch), by_stretch, float(made.sum() / max(len(made), 1)), size)


def acts_of(brain: Brain, episodes: Episodes, as_logged: bool = False) -> Ints:
    """The shown act wherever the brain takes it too, and -1 elsewhere."""
    log = episodes.lagged_training.log
    chosen = brain.choose_as_logged(log) if as_logged else brain.choose(log)
    right: Bools = np.ones(len(log), dtype=bool)
    for name, actions in brain.decisions.items():
        right &= chosen[name] == match_actions(log.column(name), actions)
    return np.where(right, episodes.shown, -1)


def foresees(new: RolloutScore, old: RolloutScore) -> bool:
    """Whether a brain also gains at the moments of change, which a mere echo never does."""
    enough = min(old.at_changes + (old.wrong - new.wrong) / 4, max(0.75, old.at_changes - 0.1))
    return new.at_changes >= enough


def is_clearly_better(new: RolloutScore, old: RolloutScore, episodes: Episodes, parts: int) -> bool:
    """Whether `new` is clearly better, or as good and much shorter.

    `parts` counts what was searched for to tell the time.
    """
    gain = max(old.wrong - new.wrong, old.cost - new.cost)
    if gain < LEAST_MEMORY_GAIN or new.wrong > old.wrong + PART_PRICE or not foresees(new, old):
        return False
    acts = np.count_nonzero(changes(episodes.meant, episodes.time.starts) & episodes.counted)
    if new.wrong < old.wrong / 2 and acts > 3 * parts:
        return True
    spread = np.std(np.subtract(old.by_stretch, new.by_stretch)) * _STRETCHES**0.5
    doubts = LEAST_MENDED * old.wrong, MEMORY_ERRORS * spread, ACTS_BY_CHANCE * parts / (acts + 1)
    return bool(gain > max(doubts))
