"""Every curve worth trying on one input, tabulated on a few bins so that all are tried at once."""

import numpy as np

from ...arrays import Reals
from ...logs.log import Kind
from .curves import SHAPES, Curve
from .examples import Examples

BINS = 24
# As many as the largest brain can read.
TEXT_VALUES = 200


class Catalogue:
    """One input's candidate curves, as a `table` by bin and curve. `members` bins each state."""

    def __init__(self, examples: Examples, name: str, kind: Kind) -> None:
        self.name = name
        values = examples.values[name]
        if kind == "number":
            bins = examples.bins(name, BINS)
            self.codes, centres = bins.codes, bins.centres
            # An input of two values has no use for more than a threshold.
            shapes = SHAPES if len(bins.cuts) > 1 else {"below": SHAPES["below"]}
            families = {shape: x.trials(bins) for shape, x in shapes.items() if x.trials}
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
        self.penalties = np.array(
            [SHAPES[shape].penalty for shape in self._shapes], dtype=np.float32
        )
        if kind == "number" and not examples.loss.is_relative:
            # A step jerks the stick, so it comes only from a ramp that tuning has made steep.
            self.penalties[np.isin(self._shapes, ("below", "inside"))] = 1e9
        self.members: Reals = np.eye(len(centres), dtype=np.float32)[self.codes]

    def curve(self, index: int) -> Curve:
        return Curve(self.name, self._shapes[index], float(self._a[index]), float(self._b[index]))
