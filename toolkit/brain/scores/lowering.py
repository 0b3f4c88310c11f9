"""Scoring each action, and taking the highest."""

import math
from collections.abc import Mapping

from ...formula.tree import Formula, Number, call
from ...program.expressions import Cast, Variable, Whole, all_of, item, negation, option
from ...program.statements import Each, Function, If, Let, Reach, Return, Set, Together
from ...program.types import ANY_ACTION, FLAG, NUMBER, Keyed
from ..lowering.draft import Draft

_SCORES = Variable("scores", type=Keyed(ANY_ACTION, NUMBER))
_OPEN = Variable("is open", type=Keyed(ANY_ACTION, FLAG))
_WINNER, _ACTION = (Variable(name, type=ANY_ACTION) for name in ("winner", "action"))
_TOP, _SCORE = (Variable(name, type=NUMBER) for name in ("top", "score"))


def _highest(name: str, parameters: list[Variable], step: If, note: str) -> Function:
    """Starting below every number keeps a score that has overflowed to NaN from winning."""
    first = Cast("first", type=ANY_ACTION, args=(_SCORES,))
    body = [
        Together([Let(_WINNER, first), Let(_TOP, Number(-math.inf))]),
        Each(_ACTION, _SCORE, _SCORES, [step]),
        Return(_WINNER),
    ]
    return Function(name, parameters, body, ANY_ACTION, Reach.HELPER, note, inline=True)


_HIGHER = call(">", _SCORE, _TOP)
_WINS = [Together([Set(_WINNER, _ACTION), Set(_TOP, _SCORE)])]
BEST = _highest(
    "best", [_SCORES], If(_HIGHER, _WINS), "The highest score wins; a tie goes to the first."
)
BEST_OPEN = _highest(
    "best open",
    [_SCORES, _OPEN],
    If(
        all_of(item(_OPEN, _ACTION), _HIGHER),
        _WINS,
        [If(negation(item(_OPEN, _WINNER)), [Set(_WINNER, _ACTION)])],
    ),
    "The highest score among the open actions, if any is; a tie goes to the first.",
)


def rated(draft: Draft, output: str, scores: Mapping[str, Formula]) -> Whole:
    """Each action's score, from a function that is named after it."""
    options = draft.options[output]
    return Whole(
        "",
        type=Keyed(options, NUMBER),
        entries={
            option(options, a): draft.situation.formula(
                draft.title(output, options.words[a]), each, "action"
            )
            for a, each in scores.items()
        },
    )
