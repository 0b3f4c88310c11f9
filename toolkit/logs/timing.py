"""A log's order in time, and pairing each action with an earlier state."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints, commonest, latest
from ..errors import NpcsmithError, OptionError
from .lists import NO_LISTS, ListOptions, pick_as_seen
from .log import Column, Log
from .wording import counted, shown

_FEWEST_TO_TELL, _ENOUGH_TO_TELL = 200, 20_000


def changes(actions: Ints | Bools, starts: Bools) -> Bools:
    """True where the action is not that of the row before, in the same episode."""
    return np.asarray((actions != np.roll(actions, 1)) & ~starts)


def run_starts(actions: Ints | Bools, starts: Bools) -> Bools:
    """True on the first row of each unbroken run of one action."""
    return starts | changes(actions, starts)


def run_ages(actions: Ints, starts: Bools) -> Ints:
    """For each row, how many rows of its run lie before it."""
    return np.arange(len(actions)) - latest(run_starts(actions, starts))


def is_sorted(actions: Ints) -> bool:
    """Whether the rows of each of several actions stand together."""
    return bool(np.count_nonzero(np.diff(actions)) + 1 == len(np.unique(actions)) > 1)


def comes_back(actions: Ints, starts: Bools) -> bool:
    """Whether actions recur within episodes, as they cannot in a log that is sorted by action."""
    runs = run_starts(actions, starts)
    firsts = np.stack([np.cumsum(starts)[runs], actions[runs]])
    return bool(firsts.shape[1] - np.unique(firsts, axis=1).shape[1] >= 10)


def stretches(rows: int, most: int) -> Ints:
    """Every row, or else `most` of them in long stretches from all over the log."""
    if rows <= most:
        return np.arange(rows)
    firsts = np.linspace(0, rows - most // 8, 8).astype(np.intp)
    return (firsts[:, None] + np.arange(most // 8)).ravel()


def is_in_time_order(log: Log, actions: Sequence[str]) -> bool:
    """False for rows that are sorted by action, or that owe nothing to the row before."""
    follows = np.flatnonzero(~log.starts)
    if len(follows) < _FEWEST_TO_TELL:
        return len(log) < 2 * _FEWEST_TO_TELL
    if is_sorted(log.column(actions[0]).as_choice().values):
        return False
    follows = follows[:_ENOUGH_TO_TELL]
    columns = [log.column(name) for name in actions]
    columns += [each for name, each in log.columns.items() if name not in actions]
    # Where every input is dealt afresh, the action may still answer those of the row before.
    acted = _marks(columns[0], follows)
    links = (_marks(x, follows - 1) @ np.vstack([_marks(x, follows), acted]).T for x in columns)
    return any(np.abs(each).max() > 4.5 * len(follows) ** 0.5 for each in links)


def _marks(column: Column, rows: Ints) -> Floats:
    """Some true-or-false views of a column, in standard units."""
    values = np.nan_to_num(column.values[rows])
    if column.kind == "text":
        marks = values == commonest(values, 4)[:, None]
    else:
        marks = np.array([values > np.median(values), values < np.median(values)])
    return np.asarray((marks - marks.mean(axis=1)[:, None]) / (marks.std(axis=1)[:, None] + 1e-9))


def times(log: Log, clock: str) -> Floats:
    """The clock on each row."""
    column = log.column(clock)
    if column.kind != "number" or not np.isfinite(column.values).all():
        raise NpcsmithError(
            f"{log.source}: the clock {shown(clock)} must hold a number on every row. "
            "Log the game's time in seconds."
        )
    return running_forwards(log, clock, column.values)


def running_forwards(log: Log, clock: str, now: Floats) -> Floats:
    for row in runs_back(now, log.starts)[:1].tolist():
        raise NpcsmithError(
            f"{log.source}: the clock {shown(clock)} runs backwards after "
            f"{counted(row + 1, 'row')}, from {now[row]:.10g} to {now[row + 1]:.10g}. Put the rows "
            "in time order or, if a new game begins there, name the episode column: with "
            '`learn --episode`, or in the brain as episode = "COLUMN" under [log].'
        )
    return elapsed(now, log.starts)


def runs_back(now: Floats, starts: Bools) -> Ints:
    """The rows after which a clock falls within an episode, and does not simply start again."""
    falls = np.flatnonzero((np.diff(now) < 0) & ~starts[1:])
    above = now - now.min(initial=np.inf)
    return falls[above[falls + 1] > above[falls] / 10] if len(falls) < len(now) / 3 else falls


def elapsed(clock: Floats, starts: Bools, is_delta: bool = False) -> Floats:
    """An NPC's own time: the sum of a delta, or a clock that goes on from where it restarted.

    brain/lowering/situation.py adds up the same numbers in the same order.
    """
    parts = (clock if is_delta else np.where(starts, 0, np.roll(clock, 1)) - clock).clip(0)
    if parts.any():
        parts = np.concatenate([*map(np.cumsum, np.split(parts, np.flatnonzero(starts)))])
    return np.asarray(parts if is_delta else clock + parts)


def usual_step(log: Log, clock: str | None) -> float:
    """The time from one row to the next."""
    if clock is None:
        return 1
    steps = np.diff(times(log, clock))[~log.starts[1:]]
    if not steps.any():
        raise NpcsmithError(
            f"{log.source}: the clock {shown(clock)} never moves within an episode. "
            "Name the column with the game's time as the clock."
        )
    return usual_length(steps)


def usual_length(steps: Floats) -> float:
    """The mean step, long gaps aside."""
    return float(steps[steps <= 5 * np.median(steps[steps > 0])].mean())


def in_clock_units(rows: float, step: float) -> float:
    return rows if step == 1 else float(f"{rows * step:.3g}")


def paired_rows(log: Log, lag: float, clock: str | None = None) -> tuple[Ints, Ints]:
    """The rows whose episode goes on for `lag`, and for each the row nearest to that time."""
    episodes = np.cumsum(log.starts)
    if clock is None or not lag:
        ahead = int(lag)
        earlier = np.flatnonzero(episodes[ahead:] == episodes[: max(len(episodes) - ahead, 0)])
        return earlier, earlier + ahead
    step = usual_step(log, clock)
    # All episodes on one line of time, with room between them.
    line = np.where(log.starts, 2 * lag + step, np.diff(times(log, clock), prepend=0)).cumsum()
    later = np.searchsorted((line[1:] + line[:-1]) / 2, line + lag)
    is_last = np.roll(log.starts, -1)[later]
    earlier = np.flatnonzero(~is_last | (line + lag < line[later] + step / 2))
    return earlier, later[earlier]


def lagged(
    log: Log,
    actions: Sequence[str],
    lag: float,
    clock: str | None = None,
    shape: ListOptions = NO_LISTS,
) -> Log:
    """Each row's `actions` columns, beside the other columns from `lag` earlier.

    The lag counts rows, or else the units of the `clock`. Name the reward column among `actions`,
    since it moves with them. The first actions of each episode have no such state and are left out.
    """
    if lag < 0:
        raise OptionError(f"--lag counts rows back, so it cannot be {lag}. Use 0 or more.")
    if lag == 0:
        return log
    earlier, later = paired_rows(log, lag, clock)
    if not len(earlier):
        raise NpcsmithError(
            f"{log.source}: a lag of {lag} leaves no rows, because no episode is longer than that. "
            "Use a smaller lag, or check that each episode's rows are together."
        )
    states = log.take(earlier)
    moved = {n: replace(log.column(n), values=log.column(n).values[later]) for n in actions}
    for name in moved.keys() & shape.picks.keys() if shape.per is None else ():
        slots = pick_as_seen(log, name, shape.picks[name], earlier, later)
        moved[name] = replace(moved[name], values=slots)
    return replace(states, columns={**states.columns, **moved}, origin=None)
