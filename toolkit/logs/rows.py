"""Rows to a table. Every odd row is mended, reported or refused."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from ..arrays import Ints
from ..errors import NpcsmithError
from .cells import PIECE, Layout, batches, find_layout, line_breaks, line_end, pieces
from .endings import ends_mid_cell, ends_with_totals
from .header import DECIMAL_COMMA_FIX, check_names, may_have_decimal_commas, read_header
from .limits import MAX_CELL_LENGTH
from .table import JOINT, Blocks, Table, unpacked
from .wording import counted, shown

_SPLIT_VECTOR = re.compile(r"\(\s*[-+\d][^()\0]*(?:\0[^()\0]*){1,7}\)")
_OPEN_VECTOR = re.compile(r"\([^()]*\Z")
_CUT_OFF = "is cut off as if by a crash"


def read_table(
    text: str, source: str, given: Sequence[str] | None, warnings: list[str]
) -> Table | None:
    """None if the file holds no row."""
    layout = find_layout(text)
    # Past the header and the last quote, every line is a row.
    unquoted = line_end(text, max(text.rfind('"'), layout.start + PIECE))
    stream = batches(pieces(text, layout.start, unquoted), layout.line, layout, source)
    lines, rows = next(stream, ([], []))
    if not rows:
        return None
    if layout.titles:
        warnings.append(
            f"{source}: skipped {counted(len(layout.titles), 'line')} above the table, "
            f"starting with {shown(layout.titles[0])}."
        )
    if given is None:
        sample = [_whole_vectors(row) for row in rows[1:50]]
        names = read_header(rows[0], sample, f"{source}, line {lines[0]}")
        lines, rows = lines[1:], rows[1:]
    else:
        names = check_names(list(given), "--columns")
    body = _Body(source, names, layout, "--columns" if given else "the header", warnings)
    for batch in chain([(lines, rows)], stream):
        body.add(*batch)
    line = 1 + sum(map(line_breaks, pieces(text, 0, unquoted)))
    for piece in pieces(text, unquoted, len(text)):
        count = line_breaks(piece)
        if not body.add_even_lines(line, count, piece):
            for batch in batches([piece], line, layout, source):
                body.add(*batch)
        line += count
    return body.finish(ends_cleanly=text.endswith(("\n", "\r")))


def _whole_vectors(row: list[str]) -> list[str]:
    """Unity writes (1.0, 2.0, 3.0) without quotes, so a comma file splits it."""
    joined = JOINT.join(row)
    if "(" not in joined:
        return row
    return _SPLIT_VECTOR.sub(lambda found: found[0].replace(JOINT, ","), joined).split(JOINT)


class _Body:
    """Collects the rows under a header."""

    def __init__(
        self, source: str, names: list[str], layout: Layout, namer: str, warnings: list[str]
    ) -> None:
        self.source, self.names, self.layout = source, names, layout
        self.namer, self.warnings = namer, warnings
        self.suspects = {
            "",
            "-",
            *names,
            *(t.split(layout.separator)[0].strip() for t in layout.titles),
        }
        self.blocks: list[Blocks] = [[] for _ in names]
        self.lines: list[Ints] = []
        # A short row is a fault unless the recording ends with it, which only the next row shows.
        self.short: tuple[int, list[str]] | None = None
        self.split_vectors = False
        self.remarks: list[int] = []

    def add_even_lines(self, line: int, count: int, piece: str) -> bool:
        """Twice as quick as `add`, for `count` lines without quotes. False if one is odd."""
        separator, width = self.layout.separator, len(self.names)
        if self.short or len(piece) > MAX_CELL_LENGTH or piece[-1] != "\n":
            return False
        piece = piece.replace("\r\n", "\n")
        if self.split_vectors:
            piece = piece.replace(", ", "\r")  # hides a vector's commas from the split
        # Each line break is left at the start of a first cell, where it proves the rows even.
        cells = piece.replace("\n", separator + "\n").split(separator)
        step, rest = divmod(len(cells) - 1, count)
        if rest or step < width or "".join(cells[::step]).count("\n") != count:
            return False
        blocks = [JOINT.join(cells[i:-1:step]).replace("\r", ", ") for i in range(step)]
        blocks[0] = blocks[0].replace("\n", "")
        if any(block.strip(JOINT + " ") for block in blocks[width:]):
            return False
        if not self.suspects.isdisjoint(map(str.strip, cells[:-1:step])):
            return False
        self.lines.append(np.arange(line, line + count))
        for column, block in zip(self.blocks, blocks, strict=False):
            column.append(block)
        return True

    def add(self, lines: list[int], rows: list[list[str]]) -> None:
        if rows and not self._all_plain(lines, rows):
            mended = [self._mend(line, row) for line, row in zip(lines, rows, strict=True)]
            lines = [line for line, row in zip(lines, mended, strict=True) if row]
            rows = [row for row in mended if row]
        if rows:
            self.lines.append(np.array(lines, dtype=np.intp))
            for blocks, cells in zip(self.blocks, zip(*rows, strict=True), strict=True):
                blocks.append(JOINT.join(cells))

    def _all_plain(self, lines: list[int], rows: list[list[str]]) -> bool:
        return (
            not (self.short or self.split_vectors)
            and set(map(len, rows)) == {len(self.names)}
            and lines[-1] - lines[0] == len(rows) - 1
            and not line_breaks("".join(rows[-1]))
            and self.suspects.isdisjoint([row[0].strip() for row in rows])
        )

    def _mend(self, line: int, row: list[str]) -> list[str] | None:
        """The row with one cell for each column, or None if it holds no play."""
        width, joined = len(self.names), "".join(row)
        if not joined.strip().strip("- "):
            return None
        if "\n" in joined or "\r" in joined:
            self._check_quotes(line, row)
        if row[0].strip() in self.suspects and self._restarts(line, row):
            self._skip_short()
            return None
        if len(row) < width and joined.startswith(("# ", "//")):
            self.remarks.append(line)
            return None
        if self.short:
            raise self._misfit(*self.short)
        if "(" in joined and (len(row) > width or self.split_vectors):
            whole = _whole_vectors(row)
            self.split_vectors |= len(whole) < len(row)
            cut = self.split_vectors and _OPEN_VECTOR.search(joined)
            row = whole[: width - 1] if cut else whole
        if len(row) < width:
            self.short = line, row
            return None
        if "".join(row[width:]).strip():
            raise self._misfit(line, row)
        return row[:width]

    def _check_quotes(self, line: int, row: list[str]) -> None:
        for cell in row:
            swallowed = cell.count(self.layout.separator) >= max(len(self.names) - 1, 1)
            if swallowed and line_breaks(cell.strip()):
                raise NpcsmithError(
                    f"{self.source}, line {line}: a quote opens here and swallows the rows below. "
                    "Close it or remove it."
                )

    def _restarts(self, line: int, row: list[str]) -> bool:
        """Whether this is the header or a title again, where a recorder appended to the file."""
        cells = [cell.strip() for cell in row]
        if cells[: len(self.names)] == self.names and not any(cells[len(self.names) :]):
            return True
        if self.layout.separator.join(row) in self.layout.titles:
            return True
        if len(self.names) > 1 and set(cells) >= set(self.names):
            raise NpcsmithError(
                f"{self.source}, line {line}: a second header has other columns than the first, "
                "or another order. Split the file in two at this line."
            )
        return False

    def _misfit(self, line: int, row: list[str]) -> NpcsmithError:
        fault = (
            f"{self.source}, line {line}: this row has {counted(len(row), 'cell')}, "
            f"but {self.namer} names {counted(len(self.names), 'column')}."
        )
        if len(row) < len(self.names):
            return NpcsmithError(f"{fault} Complete the row or delete it.")
        if [cell.strip() for cell in row[1 - len(self.names) :]] == self.names[1:]:
            return NpcsmithError(f"{fault} A header is glued to it: put a line break between them.")
        if self.layout.separator == "," and may_have_decimal_commas(row):
            return NpcsmithError(
                f"{fault} If the comma is both separator and decimal mark, the numbers cannot be "
                f"told apart: {DECIMAL_COMMA_FIX} Otherwise correct the row or {self.namer}."
            )
        return NpcsmithError(
            f"{fault} Name every column, put quotes around text that holds the separator, "
            "or delete the row."
        )

    def _skip_short(self) -> None:
        if self.short:
            self._warn_skipped(self.short[0], _CUT_OFF)
            self.short = None

    def _warn_skipped(self, line: int, reason: str) -> None:
        self.warnings.append(f"{self.source}, line {line}: skipped this row, which {reason}.")

    def finish(self, ends_cleanly: bool) -> Table | None:
        if self.short and not self.lines:
            raise self._misfit(*self.short)
        if not self.lines:
            return None
        lines = np.concatenate(self.lines)
        if self.remarks:
            self.warnings.append(
                f"{self.source}, line {self.remarks[0]}: skipped this comment "
                f"({len(self.remarks):,} in all)."
            )
        totals = ends_with_totals(self.blocks[0])
        if totals or (not ends_cleanly and not self.short and ends_mid_cell(self.blocks[-1])):
            self._warn_skipped(lines[-1], "sums up the others" if totals else _CUT_OFF)
            lines = lines[:-1]
            for blocks in self.blocks:
                rest, joint, _ = blocks.pop().rpartition(JOINT)
                blocks.extend([rest] if joint else [])
        self._skip_short()
        return Table(self.source, self.layout.separator, self._named(), lines)

    def _named(self) -> dict[str, Blocks]:
        columns = {}
        for place, (name, blocks) in enumerate(zip(self.names, self.blocks, strict=True), 1):
            if not name:
                filled = {cell.strip() for cell in unpacked(blocks)} - {""}
                if not filled or (place == 1 and all(map(str.isdigit, filled))):
                    continue  # a spacer, or the row numbers that pandas and R write
                name = f"column_{place}"
                while name in self.names:
                    name += "_"
                self.warnings.append(f"{self.source}: column {place} has no name; it is `{name}`.")
            columns[name] = blocks
        return columns
