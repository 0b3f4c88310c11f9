"""The model of a player, which stands between the scores and what was logged.

The scores say what the player wants. With the chance in `holds`, the hand just keeps to its last
choice. Otherwise the player decides: a share `slips` of the time for any option at all, and else
for each with odds of exp(score). Choices and picks differ only in what their options are.
"""

from abc import abstractmethod
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..arrays import Bools, Ints, Reals
from .calibration import MOST_SLIPS
from .loss import Loss, LossValue

_LEAST = 1e-5
# In log-odds. Products of smaller chances become denormal, which is many times slower.
FAR_BEHIND = -18


@dataclass(frozen=True)
class PlayerLoss(Loss):
    """The negative log likelihood of logged decisions. Its properties have an entry for each.

    `holds` is at most `most_holds`, and the same for all options: with none for the commonest, the
    model could want that one always, and take every other for a slip that is held.

    A chance of 0 stays 0. Any other is an estimate, which fitting improves.
    """

    slips: float = 0.02
    holds: float = 0.0
    most_holds: float = 0.0

    @property
    @abstractmethod
    def chosen(self) -> Ints:
        """The option that was logged."""

    @property
    @abstractmethod
    def before(self) -> Ints:
        """The option that the hand could have kept to, or -1."""

    @property
    @abstractmethod
    def slip_chances(self) -> Any:
        """The chance that a slip lands on the logged option."""

    @abstractmethod
    def winners(self, scores: Reals) -> Ints:
        """The option that an NPC with these scores takes."""

    @property
    def decision_weight(self) -> Reals:
        return self.sample_weight

    @property
    def most_slips(self) -> float:
        return MOST_SLIPS

    @cached_property
    def repeats(self) -> Bools:
        return np.asarray((self.chosen == self.before) & (self.before >= 0))

    @cached_property
    def hold_chances(self) -> Any:
        return np.float32(self.holds) * (self.before >= 0) if self.holds else 0.0

    @cached_property
    def heeded(self) -> Any:
        """The chance that the hand follows the scores."""
        return (1 - self.hold_chances) * (1 - self.slips)

    @cached_property
    def unheeded(self) -> Any:
        """The chance that a hold or a slip gives the logged option."""
        slipped = (1 - self.hold_chances) * self.slips * self.slip_chances
        return slipped + self.hold_chances * self.repeats if self.holds else slipped

    @property
    def stakes(self) -> Reals:
        """How many fresh decisions each stands for."""
        return np.asarray(self.decision_weight * (1 - self.hold_chances * self.repeats))

    @property
    def is_strict(self) -> bool:
        return not self.slips and not self.holds

    @property
    def strict(self) -> Self:
        return self if self.is_strict else replace(self, slips=0.0, holds=0.0)


class PlayerValue(LossValue):
    """A subclass works out `meant`, the chance that the logged option was wanted, and its log."""

    loss: PlayerLoss
    meant: Reals
    log_meant: Reals

    @cached_property
    def _likelihood(self) -> Any:
        return self.loss.heeded * self.meant + self.loss.unheeded

    @cached_property
    def neglogps(self) -> Reals:
        logs = self.log_meant if self.loss.is_strict else np.log(self._likelihood)
        return np.asarray(-self.loss.decision_weight * logs)

    @cached_property
    def trusted(self) -> Any:
        """Each decision's weight, times the chance that it was neither a slip nor a hold."""
        loss = self.loss
        if loss.is_strict:
            return loss.decision_weight
        return loss.decision_weight * np.maximum(loss.heeded * self.meant / self._likelihood, 1e-6)

    @property
    def doubt(self) -> float:
        return float(-self.trusted @ self.log_meant)

    def with_noise_fitted(self) -> Self:
        if self.loss.is_strict:
            return self
        loss, slips, holds = self.loss, self.loss.slips, self.loss.holds

        def improved(chance: float, effect: Any, most: float) -> float:
            """One Newton step. The likelihood is a straight line in each chance."""
            ratio = effect / self._likelihood
            pull = loss.decision_weight * ratio
            step = pull.sum(dtype=float) / ((pull * ratio).sum(dtype=float) + 1)
            return float(np.clip(chance + step, max(chance / 4, _LEAST), most))

        if holds:
            decided = (1 - slips) * self.meant + slips * loss.slip_chances
            holds = improved(holds, (loss.repeats - decided) * (loss.before >= 0), loss.most_holds)
        if slips:
            effect = (1 - loss.hold_chances) * (loss.slip_chances - self.meant)
            slips = improved(slips, effect, loss.most_slips)
        # The chances are the costly part, and stay as they are.
        fresh = copy(self)
        fresh.loss = replace(loss, slips=slips, holds=holds)
        for name in [*vars(fresh)]:
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(fresh, name)
        return fresh if fresh.total <= self.total else self
