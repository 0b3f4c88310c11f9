"""One file as named columns of untyped cells."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from ..arrays import Ints

# A column is kept as a few long strings with this between the cells, since a string for each
# cell would take ten times the memory. No log holds the character.
JOINT = "\0"
Blocks = list[str]


def unpacked(blocks: Blocks) -> Iterator[str]:
    return chain.from_iterable(block.split(JOINT) for block in blocks)


@dataclass(frozen=True)
class Table:
    source: str
    separator: str
    columns: dict[str, Blocks]
    lines: Ints
