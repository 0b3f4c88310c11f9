"""A recorder's lists, which may have any length under a header that is written first.

The column `enemy[0..].hp` holds everyone's value, as in 30|12|99. It is read as the columns
`enemy0_hp`, `enemy1_hp` and so on.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import numpy as np

from ..errors import NpcsmithError
from .cells import Cells, LogFile, joined
from .formats.header import check_size
from .limits import MAX_CANDIDATES
from .log import coded
from .wording import shown

LIST_COLUMN = re.compile(r"(?P<list>.+?)\[(?P<first>[01])\.\.\]\.(?P<field>.+)", re.DOTALL)
_VALUE = re.compile(r'(?:\A|\|)(?:"((?:[^"]++|"")*+)"(?![^|])|([^|]*))')


def list_column(name: str, first: int, field: str) -> str:
    return f"{name}[{first}..].{field}"


def slot_column(name: str, slot: int, field: str) -> str:
    # A digit next to the slot's number would run into it.
    return f"{name}{'_' * name[-1].isdigit()}{slot}_{field}"


def check_length(length: int, what: str) -> None:
    if length > MAX_CANDIDATES:
        raise NpcsmithError(
            f"{what} has {length:,} candidates, and the limit is {MAX_CANDIDATES}. "
            "Log only the nearest ones."
        )


def spread_lists(file: LogFile, new_cells: Callable[[str], Cells]) -> None:
    """Replaces each such column by a column for each slot."""
    for match in filter(None, [LIST_COLUMN.fullmatch(name) for name in file.columns]):
        file.lists.append(match["list"])
        column = joined(match[0], file.columns.pop(match[0]))
        text = "|".join(column.labels)
        if '"' in text:
            values = [_values(cell) for cell in column.labels]
            every, lengths = [*chain.from_iterable(values)], np.array([*map(len, values)])
        else:
            every, lengths = text.split("|"), np.array([x.count("|") + 1 for x in column.labels])
        firsts = np.cumsum(lengths) - lengths
        longest = int(lengths[column.values].argmax())
        place, most = f"{file.source}, line {file.lines[longest]}", lengths[column.values[longest]]
        check_length(most, f"{place}: the list {shown(match['list'])}")
        check_size(len(file.columns) + most, len(file.lines), place)
        for slot in range(max(most, 1)):
            name = slot_column(match["list"], int(match["first"]) + slot, match["field"])
            if name in file.columns:
                raise NpcsmithError(
                    f"{file.source}: the list {shown(match['list'])} needs the name {shown(name)}, "
                    "which another column has. Rename one of them in the header."
                )
            cells, own = new_cells(name), firsts[lengths > slot] + slot
            spelt = [*(every[at] for at in own.tolist()), ""]
            block = cells.numbers(spelt) or coded([each.strip() for each in spelt], name)
            places = np.where(lengths > slot, np.cumsum(lengths > slot) - 1, -1)
            cells.add(replace(block, values=block.values[places][column.values]), ".")
            file.add(cells, file.columns)


def _values(cell: str) -> list[str]:
    return [quoted.replace('""', '"') or plain for quoted, plain in _VALUE.findall(cell)]
