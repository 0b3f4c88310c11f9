"""A player who keeps to a target although another has become better, as with a lock-on."""

from dataclasses import replace
from functools import cache

import numpy as np

from ...arrays import Bools, Floats, Ints, latest, run_lengths
from ...brain.picks.model import Pick
from ...brain.picks.scene import Scene
from ...fit.calibration import (
    FEWEST_SWITCHES,
    LONGEST_LAPSE,
    LOYAL_SHARE,
    MARGIN_GAIN,
    MARGIN_MENDED,
)
from ...fit.thresholds import pattern_search
from ...formula.rounding import significant
from ...logs.lists import ABSENT

# The margins to try, as multiples of the likeliest.
_FACTORS = [1.15**power for power in range(-7, 19)]


def picked_last(marks: Floats, rows: Ints, logged: Ints, starts: Bools) -> Bools:
    """Whether each candidate was the last to be picked, slips aside. `marks` tell them apart.

    It is false for all if the player does not keep to a pick.
    """
    who = np.where(logged < 0, np.nan, marks[logged.clip(0)])
    lengths = run_lengths((who != np.roll(who, 1)) | starts)
    is_meant = np.repeat(lengths > LONGEST_LAPSE, lengths)
    is_steady = is_meant.sum() > LOYAL_SHARE * np.count_nonzero(logged >= 0)
    if not is_steady or np.count_nonzero(lengths > LONGEST_LAPSE) < FEWEST_SWITCHES:
        return np.zeros(len(marks), dtype=bool)
    last = who[latest(is_meant | starts | (logged < 0))]
    return np.asarray(marks == np.where(starts, np.nan, np.roll(last, 1))[rows])


def with_best_margin(scene: Scene, pick: Pick, logged: Ints) -> Pick:
    """Tune the margin by letting the pick run on its own picks, or drop it if it mends little.

    Switches are too rare for their odds to tell it.
    """

    @cache
    def misses(margin: float) -> int:
        picked = scene.picked_afresh(replace(pick, margin=margin))
        return int(np.count_nonzero((picked != logged) & (logged != ABSENT)))

    least = MARGIN_GAIN * len(logged)
    if misses(0.0) < least:
        return replace(pick, margin=0.0)
    margins = [significant(float(pick.margin) * each, 2) for each in _FACTORS]
    tried = pattern_search(lambda at: misses(margins[at]), _FACTORS.index(1), len(margins))
    margin = margins[min(tried, key=tried.__getitem__)]
    is_needed = misses(0.0) - misses(margin) > max(MARGIN_MENDED * misses(0.0), least)
    return replace(pick, margin=margin * is_needed)
