"""The fullest sheet of an Excel workbook."""

import io
from typing import Any
from warnings import catch_warnings
from zipfile import ZipFile

from ...errors import NpcsmithError
from ..limits import MAX_SHEETS, MAX_WORKBOOK_BYTES, MAX_WORKBOOK_ROWS
from ..wording import listed, shown
from .header import check_row_lengths, check_size
from .layout import csv_line

_MANY_ROWS = f"has more than {MAX_WORKBOOK_ROWS:,} rows"


def workbook_text(source: str, data: bytes, warnings: list[str]) -> str:
    """The sheet as CSV."""
    import openpyxl  # slow to import, and seldom needed

    try:
        _check_limits(source, ZipFile(io.BytesIO(data)))
        with catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = (
                (sheet.title, _as_csv(source, sheet)) for sheet in book.worksheets[:MAX_SHEETS]
            )
            title, text = max(sheets, key=lambda each: len(each[1]))
    except NpcsmithError:
        raise
    except Exception:  # openpyxl lets every kind of error through from a damaged file
        raise NpcsmithError(
            f"{source}: this zip archive is no .xlsx workbook, or a damaged one. "
            "Save the sheet as CSV, or unzip the archive."
        ) from None
    if others := [name for name in book.sheetnames if name != title]:
        warnings.append(f"{source}: read the sheet {shown(title)}, not {listed(others)}.")
    return text


def _check_limits(source: str, archive: ZipFile) -> None:
    """What shows without parsing, which takes a second for every few megabytes."""
    if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise _too_large(source, f"unpacks to more than {MAX_WORKBOOK_BYTES // 10**6} MB")
    for part in archive.infolist():
        if part.filename.startswith("xl/worksheets/"):
            xml = archive.open(part).read(part.file_size).decode("latin-1")
            if xml.count("</row>") > MAX_WORKBOOK_ROWS:
                raise _too_large(source, _MANY_ROWS)
            check_row_lengths(xml.rpartition("</sheetData>")[0], ["<row"], source)


def _as_csv(source: str, sheet: Any) -> str:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows, width, written = [], 0, 1
    for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if line > MAX_WORKBOOK_ROWS:
            raise _too_large(source, _MANY_ROWS)
        if row and row.count(None) < len(row):
            size = max(place for place, cell in enumerate(row, 1) if cell is not None)
            check_size(width := max(width, size), line, f"{source}, line {line}")
            cells = ["" if cell is None else str(cell) for cell in row[:size]]
            rows.append(("\n" * (line - written) + csv_line(cells), size))
            written = max(line, written) + 1 + "".join(cells).count("\n")
    return "".join(f"{row}{',' * (width - size)}\n" for row, size in rows)


def _too_large(source: str, fault: str) -> NpcsmithError:
    return NpcsmithError(f"{source}: this workbook {fault}, which is the limit. Save it as CSV.")
