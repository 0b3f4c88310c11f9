"""Whether a column holds numbers, booleans or text."""

import re
from collections import defaultdict
from functools import partial
from itertools import count

import numpy as np

from ..arrays import Floats, Ints
from ..errors import NpcsmithError
from .log import HUGE, Column
from .numbers import plain_numbers, with_decimal_points
from .sheet import Sheet
from .spelling import BOOLEANS, is_number, is_value, read_number
from .table import JOINT, Blocks, Table, unpacked
from .wording import counted, flag, shown

_WITH_UNIT = re.compile(r"[$€£]\s?-?[\d.,]+|-?[\d.,]+\s?(%|°|[$€£]|f|m|s|ms|px|m/s|km/h|deg)")


def text_column(sheet: Sheet, name: str) -> Column:
    """The cells as spelt, without the spaces around them."""
    return _coded(name, [block for table in sheet.tables for block in table.columns[name]])


def _coded(name: str, blocks: Blocks) -> Column:
    index: dict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(index.__getitem__, map(str.strip, unpacked(blocks))), np.intp)
    return Column(name, "text", codes, tuple(index))


def typed_column(sheet: Sheet, name: str, marks: list[str]) -> Column:
    """`marks` gives each file's decimal mark."""
    blocks = [
        block
        for table, mark in zip(sheet.tables, marks, strict=True)
        for block in with_decimal_points(table.columns[name], mark, partial(_unclear, table, name))
    ]
    values = plain_numbers(blocks)
    if values is None:
        if _all_words(blocks):
            return _checked_for_units(sheet, text_column(sheet, name))
        spelt = _coded(name, blocks)
        read = [read_number(label) for label in spelt.labels]
        if all(each in (None, 0, 1) or each != each for each in read):
            read = [BOOLEANS.get(s.lower(), r) for s, r in zip(spelt.labels, read, strict=True)]
        values = np.array(read, dtype=float)[spelt.values]
        if None in read:
            words = np.array([each is None for each in read])[spelt.values]
            del spelt, read
            return _mixed(sheet, text_column(sheet, name), values, np.flatnonzero(words))
    if np.isnan(values).all():
        text = text_column(sheet, name)
        if any(label.lower() not in ("", "nan") for label in text.labels):
            return text  # "none" throughout is a word, not a gap
    return _numbers(name, values)


def _all_words(blocks: Blocks) -> bool:
    """A quick look at a few cells in each block of a long log."""
    cells = [cell for block in blocks for cell in block.split(JOINT, 5)[:5]]
    return len(blocks) > 50 and all(read_number(c) is None and not is_value(c) for c in cells)


def _checked_for_units(sheet: Sheet, text: Column) -> Column:
    examples = [label for label in text.labels[:20] if _WITH_UNIT.fullmatch(label)]
    if len(examples) > 5:
        sheet.warnings.append(
            f"{sheet.source}: {shown(text.name)} is read as text, because values such as "
            f"{shown(examples[0])} carry a unit. Remove the unit to make them numbers."
        )
    return text


def _numbers(name: str, values: Floats) -> Column:
    gaps = np.isnan(values)
    if not gaps.all() and ((values == 0) | (values == 1) | gaps).all():
        return Column(name, "bool", values)
    values[values > HUGE] = np.inf
    values[values < -HUGE] = -np.inf
    return Column(name, "number", values)


def _mixed(sheet: Sheet, text: Column, values: Floats, word_rows: Ints) -> Column:
    """A column with words in it is text, unless the words are strays among numbers."""
    numbers = values[~np.isnan(values)]
    different = len(np.unique(numbers))
    words = len(np.unique(text.values[word_rows]))
    word, name = text.labels[text.values[word_rows[0]]], shown(text.name)
    place = sheet.place(word_rows[0])
    if len(numbers) < len(word_rows) and (different <= 12 or words > different):
        return _checked_for_units(sheet, text)
    rare = len(word_rows) <= max(2, len(values) // 20)
    if different > 12 or (rare and any(map(is_number, text.labels))):
        others = f" ({counted(len(word_rows), 'such cell')})" if len(word_rows) > 1 else ""
        raise NpcsmithError(
            f"{place}: {name} holds numbers, but here it says {shown(word)}{others}. Write a "
            f"number or leave the cell empty, or drop the column: {flag('--ignore', text.name)}."
        )
    if rare or any(map(is_number, text.labels)):
        sheet.warnings.append(
            f"{place}: {name} is read as text, because it holds {shown(word)} among numbers or "
            "booleans. If that is a mistake, correct the cell or leave it empty."
        )
    return text


def _unclear(table: Table, name: str, cell: str) -> NpcsmithError:
    row = next(i for i, each in enumerate(unpacked(table.columns[name])) if cell in each)
    return NpcsmithError(
        f"{table.source}, line {table.lines[row]}: {shown(cell)} in {shown(name)} could be a "
        "decimal or have a thousands separator. Save the numbers without thousands separators "
        "and with decimal points throughout."
    )
