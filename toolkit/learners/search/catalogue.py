"""Every curve worth trying on one input, tabulated on a few bins so that all are tried at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Ints, Reals
from ...formula.rounding import roundest
from ...logs.log import Kind
from .curves import SHAPES, Curve
from .examples import Examples

BINS = 24
# As many as the largest brain can read.
TEXT_VALUES = 200


@dataclass(frozen=True)
class Bins:
    """An input's values in groups: each state's group, and the cuts between the groups."""

    codes: Ints
    cuts: Floats
    centres: Floats
    # A band or ramp narrower than this picks out one moment of the log, not a situation.
    narrowest: float
    signed: bool
    stand_in: float

    def suit_band(self, low: Any, high: Any) -> Any:
        """Whether a band from `low` to `high` may be tried.

        A band around zero on a signed difference reads better as a threshold on its gap. A narrow
        one around the stand-in for an empty cell would take real values for empty too.
        """
        fences = (low < self.stand_in) & (self.stand_in < high) & (high - low < 50 * self.narrowest)
        return (high - low > self.narrowest) & ~fences & ~(self.signed & (low < 0) & (high > 0))


def binned(examples: Examples, name: str, most: int) -> Bins:
    """Bin an input by equal counts, and partly by equal widths so that sparse tails are cut too."""
    values = examples.values[name]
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
    stand_in = examples.stand_ins.get(name, np.nan)
    return Bins(codes, cuts, centres, narrowest, name in examples.signed, stand_in)


class Catalogue:
    """One input's candidate curves, as a `table` by bin and curve. `members` bins each state."""

    def __init__(self, examples: Examples, name: str, kind: Kind) -> None:
        self.name = name
        values = examples.values[name]
        if kind == "number":
            bins = binned(examples, name, BINS)
            self.codes, centres = bins.codes, bins.centres
            families = _number_families(bins, values)
            if name in examples.straight:
                families = {"line": (np.zeros(1), values.std() or 1.0)}
        elif kind == "bool":
            self.codes, centres = values.astype(np.intp), np.array([0.0, 1.0])
            families = {"true": (np.zeros(1), 0.0)}
        else:
            counts = np.bincount(values.astype(np.intp))
            common = np.argsort(-counts, kind="stable")[:TEXT_VALUES]
            places = np.full(len(counts), len(common))
            places[common] = np.arange(len(common))
            self.codes, centres = places[values.astype(np.intp)], np.append(common, -1.0)
            families = {"is": (common.astype(float), 0.0)}
        # The first family always holds the plain yes-or-no tests.
        self.tests = len(next(iter(families.values()))[0])
        self._shapes = [shape for shape, (a, _) in families.items() for _ in a]
        self._a = np.concatenate([a for a, _ in families.values()])
        self._b = np.concatenate([b + 0 * a for a, b in families.values()])
        x = centres[:, None]
        parts = [SHAPES[shape].at(x, a, b) + 0 * a for shape, (a, b) in families.items()]
        table = np.hstack(parts)
        # Every curve spans 0 to 1 here, so that a step in weight means the same for all.
        table = (table - table.min(axis=0)) / np.maximum(np.ptp(table, axis=0), 1e-9)
        self.table: Reals = table.round(5).astype(np.float32)
        self.squares = self.table**2
        self.efforts = np.array([SHAPES[shape].effort for shape in self._shapes], dtype=np.float32)
        if kind == "number" and not examples.loss.is_relative:
            # A step jerks the stick, so it comes only from a ramp that tuning has made steep.
            self.efforts[np.isin(self._shapes, ("below", "inside"))] = 1e9
        self.members: Reals = np.eye(len(centres), dtype=np.float32)[self.codes]

    def curve(self, index: int) -> Curve:
        return Curve(self.name, self._shapes[index], float(self._a[index]), float(self._b[index]))


def smooth_curves(name: str, values: Floats) -> list[Curve]:
    """The curves that keep their slope however far play strays from the log."""
    mean, spread = float(values.mean()), float(values.std())
    # A line is written from zero, unless its input lives far from there.
    origin = roundest(mean - spread, mean + spread) if abs(mean) > 4 * spread else 0.0
    sides = np.maximum(values, 0).sum(), np.maximum(-values, 0).sum()
    shapes = [("line", origin), *[("size", 0.0)] * int(min(sides) > 0.1 * max(sides))]
    return [Curve(name, shape, a, spread) for shape, a in shapes]


def _number_families(bins: Bins, values: Floats) -> dict[str, tuple[Floats, Any]]:
    cuts = bins.cuts
    families: dict[str, tuple[Floats, Any]] = {"below": (cuts if len(cuts) else values[:1], 0.0)}
    if len(cuts) < 2:
        return families
    low, high, spread = values.min(), values.max(), values.std()
    first, second = np.nonzero(bins.suit_band(cuts[:, None], cuts))
    knots = np.concatenate([[low], cuts[1::2], [high]])
    start, finish = np.nonzero(knots - knots[:, None] > bins.narrowest)
    scales = (high - low) / np.array([2, 5, 12, 30])
    smooth = {each.shape: (np.array([each.a]), each.b) for each in smooth_curves("", values)}
    return families | {
        **smooth,
        "inside": (cuts[first], cuts[second]),
        "rise": (knots[start], knots[finish]),
        "s_up": (
            np.repeat(cuts[2::3], 2),
            np.resize([spread / 2, spread / 6], 2 * len(cuts[2::3])),
        ),
        "decay": (np.full(4, low), scales),
        "log": (np.full(4, low), scales / 2),
    }
