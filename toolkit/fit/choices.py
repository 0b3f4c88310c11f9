"""The loss for a choice among actions: the surprise of what was logged, in nats.

On a share `holds` of rows the player just keeps its last key down. Otherwise it decides: a share
`slips` of the time for any action at all, and else for each action with odds of exp(score).
"""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..arrays import Ints, Reals
from .loss import Loss, Verdict

MOST_SLIPS = 0.3
_MOST_HOLDS = 0.995
_LEAST = 1e-5


@dataclass(frozen=True)
class Choices(Loss):
    """`targets` has a row for each example: its action, and 1 if that repeats the last one.

    A share of 0 stays 0. Any other is an estimate, which fitting improves.
    """

    slips: float = 0.02
    holds: float = 0.0

    @staticmethod
    def of(actions: int, chosen: Ints, repeats: Any = 0, **shares: float) -> "Choices":
        targets = np.column_stack(np.broadcast_arrays(chosen, repeats))
        return Choices(actions, targets, np.ones(len(chosen), dtype=np.float32), **shares)

    def judge(self, scores: Reals) -> "Odds":
        return Odds(self, scores)

    @property
    def chosen(self) -> Ints:
        return np.asarray(self.targets[:, 0])

    @property
    def wrong_keys(self) -> float:
        """The share of decisions that slips change: some land on the right action anyway."""
        return self.slips * (1 - 1 / self.outputs)

    @property
    def counts(self) -> Reals:
        return np.bincount(self.chosen, self.amounts, self.outputs).astype(float)

    @property
    def rarity(self) -> Reals:
        kinds = 2 * self.chosen + self.targets[:, 1]
        return np.asarray(np.bincount(kinds, self.amounts)[kinds] ** -0.5)

    @property
    def stakes(self) -> Reals:
        return self.amounts * (1 - self.holds * self.targets[:, 1]) if self.holds else self.amounts

    @property
    def strict(self) -> Self:
        return replace(self, slips=0.0) if self.slips else self


class Odds(Verdict):
    loss: Choices

    def __init__(self, loss: Choices, scores: Reals) -> None:
        super().__init__(loss, scores)
        self._cells = loss.chosen * len(loss) + np.arange(len(loss))
        lags = scores - scores.max(axis=0)
        own = lags.take(self._cells)
        # Products of smaller chances become denormal, which is many times slower.
        self.chances: Reals = np.exp(np.maximum(lags, -18, out=lags), out=lags)
        sums = self.chances.sum(axis=0)
        self.chances /= sums
        self._log_meant = own - np.log(sums)
        self._meant = self.chances.take(self._cells)
        self._repeats = loss.targets[:, 1].astype(scores.dtype) if loss.holds else 0.0

    def _decided(self, meant: Any) -> Any:
        return (1 - self.loss.slips) * meant + self.loss.slips / self.loss.outputs

    def _logged(self, meant: Any) -> Any:
        """The chance of the logged action, from the chance that it was meant."""
        holds = self.loss.holds
        decided = self._decided(meant)
        return (1 - holds) * decided + holds * self._repeats if holds else decided

    @property
    def _is_plain(self) -> bool:
        return not self.loss.slips and not self.loss.holds

    @cached_property
    def surprises(self) -> Reals:
        logs = self._log_meant if self._is_plain else np.log(self._logged(self._meant))
        return np.asarray(-self.loss.amounts * logs)

    @cached_property
    def _trusted(self) -> Any:
        """A row that was probably a slip or a held key says little about the scores."""
        loss = self.loss
        if self._is_plain:
            return loss.amounts
        share = (1 - loss.holds) * (1 - loss.slips) * self._meant / self._logged(self._meant)
        return loss.amounts * np.maximum(share, 1e-6)

    @cached_property
    def pulls(self) -> Reals:
        pulls: Reals = -self.stiffness
        pulls.reshape(-1)[self._cells] += self._trusted
        return pulls

    @cached_property
    def stiffness(self) -> Reals:
        return np.ascontiguousarray(self.chances * self._trusted)

    @cached_property
    def coupling(self) -> Reals:
        return np.asarray(self.chances * np.sqrt(self._trusted))

    @property
    def misses(self) -> float:
        """A close call shares the credit, so luck wins little."""
        sharp = np.square(np.square(np.maximum(self.chances, 1e-4)))
        return float(self.loss.stakes @ (1 - sharp.take(self._cells) / sharp.sum(axis=0)))

    def surprises_if(self, signs: Reals, change: Reals) -> Reals:
        meant, whole = self._meant, (signs == 0) @ self.chances
        for action in np.flatnonzero(signs):
            factor = np.exp((signs[action] * change).clip(-30, 30))
            meant = meant * np.where(self.loss.chosen == action, factor, 1)
            whole += self.chances[action] * factor
        return np.asarray(-self.loss.amounts * np.log(self._logged(meant / whole)))

    def with_noise_fitted(self) -> "Odds":
        loss, logged = self.loss, self._logged(self._meant)
        if self._is_plain:
            return self

        def improved(share: float, effect: Any, most: float) -> float:
            """One Newton step. The logged chance is a straight line in either share."""
            ratio = effect / logged
            step = float(loss.amounts @ ratio) / (float(loss.amounts @ ratio**2) + 1)
            return float(np.clip(share + step, max(share / 4, _LEAST), most))

        slips, holds = loss.slips, loss.holds
        if slips:
            slips = improved(slips, (1 - holds) * (1 / loss.outputs - self._meant), MOST_SLIPS)
        if holds:
            holds = improved(holds, self._repeats - self._decided(self._meant), _MOST_HOLDS)
        # The chances are the costly part, and stay as they are.
        fresh = copy(self)
        fresh.loss = replace(loss, slips=slips, holds=holds)
        for cached in ("surprises", "total", "_trusted", "pulls", "stiffness", "coupling"):
            vars(fresh).pop(cached, None)
        return fresh if fresh.total <= self.total else self
