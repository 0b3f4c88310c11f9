"""How nearly some thresholds on the state account for a player, whatever way they combine."""

import numpy as np

from ..arrays import Ints, Singles

_DEPTH = 7
_BINS = 256


def tree_misses(columns: Singles, actions: Ints) -> int:
    """The rows that a greedy decision tree gets wrong. All nodes of a level are split at once."""
    kinds, nodes = int(actions.max()) + 1, np.zeros(len(actions), dtype=np.intp)
    shares = np.linspace(0, 1, _BINS + 1)[1:-1]
    bins = np.array([np.searchsorted(np.quantile(each, shares), each) for each in columns])
    for depth in range(_DEPTH):
        cells = 2**depth * _BINS * kinds
        counts = [np.bincount((nodes * _BINS + x) * kinds + actions, minlength=cells) for x in bins]
        below = np.reshape(counts, (len(bins), 2**depth, _BINS, kinds)).cumsum(axis=2)
        sides = below, below[:, :, -1:] - below
        purity = sum((x**2).sum(axis=3) / np.maximum(x.sum(axis=3), 1) for x in sides)
        column, cut = np.divmod(
            np.swapaxes(purity, 0, 1).reshape(2**depth, -1).argmax(axis=1), _BINS
        )
        nodes = 2 * nodes + (bins[column[nodes], np.arange(len(nodes))] > cut[nodes])
    leaves = np.bincount(nodes * kinds + actions, minlength=2**_DEPTH * kinds).reshape(-1, kinds)
    return len(actions) - int(leaves.max(axis=1).sum())
