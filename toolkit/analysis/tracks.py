"""What the player and the NPC did at each moment of a log, for every kind of output."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools
from ..brain.model import Brain
from ..logs.actions import amounts_in
from ..logs.lists import slot_columns
from ..logs.log import Log
from .accuracy import logged_actions
from .words import short

# The rows before a moment that are played again to ask about it.
LEAD_UP = 2000
NOBODY = "nobody"
# Amounts differ by more than these shares of the player's spread: from the player's, and from
# another brain's.
_WRONG, _MOVED = 0.5, 0.05


class OutputTrack(NamedTuple):
    """A choice or a pick holds indexes into `labels`. An amount has none, and holds numbers."""

    labels: tuple[str, ...]
    player: NDArray[Any]
    npc: NDArray[Any]

    def spelt(self, value: float) -> str:
        return self.labels[int(value)] if self.labels else short(float(value), 3)

    def disagreements(self) -> Bools:
        if self.labels:
            return np.asarray(self.player != self.npc)
        return np.asarray(np.abs(self.player - self.npc) > _WRONG * self.player.std())

    def changes_from(self, old: "OutputTrack") -> Bools:
        if not self.labels:
            return np.asarray(np.abs(self.npc - old.npc) > _MOVED * self.player.std())
        codes = {label: code for code, label in enumerate(self.labels)}
        return np.asarray(self.npc != np.take([codes.get(x, -1) for x in old.labels], old.npc))


def tracks(brain: Brain, log: Log) -> dict[str, OutputTrack]:
    """The NPC's side is what `check` scores."""
    found = {}
    for name, chosen in brain.choose_as_logged(log).items():
        logged, actions = logged_actions(log.column(name), brain.decisions[name])
        found[name] = OutputTrack(actions, logged, chosen)
    for name, given in brain.gauge(log).items():
        found[name] = OutputTrack((), amounts_in(log, name), given)
    for name, picked in brain.picked(log).items():
        among = brain.crowd.picks[name].among
        slots = list(slot_columns(log.columns, among))
        sides = (
            np.where(np.isin(each, slots), np.searchsorted(slots, each) + 1, 0)
            for each in (log.column(name).values, picked)
        )
        found[name] = OutputTrack((NOBODY, *(slot_name(among, slot) for slot in slots)), *sides)
    return found


def slot_name(among: str, slot: int) -> str:
    return f"{among} {slot}"


def changed(old: dict[str, OutputTrack], new: dict[str, OutputTrack]) -> dict[str, Bools]:
    """For each output that both have, the moments at which the NPC now does something else."""
    shared = (
        name for name in new if name in old and bool(old[name].labels) == bool(new[name].labels)
    )
    return {name: new[name].changes_from(old[name]) for name in shared}


def lead_up(brain: Brain, log: Log, at: int) -> Log:
    """A log of its own that ends at this moment, with as much of the episode as the brain needs."""
    rows = np.arange(max(at + 1 - (LEAD_UP if brain.remembers else 1), 0), at + 1)
    rows = rows[log.episodes[rows] == log.episodes[at]]
    columns = {name: replace(each, values=each.values[rows]) for name, each in log.columns.items()}
    return replace(log, columns=columns, episodes=np.zeros(len(rows), dtype=np.intp), origin=None)
