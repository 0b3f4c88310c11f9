"""Where the table in a text starts, what parts its cells, and on which line each row stands."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from ...errors import NpcsmithError
from ..limits import MAX_CELL_LENGTH, check_size
from ..spelling import is_value

REMARKS = ("# ", "//")
INNER = "\x1f"
# In order of preference: a line with both semicolons and commas has decimal commas.
_SEPARATORS = "\t;,|"
_SEPARATOR = re.compile(f"[{_SEPARATORS}]")
_HEAD = 200_000
_LINE = re.compile(r"[^\r\n]+")
_ONE_CELL = re.compile(
    r'(?<![^\s,;|])(?:"[^"]*")+|[(\[<{](?:\w+[:=])? *[-+.\d][-+\w.,:= ]*+[)\]>}]'
    r"|(?<=[,;|\t]) +|(?<! ) +(?=[,;|\t])|(?<=[,;])\t+|(?<!\t)\t+(?=[,;])"  # padding
)
_SPECIAL = re.compile(r'[,"\r\n(\[<{]')
_DECLARED = re.compile(r'\s*"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_INSIDE = r" *(?:[A-Za-z]+[:=] ?)?(?:[-+\d]|\.\d|NaN|Inf)[-+\w.,:= ]*+"
_BARE = re.compile(rf"(?m)(\({_INSIDE}(?:\)|$)|\[{_INSIDE}\]|<{_INSIDE}>|\{{{_INSIDE}\}})")


@dataclass(frozen=True)
class Delimited:
    """A table as text. It starts with its header, unless `names` stand in for that."""

    source: str
    text: str
    separator: str = ","
    start: int = 0
    titles: tuple[str, ...] = ()  # the lines above the start
    names: Sequence[str] | None = None
    starts: Sequence[int] = ()  # the lines on which further episodes start
    unit: str = "line"  # what messages call a line, if the file has none
    warnings: Sequence[str] = ()
    fault: str = ""  # why it cannot be read, which matters only if it is part of the play

    def place(self, line: int) -> str:
        return f"{self.source}, {self.unit} {line}"

    def rows(self, piece: str, line: int) -> Iterator[tuple[int, list[str]]]:
        """The rows in a piece of the text that starts on `line`, each with its own line."""
        lines, first = io.StringIO(piece, newline=""), line
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        try:
            for row in reader:
                yield line, list(map(str.strip, row))
                line = first + reader.line_num
        except csv.Error:
            raise NpcsmithError(
                f"{self.place(line)}: a cell is longer than the limit of "
                f"{MAX_CELL_LENGTH:,} characters, or a quote is never closed. "
                "Shorten the cell or close the quote."
            ) from None

    @property
    def first_line(self) -> int:
        return 1 + line_breaks(self.text[: self.start])


def line_breaks(text: str) -> int:
    if len(text) < 10_000:
        return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)
    codes = np.frombuffer(text.encode(), np.uint8)  # several times quicker on a long text
    ends = codes == ord("\n")
    if "\r" in text:
        returns = codes == ord("\r")
        returns[:-1] &= ~ends[1:]
        ends |= returns
    return int(np.count_nonzero(ends))


def protect_vectors(text: str, separator: str) -> str:
    """Engines write vectors without quotes, so INNER stands in for each separator inside one."""
    brackets = [each for each in "([<{" if separator in ", " and each in text]
    if all(f'"{each}' in text and text.count(each) == text.count(f'"{each}') for each in brackets):
        return text
    parts = _BARE.split(text)
    if parts[1:]:
        parts[1::2] = "\n".join(parts[1::2]).replace(separator, INNER).split("\n")
    return "".join(parts)


def csv_line(cells: Sequence[str]) -> str:
    if not _SPECIAL.search("".join(cells)):
        return ",".join(cells)
    return ",".join('"' + c.replace('"', '""') + '"' if _SPECIAL.search(c) else c for c in cells)


def find_table(source: str, text: str, separator: str | None = None) -> Delimited:
    """The table starts at the first line that is as wide as the lines further down."""
    declared = _DECLARED.match(text)
    top = declared.end() if declared else 0
    head = "".join(io.StringIO(text[: top + _HEAD], newline="").readlines()[:300])
    masked = _ONE_CELL.sub(lambda cell: ("x" if cell[0].strip() else "\f") * len(cell[0]), head)
    found = [line for line in _LINE.finditer(masked, top) if line[0].strip(",;|\t \f")][:30]
    if not found:
        return Delimited(source, text, start=top)
    spelt = [text[line.start() : line.end()] for line in found]
    separator = declared[1] if declared else separator or _separator([e[0].strip() for e in found])
    filled = [line[0].rstrip(separator + " \t\f") for line in found]
    rows = [line.split(None if separator == " " else separator) for line in filled]
    usual = max(2, median_low(map(len, rows[len(rows) // 2 :])))
    first = next((i for i, row in enumerate(rows) if len(row) >= usual), 0)
    while first + 2 < len(rows) and _is_remark(spelt[first], *rows[first : first + 3]):
        first += 1
    # A header narrower than its rows is a fault to report, not a title to pass over.
    while first and _has_values(rows[first]) and len(rows[first - 1]) > 1:
        first -= 1
    check_size(len(rows[first]), 0, source)
    hashed = separator == " " and spelt[first].startswith("# ")  # as numpy writes a header
    start = found[first].start() + 2 * hashed
    return Delimited(source, text, separator, start, tuple(spelt[:first]))


def _separator(lines: list[str]) -> str:
    """Of those that most rows hold, one that is in every line from there up to the header."""
    lines = [line for line in lines if not line.startswith(REMARKS)] or lines
    upper, lower = lines[: len(lines) // 2 + 1], lines[len(lines) // 2 :]
    words = [word for line in lower for word in line.split(" ")]
    spaced = [line for line in lower if " " in line and not any(map(_is_parted, line.split(" ")))]
    if 2 * len(spaced) > len(lower) and (" " in lines[0] or _has_values(words)):
        return " "
    likely = [each for each in _SEPARATORS if 2 * sum(each in line for line in lower) >= len(lower)]
    values_below = _has_values(_SEPARATOR.split(lower[0]))
    for line in reversed(upper):
        likely = [each for each in likely if each in line] or likely
        if values_below and not _has_values(_SEPARATOR.split(line)):
            break
    return [*likely, *(each for each in _SEPARATORS if each in "".join(upper)), ","][0]


def _is_parted(word: str) -> bool:
    return bool(_SEPARATOR.search(word)) and not is_value(word)


def _has_values(row: list[str]) -> bool:
    return any(map(is_value, row))


def _is_remark(line: str, row: list[str], second: list[str], third: list[str]) -> bool:
    """Whether a line is no header although it holds enough separators."""
    if len(row) == len(second):
        return line.startswith(REMARKS) and not _has_values(second)
    named = all(second[1:]) and not _has_values(second)
    return (named and len(second) == len(third) and _has_values(third)) or line.startswith(REMARKS)
