"""Objects and lists as cells that are named by their paths, and as games print them in one cell."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from ..errors import NpcsmithError
from .limits import MAX_COLUMNS, MAX_JSON_DEPTH, MAX_KEY_LENGTH, too_deep
from .wording import shown

# Numbers keep their spelling, as in every other format.
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)

PACKED = re.compile(r"(?:array|tensor|set)?[(\[{].*[)\]}]", re.DOTALL)
_ARRAY = re.compile(r"\[[-+.e\d\s,]*+\]")
_WRAPPER = re.compile(r"\b(?:np|numpy)\.\w+\(([^()]*)\)|,\s*(?:dtype|device|shape)=[^)]*")
_DECIMAL_COMMAS = re.compile(r". *+(?:-?\d++(?:,\d++)?(?:[eE][-+]?\d+)?(?:;|,? |.$) *+){2,}+.?")
_TOKEN = re.compile(
    r"""[\s,;]*+(?:(?P<open>(?:\w+(?=\())?[(\[{])|(?P<close>[)\]}])"""
    r"""|(?P<word>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|<[^<>]*>"""
    r"""|(?:[-+]?\.?\d[-+\w.]*+|-?(?i:nan|inf|true|false))(?=[\s,;)\]}])"""
    r"""|[^\s,;()\[\]{}:=][^,;()\[\]{}:=]*+)\s*(?P<key>[:=])?)"""
)
_SPECIAL = re.compile(r"""[,;()\[\]{}:="<]|^['\s]|\s$|^[-+.\d]\S*\s|^$""")
_PLAIN = {str, bool, type(None)}
_CONSTANTS: dict[Any, str] = {None: "NaN", True: "true", False: "false"}


def flat_cells(value: Any, place: str, prefix: str = "") -> dict[str, str]:
    """The cells of an object or a list. A list of plain values within it stays one cell."""
    pairs = list(islice(_flat(value, prefix, place, 1), MAX_COLUMNS + 1))
    if len(cells := dict(pairs)) < len(pairs):
        name = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise NpcsmithError(f"{place}: two keys make the column {shown(name)}. Rename one.")
    return cells


def _flat(value: Any, prefix: str, place: str, depth: int) -> Iterator[tuple[str, str]]:
    if depth > MAX_JSON_DEPTH:
        raise too_deep(place)
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(key, str) and len(key) > MAX_KEY_LENGTH:
            raise NpcsmithError(
                f"{place}: a key is longer than the limit of {MAX_KEY_LENGTH}. Shorten it."
            )
        if isinstance(each, str):
            yield f"{prefix}{key}", each
        elif each is None or isinstance(each, bool):
            yield f"{prefix}{key}", "" if each is None else str(each).lower()
        elif isinstance(each, list) and len(each) <= MAX_COLUMNS and {*map(type, each)} <= _PLAIN:
            yield f"{prefix}{key}", _spelt([_CONSTANTS.get(item) or item for item in each])
        else:
            yield from _flat(each, f"{prefix}{key}.", place, depth + 1)


def is_plain_list(value: Any) -> bool:
    return isinstance(value, list) and {*map(type, value)} <= {str}


def _spelt(items: list[str]) -> str:
    if not all(items) or not "".join(items).replace(".", "").replace("-", "").isalnum():
        items = [json.dumps(x, ensure_ascii=False) if _SPECIAL.search(x) else x for x in items]
    return f"[{', '.join(items)}]" if items else ""


def parse_cell(cell: str) -> list[Any] | dict[str, Any] | None:
    """A list or an object as JSON, Python, NumPy, Lua or an engine prints it, or else None."""
    if not PACKED.fullmatch(cell):
        return None
    if _DECIMAL_COMMAS.fullmatch(cell):
        cell = re.sub(r",(?=\d)", ".", cell)
    if _ARRAY.fullmatch(cell):
        return cell[1:-1].replace(",", " ").split()
    with suppress(ValueError, RecursionError):
        value: list[Any] | dict[str, Any] = DECODER.decode(cell)
        return value
    text, end = _WRAPPER.sub(lambda found: found[1] or "", cell), 0
    # For each open bracket: its spelling, its keys so far and its values.
    stack: list[tuple[str, list[str], list[Any]]] = [("", [], [])]
    while (token := _TOKEN.match(text, end)) and len(stack) <= MAX_JSON_DEPTH:
        end = token.end()
        if token["open"]:
            stack.append((token["open"], [], []))
        elif token["word"]:
            _, keys, items = stack[-1]
            (keys if token["key"] else items).append(unquoted(token["word"].strip()))
        elif stack[1:] and len(stack[-1][1]) in (0, len(stack[-1][2])):
            bracket, keys, items = stack.pop()
            is_call = bracket[1:] and len(items) == 1  # as in array([1, 2])
            whole = dict(zip(keys, items, strict=True)) if keys else items[0] if is_call else items
            stack[-1][2].append(whole)
        else:
            return None
    values = stack[0][2] if end == len(text) and len(stack) == 1 else []
    return values[0] if len(values) == 1 and not isinstance(values[0], str) else None


def unquoted(word: str) -> str:
    is_quoted = word[1:] and word[0] == word[-1] and word[0] in "'\""
    return re.sub(r"\\(\W)", r"\1", word[1:-1]) if is_quoted else word
