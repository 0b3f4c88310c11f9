"""Writing a move's fitted terms as a score that reads well and cannot get stuck."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...brain.moves.expansion import Expansion
from ...brain.moves.movement import Movement
from ...fit.calibration import STEADINESS, STILL_MARGIN
from ...fit.picks import PASSES, SCORE
from ...formula.evaluation import evaluate
from ...formula.lists import list_calls
from ...formula.printing import formula_key
from ...formula.rounding import roundest
from ...formula.simplify import simplify
from ...formula.tree import (
    PRIVATE,
    Call,
    Formula,
    Name,
    Number,
    call,
    operands,
    reads,
    rewrite,
    size,
    split_sign,
    substituted,
    total,
    weighted,
)
from ..picks.formulas import LEVEL_TERM, MARGIN_TERM
from ..search.breeder import Candidate
from ..search.compose import compose
from ..search.examples import Examples
from ..search.polish import facing_up, rounded
from ..search.search import Search
from .examples import MoveTable


class LearnedMove(NamedTuple):
    """`others` scores the actions in its column that are no direction. `lag` is in rows."""

    name: str
    movement: Movement
    others: dict[str, Formula]
    lag: int

    @property
    def columns(self) -> list[str]:
        return [*self.movement.axes] or [self.name]


def written(table: MoveTable, search: Search, best: Candidate, limit: int) -> LearnedMove:
    readings, examples, expansion = search.readings, search.examples, table.columns.move.expansion
    weights, meanings = facing_up(best.fit.weights), readings.in_place
    margin = weights.pop(MARGIN_TERM, 0.0)
    # What is the same for every direction changes nothing.
    weights = {t: w * any(c.name in examples.straight for c in t.path) for t, w in weights.items()}
    # The columns keep their names until the score is simplified.
    ahead = formula_key(Name("ahead"))
    readings.in_place = {ahead: weighted(STEADINESS, Name(ahead))}
    score = compose(readings, examples, weights, LEVEL_TERM.owner)
    scores, passes = [score, call("pin", margin), Name(PRIVATE)], examples.offsets[PASSES]
    given = {PRIVATE: passes.astype(float)}
    score = rounded(readings, examples, best.fit.loss, scores, 1.0, given=given).scores[SCORE]

    def for_action(mark: str) -> Formula:
        marks = {formula_key(Name(each)): Number(float(each == mark)) for each in table.others}
        return simplify(substituted(score, marks))

    others = {
        table.actions[at]: expansion.scores_standing(_plain(substituted(for_action(x), meanings)))
        for x, at in table.others.items()
    }
    moving = for_action("")
    terms = [_as_said(x, expansion) for x in operands(_plain(substituted(moving, meanings)), "+")]
    for each in _safeguards(table, examples, moving):
        terms += [each] if size(total([*terms, each])) <= limit else []
    movement = table.columns.movement
    own = {name: each for name, each in movement.own.items() if name in reads(total(terms))}
    movement = replace(movement, score=total(terms), own=own)
    return LearnedMove(table.columns.name, movement, others, table.logged_lag)


def _safeguards(table: MoveTable, examples: Examples, score: Formula) -> Iterator[Formula]:
    """Terms that keep the NPC from pushing against a wall, and from standing unless it means to."""
    scores = evaluate(score, examples.values, len(examples))
    weight = roundest(2 * np.ptp(scores) + 1, 4 * np.ptp(scores) + 2)
    stands = "still" in examples.straight
    is_idle = not stands and table.still is not None and "still" in table.columns.around.scope
    for flag, barred in table.walls.items():
        if barred or stands or table.others:
            yield weighted(-weight, flag if barred else call("not", flag))
        else:
            # Standing has no flag of its own, so this rules it out too.
            yield weighted(weight, flag)
            is_idle = False
    if is_idle:
        # Standing scores 0, and must never win.
        free = np.where(examples.offsets[PASSES] < 0, scores.min(), scores)
        if (lowest := free.reshape(len(table.moving.rows), -1).max(axis=1).min()) < STILL_MARGIN:
            yield weighted(min(np.floor(2 * lowest), 0) - 1, Name("still"))


def _plain(formula: Formula) -> Formula:
    """Without brackets inside a product, or a cap on a distance inside a curve."""

    def tidied(node: Formula) -> Formula:
        match node:
            case Call("<" | ">" | "band" | "rise" | "fall", (Call("min", (distance, _)), *ends)):
                return call(node.function, distance, *ends)
            case Call("*", factors):
                return weighted(1, *factors)
        return node

    return rewrite(formula, tidied)


def _as_said(term: Formula, expansion: Expansion) -> Formula:
    """Without `sum` where that goes without saying, and with `away` in place of a minus."""
    bare = rewrite(term, lambda x: x.args[0] if isinstance(x, Call) and x.function == "sum" else x)
    if {*list_calls([expansion.summed(bare := _plain(bare))])} == {*list_calls([term])}:
        term = bare
    is_minus, rest = split_sign(term)
    factors = operands(rest, "*")
    for at, factor in enumerate(factors):
        if is_minus and isinstance(factor, Call) and factor.function == "toward":
            return weighted(1, *factors[:at], call("away", *factor.args), *factors[at + 1 :])
    return term
