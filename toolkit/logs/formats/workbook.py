"""The sheets of an Excel workbook."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from warnings import catch_warnings
from zipfile import ZipFile

from ...errors import NpcsmithError
from ..limits import (
    MAX_SHEETS,
    MAX_WORKBOOK_BYTES,
    MAX_WORKBOOK_ROWS,
    check_row_lengths,
    check_size,
)
from ..spelling import UNSAVED
from ..wording import shown
from .layout import Delimited, csv_line, find_table

_MANY_ROWS = f"has more than {MAX_WORKBOOK_ROWS:,} rows"
# openpyxl shows neither of these while it streams a sheet's values.
_MERGED = re.compile(r'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA = re.compile(
    r'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f(?:[^>]*/>|[^<]*</f>)(?:<v>([^<]*))?'
)


def workbook_tables(source: str, data: bytes) -> list[Delimited]:
    import openpyxl  # slow to import, and seldom needed

    archive, tables, size = ZipFile(io.BytesIO(data)), [], 0
    if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise _too_large(source, f"unpacks to more than {MAX_WORKBOOK_BYTES // 10**6} MB")
    # What shows without parsing, which takes a second for every few megabytes.
    parts = {n: archive.read(n).decode("latin-1") for n in archive.namelist() if "sheets/" in n}
    for xml in parts.values():
        if xml.count("</row>") > MAX_WORKBOOK_ROWS:
            raise _too_large(source, _MANY_ROWS)
        check_row_lengths(xml.rpartition("</sheetData>")[0], ["<row"], source)
    books = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
    asks = any(b'fullCalcOnLoad="1"' in book for book in books)
    with catch_warnings(action="ignore"):
        sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
        if len(sheets) > MAX_SHEETS:
            raise _too_large(source, f"has more than {MAX_SHEETS:,} sheets")
        for sheet in sheets:
            place = f"{source}, sheet {shown(sheet.title)}" if sheets[1:] else source
            tables.append(_table(place, sheet, parts.get(sheet._worksheet_path, ""), asks))
            check_size(1, size := size + tables[-1].text.count(","), source)
    return [table for table in tables if table.text] or tables[:1]


def _table(source: str, sheet: Any, xml: str, asks_to_calculate: bool) -> Delimited:
    from openpyxl.utils import coordinate_to_tuple, range_boundaries

    merged = {cells: range_boundaries(cells) for cells in _MERGED.findall(xml)}
    down = {cells: bounds for cells, bounds in merged.items() if bounds[0] == bounds[2]}
    formulas = dict(_FORMULA.findall(xml) if "<f" in xml else ())
    # XlsxWriter stores 0 for every formula, and asks the spreadsheet program to work them out.
    is_stale = asks_to_calculate and {*formulas.values()} == {"0"}
    unsaved = [coordinate_to_tuple(n) for n, value in formulas.items() if is_stale or not value]
    rows, width, written = [], 0, 1
    for line, cells in _rows(source, sheet, unsaved, [*down.values()]):
        check_size(width := max(width, len(cells)), line, f"{source}, line {line}")
        rows.append(("\n" * (line - written) + csv_line(cells), len(cells)))
        written = max(line, written) + 1 + "".join(cells).count("\n")
    text = "".join(f"{row}{',' * (width - size)}\n" for row, size in rows)
    table = find_table(source, text, ",")
    header = table.first_line
    for cells in (n for n, bounds in merged.items() if n not in down and bounds[3] >= header):
        fault = f"{source}: the cells {cells} are merged, so it is unclear what each column holds."
        return replace(table, fault=f"{fault} Unmerge them, and keep one row of names on top.")
    notes = [f"{source}: merged cells, as in {n}, count on each of their rows." for n in down]
    return replace(table, warnings=notes[:1])


def _rows(
    source: str, sheet: Any, unsaved: list[tuple[int, int]], down: list[tuple[int, ...]]
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its line. A cell that is merged downwards is repeated."""
    marks: dict[int, dict[int, str]] = {}
    for line, column in unsaved:
        marks.setdefault(line, {})[column] = UNSAVED
    ends = {(top, column): bottom for column, top, _, bottom in down}
    carried: dict[int, tuple[str, int]] = {}
    sheet.reset_dimensions()  # some programs state them wrongly
    for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if line > MAX_WORKBOOK_ROWS:
            raise _too_large(source, _MANY_ROWS)
        cells = {n: str(x) for n, x in enumerate(row, 1) if x is not None} | marks.get(line, {})
        if cells:
            carried |= {n: (x, ends[line, n]) for n, x in cells.items() if (line, n) in ends}
            cells |= {n: x for n, (x, bottom) in carried.items() if line <= bottom}
            yield line, [cells.get(n, "") for n in range(1, max(cells) + 1)]


def _too_large(source: str, fault: str) -> NpcsmithError:
    return NpcsmithError(f"{source}: this workbook {fault}, which is the limit. Save it as CSV.")
