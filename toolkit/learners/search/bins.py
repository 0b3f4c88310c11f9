"""A column's values in a few groups, on which many curves can be tried at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Ints


@dataclass(frozen=True)
class Bins:
    """An input's values in groups: each state's group, and the cuts between the groups."""

    values: Floats
    codes: Ints
    cuts: Floats
    centres: Floats
    # A band or ramp narrower than this picks out one moment of the log, not a situation.
    narrowest: float
    signed: bool
    stand_in: float

    def allows_band(self, low: Any, high: Any) -> Any:
        """Whether a band from `low` to `high` may be tried.

        A band around zero on a signed difference reads better as a threshold on its gap. A narrow
        one around the stand-in for an empty cell would take real values for empty too.
        """
        isolates_gaps = (
            (low < self.stand_in) & (self.stand_in < high) & (high - low < 50 * self.narrowest)
        )
        return (
            (high - low > self.narrowest) & ~isolates_gaps & ~(self.signed & (low < 0) & (high > 0))
        )


def binned(values: Floats, most: int, signed: bool = False, stand_in: float = np.nan) -> Bins:
    """Bin an input by equal counts, and partly by equal widths so that sparse tails are cut too."""
    levels, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    after = np.arange(len(levels) - 1)
    if len(levels) > most:
        # A value that fills half of the log must not use up half of the bins.
        shares = np.cumsum(np.minimum(counts, len(values) / most))
        by_count = np.searchsorted(shares, np.linspace(0, shares[-1], most * 3 // 4 + 1)[1:-1])
        by_width = (
            np.searchsorted(levels, np.linspace(levels[0], levels[-1], most // 4 + 1)[1:-1]) - 1
        )
        after = np.unique(np.concatenate([by_count, by_width]).clip(0, len(levels) - 2))
    codes = np.searchsorted(after, np.arange(len(levels)))[codes]
    centres = np.bincount(codes, values) / np.bincount(codes)
    narrowest = float(np.ptp(np.quantile(levels, [0.02, 0.98]))) / 200
    cuts = levels[after] / 2 + levels[after + 1] / 2
    return Bins(values, codes, cuts, centres, narrowest, signed, stand_in)
