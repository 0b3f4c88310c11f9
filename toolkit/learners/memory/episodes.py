"""Play in time order, as the search for timers and modes sees it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, commonest
from ...brain.definitions import reached
from ...brain.history import timeline
from ...brain.table.matching import distinct
from ...fit.rates import chance_gain
from ...formula.evaluation import Words, evaluate, with_timers
from ...formula.timers import NEVER, Moments, timer_name, timers_in
from ...formula.tree import Formula, Name, call, is_call, reads, substituted
from ...logs.timing import in_clock_units, paired_rows, usual_step
from ..columns.extraction import propose_features
from ..conditions import text_tests
from ..player.hands import idling
from ..player.lag import longest_lag
from ..training import TrainingSet
from .lapses import without_lapses

# Fewer rows show no mode. More add only time.
_FEWEST_ROWS, _MOST_ROWS = 300, 20_000
# These bound the time, whatever the log's width.
MOST_ACTS = 12
_MOST_SIGHTS, _MOST_FLAGS, _MOST_PLAIN = 32, 8, 18
_OF_PLACES = ("hypot", "hypot3", "turn_deg", "turn_rad")
_TEXT_VALUES = 8
# The rows ahead at which a change of act is near.
_SOON = 6
# An act is rare below this share of rows. Play with too many rare ones has no few modes.
_MOST_RARE = 0.05
_TAP_BINS, _NO_CHANCE = 8, 50.0


class Ranked(NamedTuple):
    """A column as each row's place among its distinct values."""

    values: Floats
    ranks: Ints

    @staticmethod
    def of(column: Floats) -> "Ranked":
        whole = np.minimum(column, len(column)).clip(-1).astype(np.intp)
        if not (whole.min() >= 0 and ((whole == column) | (column == NEVER)).all()):
            return Ranked(*np.unique(column, return_inverse=True))
        # Most timers count rows, and need no sorting.
        present = np.bincount(whole) > 0
        ranks, values = (present.cumsum() - 1)[whole], np.empty(np.count_nonzero(present))
        values[ranks] = column
        return Ranked(values, ranks)


@dataclass(frozen=True)
class Episodes:
    """Play in time order, each episode from its first row. An act is an action for each column.

    Each row has the act that was `shown` a `lag` later, on the row `acted`, and the one that was
    `meant`, lapses aside. Only `counted` rows may be learned from, and of those only `sure` ones
    tell when an act began. `sights` are the numbers and conditions to be seen on one step.
    """

    training: TrainingSet
    features: Mapping[str, Formula]
    sights: tuple[Formula, ...]
    acts: tuple[tuple[str, ...], ...]
    time: Moments
    shown: Ints
    meant: Ints
    counted: Bools
    sure: Bools
    acted: Ints
    lag: float = 0
    _values: Mapping[str, Floats | Words] = field(default_factory=dict)
    _ranked: dict[Formula, Ranked] = field(default_factory=dict)
    _lagged: dict[float, "Episodes"] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.shown)

    @cached_property
    def lags(self) -> list[float]:
        """Every lag that the player could have, a row apart."""
        log = self.training.log
        step = usual_step(log, self.training.recording.lag_clock)
        return [in_clock_units(rows, step) for rows in range(longest_lag(log) + 1)]

    @property
    def price(self) -> float:
        """In nats, what each unit of a brain's size must gain."""
        return chance_gain(len(self.sights), len(self))

    def at_lag(self, lag: float) -> "Episodes":
        """Apply a lag to episodes that have none."""
        if lag not in self._lagged:
            self._lagged[lag] = self._at_lag(lag)
        return self._lagged[lag]

    def _at_lag(self, lag: float) -> "Episodes":
        earlier, later = paired_rows(self.training.log, lag, self.training.recording.lag_clock)
        acted, there = self.ends - 1, np.zeros(len(self), dtype=bool)
        acted[earlier], there[earlier] = later, True
        return replace(
            self,
            shown=self.shown[acted],
            meant=self.meant[acted],
            counted=self.counted[acted] & there,
            sure=self.sure[acted] & there,
            acted=acted,
            lag=lag,
        )

    def among(self, acts: Sequence[int]) -> "Episodes":
        """Count only the rows on which one of these acts was meant and shown."""
        inside = np.isin(self.meant, acts) & np.isin(self.shown, acts)
        return replace(self, counted=self.counted & inside, sure=self.sure & inside)

    def knowing(self, values: Mapping[str, Floats | Words]) -> "Episodes":
        return replace(self, _values={**self._values, **values})

    def spelt_out(self, formula: Formula) -> Formula:
        """Write out the extracted features, so that only the training set's names are read."""
        return substituted(formula, self.features)

    @cached_property
    def lagged_training(self) -> TrainingSet:
        training, columns = self.training, dict(self.training.log.columns)
        for name in training.actions:
            columns[name] = replace(columns[name], values=columns[name].values[self.acted])
        log = replace(training.log, columns=columns, origin=None)
        return replace(training, log=log, recording=replace(training.recording, lag=self.lag))

    @cached_property
    def ends(self) -> Ints:
        """For each row, the first one past its episode."""
        firsts = np.flatnonzero(self.time.starts)
        return np.asarray(np.append(firsts[1:], len(self))[np.cumsum(self.time.starts) - 1])

    def column(self, formula: Formula) -> Floats:
        known = dict(self._values)
        for timer in filter(self._ranked.__contains__, timers_in([formula])):
            values, ranks = self._ranked[timer]
            known[timer_name(timer)] = values[ranks]
        column = evaluate(formula, with_timers(known, [formula], self.time), len(self))
        return column if np.isfinite(column.sum()) else np.nan_to_num(column)

    def ranked(self, formula: Formula) -> Ranked:
        if formula not in self._ranked:
            column = self.column(formula)
            counts_time = self.training.recording.clock and is_call(formula, "since", "held")
            self._ranked[formula] = Ranked.of(steady(column) if counts_time else column)
        return self._ranked[formula]

    def is_condition(self, formula: Formula) -> bool:
        return {*self.ranked(formula).values[:3].tolist()} <= {0, 1}

    def tells(self, sight: Formula) -> float:
        """Rate a sight by how much it differs between acts, or from usual as an act ends."""
        soon = self.meant[np.minimum(np.arange(len(self)) + _SOON, self.ends - 1)]
        groups = (self.meant * len(self.acts) + soon)[self.counted]
        ranks = self.ranked(sight).ranks[self.counted]
        sums = np.bincount(groups, (ranks - ranks.mean()) / (ranks.std() + 1e-9))
        return float((sums**2 / np.bincount(groups).clip(1)).sum())

    def is_plain(self, sight: Formula) -> bool:
        """Whether a sight is a column, or a distance or turn in place of its coordinates."""
        places = {name: each for name, each in self.features.items() if is_call(each, *_OF_PLACES)}
        coordinates = {name for each in places.values() for name in reads(each)}
        name = reads(sight)[0]
        is_own = name in self.training.offered and name not in coordinates
        return not any(timers_in([sight])) and (is_own or name in places)

    def agreement(self, acts: Ints) -> float:
        return float(np.mean((acts == self.shown)[self.counted]))


def is_turn(formula: Formula) -> bool:
    return is_call(formula, "turn_deg", "turn_rad")


def steady(times: Floats) -> Floats:
    """Round differences of a clock, so that those which should be equal are."""
    return np.where(times < NEVER, times.round(7), times)


def opening_rows(starts: Bools, train: Ints) -> Ints:
    """Choose episodes with training rows from all over the log, each from its first row on."""
    episodes = np.cumsum(starts) - 1
    taught = np.unique(episodes[train])
    sizes = np.bincount(episodes)[taught]
    most = max(int(len(taught) * _MOST_ROWS / sizes.sum()), min(len(taught), 4))
    kept = taught[np.unique(np.linspace(0, len(taught) - 1, min(most, len(taught))).astype(int))]
    rows = np.flatnonzero(np.isin(episodes, kept))
    ages = rows - np.flatnonzero(starts)[episodes[rows]]
    return np.asarray(rows[ages <= np.sort(ages)[min(len(ages), _MOST_ROWS) - 1]])


def episodes_of(training: TrainingSet, taught: Bools) -> Episodes | None:
    """Prepare a training set for the search, if it can show timers or modes.

    `taught` marks the rows that may be learned from. Without actions, the acts are the rough levels
    of the amounts.
    """
    log, clock = training.log, training.recording.clock
    if taught.sum() < _FEWEST_ROWS or not training.is_in_time_order:
        return None
    names = training.actions or training.amounts
    counted = taught & ~np.any([idling(training, name, unevenly=True) for name in names], axis=0)
    columns = [log.column(name).as_choice() for name in names]
    kinds, which = distinct([each.values for each in columns], len(log))
    order = commonest(which[counted], MOST_ACTS)
    if len(order) < 2 or np.isin(which[counted], order).mean() < 1 - _MOST_RARE:
        return None
    places = np.full(len(kinds), len(order))
    places[order] = np.arange(len(order))
    meant, sure = without_lapses(places[which], log.starts, len(order))
    seen = replace(training, log=log.take(np.flatnonzero(counted)))
    features = propose_features(training.offered_inputs, {*training.values, *log.columns}, seen)
    values = training.values | {
        n: evaluate(f, training.values, len(log)) for n, f in features.items()
    }
    # On a log, `last` and `lasted` would tell the player's own past, and not the NPC's.
    offered = [name for name in training.offered if not _reads_actions(name, training)]
    episodes = Episodes(
        training,
        features,
        tuple(_sights(offered, features, values)),
        tuple(
            tuple(column.labels[code] for column, code in zip(columns, kind, strict=True))
            for kind in kinds[order].tolist()
        ),
        timeline(log, None if clock is None else training.inputs[clock]),
        places[which],
        meant,
        counted,
        sure & counted,
        np.arange(len(log)),
        _values=values,
    )
    if taps := _foretold_taps(episodes):
        meant, sure = without_lapses(episodes.shown, log.starts, len(order), taps)
        episodes = replace(episodes, meant=meant, sure=sure & counted)
    sights = _most_telling(episodes)
    return replace(episodes, sights=sights) if sights else None


def _foretold_taps(episodes: Episodes) -> list[int]:
    """Acts that were taken for lapses, although what the player sees tells when they come."""
    shown, meant = episodes.shown[episodes.counted], episodes.meant[episodes.counted]

    def chi_squared(is_taken: Bools, sight: Formula) -> float:
        values, ranks = episodes.ranked(sight)
        bins = ranks[episodes.counted] * _TAP_BINS // len(values)
        expected = np.bincount(bins) * is_taken.mean()
        return float(((np.bincount(bins, is_taken) - expected) ** 2 / (expected + 1)).sum())

    return [
        act
        for act in range(len(episodes.acts))
        if 4 * np.count_nonzero(meant == act) < np.count_nonzero(shown == act)
        and any(chi_squared(shown == act, sight) > _NO_CHANCE for sight in episodes.sights)
    ]


def _reads_actions(name: str, training: TrainingSet) -> bool:
    return not reached([name], training.features).isdisjoint(training.actions)


def _sights(
    offered: Sequence[str], found: Mapping[str, Formula], values: Mapping[str, Floats | Words]
) -> Iterator[Formula]:
    for name in (*offered, *found):
        if isinstance(column := values[name], Words):
            yield from text_tests(name, column, _TEXT_VALUES).values()
        else:
            yield Name(name)
            # An offset's size matters as often as its side.
            is_sized = name in offered or is_turn(found[name])
            if min(-column.min(), column.max()) > 0.2 * np.ptp(column) and is_sized:
                yield call("abs", Name(name))
            # Hit points and scores mostly stand still, so a change in one is an event.
            if np.count_nonzero(np.diff(column) < 0) < 0.1 * len(column):
                yield from [call("<", call("change", Name(name)), 0)] * _is_amount(column)
            if np.count_nonzero(np.diff(column) > 0) < 0.1 * len(column):
                yield from [call(">", call("change", Name(name)), 0)] * _is_amount(column)


def _is_amount(column: Floats) -> bool:
    return bool(((column != column.min()) & (column != column.max())).any())


def _most_telling(episodes: Episodes) -> tuple[Formula, ...]:
    """Cut the sights down to the best of the game's flags, then of plain ones, then any.

    A hit shows on one row, and tells on the many after it.
    """
    sights = [each for each in episodes.sights if len(episodes.ranked(each).values) > 1]
    if len(sights) <= _MOST_SIGHTS:
        return tuple(sights)
    flags = [x for x in sights if isinstance(x, Name) and x.name in episodes.training.conditions]
    flags.sort(key=lambda flag: -max(episodes.tells(flag), episodes.tells(call("since", flag))))
    ranked = sorted(sights, key=episodes.tells, reverse=True)
    plain = [each for each in ranked if episodes.is_plain(each)]
    best = [*dict.fromkeys([*flags[:_MOST_FLAGS], *plain[:_MOST_PLAIN], *ranked])][:_MOST_SIGHTS]
    return tuple(each for each in sights if each in best)
