"""A choice's scores as a designer reads them: term by term, in words."""

from typing import NamedTuple

from ..brain.model import Brain
from ..brain.scored_choice import ScoredChoice
from ..formula.evaluation import Values
from ..formula.tree import Formula
from .made_up_states import known_ranges
from .terms import by_influence
from .words import in_words


class Effect(NamedTuple):
    """One term. `influence` is 1 for the term that moves any of the scores most."""

    words: str
    influence: float
    rises: bool


def worded_scores(
    brain: Brain, decision: str, values: Values, rows: int
) -> dict[str, tuple[Formula, list[Effect]]]:
    """Each action's formula and its terms, those first that move it most on these rows."""
    scores, ranges = brain.readable().outputs_of(ScoredChoice)[decision].scores, known_ranges(brain)
    ranked = {action: by_influence(formula, values, rows) for action, formula in scores.items()}
    most = max(influence for terms in ranked.values() for _, influence in terms) or 1.0
    return {
        action: (
            scores[action],
            [
                Effect(in_words(t, brain.conditions, ranges), by / most, t.weight > 0)
                for t, by in terms
            ],
        )
        for action, terms in ranked.items()
    }
