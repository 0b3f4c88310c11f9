"""The limits on a log, and the errors that name them. docs/logs.md states each one."""

from collections.abc import Sequence

from ..errors import NpcsmithError

MAX_BYTES = 1_000_000_000  # of one file, unpacked
MAX_WORKBOOK_BYTES = 200_000_000  # unpacked
MAX_WORKBOOK_ROWS = 1_048_576
MAX_SHEETS = 1_000  # in one workbook
MAX_TABLE_DEPTH = 10  # how far down in JSON the rows are looked for
MAX_JSON_DEPTH = 20
MAX_KEY_LENGTH = 200  # in JSON, where a key is repeated in the name of every column below it
MAX_CELLS = 50_000_000  # of a file that is not delimited, where a cell may take no room
MAX_COLUMNS = 2_000
MAX_ROW_LENGTH = 10_000_000  # as the file spells it
MAX_CELL_LENGTH = 131_072  # the csv module's own limit
MAX_ACTIONS = 256  # in one action column
MAX_TEXT_VALUES = 1_000  # in one input
MAX_CANDIDATES = 256  # in one list of a log


def check_size(columns: int, rows: int, place: str) -> None:
    for count, limit, what in (
        (columns, MAX_COLUMNS, "columns"),
        (columns * rows, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise NpcsmithError(
                f"{place}: there are too many {what}; the limit is {limit:,}. "
                "Log only what the NPC needs to know."
            )


def check_row_lengths(text: str, ends: Sequence[str], place: str) -> None:
    """Takes long strides, so that a runaway row is refused before anything is parsed."""
    start = 0
    while (stop := start + MAX_ROW_LENGTH + 1) <= len(text):
        start = max(text.rfind(end, start, stop) for end in ends) + 1
        if not start:
            raise too_long(place)


def too_long(place: str) -> NpcsmithError:
    return NpcsmithError(
        f"{place}: a row is longer than the limit of {MAX_ROW_LENGTH:,} characters. "
        "Log only what the NPC needs to know, and end each row with a line break."
    )


def check_length(length: int, what: str) -> None:
    if length > MAX_CANDIDATES:
        raise NpcsmithError(
            f"{what} has {length:,} candidates, and the limit is {MAX_CANDIDATES}. "
            "Log only the nearest ones."
        )


def too_deep(place: str) -> NpcsmithError:
    return NpcsmithError(
        f"{place}: this JSON is nested more than {MAX_JSON_DEPTH} deep, which is the limit. "
        "Log flatter records."
    )


def too_large(path: str) -> NpcsmithError:
    return NpcsmithError(
        f"{path}: it holds more than {MAX_BYTES // 10**6:,} MB, the limit for one file. "
        "Split it, or log fewer frames."
    )
