"""Time in the formula language: functions of what has happened in the episode so far.

Whatever works on single states treats a timer as one more name, whose value it looks up by
`timer_name`. brain/lowering/timers.py says the same as this for one NPC, step by step.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from ..arrays import Bools, Floats, latest
from .functions import PRIMITIVES, Definition
from .lists import LIST_FUNCTIONS, OF_DIRECTIONS
from .printing import formula_key
from .tree import Call, Formula, Name

# `since`, for what has not happened yet.
NEVER = 1e30
# `last`, on the first step.
NO_ACTION_YET = "(none yet)"

TIMERS = {
    "since": Definition(("test",), "how long ago the test was last true; 1e30 before it ever is"),
    "held": Definition(("test",), "how long the test has been true without a break"),
    "ever": Definition(("test",), "true once the test has been true"),
    "change": Definition(("x",), "how fast x has changed since the last step; 0 at first"),
    "last": Definition(("column",), "the action chosen last, as in last(action) == 'jump'"),
    "lasted": Definition(("column",), "how long the action chosen last has gone on"),
}
# These name an action column, and read the NPC's own earlier choices.
OF_ACTIONS = ("last", "lasted")
# One state is not enough to work these out.
LOOKED_UP = TIMERS | LIST_FUNCTIONS | OF_DIRECTIONS


class Moments(NamedTuple):
    """Each row's time, and whether it begins an episode."""

    now: Floats
    starts: Bools

    @staticmethod
    def of_steps(starts: Bools) -> "Moments":
        rows = np.arange(len(starts))
        return Moments((rows - latest(starts)).astype(float), starts)

    @staticmethod
    def of_beginnings(rows: int) -> "Moments":
        return Moments(np.zeros(rows), np.ones(rows, dtype=bool))


def is_timer(formula: Formula) -> TypeGuard[Call]:
    return isinstance(formula, Call) and formula.function in TIMERS


@lru_cache(maxsize=4096)
def timer_name(timer: Call) -> str:
    return formula_key(timer)


def timers_in(formulas: Iterable[Formula]) -> Iterator[Call]:
    """Each timer, after those inside it."""
    for formula in formulas:
        if isinstance(formula, Call):
            yield from timers_in(formula.args)
            if formula.function in TIMERS:
                yield formula


def direct_reads(formula: Formula) -> list[str]:
    """The names that a formula looks up in one state: its timers, and not what they watch."""
    if isinstance(formula, Call):
        is_timed = formula.function in LOOKED_UP
        return (
            [timer_name(formula)]
            if is_timed
            else [n for a in formula.args for n in direct_reads(a)]
        )
    return [formula.name] if isinstance(formula, Name) else []


def as_names(formula: Formula) -> Formula:
    """With each timer as the name that its value goes by."""
    if not isinstance(formula, Call):
        return formula
    if formula.function in LOOKED_UP:
        return Name(timer_name(formula), formula.span)
    return Call(formula.function, tuple(map(as_names, formula.args)), formula.span)


def over_time(function: str, column: Any, timeline: Moments) -> Any:
    """A timer on every row. For `last` and `lasted`, the column and `last` number the actions."""
    now, starts = timeline
    if function in ("change", *OF_ACTIONS):
        before = np.roll(column, 1)
        if function == "last":
            return np.where(starts, -1, before)
        if function == "change":
            return np.where(starts, 0.0, PRIMITIVES["/"](column - before, now - np.roll(now, 1)))
        began = now[latest(starts | (column != before))]
        return np.where(starts, 0.0, now - np.roll(began, 1))
    is_true = column != 0
    if function == "held":
        return np.where(is_true, now - now[latest(starts | ~np.roll(is_true, 1))], 0.0)
    at = latest(starts | is_true)
    if function == "ever":
        return is_true[at].astype(float)
    return np.where(is_true[at], now - now[at], NEVER)
