"""A choice that a transition table makes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...program.types import Options
from ..outputs import Choice
from .parts import START, Table


@dataclass(frozen=True, eq=False)
class TableChoice(Choice):
    """`columns` are its own state and then what its rows ask about.

    For every column of the brain, `codes` numbers its values and `sizes` says how many can occur.
    """

    table: Table
    columns: tuple[str, ...]
    codes: Mapping[str, Mapping[str, int]]
    sizes: Mapping[str, int]
    asked: frozenset[str]

    @property
    def deciders(self) -> set[str]:
        """What any of the brain's tables asks about, since each may read the others' actions."""
        return set(self.asked)

    @property
    def options(self) -> Options:
        return replace(super().options, start=None if START in self.actions else START)

    @property
    def remembers(self) -> bool:
        return self.table.stays or self.name in self.asked

    def patterns(self, columns: Sequence[str]) -> list[dict[int, int]]:
        """Each row's conditions, as a code for each place in `columns`."""
        place = {name: at for at, name in enumerate(columns)}
        return [
            {place[name]: self.codes[name][value] for name, value in row.when.items()}
            for row in self.table.rows
        ]
