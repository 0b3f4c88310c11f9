"""How the player and the NPC respond to each input of one decision."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..analysis.terms import by_influence
from ..arrays import Floats, Ints
from ..brain.definitions import looked_up, reached, with_features
from ..brain.model import Brain
from ..brain.moves.model import Move
from ..brain.outputs import Choice
from ..brain.scores.choice import ScoredChoice
from ..formula.evaluation import Values, Words, take
from ..formula.timers import direct_reads
from ..logs.log import Log
from .axes import Axis, axis_of

_SHUFFLED_ROWS = 3000
_MOST_TRIALS = 80
_CURVE_ROWS, _CURVE_STEPS = 100, 96
_MAP_ROWS, _MAP_STEPS = 41, (72, 48)


class Responses:
    """What can be seen of any choice from outside: by giving the brain an altered log.

    `logged` and `chosen` hold each row's index into `actions`.
    """

    def __init__(
        self, choice: Choice, brain: Brain, log: Log, values: Values, logged: Ints, chosen: Ints
    ) -> None:
        self.choice, self.brain, self.log, self.values = choice, brain, log, values
        self.logged, self.chosen = logged, chosen
        self.actions = max(len(choice.actions), int(logged.max()) + 1)
        self.shuffled = np.random.default_rng(0).permutation(len(log))
        self.direct = reached(choice.deciders, brain.hidden) - {*brain.hidden}
        needed = self._behind(self.direct)
        self.names = [name for name in values if name in needed]

    def _behind(self, names: set[str]) -> set[str]:
        return reached(names, self.brain.features)

    def axis(self, name: str) -> Axis:
        return axis_of(name, self.values[name], name in self.brain.conditions)

    @cached_property
    def importance(self) -> dict[str, float]:
        """The share of choices that change when a name's values are shuffled.

        The largest share is first, but names that the scores read go before those behind features.
        """
        shares = {name: self._importance(name) for name in self._candidates()}
        return dict(sorted(shares.items(), key=lambda each: (each[0] not in self.direct, -each[1])))

    def _candidates(self) -> list[str]:
        return self.names

    def _importance(self, name: str) -> float:
        brain = self.brain
        columns = dict(self.log.columns)
        for each in reached([name], brain.features) & columns.keys():
            columns[each] = replace(columns[each], values=columns[each].values[self.shuffled])
        after = brain.choose_as_logged(replace(self.log, columns=columns))[self.choice.name]
        return float((after != self.chosen).mean())

    def counts(self, bins: Ints, count: int, actions: Ints) -> Ints:
        """How often each action (down) occurs in each bin (across)."""
        cells = (actions * count + bins)[bins >= 0]
        return np.bincount(cells, minlength=self.actions * count).reshape(self.actions, count)

    def pairs(self) -> list[tuple[Axis, Axis]]:
        """The two names that matter most, and then the two numbers if that is another pair."""
        ranked = list(self.importance)[:12]
        axes = [self.axis(name) for name in ranked if name in self.direct or len(self.direct) < 2]
        found: list[tuple[Axis, Axis]] = []
        for among in (axes, [axis for axis in axes if axis.categories is None]):
            names = [(x.name, y.name) for x, y in found]
            if len(among) > 1 and (among[0].name, among[1].name) not in names:
                found.append((among[0], among[1]))
        return [
            (y, x) if x.categories is not None and y.categories is None else (x, y)
            for x, y in found
        ]

    def commonest(self, x: Axis, y: Axis, actions: Ints) -> Ints:
        """The commonest action on the rows in each cell, or -1 where there is none."""
        cells = np.where((x.bins < 0) | (y.bins < 0), -1, y.bins * x.count + x.bins)
        counts = self.counts(cells, x.count * y.count, actions)
        return np.where(counts.any(axis=0), counts.argmax(axis=0), -1).reshape(y.count, x.count)

    def score_curves(self, axis: Axis) -> Floats | None:
        """Each action's mean score along the axis, with all else as on logged rows."""
        return None

    def winners(self, x: Axis, y: Axis) -> Ints | None:
        """The action that wins most often at each point, with all else as on logged rows."""
        return None


class ScoreResponses(Responses):
    """Scores can also be worked out for states that no row has."""

    choice: ScoredChoice

    def _behind(self, names: set[str]) -> set[str]:
        """A timer is varied as a whole, since what it watches is in the past."""
        return looked_up(names, self.brain.features)

    @cached_property
    def _reads(self) -> dict[str, list[str]]:
        """What each feature looks up, after the features that it reads."""
        return {n: direct_reads(f) for n, f in self.brain.features.items() if n in self.values}

    def _candidates(self) -> list[str]:
        """A trial works out every score, so among many names only the likeliest get one."""
        if len(self.names) <= _MOST_TRIALS:
            return self.names
        rows, sway = self.shuffled[:_SHUFFLED_ROWS], dict.fromkeys(self.values, 0.0)
        sample = take(self.values, rows)
        scores = self.choice.scores if isinstance(self.choice, Move) else self.choice.formulas
        for score in scores.values():
            for term, influence in by_influence(score, sample, len(rows)):
                for name in direct_reads(term.formula):
                    sway[name] = sway.get(name, 0.0) + influence
        for name, read in reversed(self._reads.items()):
            sway |= {each: max(sway.get(each, 0.0), sway[name]) for each in read}
        ranked = sorted(self.names, key=lambda name: (name not in self.direct, -sway[name]))
        return ranked[:_MOST_TRIALS]

    def _with(self, rows: Ints, changes: Mapping[str, Floats | Words]) -> Values:
        """The values on these rows, had some of them been different.

        A score that reads both `my_x` and `distance` answers to each in its own right, so features
        follow only the names that reach the scores through nothing else.
        """
        passed_on, hidden = changes.keys() - self.direct, self.brain.hidden
        follows = set(changes)
        reaches, stale = set(passed_on), {}
        for name, read in self._reads.items():
            if not follows.isdisjoint(read):
                follows.add(name)
            if not reaches.isdisjoint(read):
                reaches.add(name)
            if name not in changes and name in (follows if name in hidden else reaches):
                stale[name] = self.brain.features[name]
        return with_features({**take(self.values, rows), **changes}, stale, len(rows))

    def _importance(self, name: str) -> float:
        rows = self.shuffled[:_SHUFFLED_ROWS]
        mixed = take({name: self.values[name]}, np.roll(rows, 1))
        before = self.choice.leaders(take(self.values, rows), len(rows))
        return float((self.choice.leaders(self._with(rows, mixed), len(rows)) != before).mean())

    def score_curves(self, axis: Axis) -> Floats | None:
        if not self.choice.formulas or axis.name == self.brain.mode_name:
            return None
        sweep, steps = axis.sweep(_CURVE_STEPS)
        sample = self.shuffled[:_CURVE_ROWS]
        changes = take({axis.name: sweep}, np.repeat(np.arange(steps), len(sample)))
        values = self._with(np.tile(sample, steps), changes)
        scores = self.choice.rate(values, steps * len(sample))
        # An action has no score in a mode that lacks it.
        counts = (scores != -np.inf).reshape(-1, steps, len(sample)).sum(axis=2)
        curves = np.nan_to_num(scores, neginf=0).clip(-1e30, 1e30).reshape(-1, steps, len(sample))
        return np.asarray(curves.sum(axis=2) / np.maximum(counts, 1))

    def winners(self, x: Axis, y: Axis) -> Ints:
        (across, columns), (up, lines) = x.sweep(_MAP_STEPS[0]), y.sweep(_MAP_STEPS[1])
        sample, points = self.shuffled[:_MAP_ROWS], np.arange(columns * lines)
        point = np.repeat(points, len(sample))
        changes = take({x.name: across}, point % columns) | take({y.name: up}, point // columns)
        values = self._with(np.tile(sample, len(points)), changes)
        wins = self.choice.leaders(values, len(point))
        commonest: Ints = self.counts(point, len(points), wins).argmax(axis=0)
        return commonest.reshape(lines, columns)
