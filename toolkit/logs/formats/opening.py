"""Telling a file's format by its content."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from ...errors import NpcsmithError
from ..decoding import decode
from ..limits import check_row_lengths
from ..request import Request
from ..sources import unpacked_bytes
from ..spelling import is_value
from . import arff, demonstrations, records
from .arrays import npz_table, parquet_table
from .layout import Delimited, find_table
from .workbook import workbook_tables

_NPZ = re.compile(rb"PK\x03\x04.{26}[^\0]{1,200}\.npy", re.DOTALL)
_UNREAD = {
    "an old Excel workbook (.xls), or one with a password": rb"\xd0\xcf\x11\xe0",
    "an OpenDocument sheet (.ods)": rb"PK.{28}mimetype",
    "an Arrow or Feather file": rb"ARROW1\0",
    "an SQLite database": rb"SQLite format 3\0",
    "a single NumPy array (.npy)": rb"\x93NUMPY",
    "an HDF5 file": rb"\x89HDF",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "a bzip2, xz, Zstandard, 7z or RAR archive": rb"BZh\d1AY|\xfd7zXZ|\(\xb5/\xfd|7z\xbc\xaf|Rar!",
    "a PDF or a picture": rb"%PDF-|\x89PNG|\xff\xd8\xff",
    "XML or HTML": rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|!|[A-Za-z]\w*(?:>\s*<| \w+=))",
    "YAML": rb"%YAML|(?:---\s+|\w+:\s+)?- +\w+:\s",
}


def open_tables(path: str, request: Request) -> list[Delimited]:
    """One table, or one for each sheet of a workbook."""
    data = unpacked_bytes(path)
    for what, start in _UNREAD.items():
        if re.match(start, data[:1000], re.DOTALL):
            raise NpcsmithError(
                f"{path}: this is {what}, which npcsmith does not read. "
                "Save the log as CSV, JSON, .xlsx, .npz or Parquet."
            )
    if _NPZ.match(data):
        with _unless_damaged(path, "NumPy archive is damaged, or holds no arrays of rows"):
            return [npz_table(path, data, request)]
    if re.match(rb"PAR1[\0-\x1f]", data):
        with _unless_damaged(path, "Parquet file is damaged or cut off"):
            return [parquet_table(path, data)]
    if demonstrations.START.match(data):
        with _unless_damaged(path, "ML-Agents demonstration is damaged, or older than 0.11"):
            return [demonstrations.demo_table(path, data, request)]
    if data.startswith(b"PK\x03\x04"):
        with _unless_damaged(path, "zip archive is no .xlsx workbook, or a damaged one"):
            return [_headed(each, request) for each in workbook_tables(path, data)]
    text = decode(data, path, request.encoding, warnings := list[str]())
    del data
    table = _text_table(path, text, request)
    return [replace(table, warnings=[*warnings, *table.warnings])]


@contextmanager
def _unless_damaged(path: str, fault: str) -> Iterator[None]:
    """The libraries let every kind of error through. Arrow's panics are not even an Exception."""
    try:
        yield
    except (NpcsmithError, KeyboardInterrupt, ImportError):
        raise
    except BaseException:
        raise NpcsmithError(f"{path}: this {fault}. Save it again, or as CSV.") from None


def _text_table(path: str, text: str, request: Request) -> Delimited:
    # A crash can leave the end of a file filled with zeros.
    text = text.rstrip("\0\x1a").replace("\ufeff", "")
    if "\0" in text:
        raise NpcsmithError(
            f"{path}: it holds zero bytes, so it is damaged or not text. Save it as CSV in UTF-8."
        )
    if found := records.START.match(text):
        return records.json_table(path, text, found.end(), request)
    check_row_lengths(text, "\r\n", path)
    if arff.START.match(text):
        return arff.arff_table(path, text)
    return _headed(find_table(path, text), request)


def _headed(table: Delimited, request: Request) -> Delimited:
    """A row of groups above the header looks like one, but does not name the action."""
    lines = io.StringIO(table.text[table.start : table.start + 50_000], newline="").readlines()
    rows = [row for _, row in islice(table.rows("".join(lines), 1), 3)]
    named = [any(map(request.is_output, row)) and not any(map(is_value, row)) for row in rows]
    if request.columns or named != [False, True, False] or not any(map(is_value, rows[2])):
        return replace(table, names=request.columns or None)
    titles = (*table.titles, lines[0].strip())
    return replace(table, start=table.start + len(lines[0]), titles=titles)


def split_cells(path: str) -> list[tuple[int, list[str]]]:
    """Each row of a small table that is not blank, from the header on: its line and its cells."""
    table = max(open_tables(path, Request()), key=lambda each: len(each.text))
    if table.fault:
        raise NpcsmithError(table.fault)
    rows = table.rows(table.text[table.start :], table.first_line)
    return [(line, row) for line, row in rows if any(row)]
