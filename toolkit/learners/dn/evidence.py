"""How strongly a log says that telling two situations apart helps to predict the action."""

import math
from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Ints
from ...brain.table.matching import numbered, tally
from ...fit.calibration import SPLIT_PRIOR

_MOST_CELLS = 4_000_000
EDGES = 24


class Evidence:
    """Log Bayes factors under a Dirichlet prior of total weight 1, for one action column."""

    def __init__(self, actions: Ints, kinds: int) -> None:
        self.actions, self.kinds, self.rows = actions, kinds, len(actions)
        steps = np.arange(self.rows)
        self._each = np.append(0.0, np.cumsum(np.log(steps + 1 / kinds)))
        self._all = np.append(0.0, np.cumsum(np.log(steps + 1.0)))

    def grouped(self, columns: Sequence[Ints]) -> tuple[Ints, int]:
        """Each row's context among these columns of codes, and the number of contexts."""
        groups, count = np.zeros(self.rows, dtype=np.intp), 1
        for codes in columns:
            groups, count = numbered(groups * (codes.max() + 1) + codes)
        return groups, count

    def errors(self, columns: Sequence[Ints]) -> int:
        """The rows that disagree with their context's commonest action."""
        groups, count = self.grouped(columns)
        pairs, owner = _split(groups, self.actions, self.kinds)
        most = np.zeros(count, dtype=np.intp)
        np.maximum.at(most, owner, np.bincount(pairs))
        return self.rows - int(most.sum())

    def of_column(self, groups: Ints, count: int, codes: Ints) -> tuple[float, int]:
        """The evidence for splitting the contexts by a column, and the contexts that it makes."""
        size = int(codes.max()) + 1
        if count * size * self.kinds <= 8 * self.rows:
            counts = tally(groups * size + codes, count * size, self.actions, self.kinds)
            parts = counts.reshape(count, size, self.kinds)
            gains = self._fit(parts).sum(axis=1) - self._fit(parts.sum(axis=1))
            return float(_mixed(gains).sum()), int(counts.any(axis=1).sum())
        finer, owner = _split(groups, codes, size)
        gains = np.bincount(owner, self._sparse_fit(finer, len(owner)), count)
        return float(_mixed(gains - self._sparse_fit(groups, count)).sum()), len(owner)

    def of_cuts(self, groups: Ints, count: int, bins: Ints, edges: int) -> Floats:
        """The evidence for a cut at each edge. `bins` says how many edges lie at or below a row."""
        counts = tally(groups * (edges + 1) + bins, count * (edges + 1), self.actions, self.kinds)
        below = counts.reshape(count, edges + 1, self.kinds).cumsum(axis=1)
        # Where one action is always taken, a cut can tell nothing.
        below = below[np.count_nonzero(below[:, -1], axis=1) > 1]
        below, whole = below[:, :-1], below[:, -1:]
        gains = self._fit(below) + self._fit(whole - below) - self._fit(whole)
        return np.asarray(_mixed(gains).sum(axis=0))

    def can_cut(self, count: int) -> bool:
        return count * EDGES * self.kinds <= _MOST_CELLS

    def _fit(self, counts: Ints) -> Floats:
        return np.asarray(
            np.einsum("...k->...", self._each[counts]) - self._all[np.einsum("...k->...", counts)]
        )

    def _sparse_fit(self, groups: Ints, count: int) -> Floats:
        pairs, owner = _split(groups, self.actions, self.kinds)
        fits = np.bincount(owner, self._each[np.bincount(pairs)], count)
        return np.asarray(fits - self._all[np.bincount(groups, minlength=count)])


def _split(groups: Ints, codes: Ints, size: int) -> tuple[Ints, Ints]:
    """Each row's part, once the groups are split by codes below `size`, and each part's group."""
    parts, count = numbered(groups * size + codes)
    owner = np.zeros(count, dtype=np.intp)
    owner[parts] = groups
    return parts, owner


def _mixed(gains: Floats) -> Floats:
    return np.asarray(np.logaddexp(math.log(1 - SPLIT_PRIOR), math.log(SPLIT_PRIOR) + gains))
