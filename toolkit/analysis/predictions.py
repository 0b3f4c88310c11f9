"""Running a brain on log files."""

from typing import Any

from ..brain.log_reading import read_play, read_states
from ..brain.model import Brain
from ..brain.moves.model import Move
from ..logs.labels import is_released
from ..logs.lists import NOBODY, ROW, gather
from ..logs.log import Log
from ..logs.sources import Paths
from .accuracy import Score, score


def check(brain: Brain, logs: Paths) -> Score:
    """How well the brain's choices match the logged ones."""
    return score(brain, read_play(brain, logs), partly=True)


def predict(brain: Brain, logs: Paths) -> dict[str, list[Any]]:
    """For each column, the brain's action, number or pick on every row, as its exports give.

    A pick is a slot's number, or None. With a row for each candidate it is 1 or 0.
    """
    return chosen_actions(brain, read_states(brain, logs))


def chosen_actions(brain: Brain, log: Log) -> dict[str, list[Any]]:
    chosen = brain.choose(log)
    found: dict[str, list[Any]] = {
        name: [actions[index] for index in chosen[name].tolist()]
        for name, actions in brain.decisions.items()
    } | {name: each.tolist() for name, each in brain.gauge(log).items()}
    for name in brain.recording.booleans:
        found[name] = [not is_released(action) for action in found[name]]
    for name, move in brain.outputs_of(Move).items():
        if move.movement.columns:
            given, ways = {way: move.held(way) for way in move.actions}, found.pop(name)
            found |= {column: [given[way][column] for way in ways] for column in move.given}
    for name, slots in brain.picked(log).items():
        found[name] = [None if slot == NOBODY else slot for slot in slots.tolist()]
    if brain.recording.per is None:
        return found
    people = gather(log, next(iter(brain.crowd.lists)))
    order = people.fields[ROW].values.argsort()
    pairs = list(zip(people.rows[order].tolist(), people.slots[order].tolist(), strict=True))
    return {
        name: [
            int(each[row] == at) if name in brain.crowd.picks else each[row] for row, at in pairs
        ]
        for name, each in found.items()
    }
