"""A table's values as spreadsheet cells that stay text, and back."""

import re
from collections.abc import Sequence

from ...logs.spelling import BOOLEANS, is_number, read_number
from .parts import ANY, START, STAY

EMPTY = "(empty)"
CONDITION = "if "

# A spreadsheet shows true and false in its own language.
_TRUTHS = {word: bool(value) for word, value in BOOLEANS.items()}
_TRUTHS |= dict.fromkeys(
    ["1", "x", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"], True
)
_TRUTHS |= dict.fromkeys(["0", "falsch", "faux", "falso", "onwaar"], False)
# A word and a number may be a month and a day, in any language, or a sum of money.
_MAY_BE_CONVERTED = re.compile(r"[^\W\d_]{3,10}[-/., ]*\d[-/.,:\d ]*|[^\W\d_]{1,2}[ $]+[-.,\d]+")


def cell(value: str) -> str:
    """An apostrophe goes before whatever a spreadsheet might calculate, convert or reformat."""
    if value in ("", START, STAY):
        return value or EMPTY
    is_plain = value[0].isalpha() and not _MAY_BE_CONVERTED.fullmatch(value)
    is_word = value.casefold() == ANY or value.casefold() in _TRUTHS.keys() - {"x", "yes", "no"}
    return value if is_plain and not is_word else "'" + value


def truth(text: str) -> bool | None:
    return _TRUTHS.get(text.removeprefix("'").casefold())


def meant(text: str, values: Sequence[str]) -> str | None:
    """The one value that a cell stands for, although it was retyped or reformatted."""
    bare = text.removeprefix("'")
    for exact in ("" if text == EMPTY else bare, text):
        if exact in values:
            return exact
    for same in (_folded, _number, truth):
        key = same(bare)
        found = [value for value in values if key is not None and same(value) == key]
        if len(found) == 1:
            return found[0]
    return None


def _folded(text: str) -> str:
    return " ".join(text.split()).casefold()


def _number(text: str) -> float | None:
    return read_number(text.replace(",", ".")) if is_number(text) else None
