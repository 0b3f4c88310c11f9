"""Running an NPC through a log a row at a time, when each choice turns on its earlier ones.

Whatever does not depend on those is worked out for all rows beforehand, and passed in as an input.
"""

import weakref
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Floats
from ..formula.checking import is_condition
from ..formula.evaluation import Values, Words, evaluate
from ..formula.timers import OF_ACTIONS, direct_reads
from ..formula.tree import PRIVATE, Call, Formula, Name
from ..logs.log import Log
from ..program.runner import Runner
from .inputs import Input
from .lowering.chance import STIR
from .lowering.situation import Sources
from .model import Brain

_CHUNK = 10_000
# For each log that is still in use, the last brain that played it, and how.
_PLAYS: dict[int, tuple[Brain | None, Values]] = {}


def log_randoms(log: Log, earlier_draws: int = 0) -> Floats:
    """A log holds no random numbers, so every run on it takes the same fixed series.

    Each part of the brain that has drawn from a row's number has stirred it.
    """
    # Seeded with a list, this gives the series of Python's own Random(0).
    random = np.random.RandomState([0]).random_sample(log.skipped + len(log))[log.skipped :]
    for _ in range(earlier_draws):
        random = random * STIR % 1.0
    return random


def played(brain: Brain, log: Log) -> Values:
    """Its choices, amounts, memory and mode on each row of `brain.with_past(log)`.

    One command asks that several times, so the answer is kept.
    """
    if id(log) not in _PLAYS:
        _PLAYS[id(log)] = None, {}
        weakref.finalize(log, _PLAYS.pop, id(log))
    player, found = _PLAYS[id(log)]
    if player is not brain:
        whole = brain.with_past(log)[0]
        found = _stepped(brain.without_lists, brain.settled_values(whole), whole)
        _PLAYS[id(log)] = brain, found
    return found


def _stepped(brain: Brain, values: Values, log: Log) -> Values:
    """`values` holds all that does not depend on the NPC's own past."""
    # A network may imagine other inputs, from which all must be worked out anew.
    sources, columns = None, {name: values[name] for name in brain.used_inputs}
    if brain.imitates:
        sources, columns = _beforehand(brain, values, len(log))
    runner = Runner(brain.program(sources=sources))
    npc, decide, reset = runner.new_npc(), runner.method("decide"), runner.method("reset")
    slots, mode_name = runner.named, brain.mode_name
    conditions = (sources or brain).conditions
    randoms = log_randoms(log) if brain.needs_random else np.zeros(len(log))
    labels = brain.decisions | ({mode_name: tuple(brain.modes)} if brain.modes else {})
    found: dict[str, list[Any]] = {name: [] for name in (*labels, *brain.outputs, *brain.memory)}
    for first in range(0, len(log), _CHUNK):
        rows = slice(first, first + _CHUNK)
        cells = [_cells(column, rows, name in conditions) for name, column in columns.items()]
        actions = []
        for is_first, random, *row in zip(
            log.starts[rows].tolist(), randoms[rows].tolist(), *cells, strict=True
        ):
            if is_first:
                reset(npc)
            for name in brain.memory:
                found[name].append(npc[slots["memory"]][name])
            actions.append(decide(npc, dict(zip(columns, row, strict=False)), random, None))
            if brain.modes:
                found[mode_name].append(npc[slots["mode"]])
        for name in brain.outputs:
            found[name] += actions if len(brain.outputs) == 1 else [each[name] for each in actions]
    return {name: _column(each, labels.get(name)) for name, each in found.items()}


def _beforehand(
    brain: Brain, values: Values, rows: int
) -> tuple[Sources, dict[str, Floats | Words]]:
    columns: dict[str, Floats | Words] = {}
    given: dict[Formula, str] = {}
    conditions = set(brain.conditions)

    def settled(formula: Formula) -> Iterator[Formula]:
        """The largest parts that `values` are enough for."""
        names = direct_reads(formula)
        if names and all(name in values for name in names):
            yield formula
        elif isinstance(formula, Call) and formula.function not in OF_ACTIONS:
            yield from (part for arg in formula.args for part in settled(arg))

    features = {n: f for n, f in brain.used_features.items() if n not in values}
    names = [*brain.reads_outside_formulas, *filter(None, [brain.clock])]
    for formula in (*features.values(), *brain.own_formulas, *map(Name, names)):
        for part in (each for each in settled(formula) if each not in given):
            name = part.name if isinstance(part, Name) else f"{PRIVATE}{len(given)}"
            given[part] = name
            columns[name] = values[name] if name in values else evaluate(part, values, rows)
            conditions |= {name} if is_condition(part, brain.conditions) else set()
    inputs = {name: Input(name, "bool" if name in conditions else "number") for name in columns}
    inputs |= {n: brain.inputs[n] for n in columns if isinstance(columns[n], Words)}
    inputs |= {n: brain.inputs[n] for n in columns if n == brain.clock}
    sources = replace(
        brain.sources,
        inputs=inputs,
        features=features,
        used={*columns, *features},
        conditions=conditions,
        given=given,
        is_mended=True,
    )
    return sources, columns


def _cells(column: Floats | Words, rows: slice, is_truth: bool) -> list[Any]:
    if isinstance(column, Words):
        return [column.labels[code] for code in column.codes[rows].tolist()]
    cells: list[Any] = (column[rows] != 0 if is_truth else column[rows]).tolist()
    return cells


def _column(cells: list[Any], labels: tuple[str, ...] | None) -> Floats | Words:
    if labels is None:
        return np.array(cells, dtype=float)
    codes = {label: code for code, label in enumerate(labels)}
    return Words(np.array([codes[each] for each in cells], dtype=np.intp), labels)
