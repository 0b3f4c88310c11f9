"""Evolving a brain's numbers and terms by the outcome of its games.

It runs in stages. Each ends in a rounded brain file, which plays the same few games as the others.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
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
from ..simulate.cast import Cast, Keep
from . import USUAL_SIZE
from .evolution import HEAT, POPULATION, Generation, contrasts, utilities
from .space import Space, rewritten, tunable
from .trials import Game, Trials, lead

# The learning rate and the step size, in the first stage and in the last. Long steps smooth the
# outcome, so they are not adapted: that would settle on the nearest hill.
_RATES, _STEPS = (0.3, 0.15), (0.6, 0.3)
# While every game has ended alike only a leap can find anything, so steps grow by this factor.
_LEAP, _MOST_LEAPS = 1.25, 16
# Beside 1 for the outcome: the weight of likeness to the logs, and at first that of liveliness.
_LIKENESS, _LIVELINESS = 0.3, 1.2
# For a brain that never acts: the share of the budget in which liveliness fades, and a bolder pace.
_RESCUE, _RESCUE_RATES, _RESCUE_STEPS = 0.7, (0.65, 0.18), (1.0, 0.5)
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
_SPARKS = "▁▂▃▄▅▆▇█"


class Stage(NamedTuple):
    """A brain, how many games led to it, and its outcomes in the games that all stages play."""

    brain: ScoreBrain
    games: int
    outcomes: Floats
    entries: dict[Key, str | float]
    states: list[State]


class Search:
    """`sign` is 1 to raise the outcome and -1 to lower it."""

    def __init__(
        self,
        start: ScoreBrain,
        trials: Trials,
        sign: int,
        hunter: Hunter,
        max_size: int | None = None,
        pinned: Collection[Key] = (),
        log: Log | None = None,
    ) -> None:
        self.start, self.trials, self.sign, self.hunter, self.log = start, trials, sign, hunter, log
        self.max_size = max(USUAL_SIZE, start.size) if max_size is None else max_size
        # The learning curve; and the start's and the best brain's outcomes in the last games.
        self.stages: list[Stage] = []
        self.fresh: list[Floats] = []
        # The expectations that have held the search back.
        self.broken: dict[str, None] = {}
        self._keys, self._rows = tunable(start, pinned), log and _stretches(log)
        self._shared = trials.seeds(int(np.clip(trials.budget // 100, 6, 100)))
        self._last_games = int(np.clip(trials.budget // 25, 10, 500))
        self._generations, self._outcomes_seen = 0, set[float]()

    def run(self) -> ScoreBrain:
        """The best brain if it is clearly ahead in fresh games, and otherwise the start."""
        self._climb()
        best = self.best().brain
        games: list[Game] = [({}, seed) for seed in self.trials.seeds(self._last_games)]
        self.fresh = [self.trials.play(brain_text(x), games).outcomes for x in (self.start, best)]
        return best if self.sign * lead(self.fresh[1], self.fresh[0]) > _SURELY else self.start

    def heights(self) -> list[float]:
        """The learning curve, from 0 to 1."""
        means = [float(each.outcomes.mean()) for each in self.stages]
        return [(each - min(means)) / (max(means) - min(means) or 1) for each in means]

    def _climb(self) -> None:
        """Terms are added only in the earlier stages."""
        count = int(np.clip(self.trials.budget // 120, 1, _STAGES))
        last_growing = int(_GROWING * count)
        self._add(parent := self._staged({}))
        decide = Cast(self.start, 0).actor().decide
        self._never_acts = len({str(decide(state)) for state in parent.states}) == 1
        rates, steps = (_RESCUE_RATES, _RESCUE_STEPS) if self._never_acts else (_RATES, _STEPS)
        paces = zip(np.linspace(*rates, count), np.geomspace(*steps, count), strict=True)
        for at, (rate, step) in enumerate(paces):
            bars = _BARS if at == last_growing and count > 1 else ()
            left = self.trials.budget - self.trials.played - 2 * self._last_games
            games = left // (count - at) - len(self._shared) * (1 + len(bars))
            offered = self._offered(parent.states) if at <= last_growing else []
            space = Space(
                self.start, parent.brain, self._keys, parent.states, offered, self.trials.rng
            )
            # What holds it still goes first, and it must get worse before it gets better.
            numbers = space.without_constants() if self._never_acts and not at else space.values
            path = self._evolved(space, numbers, games // POPULATION, step, rate)
            # By the end the numbers wander about the best ones, so their mean is nearer.
            numbers = path.mean(axis=0) if at == count - 1 > 1 else path[-1]
            self._add(parent := self._simplest(parent, space, numbers, step, bars))
            if not self._never_acts:
                parent = self.best()

    def _add(self, stage: Stage) -> None:
        self.stages.append(stage)
        curve = "".join(_SPARKS[round(each * (len(_SPARKS) - 1))] for each in self.heights())
        self.trials.note = f"{self.trials.outcome} {curve} {stage.outcomes.mean():.4g}"

    def best(self) -> Stage:
        """The latest that is not clearly behind another: a few games say less than the search."""
        fitting = [x for x in self.stages if x.brain.size <= self.max_size] or self.stages[-1:]
        top = max(fitting, key=lambda each: self.sign * each.outcomes.mean())
        return [x for x in fitting if self._lead(x, top) > -2][-1]

    def best_so_far(self) -> ScoreBrain:
        """For a search that was cut short, and has no fresh games."""
        is_better = len(self.stages) > 1 and self._lead(self.best(), self.stages[0]) > _SURELY
        return self.best().brain if is_better else self.start

    def _lead(self, new: Stage, old: Stage) -> float:
        return self.sign * lead(new.outcomes, old.outcomes)

    def _simplest(
        self, parent: Stage, space: Space, numbers: Floats, step: float, bars: Sequence[float]
    ) -> Stage:
        """The numbers rounded, with new terms held to the first bar that costs nothing in play."""

        def stages(numbers: Floats, bars: Sequence[float]) -> Iterator[Stage]:
            for bar in bars:
                changes = space.entries(space.rounded(numbers, step, bar, self.max_size))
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
        brain = rewritten(self.start, entries)
        games: list[Game] = [({}, seed) for seed in self._shared]
        first = self.trials.play(brain_text(brain), games[:6], Keep.STATES)
        outcomes = np.append(
            first.outcomes, self.trials.play(brain_text(brain), games[6:]).outcomes
        )
        return Stage(brain, self.trials.played, outcomes, entries, first.states)

    def _offered(self, states: Sequence[State]) -> list[str]:
        """What a new term may read: the inputs that the game passes, and the features of them."""
        inputs = switched_on(written(self.start, "tune")[1])[0].inputs
        passed = {name for state in states for name in state} - {self.start.clock}
        passed = passed & self.log.columns.keys() if self.log else passed
        names = [n for n, each in inputs.items() if n in passed and each.kind != "text"]
        return [*names, *(name for name in self.start.plain_features if name in self.start.used)]

    def _evolved(
        self, space: Space, first: Floats, generations: int, step: float, rate: float
    ) -> Floats:
        """The numbers after each generation. Outputs take turns, so that none drowns another."""
        outputs = np.array([each.output for each in space.parameters])
        groups = [np.flatnonzero(outputs == name) for name in dict.fromkeys(outputs)]
        template, path = parse_brain(space.template), [first]
        for _ in range(generations):
            own, numbers = groups[self._generations % len(groups)], path[-1].copy()
            leaps = min(self._generations, _MOST_LEAPS) if self._is_flat else 0
            spread = space.spread[np.ix_(own, own)] * (step * _LEAP**leaps) ** 2
            generation = Generation(numbers[own], spread, self.trials.rng)
            rows = np.tile(numbers, (POPULATION, 1))
            rows[:, own] = generation.candidates
            gains = self._gains(space, template, [space.knobs(row) for row in rows])
            numbers[own] = generation.next_parent(gains, rate)
            if self.start.expect:
                steps = _shortened(path[-1], numbers)
                sound = (
                    x for x in steps if self._is_sound(turned(template, space.knobs(x)), QUICK)
                )
                numbers = next(sound, path[-1])
            path.append(numbers)
            self._generations += 1
        return np.array(path)

    def _gains(self, space: Space, template: Brain, knobs: Sequence[dict[str, float]]) -> Floats:
        """Plays a generation, and says how much better each candidate is than its mirror image."""
        seeds = self.trials.seeds(POPULATION // HEAT)
        games = [(each, seeds[at // HEAT]) for at, each in enumerate(knobs)]
        # Trying anything harms a brain that never acts, so it would learn to try ever less.
        left = max(1 - self.trials.played / (_RESCUE * self.trials.budget), 0) * self._never_acts
        keep = Keep.CHOICES if left else Keep.OUTCOME
        outcomes, liveliness, _ = self.trials.play(space.template, games, keep)
        self._outcomes_seen.update(outcomes)
        if self._is_flat:
            # The other aims would carry a leap far away, with no outcome to check them.
            return np.zeros(POPULATION)
        return (
            contrasts(utilities(self.sign * outcomes))
            + _LIKENESS * contrasts(np.array([self._likeness(template, x) for x in knobs]))
            + _LIVELINESS * left * contrasts(liveliness)
        )

    @property
    def _is_flat(self) -> bool:
        return len(self._outcomes_seen) < 2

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
