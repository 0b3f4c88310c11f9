"""One file's columns as they are read: blocks of numbers, and blocks of text as spelt."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import nan

import numpy as np

from ..arrays import Floats, Ints
from .formats.layout import Delimited
from .log import Column, coded
from .numbers import swap_marks
from .spelling import GAPS, NULL, to_number

Blocks = list[Column]


@dataclass
class LogFile:
    """A file, or a sheet of one."""

    table: Delimited
    mark: str  # the decimal mark, or "" if the file has not shown it
    lines: Ints  # of each row
    columns: dict[str, Blocks]
    vectors: dict[str, list[str]] = field(default_factory=dict)  # the columns that each became
    lists: list[str] = field(default_factory=list)  # those that a recorder wrote whole

    @property
    def source(self) -> str:
        return self.table.source

    def place(self, row: int) -> str:
        return self.table.place(self.lines[row])


def joined(name: str, blocks: Blocks) -> Column:
    """Blocks of text as one column."""
    every = coded([label for block in blocks for label in block.labels])
    codes = np.split(
        every.values.astype(np.int32), np.cumsum([len(block.labels) for block in blocks])
    )
    parts = [code[block.values] for code, block in zip(codes, blocks, strict=False)]
    return Column(name, "text", np.concatenate(parts, dtype=np.intp), every.labels)


def empty_block(rows: int) -> Column:
    return Column("", "text", np.broadcast_to(0, rows), ("",))


def has_words(block: Column) -> bool:
    return any(label.lower() not in GAPS for label in block.labels)


def is_empty(blocks: Blocks) -> bool:
    return all(block.labels and not has_words(block) for block in blocks)


def first_words(blocks: Blocks) -> list[str]:
    """The first cells that are no gaps, which show what form a column has."""
    block = next(filter(has_words, blocks), blocks[0])
    return [label for label in block.labels[:200] if label.lower() not in GAPS]


def stored(block: Column, mark: str, keeps_text: bool) -> Column:
    """A block as it is kept: as numbers, if it holds nothing else but gaps."""
    if not keeps_text and has_words(block):
        with suppress(ValueError):
            return Column("", "number", _numbers(block.labels, mark)[block.values])
    if NULL in block.labels:
        return replace(block, labels=tuple("" if x == NULL else x for x in block.labels))
    return block


def _numbers(cells: Sequence[str], mark: str) -> Floats:
    text = "\0".join(cells)
    cells = swap_marks(text, mark).split("\0") if mark == "," else cells
    if "_" not in text:
        with suppress(ValueError):
            return np.array([float(cell) if cell else nan for cell in cells])
    return np.fromiter(map(to_number, cells), float)
