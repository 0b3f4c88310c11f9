"""Giving a brain timers or modes, if it then runs clearly better on its own choices.

Like PLUNDER (Xin et al., 2023), this infers the modes behind noisy actions and then searches for
guards that make their changes likely.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...brain.model import Brain
from ...fit.calibration import (
    MEMORY_GAIN,
    MEMORY_PRICE,
    MUCH_SHORTER,
    NO_DOUBT,
    PROMISING,
    ROLLOUT_HOLDS,
    SHORT_LAG,
)
from ...logs.wording import counted, listed
from ..player.lag import Reaction
from ..seeding import seeded
from ..training import Learned
from .checks import Check
from .episodes import Episodes
from .groups import Groups, grouped, singly, switching_groups
from .rollout import Rating, Rollout, acts_of
from .search import MachineSearch
from .sketch import Sketch
from .writer import Learn, Writer


class _Draft(NamedTuple):
    """A brain that remembers, before its scores are learned: sketches stand in for those."""

    rating: Rating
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
        drafts = sorted(drafter.drafts(max_size), key=lambda each: each.rating)
    rival, wanted = drafter.rival, drafter.plain.acts
    drafts = [each for each in drafts if _is_clearly_better(each.rating, rival, rollout)]
    sure = rival.cost - max(NO_DOUBT * rival.doubt, MEMORY_PRICE * unlagged.price)
    # A sketch may have missed what a whole search finds, and a table has a state of its own.
    if drafts and (as_table or drafts[0].rating.cost > sure):
        wanted = acts_of(memoryless().brain, unlagged)
        # A table that needs no timer is kept, however long: it can be taught further.
        whole = rollout.rated(wanted, 0 if as_table else memoryless().brain.size)
        rival = min(rival, whole)._replace(size=min(rival.size, whole.size))
    for draft in (each for each in drafts if _is_clearly_better(each.rating, rival, rollout)):
        brain = (learned := draft.write()).brain
        if brain.remembers and brain.size <= max_size:
            note = _note(brain, rollout.episodes.agreement(wanted))
            return replace(learned, notes=(note, *learned.notes))
    return memoryless()


def _is_clearly_better(own: Rating, rival: Rating, rollout: Rollout) -> bool:
    """Whether memory saves much, or explains the player as well with a much shorter brain or lag.

    A long lag lets a brain without memory see the past, as its NPC cannot.
    """
    episodes = rollout.unlagged
    gain, price = rival.cost - own.cost, episodes.price
    # A short log has too little doubt to pay the whole price.
    least = np.clip(NO_DOUBT * rival.doubt, 2 * price, MEMORY_PRICE * price)
    if gain > max(least, MEMORY_GAIN * rival.doubt):
        return True
    if own.lag + max(episodes.lags[: SHORT_LAG + 1]) < MUCH_SHORTER * rollout.lag:
        return own.size > 0 and own.doubt < rival.doubt + 2 * price
    # If both are wrong for rows on end, as with most people, the shorter is not the truer.
    is_shorter = 0 < own.size < MUCH_SHORTER * rival.size
    return is_shorter and own.doubt < rival.doubt and own.holds < ROLLOUT_HOLDS


class _Drafter:
    """Drafts a brain with timers, and one with modes.

    `plain` is a sketch with neither, and `rival` the best rating of any such.
    """

    def __init__(self, rollout: Rollout, reaction: Reaction, learn: Learn, as_table: bool) -> None:
        self.rollout, self.reaction, self.learn, self.as_table = rollout, reaction, learn, as_table
        self.plain = Sketch(rollout.episodes)
        self.rival = self._rated(self.plain)

    def drafts(self, max_size: float) -> Iterator[_Draft]:
        if self._is_exact(self.rival):
            return
        search = MachineSearch(self.rollout.unlagged, self.reaction, counts=not self.as_table)
        if search.cost < PROMISING * self.rival.cost:
            search.improve()
        # A machine that follows the player at all has timed the changes best.
        rollout = search.rollout if search.cost < self.rival.cost else self.rollout
        timed = self.plain.with_timers(rollout, search.cost)
        rating = self._rated(timed)
        if timed.checks:
            # The timers must not get the credit for a luckier search, or for a better lag.
            bare, alike = timed.without_timers(), rollout.retimed(timed.acts)
            self.rival = min(self.rival, replace(alike, varies=False).rated(bare.acts, bare.size))
            yield _Draft(rating, lambda: self._with_timers(timed))
        # Timers that help, and still leave some doubt, may be standing in for modes.
        needed = MEMORY_GAIN * self.rival.doubt
        helps = rating.cost < self.rival.cost - needed
        is_wanting = helps and (rating.size > max_size - 1 or not self._is_exact(rating))
        # Finishing a machine is slow, so it must be halfway to what is needed, or there already.
        first = self.rollout.rated(search.modes, search.machine.size)
        is_on_course = first.cost < min(rating.cost, self.rival.cost - needed / 2)
        is_best = not helps and _is_clearly_better(first, self.rival, self.rollout)
        if is_wanting or is_on_course or is_best:
            yield self._with_modes(search, [*timed.checks.values()])

    def _rated(self, sketch: Sketch) -> Rating:
        return self.rollout.rated(sketch.acts, sketch.size)

    def _is_exact(self, rating: Rating) -> bool:
        """Whether a brain leaves less in doubt than one more term would cost."""
        return rating.doubt < self.rollout.unlagged.price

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

        def rated(search: MachineSearch, groups: Groups) -> Rating:
            acts = np.choose(search.modes, [sketches[x].acts if x[1:] else x[0] for x in groups])
            size = search.machine.size + sum(sketches[x].size for x in groups if x[1:])
            return self.rollout.rated(acts, size)

        if sketches:
            other = MachineSearch(grouped(unlagged, joined), self.reaction, counts=True)
            other.improve()
            if rated(other, joined).cost < search.cost:
                search, groups = other, joined
        search.deepen(timers)

        def write() -> Learned:
            episodes, machine = unlagged.at_lag(search.rollout.lag), search.machine
            writer = Writer(episodes, self.learn, groups, search.rollout.quick)
            return writer.as_table(machine) if self.as_table else writer.with_modes(machine)

        return _Draft(rated(search, groups), write)


def _note(brain: Brain, share: float) -> str:
    parts = [f"{counted(len(brain.modes), 'mode')} ({listed(brain.modes)})"] * bool(brain.modes)
    parts += [counted(len(brain.timers), "timer")] * bool(brain.timers)
    return (
        f"The player remembers, so the brain has {' and '.join(parts) or 'a state'}. Without "
        f"them, about {share:.0%} of the rows could be explained. --stateless turns this off."
    )
