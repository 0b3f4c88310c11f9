"""Text to rows of cells: the separator, any title above the header, and line numbers."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from statistics import median_low

from ..errors import NpcsmithError
from .limits import MAX_CELL_LENGTH
from .spelling import is_value

# In order of preference: a line with both semicolons and commas has decimal commas.
_SEPARATORS = "\t;,|"
_HEAD = 200_000
PIECE = 50_000
_LINE = re.compile(r"[^\r\n]+")
_LINE_END = re.compile(r"\r\n?|\n")
_ONE_CELL = re.compile(r'(?<![^\s,;|])(?:"[^"]*")+|\([-+\d][-+\d.,eE ]*\)')
_DECLARED = re.compile(r'\s*"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    separator: str
    start: int  # where the header, or else the first row, begins in the text
    line: int  # and on which line
    titles: tuple[str, ...]  # the lines above it
    padded: bool  # whether a space may stand before a quote


@dataclass(frozen=True)
class _Line:
    start: int
    text: str
    separator: str
    cells: list[str]


def split_cells(text: str, source: str) -> list[tuple[int, list[str]]]:
    """Each row of a small table that is not blank, from the header on: its line and its cells."""
    layout = find_layout(text)
    return [
        (line, [cell.strip() for cell in row])
        for lines, rows in batches([text[layout.start :]], layout.line, layout, source)
        for line, row in zip(lines, rows, strict=True)
        if "".join(row).strip()
    ]


def find_layout(text: str) -> Layout:
    """The table starts at the first line that is as wide as the lines further down."""
    declared = _DECLARED.match(text)
    separators = declared[1] if declared else _SEPARATORS
    masked = text[:_HEAD]
    if '"' in masked or "(" in masked:
        masked = _ONE_CELL.sub(lambda cell: "x" * len(cell[0]), masked)
    lines = []
    for found in _LINE.finditer(masked, declared.end() if declared else 0):
        separator = _separator(found[0], separators)
        if filled := found[0].rstrip(separator + " \t"):
            spelt = text[found.start() : found.end()]
            lines.append(_Line(found.start(), spelt, separator, filled.split(separator)))
        if len(lines) == 30:
            break
    if not lines:
        return Layout(",", len(text) if len(text) <= _HEAD else 0, 1, (), padded=False)
    usual = median_low(len(line.cells) for line in lines[len(lines) // 2 :])
    first = next((i for i, line in enumerate(lines) if len(line.cells) >= max(usual, 2)), 0)
    while first + 2 < len(lines) and _is_remark(*lines[first : first + 3]):
        first += 1
    # A header narrower than its rows is a fault to report, not a title to pass over.
    while first and _has_values(lines[first]) and not _is_title(lines[first - 1], lines[first]):
        first -= 1
    titles = tuple(line.text for line in lines[:first])
    start, padded = lines[first].start, '"' in text and ' "' in text
    return Layout(lines[first].separator, start, line_breaks(text[:start]) + 1, titles, padded)


def _separator(line: str, separators: str) -> str:
    sniffer = csv.Sniffer()
    sniffer.preferred = list(separators)
    try:
        # Quoted cells are masked already, and an apostrophe is no quote.
        # A tab beside another separator is padding.
        sample = re.sub("['\"]|(?<=[,;])\t+|\t+(?=[,;])", "x", line[:2000].rstrip())
        return sniffer.sniff(sample, separators).delimiter
    except csv.Error:
        return "," if "," in separators else separators


def _has_values(line: _Line) -> bool:
    return any(map(is_value, line.cells))


def _is_title(line: _Line, below: _Line) -> bool:
    return len(line.cells) == 1 or line.separator != below.separator


def _is_remark(line: _Line, second: _Line, third: _Line) -> bool:
    """Whether a line is no header although it holds enough separators."""
    if (line.separator, len(line.cells)) == (second.separator, len(second.cells)):
        return line.text.startswith(("# ", "//")) and not _has_values(second)
    named = all(second.cells[1:]) and not _has_values(second)
    header_follows = named and len(second.cells) == len(third.cells) and _has_values(third)
    return header_follows or line.text.startswith(("# ", "//"))


def line_breaks(text: str) -> int:
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


def line_end(text: str, place: int) -> int:
    found = _LINE_END.search(text, place)
    return found.end() if found else len(text)


def pieces(text: str, start: int, end: int) -> Iterator[str]:
    """Whole lines, few enough to stay in the processor's cache. `end` is the end of a line."""
    while start < end:
        stop = min(line_end(text, start + PIECE), end)
        yield text[start:stop]
        start = stop


def batches(
    texts: Iterable[str], above: int, layout: Layout, source: str
) -> Iterator[tuple[list[int], list[list[str]]]]:
    """Rows and their line numbers, some at a time. `above` is the number of the first line."""
    reader = csv.reader(
        chain.from_iterable(io.StringIO(text, newline="") for text in texts),
        delimiter=layout.separator,
        skipinitialspace=layout.padded,
    )
    while True:
        first = above + reader.line_num
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, 500))
        except csv.Error:
            raise NpcsmithError(
                f"{source}, line {_line_numbers(first, rows)[-1]}: a cell is longer than the limit "
                f"of {MAX_CELL_LENGTH:,} characters, or a quote is never closed. "
                "Shorten the cell or close the quote."
            ) from None
        if not rows:
            return
        if above + reader.line_num - first == len(rows):
            yield list(range(first, first + len(rows))), rows
        else:
            yield _line_numbers(first, rows)[:-1], rows


def _line_numbers(first: int, rows: list[list[str]]) -> list[int]:
    """The line on which each row starts, then the line after the last."""
    lines = [first]
    for row in rows:
        lines.append(lines[-1] + 1 + line_breaks(" ".join(row)))
    return lines
