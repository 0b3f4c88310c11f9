"""Learning a move: a pick among directions, on the one search."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...brain.moves.expansion import Expansion, folded
from ...brain.moves.movement import Movement
from ...brain.picks.model import Crowd
from ...fit.calibration import FEWEST_PRESSES
from ...fit.choices import Choices
from ...fit.picks import SCORE, Picks
from ...formula.lists import list_calls
from ...formula.printing import formula_key
from ...formula.rounding import significant
from ...formula.tree import (
    Call,
    Formula,
    Name,
    Number,
    call,
    is_call,
    operands,
    reads,
    rewrite,
    size,
    split_sign,
    substituted,
    total,
    weighted,
)
from ..columns.naming import free_name
from ..columns.readings import Readings
from ..picks.formulas import LEVEL_TERM, MARGIN_TERM
from ..player.lag import seen_rows
from ..search.breeder import Candidate
from ..search.clock import Clock
from ..search.compose import compose
from ..search.curves import SHAPES
from ..search.examples import Examples
from ..search.polish import facing_up, rounded
from ..search.search import Search
from ..search.terms import Term, Weights, sole
from ..training import TrainingSet
from .columns import Candidates
from .examples import Decisions, MoveTable
from .layout import Layout

DEFAULT_SIZE = 20
# In nats. A faint pull tells much in play, and few are on offer. A gate has the freedom to pick out
# one streak of rows, so it pays this many times what the best useless term would gain.
_PULL_PRICE, _GATE_PRICE = 3.0, 2.0
# Unless the designer gives a size, each unit of it must also save this share of the cost.
_BREVITY = 0.001
# A direction that leads standing still by less might trail it in a state that no row has.
_CLOSE = 0.2
# A person breaks from their way sooner or later by chance. An NPC never does, so it keeps only this
# share of their liking for it.
_STEADINESS = 0.5


class LearnedMove(NamedTuple):
    """`others` scores the actions in its column that are no direction. `lag` is in rows."""

    name: str
    movement: Movement
    others: dict[str, Formula]
    lag: int

    @property
    def columns(self) -> list[str]:
        return [*self.movement.axes] or [self.name]


class _MoveSearch(Search):
    def __init__(self, table: MoveTable, some: Decisions, limit: int) -> None:
        # Leaving out repeats shifts the odds of one. A margin, never written, makes up for it.
        start = dict.fromkeys([LEVEL_TERM, *[MARGIN_TERM] * some.is_thinned], 0.0)
        super().__init__(*table.examples(some), [LEVEL_TERM.owner], limit, start)
        self.term_price = _PULL_PRICE

    def _price(self, term: Term) -> float:
        if term.path[-1].name in self.examples.straight:
            return _PULL_PRICE
        shape = term.path[-1].shape
        edges = 2 if shape in ("inside", "outside") else 1
        return _GATE_PRICE * self._chance_gain * edges + SHAPES[shape].penalty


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
    table = MoveTable(Candidates(training, crowd, name, layout.movement), layout, lag)
    if not table.pulls:
        return None
    search = _MoveSearch(table, table.moving, max_size or DEFAULT_SIZE)
    clock.run(search.from_steps(), 0, 0.6)
    # Each flag that bars the way may yet need a term.
    roomy = [x for x in search.front if x.size + len(table.bars) <= search.limit and x.size]
    best = min(roomy or search.front, key=lambda x: x.cost if max_size else _burden(x))
    read = {curve.name for term in best.fit.weights for curve in term.path}
    if read.isdisjoint(map(formula_key, table.pulls)):
        return None
    if rival is not None and _ordinary_cost(rival, table, search, best, clock) <= _burden(best):
        return None
    standing = _with_standing(table, best, search.limit) if clock.has_time else None
    return _written(table, *standing or (search, best))


def _burden(candidate: Candidate) -> float:
    return float(candidate.cost * np.exp(_BREVITY * candidate.size))


def _with_standing(
    table: MoveTable, best: Candidate, limit: int
) -> tuple[Search, Candidate] | None:
    """Add terms for standing still, if the state tells when the player does. Else it is idling."""
    every = table.decisions(stands=True)
    does = every.chosen == table.still
    stops = does & (every.before != table.still)
    if stops.sum() < FEWEST_PRESSES or "still" not in table.candidates.around.scope:
        return None
    search = _MoveSearch(table, every, limit)
    start = dict.fromkeys(
        [*search.front[0].fit.weights, LEVEL_TERM.then(search.proposer.lines["still"])], 0.0
    )
    found = search.rate(start | best.fit.weights, search.examples.loss)
    for _ in range(3):
        found = min(found, search.grown(found, thorough=True), key=lambda each: each.cost)
    scores = search.examples.scores(found.fit.weights)[SCORE].reshape(len(does), -1)
    would = scores.argmax(axis=1) == table.still
    is_told = np.sum(stops & would) >= FEWEST_PRESSES and not would.all()
    is_told = is_told and does[would].mean() > max(0.7, 2 * does[~would].mean())
    return (search, found) if is_told and found.size <= limit else None


def _ordinary_cost(
    rival: TrainingSet, table: MoveTable, search: Search, best: Candidate, clock: Clock
) -> float:
    """The cost of a formula for each action on the same decisions, with the move's own habits."""
    some, habits = table.moving, best.fit.loss
    assert isinstance(habits, Picks)
    count = len(some.options)
    chosen, before = (
        np.searchsorted(some.options, x) - (x < 0) for x in (some.chosen, some.before)
    )
    loss = Choices.of(count, chosen, before, holds=habits.holds, most_holds=habits.most_holds)
    loss = replace(loss, sample_weight=table.emphasis[some.chosen])
    offsets = best.fit.weights.get(MARGIN_TERM, 0.0) * habits.was_picked.reshape(-1, count).T
    readings, owners = Readings(rival), [sole(action, count) for action in range(count)]
    examples = readings.rows(loss, seen_rows(table.training.log, some.rows, table.lag), None)
    examples = replace(examples, offsets=np.ascontiguousarray(offsets, dtype=np.float32))
    ordinary = Search(readings, examples, owners, search.limit, {Term(x, ()): 0.0 for x in owners})
    clock.run(ordinary.from_steps(), 0.6, 0.4)
    return min(map(_burden, ordinary.front))


def _written(table: MoveTable, search: Search, best: Candidate) -> LearnedMove:
    readings, examples, candidates = search.readings, search.examples, table.candidates
    weights, expansion = facing_up(best.fit.weights), candidates.move.expansion
    margin = weights.pop(MARGIN_TERM, 0.0)
    # What is the same for every direction changes nothing.
    weights = {t: w * any(c.name in examples.straight for c in t.path) for t, w in weights.items()}
    score = compose(readings, examples, weights, LEVEL_TERM.owner)
    habits = {name for name, each in readings.in_place.items() if "ahead" in reads(each)}
    habits &= {*examples.straight}
    readings.in_place |= {name: weighted(_STEADINESS, readings.in_place[name]) for name in habits}
    done = rounded(
        readings, examples, best.fit.loss, [score, call("pin", margin), call("pin", 0)], 1.0
    )

    def given(names: Mapping[str, float]) -> Formula:
        numbers = {n: Number(names.get(n, 0.0)) for n in (*table.others, *names)}
        return rewrite(substituted(done.scores[SCORE], numbers), _tidied)

    others = {
        table.actions[at]: expansion.scores_standing(given({mark: 1.0}))
        for mark, at in table.others.items()
    }
    terms = [_plainly(each, expansion) for each in operands(given({}), "+")]
    steady = {t: w * any(c.name in habits for c in t.path) for t, w in weights.items()}
    scores = done.fit.scores[SCORE] - (1 - _STEADINESS) * examples.scores(steady)[SCORE]
    for each in _safeguards(table, examples, weights, scores):
        terms += [each] if size(total([*terms, each])) <= search.limit else []
    own = {n: each for n, each in candidates.movement.own.items() if n in reads(total(terms))}
    movement = replace(candidates.movement, score=total(terms), own=own)
    return LearnedMove(candidates.name, movement, others, table.lag)


def _safeguards(
    table: MoveTable, examples: Examples, weights: Weights, scores: Floats
) -> Iterator[Formula]:
    """Terms without which the NPC could get stuck, however little they add to the likelihood."""
    read, weight = {c.name for term in weights for c in term.path[:1]}, np.ceil(np.ptp(scores) + 1)
    for flag, value in table.bars.items():
        if (name := formula_key(flag)) not in read and name in examples.values:
            scores = scores - weight * (examples.values[name] == value)
            yield weighted(-weight, flag if value else call("not", flag))
    if table.still is not None and "still" in table.candidates.around.scope.keys() - {
        *examples.straight
    }:
        # Standing scores 0, and must never win.
        lowest = scores.reshape(len(table.moving.rows), -1).max(axis=1).min()
        if lowest < _CLOSE:
            yield weighted(min(np.floor(2 * lowest), 0) - 1, Name("still"))


def _tidied(node: Formula) -> Formula:
    """Without idle parts, brackets or caps, and with a product's numbers in front."""
    if not isinstance(node, Call):
        return node
    match node:
        case Call("<" | ">" | "band" | "rise" | "fall", (Call("min", (distance, _)), *ends)):
            return call(node.function, distance, *ends)
        case Call("*", factors) if any(is_call(each, "neg") for each in factors[1:]):
            signs, parts = zip(*map(split_sign, factors), strict=True)
            return _tidied(call("*", (-1) ** sum(signs), *parts))
    own = node.function if node.function in ("*", "+") else ""
    factors = operands(folded(node, [x for each in node.args for x in operands(each, own)]), "*")
    weight = significant(prod(each.value for each in factors if isinstance(each, Number)), 12)
    return weighted(weight, *(each for each in factors if not isinstance(each, Number)))


def _plainly(term: Formula, expansion: Expansion) -> Formula:
    """Without `sum` where that goes without saying, and with `away` in place of a minus."""
    bare = rewrite(
        term, lambda x: x.args[0] if isinstance(x, Call) and x.function == "sum" else _tidied(x)
    )
    term = bare if {*list_calls([expansion.summed(bare)])} == {*list_calls([term])} else term
    is_minus, rest = split_sign(term)
    factors = operands(rest, "*")
    for at, factor in enumerate(factors):
        if is_minus and isinstance(factor, Call) and factor.function == "toward":
            return weighted(1, *factors[:at], call("away", *factor.args), *factors[at + 1 :])
    return term
