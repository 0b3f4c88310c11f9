"""The situations in which the player works a control by different rules, as in a retreat.

This is a model tree (Quinlan, "Learning with Continuous Classes", 1992). A sketch stands in for
each side's formula, and a fork may ask a timer or what the NPC itself has chosen.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Singles
from ...fit.calibration import (
    EASING_GAIN,
    FORK_GAIN,
    LEAST_JUMP,
    NOTICED_ERROR,
    PLAINER_ERROR,
    REGIME_ROWS,
    REGIME_VISITS,
    SLIGHT_ERROR,
)
from ...fit.gauge import Gauge, fenced
from ...formula.tree import Formula, call, is_call, reads
from ..columns.extraction import propose_features
from ..memory.checks import Check, holds, is_timed, plain_events, timers_on
from ..memory.episodes import Episodes, is_turn
from ..memory.timers import best_check, binned, candidates, check_after, condition_of
from ..robust_regression import closest_weights, products, standardised, telling
from .gates import in_use

_DEPTH, _TURNS = 3, 3
_SAMPLE, _BINS = 3000, 16
_LINES, _BENDS, _STEPS = 6, 4, 6
_STRETCH = 64
# Two sets of rows with this share in common show the same turns.
_ALIKE = 0.6


class Regime(NamedTuple):
    """Rows that one formula serves, and the `timers` that help it."""

    rows: Bools
    timers: tuple[Formula, ...] = ()


class Fork(NamedTuple):
    condition: Formula
    yes: "Regime | Fork"
    no: "Regime | Fork"

    @property
    def conditions(self) -> list[Formula]:
        below = (each.conditions for each in (self.yes, self.no) if isinstance(each, Fork))
        return [self.condition, *chain.from_iterable(below)]


class _Sketch(NamedTuple):
    """A quick fit: its `aims` on all rows, and its cross-validated `error` summed over its own."""

    aims: Floats
    error: float
    basis: Floats


class _Parting(NamedTuple):
    error: float
    check: Check
    yes: _Sketch
    no: _Sketch


class RegimeSearch:
    """Grows a model tree for the episodes' one amount.

    `modes` and `chosen` are conditions: that the NPC is in each of its modes, and that it has just
    chosen each of its actions. `known` are the tests that its other outputs go by.
    """

    def __init__(
        self,
        episodes: Episodes,
        modes: Sequence[Formula],
        chosen: Sequence[Formula],
        known: Sequence[Formula],
    ) -> None:
        self.episodes, self.modes, self._known = episodes, modes, known
        self.training = training = episodes.training
        logged = fenced(training.log.column(training.amounts[0]).values)
        travel, spread = Gauge.of(logged[episodes.counted]).travel, float(logged.std()) or 1.0
        self.logged, self.ends = logged / spread, (travel.low / spread, travel.high / spread)
        # The formula learner finds by itself when the player lets go.
        self.used = in_use(training, logged, episodes.counted, _DEPTH)[1]
        self._noticed = NOTICED_ERROR * int(self.used.sum())
        self._sights = [*standardised(map(episodes.column, episodes.sights))]
        numbers = [each for each in episodes.sights if not episodes.is_condition(each)]
        self._numbers = np.array([*standardised(map(episodes.column, numbers))])
        self._turns: dict[Formula, Singles] = {}
        self._searched: list[Bools] = []
        self._flags = [each for each in plain_events(episodes) if not is_timed(each)]
        self._waves: dict[Formula, Floats] = {}
        timers = [] if training.stateless else candidates(episodes)
        self._on_flags = [] if training.stateless else timers_on(self._flags)
        # A fork on a turn would only be a bend in the one rule that steers by it.
        turns = {name for name, each in episodes.features.items() if is_turn(each)}
        sights, timers = (
            [x for x in each if turns.isdisjoint(reads(x))] for each in (episodes.sights, timers)
        )
        flags = [each for each in sights if each in self._flags]
        latches = [each for each in timers if is_call(each, "<")]
        # What a fork may ask, from the plainest.
        self._kinds = (
            known,
            flags,
            [each for each in sights if each not in flags],
            self._on_flags,
            latches,
            [each for each in timers if each not in (*self._on_flags, *latches)],
            chosen,
            [call("since", each) for each in chosen],
        )

    def run(self) -> Regime | Fork:
        return self._parted(self.episodes.counted, _DEPTH, self.modes)

    def _parted(self, rows: Bools, depth: int, modes: Sequence[Formula]) -> Regime | Fork:
        """Fork these rows for as long as it pays.

        Only forks on modes may stand above another such.
        """
        used, timers = rows & self.used, tuple[Formula, ...]()
        extras: list[Floats] = []
        for _ in range(_TURNS if used.sum() >= 2 * REGIME_ROWS else 0):
            whole = self._sketch(used, extras)
            if whole.error < SLIGHT_ERROR * used.sum():
                break
            best = self._best_parting(used, whole, extras, modes) if depth else None
            bar = (1 - EASING_GAIN) * whole.error
            if best:
                bar = min(
                    bar, best.error * (1 / PLAINER_ERROR if self._is_known(best) else PLAINER_ERROR)
                )
            if timer := self._eased_by(used, whole, bar):
                timers += (timer,)
                extras += self._ramps(timer)
            elif best:
                condition = condition_of(self.episodes, best.check)
                inside, is_mode = self.episodes.column(condition) != 0, condition in modes
                yes = self._parted(rows & inside, depth - (not is_mode), ())
                no = self._parted(rows & ~inside, depth - (not is_mode), modes if is_mode else ())
                return Fork(condition, yes, no)
            else:
                break
        return Regime(rows, timers)

    def _eased_by(self, rows: Bools, whole: _Sketch, bar: float) -> Formula | None:
        """A timer on a flag that brings one formula's error under the bar.

        A timer on a number would mostly tell what the player has just done.
        """
        if not self._on_flags:
            return None
        misses = (self.logged - whole.aims)[rows]

        def told(timer: Formula) -> float:
            bins = binned(self.episodes, timer, _BINS, np.flatnonzero(rows))
            sums = np.bincount(bins, misses - misses.mean())
            return float((sums**2 / np.bincount(bins).clip(1)).sum())

        timer = max(self._on_flags, key=told)
        eased = self._fitted(rows, [*whole.basis, *self._ramps(timer)])
        return timer if eased.error < bar else None

    def _ramps(self, timer: Formula) -> list[Floats]:
        bins = binned(self.episodes, timer, _BINS)
        return [1.0 * (bins > edge) for edge in np.unique(bins)[:-1]]

    def _best_parting(
        self, rows: Bools, whole: _Sketch, extras: Sequence[Floats], modes: Sequence[Formula]
    ) -> _Parting | None:
        """Find the plainest of the forks that are about as good as the best."""
        found = []
        for signals in modes, *self._kinds:
            for check in self._likeliest(rows, whole, signals):
                if parting := self._parting(rows, check, extras):
                    found.append(parting)
        promising = [each for each in found if self._pays(whole, each, FORK_GAIN / 2)]
        sharp = [self._sharpened(rows, each, extras) for each in promising]
        sound = [
            each
            for each in sharp
            if self._pays(whole, each, FORK_GAIN)
            and (self._is_known(each) or self._jumps(rows, each))
        ]
        least = min((each.error for each in sound), default=0.0)
        return next((each for each in sound if each.error <= PLAINER_ERROR * least), None)

    def _is_known(self, parting: _Parting) -> bool:
        return parting.check.signal in (*self.modes, *self._known)

    def _pays(self, whole: _Sketch, parting: _Parting, gain: float) -> bool:
        return bool(whole.error - parting.error > gain * max(whole.error, self._noticed))

    def _likeliest(self, rows: Bools, whole: _Sketch, signals: Sequence[Formula]) -> list[Check]:
        """Shortlist checks by least squares on each side, which tries every cut at once.

        Each side has its own spread, so one that the sketch cannot follow yet stands out too.
        """
        sample = np.flatnonzero(rows)
        sample = sample[:: 1 + len(sample) // _SAMPLE]
        columns = [whole.basis, *self._waves.values(), whole.aims, self.logged]
        table = np.vstack(columns)[:, sample].T
        fewest, rated = max(2 * table.shape[1], REGIME_ROWS * len(sample) / rows.sum()), []
        for signal in signals:
            bins = binned(self.episodes, signal, _BINS, sample)
            edges = np.flatnonzero(np.bincount(bins))
            below = np.cumsum([(part := table[bins == at]).T @ part for at in edges], axis=0)
            sides = np.array([below[:-1], below[-1] - below[:-1]])
            counts = sides[..., 0, 0]
            is_wide = counts.min(axis=0) >= fewest
            # A timer that has only just started says no more than its event does.
            is_wide[:1] &= not is_call(signal, "since", "held")
            if not is_wide.any():
                continue
            squares = 1 / np.linalg.inv(sides + 1e-4 * np.eye(table.shape[1]))[..., -1, -1]
            costs = (counts * np.log(squares / counts + SLIGHT_ERROR)).sum(axis=0)
            at = np.argmin(np.where(is_wide, costs, np.inf))
            check = check_after(self.episodes, signal, sample[bins > edges[at]])
            rated.append((costs[at] + 3 * check.size, check))
        rated.sort(key=lambda each: each[0])
        return [check for _, check in rated[: 1 + (len(rated) > 3)]]

    def _parting(self, rows: Bools, check: Check, extras: Sequence[Floats]) -> _Parting | None:
        inside = holds(self.episodes, check)
        sides = rows & inside, rows & ~inside
        visits = min(np.count_nonzero(np.diff(each, prepend=0) > 0) for each in sides)
        if min(each.sum() for each in sides) < REGIME_ROWS or visits < REGIME_VISITS:
            return None
        yes, no = (self._sketch(each, extras) for each in sides)
        return _Parting(yes.error + no.error, check, yes, no)

    def _sharpened(self, rows: Bools, best: _Parting, extras: Sequence[Floats]) -> _Parting:
        """Move the check's numbers to where each row gets the sketch that suits it."""
        for _ in range(0 if self._is_known(best) else _TURNS):
            yes, no = (np.abs(self.logged - x.aims) for x in (best.yes, best.no))
            check = best_check(self.episodes, best.check, (no - yes) * rows)
            moved = None if check == best.check else self._parting(rows, check, extras)
            if moved is None or moved.error > 1.01 * best.error:
                break
            best = moved
        return best

    def _jumps(self, rows: Bools, parting: _Parting) -> bool:
        """Whether the two rules differ where they meet. If not, they are one rule with a bend."""
        steps = np.diff(1.0 * holds(self.episodes, parting.check), prepend=0)
        steps *= rows & ~self.episodes.time.starts
        gaps = np.abs(parting.yes.aims - parting.no.aims)
        return all(gaps[at].mean() > LEAST_JUMP for at in (steps > 0, steps < 0) if at.any())

    def _look_for_turns(self, rows: Bools) -> None:
        """Propose turns to where the player heads on these rows, unless like ones were searched."""
        if any((rows & each).sum() > _ALIKE * (rows | each).sum() for each in self._searched):
            return
        self._searched.append(rows)
        training = replace(self.training, log=self.training.log.take(np.flatnonzero(rows)))
        for turn in filter(
            is_turn, propose_features(training.offered_inputs, (), training).values()
        ):
            for column in standardised([self.episodes.column(turn)]):
                self._turns[turn] = column
                # Heading for something and fleeing from it are one wave, with either sign.
                wave = call("sin_deg" if is_call(turn, "turn_deg") else "sin", turn)
                self._waves[turn] = self.episodes.column(wave)

    def _sketch(self, rows: Bools, extras: Sequence[Floats]) -> _Sketch:
        self._look_for_turns(rows)
        columns, places = np.array([*self._sights, *self._turns.values()]), np.flatnonzero(rows)
        places = places[:: 1 + len(places) // _SAMPLE]
        target = (self.logged[places] - self.logged[places].mean()).astype(np.float32)
        lines, bends = telling(columns, target[None, None], _LINES, _BENDS, places)
        basis = np.array([np.ones(len(rows)), *lines, *bends, *extras])
        # A product with a flag would hide a fork on it.
        return self._fitted(
            rows, list(np.array([*basis, *products(self._numbers, basis, target, places)]))
        )

    def _fitted(self, rows: Bools, columns: Sequence[Floats]) -> _Sketch:
        basis, places = np.array(columns), np.flatnonzero(rows)
        is_odd = np.arange(len(places)) // min(_STRETCH, len(places) // 4) % 2 == 1
        error, aims = 0.0, np.zeros(len(rows))
        for taught, tried in (places[is_odd], places[~is_odd]), (places[~is_odd], places[is_odd]):
            taught = taught[:: 1 + len(taught) // _SAMPLE]
            own = closest_weights(basis[:, taught], self.logged[taught], _STEPS, self.ends) @ basis
            error += float(np.abs(self.logged - own.clip(*self.ends))[tried].sum())
            aims += own / 2
        return _Sketch(aims.clip(*self.ends), error, basis)
