"""A player who keeps to a target although another has become better, as with a lock-on."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints, latest, run_lengths
from ...brain.picks.model import Pick
from ...brain.picks.scene import Scene
from ...formula.rounding import significant
from ...logs.lists import ABSENT

# A pick that lasts this many rows or fewer may be a slip.
_SLIP = 3
_FEWEST_SWITCHES, _STAYS = 20, 3


class Trail:
    """Who was picked on each row, by the `marks` that candidates are known by."""

    def __init__(self, marks: Floats, logged: Ints, starts: Bools) -> None:
        who = np.where(logged < 0, np.nan, marks[logged.clip(0)])
        self._is_somebody, self._repeats = logged >= 0, (who == np.roll(who, 1)) & ~starts
        begins = np.flatnonzero(~self._repeats)
        lengths = run_lengths(~self._repeats)
        self._switches = begins[lengths > _SLIP]
        self._is_meant = np.repeat(lengths > _SLIP, lengths)
        # The last pick before each row that was no slip.
        last = latest(self._is_meant | starts | ~self._is_somebody)
        self.before: Floats = np.where(starts, np.nan, np.roll(who[last], 1))

    @property
    def is_steady(self) -> bool:
        is_enough = len(self._switches) >= _FEWEST_SWITCHES
        return is_enough and bool(self._is_meant.sum() > 0.7 * self._is_somebody.sum())

    def telling(self, draws: Floats) -> Bools:
        """Select the switches, the row before each, and a few more: staying on tells little."""
        rows = draws < _STAYS * len(self._switches) / len(draws)
        rows[self._switches] = rows[(self._switches - 1).clip(0)] = True
        return rows & (self._is_meant | ~self._is_somebody)


def misses(scene: Scene, pick: Pick, logged: Ints) -> int:
    """Count the wrong picks of an NPC that lives through the log on its own picks."""
    return int(np.count_nonzero((scene.picked_afresh(pick) != logged) & (logged != ABSENT)))


def with_best_margin(scene: Scene, pick: Pick, logged: Ints) -> Pick:
    """Tune the margin by running the pick. Switches are too rare for their odds to tell it."""
    for factors in (1, 0.5, 2, 4, 10), (1, 0.7, 0.85, 1.2, 1.4):
        tries = [
            replace(pick, margin=significant(float(pick.margin) * each, 2)) for each in factors
        ]
        pick = min(tries, key=lambda each: misses(scene, each, logged))
    return pick
