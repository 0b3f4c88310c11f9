"""The lag of a log: finding it, and saying so."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from ..arrays import Ints
from ..brain.recording import Recording
from ..errors import OptionError
from ..formula.tree import Formula
from ..learners.lag import LAG_ROWS, reaction_lag
from ..logs.holdout import hold_out
from ..logs.study import Study
from ..logs.timing import in_clock_units, stretches, usual_step
from ..logs.wording import counted, shown
from .lessons import HOLDOUT, lesson_from

Lag = float | Literal["auto"]


def find_lag(
    found: Study,
    model: str = "icn",
    train: Ints | None = None,
    formulas: Mapping[str, Formula] | None = None,
    clock: str | None = None,
) -> float:
    """The lag on the training rows, which by default are those of a plain `learn`."""
    # A reward follows from the state as it really was, however late the player saw it.
    if model == "modular" or not found.outputs:
        return 0
    if train is None:
        train, _ = hold_out(found.log, found.outputs, HOLDOUT)
    # A long log has more to show, and more time to spare.
    sample = train[stretches(len(train), max(LAG_ROWS, len(train) // 40))]
    lesson = lesson_from(found, sample, formulas or {}, Recording(clock=clock))
    return in_clock_units(reaction_lag(lesson, model == "dn"), usual_step(found.log, clock))


def at_found_lag(found: Study, lag: float) -> Study:
    """A column that foretells the action from several rows before is its cause, and no leak."""
    late = found.at_lag(lag)
    is_slight = len(found.log) - len(late.log) < 1.5 * found.log.starts.sum()
    return replace(late, findings=tuple(f for f in late.findings if is_slight or f.kind != "leak"))


def lag_note(lag: float, clock: str | None = None) -> str:
    late = counted(int(lag), "row") if clock is None else f"{lag:g} by {shown(clock)}"
    return (
        f"The player reacts {late} late, so each action is paired with the state "
        f"{late} earlier (lag = {lag:g}). The NPC reacts at once. --lag 0 turns this off."
    )


def check_lag(lag: Lag, clock: str | None) -> None:
    kinds = int | np.integer if clock is None else int | float | np.number
    if lag != "auto" and not (isinstance(lag, kinds) and 0 <= lag < math.inf):
        unit = "a whole number of rows" if clock is None else "a time in the clock's units"
        raise OptionError(f"--lag is {lag!r}. Give {unit}, 0 or more, or auto.")
