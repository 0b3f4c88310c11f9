"""The timers that are worth trying, and placing their numbers."""

from functools import partial
from itertools import combinations

import numpy as np

from ...arrays import Floats, Ints
from ...formula.tree import Call, Formula, call
from ..conditions import denied
from .checks import (
    Check,
    Level,
    formula_of,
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

_MOST_EVENTS = 8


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
    if isinstance(signal, Call) and signal.function == "held":
        # The two differ only at a game's start, before the event has ever come.
        signal = min(call("since", denied(signal.args[0])), signal, key=lambda x: best_cut(x)[0])
    return Check(signal, False, best_cut(signal)[1])


def binned(episodes: Episodes, formula: Formula, count: int, rows: Ints | None = None) -> Ints:
    """Bin a formula's values by equal counts. One very common value takes at most a bin or two."""
    values, ranks = episodes.ranked(formula)
    ranks = ranks if rows is None else ranks[rows]
    if len(values) <= count:
        return ranks
    sizes = np.bincount(ranks).clip(0, 1 + len(ranks) // count)
    return np.asarray(((sizes.cumsum() - sizes) * count // sizes.sum())[ranks])
