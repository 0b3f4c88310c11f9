"""Made-up runs of states, for questions about a brain that turn on its past."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..brain.inputs import Input
from ..brain.model import Brain
from ..brain.scores.choice import ScoredChoice
from ..formula.timers import NEVER, Moments, direct_reads, timer_name, timers_in
from ..formula.tree import Call, Formula, Number, Param, reads, walk
from ..logs.log import Column, Log
from .made_up_states import MadeUpStates

_SHORT_RUN, _LONGEST_RUN = 12, 2000
# Without a `step`, the brain's longest wait takes this many.
_STEPS_PER_WAIT = 60
_CANDIDATES = 4
# A value is drawn to this many digits of its input's range, so that it prints as it is.
_DIGITS = 4


class MadeUpRuns:
    """Each is an episode of a log in which every list is full. `finished` makes it one to play."""

    def __init__(self, brain: Brain) -> None:
        self.brain, self.rng, self._states = brain, np.random.default_rng(0), MadeUpStates(brain)
        self._inputs = {n: x for n, x in brain.inputs.items() if n != brain.clock}
        # For each candidate, the column that says whether it is there, and those of its fields.
        self.slots: dict[str, list[str]] = {}
        ids = {each.id for each in brain.crowd.picks.values()}
        for among, fields in brain.crowd.lists.items():
            for slot in range(_CANDIDATES):
                columns = {f"{among}[{slot}].{name}": each for name, each in fields.items()}
                for name, each in columns.items():
                    self._inputs[name] = Input("", min=slot, max=slot) if each.name in ids else each
                self.slots[there := f"has {among}[{slot}]"] = list(columns)
                self._inputs[there] = Input(there, "bool")
        self._marks = {each: self._marks_of(each) for each in self._inputs.values()}
        waits = [0.0, *_lengths_of_time(brain)]
        span = 2 * max(waits) + sum(
            float(x.wait[-1]) for g in brain.ways.values() for x in g if x.wait
        )
        self._step = 1.0
        if brain.clock is not None:
            usual = brain.recording.step or max(waits) / _STEPS_PER_WAIT or 1
            self._step = float(f"{max(usual, span / (_LONGEST_RUN - _SHORT_RUN)):.3g}")
        longest = min(int(span / self._step) + _SHORT_RUN, _LONGEST_RUN)
        self.lengths = [longest] if longest <= 2 * _SHORT_RUN else [_SHORT_RUN, longest]
        if not (brain.remembers or any(timers_in(brain.expect.values()))):
            self.lengths = [1]

    def fresh(self, count: int, length: int) -> Log:
        """In each run, every input keeps its value for a time of its own."""
        columns = {}
        for name, each in self._inputs.items():
            rates = (2.0 * length) ** -self.rng.random((count, 1))
            changes = self.rng.random((count, length)) < rates
            changes[:, 0] = True
            cells = self._drawn(each, int(changes.sum()))[changes.cumsum() - 1]
            columns[name] = Column(name, each.kind, cells, each.values)
        return Log(columns, np.arange(count).repeat(length))

    def varied(self, runs: Log, moments: Ints, length: int) -> Log:
        """For each of these rows, a copy of its run in which an input or two go otherwise."""
        rng, count, steps = self.rng, len(moments), np.arange(length)
        at = (moments % length)[:, None]
        stays = rng.random((count, 1)) < 0.5
        rows = moments[:, None] - at + np.where(stays, np.minimum(steps, at), steps)
        turns = np.choose(rng.integers(0, 3, at.shape), [at, at + 1, rng.integers(0, at + 1)])
        is_later, other = steps >= np.minimum(turns, length - 1), self.fresh(count, length)
        columns = {}
        for name, each in self._inputs.items():
            old, new = (
                runs.columns[name].values[rows],
                other.columns[name].values.reshape(rows.shape),
            )
            if each.kind == "number":
                low, high = self._range(each)
                nudge = (
                    rng.normal(size=at.shape) * (high - low) * 10 ** -rng.uniform(1, 3, at.shape)
                )
                nudged = self._rounded(each, old + nudge)
                new = np.where(rng.random(at.shape) < 0.5, nudged, new)
            is_changed = is_later & (rng.random(at.shape) < 1.5 / len(self._inputs))
            columns[name] = replace(
                other.columns[name], values=np.where(is_changed, new, old).ravel()
            )
        return Log(columns, other.episodes)

    def finished(self, runs: Log) -> Log:
        """With a clock that ticks evenly, and without the candidates who are not there."""
        columns = {name: each for name, each in runs.columns.items() if name not in self.slots}
        for there, names in self.slots.items():
            for each in (columns[name] for name in names):
                gap = len(each.labels) if each.kind == "text" else np.nan
                cells = np.where(runs.columns[there].values, each.values, gap)
                labels = (*each.labels, "") if each.kind == "text" else ()
                columns[each.name] = replace(each, values=cells, labels=labels)
        if (clock := self.brain.clock) is not None:
            steps = 1 if self.brain.inputs[clock].is_delta else Moments.of_steps(runs.starts).now
            columns[clock] = Column.of(clock, np.full(len(runs), self._step) * steps)
        return Log(columns, runs.episodes)

    def suits(self, runs: Log) -> bool:
        """Whether runs that were made up for another brain could have been made for this one."""
        return runs.columns.keys() == self._inputs.keys() and all(
            each.labels == self._inputs[name].values and self.allows(name, each.values)
            for name, each in runs.columns.items()
        )

    def allows(self, name: str, cells: Floats) -> bool:
        each = self._inputs[name]
        return bool(((each.min <= cells) & (cells <= each.max) | (cells == each.missing)).all())

    def _drawn(self, each: Input, count: int) -> Floats | Ints:
        if each.kind != "number":
            codes = self.rng.integers(0, len(each.values) or 2, count)
            return codes if each.kind == "text" else codes.astype(float)
        even = self._rounded(each, self.rng.uniform(*self._range(each), count))
        return np.where(
            self.rng.random(count) < 0.5, even, self.rng.choice(self._marks[each], count)
        )

    def _range(self, each: Input) -> tuple[float, float]:
        low, high = self._states.range(each.name)
        return (
            (each.min, each.max)
            if each.min == each.max
            else (max(low, each.min), min(high, each.max))
        )

    def _rounded(self, each: Input, values: Floats) -> Floats:
        low, high = self._range(each)
        return values.round(_DIGITS - int(np.log10(high - low or 1))).clip(low, high)

    def _marks_of(self, each: Input) -> Sequence[float]:
        """Each number that the input is held against, a hair to either side, and half-way on."""
        brain, (low, high) = self.brain, self._range(each)
        names = {each.name, *(n for n, (_, x) in brain.crowd.of_picked.items() if x == each)}
        numbers = {0.0, low, high}
        for node in _calls(brain):
            if not names.isdisjoint(reads(node)):
                numbers |= {sign * x for x in _numbers(node) for sign in (1, -1)}
        edges = sorted(x for x in numbers if low <= x <= high)
        near = np.add.outer(edges, np.array([-1, 1]) * (high - low) / 10**_DIGITS).ravel()
        between = [(a + b) / 2 for a, b in pairwise(edges)]
        gap = [] if each.missing is None else [each.missing]
        return [*edges, *self._rounded(each, near), *between, *gap]


def _calls(brain: Brain) -> Iterator[Call]:
    formulas = (*brain.used_features.values(), *brain.own_formulas, *brain.expect.values())
    return (node for each in formulas for node in walk(each) if isinstance(node, Call))


def _numbers(node: Call) -> list[float]:
    """Those among its own arguments, without their signs."""
    args = (x.args[0] if isinstance(x, Call) and x.function == "neg" else x for x in node.args)
    return [abs(each.value) for each in args if isinstance(each, Number | Param)]


def _lengths_of_time(brain: Brain) -> Iterator[float]:
    """Whatever the brain or its expectations may have to wait for."""
    settings = [brain.weakness.reaction, *(each.hold for each in brain.crowd.picks.values())]
    settings += [end for go in brain.ways.values() for each in go for end in each.wait]
    settings += [each.easing.smoothing for each in brain.analog.values()]
    for each in (x.controls for x in brain.outputs_of(ScoredChoice).values()):
        settings += [each.delay, *each.hold.values(), *each.cooldown.values()]
    yield from map(float, settings)
    counting = {*brain.memory}
    for name, formula in brain.used_features.items():
        counting |= {name} if _counts(formula, counting) else set()
    for node in _calls(brain):
        if node.function not in ("+", "*", "/") and _counts(node, counting):
            yield from (each for each in _numbers(node) if each < NEVER)


def _counts(formula: Formula, counting: Collection[str]) -> bool:
    """Whether it reads one of these names, or a timer that measures time."""
    timers = {
        timer_name(x) for x in timers_in([formula]) if x.function in ("since", "held", "lasted")
    }
    return any(name in timers or name in counting for name in direct_reads(formula))
