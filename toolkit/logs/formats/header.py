"""The names of the columns, and the ways in which a header goes wrong."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ...errors import NpcsmithError
from ..limits import check_size
from ..spelling import is_number, is_value
from ..wording import shown

DECIMAL_COMMA_FIX = (
    "the comma is both separator and decimal mark, the numbers cannot be told apart: record again "
    "with semicolons between the cells, or with decimal points (in C#, InvariantCulture)."
)


def read_header(names: list[str], below: list[list[str]], place: str) -> list[str]:
    while names and not names[-1]:
        names.pop()
    widths = Counter(map(len, below))
    if _is_play(names, below):
        if len(widths) > 1 and all(map(may_have_decimal_commas, below)):
            raise NpcsmithError(
                f"{place}: there is no header, and the rows have from {min(widths)} to "
                f"{max(widths)} cells. Add a header. If {DECIMAL_COMMA_FIX}"
            )
        raise NpcsmithError(
            f"{place}: this is a row of values, so the file has no header. "
            "Add one, or name the columns with --columns."
        )
    if below and len(names) > (width := max(widths)) and any(map(is_number, names[width:])):
        raise NpcsmithError(
            f"{place}: the first row is glued to the header, at {shown(names[width - 1])}. "
            "Put a line break after the last column's name."
        )
    return check_names(names, place)


def check_names(names: list[str], place: str) -> list[str]:
    if not any(names):
        raise NpcsmithError(f"{place}: no column is named. Give each column a name.")
    check_size(len(names), 0, place)
    for name, count in Counter(names).items():
        if name and count > 1:
            raise NpcsmithError(
                f"{place}: {count} columns are named {shown(name)}. Give each its own name."
            )
    return names


def may_have_decimal_commas(row: Sequence[str]) -> bool:
    return any(a.lstrip("-").isdigit() and b.isdigit() for a, b in pairwise(row))


def _is_play(names: list[str], below: list[list[str]]) -> bool:
    """Numbers can be names, such as the angles of rays, if a true name stands beside them."""
    words = [(place, name) for place, name in enumerate(names) if name and not is_value(name)]
    if len(words) == sum(map(bool, names)):
        return False
    others = [row for row in below if row[: len(names)] != names]
    return all(any(row[place : place + 1] == [word] for row in others) for place, word in words)
