"""The first sheet of an Excel workbook that holds anything."""

import io
from warnings import catch_warnings
from zipfile import ZipFile

from ...errors import NpcsmithError
from ..limits import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_ROWS
from ..wording import listed, shown
from .header import check_size
from .layout import csv_line


def workbook_text(source: str, data: bytes, warnings: list[str]) -> str:
    """The sheet as CSV."""
    import openpyxl  # slow to import, and seldom needed

    rows: list[tuple[str, int]] = []
    width = 0
    try:
        if (
            sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist())
            > MAX_WORKBOOK_BYTES
        ):
            raise _too_large(source, f"unpacks to more than {MAX_WORKBOOK_BYTES // 10**6} MB")
        with catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()
                rows.clear()
                for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
                    cells = ["" if cell is None else str(cell) for cell in row]
                    while cells and not cells[-1]:
                        cells.pop()
                    rows.append((csv_line(cells), len(cells)))
                    check_size(width := max(width, len(cells)), line, f"{source}, line {line}")
                    if line > MAX_WORKBOOK_ROWS:
                        raise _too_large(source, f"has more than {MAX_WORKBOOK_ROWS:,} rows")
                if width:
                    break
        if others := [name for name in book.sheetnames if name != sheet.title]:
            warnings.append(f"{source}: read the sheet {shown(sheet.title)}, not {listed(others)}.")
    except NpcsmithError:
        raise
    except Exception:  # openpyxl lets every kind of error through from a damaged file
        raise NpcsmithError(
            f"{source}: this zip archive is no .xlsx workbook, or a damaged one. "
            "Save the sheet as CSV, or unzip the archive."
        ) from None
    return "".join(f"{row}{',' * (width - size) * bool(size)}\n" for row, size in rows)


def _too_large(source: str, fault: str) -> NpcsmithError:
    return NpcsmithError(f"{source}: this workbook {fault}, which is the limit. Save it as CSV.")
