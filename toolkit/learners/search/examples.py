"""Training rows as the search sees them: distinct states with what the player did in them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Reals
from ...fit.calibration import LOOSE_RIDGE, RIDGE
from ...fit.loss import Loss, LossValue
from ...fit.weights import solve
from .bins import Bins, binned
from .curves import SHAPES
from .terms import Path, Term, Weights

_CACHED_CELLS = 20_000_000


class FittedTerms(NamedTuple):
    """`neglogp` is in nats, and `curvature` its second derivatives, in the order of `weights`.
    `loss` holds the share of slips that goes with these weights."""

    weights: Weights
    loss: Loss
    neglogp: float
    curvature: Floats


@dataclass
class Examples:
    """`offsets` are scores that are fixed already. Text stands in `values` as its codes.

    `dispersion` is how far sampling and balancing have magnified chance: a row that stands for
    ten moves the loss ten times as much, and is no more evidence than one. A player `is_loose` who
    strays from any short rule for many rows at a time, as people do.
    """

    values: Mapping[str, Floats]
    loss: Loss
    offsets: Reals
    dispersion: float = 1.0
    is_loose: bool = False
    # The differences whose absolute value is among the values too.
    signed: Collection[str] = ()
    # The numbers on which no curve but a line makes sense. A term has at most one of them.
    straight: Collection[str] = ()
    # The value that stands for a gap, in each input that has gaps.
    stand_ins: Mapping[str, float] = field(default_factory=dict)
    _columns: dict[Path, Reals] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.loss)

    def column(self, path: Path) -> Reals:
        """The product of a path's curves in each state."""
        column = self._columns.pop(path, None)
        if column is None:
            column = self._computed(path)
            if len(self._columns) * len(self) > _CACHED_CELLS or len(self._columns) > 2000:
                del self._columns[next(iter(self._columns))]
        self._columns[path] = column
        return column

    def bins(self, name: str, most: int) -> Bins:
        return binned(
            self.values[name], most, name in self.signed, self.stand_ins.get(name, np.nan)
        )

    def _computed(self, path: Path) -> Any:
        if len(path) > 1:
            return self.column(path[:-1]) * self.column(path[-1:])
        if not path:
            return np.ones(len(self), dtype=np.float32)
        name, shape, a, b, other, mix = path[0]
        x = self.values[name] + mix * self.values[other] if other else self.values[name]
        column = SHAPES[shape].at(x, a, b).astype(np.float32)
        # Products of tiny numbers become denormal, which is many times slower.
        return column * (np.abs(column) > 1e-5)

    def design(self, terms: Collection[Term]) -> tuple[Reals, Reals]:
        """Each term's column, and what each action takes of it."""
        columns = np.array([self.column(term.path) for term in terms])
        return columns, np.array([term.owner for term in terms], dtype=np.float32)

    def scores(self, weights: Weights) -> Reals:
        columns, signs = self.design(weights)
        return self.offsets + signs.T * np.fromiter(weights.values(), np.float32) @ columns

    def judge(self, weights: Weights, like: Loss) -> LossValue:
        return self.loss.like(like).judge(self.scores(weights))

    def fit(self, start: Weights, loss: Loss, tolerance: float = 2.0) -> FittedTerms:
        """Fit the weights, until a step gains fewer nats than `tolerance`."""
        numbers, least = np.array(list(start.values())), tolerance * self.dispersion
        ridge = LOOSE_RIDGE * self.dispersion if self.is_loose else RIDGE
        found = solve(loss, *self.design(start), self.offsets, numbers, least, ridge)
        weights = dict(zip(start, found.weights.tolist(), strict=True))
        return FittedTerms(weights, found.loss_value.loss, found.cost, found.curvature)

    def sample(self, most: int, rng: np.random.Generator) -> "Examples":
        kept, loss, scale = sampled(self.loss, most, rng)
        values = {name: each[kept] for name, each in self.values.items()}
        offsets = np.ascontiguousarray(self.offsets[:, kept])
        return replace(
            self, values=values, loss=loss, offsets=offsets, dispersion=self.dispersion * scale
        )


def sampled(loss: Loss, most: int, rng: np.random.Generator) -> tuple[Ints, Loss, float]:
    """About `most` examples, the rare ones likelier: their places, their loss, and how many
    examples each typically stands for."""
    if len(loss) <= most:
        return np.arange(len(loss)), loss, 1.0
    chance = loss.sample_weight * loss.rarity
    chance *= most / chance.sum()
    for _ in range(4):
        chance = np.minimum(1.0, chance * (most / np.minimum(chance, 1.0).sum()))
    kept = np.flatnonzero(rng.random(len(chance))[loss.groups] < chance)
    sample_weight = (loss.sample_weight[kept] / chance[kept]).astype(np.float32)
    return (
        kept,
        loss.on(kept, sample_weight),
        float(np.average(1 / chance[kept], weights=sample_weight)),
    )
