"""The objective for a brain that remembers: it runs on its own choices, and pays for its size."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...arrays import Ints
from ...brain.model import Brain
from ...fit.calibration import MOST_SLIPS, ROLLOUT_HOLDS
from ...fit.choices import Choices, ChoicesValue
from ...fit.player import FAR_BEHIND
from ...logs.labels import match_actions
from ...logs.timing import changes
from ..player.lag import Reaction
from .episodes import Episodes

# Holds can stand for the slow reactions, so fewer rows may be needed on that side.
_JITTERS = [(quick, slow) for quick in (0, 1, 2, 3, 4, 6, 9) for slow in range(quick + 1)]


class Rating(NamedTuple):
    """A brain's cost in nats, with its size and the lag that suits it. The least is the best.

    `doubt` is the part of its loss that is not the player's lapses, which no brain can foresee.
    `holds` is how often the player keeps to an act when the brain wants another.
    """

    cost: float
    doubt: float
    size: float
    lag: float
    holds: float


@dataclass(frozen=True)
class Rollout:
    """Judges the acts that a brain wants, by the loss that scores are fitted with.

    The player shows each want after `lag`. If that `varies`, then by chance up to `quick` rows
    sooner or `slow` rows later.
    """

    unlagged: Episodes
    lag: float = 0
    varies: bool = False
    quick: int = 0
    slow: int = 0

    @staticmethod
    def of(unlagged: Episodes, reaction: Reaction) -> "Rollout":
        return Rollout(unlagged, reaction.lag, reaction.shortest is not None)

    @property
    def episodes(self) -> Episodes:
        return self.unlagged.at_lag(self.lag)

    def cost(self, wanted: Ints, size: float) -> float:
        return self.fitted(wanted)[0] + self.unlagged.price * size

    def rated(self, wanted: Ints, size: float) -> Rating:
        best = self.retimed(wanted)
        neglogp, holds = best.fitted(wanted)
        doubt = neglogp - Rollout(self.unlagged).fitted(self.unlagged.meant)[0]
        return Rating(best.cost(wanted, size), max(doubt, 0.0), size, best.lag, holds)

    def retimed(self, wanted: Ints) -> "Rollout":
        """With the lag at which these acts are most often shown, and the likeliest jitter."""
        if not self.varies:
            return self
        lag = max(self.unlagged.lags, key=lambda each: self.unlagged.at_lag(each).agreement(wanted))
        tries = (replace(self, lag=lag, quick=quick, slow=slow) for quick, slow in _JITTERS)
        return min(tries, key=lambda each: each.fitted(wanted))

    def fitted(self, wanted: Ints) -> tuple[float, float]:
        """The loss in nats, and the chance of a hold that makes it least."""
        episodes, width = self.episodes, self.quick + self.slow + 1
        padded = np.pad(wanted.astype(np.int8), (self.slow, self.quick), "edge")
        shown = episodes.shown.astype(np.int8)
        # Rows are alike to the loss if they agree in repeating the last, and in how many of the
        # nearby wants they show.
        kinds = ~changes(episodes.shown, episodes.time.starts) * np.int8(width + 1)
        for shift in range(width):
            kinds += padded[shift : shift + len(shown)] == shown
        counts = np.bincount(kinds[episodes.counted], minlength=2 * (width + 1))
        # A longer lag leaves fewer rows, which must not pass for a better fit.
        scale = np.count_nonzero(self.unlagged.counted) / max(counts.sum(), 1)
        value = _fitted(tuple(counts.tolist()), len(episodes.acts))
        return value.total * float(scale), value.loss.holds


@lru_cache(maxsize=1000)
def _fitted(counts: tuple[int, ...], acts: int) -> ChoicesValue:
    """The loss once holds and slips are fitted.

    `counts` has the rows on which the act changed, by how many of the nearby wants it is, and then
    likewise those on which it did not.
    """
    changed, repeated = np.reshape(counts, (2, -1)) + 0.01
    shares = np.tile(np.linspace(0, 1, len(changed)), 2)
    scores = np.full((acts, len(counts)), float(FAR_BEHIND))
    scores[:2] = np.log(np.clip([shares, 1 - shares], np.exp(FAR_BEHIND), 1))
    holds = min(repeated[0] / (repeated[0] + changed.sum()), ROLLOUT_HOLDS)
    slips = min(changed[0] / (changed.sum() + (1 - holds) * repeated.sum()), MOST_SLIPS)
    before = np.repeat([1, 0], len(changed))
    loss = Choices.of(acts, 0 * before, before, slips=slips, holds=holds, most_holds=ROLLOUT_HOLDS)
    value = loss.on(slice(None), np.array(counts, dtype=float)).judge(scores)
    while (better := value.with_noise_fitted()).total < value.total - 0.05:
        value = better
    return better


def acts_of(brain: Brain, episodes: Episodes) -> Ints:
    """The act that a brain takes on each row, or -1 for one that the player seldom did."""
    log = episodes.training.log
    chosen, takes = brain.choose(log), np.ones((len(episodes.acts), len(log)), dtype=bool)
    examples = [np.argmax(episodes.shown == act) for act in range(len(takes))]
    for name, actions in brain.decisions.items():
        takes &= chosen[name] == match_actions(log.column(name), actions)[examples, None]
    return np.where(takes.any(axis=0), takes.argmax(axis=0), -1)
