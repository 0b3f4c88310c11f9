"""Delimited text to columns. Every odd row is mended, reported or refused."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from ...arrays import Ints
from ...errors import NpcsmithError
from ..cells import Blocks, LogFile, stored
from ..limits import MAX_CELL_LENGTH
from ..log import Column, coded
from ..nested_values import PACKED
from ..numbers import decimal_mark
from ..request import Request
from ..spelling import GAPS, is_number
from ..vectors import find_notation
from ..wording import counted, shown
from .even_rows import even_rows
from .header import DECIMAL_COMMA_FIX, check_names, may_have_decimal_commas, read_header
from .layout import INNER, REMARKS, Delimited, line_breaks, protect_vectors

_LINE_END = re.compile(r"\r\n?|\n|\Z")
_QUOTED = re.compile(r' *"(?:[^"]++|"")*+"')
_SUMMARY = re.compile(r"(grand )?(totals?|sum|average|mean):?", re.IGNORECASE)
_GAP_WORDS = frozenset(GAPS) - {""}
_CUT_OFF = "is cut off as if by a crash"
_FIRST_PIECE = 30_000  # characters; it always goes the slow way
_ROWS = 15_000  # in each later piece

Rows = list[tuple[int, list[str]]]


def read_columns(table: Delimited, request: Request, warnings: list[str]) -> LogFile | None:
    """None if the file holds no row."""
    source = table.source
    if table.fault:
        raise NpcsmithError(table.fault)
    warnings += table.warnings
    pieces = _pieces(
        table.separator, table.text, table.start, table.first_line, _FIRST_PIECE, _ROWS
    )
    filled = ([row for row in _split(table, text, n) if any(row[1])] for text, n, _ in pieces)
    if not (rows := next(filter(None, filled), None)):
        return None
    if table.titles:
        warnings.append(
            f"{source}: skipped {counted(len(table.titles), 'line')} above the table, "
            f"starting with {shown(table.titles[0])}."
        )
    if table.names is None:
        line, header = rows.pop(0)
        names = read_header(header, [row for _, row in rows[:50]], table.place(line))
    else:
        names = check_names(list(table.names), f"{source}, the columns' names")
    body = _Body(table, names, request, warnings)
    body.add_rows(rows)
    for piece in pieces:
        body.add_piece(*piece)
    return body.finish()


def _pieces(
    separator: str, text: str, start: int, line: int, size: int, rows: int
) -> Iterator[tuple[str, int, int]]:
    """Whole rows, some at a time, with the number of their first line and their line breaks."""
    while start < len(text):
        stop = _row_end(text, start, _line_end(text, start + size), separator)
        piece = text[start:stop]
        yield piece, line, (lines := line_breaks(piece))
        start, line, size = stop, line + lines, min(rows * len(piece) // (lines + 1), 10**7)


def _row_end(text: str, start: int, stop: int, separator: str) -> int:
    """`stop`, or a later line's end if that one is inside quotes. 5" opens no quote."""
    last, ends = text.rfind('"', start, stop), re.escape(separator) + r"\r\n"
    if last < 0 or (last > start and text[last - 1] not in f'{separator}\r\n "'):
        return stop
    cells = re.compile(rf'(?:(?:{_QUOTED.pattern}|(?! *"))[^{ends}]*+[{ends}])*+')
    while (start := next(cells.finditer(text, start, stop)).end()) < stop:
        quoted = _QUOTED.match(text, start, stop + 2 * MAX_CELL_LENGTH)
        if not quoted or stop == len(text):
            break
        stop = _line_end(text, quoted.end())
    return stop


def _line_end(text: str, place: int) -> int:
    return next(_LINE_END.finditer(text, min(place, len(text)))).end()


def _split(table: Delimited, piece: str, line: int) -> Rows:
    rows = list(table.rows(piece := protect_vectors(piece, table.separator), line))
    if INNER in piece:
        return [(n, [cell.replace(INNER, table.separator) for cell in row]) for n, row in rows]
    return rows


class _Body:
    """Collects the rows under a header."""

    def __init__(
        self, table: Delimited, names: list[str], request: Request, warnings: list[str]
    ) -> None:
        self.table, self.names, self.warnings = table, names, warnings
        self.columns: list[Blocks] = [[] for _ in names]
        self.as_text = [request.keeps_text(x or self._stand_in(n)) for n, x in enumerate(names, 1)]
        # Whether each column's latest rows hold only numbers and empty cells.
        self.is_plain = [False] * len(names)
        self.titles = [row for title in table.titles for _, row in table.rows(title, 0)]
        self.suspects = {"", "-", *names, *(cell for row in self.titles for cell in row)}
        self.lines: list[Ints] = []
        self.remarks: list[int] = []
        self.mark = ""
        self.trailing = 0  # empty cells after the last column
        # A short row is a fault unless the recording ends with it, which only the next row shows.
        self.short: tuple[int, list[str]] | None = None
        self.last: tuple[int, list[str]] | None = None  # held back, since it may not be play

    def _stand_in(self, place: int) -> str:
        names = (f"column_{place}{'_' * more}" for more in count())
        return next(name for name in names if name not in self.names)

    def add_piece(self, piece: str, line: int, count: int) -> None:
        """Closes in on odd rows, so that a few of them do not slow down the rest."""
        if self._add_even_lines(piece, line, count):
            return
        parts = list(_pieces(self.table.separator, piece, 0, line, len(piece) // 6, count // 6))
        if count > 100 and parts[1:]:
            for part in parts:
                self.add_piece(*part)
        else:
            self.add_rows(_split(self.table, piece, line))

    def _add_even_lines(self, piece: str, line: int, count: int) -> bool:
        """The quick way. False if a row or a cell among these `count` lines is odd."""
        # The last line goes the slow way, so that there is always a row held back.
        end = max(piece.rfind("\n", 0, -1), piece.rfind("\r", 0, -2)) + 1
        bulk, last, width = piece[:end], piece[end:], len(self.names)
        rows = count - line_breaks(last)
        numbers = self.is_plain + [False] * self.trailing
        if self.short or last.count('"') % 2:
            return False
        blocks = even_rows(bulk, rows, self.table.separator, self.mark, numbers)
        if blocks is None or any(any(block.labels) for block in blocks[width:]):
            return False
        odd = np.arange(rows)  # blank rows, and the header again
        for name, block in zip(self.names, blocks, strict=False):
            if block.labels:
                suspect = np.array([label in self.suspects for label in block.labels])
                odd = odd[suspect[block.values[odd]]]
            elif not is_number(name):
                odd = odd[np.isnan(block.values[odd])]
        if len(odd):
            return False
        self._store_rows([self.last] if self.last else [])
        self.last = None
        self._store(np.arange(line, line + rows, dtype=np.int32), blocks[:width])
        self.add_rows(_split(self.table, last, line + rows))
        return True

    def add_rows(self, rows: Rows) -> None:
        kept = [self.last] if self.last else []
        kept += [(line, row[: len(self.names)]) for line, row in rows if self._is_play(line, row)]
        if kept and not self.mark:
            self.mark = decimal_mark(
                (c for _, row in kept[:500] for c in row), self.table.separator
            )
        self.last = kept.pop() if kept else None
        self._store_rows(kept)

    def _store_rows(self, rows: Rows) -> None:
        if rows:
            lines, cells = zip(*rows, strict=True)
            self._store(
                np.array(lines, dtype=np.int32), [coded(each) for each in zip(*cells, strict=True)]
            )

    def _store(self, lines: Ints, blocks: list[Column]) -> None:
        self.lines.append(lines)
        for at, block in enumerate(blocks):
            self.columns[at].append(kept := stored(block, self.mark, self.as_text[at]))
            if len(lines) > 1:
                words = map(str.lower, block.labels)
                self.is_plain[at] = kept.kind == "number" and _GAP_WORDS.isdisjoint(words)

    def _is_play(self, line: int, row: list[str]) -> bool:
        width, joined = len(self.names), "".join(row)
        if not joined.strip("- "):
            return False
        if "\n" in joined or "\r" in joined:
            most = max(width - 1, 1)
            wrapped = (cell for cell in row if line_breaks(cell) and not PACKED.fullmatch(cell))
            if any(cell.count(self.table.separator) >= most for cell in wrapped):
                fault = "a quote opens here and swallows the rows below. Close it or remove it."
                raise self._error(line, fault)
        if row[0] in self.suspects and self._restarts(line, row):
            self._skip_short()
            return False
        if len(row) < width and joined.startswith(REMARKS):
            self.remarks.append(line)
            return False
        if self.short or any(row[width:]):
            raise self._misfit(*self.short or (line, row))
        if len(row) < width:
            self.short = line, row
        self.trailing = max(len(row) - width, 0)
        return not self.short

    def _restarts(self, line: int, row: list[str]) -> bool:
        """Whether this is the header or a title again, where a recorder appended to the file."""
        width = len(self.names)
        if row in self.titles or (row[:width] == self.names and not any(row[width:])):
            return True
        if width > 1 and set(row) >= set(self.names):
            fault = "a second header has other columns than the first, or another order."
            raise self._error(line, f"{fault} Split the file in two at this line.")
        return False

    def _misfit(self, line: int, row: list[str]) -> NpcsmithError:
        fix = (
            "Name every column, put quotes around text that holds the separator, or delete the row."
        )
        if len(row) < len(self.names):
            fix = "Complete the row or delete it."
        elif row[1 - len(self.names) :] == self.names[1:]:
            fix = "A header is glued to it: put a line break between them."
        elif self.table.separator == "," and may_have_decimal_commas(row):
            fix = f"If {DECIMAL_COMMA_FIX} Otherwise correct the row or the names."
        sizes = counted(len(row), "cell"), counted(len(self.names), "column")
        return self._error(line, f"this row has {sizes[0]}, but the log names {sizes[1]}. {fix}")

    def _error(self, line: int, fault: str) -> NpcsmithError:
        return NpcsmithError(f"{self.table.place(line)}: {fault}")

    def _skip(self, line: int, what: str) -> None:
        self.warnings.append(f"{self.table.place(line)}: skipped this {what}.")

    def _skip_short(self) -> None:
        if self.short:
            self._skip(self.short[0], f"row, which {_CUT_OFF}")
            self.short = None

    def _is_cut(self, cell: str) -> bool:
        """Whether the file's last cell is only the start of what its column holds elsewhere."""
        if self.short or self.table.text.endswith(("\n", "\r")):
            return False
        seen, vector = _examples(self.columns[-1]), find_notation(self.columns[-1])
        if cell.endswith("\ufffd") or (vector and cell.lower() not in GAPS):
            return not (vector and (vector.pattern.fullmatch(cell) or cell.endswith("]")))
        if cell.startswith(("[", "{")) and not PACKED.fullmatch(cell):
            return any(map(PACKED.fullmatch, seen))
        unheard_of = sum(map(len, self.lines)) >= 19 and cell not in seen and not is_number(cell)
        return unheard_of and any(each.startswith(cell) for each in seen)

    def finish(self) -> LogFile | None:
        if self.last is None and not self.lines:
            if self.short:
                raise self._misfit(*self.short)
            return None
        if self.remarks:
            self._skip(self.remarks[0], f"comment ({len(self.remarks):,} in all)")
        if self.last:
            line, row = self.last
            is_summary = _SUMMARY.fullmatch(row[0]) and row[0] not in _examples(self.columns[0])
            if self.lines and is_summary:
                self._skip(line, "row, which sums up the others")
            elif self.lines and self._is_cut(row[-1]):
                self._skip(line, f"row, which {_CUT_OFF}")
            else:
                self._store_rows([self.last])
        self._skip_short()
        columns = {}
        for place, (name, blocks) in enumerate(zip(self.names, self.columns, strict=True), 1):
            if not name:
                filled, name = _examples(blocks) - {""}, self._stand_in(place)
                if not filled or (place == 1 and all(map(str.isdigit, filled))):
                    continue  # a spacer, or the row numbers that pandas and R write
                self.warnings.append(
                    f"{self.table.source}: column {place} has no name; it is `{name}`."
                )
            columns[name] = blocks
        return LogFile(replace(self.table, text=""), self.mark, np.concatenate(self.lines), columns)


def _examples(blocks: Blocks) -> set[str]:
    """Every word in a column, and some of its numbers."""
    ends = (b if b.labels else replace(b, values=np.unique(b.values)[[0, -1]]) for b in blocks)
    return {label for block in ends for label in block.as_text().labels}
