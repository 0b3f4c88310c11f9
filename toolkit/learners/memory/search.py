"""Searching for the state machine that runs best through the episodes."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from heapq import nlargest

from ...arrays import Ints
from ...fit.calibration import LAG_FLAT_SHARE, LAG_PEAK, LAG_PEAK_SHARE
from ...formula.tree import Formula
from ..conditions import all_of
from ..player.lag import Reaction
from .checks import (
    Check,
    OwnPast,
    Signal,
    formula_of,
    is_timed,
    level_events,
    plain_events,
    timers_on,
)
from .episodes import Episodes, Ranked
from .guards import Chances, own_past
from .local_search import Cost, tidied, tuned
from .machine import FreeRun, Machine
from .rollout import Rollout

_TURNS = 4


def sharpest_lag(unlagged: Episodes) -> tuple[float, bool]:
    """The lag at which what the player sees best foretells the very row of each change, and
    whether it stands out. It does if a sharp rule is followed after a steady time."""
    signals: dict[Signal, Ranked] = {each: unlagged.ranked(each) for each in unlagged.sights}
    found: list[float] = []
    for lag in unlagged.lags:
        found.append(Chances(unlagged.at_lag(lag), signals).sharpness())
        best, second = nlargest(2, [0.0, *found])
        is_clear = best > max(LAG_PEAK * second, second + LAG_PEAK_SHARE)
        if is_clear and best not in found[-4:]:
            break
    # Where all lags do alike, the highest is mere chance.
    return unlagged.lags[found.index(best) if best > found[0] + LAG_FLAT_SHARE else 0], is_clear


class MachineSearch:
    """Proposes a quick first machine, which `improve` and then `deepen` make better.

    If the player's reaction time varies, guards are proposed at its shortest, when every change
    still has its cause before it. The machine is then judged at the lag that suits it best.
    """

    def __init__(self, unlagged: Episodes, reaction: Reaction, counts: bool) -> None:
        shortest = reaction.lag if reaction.shortest is None else reaction.shortest
        self.rollout = Rollout.of(unlagged, reaction)
        self._causal, self._run = unlagged.at_lag(shortest), FreeRun(unlagged)
        self._own, self._is_improved = own_past(self._causal, counts), False
        self.machine = self._proposed(timers_on(plain_events(unlagged)))
        self._retime()

    @property
    def episodes(self) -> Episodes:
        return self.rollout.episodes

    @property
    def modes(self) -> Ints:
        return self._run.modes(self.machine)

    @property
    def cost(self) -> float:
        return self._cost(self.machine)

    def improve(self) -> None:
        if not self._is_improved:
            self.machine, self._is_improved = self._tuned(self.machine), True
            self._retime()

    def deepen(self, checks: Sequence[Check]) -> None:
        """Propose afresh, now with more timers: those of these `checks`, of levels, and of the
        guards found. The checks that the guards have already are made cheap."""
        unlagged = self.rollout.unlagged
        timers = [each.signal for each in checks if not isinstance(each.signal, OwnPast)]
        timers = [*timers_on(plain_events(unlagged)), *timers, *timers_on(level_events(unlagged))]
        is_brief = unlagged.training.is_trial
        for _ in range(1 if is_brief else _TURNS):
            more = [*timers, *timers_on(self._events())]
            fresh = self._tuned(self._proposed(more, dict.fromkeys(self.machine.checks)))
            if self._cost(fresh) >= self.cost:
                break
            self.machine = fresh
            self._retime()
        if self.rollout.varies and not is_brief:
            self._shorten_lag()
        machine = self._tuned(self.machine, rounds=1 if is_brief else 3)
        machine = tidied(self._cost, self.episodes, machine, self.episodes.price / 3)
        self.machine = self._tuned(machine, rounds=0)

    def _shorten_lag(self) -> None:
        """Take a shorter lag, with other numbers, for as long as that costs less than a check.

        A longer lag and earlier thresholds explain a log much alike, but would make the NPC turn
        back before it gets to where the player did.
        """
        for lag in reversed([each for each in self.episodes.lags if each < self.rollout.lag]):
            rollout = replace(self.rollout, lag=lag)
            cost = self._cost_by(rollout)
            machine = tuned(cost, self.episodes, self.machine, self._own, rounds=1)
            if cost(machine) > self.cost + self.episodes.price:
                break
            self.rollout, self._cost, self.machine = rollout, cost, machine

    def _tuned(self, machine: Machine, rounds: int = 1) -> Machine:
        return tuned(self._cost, self.episodes, machine, self._own, rounds)

    def _retime(self) -> None:
        self.rollout = self.rollout.retimed(self.modes)
        self._cost = self._cost_by(self.rollout)

    def _cost_by(self, rollout: Rollout) -> Cost:
        return cache(lambda each: rollout.cost(self._run.modes(each), each.size))

    def _proposed(self, timers: Iterable[Formula], known: Collection[Check] = ()) -> Machine:
        episodes, signals = self._causal, dict(self._own)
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
