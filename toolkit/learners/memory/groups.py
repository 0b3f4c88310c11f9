"""Acts that share a mode: those that the player switches among by what it sees alone."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from ...fit.calibration import GROUP_MISTAKES
from .episodes import Episodes
from .lapses import without_lapses
from .sketch import Sketch

# The acts of each mode.
Groups = tuple[tuple[int, ...], ...]

_FEWEST_SWITCHES = 5


def singly(episodes: Episodes) -> Groups:
    return tuple((act,) for act in range(len(episodes.acts)))


def switching_groups(episodes: Episodes) -> Groups:
    kinds, meant = len(episodes.acts), episodes.meant
    follows = episodes.sure & ~episodes.time.starts
    switches = np.bincount((np.roll(meant, 1) * kinds + meant)[follows], minlength=kinds**2)
    switches, homes = switches.reshape(kinds, kinds), list(range(kinds))
    for a, b in combinations(range(kinds), 2):
        if min(switches[a, b], switches[b, a]) >= _FEWEST_SWITCHES and homes[a] != homes[b]:
            acts = tuple(act for act in range(kinds) if homes[act] in (homes[a], homes[b]))
            both = episodes.among(acts)
            rarer = min(np.count_nonzero(both.counted & (meant == act)) for act in (a, b))
            wrong = 1 - both.agreement(Sketch(both, limit=len(acts) + 1).acts)
            if wrong * both.counted.sum() <= GROUP_MISTAKES * rarer:
                homes = [acts[0] if act in acts else home for act, home in enumerate(homes)]
    return tuple(tuple(a for a in range(kinds) if homes[a] == home) for home in sorted(set(homes)))


def grouped(episodes: Episodes, groups: Groups) -> Episodes:
    """Treat each group of acts as one act."""
    modes = np.full(len(episodes.acts) + 1, len(groups))
    for mode, acts in enumerate(groups):
        modes[list(acts)] = mode
    firsts = tuple(episodes.acts[each[0]] for each in groups)
    meant, sure = without_lapses(shown := modes[episodes.shown], episodes.time.starts, len(groups))
    return replace(episodes, acts=firsts, shown=shown, meant=meant, sure=sure & episodes.counted)
