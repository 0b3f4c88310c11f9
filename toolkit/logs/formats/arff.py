"""Weka's ARFF: a line for each attribute, then rows with commas."""

import re
from itertools import islice

from ...errors import NpcsmithError
from ..limits import MAX_COLUMNS
from .layout import Delimited, csv_line, line_breaks

START = re.compile(r"(?:\s*+%[^\r\n]*+)*+\s*+@relation\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\\r\n]|\\.)*+'|"(?:[^"\\\r\n]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"(?<![^\r\n])[ \t]*@attribute[ \t]+({_QUOTED}|[^\s{{]+)", re.IGNORECASE)
_DATA = re.compile(r"[\r\n][ \t]*@data\b", re.IGNORECASE)
_NOT_CSV = re.compile(rf"(?<![^\s,])(?:{_QUOTED}|\?(?![^\s,]))|%[^\r\n]*")
_SPARSE = re.compile(r"[\r\n][ \t]*\{")


def arff_table(source: str, text: str) -> Delimited:
    data = _DATA.search(text)
    if not data:
        raise NpcsmithError(f"{source}: this ARFF file has no @data line. Put one above the rows.")
    if sparse := _SPARSE.search(text, data.end()):
        raise NpcsmithError(
            f"{source}, line {1 + line_breaks(text[: sparse.end()])}: this is sparse ARFF, which "
            "npcsmith does not read. Save it with every value written out."
        )
    attributes = islice(_ATTRIBUTE.finditer(text, 0, data.start()), MAX_COLUMNS + 1)
    names = [_unquoted(each[1]) for each in attributes]
    rows = _NOT_CSV.sub(_as_csv, text[data.end() :])
    return Delimited(source, "\n" * line_breaks(text[: data.end()]) + rows, names=names)


def _as_csv(found: re.Match[str]) -> str:
    """Nothing for a gap or a comment."""
    return "" if found[0][0] in "?%" else csv_line([_unquoted(found[0])])


def _unquoted(word: str) -> str:
    return re.sub(r"\\(\W)", r"\1", word[1:-1]) if word[0] in "'\"" else word
