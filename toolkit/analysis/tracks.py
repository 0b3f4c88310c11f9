"""What the player and the NPC did at each moment of a log, for every kind of output."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats
from ..brain.amounts.circle import Circle, near
from ..brain.model import Brain
from ..logs.actions import amounts_in
from ..logs.lists import slot_columns
from ..logs.log import Log
from .accuracy import logged_actions
from .words import short

NOBODY = "nobody"
# An amount disagrees with the player's by more than this share of the player's spread.
_WRONG = 0.5
# An angle does so by more than this share of the circle.
_OFF_AIM = 1 / 16


class OutputTrack(NamedTuple):
    """A choice or a pick holds indexes into `labels`. An amount has none, and holds numbers."""

    labels: tuple[str, ...]
    player: NDArray[Any]
    npc: NDArray[Any]
    circle: Circle | None = None

    def spelt(self, value: float) -> str:
        return self.labels[int(value)] if self.labels else short(float(value), 3)

    def disagreements(self) -> Bools:
        if self.labels:
            return np.asarray(self.player != self.npc)
        bar = self.circle.size * _OFF_AIM if self.circle else _WRONG * self.player.std()
        return np.asarray(np.abs(near(self.player, self.npc, self.circle) - self.npc) > bar)

    def changes_from(self, old: "OutputTrack") -> Floats:
        """How far each moment has moved: 1 for another choice, and an amount's own distance."""
        if not self.labels:
            before = near(old.npc, self.npc, self.circle)
            is_rounding = np.isclose(self.npc, before, rtol=1e-9, atol=1e-12)
            return np.where(is_rounding, 0.0, np.abs(self.npc - before))
        codes = {label: code for code, label in enumerate(self.labels)}
        was = np.take([codes.get(x, -1) for x in old.labels], old.npc)
        return np.asarray(self.npc != was, dtype=float)


def tracks(brain: Brain, log: Log) -> dict[str, OutputTrack]:
    """For each output that the log has. The NPC's side is what `check` scores."""
    found = {}
    for name, chosen in brain.choose_as_logged(log).items():
        if name in log.columns:
            logged, actions = logged_actions(log.column(name), brain.decisions[name])
            found[name] = OutputTrack(actions, logged, chosen)
    for name, given in brain.gauge(log).items():
        if name in log.columns:
            found[name] = OutputTrack((), amounts_in(log, name), given, brain.analog[name].circle)
    for name, picked in brain.picked(log).items():
        if not brain.is_logged(name, log):
            continue
        among = brain.crowd.picks[name].among
        slots = list(slot_columns(log.columns, among))
        player, npc = (
            np.where(np.isin(each, slots), np.searchsorted(slots, each) + 1, 0)
            for each in (log.column(name).values, picked)
        )
        found[name] = OutputTrack(tuple(slot_name(among, x) for x in (-1, *slots)), player, npc)
    return found


def slot_name(among: str, slot: int) -> str:
    return NOBODY if slot < 0 else f"{among} {slot}"


def changed(old: dict[str, OutputTrack], new: dict[str, OutputTrack]) -> dict[str, Floats]:
    """For each output that both have, how far the NPC has moved at each moment."""
    shared = (
        name for name in new if name in old and bool(old[name].labels) == bool(new[name].labels)
    )
    return {name: new[name].changes_from(old[name]) for name in shared}


def disturbance(old: dict[str, OutputTrack], new: dict[str, OutputTrack]) -> tuple[int, float]:
    """At how many moments the NPC now does something else, and by how much in all."""
    moves = sum(changed(old, new).values(), np.zeros(1))
    return int(np.count_nonzero(moves)), float(moves.sum())


def lead_up(log: Log, at: int, most: int | None = None) -> Log:
    """The episode up to this moment as a log of its own, on which an NPC plays as on the whole.

    With `most`, only so many of its last rows.
    """
    first = int(np.flatnonzero(log.starts[: at + 1])[-1])
    rows = slice(first if most is None else max(first, at + 1 - most), at + 1)
    columns = {name: replace(each, values=each.values[rows]) for name, each in log.columns.items()}
    episodes, skipped = np.zeros(at + 1 - rows.start, dtype=np.intp), log.skipped + rows.start
    return replace(log, columns=columns, episodes=episodes, origin=None, skipped=skipped)
