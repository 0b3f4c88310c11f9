"""The closures that a program runs as. Each takes one list, which holds every value in a slot.

A call is the costly thing, so an operand that is a plain slot is read in place.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import itemgetter
from typing import Any

Slots = list[Any]
# An expression gives its value. A statement gives None, unless it returns one.
Closure = Callable[[Slots], Any]
Operand = int | Closure

# Past this many parts, a loop spares the stack.
_MOST_NESTED = 8


def closure(operand: Operand) -> Closure:
    return itemgetter(operand) if isinstance(operand, int) else operand


def applied(function: Callable[..., Any], operands: Sequence[Operand]) -> Closure:
    match operands:
        case [int(a)]:
            return lambda m: function(m[a])
        case [int(a), int(b)]:
            return lambda m: function(m[a], m[b])
        case [int(a), int(b), int(c)]:
            return lambda m: function(m[a], m[b], m[c])
    parts = [closure(each) for each in operands]
    first, last = parts[0], parts[-1]
    match operands:
        case [_]:
            return lambda m: function(first(m))
        case [int(a), _]:
            return lambda m: function(m[a], last(m))
        case [_, int(b)]:
            return lambda m: function(first(m), m[b])
        case [_, _]:
            return lambda m: function(first(m), last(m))
        case [int(a), int(b), _]:
            return lambda m: function(m[a], m[b], last(m))
    return lambda m: function(*[part(m) for part in parts])


def chained(operator: Callable[[Any, Any], Any], operands: Sequence[Operand]) -> Operand:
    """An operator between any number of operands, left to right."""
    if len(operands) > _MOST_NESTED:
        return applied(lambda *values: reduce(operator, values), operands)
    return reduce(lambda a, b: applied(operator, [a, b]), operands)


def summed(products: Sequence[tuple[int, int, float]]) -> Closure:
    """Pairs of slots, each multiplied and given a sign, and added up from left to right."""

    def run(m: Slots) -> float:
        total = -0.0
        for a, b, sign in products:
            total += m[a] * m[b] * sign
        return total

    return run


def junction(settles: bool, operands: Sequence[Operand]) -> Operand:
    """`or` if a true part settles it, and else `and`. Halving keeps a long one shallow."""
    if len(operands) == 1:
        return operands[0]
    half = len(operands) // 2
    a, rest = junction(settles, operands[:half]), closure(junction(settles, operands[half:]))
    if isinstance(a, int):
        return (lambda m: m[a] or rest(m)) if settles else (lambda m: m[a] and rest(m))
    return (lambda m: a(m) or rest(m)) if settles else (lambda m: a(m) and rest(m))


def either(test: Closure, yes: Operand, no: Operand) -> Closure:
    then, otherwise = closure(yes), closure(no)
    if isinstance(yes, int):
        return lambda m: m[yes] if test(m) else otherwise(m)
    if isinstance(no, int):
        return lambda m: then(m) if test(m) else m[no]
    return lambda m: then(m) if test(m) else otherwise(m)


def stored(slot: int | slice, value: Operand) -> Closure:
    def copy(m: Slots) -> None:
        m[slot] = m[source]

    def store(m: Slots) -> None:
        m[slot] = get(m)

    source, get = value if isinstance(value, int) else 0, closure(value)
    return copy if isinstance(value, int) else store


def in_turn(steps: Sequence[Closure]) -> Closure:
    def run(m: Slots) -> Any:
        for step in steps:
            if (result := step(m)) is not None:
                return result
        return None

    if len(steps) == 2:
        first, second = steps
        return lambda m: second(m) if (result := first(m)) is None else result
    return steps[0] if len(steps) == 1 else run


def branching(tests: Sequence[tuple[Closure, Closure]], otherwise: Operand) -> Closure:
    def run(m: Slots) -> Any:
        for test, then in tests:
            if test(m):
                return then(m)
        return rest(m)

    rest = closure(otherwise)
    if len(tests) > _MOST_NESTED:
        return run
    return closure(
        reduce(lambda no, each: either(each[0], each[1], no), reversed(tests), otherwise)
    )


def looping(pairs: Closure, first: int, second: int, body: Closure) -> Closure:
    def run(m: Slots) -> Any:
        for pair in pairs(m):
            m[first], m[second] = pair
            if (result := body(m)) is not None:
                return result
        return None

    return run


def unless_same(given: int, slots: slice, kept: int, steps: Closure) -> Closure:
    """Steps that fill these slots from a dict alone, and run only when that has changed."""

    def run(m: Slots) -> None:
        if m[kept] is None or m[kept][0] != m[given]:
            steps(m)
            m[kept] = dict(m[given]), m[slots]
        m[slots] = m[kept][1]

    return run


def restoring(slots: slice, steps: Closure) -> Closure:
    """Whatever the steps put in these slots lasts only until their result is known."""

    def run(m: Slots) -> Any:
        kept = m[slots]
        found, m[slots] = steps(m), kept
        return found

    return run
