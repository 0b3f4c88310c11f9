"""Lining up cells of text in columns."""

from collections.abc import Container, Sequence
from functools import cache


def padded(lines: Sequence[Sequence[str]], right: Container[int] = ()) -> list[list[str]]:
    """Cells with spaces added, so that each column has one width on screen.

    The columns whose places are in `right` are aligned right, and the others left.
    """
    from rich.cells import cell_len

    length = cache(cell_len)
    widths = [max(map(length, column)) for column in zip(*lines, strict=True)]

    def pad(at: int, cell: str) -> str:
        gap = " " * (widths[at] - length(cell))
        return gap + cell if at in right else cell + gap

    return [[pad(at, cell) for at, cell in enumerate(line)] for line in lines]
