"""How late the player picks: the lag at which a few lines and bends make the picks likeliest."""

import numpy as np

from ...arrays import Singles
from ...brain.picks.model import Crowd
from ...fit.picks import SCORE, Picks
from ...fit.weights import solve
from ...logs.timing import paired_rows, stretches
from ..geometry.scenes import scene_of
from ..player.lag import likeliest_lag, longest_lag
from ..robust_regression import standardised
from ..training import TrainingSet
from .columns import candidate_readings

# These bound the time.
_CANDIDATES, _FEWEST_ROWS, _PAIRED = 8_000, 400, 8


def pick_lag(training: TrainingSet, crowd: Crowd, name: str, among: str) -> int:
    """Find how many rows late the player makes one pick. It is 0 unless a lag is clear."""
    log, scene = training.log, scene_of(training, crowd)
    people, longest = scene.lists[among], longest_lag(log)
    # Every lag is judged on the same candidates.
    seen = paired_rows(log, longest)[0]
    most = max(_CANDIDATES * len(log) // max(len(people), 1), _FEWEST_ROWS)
    seen = seen[stretches(len(seen), most)]
    kept = np.flatnonzero(np.isin(people.rows, seen))
    if not (longest and len(kept)):
        return 0
    rows, marks, logged = people.rows[kept], people.marks, people.named_by(log.column(name))
    whom = np.where(logged < 0, np.nan, marks[logged.clip(0)])
    picked = marks[kept] == whom[rows + np.arange(longest + 1)[:, None]]
    shares = np.array([np.bincount(rows, each)[rows] for each in picked]) / np.bincount(rows)[rows]

    readings = candidate_readings(training, scene, among, kept, picked[0])
    examples = readings.rows(Picks.of(rows, picked[0]), np.arange(len(kept)), None)
    columns = np.array([*standardised(readings.readable(examples.values).values())])
    if not len(columns):
        return 0
    # The state may change what the player looks for in a candidate.
    is_own = np.diff(columns)[:, np.diff(rows) == 0].any(axis=1)
    fields, shared = columns[is_own][:_PAIRED], columns[~is_own][:_PAIRED]
    columns = np.vstack([columns, *(each * fields for each in shared)])

    def cost(lag: int, states: Singles) -> float:
        # A pick of somebody who had not yet come can only be a slip.
        is_possible = np.isnan(whom[rows + lag]) | (shares[lag] > 0)
        slips = np.count_nonzero(logged[seen + lag] >= 0) - np.count_nonzero(picked[lag])
        loss = Picks.of(rows, picked[lag]).on(slice(None), is_possible.astype(np.float32))
        states = np.vstack([np.ones_like(states[0]), states])
        signs = np.eye(3, dtype=np.float32)[[SCORE] * len(states)]
        fitted = solve(loss, states, signs, examples.offsets, np.zeros(len(states)), 1.0)
        # At the best of many lags, each column gains about a nat by chance.
        return float(fitted.cost - slips * np.log(loss.unheeded.mean()) + len(states) * bool(lag))

    # Where scores drift slowly, least squares can hardly tell one lag from another.
    guesses = (lag for lag in (4, 8, 16) if lag <= longest)
    return likeliest_lag(columns, (picked - shares).astype(np.float32)[:, None], cost, guesses)
