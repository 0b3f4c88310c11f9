"""Whether a column holds numbers, booleans or text."""

import re
from functools import partial

import numpy as np

from ..arrays import Floats, Ints
from ..errors import NpcsmithError
from .cells import LogFile, joined
from .log import HUGE, Column
from .numbers import with_points
from .raw_log import RawLog
from .spelling import BOOLEANS, is_number, read_number
from .wording import counted, flag, shown

_WITH_UNIT = re.compile(r"[$€£]\s?-?[\d.,]+|-?[\d.,]+\s?(%|°|[$€£]|f|m|s|ms|px|m/s|km/h|deg)")


def typed_column(raw: RawLog, name: str) -> Column:
    blocks = raw.blocks(name)
    if any(block.kind == "number" for block in blocks):
        parts = [np.full(len(b.values), np.nan) if b.labels else b.values for b in blocks]
        return _numbers(name, np.concatenate(parts))
    texts = [joined(name, raw.blocks(name, file)) for file in raw.files]
    read = [
        read_number(cell)
        for file, text in zip(raw.files, texts, strict=True)
        for cell in with_points(text.labels, file.mark, partial(_unclear, file, text))
    ]
    labels = [label for text in texts for label in text.labels]
    if all(each in (None, 0, 1) or each != each for each in read):
        read = [BOOLEANS.get(label.lower(), each) for label, each in zip(labels, read, strict=True)]
    text = joined(name, texts) if texts[1:] else texts[0]
    has_no_number = all(each is None or each != each for each in read)
    if has_no_number and any(label.lower() not in ("", "nan") for label in labels):
        return _checked_for_units(raw, text)  # "none" throughout is a word, not a gap
    firsts = np.cumsum([0, *(len(each.labels) for each in texts)])
    codes = text.values
    if texts[1:]:
        codes = np.concatenate([each.values + n for each, n in zip(texts, firsts, strict=False)])
    values = np.array(read, dtype=float)[codes]
    if None in read:
        words = np.flatnonzero(np.array([each is None for each in read])[codes])
        return _mixed(raw, text, values, words)
    return _numbers(name, values)


def _checked_for_units(raw: RawLog, text: Column) -> Column:
    examples = [label for label in text.labels[:20] if _WITH_UNIT.fullmatch(label)]
    if len(examples) > 5:
        raw.warnings.append(
            f"{raw.source}: {shown(text.name)} is read as text, because values such as "
            f"{shown(examples[0])} carry a unit. Remove the unit to make them numbers."
        )
    return text


def _numbers(name: str, values: Floats) -> Column:
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if low >= 0 and high <= 1 and not ((values > 0) & (values < 1)).any():
        return Column(name, "bool", values)
    if max(-low, high) > HUGE:
        values[np.abs(values) > HUGE] *= np.inf
    return Column(name, "number", values)


def _mixed(raw: RawLog, text: Column, values: Floats, word_rows: Ints) -> Column:
    """A column with words in it is text, unless the words are strays among numbers."""
    numbers = values[~np.isnan(values)]
    different = len(np.unique(numbers))
    words = len(np.unique(text.values[word_rows]))
    word, name = text.labels[text.values[word_rows[0]]], shown(text.name)
    place = raw.place(word_rows[0])
    if len(numbers) < len(word_rows) and (different <= 12 or words > different):
        return _checked_for_units(raw, text)
    rare = len(word_rows) <= max(2, len(values) // 20)
    if different > 12 or (rare and any(map(is_number, text.labels))):
        others = f" ({counted(len(word_rows), 'such cell')})" if len(word_rows) > 1 else ""
        raise NpcsmithError(
            f"{place}: {name} holds numbers, but here it says {shown(word)}{others}. Write a "
            f"number or leave the cell empty, or drop the column: {flag('--ignore', text.name)}."
        )
    if rare or any(map(is_number, text.labels)):
        raw.warnings.append(
            f"{place}: {name} is read as text, because it holds {shown(word)} among numbers or "
            "booleans. If that is a mistake, correct the cell or leave it empty."
        )
    return text


def _unclear(file: LogFile, text: Column, cell: str) -> NpcsmithError:
    row = np.array([cell in label for label in text.labels])[text.values].argmax()
    return NpcsmithError(
        f"{file.place(int(row))}: {shown(cell)} in {shown(text.name)} could be a "
        "decimal or have a thousands separator. Save the numbers without thousands separators "
        "and with decimal points throughout."
    )
