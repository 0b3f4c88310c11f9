"""The parts of a transition table: rows, bands and remembered lessons."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints
from ...formula.printing import number_text

ANY = "any"
# The state before an episode's first action, where no action's own state will do.
START = "(start)"
# The fallback that repeats the last action.
STAY = "(stay)"
# In the lessons, the value of a column that the table did not read yet.
UNKNOWN = "(unknown)"
TRUTHS = ("false", "true")


@dataclass(frozen=True)
class Bands:
    """A number's named ranges. A value at a cut belongs to the band above it."""

    names: tuple[str, ...]
    cuts: tuple[float, ...]

    def of(self, values: Floats) -> Ints:
        return np.searchsorted(self.cuts, values, side="right")

    def meanings(self) -> dict[str, str]:
        cuts = [number_text(cut) for cut in self.cuts]
        inner = [f"{low} to under {high}" for low, high in pairwise(cuts)]
        return dict(
            zip(self.names, [f"under {cuts[0]}", *inner, f"{cuts[-1]} and up"], strict=True)
        )


@dataclass(frozen=True)
class Row:
    """`when` holds a value for each column that matters. The state stands under its table's name.

    Of the `taught` lessons that this row decides, `agreed` chose `next`. `contested` names
    another action that many of the rest chose.
    """

    when: Mapping[str, str]
    next: str
    taught: int = 0
    agreed: int = 0
    contested: str | None = None
    pinned: bool = False

    @property
    def record(self) -> str:
        """How it came to be, without any name of the designer's."""
        taught = self.taught and f"taught {self.taught}, {self.agreed / self.taught:.0%} agreed"
        marks = [taught, self.contested is not None and "contested", self.pinned and "pinned"]
        return ", ".join(mark for mark in marks if mark)


@dataclass(frozen=True)
class Lessons:
    """How often each action was taught in each context, a context being a value per column.

    `logs` has a fingerprint of each log that was taught, and `cuts` each number's cut points then.
    """

    columns: tuple[str, ...] = ()
    counts: Mapping[tuple[str, ...], Mapping[str, int]] = field(default_factory=dict)
    logs: tuple[str, ...] = ()
    cuts: Mapping[str, tuple[float, ...]] = field(default_factory=dict)

    @property
    def total(self) -> int:
        return sum(sum(votes.values()) for votes in self.counts.values())


@dataclass(frozen=True)
class Table:
    """One action column's automaton. Its state is the action that it chose last."""

    actions: tuple[str, ...]
    start: str
    fallback: str
    rows: tuple[Row, ...]
    lessons: Lessons = Lessons()

    @property
    def states(self) -> tuple[str, ...]:
        """Every name that a state may have, in the order of their codes."""
        return self.actions if START in self.actions else (*self.actions, START)

    @property
    def has_own_start(self) -> bool:
        return self.start not in self.actions

    @property
    def stays(self) -> bool:
        return self.fallback not in self.actions

    def otherwise(self, state: int) -> int:
        """The action where no row matches. Before any action, to stay is to take the first."""
        if not self.stays:
            return self.actions.index(self.fallback)
        return state if 0 <= state < len(self.actions) else 0


def rival_of(votes: Mapping[str, int], chosen: str) -> str | None:
    """The strongest other action, if it was taught at least a third as often as the chosen one."""
    others = {action: count for action, count in votes.items() if action != chosen and count}
    rival = max(others, key=others.__getitem__, default=None)
    return rival if rival is not None and 3 * others[rival] >= votes.get(chosen, 0) else None
