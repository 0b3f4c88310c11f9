"""How late the player picks, going by a pick that was learned at no lag."""

import numpy as np

from ...arrays import Bools
from ...brain.picks.model import Crowd
from ...brain.scores.model import ScoreBrain
from ...fit.calibration import PICK_LAG_ERRORS
from ...logs.lists import NOBODY
from ..player.lag import best_lag, longest_lag, seen_rows
from ..training import TrainingSet


def pick_lag(training: TrainingSet, crowd: Crowd) -> int:
    """Find how many rows late the player picks: 0 unless a lag is clear."""
    log = training.log
    if not (picked := ScoreBrain(**training.shared(), scores={}, crowd=crowd).picked(log)):
        return 0
    logged = np.array([np.nan_to_num(log.column(name).values, nan=NOBODY) for name in picked])
    own, rows = np.array([*picked.values()]), np.arange(len(log))

    def wrong(lag: int) -> Bools:
        return np.asarray(logged != own[:, seen_rows(log, rows, lag)])

    longest = longest_lag(log)
    best = best_lag(lambda lag: wrong(lag).sum(), longest, guesses=range(longest + 1))
    # McNemar's test.
    by_chance = PICK_LAG_ERRORS * np.sqrt(np.count_nonzero(wrong(best) != wrong(0)))
    return best if wrong(0).sum() - wrong(best).sum() > by_chance else 0
