"""The loss for a choice among actions, each of which has a score of its own."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Ints, Reals
from .calibration import MOST_SLIPS
from .loss import Loss
from .player import FAR_BEHIND, PlayerLoss, PlayerValue


@dataclass(frozen=True)
class Choices(PlayerLoss):
    """The loss for logged actions. `targets` has each one, and the one before it or -1.

    `emphasis` is the factor that each action's rows already have in `sample_weight`, which its
    slips therefore have too.
    """

    emphasis: tuple[float, ...] = ()

    @staticmethod
    def of(actions: int, chosen: Ints, before: Ints | int = -1, **habits: Any) -> "Choices":
        targets = np.column_stack(np.broadcast_arrays(chosen, before))
        return Choices(actions, targets, np.ones(len(chosen), dtype=np.float32), **habits)

    def judge(self, scores: Reals) -> "ChoicesValue":
        return ChoicesValue(self, scores)

    def like(self, other: Loss) -> Loss:
        assert isinstance(other, Choices)
        return super().like(replace(other, emphasis=self.emphasis))

    @property
    def chosen(self) -> Ints:
        return np.asarray(self.targets[:, 0])

    @property
    def before(self) -> Ints:
        return np.asarray(self.targets[:, 1])

    def winners(self, scores: Reals) -> Ints:
        return np.asarray(scores.argmax(axis=0))

    @property
    def mean_emphasis(self) -> float:
        return float(np.mean(self.emphasis or 1))

    @cached_property
    def slip_chances(self) -> Any:
        if not self.emphasis:
            return 1 / self.outputs
        return (np.array(self.emphasis, dtype=np.float32) / sum(self.emphasis)).take(self.chosen)

    @property
    def most_slips(self) -> float:
        odds = MOST_SLIPS / (1 - MOST_SLIPS) * min(self.mean_emphasis, 2)
        return odds / (1 + odds)

    @property
    def wrong_keys(self) -> float:
        """The share of decisions that slip to another action than was meant, before emphasis."""
        odds = self.slips / (1 - self.slips) / self.mean_emphasis
        return odds / (1 + odds) * (1 - 1 / self.outputs)

    @property
    def counts(self) -> Reals:
        return np.bincount(self.chosen, self.sample_weight, self.outputs).astype(float)

    @property
    def rarity(self) -> Reals:
        kinds = 2 * self.chosen + self.repeats
        return np.asarray(np.bincount(kinds, self.sample_weight)[kinds] ** -0.5)


class ChoicesValue(PlayerValue):
    loss: Choices

    def __init__(self, loss: Choices, scores: Reals) -> None:
        super().__init__(loss, scores)
        self._cells = loss.chosen * len(loss) + np.arange(len(loss))
        lags = scores - scores.max(axis=0)
        own = lags.take(self._cells)
        self.chances: Reals = np.exp(np.maximum(lags, FAR_BEHIND, out=lags), out=lags)
        sums = self.chances.sum(axis=0)
        self.chances /= sums
        self.meant, self.log_meant = self.chances.take(self._cells), own - np.log(sums)

    @cached_property
    def neg_gradient(self) -> Reals:
        neg_gradient: Reals = -self.hessian_diag
        neg_gradient.reshape(-1)[self._cells] += self.trusted
        return neg_gradient

    @cached_property
    def hessian_diag(self) -> Reals:
        return np.ascontiguousarray(self.chances * self.trusted)

    @cached_property
    def hessian_outer(self) -> Reals:
        return np.asarray(self.chances * np.sqrt(self.trusted))

    @property
    def misses(self) -> float:
        """The rows on which another action wins. A close call shares the credit."""
        sharp = np.square(np.square(np.maximum(self.chances, 1e-4)))
        return float(self.loss.stakes @ (1 - sharp.take(self._cells) / sharp.sum(axis=0)))

    def neglogps_if(self, signs: Reals, change: Reals) -> Reals:
        loss, meant, whole = self.loss, self.meant, (signs == 0) @ self.chances
        for action in np.flatnonzero(signs):
            factor = np.exp((signs[action] * change).clip(-30, 30))
            meant = meant * np.where(loss.chosen == action, factor, 1)
            whole += self.chances[action] * factor
        return np.asarray(-loss.sample_weight * np.log(loss.heeded * meant / whole + loss.unheeded))
