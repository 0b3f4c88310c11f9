"""Learning a move: a pick among directions, by a player who follows no exact rule."""

from dataclasses import replace

import numpy as np

from ...brain.picks.model import Crowd
from ...fit.calibration import FEWEST_PRESSES, STANDING_SHARE
from ...fit.choices import Choices
from ...fit.picks import PASSES, SCORE, Picks
from ...formula.printing import formula_key
from ..columns.naming import free_name
from ..columns.readings import Readings
from ..picks.formulas import LEVEL_TERM, MARGIN_TERM
from ..player.lag import seen_rows
from ..search.breeder import Candidate
from ..search.clock import Clock
from ..search.search import Search
from ..search.sizing import preferred
from ..training import TrainingSet
from .columns import MoveColumns
from .examples import MoveTable
from .layout import Layout
from .writer import LearnedMove, written

DEFAULT_SIZE = 20


def learn_move(
    training: TrainingSet,
    crowd: Crowd,
    layout: Layout,
    clock: Clock,
    max_size: int | None,
    lag: int | None,
    rival: TrainingSet | None,
) -> LearnedMove | None:
    """Learn a move, and its lag unless one is given.

    None if nothing tells where the player goes, or if an ordinary choice that reads `rival` tells
    it as well.
    """
    name = layout.column or free_name("move", {*training.taken_names, *crowd.inputs})
    table = MoveTable(MoveColumns(training, crowd, name, layout.movement), layout, lag)
    if not (table.pulls or table.walls):
        return None
    limit = max_size or DEFAULT_SIZE
    search = table.search(table.moving, max(limit - len(table.walls), 1))
    clock.run(search.from_steps(), 0, 0.6)
    best = preferred(search, bool(max_size))[0]
    read = {curve.name for term in best.fit.weights for curve in term.path}
    if not table.walls and read.isdisjoint(map(formula_key, table.pulls)):
        return None
    if rival is not None and _ordinary_cost(rival, table, best, limit, clock) <= best.cost:
        return None
    standing = _with_standing(table, best, search.limit) if clock.has_time else None
    return written(table, *standing or (search, best), limit)


def _with_standing(
    table: MoveTable, best: Candidate, limit: int
) -> tuple[Search, Candidate] | None:
    """Add terms for standing still, if the state tells when the player does. Else it is idling."""
    every = table.decisions(stands=True)
    does = every.chosen == table.still
    stops = does & (every.before != table.still)
    if stops.sum() < FEWEST_PRESSES or "still" not in table.columns.around.scope:
        return None
    search = table.search(every, limit)
    terms = [*search.front[0].fit.weights, LEVEL_TERM.then(search.proposer.lines["still"])]
    found = search.rate(dict.fromkeys(terms, 0.0) | best.fit.weights, search.examples.loss)
    for _ in range(3):
        found = min(found, search.grown(found, thorough=True), key=lambda each: each.cost)
    scores = search.examples.scores(found.fit.weights)
    free = np.where(scores[PASSES] < 0, -np.inf, scores[SCORE])
    would = free.reshape(len(does), -1).argmax(axis=1) == table.still
    is_told = np.sum(stops & would) >= FEWEST_PRESSES and not would.all()
    is_told = is_told and does[would].mean() > max(STANDING_SHARE, 2 * does[~would].mean())
    return (search, found) if is_told and found.size <= limit else None


def _ordinary_cost(
    rival: TrainingSet, table: MoveTable, best: Candidate, limit: int, clock: Clock
) -> float:
    """The cost of a formula for each action on the same decisions, with the move's own habits."""
    some, habits, count = table.moving, best.fit.loss, len(table.moving.options)
    assert isinstance(habits, Picks)
    chosen, before = (
        np.searchsorted(some.options, x) - (x < 0) for x in (some.chosen, some.before)
    )
    loss = Choices.of(count, chosen, before, holds=habits.holds, most_holds=habits.most_holds)
    loss = replace(loss, sample_weight=table.emphasis[some.chosen])
    margin = best.fit.weights.get(MARGIN_TERM, 0.0)
    offsets = margin * habits.targets.was_picked.reshape(-1, count).T
    readings = Readings(rival)
    examples = readings.rows(loss, seen_rows(table.training.log, some.rows, table.lag), None)
    examples = replace(examples, offsets=np.ascontiguousarray(offsets, dtype=np.float32))
    ordinary = Search(readings, examples, limit=limit)
    clock.run(ordinary.from_steps(), 0.6, 0.4)
    return preferred(ordinary, is_sized=False)[0].cost
