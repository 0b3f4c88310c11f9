"""Finding how weak a brain must be for an outcome to have a given mean.

One weakness from 0 to 1 turns all the knobs. A survey finds each level roughly, and stochastic
approximation (Robbins and Monro) homes in on it. Every game has a seed of its own, since it is
the mean over all games that must be met.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..brain.file import brain_text, parse_brain
from ..brain.model import Brain
from ..brain.text.source import Source
from ..formula.rounding import significant
from ..formula.tree import Param
from ..rewrite.entries import put
from ..rewrite.text_edits import written
from ..rewrite.weakening import with_weakness
from ..simulate.outcomes import Estimate, estimate
from .trials import Trials

# The search runs on a position, log(1 + weakness/_FAINT), because a little weakness may do a lot.
_FAINT = 0.01
_WEAKEST = float(np.log1p(1 / _FAINT))
# The survey's share of the games, and its positions.
_SURVEY, _POSITIONS = 0.16, np.linspace(0, _WEAKEST, 8)
_ROUNDS = 12


class Level(NamedTuple):
    """`reached` is measured at and just beside `knobs`. `limit` is strongest or weakest if that is
    as near as the knobs can get, and still clearly off."""

    asked: float
    knobs: dict[str, float]
    reached: Estimate
    limit: str


def with_levels(
    brain: Brain, trials: Trials, asked: Mapping[str, float]
) -> tuple[Brain, dict[str, Level]]:
    """The brain with a variant for each level."""
    weak, source = written(with_weakness(brain), "tune")
    text = brain_text(weak)

    def knobs(position: float, settled: float | None = None) -> dict[str, float]:
        """A reaction moves in whole steps, so it holds still around the `settled` position."""
        found = {x.name: _value(x, position) for x in weak.weakness.knobs}
        if isinstance(knob := weak.weakness.reaction, Param):
            if settled is not None:
                ends = [
                    0,
                    settled - min(1, settled / 2),
                    min(settled + 1, (settled + _WEAKEST) / 2),
                ]
                position = np.interp(position, [*ends, _WEAKEST], [0, settled, settled, _WEAKEST])
            value = _value(knob, position)
            found[knob.name] = value if weak.clock else max(value // 1, knob.minimum)
        return found

    def play(values: Mapping[str, float], games: int) -> Floats:
        return trials.play(text, [(values, seed) for seed in trials.seeds(games)])

    each = max(int(_SURVEY * trials.budget / len(_POSITIONS)), 2)
    means = np.array([play(knobs(position), each).mean() for position in _POSITIONS])
    # Weakness may raise an outcome, such as the time taken. Sorting makes the curve monotonic.
    sign = 1 if np.cov(_POSITIONS, means)[0, 1] > 0 else -1
    curve, levels = np.sort(sign * means), {}
    games = (trials.budget - trials.played) // len(asked)
    for name, goal in asked.items():
        trials.note = f"Finding {name}"
        settled = position = float(np.interp(sign * goal, curve, _POSITIONS))
        near = np.interp([settled - 1, settled + 1], _POSITIONS, curve)
        slope = max(np.ptp(near) / 2, np.ptp(curve) / 8) or 1.0
        tried, outcomes, turns, before = [], [], 1, 0.0
        for count in map(len, np.array_split(range(games), min(_ROUNDS, games))):
            tried.append(position)
            outcomes.append(
                play({**weak.variants.get(name, {}), **knobs(position, settled)}, count)
            )
            miss = sign * (goal - outcomes[-1].mean())
            # Kesten's rule: steps shrink only once the misses change sides.
            turns, before = turns + (miss * before < 0), miss
            position = np.clip(position + np.clip(miss / slope / turns, -1, 1), 0, _WEAKEST)
        first = len(tried) // 6
        reached = estimate(np.concatenate(outcomes[first:]).tolist())
        miss, is_off = (
            sign * (goal - reached.mean),
            abs(goal - reached.mean) > 2 * (reached.error or 0),
        )
        position = np.clip(np.mean(tried[first:]) + miss / slope, min(tried), max(tried))
        limit = {0: "strongest", _WEAKEST: "weakest"}.get(position, "") * is_off
        levels[name] = Level(goal, knobs(position, settled), reached, limit)
        for knob, value in levels[name].knobs.items():
            source = Source(source.path, put(source, ("variants", name, knob), value))
    return parse_brain(source.text, source.path), levels


def _value(knob: Param, position: float) -> float:
    value = knob.minimum + (knob.maximum - knob.minimum) * _FAINT * np.expm1(position)
    return float(np.clip(significant(value, 3), knob.minimum, knob.maximum))
