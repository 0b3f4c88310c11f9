"""Shorter formulas with the same value."""

import zlib
from collections.abc import Collection
from math import prod

import numpy as np

from ..arrays import Floats
from ..progress import Meter
from .algebra import is_arithmetic, rearrangements
from .bounds import Ranges, bounds
from .checking import is_condition
from .evaluation import Words, evaluate
from .parser import MAX_NUMBER
from .printing import formula_text
from .rounding import significant
from .timers import LOOKED_UP, direct_reads, timer_name, timers_in
from .tree import (
    Call,
    Formula,
    Name,
    Number,
    Param,
    Text,
    call,
    is_call,
    negated,
    operands,
    params_in,
    reads,
    rewrite,
    size,
    substituted,
    total,
    walk,
    weighted,
)

_PROBES = 256
# Each pair of a `min` or `max` is compared, so a longer list is left alone.
_MAX_RIVALS = 64


def simplify(
    formula: Formula,
    ranges: Ranges | None = None,
    conditions: Collection[str] = (),
    exact: bool = False,
    meter: Meter | None = None,
) -> Formula:
    """The shortest form found that agrees numerically; else the formula itself.

    Without `ranges` the value holds for every input; with them, for inputs inside them.
    `conditions` are the names that are only ever true or false. What is pinned stays as it is.
    `exact` keeps the value to its last digit.
    """
    ranges = {**(ranges or {}), **dict.fromkeys(conditions, (0.0, 1.0))}
    if knobs := params_in([formula]):
        # A knob may be set to anything, just as an input may.
        named = rewrite(formula, lambda x: Name(x.name) if isinstance(x, Param) else x)
        return substituted(simplify(named, ranges, conditions, exact, meter), knobs)
    tidy = _Simplifier(ranges, conditions, meter or Meter()).tidy(formula, exact)
    if _length(tidy) < _length(formula) and _agree(formula, tidy, ranges, conditions):
        return tidy
    return formula


def _length(formula: Formula) -> tuple[int, int]:
    return size(formula), len(formula_text(formula))


def _pins(formula: Formula) -> int:
    return sum(is_call(node, "pin") for node in walk(formula))


class _Simplifier:
    def __init__(self, ranges: Ranges, conditions: Collection[str], meter: Meter) -> None:
        self.ranges = ranges
        self.conditions = conditions
        self.meter = meter

    def tidy(self, formula: Formula, exact: bool = False) -> Formula:
        """`exact` is set where a last-digit change could flip a test, so sums stay in order."""
        if not isinstance(formula, Call) or formula.function in ("pin", *LOOKED_UP):
            return formula
        jumps = is_condition(formula)
        divides = formula.function == "/"
        args = [
            self.tidy(arg, exact or jumps or (divides and index == 1))
            for index, arg in enumerate(self.meter.through(formula.args))
        ]
        formula = Call(formula.function, tuple(args))
        self.meter.report()
        forms: list[Formula] = [formula]
        if all(isinstance(arg, Number) for arg in args):
            forms.append(Number(float(evaluate(formula, {}, 1)[0]) + 0.0))
        if formula.function in ("min", "max"):
            forms.append(self.contenders(formula))
        elif formula.function == "abs" and bounds(args[0], self.ranges)[0] >= 0:
            forms.append(args[0])
        elif is_arithmetic(formula) and not exact:
            forms += rearrangements(formula, lambda part: is_condition(part, self.conditions))
            forms += [_by_value(formula)] if formula.function == "+" else []
            forms += [listed for form in forms if (listed := _with_lists(form)) != form]
        usable = [form for form in forms if _writable(form) and _pins(form) == _pins(formula)]
        return min(usable, key=_length, default=formula)

    def contenders(self, formula: Call) -> Formula:
        """A `min` or `max` without the arguments that cannot win."""
        kept = list(dict.fromkeys(formula.args))
        if len(kept) <= _MAX_RIVALS:
            facing = {arg: arg if formula.function == "max" else negated(arg) for arg in kept}
            limits = {arg: bounds(facing[arg], self.ranges) for arg in kept}
            names = {arg: set(reads(arg)) for arg in kept}

            def beats(a: Formula, b: Formula) -> bool:
                if limits[a][0] >= limits[b][1]:
                    return True
                if names[a] != names[b] or limits[a][0] < limits[b][0]:
                    return False
                return bounds(total([facing[a], negated(facing[b])]), self.ranges)[0] >= 0

            for arg in kept[::-1]:
                if any(beats(other, arg) for other in kept if other is not arg):
                    kept.remove(arg)
        return Call(formula.function, tuple(kept)) if len(kept) > 1 else kept[0]


def _by_value(formula: Formula) -> Formula:
    """A sum with its terms that test one text as a list of values for each amount that they add."""
    terms = list(operands(formula, "+"))
    alone: dict[str, list[Formula]] = {}
    for term in terms:
        if len(names := set(direct_reads(term))) == 1 and names <= set(reads(term)):
            alone.setdefault(names.pop(), []).append(term)
    for name, own in alone.items():
        labels, (*named, other) = _on_each_text(name, own, "+")
        lists: dict[float, list[Formula]] = {}
        for label, x in zip(labels, named, strict=True):
            lists.setdefault(significant(x - other, 12), []).append(
                call("==", Name(name), Text(label))
            )
        lists.pop(0.0, None)
        if any(len(tests) > 1 for tests in lists.values()):
            rest: list[Formula] = [x for x in terms if x not in own and not isinstance(x, Number)]
            rest[(at := terms.index(own[0])) : at] = [
                weighted(amount, call("or", *tests) if tests[1:] else tests[0])
                for amount, tests in lists.items()
            ]
            other = significant(other + sum(x.value for x in terms if isinstance(x, Number)), 12)
            terms = [*rest, *[Number(other)] * bool(other)]
    return total(terms)


def _on_each_text(
    name: str, parts: list[Formula], joint: str
) -> tuple[tuple[str, ...], list[float]]:
    """The texts that the parts name, and their value together on each, and last on any other."""
    labels = tuple(dict.fromkeys(n.value for x in parts for n in walk(x) if isinstance(n, Text)))
    if not labels:
        return (), [0.0]
    every = Words(np.arange(len(labels) + 1), labels)
    return labels, evaluate(call(joint, *parts), {name: every}, len(labels) + 1).tolist()


def _with_lists(formula: Formula) -> Formula:
    """A product with its tests of one text, such as `(x != 'a')*(x != 'b')`, as one list."""
    factors = list(operands(formula, "*"))
    for name in dict.fromkeys(reads(formula)) if len(factors) > 1 else ():
        own = [each for each in factors if set(direct_reads(each)) == {name}]
        labels, (*named, other) = _on_each_text(name, own if own[1:] else [], "*")
        levels = {*named, other} - {0.0}
        odd = [Text(label) for label, x in zip(labels, named, strict=True) if x != other]
        if len(levels) == 1 and len(odd) > 1:
            word, sign = ("and", "!=") if other else ("or", "==")
            test = call(word, *(call(sign, Name(name), text) for text in odd))
            rest = [each for each in factors if each not in own]
            numbers = [each.value for each in rest if isinstance(each, Number)]
            rest = [each for each in rest if not isinstance(each, Number)]
            return _with_lists(weighted(prod(numbers, start=levels.pop()), test, *rest))
    return formula


def _writable(formula: Formula) -> bool:
    return all(abs(n.value) <= MAX_NUMBER for n in walk(formula) if isinstance(n, Number))


def _agree(a: Formula, b: Formula, ranges: Ranges, conditions: Collection[str]) -> bool:
    """Whether both have the same value on random inputs and on the numbers that they mention."""
    rng = np.random.default_rng(zlib.crc32(formula_text(a).encode()))
    nodes = list(walk(a))
    marks = np.array([0.0, *(node.value for node in nodes if isinstance(node, Number))])
    labels = tuple(dict.fromkeys(node.value for node in nodes if isinstance(node, Text)))
    tests = [n.args for n in nodes if isinstance(n, Call) and Text in map(type, n.args)]
    texts = {arg.name for args in tests for arg in args if isinstance(arg, Name)}
    values: dict[str, Floats | Words] = {}
    timers = {timer_name(each): each.function for each in timers_in([a])}
    texts |= {name for name, function in timers.items() if function == "last"}
    conditions = {*conditions, *(name for name, function in timers.items() if function == "ever")}
    for name in dict.fromkeys(direct_reads(a)):
        if name in texts:
            values[name] = Words(rng.integers(0, len(labels) + 1, _PROBES), labels)
        elif name in conditions:
            values[name] = rng.integers(0, 2, _PROBES).astype(float)
        elif name in ranges:
            values[name] = rng.uniform(*ranges[name], _PROBES)
        else:
            spread = rng.normal(size=_PROBES) * rng.choice([0.0, 1.0, 100.0], _PROBES)
            values[name] = rng.choice(marks, _PROBES) + spread
    before, after = evaluate(a, values, _PROBES), evaluate(b, values, _PROBES)
    return bool(np.allclose(before, after, rtol=1e-9, atol=1e-9))
