"""Hunting for a run of states that breaks an expectation, and cutting it down to the shortest.

Runs are bred as a fuzzer breeds its inputs: from those that came nearest to a breach, and from
those that made the rarest tests true. Finding none proves nothing, but the hunt is repeatable.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from ..arrays import Floats, Ints, latest
from ..brain.log_reading import read_states
from ..brain.model import Brain, Value
from ..brain.text.source import Problem
from ..errors import NpcsmithError
from ..formula.printing import number_text
from ..formula.rounding import significant
from ..logs.log import Column, Log
from ..logs.sources import Paths
from ..logs.wording import counted
from .expectations import Observation, observed
from .made_up_runs import MadeUpRuns
from .states import spelt
from .tracks import slot_name

THOROUGH, QUICK = 12, 1
# Rows in one round. A brain that remembers may have to be played a row at a time.
_ROWS, _ROWS_IN_TIME, _FEWEST_RUNS = 8000, 3000, 8
_MOST_CUTS, _LINES_SHOWN, _RUNS_KEPT = 16, 12, 8


@dataclass(frozen=True)
class Breach:
    """The expectation `name` fails on the last of `states`, which a new NPC meets in turn.

    `results` has what it did in each. `rows` counts the rows of the logs on which it fails too,
    of which the first is `first_row`. `variant` is None for the knobs' own values.
    """

    name: str
    variant: str | None
    states: list[dict[str, Value]]
    results: list[dict[str, Value]]
    rows: int = 0
    first_row: int | None = None

    @property
    def problem(self) -> Problem:
        where = "" if self.variant is None else f" in the variant `{self.variant}`"
        when = f"after {len(self.states):,} steps" if self.states[1:] else "in this state"
        logged = f" It fails on {counted(self.rows, 'logged row')}, first on row {self.first_row}."
        message = f"`{self.name}` fails{where} {when}.{logged if self.rows else ''}"
        return Problem(("expect", self.name), message)

    @property
    def lines(self) -> list[str]:
        """The first state in full, and then what changes. Steps that are alike share a line."""
        found, before, at = [], dict[str, Value](), 1
        for (state, result), alike in groupby(zip(self.states, self.results, strict=True)):
            last = at + len([*alike]) - 1
            changed = {name: x for name, x in state.items() if before.get(name) != x}
            changed |= dict.fromkeys((name for name in before if name not in state), "(gone)")
            steps = f"{at}-{last}: " if last > at else f"{at}: " if self.states[1:] else ""
            found.append(
                f"{steps}{_said(changed, number_text) or 'the same'} -> {_said(result, spelt)}"
            )
            before, at = state, last + 1
        half = _LINES_SHOWN // 2
        return [*found[:half], "...", *found[-half:]] if len(found) > _LINES_SHOWN else found


def breaches(brain: Brain, logs: Paths = ()) -> list[Breach]:
    """A breach of each expectation that fails, in the logs or anywhere in the inputs' ranges."""
    hunter = Hunter(brain, logs)
    for each in hunter.warnings:
        warnings.warn(each, stacklevel=2)
    return hunter.hunt(brain)


class Hunter:
    """Tries brains that differ little. What broke one is tried on the next, which spares a search.

    `rounds` sets the effort: QUICK while candidates are many, and THOROUGH for the one to keep.
    """

    def __init__(self, brain: Brain, logs: Paths = ()) -> None:
        self._log: Log | None = None
        self._known: list[Log] = []
        self.warnings: list[str] = []
        if logs and brain.expect:
            more = [*brain.inputs, *(brain.source.switched_off if brain.source else ())]
            try:
                self._log = read_states(observed(brain), logs, more)
            except NpcsmithError as error:
                self.warnings.append(f"The expectations are not tried on the logs. {error}")

    def broken(self, brain: Brain, rounds: int = THOROUGH) -> str | None:
        """The name of an expectation that fails, if any is found."""
        return next((name for name, *_ in self._failures(brain, rounds)), None)

    def hunt(self, brain: Brain, rounds: int = THOROUGH) -> list[Breach]:
        found: dict[str, Breach] = {}
        for name, variant, case in self._failures(brain, rounds):
            new = case.shortened().breach(variant)
            if case.log is self._log:
                rows = np.flatnonzero(case.play(case.log).fails(name))
                new = replace(new, rows=len(rows), first_row=int(rows[0]) + 1)
            old = found.setdefault(name, new)
            if len(new.states) < len(old.states) and old.variant == variant:
                found[name] = replace(old, states=new.states, results=new.results)
        return [found[name] for name in brain.expect if name in found]

    def _failures(self, brain: Brain, rounds: int) -> Iterator[tuple[str, str | None, "_Case"]]:
        """For each variant, at most one case from the logs and one that is made up."""
        names = list(brain.expect)
        for variant in (None, *brain.variants) if names else ():
            seen, failed = observed(brain.tuned(variant)), set[str]()
            runs = MadeUpRuns(seen)
            if self._log is not None and seen.used_inputs.keys() <= self._log.columns.keys():
                play = Observation(seen, self._log)
                for name in (each for each in names if play.fails(each).any()):
                    failed.add(name)
                    yield name, variant, _Case.of(name, play, self._log, None)
            left = list(names)
            for log, play in _bred(runs, [*filter(runs.suits, self._known)], left, rounds):
                for name in [each for each in left if play.fails(each).any()]:
                    case = _Case.of(name, play, log, runs)
                    self._known = [_runs_of(log, [case.rows]), *self._known[: _RUNS_KEPT - 1]]
                    left.remove(name)
                    failed.add(name)
                    yield name, variant, case
            names = [each for each in names if each not in failed]


def _bred(
    runs: MadeUpRuns, known: Sequence[Log], left: Sequence[str], rounds: int
) -> Iterator[tuple[Log, Observation]]:
    """Runs and their play, for as long as the caller has `left` an expectation unbroken."""
    brain, counts = runs.brain, dict[object, Floats]()
    yield from ((log, Observation(brain, runs.finished(log))) for log in known if left)
    for length in runs.lengths:
        count = max((_ROWS_IN_TIME if length > 1 else _ROWS) // length, _FEWEST_RUNS)
        log = runs.fresh(count, length)
        for to_go in reversed(range(rounds)):
            if not left:
                return
            yield log, (play := Observation(brain, runs.finished(log)))
            if to_go and left:
                promise = [play.novelty(counts), *(-play.robustness(brain.expect[x]) for x in left)]
                parents = np.concatenate([_best_moments(each, length) for each in promise])
                log = runs.varied(log, runs.rng.choice(parents, count), length)


def _best_moments(promise: Floats, length: int) -> Ints:
    """The most promising row in each of the most promising runs."""
    rows = promise.reshape(-1, length).argmax(axis=1) + np.arange(0, len(promise), length)
    order = np.argsort(-promise[rows], kind="stable")
    return np.asarray(rows[order[: max(len(rows) // 50, 2)]])


@dataclass(frozen=True)
class _Case:
    """These `rows` of a log break an expectation on the last. `runs` made it up, if anything."""

    name: str
    brain: Brain
    log: Log
    rows: Ints
    runs: MadeUpRuns | None
    # The play in which it failed and its rows there, since chance may fall otherwise in another.
    evidence: tuple[Observation, Ints]

    @staticmethod
    def of(name: str, play: Observation, log: Log, runs: MadeUpRuns | None) -> "_Case":
        """The shortest beginning of an episode in which it fails."""
        ends = np.flatnonzero(play.fails(name))
        firsts = latest(log.starts)[ends]
        at = np.argmin(ends - firsts)
        rows = np.arange(firsts[at], ends[at] + 1)
        return _Case(name, play.brain, log, rows, runs, (play, rows))

    def play(self, log: Log) -> Observation:
        return Observation(self.brain, self.runs.finished(log) if self.runs else log)

    def shortened(self) -> "_Case":
        """Without any step that it can do without, and then with the plainest values."""
        case = self
        while cuts := list(case._cuts()):
            if (shorter := case._tried(_runs_of(case.log, cuts))) is None:
                break
            case = shorter
        if self.runs is None:
            return case
        for name in (*self.runs.slots, *case._shown(case.log)):
            column = _runs_of(case.log, [case.rows]).columns[name]
            plainer = [each for each in _plainer(column) if self.runs.allows(name, each)]
            log = _runs_of(case.log, [case.rows] * len(plainer))
            columns = {**log.columns, name: replace(column, values=np.concatenate(plainer))}
            case = case._tried(Log(columns, log.episodes)) or case
        return case

    def _shown(self, log: Log) -> list[str]:
        """The columns that bear on it, but for the clock."""
        brain = self.brain
        names = (*brain.used_inputs, *brain.crowd.shape(None).columns(log.columns))
        return [each for each in names if each != brain.clock and each not in brain.outputs]

    def _cuts(self) -> Iterator[Ints]:
        """Logged rows keep their times, so only made-up ones may lose their middle."""
        size = len(self.rows) - 1
        while size:
            firsts = range(0, len(self.rows) - size, size) if self.runs else range(1)
            for first in firsts[:: -(-len(firsts) // _MOST_CUTS)]:
                yield np.delete(self.rows, slice(first, first + size))
            size //= 2

    def _tried(self, log: Log) -> "_Case | None":
        play = self.play(log)
        return _Case.of(self.name, play, log, self.runs) if play.fails(self.name).any() else None

    def breach(self, variant: str | None) -> Breach:
        brain, (play, rows) = self.brain, self.evidence
        names = self._shown(play.log)
        states = [{x: _cell(play.log.columns[x], row) for x in names} for row in rows]
        results = [{x: brain.value_at(x, play.given, row) for x in play.given} for row in rows]
        for name, slots in brain.picked(play.log).items():
            for result, slot in zip(results, slots[rows].tolist(), strict=True):
                result[name] = slot_name(brain.crowd.picks[name].among, slot)
        filled = [{name: x for name, x in each.items() if x is not None} for each in states]
        return Breach(self.name, variant, filled, results)


def _runs_of(log: Log, runs: Sequence[Ints]) -> Log:
    """A log in which each of these lists of rows is an episode."""
    episodes = np.arange(len(runs)).repeat([len(each) for each in runs])
    rows = np.concatenate(runs)
    return Log({n: replace(x, values=x.values[rows]) for n, x in log.columns.items()}, episodes)


def _plainer(column: Column) -> Iterator[Floats]:
    """Other cells for one run: steadier, or rounder. The plainest come first."""
    first, last = (np.full_like(column.values, each) for each in column.values[[0, -1]])
    if column.kind == "bool":
        yield np.zeros_like(first)
    for cells in (last, first, np.append(first[1:], last[0]), column.values):
        if column.kind == "number":
            yield from (np.array([significant(x, digits) for x in cells]) for digits in (1, 2, 3))
        yield cells


def _cell(column: Column, row: int) -> Value | None:
    cell = column.values[row]
    if column.kind == "text":
        return column.labels[cell] or None
    return None if np.isnan(cell) else bool(cell) if column.kind == "bool" else float(cell)


def _said(values: dict[str, Value], number: Callable[[float], str]) -> str:
    return " ".join(f"{n}={number(x) if type(x) is float else spelt(x)}" for n, x in values.items())
