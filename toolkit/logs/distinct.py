"""Telling which rows hold the same state."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Floats, Ints


def distinct_states(columns: Iterable[Floats | Ints], rows: int) -> Ints:
    """A number for each row, shared by rows with the same values. Rows are hashed to 64 bits."""
    marks = np.zeros(rows, dtype=np.uint64)
    for column in columns:
        # Adding 0.0 gives -0.0 the bits of 0.0.
        marks ^= (column + 0.0).astype(float, copy=False).view(np.uint64)
        marks ^= marks >> np.uint64(32)
        marks *= np.uint64(0x9E3779B97F4A7C15)
        marks ^= marks >> np.uint64(29)
    # As np.unique's inverse, in half its memory: this is the peak of an audit.
    order, states = marks.argsort(), marks.view(np.int64)
    marks[:] = marks[order]
    states[order[1:]], states[order[:1]] = np.cumsum(marks[1:] != marks[:-1]), 0
    return states
