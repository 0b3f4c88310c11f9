"""The default learner: log-odds formulas from extracted features and fitted curves."""

import numpy as np

from ...arrays import Bools, Floats
from ...brain.scores import ScoreBrain
from ...errors import OptionError
from ...formula.tree import Formula, size
from ...logs.holdout import folds
from ...logs.wording import listed
from ..lesson import Learned, Lesson, TradeOff
from ..seeding import seeded
from .choosing import Trial, choose
from .clock import Clock
from .composing import compose
from .examples import Examples
from .polishing import polished
from .readings import Readings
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


def learn(
    lesson: Lesson, *, max_size: int | None = None, time: float | None = None, balance: bool = False
) -> Learned:
    if max_size is not None and not 0 < max_size <= MAX_SIZE:
        raise OptionError(f"--max-size is {max_size}. Give a size from 1 to {MAX_SIZE}.")
    clock = Clock(time, lesson.progress)
    readings = Readings(lesson)
    scores, trade_offs = {}, {}
    with clock.stopping_on_interrupt():
        for index, decision in enumerate(lesson.actions):
            clock.start_turn(f"Learning {decision}", index, len(lesson.actions))
            with seeded(lesson.seed):
                scores[decision], trade_offs[decision] = learn_decision(
                    readings, decision, clock, max_size, balance
                )
    warnings = []
    if clock.cut_short:
        warnings.append("The search was stopped early. This is the best brain so far.")
    elif blank := [name for name, each in scores.items() if not any(map(size, each.values()))]:
        warnings.append(
            f"Learned next to nothing about {listed(blank)}: no formula beats always taking the "
            "commonest action. Log what the player reacts to, or record more play."
        )
    features = readings.used_features(f for each in scores.values() for f in each.values())
    brain = ScoreBrain(**lesson.shared(features), scores=scores)
    return Learned(brain, warnings=tuple(warnings), trade_offs=trade_offs)


def learn_decision(
    readings: Readings,
    decision: str,
    clock: Clock,
    max_size: int | None,
    balance: bool = False,
    offsets: Floats | None = None,
    actions: list[int] | None = None,
) -> tuple[dict[str, Formula], tuple[TradeOff, ...]]:
    """Formulas for `actions` (by default all), on top of any fixed `offsets`."""
    lesson = readings.lesson
    column = lesson.log.column(decision)
    counts = np.bincount(column.values, minlength=len(column.labels))
    worth = counts.mean() / np.maximum(counts, 1) if balance else np.ones(len(counts))
    actions = list(range(len(counts))) if actions is None else actions
    constants = np.log(counts * worth + 0.5) * (offsets is None)
    start = {Term(action, ()): float(constants[action] - constants.mean()) for action in actions}
    # Of two actions, a term for one is a term against the other, so the rarer gets them all.
    growing = [min(actions, key=lambda action: counts[action])] if len(counts) == 2 else actions

    def examples(rows: Bools, most: int) -> Examples:
        return readings.examples(decision, np.flatnonzero(rows), most, worth, offsets)

    def new_search(rows: Bools, most: int) -> Search:
        return Search(readings, examples(rows, most), growing, max_size or DEFAULT_SIZE, start)

    # Dozens of moves or buttons would take minutes, so they get a shorter search.
    leisure = min(1.0, 12 / sum(len(readings.labels(each)) for each in lesson.actions))
    every_row = np.ones(len(lesson.log), dtype=bool)
    search = new_search(every_row, SEARCH_STATES)
    clock.run(search.explore(overgrowth=8), 0.0, 0.15)

    trials = []
    if len(lesson.log) >= MIN_VALIDATED_ROWS and len(search.front) > 1:
        fold = folds(lesson.log, [decision], FOLDS, lesson.seed)
        count = max(1, round(FOLDS * leisure))
        for turn, index in enumerate(np.unique(fold)[:count]):
            if clock.has_time:
                rehearsal = new_search(fold != index, SEARCH_STATES * max(2, count) // 5)
                if clock.run(
                    rehearsal.explore(overgrowth=2), 0.15 + 0.4 * turn / count, 0.4 / count
                ):
                    trials.append(Trial(rehearsal.front, examples(fold == index, FINAL_STATES)))
                    search.adopt(rehearsal.front)
    if clock.has_time:
        clock.run(search.evolve(max(1, round(GENERATIONS * leisure))), 0.55, 0.4)

    front = search.front
    chosen, trade_off = choose(front, trials, Trial(front, search.examples), max_size is None)
    everything = examples(every_row, FINAL_STATES)
    weights = polished(everything, chosen.fit.weights, anchor=offsets is None)
    return {column.labels[a]: compose(readings, everything, weights, a) for a in actions}, trade_off
