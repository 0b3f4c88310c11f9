"""How a player behaves over many games, measured from its actions alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, run_lengths
from ..brain.amounts.circle import Circle, near
from ..learners.aims.angles import goes_round, possible_circles
from ..logs.actions import amounts_in
from ..logs.labels import match_actions
from ..logs.log import Log
from ..logs.timing import run_starts
from .accuracy import mean_of


class Lasting(NamedTuple):
    """An action's unbroken runs: how many, and their length in steps."""

    runs: int
    mean: float
    longest: int

    @staticmethod
    def of(lengths: Ints) -> "Lasting":
        if not len(lengths):
            return Lasting(0, 0.0, 0)
        return Lasting(len(lengths), float(lengths.mean()), int(lengths.max()))


class Handling(NamedTuple):
    """How a number is used: its mean, its deviation, and its mean change from step to step.

    An angle's all go the short way round.
    """

    mean: float
    spread: float
    change: float

    @staticmethod
    def of(values: Floats, starts: Bools, circle: Circle | None) -> "Handling":
        mean = mean_of(values, circle)
        spread = near(values, np.full(len(values), mean), circle) - mean
        moves = np.abs(near(values[1:], values[:-1], circle) - values[:-1])[~starts[1:]]
        change = moves.sum() / max(len(moves), 1)
        return Handling(mean, float(np.sqrt(np.mean(spread**2))), float(change))


@dataclass(frozen=True)
class Conduct:
    """`mix` is each action's share, by action column. `switching` is the share of steps on which
    the action changes, and `stuck` the longest run of steps on which it does not."""

    outcome: Mapping[str, float]
    mix: Mapping[str, Mapping[str, float]]
    lasting: Mapping[str, Mapping[str, Lasting]]
    switching: float
    stuck: int
    amounts: Mapping[str, Handling]


def share_of_steps(changed: Bools, starts: Bools) -> float:
    """Among the rows that follow another."""
    return float(changed.sum() / max((~starts).sum(), 1))


def circles_in(
    log: Log, amounts: Sequence[str], stated: Mapping[str, str]
) -> dict[str, Circle | None]:
    """The circle of each amount that goes round, or that --angle has `stated` to be an angle."""
    found = {}
    for name in amounts:
        values = amounts_in(log, name)
        circles = possible_circles(values, stated.get(name))
        sure = (x for x in circles if name in stated or goes_round(name, values, log.starts, x))
        found[name] = next(sure, None)
    return found


def conduct_in(
    log: Log,
    actions: Mapping[str, Sequence[str]],
    outcome: Mapping[str, float] | None = None,
    amounts: Sequence[str] = (),
    circles: Mapping[str, Circle | None] | None = None,
) -> Conduct:
    """`actions` lists all that each action column may hold. Without `circles`, the log tells."""
    starts, changed = log.starts, np.zeros(len(log), dtype=bool)
    mix, lasting = {}, {}
    for name, known in actions.items():
        taken = match_actions(log.column(name), known)
        firsts = run_starts(taken, starts)
        changed |= firsts & ~starts
        lengths, which = run_lengths(firsts), taken[firsts]
        runs = {action: lengths[which == index] for index, action in enumerate(known)}
        mix[name] = {action: float(each.sum() / len(log)) for action, each in runs.items()}
        lasting[name] = {action: Lasting.of(each) for action, each in runs.items()}
    switching = share_of_steps(changed, starts)
    handling = {}
    for name, circle in (circles or circles_in(log, amounts, {})).items():
        values = amounts_in(log, name)
        changed[1:] |= np.diff(values) != 0
        handling[name] = Handling.of(values, starts, circle)
    stuck = int(run_lengths(starts | changed).max())
    return Conduct(outcome or {}, mix, lasting, switching, stuck, handling)


def mix_distance(a: Conduct, b: Conduct) -> float:
    """Total variation: the share of actions that would have to change to make the mixes equal."""
    if not a.mix:
        return 0.0
    return fmean(
        sum(abs(share - b.mix[name][action]) for action, share in mix.items()) / 2
        for name, mix in a.mix.items()
    )
