"""A choice's scores as a designer reads them: term by term, in words."""

from typing import NamedTuple

from ..brain.amounts.model import unwrapped
from ..brain.model import Brain
from ..brain.moves.model import Move
from ..brain.scores.choice import ScoredChoice
from ..formula.evaluation import Values
from ..formula.tree import Formula
from .made_up_states import known_ranges
from .terms import Addend, by_influence, terms
from .words import in_words


class Effect(NamedTuple):
    """One term. `influence` is 1 for the term that moves any of the scores most."""

    words: str
    influence: float
    rises: bool


class WordedScore(NamedTuple):
    """One action's formula, in a mode or outside any, and its terms."""

    mode: str | None
    action: str
    formula: Formula
    effects: list[Effect]


def worded_scores(brain: Brain, decision: str, values: Values, rows: int) -> list[WordedScore]:
    """Each formula's terms come in the order of how far they move it on these rows."""
    choice = brain.readable().outputs_of(ScoredChoice)[decision]
    sets = {None: choice.others} if isinstance(choice, Move) else choice.score_sets
    scores = [(mode, action, f) for mode, each in sets.items() for action, f in each.items()]
    ranked = [by_influence(f, values, rows) for _, _, f in scores]
    if isinstance(choice, Move):
        spreads = {
            x: float(each.std(axis=0).mean()) for x, each in choice.terms(values, rows).items()
        }
        own = [(part, spread) for term, spread in spreads.items() for part in terms(term)]
        scores.insert(0, (None, "each direction", choice.movement.score))
        ranked.insert(0, sorted(own, key=lambda each: -each[1]))
    return _worded(brain, scores, ranked)


def worded_amount(brain: Brain, name: str, values: Values, rows: int) -> list[WordedScore]:
    """The same for a number. The terms are those inside its limits."""
    scores = [(mode, name, each) for mode, each in brain.analog[name].by_mode.items()]
    return _worded(brain, scores, [by_influence(unwrapped(f)[0], values, rows) for *_, f in scores])


def _worded(
    brain: Brain,
    scores: list[tuple[str | None, str, Formula]],
    ranked: list[list[tuple[Addend, float]]],
) -> list[WordedScore]:
    ranges = known_ranges(brain)
    most = max((influence for each in ranked for _, influence in each), default=0) or 1.0
    return [
        WordedScore(
            *score,
            [
                Effect(in_words(t, brain.conditions, ranges), by / most, t.weight > 0)
                for t, by in each
            ],
        )
        for score, each in zip(scores, ranked, strict=True)
    ]
