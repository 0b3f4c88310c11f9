"""The lag of a log: finding it, and saying so."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from ..brain.picks.model import Crowd
from ..brain.recording import Recording
from ..errors import OptionError
from ..learners.choices.scripts import is_scripted
from ..learners.memory.search import sharpest_lag
from ..learners.picks.lag import pick_lag
from ..learners.picks.learner import list_fields
from ..learners.player.lag import LAG_ROWS, Reaction, reaction_lag
from ..learners.training import TrainingSet
from ..logs.study import Study
from ..logs.timing import in_clock_units, stretches, usual_step
from ..logs.wording import counted, shown
from .split import Split

Lag = float | Literal["auto"]


def find_lag(found: Study) -> float:
    """The lag that a plain `learn` would start from."""
    train = np.arange(len(found.log))
    split = Split(found=found, train=train, formulas={}, recording=Recording())
    return reaction_of(with_pick_lag(split)).lag


def with_pick_lag(split: Split) -> Split:
    """Find how late the player picks: by their aim if that shows it, and else by the picks."""
    if split.given_lag is not None:
        return replace(split, pick_lag=split.given_lag)
    found, rows = split.found, split.aims.lag
    if found.shape.picks and not rows:
        training, crowd = _sample(split), Crowd(list_fields(found.log, found.shape, split.keep)[0])
        rows = max(pick_lag(training, crowd, *each) for each in found.shape.picks.items())
    lag = in_clock_units(rows, usual_step(found.log, found.lag_clock))
    return replace(split, pick_lag=max(lag, found.least_lag))


def _sample(split: Split) -> TrainingSet:
    """The stretches of play in which a lag is sought. A long log has more time to spare."""
    rows = stretches(len(split.train), max(LAG_ROWS, len(split.train) // 40))
    return replace(split.training(split.train[rows]), seed=0)


def reaction_of(split: Split, model: str = "icn") -> Reaction:
    """Find how late the player acts: by their aim if that shows it, by the very rows of the changes
    if a sharp rule times those, and else by the likeliest smooth one."""
    # A reward follows from the state as it really was, however late the player saw it.
    if model == "modular":
        return Reaction()
    if split.aims.lag or not split.found.outputs:
        return Reaction(split.pick_lag)
    training, step = _sample(split), usual_step(split.found.log, split.found.lag_clock)
    shortest, is_clear = sharpest_lag(split.episodes) if split.episodes else (None, False)
    if shortest is not None and is_clear:
        return _unless_scripted(Reaction(shortest), split, training)
    of_keys, of_amounts = (
        in_clock_units(reaction_lag(each, model == "dn"), step)
        for each in (replace(training, amounts=()), replace(training, actions=()))
    )
    found = Reaction(of_keys or of_amounts, shortest, of_amounts)
    return _unless_scripted(found, split, training)


def _unless_scripted(reaction: Reaction, split: Split, training: TrainingSet) -> Reaction:
    """No lag for a script that acts at once, but for that of a log written after each step."""
    least = split.found.least_lag
    if reaction.lag and is_scripted(training):
        reaction = Reaction()
    return reaction._replace(lag=max(reaction.lag, least), shortest=None) if least else reaction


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
