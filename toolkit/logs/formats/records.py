"""JSON Lines, and JSON lists of records, as a table with each record on its own line."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...errors import NpcsmithError
from ..limits import MAX_CELLS, MAX_COLUMNS, MAX_JSON_DEPTH, MAX_KEY_LENGTH, MAX_ROW_LENGTH
from ..spelling import is_number
from ..wording import shown
from .header import check_size, too_long
from .layout import Delimited, csv_line, line_breaks

# It ends where the JSON starts: at once, or after a few lines such as an engine's greeting.
START = re.compile(
    r'\s*+(?=\{\s*["}]|\[\s*(?:[{\[\]]|\Z))'
    r'|(?:[^\r\n]*+\s++){1,10}?(?=\{"[^"][^\r\n]*\},?\r?$|(?:\[\s*\{|\{\r?\n)\s*"[^"])',
    re.MULTILINE,
)
_BETWEEN = re.compile(r"(?:[\s,\]]++|\[(?=\s*(?:[{\]]|\Z))|(?:#|//|```)[^\r\n]*+)*+")
# Numbers keep their spelling, as in every other format.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


def json_table(source: str, text: str, start: int, warnings: list[str]) -> Delimited:
    if len(text) > 5 * MAX_CELLS:  # no shorter text has room for too many keys
        check_size(1, text.count('":') - text.count("{"), source)
    titles = tuple(filter(str.strip, text[:start].splitlines()))
    columns: dict[str, str] = {}
    filled: set[str] = set()
    rows: list[tuple[str, int]] = []
    written = 1
    for line, record in _records(source, text, start, warnings):
        place = f"{source}, line {line}"
        pairs = list(islice(_flat(record, "", place, 1), MAX_COLUMNS + 1))
        if len(cells := dict(pairs)) < len(pairs):
            name = Counter(name for name, _ in pairs).most_common(1)[0][0]
            raise NpcsmithError(f"{place}: two keys make the column {shown(name)}. Rename one.")
        if not cells.keys() <= filled:
            columns |= dict.fromkeys(cells, "")
            filled.update(name for name in cells if cells[name])
        check_size(len(columns), len(rows), place)
        row = "\n" * (line - written) + csv_line([*(columns | cells).values()])
        rows.append((row, len(columns)))
        written += 1 + row.count("\n")
    table = "".join(f"{row}{',' * (len(columns) - max(width, 1))}\n" for row, width in rows)
    # A key that is null in some records and an object in others leaves an empty column behind.
    levels = range(1, MAX_JSON_DEPTH)
    parents = {name.rsplit(".", n)[0] for name in columns if "." in name for n in levels} - filled
    names = ["" if name in parents else _clean(name) for name in columns]
    return Delimited(source, _clean(table), titles=titles, names=names)


def _clean(text: str) -> str:
    """JSON can spell a zero, and half of a character."""
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()


def _records(
    source: str, text: str, end: int, warnings: list[str]
) -> Iterator[tuple[int, dict[str, Any]]]:
    counted, line, first, inner = 0, 1, True, False
    while (start := next(_BETWEEN.finditer(text, end)).end()) < len(text):
        if inner and "]" in text[end:start]:
            return
        line, counted = line + line_breaks(text[counted:start]), start
        try:
            record, end = _DECODER.raw_decode(text, start)
        except RecursionError:
            raise _too_deep(f"{source}, line {line}") from None
        except json.JSONDecodeError as error:
            if first or re.search(r"[\r\n]\s*\S|\}", text[error.pos :]):
                raise NpcsmithError(
                    f"{source}, line {error.lineno}: this is not valid JSON ({error.msg}). "
                    "Correct the record or delete it."
                ) from None
            warnings.append(f"{source}, line {line}: skipped this record, which is cut off.")
            return
        if not isinstance(record, dict):
            raise NpcsmithError(
                f"{source}, line {line}: this JSON is no record. Write each decision as an object, "
                'such as {"hp": 5, "action": "flee"}.'
            )
        alone = (
            first and not text[end:].strip("`\r\n\t ") and not text[:start].rstrip().endswith("[")
        )
        if alone and (found := _longest_list(record, text)):
            end, inner = found, True
        elif end - start > MAX_ROW_LENGTH:
            raise too_long(f"{source}, line {line}")
        else:
            yield line, record
        first = False


def _longest_list(record: dict[str, Any], text: str) -> int | None:
    """Where the records start in a file such as {"frames": [...]}, which Unity writes."""
    sizes = {
        k: len(v) for k, v in record.items() if isinstance(v, list) and v and type(v[0]) is dict
    }
    key = json.dumps(max(sizes, key=sizes.__getitem__, default=None), ensure_ascii=False)
    found = re.search(rf"{re.escape(key)}\s*:\s*\[(?=\s*\{{)", text) if sizes else None
    return found.end() if found else None


def _flat(value: Any, name: str, place: str, depth: int) -> Iterator[tuple[str, str]]:
    """The cells of an object or a list, named by their paths."""
    if depth > MAX_JSON_DEPTH:
        raise _too_deep(place)
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(key, str) and len(key) > MAX_KEY_LENGTH:
            raise NpcsmithError(
                f"{place}: a key is longer than the limit of {MAX_KEY_LENGTH}. Shorten it."
            )
        if isinstance(each, str):
            yield f"{name}{key}", each
        elif each is None or isinstance(each, bool):
            yield f"{name}{key}", "" if each is None else str(each).lower()
        elif isinstance(each, list) and _is_one_cell(each):
            yield f"{name}{key}", f"[{', '.join(each)}]" if each else ""
        else:
            yield from _flat(each, f"{name}{key}.", place, depth + 1)


def _is_one_cell(items: list[Any]) -> bool:
    """Whether a list is a vector, or words such as the keys held. Longer ones are, say, rays."""
    plain = all(isinstance(item, str) for item in items)
    return plain and (len(items) <= 4 or not all(map(is_number, items[:50])))


def _too_deep(place: str) -> NpcsmithError:
    return NpcsmithError(
        f"{place}: this JSON is nested more than {MAX_JSON_DEPTH} deep, which is the limit. "
        "Log flatter records."
    )
