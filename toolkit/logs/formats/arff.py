"""Weka's ARFF: a line for each attribute, then rows with commas, tabs or spaces."""

import re
from itertools import islice

from ...errors import NpcsmithError
from ..limits import MAX_COLUMNS
from ..nested_values import unquoted
from .layout import Delimited, csv_line, line_breaks

START = re.compile(r"(?:\s*+%[^\r\n]*+)*+\s*+@relation\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\\r\n]|\\.)*+'|"(?:[^"\\\r\n]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"(?<![^\r\n])[ \t]*@attribute[ \t]+({_QUOTED}|[^\s{{]+)", re.IGNORECASE)
_DATA = re.compile(r"[\r\n][ \t]*@data\b", re.IGNORECASE)
_NOT_CSV = re.compile(
    rf"(?P<quoted>(?<![^\s,])(?:{_QUOTED}))|(?P<weight>[ \t,]++\{{ *[\d.eE+-]+ *\}})"
    r"|(?P<blanks>(?<=[^\s,])[ \t]++(?=[^\s,%]))|(?<![^\s,])\?(?![^\s,])|%[^\r\n]*"
)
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
    names = [unquoted(each[1]) for each in attributes]
    rows = "\n" * line_breaks(text[: data.end()]) + _NOT_CSV.sub(_as_csv, text[data.end() :])
    weighted = any(each["weight"] for each in _NOT_CSV.finditer(text, data.end()))
    notes = [f"{source}: the rows' weights are not used. Each row counts once."] if weighted else []
    return Delimited(source, rows, names=names, warnings=notes)


def _as_csv(found: re.Match[str]) -> str:
    """Nothing for a gap, a comment or a weight."""
    if found["quoted"]:
        return csv_line([unquoted(found[0])])
    return "," if found["blanks"] else ""
