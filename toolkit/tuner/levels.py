"""Finding how weak a brain must be for an outcome to have a given mean.

A survey turns all the knobs together, and finds each level roughly. A reaction time moves in whole
steps, so it then holds still, while adaptive stochastic approximation (Lai and Robbins) settles the
slips and wobble. Every game has a seed of its own, since the mean over all games must be met.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..analysis.breaches import Hunter
from ..arrays import Floats
from ..brain.file import brain_text, parse_brain
from ..brain.model import Brain
from ..errors import NpcsmithError
from ..formula.rounding import significant
from ..formula.tree import Param
from ..rewrite.entries import with_entries
from ..rewrite.text_edits import written
from ..rewrite.weakening import with_weakness
from ..simulate.outcomes import Estimate, estimate
from .trials import Trials

# A knob's position is log(1 + its share of its range/_FAINT), since a little weakness may do a lot.
_FAINT = 0.01
_WEAKEST = float(np.log1p(1 / _FAINT))
# The survey's share of the games, and its positions.
_SURVEY, _POSITIONS = 0.16, np.linspace(0, _WEAKEST, 8)
_ROUNDS, _SLIGHT = 14, 2.0


class Level(NamedTuple):
    """`reached` is measured at and around `knobs`.

    If it is clearly off, `fault` is strong or weak for knobs at that end, and otherwise missed.
    """

    asked: float
    knobs: dict[str, float]
    reached: Estimate
    fault: str


class LevelSearch:
    """`found` has each level as it stands. They take turns, so that a stop leaves none out."""

    def __init__(self, start: Brain, trials: Trials, asked: Mapping[str, float]) -> None:
        self.start, self.trials, self._asked = start, trials, asked
        self.found: dict[str, Level] = {}
        self._weak, self._source = written(with_weakness(start), "tune")
        assert isinstance(self._weak.weakness.reaction, Param)
        self._reaction = self._weak.weakness.reaction
        # Each reaction time that may be chosen, with its position.
        self._reactions = {self._reaction_at(x): x for x in np.linspace(_WEAKEST, 0, 24)}

    def run(self) -> Brain:
        """The brain with a variant for each level."""
        weak, trials = self._weak, self.trials
        # Even a slight weakness breaks most expectations that it can, so no game is spent on it.
        _refuse_breach(weak.tuned(values={x.name: _value(x, _SLIGHT) for x in weak.weakness.knobs}))
        self._survey()
        games = (trials.budget - trials.played) // len(self._asked)
        each = (self._rounds(x, games, weak.variants.get(n, {})) for n, x in self._asked.items())
        trials.note = "Finding the levels"
        for levels in zip(*each, strict=True):
            self.found = dict(zip(self._asked, levels, strict=True))
        return self.best_so_far()

    def best_so_far(self) -> Brain:
        if not self.found:
            return self.start
        source = self._source
        for name, level in self.found.items():
            source = with_entries(
                source, {("variants", name, k): x for k, x in level.knobs.items()}
            )
        _refuse_breach(result := parse_brain(source.text, source.path))
        return result

    def _survey(self) -> None:
        games = max(int(_SURVEY * self.trials.budget / len(_POSITIONS)), 2)
        knobs = (self._knobs(self._reaction_at(x), x) for x in _POSITIONS)
        means = np.array([self._play(each, games).mean() for each in knobs])
        # Weakness may raise an outcome, such as the time taken. Sorting makes the curve monotonic.
        self._sign = 1 if np.cov(_POSITIONS, means)[0, 1] > 0 else -1
        self._curve = np.sort(self._sign * means)

    def _rounds(self, goal: float, games: int, others: Mapping[str, float]) -> Iterator[Level]:
        """The nearest level after each round. `others` are the knobs that its variant has set."""
        position = float(np.interp(self._sign * goal, self._curve, _POSITIONS))
        near = np.interp([position - 1, position + 1], _POSITIONS, self._curve)
        slope = max(np.ptp(near) / 3, np.ptp(self._curve) / 12) or 1.0
        reaction = max(x for x in self._reactions if x <= self._reaction_at(position))
        played: dict[float, list[tuple[float, float]]] = {}
        positions = {reaction: position}

        def doubt(level: Level) -> float:
            return float(abs(level.reached.mean - goal) + slope / level.reached.games**0.5)

        for part in np.array_split(range(games), _ROUNDS):
            position = positions.setdefault(reaction, self._reactions[reaction])
            outcomes = self._play({**others, **self._knobs(reaction, position)}, len(part))
            played.setdefault(reaction, []).extend((position, each) for each in outcomes)
            x, y = np.transpose(played[reaction])
            root = _root(x, self._sign * (y - goal), slope)
            positions[reaction] = np.clip(root, max(position - 1, 0), min(position + 1, _WEAKEST))
            reaction = self._next_reaction(reaction, positions)
            found = (self._level(goal, x, positions[x], played[x]) for x in played)
            yield min(found, key=doubt)

    def _next_reaction(self, reaction: float, positions: Mapping[float, float]) -> float:
        """It moves a step only if the other knobs cannot make up for it, and then not back."""
        quicker = max((x for x in self._reactions if x < reaction), default=reaction)
        slower = min((x for x in self._reactions if x > reaction), default=reaction)
        if positions[reaction] == _WEAKEST and positions.get(slower) != 0:
            return slower
        least = 0 if quicker in positions else max(self._reactions[reaction] - 1, 0)
        return quicker if positions[reaction] <= least else reaction

    def _level(
        self, goal: float, reaction: float, position: float, played: list[tuple[float, float]]
    ) -> Level:
        reached = estimate([y for x, y in played if abs(x - played[-1][0]) < 0.5])
        ends = {(min(self._reactions), 0): "strong", (max(self._reactions), _WEAKEST): "weak"}
        is_at_an_end = position in (0, _WEAKEST)
        is_off = abs(goal - reached.mean) > (2 if is_at_an_end else 3) * (reached.error or 0)
        fault = ends.get((reaction, position), "missed") if is_off else ""
        return Level(goal, self._knobs(reaction, position), reached, fault)

    def _reaction_at(self, position: float) -> float:
        value = _value(self._reaction, position)
        return value if self._weak.clock else max(value // 1, self._reaction.minimum)

    def _knobs(self, reaction: float, position: float) -> dict[str, float]:
        found = {each.name: _value(each, position) for each in self._weak.weakness.knobs}
        return found | {self._reaction.name: reaction}

    def _play(self, knobs: Mapping[str, float], games: int) -> Floats:
        new = [(knobs, seed) for seed in self.trials.seeds(games)]
        return self.trials.play(brain_text(self._weak), new).outcomes


def _refuse_breach(brain: Brain) -> None:
    if (name := Hunter(brain).broken(brain)) is not None:
        raise NpcsmithError(
            f"A slow or clumsy NPC would break `{name}`, so no level is written. Rule the action "
            "out with a `when` under [controls], which such an NPC obeys too, or loosen that."
        )


def _root(x: Floats, y: Floats, slope: float) -> float:
    """Where a line through the points crosses 0. Its slope has a prior, give or take a half."""
    offsets, prior = x - x.mean(), y.var() / (slope / 2) ** 2 + 1e-9
    fitted = (prior * slope + offsets @ y) / (prior + offsets @ offsets)
    return float(x.mean() - y.mean() / max(fitted, slope / 4))


def _value(knob: Param, position: float) -> float:
    value = knob.minimum + (knob.maximum - knob.minimum) * _FAINT * np.expm1(position)
    return float(np.clip(significant(value, 3), knob.minimum, knob.maximum))
