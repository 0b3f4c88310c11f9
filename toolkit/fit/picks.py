"""The loss for a pick among candidates, who all share one formula: a conditional logit.

Each example is a candidate, with three outputs: its score, the margin that it gains if it was
picked last, and a number that rules it out if it is negative. Picking nobody has a score of 0.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints, Reals
from .player import FAR_BEHIND, PlayerLoss, PlayerValue

SCORE, MARGIN, PASSES = range(3)
_NEVER = -1e30


@dataclass(frozen=True)
class Picks(PlayerLoss):
    """The loss for logged picks. An option is a candidate's place among the examples, or -1.

    `targets` has each candidate's decision, in order, whether it was picked, and whether it was
    picked last. A player who `must_pick` takes nobody only if all are ruled out.
    """

    is_separable = False

    must_pick: bool = False

    @staticmethod
    def of(decisions: Ints, picked: Bools, was: Bools | bool = False, **habits: Any) -> "Picks":
        targets = np.array(np.broadcast_arrays(decisions, picked, was), dtype=np.intp).T
        return Picks(3, targets, np.ones(len(picked), dtype=np.float32), **habits)

    def judge(self, scores: Reals) -> "PicksValue":
        return PicksValue(self, scores)

    @cached_property
    def firsts(self) -> Ints:
        return np.flatnonzero(np.diff(self.targets[:, 0], prepend=-1))

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.firsts, append=len(self))

    @cached_property
    def groups(self) -> Ints:
        return np.repeat(np.arange(len(self.firsts)), self.sizes)

    @cached_property
    def is_picked(self) -> Bools:
        return np.asarray(self.targets[:, 1] != 0)

    @cached_property
    def was_picked(self) -> Bools:
        return np.asarray(self.targets[:, 2] != 0)

    @cached_property
    def chosen(self) -> Ints:
        return self._first_of(self.is_picked)

    @cached_property
    def before(self) -> Ints:
        return self._first_of(self.was_picked)

    def _first_of(self, marks: Bools) -> Ints:
        found, marked = np.full(len(self.firsts), -1), np.flatnonzero(marks)[::-1]
        found[self.groups[marked]] = marked
        return found

    @cached_property
    def decision_weight(self) -> Reals:
        return self.sample_weight[self.firsts]

    @cached_property
    def slip_chances(self) -> Any:
        return 1 / (self.sizes + 1).astype(np.float32)

    @property
    def rarity(self) -> Reals:
        kinds = 1 * self.repeats
        return np.asarray(np.bincount(kinds, self.decision_weight)[kinds][self.groups] ** -0.5)

    def lags(self, scores: Reals) -> tuple[Reals, Reals]:
        """How far each candidate is behind its decision's best option, and how far nobody is."""
        own = np.where(scores[PASSES] < 0, _NEVER, scores[SCORE] + scores[MARGIN] * self.was_picked)
        nobody = _NEVER / 2 if self.must_pick else 0.0
        tops = np.maximum(np.maximum.reduceat(own, self.firsts), nobody)
        return own - np.repeat(tops, self.sizes), nobody - tops

    def winners(self, scores: Reals) -> Ints:
        """Without the margin, which would make any score look right while the player stays."""
        lags, nobody = self.lags(scores * (np.arange(3) != MARGIN)[:, None])
        return np.where(nobody == 0, -1, self._first_of(lags == 0))

    def spread(self, scores: Reals) -> float:
        lags = self.lags(scores)[0]
        return float(np.sqrt(np.square(lags[lags > _NEVER / 4]).sum() / (2 * len(lags))))


class PicksValue(PlayerValue):
    loss: Picks

    def __init__(self, loss: Picks, scores: Reals) -> None:
        super().__init__(loss, scores)
        lags, nobody = loss.lags(scores)
        own = np.where(loss.chosen < 0, nobody, lags[loss.chosen])
        odds = np.exp(np.maximum(lags, FAR_BEHIND))
        sums = np.add.reduceat(odds, loss.firsts) + np.exp(np.maximum(nobody, FAR_BEHIND))
        self.chances: Reals = odds / np.repeat(sums, loss.sizes)
        # No score can explain a pick that is ruled out, so it must pull on none.
        self._is_possible = own > _NEVER / 4
        self.log_meant = np.where(self._is_possible, own - np.log(sums), FAR_BEHIND)
        self.meant = np.exp(np.maximum(self.log_meant, FAR_BEHIND))

    @cached_property
    def _weights(self) -> Reals:
        return np.repeat(self.trusted * self._is_possible, self.loss.sizes)

    def _by_output(self, numbers: Reals) -> Reals:
        return np.array([numbers, numbers * self.loss.was_picked, np.zeros_like(numbers)])

    @cached_property
    def neg_gradient(self) -> Reals:
        return self._by_output(self._weights * (self.loss.is_picked - self.chances))

    @cached_property
    def hessian_diag(self) -> Reals:
        return self._by_output(self._weights * self.chances)

    @cached_property
    def hessian_outer(self) -> Reals:
        return self._by_output(np.sqrt(self._weights) * self.chances)

    @property
    def misses(self) -> float:
        return float(self.loss.stakes @ (1 - self.meant))

    def curvatures(self, columns: Reals, signs: Reals, first: int = 0) -> Floats:
        loss = self.loss
        columns = columns * (signs[:, [SCORE]] + signs[:, [MARGIN]] * loss.was_picked)
        weighed = columns * (self.chances * np.sqrt(self._weights))
        # In 32 bits, the difference of two large sums would be mostly rounding.
        means = np.add.reduceat(weighed, loss.firsts, axis=1, dtype=float)
        own = (columns[first:] * (self._weights * self.chances)).astype(float) @ columns.T
        return np.asarray(own - means[first:] @ means.T)

    def neglogps_if(self, signs: Reals, change: Reals) -> Reals:
        """For each candidate, its decision's loss if it alone were changed."""
        loss = self.loss
        change = change * (signs[SCORE] + signs[MARGIN] * loss.was_picked)
        factor = np.exp((change * (self.scores[PASSES] >= 0)).clip(-30, 30))
        whole = np.maximum(1 - self.chances, np.exp(FAR_BEHIND)) + self.chances * factor
        heeded, unheeded = (
            np.repeat(each, loss.sizes) for each in (loss.heeded * self.meant, loss.unheeded)
        )
        is_possible = np.repeat(self._is_possible, loss.sizes)
        gained = np.where(is_possible, np.where(loss.is_picked, factor, 1) / whole, 1)
        return np.asarray(-loss.sample_weight * np.log(heeded * gained + unheeded))
