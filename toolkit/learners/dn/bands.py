"""Where a number is cut into bands, and what they are called."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints
from ...brain.table.parts import Bands
from ...fit.calibration import AS_GOOD_NATS
from ...formula.printing import number_text
from ...formula.rounding import cut_between, roundest
from ...logs.log import HUGE
from .evidence import EDGES, Evidence

# A column of this many whole numbers or fewer may hold ids, with a band for each.
MOST_IDS = 64

_NAMES = {
    2: ("low", "high"),
    3: ("low", "mid", "high"),
    4: ("lowest", "low", "high", "highest"),
    5: ("lowest", "low", "mid", "high", "highest"),
}


class Scale:
    """A number as each row's rank among its values. A cut is the lowest rank above it."""

    def __init__(self, values: Floats) -> None:
        # A feature can overflow, and the brain then reads NaN as the top band.
        finite = np.nan_to_num(values, nan=HUGE).clip(-HUGE, HUGE)
        self.values, self.ranks = np.unique(finite, return_inverse=True)
        self.may_be_ids = len(self.values) <= MOST_IDS and not (self.values % 1).any()

    def edges(self, ranks: Ints) -> Ints:
        """Places to try a cut: evenly among the rows, and among the values for the rare ones."""
        if len(self.values) <= EDGES + 1:
            return np.arange(1, len(self.values))
        by_rows = np.quantile(ranks, np.linspace(0, 1, EDGES * 2 // 3 + 2)[1:-1])
        by_values = np.linspace(0, len(self.values), EDGES // 3 + 2)[1:-1]
        return np.unique(np.append(by_rows, by_values).astype(np.intp).clip(1))

    def best_cut(
        self, evidence: Evidence, groups: Ints, count: int, ranks: Ints, low: int, high: int
    ) -> int:
        """The best cut from `low` to `high`, found by narrowing in on it."""
        while True:
            edges = np.unique(np.linspace(low, high, EDGES).astype(np.intp))
            gains = evidence.of_cuts(groups, count, self.bins(edges, ranks), len(edges))
            first = last = int(gains.argmax())
            good = gains >= gains[first] - AS_GOOD_NATS
            while first > 0 and good[first - 1]:
                first -= 1
            while last + 1 < len(edges) and good[last + 1]:
                last += 1
            window = int(edges[max(first - 1, 0)]), int(edges[min(last + 1, len(edges) - 1)])
            if len(edges) > high - low or 2 * (window[1] - window[0]) > high - low:
                lowest, highest = int(edges[first]), int(edges[last])
                neat = roundest(float(self.values[lowest - 1]), float(self.values[highest]))
                return int(np.searchsorted(self.values, neat).clip(lowest, highest))
            low, high = window

    def bins(self, cuts: Collection[int] | Ints, ranks: Ints) -> Ints:
        return np.searchsorted(sorted(cuts), np.arange(len(self.values)), side="right")[ranks]

    def bands(self, cuts: Collection[int]) -> Bands:
        values, ranks = self.values.tolist(), sorted(cuts)
        points = [cut_between(values[rank - 1], values[rank]) for rank in ranks]
        names = _NAMES.get(len(ranks) + 1, tuple(f"level {n + 1}" for n in range(len(ranks) + 1)))
        if self.may_be_ids and (len(ranks) > 4 or 2 * len(ranks) >= len(values)):
            spans = ((values[a], values[b - 1]) for a, b in pairwise([0, *ranks, len(values)]))
            names = tuple(" to ".join(map(number_text, dict.fromkeys(span))) for span in spans)
        return Bands(names, tuple(points))
