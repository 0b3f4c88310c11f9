"""What a player's hands do to a log, and how much each row therefore says about the wants.

`Choices` models held keys and slips. The habits here become the weights of its rows.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints, Reals, latest
from ...fit.calibration import (
    BRIEFEST_IDLE,
    DRIVEN_DRIFT,
    FEWEST_IDLE_ROWS,
    FEWEST_PRESSES,
    FIRST_PRESS_WEIGHT,
    GAP_RATIO,
    GAP_WEIGHT,
    LOOKS_PER_CHANGE,
    NOTABLE_EMPHASIS,
    PARITY,
    SETTLED_WEIGHT,
    STILL_SHARE,
    UNEVEN_PRESS,
    UNEVEN_WAIT,
)
from ...fit.choices import Choices
from ...fit.rates import split_gains
from ...formula.evaluation import Words
from ...logs.timing import changes, comes_back, paired_rows, run_ages, run_starts
from ..columns.sights import sights
from ..training import TrainingSet

# An action whose rows keep less than this share of their weight is hardly meant.
_MEANT = 0.7
# Where the fit of the holds starts, as a share of the most that they may be.
_FIRST_GUESS = 0.8
_OPENING_ROWS = 20_000
# The nats that the best threshold on a useless column gains.
_CHANCE = 3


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
    """How one column was played. `loss` covers every training row.

    `idling` marks the rows before the player sets off. `parity` is the weight that would make each
    action's presses count as much as the rest that they break. A player `is_loose` who strays from
    any short rule for many rows at a time, as people do.
    """

    loss: Choices
    idling: Bools
    parity: Floats
    is_loose: bool = False

    @property
    def pressed(self) -> list[int]:
        """The actions that are taken in short presses."""
        return [*np.flatnonzero(self.parity > NOTABLE_EMPHASIS).tolist()]

    @property
    def unmeant(self) -> list[int]:
        """The actions that are largely idling, or the gap between two keys."""
        rows = np.bincount(self.loss.chosen, minlength=self.loss.outputs)
        return [*np.flatnonzero(self.loss.counts < _MEANT * rows).tolist()]

    def with_emphasis(self, emphasis: Floats) -> "Hands":
        """Multiply the weight of each action's rows."""
        loss = self.loss
        weights = loss.sample_weight * emphasis.astype(np.float32)[loss.chosen]
        whole = tuple(emphasis * (loss.emphasis or 1))
        return replace(self, loss=replace(loss, sample_weight=weights, emphasis=whole))

    def steering(self, training: TrainingSet) -> list[int]:
        """A late player's pressed keys that move something, and stay down until it is in place."""
        if not training.lag_in_rows or not self.pressed:
            return []
        log, chosen = training.log, self.loss.chosen
        runs = Runs.of(chosen, log.starts)
        seen, acted = paired_rows(log, training.lag_in_rows + 1)
        inputs = (training.values[name] for name in training.offered_inputs)
        steps = np.sign([x[acted] - x[acted - 1] for x in inputs if not isinstance(x, Words)])

        def steers(key: int) -> bool:
            lengths, is_down = runs.lengths[runs.actions == key], chosen[seen] == key
            if lengths.std() <= UNEVEN_PRESS * lengths.mean() or not is_down.any():
                return False
            drifts = (each[is_down].mean() - each[~is_down].mean() for each in steps)
            return any(abs(drift) > DRIVEN_DRIFT for drift in drifts)

        return [*filter(steers, self.pressed)]

    def with_releases_foreseen(self, training: TrainingSet, keys: Sequence[int]) -> "Hands":
        """Pair the release of these keys with the state in which it really came.

        A person allows for their own lag, and lets go where they mean to stop. Having stopped, they
        put up with being a little off. An NPC with their late thresholds would stop short.
        """
        lag, starts, loss = training.lag_in_rows, training.log.starts, self.loss
        runs = Runs.of(loss.chosen, starts)
        is_rest = np.isin(runs.before, keys) & ~np.isin(runs.actions, keys) & (runs.lengths > lag)
        rests, ages = np.repeat(is_rest, runs.lengths), run_ages(loss.chosen, starts)
        chosen = np.where(rests & (ages < lag), np.repeat(runs.before, runs.lengths), loss.chosen)
        targets = np.column_stack([chosen, np.where(starts, -1, np.roll(chosen, 1))])
        weights = loss.sample_weight * np.where(rests & (ages > lag), np.float32(SETTLED_WEIGHT), 1)
        return replace(self, loss=replace(loss, targets=targets, sample_weight=weights))

    @staticmethod
    def steady(count: int, chosen: Ints) -> "Hands":
        """With no habit but slips."""
        return Hands(Choices.of(count, chosen), np.zeros(len(chosen), dtype=bool), np.ones(count))


def hands_of(training: TrainingSet, chosen: Ints, count: int) -> Hands:
    """Find the habits in one column of `count` actions."""
    log, runs = training.log, Runs.of(chosen, training.log.starts)
    hands, weights = Hands.steady(count, chosen), np.ones(len(log))
    if training.is_in_time_order:
        opening, is_idle = _openings(training, runs)
        firsts, lengths = runs.firsts[opening], runs.lengths[opening]
        if is_idle:
            hands = replace(hands, idling=np.repeat(opening, runs.lengths))
            weights *= ~hands.idling
            if _game_waits(training, firsts, firsts + lengths - 1):
                # All that time the player meant to set off, and nothing happens until the NPC does.
                weights[firsts + lengths] *= np.minimum(lengths, FIRST_PRESS_WEIGHT)
        elif len(lengths) > 1 and lengths.mean() < BRIEFEST_IDLE:
            # The game may well wait for this press, though the player never lets it.
            weights[firsts] *= FIRST_PRESS_WEIGHT
    if training.is_in_time_order and comes_back(chosen, log.starts):
        is_gap, is_press = _gaps_and_presses(runs, count)
        weights *= np.repeat(np.where(is_gap, GAP_WEIGHT, 1), runs.lengths)
        rows = np.bincount(chosen, weights, count).astype(float)
        loss = holding(chosen, count, log.starts)
        hands = replace(hands, loss=loss, parity=_parity(runs, is_press, rows))
    weights = (weights * _reward_ranks(training)).astype(np.float32)
    return replace(hands, loss=replace(hands.loss, sample_weight=weights))


def holding(chosen: Ints, count: int, starts: Bools, most: float = 1.0) -> Choices:
    """The loss for rows in time order, with holds if the keys change seldom enough for any."""
    most = min(most, 1 - LOOKS_PER_CHANGE * np.count_nonzero(changes(chosen, starts)) / len(chosen))
    if most <= 0:
        return Choices.of(count, chosen)
    before = np.where(starts, -1, np.roll(chosen, 1))
    return Choices.of(count, chosen, before, holds=_FIRST_GUESS * most, most_holds=most)


def idling(training: TrainingSet, name: str, unevenly: bool = False) -> Bools:
    """The rows on which the player leaves a control alone at a game's start, for no visible reason.

    With `unevenly`, only if that lasts for a time that no timer would give.
    """
    log, logged = training.log, training.log.column(name).values
    if name in training.amounts:
        logged = 1 * (logged != logged[latest(log.starts)])
    runs = Runs.of(logged, log.starts)
    opening, is_idle = _openings(training, runs)
    if is_idle and name in training.amounts:
        # A stick may well rest for a few rows by its own rule, which so few cannot show.
        is_idle = runs.lengths[opening].mean() >= FEWEST_IDLE_ROWS
    if is_idle and unevenly:
        is_idle = runs.lengths[opening].std() > UNEVEN_WAIT * runs.lengths[opening].mean()
    return np.repeat(opening & is_idle & training.is_in_time_order, runs.lengths)


def _reward_ranks(training: TrainingSet) -> Floats:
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
    is_brief = is_between & (GAP_RATIO * runs.lengths <= beside)
    ways = np.zeros((count,) * 3)
    np.add.at(ways, (runs.before, runs.actions, runs.after), is_between)
    there, back = (each[runs.before, runs.actions, runs.after] for each in (ways, ways.T))
    is_gap = is_brief & (GAP_RATIO * back >= there)
    return is_gap, (is_inner & ~is_between) | (is_brief & ~is_gap)


def _parity(runs: Runs, is_press: Bools, rows: Floats) -> Floats:
    """For each action, the weight that makes its presses count as much as the rest they break.

    A person presses on few of the rows on which a press is due, so it is never the likeliest
    action. An NPC does the same work by pressing wherever the person is likelier to than usual.
    """
    presses, inner = (
        np.bincount(runs.actions, each, len(rows))
        for each in (is_press, np.minimum(runs.before, runs.after) >= 0)
    )
    broken = np.bincount(runs.actions, is_press * rows[runs.before], len(rows))
    parity = PARITY * broken / np.maximum(inner * rows, 1e-9)
    return np.where(presses >= FEWEST_PRESSES, np.maximum(parity, 1), 1)


def _openings(training: TrainingSet, runs: Runs) -> tuple[Bools, bool]:
    """The first runs of the games that open with one action, if most do, and whether they idle."""
    opens = training.log.opens[runs.firsts]
    usual = opens & (runs.actions == np.bincount(runs.actions[opens], minlength=1).argmax())
    usual &= runs.after >= 0
    usual &= 2 * usual.sum() > opens.sum()
    is_long = usual.any() and runs.lengths[usual].mean() >= BRIEFEST_IDLE
    return usual, bool(is_long) and _is_idling(training, runs, usual)


def _is_idling(training: TrainingSet, runs: Runs, idle: Bools) -> bool:
    """Whether the player has not yet begun in these runs: nothing in the state tells their end."""
    if not FEWEST_IDLE_ROWS <= runs.lengths[idle].sum() <= len(training.log) / 2:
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
    return bool(np.size(still)) and bool(np.mean(still) >= STILL_SHARE)


def cue_gain(columns: Iterable[Reals], events: Bools) -> float:
    """In nats beyond chance, how well the best threshold on any one column foretells events."""
    levels = (np.unique(each, return_inverse=True)[1] for each in columns)
    gains = [split_gains(np.bincount(each, events), np.bincount(each)).max() for each in levels]
    return float(max(gains) - np.log(len(gains))) - _CHANCE if gains else 0.0
