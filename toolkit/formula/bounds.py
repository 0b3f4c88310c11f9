"""The lowest and highest value that a formula can take, by interval arithmetic."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np

from .checking import is_condition
from .functions import FUNCTIONS, PRIMITIVES, TINY
from .timers import LOOKED_UP, NEVER
from .tree import Call, Formula, Name, Number, Param, reads

Ranges = Mapping[str, tuple[float, float]]
_Interval = tuple[Any, Any]

_ANYTHING = (-np.inf, np.inf)
_INCREASING = ("+", "min", "max", "pin", "raw_exp", "raw_log", "raw_sqrt", "raw_floor")
_SWINGS = {"raw_sin": 1.0, "raw_cos": 1.0, "raw_atan2": np.pi}
_LOOKED_UP = {
    **dict.fromkeys(("ever", "nearest"), (0.0, 1.0)),
    **dict.fromkeys(("since", "held", "lasted", "count"), (0.0, NEVER)),
}
_SLICES = 256


def bounds(formula: Formula, ranges: Ranges) -> tuple[float, float]:
    """Limits that the formula never passes while each name stays in its range.

    They may be wider than the truth, never narrower. A name without a range can be anything.
    """
    intervals: dict[str, _Interval] = dict(ranges)
    names = reads(formula)
    if len(set(names)) == 1 < len(names) and names[0] in ranges:
        # Intervals forget that two reads are the same number; thin slices make that matter little.
        edges = np.linspace(*ranges[names[0]], _SLICES + 1)
        intervals[names[0]] = edges[:-1], edges[1:]
    with np.errstate(all="ignore"):
        low, high = _interval(formula, intervals)
    return float(np.min(low)), float(np.max(high))


def _interval(formula: Formula, ranges: Mapping[str, _Interval]) -> _Interval:
    if isinstance(formula, Number):
        return formula.value, formula.value
    if isinstance(formula, Param):
        return formula.minimum, formula.maximum
    if isinstance(formula, Name):
        return ranges.get(formula.name, _ANYTHING)
    if not isinstance(formula, Call):
        return _ANYTHING
    if formula.function in LOOKED_UP:
        return _LOOKED_UP.get(formula.function, _ANYTHING)
    name, args = formula.function, [_interval(arg, ranges) for arg in formula.args]
    low, high = args[0]
    if name in ("<", "<=", ">", ">="):
        ends = PRIMITIVES[name](low, args[1][1]), PRIMITIVES[name](high, args[1][0])
        return 1.0 * (ends[0] & ends[1]), 1.0 * (ends[0] | ends[1])
    if is_condition(formula):
        return 0.0, 1.0
    if name in _INCREASING:
        lows, highs = zip(*args, strict=True)
        least, most = PRIMITIVES[name](*lows), PRIMITIVES[name](*highs)
        return np.fmax(least, 0.0 if name == "raw_sqrt" else -np.inf), np.fmin(most, np.inf)
    if name in _SWINGS:
        return -_SWINGS[name], _SWINGS[name]
    if name == "if":
        return np.minimum(args[1][0], args[2][0]), np.maximum(args[1][1], args[2][1])
    if name == "neg":
        return -high, -low
    if name == "abs":
        return np.maximum(0.0, np.maximum(low, -high)), np.maximum(-low, high)
    if name == "*":
        return reduce(_product, args)
    if name == "/":
        bottom, top = np.asarray(args[1][0]), np.asarray(args[1][1])
        safe = (bottom >= TINY) | (top <= -TINY)
        least, most = _product(args[0], (1 / top, 1 / bottom))
        return np.where(safe, least, -np.inf), np.where(safe, most, np.inf)
    function = FUNCTIONS[name]
    assert function.body is not None
    return _interval(function.body, dict(zip(function.parameters, args, strict=True)))


def _product(a: _Interval, b: _Interval) -> _Interval:
    corners = [np.where((x == 0) | (y == 0), 0.0, x * y) for x in a for y in b]
    return reduce(np.minimum, corners), reduce(np.maximum, corners)
