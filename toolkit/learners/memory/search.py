"""Searching for the state machine that runs best through the episodes."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from ...formula.tree import Formula
from ...logs.timing import changes, in_clock_units, usual_step
from ..conditions import all_of
from .checks import Check, OwnPast, Signal, formula_of, is_timed, latches, timers_on
from .episodes import Episodes, Ranked
from .guards import Chances, own_past
from .lapses import as_explained
from .local_search import cost, tidied, tuned
from .machine import FreeRun, Machine

# A check must put right this share of the rows, and no fewer than two.
_PRICE = 0.0006
_TURNS = 6


def price_of_a_check(episodes: Episodes) -> float:
    return max(2.0, _PRICE * int(episodes.counted.sum()))


def sharpest_lag(episodes: Episodes, longest: int) -> float:
    """The lag at which what the player sees best foretells the very row of each change."""
    signals: dict[Signal, Ranked] = {each: episodes.ranked(each) for each in episodes.sights}
    step = usual_step(episodes.training.log, episodes.training.recording.lag_clock)
    moments = np.count_nonzero(changes(episodes.meant, episodes.time.starts) & episodes.sure)
    found: list[float] = []
    for rows in range(longest + 1):
        found.append(Chances(episodes.at_lag(in_clock_units(rows, step)), signals).sharpness())
        # A clear peak is the only one.
        if max(found) > moments and max(found[-4:]) < 0.9 * max(found):
            break
    return in_clock_units(int(np.argmax(found)), step)


class MachineSearch:
    """Proposes a quick first machine, which `deepen` improves."""

    def __init__(self, episodes: Episodes, timers: Sequence[Formula], counts: bool) -> None:
        self.episodes, self.run = episodes, FreeRun(episodes)
        self.price = price_of_a_check(episodes)
        self._own, self._counts = own_past(episodes, counts), counts
        self.machine = self._proposed(episodes, timers, ())

    @property
    def cost(self) -> float:
        return cost(self.run, self.machine, self.price) / int(self.episodes.counted.sum())

    def is_promising(self, wrong: float) -> bool:
        """Whether it may come to beat a brain with this share of mistakes."""
        return bool(self.run.mistakes(self.machine) < 0.9 * wrong * self.episodes.counted.sum())

    def deepen(self, timers: Sequence[Formula]) -> None:
        """Propose afresh, now with timers on the guards found and with their checks made cheap.

        Every other turn, the machine so far says which brief acts were lapses.
        """
        self.machine = tuned(self.run, self.machine, self._own, self.price, rounds=1)
        idle = 0
        for turn in range(_TURNS):
            episodes = self._reviewed() if turn % 2 else self.episodes
            more = [*timers, *timers_on(self._events()), *latches(self._opposed_events())]
            fresh = self._proposed(episodes, more, dict.fromkeys(self.machine.checks))
            fresh = tuned(self.run, fresh, self._own, self.price, rounds=1)
            if cost(self.run, fresh, self.price) < cost(self.run, self.machine, self.price):
                self.machine, idle = fresh, 0
            elif (idle := idle + 1) == 2:
                break
        self.machine = tuned(self.run, self.machine, self._own, self.price, rounds=3)
        self.machine = tuned(
            self.run, tidied(self.run, self.machine, self.price), {}, self.price, 0
        )

    def _reviewed(self) -> Episodes:
        episodes, chosen = self.episodes, self.run.modes(self.machine)
        trusted = as_explained(episodes.shown, chosen, episodes.time.starts)
        meant = np.where(trusted, chosen, episodes.meant)
        sure = np.where(trusted, episodes.counted & (chosen == episodes.shown), episodes.sure)
        return replace(episodes, meant=meant, sure=sure)

    def _proposed(
        self, episodes: Episodes, timers: Iterable[Formula], known: Collection[Check]
    ) -> Machine:
        signals = self._own | (
            {} if episodes is self.episodes else own_past(episodes, self._counts)
        )
        self._own = signals | self._own
        for each in (*episodes.sights, *(check.signal for check in known), *timers):
            if not isinstance(each, OwnPast):
                signals[each] = episodes.ranked(each)
        return Chances(episodes, signals, known).machine()

    def _plain_guards(self) -> list[list[Check]]:
        exits = (each for exits in self.machine.exits for each in exits)
        guards = ([check for check in each.checks if not is_timed(check.signal)] for each in exits)
        return [guard for guard in guards if guard]

    def _events(self) -> Iterator[Formula]:
        for guard in self._plain_guards():
            for check in guard:
                yield from (formula_of(self.episodes, c) for c in (check, check.opposite))
            yield self._condition(guard)

    def _opposed_events(self) -> Iterator[tuple[Formula, Formula]]:
        """Guards that test one number at two different levels."""
        for first, second in combinations(self._plain_guards(), 2):
            pairs = [(a, b) for a, b in product(first, second) if a.signal == b.signal]
            if any(a.cut != b.cut and a.above != b.above for a, b in pairs):
                yield self._condition(first), self._condition(second)

    def _condition(self, guard: list[Check]) -> Formula:
        return all_of(formula_of(self.episodes, check) for check in guard)
