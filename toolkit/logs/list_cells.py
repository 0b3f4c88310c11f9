"""A recorder's lists, which may have any length under a header that is written first.

The column `enemy[0..].hp` holds everyone's value, as in 30|12|99. It is read as the columns
`enemy0_hp`, `enemy1_hp` and so on.
"""

import re
from collections.abc import Sequence
from itertools import zip_longest

LIST_COLUMN = re.compile(r"(?P<list>.+?)\[(?P<first>[01])\.\.\]\.(?P<field>.+)", re.DOTALL)
_VALUE = re.compile(r'(?:\A|\|)(?:"((?:[^"]++|"")*+)"(?![^|])|([^|]*))')


def list_column(name: str, first: int, field: str) -> str:
    return f"{name}[{first}..].{field}"


def slot_column(name: str, slot: int, field: str) -> str:
    # A digit next to the slot's number would run into it.
    return f"{name}{'_' * name[-1].isdigit()}{slot}_{field}"


def slot_cells(title: re.Match[str], cells: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """What each cell holds for each slot's column."""
    slots = enumerate(zip_longest(*map(split_values, cells), fillvalue=""), int(title["first"]))
    return {slot_column(title["list"], slot, title["field"]): values for slot, values in slots}


def split_values(cell: str) -> list[str]:
    if '"' not in cell and " " not in cell:
        return cell.split("|")
    return [(quoted.replace('""', '"') or plain).strip() for quoted, plain in _VALUE.findall(cell)]
