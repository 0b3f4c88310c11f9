"""An input's values as a chart's axis, cut into bins."""

import math
from dataclasses import dataclass

import numpy as np

from ..analysis.words import short
from ..arrays import Floats, Ints
from ..formula.evaluation import Words
from ..logs.log import HUGE

_MAX_CATEGORIES = 8
_BINS = 24


@dataclass(frozen=True)
class Axis:
    """`bins` holds each row's bin, or -1 off the axis. `ticks` stand from 0 to 1 along it.

    An axis has `categories` if its input takes a few values, and else runs from `low` to `high`.
    """

    name: str
    bins: Ints
    count: int
    ticks: list[tuple[float, str]]
    categories: Floats | Words | None = None
    low: float = 0.0
    high: float = 1.0

    def sweep(self, steps: int) -> tuple[Floats | Words, int]:
        """Values at the centres of even steps along the axis, and how many there are."""
        if self.categories is not None:
            return self.categories, self.count
        return self.low + (np.arange(steps) + 0.5) / steps * (self.high - self.low), steps


def round_ticks(low: float, high: float, most: int = 4) -> list[float]:
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(power * by for by in (1, 2, 2.5, 5, 10) if (high - low) / (power * by) <= most)
    return [at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)]


def tick_text(value: float) -> str:
    for unit, size in (("M", 1e6), ("k", 1e3)):
        if 10 * size <= abs(value) < 1e12 and value % size == 0:
            return short(value / size, 6) + unit
    return short(value, 6)


def axis_of(name: str, column: Floats | Words, is_condition: bool) -> Axis:
    cells = column.codes if isinstance(column, Words) else np.nan_to_num(column).clip(-HUGE, HUGE)
    seen, groups, counts = np.unique(cells, return_inverse=True, return_counts=True)
    if isinstance(column, Words) or len(seen) <= _MAX_CATEGORIES:
        kept = np.sort(np.argsort(-counts, kind="stable")[:_MAX_CATEGORIES])
        places = np.full(len(seen), -1)
        places[kept] = range(len(kept))
        categories: Floats | Words
        if isinstance(column, Words):
            categories = Words(seen[kept].astype(np.intp), column.labels)
            labels = [column.labels[code] or "(empty)" for code in categories.codes]
        else:
            categories = seen.astype(float)
            labels = [str(bool(v)).lower() if is_condition else short(v) for v in seen.tolist()]
        ticks = [((at + 0.5) / len(kept), label) for at, label in enumerate(labels)]
        return Axis(name, places[groups], len(kept), ticks, categories)
    # A few far-off values must not squeeze the rest into one bin.
    seen = seen[np.abs(seen) < HUGE]
    low, high = np.quantile(cells[np.abs(cells) < HUGE], [0.002, 0.998]).tolist()
    if high - low <= 1e-9 * abs(high):
        low, high = float(seen[0]), float(seen[-1])
    count, width = _BINS, max(high - low, 1e-9 * abs(high), 1e-100) / _BINS * (1 + 1e-9)
    if (seen == seen.round()).all():
        # Each bin takes the same number of whole values, or the bars would form a comb.
        low, high = math.floor(low) - 0.5, math.ceil(high) + 0.5
        width = math.ceil(max(width, (high - low) / _BINS))
        count = max(1, math.ceil((high - low) / width))
    high = low + count * width
    bins = np.floor((cells - low) / width).clip(-1, count).astype(np.intp)
    ticks = [((at - low) / (high - low), tick_text(at)) for at in round_ticks(low, high)]
    return Axis(name, np.where(bins < count, bins, -1), count, ticks, None, low, high)
