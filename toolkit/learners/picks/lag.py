"""How late the player picks, going by a pick that was learned at no lag."""

import numpy as np

from ...arrays import latest
from ...brain.picks.model import Crowd
from ...brain.scores.model import ScoreBrain
from ...logs.lists import NOBODY
from ..player.lag import longest_lag
from ..training import TrainingSet

_STANDARD_ERRORS = 4.0


def pick_lag(training: TrainingSet, crowd: Crowd) -> int:
    """Find how many rows late the player picks: 0 unless a lag is clear."""
    log, longest = training.log, longest_lag(training.log)
    ages = np.arange(len(log)) - latest(log.starts)
    now = np.flatnonzero(ages >= longest)
    picked = ScoreBrain(**training.shared(), scores={}, crowd=crowd).picked(log)
    if not picked:
        return 0
    logged = np.array([np.nan_to_num(log.column(name).values, nan=NOBODY) for name in picked])
    own = np.array([*picked.values()])
    right = [logged[:, now] == own[:, now - lag] for lag in range(longest + 1)]
    best = int(np.argmax([each.sum() for each in right]))
    mended = int(right[best].sum() - right[0].sum())
    by_chance = _STANDARD_ERRORS * np.sqrt(np.count_nonzero(right[best] != right[0]))
    return best if mended > by_chance else 0
