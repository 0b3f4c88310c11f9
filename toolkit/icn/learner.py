"""The default learner: log-odds formulas from extracted features and fitted curves."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from time import monotonic

import numpy as np

from ..arrays import Bools, Floats
from ..brain.lesson import Learned, Lesson, TradeOff
from ..brain.scores import ScoreBrain
from ..errors import OptionError
from ..formula.tree import Formula, size
from ..logs.holdout import folds
from ..seeding import seeded
from .choosing import Trial, choose
from .composing import compose
from .examples import Examples
from .material import Material
from .polishing import polished
from .search import Search
from .terms import Term

DEFAULT_SIZE = 24
MAX_SIZE = 200
SEARCH_STATES = 16_000
FINAL_STATES = 60_000
GENERATIONS = 10
FOLDS = 4
# Fewer rows than this are too few to keep some back: the charge for each term decides alone.
MIN_VALIDATED_ROWS = 400


@dataclass
class Clock:
    """Runs a search until its time is up or the designer presses Ctrl-C."""

    report: Callable[[float], None]
    deadline: float = np.inf
    interrupted: bool = False
    ran_out: bool = False

    def run(self, steps: Iterator[float], start: float, share: float) -> bool:
        """Whether the steps ran to their end."""
        try:
            while not self.ran_out and not self.interrupted:
                self.report(start + share * next(steps))
                self.ran_out = monotonic() > self.deadline
        except StopIteration:
            return True
        except KeyboardInterrupt:
            self.interrupted = True
        return False


def learn(
    lesson: Lesson, *, max_size: int | None = None, time: float | None = None, balance: bool = False
) -> Learned:
    if max_size is not None and not 0 < max_size <= MAX_SIZE:
        raise OptionError(f"--max-size is {max_size}. Give a size from 1 to {MAX_SIZE}.")
    finish = monotonic() + (np.inf if time is None else time)
    material = Material(lesson)
    scores, trade_offs, warnings = {}, {}, []
    for index, decision in enumerate(lesson.actions):

        def report(done: float, before: int = index) -> None:
            lesson.progress(
                f"Learning {lesson.actions[before]}", (before + done) / len(lesson.actions)
            )

        now = monotonic()
        clock = Clock(report, now + (finish - now) / (len(lesson.actions) - index))
        with seeded(lesson.seed):
            scores[decision], trade_offs[decision] = learn_decision(
                material, decision, clock, max_size, balance
            )
        if clock.interrupted:
            # Decisions that have not had their turn share one more second.
            finish = min(finish, monotonic() + 1)
        if clock.interrupted or clock.ran_out:
            warnings.append("The search was stopped early. This is the best brain so far.")
        elif not any(map(size, scores[decision].values())):
            warnings.append(
                f"Learned next to nothing about `{decision}`: no formula beats always taking its "
                "commonest action. Log what the player reacts to, record more play, "
                "or try --balance if one action drowns the rest."
            )
    features = material.used_features(f for each in scores.values() for f in each.values())
    brain = ScoreBrain(**lesson.shared(features), scores=scores)
    return Learned(brain, warnings=tuple(dict.fromkeys(warnings)), trade_offs=trade_offs)


def learn_decision(
    material: Material,
    decision: str,
    clock: Clock,
    max_size: int | None,
    balance: bool = False,
    offsets: Floats | None = None,
    actions: list[int] | None = None,
) -> tuple[dict[str, Formula], tuple[TradeOff, ...]]:
    """Formulas for `actions` (by default all), on top of any fixed `offsets`."""
    lesson = material.lesson
    column = lesson.log.column(decision)
    counts = np.bincount(column.values, minlength=len(column.labels))
    worth = counts.mean() / np.maximum(counts, 1) if balance else np.ones(len(counts))
    actions = list(range(len(counts))) if actions is None else actions
    constants = np.log(counts * worth + 0.5) * (offsets is None)
    start = {Term(action, ()): float(constants[action] - constants.mean()) for action in actions}
    # Of two actions, a term for one is a term against the other, so the rarer gets them all.
    growing = [min(actions, key=lambda action: counts[action])] if len(counts) == 2 else actions

    def examples(rows: Bools, most: int) -> Examples:
        return material.examples(decision, np.flatnonzero(rows), most, worth, offsets)

    def new_search(rows: Bools, most: int) -> Search:
        search = Search(material, examples(rows, most), growing, max_size or DEFAULT_SIZE)
        search.rate(start)
        return search

    every_row = np.ones(len(lesson.log), dtype=bool)
    search = new_search(every_row, SEARCH_STATES)
    clock.run(search.explore(start), 0.0, 0.15)
    trials = []
    if len(lesson.log) >= MIN_VALIDATED_ROWS and len(search.front) > 1:
        fold = folds(lesson.log, [decision], FOLDS, lesson.seed)
        count = FOLDS if len(lesson.actions) <= 4 else FOLDS // 2
        for index in np.unique(fold)[:count]:
            rehearsal = new_search(fold != index, SEARCH_STATES * count // 5)
            if not clock.run(rehearsal.explore(start), 0.15 + 0.4 * index / count, 0.4 / count):
                break
            trials.append(Trial(rehearsal.front, examples(fold == index, FINAL_STATES)))
            clock.run(search.adopt(rehearsal.front), 0.15 + 0.4 * (index + 1) / count, 0.0)
    clock.run(search.evolve(search.front, GENERATIONS), 0.55, 0.4)
    front = search.front
    chosen, trade_off = choose(front, trials, Trial(front, search.examples), max_size is None)
    weights = chosen.fit.weights
    everything = examples(every_row, FINAL_STATES)
    weights = polished(everything, weights, anchor=offsets is None)
    formulas = {column.labels[a]: compose(material, everything, weights, a) for a in actions}
    return formulas, trade_off
