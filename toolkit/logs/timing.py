"""A log's order in time, and pairing each action with an earlier state."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Ints
from ..errors import NpcsmithError, OptionError
from .log import Log


def changes(actions: Ints, starts: Bools) -> Bools:
    """True where the action is not that of the row before, in the same episode."""
    return np.asarray((actions != np.roll(actions, 1)) & ~starts)


def comes_back(actions: Ints, starts: Bools) -> bool:
    """Whether actions recur within episodes, as they cannot in a log that is sorted by action."""
    runs = starts | changes(actions, starts)
    firsts = np.stack([np.cumsum(starts)[runs], actions[runs]])
    return bool(firsts.shape[1] - np.unique(firsts, axis=1).shape[1] >= 10)


def stretches(rows: int, most: int) -> Ints:
    """Every row, or else `most` of them in long stretches from all over the log."""
    if rows <= most:
        return np.arange(rows)
    firsts = np.linspace(0, rows - most // 8, 8).astype(np.intp)
    return (firsts[:, None] + np.arange(most // 8)).ravel()


def with_a_future(log: Log, lag: int) -> Ints:
    """The rows that have another `lag` rows later in their episode."""
    runs = np.cumsum(log.starts)
    return np.flatnonzero(runs[lag:] == runs[: max(len(runs) - lag, 0)])


def lagged(log: Log, actions: Sequence[str], lag: int) -> Log:
    """Each row's `actions` columns, beside the other columns from `lag` rows earlier.

    Name the reward column among `actions`, since it moves with them. The first `lag` actions of
    each episode have no such state and are left out.
    """
    if lag < 0:
        raise OptionError(f"--lag counts rows back, so it cannot be {lag}. Use 0 or more.")
    if lag == 0:
        return log
    earlier = with_a_future(log, lag)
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
