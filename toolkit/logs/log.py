"""A gameplay log in memory: typed columns, and the episode of each row."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Ints
from ..errors import NpcsmithError, suggest
from .wording import shown

Kind = Literal["number", "bool", "text"]

# Games write float.MaxValue for "nothing in sight", so numbers past this count as infinite.
HUGE = 1e30
AXES = ("_x", "_y", "_z", "_w")
# What the recorders add to each row. They are inputs only on request.
STAMPS = ("recorded_frame", "recorded_time")


def no_such_column(source: str, name: str, known: Iterable[str]) -> NpcsmithError:
    names = [*known]
    if (bare := name.rpartition(":")[0]) in names:
        fix = f"Only `recorder` takes a type, so write {shown(bare)}."
    elif all(each.strip() in names for each in name.split(",")) and "," in name:
        fix = "For several columns, repeat the option."
    else:
        fix = suggest(name, names)
    return NpcsmithError(f"{source}: there is no column `{name}`. {fix}")


@dataclass(frozen=True)
class Column:
    """Numbers and booleans are float64, with NaN for a gap. Text is an index into `labels`."""

    name: str
    kind: Kind
    values: NDArray[Any]
    labels: tuple[str, ...] = ()
    vector: str = ""  # the logged column of which this is an axis

    @staticmethod
    def of(name: str, cells: Sequence[Any] | NDArray[Any]) -> "Column":
        """A column of Python or numpy values that all have one type."""
        array = np.asarray(cells)
        if array.dtype.kind in "UO":
            return coded(array.tolist(), name)
        return Column(name, "bool" if array.dtype.kind == "b" else "number", array.astype(float))

    def as_choice(self) -> "Column":
        """An action column as a few named actions, which for an amount are its rough levels."""
        if self.kind == "text":
            return self
        cuts = self.values.mean() + self.values.std() * np.array([-0.5, 0.5])
        seen, codes = np.unique(np.searchsorted(cuts, self.values), return_inverse=True)
        return Column(self.name, "text", codes, tuple(("low", "middling", "high")[i] for i in seen))

    def as_text(self) -> "Column":
        """The column with a label for each distinct value. A gap is the empty label."""
        if self.kind == "text":
            return self
        values, codes = np.unique(self.values, return_inverse=True)
        labels = ("" if np.isnan(v) else repr(v).removesuffix(".0") for v in values.tolist())
        return Column(self.name, "text", codes, tuple(labels))


def coded(cells: Sequence[str], name: str = "") -> Column:
    index: dict[str, int] = {}
    codes = [index.setdefault(cell, len(index)) for cell in cells]
    return Column(name, "text", np.array(codes, dtype=np.intp), tuple(index))


@dataclass(frozen=True)
class Log:
    """Rows in file order. `episodes` numbers each row's episode; an episode's rows are adjacent."""

    columns: Mapping[str, Column]
    episodes: Ints
    source: str = "the log"
    warnings: tuple[str, ...] = field(default=())
    unread: tuple[str, ...] = ()  # columns of the file that nobody asked for
    # The log that these rows were taken from, and their places in it.
    origin: tuple["Log", Ints] | None = field(default=None, repr=False, compare=False)
    # The rows that a play of the whole log has had before these, each with its random number.
    skipped: int = 0
    # Each list that `lists.gather` has been asked for. A changed copy of the log starts afresh.
    gathered: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @staticmethod
    def of(cells: Mapping[str, Any], episodes: Sequence[int] | Ints | None = None) -> "Log":
        columns = {name: Column.of(name, values) for name, values in cells.items()}
        if episodes is None:
            episodes = np.zeros(len(next(iter(columns.values())).values), dtype=np.intp)
        return Log(columns, np.asarray(episodes, dtype=np.intp))

    def __len__(self) -> int:
        return len(self.episodes)

    def column(self, name: str) -> Column:
        if name not in self.columns:
            raise no_such_column(self.source, name, [*self.columns, *self.unread])
        return self.columns[name]

    @property
    def starts(self) -> Bools:
        """True on the first row of each episode."""
        first = np.ones(len(self), dtype=bool)
        first[1:] = self.episodes[1:] != self.episodes[:-1]
        return first

    @property
    def opens(self) -> Bools:
        """True where play really starts, and not just where these rows were cut from it."""
        return self.starts if self.origin is None else self.origin[0].opens[self.origin[1]]

    def previous(self, name: str) -> Ints:
        """A text column's code on the row before in the whole log; -1 where play really starts."""
        if self.origin is not None:
            whole, rows = self.origin
            return whole.previous(name)[rows]
        return np.where(self.starts, -1, np.roll(self.column(name).as_text().values, 1))

    def take(self, rows: Ints) -> "Log":
        """These rows. A jump starts a new episode, since the row before is no longer its past."""
        first = self.starts[rows]
        first[1:] |= np.diff(rows) != 1
        first[:1] = True
        columns = {name: replace(c, values=c.values[rows]) for name, c in self.columns.items()}
        return replace(self, columns=columns, episodes=np.cumsum(first) - 1, origin=(self, rows))
