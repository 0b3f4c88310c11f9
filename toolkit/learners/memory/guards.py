"""Proposing each mode's exits, from the moments at which the player changed its act.

Within a mode every row is a chance to leave. A guard is grown check by check, for as long as a
check makes the player's changes likelier by more than it costs to write down.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, latest
from ...fit.rates import entropy
from ...formula.timers import over_time
from .checks import AGE, Check, OwnPast, Signal, parting, size_of
from .episodes import Episodes, Ranked, steady
from .machine import Exit, Machine

_MOST_EXITS, _MOST_CHECKS = 6, 4


class _Guard(NamedTuple):
    """Checks that must all hold. `gain` is in nats, net of its price; it is open on `rows`."""

    gain: float
    checks: tuple[Check, ...]
    rows: Ints


def own_past(episodes: Episodes, counts: bool) -> dict[Signal, Ranked]:
    """What the player knew on each row of its own earlier acts."""
    meant, time = episodes.meant, episodes.time
    last = over_time("last", meant, time)
    age = over_time("lasted", meant, time)
    found = {AGE: age}
    for mode in range(len(episodes.acts)):
        since = over_time("since", last == mode, time)
        found[OwnPast("since", mode)] = since
        found[OwnPast("came", mode)] = 1.0 * ((since <= age) & (last != mode))
    if counts:
        found |= dict(_counts(last, time.starts, len(episodes.acts)))
    return {signal: Ranked.of(steady(column)) for signal, column in found.items()}


def _counts(last: Ints, starts: Bools, kinds: int) -> Iterator[tuple[OwnPast, Floats]]:
    """Tallies that mostly stand at one number when they are reset, as shots do at a reload."""
    for reset in range(kinds):
        zeroed = latest(starts | (last == reset))
        moments = np.flatnonzero((last[1:] == reset) & (last[:-1] != reset))
        for mode in set(range(kinds)) - {reset} if len(moments) >= 8 else ():
            steps = np.cumsum(last == mode)
            visits = np.cumsum((last == mode) & (np.roll(last, 1) != mode))
            steps, visits = steps - steps[zeroed], visits - visits[zeroed]
            is_alike = np.bincount(steps[moments]).max() > len(moments) / 2
            if is_alike and np.median(visits[moments]) > 1:
                yield OwnPast("count", mode, reset), steps.astype(float)


class Chances:
    """The rows on which the player could have changed its act, with every signal on each."""

    def __init__(
        self, episodes: Episodes, signals: dict[Signal, Ranked], known: Collection[Check] = ()
    ) -> None:
        self.episodes, self.signals, self.names = episodes, signals, list(signals)
        rows, self.known = len(episodes), [*known, *(c.opposite for c in known if c.signal != AGE)]
        # Each signal's ranks have a range of their own, so that one search serves them all.
        self.floors = np.arange(len(signals), dtype=np.int32)[:, None] * np.int32(rows)
        self.keys = np.array([each.ranks for each in signals.values()], np.int32) + self.floors
        self.passed = np.array([self.holds(check) for check in self.known], bool).reshape(-1, rows)
        self._prices = {x: episodes.price * size_of([Check(x, True, 0)]) for x in signals}
        self._known_price, prices = episodes.price / 2, np.array([*self._prices.values()])
        # By side (below, above) and signal. A mode can wait for an age, but not stay under one.
        self.prices = np.array([np.where([s == AGE for s in signals], np.inf, prices), prices])
        steps = np.arange(rows + 1)
        self._xlogx = steps * np.log(steps.clip(1))

    def holds(self, check: Check) -> Bools:
        values, ranks = self.signals[check.signal]
        return check.on(values)[ranks]

    def in_mode(self, mode: int) -> Ints:
        episodes = self.episodes
        return np.flatnonzero(episodes.sure & ~episodes.time.starts & (self.before == mode))

    @cached_property
    def before(self) -> Ints:
        return np.roll(self.episodes.meant, 1)

    def machine(self) -> Machine:
        episodes = self.episodes
        start = int(np.bincount(episodes.meant[episodes.time.starts]).argmax())
        exits = tuple(
            tuple(self._with_usual_waits(mode, way) for way in self._exits(mode))
            for mode in range(len(episodes.acts))
        )
        # Exits come before the act, so a mode that is always left at once could not act first.
        return Machine(next((way.to for way in exits[start] if not way.checks), start), exits)

    def _with_usual_waits(self, mode: int, way: Exit) -> Exit:
        """Give each wait the player's median length. As it was grown, it has the shortest.

        Running free, a wait that is too short is soon made up for by the next, and both stay wrong.
        """
        rows, now = self.in_mode(mode), self.episodes.time.now
        rows, checks = rows[self.episodes.meant[rows] == way.to], []
        # For each check and change, the last row on which the check failed.
        failed = np.array([latest(~self.holds(check))[rows] for check in way.checks])
        for at, check in enumerate(way.checks):
            if isinstance(check.signal, OwnPast) and check.signal.kind in ("age", "since"):
                values, ranks = self.signals[check.signal]
                ended = rows[(failed.argmax(axis=0) == at) & (failed[at] < rows)]
                # Each wait ran out between the row of its change and the one before.
                waits = values[ranks[ended]] - (now[ended] - now[ended - 1]) / 2
                place = int(np.searchsorted(values, np.median(waits))) if len(ended) else 0
                if check.above and place:
                    check = check._replace(cut=parting(values, *values[place - 1 : place + 1]))
            checks.append(check)
        return Exit(way.to, tuple(checks))

    def sharpness(self) -> float:
        """The share of the changes' entropy that single checks explain. It peaks at the lag."""
        total = doubt = 0.0
        for mode in range(len(self.episodes.acts)):
            rows = self.in_mode(mode)
            everyone = self._sorted(rows)
            for target in self._targets(mode, rows):
                wanted = self.episodes.meant == target
                whole = int(wanted[rows].sum()), len(rows)
                total += max(0.0, self._cut_gains(rows, wanted, whole, everyone)[0].max())
                doubt += entropy(*whole)
        return total / max(doubt, 1)

    def _targets(self, mode: int, rows: Ints) -> list[int]:
        counts = np.bincount(self.episodes.meant[rows])
        return [to for to in np.flatnonzero(counts > 1).tolist() if to != mode]

    def _exits(self, mode: int) -> tuple[Exit, ...]:
        """Grow a mode's exits: the surest guard first, and the rest on the rows that it leaves."""
        rows, meant = self.in_mode(mode), self.episodes.meant
        exits: list[Exit] = []
        targets = self._targets(mode, rows)
        while len(exits) < _MOST_EXITS:
            everyone, left = self._sorted(rows), self._targets(mode, rows)
            guards = {to: self._grown(rows, meant == to, everyone) for to in targets if to in left}
            hits = {to: int((meant[each.rows] == to).sum()) for to, each in guards.items()}
            rates = {to: hits[to] / (len(each.rows) + 2) for to, each in guards.items()}
            if not (targets := [to for to in guards if guards[to].gain > 0]):
                break
            to = max(targets, key=rates.__getitem__)
            exits.append(Exit(to, guards[to].checks))
            rows = np.setdiff1d(rows, guards[to].rows, assume_unique=True)
        usual = [to for to in self._targets(mode, rows) if np.mean(meant[rows] == to) > 0.5]
        return (*exits, *(Exit(to, ()) for to in usual))

    def _grown(self, rows: Ints, wanted: Bools, everyone: Ints) -> _Guard:
        whole = int(wanted[rows].sum()), len(rows)

        def narrowed(guard: _Guard) -> _Guard:
            if not 0 < wanted[guard.rows].sum() < len(guard.rows):
                return guard
            ordered = self._sorted(guard.rows) if guard.checks else everyone
            check = self._best_check(guard.rows, wanted, whole, ordered)
            return guard_of((*guard.checks, check), guard.rows[self.holds(check)[guard.rows]])

        def guard_of(checks: Sequence[Check], open_rows: Ints | None = None) -> _Guard:
            if open_rows is None:
                open_rows = rows
                for check in checks:
                    open_rows = open_rows[self.holds(check)[open_rows]]
            price = sum(map(self._price, checks))
            gain = float(self._gain(wanted[open_rows].sum(), len(open_rows), *whole))
            return _Guard(gain - price, tuple(checks), open_rows)

        best = narrowed(guard_of(()))
        while len(best.checks) < _MOST_CHECKS and (longer := narrowed(best)).gain > best.gain:
            best = longer
        # An early check was chosen without the later ones, which may have made it a poor one.
        for check in best.checks[:-1]:
            rest = guard_of([each for each in best.checks if each != check])
            best = max(rest, best, narrowed(rest), key=lambda guard: guard.gain)
        return best

    def _price(self, check: Check) -> float:
        return self._known_price if check in self.known else self._prices[check.signal]

    def _best_check(
        self, rows: Ints, wanted: Bools, whole: tuple[int, int], ordered: Ints
    ) -> Check:
        gains, edges = self._cut_gains(rows, wanted, whole, ordered)
        if self.known:
            passed = self.passed[:, rows]
            known = self._gain(passed[:, wanted[rows]].sum(axis=1), passed.sum(axis=1), *whole)
            if known.max() - self._known_price > gains.max():
                return self.known[int(known.argmax())]
        above, index, place = map(int, np.unravel_index(gains.argmax(), gains.shape))
        edge = edges[above, index, place].clip(index * len(rows) + 1, (index + 1) * len(rows) - 1)
        values = self.signals[self.names[index]].values
        low, high = values[ordered[edge - 1 : edge + 1] - self.floors[index]].tolist()
        cut = parting(values, low, high) if low < high else high
        return Check(self.names[index], bool(above), cut)

    def _cut_gains(
        self, rows: Ints, wanted: Bools, whole: tuple[int, int], ordered: Ints
    ) -> tuple[Floats, Ints]:
        """The gain of a cut at each change's own value, and that cut's place in `ordered`.

        The axes of both are the side (below, above), the signal and the change.
        """
        changes = self._sorted(rows[wanted[rows]])
        count, signals = len(changes) // len(self.names), np.arange(len(self.names))[:, None]
        tried = changes.reshape(len(signals), count)
        if count > 64:
            # The cuts that matter most lie near either end.
            ends = np.geomspace(1, count / 2, 24).astype(np.intp) - 1
            tried = tried[:, np.unique([ends, count - 1 - ends])]
        edges = np.array([np.searchsorted(ordered, tried, side) for side in _SIDES])
        hits = (
            np.array([np.searchsorted(changes, tried, side) for side in _SIDES]) - signals * count
        )
        opened = edges - signals * len(rows)
        hits[1], opened[1] = count - hits[1], len(rows) - opened[1]
        return self._gain(hits, opened, *whole) - self.prices[:, :, None], edges

    def _sorted(self, rows: Ints) -> Ints:
        return np.sort(self.keys.take(rows, axis=1), axis=1).ravel()

    def _gain(self, hits: Any, opened: Any, changes: int, rows: int) -> Floats:
        def cost(some: Any, every: Any) -> Any:
            return self._xlogx[every] - self._xlogx[some] - self._xlogx[every - some]

        gain = cost(changes, rows) - cost(hits, opened) - cost(changes - hits, rows - opened)
        return np.where(hits * rows > changes * opened, gain, 0.0)


_SIDES: tuple[Any, Any] = ("right", "left")
