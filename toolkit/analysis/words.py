"""What a term does to its score, in a designer's words."""

import math
from collections.abc import Collection

from ..formula.bounds import Ranges, bounds
from ..formula.checking import is_condition
from ..formula.evaluation import evaluate
from ..formula.printing import formula_text, number_text
from ..formula.rounding import significant
from ..formula.timers import direct_reads
from ..formula.tree import (
    Call,
    Formula,
    Name,
    Number,
    Text,
    call,
    is_call,
    membership,
    params_in,
    reads,
    rewrite,
)
from .terms import Addend

_RELATIONS = {
    "<": "is under",
    "<=": "is at most",
    ">": "is over",
    ">=": "is at least",
    "==": "is",
    "!=": "is not",
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_DENIED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


def short(value: float, digits: int = 4) -> str:
    """A number for reading. Whole numbers keep all their digits."""
    whole = abs(value) >= 10**digits and abs(value) < 1e15
    return number_text(round(value) if whole else significant(value, digits))


def in_words(term: Addend, conditions: Collection[str], ranges: Ranges) -> str:
    """`conditions` are the names that are only ever true or false."""
    if knobs := params_in(term.factors):
        settled = term.with_factors(rewrite(each, _as_set) for each in term.factors)
        values = ", ".join(f"{name} at {short(each.value)}" for name, each in knobs.items())
        return f"{in_words(settled, conditions, ranges)} (with {values})"
    factors = [rewrite(factor, _unpinned) for factor in term.factors]
    gates = [each for each in factors if is_condition(each, conditions)]
    amounts = [each for each in factors if not is_condition(each, conditions)]
    when = _when(call("and", *gates), conditions) if gates else ""
    if not factors:
        words = f"starts at {short(term.weight)}"
    elif term.weight == 0:
        words = "has no effect"
    elif not amounts:
        words = f"{_moves(term.weight)} by {short(abs(term.weight))} when {when}"
    else:
        words = _response(term.weight, amounts, ranges) + (f", while {when}" if gates else "")
    return f"{words} (pinned)" if term.pinned else words


def _as_set(node: Formula) -> Formula:
    """A knob, or arithmetic on numbers alone, as the number that it comes to."""
    if isinstance(node, Text) or direct_reads(node):
        return node
    return node if isinstance(node, Number) else Number(significant(evaluate(node, {}, 1)[0], 6))


def _unpinned(node: Formula) -> Formula:
    return node.args[0] if isinstance(node, Call) and node.function == "pin" else node


def _moves(weight: float) -> str:
    return "rises" if weight > 0 else "drops"


def _said(formula: Formula) -> str:
    match formula:
        case Name(text) | Text(text):
            return text or "empty"
    return formula_text(formula)


def _when(test: Formula, conditions: Collection[str], inside: str = "") -> str:
    if found := membership(test):
        relation = "one" if is_call(test, "or") else "none"
        return f"{_said(found[0])} is {relation} of ({', '.join(map(_said, found[1]))})"
    match test:
        case Call("and" | "or", (only,)):
            return _when(only, conditions, inside)
        case Call("and" | "or" as word, parts):
            text = f" {word} ".join(_when(part, conditions, word) for part in parts)
            return f"({text})" if inside not in ("", word) else text
        case Call("nearest", (Name(among),)) if "." not in among:
            return f"that is the nearest {among}"
        case Call("nearest", (inner,)):
            return f"that is the nearest of those for whom {_when(inner, conditions, 'nearest')}"
        case Call("ever", (inner,)):
            return f"at some time so far {_when(inner, conditions, 'ever')}"
        case Call("<" | "<=", (Call("since", (inner,)), limit)):
            return f"within the last {_said(limit)} {_when(inner, conditions, 'since')}"
        case Call(">" | ">=", (Call("held", (inner,)), limit)):
            return f"for {_said(limit)} on end {_when(inner, conditions, 'held')}"
        case Call("band", (x, low, high)):
            return f"{_said(x)} is from {_said(low)} to {_said(high)}"
        case Call("not", (Call("band", (x, low, high)),)):
            return f"{_said(x)} is outside {_said(low)} to {_said(high)}"
        case Call("not", (Call(sign, sides),)) if sign in _DENIED:
            return _when(Call(_DENIED[sign], sides), conditions)
        case Call("not", (inner,)) if is_call(inner, "and", "or", "not"):
            return f"not ({_when(inner, conditions)})"
        case Call("not", (inner,)):
            return f"{_said(inner)} is {'false' if is_condition(inner, conditions) else '0'}"
        case Call(sign, (left, right)) if sign in _RELATIONS:
            if not reads(left) and reads(right):
                sign, left, right = _MIRRORED[sign], right, left
            return f"{_said(left)} {_RELATIONS[sign]} {_said(right)}"
    return f"{_said(test)} is {'true' if is_condition(test, conditions) else 'not 0'}"


def _ramp(curve: Formula) -> str | None:
    """How an input changes while a curve climbs from 0 to 1."""
    match curve:
        case Call("rise" | "fall" as kind, (x, start, finish)):
            first, last = (start, finish) if kind == "rise" else (finish, start)
            grows = kind == "rise"
            if isinstance(first, Number) and isinstance(last, Number):
                grows = first.value < last.value
            way = "grows" if grows else "falls"
            return f"as {_said(x)} {way} from {_said(first)} to {_said(last)}"
        case Call("logistic", (x, Number(middle), Number(width))):
            ends = f"{short(middle - 2 * width)} to {short(middle + 2 * width)}"
            way = "grows" if width > 0 else "falls"
            return f"as {_said(x)} {way} past {short(middle)}, mostly from {ends}"
        case Call("decay", (x, Number(start), Number(scale))) if scale > 0:
            half = short(start + scale * math.log(2), 3)
            return f"as {_said(x)} falls to {short(start)}, half of it by {half}"
    return None


def _response(weight: float, amounts: list[Formula], ranges: Ranges) -> str:
    moves, size = _moves(weight), short(abs(weight))
    ramps = [ramp for ramp in map(_ramp, amounts) if ramp]
    match [each for each in amounts if not _ramp(each)]:
        case [Call("toward" | "away" | "around" as word, (thing,))]:
            way = f"for a step {'away from' if word == 'away' else word} {_said(thing)}"
            return ", more ".join([f"{moves} by {size} {way}", *ramps])
    if len(ramps) == len(amounts):
        return f"{moves} by {size} {' and '.join(ramps)}"
    # A slope of 0.004 reads better as 0.4 for every 100, if the amount can move that far.
    (least, most), step = bounds(amounts[0], ranges), 1
    while abs(weight) * step < 0.1 and step * 10 <= min(most - least, 1e9):
        step *= 10
    slope = f"{moves} by {short(abs(weight) * step)} for every {step:,}"
    match amounts:
        case [Name("ahead")] if (least, most) == (-1, 1):
            return f"{moves} by {size} for keeping its way"
        case [Name(name)]:
            return f"{slope} of {name}"
        case [Call("+", (x, Call("neg", (y,))))]:
            return f"{slope} that {_said(x)} is above {_said(y)}"
        case [Call("+", (x, Number(shift)))]:
            return f"{slope} that {_said(x)} is above {short(-shift)}"
        case [Call("abs", (Call("+", (x, Call("neg", (y,)))),))]:
            return f"{slope} that {_said(x)} is away from {_said(y)}"
        case [Call("turn_deg" | "turn_rad", (facing, goal))]:
            return f"{slope} of the turn from {_said(facing)} to {_said(goal)}"
        case [Call("abs", (Call("turn_deg" | "turn_rad", (facing, goal)),))]:
            return f"{slope} that {_said(facing)} points away from {_said(goal)}"
        case [Call("abs", (x,))]:
            return f"{slope} that {_said(x)} is away from 0"
        case [Call("max", (Call("+", (x, Call("neg", (y,)))), Number(0.0)))]:
            return f"{slope} that {_said(x)} is above {_said(y)}, if it is"
        case [Call("min" | "max" as kind, (Name(name), Number(limit)))]:
            return f"{slope} of {name}, {'up' if kind == 'min' else 'down'} to {short(limit)}"
        case [Call("clamp", (x, low, high))]:
            return f"{slope} of {_said(x)}, from {_said(low)} to {_said(high)}"
        case [Call("log_rise", (x, start, Number(scale)))] if scale > 0:
            return f"{moves} ever more slowly as {_said(x)} grows past {_said(start)}"
        case [Call("sqrt" | "log", (x,))]:
            return f"{moves} ever more slowly as {_said(x)} grows"
        case [Call("exp", (x,))] if (grower := _grows_with(x)) is not None:
            return f"{moves} ever faster as {grower} grows"
    return f"{moves} by {size} times {' times '.join(map(_bracketed, amounts))}"


def _grows_with(formula: Formula) -> str | None:
    """The name in a formula that only shifts and stretches it."""
    match formula:
        case Name(name):
            return name
        case Call("+", (inner, other)) if not reads(other):
            return _grows_with(inner)
        case Call("/", (inner, Number(k))) | Call("*", (Number(k), inner)) if k > 0:
            return _grows_with(inner)
    return None


def _bracketed(formula: Formula) -> str:
    return f"({_said(formula)})" if is_call(formula, "+", "/") else _said(formula)
