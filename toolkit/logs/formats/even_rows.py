"""The bulk of a log, split and converted by Apache Arrow's CSV reader."""

import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from arro3.core import Array, DataType, Field, Schema, dictionary_dictionary, dictionary_indices
from arro3.io import read_csv
from numpy.typing import NDArray

from ..limits import MAX_CELL_LENGTH
from ..log import Column
from ..numbers import SWAP, swap_marks
from .layout import INNER, protect_vectors

_TEXT = DataType.dictionary(DataType.int32(), DataType.string())


def even_rows(
    text: str, rows: int, separator: str, mark: str, numbers: Sequence[bool]
) -> list[Column] | None:
    """The columns, or None unless each line is a row with plain numbers wherever `numbers` says."""
    if "\0" in text:
        return None  # in one of its error messages, this would abort the process
    text = protect_vectors(text, separator)
    if '"' in text:
        if ' "' in text and re.search(rf'(?:\A|[\r\n{re.escape(separator)}]) +"', text):
            return None
    elif separator == " " and "  " in text:
        text = re.sub(" +", " ", text).replace("\n ", "\n").lstrip(" ")
    elif " " in text:
        text = text.replace(f"{separator} ", separator)
    fields = [Field(str(n), DataType.float64() if x else _TEXT) for n, x in enumerate(numbers)]
    try:
        batch = read_csv(
            io.BytesIO(text.encode().translate(SWAP) if mark == "," else text.encode()),
            Schema(fields),
            has_header=False,
            batch_size=rows + 1,
            delimiter=swap_marks(separator, mark),
        ).read_next_batch()
    except Exception:  # the only kind that it raises
        return None
    columns = [
        Column("", "number", _filled(cells, np.nan)) if number else _text(cells, separator, mark)
        for cells, number in zip(batch.columns, numbers, strict=True)
    ]
    longest = max(max(map(len, column.labels), default=0) for column in columns)
    return columns if batch.num_rows == rows and longest <= MAX_CELL_LENGTH else None


def _filled(cells: Array, gap: float) -> NDArray[Any]:
    if not cells.null_count:
        return cells.to_numpy()
    values = np.array(cells.to_pylist(), dtype=float)
    return np.where(np.isnan(values), gap, values)


def _text(cells: Array, separator: str, mark: str) -> Column:
    spelt = dictionary_dictionary(cells).to_pylist() + [""] * bool(cells.null_count)
    labels = swap_marks("\n".join(spelt), mark).replace(INNER, separator).split("\n")
    codes = _filled(dictionary_indices(cells), len(spelt) - 1).astype(
        np.min_scalar_type(len(spelt))
    )
    return Column("", "text", codes, tuple(map(str.strip, labels)))
