"""The loss for a number: the negative log likelihood of what was logged, in nats.

The hand aims at the score, within the travel of its stick or pedal, and misses by a normal
`wobble`. On a share `lapses` of rows it is anywhere at all. Numbers here are in units in which the
player's own spread is `SPREAD`, so that weights come out about as large as a choice's log-odds.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ..arrays import Floats, Reals
from .calibration import FEWEST_LAPSES, FINEST_WOBBLE, FRESHNESS, MOST_LAPSES
from .loss import Loss, LossValue

SPREAD = 2.0
# A control that is only ever at its ends, as a key is, counts as within them on this share of rows.
_FEWEST_WITHIN = 0.02
# Within this share of the travel from one end, the hand may be wobbling about that end.
NEAR = 0.15


class Travel(NamedTuple):
    """The ends of a control, and how far on either side of 0 it gives nothing.

    Past that zone it `snaps` to the full value, or else starts again from 0.
    """

    low: float
    high: float
    dead: float = 0.0
    snaps: bool = False
    # How far short of each end a hand falls, on average, that is held there and wobbles.
    sags: tuple[float, float] = (0.0, 0.0)

    def scaled(self, origin: float, scale: float) -> "Travel":
        low, high = (self.low - origin) * scale, (self.high - origin) * scale
        sags = self.sags[0] * scale, self.sags[1] * scale
        return Travel(low, high, self.dead * scale, self.snaps, sags)

    @property
    def slack(self) -> float:
        """How far the hand has moved beyond what the game is given."""
        return 0.0 if self.snaps else self.dead

    def given(self, scores: Reals) -> Reals:
        moved = (scores - self.slack * np.sign(scores)) * (np.abs(scores) > self.dead)
        return np.asarray(moved.clip(self.low, self.high))


@dataclass(frozen=True)
class Amounts(Loss):
    """The loss for the logged numbers in `targets`. A share of `lapses` of 0 stays 0."""

    is_relative = False

    travel: Travel
    # Otherwise the width of a dead zone is an estimate, which fitting improves.
    is_fixed: bool
    freshness: float = FRESHNESS
    # How much a row on an end counts as one within the travel.
    leeway: float = 0.0
    wobble: float = SPREAD
    lapses: float = 0.02
    most_wobble: float = 10 * SPREAD

    @staticmethod
    def of(logged: Floats, travel: Travel, is_fixed: bool) -> "Amounts":
        return Amounts(
            1, logged.astype(np.float32), np.ones(len(logged), np.float32), travel, is_fixed
        )

    def for_its_use(self) -> "Amounts":
        """Reweight the rows of a control that mostly rests.

        Only rows within the travel count a better fit, so those stand for the others too, which
        tell as much by resting.
        """
        share = float(self.layout[3].mean())
        leeway = max(0.0, _FEWEST_WITHIN - share)
        return replace(self, freshness=FRESHNESS / max(share + leeway, 0.1), leeway=leeway)

    def judge(self, scores: Reals) -> "AmountsValue":
        return AmountsValue(self, scores)

    @property
    def strict(self) -> Self:
        return replace(self, lapses=0.0) if self.lapses else self

    @cached_property
    def layout(self) -> tuple[Reals, Reals, Reals, Reals]:
        """For each example: the aim that gives its number, the bounds past which a score changes
        nothing, and 1 unless it lies on an end or at rest."""
        y, (low, high, dead, _, sags), slack = self.targets, self.travel, self.travel.slack
        near, hair = NEAR * (high - low), 1e-5 * (high - low)
        # Further from an end, a score beyond it is wrong by the whole way, and can be led back.
        floors = np.where(y < low + near, np.float32(low + sags[0] - slack), np.float32(-np.inf))
        ceilings = np.where(y > high - near, np.float32(high - sags[1] + slack), np.float32(np.inf))
        is_free = (np.abs(y - low) > hair) & (np.abs(y - high) > hair) & ((y != 0) | (not dead))
        return (
            y + np.float32(slack) * np.sign(y),
            floors,
            ceilings,
            np.maximum(is_free, np.float32(self.leeway)),
        )


class AmountsValue(LossValue):
    loss: Amounts

    def __init__(self, loss: Amounts, scores: Reals) -> None:
        super().__init__(loss, scores)
        aims, floors, ceilings, self._is_free = loss.layout
        felt = np.minimum(np.maximum(scores[0], floors), ceilings)
        self._moves = felt == scores[0]
        if dead := loss.travel.dead:
            rests = loss.targets == 0
            aims = np.where(rests, felt.clip(-dead, dead), aims)
            self._moves &= ~rests | (aims != felt)
        self._errors = aims - felt
        self._plain = np.square(self._errors) * (0.5 / loss.wobble**2)
        self._plain += self._is_free * float(np.log(loss.wobble / FINEST_WOBBLE))

    @cached_property
    def _chances(self) -> tuple[Reals, Reals]:
        """The likelihood of each logged number: with a steady hand, and with lapses too."""
        lapses, (low, high, *_) = self.loss.lapses, self.loss.travel
        steady = (1 - lapses) * np.exp(-np.minimum(self._plain, 40))
        anywhere = min(1.0, 2.5 * FINEST_WOBBLE / (high - low))
        return steady, steady + lapses * (0.1 + self._is_free * (anywhere - 0.1))

    @cached_property
    def neglogps(self) -> Reals:
        nats = -np.log(self._chances[1]) if self.loss.lapses else self._plain
        return np.asarray(self.loss.freshness * self.loss.sample_weight * nats)

    @cached_property
    def trusted(self) -> Any:
        """How many of each example's rows were no lapse."""
        sample_weight = self.loss.sample_weight
        return sample_weight * np.divide(*self._chances) if self.loss.lapses else sample_weight

    @cached_property
    def hessian_diag(self) -> Reals:
        return np.asarray(self.trusted * self._moves * (self.loss.freshness / self.loss.wobble**2))[
            None
        ]

    @cached_property
    def neg_gradient(self) -> Reals:
        return np.asarray(self.hessian_diag * self._errors)

    def with_noise_fitted(self) -> "AmountsValue":
        loss, trusted, travel = self.loss, self.trusted, self.loss.travel
        wobble = np.sqrt(trusted @ np.square(self._errors) / (trusted @ self._is_free + 1))
        lapses = float(
            np.clip(1 - trusted.sum() / loss.sample_weight.sum(), FEWEST_LAPSES, MOST_LAPSES)
        )
        if travel.slack and not loss.is_fixed:
            sides = -np.sign(np.where(loss.targets == 0, self.scores[0], loss.targets))
            stiff = self.hessian_diag[0]
            wider = float(stiff @ (sides * self._errors) / (stiff.sum() + 1e-9))
            travel = travel._replace(dead=max(travel.dead / 2, travel.dead + wider, 1e-3))
        wobble = float(max(min(wobble, loss.most_wobble), FINEST_WOBBLE))
        fitted = replace(loss, travel=travel, wobble=wobble, lapses=loss.lapses and lapses)
        if travel is loss.travel:
            vars(fitted)["layout"] = loss.layout
        fresh = fitted.judge(self.scores)
        return fresh if fresh.total <= self.total else self
