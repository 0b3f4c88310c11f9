"""One file's columns as they are read: blocks of numbers, and blocks of text as spelt."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats, Ints
from ..errors import NpcsmithError
from .formats.even_rows import even_rows
from .formats.layout import Delimited
from .log import Column, coded
from .numbers import swap_marks
from .spelling import GAPS, NULL, to_number
from .vectors import Notation, find_notation
from .wording import shown

Blocks = list[Column]

_GAP_WORDS = frozenset(GAPS) - {""}
_VECTOR_GAPS = frozenset(["", NULL, "null"])


def joined(name: str, blocks: Blocks) -> Column:
    """Blocks of text as one column."""
    every = coded([label for block in blocks for label in block.labels])
    codes = np.split(
        every.values.astype(np.int32), np.cumsum([len(block.labels) for block in blocks])
    )
    parts = [code[block.values] for code, block in zip(codes, blocks, strict=False)]
    return Column(name, "text", np.concatenate(parts, dtype=np.intp), every.labels)


def has_words(block: Column) -> bool:
    return any(label.lower() not in GAPS for label in block.labels)


def _numbers(cells: Sequence[str], mark: str) -> Floats:
    text = swap_marks("\0".join(cells), mark)
    if "_" not in text:
        with suppress(ValueError):
            return np.fromiter(map(float, text.split("\0")), float)
    return np.fromiter(map(to_number, text.split("\0")), float)


def _plain_axes(block: Column, notation: Notation, mark: str) -> Blocks | None:
    """The quick way, for a block that holds only gaps and vectors of plain numbers."""
    cells, axes = block.labels, len(notation.axes)
    gaps = _VECTOR_GAPS.intersection(cells)
    if len(cells) <= len(gaps) + 1:
        return None
    if gaps:
        cells = tuple("nan".join(notation.frame) if cell in gaps else cell for cell in cells)
    text = notation.unframed(cells)
    parts = even_rows(text, len(cells), ";", mark, [True] * axes) if text else None
    if parts is None or any(np.isnan(part.values).sum() != len(gaps) for part in parts):
        return None
    return [replace(part, values=part.values[block.values]) for part in parts]


class Cells:
    """Collects a column of a file. A vector becomes a part for each axis, unless it is `whole`."""

    def __init__(self, name: str, as_text: bool, whole: bool) -> None:
        self.name, self._as_text, self._may_split = name, as_text, not whole
        self.parts: dict[str, Blocks] = {name: []}
        self.notation: Notation | None = None
        self.is_plain = False  # whether the latest rows hold only numbers and empty cells

    def numbers(self, cells: Sequence[str]) -> Column | None:
        """The quick way to a block, if these cells hold plain numbers and perhaps gaps."""
        if not self._as_text and any(cells) and "_" not in "".join(cells):
            with suppress(ValueError):
                return Column(self.name, "number", np.array([float(x or "nan") for x in cells]))
        return None

    def add(self, block: Column, mark: str) -> None:
        if self._may_split and has_words(block):
            self._may_split, self.notation = False, find_notation(block.labels)
            if self.notation:
                so_far = self.parts[self.name]
                self.parts = {f"{self.name}_{axis}": [*so_far] for axis in self.notation.axes}
        parts = [block]
        if self.notation:
            quick = None if self._as_text else _plain_axes(block, self.notation, mark)
            parts = quick or self.notation.split(block)
        for blocks, part in zip(self.parts.values(), parts, strict=True):
            if not self._as_text and has_words(part):
                with suppress(ValueError):
                    part = Column(part.name, "number", _numbers(part.labels, mark)[part.values])
            if NULL in part.labels:
                part = replace(part, labels=tuple("" if x == NULL else x for x in part.labels))
            blocks.append(part)
        if len(block.values) > 1:
            worded = self.notation or not _GAP_WORDS.isdisjoint(map(str.lower, block.labels))
            self.is_plain = part.kind == "number" and not worded

    def examples(self) -> set[str]:
        """Every word in the column, and some of its numbers."""
        blocks = next(iter(self.parts.values()))
        words = {label for block in blocks for label in block.labels}
        numbers = (replace(b, values=np.unique(b.values)[[0, -1]]) for b in blocks if not b.labels)
        return words.union(*(block.as_text().labels for block in numbers))


@dataclass
class LogFile:
    """A file, or a sheet of one."""

    table: Delimited
    mark: str  # the decimal mark, or "" if the file has not shown it
    lines: Ints  # of each row
    columns: dict[str, Blocks] = field(default_factory=dict)
    vectors: dict[str, list[str]] = field(default_factory=dict)  # the columns that each became
    lists: list[str] = field(default_factory=list)  # those that a recorder wrote whole

    @property
    def source(self) -> str:
        return self.table.source

    def place(self, row: int) -> str:
        return self.table.place(self.lines[row])

    def add(self, cells: Cells, taken: Collection[str]) -> None:
        if cells.name not in cells.parts:
            self.vectors[cells.name] = list(cells.parts)
            for axis in filter(taken.__contains__, cells.parts):
                raise NpcsmithError(
                    f"{self.source}: the vector {shown(cells.name)} needs the name {shown(axis)}, "
                    "which another column has. Rename one of them in the header."
                )
        self.columns |= cells.parts
