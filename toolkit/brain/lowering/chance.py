"""The NPC's own random numbers, from a linear congruential generator.

Its multiplier and increment are those of Numerical Recipes. Every product stays below 2^53, so
doubles hold it exactly, and no language's integers play a part.
"""

from ...formula.tree import Formula, Number, call
from ...program.expressions import Variable, own
from ...program.statements import Function, If, Let, Reach, Return, Set
from ...program.types import NUMBER, Field

_MULTIPLIER, _INCREMENT, _MODULUS = 1664525, 1013904223, 2**32
# Multiplying by this and keeping the fraction gives a further decision a random number of its own.
STIR = 9973.0

RANDOM = Variable(
    "random",
    type=NUMBER,
    default=Number(-1.0),
    note="A number from 0 to 1. Without one, the NPC draws its own.",
)
_STATE = own(Field("generator", NUMBER, "the state of its own random numbers", is_lasting=True))
_SEED, _WHOLE = (Variable(name, type=NUMBER) for name in ("seed", "whole"))


def _wrapped(number: Formula) -> Formula:
    return call("remainder", number, _MODULUS)


_NEXT = Function(
    "next random",
    [],
    [
        Set(_STATE, _wrapped(call("+", call("*", _STATE, _MULTIPLIER), _INCREMENT))),
        Return(call("/", _STATE, _MODULUS)),
    ],
    NUMBER,
    note="A linear congruential generator, which gives the same series in every language.",
)
DRAW_IF_NONE = If(call("<", RANDOM, 0), [Set(RANDOM, _NEXT())])
# Without the product, neighbouring seeds would begin with nearly the same number.
SET_SEED = Function(
    "set seed",
    [_SEED],
    [
        Let(_WHOLE, _wrapped(call("raw_floor", call("abs", _SEED)))),
        Set(_STATE, _wrapped(call("*", _WHOLE, _MULTIPLIER))),
    ],
    reach=Reach.GAME,
    role="npc",
    note="Start another series of random numbers. Give each NPC a whole number of its own.",
)


def stirred(random: Formula) -> Formula:
    """A further random number, made of one that is used up."""
    return call("remainder", call("*", random, STIR), 1)
