"""How a player behaves over many games, measured from its actions alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, run_lengths
from ..logs.actions import amounts_in
from ..logs.labels import match_actions
from ..logs.log import Log
from ..logs.timing import run_starts


class Lasting(NamedTuple):
    """An action's unbroken runs: how many, and their length in steps."""

    runs: int
    mean: float
    longest: int


class Handling(NamedTuple):
    """How a number is used: its mean, its deviation, and its mean change from step to step."""

    mean: float
    spread: float
    change: float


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


def conduct_in(
    log: Log,
    actions: Mapping[str, Sequence[str]],
    outcome: Mapping[str, float] | None = None,
    amounts: Sequence[str] = (),
) -> Conduct:
    """`actions` lists all that each action column may hold."""
    starts, changed = log.starts, np.zeros(len(log), dtype=bool)
    mix, lasting = {}, {}
    for name, known in actions.items():
        taken = match_actions(log.column(name), known)
        firsts = run_starts(taken, starts)
        changed |= firsts & ~starts
        lengths, which = run_lengths(firsts), taken[firsts]
        runs = {action: lengths[which == index] for index, action in enumerate(known)}
        mix[name] = {action: float(each.sum() / len(log)) for action, each in runs.items()}
        lasting[name] = {
            action: Lasting(
                len(each), float(each.sum() / max(len(each), 1)), int(each.max(initial=0))
            )
            for action, each in runs.items()
        }
    switching = share_of_steps(changed, starts)
    handling = {}
    for name in amounts:
        values = amounts_in(log, name)
        moves = np.abs(np.diff(values))[~starts[1:]]
        changed[1:] |= np.diff(values) != 0
        handling[name] = Handling(
            float(values.mean()), float(values.std()), float(moves.sum() / max(len(moves), 1))
        )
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
