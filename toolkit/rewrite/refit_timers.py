"""Tuning the numbers that act through time: in timers, transitions and memory.

Each changes what the NPC remembers on every later row, so no slope shows the way. As in the
learner, a pattern search moves one at a time, and the NPC is judged running on its own choices.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from ..analysis.tracks import OutputTrack, tracks
from ..arrays import Floats
from ..brain.amounts.circle import near
from ..brain.definitions import behind
from ..brain.modes.model import go_key
from ..brain.scores.model import ScoreBrain
from ..brain.text.source import Key
from ..fit.parameters import Parameter, Parameters
from ..fit.thresholds import pattern_search
from ..formula.evaluation import Values, evaluate
from ..formula.rounding import cut_between, roundest, significant
from ..formula.timers import NEVER, Moments, direct_reads, timers_in
from ..formula.tree import Param
from ..logs.labels import match_actions
from ..logs.log import Log
from ..logs.timing import run_starts
from ..progress import Meter
from .text_edits import source_of, with_numbers

# Rows that each trial runs, and rows of one episode among them.
_ROWS, _EPISODE_ROWS = 4000, 1000
# No further sweep over the numbers begins after this many trials.
_SWEEPS, _TRIALS = 3, 100
# Once a wait is wrong the NPC is out of step, so rows count for less as an episode goes on.
_FADING_ROWS = 100
# A threshold has at most this many places, and any other number these multiples of itself.
_CUTS, _FACTORS = 256, np.geomspace(1 / 8, 8, 256)


def retimed(
    brain: ScoreBrain, log: Log, parameters: Sequence[Parameter], meter: Meter
) -> ScoreBrain:
    source, steps = source_of(brain), Moments.of_steps(log.starts).now
    longest = max(_EPISODE_ROWS, _ROWS // int(log.starts.sum()))
    rows = np.flatnonzero(steps < longest)[:_ROWS]
    log, worth = replace(log.take(rows), origin=None), 1 / (1 + steps[rows] / _FADING_ROWS)

    @cache
    def cost(numbers: tuple[float, ...]) -> float:
        meter.report()
        trial = with_numbers(source, parameters, numbers).at_best
        return float(sum(worth @ _misses(each) for each in tracks(trial, log).values()))

    def descended(numbers: tuple[float, ...], at: int) -> tuple[float, ...]:
        tries = [(*numbers[:at], each, *numbers[at + 1 :]) for each in options[at]]
        start = bisect_left(options[at], numbers[at])
        tried = pattern_search(lambda place: cost(tries[place]), start, len(tries))
        shortest_first = sorted((tries[place] for place in tried), key=lambda x: len(str(x[at])))
        return min([numbers, *shortest_first], key=cost)

    values = brain.values(log)
    options = [_options(brain, values, each) for each in parameters]
    # Waits in a cycle only come right together.
    guessed = tuple(_usual_wait(brain, log, each) for each in parameters)
    best = min(tuple(each.written for each in parameters), guessed, key=cost)
    for _ in meter.through(range(_SWEEPS)):
        for at in meter.through(range(len(best)) if cost.cache_info().currsize < _TRIALS else ()):
            best = descended(best, at)
    return with_numbers(source, parameters, best)


def timed_parameters(brain: ScoreBrain, pinned: Collection[Key]) -> Iterator[Parameter]:
    for name, go in brain.ways.items():
        for index, way in enumerate(go):
            key = (*go_key(name), index, "after")
            # No one run of the NPC tells whether the ends of a random wait are right.
            if len(way.wait) == 1 and not isinstance(way.after, Param) and key[:2] not in pinned:
                yield Parameter(key, (0, 0), way.after)
    wholly: set[Key] = {*brain.way_guards, *(("memory", name) for name in brain.memory)}
    watched = [*(brain.formulas[key] for key in wholly), *timers_in(brain.formulas.values())]
    # What reads the NPC's own past must be judged running free too.
    read = behind(watched, brain.features).union(brain.fed_back)
    wholly |= {("features", name) for name in brain.used_features if name in read}
    for key, formula in brain.formulas.items():
        timers = [each.span for each in timers_in([formula])]
        if (timers or key in wholly) and key not in pinned and key[:2] not in pinned:
            found = Parameters({key: formula}, {}, (), source_of(brain))
            numbers = np.array([each.written for each in found.tunable])
            for each in found.tunable:
                if key in wholly or any(start <= each.span[0] < end for start, end in timers):
                    subject = each.subject and found.filled(each.subject, numbers)
                    yield replace(each, subject=subject)


def _misses(track: OutputTrack) -> Floats:
    """1 for a wrong choice, and for an amount its error in standard deviations."""
    if track.labels:
        return track.disagreements().astype(float)
    errors = near(track.npc, track.player, track.circle) - track.player
    return np.asarray(np.abs(errors) / (track.player.std() or 1))


def _options(brain: ScoreBrain, values: Values, parameter: Parameter) -> list[float]:
    """The values to search among, in order, each as a person would write it."""
    subject = parameter.subject if parameter.role == "cut" else None
    if subject and values.keys() >= set(direct_reads(subject)):
        levels = np.unique(evaluate(subject, values, 1))
        levels = levels[np.abs(levels) < NEVER]
        cuts = [cut_between(*x) for x in pairwise(levels[:: 1 + len(levels) // _CUTS].tolist())]
        # A game's 32-bit floats could fall on either side of a cut that stands on a value.
        if cuts := [cut_between(levels[levels < x][-1], x) if x in levels else x for x in cuts]:
            return cuts
    spans = pairwise(np.sort(parameter.written * _FACTORS).tolist())
    return sorted({_whole(brain, parameter, roundest(*each)) for each in spans})


def _usual_wait(brain: ScoreBrain, log: Log, parameter: Parameter) -> float:
    """How long the player kept to a mode's actions. Any other number stays as written."""
    key, written = parameter.key, parameter.written
    is_own_wait = key[0] == "modes" and key[-1] == "after"
    scores = brain.modes[str(key[1])].scores if is_own_wait else {}
    if (column := next((each for each in scores if each in log.columns), None)) is None:
        return written
    inside = match_actions(log.column(column), list(scores[column])) >= 0
    edges = np.flatnonzero(run_starts(inside, log.starts))
    is_whole = inside[edges[:-1]] & ~log.starts[edges[1:]]
    if not len(lengths := np.diff(brain.timeline(log).now[edges])[is_whole]):
        return written
    usual = np.quantile(lengths, [0.1, 0.3, 0.5, 0.7, 0.9], method="lower").tolist()
    nearest = min(usual, key=lambda each: abs(each - written))
    return _whole(brain, parameter, significant(nearest, 3))


def _whole(brain: ScoreBrain, parameter: Parameter, value: float) -> float:
    """Without a clock, a wait is a number of steps."""
    return max(1.0, round(value)) if parameter.key[-1] == "after" and not brain.clock else value
