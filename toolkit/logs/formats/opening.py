"""Telling a file's format by its content."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...errors import NpcsmithError
from ..decoding import decode
from ..sources import unpacked_bytes
from . import arff, records
from .header import check_row_lengths
from .layout import Delimited, find_table
from .workbook import workbook_text

_UNREAD = {
    "an old Excel workbook (.xls), or one with a password": rb"\xd0\xcf\x11\xe0",
    "an OpenDocument sheet (.ods)": rb"PK.{28}mimetype",
    "a Parquet file": rb"PAR1[\0-\x1f]",
    "an Arrow or Feather file": rb"ARROW1\0",
    "an SQLite database": rb"SQLite format 3\0",
    "a NumPy array": rb"\x93NUMPY",
    "an HDF5 file": rb"\x89HDF",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "a bzip2, xz, Zstandard, 7z or RAR archive": rb"BZh\d1AY|\xfd7zXZ|\(\xb5/\xfd|7z\xbc\xaf|Rar!",
    "a PDF or a picture": rb"%PDF-|\x89PNG|\xff\xd8\xff",
    "XML or HTML": rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|!|[A-Za-z]\w*(?:>\s*<| \w+=))",
    "YAML": rb"%YAML|(?:---\s+|\w+:\s+)?- +\w+:\s",
}


def open_table(
    path: str,
    warnings: list[str],
    columns: Sequence[str] | None = None,
    encoding: str | None = None,
) -> Delimited:
    """`columns` are the names for a table that has none."""
    data = unpacked_bytes(path)
    for what, start in _UNREAD.items():
        if re.match(start, data[:1000], re.DOTALL):
            raise NpcsmithError(
                f"{path}: this is {what}, which npcsmith does not read. "
                "Save the log as CSV, JSON Lines or .xlsx."
            )
    if data.startswith(b"PK\x03\x04"):
        return replace(find_table(path, workbook_text(path, data, warnings), ","), names=columns)
    text = decode(data, path, encoding, warnings)
    del data
    # A crash can leave the end of a file filled with zeros.
    text = text.rstrip("\0\x1a").replace("\ufeff", "")
    if "\0" in text:
        raise NpcsmithError(
            f"{path}: it holds zero bytes, so it is damaged or not text. Save it as CSV in UTF-8."
        )
    if found := records.START.match(text):
        return records.json_table(path, text, found.end(), warnings)
    check_row_lengths(text, "\r\n", path)
    if arff.START.match(text):
        return arff.arff_table(path, text)
    return replace(find_table(path, text), names=columns)


def split_cells(path: str) -> list[tuple[int, list[str]]]:
    """Each row of a small table that is not blank, from the header on: its line and its cells."""
    table = open_table(path, [])
    rows = table.rows(table.text[table.start :], table.first_line)
    return [(line, row) for line, row in rows if any(row)]
