"""What a player's hands do to a log, and how much each row therefore says about the wants.

`Choices` models held keys and slips. The habits here become the weights of its rows.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints, Reals
from ...fit.choices import Choices
from ...logs.timing import comes_back, run_starts
from ..columns.sights import sights
from ..training import TrainingSet

FEWEST_PRESSES = 10
# A player looks at least this often for each change of action. A hand that could hold for longer
# would explain a whole swing or stride, and leave only the moments of change to learn from.
_LOOKS = 4
# Just under 1, so that a press that nothing explains loses to the rest around it.
_PARITY = 0.9
# A gap is this many times shorter than the keys on both sides, and its rows have this weight. That
# is enough for a script's narrow dead zone, which no other row contradicts.
_GAP, _GAP_WEIGHT = 3, 0.1
# Idling takes this many rows in all, and in each game on average. Less is a game's opening press.
_FEWEST_IDLE, _BRIEFEST_IDLE = 10, 3
_OPENING_ROWS = 20_000
# A timed wait varies by less than this share of its length.
_UNEVEN = 0.2
# The nats that the best threshold on a useless column gains.
_CHANCE = 3
# In a game that waits, this share of the inputs stands still, and the first press counts for up to
# this many rows.
_STILL, _SETTING_OFF = 0.8, 10


@dataclass(frozen=True)
class Runs:
    """A column's unbroken runs of one action. `before` and `after` are -1 at an episode's ends."""

    firsts: Ints
    lengths: Ints
    actions: Ints
    before: Ints
    after: Ints

    @staticmethod
    def of(chosen: Ints, starts: Bools) -> "Runs":
        firsts = np.flatnonzero(run_starts(chosen, starts))
        actions, opens = chosen[firsts], starts[firsts]
        before = np.where(opens, -1, np.roll(actions, 1))
        after = np.where(np.roll(opens, -1), -1, np.roll(actions, -1))
        return Runs(firsts, np.diff(firsts, append=len(chosen)), actions, before, after)


@dataclass(frozen=True)
class Hands:
    """`loss` covers every training row. `idling` marks the rows before the player sets off."""

    loss: Choices
    idling: Bools

    @property
    def pressed(self) -> list[int]:
        """The actions that count for clearly more than their rows."""
        return [action for action, weight in enumerate(self.loss.emphasis) if weight > 1.2]

    @property
    def unmeant(self) -> list[int]:
        """The actions that are largely idling, or the gap between two keys."""
        loss = self.loss
        rows = np.bincount(loss.chosen, minlength=loss.outputs) * np.array(loss.emphasis or 1)
        return [action for action, count in enumerate(loss.counts) if count < 0.7 * rows[action]]

    def with_emphasis(self, emphasis: Floats) -> "Hands":
        loss = self.loss
        sample_weight = (
            loss.sample_weight * (emphasis / (loss.emphasis or 1)).astype(np.float32)[loss.chosen]
        )
        return replace(
            self, loss=replace(loss, sample_weight=sample_weight, emphasis=tuple(emphasis))
        )

    @staticmethod
    def steady(count: int, chosen: Ints) -> "Hands":
        """With no habit but slips."""
        return Hands(Choices.of(count, chosen), np.zeros(len(chosen), dtype=bool))


def hands_of(training: TrainingSet, chosen: Ints, count: int, balance: bool = False) -> Hands:
    """For one column of `count` actions. With `balance`, all of them count alike."""
    log, runs = training.log, Runs.of(chosen, training.log.starts)
    weights, idling = np.ones(len(log)), np.zeros(len(log), dtype=bool)
    emphasis, most_holds = np.ones(count), 0.0
    if training.is_in_time_order:
        opening = _usual_openings(training, runs)
        if opening.sum() > 1 and runs.lengths[opening].mean() < _BRIEFEST_IDLE:
            # The game may well wait for this press, though the player never lets it.
            weights[runs.firsts[opening]] *= _SETTING_OFF
            opening[:] = False
        idle = opening & _is_idling(training, runs, opening)
        idling = np.repeat(idle, runs.lengths)
        weights *= ~idling
        firsts, lengths = runs.firsts[idle], runs.lengths[idle]
        if _game_waits(training, firsts, firsts + lengths - 1):
            # All that time the player meant to set off, and nothing happens until the NPC does.
            weights[firsts + lengths] *= np.minimum(lengths, _SETTING_OFF)
    if training.is_in_time_order and comes_back(chosen, log.starts):
        is_gap, is_press = _gaps_and_presses(runs, count)
        weights *= np.repeat(np.where(is_gap, _GAP_WEIGHT, 1), runs.lengths)
        emphasis = _emphasis(runs, is_press, np.bincount(chosen, weights, count).astype(float))
        most_holds = 1 - _LOOKS * np.count_nonzero(runs.before >= 0) / len(log)
    if balance:
        rows = np.bincount(chosen, weights, count)
        emphasis = rows.max() / np.where(rows > 0, rows, rows.max())
    loss = Choices.of(count, chosen)
    if most_holds > 0:
        before = np.where(log.starts, -1, np.roll(chosen, 1))
        loss = Choices.of(count, chosen, before, holds=0.8 * most_holds, most_holds=most_holds)
    merited = (weights * _merit(training)).astype(np.float32)
    return Hands(replace(loss, sample_weight=merited), idling).with_emphasis(emphasis)


def dawdling(training: TrainingSet) -> Bools:
    """The rows on which the player idles at a game's start, for a time that no timer would give."""
    found = np.zeros(len(training.log), dtype=bool)
    for name in training.actions:
        runs = Runs.of(training.log.column(name).values, training.log.starts)
        opening = _usual_openings(training, runs)
        lengths = runs.lengths[opening]
        is_long = len(lengths) > 1 and lengths.mean() >= _BRIEFEST_IDLE
        is_uneven = is_long and lengths.std() > _UNEVEN * lengths.mean()
        if is_uneven and _is_idling(training, runs, opening):
            found |= np.repeat(opening, runs.lengths)
    return found


def _merit(training: TrainingSet) -> Floats:
    """Each row's weight by the rank of its game's total reward: from near 0 up to near 2."""
    whole, rows = training.log.origin or (training.log, slice(None))
    if (reward := training.recording.reward) not in whole.columns:
        return np.ones(len(training.log))
    totals = np.bincount(whole.episodes, np.nan_to_num(whole.column(str(reward)).values))
    ranks = sum(np.searchsorted(np.sort(totals), totals, side) for side in ("left", "right"))
    return np.asarray(ranks / len(totals))[whole.episodes[rows]]


def _gaps_and_presses(runs: Runs, count: int) -> tuple[Bools, Bools]:
    """The runs that are only the time that a hand takes between two keys, in either direction,
    and those that break into what the player is doing."""
    beside = np.minimum(np.roll(runs.lengths, 1), np.roll(runs.lengths, -1))
    is_inner = np.minimum(runs.before, runs.after) >= 0
    is_between = is_inner & (runs.before != runs.after)
    is_brief = is_between & (_GAP * runs.lengths <= beside)
    ways = np.zeros((count,) * 3)
    np.add.at(ways, (runs.before, runs.actions, runs.after), is_between)
    there, back = (each[runs.before, runs.actions, runs.after] for each in (ways, ways.T))
    is_gap = is_brief & (_GAP * back >= there)
    return is_gap, (is_inner & ~is_between) | (is_brief & ~is_gap)


def _emphasis(runs: Runs, is_press: Bools, rows: Floats) -> Floats:
    """For each action, the weight that makes its presses count as much as the rest they break.

    A person presses on few of the rows on which a press is due, so it is never the likeliest
    action. An NPC does the same work by pressing wherever the person is likelier to than usual.
    """
    presses, inner = (
        np.bincount(runs.actions, each, len(rows))
        for each in (is_press, np.minimum(runs.before, runs.after) >= 0)
    )
    broken = np.bincount(runs.actions, is_press * rows[runs.before], len(rows))
    parity = _PARITY * broken / np.maximum(inner * rows, 1e-9)
    return np.where(presses >= FEWEST_PRESSES, np.maximum(parity, 1), 1)


def _usual_openings(training: TrainingSet, runs: Runs) -> Bools:
    """The first runs of the games that open with one same action, if most do."""
    opens = training.log.opens[runs.firsts]
    usual = opens & (runs.actions == np.bincount(runs.actions[opens], minlength=1).argmax())
    usual &= runs.after >= 0
    return np.asarray(usual & (2 * usual.sum() > opens.sum()))


def _is_idling(training: TrainingSet, runs: Runs, idle: Bools) -> bool:
    """Whether the player has not yet begun in these runs: nothing in the state tells their end."""
    if not _FEWEST_IDLE <= runs.lengths[idle].sum() <= len(training.log) / 2:
        return False
    waits = np.flatnonzero(np.repeat(idle, runs.lengths))[:_OPENING_ROWS]
    ends = (runs.firsts + runs.lengths)[idle]
    ends = ends[ends <= waits[-1] + 1]
    moments = np.concatenate([waits, ends])
    sets_off = np.arange(len(moments)) >= len(waits)
    # A cue gains a nat or more in every game.
    return cue_gain(sights(training, moments), sets_off) <= len(ends)


def _game_waits(training: TrainingSet, firsts: Ints, lasts: Ints) -> bool:
    """Whether nearly all inputs are at each of these last rows as they were at the first."""
    columns = (training.log.column(name).values for name in training.offered_inputs)
    still = [np.isclose(each[firsts], each[lasts], equal_nan=True) for each in columns]
    return bool(np.size(still)) and bool(np.mean(still) >= _STILL)


def cue_gain(columns: Iterable[Reals], events: Bools) -> float:
    """In nats beyond chance, how well the best threshold on any one column foretells events."""
    gains = [_best_split(each, events) for each in columns]
    return max(gains) - float(np.log(len(gains))) - _CHANCE if gains else 0.0


def _best_split(values: Reals, events: Bools) -> float:
    """The log likelihood that events gain from a rate of their own on each side of a threshold."""

    def likelihood(hits: Floats, rows: Floats) -> Floats:
        parts = (x * np.log(np.maximum(x, 1e-9) / np.maximum(rows, 1)) for x in (hits, rows - hits))
        return np.asarray(sum(parts))

    levels = np.unique(values, return_inverse=True)[1]
    hits, rows = np.bincount(levels, events).cumsum(), np.bincount(levels).cumsum()
    split = likelihood(hits, rows) + likelihood(hits[-1] - hits, rows[-1] - rows)
    return float(split.max() - split[-1])
