"""Running a brain on log files."""

from ..brain.log_reading import read_play, read_states
from ..brain.model import Brain
from ..logs.log import Log
from ..logs.sources import Paths
from .accuracy import Score, score


def check(brain: Brain, logs: Paths) -> Score:
    """How well the brain's choices match the logged ones."""
    return score(brain, read_play(brain, logs))


def predict(brain: Brain, logs: Paths) -> dict[str, list[str]]:
    """For each action column, the brain's action on every row, as its exports would choose."""
    return chosen_actions(brain, read_states(brain, logs))


def chosen_actions(brain: Brain, log: Log) -> dict[str, list[str]]:
    chosen = brain.choose(log)
    return {
        name: [actions[index] for index in chosen[name].tolist()]
        for name, actions in brain.decisions.items()
    }
