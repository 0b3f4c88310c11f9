"""The interface between a loss and the code that minimises it.

A kind of output brings its own `Loss` and `LossValue`. Scores have a row for each of its outputs
and a column for each example.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ..arrays import Floats, Ints, Reals


@dataclass(frozen=True)
class Loss(ABC):
    """What the player did in each example, and how many logged rows the example stands for."""

    # Whether only the order of the scores reaches the game, so that their scale is free.
    is_relative: ClassVar[bool] = True
    # Whether the loss is a sum in which each example has a part of its own.
    is_separable: ClassVar[bool] = True

    outputs: int
    targets: Any
    sample_weight: Reals

    def __len__(self) -> int:
        return len(self.sample_weight)

    @abstractmethod
    def judge(self, scores: Reals) -> "LossValue": ...

    def on(self, rows: Ints | slice, sample_weight: Reals | None = None) -> Self:
        sample_weight = self.sample_weight[rows] if sample_weight is None else sample_weight
        return replace(self, targets=self.targets[rows], sample_weight=sample_weight)

    def like(self, other: "Loss") -> "Loss":
        """Copy another loss's noise settings, such as its slips, onto these examples."""
        return replace(other, targets=self.targets, sample_weight=self.sample_weight)

    @property
    def rarity(self) -> Reals:
        """How much each example should be favoured when only some can be kept."""
        return np.ones(len(self))

    @property
    def groups(self) -> Ints:
        """The decision that each example belongs to, from 0. A sample keeps decisions whole."""
        return np.arange(len(self))

    def spread(self, scores: Reals) -> float:
        """How far apart the scores of one decision typically are."""
        return float(np.sqrt(scores.var(axis=0).mean()))

    @property
    def strict(self) -> Self:
        """The same loss, but one that puts no mistake down to the player."""
        return self


class LossValue(ABC):
    """A loss evaluated at some scores, with its derivatives.

    An example's Hessian in its scores is `diag(hessian_diag) - outer(hessian_outer,
    hessian_outer)`.
    """

    def __init__(self, loss: Loss, scores: Reals) -> None:
        self.loss = loss
        self.scores = scores

    @property
    @abstractmethod
    def neglogps(self) -> Reals:
        """Each decision's loss, in nats."""

    @property
    @abstractmethod
    def neg_gradient(self) -> Reals:
        """How fast the loss falls as each score grows."""

    @property
    @abstractmethod
    def hessian_diag(self) -> Reals: ...

    @property
    def hessian_outer(self) -> Reals:
        return np.zeros_like(self.scores)

    @property
    def misses(self) -> float:
        """The rows that the game would see go wrong, where the loss alone does not tell."""
        return 0.0

    @property
    def doubt(self) -> float:
        """The part of the loss that better scores could still take away."""
        return self.total

    @cached_property
    def total(self) -> float:
        return float(self.neglogps.sum(dtype=float))

    def with_noise_fitted(self) -> "LossValue":
        """Take a step towards the best noise settings, with the scores held still."""
        return self

    def neglogps_if(self, signs: Reals, change: Reals) -> Reals:
        """Each example's loss if `change`, times each score's sign, were added to the scores."""
        return self.loss.judge(self.scores + signs[:, None] * change).neglogps

    def slopes(self, columns: Reals, signs: Reals) -> Floats:
        """The negative gradient in each column's weight.

        `signs` has a row for each column, which says what each score takes of it.
        """
        return np.asarray((columns @ self.neg_gradient.T * signs).sum(axis=1), dtype=float)

    def curvatures(self, columns: Reals, signs: Reals, first: int = 0) -> Floats:
        """The second derivatives between the columns from `first` on and all columns."""
        hessian_diag, hessian_outer = self.hessian_diag, self.hessian_outer
        # A sharp rule leaves most examples in no doubt, and those add only time and rounding.
        unsure = np.flatnonzero((hessian_diag - hessian_outer**2).max(axis=0) > 1e-5)
        if len(unsure) < 0.8 * len(self.loss):
            columns, hessian_diag, hessian_outer = (
                a.take(unsure, 1) for a in (columns, hessian_diag, hessian_outer)
            )
        coupled = signs @ hessian_outer
        coupled *= columns
        found: Floats = -(coupled[first:] @ coupled.T).astype(float)
        for output in np.flatnonzero(signs[first:].any(axis=0)):
            own = np.flatnonzero(signs[:, output])
            block, sign, late = columns[own], signs[own, output], np.count_nonzero(own < first)
            products = (block[late:] * hessian_diag[output]) @ block.T
            found[own[late:, None] - first, own] += products * sign[late:, None] * sign
        return found
