"""Tuning the numbers that act through time: in timers, transitions and memory.

Each changes what the NPC remembers on every later row, so no slope shows the way. They are tried
one at a time, and judged by letting the NPC run on its own choices.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ..arrays import Floats
from ..brain.amounts.circle import near
from ..brain.definitions import behind
from ..brain.modes.model import go_key
from ..brain.scores.model import ScoreBrain
from ..brain.text.source import Key
from ..fit.parameters import Parameter
from ..formula.evaluation import Values, evaluate
from ..formula.rounding import cut_between, significant
from ..formula.timers import NEVER, Moments, direct_reads, is_timer, timers_in
from ..formula.tree import Call, Formula, Number, Param, reads
from ..logs.actions import amounts_in
from ..logs.labels import match_actions
from ..logs.log import Log
from ..logs.timing import run_starts
from ..progress import Meter
from .text_edits import with_numbers, written

# Rows that each trial runs, rows of one episode among them, and the most trials.
_ROWS, _EPISODE_ROWS, _TRIALS = 4000, 1000, 150
# Once a wait is wrong the NPC is out of step, so rows count for less as an episode goes on.
_FADING_ROWS = 100
_FACTORS = (0.5, 0.75, 1.33, 2.0)
_QUANTILES = (0.05, 0.2, 0.4, 0.6, 0.8, 0.95)


def retimed(
    brain: ScoreBrain, log: Log, parameters: Sequence[Parameter], meter: Meter
) -> ScoreBrain:
    brain, source = written(brain, "refit")
    steps = Moments.of_steps(log.starts).now
    longest = max(_EPISODE_ROWS, _ROWS // int(log.starts.sum()))
    rows = np.flatnonzero(steps < longest)[:_ROWS]
    log, worth = replace(log.take(rows), origin=None), 1 / (1 + steps[rows] / _FADING_ROWS)
    logged = brain.logged(log)
    amounts = {name: amounts_in(log, name) for name in brain.analog}

    @cache
    def merit(numbers: tuple[float, ...]) -> float:
        meter.report(min(merit.cache_info().currsize / _TRIALS, 1.0))
        trial = with_numbers(source, parameters, numbers).at_best
        chosen, given = trial.choose(log), trial.gauge(log)
        hits = sum(worth @ (chosen[name] == each) for name, each in logged.items())
        misses = sum(
            worth
            @ np.abs(near(given[name], each, brain.analog[name].circle) - each)
            / (each.std() or 1)
            for name, each in amounts.items()
        )
        return float(hits - misses)

    values = brain.values(log)
    leaps = [_leaps(brain, log, values, parameter) for parameter in parameters]
    start = tuple(parameter.written for parameter in parameters)
    # Waits in a cycle only come right together.
    together = tuple(
        x[0] if d.key[-1] == "after" else d.written for d, x in zip(parameters, leaps, strict=True)
    )
    best = max(start, together, key=merit)

    def best_of(at: int, numbers: list[float]) -> tuple[float, ...]:
        numbers = numbers if merit.cache_info().currsize < _TRIALS else []
        return max([best, *((*best[:at], n, *best[at + 1 :]) for n in numbers)], key=merit)

    for at, numbers in enumerate(leaps):
        best = best_of(at, numbers)
    for share in (0.15, 0.07, 0.03, 0.015) * 2:
        for at, parameter in enumerate(parameters):
            best = best_of(at, _nudges(brain, values, parameter, best[at], share))
    return with_numbers(source, parameters, best)


def timed_parameters(brain: ScoreBrain, pinned: Collection[Key]) -> Iterator[Parameter]:
    source = written(brain, "refit")[1]
    wholly: set[Key] = {
        *brain.way_guards,
        *(("memory", n) for n in brain.memory),
    }
    watched = [*(brain.formulas[key] for key in wholly), *timers_in(brain.formulas.values())]
    read = behind(watched, brain.features)
    # What reads the NPC's own past must be judged running free too.
    wholly |= {("features", n) for n in brain.used_features if n in read or n in brain.fed_back}

    def numbers(
        key: Key, node: Formula, counts: bool, subject: Formula | None = None
    ) -> Iterator[Parameter]:
        if isinstance(node, Number) and counts and (node.value or subject):
            if source.typed(key)[slice(*node.span)] not in ("true", "false"):
                yield Parameter(key, node.span, node.value, subject=subject)
        elif isinstance(node, Call) and node.function not in ("pin", "==", "!="):
            is_cut = node.function in ("<", "<=", ">", ">=", "band")
            side = next((arg for arg in node.args if reads(arg)), None) if is_cut else None
            for arg in node.args:
                yield from numbers(key, arg, counts or is_timer(node), side)

    for name, go in brain.ways.items():
        for index, each in enumerate(go):
            key = (*go_key(name), index, "after")
            # No one run of the NPC tells whether the ends of a random wait are right.
            if len(each.wait) == 1 and not isinstance(each.after, Param) and key[:2] not in pinned:
                yield Parameter(key, (0, 0), each.after)
    for key, formula in brain.formulas.items():
        if key not in pinned and key[:2] not in pinned:
            yield from numbers(key, formula, key in wholly)


def _levels(values: Values, parameter: Parameter) -> Floats:
    """The values that a threshold's subject takes."""
    if parameter.subject is None or not values.keys() >= set(direct_reads(parameter.subject)):
        return np.zeros(0)
    column = evaluate(parameter.subject, values, 1)
    return np.unique(column[np.abs(column) < NEVER])


def _leaps(brain: ScoreBrain, log: Log, values: Values, parameter: Parameter) -> list[float]:
    """Far-off values to try. A wait starts from how long the player kept to the mode's actions."""
    if len(levels := _levels(values, parameter)) > 1:
        return [_short(brain, parameter, levels, float(x)) for x in np.quantile(levels, _QUANTILES)]
    found = [parameter.written * factor for factor in _FACTORS]
    is_own_wait = parameter.key[0] == "modes" and parameter.key[-1] == "after"
    if is_own_wait and (scores := brain.modes[str(parameter.key[1])].scores):
        column, actions = next(iter(scores.items()))
        inside = match_actions(log.column(column), list(actions)) >= 0
        edges = np.flatnonzero(run_starts(inside, log.starts))
        is_whole = inside[edges[:-1]] & ~log.starts[edges[1:]]
        lengths = np.diff(brain.timeline(log).now[edges])[is_whole]
        if len(lengths):
            usual = np.quantile(lengths, [0.1, 0.3, 0.5, 0.7, 0.9], method="lower")
            found = sorted(usual.tolist(), key=lambda each: abs(each - parameter.written))
    return list(dict.fromkeys(_short(brain, parameter, levels, each) for each in found))


def _nudges(
    brain: ScoreBrain, values: Values, parameter: Parameter, now: float, share: float
) -> list[float]:
    levels = _levels(values, parameter)
    step = share * (abs(now) or float(np.ptp(levels) if len(levels) else 1))
    if parameter.key[-1] == "after" and brain.clock is None:
        step = max(step, 1)
    elif len(levels) > 1:
        step = max(step, float(np.diff(levels).min()))
    return [_short(brain, parameter, levels, now + way * step) for way in (-1, 1)]


def _short(brain: ScoreBrain, parameter: Parameter, levels: Floats, value: float) -> float:
    """As a person would write it: a whole number of steps, or a threshold clear of every value."""
    if parameter.key[-1] == "after":
        return max(1.0, round(value)) if brain.clock is None else significant(max(value, 0.0), 3)
    value = significant(value, 3)
    at = int(np.searchsorted(levels, value))
    is_on_a_level = 0 < at < len(levels) and levels[at] == value
    return cut_between(float(levels[at - 1]), value) if is_on_a_level else value
