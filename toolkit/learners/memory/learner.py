"""Giving a brain timers or modes, if it then runs clearly better on its own choices.

Like PLUNDER (Xin et al., 2023), this infers the modes behind noisy actions and then searches for
guards that make their changes likely.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Ints
from ...brain.model import Brain
from ...brain.table.model import TableBrain
from ...logs.timing import changes, is_in_time_order
from ...logs.wording import counted, listed
from ..player.hands import dawdling
from ..player.lag import longest_lag
from ..training import Learned, TrainingSet
from .checks import level_events, plain_events, timers_on
from .episodes import FEWEST_ROWS, Episodes, episodes_of
from .groups import Groups, grouped, singly, switching_groups
from .rollout import RolloutScore, acts_of, is_clearly_better, is_no_worse, rollout
from .search import MachineSearch, price_of_a_check, sharpest_lag
from .timers import Timed, TimerSearch
from .writer import Learn, Writer

# Enough rows to show a few modes. The time grows with the rows that it is given.
MOST_ROWS = 20_000
_NEARLY_RIGHT, _FOLLOWS = 0.005, 0.2
# A mode for each act reads best, so joining some must save more than this many checks.
_PLAINNESS = 3


class _Entry(NamedTuple):
    """A rival brain. `cost` is its share of mistakes, with a charge for each of its parts."""

    cost: float
    learned: Learned


def opening_rows(starts: Bools, train: Ints) -> Ints:
    """Choose episodes with training rows from all over the log, each from its first row on."""
    episodes = np.cumsum(starts) - 1
    taught = np.unique(episodes[train])
    sizes = np.bincount(episodes)[taught]
    most = max(int(len(taught) * MOST_ROWS / sizes.sum()), min(len(taught), 4))
    kept = taught[np.unique(np.linspace(0, len(taught) - 1, min(most, len(taught))).astype(int))]
    rows = np.flatnonzero(np.isin(episodes, kept))
    ages = rows - np.flatnonzero(starts)[episodes[rows]]
    return np.asarray(rows[ages <= np.sort(ages)[min(len(ages), MOST_ROWS) - 1]])


def with_memory(
    plain: Learned,
    training: TrainingSet,
    taught: Bools,
    learn: Learn,
    finds_lag: bool,
    max_size: float,
) -> Learned:
    """Return a brain with timers or modes if it is better, or else `plain`.

    `training` holds episodes at no lag, and `taught` marks the rows that may be learned from.
    """
    if taught.sum() < FEWEST_ROWS or not is_in_time_order(training.log, training.actions):
        return plain
    prompt = episodes_of(replace(training, amounts=()), taught & ~dawdling(training))
    if prompt is None:
        return plain
    episodes, brain = prompt.at_lag(plain.brain.recording.lag), plain.brain
    as_logged = acts_of(brain, episodes, as_logged=True) if isinstance(brain, TableBrain) else None
    bar = rollout(episodes, acts_of(brain, episodes), brain.size, as_logged)
    if bar.wrong < _NEARLY_RIGHT:
        return plain
    training.progress("Looking for timers and modes", 0.0)
    tries = [episodes]
    may_be_late = finds_lag and not _keeps_up(bar, episodes)
    if may_be_late and (lag := sharpest_lag(prompt, longest_lag(training.log))) != episodes.lag:
        tries.append(prompt.at_lag(lag))
    contest = _Contest(tries, bar, learn, as_table=isinstance(brain, TableBrain))
    entries = [each for each in contest.entries() if each.learned.brain.size <= max_size]
    if not entries:
        return plain
    best = min(entries, key=lambda each: each.cost).learned
    notes = (_note(best.brain, bar), *best.notes)
    return replace(best, notes=notes)


class _Contest:
    """Finds brains that remember and beat `plain`. `tries` are the episodes at each likely lag."""

    def __init__(
        self, tries: list[Episodes], plain: RolloutScore, learn: Learn, as_table: bool
    ) -> None:
        self.tries, self.plain, self.learn, self.as_table = tries, plain, learn, as_table
        self.timer_searches = [TimerSearch(each) for each in tries]
        self.trees = [each.timed() for each in self.timer_searches]

    def entries(self) -> Iterator[_Entry]:
        pairs = zip(self.timer_searches, self.trees, strict=True)
        found = [(each.episodes, each.with_timers(tree)) for each, tree in pairs]
        episodes, timed = min(found, key=lambda each: each[1].rollout.cost)
        has_timers = bool(timed.checks) and self._wins(episodes, timed.rollout, len(timed.checks))
        entries = list(self._machines(timed, has_timers))
        yield from entries
        # The tree shows about how well scores will do, and those take a while to learn.
        if has_timers and all(timed.rollout.wrong < each.cost for each in entries):
            yield from self._timed(episodes, timed)

    def _wins(self, episodes: Episodes, new: RolloutScore, parts: int) -> bool:
        """Whether memory beats both the plain brain and the trees without timers.

        A tree may read what the plain learner rightly shunned, or fit where that could not, and
        memory would get the credit.
        """
        beats = (is_clearly_better(new, each.rollout, episodes, parts) for each in self.trees)
        return all(beats) and self._beats_plain(episodes, new, parts)

    def _beats_plain(self, episodes: Episodes, new: RolloutScore, parts: int) -> bool:
        return is_no_worse(new, self.plain) or is_clearly_better(new, self.plain, episodes, parts)

    def _timed(self, episodes: Episodes, timed: Timed) -> Iterator[_Entry]:
        for latch in () if self.as_table else timed.checks:
            others = [check for check in timed.checks if check != latch]
            if brain := Writer(episodes, self.learn).with_latch(latch, others):
                yield from self._entered(episodes, Learned(brain), len(timed.checks))
                return
        learned = Writer(episodes, self.learn).with_timers(timed.checks)
        yield from self._entered(episodes, learned, len(timed.checks))

    def _machines(self, timed: Timed, has_timers: bool) -> Iterator[_Entry]:
        if _keeps_up(self.plain, first := self.tries[0]):
            return
        known = [*timers_on(plain_events(first)), *timed.signals]
        searches = [MachineSearch(each, known, counts=not self.as_table) for each in self.tries]
        search = min(searches, key=lambda each: each.cost)
        episodes = search.episodes
        least = min(self.plain.wrong, *(each.rollout.wrong for each in self.trees))
        if not search.is_promising(least) and not (
            has_timers and timed.rollout.wrong < 0.7 * least
        ):
            return
        timers = [*known, *timers_on(level_events(episodes))]
        search.deepen(timers)
        yield from self._written(episodes, singly(episodes), search)
        groups = () if self.as_table else switching_groups(episodes)
        if 1 < len(groups) < len(episodes.acts):
            joined = MachineSearch(grouped(episodes, groups), known, counts=True)
            joined.deepen(timers)
            if joined.cost < search.cost - _PLAINNESS * _charge(episodes):
                yield from self._written(episodes, groups, joined)

    def _written(
        self, episodes: Episodes, groups: Groups, search: MachineSearch
    ) -> Iterator[_Entry]:
        machine, parts = search.machine, len([*search.machine.checks])
        modes = search.run.modes(machine)
        chosen = np.where(modes == search.episodes.shown, episodes.shown, -1)
        if self._wins(episodes, rollout(episodes, chosen, parts + len(groups)), parts):
            writer = Writer(episodes, self.learn, groups)
            brain = writer.as_table(machine) if self.as_table else writer.with_modes(machine)
            # The brain has no head start, so where that matters the machine speaks for it.
            is_astray = modes != search.run.modes(machine._replace(head_start=0.0))
            excused = is_astray & (modes == search.episodes.shown)
            yield from self._entered(episodes, Learned(brain), parts, excused)

    def _entered(
        self, episodes: Episodes, learned: Learned, parts: int, excused: Bools | bool = False
    ) -> Iterator[_Entry]:
        brain = learned.brain
        chosen = np.where(excused, episodes.shown, acts_of(brain, episodes))
        new = rollout(episodes, chosen, brain.size)
        if brain.remembers and self._beats_plain(episodes, new, parts):
            length = brain.size + sum(len(mode.go) for mode in brain.modes.values())
            yield _Entry(new.wrong + _charge(episodes) * length / 2, learned)


def _keeps_up(plain: RolloutScore, episodes: Episodes) -> bool:
    """Whether a brain misses so little for each change of act that it lacks no mode or lag."""
    return bool(plain.wrong < _FOLLOWS * changes(episodes.meant, episodes.time.starts).mean())


def _charge(episodes: Episodes) -> float:
    return price_of_a_check(episodes) / np.count_nonzero(episodes.counted)


def _note(brain: Brain, plain: RolloutScore) -> str:
    parts = [f"{counted(len(brain.modes), 'mode')} ({listed(brain.modes)})"] * bool(brain.modes)
    parts += [counted(len(brain.timers), "timer")] * bool(brain.timers)
    return (
        f"The player remembers, so the brain has {' and '.join(parts) or 'a state'}. Without "
        f"them it got {1 - plain.wrong:.1%} of the training rows. --stateless turns this off."
    )
