"""A state machine with a mode for each act, and running one through episodes on its own choices."""

from bisect import bisect_left
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

import numpy as np

from ...arrays import Ints
from .checks import Check, OwnPast, holds, size_of
from .episodes import Episodes


class Exit(NamedTuple):
    """A way out of a mode, which is open while all its checks hold."""

    to: int
    checks: tuple[Check, ...]


class Machine(NamedTuple):
    """Each mode's exits, of which the first open one is taken."""

    start: int
    exits: tuple[tuple[Exit, ...], ...]

    @property
    def checks(self) -> Iterator[Check]:
        return (check for exits in self.exits for each in exits for check in each.checks)

    @property
    def size(self) -> float:
        return sum(map(len, self.exits)) / 2 + size_of([*self.checks])

    def with_exits(self, mode: int, exits: tuple[Exit, ...]) -> "Machine":
        return self._replace(exits=(*self.exits[:mode], exits, *self.exits[mode + 1 :]))


class _Way(NamedTuple):
    """An exit, with the next row on which its checks of the world hold, for each row."""

    to: int
    next_open: list[int]
    after: float
    own: list[tuple[str, int, int, bool, float]]


class FreeRun:
    """Runs machines on their own choices, quickly, by leaping from one change to the next."""

    def __init__(self, episodes: Episodes) -> None:
        self.episodes = episodes
        firsts = np.flatnonzero(episodes.time.starts)
        self._episodes = list(zip(firsts.tolist(), episodes.ends[firsts].tolist(), strict=True))
        self._now: list[float] = episodes.time.now.tolist()
        self._open: dict[frozenset[Check], list[int]] = {}

    def modes(self, machine: Machine) -> Ints:
        ways, now = [[*map(self._way, exits)] for exits in machine.exits], self._now
        visited, entries = [], []
        for first, end in self._episodes:
            mode, came, row, soonest = machine.start, -1, first, first
            entered = now[first]
            # For each mode: when it was left, its steps so far, and all modes' as it was left.
            left, steps = [-inf] * len(ways), [0] * len(ways)
            steps_then = [steps] * len(ways)
            while row < end:
                visited.append(mode)
                entries.append(row)
                leaves, to = end, -1
                for target, next_open, after, own in ways[mode]:
                    # The rows from `low` up to `high` pass every check of the NPC's own past.
                    low = bisect_left(now, entered + after, soonest, end) if after else soonest
                    high = leaves
                    for kind, other, reset, above, cut in own:
                        if kind == "came":
                            reached = first if came == other else end
                        elif kind == "count":
                            count = 0 if reset == mode else steps[other] - steps_then[reset][other]
                            due = int(cut) - count
                            reached = first if due <= 0 else row + due if other == mode else end
                        elif other == mode:
                            reached = end
                        else:
                            reached = bisect_left(now, left[other] + cut, first, end)
                        if above:
                            low = max(low, reached)
                        else:
                            high = min(high, reached)
                    if low < high and next_open[low] < high:
                        leaves, to = next_open[low], target
                if row < leaves < end:
                    steps = steps.copy()
                    steps[mode] += leaves - row
                    left[mode], steps_then[mode] = now[leaves], steps
                came, mode, row, soonest = mode, to, leaves, leaves + 1
                entered = now[row] if row < end else 0.0
        return np.repeat(visited, np.diff(entries, append=len(now)))

    def _way(self, way: Exit) -> _Way:
        seen = frozenset(c for c in way.checks if not isinstance(c.signal, OwnPast))
        if seen not in self._open:
            if len(self._open) > 100:
                self._open.clear()
            rows = len(self.episodes)
            places = np.arange(rows)
            for check in seen:
                places = np.where(holds(self.episodes, check), places, rows)
            self._open[seen] = np.minimum.accumulate(places[::-1])[::-1].tolist()
        own = [
            (signal.kind, signal.mode, signal.reset, above, cut)
            for signal, above, cut in way.checks
            if isinstance(signal, OwnPast)
        ]
        after = max((cut for kind, *_, cut in own if kind == "age"), default=0.0)
        return _Way(way.to, self._open[seen], after, [each for each in own if each[0] != "age"])
