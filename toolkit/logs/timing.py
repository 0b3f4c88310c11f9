"""Pairing each action with an earlier state."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import NpcsmithError, OptionError
from .log import Log


def lagged(log: Log, actions: Sequence[str], lag: int) -> Log:
    """Each row's `actions` columns, beside the other columns from `lag` rows earlier.

    Name the reward column among `actions`, since it moves with them. The first `lag` actions of
    each episode have no such state and are left out.
    """
    if lag < 0:
        raise OptionError(f"--lag counts rows back, so it cannot be {lag}. Use 0 or more.")
    if lag == 0:
        return log
    runs = np.cumsum(log.starts)
    earlier = np.flatnonzero(runs[lag:] == runs[:-lag])
    if not len(earlier):
        raise NpcsmithError(
            f"{log.source}: --lag {lag} leaves no rows, because no episode is longer than that. "
            "Use a smaller lag, or check that each episode's rows are together."
        )
    states = log.take(earlier)
    moved = {
        name: replace(log.column(name), values=log.column(name).values[earlier + lag])
        for name in actions
    }
    return replace(states, columns={**states.columns, **moved}, origin=None)
