"""Trying a brain on the rows in their order, for what a sum over rows cannot tell."""

from typing import Literal, NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, Reals
from ...fit.calibration import (
    CLEAR_LEAD,
    CUE_NATS,
    CUE_NATS_EACH,
    FEWEST_PRESSES,
    MOST_EAGERNESS,
    ON_TIME_SHARE,
    SHARP_CHANCE,
    STREAKY,
    UNAIDED_SHARE,
)
from ...logs.timing import changes, comes_back, run_starts, stretches
from ..columns.readings import Readings
from ..player.hands import Hands, Runs, cue_gain
from ..search.examples import FittedTerms
from ..search.terms import Weights

_ROWS = 30_000
_BLOCK = 32


class Fault(NamedTuple):
    """The brain would stay in the action that games `start` with, or never `stop` an action."""

    kind: Literal["start", "stop"]
    action: int


class Rehearsal:
    """Stretches of one decision's rows, as they were logged."""

    def __init__(self, readings: Readings, hands: Hands, offsets: Floats | None) -> None:
        training, loss, rows = readings.training, hands.loss, stretches(len(hands.loss), _ROWS)
        rows, self._parity = rows[(loss.sample_weight[rows] > 0) | hands.idling[rows]], hands.parity
        self._emphasis = np.array(loss.emphasis or np.ones(loss.outputs))
        self.examples = readings.rows(loss.on(rows), rows, offsets)
        self._starts = training.log.starts[rows] | (np.diff(rows, prepend=-2) != 1)
        self._opens, self._chosen = training.log.opens[rows], loss.chosen[rows]
        self._is_in_order = training.is_in_time_order and comes_back(self._chosen, self._starts)
        self._changes = np.flatnonzero(changes(self._chosen, self._starts) & self._is_in_order)
        self._runs = Runs.of(self._chosen, self._starts)
        self._is_in_time, self._lag = training.is_in_time_order, training.lag_in_rows

    def _picks(self, weights: Weights) -> Ints:
        return np.asarray(self.examples.scores(weights).argmax(axis=0))

    def accuracy(self, weights: Weights) -> float:
        return float(np.mean(self._picks(weights) == self._chosen))

    def emphasis(self, fitted: FittedTerms, is_loose: bool) -> Floats:
        """The weight that each action's presses turn out to need, by a brain that gave them none.

        It starts from the parity, which adds its log to the action's score.
        """
        found, unaided = self._parity.copy(), self._picks(fitted.weights)
        scores = self.examples.scores(fitted.weights) + np.log(found)[:, None]
        for action in np.flatnonzero(found > 1).tolist():
            lead, is_taken = _lead(scores, action), self._chosen == action
            presses, excess = self._runs.firsts[self._runs.actions == action], 0.0
            if len(presses) < FEWEST_PRESSES:
                continue
            is_unaided = np.mean(unaided[is_taken] == action) > UNAIDED_SHARE
            if (usual := np.median(lead[presses])) > CLEAR_LEAD:
                # The presses have a moment, and the NPC should be sooner only half the time. Behind
                # a plain threshold they all lead alike, so it keeps a nat to spare.
                excess = usual - 1 if np.isclose(lead[presses], usual).mean() > 0.5 else usual
            elif is_unaided or not self._has_cue(action, lead, is_loose):
                excess = np.inf
            found[action] = max(1.0, found[action] * np.exp(-excess))
        return found

    def restraint(self, weights: Weights) -> Floats:
        """A factor on the weight of each action, which is 1 unless a faint cue has turned a rare
        press into the brain's usual action."""
        scores = self.examples.scores(weights)
        found = np.ones(len(scores))
        for action in np.flatnonzero(np.minimum(self._parity, self._emphasis) > 1).tolist():
            lead, most = _lead(scores, action), MOST_EAGERNESS * np.mean(self._chosen == action)
            if np.mean(lead > 0) > max(0.5, most):
                found[action] = max(
                    np.exp(-np.quantile(lead, 1 - most)), 1 / self._emphasis[action]
                )
        return found

    def _has_cue(self, action: int, lead: Reals, is_loose: bool) -> bool:
        """Whether the state foretells an action's presses. If not, they are slips.

        It must do so among all rows, and also among those of the action that they usually break:
        among all rows, a cue for a third action would pass for one against this.
        """
        runs, chosen = self._runs, self._chosen
        is_press = np.isin(np.arange(len(lead)), runs.firsts[runs.actions == action])
        broken = runs.before[(runs.actions == action) & (runs.before >= 0)]

        def is_foretold_among(rows: Bools) -> bool:
            pressed, is_due = is_press[rows], lead[rows] > 0
            presses, usual = int(pressed.sum()), is_due.mean()
            if is_loose and is_due[pressed].mean() > usual + 2 * np.sqrt(usual / presses):
                return True
            # The search may only have had no room for them yet.
            columns = (each[rows] for each in (lead, *self.examples.values.values()))
            least = max(CUE_NATS, CUE_NATS_EACH * presses * (not is_loose))
            return cue_gain(columns, pressed) >= least

        if not len(broken) or not is_foretold_among(is_press | (chosen != action)):
            return False
        follows_usual = np.roll(chosen, 1) == np.bincount(broken).argmax()
        return is_foretold_among(follows_usual & ~self._starts)

    def streakiness(self, fitted: FittedTerms) -> float:
        """How far the errors of neighbouring rows add up: the variance ratio of batch sums."""
        rows = len(self.examples) // _BLOCK * _BLOCK
        if not self._is_in_order or rows < 4 * _BLOCK:
            return 1.0
        neg_gradient = self.examples.judge(fitted.weights, fitted.loss.strict).neg_gradient
        errors = (neg_gradient / np.sqrt(np.maximum(self.examples.loss.sample_weight, 1e-9)))[
            :, :rows
        ]
        sums = errors.reshape(len(errors), -1, _BLOCK).sum(axis=2)
        # A handful of errors shows nothing.
        return max(1.0, float(np.square(sums).sum() / (np.square(errors).sum() + 10)))

    def is_loose(self, fitted: FittedTerms) -> bool:
        """Whether the player strays in streaks from a rule that is soft."""
        if self._parity.max() > 1:
            fitted = self.examples.fit(fitted.weights, self.examples.loss)
        scores = self.examples.scores(fitted.weights)
        is_soft = np.mean(1 / np.exp(scores - scores.max(axis=0)).sum(axis=0)) < SHARP_CHANCE
        return bool(is_soft) and self.streakiness(fitted) > STREAKY

    def used(self, weights: Weights) -> set[int]:
        """Of the actions that the player takes again and again, those that the brain takes too."""
        rows = np.bincount(self._chosen)
        shared = np.bincount(self._chosen, self._picks(weights) == self._chosen)
        is_used = (np.bincount(self._runs.actions) >= FEWEST_PRESSES) & (
            shared > ON_TIME_SHARE * rows
        )
        return {*np.flatnonzero(is_used).tolist()}

    def faults(self, weights: Weights) -> list[Fault]:
        """Where the player changes action, while the brain neither does nor is getting there."""
        if not self._is_in_time or not any(term.path for term in weights):
            return []
        runs, ended = self._runs, self._runs.after >= 0
        actions, firsts, lengths = runs.actions[ended], runs.firsts[ended], runs.lengths[ended]
        scores = self.examples.scores(weights)
        is_held = np.arange(len(scores))[:, None] == actions

        def urge(rows: Ints) -> Floats:
            """How far the best other action leads each run's own."""
            others = np.where(is_held, -np.inf, scores[:, rows]).max(axis=0)
            return np.asarray(others - scores[actions, rows])

        first, middle, last = (urge(firsts + lengths * half // 2) for half in range(3))
        # The brain may take three times as long as the player, who may have been quick for once.
        latest = urge(np.minimum(firsts + lengths + self._lag, len(self._chosen) - 1))
        leaves = np.max([middle, last, latest, last + 4 * (last - middle)], axis=0) > 0
        is_frozen = self._opens[firsts] & (lengths > 1) & (np.abs(first - middle) < 1e-6) & ~leaves
        found = []
        for action in np.unique(actions).tolist():
            own = actions == action
            # A lapse may end the first run. A brain that leaves unprompted later is free.
            others = np.flatnonzero(scores.argmax(axis=0) != action)
            first_other = np.append(others, -1)[np.searchsorted(others, firsts)]
            only_follows = (self._chosen[first_other - 1] != action) | self._starts[first_other]
            only_follows |= first_other < 0
            if 2 * np.count_nonzero(own & is_frozen & only_follows) > np.count_nonzero(self._opens):
                found.append(Fault("start", action))
            # An echo of the action sets in only after the player has begun it, and lasts.
            elif (
                own.sum() >= FEWEST_PRESSES and (leaves | (first <= 0))[own].mean() < ON_TIME_SHARE
            ):
                found.append(Fault("stop", action))
        return found

    def cooldowns(self, weights: Weights) -> dict[int, int]:
        """The rows to wait between presses, where the player taps on and on while the brain would
        hold the key down. Most presses need none, since they end their own cause."""
        scores, found = self.examples.scores(weights), {}
        for action in np.unique(self._chosen[self._changes]).tolist():
            lead, pressed = _lead(scores, action), self._chosen == action
            spells = int((run_starts(lead > 0, self._starts) & (lead > 0)).sum())
            if (pressed & (lead > 0))[self._changes].sum() < max(FEWEST_PRESSES, 2 * spells):
                continue
            # The NPC must keep up with the player where the need is greatest.
            urgent = lead >= np.quantile(lead[lead > 0], 0.75)
            if (eagerness := urgent.sum() / max(pressed[urgent].sum(), 1)) > MOST_EAGERNESS:
                found[action] = round(eagerness) - 1
        return found


def _lead(scores: Reals, action: int) -> Reals:
    """How far an action's score is ahead of the best other."""
    return np.asarray(scores[action] - np.delete(scores, action, axis=0).max(axis=0))
