"""Giving a brain timers or modes, if it then runs clearly better on its own choices.

Like PLUNDER (Xin et al., 2023), this infers the modes behind noisy actions and then searches for
guards that make their changes likely.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...brain.model import Brain
from ...fit.calibration import MEMORY_GAIN, MEMORY_PRICE, NO_DOUBT
from ...logs.wording import counted, listed
from ..player.lag import Reaction
from ..seeding import seeded
from ..training import Learned
from .checks import Check
from .episodes import Episodes
from .groups import Groups, grouped, singly, switching_groups
from .rollout import Rollout, acts_of
from .search import MachineSearch
from .sketch import Sketch
from .writer import Learn, Writer


class _Draft(NamedTuple):
    """A brain that remembers, before its scores are learned: sketches stand in for those."""

    cost: float
    write: Callable[[], Learned]


def with_memory(
    unlagged: Episodes,
    reaction: Reaction,
    learn: Learn,
    memoryless: Callable[[], Learned],
    as_table: bool,
    max_size: float,
) -> Learned:
    """Learn the choices with timers or modes if the player has any, or else call `memoryless`.

    That must cache its brain. It is never called if memory leaves no doubt.
    """
    unlagged.training.progress("Looking for timers and modes", 0.0)
    rollout = Rollout.of(unlagged, reaction)
    with seeded(unlagged.training.seed):
        drafter = _Drafter(rollout, reaction, learn, as_table)
        drafts = sorted(drafter.drafts(), key=lambda each: each.cost)
    rival, wanted = drafter.plain_cost, drafter.plain.acts
    # A sketch may have missed what a whole search finds, and a table has a state of its own.
    if drafts and (as_table or rival - drafts[0].cost < NO_DOUBT * rollout.doubt(rival)):
        wanted = acts_of(memoryless().brain, unlagged)
        # A table that needs no timer is kept, however long: it can be taught further.
        rival = min(rival, rollout.least_cost(wanted, 0 if as_table else memoryless().brain.size))
    for draft in (each for each in drafts if _is_worth(each, rival, rollout)):
        brain = (learned := draft.write()).brain
        if brain.remembers and brain.size <= max_size:
            note = _note(brain, rollout.episodes.agreement(wanted))
            return replace(learned, notes=(note, *learned.notes))
    return memoryless()


def _is_worth(draft: _Draft, rival: float, rollout: Rollout) -> bool:
    """Whether a draft saves enough of the cost of a brain without memory."""
    gain, doubt = rival - draft.cost, rollout.doubt(rival)
    is_large = gain > min(MEMORY_PRICE * rollout.unlagged.price, NO_DOUBT * doubt)
    return is_large and gain > MEMORY_GAIN * doubt


class _Drafter:
    """Drafts a brain with timers, and one with modes. `plain` is the sketch with neither."""

    def __init__(self, rollout: Rollout, reaction: Reaction, learn: Learn, as_table: bool) -> None:
        self.rollout, self.reaction, self.learn, self.as_table = rollout, reaction, learn, as_table
        self.plain = Sketch(rollout.episodes)
        self.plain_cost = rollout.least_cost(self.plain.acts, self.plain.size)

    def drafts(self) -> Iterator[_Draft]:
        if self._is_settled(self.plain, self.plain_cost):
            return
        search = MachineSearch(self.rollout.unlagged, self.reaction, counts=not self.as_table)
        # A machine that follows the player at all has timed the changes best.
        rollout = search.rollout if search.cost < self.plain_cost else self.rollout
        timed = self.plain.with_timers(rollout, search.cost)
        cost, checks = rollout.least_cost(timed.acts, timed.size), [*timed.checks.values()]
        if checks:
            # The timers must not get the credit for a luckier search, or for a better lag.
            bare = timed.without_timers()
            self.plain_cost = min(self.plain_cost, rollout.least_cost(bare.acts, bare.size))
            yield _Draft(cost, lambda: self._with_timers(timed))
        # Timers that help, and still leave much in doubt, may be standing in for modes.
        helps = self.plain_cost - cost > MEMORY_GAIN * rollout.doubt(self.plain_cost)
        is_wanting = helps and not self._is_settled(timed, cost)
        # A first machine is longer than it need be, so only its fit counts against it.
        if is_wanting or search.rollout.cost(search.modes, timed.size) < cost:
            yield self._with_modes(search, checks)

    def _is_settled(self, sketch: Sketch, cost: float) -> bool:
        """Whether it leaves less in doubt than its own terms cost."""
        return self.rollout.doubt(cost) < 2 * sketch.episodes.price * sketch.size

    def _with_timers(self, timed: Sketch) -> Learned:
        writer, checks = Writer(timed.episodes, self.learn), [*timed.checks.values()]
        for latch in () if self.as_table else checks:
            if learned := writer.with_latch(latch, [x for x in checks if x != latch], timed.acts):
                return learned
        return writer.with_timers(checks)

    def _with_modes(self, search: MachineSearch, timers: Sequence[Check]) -> _Draft:
        """Finish a machine with a mode for each act or, if that costs less, for each group."""
        unlagged, groups = self.rollout.unlagged, singly(self.rollout.unlagged)
        search.improve()
        joined = groups if self.as_table else switching_groups(search.episodes)
        joined = joined if joined[1:] else groups
        sketches = {x: Sketch(search.episodes.among(x)) for x in joined if x[1:]}

        def cost(search: MachineSearch, groups: Groups) -> float:
            acts = np.choose(search.modes, [sketches[x].acts if x[1:] else x[0] for x in groups])
            size = search.machine.size + sum(sketches[x].size for x in groups if x[1:])
            return self.rollout.least_cost(acts, size)

        if sketches:
            other = MachineSearch(grouped(unlagged, joined), self.reaction, counts=True)
            other.improve()
            if cost(other, joined) < search.cost:
                search, groups = other, joined
        search.deepen(timers)

        def write() -> Learned:
            episodes, machine = unlagged.at_lag(search.rollout.lag), search.machine
            writer = Writer(episodes, self.learn, groups, search.rollout.quick)
            return writer.as_table(machine) if self.as_table else writer.with_modes(machine)

        return _Draft(cost(search, groups), write)


def _note(brain: Brain, share: float) -> str:
    parts = [f"{counted(len(brain.modes), 'mode')} ({listed(brain.modes)})"] * bool(brain.modes)
    parts += [counted(len(brain.timers), "timer")] * bool(brain.timers)
    return (
        f"The player remembers, so the brain has {' and '.join(parts) or 'a state'}. Without "
        f"them, about {share:.0%} of the rows could be explained. --stateless turns this off."
    )
