"""Training rows as the search sees them: distinct states, and how often each took each action."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from .curves import SHAPES
from .terms import Path

Singles = NDArray[np.float32]

_CACHED_CELLS = 20_000_000


@dataclass
class Examples:
    """`counts` and `offsets` have a row per action and a column per state. `offsets` are scores
    that are fixed already. Text stands in `values` as its codes.

    `luck` is how far sampling and balancing have magnified chance: a row that stands for ten moves
    the loss ten times as much, and is no more evidence than one.
    """

    values: Mapping[str, Floats]
    counts: Singles
    offsets: Singles
    luck: float = 1.0
    # The differences whose absolute value is among the values too.
    signed: Collection[str] = ()
    # The value that stands for a gap, in each input that has gaps.
    stand_ins: Mapping[str, float] = field(default_factory=dict)
    _columns: dict[Path, Singles] = field(default_factory=dict)

    def __len__(self) -> int:
        return int(self.counts.shape[1])

    @cached_property
    def totals(self) -> Singles:
        return np.asarray(self.counts.sum(axis=0))

    def column(self, path: Path) -> Singles:
        """The product of a path's curves in each state."""
        column = self._columns.pop(path, None)
        if column is None:
            column = self._computed(path)
            if len(self._columns) * len(self) > _CACHED_CELLS or len(self._columns) > 2000:
                del self._columns[next(iter(self._columns))]
        self._columns[path] = column
        return column

    def _computed(self, path: Path) -> Any:
        if len(path) > 1:
            return self.column(path[:-1]) * self.column(path[-1:])
        if not path:
            return np.ones(len(self), dtype=np.float32)
        name, shape, a, b = path[0]
        column = SHAPES[shape].at(self.values[name], a, b).astype(np.float32)
        # Products of tiny numbers become denormal, which is many times slower.
        return column * (np.abs(column) > 1e-5)

    def sample(self, most: int, rng: np.random.Generator) -> "Examples":
        if len(self) <= most:
            return self
        rarity = self.counts.sum(axis=1, keepdims=True).clip(1e-9) ** -0.5
        kept, scale = weighted_sample((self.counts * rarity).sum(axis=0), most, rng)
        values = {name: each[kept] for name, each in self.values.items()}
        counts = np.ascontiguousarray(self.counts[:, kept] * scale, dtype=np.float32)
        luck = self.luck * float(np.average(scale, weights=counts.sum(axis=0)))
        offsets = np.ascontiguousarray(self.offsets[:, kept])
        return Examples(values, counts, offsets, luck, self.signed, self.stand_ins)


def weighted_sample(importance: Any, most: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """About `most` indices, the important ones likelier, and how many each then stands for."""
    chance = importance * (most / importance.sum())
    for _ in range(4):
        chance = np.minimum(1.0, chance * (most / np.minimum(chance, 1.0).sum()))
    kept = np.flatnonzero(rng.random(len(chance)) < chance)
    return kept, 1 / chance[kept]
