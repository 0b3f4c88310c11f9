"""Columns of numbers, whichever decimal mark they use."""

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from ..arrays import Floats
from .spelling import SPECIAL
from .table import JOINT, Blocks, Table

_WORDS = {
    spelt: value
    for word, value in SPECIAL.items()
    for spelt in (word, word.upper(), word.title(), f" {word}", f" {word.title()}")
}


def _cell(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\0]) *[-+\u2212]?(?:{pattern}) *(?![^\0])")


def _sure_decimal(mark: str) -> re.Pattern[str]:
    return _cell(rf"(?![1-9]\d{{0,2}}[{mark}]\d{{3}} *(?![^\0]))\d*[{mark}]\d+(?:[eE][-+]?\d+)?")


def _sure_groups(mark: str, decimal: str) -> re.Pattern[str]:
    group = rf"[{mark}]\d{{3}}"
    return _cell(rf"[1-9]\d{{0,2}}(?:(?:{group})+[{decimal}]\d+|(?:{group}){{2,}})")


_DECIMAL_COMMA = _sure_decimal(",")
_DECIMAL_POINT = _sure_decimal(".")
_COMMA_OR_THOUSANDS = _cell(r"[1-9]\d{0,2},\d{3}")
_POINT_OR_THOUSANDS = _cell(r"[1-9]\d{0,2}\.\d{3}")
_COMMA_GROUPS = _sure_groups(",", ".")
_POINT_GROUPS = _sure_groups(".", ",")
_SPACE_GROUP = re.compile(r"(?<=\d)[\u00a0\u202f\u2019'](?=\d{3})")


def _holds(blocks: Blocks, pattern: re.Pattern[str]) -> bool:
    return any(map(pattern.search, blocks))


def decimal_mark(table: Table) -> str:
    """The mark that a file's first rows show, or "" if only its semicolons hint at a comma."""
    head = [blocks[0] for blocks in table.columns.values()]
    if _holds([block for block in head if "," in block], _DECIMAL_COMMA):
        return ","
    return "" if table.separator == ";" and not _holds(head, _DECIMAL_POINT) else "."


def with_decimal_points(blocks: Blocks, mark: str, unclear: Callable[[str], Exception]) -> Blocks:
    """One file's column with plain decimal points. 1,234 is read only if the file shows how."""
    blocks = [b if b.isascii() and "'" not in b else _SPACE_GROUP.sub("", b) for b in blocks]
    commas = any("," in block for block in blocks)
    points = any("." in block for block in blocks)
    if points and (commas or mark == ","):
        if _holds(blocks, _POINT_GROUPS):
            return [block.replace(".", "").replace(",", ".") for block in blocks]
        if not _holds(blocks, _DECIMAL_POINT) and not _holds(blocks, _COMMA_GROUPS):
            _refuse(blocks, _POINT_OR_THOUSANDS, unclear)
    if not commas:
        return blocks
    if not _holds(blocks, _DECIMAL_COMMA):
        if _holds(blocks, _COMMA_GROUPS):
            return [block.replace(",", "") for block in blocks]
        if points or mark == ".":
            _refuse(blocks, _COMMA_OR_THOUSANDS, unclear)
    return [block.replace(",", ".") for block in blocks]


def _refuse(blocks: Blocks, pattern: re.Pattern[str], unclear: Callable[[str], Exception]) -> None:
    for block in blocks:
        if found := pattern.search(block):
            raise unclear(found[0].strip())


def plain_numbers(blocks: Blocks) -> Floats | None:
    """The quick way, for a column with decimal points and no surprise. None if it holds one."""
    try:
        return np.concatenate([_block_numbers(block) for block in blocks])
    except ValueError:
        return None


def _block_numbers(block: str) -> Floats:
    if "_" in block:
        raise ValueError  # Python reads 1_2 as twelve; a game means a name
    if block.strip():
        with suppress(ValueError):
            return np.loadtxt([block.replace(JOINT, ",")], delimiter=",", comments=None, ndmin=1)
    cells = block.split(JOINT)
    return np.fromiter(map(float, map(_WORDS.get, cells, cells)), float, len(cells))
