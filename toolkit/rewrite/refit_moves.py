"""Tuning the numbers in a move's score, which all of its directions share."""

from collections.abc import Collection

import numpy as np

from ..brain.moves.model import Move
from ..brain.scores.model import ScoreBrain
from ..brain.text.source import Key
from ..fit.descent import Descent
from ..fit.objective import Fit
from ..fit.parameters import Parameters
from ..fit.picks import Picks
from ..fit.rounding import rounded
from ..fit.thresholds import best_cut
from ..formula.evaluation import take
from ..formula.tree import Formula, call
from ..logs.labels import match_actions
from ..logs.log import Log
from ..progress import Meter
from .text_edits import with_numbers, written

_ROWS = 8_000


def resteered(
    brain: ScoreBrain, log: Log, name: str, pinned: Collection[Key], meter: Meter
) -> ScoreBrain:
    """Features stay as they are, and so do the numbers inside a sum over a list."""
    brain, source = written(brain, "refit")
    move = brain.outputs_of(Move)[name]
    ways = len(move.movement.directions)
    logged = match_actions(log.column(name), move.actions[:ways])
    rows = np.flatnonzero(logged >= 0)[:: 1 + len(log) // _ROWS]
    formula, columns = move.long_form(take(brain.values(log), rows), len(rows))
    # A pick's loss also takes a margin and a test, which a move has none of.
    idle: dict[Key, Formula] = dict.fromkeys([("margin",), ("when",)], call("pin", 0))
    score = Parameters({move.score_key: formula, **idle}, {}, pinned, source)
    if not (len(rows) and score.tunable):
        return brain
    is_taken = (logged[rows, None] == np.arange(ways)).ravel()
    loss = Picks.of(np.repeat(rows, ways), is_taken, takes_any=True)
    with np.errstate(all="ignore"):
        fit = Fit.start(score, columns, loss, meter)
        descent = Descent(fit, 1.0)
        for at, parameter in enumerate(score.tunable):
            fit = best_cut(fit, at, 1.0) if parameter.role == "cut" else fit
        fit = descent.settle(fit, descent.weights + descent.curves, 20, sharpen=True)
        return with_numbers(source, score.tunable, rounded(fit, descent).numbers)
