"""Timers on what the player sees, for a player who chooses afresh on each step.

A small decision tree stands in for the brain. A timer is kept if the tree gains clearly by it.
"""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...fit.calibration import PART_PRICE
from ...formula.tree import Call, Formula, call
from .checks import (
    Check,
    Level,
    formula_of,
    holds,
    latches,
    level_events,
    levels,
    levels_within,
    parting,
    plain_events,
    timers_on,
    with_level,
)
from .episodes import Episodes
from .local_search import descend
from .rollout import RolloutScore, foresees, rollout

_BINS, _TIMER_BINS = 96, 16
_LEAVES = 24
_MOST_TIMERS = 5
_MOST_EVENTS = 8
# Timers are first sifted on about this many rows.
_SAMPLE = 3000
_LEAST_NATS = 15


class Timed(NamedTuple):
    """Checks of timers, the acts of a tree that reads them, and how well that does."""

    checks: tuple[Check, ...]
    acts: Ints
    rollout: RolloutScore

    @property
    def signals(self) -> list[Formula]:
        return [check.signal for check in self.checks if isinstance(check.signal, Formula)]


class _Split(NamedTuple):
    leaf: int
    column: int
    bin: int


class TimerSearch:
    """Searches for timers, by growing decision trees on the sights and a few conditions."""

    def __init__(self, episodes: Episodes) -> None:
        self.episodes, self.kinds = episodes, len(episodes.acts) + 1
        self._sights = np.array([binned(episodes, each, _BINS) for each in episodes.sights])
        steps = np.arange(len(episodes) + 1)
        self._xlogx = steps * np.log(steps.clip(1))

    def timed(self, checks: Sequence[Check] = ()) -> Timed:
        columns = self._columns(checks)
        splits, acts, needed = self._tree(columns)
        size = needed + sum(check.size for check in checks)
        chosen = acts[_leaves(splits, columns)]
        return Timed(tuple(checks), chosen, rollout(self.episodes, chosen, size))

    def with_timers(self, timed: Timed) -> Timed:
        """Add the timer that is worth most, for as long as it is worth enough."""
        rows = np.flatnonzero(self.episodes.counted)
        rows = rows[:: 1 + len(rows) // _SAMPLE]
        timers = candidates(self.episodes)
        bins = np.array([binned(self.episodes, each, _TIMER_BINS, rows) for each in timers])
        while len(timed.checks) < _MOST_TIMERS:
            old, tries = timed.rollout, []
            for at, edge in self._telling(timed.checks, bins, rows):
                check = check_after(self.episodes, timers[at], rows[bins[at] > edge])
                tries.append(self._sharpened((*timed.checks, check), old.cost + PART_PRICE))
            tries = [each for each in tries if foresees(each.rollout, old)]
            best = min(tries, key=lambda each: each.rollout.cost, default=timed)
            if best.rollout.cost > old.cost - PART_PRICE:
                break
            timed = best
        return timed

    def _telling(self, checks: Sequence[Check], bins: Ints, rows: Ints) -> list[tuple[int, int]]:
        """The timers and cuts that add most to the whole tree, and to its first split.

        A deep tree may have found long ways round what one timer would say at once.
        """
        columns, found = self._columns(checks), {}
        splits = self._tree(columns)[0]
        for depth, most in (len(splits), 2), (1, 1), (0, 1):
            leaves = _leaves(splits[:depth], columns[:, rows])
            gains = np.zeros((len(bins), _TIMER_BINS - 1))
            for here in (np.flatnonzero(leaves == leaf) for leaf in np.unique(leaves)):
                gains += self._gains(self._tally(bins[:, here], rows[here], _TIMER_BINS))
            for at in np.argsort(-gains.max(axis=1), kind="stable")[:most].tolist():
                if gains[at].max() > _LEAST_NATS:
                    found[at] = int(gains[at].argmax())
        return list(found.items())

    def _sharpened(self, checks: Sequence[Check], hopeless: float) -> Timed:
        """Move the last check's numbers to where the tree is right most often."""
        episodes, (*others, check) = self.episodes, checks
        for _ in range(3):
            columns = self._columns([*others, check])
            splits, acts, _ = self._tree(columns)
            right = []
            for answer in 0, 1:
                columns[-1] = answer
                right.append((acts[_leaves(splits, columns)] == episodes.shown) & episodes.counted)
            if (right[0] == right[1]).all():
                break
            old, check = check, best_check(episodes, check, right[1].astype(float) - right[0])
            if check == old or self.timed([*others, check]).rollout.cost > hopeless:
                break
        return self.timed([*others, check])

    def _columns(self, checks: Sequence[Check]) -> Ints:
        return np.vstack([self._sights, *(holds(self.episodes, each) for each in checks)])

    def _tree(self, columns: Ints) -> tuple[list[_Split], Ints, int]:
        """Grow a decision tree: its splits, each leaf's act, and how many splits are worth keeping.

        Each split sends a leaf's upper rows to a new leaf.
        """
        members = [np.flatnonzero(self.episodes.counted)]
        price = PART_PRICE * len(members[0])
        tallies = [self._tally(columns[:, members[0]], members[0], _BINS)]
        gains, splits, votes = [self._gains(tallies[0])], [], []
        while len(members) < _LEAVES:
            leaf = int(np.argmax([each.max() for each in gains]))
            if gains[leaf].max() < max(_LEAST_NATS, price):
                break
            column, at = divmod(int(gains[leaf].argmax()), _BINS - 1)
            splits.append(_Split(leaf, column, at))
            votes.append(tallies[leaf][:, 0].sum(axis=1))
            rows = members[leaf]
            upper = columns[column, rows] > at
            members[leaf], new = rows[~upper], rows[upper]
            members.append(new)
            tallies.append(self._tally(columns[:, new], new, _BINS))
            tallies[leaf] = tallies[leaf] - tallies[-1]
            gains[leaf] = self._gains(tallies[leaf])
            gains.append(self._gains(tallies[-1]))
        ends = np.array([each[:, 0].sum(axis=1) for each in tallies])
        return splits, *_pruned(splits, votes, ends, price)

    def _tally(self, bins: Ints, rows: Ints, count: int) -> Ints:
        """Count rows by act, column and bin."""
        width = len(bins) * count
        cells = bins + np.arange(0, width, count)[:, None] + self.episodes.shown[rows] * width
        counts = np.bincount(cells.ravel(), minlength=self.kinds * width)
        return counts.reshape(self.kinds, len(bins), count)

    def _gains(self, tally: Ints) -> Floats:
        """The gain in nats from a cut after each bin of each column."""

        def cost(counts: Ints) -> Floats:
            return np.asarray(self._xlogx[counts.sum(axis=0)] - self._xlogx[counts].sum(axis=0))

        below = tally[tally[:, 0].any(axis=1)].cumsum(axis=2)
        below, whole = below[..., :-1], below[..., -1:]
        return cost(whole) - cost(below) - cost(whole - below)


def _pruned(
    splits: Sequence[_Split], votes: Sequence[Ints], ends: Ints, price: float
) -> tuple[Ints, int]:
    """Each leaf's act once the splits that mend too little are undone, and how many are left.

    `votes` counts the acts where each split was made, and `ends` those in each leaf.
    """
    acts, worths = ends.argmax(axis=1), ends.max(axis=1).astype(float)
    under, kept = [[leaf] for leaf in range(len(ends))], [0] * len(ends)
    for new in range(len(splits), 0, -1):
        leaf, here = splits[new - 1].leaf, votes[new - 1]
        under[leaf] += under[new]
        worths[leaf] += worths[new] - price
        kept[leaf] += kept[new] + 1
        if here.max() >= worths[leaf]:
            acts[under[leaf]], worths[leaf], kept[leaf] = here.argmax(), here.max(), 0
    return acts, kept[0]


def candidates(episodes: Episodes) -> list[Formula]:
    """Timers, and latches that one event sets and another resets."""
    events = list(plain_events(episodes))
    rare = [each for each in events if episodes.ranked(each).ranks.mean() < 0.3]
    pairs = list(combinations(rare[:_MOST_EVENTS], 2))
    for sight, cuts in levels(episodes).items():
        spans = combinations(cuts[::2], 2)
        pairs += [(call("<", sight, low), call(">=", sight, high)) for low, high in spans]
    since = (call("since", each) for each in level_events(episodes))
    return [*timers_on(events), *since, *latches(pairs)]


def condition_of(episodes: Episodes, check: Check) -> Formula:
    """The side of a check that gets a name: that something happened lately, or is so."""
    is_since = isinstance(check.signal, Call) and check.signal.function == "since"
    return formula_of(episodes, check._replace(above=not is_since))


def check_after(episodes: Episodes, signal: Formula, upper: Ints) -> Check:
    """Make the check that the signal is below all its values on the `upper` rows."""
    values, ranks = episodes.ranked(signal)
    place = ranks[upper].min()
    return Check(signal, False, parting(values, *values[place - 1 : place + 1]))


def best_check(episodes: Episodes, check: Check, worth: Floats) -> Check:
    """Move a check's numbers to gain the most. `worth` is each row's gain if the check holds."""
    signal = check.signal
    assert isinstance(signal, Formula)

    def best_cut(formula: Formula) -> tuple[float, float]:
        values, ranks = episodes.ranked(formula)
        if len(values) < 2:
            return np.inf, check.cut
        sums = np.bincount(ranks, worth).cumsum()[:-1]
        best = np.flatnonzero(sums == sums.max())
        last = best[0] + np.count_nonzero(best - best[0] == np.arange(len(best)))
        return -sums.max(), parting(values, values[best[0]], values[last])

    def cost(formula: Formula, level: Level, cut: float) -> float:
        return best_cut(with_level(formula, level, cut))[0]

    for level in list(levels_within(signal)):
        cut = descend(partial(cost, signal, level), episodes.ranked(level.sight), level.cut, set())
        signal = with_level(signal, level, cut)
    return Check(signal, False, best_cut(signal)[1])


def binned(episodes: Episodes, formula: Formula, count: int, rows: Ints | None = None) -> Ints:
    """Bin a formula's values by equal counts. One very common value takes at most a bin or two."""
    values, ranks = episodes.ranked(formula)
    ranks = ranks if rows is None else ranks[rows]
    if len(values) <= count:
        return ranks
    sizes = np.bincount(ranks).clip(0, 1 + len(ranks) // count)
    return np.asarray(((sizes.cumsum() - sizes) * count // sizes.sum())[ranks])


def _leaves(splits: Sequence[_Split], columns: Ints) -> Ints:
    leaves = np.zeros(columns.shape[1], dtype=np.intp)
    for new, (leaf, column, at) in enumerate(splits, start=1):
        moved: Bools = (leaves == leaf) & (columns[column] > at)
        leaves[moved] = new
    return leaves
