"""JSON and JSON Lines as a table, with a record on each line."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, chain, islice
from typing import Any

from ...errors import NpcsmithError
from ..limits import MAX_CELLS, MAX_ROW_LENGTH, check_size, too_deep, too_long
from ..nested_values import DECODER, flat_cells
from ..request import Request
from ..wording import counted, listed
from .layout import Delimited, csv_line, line_breaks
from .nesting import (
    LONG,
    SAMPLE,
    JsonTable,
    Record,
    are_games,
    find_tables,
    is_row,
    lists_in,
    main_table,
)

# It ends where the JSON starts: at once, or after a few lines such as an engine's greeting.
START = re.compile(
    r"(?:\s*+(?://|```)[^\r\n]*+)*+"
    r'\s*+(?=\{\s*["}]|\[\s*(?:[{\[\]]|\Z)|\["[^\r\n]*"\]\s+\[)'
    r'|(?:[^\r\n]*+\s++){1,10}?(?=\{"[^"][^\r\n]*\},?\r?$|(?:\[\s*\{|\{\r?\n)\s*"[^"])',
    re.MULTILINE,
)
_BETWEEN = re.compile(r"(?:[\s,\]]++|\[(?=\s*(?:[{\]]|\Z))|(?:#|//|```)[^\r\n]*+)*+")
_LAST_COMMA = re.compile(r",\s*[]}]")
_OPENED = re.compile(r"\[\s*\{")


def json_table(source: str, text: str, start: int, request: Request) -> Delimited:
    if len(text) > 5 * MAX_CELLS:  # no shorter text has room for too many keys
        check_size(1, text.count('":') - text.count("{"), source)
    warnings: list[str] = []
    starts: list[int] = []
    values = _values(source, text, start, starts, warnings)
    head = list(islice(values, SAMPLE))
    records = [value for _, value in head if isinstance(value, dict)]
    is_alone = len(head) == 1 and not _OPENED.match(text, start)
    tables = []
    try:
        if is_alone or not records or are_games(records, request):
            head += values
            whole = head[0][1] if is_alone else [value for _, value in head]
            tables = find_tables(whole, request)
        if is_alone and records:
            _check_lengths(source, records[0], tables, request)
        if tables and not (is_alone and records and is_row(records[0], tables, request)):
            table = _from_tables(source, tables, request, warnings)
        else:
            rows = _rows(source, chain(head, values), records, request, warnings)
            table = _from_records(Delimited(source, ""), rows, starts)
    except RecursionError:
        raise too_deep(f"{source}, line {head[0][0]}") from None
    titles = tuple(filter(str.strip, text[:start].splitlines()))
    return replace(table, titles=titles, warnings=warnings)


def _check_lengths(source: str, record: Record, tables: list[JsonTable], request: Request) -> None:
    """A long list of actions is a column, even if no other is as long."""
    lengths = {name: len(each) for name, each in lists_in(record).items()}
    is_read = tables and any(map(request.is_output, main_table(tables, request).names))
    if not is_read and any(request.is_output(n) and size > LONG for n, size in lengths.items()):
        sizes = listed(f"{name} ({size:,})" for name, size in lengths.items())
        raise NpcsmithError(
            f"{source}: its lists are no table: {sizes}. "
            "The state and the action each need an item for every decision."
        )


def _rows(
    source: str,
    values: Iterable[tuple[int, Any]],
    sample: list[Record],
    request: Request,
    warnings: list[str],
) -> Iterator[tuple[int, Record | None]]:
    """None for a record that is no decision, such as the settings or an event."""
    named = {key for each in sample for key in each}
    actions = {key for key in named if request.is_output(key)}
    usual = {key for each in sample if not actions.isdisjoint(each) for key in each}
    others = []
    for line, record in values:
        if not isinstance(record, dict):
            raise NpcsmithError(
                f"{source}, line {line}: this JSON is no record. Write each decision as an object, "
                'such as {"hp": 5, "action": "flee"}, or name the values of a list with --columns.'
            )
        is_odd = actions.isdisjoint(record) and 2 * len(usual & record.keys()) < len(usual)
        if is_odd := is_odd and not record.keys() <= usual:
            others.append(line)
        yield line, None if is_odd else record
    if others:
        warnings.append(
            f"{source}, line {others[0]}: passed over {counted(len(others), 'record')} with no "
            "action and other keys than the rest."
        )


def _from_tables(
    source: str, tables: list[JsonTable], request: Request, warnings: list[str]
) -> Delimited:
    """Those of one shape, each as an episode."""
    main = main_table(tables, request).names
    kept, others = list[JsonTable](), list[JsonTable]()
    for table in tables:
        (kept if request.alike(table.names, main) else others).append(table)
    if unlike := [table for table in others if table.rows]:
        rows = counted(sum(len(table.rows) for table in unlike), "row")
        keys = listed({table.key: 0 for table in unlike if table.key})
        warnings.append(f"{source}: passed over {rows} with other columns: {keys or 'unnamed'}.")
    if unread := len(others) - len(unlike):
        warnings.append(
            f"{source}: passed over {counted(unread, 'game')} with no rows, or with lists of "
            "different lengths."
        )
    if uneven := {name: 0 for table in kept for name in table.uneven}:
        warnings.append(f"{source}: passed over {listed(uneven)}, for want of an item on each row.")
    # A game's score or outcome is not known while it is played, so it is no input unless asked for.
    differing = {n: 0 for t in kept for n, x in t.outer.items() if x != kept[0].outer.get(n)}
    if unused := [name for name in differing if not request.mentions(name)]:
        warnings.append(
            f"{source}: passed over {listed(unused)}, which each game holds once. If the player "
            "knows one while playing, name it with --keep."
        )
    outers = ({n: x for n, x in each.outer.items() if request.mentions(n)} for each in kept)
    records = (outer | row for each, outer in zip(kept, outers, strict=True) for row in each.rows)
    starts = list(accumulate(len(table.rows) for table in kept))
    return _from_records(Delimited(source, "", unit="row"), enumerate(records, 1), starts)


def _from_records(
    table: Delimited, records: Iterable[tuple[int, Record | None]], starts: list[int]
) -> Delimited:
    """Each record stands on the line that it comes with, or else on the next free one.

    `starts` counts the records before each new episode.
    """
    columns: dict[str, str] = {}
    rows: list[tuple[str, int]] = []
    free = [1]  # the next line after each record
    for line, record in records:
        if record is None:
            free.append(free[-1])
            continue
        place = table.place(line)
        cells = flat_cells(record, place)
        if not cells.keys() <= columns.keys():
            columns |= dict.fromkeys(cells, "")
        check_size(len(columns), len(rows), place)
        row = csv_line([*(columns | cells).values()])
        if len(row) >= MAX_ROW_LENGTH:
            raise too_long(place)
        rows.append((row := "\n" * (line - free[-1]) + row, len(columns)))
        free.append(free[-1] + 1 + line_breaks(row))
    text = "".join(f"{row}{',' * (len(columns) - max(width, 1))}\n" for row, width in rows)
    names = [*map(_clean, columns)]
    return replace(table, text=_clean(text), names=names, starts=[free[n] for n in starts])


def _clean(text: str) -> str:
    """JSON can spell a zero, and half of a character."""
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()


def _values(
    source: str, text: str, end: int, starts: list[int], warnings: list[str]
) -> Iterator[tuple[int, Any]]:
    """Each value that stands by itself or in a list of objects, with its line."""
    last, line, count = 0, 1, 0
    while (start := next(_BETWEEN.finditer(text, end)).end()) < len(text):
        line, last = line + line_breaks(text[last:start]), start
        if "]" in text[end:start]:
            starts.append(count)
        try:
            value, end = DECODER.raw_decode(text, start)
        except RecursionError:
            raise too_deep(f"{source}, line {line}") from None
        except json.JSONDecodeError as error:
            is_cut = not re.search(r"[\r\n]\s*\S|[]}]\s*\Z|\}", text[error.pos :])
            if not (count and is_cut):
                around = text[max(error.pos - 20, 0) : error.pos + 20]
                cause = "a comma after the last item" if _LAST_COMMA.search(around) else error.msg
                raise NpcsmithError(
                    f"{source}, line {error.lineno}: this is not valid JSON at character "
                    f"{error.colno:,} ({'the file is cut off' if is_cut else cause}). "
                    "Correct the record or delete it."
                ) from None
            warnings.append(f"{source}, line {line}: skipped this record, which is cut off.")
            return
        yield line, value
        count += 1
