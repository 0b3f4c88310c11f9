"""Running a brain on log files."""

from typing import Any

from ..brain.log_reading import read_play, read_states
from ..brain.model import Brain
from ..logs.log import Log
from ..logs.sources import Paths
from .accuracy import Score, score


def check(brain: Brain, logs: Paths) -> Score:
    """How well the brain's choices match the logged ones."""
    return score(brain, read_play(brain, logs))


def predict(brain: Brain, logs: Paths) -> dict[str, list[Any]]:
    """For each column, the brain's action or number on every row, as its exports would give."""
    return chosen_actions(brain, read_states(brain, logs))


def chosen_actions(brain: Brain, log: Log) -> dict[str, list[Any]]:
    chosen = brain.choose(log)
    return {
        name: [actions[index] for index in chosen[name].tolist()]
        for name, actions in brain.decisions.items()
    } | {name: each.tolist() for name, each in brain.gauge(log).items()}
