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


class Offers:
    """Candidates in the order of their decisions: who was picked, and who was picked last.

    `groups` numbers the decisions from 0. `sizes`, `chosen` and `before` have an entry for each.
    """

    def __init__(self, decisions: Ints, is_picked: Bools, was_picked: Bools) -> None:
        self.is_picked, self.was_picked = is_picked, was_picked
        _, self.firsts, self.groups, self.sizes = np.unique(
            decisions, return_index=True, return_inverse=True, return_counts=True
        )
        self.chosen, self.before = self.first_of(is_picked), self.first_of(was_picked)

    def __getitem__(self, kept: Ints | slice) -> "Offers":
        return Offers(self.groups[kept], self.is_picked[kept], self.was_picked[kept])

    def first_of(self, marks: Bools) -> Ints:
        """Each decision's first marked candidate, or -1."""
        found, marked = np.full(len(self.sizes), -1), np.flatnonzero(marks)[::-1]
        found[self.groups[marked]] = marked
        return found


@dataclass(frozen=True)
class Picks(PlayerLoss):
    """The loss for logged picks. An option is a candidate's place among the examples, or -1.

    A player who `must_pick` takes nobody only if all are ruled out.
    """

    is_separable = False

    targets: Offers
    must_pick: bool = False

    @staticmethod
    def of(decisions: Ints, picked: Bools, was: Bools | bool = False, **habits: Any) -> "Picks":
        offers = Offers(decisions, *np.broadcast_arrays(picked, was))
        return Picks(3, offers, np.ones(len(picked), dtype=np.float32), **habits)

    def judge(self, scores: Reals) -> "PicksValue":
        return PicksValue(self, scores)

    @property
    def groups(self) -> Ints:
        return self.targets.groups

    @property
    def chosen(self) -> Ints:
        return self.targets.chosen

    @property
    def before(self) -> Ints:
        return self.targets.before

    @cached_property
    def decision_weight(self) -> Reals:
        return self.sample_weight[self.targets.firsts]

    @cached_property
    def slip_chances(self) -> Any:
        """A player who never picks nobody does not slip to that either."""
        return 1 / (self.targets.sizes + (self.chosen < 0).any()).astype(np.float32)

    @property
    def rarity(self) -> Reals:
        kinds = 1 * self.repeats
        return np.asarray(np.bincount(kinds, self.decision_weight)[kinds][self.groups] ** -0.5)

    def lags(self, scores: Reals) -> tuple[Reals, Reals]:
        """How far each candidate is behind its decision's best option, and how far nobody is."""
        own = scores[SCORE] + scores[MARGIN] * self.targets.was_picked
        own += (scores[PASSES] < 0) * own.dtype.type(_NEVER)
        nobody = _NEVER / 2 if self.must_pick else 0.0
        tops = np.full(len(self.chosen), nobody, own.dtype)
        np.maximum.at(tops, self.groups, own)
        return own - tops[self.groups], nobody - tops

    def winners(self, scores: Reals) -> Ints:
        """Without the margin, which would make any score look right while the player stays."""
        lags, nobody = self.lags(scores * (np.arange(3) != MARGIN)[:, None])
        return np.where(nobody == 0, -1, self.targets.first_of(lags == 0))

    def spread(self, scores: Reals) -> float:
        lags = self.lags(scores)[0]
        return float(np.sqrt(np.square(lags[lags > _NEVER / 4]).sum() / (2 * len(lags))))


class PicksValue(PlayerValue):
    loss: Picks

    def __init__(self, loss: Picks, scores: Reals) -> None:
        super().__init__(loss, scores)
        lags, nobody = loss.lags(scores)
        own = np.where(loss.chosen < 0, nobody, lags[loss.chosen])
        odds, odds_of_nobody = (np.exp(np.maximum(each, FAR_BEHIND)) for each in (lags, nobody))
        sums = odds_of_nobody.copy()
        np.add.at(sums, loss.groups, odds)
        self.chances: Reals = odds / sums[loss.groups]
        self._chances_of_nobody = odds_of_nobody / sums
        # No score can explain a pick that is ruled out, so it must pull on none.
        self._is_possible = own > _NEVER / 4
        self.log_meant = np.where(self._is_possible, own - np.log(sums), FAR_BEHIND)
        self.meant = np.exp(np.maximum(self.log_meant, FAR_BEHIND))

    @cached_property
    def _weights(self) -> Reals:
        return np.asarray((self.trusted * self._is_possible)[self.loss.groups])

    def _by_output(self, numbers: Reals) -> Reals:
        return np.array([numbers, numbers * self.loss.targets.was_picked, np.zeros_like(numbers)])

    @cached_property
    def neg_gradient(self) -> Reals:
        return self._by_output(self._weights * (self.loss.targets.is_picked - self.chances))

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
        """The covariance of the columns over each decision's options, added up."""
        offers, masses = self.loss.targets, self._weights * self.chances
        # A sharp rule leaves most candidates in no doubt, and those add only time and rounding.
        unsure = np.flatnonzero(masses * (1 - self.chances) > 1e-6)
        groups, chances, count = offers.groups[unsure], self.chances[unsure], len(offers.sizes)
        columns = columns.take(unsure, 1)
        columns *= signs[:, [SCORE]] + signs[:, [MARGIN]] * offers.was_picked[unsure]
        means = np.array([np.bincount(groups, x * chances, count) for x in columns], columns.dtype)
        # In 32 bits, the difference of two large sums would be mostly rounding, so centre first.
        columns -= means.take(groups, 1)
        columns *= np.sqrt(masses[unsure])
        means *= np.sqrt(self.trusted * self._is_possible * self._chances_of_nobody)
        return np.asarray(columns[first:] @ columns.T + means[first:] @ means.T, dtype=float)

    def neglogps_if(self, signs: Reals, change: Reals) -> Reals:
        """For each candidate, its decision's loss if it alone were changed."""
        loss, offers = self.loss, self.loss.targets
        change = change * (signs[SCORE] + signs[MARGIN] * offers.was_picked)
        factor = np.exp((change * (self.scores[PASSES] >= 0)).clip(-30, 30))
        whole = np.maximum(1 - self.chances, np.exp(FAR_BEHIND)) + self.chances * factor
        heeded, unheeded, is_possible = (
            each[loss.groups]
            for each in (loss.heeded * self.meant, loss.unheeded, self._is_possible)
        )
        gained = np.where(is_possible, np.where(offers.is_picked, factor, 1) / whole, 1)
        return np.asarray(-loss.sample_weight * np.log(heeded * gained + unheeded))
