"""The names of the columns, and the ways in which a header goes wrong."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise

from ..errors import NpcsmithError
from .limits import MAX_COLUMNS
from .spelling import is_number, is_value
from .wording import shown

DECIMAL_COMMA_FIX = (
    "record again with semicolons between the cells, or with decimal points "
    "(in C#, CultureInfo.InvariantCulture)."
)


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """The column of exactly this name, or else those that it matches as a glob."""
    known = list(names)
    return [pattern] if pattern in known else [n for n in known if fnmatchcase(n, pattern)]


def read_header(row: list[str], below: list[list[str]], place: str) -> list[str]:
    names = [cell.strip() for cell in row]
    while names and not names[-1]:
        names.pop()
    below = [[cell.strip() for cell in each] for each in below if "".join(each).strip()]
    if not names or names[0].startswith(('{"', "[{", "<?xml")) or names in (["{"], ["["]):
        raise NpcsmithError(f"{place}: this is not a table. Save the log as CSV, with a header.")
    widths = Counter(map(len, below))
    if _is_play(names, below):
        if len(widths) > 1 and all(map(may_have_decimal_commas, below)):
            raise NpcsmithError(
                f"{place}: there is no header, and the rows have from {min(widths)} to "
                f"{max(widths)} cells. The comma seems to be both separator and decimal mark, so "
                f"the numbers cannot be told apart. Add a header and {DECIMAL_COMMA_FIX}"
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
    if len(names) > MAX_COLUMNS:
        raise NpcsmithError(
            f"{place}: there are {len(names):,} columns and the limit is {MAX_COLUMNS:,}. "
            "Log only what the NPC needs to know."
        )
    for name, count in Counter(names).items():
        if name and count > 1:
            raise NpcsmithError(
                f"{place}: {count} columns are named {shown(name)}. Give each its own name."
            )
    return names


def may_have_decimal_commas(row: Sequence[str]) -> bool:
    return any(a.strip().lstrip("-").isdigit() and b.isdigit() for a, b in pairwise(row))


def _is_play(names: list[str], below: list[list[str]]) -> bool:
    """Numbers can be names, such as the angles of rays, if a true name stands beside them."""
    words = [(place, name) for place, name in enumerate(names) if name and not is_value(name)]
    if len(words) == sum(map(bool, names)):
        return False
    others = [row for row in below if row[: len(names)] != names]
    return all(any(row[place : place + 1] == [word] for row in others) for place, word in words)
