"""What the game passes in, and what a gap in it means."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import NpcsmithError
from ..formula.evaluation import Words, repeated
from ..logs.log import HUGE, Column, Kind, Log
from ..program.states import READERS

# Stands for the values of a text column that no formula reads, since they may be people's names.
UNLISTED = "..."


@dataclass(frozen=True)
class Input:
    """A gap reads as `missing` (0 if that is None), and an infinity as `min` or `max`."""

    name: str
    kind: Kind = "number"
    min: float = -HUGE
    max: float = HUGE
    missing: float | None = None
    values: tuple[str, ...] = ()
    was: tuple[str, ...] = ()  # its names in older logs
    vector: str = ""  # what it is the x, y, z or w of
    is_delta: bool = False  # as the clock, it is the time since the last decision

    def read(self, log: Log) -> Floats | Words:
        column = log.column(self.name)
        if (column.kind == "text") == (self.kind == "text"):
            return self.filled(column)
        found = f"text such as '{column.labels[0]}'" if column.kind == "text" else "numbers"
        raise NpcsmithError(
            f"{log.source}: column `{self.name}` holds {found}, but the brain reads it as "
            f"{'text' if self.kind == 'text' else 'a ' + self.kind}. "
            "Mend the log, or the input's line under [inputs]."
        )

    def filled(self, column: Column) -> Floats | Words:
        cells = column.values
        if self.kind == "text":
            return Words(cells, column.labels)
        if self.kind == "bool":
            return np.where(np.abs(cells) > 0, 1.0, 0.0)
        if (np.abs(cells) <= HUGE).all():
            return cells
        choices = [cells > HUGE, cells < -HUGE, np.isnan(cells)]
        return np.select(choices, [self.max, self.min, self.missing or 0.0], cells)

    def read_state(self, state: Mapping[str, Any]) -> Floats | Words:
        """The input in one state, as a column of one row. None is a gap."""
        limits = (self.min, self.max, self.missing or 0.0) if self.kind == "number" else ()
        return repeated(READERS[self.reader](self.name, self.has_gaps, *limits)(state), 1)

    @property
    def reader(self) -> str:
        """The program's operation that reads it from the game's state."""
        is_padded = any(value != value.strip() for value in self.values)
        return {"number": "finite", "bool": "flag"}.get(self.kind, "word" if is_padded else "text")

    @property
    def has_gaps(self) -> bool:
        return self.missing is not None or "" in self.values
