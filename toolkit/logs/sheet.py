"""All the files of a log as one sheet of untyped cells, which knows where each row came from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..errors import NpcsmithError
from .rows import read_table
from .sources import Paths, as_list, find_files, read_text
from .table import Table
from .vectors import split_vectors
from .wording import counted, listed


@dataclass(frozen=True)
class Sheet:
    source: str
    tables: list[Table]
    vectors: dict[str, list[str]]  # the columns into which each vector was split
    warnings: list[str]

    @property
    def names(self) -> list[str]:
        return list(self.tables[0].columns)

    def files(self) -> Ints:
        """The number of each row's file."""
        return np.repeat(np.arange(len(self.tables)), [len(t.lines) for t in self.tables])

    def place(self, row: int) -> str:
        for table in self.tables:
            if row < len(table.lines):
                break
            row -= len(table.lines)
        return f"{table.source}, line {table.lines[row]}"


def read_sheet(paths: Paths, columns: Sequence[str] | None) -> Sheet:
    given = as_list(paths)
    source = given[0] + (f" and {counted(len(given) - 1, 'other')}" if given[1:] else "")
    warnings: list[str] = []
    tables: list[Table] = []
    vectors: dict[str, list[str]] = {}
    for path in find_files(given, warnings):
        table = read_table(read_text(path), path, columns or None, warnings)
        if table is None:
            warnings.append(f"{path}: skipped this file, which holds no rows.")
            continue
        tables.append(split_vectors(table, vectors))
        _check_same_columns(tables[0], tables[-1])
    if not tables or not tables[0].columns:
        raise NpcsmithError(
            f"{source}: the log is empty. It needs a header, then a row for each decision."
        )
    return Sheet(source, tables, vectors, warnings)


def _check_same_columns(first: Table, other: Table) -> None:
    lacks = [name for name in first.columns if name not in other.columns]
    adds = [name for name in other.columns if name not in first.columns]
    if lacks or adds:
        parts = [f"{verb} {listed(n)}" for verb, n in (("lacks", lacks), ("adds", adds)) if n]
        raise NpcsmithError(
            f"{other.source}: its header has different columns than {first.source}: it "
            f"{' and '.join(parts)}. Give the files the same columns, or use them separately."
        )
