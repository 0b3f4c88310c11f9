"""An output's formulas as a designer reads them: term by term, in words."""

from collections.abc import Mapping
from typing import NamedTuple

from ..brain.amounts.file import easing_lines
from ..brain.amounts.model import Amount, unwrapped
from ..brain.model import Brain
from ..brain.moves.model import Move
from ..brain.scores.choice import ScoredChoice
from ..formula.evaluation import Values
from ..formula.tree import Formula
from .made_up_states import known_ranges
from .terms import by_influence, terms
from .words import in_words


class Effect(NamedTuple):
    """One term. `influence` is 1 for the term that moves any of the scores most."""

    words: str
    influence: float
    rises: bool


class WordedScore(NamedTuple):
    """One action's or amount's formula, in a mode or outside any, and its terms."""

    mode: str | None
    action: str
    formula: Formula
    effects: list[Effect]


class WordedRules(NamedTuple):
    scores: list[WordedScore]
    controls: list[str]


def worded_rules(brain: Brain, name: str, values: Values, rows: int) -> WordedRules:
    """Each formula's terms come in the order of how far they move it on these rows."""
    output = brain.readable().outputs[name]
    sets: Mapping[str | None, Mapping[str, Formula]]
    if isinstance(output, Amount):
        sets = {mode: {name: formula} for mode, formula in output.by_mode.items()}
        controls = easing_lines(output.easing)
    elif isinstance(output, ScoredChoice):
        sets = {None: output.others} if isinstance(output, Move) else output.score_sets
        controls = output.control_lines
    else:
        return WordedRules([], [])
    scores = [(mode, action, f) for mode, each in sets.items() for action, f in each.items()]
    # An amount's terms are those inside its limits.
    sums = (unwrapped(f)[0] if isinstance(output, Amount) else f for _, _, f in scores)
    ranked = [by_influence(each, values, rows) for each in sums]
    if isinstance(output, Move):
        spreads = {x: each.std(axis=0).mean() for x, each in output.terms(values, rows).items()}
        own = [(part, float(spread)) for term, spread in spreads.items() for part in terms(term)]
        scores.insert(0, (None, "each direction", output.movement.score))
        ranked.insert(0, sorted(own, key=lambda each: -each[1]))
    ranges = known_ranges(brain)
    most = max((influence for each in ranked for _, influence in each), default=0) or 1.0
    effects = (
        [Effect(in_words(x, brain.conditions, ranges), by / most, x.weight > 0) for x, by in each]
        for each in ranked
    )
    return WordedRules([WordedScore(*x, y) for x, y in zip(scores, effects, strict=True)], controls)
