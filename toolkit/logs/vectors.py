"""Vectors, such as Unity's (1.0, 2.0, 3.0), as one column for each axis."""

import re
from dataclasses import replace
from itertools import islice

from ..errors import NpcsmithError
from .spelling import GAPS, read_number
from .table import JOINT, Blocks, Table, unpacked
from .wording import shown

_AXIS = r"([-+]?\d[\d.]*(?:[eE][-+]?\d+)?)"
_LIST = rf"{_AXIS}, {_AXIS}(?:, {_AXIS})?"
# As pygame, System.Numerics, Defold, Roblox and Unreal print them.
_NOTATIONS = [
    re.compile(pattern)
    for pattern in (
        rf"\[{_LIST}\]",
        rf"<{_LIST}>",
        rf"vmath\.vector3\({_LIST}\)",
        _LIST,
        rf"X={_AXIS} Y={_AXIS}(?: Z={_AXIS})?",
    )
]


def split_vectors(table: Table, vectors: dict[str, list[str]]) -> Table:
    """Notes in `vectors` the columns that each vector became."""
    columns: dict[str, Blocks] = {}
    for name, blocks in table.columns.items():
        bracketed = _in_round_brackets(blocks)
        size = _size(bracketed)
        if not size:
            columns[name] = blocks
            continue
        vectors[name] = [f"{name}_{axis}" for axis in "xyzw"[:size]]
        parts = zip(*(_split(block, size) for block in bracketed), strict=True)
        for axis, part in zip(vectors[name], parts, strict=True):
            if axis in table.columns:
                raise NpcsmithError(
                    f"{table.source}: the vector {shown(name)} needs the name {shown(axis)}, "
                    "which another column has. Rename one of them in the header."
                )
            columns[axis] = list(part)
    return replace(table, columns=columns)


def _in_round_brackets(blocks: Blocks) -> Blocks:
    """A column in Unity's notation, if its first values all have one size in another engine's.

    A list of pressed buttons looks much the same, but its length varies.
    """
    if not any(" " in block for block in blocks):
        return blocks
    cells = (cell.strip() for cell in unpacked(blocks))
    first = list(islice((cell for cell in cells if cell.lower() not in GAPS), 200))
    for notation in _NOTATIONS:
        sizes = {found and found.lastindex for found in map(notation.fullmatch, first)}
        if sizes in ({2}, {3}):
            return [
                JOINT.join(_respelt(cell, notation) for cell in block.split(JOINT))
                for block in blocks
            ]
    return blocks


def _respelt(cell: str, notation: re.Pattern[str]) -> str:
    found = notation.fullmatch(cell.strip())
    return f"({', '.join(filter(None, found.groups()))})" if found else cell


def _axes(cell: str) -> list[str]:
    cell = cell.strip()
    if not (cell.startswith("(") and cell.endswith(")")):
        return []
    # With decimal commas, only the space tells the axes apart: (1,5, 2,0).
    return cell[1:-1].split(", " if ", " in cell else ",")


def _size(blocks: Blocks) -> int:
    """How many axes the column's first value has, or 0 if it is no vector."""
    if not any("(" in block for block in blocks):
        return 0
    axes = _axes(next(cell for cell in unpacked(blocks) if "(" in cell))
    numbers = all(read_number(axis.replace(",", ".")) is not None for axis in axes)
    return len(axes) if numbers and 2 <= len(axes) <= 4 else 0


def _split(block: str, size: int) -> list[str]:
    """A cell that is no such vector goes whole into each axis, to be a gap or a stray word."""
    count, flat = block.count(JOINT) + 1, block.replace(JOINT, ", ").split(", ")
    axes = [JOINT.join(flat[axis::size]) for axis in range(size)]
    if len(flat) == count * size and axes[0].count("(") == axes[-1].count(")") == count:
        return [axes[0].replace("(", ""), *axes[1:-1], axes[-1].replace(")", "")]
    rows = [a if len(a := _axes(cell)) == size else [cell] * size for cell in block.split(JOINT)]
    return [JOINT.join(cells) for cells in zip(*rows, strict=True)]
