"""Searching for the state machine that runs best through the episodes."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from ...arrays import Ints
from ...fit.calibration import CHECK_PRICE, LAG_FLAT_SHARE, LAG_PEAK, LAG_PEAK_SHARE
from ...formula.tree import Formula
from ..conditions import all_of
from ..player.lag import Reaction
from .checks import Check, OwnPast, Signal, formula_of, is_timed, plain_events, timers_on
from .episodes import Episodes, Ranked
from .guards import Chances, own_past
from .local_search import cost, tidied, tuned
from .machine import FreeRun, Machine

_TURNS = 4


def price_of_a_check(episodes: Episodes) -> float:
    return max(2.0, CHECK_PRICE * int(episodes.counted.sum()))


def sharpest_lag(unlagged: Episodes) -> tuple[float, bool]:
    """The lag at which what the player sees best foretells the very row of each change, and
    whether it stands out. It does if a sharp rule is followed after a steady time."""
    signals: dict[Signal, Ranked] = {each: unlagged.ranked(each) for each in unlagged.sights}
    found: list[float] = []
    for lag in unlagged.lags:
        found.append(Chances(unlagged.at_lag(lag), signals).sharpness())
        best, second = sorted([0.0, *found])[:-3:-1]
        is_clear = best > max(LAG_PEAK * second, second + LAG_PEAK_SHARE)
        if is_clear and best not in found[-4:]:
            break
    # Where all lags do alike, the highest is mere chance.
    return unlagged.lags[int(np.argmax(found)) * (best > found[0] + LAG_FLAT_SHARE)], is_clear


class MachineSearch:
    """Proposes a quick first machine, which `improve` and then `deepen` make better.

    If the player's reaction time varies, guards are proposed at its shortest, when every change
    still has its cause before it. The machine is then judged at the lag that suits it best.
    """

    def __init__(self, unlagged: Episodes, reaction: Reaction, counts: bool) -> None:
        self._varies, self._counts = reaction.shortest is not None, counts
        shortest = reaction.lag if reaction.shortest is None else reaction.shortest
        self._at_lag = cache(unlagged.at_lag)
        self._causal = self._at_lag(shortest)
        self.run, self.price = FreeRun(self._causal), price_of_a_check(self._causal)
        self._own = own_past(self._causal, counts)
        self.machine = self._proposed(self._causal, timers_on(plain_events(unlagged)), ())
        self._retime()

    @property
    def episodes(self) -> Episodes:
        return self.run.episodes

    @property
    def modes(self) -> Ints:
        return self.run.modes(self.machine)

    @property
    def cost(self) -> float:
        return cost(self.run, self.machine, self.price) / int(self.episodes.counted.sum())

    def improve(self) -> None:
        self.machine = tuned(self.run, self.machine, self._own, self.price, rounds=1)
        self._retime()

    def deepen(self, timers: Sequence[Formula], is_brief: bool) -> None:
        """Propose afresh, now with timers on the guards found and with their checks made cheap."""
        for _ in range(1 if is_brief else _TURNS):
            episodes = min(self._causal, self.episodes, key=lambda each: each.lag)
            more = [*timers, *timers_on(self._events())]
            fresh = self._proposed(episodes, more, dict.fromkeys(self.machine.checks))
            fresh = tuned(self.run, fresh, self._own, self.price, rounds=1)
            if cost(self.run, fresh, self.price) >= cost(self.run, self.machine, self.price):
                break
            self.machine = fresh
            self._retime()
        if self._varies and not is_brief:
            self._shorten_lag()
        machine = tuned(self.run, self.machine, self._own, self.price, rounds=1 if is_brief else 3)
        self.machine = tuned(self.run, tidied(self.run, machine, self.price), {}, self.price, 0)

    def _retime(self) -> None:
        if self._varies:
            modes, tries = self.modes, map(self._at_lag, self.episodes.lags)
            best = min(tries, key=lambda each: each.mistakes(modes) / max(each.counted.sum(), 1))
            self.run = self.run if best is self.episodes else FreeRun(best)

    def _shorten_lag(self) -> None:
        """Take a shorter lag, with other numbers, for as long as that costs less than a check.

        A longer lag and earlier thresholds explain a log much alike, but would make the NPC turn
        back before it gets to where the player did.
        """
        for lag in reversed([each for each in self.episodes.lags if each < self.episodes.lag]):
            run = FreeRun(self._at_lag(lag))
            machine = tuned(run, self.machine, self._own, self.price, rounds=1)
            if (
                cost(run, machine, self.price)
                > cost(self.run, self.machine, self.price) + self.price
            ):
                break
            self.run, self.machine = run, machine

    def _proposed(
        self, episodes: Episodes, timers: Iterable[Formula], known: Collection[Check]
    ) -> Machine:
        signals = self._own | ({} if episodes is self._causal else own_past(episodes, self._counts))
        self._own = signals | self._own
        for each in (*episodes.sights, *(check.signal for check in known), *timers):
            if not isinstance(each, OwnPast):
                signals[each] = episodes.ranked(each)
        return Chances(episodes, signals, known).machine()

    def _events(self) -> Iterator[Formula]:
        """What the guards see: each check either way round, and all of a guard's together."""
        for way in (each for exits in self.machine.exits for each in exits):
            guard = [check for check in way.checks if not is_timed(check.signal)]
            for check in guard:
                yield from (formula_of(self.episodes, c) for c in (check, check.opposite))
            if guard:
                yield all_of(formula_of(self.episodes, check) for check in guard)
