"""The one table of functions.

A curve is defined in the formula language itself, so its entry is all that the evaluator, the
checker and every export need. Only the primitives are spelt out once per target.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from math import pi
from typing import Any

import numpy as np

from .parser import parse
from .tree import Formula

# A divisor nearer to zero than this counts as zero, so that no quotient overflows.
TINY = 1e-30
# Arithmetic levels off here. It leaves room for the longest sum, so no infinity ever meets another.
LARGEST = 1e300


def _divide(a: Any, b: Any) -> Any:
    zero = np.abs(b) < TINY
    return np.where(zero, 0.0, a / np.where(zero, 1.0, b))


def _fold(operation: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *args: reduce(operation, args)


PRIMITIVES: dict[str, Callable[..., Any]] = {
    "+": _fold(np.add),
    "*": _fold(np.multiply),
    "/": _divide,
    "neg": np.negative,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
    "and": _fold(np.logical_and),
    "or": _fold(np.logical_or),
    "not": np.logical_not,
    "min": _fold(np.minimum),
    "max": _fold(np.maximum),
    "abs": np.abs,
    "pin": lambda x: x,
    # Only for formulas that npcsmith makes: (test, then, otherwise).
    "if": np.where,
    # These are not defined alike everywhere, so only the definitions below may call them.
    "raw_exp": np.exp,
    "raw_log": np.log,
    "raw_sqrt": np.sqrt,
    "raw_sin": np.sin,
    "raw_cos": np.cos,
    "raw_atan2": np.arctan2,
    "raw_floor": np.floor,
}


@dataclass(frozen=True)
class Definition:
    parameters: tuple[str, ...]
    meaning: str
    definition: str | None = None
    takes_more: bool = False

    @cached_property
    def body(self) -> Formula | None:
        return None if self.definition is None else parse(self.definition)


def _turn(unit: str, half: float) -> Definition:
    # The limits come first in min and max, because Python then drops a NaN, which floor refuses.
    laps = f"raw_floor(max(-1e9, min(1e9, (goal - facing)/{2 * half} + 0.5)))"
    return Definition(
        ("facing", "goal"),
        f"the short way round from facing to goal, in {unit}",
        f"clamp(goal - facing - {2 * half}*{laps}, -{half}, {half})",
    )


FUNCTIONS: dict[str, Definition] = {
    "rise": Definition(
        ("x", "start", "finish"),
        "0 at start, climbing in a line to 1 at finish",
        "clamp((x - start)/(finish - start), 0, 1)",
    ),
    "fall": Definition(
        ("x", "start", "finish"),
        "1 at start, dropping in a line to 0 at finish",
        "clamp((finish - x)/(finish - start), 0, 1)",
    ),
    "band": Definition(
        ("x", "low", "high"), "1 from low to high, else 0", "low <= x and x <= high"
    ),
    "logistic": Definition(
        ("x", "middle", "width"),
        "an S from 0 to 1 that passes 0.5 at middle",
        "1/(1 + exp((middle - x)/width))",
    ),
    "decay": Definition(
        ("x", "start", "scale"),
        "1 up to start, then 63% less with each step of scale",
        "exp(-max(x - start, 0)/scale)",
    ),
    "log_rise": Definition(
        ("x", "start", "scale"),
        "0 up to start, then ever slower growth: log(1 + (x - start)/scale)",
        "log(1 + max(x - start, 0)/scale)",
    ),
    "min": Definition(("a", "b"), "the smallest", takes_more=True),
    "max": Definition(("a", "b"), "the largest", takes_more=True),
    "abs": Definition(("x",), "x without its sign"),
    "sign": Definition(("x",), "1 above 0, -1 below it, else 0", "(x > 0) - (x < 0)"),
    "clamp": Definition(("x", "low", "high"), "x, kept from low to high", "min(max(x, low), high)"),
    "dead_zone": Definition(
        ("x", "width"), "0 within width of 0, and growing from there", "x - clamp(x, -width, width)"
    ),
    "cut_off": Definition(("x", "width"), "0 within width of 0, else x", "x*(abs(x) > width)"),
    "hypot": Definition(("x", "y"), "the length of a 2-D vector", "raw_sqrt(x*x + y*y)"),
    "hypot3": Definition(
        ("x", "y", "z"), "the length of a 3-D vector", "raw_sqrt(x*x + y*y + z*z)"
    ),
    "sqrt": Definition(("x",), "the square root; 0 below 0", "raw_sqrt(max(x, 0))"),
    "exp": Definition(("x",), "the exponential, level past x = 60", "raw_exp(min(x, 60))"),
    "log": Definition(("x",), "the natural logarithm, level below 1e-9", "raw_log(max(x, 1e-9))"),
    "tanh": Definition(("x",), "an S from -1 to 1", "2/(1 + exp(-2*x)) - 1"),
    "sin": Definition(("x",), "the sine of x radians", "raw_sin(clamp(x, -1e9, 1e9))"),
    "cos": Definition(("x",), "the cosine of x radians", "raw_cos(clamp(x, -1e9, 1e9))"),
    # Adding 0 turns -0 into 0, which would decide between -pi and pi. Mono drops a plain `+ 0`.
    "atan2": Definition(
        ("y", "x"), "the angle of (x, y), in radians", "raw_atan2(y + abs(0), x + abs(0))"
    ),
    "turn_rad": _turn("radians: -pi to pi", pi),
    "sin_deg": Definition(("x",), "the sine of x degrees", f"sin(x*{pi}/180)"),
    "cos_deg": Definition(("x",), "the cosine of x degrees", f"cos(x*{pi}/180)"),
    "atan2_deg": Definition(("y", "x"), "the angle of (x, y), in degrees", f"atan2(y, x)/{pi}*180"),
    "turn_deg": _turn("degrees: -180 to 180", 180),
    "pin": Definition(("x",), "x itself, which `refit` and `simplify` leave as written"),
}

# The curves that take an input, a place on its axis, and a length along that.
WITH_WIDTHS = tuple(n for n, x in FUNCTIONS.items() if x.parameters[2:] in (("width",), ("scale",)))
