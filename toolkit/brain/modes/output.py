"""An output that may be worked out differently in each mode."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Generic, TypeVar

import numpy as np

from ...arrays import Bools
from ...formula.evaluation import Values, Words
from ..outputs import FormulaKey, Output

Part = TypeVar("Part")


@dataclass(frozen=True, eq=False, kw_only=True)
class Modal(Output, Generic[Part]):
    """Some modes have their `own` formulas for it. None stands for those that serve the others.

    `mode` is the present mode's name in `values`.
    """

    section: ClassVar[str]

    own: Mapping[str, Part] = field(default_factory=dict)
    modes: tuple[str, ...] = ()
    mode: str = ""

    def key(self, mode: str | None) -> FormulaKey:
        return (*(() if mode is None else ("modes", mode)), self.section, self.name)

    def in_force(self, mode: str | None, values: Values, rows: int) -> Bools:
        """The rows on which a mode's formulas count. A state that names none is in the first."""
        column = values.get(self.mode)
        if not (self.own and isinstance(column, Words)):
            column = Words(np.zeros(rows, dtype=np.intp), self.modes[:1] or ("",))
        counts = [name == mode if name in self.own else mode is None for name in column.labels]
        return np.array(counts)[column.codes]
