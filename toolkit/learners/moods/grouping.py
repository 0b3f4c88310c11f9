"""Acts that share a mode: those that the player switches among by what it sees alone."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from .footage import Footage
from .lapses import without_lapses
from .timers import Forester

# The acts of each mode.
Groups = tuple[tuple[int, ...], ...]

_FEWEST_SWITCHES = 5
# Of the rarer act's rows, the share that a tree may get wrong.
_MOST_WRONG = 0.15


def singly(footage: Footage) -> Groups:
    return tuple((act,) for act in range(len(footage.acts)))


def switching_groups(footage: Footage) -> Groups:
    kinds, meant = len(footage.acts), footage.meant
    follows = footage.sure & ~footage.time.starts
    switches = np.bincount((np.roll(meant, 1) * kinds + meant)[follows], minlength=kinds**2)
    switches, homes = switches.reshape(kinds, kinds), list(range(kinds))
    for a, b in combinations(range(kinds), 2):
        if min(switches[a, b], switches[b, a]) >= _FEWEST_SWITCHES and homes[a] != homes[b]:
            acts = tuple(act for act in range(kinds) if homes[act] in (homes[a], homes[b]))
            both = footage.among(acts)
            rarer = min(np.count_nonzero(both.counted & (meant == act)) for act in (a, b))
            if Forester(both).timed().showing.wrong * both.counted.sum() <= _MOST_WRONG * rarer:
                homes = [acts[0] if act in acts else home for act, home in enumerate(homes)]
    return tuple(tuple(a for a in range(kinds) if homes[a] == home) for home in sorted(set(homes)))


def grouped(footage: Footage, groups: Groups) -> Footage:
    """With each group as one act."""
    modes = np.full(len(footage.acts) + 1, len(groups))
    for mode, acts in enumerate(groups):
        modes[list(acts)] = mode
    firsts = tuple(footage.acts[each[0]] for each in groups)
    meant, sure = without_lapses(shown := modes[footage.shown], footage.time.starts, len(groups))
    return replace(footage, acts=firsts, shown=shown, meant=meant, sure=sure & footage.counted)
