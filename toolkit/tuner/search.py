"""Evolving a brain's numbers and terms by the outcome of its games.

It runs in stages. Each ends in a rounded brain file, which plays the same few games as the others.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ..analysis.accuracy import score
from ..analysis.breaches import QUICK, THOROUGH, Hunter
from ..arrays import Floats
from ..brain.file import brain_text, parse_brain
from ..brain.model import Brain
from ..brain.params.model import turned
from ..brain.scores.model import ScoreBrain
from ..brain.text.source import Key
from ..games.game import State
from ..logs.log import Log
from ..rewrite.text_edits import switched_on, written
from ..simulate.cast import Cast
from .evolution import HEATS, Evolution
from .space import Space, rewritten, tunable
from .trials import Game, Trials, lead

# The learning rate in the first stage and in the last, and its factor for a brain that never acts.
_RATES, _RESCUE = (0.45, 0.12), 1.6
# The most stages, and the share of them that try new terms.
_STAGES, _GROWING = 10, 0.6
# After those, new terms are asked to be worth this many times as much as others.
_BARS = 1000, 10, 5
# A lead of this many standard errors is luck once in twenty times.
_SURELY = 1.65
# A step that breaks an expectation is cut to these shares of its length, and then undone.
_SHARES = 1, 0.5, 0.2
# The logged rows that a candidate's likeness is measured on, and how many stand in one run.
_LIKENESS_ROWS, _RUN = 2000, 200


class Stage(NamedTuple):
    """A brain, how many games led to it, and its outcomes in the games that all stages play."""

    brain: ScoreBrain
    games: int
    outcomes: Floats
    entries: dict[Key, str | float]
    states: list[State]


@dataclass
class Search:
    """`sign` is 1 to raise the outcome and -1 to lower it. `stages` is the learning curve."""

    start: ScoreBrain
    trials: Trials
    sign: int
    max_size: int
    hunter: Hunter
    pinned: Collection[Key] = ()
    log: Log | None = None
    stages: list[Stage] = field(default_factory=list)
    # The expectations that have held the search back.
    broken: dict[str, None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        budget = self.trials.budget
        self._keys = tunable(self.start, self.pinned)
        self._shared = self.trials.seeds(int(np.clip(budget // 100, 6, 100)))
        self._last_games = int(np.clip(budget // 25, 10, 500))
        self._evolutions = defaultdict[str, Evolution](lambda: Evolution(self.trials.rng))
        self._rows = self.log and _stretches(self.log)

    def run(self) -> Iterator[Stage]:
        """Each stage as it ends, the start first. Terms are added only in the earlier ones."""
        count = int(np.clip(self.trials.budget // 120, 1, _STAGES))
        last_growing = int(_GROWING * count)
        self.stages.append(parent := self._staged({}))
        yield parent
        decide = Cast(self.start, 0).actor().decide
        self._never_acts = len({str(decide(state)) for state in parent.states}) == 1
        for at, rate in enumerate(np.linspace(*_RATES, count)):
            # Trying anything does such a brain harm at first, so it would learn to try ever less.
            is_bold = self._never_acts and self.best_so_far() is self.start
            last_growing = max(last_growing, at + 1) if is_bold else last_growing
            bars = _BARS if at == last_growing and count > 1 else ()
            left = self.trials.budget - self.trials.played - 2 * self._last_games
            games = left // (count - at) - len(self._shared) * (1 + len(bars))
            offered = self._offered(parent.states) if at <= last_growing else []
            space = Space(
                self.start, parent.brain, self._keys, parent.states, offered, self.trials.rng
            )
            # What holds it still goes first, and it must get worse before it gets better.
            numbers = space.without_constants() if self._never_acts and not at else space.values
            pace = rate * (_RESCUE if self._never_acts else 1)
            path = self._evolved(space, numbers, games // len(HEATS), pace, is_bold)
            # By the end the numbers wander about the best ones, so their mean is nearer.
            numbers = path.mean(axis=0) if at == count - 1 > 1 else path[-1]
            self.stages.append(parent := self._simplest(parent, space, numbers, bars))
            yield parent
            if self._lead(parent, top := self._top()) < -_SURELY and not self._never_acts:
                parent = top

    def best(self) -> Stage:
        """The latest that is not clearly behind another: a few games say less than the search."""
        top = self._top()
        return [x for x in self._fitting() if self._lead(x, top) > -2][-1]

    def best_so_far(self) -> ScoreBrain:
        """For a search that was cut short, and has no fresh games."""
        is_better = len(self.stages) > 1 and self._lead(self.best(), self.stages[0]) > _SURELY
        return self.best().brain if is_better else self.start

    def judged(self) -> tuple[ScoreBrain, Floats, Floats]:
        """The brain to keep; and the start's and the challenger's outcomes in fresh games."""
        best = self.best().brain
        games: list[Game] = [({}, seed) for seed in self.trials.seeds(self._last_games)]
        old, new = (self.trials.play(brain_text(each), games) for each in (self.start, best))
        return best if self.sign * lead(new, old) > _SURELY else self.start, old, new

    def _fitting(self) -> list[Stage]:
        return [x for x in self.stages if x.brain.size <= self.max_size] or self.stages[-1:]

    def _top(self) -> Stage:
        return max(self._fitting(), key=lambda each: self.sign * each.outcomes.mean())

    def _lead(self, new: Stage, old: Stage) -> float:
        return self.sign * lead(new.outcomes, old.outcomes)

    def _simplest(
        self, parent: Stage, space: Space, numbers: Floats, bars: Sequence[float]
    ) -> Stage:
        """The numbers rounded, with new terms held to the first bar that costs nothing in play."""
        steps = np.array([self._evolutions[each.output].step for each in space.parameters])

        def stages(numbers: Floats, bars: Sequence[float]) -> Iterator[Stage]:
            for bar in bars:
                changes = space.entries(space.rounded(numbers, steps, bar, self.max_size))
                entries = parent.entries | changes
                if not self.start.expect or self._is_sound(rewritten(self.start, entries)):
                    yield self._staged(entries)

        for shorter in _shortened(space.values, numbers):
            for whole in stages(shorter, [1]):
                return next((x for x in stages(shorter, bars) if self._lead(x, whole) > -1), whole)
        return parent._replace(games=self.trials.played)

    def _is_sound(self, brain: Brain, rounds: int = THOROUGH) -> bool:
        if (name := self.hunter.broken(brain, rounds)) is not None:
            self.broken[name] = None
        return name is None

    def _staged(self, entries: dict[Key, str | float]) -> Stage:
        brain, states = rewritten(self.start, entries), list[State]()
        games: list[Game] = [({}, seed) for seed in self._shared]
        first = self.trials.play(brain_text(brain), games[:6], states)
        outcomes = np.append(first, self.trials.play(brain_text(brain), games[6:]))
        return Stage(brain, self.trials.played, outcomes, entries, states)

    def _offered(self, states: Sequence[State]) -> list[str]:
        """What a new term may read: the inputs that the game passes, and the features of them."""
        inputs = switched_on(written(self.start, "tune")[1])[0].inputs
        passed = {name for state in states for name in state} - {self.start.clock}
        passed = passed & self.log.columns.keys() if self.log else passed
        names = [n for n, each in inputs.items() if n in passed and each.kind != "text"]
        return [*names, *(name for name in self.start.plain_features if name in self.start.used)]

    def _evolved(
        self, space: Space, first: Floats, generations: int, rate: float, is_bold: bool
    ) -> Floats:
        """The numbers after each generation.

        Outputs take turns, each with its own step size: an aim is touchier than a walk.
        """
        outputs, numbers = np.array([each.output for each in space.parameters]), first.copy()
        groups = {name: np.flatnonzero(outputs == name) for name in dict.fromkeys(outputs)}
        for name, own in groups.items():
            self._evolutions[name].restart(numbers[own], space.spread[np.ix_(own, own)])
        template, path = parse_brain(space.template), [first]
        # From nothing, luck is no danger, and one seed for all tells them apart best.
        heats = [0] * len(HEATS) if self._never_acts else HEATS
        for _ in range(generations):
            name = min(groups, key=lambda each: self._evolutions[each].generations)
            evolution, seeds = self._evolutions[name], self.trials.seeds(HEATS[-1] + 1)
            rows = np.tile(numbers, (len(HEATS), 1))
            rows[:, groups[name]] = evolution.ask()
            knobs = [space.knobs(row) for row in rows]
            games = [(each, seeds[heat]) for each, heat in zip(knobs, heats, strict=True)]
            outcomes = self.trials.play(space.template, games)
            likenesses = [self._likeness(template, each) for each in knobs[:-1]]
            evolution.tell(self.sign * outcomes, np.array(likenesses), rate)
            if is_bold:
                evolution.widen()
            numbers[groups[name]] = evolution.parent
            if self.start.expect:
                steps = _shortened(path[-1], numbers)
                sound = (
                    x for x in steps if self._is_sound(turned(template, space.knobs(x)), QUICK)
                )
                numbers, own = next(sound, path[-1]).copy(), groups[name]
                evolution.restart(numbers[own], space.spread[np.ix_(own, own)])
            path.append(numbers.copy())
        return np.array(path)

    def _likeness(self, template: Brain, knobs: Mapping[str, float]) -> float:
        """Accuracy alone would favour never acting, so each action's recall counts as much."""
        if self._rows is None:
            return 0.0
        result = score(turned(template, knobs), self._rows)
        return (
            sum((x.accuracy + fmean(x.recall.values())) / 2 for x in result.decisions.values())
            + sum(each.accuracy for each in result.picks.values())
            - sum(each.mae / (each.baseline_mae or 1) for each in result.amounts.values())
        )


def _shortened(old: Floats, new: Floats) -> Iterator[Floats]:
    return (new if share == 1 else old + share * (new - old) for share in _SHARES)


def _stretches(log: Log) -> Log:
    """A few runs of rows from all over a log, without their past."""
    rows = np.arange(len(log))
    kept = rows // _RUN % -(-len(log) // _LIKENESS_ROWS) == 0
    return replace(log.take(rows[kept]), origin=None)
