"""The situations in which the player works a control by different rules, as in a retreat.

This is a model tree (Quinlan, "Learning with Continuous Classes", 1992), whose leaves are sketches
by the one search. A fork may ask a timer, a mode or what the NPC itself has chosen. It is found as
in k-means: sketch each side, then move the fork so that each row gets the sketch that suits it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Reals, latest
from ...fit.calibration import (
    BREVITY,
    FORK_SIZE,
    FRESHNESS,
    LATE_ROWS,
    LEAST_JUMP,
    LEAST_VARIANCE,
    MEETING_ROWS,
    REGIME_ROWS,
    REGIME_VISITS,
    UNEXPLAINED_SHARE,
)
from ...fit.gauge import Gauge, fenced
from ...fit.loss import LossValue
from ...formula.tree import Formula, call, is_call, reads, walk
from ...logs.timing import run_starts
from ..memory.checks import Check, holds, is_timed, plain_events
from ..memory.episodes import Episodes, is_turn
from ..memory.timers import best_check, binned, candidates, check_after, condition_of
from ..robust_regression import standardised
from .gates import in_use
from .learner import sketch

# These bound the time.
_ROUNDS, _SHARPENED, _NOISE_STEPS = 3, 3, 8
_SAMPLE, _BINS = 3000, 16


class Regime(NamedTuple):
    """Rows that one formula serves, and the `timers` that it may read."""

    rows: Bools
    timers: Sequence[Formula]


class Fork(NamedTuple):
    condition: Formula
    yes: "Regime | Fork"
    no: "Regime | Fork"

    @property
    def conditions(self) -> list[Formula]:
        below = (each.conditions for each in (self.yes, self.no) if isinstance(each, Fork))
        return [self.condition, *chain.from_iterable(below)]


class _Sketch(NamedTuple):
    """A quick formula: what it gives on every row, in the loss's units, and its size."""

    scores: Floats
    size: int


class RegimeSearch:
    """Grows a model tree for the episodes' one amount, by its loss plus a `price` for the size.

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
        self.episodes, self.modes, self._known = episodes, modes, [*modes, *known]
        training = episodes.training
        logged = fenced(training.log.column(training.amounts[0]).values)
        # The formula learner finds by itself when the player lets go.
        self.used = in_use(training, logged, episodes.counted)[1]
        gauge = Gauge.of(logged[self.used])
        # A sketch has been through the dead zone already.
        self.gauge = replace(gauge, travel=gauge.travel._replace(dead=0.0))
        self.loss = self.gauge.loss(logged)
        mean = np.full(len(logged), self.loss.targets[self.used].mean())
        self.blank_nats = self._judged(self.used, mean).total
        self.price = BREVITY * self.blank_nats
        self.fork_price = FORK_SIZE * self.price
        turns = {name: each for name, each in episodes.features.items() if is_turn(each)}
        # Heading for something and fleeing from it are one wave, with either sign.
        waves = [call("sin_deg" if is_call(x, "turn_deg") else "sin", x) for x in turns.values()]
        self._sights = [*standardised(map(episodes.column, (*episodes.sights, *waves)))]
        timers = [] if training.stateless else candidates(episodes)
        flags = (each for each in plain_events(episodes) if not is_timed(each))
        self._on_flags = [timer for each in flags if (timer := call("since", each)) in timers]
        others = [each for each in timers if each not in self._on_flags]
        own = [*chosen, *(call("since", each) for each in chosen)]
        # What a fork may ask, in the order of trying. One on a turn would only be a bend in a rule.
        self._kinds = [
            [signal for signal in kind if turns.keys().isdisjoint(reads(signal))]
            for kind in (known, self._on_flags, own, episodes.sights, others)
        ]
        self._sketches: dict[bytes, _Sketch] = {}

    def run(self) -> Regime | Fork:
        return self._parted(self.episodes.counted, self.modes, self._on_flags)

    def _parted(
        self, rows: Bools, modes: Sequence[Formula], timers: Sequence[Formula]
    ) -> Regime | Fork:
        """Fork these rows for as long as it pays. Only forks on modes stand above another such.

        Rows that stay together may read one of the `timers`. Any other would mostly tell what the
        player has just done, or blur a fork above.
        """
        used, kinds = rows & self.used, [modes, *self._kinds]
        whole = self._sketch(used)
        if (nats := self._judged(used, whole.scores).total) < self.fork_price:
            return Regime(rows, ())
        least = 0.0 if nats > UNEXPLAINED_SHARE * self.blank_nats else self.fork_price / 2
        unforked, telling = nats + self.price * whole.size, []
        for kind in kinds:
            gain, start = max(self._rated(used, whole, kind), key=itemgetter(0), default=(0, None))
            if start is None or gain <= least:
                continue
            if check := self._settled(used, start, [*chain(*kinds)], unforked):
                condition = condition_of(self.episodes, check)
                inside = self.episodes.column(condition) != 0
                timers = [each for each in timers if each not in walk(condition)]
                no = self._parted(rows & ~inside, modes if condition in modes else (), timers)
                return Fork(condition, self._parted(rows & inside, (), timers), no)
            telling += [each for each in timers if each == start.signal and gain > self.fork_price]
        return Regime(rows, telling)

    def _rated(
        self, rows: Bools, whole: _Sketch, signals: Sequence[Formula]
    ) -> Iterator[tuple[float, Check]]:
        """The nats that least squares on each side would gain by each signal's best check.

        Each side has its own spread, so one that no line can follow stands out too.
        """
        sample = np.flatnonzero(rows)
        sample = sample[:: 1 + len(sample) // _SAMPLE]
        columns: list[Reals] = [np.ones(len(rows)), *self._sights, whole.scores, self.loss.targets]
        table, weight = np.array([each[sample] for each in columns]).T, rows.sum() / len(sample)
        fewest = max(2 * len(columns), REGIME_ROWS / weight)

        def nats(grams: Floats) -> Floats:
            squares = 1 / np.linalg.inv(grams + 1e-3 * np.eye(len(columns)))[..., -1, -1]
            counts = grams[..., 0, 0]
            return np.asarray(counts * np.log(squares / counts + LEAST_VARIANCE) / 2)

        for signal in signals:
            bins = binned(self.episodes, signal, _BINS, sample)
            edges = np.flatnonzero(np.bincount(bins))
            below = np.cumsum([(part := table[bins == at]).T @ part for at in edges], axis=0)
            above = below[-1] - below
            if (wide := np.minimum(below[:, 0, 0], above[:, 0, 0]) >= fewest).any():
                gains = nats(below[-1]) - nats(below[wide]) - nats(above[wide])
                upper = sample[bins > edges[wide][gains.argmax()]]
                yield FRESHNESS * weight * gains.max(), check_after(self.episodes, signal, upper)

    def _settled(
        self, rows: Bools, start: Check, signals: Sequence[Formula], unforked: float
    ) -> Check | None:
        """Sketch the sides and move the check in turn. Return it if the fork jumps, and pays."""
        best, least = None, unforked
        check, inside = start, holds(self.episodes, start)
        for step in range(_ROUNDS):
            yes, no = self._sketch(rows & inside), self._sketch(rows & ~inside)
            loss = self.loss.like(self._judged(rows, np.where(inside, yes.scores, no.scores)).loss)
            worth = loss.judge(no.scores[None]).neglogps - loss.judge(yes.scores[None]).neglogps
            assert isinstance(check.signal, Formula)
            check = self._best_check(worth * rows, [*signals, check.signal])
            check = self._best_check(worth * rows, [*self._akin(check, signals)])
            inside = holds(self.episodes, check)
            if _is_rare(rows & inside) or _is_rare(rows & ~inside):
                break
            cost = self._judged(rows, np.where(inside, yes.scores, no.scores)).total
            cost += self.price * (yes.size + no.size) + self._price_of(check)
            if cost < least - self.price:
                best, least = check, cost
            # The start's sketches say little of a check on another signal, which gets its own.
            elif step or check.signal == start.signal:
                break
        if best is None or least + self.fork_price >= unforked:
            return None
        return best if best.signal in self._known or self._jumps(rows, best) else None

    def _akin(self, check: Check, signals: Sequence[Formula]) -> Iterator[Formula]:
        """A check's own signal and, for the time since an event, latches that any event resets."""
        assert isinstance(check.signal, Formula)
        yield check.signal
        if is_call(check.signal, "since"):
            yield from (call("<", check.signal, each) for each in signals if is_call(each, "since"))

    def _best_check(self, worth: Floats, signals: Sequence[Formula]) -> Check:
        """The check that holds on the rows of most worth, less its price."""

        def lead(signal: Formula) -> float:
            """What the best cut gains. It is positive if the worth lies below that cut."""
            sums = np.bincount(self.episodes.ranked(signal).ranks, worth).cumsum()
            return float(max(sums.max() - sums[-1] / 2, sums.min() - sums[-1] / 2, key=abs))

        def sharpened(signal: Formula) -> Check:
            check, sign = Check(signal, False, 1.0), np.sign(lead(signal))
            if signal not in self._known:
                check = best_check(self.episodes, check, sign * worth)
            return check if sign > 0 else check.opposite

        ranked = sorted(signals, key=lambda x: self._price_of(Check(x, False, 1.0)) - abs(lead(x)))
        return max(
            map(sharpened, ranked[:_SHARPENED]),
            key=lambda each: worth @ holds(self.episodes, each) - self._price_of(each),
        )

    def _jumps(self, rows: Bools, check: Check) -> bool:
        """Whether the player keeps to one rule or the other where they meet, and to none between.

        If not, they are one rule with a bend. A late player starts a mood by the old rule. A sketch
        that copied this would hide the jump, so it does not see the start of a visit.
        """
        inside, starts = holds(self.episodes, check), self.episodes.time.starts
        entered = latest(run_starts(inside, starts))
        ages, sides = np.arange(len(rows)) - entered, (rows & inside, rows & ~inside)
        late = LATE_ROWS * is_timed(check.signal)
        settled = (each & (ages >= min(late, np.median(ages[each]))) for each in sides)
        misses = self.loss.targets - [self._sketch(each).scores for each in settled]
        leads = np.abs(misses.mean(axis=0)) - np.abs(misses).min(axis=0)
        meetings = (each & ~starts[entered] & (ages < MEETING_ROWS) for each in sides)
        return all(leads[each].mean() > LEAST_JUMP for each in meetings if each.any())

    def _price_of(self, check: Check) -> float:
        """A test that the brain has already is free, and a timer costs one more read."""
        is_new = check.signal not in self._known
        return self.price * (check.size + is_timed(check.signal)) if is_new else 0.0

    def _sketch(self, rows: Bools) -> _Sketch:
        if (key := rows.tobytes()) not in self._sketches:
            training = self.episodes.training
            formula, count = sketch(replace(training, log=training.log.take(np.flatnonzero(rows))))
            scores = (self.episodes.column(formula) - self.gauge.origin) * self.gauge.scale
            self._sketches[key] = _Sketch(scores, count)
        return self._sketches[key]

    def _judged(self, rows: Bools, scores: Floats) -> LossValue:
        """The loss on these rows, with the wobble and lapses that suit the scores."""
        loss_value = self.loss.on(np.flatnonzero(rows)).judge(scores[None, rows])
        for _ in range(_NOISE_STEPS):
            loss_value = loss_value.with_noise_fitted()
        return loss_value


def _is_rare(rows: Bools) -> bool:
    visits = np.count_nonzero(np.diff(rows, prepend=0) > 0)
    return bool(rows.sum() < REGIME_ROWS or visits < REGIME_VISITS)
